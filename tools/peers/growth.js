// Measures how the time and the peak memory of a command grow with its input. It needs GNU time.
import { readFileSync } from 'node:fs'
import { bestOf, ms, ratio, secondsOf, table } from './bench.js'
import { CARDS, cards, listStates, repeat } from './scenarios.js'

const TURNS = 3
const COMMANDS = ['compile', 'run', 'check', 'stats']

/** @type {(template: string, components?: object) => object} */
const toggled = (template, components) => ({ template, components, states: [{ n: 0 }, { n: 1 }, { n: 2 }] })

/** What grows, from which size, and the scenarios of a size. @type {[string, number, (size: number) => object[]][]} */
const SHAPES = [
  ['rows', 1000, size => [cards(size)]],
  ['steps', 200, size => [{ ...CARDS, states: [listStates(10).first, ...Array.from({ length: size }, (_, step) => ({ picked: step % 10 }))] }]],
  ['siblings', 2000, size => [toggled(`<div>${repeat(size, index => `<p :title="n">${index}</p>`)}</div>`)]],
  ['attributes', 2000, size => [toggled(`<p ${repeat(size, index => `:a${index}="n" `)}/>`)]],
  ['branches', 2000, size => [toggled(`<p v-if="n < 0"/>${repeat(size, index => `<p v-else-if="n === ${size - index}">${index}</p>`)}`)]],
  ['slots', 1000, size => [
    toggled(`<Frame>${repeat(size, index => `<template #s${index}>{{ n }}</template>`)}</Frame>`, {
      Frame: { template: `<div>${repeat(size, index => `<slot name="s${index}"/>`)}</div>` },
    }),
  ]],
  ['files', 100, size => Array.from({ length: size }, () => cards(10))],
]

/** Each is repeated to make a template of 10 MB. */
const PIECES = [
  '<li class="row" :title="item.name" @click="pick(item)">{{ item.name }} <b>x</b></li>',
  '<Card :title="item.title" @click="open(item)">{{ item.text }}</Card>',
  '<p>{{ a }}</p>',
  '<p v-if="a">b</p>',
  '<A>b</A>',
]

/** Templates that are past a limit. */
const HOSTILE = [
  '<p v-for="i in 1e10">{{ i }}</p>',
  '<p v-for="i in 1e5"><b v-for="j in 1e5" :title="j">{{ i }}</b></p>',
  '<A v-for="i in 1e6"><B>{{ i }}</B></A>',
  `<p v-for="i in 1e5">{{ 'x'.repeat(1e5) + i }}</p>`,
]

/** A template after its name in a table. @type {(template: string) => string[]} */
const quoted = template => [`\`${template}\``, template]

/** @param {import('./bench.js').Bench} bench */
export function measure(bench) {
  const report = bench.write('peak.txt', '')
  /** The best seconds of some commands, each with its peak in MiB. @type {(...commands: string[][]) => number[][]} */
  const costs = (...commands) => {
    const peaks = commands.map(() => 0)
    const contenders = commands.map((args, index) => () => {
      const seconds = secondsOf('time', ['--quiet', '--format=%M', `--output=${report}`, bench.blocktree, ...args, '--json', '--jobs', '1'])
      peaks[index] = Number(readFileSync(report, 'utf8')) / 1024
      return seconds
    })
    return bestOf(TURNS, ...contenders).map((seconds, index) => [seconds, peaks[index]])
  }

  const row = table('Ten times the size: time, memory', 'What grows', ...COMMANDS.map(command => `\`${command}\``))
  for (const [name, small, scenarios] of SHAPES) {
    const inputs = [small, small * 10].map(size => scenarios(size).map((it, index) => bench.write(`${name}-${size}/${index}.json`, it)))
    const cells = COMMANDS.map(command => {
      const [before, after] = costs(...inputs.map(paths => [command, ...paths]))
      return `${ratio(after[0], before[0])}, ${ratio(after[1], before[1])}`
    })
    row(`${small.toLocaleString('en')} ${name}`, ...cells)
  }

  /** @type {(title: string, command: string, templates: string[][]) => void} */
  const list = (title, command, templates) => {
    const line = table(title, `\`${command}\` on`, 'Time', 'Peak')
    for (const [name, text] of templates) {
      const [[seconds, peak]] = costs([command, bench.write('template.html', text)])
      line(name, ms(seconds), `${peak.toFixed(0)} MiB`)
    }
  }
  const corpus = bench.templates.map(([text]) => `<div>${text}</div>`).join('')
  const pieces = [["The corpus's templates", corpus], ...PIECES.map(quoted)]
  list('10 MB of one piece', 'compile', pieces.map(([name, piece]) => [name, piece.repeat(Math.ceil(1e7 / piece.length))]))
  list('Refusing at a limit', 'check', HOSTILE.map(quoted))
}
