// Plays the safe rewrite of each fault in real Vue. Its three lanes have to agree, and none may throw. Where `v-once`
// or `v-memo` may keep old content, the HTML has to be that of `blocktree run`, which `cargo test` finds right.
//
//   node rewrites.js
//
// With VUE_PROJECT=DIR, it takes the compiler and the runtime that are installed there.
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { onScenarios, repository } from './blocktree.js'
import { keepCssAsWritten, loadVue } from './browser.js'
import { judge } from './judge.js'
import { playLane, whatShows } from './lanes.js'
import { Tally } from './tally.js'

keepCssAsWritten()
const folder = join(repository, 'harness/tests/rewrites')
const tally = new Tally()
for (const name of readdirSync(folder)) {
  const scenario = JSON.parse(readFileSync(join(folder, name), 'utf8'))
  // oxlint-disable-next-line no-await-in-loop -- there is one document
  const fault = (await playLane(scenario, 'fresh')).find(step => step.error) ?? (await judge(scenario))
  // oxlint-disable-next-line no-await-in-loop -- there is one document
  const isAsked = fault?.mayBeAsked && String(whatShows(await playLane(scenario, 'block'))) === String(whatShows(onScenarios(['run'], [scenario])[0].steps))
  if (fault && !isAsked) tally.differ(name, 'a right page', fault)
  else tally.count('same')
}
tally.report(`rewrites on Vue ${loadVue().version}`)
