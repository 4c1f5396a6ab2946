// The fixtures of `cargo test`, whose expected output is written here from real Vue.
//
//   === what the case shows
//   flags: --dev                  (optional)
//   <p>the template</p>           (or one JSON string, for characters that an editor would lose)
//   --- Vue
//   error CODE line:column        (one line for each diagnostic)
//   the code
import { readFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './blocktree.js'
import { vueCompiler } from './vue.js'

const FOLDER = join(root, 'harness/tests/fixtures')
const SEPARATOR = '\n--- Vue\n'

/** @param {string} fixture the text after `=== ` */
function withVueOutput(fixture) {
  const input = fixture.includes(SEPARATOR) ? fixture.split(SEPARATOR)[0] : fixture.trimEnd()
  const [name, ...lines] = input.split('\n')
  const flags = lines[0].startsWith('flags: ') ? lines.shift()?.split(' ').slice(1) : []
  const template = lines.join('\n')
  const result = vueCompiler(flags ?? [])(template.startsWith('"') ? JSON.parse(template) : template)
  if (result.crash) throw new Error(`Vue throws on the fixture "${name}": ${result.crash}`)
  return `=== ${input}${SEPARATOR}${[...result.diagnostics, (result.preamble ?? '') + result.code].join('\n')}\n\n`
}

/** Each fixture file, with the text that it should have. @returns {[string, string][]} */
export function expectedFixtures() {
  const names = readdirSync(FOLDER).filter(name => name.endsWith('.txt'))
  return names.map(name => {
    const fixtures = readFileSync(join(FOLDER, name), 'utf8').split(/^=== /m).slice(1)
    return [join(FOLDER, name), fixtures.map(fixture => withVueOutput(fixture)).join('')]
  })
}
