import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { setTimeout } from 'node:timers/promises'
import dom from '@vue/compiler-dom'
import ssr from '@vue/compiler-ssr'
import { blocktree, command, repository, root, write } from './project.js'

const { check, compile, stats } = blocktree
const BUILD = { mode: 'module', prefixIdentifiers: true, hoistStatic: true, cacheHandlers: true }
const TEMPLATE = '<ul :id="a"><li v-for="x in xs" @click="f(x)"><ion-x>é {{ x }} [[ b ]]</ion-x></li><i class="a"/><!-- c --></ul>'
const cwd = write('files', {
  'stale.vue': readFileSync(join(repository, 'examples/stale-invoice.vue')),
  'fine.vue': '<template><p>{{ a }}</p></template>',
  'broken.vue': '<template><p v-else/></template>',
})
const run = (...args) => spawnSync(command, args, { cwd, encoding: 'utf8' })

test('exact code is that of Vue under the same options', () => {
  for (const options of [
    {},
    BUILD,
    { ...BUILD, inline: true, isTS: true, bindingMetadata: { a: 'setup-maybe-ref', xs: 'props' } },
    { mode: 'module', scopeId: 'data-v-1', delimiters: ['[[', ']]'], whitespace: 'preserve', comments: false },
    { prefixIdentifiers: true, isCustomElement: tag => tag.startsWith('ion-'), nodeTransforms: [] },
  ]) {
    const [ours, vues] = [compile(TEMPLATE, { ...options, exact: true }), dom.compile(TEMPLATE, options)]
    assert.deepEqual([ours.code, ours.preamble], [vues.code, vues.preamble])
    assert.equal(compile(TEMPLATE, { ...options, ssr: true }).code, ssr.compile(TEMPLATE, options).code)
  }
})

test('the default code is sound', () => {
  const template = '<p v-if="a" :key="1">one</p><p v-else>two</p>'
  assert.notEqual(compile(template, BUILD).code, dom.compile(template, BUILD).code)
})

test("errors have Vue's positions", () => {
  const template = '<p>\r\n😀 <i v-else/>\n é<b v-for="x"/></p>'
  const starts = (compiler, errors = []) => (compiler(template, { ...BUILD, onError: error => errors.push({ ...error.loc.start }) }), errors)
  assert.equal(starts(compile).length, 2)
  assert.deepEqual(starts(compile), starts(dom.compile))
  assert.throws(() => compile(template), { name: 'SyntaxError', code: 'X_V_ELSE_NO_ADJACENT_IF' })
})

test('a source map names the file', () => {
  const { map } = compile(TEMPLATE, { ...BUILD, sourceMap: true, filename: 'a.vue' })
  assert.deepEqual([map.sources, map.sourcesContent, map.names.includes('xs')], [['a.vue'], [TEMPLATE], true])
})

test('what cannot be done is an error', () => {
  assert.throws(() => compile('<p/>', { nodeTransforms: [() => {}] }), /nodeTransforms/)
  assert.throws(() => compile('<p/>', { directiveTransforms: { a() {} } }), /directiveTransforms/)
  assert.throws(() => compile('<p/>', { getNamespace() {} }), /`getNamespace`/)
  assert.throws(() => compile('<p/>', { hoistStatic: 'yes' }), /wrong options/)
  assert.throws(() => compile(undefined))
  assert.throws(() => compile('<p>'.repeat(100_000)), { code: 'LIMIT_EXCEEDED' })
})

test('a predicate may throw, and may compile', () => {
  assert.throws(() => compile('<a-b/>', { isCustomElement: () => assert.fail('its own') }), /its own/)
  const isCustomElement = tag => compile('<c-d/>', { isCustomElement: () => false }).code.includes('resolveComponent') && tag !== 'E'
  assert.deepEqual(compile('<a-b/><E/><f-g/>', { isCustomElement }).code.match(/resolveComponent\(".*"/g), ['resolveComponent("E"'])
})

test('the command has the exit status of the binary', () => {
  assert.deepEqual([['check', 'fine.vue'], ['check', 'stale.vue'], ['check', 'broken.vue'], ['nothing']].map(args => run(...args).status), [0, 1, 2, 2])
  assert.match(run('--help').stdout, /Usage: blocktree/)
  assert.match(spawnSync(command, ['compile', '-'], { input: '<p>{{ a }}</p>', encoding: 'utf8' }).stdout, /_ctx\.a/)
})

test('Ctrl-C lets a campaign report', async () => {
  const out = join(root, 'found')
  const child = spawn(command, ['fuzz', '--time', '600', '--features', 'class', '--out', out])
  const output = child.stdout.toArray()
  // oxlint-disable-next-line no-await-in-loop -- the folder shows that the campaign has started
  while (!existsSync(out)) await setTimeout(20)
  child.kill('SIGINT')
  assert.deepEqual(await once(child, 'exit'), [130, null])
  assert.match((await output).join(''), /cases in/)
})

test('check and stats give what --json prints', async () => {
  const printed = run('check', '.', '--json', '--exclude', 'fine.vue').stdout.trim().split('\n').map(line => JSON.parse(line))
  assert.deepEqual(await check('.', { cwd, exclude: ['fine.vue'] }), printed)
  assert.deepEqual(printed.map(it => it.verdict), ['error', 'mismatch'])
  assert.ok((await stats(['fine.vue'], { cwd }))[0].block.visited > 0)
  await assert.rejects(check('.', { cwd, noSuchFlag: true }), /--no-such-flag/)
})
