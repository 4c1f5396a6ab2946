// The protocol of `blocktree --compiler`: one JSON line in, one JSON line out.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

/**
 * Loads a package by name or path, as a script in the current folder would.
 * @param {string} name
 */
export const load = name => createRequire(join(process.cwd(), 'adapter.js'))(name)

/**
 * Answers requests until standard input ends.
 * @param {(template: string, ts: boolean) => string} compile gives the code, or throws
 */
export async function serve(compile) {
  // Standard output carries only answers.
  console.log = console.error
  for await (const line of createInterface({ input: process.stdin })) {
    const { template, ts } = JSON.parse(line)
    let answer
    try {
      answer = { code: compile(template, ts) }
    } catch (error) {
      answer = { error: String(error) }
    }
    process.stdout.write(`${JSON.stringify(answer)}\n`)
  }
}
