// Tests the page of `--html` in Chromium.
import assert from 'node:assert/strict'
import { statSync } from 'node:fs'
import { test } from 'node:test'
import { isInView, open, picture, project, texts } from './open.js'

const vue = template => `<template>\n${template}\n</template>\n`
const STALE = '<p v-if="paid" :key="1" class="paid"/><p v-else class="due"/>'
const filler = count => '<p>{{ text }}</p>\n'.repeat(count)
const files = (count, name, text) => Object.fromEntries(Array.from({ length: count }, (_, index) => [`${name}${1000 + index}.vue`, text]))
const scenario = content => ({ cwd: project({ 'a.json': JSON.stringify(content) }) })
const ROW = '<script setup>defineProps(["user"])</script><template><li><b>{{ user.name }}</b><i>{{ user.id }}</i><a :href="user.link">more</a></li></template>'
const list = rows => `<script setup>import Row from './Row.vue'</script>${vue(`<h1>{{ title }}</h1>${'<Row v-for="it in items" :key="it.id" :user="{ name: it.name }"/>'.repeat(rows)}`)}`

test('the overview of stats puts the greatest waste first, and explains its words', async t => {
  const page = await open(t, ['stats'], { cwd: project({ 'A.vue': list(1), 'B.vue': vue(filler(1)), 'C.vue': list(3), 'Row.vue': ROW }) })
  assert.deepEqual(await texts(page, '#rows a'), ['C.vue', 'A.vue', 'B.vue', 'Row.vue'])
  const [most, less, none] = (await texts(page, '#rows td:nth-child(2)')).map(text => Number(text.replaceAll(',', '')))
  assert.ok(most > less && less > 0 && none === 0)
  assert.match(await page.locator('#words').innerText(), /block.*full.*negative/s)
  await picture(page, 'overview')
  await page.getByRole('button', { name: 'File', exact: true }).press('Enter')
  assert.equal((await texts(page, '#rows a'))[0], 'A.vue')
  await page.keyboard.press('Enter')
  assert.equal((await texts(page, '#rows a'))[0], 'Row.vue')
})

test('the overview of check sums up, and filters by verdict and by cause', async t => {
  const cwd = project({
    'Broken.vue': vue('<p v-else/>'),
    'Fine.vue': vue(filler(1)),
    'Stale.vue': vue(STALE),
    'soft/Warned.vue': vue(STALE),
    'soft/blocktree.json': '{ "causes": { "key-equals-branch-key": "warning" } }',
  })
  const page = await open(t, ['check'], { cwd })
  assert.deepEqual(await texts(page, '#kinds button'), ['1 mismatch', '1 error', '1 with warnings', '2 ok'])
  assert.deepEqual(await texts(page, '#rows a'), ['Stale.vue', 'Broken.vue', 'soft/Warned.vue', 'Fine.vue'])
  await picture(page, 'verdicts')
  await page.fill('#filter', 'branch-key')
  assert.deepEqual(await texts(page, '#rows a'), ['Stale.vue', 'soft/Warned.vue'])
  await page.getByRole('button', { name: '1 error' }).click()
  assert.ok(await page.locator('#none').isVisible())
  await page.click('#clear')
  await page.getByRole('link', { name: 'Warned' }).click()
  assert.equal(await page.textContent('article .chip'), 'warning: key-equals-branch-key')
  await page.click('#home')
  await page.getByRole('link', { name: 'Broken' }).click()
  await page.locator('article', { hasText: 'v-else' }).waitFor()
  assert.match((await texts(page, '#source [data-line="2"] mark')).join(''), /v-else/)
})

test('a link names a path, and the way back keeps the order, the filter and the scroll', async t => {
  const all = { ...files(80, 'kept', vue(filler(1))), 'other.vue': vue(STALE) }
  const page = await open(t, ['check'], { cwd: project(all) })
  await page.fill('#filter', 'kept')
  await page.getByRole('button', { name: 'File', exact: true }).dblclick()
  const link = page.getByRole('link', { name: 'kept1010' })
  await link.scrollIntoViewIfNeeded()
  const view = async () => [await texts(page, '#rows a'), await page.inputValue('#filter'), await page.evaluate(() => scrollY)]
  const before = await view()
  assert.ok(before[0][0] === 'kept1079.vue' && before[2] > 500)
  const leaveAndReturn = async back => {
    await link.click()
    await page.locator('#file').waitFor()
    const { hash } = new URL(page.url())
    await back()
    await page.locator('#overview').waitFor()
    assert.deepEqual(await view(), before)
    return hash
  }
  await leaveAndReturn(() => page.goBack())
  const hash = await leaveAndReturn(() => page.click('#home'))

  const again = await open(t, ['check'], { cwd: project({ ...all, 'added.vue': vue(STALE) }), hash })
  assert.equal(await again.textContent('#title'), 'kept1010.vue')
  const without = await open(t, ['check', 'examples'], { hash })
  assert.equal(await without.locator('#notice').innerText(), 'This report has no file kept1010.vue.')
})

