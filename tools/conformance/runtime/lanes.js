// The three lanes, in real Vue.
import { Page, isLive } from './page.js'
import { cacheFree, hintFree, optimized } from './render-functions.js'

const COMPILERS = { block: optimized, full: hintFree, fresh: cacheFree }

/**
 * Plays one lane, and gives what `look` saw after each step. Where the lane throws, the last step is `{ error }`.
 *
 * A page that changes its own state cannot be mounted anew in that state, so its fresh lane is updated too.
 *
 * @param {import('./page.js').Scenario} scenario
 * @param {'block' | 'full' | 'fresh'} lane
 * @param {(page: Page) => object} look
 */
export async function playLane(scenario, lane, look = page => ({ html: page.html() })) {
  const steps = []
  const merged = {}
  const isAsMeant = scenario.strict && lane !== 'block'
  const remounts = lane === 'fresh' && !isLive(scenario)
  let page
  try {
    for (const state of scenario.states) {
      if (!page || remounts) page = new Page(scenario, { compile: COMPILERS[isAsMeant ? 'fresh' : lane], isAsMeant })
      // oxlint-disable-next-line no-await-in-loop -- the steps of a lane follow one another
      await page.show(remounts ? Object.assign(merged, state) : state)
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
