// Times the block lane and `check`, on one thread, beside real Vue on a bare host.
//
// The contenders take turns. A turn gives a median, and the table has each one's best turn.
/* oxlint-disable no-await-in-loop -- nothing may run beside what is timed */
import { hintFree, optimized } from '../conformance/runtime/render-functions.js'
import { Values } from '../conformance/runtime/values.js'
import { prepare } from './bare-host.js'
import { ms, outputOf, ratio, table } from './bench.js'
import { CARDS, TABLE, TABLE_OF_COMPONENTS, listStates } from './scenarios.js'

const TURNS = 3
/** How often Vue plays a list of each length in one turn. */
const ROUNDS = { 1000: 21, 10000: 5 }

/** Each template, with the title of its mount and of each update that is timed. */
const WORK = /** @type {const} */ ([
  [TABLE, 'Mount a table', { select: 'Select a row', edit: 'Edit every tenth row', reorder: 'Reorder' }],
  [TABLE_OF_COMPONENTS, 'Mount, rows as components', { select: 'Select a row', edit: 'Edit every tenth row', reorder: 'Reorder' }],
  [CARDS, 'Mount cards', { edit: 'Edit every tenth card' }],
])

/** The cases that need more than the bare host, or that show a fault. */
const UNFIT = /v-(model|show|once|memo)|Transition|Teleport|KeepAlive|Suspense|ref=|v-for=\\"\w+ in [2[']|\$slots|key: k|attrs/

/** @type {(times: number[]) => number} */
const median = times => times.toSorted((a, b) => a - b)[times.length >> 1]

/** @param {() => unknown} work */
async function seconds(work) {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

/** @param {any} scenario */
function statesOf(scenario) {
  const values = new Values()
  return scenario.states.map(state => values.build(state))
}

/**
 * The median seconds of the mount and of the update.
 * @param {any} scenario
 */
async function playInVue(scenario) {
  const [mount, [initial, step]] = [prepare(scenario, optimized), statesOf(scenario)]
  const [mounts, updates] = [[], []]
  for (let round = 0; round < ROUNDS[initial.rows.length]; round++) {
    let update
    mounts.push(await seconds(() => (update = mount(initial))))
    updates.push(await seconds(() => update(step)))
  }
  return [mounts, updates].map(median)
}

/**
 * Compiles and plays the three lanes. Unlike `check`, it compares nothing.
 * @param {any[]} scenarios
 */
async function checkInVue(scenarios) {
  const pass = async () => {
    for (const scenario of scenarios) {
      const [block, plain] = [optimized, hintFree].map(compile => prepare(scenario, compile))
      const [initial, ...steps] = statesOf(scenario)
      const [updates, whole] = [[block(initial), plain(initial)], { ...initial }]
      for (const step of steps) {
        for (const update of updates) await update(step)
        plain(Object.assign(whole, step))
      }
    }
  }
  return [await seconds(pass)]
}

/**
 * Lets the contenders take turns. Each gives a list of seconds, and the result has the least of each.
 * @param {(() => number[] | Promise<number[]>)[]} contenders
 */
async function inTurns(...contenders) {
  const best = contenders.map(() => /** @type {number[]} */ ([]))
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, contender] of contenders.entries()) {
      best[index] = (await contender()).map((time, part) => Math.min(time, best[index][part] ?? Infinity))
    }
  }
  return best
}

/**
 * The cells for the mount, and those for the update.
 * @param {import('./bench.js').Bench} bench
 * @param {object} scenario
 */
async function compareList(bench, scenario) {
  const file = bench.write('list.json', scenario)
  const fromStats = () => {
    const { block } = JSON.parse(outputOf(bench.blocktree, ['stats', '--json', file]))
    return [block.mount_ms / 1000, block.update_ms / 1000]
  }
  const [ours, reported, theirs] = await inTurns(() => bench.library('play', [scenario]), fromStats, () => playInVue(scenario))
  return [0, 1].map(part => [ms(ours[part]), ms(reported[part]), ms(theirs[part]), ratio(theirs[part], ours[part])])
}

/** @param {import('./bench.js').Bench} bench */
export async function measure(bench) {
  for (const count of Object.keys(ROUNDS).map(Number)) {
    const row = table(`The block lane on ${count.toLocaleString('en')} rows`, 'Work', 'blocktree', 'As `stats` reports it', 'Vue', 'Ratio')
    const states = listStates(count)
    for (const [templates, mountTitle, updates] of WORK) {
      for (const [index, [name, title]] of Object.entries(updates).entries()) {
        const [mount, update] = await compareList(bench, { ...templates, states: [states.first, states[name]] })
        if (index === 0) row(`**${mountTitle}**`, ...mount)
        row(title, ...update)
      }
    }
  }
  const scenarios = bench.cases(3000).filter(line => line.includes('"components"') && !UNFIT.test(line)).map(line => JSON.parse(line))
  const [[ours], [theirs]] = await inTurns(() => bench.library('check', scenarios), () => checkInVue(scenarios))
  const row = table('Checking', 'Work', 'blocktree', 'Vue', 'Ratio')
  row(`${scenarios.length} random scenarios with components`, ms(ours), ms(theirs), ratio(theirs, ours))
}
