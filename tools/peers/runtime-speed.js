#!/usr/bin/env node
// Times the block lane and `check`, on one thread, beside real Vue on a bare host.
//
//   npm ci --prefix tools && node tools/peers/runtime-speed.js [PROFILE]
//
// The contenders take turns for several rounds. A turn gives a median, and the table has each one's best turn.
/* oxlint-disable no-await-in-loop -- nothing may run beside what is timed */
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { root } from '../conformance/compiler/blocktree.js'
import { hintFree, optimized } from '../conformance/runtime/render-functions.js'
import { Values } from '../conformance/runtime/values.js'
import { prepare } from './bare-host.js'

const TURNS = 3
const ROUNDS = 11
const profile = process.argv[2] ?? 'release'
const binaries = ['--bin', 'blocktree', '--bin', 'time-runtime']
execFileSync('cargo', ['build', '--profile', profile, '--locked', '--workspace', ...binaries], { cwd: root, stdio: 'inherit' })
const run = (program, ...args) => execFileSync(join(root, 'target', profile, program), args, { encoding: 'utf8', maxBuffer: Infinity })

const CELLS = '<td class="id">{{ row.id }}</td><td><a @click="picked = row.id">{{ row.label }}</a></td><td><a class="remove">×</a></td>'
const PLAIN = { template: `<table><tr v-for="row in rows" :key="row.id" :class="{ on: row.id === picked }">${CELLS}</tr></table>` }
const AS_COMPONENTS = {
  template: '<table><Row v-for="row in rows" :key="row.id" :row="row" :on="row.id === picked" /></table>',
  components: { Row: { template: `<tr :class="{ on }">${CELLS}</tr>`, props: ['row', 'on'] } },
}

function tables(count) {
  const rows = Array.from({ length: count }, (_, id) => ({ id, label: `row ${id}` }))
  const edited = { rows: rows.map(row => (row.id % 10 === 0 ? { ...row, label: `${row.label}!` } : row)) }
  const shuffled = { rows: rows.map((_, index) => rows[(index * 7919) % count]) }
  const scenario = (templates, step) => ({ ...templates, states: [{ rows, picked: 0 }, step] })
  return {
    'select a row': scenario(PLAIN, { picked: 5 }),
    'edit every tenth': scenario(PLAIN, edited),
    reorder: scenario(PLAIN, shuffled),
    'edit, rows as components': scenario(AS_COMPONENTS, edited),
  }
}

/** The fuzzer's cases that have components, without those that need more than the bare host or that show a fault. */
function randomScenarios() {
  const all = run('blocktree', 'fuzz', '--print', '--cases', '3000').trimEnd().split('\n')
  const needsDom = /v-(model|show|once|memo)|Transition|Teleport|KeepAlive|Suspense|ref=|v-for=\\"\w+ in [2[']|\$slots|key: k|attrs/
  return all.filter(line => line.includes('"components"') && !needsDom.test(line)).map(line => JSON.parse(line))
}

const median = times => times.toSorted((a, b) => a - b)[times.length >> 1]

async function seconds(work) {
  const start = performance.now()
  await work()
  return (performance.now() - start) / 1000
}

function statesOf(scenario) {
  const values = new Values()
  return scenario.states.map(state => values.build(state))
}

async function playInVue([scenario]) {
  const [mount, [initial, step]] = [prepare(scenario, optimized), statesOf(scenario)]
  const [mounts, updates] = [[], []]
  for (let round = 0; round < ROUNDS; round++) {
    let update
    mounts.push(await seconds(() => (update = mount(initial))))
    updates.push(await seconds(() => update(step)))
  }
  return [mounts, updates].map(median)
}

/** Compiles and plays the three lanes. Unlike `check`, it compares nothing. */
async function checkInVue(scenarios) {
  const pass = async () => {
    for (const scenario of scenarios) {
      const [block, plain] = [optimized, hintFree].map(compile => prepare(scenario, compile))
      const [initial, ...steps] = statesOf(scenario)
      const [updates, whole] = [[block(initial), plain(initial)], { ...initial }]
      for (const step of steps) {
        for (const update of updates) await update(step)
        plain(Object.assign(whole, step))
      }
    }
  }
  return [await seconds(pass)]
}

const scratch = mkdtempSync(join(tmpdir(), 'blocktree-'))

async function compare(titles, job, scenarios, inVue) {
  const file = join(scratch, 'scenarios.json')
  writeFileSync(file, JSON.stringify(scenarios))
  const [ours, theirs] = [[], []]
  for (let turn = 0; turn < TURNS; turn++) {
    ours.push(JSON.parse(run('time-runtime', job, file)))
    theirs.push(await inVue(scenarios))
  }
  for (const [index, title] of titles.entries()) {
    if (!title) continue
    const [our, their] = [ours, theirs].map(turns => Math.min(...turns.map(turn => turn[index])) * 1000)
    console.log(`${title.padEnd(44)} ${our.toFixed(2).padStart(9)} ms ${their.toFixed(2).padStart(9)} ms ${(their / our).toFixed(1).padStart(6)}x`)
  }
}

console.log(`${cpus()[0].model}, Node ${process.version}\n\n${'blocktree'.padStart(57)}${'Vue'.padStart(13)}`)
for (const count of [1000, 10000]) {
  for (const [name, scenario] of Object.entries(tables(count))) {
    const mount = { 'select a row': 'mount', 'edit, rows as components': 'mount, rows as components' }[name]
    await compare([mount && `${count} rows: ${mount}`, `${count} rows: ${name}`], 'play', [scenario], playInVue)
  }
}
const scenarios = randomScenarios()
await compare([`check ${scenarios.length} random scenarios`], 'check', scenarios, checkInVue)
rmSync(scratch, { recursive: true })
