// Finds out from jsdom which properties each element has and what setting them does, and prints
// the table that the runtime's DOM reads.
//
//   node probe-dom.js > ../../../runtime/src/dom/properties.tsv
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { document } from './browser.js'

// Vue exports only a test for its list of tags.
const sharedPath = createRequire(import.meta.url).resolve('@vue/shared/dist/shared.cjs.prod.js')
const HTML_TAGS = /HTML_TAGS = "(.*)"/.exec(readFileSync(sharedPath, 'utf8'))[1]
const OBSOLETE_TAGS = 'dir font frame frameset listing marquee slot xmp'.split(' ')
const SVG = 'http://www.w3.org/2000/svg'

/** Setting these does more than any sample can show. `length` would make billions of options. */
const UNPROBED = /^(length|outerHTML|innerHTML|style|__proto__|valueAs.*|protocol|username|password|host|hostname|port|pathname|search|hash)$/

/** The name and value of the one attribute that `value` leaves, `'text'` if it leaves content, else nothing. */
function effectOf(create, name, value) {
  const element = create()
  try {
    element[name] = value
  } catch {
    return undefined
  }
  return element.textContent ? 'text' : element.attributes[0]
}

/** @returns {{ setter: string, attribute?: string }} */
function classify(create, name, descriptor) {
  if ('value' in descriptor) return { setter: descriptor.writable ? 'field' : 'readonly' }
  if (!descriptor.set) return { setter: 'readonly' }
  if (name.startsWith('on')) return { setter: 'handler' }
  if (UNPROBED.test(name)) return { setter: 'special' }

  const effects = ['Ab', 7.5, 0, -3, null].map(value => effectOf(create, name, value))
  if (effects[0] === 'text') return { setter: 'text' }
  const attribute = effects[1]?.name
  if (!attribute) return { setter: 'field' }

  const [word, fraction, zero, negative, nothing] = effects.map(effect => effect?.value)
  if (word === '' && zero === undefined) return { setter: 'boolean', attribute }
  if (word === 'Ab') return { setter: nothing === undefined ? 'nullable' : 'string', attribute }
  if (!['7', '7.5'].includes(fraction) || negative > 2 ** 31) return { setter: 'special' }
  const outcome = (written, given) => (written === given ? 'same' : (written ?? 'skip'))
  return { setter: `${fraction === '7' ? 'integer' : 'double'} ${outcome(zero, '0')} ${outcome(negative, '-3')}`, attribute }
}

/** Each prototype, with a way to create an element that has it, and who has it. */
function prototypes() {
  const found = new Map()
  const add = (owner, create, isShared) => {
    for (let prototype = Object.getPrototypeOf(create()); prototype; prototype = Object.getPrototypeOf(prototype)) {
      if (!found.has(prototype)) found.set(prototype, { create, owners: [owner], isShared })
      else if (!found.get(prototype).isShared) found.get(prototype).owners.push(owner)
    }
  }
  add('*', () => document.createElementNS('urn:other', 'other'), true)
  add('*html', () => document.createElement('b'), true)
  add('*svg', () => document.createElementNS(SVG, 'g'), true)
  for (const tag of [...HTML_TAGS.split(','), ...OBSOLETE_TAGS]) add(tag, () => document.createElement(tag), false)
  return found
}

const rows = new Map()
for (const [prototype, { create, owners }] of prototypes()) {
  for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name === 'constructor' && prototype !== Object.prototype) continue
    const { setter, attribute = name.toLowerCase() } = classify(create, name, descriptor)
    const row = [owners.join(' '), typeof create()[name], setter].join('\t')
    rows.set(row, [...(rows.get(row) ?? []), attribute === name.toLowerCase() ? name : `${name}=${attribute}`])
  }
}
console.log('# Written by tools/conformance/runtime/probe-dom.js. Columns: elements, typeof, setter, properties.')
for (const [row, names] of rows) console.log(`${row}\t${names.join(' ')}`)
