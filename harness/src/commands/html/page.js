// The report's page. All text from templates reaches the document as text nodes, never as markup.

/**
 * @typedef {{visited: number, renders: number, dom_ops: number}} Counters
 * @typedef {{path: string, verdict: ?string, block: Counters, full: Counters, findings: number, advice: number, problems: number}} Row
 * @typedef {[start: number, end: number, depth: number, label: string, isBlock: boolean, flags: string[], props: string[]]} Node
 * @typedef {{name: ?string, source: string, code: string, origins: ?number[], nodes: Node[]}} Template
 * @typedef {{kind: string, code: ?string, title: string, notes: string[], help: ?string, line: ?number, at: ?number[], sides?: string[][]}} Message
 * @typedef {{row: HTMLElement, fate: HTMLElement, depth: number, source: HTMLElement[], code: HTMLElement[]}} View
 */

/** @param {string} id */
const $ = id => document.getElementById(id)

/**
 * @param {string} tag
 * @param {object} properties
 * @param {...(string | HTMLElement)} children
 */
function element(tag, properties, ...children) {
  const created = Object.assign(document.createElement(tag), properties)
  created.append(...children)
  return created
}

/** @param {HTMLElement} parent @param {HTMLElement[]} children */
function fill(parent, children) {
  parent.replaceChildren()
  for (const child of children) parent.append(child)
}

/** A sentence, with what stands between backticks set as code. @param {string} text */
const prose = text => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element('code', {}, part) : part))

/** @type {(Row & {index: number})[]} */
const files = JSON.parse($('files').textContent).map((row, index) => ({ ...row, index }))

/** @param {{block: Counters, full: Counters}} work */
const skipped = ({ block, full }) => (full.visited ? 1 - block.visited / full.visited : Infinity)
/** @param {number} share */
const percent = share => (share === Infinity ? '–' : `${Math.round(share * 100)}%`)

// The overview

const isCheck = files.some(file => file.verdict)
const VERDICTS = ['mismatch', 'error', 'unsupported', 'ok', 'skipped']
/** @param {string} title @param {string} name */
const pair = (title, name) => ({ title, key: file => file.block[name], text: file => `${file.block[name]} / ${file.full[name]}` })
const columns = [
  { title: 'File', key: file => file.path, text: file => element('a', { href: `#${file.index}` }, file.path) },
  ...(isCheck ? [{ title: 'Verdict', key: file => VERDICTS.indexOf(file.verdict), text: file => file.verdict }] : []),
  { title: 'Skipped', key: skipped, text: file => (!isCheck && file.problems ? 'error' : percent(skipped(file))) },
  pair('Visited', 'visited'),
  pair('DOM operations', 'dom_ops'),
  pair('Renders', 'renders'),
  { title: 'Advice', key: file => file.advice, text: file => String(file.advice) },
]
const order = { column: columns[1], direction: 1 }

function showRows() {
  const filter = $('filter').value.toLowerCase()
  const { column: { key }, direction } = order
  const shown = files.filter(file => file.path.toLowerCase().includes(filter))
  shown.sort((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))))
  const cells = file => columns.map(column => element('td', {}, column.text(file)))
  fill($('rows'), shown.map(file => element('tr', { className: file.findings || file.problems ? 'bad' : '' }, ...cells(file))))
  columns.forEach((column, index) => {
    $('columns').children[index].ariaSort = column === order.column ? (direction > 0 ? 'ascending' : 'descending') : 'none'
  })
}

function buildOverview() {
  const total = lane => ({ visited: files.reduce((sum, file) => sum + file[lane].visited, 0) })
  const share = percent(skipped({ block: total('block'), full: total('full') }))
  $('totals').textContent = `Block patching skips ${share} of the vnodes that a full diff visits. Pairs are block lane / full lane.`
  const sortBy = column => () => {
    Object.assign(order, { column, direction: order.column === column ? -order.direction : 1 })
    showRows()
  }
  fill($('columns'), columns.map(column => element('th', { scope: 'col' }, element('button', { onclick: sortBy(column) }, column.title))))
  $('filter').oninput = showRows
  showRows()
}

