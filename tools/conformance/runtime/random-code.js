// Random JavaScript expressions and statements, over a fixed state.
import { Random } from '../compiler/random/random.js'

export const STATE = {
  n: 3,
  s: 'Hello, wide world',
  none: null,
  xs: [3, 1, 10, 2],
  words: ['b', 'a', 'C', ''],
  mixed: [1, '2', null, [3, [4]], { a: 1 }, true],
  o: { b: 2, a: { c: [1, 2] }, 7: 'seven', 2: 'two' },
  rows: [{ id: 2, name: 'é' }, { id: 1, name: 'x😀' }],
}

const list = text => text.trim().split(/ ¦ |\n\s*/)

/** `~name` stands for one of that list. In each list, those before `--` do not recurse. */
const GRAMMAR = Object.fromEntries(Object.entries({
  any: `
    ~number ¦ ~string ¦ ~array ¦ ~object ¦ none ¦ undefined ¦ true ¦ false ¦ missing
    --
    ~number ¦ ~string ¦ ~array ¦ ~object ¦ ~test ¦ ~number ¦ ~string ¦ ~array ¦ ~statements
    (~any ~operator ~any) ¦ (~any ~operator ~any) ¦ (~unary (~any)) ¦ (~test ? ~any : ~any) ¦ (~any, ~any)
    ((~any) ?? (~any)) ¦ (~any)?.a?.c ¦ (~any)?.[~small] ¦ (~any).length ¦ (~any).nothing?.(~any) ¦ ~object[~key]
    ~array[~small] ¦ ~string[~small] ¦ ~array.at(~small) ¦ ~array.find(~callback) ¦ ~array.findLast(~callback)
    ~array.reduce((sum, e) => sum + e) ¦ ~array.reduceRight((sum, e, i) => [sum, e, i], ~any)
    [...~array].pop() ¦ [...~array].shift() ¦ ~string.at(~small) ¦ ~string.codePointAt(~small)
    JSON.parse(~string) ¦ JSON.parse(JSON.stringify(~any)) ¦ ~string.match(~regexp) ¦ ~regexp.exec(~string)?.index
    ~string.match(/(?<first>\\w)(\\d)?/)?.groups.first ¦ new Map(Object.entries(~object)).get(~key)
    (({ a = 5, b: [c] = [6], ...rest }) => [a, c, rest])(~any) ¦ (([a, , b = 2, ...rest]) => [a, b, rest])(~any)
    ((a, b = a, ...rest) => [a, b, rest])(...~array) ¦ ((a, b) => [a, b]).bind(null, ~any)(~any)
    ((a, b) => [a, b]).call(null, ~any) ¦ Math.max.apply(null, ~array) ¦ (~any).toString() ¦ (~any).valueOf()`,
  number: `
    n ¦ 0 ¦ 1 ¦ 2 ¦ (-1) ¦ (-0) ¦ (0.1) ¦ (2.5) ¦ (-2.5) ¦ (1.005) ¦ (255) ¦ (1e21) ¦ (1e-7) ¦ (123456.789) ¦ NaN ¦ Infinity ¦ (2 ** 53) ¦ (4294967297) ¦ Math.PI
    --
    (~number ~arithmetic ~number) ¦ (~number ~arithmetic ~number) ¦ (1 / ~number) ¦ (+~any) ¦ Number(~any) ¦ parseInt(~string) ¦ parseInt(~string, ~radix)
    parseFloat(~string) ¦ Math.~math(~number) ¦ Math.~math(~any) ¦ (+Math.~approximate(~number).toPrecision(10)) ¦ Math.max(~number, ~any) ¦ Math.min(...~array) ¦ Math.pow(~number, ~number)
    (+Math.atan2(~number, ~number).toPrecision(10)) ¦ Math.imul(~number, ~number) ¦ ~string.length ¦ ~array.length ¦ ~string.indexOf(~string, ~small)
    ~string.lastIndexOf(~string, ~small) ¦ ~string.lastIndexOf(~string) ¦ ~string.charCodeAt(~small) ¦ ~string.search(~regexp) ¦ ~array.indexOf(~any, ~small)
    ~array.lastIndexOf(~any, ~small) ¦ ~array.findIndex(~callback) ¦ ~array.findLastIndex(~callback) ¦ new Set(~array).size ¦ [...~array].push(~any, 1)`,
  small: `0 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ -1 ¦ -2 ¦ 20 ¦ 1.7 ¦ undefined ¦ NaN ¦ '1' ¦ null ¦ -Infinity`,
  radix: `2 ¦ 8 ¦ 10 ¦ 16 ¦ 36 ¦ 0 ¦ 1 ¦ undefined`,
  key: `'a' ¦ 'b' ¦ 7 ¦ 'length' ¦ '0' ¦ n ¦ none`,
  string: `
    s ¦ '' ¦ 'a' ¦ 'l' ¦ 'o w' ¦ ' 12 ' ¦ '0x1f' ¦ '1e3x' ¦ '-.5' ¦ 'a,b,,c' ¦ 'Éßİ' ¦ 'x😀y' ¦ '\\n\\t"q"' ¦ '[1, {"a": null}]' ¦ '%41%C3%A9 /?' ¦ 'Infinity'
    --
    (~string + ~any) ¦ \`<\${~any}>\` ¦ String(~any) ¦ (typeof ~any) ¦ ~string.~trim() ¦ ~string.slice(~small, ~small) ¦ ~string.slice(~small)
    ~string.substring(~small, ~small) ¦ ~string.substr(~small, ~small) ¦ ~string.charAt(~small) ¦ ~string.padStart(~small, ~string) ¦ ~string.padEnd(~small)
    ~string.repeat(~small) ¦ ~string.concat(~any, ~any) ¦ ~string.replace(~pattern, ~replacement) ¦ ~string.replaceAll(~pattern, ~replacement)
    ~array.join(~string) ¦ ~array.join() ¦ (~number).toFixed(~small) ¦ (~number).toPrecision(~small) ¦ (~number).toExponential(~small) ¦ (~number).toString(~radix)
    (JSON.stringify(~any) + '') ¦ (JSON.stringify(~any, null, ~small) + '') ¦ JSON.stringify(~object, ['b', 'a', 'c'], ~string)
    (JSON.stringify(~any, (k, v) => (typeof v === 'number' ? k : v)) + '') ¦ ~uri(~string) ¦ String.fromCharCode(65, ~number | 1) ¦ String(~regexp)`,
  trim: `trim ¦ trimStart ¦ trimEnd ¦ toUpperCase ¦ toLowerCase`,
  uri: `encodeURI ¦ encodeURIComponent ¦ decodeURI ¦ decodeURIComponent`,
  math: `round ¦ floor ¦ ceil ¦ trunc ¦ abs ¦ sign ¦ sqrt ¦ fround ¦ clz32`,
  approximate: `sin ¦ cos ¦ tan ¦ asin ¦ acos ¦ atan ¦ exp ¦ log ¦ log2 ¦ log10`,
  regexp: `/l/ ¦ /l/g ¦ /(o)|(e)/g ¦ /\\s*/g ¦ /^h/i ¦ /\\w+/g ¦ /(?<d>\\d)/ ¦ /\\B(?=(\\d{3})+(?!\\d))/g ¦ /./gu ¦ /$/m ¦ /[,.]/ ¦ new RegExp('a|b', 'g')`,
  pattern: `~regexp ¦ ~string`,
  replacement: `'-' ¦ '[$&]' ¦ '$2$1$$$3$01' ¦ '$\`$<d>' ¦ (m, a) => m + a ¦ ~number`,
  array: `
    xs ¦ words ¦ mixed ¦ rows ¦ [] ¦ [1, 2] ¦ [NaN, undefined, 0]
    --
    [~any, ~any] ¦ [...~array, ~any] ¦ [...~any] ¦ ~array.map(~callback) ¦ ~array.filter(~callback) ¦ ~array.flatMap(~callback) ¦ ~array.flat(~small)
    ~array.slice(~small, ~small) ¦ ~array.concat(~any, ~array) ¦ [...~array].sort() ¦ [...~array].sort(~comparator) ¦ ~array.toSorted(~comparator)
    [...~array].reverse() ¦ ~array.toReversed() ¦ [...~array].splice(~small, ~small) ¦ ~array.toSpliced(~small, ~small, ~any) ¦ ~array.toSpliced(~small)
    ~array.with(~small, ~any) ¦ [...~array].fill(~any, ~small, ~small) ¦ Array(~small).fill(~any) ¦ [...Array(n).keys()] ¦ Array(2).map(~callback)
    Array.from(~any) ¦ Array.from({ length: ~small }, ~callback) ¦ Array.of(~any) ¦ [...~array.entries()] ¦ [...new Set(~array)]
    [...new Map(Object.entries(~object)).keys()] ¦ Object.keys(~any) ¦ Object.values(~any) ¦ Object.entries(~any) ¦ ~string.split(~pattern) ¦ ~string.split(~pattern, ~small)
    [...~string.matchAll(~regexp)] ¦ Array.from({ length: 90 }, (_, i) => (i * 37) % 23).sort((a, b) => (a >> 2) - (b >> 2))`,
  callback: `e => e ¦ (e, i) => i % 2 ¦ e => e > 1 ¦ e => e?.id ¦ Boolean ¦ String ¦ Number ¦ parseInt ¦ (e, i, all) => [i, all?.length] ¦ e => ~any`,
  comparator: `(a, b) => a - b ¦ (a, b) => b - a ¦ (a, b) => a > b ¦ (a, b) => (a < b ? -1 : 1) ¦ () => -1`,
  object: `
    o ¦ ({}) ¦ rows[0] ¦ ({ b: 1, 1: 2, a: undefined }) ¦ ({ valueOf: () => 4 }) ¦ ({ toString: () => 'own', toJSON: () => 1 })
    --
    ({ a: ~any, n }) ¦ ({ ...~any, b: ~any }) ¦ ({ [~any]: 1, ...~object }) ¦ Object.assign({}, ~any, ~object) ¦ Object.fromEntries(Object.entries(~any))`,
  test: `
    n ¦ none ¦ true
    --
    (~any ~comparison ~any) ¦ (~any ~comparison ~any) ¦ !~any ¦ (~key in ~any) ¦ (~any instanceof ~class) ¦ Array.isArray(~any) ¦ isNaN(~any) ¦ isFinite(~any)
    Number.~check(~any) ¦ Object.is(~number, ~number) ¦ Object.hasOwn(~any, ~key) ¦ (~any).hasOwnProperty(~key) ¦ ~array.includes(~any, ~small) ¦ ~array.some(~callback)
    ~array.every(~callback) ¦ ~string.includes(~string) ¦ ~string.startsWith(~string, ~small) ¦ ~string.endsWith(~string, ~small) ¦ ~regexp.test(~any)
    new Set(~array).has(~any) ¦ ((~any).constructor === ~class)`,
  class: `Array ¦ Object ¦ String ¦ Number ¦ Set ¦ RegExp`,
  check: `isNaN ¦ isFinite ¦ isInteger ¦ isSafeInteger`,
  unary: `- ¦ + ¦ ! ¦ ~ ¦ typeof ¦ void`,
  arithmetic: `+ ¦ - ¦ * ¦ / ¦ % ¦ ** ¦ << ¦ >> ¦ >>> ¦ & ¦ | ¦ ^`,
  comparison: `== ¦ != ¦ === ¦ !== ¦ < ¦ <= ¦ > ¦ >=`,
  operator: `~arithmetic ¦ ~comparison ¦ + ¦ && ¦ ||`,
  statements: `(() => { let x = ~any, y = 1; const z = { list: [] }; ~statement ~statement return [x, y, z] })()`,
  statement: `
    y++; ¦ x = --y; ¦ z.list.push(x); ¦ [x, y] = [y, x]; ¦ delete z.a;
    --
    x ~assign ~any; ¦ z.a ~assign ~any; ¦ z.list[z.list.length] = ~any; ¦ z[~key] = y++; ¦ ({ a: x, b: z.b = 3 } = ~object); ¦ z.list.length = 0; ¦ z.list.unshift(~any);
    if (~test) { ~statement } else { ~statement } ¦ if (~test) return x; ¦ { let x = 5; ~statement } ¦ for (const e of ~array) { z.list.push(e); ~loop }
    for (const k in ~object) { z.list.push(k); ~loop } ¦ for (let i = 0; i < 3; i++) { z.list.push(() => i); ~loop } z.list = z.list.map(e => (typeof e === 'function' ? e() : e));
    { let i = 0; while (i++ < 2) { ~loop } } ¦ { let i = 0; do { ~loop } while (i++ < 1) } ¦ switch (~small) { case 1: y = 7; case 2: y += 2; break; default: x = 0 }
    try { ~statement } catch { y = 'caught' } finally { z.done = 1 } ¦ ~array.forEach((e, i) => { y += i; x = e }); ¦ { function twice(a) { return [a, a] } x = twice(x) }`,
  loop: `~statement ¦ if (~test) break; y++; ¦ if (~test) continue; y++;`,
  assign: `= ¦ += ¦ -= ¦ *= ¦ **= ¦ |= ¦ ||= ¦ &&= ¦ ??=`,
}).map(([name, text]) => {
  const [leaves, others = leaves] = text.split('\n    --\n').map(list)
  return [name, { leaves, others }]
}))

/** An endless series of expressions. @param {number} seed */
export function* randomExpressions(seed) {
  const random = new Random(seed)
  const pick = choices => random.pick(choices)
  const expand = (name, depth) => {
    const { leaves, others } = GRAMMAR[name]
    const inner = name === 'any' && depth > 0 ? depth - pick([0, 1]) : depth - 1
    return pick(depth > 0 ? others : leaves).replace(/~([a-z]+)/g, (_, part) => expand(part, inner))
  }
  for (;;) yield expand(pick(['any', 'any', 'number', 'string', 'array', 'test', 'statements']), pick([1, 1, 2, 3]))
}