for (const width of [1280, 700, 380]) {
  test(`at ${width} px, each "line N" marks its span under a resting pointer, and its card stays in view`, async t => {
    const fault = name => `<div>\n<p v-if="${name}" :key="1" class="${name}"/>\n<p v-else class="no-${name}"/>\n</div>\n${filler(50)}`
    const path = 'packages/accounting/src/components/invoices/InvoiceSummaryPanel.vue'
    const cwd = project({ [path]: vue(filler(50) + ['a', 'b', 'c'].map(fault).join('')), 'B.vue': vue(filler(1)) })
    const page = await open(t, ['check'], { cwd, width })
    const link = page.getByRole('link', { name: path })
    assert.ok((await link.boundingBox()).height < 45, 'the path takes two lines at most')
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width)
    await picture(page, `overview-${width}`)
    await link.click()
    await page.locator('#file').waitFor()
    const buttons = await page.locator('article button').all()
    assert.equal(buttons.length, 6)
    /* oxlint-disable no-await-in-loop -- there is one pointer */
    for (const button of buttons.toReversed()) {
      await button.scrollIntoViewIfNeeded()
      const { x, y } = await button.boundingBox()
      await page.mouse.click(x + 8, y + 8)
      await page.waitForTimeout(150)
      const number = Number((await button.textContent()).replace('line ', ''))
      const marks = page.locator(`#source [data-line="${number}"] mark`)
      const name = 'abc'[Math.floor((number - 53) / 54)]
      const expected = (number - 53) % 54 ? `<p v-else class="no-${name}"/>` : `<p v-if="${name}" :key="1" class="${name}"/>`
      assert.equal((await marks.allTextContents()).join(''), expected)
      assert.equal((await texts(page, '#source .linked')).join(''), expected)
      assert.ok(await isInView(marks))
      assert.ok(await isInView(button))
    }
    /* oxlint-enable no-await-in-loop */
    assert.match((await texts(page, '#source .caption')).join(), /rendered first.*takes over/)
    await picture(page, `line-${width}`)
    await page.locator('#source .line', { hasText: '{{ text }}' }).nth(50).locator('span span').first().hover()
    assert.equal(await page.locator('#source .labelled').count(), 2, 'hovering leaves the marks')
  })
}

test('source, code and tree are linked on hover, and so are patch flags', async t => {
  const page = await open(t, ['stats', 'examples/three-roots.vue'])
  assert.deepEqual(await texts(page, '#tree .flag'), ['block', 'STABLE_FRAGMENT', 'CACHED', 'TEXT', 'PROPS title'])
  await page.locator('#tree [role=treeitem]', { hasText: 'main' }).hover()
  assert.equal((await texts(page, '#source .linked')).join(''), '<main>{{ article }}</main>')
  assert.match((await texts(page, '#code .linked')).join(''), /^_createElementVNode\("main"[^\n]*, 1\)$/)
  await page.locator('#code [data-flags="PROPS"]').hover()
  assert.match(await page.textContent('#tree .linked'), /^footer/)
})

test('a v-for has its own place in the source and in the code', async t => {
  const template = '<ul><li v-for="n in list" :key="n">x</li></ul>'
  const page = await open(t, ['stats', 'a.json'], scenario({ template, states: [{ list: [1, 2] }, { list: [2, 1] }] }))
  assert.deepEqual(await texts(page, '#tree .status'), ['visited', 'changed', 'visited'])
  assert.deepEqual(await texts(page, '#source [data-status="c"]'), ['v-for="n in list"'])
  await page.locator('#code span', { hasText: '_renderList(' }).hover({ position: { x: 30, y: 5 } })
  assert.match(await page.textContent('#tree .linked'), /^v-for/)
})

test('the stepper colours each node, by keyboard', async t => {
  const template = '<div><p>{{ a }}</p><p>{{ b }}</p><p>x</p><hr v-if="c"></div>'
  const page = await open(t, ['stats', 'a.json'], scenario({ template, states: [{ a: 1, b: 1 }, { a: 2 }, { c: true }] }))
  assert.deepEqual(await texts(page, '#tree .status'), ['visited', 'changed', 'visited', 'skipped', 'absent'])
  assert.match(await page.textContent('#change'), /: a changes from 1 to 2/)
  const colours = await page.locator('#tree [role=treeitem]').evaluateAll(rows => rows.map(row => getComputedStyle(row).backgroundColor))
  assert.equal(new Set(colours).size, 4)
  await page.locator('#tree [tabindex="0"]').press('ArrowRight')
  assert.deepEqual(await texts(page, '#tree .status'), ['visited', 'visited', 'visited', 'skipped', 'changed'])
  await page.keyboard.press('ArrowDown')
  assert.deepEqual(await texts(page, '#source .linked'), ['<p>{{ a }}</p>'])
})