// One file

/** The elements that show each node, over all the file's templates. @type {View[]} */
let views = []
/** @type {HTMLElement[]} */
let linked = []
const FATES = { a: 'absent', s: 'skipped', v: 'visited', c: 'changed' }

/**
 * Adds one template to the three panes, and returns a function from an offset to the innermost node there.
 * @param {Template} template
 * @param {boolean} needsHeading
 */
function addTemplate({ name, source, code, origins, nodes }, needsHeading) {
  for (const pane of needsHeading ? ['source', 'code', 'tree'] : []) $(pane).append(element('b', { className: 'heading' }, name ?? 'root'))
  const bytes = new TextEncoder().encode(source)
  const owners = new Int32Array(bytes.length + 1).fill(-1)
  for (const node of nodes) {
    owners.fill(views.length, node[0], node[1])
    views.push(nodeView(node, views.length))
  }
  const add = (pane, text, owner) => {
    const piece = element('span', {}, text)
    $(pane).append(piece)
    if (owner < 0) return
    piece.dataset.node = owner
    views[owner][pane].push(piece)
  }
  const decoder = new TextDecoder()
  for (let start = 0, end = 1; start < bytes.length; end++) {
    if (end < bytes.length && owners[end] === owners[start]) continue
    add('source', decoder.decode(bytes.subarray(start, end)), owners[start])
    start = end
  }
  code.split('\n').forEach((line, index) => add('code', line, owners[origins[index]] ?? -1))
  return offset => owners[offset]
}

/** @param {Node} node @param {number} index @returns {View} */
function nodeView([, , depth, label, isBlock, flags, props], index) {
  const flag = name => element('span', { className: 'flag' }, name === 'PROPS' ? `PROPS ${props.join(' ')}` : name)
  const block = isBlock ? [element('span', { className: 'flag block' }, 'block')] : []
  const fate = element('span', { className: 'fate' })
  const row = element('div', { role: 'treeitem', ariaLevel: depth + 1, tabIndex: index ? -1 : 0 }, label, ...block, ...flags.map(flag), fate)
  row.style.paddingLeft = `${4 + depth * 14}px`
  row.dataset.node = index
  $('tree').append(row)
  return { row, fate, depth, source: [], code: [] }
}

/**
 * Lights up a node and its content in all panes, and brings it into view in those that the user is not in.
 * @param {number | undefined} index
 * @param {Element} [from]
 */
function link(index, from) {
  for (const piece of linked) piece.classList.remove('linked')
  const view = views[index]
  if (!view) return
  const after = views.findIndex((other, at) => at > index && other.depth <= view.depth)
  const subtree = views.slice(index, after < 0 ? undefined : after)
  const pieces = { tree: [view.row], source: subtree.flatMap(it => it.source), code: subtree.flatMap(it => it.code) }
  linked = Object.values(pieces).flat()
  for (const piece of linked) piece.classList.add('linked')
  for (const [name, [first]] of Object.entries(pieces)) {
    const pane = $(name)
    const isHidden = first && (first.offsetTop < pane.scrollTop || first.offsetTop > pane.scrollTop + pane.clientHeight - 20)
    if (isHidden && !pane.contains(from)) pane.scrollTop = first.offsetTop - pane.clientHeight / 3
  }
}

/** @param {number} index */
function focusNode(index) {
  if (!views[index]) return
  for (const { row } of views) row.tabIndex = -1
  views[index].row.tabIndex = 0
  views[index].row.focus()
}

