// What `blocktree check` observes, read from a real page: one line for each node and for each thing about it.
import { loadVue } from './browser.js'
import { tryListener } from './try-listener.js'
import { describe } from './values.js'

const { TEXT_NODE, ELEMENT_NODE } = Node

/** Where each element stood when it was last observed. @type {WeakMap<Element, number>} */
const positions = new WeakMap()

/**
 * `shown` compares with any lane. `history` and `held` depend on the earlier steps, and so compare only between the
 * lanes that are updated. `keyed` says which lines of `history` are about nodes with a key.
 *
 * @param {import('./page.js').Page} page
 */
export function observe(page) {
  const refs = refsByValue(page)
  const keyedNodes = new Set(vnodesOf(page.root.subTree).filter(vnode => vnode.key !== null).flatMap(topNodes))
  const history = []
  const keyed = []
  const held = []
  const linesOf = nodes =>
    visible(nodes).flatMap(node => {
      if (typeof node === 'string') return JSON.stringify(node)
      keyed.push(keyedNodes.has(node) && positions.has(node.parentNode))
      history.push(`<${node.localName}> was ${positions.has(node) ? `element ${positions.get(node)}` : 'not there'}`)
      positions.set(node, history.length)
      held.push(`<${node.localName}> is held by ${refs.get(node) ?? 'no ref'}`)
      const start = `<${node.localName}> in ${node.namespaceURI}`
      return [start, ...aspectsOf(node, page), ...linesOf(node.childNodes), `</${node.localName}>`]
    })

  const [app, ...targets] = page.containers
  positions.set(app, 0)
  const shown = linesOf(app.childNodes)
  // What a deactivated component has teleported stays, as KeepAlive was asked to keep it.
  const deactivated = [...page.instances.keys()].filter(isDeactivated)
  const stored = new Set(deactivated.flatMap(({ subTree }) => vnodesOf(subTree)).map(vnode => vnode.targetStart))
  for (const [name, nodes] of [...targets.map(target => [target.id || target.className, target.childNodes]), ['body', page.teleportedToBody()]]) {
    // No template decides the order of several Teleports in one target.
    const parts = splitByTeleport(nodes).filter(([start]) => !stored.has(start)).map(part => linesOf(part).join('\n')).filter(Boolean)
    shown.push(...parts.toSorted().map(part => `in ${name}: ${part}`))
  }
  const active = [...page.instances].filter(([instance, name]) => name && !isDeactivated(instance))
  shown.push(...active.map(([, name]) => `component ${name}`).toSorted())
  shown.push(...vnodesOf(page.root.subTree).flatMap(vnode => transitionOf(vnode, page)).toSorted())
  held.push(...active.map(([instance, name]) => `${name} is held by ${refs.get(instance.proxy) ?? 'no ref'}`).toSorted())

  const storages = new Set(deactivated.map(({ subTree }) => subTree.el?.getRootNode()))
  const holders = [...page.directives.keys(), ...refs.keys(), ...[...page.instances.keys()].map(firstNode)]
  const hasLeft = node => node?.isConnected === false && !storages.has(node.getRootNode())
  const released = Math.min(page.releasedRefs, [...page.functionRefs.keys()].filter(hasLeft).length)
  return { shown, history, keyed, held, hasChangedState: page.hasChangedState, leftBehind: holders.filter(hasLeft).length - released }
}

/** The props of a Transition or a TransitionGroup, if the vnode is one. */
function transitionOf({ type, component }, page) {
  const name = ['Transition', 'TransitionGroup'].find(builtIn => loadVue()[builtIn] === type)
  if (!name || !component || page.isLive) return []
  const props = Object.entries(component.props).flatMap(([key, value]) => {
    const text = key.startsWith('on') ? tryListener(value, page) : describe(value)
    return text && key !== 'persisted' && value !== undefined && value !== null ? `${key}: ${text}` : []
  })
  return `${name} with ${props.toSorted().join(', ')}`
}

/** The elements, and each run of text as a string. */
function visible(nodes) {
  const kept = []
  for (const node of nodes) {
    if (node.nodeType === ELEMENT_NODE) kept.push(node)
    else if (node.nodeType === TEXT_NODE && node.data) kept.push((typeof kept.at(-1) === 'string' ? kept.pop() : '') + node.data)
  }
  return kept
}

