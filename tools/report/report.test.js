// Tests the page of `--html` in Chromium, which is found on PATH or in the environment variable CHROMIUM.
// With SCREENSHOTS set to a folder, it also saves pictures there.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join, resolve } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

const repository = fileURLToPath(new URL('../..', import.meta.url))
const binary = resolve(repository, process.env.BLOCKTREE ?? 'target/quick/blocktree')
const folder = mkdtempSync(join(tmpdir(), 'blocktree-'))
const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map(dir => join(dir, 'chromium')).find(existsSync)
const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] })
after(async () => {
  await browser.close()
  rmSync(folder, { recursive: true })
})

/** Opens the report of a command. The test fails if the page throws or asks for anything but itself. */
async function open(t, args, colorScheme = 'light') {
  const file = join(folder, 'report.html')
  spawnSync(binary, [...args, '--html', file], { cwd: repository })
  const page = await browser.newPage({ colorScheme, viewport: { width: 1280, height: 640 } })
  const surprises = []
  page.on('pageerror', error => surprises.push(error.message))
  page.on('request', request => request.url().startsWith(pathToFileURL(file)) || surprises.push(request.url()))
  t.after(() => assert.deepEqual(surprises, []))
  await page.goto(pathToFileURL(file).href)
  return page
}

const texts = (page, selector) => page.locator(selector).allTextContents()
const picture = (page, name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true })

function save(name, content) {
  writeFileSync(join(folder, name), content)
  return join(folder, name)
}

test('the overview sorts and filters, by keyboard', async t => {
  const page = await open(t, ['stats', 'examples'])
  const shares = (await texts(page, '#rows td:nth-child(2)')).map(text => parseInt(text))
  assert.deepEqual(shares, shares.toSorted((a, b) => a - b))
  await picture(page, 'overview')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Tab')
  await page.keyboard.press('Enter')
  assert.equal((await texts(page, '#rows a'))[0], 'examples/profile.vue')
  await page.keyboard.press('Enter')
  assert.equal((await texts(page, '#rows a'))[0], 'examples/todo-list.vue')
  await page.keyboard.press('Shift+Tab')
  await page.keyboard.type('roots')
  await page.locator('#rows a').press('Enter')
  await page.locator('#file').waitFor()
  assert.equal(await page.textContent('#title'), 'examples/three-roots.vue')
  await page.goBack()
  await page.locator('#overview').waitFor()
})

test('source, code and tree are linked on hover, with flags by name', async t => {
  const page = await open(t, ['stats', 'examples/three-roots.vue'])
  assert.deepEqual(await texts(page, '#tree .flag'), ['block', 'STABLE_FRAGMENT', 'CACHED', 'TEXT', 'PROPS title'])
  await page.locator('#tree [role=treeitem]', { hasText: 'main' }).hover()
  assert.deepEqual(await texts(page, '#source .linked'), ['<main>{{ article }}</main>'])
  assert.match((await texts(page, '#code .linked')).join(), /^ *_createElementVNode\("main"[^\n]*$/)
  await page.locator('#code span', { hasText: '"footer"' }).hover()
  assert.match(await page.textContent('#tree .linked'), /^footer/)
  await page.locator('#source span', { hasText: '<header>' }).hover()
  assert.match(await page.textContent('#code .linked'), /_cache\[0\]/)
})

test('the stepper colours each node, by keyboard', async t => {
  const template = '<div><p>{{ a }}</p><p>{{ b }}</p><p>x</p><hr v-if="c"></div>'
  const page = await open(t, ['stats', save('steps.json', JSON.stringify({ template, states: [{ a: 1, b: 1 }, { a: 2 }, { c: true }] }))])
  assert.deepEqual(await texts(page, '#tree .fate'), ['visited', 'changed', 'visited', 'skipped', 'absent'])
  assert.match(await page.textContent('#change'), /: a changes from 1 to 2/)
  const colours = await page.locator('#tree [role=treeitem]').evaluateAll(rows => rows.map(row => getComputedStyle(row).backgroundColor))
  assert.equal(new Set(colours).size, 4)
  await page.locator('#tree [tabindex="0"]').press('ArrowRight')
  assert.deepEqual(await texts(page, '#tree .fate'), ['visited', 'visited', 'visited', 'skipped', 'changed'])
  await page.keyboard.press('ArrowDown')
  assert.deepEqual(await texts(page, '#source .linked'), ['<p>{{ a }}</p>'])
})

test('a finding shows expected beside actual, in the dark too', async t => {
  const page = await open(t, ['check', 'examples/stale-invoice.vue'], 'dark')
  assert.equal(await page.textContent('.expected pre'), '<main><p class="due">Outstanding</p></main>')
  assert.equal(await page.textContent('.actual pre'), '<main><p class="paid">Settled</p></main>')
  const [left, right] = await Promise.all(['.expected', '.actual'].map(side => page.locator(side).boundingBox()))
  assert.ok(left.y === right.y && left.x < right.x)
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), 'rgb(13, 17, 23)')
  await picture(page, 'finding')
})

test('advice leads to its node', async t => {
  const page = await open(t, ['stats', 'examples/slow-list.vue'])
  await page.locator('#step').press('End')
  await picture(page, 'report')
  await page.getByRole('button', { name: 'line 14' }).click()
  assert.match(await page.textContent('#tree .linked'), /^ProductRow/)
})

test('template text stays text', async t => {
  const markup = '</script><!--<script><img src=x onerror="document.title=1">'
  const template = `<p v-if="a" :key="1" title='${markup}'>日本語 😀</p><p v-else/>`
  const page = await open(t, ['check', save('<b>.html', template)])
  assert.equal(await page.textContent('#source'), template)
  assert.ok((await page.textContent('#title')).endsWith('<b>.html'))
  assert.ok((await page.textContent('.actual pre')).includes('</script><!--<script><img'))
  assert.equal(await page.locator('img, #title b').count(), 0)
  assert.equal(await page.title(), 'blocktree check')
})