/** @param {[string, number, number, string][]} updates @param {number} count how many there were in all */
function setUpStepper(updates, count) {
  $('stepper').hidden = !updates.length
  const show = step => {
    $('step').value = step
    const index = $('step').valueAsNumber
    const [change, block, full, fates] = updates[index]
    const range = count > updates.length ? `the first ${updates.length} of ${count}` : count
    fill($('change'), prose(`Update ${index + 1} of ${range}: ${change}. Visited: ${block} of ${full}.`))
    views.forEach((view, node) => {
      for (const piece of [view.row, ...view.source]) piece.dataset.fate = fates[node]
      view.fate.textContent = FATES[fates[node]]
    })
  }
  Object.assign($('step'), { max: updates.length - 1, oninput: () => show($('step').valueAsNumber) })
  $('previous').onclick = () => show($('step').valueAsNumber - 1)
  $('next').onclick = () => show($('step').valueAsNumber + 1)
  if (updates.length) show(0)
}

/** Shows what the page does beside what it should do, with the part in which their HTML differs marked. @param {string[][]} sides */
function comparison(sides) {
  const [actual, expected] = sides.map(([, html]) => html)
  const shorter = Math.min(actual.length, expected.length)
  let [start, end] = [0, 0]
  while (start < shorter && actual[start] === expected[start]) start++
  while (end < shorter - start && actual.at(-1 - end) === expected.at(-1 - end)) end++
  const side = (title, [sentence, html]) => {
    const marked = element('mark', {}, html.slice(start, html.length - end))
    const text = element('pre', { tabIndex: 0 }, html.slice(0, start), marked, html.slice(html.length - end))
    return element('div', { className: title.toLowerCase() }, element('h2', {}, title), element('p', {}, sentence), text)
  }
  return element('div', { className: 'sides' }, side('Expected', sides[1]), side('Actual', sides[0]))
}

/** @param {Message} message @param {((offset: number) => number)[]} nodesAt */
function messageView({ kind, code, title, notes, help, line, at, sides }, nodesAt) {
  const heading = element('h3', {}, element('code', { className: 'cause' }, code ?? kind), ...prose(title))
  const node = at && nodesAt[at[0]]?.(at[1])
  if (line) heading.append(element('button', { disabled: !views[node], onclick: () => focusNode(node) }, `line ${line}`))
  const others = notes.filter(note => !sides?.some(([sentence]) => sentence === note))
  const view = element('article', { className: kind }, heading, ...others.map(note => element('p', {}, ...prose(note))))
  if (sides) view.append(comparison(sides))
  if (help) view.append(element('p', {}, element('b', {}, 'Help: '), ...prose(help)))
  return view
}

/** @param {number} index */
function showFile(index) {
  const { templates, updates, update_count: count, messages } = JSON.parse($(`file-${index}`).textContent)
  views = []
  for (const pane of ['source', 'code', 'tree']) $(pane).replaceChildren()
  $('panes').hidden = !templates.length
  const nodesAt = templates.map(template => addTemplate(template, templates.length > 1))
  setUpStepper(updates, count)
  fill($('messages'), messages.map(message => messageView(message, nodesAt)))
}

function route() {
  const file = files[location.hash.slice(1)] ?? (files.length === 1 && !location.href.endsWith('#') ? files[0] : undefined)
  $('overview').hidden = Boolean(file)
  $('file').hidden = !file
  $('title').textContent = file?.path ?? `${files.length} ${files.length === 1 ? 'file' : 'files'}`
  if (file) showFile(file.index)
  $('title').focus()
}

for (const event of ['mouseover', 'focusin']) {
  $('panes').addEventListener(event, ({ target }) => link(Number(target.closest('[data-node]')?.dataset.node), target))
}
$('panes').addEventListener('mouseleave', () => link())
$('tree').addEventListener('keydown', event => {
  const index = Number(event.target.dataset.node)
  const moves = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: views.length - 1 }
  const buttons = { ArrowLeft: 'previous', ArrowRight: 'next' }
  if (event.key in moves) focusNode(moves[event.key])
  else if (event.key in buttons && !$('stepper').hidden) $(buttons[event.key]).click()
  else return
  event.preventDefault()
})
addEventListener('hashchange', route)
buildOverview()
route()
