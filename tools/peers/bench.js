// What the sections of speed.js share: our programs, a scratch folder, and the way to print a table.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { root } from '../conformance/compiler/blocktree.js'
import { readCorpus } from '../conformance/compiler/corpus.js'

/** @type {(...args: string[]) => void} */
export const cargoBuild = (...args) => void execFileSync('cargo', ['build', '--locked', ...args], { cwd: root, stdio: 'inherit' })

/** @type {(program: string, args: string[]) => string} */
export const outputOf = (program, args) => execFileSync(program, args, { encoding: 'utf8', maxBuffer: Infinity })

/**
 * Runs a process to its end, and gives its seconds. A status of 1 or 2 is a verdict on its input.
 * @type {(program: string, args: string[]) => number}
 */
export function secondsOf(program, args) {
  const start = performance.now()
  const { status, signal, error } = spawnSync(program, args, { stdio: 'ignore' })
  if (status === null || status > 2) throw new Error(`${program} ${args[0]} ended with ${error ?? signal ?? status}`)
  return (performance.now() - start) / 1000
}

/**
 * Lets the contenders take turns, and gives the least result of each.
 * @type {(turns: number, ...contenders: (() => number)[]) => number[]}
 */
export function bestOf(turns, ...contenders) {
  const results = Array.from({ length: turns }, () => contenders.map(contender => contender()))
  return contenders.map((_, index) => Math.min(...results.map(turn => turn[index])))
}

/** @type {(seconds: number) => string} */
export const ms = seconds => `${(seconds * 1000).toLocaleString('en', { maximumSignificantDigits: 3 })} ms`

/** @type {(over: number, under: number) => string} */
export const ratio = (over, under) => `${(over / under).toFixed(1)}x`

/**
 * Starts a Markdown table, and gives the function that prints a row of it.
 * @type {(title: string, ...headings: string[]) => (...cells: string[]) => void}
 */
export function table(title, ...headings) {
  console.log(`\n## ${title}\n\n| ${headings.join(' | ')} |\n|${'---|'.repeat(headings.length)}`)
  return (...cells) => console.log(`| ${cells.join(' | ')} |`)
}

export class Bench {
  #scratch = mkdtempSync(join(tmpdir(), 'blocktree-'))

  /**
   * Builds our programs.
   * @param {string} profile
   * @param {string} corpus
   */
  constructor(profile, corpus) {
    process.on('exit', () => rmSync(this.#scratch, { recursive: true }))
    cargoBuild('--profile', profile, '--workspace', ...['blocktree', 'time-compile', 'time-runtime'].flatMap(name => ['--bin', name]))
    this.blocktree = join(root, 'target', profile, 'blocktree')
    this.corpus = corpus
    const files = readCorpus(corpus)
    /** The corpus's `.vue` files that have an HTML template. */
    this.files = files.map(file => file.path)
    this.templates = files.map(({ template }) => /** @type {[string, boolean]} */ ([template?.content, template?.isTs]))
  }

  /** @param {string} name */
  program(name) {
    return join(dirname(this.blocktree), name)
  }

  /**
   * Writes a scratch file, and gives its path.
   * @param {string} name
   * @param {string | object} content
   */
  write(name, content) {
    const path = join(this.#scratch, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content))
    return path
  }

  /**
   * The seconds that `time-runtime` gives.
   * @param {string} job
   * @param {object[]} inputs
   * @param {string[]} more
   * @returns {number[]}
   */
  library(job, inputs, ...more) {
    return JSON.parse(outputOf(this.program('time-runtime'), [job, this.write('inputs.json', inputs), ...more]))
  }

  /**
   * The fuzzer's first cases, each as a line of JSON.
   * @param {number} count
   */
  cases(count) {
    return outputOf(this.blocktree, ['fuzz', '--print', '--cases', String(count)]).trimEnd().split('\n')
  }
}
