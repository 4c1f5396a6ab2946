import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync, readdirSync, realpathSync } from 'node:fs'
import { SourceMap } from 'node:module'
import { join } from 'node:path'
import { after, test } from 'node:test'
import vue from '@vitejs/plugin-vue'
import { chromium } from 'playwright-core'
import { build, createLogger, createServer, preview } from 'vite'
import * as sfc from 'vue/compiler-sfc'
import { blocktree, repository, write } from './project.js'

const browser = await chromium.launch({ executablePath: execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim() })
after(() => browser.close())

const HOST = { host: '127.0.0.1', port: 0 }
const MAIN = {
  'index.html': '<link rel="icon" href="data:,"><div id="app"></div><script type="module" src="/main.js"></script>',
  'main.js': "import { createApp } from 'vue'; import App from './App.vue'; createApp(App).mount('#app')",
}

/** Vite's config, and in `said` what the plugin warns of. Without `ours`, the plugin is left out. */
function config(root, ours, vueOptions) {
  const said = []
  const customLogger = { ...createLogger('silent'), warn: line => line.startsWith('[blocktree]') && said.push(line) }
  return { root, said, customLogger, configFile: false, logLevel: 'silent', plugins: [vue(vueOptions), ours && blocktree.plugin(ours)], server: HOST, preview: HOST }
}

/** Vite sets NODE_ENV only once. Vue's parser keeps its trees, which an earlier compile has changed. */
function start(environment) {
  process.env.NODE_ENV = environment
  sfc.parseCache.clear()
}

async function open(server) {
  const page = await browser.newPage()
  const complaints = []
  page.on('console', line => ['warning', 'error'].includes(line.type()) && complaints.push(line.text()))
  page.on('pageerror', error => complaints.push(error.message))
  await page.goto(server.resolvedUrls.local[0])
  return { page, complaints }
}

for (const [name, ssr] of [['browser', false], ['server', true]]) {
  test(`exact mode builds the same bundle of whole packages for a ${name}`, async () => {
    const corpus = realpathSync(join(repository, 'corpus'))
    const packages = readdirSync(corpus).filter(it => /^(buefy|primevue|vitepress)-/.test(it))
    const files = packages.flatMap(it => readdirSync(join(corpus, it), { recursive: true }).filter(path => path.endsWith('.vue') && !path.startsWith('template/')).map(path => join(corpus, it, path)))
    assert.ok(packages.length === 3 && files.length > 400)
    const root = write(`corpus-${name}`, { 'main.js': files.map((path, index) => `export { default as C${index} } from ${JSON.stringify(path)}`).join('\n') })
    const bundle = async ours => {
      start('production')
      const options = config(root, ours)
      const rolldownOptions = { input: join(root, 'main.js'), preserveEntrySignatures: 'strict', external: id => !/\.vue\b|main\.js|plugin-vue/.test(id) || /^[@\w]/.test(id) }
      const { output } = await build({ ...options, oxc: { tsconfig: false }, build: { ssr, write: false, minify: false, cssMinify: false, rolldownOptions } })
      assert.deepEqual(options.said, [])
      return output.map(file => file.code ?? file.source).join('\n')
    }
    const vues = await bundle()
    assert.ok(vues === (await bundle({ exact: true })))
    assert.equal(vues === (await bundle({})), ssr)
  })
}

for (const [name, right] of [['constant-loop-crashes', '**1**2**4'], ['constant-loop-goes-stale', 'Home 2']]) {
  test(`${name} goes wrong without the plugin, and is right with it`, async () => {
    const root = write(name, { ...MAIN, 'App.vue': readFileSync(join(import.meta.dirname, `${name}.vue`)) })
    const play = async ours => {
      start('production')
      await build(config(root, ours))
      const server = await preview(config(root, ours))
      const { page, complaints } = await open(server)
      await page.click('button')
      await page.click('button')
      const text = await page.innerText('#app')
      await Promise.all([page.close(), server.close()])
      return { text, complaints }
    }
    assert.notEqual((await play()).text, right)
    assert.deepEqual(await play({}), { text: right, complaints: [] })
  })
}

