#!/usr/bin/env node
// Prints the tables of docs/performance.md: all of them, or those of the sections that are named.
//
//   npm ci --prefix tools && npm ci --prefix tools/peers && tools/fetch-corpus.sh
//   node tools/peers/speed.js [compile] [runtime] [projects] [features] [growth] [--profile NAME] [--corpus FOLDER]
import { execFileSync } from 'node:child_process'
import { cpus } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { root } from '../conformance/compiler/blocktree.js'
import { Bench } from './bench.js'

const SECTIONS = ['compile', 'runtime', 'projects', 'features', 'growth']

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { profile: { type: 'string', default: 'release' }, corpus: { type: 'string', default: join(root, 'corpus') } },
})
const unknown = positionals.find(name => !SECTIONS.includes(name))
if (unknown) {
  console.error(`"${unknown}" is none of ${SECTIONS.join(', ')}`)
  process.exit(2)
}

const names = positionals.length > 0 ? positionals : SECTIONS
if (names.length > 1) {
  // Each gets a process of its own, so that Vue is not slowed by the heap that an earlier one leaves.
  const flags = ['--profile', values.profile, '--corpus', values.corpus]
  for (const name of names) execFileSync(process.execPath, [import.meta.filename, name, ...flags], { stdio: 'inherit' })
} else {
  const bench = new Bench(values.profile, resolve(values.corpus))
  console.log(`\n# ${names[0]}: ${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, the ${values.profile} profile`)
  await (await import(`./${names[0]}.js`)).measure(bench)
}
process.exit()
