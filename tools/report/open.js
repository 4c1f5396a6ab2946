// Opens the page of `--html` in Chromium, which is found on PATH or in the environment variable CHROMIUM.
// With SCREENSHOTS set to a folder, `picture` saves pictures there.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, resolve } from 'node:path'
import { after } from 'node:test'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

export const repository = fileURLToPath(new URL('../..', import.meta.url))
const binary = resolve(repository, process.env.BLOCKTREE ?? 'target/quick/blocktree')
const root = mkdtempSync(join(tmpdir(), 'blocktree-'))
const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map(dir => join(dir, 'chromium')).find(existsSync)
const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] })
after(async () => {
  await browser.close()
  rmSync(root, { recursive: true })
})

/** A new folder with these files. @param {Record<string, string>} files */
export function project(files) {
  const folder = mkdtempSync(join(root, 'project-'))
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

/**
 * Opens the report of a command. The test fails if the page throws or asks for anything but itself.
 * @param {import('node:test').TestContext} t
 * @param {string[]} args
 * @param {{ cwd?: string, width?: number, colorScheme?: 'light' | 'dark', hash?: string }} options
 */
export async function open(t, args, { cwd = repository, width = 1280, colorScheme = 'light', hash = '' } = {}) {
  const file = join(project({}), 'report.html')
  spawnSync(binary, [...args, '--html', file], { cwd, stdio: 'ignore' })
  const page = await browser.newPage({ colorScheme, viewport: { width, height: 640 } })
  page.setDefaultTimeout(10_000)
  const surprises = []
  page.on('pageerror', error => surprises.push(error.message))
  page.on('request', request => request.url().startsWith(pathToFileURL(file)) || surprises.push(request.url()))
  t.after(() => assert.deepEqual(surprises, []))
  await page.goto(pathToFileURL(file).href + hash)
  await page.locator('main:visible').waitFor()
  return page
}

/** @param {import('playwright-core').Page} page @param {string} selector */
export const texts = (page, selector) => page.locator(selector).allTextContents()

/** @param {import('playwright-core').Page} page @param {string} name */
export const picture = (page, name) => process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) })

/** Whether an element's start can be seen without scrolling. @param {import('playwright-core').Locator} locator */
export const isInView = locator =>
  locator.first().evaluate(target => {
    const { left, top } = target.getClientRects()[0] ?? { left: -9, top: -9 }
    return target.contains(document.elementFromPoint(left + 2, top + 4))
  })