const INVOICE = `<script setup>
import { ref } from 'vue'
const paid = ref(true)
const rows = ref([1, 2])
</script>

<template>
  <button @click="paid = !paid">Pay</button>
  <p v-if="paid" :key="1">Settled</p>
  <p v-else>Outstanding</p>
  <i v-for="row in rows"><b v-once>{{ row }}</b></i>
  <img src="./dot.svg">
</template>

<style scoped>p { color: red }</style>
`
const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="3" height="3"/>'

test('an edit hot-reloads, and the source map leads to the file', async context => {
  start('development')
  const root = write('hot', { ...MAIN, 'App.vue': INVOICE, 'dot.svg': DOT })
  const options = config(root, {})
  const server = await (await createServer(options)).listen()
  context.after(() => server.close())
  const { page, complaints } = await open(server)
  await page.click('button')
  await page.getByText('Outstanding').waitFor()
  assert.deepEqual(await page.locator('b').allInnerTexts(), ['1', '2'])
  write('hot', { 'App.vue': INVOICE.replace('Outstanding', 'Overdue') })
  // After a reload of the page it would be settled again.
  await page.getByText('Overdue').waitFor()
  assert.equal(await page.locator('img').evaluate(image => image.naturalWidth), 3)
  assert.deepEqual([complaints, options.said], [[], []])

  const { code, map } = await server.transformRequest('/App.vue')
  const before = code.slice(0, code.indexOf('$setup.rows')).split('\n')
  const { originalLine, originalColumn } = new SourceMap(map).findEntry(before.length - 1, before.at(-1).length)
  assert.match(INVOICE.split('\n')[originalLine].slice(originalColumn), /^rows"/)
})

test('a page from the server hydrates with no warning', async context => {
  start('development')
  const still = '<template><hr id="a"><hr id="b"><hr id="c"><hr id="d"><hr id="e"></template>'
  const app = INVOICE.replace('const paid', "import Still from './Still.vue'\nconst paid").replace('<img', '<Still/><img').replace(' v-once', '')
  const root = write('hydrate', { 'main.js': MAIN['main.js'].replaceAll('createApp', 'createSSRApp'), 'App.vue': app, 'Still.vue': still, 'dot.svg': DOT })
  write('hydrate', { 'server.js': "import { createSSRApp } from 'vue'; import { renderToString } from 'vue/server-renderer'; import App from './App.vue'; export default await renderToString(createSSRApp(App))" })
  const options = config(root, {})
  const server = await (await createServer(options)).listen()
  context.after(() => server.close())
  const html = (await server.ssrLoadModule('/server.js')).default
  assert.match(html, /Settled/)
  write('hydrate', { 'index.html': MAIN['index.html'].replace('></div>', `>${html}</div>`) })
  const { page, complaints } = await open(server)
  await page.click('button')
  await page.getByText('Outstanding').waitFor()
  assert.deepEqual([complaints, options.said], [[], []])
})

test('what blocktree cannot do goes to Vue, and that is said once', async () => {
  const root = write('fallback', { ...MAIN, 'App.vue': "<script setup>import Child from './Child.vue'</script><template><Child/>one</template>", 'Child.vue': '<template><p>one</p></template>' })
  const shout = node => void (node.type === 2 && (node.content = node.content.toUpperCase()))
  for (const [vueOptions, reason, text] of [
    [{ template: { compilerOptions: { nodeTransforms: [shout] } } }, /nodeTransforms/, /ONE.*ONE/s],
    [{ compiler: { ...sfc, version: '3.4.38' } }, /Vue 3\.4\.38/, /one.*one/s],
  ]) {
    start('production')
    const options = config(root, {}, vueOptions)
    // oxlint-disable-next-line no-await-in-loop -- the builds share Vue's caches
    const { output } = await build({ ...options, build: { write: false, rolldownOptions: { external: ['vue'] } } })
    assert.match(output[0].code, text)
    assert.equal(options.said.length, 1)
    assert.match(options.said[0], reason)
  }
})

test("an error in a template gets Vue's report", async () => {
  start('production')
  const options = config(write('error', { ...MAIN, 'App.vue': '<template>\n<p v-else/></template>' }), {})
  await assert.rejects(build(options), /no adjacent v-if/)
  assert.deepEqual(options.said, [])
})
