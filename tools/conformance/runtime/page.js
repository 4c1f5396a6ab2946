// One scenario, mounted in real Vue.
import { document, forgetVue, loadVue, settle } from './browser.js'
import { createContext, inlineScope } from './context.js'
import { guarded, perform } from './events.js'
import { load } from './render-functions.js'
import { Script, Scripts, runIn } from './script.js'
import { asMeant } from './strict.js'
import { guards } from './try-listener.js'
import { Values, describe, opaqueObjects, standIn } from './values.js'

/**
 * @typedef {{ template: string, script?: string, render?: string, options?: object, props?: string[], emits?: string[], inheritAttrs?: boolean }} Component
 * @typedef {Component & { states: object[], components?: Record<string, Component>, targets?: string[], ts?: boolean, strict?: boolean }} Scenario
 * @typedef {(component: Component, scenario: Scenario) => import('./render-functions.js').Compiled} Compile
 * @typedef {{ compile: Compile, isAsMeant?: boolean }} Lane
 */

/** The properties of an instance that the state cannot supply. */
const VUES_OWN = /^\$(|el|refs|host|forceUpdate|nextTick|watch|attrs|slots|props|emit|parent|root|data|event)$/

/** Whether its pages change their own state. @param {Scenario} scenario */
export function isLive(scenario) {
  const scripts = [scenario, ...Object.values(scenario.components ?? {})].map(({ script }) => script)
  return Boolean(scenario.strict) || /\$(watch|onMounted)/.test(scripts.join()) || scenario.states.some(state => state.$event)
}

export class Page {
  values = new Values()
  /** What each mounted custom directive last saw, by element and name. @type {Map<Element, Map<string, object>>} */
  directives = new Map()
  /** The kind and the modifiers of the `v-model` that listens to each element. @type {WeakMap<Element, string>} */
  models = new WeakMap()
  /** The `$function` that was last called as the ref of each element or component. @type {Map<object, string>} */
  functionRefs = new Map()
  releasedRefs = 0
  /** The variables that a `ref` attribute should fill, with their names. @type {[string, { value: unknown }][]} */
  templateRefs = []
  /** The components that are mounted, with the names of those that the scenario defines. @type {Map<object, string>} */
  instances = new Map()
  /** Those that have been, whose refs should be empty. @type {object[]} */
  formerInstances = []
  /** Told of each assignment to the state. None is made. */
  onAssign
  /** Told of each `$emit`. */
  onEmit
  errors = []
  /** @type {object | undefined} */
  state
  /** @type {Scripts | undefined} */
  scripts
  /** The control that the user is typing in. @type {Element | undefined} */
  focused
  /** Whether a render has changed the state. */
  hasChangedState = false
  #scenario
  #lane

  /** @param {Scenario} scenario @param {Lane} lane */
  constructor(scenario, lane) {
    this.#scenario = scenario
    this.#lane = lane
    this.isLive = isLive(scenario)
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
  async show({ $event, ...step }) {
    const assigned = Object.fromEntries(Object.entries(step).map(([key, json]) => [key, this.values.build(json)]))
    const lists = this.isLive ? [] : this.values.objects.filter(Array.isArray).map(list => [list, [...list]])
    const isMount = !this.state
    this.focused = undefined
    this.scripts ??= new Scripts(Boolean(this.#lane.isAsMeant))
    this.scripts.beginStep()
    try {
      if (isMount) this.#mount(assigned)
      else Object.assign(this.state, assigned)
      await settle()
      if ($event && !isMount) await perform($event, this, this.state)
      // oxlint-disable-next-line no-await-in-loop -- a copy may be made of another
      do await settle()
      while (this.scripts.followCopies())
      this.hasChangedState ||= lists.some(([list, copy]) => list.length !== copy.length || list.some((item, at) => item !== copy[at]))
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
    this.state = (this.isLive ? Vue.reactive : Vue.shallowReactive)(initial)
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
    const Vue = loadVue()
    const { emits, inheritAttrs, options } = component
    const compiled = this.#lane.compile(component, this.#scenario)
    const script = new Script(component.script)
    const create = load(compiled, this.#helpers(), this.#globals())
    const shared = compiled.isInline ? undefined : create()
    const keys = new Set(this.#scenario.states.flatMap(Object.keys).filter(key => !VUES_OWN.test(key)))
    const keyOf = key => [component.script !== undefined && `${name}.${key}`, key].find(candidate => keys.has(candidate))
    const renders = new WeakMap()

    const setup = () => {
      const instance = Vue.getCurrentInstance()
      const variables = new Map()
      const context = createContext(instance, script.names, variables, keyOf, this)
      this.#listenTo(instance, context)
      if (component.script) this.scripts.setUp(script, context, variables, this.#globals())
      const render = shared ?? create(inlineScope(options.bindingMetadata ?? {}, context, variables))
      // Code that was compiled with bindings also reads `$props`, `$setup`, `$data` and `$options`.
      renders.set(instance, cache => render.call(context, context, cache, context, context, context, context))
      instance.components = Object.fromEntries([...variables].flatMap(([tag, held]) => (!Vue.isRef(held) && held.value?.label ? [[tag, held.value]] : [])))
      // A build that puts the render function inside `setup` does not hand Vue the variables.
      const templateRefs = [...variables].filter(([, held]) => held.isTemplateRef)
      this.templateRefs.push(...templateRefs)
      const reachable = compiled.isInline && compiled.hasHints ? [] : templateRefs
      return reachable.length > 0 ? Object.fromEntries(reachable) : undefined
    }
    const propOf = prop => {
      const evaluate = $props => runIn(`return (${script.props.get(prop)})`, new Proxy({}, { get: (_, key) => this.state[keyOf(key)] }), { $props })
      const given = script.props.has(prop) ? evaluate({}) : {}
      const type = (given.type ?? []).flatMap(kind => ({ Boolean, String })[kind] ?? [])
      return [prop, 'default' in given ? { type, default: $props => evaluate($props).default } : { type }]
    }
    const props = component.props && Object.fromEntries(component.props.map(Vue.camelize).map(propOf))
    return { props, emits, inheritAttrs, label: name, setup, render: (proxy, cache) => renders.get(proxy.$)(cache) }
  }

  #globals() {
    const globals = Object.fromEntries(['Date', 'Intl', 'Error', 'require'].filter(name => this.state[name]).map(name => [name, this.state[name]]))
    const random = this.state['Math.random']
    return random ? { ...globals, Math: Object.create(Math, { random: { value: random } }) } : globals
  }

  /** Vue's helpers, of which a few also write down what no DOM node tells. */
  #helpers() {
    const helpers = this.#lane.isAsMeant ? asMeant(loadVue()) : { ...loadVue() }
    helpers.resolveDynamicComponent = is => loadVue().resolveDynamicComponent(nameOf(is) ?? is)
    for (const name of ['withModifiers', 'withKeys']) {
      helpers[name] = (handler, modifiers) => {
        if (this.isLive) return guarded(handler, modifiers)
        const listener = loadVue()[name](handler, modifiers)
        if (listener) guards.set(listener, { handler, modifiers })
        return listener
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

  #listenTo(instance, context) {
    const { emit } = instance
    instance.emit = (...args) => {
      this.onEmit?.(args)
      emit(...args)
    }
    for (const part of [instance.props, instance.attrs, instance.slots, instance.proxy, context]) opaqueObjects.add(part)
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
