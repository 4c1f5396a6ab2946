// Runs the blocktree binary that the environment variable BLOCKTREE names.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const repository = fileURLToPath(new URL('../../..', import.meta.url))
const binary = resolve(repository, process.env.BLOCKTREE ?? 'target/quick/blocktree')

/** The objects that a command prints, one a line. @param {string[]} args */
export function blocktree(args, cwd) {
  const { stdout, stderr, status, error } = spawnSync(binary, [...args, '--json'], { cwd, encoding: 'utf8', maxBuffer: 1 << 30 })
  if (error || status === null || status > 2 || !stdout) throw error ?? new Error(`blocktree ${args[0]} failed: ${stderr}`)
  return stdout.trimEnd().split('\n').map(line => JSON.parse(line))
}

/** What a command prints for each scenario. @param {string[]} args @param {object[]} scenarios */
export function onScenarios(args, scenarios) {
  const folder = mkdtempSync(join(tmpdir(), 'blocktree-'))
  try {
    const names = scenarios.map((_, index) => `${index}.json`)
    names.forEach((name, index) => writeFileSync(join(folder, name), JSON.stringify(scenarios[index])))
    return blocktree([...args, '--jobs', '1', ...names], folder)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
