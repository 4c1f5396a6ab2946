// Writes down real Vue's HTML for the scenarios that `cargo test` plays.
//
//   node record.js [--check]
import { readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { repository } from './blocktree.js'
import { playLane, whatShows } from './lanes.js'

const tests = join(repository, 'harness/tests')
const recorded = {}
for (const folder of ['cases', 'faults', 'fixtures']) {
  for (const file of readdirSync(join(tests, folder)).filter(name => name.endsWith('.json')).toSorted()) {
    const scenario = JSON.parse(readFileSync(join(tests, folder, file), 'utf8'))
    // oxlint-disable-next-line no-await-in-loop -- there is one document
    recorded[`${folder}/${file}`] = whatShows(await playLane(scenario, 'block'))
  }
}

const path = join(tests, 'real-vue.json')
const text = `${JSON.stringify(recorded, null, 2)}\n`
if (process.argv[2] !== '--check') {
  writeFileSync(path, text)
} else if (readFileSync(path, 'utf8') === text) {
  console.log(`recordings: ${Object.keys(recorded).length} same`)
} else {
  console.log('harness/tests/real-vue.json is not what real Vue gives: run `npm --prefix tools run record`')
  process.exitCode = 1
}
