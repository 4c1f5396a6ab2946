// Real Vue on the least that can stand in for a DOM, so that only Vue's own work is timed.
import { loadVue } from '../conformance/runtime/browser.js'
import { load } from '../conformance/runtime/render-functions.js'

const Vue = loadVue()
const create = fields => ({ parent: null, previous: null, next: null, first: null, last: null, ...fields })

function link(parent, previous, next) {
  if (previous) previous.next = next
  else parent.first = next
  if (next) next.previous = previous
  else parent.last = previous
}

function remove(node) {
  if (node.parent) link(node.parent, node.previous, node.next)
  node.parent = node.previous = node.next = null
}

function insert(node, parent, anchor) {
  remove(node)
  node.parent = parent
  link(parent, anchor ? anchor.previous : parent.last, node)
  link(parent, node, anchor ?? null)
}

const { createApp } = Vue.createRenderer({
  insert,
  remove,
  createElement: tag => create({ tag, props: {}, style: {} }),
  createText: text => create({ text }),
  createComment: text => create({ text }),
  setText: (node, text) => void (node.text = text),
  setElementText: (node, text) => void Object.assign(node, { text, first: null, last: null }),
  patchProp: (node, name, _, value) => void (node.props[name] = value),
  parentNode: node => node.parent,
  nextSibling: node => node.next,
  insertStaticContent(html, parent, anchor) {
    const node = create({ html })
    insert(node, parent, anchor)
    return [node, node]
  },
})

/** Compiles a scenario, and gives a function that mounts it on a state and returns the way to update it. */
export function prepare(scenario, compile) {
  const entries = [['', scenario], ...Object.entries(scenario.components ?? {})]
  const compiled = entries.map(([name, component]) => [name, component, load(compile(component, scenario), Vue, {})()])
  return initial => {
    const state = Vue.shallowReactive({ ...initial })
    const [[, root], ...others] = compiled.map(([name, { props = [], emits, inheritAttrs }, render]) => {
      const keys = Object.keys(initial).filter(key => !props.includes(key))
      const setup = () => Object.fromEntries(keys.map(key => [key, Vue.toRef(state, key)]))
      return [name, { props, emits, inheritAttrs, render, setup }]
    })
    const app = createApp(root)
    for (const [name, component] of others) app.component(name, component)
    const container = create({ tag: 'div', props: {} })
    app.mount(container)
    if (initial.rows?.length > 100 && !container.first.first) throw new Error('Vue has rendered no rows')
    return step => {
      Object.assign(state, step)
      return Vue.nextTick()
    }
  }
}
