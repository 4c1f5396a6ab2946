// The table of all files. Its filter and its order are kept in the address.
/* global $, address, breakable, counted, element, fill */
/* oxlint-disable no-unused-vars -- file.js calls `showOverview` */

/** @typedef {{path: string, causes: [code: string, severity: string][], verdict?: string, waste: number, work?: number[][]}} Row */

const ROWS_AT_ONCE = 500

/** @type {Row[]} */
const files = JSON.parse($('files').textContent)
const isCheck = files.some(file => file.verdict)

/** @param {Row} file @param {string} severity */
const countOf = (file, severity) => file.causes.filter(cause => cause[1] === severity).length

/** The groups that the summary counts, worst first. @type {Record<string, (file: Row) => boolean>} */
const KINDS = isCheck
  ? {
      mismatch: file => file.verdict === 'mismatch',
      error: file => file.verdict === 'error',
      unsupported: file => file.verdict === 'unsupported',
      'with warnings': file => countOf(file, 'warning') > 0,
      ok: file => file.verdict === 'ok',
      skipped: file => file.verdict === 'skipped',
    }
  : { 'with advice': file => file.waste > 0, 'not measured': file => !file.waste && countOf(file, 'error') > 0 }

/** @param {number[][]} work */
const skipped = ([[block], [full]]) => (full ? 1 - block / full : Infinity)
/** @param {number} share */
const percent = share => (share === Infinity ? '–' : `${Math.round(share * 100) || 0}%`)

/** @param {Row} file */
function causeList(file) {
  const groups = Map.groupBy(file.causes, String)
  const chip = ([[code, severity], ...more]) => element('code', { className: `chip ${severity}` }, more.length ? `${code} ×${more.length + 1}` : code)
  return element('span', {}, ...[...groups.values()].map(chip))
}

/** Each column's `key` puts the worst first. */
const pair = (title, index) => ({ title, key: file => -file.work[0][index], text: file => `${file.work[0][index]} / ${file.work[1][index]}` })
const tally = (title, severity) => ({ title, key: file => -countOf(file, severity), text: file => String(countOf(file, severity) || '') })
const causes = { title: 'Causes', isText: true, key: file => file.causes[0]?.[0] ?? '~', text: causeList }
const columns = [
  { title: 'File', isText: true, key: file => file.path, text: file => element('a', { href: address({ file: file.path }) }, ...breakable(file.path)) },
  ...(isCheck
    ? [
        { title: 'Verdict', isText: true, key: file => Object.values(KINDS).findIndex(isOfKind => isOfKind(file)), text: file => file.verdict },
        causes,
        tally('Errors', 'error'),
        tally('Warnings', 'warning'),
      ]
    : [
        { title: 'Waste', key: file => -file.waste, text: file => (file.waste ? file.waste.toLocaleString('en') : '') },
        causes,
        { title: 'Skipped', key: file => skipped(file.work), text: file => percent(skipped(file.work)) },
        pair('Visited', 0),
        pair('DOM operations', 1),
        pair('Renders', 2),
      ]),
]

/** The fields of the overview's address, and how many rows it shows. */
let view
let rowCount = ROWS_AT_ONCE

function showRows() {
  const column = columns.find(it => it.title === view.sort) ?? columns[1]
  const words = (view.filter ?? '').toLowerCase().split(' ')
  const textOf = file => [file.path, ...file.causes.map(([code]) => code)].join(' ').toLowerCase()
  const isShown = file => (!Object.hasOwn(KINDS, view.only) || KINDS[view.only](file)) && words.every(word => textOf(file).includes(word))
  const shown = files.filter(isShown).map(file => ({ file, key: column.key(file) }))
  shown.sort((a, b) => (view.reverse ? -1 : 1) * ((a.key > b.key) - (a.key < b.key)))
  const cell = (file, { title, isText, text }) => {
    const created = element('td', { className: isText ? 'text' : '' }, text(file))
    if (!isText && created.textContent) created.dataset.title = title
    return created
  }
  fill($('rows'), shown.slice(0, rowCount).map(({ file }) => element('tr', {}, ...columns.map(it => cell(file, it)))))
  columns.forEach((it, index) => {
    const rises = Boolean(it.isText || it.title === 'Skipped') !== Boolean(view.reverse)
    $('columns').children[index].ariaSort = it === column ? (rises ? 'ascending' : 'descending') : 'none'
  })
  for (const button of $('kinds').children) button.ariaPressed = String(button.value === view.only)
  $('none').hidden = shown.length > 0
  $('more').hidden = shown.length <= rowCount
  $('more').textContent = `Show more (${counted(shown.length - rowCount, 'file')} left)`
  $('filter').value = view.filter ?? ''
  $('home').href = address(view)
}

/** @param {object} fields */
function changeView(fields) {
  view = { ...view, ...fields }
  rowCount = ROWS_AT_ONCE
  history.replaceState(null, '', address(view))
  showRows()
}

/** Shows the rows that an address asks for, and tells whether they are those of before. @param {Record<string, string>} fields */
function showOverview({ filter, only, sort, reverse }) {
  const fields = { filter, only, sort, reverse }
  const isSame = view && address(view) === address(fields)
  view = fields
  if (!isSame) showRows()
  return isSame
}

function buildOverview() {
  const sortBy = ({ title }) => () => changeView({ sort: title, reverse: (view.sort ?? columns[1].title) === title && !view.reverse ? 1 : undefined })
  const heading = column => element('th', { scope: 'col', className: column.isText ? 'text' : '' }, element('button', { onclick: sortBy(column) }, column.title))
  fill($('columns'), columns.map(heading))
  const kinds = Object.entries(KINDS).map(([kind, isOfKind]) => [kind, files.filter(isOfKind).length])
  const button = ([kind, count]) => element('button', { value: kind, onclick: () => changeView({ only: view.only === kind ? undefined : kind }) }, `${count} ${kind}`)
  fill($('kinds'), kinds.filter(([, count]) => count).map(button))
  $('filter').oninput = () => changeView({ filter: $('filter').value })
  $('clear').onclick = () => changeView({ filter: undefined, only: undefined })
  $('more').onclick = () => {
    rowCount += ROWS_AT_ONCE
    showRows()
  }
  const sum = count => files.reduce((total, file) => total + count(file), 0)
  if (isCheck) {
    $('totals').textContent = `${['error', 'warning'].map(severity => counted(sum(file => countOf(file, severity)), severity)).join(' and ')}.`
  } else {
    const share = percent(skipped([0, 1].map(lane => [sum(file => file.work[lane][0])])))
    $('totals').textContent = `Block patching skips ${share} of the vnodes that a full comparison visits.`
    $('words').hidden = false
    $('totals').after($('words'))
  }
}

buildOverview()
