#!/usr/bin/env node
// Plays the default code of `blocktree compile` in real Vue: the scenarios of the faults, and generated ones.
//
//   sound.js [--count N] [--seed N]
//
// With VUE_PROJECT=DIR, it runs on the Vue that is installed there.
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { blocktree, onScenarios } from '../runtime/blocktree.js'
import { keepCssAsWritten, loadVue } from '../runtime/browser.js'
import { playLane, whatShows } from '../runtime/lanes.js'
import { Tally } from '../runtime/tally.js'
import { compileTexts, root } from './blocktree.js'
import { version } from './vue.js'

const BATCH = 2000
const { count, seed } = parseArgs({ options: { count: { type: 'string', default: '2000' }, seed: { type: 'string', default: '1' } } }).values
const isSimulated = loadVue().version === version
const flags = /^3\.5\.[123]?\d$/.test(loadVue().version) ? ['--slot-key-as-prop'] : []

/** Copies of the scenarios in which each template has our code. @param {any[]} scenarios */
function withOurCode(scenarios) {
  const copies = structuredClone(scenarios)
  const components = copies.flatMap(scenario => [scenario, ...Object.values(scenario.components ?? {})])
  const results = compileTexts(components.map(it => it.template), flags)
  for (const [index, { code }] of results.entries()) components[index].render = code
  return copies
}

/**
 * A page is wrong at the first step at which it differs from a fresh mount. Where `v-once` or `v-memo` may keep old
 * content, the simulator's page stands in for that, unless `check --sound` finds that one wrong.
 * @param {any[]} scenarios @param {Tally} tally
 */
async function compare(scenarios, tally) {
  const [ours, simulated, checked] = [withOurCode(scenarios), onScenarios(['run', '--sound'], scenarios), onScenarios(['check', '--sound'], scenarios)]
  for (const [index, scenario] of scenarios.entries()) {
    const [{ verdict, findings: [finding] }, steps] = [checked[index], whatShows(simulated[index].steps ?? [])]
    // oxlint-disable-next-line no-await-in-loop -- there is one document
    const [block, full, fresh] = [await playLane(ours[index], 'block'), await playLane(scenario, 'full'), await playLane(scenario, 'fresh')].map(whatShows)
    const equals = (/** @type {unknown[]} */ page, /** @type {unknown[]} */ other) => JSON.stringify(page.map(visible)) === JSON.stringify(other.map(visible))
    if (steps.length === 0 || (verdict !== 'ok' && !finding)) tally.count('not simulated')
    else if (isSimulated && JSON.stringify(block) !== JSON.stringify(steps)) tally.differ(JSON.stringify(scenario), steps, block)
    else if (equals(block, fresh)) tally.count('same')
    else if (equals(block, full) || (!equals(full, fresh) && !/v-(once|memo)/.test(JSON.stringify(scenario)))) tally.count('as stale as the full lane')
    else if (!equals(block, steps)) tally.differ(JSON.stringify(scenario), fresh, block)
    else tally.count(finding ? `left: ${finding.cause}` : 'right by `check`')
  }
}

/** HTML without its comments, and with the attributes of each tag in order. @param {string | null} html */
function visible(html) {
  const sorted = (/** @type {string} */ _, /** @type {string} */ tag, /** @type {string} */ rest) => `<${tag}${rest.match(/ [^ =]+="[^"]+"/g)?.toSorted().join('') ?? ''}>`
  return html?.replace(/<!--.*?-->/g, '').replace(/<([\w-]+)((?: [^ =]+="[^"]*")*)>/g, sorted)
}

keepCssAsWritten()
const folder = join(root, 'harness/tests/faults')
const faults = readdirSync(folder).map(name => JSON.parse(readFileSync(join(folder, name), 'utf8')))
const [ofFaults, generated] = [new Tally(), new Tally()]
// No compiler can mend a script.
await compare(faults.filter(it => [it, ...Object.values(it.components ?? {})].every(part => !part.script)), ofFaults)
ofFaults.report('scenarios of faults')
const shards = Math.ceil(Number(count) / BATCH)
for (let shard = 1; shard <= shards; shard++) {
  // oxlint-disable-next-line no-await-in-loop -- there is one document
  await compare(blocktree(['fuzz', '--print', '--cases', count, '--seed', seed, '--shard', `${shard}/${shards}`]), generated)
}
generated.report(`generated scenarios on Vue ${loadVue().version}`)
