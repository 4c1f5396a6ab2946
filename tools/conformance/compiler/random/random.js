// A seeded source of choices, so that a run can be repeated.

export class Random {
  /** @param {number} seed */
  constructor(seed) {
    this.state = Math.imul(seed, 0x9e3779b1)
  }

  /** A number from 0 up to 1: a Weyl sequence through an integer hash. */
  next() {
    this.state = (this.state + 0x9e3779b9) | 0
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad)
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97)
    return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32
  }

  /** @param {number} limit */
  below(limit) {
    return Math.floor(this.next() * limit)
  }

  /** @param {number} probability */
  chance(probability) {
    return this.next() < probability
  }

  /** @type {<T>(items: T[]) => T} */
  pick(items) {
    return items[this.below(items.length)]
  }

  /** Calls one of the functions, each as often as its weight says. @type {<T>(...choices: [number, () => T][]) => T} */
  weighted(...choices) {
    let rest = this.next() * choices.reduce((sum, [weight]) => sum + weight, 0)
    return (choices.find(([weight]) => (rest -= weight) < 0) ?? choices[0])[1]()
  }

  /** From `least` to `most` results of `make`. @type {<T>(least: number, most: number, make: () => T) => T[]} */
  some(least, most, make) {
    return Array.from({ length: least + this.below(most - least + 1) }, make)
  }

  /** `text`, or with the rest of the probability nothing. @type {(probability: number, text: string) => string} */
  maybe(probability, text) {
    return this.chance(probability) ? text : ''
  }
}

/** The words of a text. */
export const words = (/** @type {string} */ text) => text.trim().split(/\s+/)
