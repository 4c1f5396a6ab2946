// Replays saved findings in real Vue, and says whether the lanes differ there. Fails unless they do for each.
//
//   node replay.js SCENARIO...
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { keepCssAsWritten } from './browser.js'
import { judge } from './judge.js'

keepCssAsWritten()
const paths = process.argv.slice(2)
let confirmed = 0
for (const path of paths) {
  // npm runs a script in its own folder, and says where it was started.
  const scenario = JSON.parse(readFileSync(resolve(process.env.INIT_CWD ?? '', path), 'utf8'))
  // oxlint-disable-next-line no-await-in-loop -- there is one document
  const fault = await judge(scenario)
  if (fault) {
    confirmed++
    const caveat = fault.mayBeAsked ? ', unless v-once or v-memo asks for that' : ''
    console.log(`${path}: the ${fault.lane} lane is wrong at step ${fault.step}${caveat}`)
    console.log(`  actual    ${fault.actual}\n  expected  ${fault.expected}`)
  } else {
    console.log(`${path}: the lanes agree`)
  }
}
console.log(`The lanes differ in ${confirmed} of ${paths.length} scenarios.`)
process.exitCode = confirmed > 0 && confirmed === paths.length ? 0 : 1
