// The source, the generated code and the block tree of one file. Offsets count the bytes of UTF-8.
/* global $, element, fill, reveal */
/* oxlint-disable no-unused-vars -- file.js uses these */

/**
 * @typedef {{path: string, text: string}} Source
 * @typedef {[start: number, end: number, depth: number, label: string, isBlock: boolean, flags: string[], props: string[], code: ?[start: number, end: number, flagEnd: ?number]]} Node
 * @typedef {{file: number, code: string, nodes: Node[]}} Template
 * @typedef {[file: number, start: number, end: number, caption: string]} Label
 * @typedef {{row: HTMLElement, status: HTMLElement, depth: number, source: HTMLElement[], code: HTMLElement[]}} View
 */

const STATUSES = { a: 'absent', s: 'skipped', v: 'visited', c: 'changed', x: 'stale' }

/** The elements that show each node, over all templates. @type {View[]} */
let views = []
/** @type {HTMLElement[]} */
let linked = []

/** @param {string} text */
const bytesOf = text => new TextEncoder().encode(text)
const decoder = new TextDecoder('utf-8', { ignoreBOM: true })

/** The line that an offset lies in. @param {string} text @param {number} offset */
const lineAt = (text, offset) => bytesOf(text).subarray(0, offset).reduce((line, byte) => line + (byte === 10), 1)

/**
 * Cuts `bytes` from `start` to `end` wherever one of `layers` changes its value, and calls `make` for each piece.
 * @param {Uint8Array} bytes
 * @param {[start: number, end: number]} range
 * @param {Int32Array[]} layers
 * @param {(text: string, start: number, end: number) => HTMLElement} make
 */
function pieces(bytes, [start, end], layers, make) {
  const all = []
  for (let at = start + 1; at <= end; at++) {
    if (at < end && layers.every(layer => layer[at] === layer[start])) continue
    all.push(make(decoder.decode(bytes.subarray(start, at)), start, at))
    start = at
  }
  return all
}

/** For each byte, the index of the shortest range that holds it, or -1. @param {number} length @param {[start: number, end: number, index: number][]} ranges */
function innermost(length, ranges) {
  const layer = new Int32Array(length).fill(-1)
  for (const [start, end, index] of ranges.toSorted((a, b) => b[1] - b[0] - (a[1] - a[0]))) layer.fill(index, start, end)
  return layer
}

/** @param {HTMLElement} piece @param {number} node @param {'source' | 'code'} pane */
function owned(piece, node, pane) {
  if (node < 0) return piece
  piece.dataset.node = node
  views[node][pane].push(piece)
  return piece
}

/**
 * One file with its line numbers. Each label is marked, under its caption.
 * @param {Source} source
 * @param {[start: number, end: number, index: number][]} nodes
 * @param {[start: number, end: number, index: number, caption: string][]} labels
 */
function sourceView({ path, text }, nodes, labels) {
  const bytes = bytesOf(text)
  const [owners, marks] = [nodes, labels].map(ranges => innermost(bytes.length, ranges))
  const piece = (part, start) => owned(element(marks[start] < 0 ? 'span' : 'mark', { className: marks[start] > 0 ? 'other' : '' }, part), owners[start], 'source')
  const lines = element('div', { className: 'scrolls lines', tabIndex: 0 })
  for (let start = 0, number = 1; start <= bytes.length; number++) {
    const end = (bytes.indexOf(10, start) + 1 || bytes.length + 1) - 1
    const content = element('span', {})
    fill(content, pieces(bytes, [start, bytes[end - 1] === 13 ? end - 1 : end], [owners, marks], piece))
    const line = element('div', { className: 'line' }, content)
    line.dataset.line = number
    for (const [, , index, caption] of labels.filter(([at]) => at >= start && at <= end)) {
      const tag = element('div', { className: `caption ${index ? 'other' : ''}` }, caption)
      tag.dataset.label = index
      lines.append(tag)
      line.classList.add('labelled')
    }
    lines.append(line)
    start = end + 1
  }
  const section = element('section', {}, element('h2', {}, element('button', { onclick: () => setOpen(section, lines.hidden) }, path)), lines)
  return section
}

/** @param {HTMLElement} section @param {boolean} isOpen */
function setOpen(section, isOpen) {
  section.lastChild.hidden = !isOpen
  section.querySelector('button').ariaExpanded = String(isOpen)
}

/** @param {Template} template @param {number} first the index of its first node */
function codeView({ code, nodes }, first) {
  const bytes = bytesOf(code)
  const known = nodes.flatMap((node, index) => (node[7] ? [[node[7], first + index, node[5]]] : []))
  const owners = innermost(bytes.length, known.map(([[start, end], index]) => [start, end, index]))
  const flags = new Map(known.map(([[, , end], , names]) => [end, names]))
  const flagEnds = innermost(bytes.length, [...flags.keys()].filter(Boolean).map(end => [end - 1, end, end]))
  return pieces(bytes, [0, bytes.length], [owners, flagEnds], (text, start, end) => {
    const piece = owned(element('span', {}, text), owners[start], 'code')
    if (flags.get(end)?.length) piece.dataset.flags = flags.get(end).join(', ')
    return piece
  })
}

