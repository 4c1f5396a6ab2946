// Checks the corpus, replays each finding in real Vue, and checks it again with Vue's own output read back.
//
//   node corpus.js
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { blocktree, repository } from './blocktree.js'
import { keepCssAsWritten } from './browser.js'
import { confirm } from './judge.js'
import { Tally } from './tally.js'

keepCssAsWritten()
const tools = join(repository, 'tools')
const folder = mkdtempSync(join(tmpdir(), 'blocktree-'))
const check = (...args) => blocktree(['check', '../corpus', ...args], tools).filter(report => !report.skipped)
const reports = check('--out', folder)

const judged = reports.filter(({ verdict }) => verdict === 'ok' || verdict === 'mismatch')
console.log(`Corpus: ${judged.length} of ${reports.length} templates are judged`)
if (judged.length < reports.length) process.exitCode = 1

const replays = new Tally()
for (const { path, findings, warnings = [] } of reports) {
  for (const finding of [...findings, ...warnings]) {
    // oxlint-disable-next-line no-await-in-loop -- there is one document
    if (await confirm(JSON.parse(readFileSync(finding.saved, 'utf8')), finding)) replays.count('same')
    else replays.differ(path, `no such difference at step ${finding.step}`, finding.cause)
  }
}
replays.report('Findings in real Vue')
rmSync(folder, { recursive: true })

const readBack = new Tally()
for (const { path, verdict, findings } of check('--compiler', 'node adapters/compiler-dom.js')) {
  if (verdict === 'ok' || (verdict === 'mismatch' && !findings.some(finding => finding.compilers_own))) readBack.count('same')
  else readBack.differ(path, "no fault of the compiler's own", verdict)
}
readBack.report("Verdicts on Vue's own output")
