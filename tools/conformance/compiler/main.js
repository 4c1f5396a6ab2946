#!/usr/bin/env node
// Compares the compiler with real Vue, and fails unless the result is the committed report and the
// fixtures hold Vue's output. With --update it writes both.
import { existsSync, readFileSync, readdirSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { compileTexts, root } from './blocktree.js'
import { CAMPAIGNS, runCampaign } from './campaigns.js'
import { Tally } from './compare.js'
import { MATRIX, compareBindings, compareCorpus, readCorpus } from './corpus.js'
import { expectedFixtures } from './fixtures.js'
import { checkSourceMaps } from './source-maps.js'
import { version, vueCompiler } from './vue.js'

const COUNTS = { random: 8000, damaged: 4000, javascript: 4000, pieces: 4000, options: 4000, assets: 2000, ssr: 4000 }
const SEED = 1

const lines = [`The compiler beside Vue ${version}. \`npm --prefix tools run conformance:compiler -- --update\` writes this file.`]

/** @type {(heading: string, tallies: [string, Tally][]) => void} */
function section(heading, tallies) {
  lines.push('', heading, '  templates   same  with errors  Vue throws')
  for (const [label, { total, refused, crashed, differing }] of tallies) {
    const counts = [total, total - differing.length, refused, crashed].map((count, index) => String(count).padStart([11, 7, 13, 12][index]))
    lines.push(`${counts.join('')}  ${label}`, ...differing.map(({ name }) => `    differs: ${name}`))
    for (const { name, difference } of differing) console.log(`${label}: ${name}: ${difference}`)
  }
}

/** The templates of the scenarios. They come and go, so the report gives no count of them. */
function compareCases() {
  const folder = join(root, 'harness/tests/cases')
  const names = readdirSync(folder).filter(name => name.endsWith('.json'))
  const templates = names.flatMap(name => {
    const scenario = JSON.parse(readFileSync(join(folder, name), 'utf8'))
    return [scenario, ...Object.values(scenario.components ?? {})].filter(it => it.template).map(it => [name, it.template])
  })
  const tally = new Tally()
  for (const flags of [[], ['--dev'], ['--emit', 'ssr']]) {
    const results = compileTexts(templates.map(([, template]) => template), ['--exact', ...flags])
    for (const [index, [name, template]] of templates.entries()) tally.add(`${name} ${flags.join(' ')}`, vueCompiler(flags)(template), results[index])
  }
  lines.push('', `Templates of harness/tests/cases, in both builds and for servers: ${tally.differing.length} differ`)
  lines.push(...tally.differing.map(({ name }) => `    differs: ${name}`))
}

if (!existsSync(join(root, 'corpus'))) throw new Error('there is no corpus: run tools/fetch-corpus.sh')
const corpus = readCorpus(join(root, 'corpus'))
section('The corpus', [['--emit bindings', compareBindings(corpus)], ...MATRIX.map(row => [row || '(no flags)', compareCorpus(corpus, row)])])
section(`Generated templates, seed ${SEED}`, Object.entries(COUNTS).map(([name, count]) => [name, runCampaign(CAMPAIGNS[name], count, SEED)]))
compareCases()
lines.push('', 'Source maps of the corpus')
for (const target of ['js', 'ssr']) {
  const { identifiers, misplaced } = checkSourceMaps(corpus, ['--emit', target])
  lines.push(`  ${target}: ${identifiers} identifiers, ${misplaced.length} misplaced`, ...misplaced.map(name => `    misplaced: ${name}`))
}

for (const [path, text] of [[join(import.meta.dirname, 'report.txt'), `${lines.join('\n')}\n`], ...expectedFixtures()]) {
  const committed = existsSync(path) ? readFileSync(path, 'utf8') : ''
  if (process.argv.includes('--update')) writeFileSync(path, text)
  else if (committed !== text) {
    const [before, after] = [committed.split('\n'), text.split('\n')]
    const changes = [...before.filter(line => !after.includes(line)).map(line => `- ${line}`), ...after.filter(line => !before.includes(line)).map(line => `+ ${line}`)]
    console.error(`${relative(root, path)} is out of date:\n${changes.join('\n')}`)
    process.exitCode = 1
  }
}
if (!process.exitCode) console.log(lines.join('\n'))
