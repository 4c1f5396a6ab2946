#!/usr/bin/env node
// Prints the tables of docs/performance.md: all of them, or those of the sections that are named.
//
//   npm ci --prefix tools && npm ci --prefix tools/peers && tools/fetch-corpus.sh
//   node tools/peers/speed.js [compile] [runtime] [features] [growth] [--profile NAME] [--corpus FOLDER]
import { cpus } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { root } from '../conformance/compiler/blocktree.js'
import { Bench } from './bench.js'

const SECTIONS = ['compile', 'runtime', 'features', 'growth']

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { profile: { type: 'string', default: 'release' }, corpus: { type: 'string', default: join(root, 'corpus') } },
})
const unknown = positionals.find(name => !SECTIONS.includes(name))
if (unknown) {
  console.error(`"${unknown}" is none of ${SECTIONS.join(', ')}`)
  process.exit(2)
}

const bench = new Bench(values.profile, resolve(values.corpus))
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}, the ${values.profile} profile`)
for (const name of positionals.length > 0 ? positionals : SECTIONS) {
  await (await import(`./${name}.js`)).measure(bench)
}
process.exit()
