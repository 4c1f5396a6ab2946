// Counts the outcomes of a conformance run, and shows its smallest differences.

const SHOWN = 8

export class Tally {
  #counts = new Map()
  #differences = []

  /** @param {string} outcome */
  count(outcome) {
    this.#counts.set(outcome, (this.#counts.get(outcome) ?? 0) + 1)
  }

  /** @param {string} input @param {unknown} expected @param {unknown} actual */
  differ(input, expected, actual) {
    this.count('different')
    this.#differences.push({ input, expected, actual })
  }

  /** Prints the result, and makes the process fail unless something was compared and nothing differed. */
  report(title) {
    for (const { input, expected, actual } of this.#differences.toSorted((a, b) => a.input.length - b.input.length).slice(0, SHOWN)) {
      console.log(`${input}\n  expected ${JSON.stringify(expected)}\n  actual   ${JSON.stringify(actual)}\n`)
    }
    console.log(`${title}: ${[...this.#counts].map(([outcome, count]) => `${count} ${outcome}`).toSorted().join(', ')}`)
    if (this.#differences.length > 0 || !this.#counts.has('same')) process.exitCode = 1
  }
}
