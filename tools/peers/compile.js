// Times compiling the corpus, on one thread, beside Vue and both releases of vize.
//
// The contenders take turns. A turn is some passes over the corpus, and the table has each contender's best pass.
// It also compares the sums of each template's best time, which leave out Node's garbage collection.
import { execFileSync } from 'node:child_process'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { root } from '../conformance/compiler/blocktree.js'
import { builds } from '../conformance/compiler/vue.js'
import { cargoBuild, ms, outputOf, ratio, secondsOf, table } from './bench.js'

const TURNS = 4
const DEFAULTS = { mode: 'module', prefixIdentifiers: true, hoistStatic: true, cacheHandlers: true }

/**
 * Runs `work` on all items, over and over for a second, and gives the seconds of the best pass and the sum of each
 * item's best.
 * @type {<T>(items: T[], work: (item: T) => unknown) => number[]}
 */
function bestTimes(items, work) {
  const best = items.map(() => Infinity)
  const passes = []
  for (const start = performance.now(); passes.length < 3 || performance.now() - start < 1000; ) {
    const pass = performance.now()
    for (const [index, item] of items.entries()) {
      const before = performance.now()
      work(item)
      best[index] = Math.min(best[index], performance.now() - before)
    }
    passes.push(performance.now() - pass)
  }
  return [Math.min(...passes) / 1000, best.reduce((sum, time) => sum + time) / 1000]
}

/** @param {import('./bench.js').Bench} bench */
export async function measure(bench) {
  execFileSync('npm', ['run', 'build'], { cwd: join(root, 'node'), stdio: ['ignore', 'ignore', 'inherit'] })
  const node = await import(join(root, 'node/dist/index.js'))
  cargoBuild('--release', '--manifest-path', 'tools/peers/vize-crate/Cargo.toml', '--target-dir', 'target/peers')
  const vize = createRequire(import.meta.url)('@vizejs/native')
  const { dom, ssr } = builds.production
  const list = bench.write('templates.json', bench.templates)

  /** @type {(compile: Function, more?: object) => () => number[]} */
  const inNode = (compile, more) => () =>
    bestTimes(bench.templates, ([text, isTs]) => compile(text, { ...DEFAULTS, [compile === vize.compile ? 'isTs' : 'isTS']: isTs, ...more }))
  /** @type {(program: string, ...more: string[]) => () => number[]} */
  const inRust = (program, ...more) => () => JSON.parse(outputOf(program, [list, ...more]))
  const ours = bench.program('time-compile')
  const command = ['compile', '--json', '--jobs', '1', ...bench.files]

  const contenders = {
    blocktree: inRust(ours),
    exact: inRust(ours, 'exact'),
    node: inNode(node.compile, { development: false }),
    'vize 0.859': inNode(vize.compile),
    'vize 0.443': inRust(join(root, 'target/peers/release/vize-crate')),
    dom: inNode(dom.compile),
    process: () => bestTimes([command], args => secondsOf(bench.blocktree, args)),
    ourSsr: inRust(ours, 'ssr'),
    ssr: inNode(ssr.compile),
    ourMaps: inRust(ours, 'map'),
    maps: inNode(dom.compile, { sourceMap: true }),
  }
  /** @type {Record<string, number[]>} */
  const best = {}
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [name, play] of Object.entries(contenders)) best[name] = play().map((time, index) => Math.min(time, best[name]?.[index] ?? time))
  }
  const [faster, slower] = ['vize 0.859', 'vize 0.443'].toSorted((a, b) => best[a][0] - best[b][0])

  const megabytes = bench.templates.reduce((sum, [text]) => sum + Buffer.byteLength(text), 0) / 1e6
  const row = table(`Compiling ${bench.templates.length} templates, ${megabytes.toFixed(2)} MB`, 'Work', 'blocktree', 'Peer', 'Ratio', "By each template's best")
  /** @type {(work: string, our: number[], peer: string, their: number[]) => void} */
  const compare = (work, [our, ourSum], peer, [their, theirSum]) =>
    row(work, work && `${ms(our)}, ${(megabytes / our).toFixed(0)} MB/s`, `${peer}: ${ms(their)}`, ratio(their, our), ratio(theirSum, ourSum))
  compare('Compile, in process', best.blocktree, faster, best[faster])
  compare('', best.blocktree, slower, best[slower])
  compare('', best.blocktree, '`@vue/compiler-dom`', best.dom)
  compare('With `exact`', best.exact, faster, best[faster])
  compare('Through Node', best.node, '`@vue/compiler-dom`', best.dom)
  compare('', best.node, 'vize 0.859', best['vize 0.859'])
  compare('With source maps', best.ourMaps, '`@vue/compiler-dom`', best.maps)
  compare('For servers', best.ourSsr, '`@vue/compiler-ssr`', best.ssr)
  compare('`compile --json` on the `.vue` files, whole process', best.process, `${faster}, in process`, best[faster])
}
