// One scenario, mounted in real Vue.
import { document, forgetVue, loadVue, settle } from './browser.js'
import { load } from './render-functions.js'
import { guards } from './try-listener.js'
import { Values, describe, opaqueObjects, standIn } from './values.js'

/**
 * @typedef {{ template: string, render?: string, options?: object, props?: string[], emits?: string[], inheritAttrs?: boolean }} Component
 * @typedef {Component & { states: object[], components?: Record<string, Component>, targets?: string[], ts?: boolean }} Scenario
 * @typedef {(component: Component, scenario: Scenario) => { code: string, hasHints: boolean }} Compile
 */

export class Page {
  values = new Values()
  /** What each mounted custom directive last saw, by element and name. @type {Map<Element, Map<string, object>>} */
  directives = new Map()
  /** The kind and the modifiers of the `v-model` that listens to each element. @type {WeakMap<Element, string>} */
  models = new WeakMap()
  /** The `$function` that was last called as the ref of each element or component. @type {Map<object, string>} */
  functionRefs = new Map()
  releasedRefs = 0
  /** The components that are mounted, with the names of those that the scenario defines. @type {Map<object, string>} */
  instances = new Map()
  /** Those that have been, whose refs should be empty. @type {object[]} */
  formerInstances = []
  /** Told of each assignment to the state. None is made. */
  onAssign
  /** Told of each `$emit`. */
  onEmit
  errors = []
  #scenario
  #compile
  #state

  /** @param {Scenario} scenario @param {Compile} compile */
  constructor(scenario, compile) {
    this.#scenario = scenario
    this.#compile = compile
    this.stopListening()
  }

  /** Outside a listener, only a call of a function ref is of interest. */
  stopListening() {
    this.onAssign = this.onEmit = undefined
    this.values.onCall = (name, [value, refs]) => {
      if (typeof refs !== 'object') return
      if (value instanceof Node || opaqueObjects.has(value)) this.functionRefs.set(value, name)
      // A function ref is not told which element has gone.
      if (value === null) this.releasedRefs++
    }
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
    const { instances, formerInstances } = this
    app.mixin({
      mounted() {
        instances.set(this.$, this.$.type.label)
      },
      unmounted() {
        instances.delete(this.$)
        formerInstances.push(this.$)
      },
    })
    app.config.errorHandler = error => this.errors.push(error)
    Object.assign(app.config.globalProperties, { $show: value => describe(value), $standIn: standIn })
    app._context.directives = new Proxy({}, { get: (known, name) => (known[name] ??= this.#directive(name)) })
    this.root = app.mount(this.containers[0]).$
  }

  #define(name, component) {
    const { props, emits, inheritAttrs } = component
    const loaded = load(this.#compile(component, this.#scenario), this.#helpers(), this.#globals())
    // Code that was compiled with bindings also reads `$props`, `$setup`, `$data` and `$options`.
    const compiled = (context, cache) => loaded(context, cache, context, context, context, context)
    const render = this.#scenario.states.some(state => '$options' in state) ? this.#withOptions(compiled) : compiled
    return { props, emits, inheritAttrs, render, label: name, setup: () => this.#setUp() }
  }

  /** Vue answers `$options` itself, before it looks at `ctx`. */
  #withOptions(render) {
    const handler = { get: (context, key) => (key === '$options' ? this.#state.$options : context[key]) }
    return (context, ...rest) => render(new Proxy(context, handler), ...rest)
  }

  #globals() {
    const globals = Object.fromEntries(['Date', 'Intl', 'Error', 'require'].filter(name => this.#state[name]).map(name => [name, this.#state[name]]))
    const random = this.#state['Math.random']
    return random ? { ...globals, Math: Object.create(Math, { random: { value: random } }) } : globals
  }

  /** Vue's helpers, of which a few also write down what no DOM node tells. */
  #helpers() {
    const helpers = { ...loadVue() }
    helpers.resolveDynamicComponent = is => loadVue().resolveDynamicComponent(nameOf(is) ?? is)
    for (const name of ['withModifiers', 'withKeys']) {
      helpers[name] = (handler, modifiers) => {
        const guarded = loadVue()[name](handler, modifiers)
        if (guarded) guards.set(guarded, { handler, modifiers })
        return guarded
      }
    }
    for (const kind of ['Text', 'Checkbox', 'Radio', 'Select', 'Dynamic']) {
      const directive = helpers[`vModel${kind}`]
      const created = (element, binding, vnode) => {
        const type = element.localName === 'select' ? 'select' : /^(checkbox|radio)$/.exec(vnode.props.type)?.[0]
        this.models.set(element, [type ?? 'text', ...Object.keys(binding.modifiers).toSorted()].join('.'))
        directive.created(element, binding, vnode)
      }
      helpers[`vModel${kind}`] = { ...directive, created }
    }
    return helpers
  }

  /** The state goes on `ctx`, where props shadow it, `$` may start a name, and no ref writes to it. */
  #setUp() {
    const Vue = loadVue()
    const instance = Vue.getCurrentInstance()
    for (const key of new Set(this.#scenario.states.flatMap(Object.keys))) {
      Object.defineProperty(instance.ctx, key, {
        get: () => this.#state[key],
        set: value => {
          this.onAssign?.(key, value)
        },
      })
    }
    const { emit } = instance
    instance.emit = (...args) => {
      this.onEmit?.(args)
      emit(...args)
    }
    for (const part of [instance.props, instance.attrs, instance.slots, instance.proxy]) opaqueObjects.add(part)
  }

  #directive(name) {
    const remember = (element, { value, arg, modifiers }) => {
      if (!this.directives.has(element)) this.directives.set(element, new Map())
      this.directives.get(element).set(name, { value, arg, modifiers })
    }
    return { mounted: remember, updated: remember, unmounted: element => this.directives.delete(element) }
  }
}

/** The name of the component that an object of the state stands for. */
function nameOf(is) {
  return typeof is === 'object' && is && Object.hasOwn(is, '$component') ? is.$component : undefined
}

function createContainer(selector) {
  const container = document.createElement('div')
  container.setAttribute(selector.startsWith('#') ? 'id' : 'class', selector.slice(1))
  return container
}
