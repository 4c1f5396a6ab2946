#!/usr/bin/env node
// vize's native module, for `blocktree --compiler`.
//
//   node vize.js [PACKAGE]     PACKAGE is a name or a path; the default is @vizejs/native
import { load, serve } from './serve.js'

const { compile } = load(process.argv[2] ?? '@vizejs/native')
const production = { mode: 'module', prefixIdentifiers: true, hoistStatic: true, cacheHandlers: true }

await serve(({ template, ts, options }) => {
  const { preamble, code } = compile(template, { ...production, ...options, isTs: ts })
  return `${preamble}\n${code}`
})
