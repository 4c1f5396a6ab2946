// Builds each app in harness/tests/apps as a production build does, and plays its steps.json in real Vue. An app has to
// go wrong if a comment marks a bug in it, and not otherwise. Each finding's scenario has to replay too.
//
//   node apps.js
//
// A step is {"click": SELECTOR}, {"input": SELECTOR, "value": TEXT} or {}. Its "expect" is JavaScript that is true on a
// right page. It may use $, $$, text(SELECTOR) and texts(SELECTOR).

import { mkdtempSync, readFileSync, readdirSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'

import { blocktree, repository } from './blocktree.js'
import { document, forgetVue, loadVue, window } from './browser.js'
import { confirm } from './judge.js'
import { Tally } from './tally.js'

const require = createRequire(import.meta.url)
const { compileScript, compileTemplate, parse } = require('@vue/compiler-sfc')
const { transform } = require('sucrase')

/** The component of a .vue file. @param {string} filename */
function build(filename) {
  const { descriptor } = parse(readFileSync(filename, 'utf8'), { filename })
  const [id, inlineTemplate] = ['app', Boolean(descriptor.scriptSetup)]
  const script = (descriptor.script || inlineTemplate) && compileScript(descriptor, { id, isProd: true, inlineTemplate })
  const run = code => {
    const exports = {}
    const load = name => (name === 'vue' ? loadVue() : build(join(dirname(filename), name)))
    new Function('exports', 'require', transform(code, { transforms: ['typescript', 'imports'] }).code)(exports, load)
    return exports
  }
  const component = script ? run(script.content).default : {}
  if (inlineTemplate) return component
  const compilerOptions = { bindingMetadata: script?.bindings }
  return { ...component, ...run(compileTemplate({ id, filename, source: descriptor.template.content, isProd: true, compilerOptions }).code) }
}

const $ = selector => document.querySelector(selector)
const $$ = selector => [...document.querySelectorAll(selector)]
const text = selector => $(selector)?.textContent.trim()
const texts = selector => $$(selector).map(element => element.textContent.trim()).join()

/** @param {string} folder */
async function goesWrong(folder) {
  forgetVue()
  document.body.innerHTML = '<div id="app"></div>'
  let hasThrown = false
  const app = loadVue().createApp(build(join(folder, 'App.vue')))
  app.config.errorHandler = () => (hasThrown = true)
  app.mount('#app')
  for (const { click, input, value, expect = 'true' } of JSON.parse(readFileSync(join(folder, 'steps.json'), 'utf8'))) {
    const element = (click ?? input) && $(click ?? input)
    element?.focus()
    if (click) element.click()
    if (input) Object.assign(element, { value }).dispatchEvent(new window.Event('input', { bubbles: true }))
    // oxlint-disable-next-line no-await-in-loop -- the steps follow one another
    await new Promise(done => setTimeout(done, 5))
    if (hasThrown || !new Function('$', '$$', 'text', 'texts', `return ${expect}`)($, $$, text, texts)) return true
  }
  return false
}

const apps = join(repository, 'harness/tests/apps')
const played = new Tally()
for (const name of readdirSync(apps)) {
  const hasBug = readdirSync(join(apps, name)).some(file => / (bug|warning): /.test(readFileSync(join(apps, name, file), 'utf8')))
  // oxlint-disable-next-line no-await-in-loop -- there is one document
  if ((await goesWrong(join(apps, name))) === hasBug) played.count('same')
  else played.differ(name, hasBug ? 'a wrong page' : 'a right page', 'the other')
}
played.report('Apps in real Vue')

const saved = mkdtempSync(join(tmpdir(), 'blocktree-'))
const replays = new Tally()
for (const { path, findings, warnings = [] } of blocktree(['check', apps, '--out', saved])) {
  for (const finding of [...findings, ...warnings]) {
    // oxlint-disable-next-line no-await-in-loop -- there is one document
    if (await confirm(JSON.parse(readFileSync(finding.saved, 'utf8')), finding)) replays.count('same')
    else replays.differ(path, `no such difference at step ${finding.step}`, finding.cause)
  }
}
replays.report('Their findings in real Vue')
rmSync(saved, { recursive: true })
