// Our own answers, from the command line.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'

export const root = resolve(import.meta.dirname, '../../..')
const binary = resolve(root, process.env.BLOCKTREE ?? 'target/quick/blocktree')

/**
 * @param {string[]} paths
 * @param {string[]} flags
 * @param {string} [cwd]
 * @returns {(import('./vue.js').Result & { map?: object })[]}
 */
export function compileFiles(paths, flags, cwd = root) {
  const run = spawnSync(binary, ['compile', '--json', ...flags, '--', ...paths], { cwd, encoding: 'utf8', maxBuffer: Infinity })
  const lines = run.stdout?.split('\n').filter(Boolean) ?? []
  if (lines.length !== paths.length) {
    throw new Error(`${binary} ${flags.join(' ')} stopped at ${paths[lines.length]}: ${run.error ?? run.stderr}`)
  }
  return lines.map(line => JSON.parse(line)).map(({ code, preamble, map, diagnostics }) => ({
    code,
    preamble,
    map,
    diagnostics: diagnostics.map((/** @type {any} */ it) => `${it.severity} ${it.code} ${it.line}:${it.column}`),
  }))
}

/**
 * Compiles each text as a file with this extension. If that fails, the files stay for a look.
 * @param {string[]} texts
 * @param {string[]} flags
 */
export function compileTexts(texts, flags, extension = 'html') {
  const folder = mkdtempSync(join(tmpdir(), 'blocktree-'))
  const names = texts.map((_, index) => `${index}.${extension}`)
  for (const [index, name] of names.entries()) writeFileSync(join(folder, name), texts[index])
  try {
    const results = compileFiles(names, flags, folder)
    rmSync(folder, { recursive: true })
    return results
  } catch (error) {
    throw new Error(`in ${folder}`, { cause: error })
  }
}
