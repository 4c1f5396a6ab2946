// Comparisons on generated templates.
import { compileTexts } from './blocktree.js'
import { Tally, difference } from './compare.js'
import { assets } from './random/assets.js'
import { damage, damagedCode } from './random/damage.js'
import { randomFlags } from './random/flags.js'
import { pieces } from './random/pieces.js'
import { Random } from './random/random.js'
import { Templates } from './random/template.js'
import { vueCompiler } from './vue.js'

/**
 * @typedef {object} Campaign
 * @property {(random: Random) => string[]} flags
 * @property {(random: Random, template: () => string) => string} [text] what to compile, if not a random template
 * @property {boolean} [isVue] the text is a .vue file
 */

const eitherBuild = (/** @type {Random} */ random) => [...(random.chance(0.5) ? ['--dev'] : []), ...(random.chance(0.2) ? ['--ts'] : [])]

/** @type {Record<string, Campaign>} */
export const CAMPAIGNS = {
  random: { flags: eitherBuild },
  damaged: { flags: eitherBuild, text: (random, template) => damage(random, template(), template()) },
  javascript: { flags: eitherBuild, text: damagedCode },
  pieces: { flags: eitherBuild, text: pieces },
  options: { flags: randomFlags },
  assets: { flags: random => [...(random.chance(0.5) ? ['--dev'] : []), ...random.pick([[], ['--inline'], ['--no-hoist-static'], ['--emit', 'ssr']])], text: assets, isVue: true },
  ssr: { flags: random => ['--emit', 'ssr', ...(random.chance(0.5) ? randomFlags(random) : eitherBuild(random))] },
}

const BATCH_SIZE = 100

/**
 * Compares `count` templates. Each batch has flags of its own.
 * @param {Campaign} campaign
 * @param {number} count
 * @param {number} seed
 */
export function runCampaign(campaign, count, seed) {
  const random = new Random(seed)
  const tally = new Tally()
  while (tally.total < count) {
    const flags = campaign.flags(random)
    const at = flags.indexOf('--delimiters')
    const template = () => new Templates(random, at < 0 ? undefined : flags.slice(at + 1, at + 3)).template()
    const make = () => campaign.text?.(random, template) ?? template()
    const texts = Array.from({ length: Math.min(BATCH_SIZE, count - tally.total) }, make)
    const vue = vueCompiler(flags)
    for (const [index, actual] of compileTexts(texts, ['--exact', ...flags], campaign.isVue ? 'vue' : 'html').entries()) {
      tally.add(JSON.stringify({ template: texts[index], flags }), vue(texts[index], campaign.isVue ? `/${index}.vue` : undefined), actual)
    }
  }
  return tally
}

/** How many more diagnostics Vue gives than we do. @param {string} found */
function surplus(found) {
  const [, expected, actual] = found.split('\n').map(line => line.split(/error|warning/).length)
  return expected - actual
}

/**
 * Cuts pieces out of a template that differs for as long as it still does.
 * @param {{ template: string, flags: string[] }} found
 */
export function shrink({ template, flags }) {
  const vue = vueCompiler(flags)
  /** @type {(texts: string[]) => (string | undefined)[]} */
  const differences = texts => compileTexts(texts, ['--exact', ...flags]).map((actual, index) => difference(vue(texts[index]), actual))
  const kind = (/** @type {string | undefined} */ found) => found && `${found.split('\n')[0]} ${found.startsWith('diag') && surplus(found)}`
  const wanted = kind(differences([template])[0])
  let pieces = template.match(/<\/?[\w-]+|[\w-]+|\s+|[^]/gu) ?? []
  for (let size = pieces.length >> 1; size > 0; ) {
    const step = Math.max(1, size >> 2)
    const cuts = Array.from({ length: Math.ceil(pieces.length / step) }, (_, index) => pieces.toSpliced(index * step, size))
    const hit = differences(cuts.map(cut => cut.join(''))).findIndex(found => kind(found) === wanted)
    if (hit < 0) size = Math.floor(size * 0.7)
    else pieces = cuts[hit]
  }
  return { template: pieces.join(''), flags, difference: differences([pieces.join('')])[0] }
}
