// Holds `--format sarif` and the documented config to their JSON schemas.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { after, test } from 'node:test'
import { fileURLToPath } from 'node:url'
import Ajv from 'ajv'

const require = createRequire(import.meta.url)
const repository = fileURLToPath(new URL('../..', import.meta.url))
const binary = resolve(repository, process.env.BLOCKTREE ?? 'target/quick/blocktree')
const folder = mkdtempSync(join(tmpdir(), 'blocktree-'))
after(() => rmSync(folder, { recursive: true }))

const ajv = new Ajv({ schemaId: 'auto', format: 'full', extendRefs: true })
ajv.addMetaSchema(require('ajv/lib/refs/json-schema-draft-04.json'))
const isSarif = ajv.compile(require('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'))

function sarif(...args) {
  const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, GITHUB_WORKSPACE: folder } }
  const log = JSON.parse(spawnSync(binary, [...args, '--format', 'sarif'], options).stdout)
  assert.ok(isSarif(log), ajv.errorsText(isSarif.errors))
  return log.runs[0].results
}

test('SARIF is valid, and paths and messages stay text', () => {
  const name = 'a #1 100% [é].html'
  writeFileSync(join(folder, name), '😀<p v-if="a" :key="1">[click](x) {0}</p>\n<p v-else>two</p>')
  writeFileSync(join(folder, 'broken.html'), '<p>')
  const [finding, broken, missing] = sarif('check', name, 'broken.html', 'missing.vue')
  const { artifactLocation, region } = finding.locations[0].physicalLocation
  assert.equal(decodeURIComponent(new URL(artifactLocation.uri, 'file:///').pathname), `/${name}`)
  assert.deepEqual([finding.ruleId, finding.level, region.startLine, region.startColumn], ['key-equals-branch-key', 'error', 1, 3])
  assert.equal(finding.relatedLocations[0].physicalLocation.region.startLine, 2)
  assert.ok(finding.message.text.includes(String.raw`\[click\](x) {{0}}`), finding.message.text)
  assert.deepEqual([broken.ruleId, missing.ruleId], ['X_MISSING_END_TAG', 'invalid-input'])
  assert.equal(sarif('stats', join(repository, 'examples/slow-list.vue'))[0].level, 'warning')
  assert.deepEqual(sarif('check', join(repository, 'examples/profile.vue')), [])
})

test('the schema of the config takes the documented one, and no misspelling', () => {
  const isConfig = ajv.compile(require('../../docs/blocktree.schema.json'))
  const [, example] = readFileSync(join(repository, 'docs/configuration.md'), 'utf8').match(/```jsonc\n([^`]*)/)
  assert.ok(isConfig(JSON.parse(example)), ajv.errorsText(isConfig.errors))
  for (const wrong of [{ excludes: [] }, { causes: { nothing: 'off' } }, { templateOptions: { delimiter: [] } }]) assert.ok(!isConfig(wrong))
})
