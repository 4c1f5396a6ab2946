// Turns a component of a scenario into a render function, with Vue's hints or without them.
import { createRequire } from 'node:module'
import { compileWithVue } from '../../adapters/vue-compiler.js'

const require = createRequire(import.meta.url)
const COMPILER = require.resolve('@vue/compiler-dom')

/** The code that a production build ships, or the code that the scenario brings. */
export function optimized({ template, render, options }, { ts }) {
  const code = render ?? compileWithVue(COMPILER, { template, ts, options }, { hoistStatic: true, cacheHandlers: true })
  return { code: withoutTypes(code, ts), hasHints: true }
}

/** Code that gives Vue no flag, block, hoist or stable slot. */
export function hintFree({ template, options }, { ts }) {
  return { code: withoutTypes(compileWithVue(COMPILER, { template, ts, options }), ts), hasHints: false }
}

/** Code that has no `v-once` or `v-memo` either. */
export function cacheFree({ template, options }, scenario) {
  return hintFree({ template: template.replace(/(\s)v-(once|memo)\b/g, '$1v-cloak:$2'), options }, scenario)
}

/** The render function in a compiler's output, in module mode or in function mode. */
export function load({ code, hasHints }, helpers, globals) {
  const isModule = /^export /m.test(code)
  const body = code
    .replace(/import \{([^}]*)\} from ["']vue["']/g, (_, names) => `const {${names.replaceAll(' as ', ': ')}} = Vue`)
    .replace(/^export (function|const render =)/m, (_, kind) => (kind === 'function' ? 'return function' : 'return'))
  const create = new Function('Vue', ...Object.keys(globals), isModule ? `'use strict';${body}` : body)
  return create(hasHints ? helpers : withoutHints(helpers), ...Object.values(globals))
}

function withoutTypes(code, ts) {
  return ts ? require('sucrase').transform(code, { transforms: ['typescript'], disableESTransforms: true }).code : code
}

function withoutHints(Vue) {
  const plainVNode = (type, props, children) => {
    const isSlots = children && typeof children === 'object' && !Array.isArray(children)
    // Vue wraps a slot that has no `_n`, which loses the key of a conditional slot. With `_c`, Suspense makes a block.
    for (const slot of isSlots ? Object.values(children) : []) if (typeof slot === 'function') Object.assign(slot, { _n: true, _c: false })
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
