// Asks Chromium what jsdom does not know.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/**
 * What a function gives in a page. It waits, so that a setter of jsdom can call it.
 * @template A, R
 * @param {(argument: A) => R} work
 * @param {A} argument
 * @returns {R}
 */
export function inChromium(work, argument) {
  const call = `(${work})(JSON.parse(decodeURIComponent("${encodeURIComponent(JSON.stringify(argument))}")))`
  const page = `<!doctype html><body><script>document.body.textContent = encodeURIComponent(JSON.stringify(${call}))</script>`
  const profile = mkdtempSync(join(tmpdir(), 'blocktree-'))
  const flags = ['--headless', '--no-sandbox', '--disable-background-networking', `--user-data-dir=${profile}`, '--dump-dom']
  try {
    const html = execFileSync(process.env.CHROMIUM ?? 'chromium', [...flags, `data:text/html,${encodeURIComponent(page)}`], { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26 })
    return JSON.parse(decodeURIComponent(/<body>([^<]*)/.exec(html)[1]))
  } finally {
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 })
  }
}
