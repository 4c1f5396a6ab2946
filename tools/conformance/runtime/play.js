// Prints real Vue's HTML after each step of a scenario, in each lane.
//
//   node play.js SCENARIO
import { readFileSync } from 'node:fs'
import { playLane } from './lanes.js'

const scenario = JSON.parse(readFileSync(process.argv[2], 'utf8'))
const block = await playLane(scenario, 'block')
const full = await playLane(scenario, 'full')
const fresh = await playLane(scenario, 'fresh')
console.log(JSON.stringify({ block, full, fresh }, null, 2))
