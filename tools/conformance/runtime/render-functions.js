// Turns a component of a scenario into a render function, with Vue's hints or without them.
import { createRequire } from 'node:module'
import { compileWhole } from '../../adapters/vue-compiler.js'
import { vueProject } from './browser.js'

const require = createRequire(import.meta.url)
/** @typedef {{ code: string, hasHints: boolean, isInline: boolean }} Compiled */

const COMPILER = createRequire(vueProject).resolve('@vue/compiler-dom')

/** The code that a production build ships, or the code that the scenario brings. @returns {Compiled} */
export function optimized({ template, render, options }, { ts }) {
  if (render) return { code: withoutTypes(render, ts), hasHints: true, isInline: false }
  return { ...compile({ template, ts, options }, { hoistStatic: true, cacheHandlers: true }), hasHints: true }
}

/** Code that gives Vue no flag, block, hoist or stable slot. @returns {Compiled} */
export function hintFree({ template, options }, { ts }) {
  return { ...compile({ template, ts, options }), hasHints: false }
}

function compile(request, more) {
  const isInline = Boolean(request.options?.inline)
  const { preamble, code: render } = compileWhole(COMPILER, request, more)
  if (!isInline) return { code: withoutTypes(render, request.ts), isInline }
  // A scenario has no imports, so a tag is looked up by its name.
  const code = withoutTypes(render, request.ts)
    .replace(/(_create(?:Block|VNode)\()(?:_unref\(([\w$]+)\)|([A-Za-z$][\w$]*))([\w.]*)(?=[,)])/g, '$1Vue.resolveComponent("$2$3$4")')
    .replace(/(ref_key: ("[^"]*"),\s*ref: )[\w$]+/g, '$1$$refNamed($2)')
  return { code: `${preamble}\nreturn $scope => { with ($scope) return ${code.trim()} }`, isInline }
}

/** Code that has no `v-once` or `v-memo` either. */
export function cacheFree({ template, options }, scenario) {
  return hintFree({ template: template.replace(/(\s)v-(once|memo)\b/g, '$1v-cloak:$2'), options }, scenario)
}

/**
 * What makes the render function of a compiler's output, in module mode or in function mode. Inline code is given the
 * scope that it stands in.
 */
export function load({ code, hasHints, isInline }, helpers, globals) {
  const isModule = /^export /m.test(code)
  const body = code
    .replace(/import \{([^}]*)\} from ["']vue["']/g, (_, names) => `const {${names.replaceAll(' as ', ': ')}} = Vue`)
    .replace(/^export (function|const render =)/m, (_, kind) => (kind === 'function' ? 'return function' : 'return'))
  const create = new Function('Vue', ...Object.keys(globals), isModule ? `'use strict';${body}` : body)
  const made = create(hasHints ? helpers : withoutHints(helpers), ...Object.values(globals))
  return isInline ? made : () => made
}

export function withoutTypes(code, ts) {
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
