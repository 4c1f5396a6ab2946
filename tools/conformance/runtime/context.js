// The names that a component's code can read: its variables, its props and the state.

import { loadVue } from './browser.js'

/**
 * @param {object} instance
 * @param {Set<string>} names those that its script declares
 * @param {Map<string, { value: unknown }>} variables
 * @param {(name: string) => string | undefined} keyOf the key of the state that a name stands for
 * @param {import('./page.js').Page} page
 */
export function createContext(instance, names, variables, keyOf, page) {
  const isProp = name => Object.hasOwn(instance.props, name)
  const stateKey = name => (typeof name === 'string' && !isProp(name) ? keyOf(name) : undefined)
  return new Proxy(instance.proxy, {
    get(proxy, name) {
      if (names.has(name)) return variables.get(name)?.value
      return stateKey(name) === undefined ? proxy[name] : page.state[stateKey(name)]
    },
    set(proxy, name, value) {
      if (!names.has(name) && stateKey(name) === undefined) return Reflect.set(proxy, name, value)
      if (page.onAssign) page.onAssign(name, value)
      else if (names.has(name)) variables.get(name).value = value
      else if (page.isLive) page.state[stateKey(name)] = value
      else page.hasChangedState = true
      return true
    },
  })
}

/**
 * What code that stands inside `setup` finds under each of its bindings.
 *
 * @param {Record<string, string>} bindings @param {object} context @param {Map<string, object>} variables
 */
export function inlineScope(bindings, context, variables) {
  const Vue = loadVue()
  const scope = { __props: context, $refNamed: name => (variables.get(name)?.isTemplateRef ? variables.get(name) : name) }
  for (const [name, type] of Object.entries(bindings)) {
    const access = { get: () => context[name], set: value => (context[name] = value) }
    const asRef = Object.defineProperty({ __v_isRef: true }, 'value', access)
    const read = () => {
      if (/^v[A-Z]/.test(name) && context[name] === undefined) return Vue.resolveDirective(name.slice(1).replace(/\B[A-Z]/g, '-$&').toLowerCase())
      return /ref$|let$/.test(type) ? asRef : context[name]
    }
    if (!name.startsWith('__')) Object.defineProperty(scope, name, { ...access, get: read })
  }
  return scope
}
