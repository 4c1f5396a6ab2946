// The three lanes, in real Vue.
import { Page } from './page.js'
import { cacheFree, hintFree, optimized } from './render-functions.js'

const COMPILERS = { block: optimized, full: hintFree, fresh: cacheFree }

/**
 * Plays one lane, and gives what `look` saw after each step. Where the lane throws, the last step is `{ error }`.
 *
 * @param {import('./page.js').Scenario} scenario
 * @param {'block' | 'full' | 'fresh'} lane
 * @param {(page: Page) => object} look
 */
export async function playLane(scenario, lane, look = page => ({ html: page.html() })) {
  const steps = []
  const merged = {}
  let page
  try {
    for (const state of scenario.states) {
      if (!page || lane === 'fresh') page = new Page(scenario, COMPILERS[lane])
      // oxlint-disable-next-line no-await-in-loop -- the steps of a lane follow one another
      await page.show(lane === 'fresh' ? Object.assign(merged, state) : state)
      steps.push(look(page))
    }
  } catch (error) {
    steps.push({ error: String(error?.message ?? error) })
  }
  return steps
}

/** Each step's HTML, or `null` where the lane throws. The wording of an exception is up to the browser. */
export function whatShows(steps) {
  return steps.map(step => step.html ?? null)
}
