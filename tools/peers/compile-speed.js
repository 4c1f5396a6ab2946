#!/usr/bin/env node
// Times compiling the corpus, on one thread, beside Vue and both releases of vize.
//
//   npm ci --prefix tools/peers && node tools/peers/compile-speed.js [FOLDER]
//
// The contenders take turns for several rounds. A turn is some passes over the corpus, and gives
// the sum of each template's best time. The table has each contender's best turn.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { cpus, tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { root } from '../conformance/compiler/blocktree.js'
import { readCorpus } from '../conformance/compiler/corpus.js'
import { builds } from '../conformance/compiler/vue.js'

const ROUNDS = 5
const require = createRequire(import.meta.url)
const vize = require('@vizejs/native')
const { dom, ssr } = builds.production

/** @type {(...args: string[]) => void} */
const build = (...args) => void execFileSync('cargo', ['build', '--release', '--locked', ...args], { cwd: root, stdio: 'inherit' })
build('--package', 'blocktree', '--package', 'blocktree-benches', '--bin', 'blocktree', '--bin', 'time-compile')
build('--manifest-path', 'tools/peers/vize-crate/Cargo.toml', '--target-dir', 'target/peers')

const corpus = readCorpus(resolve(process.argv[2] ?? join(root, 'corpus')))
const templates = corpus.map(({ template }) => /** @type {[string, boolean]} */ ([template?.content, template?.isTs]))
const megabytes = templates.reduce((sum, [text]) => sum + Buffer.byteLength(text), 0) / 1e6
const scratch = mkdtempSync(join(tmpdir(), 'blocktree-'))
const list = join(scratch, 'templates.json')
writeFileSync(list, JSON.stringify(templates))

/**
 * Runs `work` on all items, over and over for a second, and sums the best seconds of each.
 * @type {<T>(items: T[], work: (item: T) => unknown) => number}
 */
function bestTimes(items, work) {
  const best = items.map(() => Infinity)
  for (let passes = 0, start = performance.now(); passes < 3 || performance.now() - start < 1000; passes++) {
    for (const [index, item] of items.entries()) {
      const before = performance.now()
      work(item)
      best[index] = Math.min(best[index], performance.now() - before)
    }
  }
  return best.reduce((sum, time) => sum + time) / 1000
}

const DEFAULTS = { mode: 'module', prefixIdentifiers: true, hoistStatic: true, cacheHandlers: true }

/** @type {(compile: Function, more?: object) => () => number} */
const inNode = (compile, more) => () =>
  bestTimes(templates, ([text, isTs]) => compile(text, { ...DEFAULTS, isTs, isTS: isTs, ...more }))
/** @type {(program: string, ...more: string[]) => () => number} */
const inRust = (program, ...more) => () => Number(execFileSync(join(root, 'target', program), [list, ...more], { encoding: 'utf8' }))
const command = ['compile', '--json', '--jobs', '1', ...corpus.map(file => file.path)]

const contenders = {
  blocktree: inRust('release/time-compile'),
  'vize 0.859': inNode(vize.compile),
  'vize 0.443': inRust('peers/release/vize-crate'),
  '@vue/compiler-dom': inNode(dom.compile),
  'blocktree compile --json, whole process': () =>
    bestTimes([command], args => execFileSync(join(root, 'target/release/blocktree'), args, { stdio: 'ignore' })),
  'blocktree, SSR': inRust('release/time-compile', 'ssr'),
  '@vue/compiler-ssr': inNode(ssr.compile),
  'blocktree, source maps': inRust('release/time-compile', 'map'),
  '@vue/compiler-dom, source maps': inNode(dom.compile, { sourceMap: true }),
}

/** @type {Record<string, number>} */
const best = {}
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, turn] of Object.entries(contenders)) best[name] = Math.min(best[name] ?? Infinity, turn())
}
rmSync(scratch, { recursive: true })

console.log(`${templates.length} templates, ${megabytes.toFixed(2)} MB, ${cpus()[0].model}, Node ${process.version}\n`)
for (const [name, seconds] of Object.entries(best)) {
  console.log(`${name.padEnd(40)} ${(seconds * 1000).toFixed(1).padStart(8)} ms ${(megabytes / seconds).toFixed(1).padStart(7)} MB/s`)
}
best['the faster vize'] = Math.min(best['vize 0.859'], best['vize 0.443'])
console.log()
for (const [ours, peer] of [
  ['blocktree', 'the faster vize'],
  ['blocktree', '@vue/compiler-dom'],
  ['blocktree compile --json, whole process', 'the faster vize'],
  ['blocktree, SSR', '@vue/compiler-ssr'],
  ['blocktree, source maps', '@vue/compiler-dom, source maps'],
]) {
  console.log(`${(best[peer] / best[ours]).toFixed(1).padStart(5)}x  ${ours}, beside ${peer}`)
}
