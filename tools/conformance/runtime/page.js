// One scenario, mounted in real Vue.
import { document, forgetVue, loadVue, settle } from './browser.js'
import { Values, describe, opaqueObjects, standIn } from './values.js'

/**
 * @typedef {{ template: string, render?: string, props?: string[], emits?: string[], inheritAttrs?: boolean }} Component
 * @typedef {Component & { states: object[], components?: Record<string, Component>, targets?: string[], ts?: boolean }} Scenario
 * @typedef {(component: Component, scenario: Scenario) => (state: object) => Function} Compile
 */

export class Page {
  values = new Values()
  /** What each custom directive last saw, by element and name. @type {WeakMap<Element, Map<string, object>>} */
  directives = new WeakMap()
  /** The names of the components that are mounted, by instance. @type {Map<object, string>} */
  instances = new Map()
  /** If set, is told of each assignment to the state, which is then not made. */
  onAssign
  errors = []
  #scenario
  #compile
  #state

  /** @param {Scenario} scenario @param {Compile} compile */
  constructor(scenario, compile) {
    this.#scenario = scenario
    this.#compile = compile
  }

  /** Mounts the first state that it is given, and assigns each later one. Throws what Vue throws. */
  async show(step) {
    const assigned = Object.fromEntries(Object.entries(step).map(([key, json]) => [key, this.values.build(json)]))
    try {
      if (this.#state) Object.assign(this.#state, assigned)
      else this.#mount(assigned)
      await settle()
    } catch (error) {
      this.errors.push(error)
    }
    if (this.errors.length > 0) {
      forgetVue()
      throw this.errors[0]
    }
  }

  /** The app's HTML, followed by each Teleport target that holds anything. */
  html() {
    const [app, ...targets] = this.containers
    const rest = document.body.cloneNode()
    rest.append(...this.teleportedToBody().map(node => node.cloneNode(true)))
    return app.innerHTML + [...targets, rest].map(target => (target.innerHTML ? target.outerHTML : '')).join('')
  }

  teleportedToBody() {
    return [...document.body.childNodes].filter(node => !this.containers.includes(node))
  }

  #mount(initial) {
    const Vue = loadVue()
    const scenario = this.#scenario
    this.#state = Vue.shallowReactive(initial)
    this.containers = [...new Set(['#app', '#a', '#b', ...(scenario.targets ?? [])])].map(createContainer)
    document.body = document.createElement('body')
    document.body.append(...this.containers)

    const app = Vue.createApp(this.#define('root', scenario))
    for (const [name, component] of Object.entries(scenario.components ?? {})) {
      app.component(name, this.#define(name, component))
    }
    app.config.errorHandler = error => this.errors.push(error)
    Object.assign(app.config.globalProperties, { $show: value => describe(value), $standIn: standIn })
    app._context.directives = new Proxy({}, { get: (known, name) => (known[name] ??= this.#directive(name)) })
    app.mount(this.containers[0])
  }

  #define(name, component) {
    const { props, emits, inheritAttrs } = component
    const render = this.#compile(component, this.#scenario)(this.#state)
    return { props, emits, inheritAttrs, render, setup: () => this.#setUp(name) }
  }

  /** The state goes on `ctx`, where props shadow it, `$` may start a name, and no ref writes to it. */
  #setUp(name) {
    const Vue = loadVue()
    const instance = Vue.getCurrentInstance()
    for (const key of new Set(this.#scenario.states.flatMap(Object.keys))) {
      Object.defineProperty(instance.ctx, key, {
        get: () => this.#state[key],
        set: value => {
          if (this.onAssign) this.onAssign(key, value)
          else this.#state[key] = value
        },
      })
    }
    for (const part of [instance.props, instance.attrs, instance.slots, instance.proxy]) opaqueObjects.add(part)
    Vue.onMounted(() => void this.instances.set(instance, name))
    Vue.onUnmounted(() => void this.instances.delete(instance))
  }

  #directive(name) {
    const remember = (element, { value, arg, modifiers }) => {
      if (!this.directives.has(element)) this.directives.set(element, new Map())
      this.directives.get(element).set(name, { value, arg, modifiers })
    }
    return { mounted: remember, updated: remember }
  }
}

function createContainer(selector) {
  const container = document.createElement('div')
  container.setAttribute(selector.startsWith('#') ? 'id' : 'class', selector.slice(1))
  return container
}
