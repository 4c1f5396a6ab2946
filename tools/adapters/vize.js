#!/usr/bin/env node
// vize's native module, for `blocktree --compiler`.
//
//   node vize.js [PACKAGE]     PACKAGE is a name or a path; the default is @vizejs/native
import { load, serve } from './serve.js'

const { compile, compileSfc } = load(process.argv[2] ?? '@vizejs/native')
const production = { mode: 'module', prefixIdentifiers: true, hoistStatic: true, cacheHandlers: true }
/** @type {Record<string, string>} */
const DECLARATIONS = {
  'setup-ref': 'const NAME = ref()',
  'setup-maybe-ref': 'const NAME = use()',
  'setup-let': 'let NAME',
  'setup-const': 'const NAME = {}',
  'setup-reactive-const': 'const NAME = reactive({})',
}

/**
 * vize takes bindings only from a script, so this writes one that has them.
 * @param {import('./serve.js').Request} request
 * @param {[name: string, type: string][]} bindings
 */
function compileWithScript({ template, ts, options }, bindings) {
  const props = bindings.filter(([, type]) => type === 'props').map(([name]) => name)
  const declarations = bindings.map(([name, type]) => DECLARATIONS[type]?.replace('NAME', () => name) ?? '')
  const script = ['import { ref, reactive } from "vue"', `defineProps(${JSON.stringify(props)})`, ...declarations].join('\n')
  const file = `<script setup${ts ? ' lang="ts"' : ''}>${script}</script><template>${template}</template>`
  const { code, errors } = compileSfc(file, { ...options, isTs: ts, isProd: true, inlineTemplate: false, templateHoistStatic: true, templateCacheHandlers: true })
  if (errors.length > 0) throw new Error(errors[0])
  const render = /^[^]*?^function _sfc_render\([^]*?^\}/m.exec(code)
  return render ? render[0].replace('function _sfc_render', 'export function render') : { unsupported: 'the file has no render function' }
}

await serve(request => {
  const { template, ts, options } = request
  if (options?.bindingMetadata) return compileWithScript(request, Object.entries(options.bindingMetadata))
  const { preamble, code } = compile(template, { ...production, ...options, isTs: ts })
  return `${preamble}\n${code}`
})
