#!/usr/bin/env node
// Any release of @vue/compiler-dom, for `blocktree --compiler`.
//
//   node compiler-dom.js [PACKAGE]     PACKAGE is a name or a path; the default is @vue/compiler-dom
import { load, serve } from './serve.js'

process.env.NODE_ENV ??= 'production'
const { compile } = load(process.argv[2] ?? '@vue/compiler-dom')
const options = { mode: 'module', prefixIdentifiers: true, hoistStatic: true, cacheHandlers: true }

await serve((template, ts) => compile(template, { ...options, isTS: ts, expressionPlugins: ts ? ['typescript'] : [] }).code)