/** @param {Node} node @param {number} index @returns {View} */
function nodeView([, , depth, label, isBlock, flags, props], index) {
  const flag = name => element('span', { className: 'flag' }, name === 'PROPS' ? `PROPS ${props.join(' ')}` : name)
  const block = isBlock ? [element('span', { className: 'flag block' }, 'block')] : []
  const status = element('span', { className: 'status' })
  const row = element('div', { role: 'treeitem', ariaLevel: depth + 1, tabIndex: index ? -1 : 0 }, label, ...block, ...flags.map(flag), status)
  row.style.paddingLeft = `${4 + depth * 12}px`
  row.dataset.node = index
  return { row, status, depth, source: [], code: [] }
}

/**
 * Fills the three panes. The files that have labels are open, or else the first.
 * @param {Source[]} sources
 * @param {Template[]} templates
 * @param {Label[]} labels
 */
function showPanes(sources, templates, labels) {
  views = []
  const [code, tree, nodes] = [[], [], sources.map(() => [])]
  for (const template of templates) {
    const first = views.length
    const heading = () => (templates.length > 1 ? [element('b', { className: 'heading' }, sources[template.file].path)] : [])
    for (const node of template.nodes) {
      nodes[template.file].push([node[0], node[1], views.length])
      views.push(nodeView(node, views.length))
    }
    code.push(heading(), codeView(template, first))
    tree.push(heading(), views.slice(first).map(it => it.row))
  }
  fill($('code'), code.flat())
  fill($('tree'), tree.flat())
  $('view').classList.toggle('source-only', !templates.length)
  const order = new Set([...labels.map(([file]) => file), ...templates.map(it => it.file)])
  const sections = [...(order.size ? order : [0])].map((file, position) => {
    const own = labels.flatMap(([where, start, end, caption], index) => (where === file ? [[start, end, index, caption]] : []))
    const section = sourceView(sources[file], nodes[file], own)
    setOpen(section, own.length > 0 || position === 0)
    return section
  })
  fill($('source'), sections)
  for (const section of sections) reveal(section.querySelector('.caption') ?? section.querySelector('[data-node]'))
}

/** Colours each node. @param {string} letters one for each, or none */
function showStatuses(letters) {
  views.forEach((it, node) => {
    for (const piece of [it.row, ...it.source]) piece.dataset.status = letters[node] ?? ''
    it.status.textContent = STATUSES[letters[node]] ?? ''
  })
}

/**
 * Lights up a node and its content in all panes. In the code and the tree it is brought into view, unless the user is
 * there. The source moves only if it has no mark to keep in view.
 * @param {number | undefined} index
 * @param {Element} [from]
 */
function link(index, from) {
  for (const piece of linked) piece.classList.remove('linked')
  const node = views[index]
  if (!node) return
  const after = views.findIndex((other, at) => at > index && other.depth <= node.depth)
  const subtree = views.slice(index, after < 0 ? undefined : after)
  const parts = { tree: [node.row], source: subtree.flatMap(it => it.source), code: subtree.flatMap(it => it.code) }
  linked = Object.values(parts).flat()
  for (const piece of linked) piece.classList.add('linked')
  const isKept = name => $(name).contains(from) || (name === 'source' && $('source').querySelector('.caption') && !from?.matches(':focus'))
  for (const [name, [first]] of Object.entries(parts)) if (!isKept(name)) reveal(first)
}

/** @param {number} index */
function focusNode(index) {
  if (!views[index]) return
  for (const { row } of views) row.tabIndex = -1
  views[index].row.tabIndex = 0
  views[index].row.focus()
}

/** @param {string} tab */
function showTab(tab) {
  $('view').dataset.tab = tab
  for (const button of $('tabs').children) button.ariaPressed = String(button.dataset.tab === tab)
}

// A pane that scrolls under a resting pointer fires `mouseover`, but no `mousemove`.
let pointedAt
for (const event of ['mousemove', 'focusin']) {
  $('panes').addEventListener(event, ({ target }) => {
    if (target !== pointedAt) link(Number(target.closest('[data-node]')?.dataset.node), target)
    pointedAt = target
  })
}
$('panes').addEventListener('mouseleave', () => link((pointedAt = undefined)))
$('tabs').addEventListener('click', ({ target }) => target.dataset.tab && showTab(target.dataset.tab))
$('tree').addEventListener('keydown', event => {
  const index = Number(event.target.dataset.node)
  const moves = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: views.length - 1 }
  const buttons = { ArrowLeft: 'previous', ArrowRight: 'next' }
  if (event.key in moves) focusNode(moves[event.key])
  else if (event.key in buttons && !$('stepper').hidden) $(buttons[event.key]).click()
  else return
  event.preventDefault()
})
