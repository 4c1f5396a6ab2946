// Compares the CSS values that blocktree refuses with those that Chromium does, for every property that it has.
//
//   node css.js            compare
//   node css.js --table    print runtime/src/dom/css_properties.txt
import { onScenarios } from './blocktree.js'
import { inChromium } from './chromium.js'
import { Tally } from './tally.js'

const ACCIDENTS = ['false', 'true', 'undefined', 'null', 'NaN', 'undefinedpx', 'nullem', 'NaNpx', 'NaN%', 'Infinity%', '-Infinitypx', '[object Object]', '2']
/** blocktree takes an unknown value as valid, so it is only asked not to refuse these where Chromium takes them. */
const OTHERS = ['0', '1.5', '-1', 'calc(NaN * 1px)', 'calc(undefined * var(--a))', 'url(null.png)', '"false"', 'undefined 1s', 'null / 2', 'true, serif']

const supported = inChromium(
  values => {
    const keys = []
    for (const key in document.body.style) keys.push(key.replace(/[A-Z]|^webkit/g, start => `-${start.toLowerCase()}`))
    const properties = [...new Set(keys)].filter(name => CSS.supports(name, 'inherit')).toSorted()
    return properties.map(name => [name, values.filter(value => CSS.supports(name, value))])
  },
  [...ACCIDENTS, ...OTHERS],
)

if (process.argv[2] === '--table') {
  for (const [kind, samples] of Object.entries({ name: ['undefined', 'undefined 1s', 'true, serif'], number: ['2', '1.5', '-1'] })) {
    const taking = supported.filter(([, values]) => samples.some(sample => values.includes(sample)))
    console.log(`${kind}: ${taking.map(([name]) => name).join(' ')}`)
  }
} else {
  const tally = new Tally()
  const values = [...ACCIDENTS, ...OTHERS]
  const scenario = ([name]) => ({ template: '<p :style="{ [name]: value }"/>', states: values.map(value => ({ name, value })) })
  for (const [index, { steps }] of onScenarios(['run', '--lane', 'fresh'], supported.map(scenario)).entries()) {
    const [name, valid] = supported[index]
    for (const [step, value] of values.entries()) {
      const isTaken = steps[step].html.includes('style=')
      if (isTaken === valid.includes(value)) tally.count('same')
      else if (isTaken && OTHERS.includes(value)) tally.count('taken as valid')
      else tally.differ(`${name}: ${value}`, !isTaken, isTaken)
    }
  }
  tally.report('CSS values')
}
