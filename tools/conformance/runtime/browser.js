// Vue's production build on jsdom, with a clock that ends every transition at once.
import { createRequire } from 'node:module'
import { resolve } from 'node:path'
import { JSDOM } from 'jsdom'
import { inChromium } from './chromium.js'

process.env.NODE_ENV = 'production'
const require = createRequire(import.meta.url)

export const { window } = new JSDOM('<!doctype html><body></body>')
export const { document } = window

const domGlobals = 'window document Document ShadowRoot Element HTMLElement SVGElement Node Event'
for (const name of domGlobals.split(' ')) globalThis[name] = window[name]

// In browsers a MathML element has a style. In jsdom it is a bare Element.
Object.defineProperty(Element.prototype, 'style', {
  get() {
    let isLoaded = false
    const style = new window.CSSStyleDeclaration(text => isLoaded && this.setAttribute('style', text))
    style.cssText = this.getAttribute('style') ?? ''
    isLoaded = true
    return style
  },
})

// Chromium cuts a range's value to its new bounds at once, and jsdom does not.
const inputPrototype = require('jsdom/lib/jsdom/living/nodes/HTMLInputElement-impl.js').implementation.prototype
const { sanitizeValueByType } = require('jsdom/lib/jsdom/living/helpers/form-controls.js')
const { _attrModified: attributeChanged } = inputPrototype
inputPrototype._attrModified = function (name, ...values) {
  attributeChanged.call(this, name, ...values)
  if (this.type === 'range' && (name === 'min' || name === 'max')) this._value = sanitizeValueByType(this, this._value)
}

/** @type {(() => void)[]} */
const waiting = []
const wait = callback => waiting.push(callback)
globalThis.requestAnimationFrame = wait
// No style sheet gives anything a transition, and jsdom takes long to find that out.
window.getComputedStyle = () => ({})

/** What Vue's packages are resolved from: the project that VUE_PROJECT names, or else the tools. */
export const vueProject = process.env.VUE_PROJECT ? resolve(process.env.VUE_PROJECT, 'package.json') : import.meta.url

/** @type {typeof import('vue') | undefined} */
let vue

/** @returns {typeof import('vue')} */
export function loadVue() {
  // A new `require` each time, because an old one would keep every forgotten copy alive.
  vue ??= createRequire(vueProject)('@vue/runtime-dom')
  return vue
}

/** An exception leaves Vue's block stack and queues half used, which would spoil the next page. */
export function forgetVue() {
  vue = undefined
  waiting.length = 0
  for (const path of Object.keys(require.cache)) {
    if (/@vue[\\/](runtime-|reactivity)/.test(path)) delete require.cache[path]
  }
}

/** Waits until no update and no transition is left. */
export async function settle() {
  await loadVue().nextTick()
  while (waiting.length > 0) {
    const { setTimeout } = globalThis
    globalThis.setTimeout = wait
    try {
      for (const callback of waiting.splice(0)) callback()
    } finally {
      globalThis.setTimeout = setTimeout
    }
    // oxlint-disable-next-line no-await-in-loop -- each frame may start the next update
    await loadVue().nextTick()
  }
}

/** @type {Map<string, boolean>} */
const refusals = new Map()

/** Chromium judges each value that looks like an accident of JavaScript. @param {string} property @param {string} value */
function isRefused(property, value) {
  if (property.startsWith('--') || !/^-?[\d.]+$|(?<!\w-\w*)(undefined|null|NaN|Infinity|false|true|\[object)(?!\w*-)/.test(value)) return false
  const declaration = `${property}: ${value}`
  if (!refusals.has(declaration)) refusals.set(declaration, !inChromium(text => CSS.supports(`(${text})`), declaration))
  return refusals.get(declaration)
}

/**
 * Stops jsdom from respelling CSS, and from refusing an invented text such as `width: size-a`, which stands for a valid
 * value.
 */
export function keepCssAsWritten() {
  const prototype = Object.getPrototypeOf(document.body.style)
  for (const [name, { set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (!set || ['cssText', 'cssFloat', 'length'].includes(name)) continue
    const property = name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`).replace(/^webkit-/, '-$&')
    Object.defineProperty(prototype, name, {
      get() {
        return this.getPropertyValue(property)
      },
      set(value) {
        this.setProperty(property, value)
      },
    })
  }
  prototype.setProperty = function (property, value, priority) {
    const text = String(value ?? '').trim()
    if (!isRefused(property, text)) this._setProperty(property, text, priority)
  }
}
