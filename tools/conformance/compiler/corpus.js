// Comparisons on real .vue files.
import { readFileSync, readdirSync, realpathSync } from 'node:fs'
import { join, relative } from 'node:path'
import { compileFiles } from './blocktree.js'
import { Tally } from './compare.js'
import { bindingsOf } from './components.js'
import { randomBindings } from './random/flags.js'
import { Random } from './random/random.js'
import { builds, templateOf, vueCompiler } from './vue.js'

/** The .vue files below `folder` that have an HTML template. */
export function readCorpus(/** @type {string} */ folder) {
  const real = realpathSync(folder)
  const paths = readdirSync(real, { recursive: true, withFileTypes: true })
    .filter(entry => entry.isFile() && entry.name.endsWith('.vue') && !entry.parentPath.includes('node_modules'))
    .map(entry => join(entry.parentPath, entry.name))
  const files = paths.toSorted().map(path => {
    const text = readFileSync(path, 'utf8').replace(/^\ufeff/, '')
    return { path, name: relative(real, path), text, template: templateOf(text) }
  })
  return files.filter(file => file.template)
}

/** @typedef {ReturnType<typeof readCorpus>} Corpus */

/** Binding types for the words that the corpus uses most, the same on every run. */
function commonBindings(/** @type {Corpus} */ corpus) {
  const counts = new Map()
  for (const { template } of corpus) {
    for (const word of new Set(template?.content.match(/\b[a-zA-Z]\w*/g))) counts.set(word, (counts.get(word) ?? 0) + 1)
  }
  const common = [...counts].toSorted((a, b) => b[1] - a[1]).slice(0, 1500)
  return randomBindings(new Random(1), common.map(([word]) => word))
}

/** The rows of the report. BINDINGS stands for `commonBindings`. */
export const MATRIX = [
  '',
  '--inline',
  '--dev',
  '--mode function --no-hoist-static --runtime-global-name MyVue',
  '--no-prefix-identifiers --dev',
  '--no-cache-handlers --optimize-imports --runtime-module-name my-vue --hmr --ts',
  '--scope-id data-v-1 --no-slotted --filename Button.vue --comments',
  '--whitespace preserve --dev --no-comments --custom-element *-*,Icon',
  '--delimiters [[ ]] --namespace svg --void-tags br,hr,img,input,path --pre-tags code,pre',
  '--compat all --dev',
  '--bindings BINDINGS',
  '--bindings BINDINGS --inline',
  '--emit ssr',
  '--emit ssr --inline',
  '--emit ssr --dev --scope-id data-v-1 --ssr-css-vars {color}',
  '--emit ssr --mode function --whitespace preserve',
  '--emit ssr --bindings BINDINGS --inline',
]

/** @type {(corpus: Corpus, row: string) => Tally} */
export function compareCorpus(corpus, row) {
  const flags = row.split(' ').filter(Boolean).map(flag => (flag === 'BINDINGS' ? commonBindings(corpus) : flag))
  const vue = vueCompiler(flags)
  const tally = new Tally()
  for (const [index, actual] of compileFiles(corpus.map(file => file.path), ['--exact', ...flags]).entries()) {
    tally.add(corpus[index].name, vue(corpus[index].text, corpus[index].path), actual)
  }
  return tally
}

/** Compares the bindings of each file with those of `compileScript`. @type {(corpus: Corpus) => Tally} */
export function compareBindings(corpus) {
  const lines = (/** @type {any} */ bindings) =>
    Object.keys(bindings).toSorted().map(name => `${name}: ${typeof bindings[name] === 'object' ? lines(bindings[name]) : bindings[name]}`).join('; ')
  const tally = new Tally()
  for (const [index, actual] of compileFiles(corpus.map(file => file.path), ['--emit', 'bindings']).entries()) {
    /** @type {any} */
    const bindings = bindingsOf(builds.production.sfc, corpus[index]) ?? {}
    const code = lines({ ...bindings, ...(bindings.__isScriptSetup === false && { __isScriptSetup: false }) })
    const expected = bindings instanceof Error ? { code: null, crash: bindings.message } : { code }
    tally.add(corpus[index].name, { ...expected, diagnostics: [] }, { ...actual, code: lines(JSON.parse(actual.code ?? '{}')) })
  }
  return tally
}
