// Compares the three lanes in real Vue, as `blocktree check` compares its own.
import { playLane } from './lanes.js'
import { observe } from './observe.js'

/**
 * The first difference, if there is one.
 *
 * Here the full lane shares Vue's caches, and the fresh lane has none. So where only the fresh lane differs after an
 * update, and a template has `v-once` or `v-memo`, the author may have asked for that: `mayBeAsked` says so.
 *
 * @param {import('./page.js').Scenario} scenario
 * @returns {Promise<{ step: number, lane: string, actual: string, expected: string, mayBeAsked: boolean } | undefined>}
 */
export async function judge(scenario) {
  const block = await playLane(scenario, 'block', observe)
  const full = await playLane(scenario, 'full', observe)
  const fresh = await playLane(scenario, 'fresh', observe)
  const keeps = /v-(once|memo)/.test(JSON.stringify([scenario.template, scenario.components]))
  for (const [step, expected] of fresh.entries()) {
    if (expected.error) return undefined
    const [blockFault, fullFault] = [block, full].map(lane => difference(lane[step], expected, 'shown'))
    const fault = blockFault ?? fullFault ?? differenceInHistory(block[step], full[step])
    if (fault) {
      const mayBeAsked = keeps && step > 0 && !block[step].error && !block[step].leftBehind
      return { step, lane: fullFault && !blockFault ? 'full' : 'block', ...fault, mayBeAsked }
    }
  }
  return undefined
}

function difference(actual, expected, part) {
  if (actual.error) return { actual: `throws ${actual.error}`, expected: 'no exception' }
  const line = [...actual[part], undefined].findIndex((text, index) => text !== expected[part][index])
  return line < 0 ? undefined : { actual: actual[part][line] ?? 'nothing more', expected: expected[part][line] ?? 'nothing more' }
}

function differenceInHistory(block, full) {
  const line = full.history.findIndex((text, index) => full.keyed[index] && text !== block.history[index])
  if (line >= 0) return { actual: block.history[line], expected: full.history[line] }
  if (block.leftBehind > 0) return { actual: `${block.leftBehind} components, refs or directives stay behind`, expected: 'none' }
  return difference(block, full, 'held')
}
