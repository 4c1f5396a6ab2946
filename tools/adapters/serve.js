// The protocol of `blocktree --compiler`: one JSON line in, one JSON line out.
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { createInterface } from 'node:readline'

/** @typedef {{ template: string, ts?: boolean, options?: Record<string, any> }} Request */

/**
 * Loads a package by name or path, as a script in the current folder would.
 * @param {string} name
 */
export const load = name => createRequire(join(process.cwd(), 'adapter.js'))(name)

/**
 * Answers requests until standard input ends.
 * @param {(request: Request) => string | { unsupported: string }} compile gives the code or why it cannot, or throws
 */
export async function serve(compile) {
  // Standard output carries only answers.
  console.log = console.error
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line)
    let answer
    try {
      const code = compile(request)
      answer = typeof code === 'string' ? { code } : code
    } catch (error) {
      answer = { error: String(error) }
    }
    process.stdout.write(`${JSON.stringify(answer)}\n`)
  }
}
