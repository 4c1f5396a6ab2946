// Turns a component of a scenario into a render function, with Vue's hints or without them.
import { createRequire } from 'node:module'
import { loadVue } from './browser.js'

const require = createRequire(import.meta.url)
const { compile } = require('@vue/compiler-dom')

/** The render function that a production build ships, or the one that the scenario brings. */
export function optimized({ template, render }, scenario) {
  const code = render ?? compileWithVue(template, scenario, { hoistStatic: true, cacheHandlers: true })
  return load(code, scenario, loadVue())
}

/** A render function that gives Vue no flag, block, hoist or stable slot. */
export function hintFree({ template }, scenario) {
  return load(compileWithVue(template, scenario, {}), scenario, withoutHints(loadVue()))
}

function compileWithVue(template, { ts }, options) {
  const language = ts ? { isTS: true, expressionPlugins: ['typescript'] } : {}
  return compile(template, { mode: 'module', prefixIdentifiers: true, ...language, ...options }).code
}

/** Takes a compiler's output in module mode or in function mode. */
function load(code, { ts, states }, helpers) {
  if (ts) code = require('sucrase').transform(code, { transforms: ['typescript'], disableESTransforms: true }).code
  const isModule = /^export /m.test(code)
  const body = code
    .replace(/import \{([^}]*)\} from ["']vue["']/g, (_, names) => `const {${names.replaceAll(' as ', ': ')}} = Vue`)
    .replace(/^export (function|const render =)/m, (_, kind) => (kind === 'function' ? 'return function' : 'return'))
  const create = new Function('Vue', 'Date', 'Intl', isModule ? `'use strict';${body}` : body)
  return state => {
    const global = name => (name in states[0] ? state[name] : globalThis[name])
    return create(helpers, global('Date'), global('Intl'))
  }
}

function withoutHints(Vue) {
  const plainVNode = (type, props, children) => {
    const isSlots = children && typeof children === 'object' && !Array.isArray(children)
    return Vue.createVNode(type, props, isSlots ? { ...children, _: undefined } : children)
  }
  return {
    ...Vue,
    openBlock() {},
    createBlock: plainVNode,
    createElementBlock: plainVNode,
    createVNode: plainVNode,
    createElementVNode: plainVNode,
    createTextVNode: text => Vue.createTextVNode(text),
    createCommentVNode: text => Vue.createCommentVNode(text),
  }
}
