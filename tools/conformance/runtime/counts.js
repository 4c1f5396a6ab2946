// Compares the `visited` and `renders` of `blocktree stats` with counters inside real Vue.
//
//   node counts.js [SCENARIO...]     the default is the cases of harness/tests/cases
import { readFileSync, readdirSync } from 'node:fs'
import Module from 'node:module'
import { join } from 'node:path'
import { onScenarios, repository } from './blocktree.js'
import { playLane } from './lanes.js'
import { Tally } from './tally.js'

const counts = { visited: 0, renders: 0 }
globalThis.countsOfVue = counts

/** Adds a statement after the one match of `pattern`. */
function insert(source, pattern, statement) {
  if (!pattern.test(source)) throw new Error(`Vue's source has no ${pattern}`)
  return source.replace(pattern, start => start + statement)
}

const compileModule = Module.prototype._compile
Module.prototype._compile = function (source, path) {
  if (path.endsWith('runtime-core.cjs.prod.js')) {
    source = insert(source, /const patch = \(n1, n2.*\{/, 'if (n1 && n1 !== n2) countsOfVue.visited++;')
    source = insert(source, /function renderComponentRoot\(instance\) \{/, 'countsOfVue.renders++;')
  }
  return compileModule.call(this, source, path)
}

/** The counts of all updates, or `null` if the lane throws. */
async function countInVue(scenario, lane) {
  const steps = await playLane(scenario, lane, () => ({ ...counts }))
  const [mount, last] = [steps[0], steps.at(-1)]
  return last.error ? null : { visited: last.visited - mount.visited, renders: last.renders - mount.renders }
}

const cases = join(repository, 'harness/tests/cases')
const paths = process.argv.length > 2 ? process.argv.slice(2) : readdirSync(cases).filter(name => name.endsWith('.json')).map(name => join(cases, name))
const scenarios = paths.map(path => JSON.parse(readFileSync(path, 'utf8')))
const tally = new Tally()
for (const [index, stats] of onScenarios(['stats'], scenarios).entries()) {
  // Our full lane keeps `v-once` and `v-memo` for each copy, which Vue cannot be made to do.
  const hasCache = /v-(once|memo)/.test(JSON.stringify(scenarios[index]))
  for (const lane of hasCache || stats.problems ? ['block'] : ['block', 'full']) {
    // oxlint-disable-next-line no-await-in-loop -- all pages share one document
    const expected = await countInVue(scenarios[index], lane)
    const actual = stats.problems ? null : { visited: stats[lane].visited, renders: stats[lane].renders }
    if (JSON.stringify(expected) === JSON.stringify(actual)) tally.count('same')
    else tally.differ(`${paths[index]}, ${lane} lane`, expected, actual)
  }
}
tally.report('Counts of visits and renders')
