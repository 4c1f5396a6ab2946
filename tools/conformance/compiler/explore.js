#!/usr/bin/env node
// Looks for differences from Vue beyond the committed report, and prints each one shrunk.
//
//   explore.js random|damaged|javascript|pieces|options|assets|ssr [COUNT] [SEED]
//   explore.js FOLDER [FLAGS]...           its .vue files, under each set of flags, or else the whole option matrix
import { CAMPAIGNS, runCampaign, shrink } from './campaigns.js'
import { MATRIX, compareBindings, compareCorpus, readCorpus } from './corpus.js'

const MOST_SHOWN = Number(process.env.SHOW ?? 10)
const [subject, count = 10000, seed = 1] = process.argv.slice(2)

/** @type {(label: string, tally: import('./compare.js').Tally, describe: (found: any) => string) => void} */
function print(label, { total, refused, crashed, differing }, describe) {
  for (const found of differing.toSorted((a, b) => a.name.length - b.name.length).slice(0, MOST_SHOWN)) console.log(describe(found))
  console.log(`${label}: ${total} templates, ${differing.length} differ; Vue reports errors in ${refused} and throws on ${crashed}`)
  if (differing.length > 0) process.exitCode = 1
}

if (subject in CAMPAIGNS) {
  print(subject, runCampaign(CAMPAIGNS[subject], Number(count), Number(seed)), ({ name, difference: whole }) => {
    if (CAMPAIGNS[subject].isVue) return `${name}\n  ${whole}`
    const { template, flags, difference } = shrink(JSON.parse(name))
    return `${JSON.stringify(template)} ${flags.join(' ')}\n  ${difference}`
  })
} else {
  const corpus = readCorpus(subject)
  const describe = (/** @type {any} */ found) => `${found.name}: ${found.difference}`
  print('bindings', compareBindings(corpus), describe)
  const rows = process.argv.length > 3 ? process.argv.slice(3) : MATRIX
  for (const row of rows) print(row || 'default', compareCorpus(corpus, row), describe)
}
