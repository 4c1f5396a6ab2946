// The script of a scenario's component, run on real Vue's reactivity as docs/scenarios.md defines it.

import { createRequire } from 'node:module'

import { document, loadVue } from './browser.js'
import { withoutTypes } from './render-functions.js'
import { describe } from './values.js'

const require = createRequire(import.meta.url)
const { babelParse } = require('@vue/compiler-sfc')
const { isGloballyAllowed } = require('@vue/shared')

/** A script, split into what each instance runs and the options of its props. */
export class Script {
  /** The names that it declares. @type {Set<string>} */
  names = new Set()
  /** The code of each prop's options. @type {Map<string, string>} */
  props = new Map()
  code = ''

  constructor(source = '') {
    const text = withoutTypes(source, source !== '')
    for (const { expression, start, end } of babelParse(text, { sourceType: 'module' }).program.body) {
      const { left, right } = expression?.operator === '=' ? expression : {}
      const value = right && text.slice(right.start, right.end)
      if (left?.object?.name === '$props' && !this.props.has(left.property.name)) {
        this.props.set(left.property.name, value)
      } else if (left?.type === 'Identifier' && !this.names.has(left.name)) {
        this.names.add(left.name)
        this.code += `$declare('${left.name}', (${value}));\n`
      } else {
        this.code += `${text.slice(start, end)};\n`
      }
    }
  }
}

/**
 * Runs code in which each free name is one of `context`.
 *
 * @param {string} code @param {object} context @param {object} globals those that the state replaces
 */
export function runIn(code, context, globals) {
  const scope = new Proxy(context, {
    has: (_, name) => name in globals || !isGloballyAllowed(name),
    get: (_, name) => (typeof name === 'symbol' ? undefined : (globals[name] ?? context[name])),
  })
  return new Function('scope', `with (scope) { ${code} }`).call(context, scope)
}

/** What the scripts of one page have registered. */
export class Scripts {
  /** @type {{ owner: object, label: string, call: () => void }[]} */
  callbacks = []
  /** @type {{ owner: object, follow: () => boolean }[]} */
  #copies = []
  /** @type {object[]} */
  #instances = []
  #step = loadVue().markRaw({ number: -1 })
  #isSettingUp = false
  #follows

  /** @param {boolean} follows whether all is reactive, and a copy follows its source */
  constructor(follows) {
    this.#follows = follows
  }

  beginStep() {
    this.#step.number++
  }

  /** Computes each copy anew. Tells whether one has changed. */
  followCopies() {
    return this.#copies.filter(({ owner, follow }) => !owner.isUnmounted && follow()).length > 0
  }

  /**
   * Runs a script for the current instance.
   *
   * @param {Script} script @param {object} context the instance's names @param {Map<string, object>} variables
   * @param {object} globals
   */
  setUp(script, context, variables, globals) {
    const Vue = loadVue()
    const owner = Vue.getCurrentInstance()
    this.#instances.push(owner)
    const api = {
      $declare: (name, value) => variables.set(name, Vue.isRef(value) ? value : { value }),
      $ref: value => Vue.ref(value),
      $templateRef: value => Object.assign(Vue.shallowRef(value), { isTemplateRef: true }),
      $plain: value => (this.#follows ? Vue.ref(value) : value),
      $shallowRef: value => (this.#follows ? Vue.ref(value) : Vue.shallowRef(value)),
      $computed: (get, set = () => {}) => Vue.computed({ get: () => get(), set }),
      $watch: (getter, callback, options) => Vue.watch(getter, (now, old) => callback(now, old), options),
      $watchEffect: effect => Vue.watchEffect(() => effect()),
      $onMounted: hook => Vue.onMounted(hook),
      $component: name => owner.appContext.components[name],
      $await: value => this.#flush() ?? value,
      $copy: (name, getter, sources) => this.#follows && this.#copies.push({ owner, follow: follower(context, name, getter, sources) }),
      $later: (label, callback, ...args) => {
        this.callbacks = this.callbacks.filter(old => old.owner !== owner || old.label !== label)
        this.callbacks.push({ owner, label, call: () => callback(...args) })
      },
      ...(script.names.has('$step') ? {} : { $step: this.#step }),
    }
    this.#isSettingUp = true
    try {
      runIn(script.code, context, { ...globals, ...api })
    } finally {
      this.#isSettingUp = false
    }
  }

  /** Does now what Vue would do before an `await` ends. */
  #flush() {
    if (this.#isSettingUp) return
    // Any render runs the watchers and the hooks that are due.
    const runDue = () => loadVue().render(null, document.createElement('div'))
    runDue()
    for (const instance of this.#instances) if (instance.isMounted && !instance.isUnmounted) instance.job()
    runDue()
  }
}

/** A function that assigns a copy anew if its getter gives something else. */
function follower(context, name, getter, sources) {
  let value = getter()
  let text = describe(value)
  let read = sources?.()
  return () => {
    const [lastValue, lastText, lastRead] = [value, text, read]
    value = getter()
    text = describe(value)
    read = sources?.()
    const isNews = value !== lastValue && text !== lastText && !read?.every((source, at) => source === lastRead[at])
    if (isNews) context[name] = value
    return isNews
  }
}
