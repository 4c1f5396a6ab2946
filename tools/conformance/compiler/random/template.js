// Random templates that use every feature, in shapes that people do and do not write.
import { JavaScript } from './javascript.js'
import { words } from './random.js'

const ELEMENTS = words('div div div p span span b a ul li button h1 h2 section label option optgroup table tr td dl dd form pre template')
const VOID_ELEMENTS = words('br img input hr col')
const FOREIGN = words('svg svg g path foreignObject desc title math mi mglyph annotation-xml a style')
const RAW_TEXT = words('textarea textarea title script style textArea')
const COMPONENTS = words('Foo Foo Foo foo-bar FooBar my-el x-y Foo.Bar item a.b Comp_1 Ünï')
const BUILT_INS = words(`component component Component Teleport teleport Suspense KeepAlive keep-alive Transition Transition transition
  TransitionGroup transition-group BaseTransition`)
const ATTRIBUTES = words(`id id class class class style style title key ref name type value is data-x aria-label foo foo-bar fooBar
  disabled hidden checked selected to tag appear onClick onclick d viewBox encoding className htmlFor true-value inline-template é 1`)
const VALUES = ['a', 'b', '', 'a b', ' a\n  b ', 'item', 'foo', 'vue:Foo', 'text/html', 'a&amp;b', '&copy=1&lt', "it's", '<i>', '\\', '`${é}`', '中😀']
const STYLES = ['color: red', 'a:b;c:d;', 'fontSize : 1px ; --x: y', 'b: url(a;b); a: 1; b: 2', 'a: /* ; */ b', 'a:"/*";2:c', 'x', 'a:', '[a]:b']
const EVENTS = words('click click click keyup keydown foo foo-bar fooBar update:model-value vue:mounted vue:before-update Click vnode-x')
const EVENT_MODIFIERS = words('stop prevent self ctrl exact once capture passive left right middle enter page-down native')
const TEXTS = ['a', 'text', ' a  b ', ' ', '  ', '\n', '\n  ', '\r\n', 'a\r\nb', '\t', '&amp;', '&lt;b&gt;', '&nbsp;', '&#32;', '&#x1F600;']
TEXTS.push('&notit;', '&amp', '&#128;', '&#0;', '&x;', 'a < b', '"q"', "'", '\\', '`$', '{', '}}', '中文😀', '\u00a0', '\u2028', '\f', '\x01', '>')
const INPUT_TYPES = ['', '', ' type="text"', ' type="radio"', ' type="checkbox"', ' type="checkbox" true-value="y"', ' :type="a"']

export class Templates {
  /**
   * @param {import('./random.js').Random} random
   * @param {string[]} delimiters
   */
  constructor(random, delimiters = ['{{', '}}']) {
    this.random = random
    this.delimiters = delimiters
    this.js = new JavaScript(random)
    /** How often to write something that Vue refuses. */
    this.carelessness = random.chance(0.15) ? 1 : 0
  }

  template() {
    const depth = 1 + this.random.below(4)
    return this.random.chance(0.5) ? this.element(depth) : this.children(depth)
  }

  /** @type {(depth: number) => string} */
  children(depth) {
    return this.random.some(0, 4, () => this.node(depth)).join(this.gap())
  }

  gap() {
    return this.random.pick(['', '', '', '\n', '\n  ', ' ', '<!-- c -->', '\n<!--d-->\n'])
  }

  /** @type {(depth: number) => string} */
  node(depth) {
    const { random } = this
    const nested = depth > 0 ? 1 : 0
    return random.weighted(
      [3, () => random.pick(TEXTS)],
      [3, () => this.interpolation(random.pick(['E', 'E', 'E', 'K', 'N | foo', 'E | foo-bar(E) | b']))],
      [0.5, () => random.pick(['<!--x-->', '<!---->', '<!-- <b> "é" -->', '<!-->', '<!DOCTYPE html>', '</3>'])],
      [1, () => this.staticElement(1)],
      [7 * nested, () => this.element(depth - 1)],
      [2 * nested, () => this.chain(directive => this.element(depth - 1, directive))],
      [0.5 * nested, () => random.some(3, 12, () => this.staticElement(2)).join(random.pick(['', '\n', ' ', 'x']))],
    )
  }