/** What Vue keeps on a node under a symbol. */
export function hidden(node, name) {
  return node[Object.getOwnPropertySymbols(node).find(symbol => symbol.description === name)]
}

function splitByTeleport(nodes) {
  const parts = [[]]
  for (const node of nodes) {
    if (hidden(node, '_vte')) parts.push([])
    parts.at(-1).push(node)
  }
  return parts
}

/** In a select that the template leaves undecided, the browser stays with the first option that it is given. */
function isDecided(option) {
  const select = option.closest('select')
  return !select || '_value' in select || '_modelValue' in select || select.querySelector('[selected]') !== null
}

function aspectsOf(element, page) {
  const attributes = [...element.attributes].flatMap(({ name, value }) => {
    if (name === 'class') value = [...element.classList].join(' ')
    if (name === 'style') value = (element.style?.cssText ?? value).split(/; ?/).filter(Boolean).toSorted().join('; ')
    if (typeof element[name] === 'boolean' && name !== 'draggable') value = ''
    return value || (name !== 'class' && name !== 'style') ? `${name}=${JSON.stringify(value)}` : []
  })
  const live = { input: ['value', 'checked', 'indeterminate'], textarea: ['value'], option: isDecided(element) ? ['selected'] : [] }[element.localName] ?? []
  const model = page.models.get(element)
  const isReadByModel = name => /^_(value|trueValue|falseValue)$/.test(name) && typeof element[name] !== 'string'
    && /^(checkbox|radio|select)/.test(model ?? page.models.get(element.closest('select')))
  const own = Object.keys(element).filter(name => (name.startsWith('_') ? isReadByModel(name) : element[name]))
  const properties = [...live, ...own].map(name => `.${name} = ${describe(element[name])}`)

  if (element === page.focused) properties.push('.focused = true')
  const handlers = Object.entries(hidden(element, '_vei') ?? {}).filter(([, invoker]) => invoker).map(([key, { value }]) => [key, value])
  if (model) handlers.push([`v-model.${model}`, hidden(element, '_assign')])
  // A live page's listeners are really called.
  const listeners = (page.isLive ? [] : handlers).map(([key, handler]) => [key, tryListener(handler, page)]).flatMap(([key, does]) => (does ? `${key} ${does}` : []))
  const directives = [...(page.directives.get(element) ?? [])].map(([name, seen]) => `v-${name} saw ${describe(seen)}`)
  return [attributes, properties, listeners, directives].flatMap(lines => lines.toSorted())
}

/** The refs that hold each element or component. */
function refsByValue(page) {
  const refs = new Map([...page.functionRefs].map(([value, name]) => [value, [`ref ${name}`]]))
  for (const instance of [...page.instances.keys(), ...page.formerInstances]) {
    for (const [name, held] of Object.entries(instance.refs)) {
      for (const value of [held ?? []].flat()) refs.set(value, [...(refs.get(value) ?? []), `ref ${name}`].toSorted())
    }
  }
  for (const [name, { value }] of page.templateRefs) if (value) refs.set(value, [...(refs.get(value) ?? []), `variable ${name}`])
  return refs
}

function vnodesOf(vnode) {
  if (!loadVue().isVNode(vnode)) return []
  const inner = vnode.component?.subTree ?? vnode.suspense?.activeBranch
  return [vnode, ...(inner ? [inner] : [vnode.children].flat()).flatMap(vnodesOf)]
}

/** The first node of a row and, if the row is a fragment, that of each of its parts. */
function topNodes(row) {
  const inner = vnodesOf(row).find(vnode => !vnode.component && !vnode.suspense)
  const parts = inner?.type === loadVue().Fragment ? inner.children : []
  return [row, ...parts].map(vnode => vnode?.el)
}

function firstNode({ subTree }) {
  return vnodesOf(subTree).find(vnode => !vnode.component && !vnode.suspense)?.el
}

function isDeactivated(instance) {
  return Boolean(instance) && (instance.isDeactivated || isDeactivated(instance.parent))
}