test('a finding opens at its step, where the element is stale, in the dark too', async t => {
  const page = await open(t, ['check', 'examples/stale-invoice.vue'], { colorScheme: 'dark' })
  assert.match(await page.textContent('article'), /at step 1, when paid changes from true to false/)
  assert.match(await page.textContent('#change'), /^Step 1 of 1: paid changes from true to false/)
  assert.deepEqual(await texts(page, '#tree .status'), ['visited', 'absent', 'stale'])
  assert.equal(await page.textContent('.expected pre'), '<main><p class="due">Outstanding</p></main>')
  assert.equal(await page.textContent('.actual pre'), '<main><p class="paid">Settled</p></main>')
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), 'rgb(13, 17, 23)')
  await picture(page, 'finding')
})

test('expected and actual open at their difference', async t => {
  const page = await open(t, ['check'], { cwd: project({ 'A.vue': vue(`<div>${filler(90)}${STALE}</div>`) }) })
  assert.deepEqual(await texts(page, '.sides mark'), ['due', 'paid'])
  await page.locator('.sides').scrollIntoViewIfNeeded()
  assert.ok(await isInView(page.locator('.expected mark')))
  assert.ok(await isInView(page.locator('.actual mark')))
})

test('a finding that spans two templates shows both', async t => {
  const page = await open(t, ['check', 'harness/tests/faults/outlet-keys-equal.json'])
  assert.equal(await page.locator('#source section:has(.caption:visible)').count(), 2)
  await picture(page, 'two-files')
})

test('a finding that spans two files marks a line in each, and its step names the click', async t => {
  const cwd = project({
    'App.vue': `<script setup>\nimport { ref } from 'vue'\nimport Total from './Total.vue'\nconst n = ref(1)\n</script>\n${vue('<button @click="n++">More</button><Total :n="n"/>')}`,
    'Total.vue': `<script setup>\nconst props = defineProps(['n'])\nconst total = props.n * 2\n</script>\n${vue('<p>{{ total }}</p>')}`,
  })
  const page = await open(t, ['check', 'Total.vue'], { cwd })
  assert.deepEqual(await texts(page, '#source section:has(.caption:visible) h2'), ['Total.vue', 'App.vue'])
  assert.ok(await isInView(page.locator('#source mark', { hasText: 'total = ' })))
  assert.ok(await isInView(page.locator('#source mark', { hasText: 'n++' })))
  assert.match(await page.textContent('#change'), /^Step 1 of 1: "More" .* is clicked/)
})

test('advice moves the stepper to its update, and leads to its node', async t => {
  const page = await open(t, ['stats', 'examples/slow-list.vue'])
  await page.locator('#step').press('Home')
  await page.getByRole('button', { name: 'line 16' }).click()
  const change = (await page.textContent('#change')).match(/: (.*?)\. Vue/)[1]
  assert.ok((await page.textContent('article')).includes(`when ${change}`))
  assert.match(await page.textContent('#tree .linked'), /^ProductRow/)
  await picture(page, 'report')
})

test('a report on many files holds a row for each, and the source of those with a message', async t => {
  const page = await open(t, ['check'], { cwd: project({ ...files(1100, 'a', vue('<p>{{ a }}</p>')), 'z.vue': vue(STALE) }) })
  assert.ok(statSync(new URL(page.url())).size < 150_000)
  assert.equal(await page.locator('#rows tr').count(), 500)
  await page.getByRole('link', { name: 'a1000.vue' }).click()
  await page.locator('#notice', { hasText: 'Nothing was reported on a1000.vue' }).waitFor()
  await page.getByRole('link', { name: 'z.vue' }).click()
  await page.locator('#source mark').first().waitFor()
})

test('template text stays text', async t => {
  const markup = '</script><!--<script><img src=x onerror="document.title=1">'
  const template = `<p v-if="a" :key="1" title='${markup}'>日本語 😀</p><p v-else/>`
  const page = await open(t, ['check', '<b>.html'], { cwd: project({ '<b>.html': template }) })
  assert.deepEqual(await texts(page, '#source .line'), [template])
  assert.equal(await page.textContent('#title'), '<b>.html')
  assert.ok((await page.textContent('.actual pre')).includes('</script><!--<script><img'))
  assert.equal(await page.locator('img, #title b').count(), 0)
  assert.equal(await page.title(), 'blocktree check')
})
