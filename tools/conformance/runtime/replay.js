// Checks scenarios, and replays each finding in real Vue. Fails unless Vue goes wrong at the same step and in the same way.
//
//   node replay.js SCENARIO...
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { keepCssAsWritten } from './browser.js'
import { onScenarios } from './blocktree.js'
import { confirm } from './judge.js'

keepCssAsWritten()
const paths = process.argv.slice(2)
// npm runs a script in its own folder, and says where it was started.
const scenarios = paths.map(path => JSON.parse(readFileSync(resolve(process.env.INIT_CWD ?? '', path), 'utf8')))
let confirmed = 0
for (const [index, { verdict, findings: [finding] }] of onScenarios(['check'], scenarios).entries()) {
  // oxlint-disable-next-line no-await-in-loop -- there is one document
  const fault = finding && (await confirm(scenarios[index], finding))
  if (fault) {
    confirmed++
    console.log(`${paths[index]}: real Vue goes wrong at step ${finding.step} (${finding.difference})`)
    console.log(`  actual    ${fault.actual}\n  expected  ${fault.expected}`)
  } else {
    console.log(`${paths[index]}: ${finding ? `real Vue has no such difference (${finding.difference}) at step ${finding.step}` : `nothing to replay (${verdict})`}`)
  }
}
console.log(`Real Vue confirms ${confirmed} of ${paths.length} scenarios.`)
process.exitCode = confirmed > 0 && confirmed === paths.length ? 0 : 1
