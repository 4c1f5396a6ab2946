// Reads our source maps with a reader that is not ours.
import { SourceMapConsumer } from 'source-map-js'
import { compileFiles } from './blocktree.js'

/** What the compiler may put before an identifier. */
const PREFIX = /^(?:(?:_ctx|\$setup|\$props|\$data|\$options)\.)?/

/**
 * Checks that each mapped identifier is the same text in the .vue file and in the code.
 * @param {import('./corpus.js').Corpus} corpus
 * @param {string[]} flags
 */
export function checkSourceMaps(corpus, flags) {
  let identifiers = 0
  /** @type {string[]} */
  const misplaced = []
  const results = compileFiles(corpus.map(file => file.path), [...flags, '--source-map'])
  for (const [index, { code, map }] of results.entries()) {
    const [sourceLines, codeLines] = [corpus[index].text.split('\n'), String(code).split('\n')]
    new SourceMapConsumer(/** @type {any} */ (map)).eachMapping(({ name, ...at }) => {
      if (!name) return
      identifiers++
      const original = sourceLines[Number(at.originalLine) - 1].slice(Number(at.originalColumn))
      const generated = codeLines[at.generatedLine - 1].slice(at.generatedColumn).replace(PREFIX, '')
      if (!original.startsWith(name) || !generated.startsWith(name)) misplaced.push(`${corpus[index].name}: ${name}`)
    })
  }
  return { identifiers, misplaced }
}