  /** @type {(pattern: string) => string} */
  interpolation(pattern) {
    const pad = this.random.pick([' ', ' ', '', '\n'])
    return this.delimiters[0] + pad + this.js.fill(pattern).replaceAll('}}', '} }').replace(/}$/, '} ') + pad + this.delimiters[1]
  }

  /** `name`, with a value that is quoted in some way that can hold it. @type {(name: string, value: string) => string} */
  attribute(name, value) {
    const { random } = this
    if (/^[\w.]+$/.test(value) && random.chance(0.05)) return ` ${name}=${value} `
    if (!value.includes("'") && random.chance(0.1)) return ` ${name} = '${value}'`
    return `${random.pick([' ', ' ', ' ', '\n  '])}${name}="${value.replaceAll('"', '&quot;')}"`
  }

  /** @type {(name: string, ...patterns: string[]) => string} */
  directive(name, ...patterns) {
    if (this.random.chance(0.04 * this.carelessness)) return this.random.pick([` ${name}`, ` ${name}=""`, ` ${name}=" "`])
    return this.attribute(name, this.js.fill(this.random.pick(patterns)))
  }

  /** @type {(names: string[]) => string} */
  argument(names) {
    const dynamic = () => `[${this.js.fill(this.random.pick(['N', 'N', 'N.N', 'N+1', "'a'", '`a${N}`', 'N[0]']))}]`
    return this.random.chance(0.12) ? dynamic() : this.random.pick(names)
  }

  /** @type {(share: number, names: string[]) => string} */
  modifiers(share, names) {
    return this.random.maybe(share, this.random.some(1, 3, () => `.${this.random.pick(names)}`).join(''))
  }

  plainAttribute(names = ATTRIBUTES) {
    const name = this.random.pick(names)
    return this.random.chance(0.12) ? ` ${name}` : this.attribute(name, this.random.pick(name === 'style' ? STYLES : VALUES))
  }

  loop() {
    const alias = this.random.pick(['N', 'N', 'item', '(N, i)', '(N,i,z)', '({ N }, i)', '{ N, z = E }', '[N, z]', '(, i)', '(N, , z)', 'N, i'])
    const source = this.random.pick(['list', 'N', 'N.N', 'E', '3', '[1, 2]', 'K'])
    return this.directive('v-for', `${alias} ${this.random.pick(['in', 'in', 'of'])} ${source}`)
  }

  /** @type {(tag: string) => string} */
  prop(tag) {
    const { random, carelessness } = this
    const isComponent = COMPONENTS.includes(tag)
    const bound = () => random.pick([':', ':', ':', ':', 'v-bind:', '.']) + this.argument(ATTRIBUTES)
    const event = () => random.pick(['@', '@', 'v-on:']) + this.argument(EVENTS) + this.modifiers(0.35, EVENT_MODIFIERS)
    const custom = () => random.pick(['v-foo', 'v-foo-bar', 'v-is']) + random.maybe(0.3, `:${this.argument(['x'])}`)
    const model = () => `v-model${random.maybe(0.5, `:${this.argument(['foo-bar', 'value'])}`)}${this.modifiers(0.3, ['trim', 'a-b'])}`
    return random.weighted(
      [6, () => this.plainAttribute()],
      [7, () => this.directive(bound() + this.modifiers(0.12, ['camel', 'prop', 'attr', 'sync']), 'E', 'E', 'N', 'N', 'K', 'N | foo')],
      [0.5, () => ` :${random.pick(['foo-bar', 'item', 'key', 'class', 'is', 'name', 'ref'])}`],
      [4, () => this.directive(event(), 'N', 'N.N', 'N(E)', 'E', 'T = E', 'S; S', '(L) => P')],
      [0.2, () => ` @${random.pick(EVENTS)}.stop`],
      [1.2, () => this.directive(random.pick(['v-bind', 'v-bind', 'v-on']), 'N', 'E', '{ a: 1 }')],
      [1.2, () => this.directive(':key', 'N', 'i', 'N.N', '1')],
      [2, () => this.loop()],
      [0.7, () => this.directive('v-show', 'E')],
      [0.6, () => ` ${random.pick(['v-once', 'v-once', 'v-cloak', 'v-pre'])}`],
      [0.6, () => this.directive('v-memo', '[E]', '[]', 'N')],
      [0.7, () => this.directive(custom() + this.modifiers(0.3, ['m', 'n-o']), 'E')],
      [0.3, () => ` ${custom()}${this.modifiers(0.3, ['m'])}`],
      [isComponent ? 1.5 : 0.3 * carelessness, () => this.directive(model(), 'N.N', 'N.N', 'N[E]', 'T', carelessness ? 'E' : 'T')],
      [carelessness, () => this.directive(random.pick(['v-html', 'v-text', 'v-else-if', 'v-if', 'v-slot', '#a', 'v-for']), 'N', 'E')],
    )
  }

  /** @type {(tag: string, given?: string) => string} */
  props(tag, given = '') {
    const props = [given, ...this.random.some(0, this.random.pick([0, 1, 2, 3, 6]), () => this.prop(tag))]
    const nameOf = (/** @type {string} */ prop) => prop.trim().split(/[\s=]/)[0]
    const distinct = props.filter((prop, index) => this.carelessness || props.findIndex(it => nameOf(it) === nameOf(prop)) === index)
    distinct.splice(this.random.below(distinct.length), 0, /** @type {string} */ (distinct.shift()))
    return distinct.join('')
  }

  /** An element, with the directive `given` if there is one. @type {(depth: number, given?: string) => string} */
  element(depth, given = '') {
    const { random } = this
    /** @type {(tag: string, content: string, more?: string) => string} */
    const tagged = (tag, content, more = '') => {
      const start = `<${tag}${more}${this.props(tag, given)}`
      return content === '' && random.chance(0.5) ? `${start} />` : `${start}>${content}</${tag}>`
    }
    const model = () => this.directive(`v-model${this.modifiers(0.3, ['lazy', 'number'])}`, 'N.N', 'T')
    const options = () => random.some(0, 3, () => `<option${this.props('option')}>a</option>`).join('')
    return random.weighted(
      [10, () => tagged(random.pick(ELEMENTS), this.children(depth))],
      [1, () => `<${random.pick(VOID_ELEMENTS)}${this.props('br', given)}${random.pick(['>', '/>'])}`],
      [1.5, () => tagged(random.pick(FOREIGN), random.maybe(0.05, '<![CDATA[a<b]]>') + this.children(depth))],
      [0.4, () => tagged(random.pick(RAW_TEXT), random.some(0, 3, () => this.node(0)).join(''))],
      [0.7, () => tagged('p', '', this.directive(random.pick(['v-html', 'v-text']), 'E', 'K'))],
      [0.8, () => `<input${random.pick(INPUT_TYPES)}${model()}${this.props('input', given)}>`],
      [0.2, () => tagged('textarea', '', model())],
      [0.3, () => tagged('select', `${options()}<optgroup>${options()}</optgroup>`, model())],
      [2, () => tagged('slot', random.maybe(0.4, this.children(depth)))],
      [given ? 5 : 1.5, () => tagged('template', this.content(depth), given ? '' : this.loop())],
      [4, () => tagged(random.pick(COMPONENTS), this.content(depth), random.maybe(0.2, this.slot()))],
      [2.5, () => tagged(random.pick([...COMPONENTS, 'Suspense', 'component']), this.slots(depth))],
      [2, () => tagged(random.pick(BUILT_INS), this.content(depth), random.pick(['', ' :is="a"', ' to="#a"', ' tag="ul"']))],
    )
  }

  /** Children, of which there is often just one. @type {(depth: number) => string} */
  content(depth) {
    return depth > 0 && this.random.chance(0.4) ? this.element(depth - 1) : this.children(depth)
  }

  slot() {
    const { random } = this
    const name = random.chance(0.15) ? 'v-slot' : random.pick(['#', '#', 'v-slot:']) + this.argument(words('default a b c d e foo-bar a.b'))
    return random.chance(0.5) ? ` ${name}` : this.directive(name, 'L', 'L', '{ item }', 'N', '{ N }: Y')
  }

  /** @type {(depth: number) => string} */
  slots(depth) {
    const { random } = this
    const template = (more = '') => `<template${this.slot()}${more}>${this.children(depth - 1)}</template>`
    const part = () =>
      random.weighted([5, template], [1.5, () => this.chain(template)], [1, () => template(this.loop())], [1.5, () => this.node(depth - 1)])
    return random.some(1, 3, part).join(this.gap())
  }

  /** @type {(branch: (directive: string) => string) => string} */
  chain(branch) {
    const { random } = this
    const directives = [this.directive('v-if', 'N', 'E'), ...random.some(0, random.below(3), () => this.directive('v-else-if', 'N', 'E'))]
    return [...directives, ...(random.chance(0.5) ? [' v-else'] : [])].map(directive => branch(directive)).join(this.gap())
  }

  /** An element that is constant, or nearly so. @type {(depth: number) => string} */
  staticElement(depth) {
    const { random } = this
    const names = words('id class style title data-x hidden disabled value d')
    const prop = () =>
      random.weighted(
        [8, () => this.plainAttribute(names)],
        [3, () => this.attribute(`:${random.pick(names)}`, this.js.fill('K'))],
        [0.2, () => random.pick([' foo="a"', ' v-cloak', ' :id="undefined"', ' :title.attr="1"', ' key="k"', ' v-once'])],
      )
    const child = () =>
      random.weighted(
        [3, () => random.pick(TEXTS)],
        [1, () => this.interpolation(random.pick(['K', 'K', 'K', 'undefined', 'NaN + 1']))],
        [0.3, () => '<!-- < -->'],
        [depth > 0 ? 3 : 0, () => this.staticElement(depth - 1)],
      )
    const tag = random.pick(words('div div p span span i b li option td svg path math my-el'))
    if (random.chance(0.08)) return `<${tag}${this.attribute(random.pick(['v-html', 'v-text']), this.js.fill('K'))}/>`
    if (random.chance(0.08)) return `<img${prop()}>`
    return `<${tag}${random.maybe(0.7, prop())}>${random.some(0, 3, child).join('')}</${tag}>`
  }
}
