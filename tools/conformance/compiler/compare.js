// What it means for our result to be the same as Vue's.
import { NOWHERE } from './vue.js'

/** @typedef {import('./vue.js').Result} Result */

/** @type {(expected: string, actual: string | undefined) => boolean} */
const isSameDiagnostic = (expected, actual) =>
  expected === actual || (expected.endsWith(NOWHERE) && actual?.startsWith(expected.slice(0, -NOWHERE.length)) === true)

/**
 * How `actual` differs from Vue's result, if it does. Where Vue throws there is no code to compare,
 * and its diagnostics stop early, so only those that it gave count. Code is compared even after an
 * error, unless that is a repeated attribute: Vue then runs a `v-if` or `v-for` twice on one node.
 * @param {Result} expected
 * @param {Result} actual
 * @returns {string | undefined}
 */
export function difference(expected, actual) {
  const hasAll = expected.diagnostics.every((diagnostic, index) => isSameDiagnostic(diagnostic, actual.diagnostics[index]))
  if (!hasAll || (!expected.crash && actual.diagnostics.length > expected.diagnostics.length)) {
    return `diagnostics\n  Vue:  ${expected.diagnostics.join(', ')}\n  ours: ${actual.diagnostics.join(', ')}`
  }
  if (expected.crash || expected.diagnostics.some(it => it.includes('DUPLICATE_ATTRIBUTE'))) return undefined
  return firstDifference('preamble', expected.preamble, actual.preamble) ?? firstDifference('code', expected.code, actual.code)
}

/** @type {(what: string, expected?: string | null, actual?: string | null) => string | undefined} */
function firstDifference(what, expected, actual) {
  if (expected === actual) return undefined
  const [left, right] = [String(expected), String(actual)]
  let at = 0
  while (at < left.length && left[at] === right[at]) at++
  const around = (/** @type {string} */ text) => JSON.stringify(text.slice(Math.max(0, at - 60), at + 80))
  return `${what}\n  Vue:  ${around(left)}\n  ours: ${around(right)}`
}

/** The counts of one line of the report. */
export class Tally {
  total = 0
  /** Vue reports an error. */
  refused = 0
  /** Vue throws. */
  crashed = 0
  /** @type {{ name: string, difference: string }[]} */
  differing = []

  /** @type {(name: string, expected: Result, actual: Result) => void} */
  add(name, expected, actual) {
    this.total++
    if (expected.crash) this.crashed++
    else if (expected.diagnostics.some(diagnostic => diagnostic.startsWith('error'))) this.refused++
    const found = difference(expected, actual)
    if (found) this.differing.push({ name, difference: found })
  }
}
