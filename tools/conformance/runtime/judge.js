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
 * @returns {Promise<{ step: number, lane: string, kinds: string[], actual: string, expected: string, mayBeAsked: boolean } | undefined>}
 */
export async function judge(scenario) {
  const block = await playLane(scenario, 'block', observe)
  const full = await playLane(scenario, 'full', observe)
  const fresh = await playLane(scenario, 'fresh', observe)
  const keeps = /v-(once|memo)/.test(JSON.stringify([scenario.template, scenario.components]))
  for (const [step, expected] of fresh.entries()) {
    if (expected.error) return undefined
    const [blockFault, fullFault] = [block, full].map(lane => difference(lane[step], expected, 'shown'))
    const fault = blockFault ?? fullFault ?? differencesInHistory(block[step], full[step])[0]
    if (fault) {
      const mayBeAsked = keeps && step > 0 && !block[step].error && !block[step].leftBehind
      return { step, lane: fullFault && !blockFault ? 'full' : 'block', ...fault, mayBeAsked }
    }
  }
  return undefined
}

/**
 * Whether real Vue goes wrong at the step of a finding, and in the same way.
 *
 * @param {import('./page.js').Scenario} scenario the finding's own, which ends with that step
 * @param {{ step: number, difference: string }} finding
 */
export async function confirm(scenario, { step, difference: kind }) {
  const [block, full, fresh] = [await playLane(scenario, 'block', observe), await playLane(scenario, 'full', observe), await playLane(scenario, 'fresh', observe)]
  if (kind === 'state') return fresh[step]?.hasChangedState ? { actual: 'a render changes the state', expected: 'no change' } : undefined
  if (![block, full, fresh].every(lane => lane[step]) || fresh[step].error) return undefined
  const faults = [block, full].map(lane => difference(lane[step], fresh[step], 'shown'))
  if (!block[step].error && !full[step].error) faults.push(...differencesInHistory(block[step], full[step]))
  return faults.find(fault => fault?.kinds.includes(kind))
}

/** What each line of an observation is about, in the words of a finding's `difference`. */
const KINDS = [
  [/^\.\S+ = /, 'property'],
  [/^v-\S+ saw /, 'directive'],
  [/^(on\S+|v-model\S*) /, 'listener'],
  [/^(component |Transition(Group)? with )/, 'component'],
  [/^[^\s"<]+="/, 'attribute'],
  [/^/, 'nodes'],
]

function difference(actual, expected, part) {
  if (actual.error) return { kinds: ['throws'], actual: `throws ${actual.error}`, expected: 'no exception' }
  const [ours, theirs] = [actual, expected].map(page => page[part].flatMap(text => text.split('\n')))
  const line = [...ours, undefined].findIndex((text, index) => text !== theirs[index])
  if (line < 0) return undefined
  // A line that one page lacks is met by the next line of the other.
  const kinds = part === 'held' ? ['ref', 'component'] : [ours[line], theirs[line]].map(text => KINDS.find(([start]) => start.test(text ?? ''))[1])
  return { kinds, actual: ours[line] ?? 'nothing more', expected: theirs[line] ?? 'nothing more' }
}

function differencesInHistory(block, full) {
  const line = full.history.findIndex((text, index) => full.keyed[index] && text !== block.history[index])
  return [
    line >= 0 && { kinds: ['identity'], actual: block.history[line], expected: full.history[line] },
    block.leftBehind > 0 && { kinds: ['leak'], actual: `${block.leftBehind} components, refs or directives stay behind`, expected: 'none' },
    difference(block, full, 'held'),
  ].filter(Boolean)
}
