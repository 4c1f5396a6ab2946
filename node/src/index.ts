import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import * as native from '../binding.js'
import type { CheckResult, CommandOptions, CompileResult, CompilerOptions, StatsResult, TagPredicate } from './types.js'

export type * from './types.js'

/** Like Vue, this looks only when it is loaded. */
const DEVELOPMENT = process.env.NODE_ENV !== 'production'

/**
 * Compiles a template, as `compile` of `@vue/compiler-dom` does.
 *
 * @throws the template's first error, unless there is an `onError`; or an `Error` with the code `InvalidArg`, for an
 * option that blocktree does not have
 */
export function compile(template: string, options: CompilerOptions = {}): CompileResult {
  const data: Record<string, unknown> = { development: DEVELOPMENT }
  let hasFunction = false
  for (const name in options) {
    const value = options[name as keyof CompilerOptions]
    if (value === undefined || value === null || name === 'onError' || name === 'onWarn') continue
    hasFunction ||= typeof value === 'function'
    data[name] = typeof value === 'function' || (name === 'directiveTransforms' ? { ...Object.keys(value) } : value)
  }
  const ask = (name: string, tag: string) => Boolean((options as Record<string, TagPredicate>)[name](tag))
  const result = native.compile(template, JSON.stringify(data), hasFunction ? ask : undefined)
  if (typeof result === 'string') return { code: result, preamble: '', map: undefined }
  for (const { code, message, isError, start, end } of result.diagnostics) {
    const error = Object.assign(new SyntaxError(message), { code, loc: { start, end, source: template.slice(start.offset, end.offset) } })
    const handler = isError ? options.onError : options.onWarn
    if (handler) handler(error)
    else if (isError) throw error
    else console.warn(`[blocktree] ${message}`)
  }
  return { code: result.code, preamble: result.preamble, map: result.map ? JSON.parse(result.map) : undefined }
}

/** Finds updates that leave a page wrong. Gives what `blocktree check --json` prints, one object for each file. */
export function check(paths: string | string[] = [], options: CommandOptions = {}): Promise<CheckResult[]> {
  return runCommand('check', paths, options)
}

/** Measures the work of updates. Gives what `blocktree stats --json` prints, one object for each file. */
export function stats(paths: string | string[] = [], options: CommandOptions = {}): Promise<StatsResult[]> {
  return runCommand('stats', paths, options)
}

/** The command has a process of its own, so that it blocks nothing and can be stopped. */
function runCommand<Result>(command: string, paths: string | string[], { cwd, signal, ...options }: CommandOptions): Promise<Result[]> {
  const flags = Object.entries(options).flatMap(([name, value]) => {
    const flag = `--${name.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`
    if (name === 'delimiters' && Array.isArray(value)) return [flag, ...value]
    const values = [value].flat().filter(it => it !== undefined && it !== null && it !== false)
    return values.map(it => (it === true ? flag : `${flag}=${typeof it === 'object' ? JSON.stringify(it) : it}`))
  })
  const args = [fileURLToPath(new URL('cli.js', import.meta.url)), command, '--json', ...flags, '--', ...[paths].flat()]
  return new Promise((resolve, reject) => {
    const child = execFile(process.execPath, args, { cwd, signal, maxBuffer: Infinity }, (error, stdout, stderr) => {
      // The statuses 1 and 2 are verdicts, unless the command as a whole has failed and says why.
      if (error && (error.code !== 1 && error.code !== 2 || /^error: /m.test(stderr))) reject(new Error(stderr.trim() || error.message, { cause: error }))
      else resolve(stdout.split('\n').filter(Boolean).map(line => JSON.parse(line)))
    })
    child.stdin?.end()
  })
}
