// Compares blocktree with real Vue on the scenarios that `blocktree fuzz` generates.
//
//   node scenarios.js [--count N] [--seed N]              the block lane's HTML, at every step
//   node scenarios.js [--count N] [--seed N] --verdicts   whether `check` finds what a replay finds
//
// With --scripts, the components have scripts and the steps have events.
import { parseArgs } from 'node:util'
import { blocktree, onScenarios } from './blocktree.js'
import { playLane, whatShows } from './lanes.js'
import { Tally } from './tally.js'
import { judge } from './judge.js'

const BATCH = 2000

const options = { count: { type: 'string', default: '5000' }, seed: { type: 'string', default: '1' }, verdicts: { type: 'boolean' }, scripts: { type: 'boolean' } }
const { count, seed, verdicts, scripts } = parseArgs({ options }).values
const tally = new Tally()

async function compareHtml(scenario, { steps = [] }) {
  const [expected, actual] = [await playLane(scenario, 'block'), steps].map(whatShows)
  if (JSON.stringify(expected) === JSON.stringify(actual) && !steps.at(-1).error?.includes('cannot simulate')) tally.count('same')
  else tally.differ(JSON.stringify(scenario), expected, steps)
}

async function compareVerdicts(scenario, { verdict, findings }) {
  const real = await judge(scenario)
  if (real?.mayBeAsked) tally.count('left to v-once or v-memo')
  else if (verdict === (real ? 'mismatch' : 'ok') && findings[0]?.step === real?.step) tally.count('same')
  else tally.differ(JSON.stringify(scenario), real ?? 'ok', findings[0]?.message ?? verdict)
}

const shards = Math.ceil(Number(count) / BATCH)
for (let shard = 1; shard <= shards; shard++) {
  const scenarios = blocktree(['fuzz', '--print', ...(scripts ? ['--scripts'] : []), '--cases', count, '--seed', seed, '--shard', `${shard}/${shards}`])
  for (const [index, result] of onScenarios([verdicts ? 'check' : 'run'], scenarios).entries()) {
    // oxlint-disable-next-line no-await-in-loop -- there is one document
    await (verdicts ? compareVerdicts : compareHtml)(scenarios[index], result)
  }
}
tally.report(`${verdicts ? 'verdicts' : 'scenarios'}${scripts ? ' with scripts' : ''}`)
