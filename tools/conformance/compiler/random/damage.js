// Breaks a template as a slip of the hand or a bad merge would.
import { JavaScript } from './javascript.js'

const STRAYS = [
  ...'<<>>//""\'\'==&{}[]()`:.@#!?-;,\\ \n\té😀',
  ...'{{ }} </ /> <!-- --> <![CDATA[ ]]> <? <! </p> <p> </div> <svg> <textarea> </textarea> <script <template> v- v-pre &# &amp'.split(' '),
]

/**
 * @param {import('./random.js').Random} random
 * @param {string} template
 * @param {string} other a second template, to splice from
 */
export function damage(random, template, other) {
  // Whole characters, since a file cannot hold half of a surrogate pair.
  let text = [...template]
  const donor = [...other]
  for (let left = 1 + random.below(3); left > 0; left--) {
    const at = random.below(text.length + 1)
    const from = random.below(donor.length)
    text = random.weighted(
      [2, () => text.slice(0, at)],
      [1, () => text.slice(at)],
      [3, () => text.toSpliced(at, 1 + random.below(random.pick([1, 3, 20])))],
      [2, () => text.toSpliced(at, 0, ...donor.slice(from, from + random.below(40)))],
      [1, () => [...text.slice(0, at), ...donor.slice(from)]],
      [5, () => text.toSpliced(at, random.below(2), ...random.pick(STRAYS))],
    )
  }
  return text.join('')
}

/**
 * A whole element around broken JavaScript. Damage to a template seldom lands there.
 * @param {import('./random.js').Random} random
 */
export function damagedCode(random) {
  const js = new JavaScript(random)
  const [name, pattern] = random.pick([[':a', 'E'], [':a', 'E'], ['@a', 'S; S'], ['#a', 'L']])
  const code = damage(random, js.fill(pattern), random.chance(0.2) ? ' v-on:a="b" c:d=e' : js.fill('E'))
  return `<A ${name}="${code.replaceAll('"', '&quot;')}">b</A>`
}
