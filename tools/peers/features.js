// Times what has no peer: through the library and through the command line, and with two jobs beside one.
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { root } from '../conformance/compiler/blocktree.js'
import { bestOf, ms, ratio, secondsOf, table } from './bench.js'
import { cards, repeat } from './scenarios.js'

const TURNS = 2
const ADAPTER = `cd ${JSON.stringify(join(root, 'tools'))} && node adapters/compiler-dom.js`

/** The whole corpus would take minutes. @type {<T>(items: T[]) => T[]} */
const sample = items => items.filter((_, index) => index % 16 === 0)

/** @typedef {import('./bench.js').Bench} Bench */

/** @param {Bench} bench */
function measureCommands(bench) {
  const middle = bench.templates.map(([text], index) => [text.length, index]).toSorted(([a], [b]) => a - b)[bench.files.length >> 1][1]
  const scenario = cards(5000)
  const inputs = [
    { items: [bench.templates[middle]], paths: [bench.files[middle]] },
    { items: sample(bench.templates), paths: sample(bench.files) },
    { items: [scenario], paths: [bench.write('cards.json', scenario)] },
  ]
  const html = ['--html', bench.write('report.html', '')]
  const row = table('Each feature: library / command', 'Work', 'The median file of the corpus', `${inputs[1].paths.length} files of it`, '5,000 cards, 3 updates')
  for (const [title, job, flags, library] of /** @type {[string, string, string[], string[]?][]} */ ([
    ['`run`', 'run', [], []],
    ['`check`', 'check', [], []],
    ["`check --compiler`, with Vue's", 'check', ['--compiler', ADAPTER], [ADAPTER]],
    ['`check --html`', 'check', html],
    ['`stats`', 'stats', [], []],
    ['`stats --html`', 'stats', html],
  ])) {
    const cells = inputs.map(({ items, paths }) => {
      const [command] = bestOf(TURNS, () => secondsOf(bench.blocktree, [job, '--json', '--jobs', '1', ...flags, ...paths]))
      return `${library ? ms(bench.library(job, items, ...library)[0]) : '–'} / ${ms(command)}`
    })
    row(title, ...cells)
  }
}

/** @param {Bench} bench */
function measureShrinking(bench) {
  const cases = bench.cases(1000)
  const files = cases.map((line, index) => bench.write(`cases/${index}.json`, line))
  const verdicts = spawnSync(bench.blocktree, ['check', '--json', ...files], { encoding: 'utf8', maxBuffer: Infinity }).stdout.split('\n')
  const failing = cases.filter((_, index) => JSON.parse(verdicts[index]).verdict === 'mismatch').map(line => JSON.parse(line))
  const filler = repeat(250, index => `<p :title="n">{{ n }} ${index}</p>`)
  const buried = {
    template: `<div>${filler}<p v-if="paid" :key="1">settled</p><p v-else>outstanding</p>${filler}</div>`,
    states: [...Array.from({ length: 20 }, (_, n) => ({ n, paid: true })), { paid: false }],
  }
  const row = table('Shrinking', 'Work', 'Time')
  row(`The ${failing.length} of 1,000 random cases that fail, library`, ms(bench.library('shrink', failing)[0]))
  row('One fault among 500 siblings and 20 updates, library', ms(bench.library('shrink', [buried])[0]))
}

/** @param {Bench} bench */
function measureJobs(bench) {
  const files = sample(bench.files)
  const row = table('Two jobs beside one', 'Command', 'One', 'Two', 'Ratio')
  for (const [title, args] of /** @type {[string, string[]][]} */ ([
    ['`compile` on the corpus', ['compile', ...bench.files]],
    ['`compile` on it eight times over', ['compile', ...Array.from({ length: 8 }, () => bench.corpus)]],
    [`\`check\` on ${files.length} files of it`, ['check', ...files]],
    ['`stats` on those', ['stats', ...files]],
    ['`fuzz --cases 5000`, which shrinks too', ['fuzz', '--cases', '5000']],
  ])) {
    const [one, two] = bestOf(TURNS, ...['1', '2'].map(jobs => () => secondsOf(bench.blocktree, [...args, '--json', '--jobs', jobs])))
    row(title, ms(one), ms(two), ratio(one, two))
  }
}

/** @param {Bench} bench */
export function measure(bench) {
  measureCommands(bench)
  measureShrinking(bench)
  measureJobs(bench)
}
