// Compares blocktree's regular expressions with Node's, on random patterns and texts.
//
//   node regexps.js [--count N] [--seed N]
import { parseArgs } from 'node:util'
import { Random } from '../compiler/random/random.js'
import { onScenarios } from './blocktree.js'
import { Tally } from './tally.js'
import { describe } from './values.js'

const options = { count: { type: 'string', default: '10000' }, seed: { type: 'string', default: '1' } }
const { count, seed } = parseArgs({ options }).values
const random = new Random(Number(seed))

const ATOMS = String.raw`a a b b k S é 😀 . \d \w \W \s \S \1 \k<n> \u{61} \x41 \p{Lu} \P{Ll} [ab] [^a] [\W_] [\u0080-\uffff]`.split(' ')
/** What only some flags allow. */
const MORE_ATOMS = { '': ['{', ']'], v: ['[\\w--a]', '[[a-z]&&[^b]]'] }
const GROUPS = ['(', '(', '(?:', '(?:']
const LOOKS = ['(?=', '(?!', '(?<=', '(?<!']
const ASSERTIONS = ['\\b', '\\B', '^', '$']
const COUNTS = ['', '', '', '', '*', '+', '?', '*?', '+?', '{2}', '{1,2}', '{0,2}?']
const LETTERS = [...'aaabbAkKsS1 \néÉſ\u212a😀']
const several = (most, make) => random.some(1, most, make)

function randomCase() {
  const flags = random.pick(['', '', 'i', 'u', 'iu', 'm', 's', 'v'])
  const term = depth =>
    random.weighted(
      [6, () => random.pick([...ATOMS, ...(MORE_ATOMS[flags] ?? [])]) + random.pick(COUNTS)],
      [depth, () => `${random.pick(GROUPS)}${pattern(depth - 1)})${random.pick(COUNTS)}`],
      [depth / 2, () => `${random.pick(LOOKS)}${pattern(depth - 1)})`],
      [1, () => random.pick(ASSERTIONS)],
    )
  const pattern = depth => several(2, () => several(3, () => term(depth)).join('')).join('|')
  // Unlike the specification, V8 tries an empty match inside a surrogate pair even with the flag `u`.
  const letters = /[uv]/.test(flags) ? LETTERS.slice(0, -1) : LETTERS
  return { source: `(?<n>${pattern(1)})${pattern(2)}`, flags: `g${flags}`, text: several(8, () => random.pick(letters)).join('') }
}

const CODE = '[...text.matchAll(new RegExp(source, flags))].map(it => [it.index, it.groups?.n, ...it])'
const states = Array.from({ length: Number(count) }, randomCase)
const scenarios = states.map(state => ({ template: `<component is="style" v-text="$show(${CODE})"/>`, states: [state] }))
const evaluate = new Function('{ source, flags, text }', `return ${CODE}`)

function inNode(state) {
  try {
    return `<style>${describe(evaluate(state))}</style>`
  } catch (error) {
    return error.name
  }
}

const tally = new Tally()
for (const [index, { steps, problems }] of onScenarios(['run'], scenarios).entries()) {
  const expected = inNode(states[index])
  if (steps.length === 0 && /cannot simulate|over the limit/.test(problems[0].message)) tally.count('refused')
  else if (steps[0].html === expected) tally.count('same')
  else if (steps[0].error?.startsWith(expected)) tally.count('invalid in both')
  else tally.differ(JSON.stringify(states[index]), expected, steps)
}
tally.report('regular expressions')
