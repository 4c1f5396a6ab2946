// Times `check` and `stats` on whole projects beside ESLint, each as a whole process on one thread.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { bestOf, ms, ratio, secondsOf, table } from './bench.js'

const TURNS = 2
const ESLINT = [join(import.meta.dirname, 'node_modules/eslint/bin/eslint.js'), '--config', join(import.meta.dirname, 'eslint.config.js'), '--no-inline-config']

/** @param {import('./bench.js').Bench} bench */
export function measure(bench) {
  // ESLint looks only below the current folder.
  process.chdir(bench.corpus)
  const all = readdirSync('.', { recursive: true, encoding: 'utf8' }).filter(path => path.endsWith('.vue'))
  const row = table('Projects', 'Files', 'ESLint', '`check`', 'Ratio', '`stats`', 'Ratio')
  /** @type {(title: string, files: string[]) => void} */
  const compare = (title, files) => {
    const ours = ['check', 'stats'].map(command => () => secondsOf(bench.blocktree, [command, '--json', '--jobs', '1', ...files]))
    const [eslint, ...times] = bestOf(TURNS, () => secondsOf(process.execPath, [...ESLINT, ...files]), ...ours)
    row(title, ms(eslint), ...times.flatMap(time => [ms(time), ratio(eslint, time)]))
  }
  compare(`All ${all.length.toLocaleString('en')}`, all)
  for (const share of [0.25, 0.5, 0.75]) compare('One of them', [all[Math.floor(all.length * share)]])
}
