#!/usr/bin/env node
// Any release of @vue/compiler-dom, for `blocktree --compiler`.
//
//   node compiler-dom.js [PACKAGE]     PACKAGE is a name or a path; the default is @vue/compiler-dom
import { serve } from './serve.js'
import { compileWithVue } from './vue-compiler.js'

const name = process.argv[2] ?? '@vue/compiler-dom'

await serve(request => compileWithVue(name, request, { hoistStatic: true, cacheHandlers: true }))
