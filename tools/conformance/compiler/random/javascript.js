// Random JavaScript and TypeScript, written from patterns.
import { words } from './random.js'

/** Few enough that aliases, slot props, bindings and property names often meet. */
export const NAMES = words('a b c item i key list foo fooBar value x é $event $slots _u props')
const GLOBALS = words('Math Date undefined NaN Infinity JSON String console Symbol require window arguments')
const LITERALS = [
  ...words(`0 1 2 10 1.5 .5 1e3 1e21 0x1f 0b11 1_000 010 true false null 'a' '' 'b' '1' 'é中😀' '\\n' '\\'' '<b>' '&' ';' '|' '}'`),
  "'a b'",
  "' x '",
  "'color: red'",
  '`t`',
  '"q"',
  '/a|b/g',
]

// In a pattern E is an expression, P a primary one, T an assignment target, N a name, L a list of
// parameters, S a statement, K a constant, Q a primary constant, Y a type, and J a short
// expression that holds no type.
const PRIMARY = words(`N N N N N N.N N.N N.N.N P.N P?.N P[E] P?.[E] P(E) P() P(E,E) P?.(E) P(...E) (E) [E] [E,E] [,...E] []
  ({}) \`a\${E}b\` P\`\${E}\` this.N P.class N.toString() G G G.N G(E) Q Q Q`)
const COMPOUND = [
  ...words('!P -P +P ~P P+P P*P P<P P>=P P===P P!=P P&&P P||P P??P P|P P%P T++ --T P?E:E {N} {N,N} {N:E} {[E]:E} {...E}'),
  'P + P', 'P ? E : E', 'P && P', 'typeof P', 'void P', 'P in P', 'P instanceof P', 'T = E', 'T += E', 'T ??= E', 'new N',
  'new N(E)', 'new N.N(E)', "{ 'a-b': E, N }", '{ N: E, N: E }', '{ N(L) { S } }', '{ get N() { return E } }', '[E, E]',
  '(L) => P', 'N => P', '() => P', '(L) => { S; S }', 'async (L) => { await P }', 'function (L) { S; return E }',
  'function N(L) { S }', '(E, E)', '([T, T = J, ...N] = E)', '({ N, N: T, N = J, ...N } = E)', '({ [J]: [T] } = E)',
  'P /* N */', '\n  E\n', ' E ', 'class { N(L) { S } N = E; static [E] = E }', 'class N extends P {}', 'delete N.N', 'import(E)',
]
const TYPESCRIPT = ['P as Y', '(P as Y).N', 'P!', 'P!.N', 'N?.N!.N', 'N<Y>(E)', '(<Y>P)', 'P satisfies Y', '(N: Y) => P', '(N?: Y) => P']
TYPESCRIPT.push('(N: Y = E): Y => P', '({ N }: Y, ...rest: Y[]) => P', '<Z,>(N: Z) => P', '(N as Y) = E', 'new N<Y>()', 'N!++')
const TYPES = ['string', 'any', 'Foo', 'Foo<Bar>', 'typeof N', '{ N: Foo }', "'a' | 'b'", 'Foo[]', 'keyof Foo', '((N: Foo) => void)']
const TARGETS = words('N N N N.N N[E] N.N.N')
const PARAMETERS = ['', 'N', 'N', 'N, z', '{ N }', '{ N, z }', '{ N: z }', '{ z: N = E }', '{ N = E }', '[N, z]', '...N', 'N = E']
PARAMETERS.push('{ z: { N }, ...rest }', '{ [J]: N }', '[, N = E]', '{}')
const STATEMENTS = ['P', 'P(E)', 'T = E', 'T++', 'let N = E', 'const { N, z = E } = E', 'var N', 'if (E) P(); else T = E', '{ S; S }', '']
STATEMENTS.push('for (const N of P) { S }', 'for (var N = 0; E; T++) P()', 'for (N in P) P()', 'for ([N] of P) break', 'throw E')
STATEMENTS.push('try { S } catch (N) { S }', 'switch (E) { case E: S; break; default: S }', 'function N(L) { S }', 'while (E) { S }')
STATEMENTS.push('outer: for (;;) continue outer', 'let N: Y = E', 'try {} catch (N: any) {}', 'class N {}')
const PRIMARY_CONSTANTS = ['(K)', '[K, K]', '[]', '`a${K}`', '[K][0]', '({ a: K })']
const CONSTANTS = [
  ...words('Q Q Q Q Q Q Q Q -Q !Q +Q ~Q Q+Q Q+Q Q-Q Q*Q Q/Q Q%Q Q&&Q Q||Q Q??Q Q<Q Q>=Q Q==Q Q===Q Q!==Q Q>>>Q Q<<Q Q^Q Q?K:K'),
  'typeof Q', 'void Q', "{ a: K, 'b-c': K }", '{ fontSize: K, 1: K }', '{}', '[K, { a: K }]', '{ ...{ a: K }, [K]: K }',
]

export class JavaScript {
  /** @param {import('./random.js').Random} random */
  constructor(random) {
    this.random = random
    this.typescriptShare = random.chance(0.25) ? 0.2 : 0
  }

  /** Fills in each capital letter of `pattern` that stands alone. @type {(pattern: string, depth?: number) => string} */
  fill(pattern, depth = this.random.pick([0, 1, 1, 2, 2, 3, 4])) {
    return pattern.replace(/(?<![A-Za-z])[EPTNLSKQYGJ](?![A-Za-z])/g, hole => this.fill(this.choose(hole, depth), depth - 1))
  }

  /** @type {(hole: string, depth: number) => string} */
  choose(hole, depth) {
    const { random } = this
    const isDeep = depth > 0
    switch (hole) {
      case 'E':
        if (isDeep && random.chance(this.typescriptShare)) return random.pick(TYPESCRIPT)
        return isDeep && random.chance(0.6) ? random.pick(COMPOUND) : this.choose('P', depth)
      case 'P':
        return random.pick(isDeep ? PRIMARY : ['N', 'N', 'N', 'N.N', 'N.N', 'Q', 'G'])
      case 'K':
        return isDeep ? random.pick(CONSTANTS) : 'Q'
      case 'Q':
        return random.pick(isDeep && random.chance(0.3) ? PRIMARY_CONSTANTS : LITERALS)
      case 'S':
        return isDeep ? random.pick(STATEMENTS) : 'N()'
      case 'L':
        return isDeep ? random.pick(PARAMETERS) : 'N'
      default:
        return random.pick({ N: NAMES, G: GLOBALS, T: TARGETS, Y: TYPES, J: ['N', 'N.N', 'N()', '1'] }[hole] ?? [])
    }
  }
}
