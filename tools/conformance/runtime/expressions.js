// Compares blocktree's evaluator with Node on random expressions and statements.
//
//   node expressions.js [--count N] [--seed N]
import { parseArgs } from 'node:util'
import { onScenarios } from './blocktree.js'
import { STATE, randomExpressions } from './random-code.js'
import { Tally } from './tally.js'
import { describe } from './values.js'

const BATCH = 5000

const options = { count: { type: 'string', default: '20000' }, seed: { type: 'string', default: '1' } }
const { count, seed } = parseArgs({ options }).values

/** The result's description, `{ error }` with the exception's class, or nothing if the code does not parse. */
function evaluateInNode(code) {
  let evaluate
  try {
    evaluate = new Function(...Object.keys(STATE), 'missing', `'use strict'; return ${code}`)
  } catch {
    return undefined
  }
  try {
    return { html: describe(evaluate(...Object.values(structuredClone(STATE)))) }
  } catch (error) {
    return { error: error.name }
  }
}

/** Inside a `<style>`, text is not escaped. */
function scenarioFor(code) {
  const escaped = code.replaceAll('&', '&amp;').replaceAll('"', '&quot;')
  return { template: `<component is="style" v-text="$show((${escaped}))" />`, states: [STATE] }
}

const tally = new Tally()
const expressions = randomExpressions(Number(seed))
for (let left = Number(count); left > 0; left -= BATCH) {
  const batch = Array.from({ length: Math.min(left, BATCH) }, () => expressions.next().value)
  for (const [index, result] of onScenarios(['run'], batch.map(scenarioFor)).entries()) {
    const expected = evaluateInNode(batch[index])
    const { html, error = '' } = result.steps?.[0] ?? {}
    if (!expected) tally.count('not JavaScript')
    else if (/cannot simulate|over the limit/.test(html ? '' : JSON.stringify(result))) tally.count('refused')
    else if (expected.error ? error.includes(expected.error) : html === `<style>${expected.html}</style>`) tally.count('same')
    else tally.differ(batch[index], expected, result.steps ?? result)
  }
}
tally.report('expressions')
