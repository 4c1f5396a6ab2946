// The page of one file: its messages and its stepper. And which view an address stands for.
/* global $, address, counted, element, files, fill, lineAt, link, prose, reveal, showOverview, showPanes, showStatuses, showTab */

/**
 * @typedef {[number: number, change: string, block: number, full: number, statuses: string]} Update
 * @typedef {{templates: Template[], updates: Update[], count: number}} Play
 * @typedef {{severity: string, code: ?string, title: string, notes: string[], help: ?string, labels: Label[], play?: ?number, step?: ?number, sides?: string[][]}} Message
 * @typedef {{files: Source[], plays: Play[], messages: Message[]}} Details
 */

/** One line for each file. @type {string[] | undefined} */
let packedDetails

/** A file's details are unpacked only when it is opened. @param {number} index @returns {Promise<Details | undefined>} */
async function detailsOf(index) {
  packedDetails ??= $('details').textContent.split(/\r?\n/)
  if (!packedDetails[index]) return undefined
  const bytes = Uint8Array.from(atob(packedDetails[index]), character => character.charCodeAt(0))
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate-raw'))).json()
}

/** Position 0 is the mount. @param {Play | undefined} play @param {number} position */
function setUpStepper(play, position) {
  const { updates = [], count } = play ?? {}
  $('stepper').hidden = !count
  const show = step => {
    $('step').value = step
    const [number, change, block, full, statuses = ''] = updates[$('step').valueAsNumber - 1] ?? []
    const work = `Vue visits ${counted(block ?? 0, 'vnode')}, and a full comparison ${full}.`
    fill($('change'), prose(number ? `Step ${number} of ${count}: ${change}. ${work}` : 'Step 0: the mount.'))
    showStatuses(statuses)
  }
  Object.assign($('step'), { max: updates.length, oninput: () => show($('step').valueAsNumber) })
  $('previous').onclick = () => show($('step').valueAsNumber - 1)
  $('next').onclick = () => show($('step').valueAsNumber + 1)
  show(position)
}

/** Shows what the page does beside what it should do, with the part in which their HTML differs marked. @param {string[][]} sides */
function comparison(sides) {
  const [actual, expected] = sides.map(([, html]) => [...html])
  const shorter = Math.min(actual.length, expected.length)
  let [start, end] = [0, 0]
  while (start < shorter && actual[start] === expected[start]) start++
  while (end < shorter - start && actual.at(-1 - end) === expected.at(-1 - end)) end++
  const side = (title, sentence, html) => {
    const [before, marked, after] = [[0, start], [start, html.length - end], [html.length - end]].map(part => html.slice(...part).join(''))
    const text = element('pre', { tabIndex: 0, className: 'scrolls' }, before, element('mark', {}, marked), after)
    // Where the HTML is the same, as with a listener, it would only distract.
    text.hidden = !html.length || (start === actual.length && start === expected.length)
    return element('div', { className: title.toLowerCase() }, element('p', {}, element('b', {}, `${title}: `), sentence), text)
  }
  return element('div', { className: 'sides' }, side('Expected', sides[1][0], expected), side('Actual', sides[0][0], actual))
}

/** @param {Message} message @param {Source[]} sources @param {string} path @param {(label: number) => void} choose */
function card({ severity, code, title, notes, help, labels, sides }, sources, path, choose) {
  const place = ([file, start], label) => {
    const where = sources[file].path === path ? '' : `${sources[file].path.split('/').at(-1)} `
    return element('button', { onclick: () => choose(label) }, `${where}line ${lineAt(sources[file].text, start)}`)
  }
  const top = element('div', { className: 'top' }, element('code', { className: `chip ${severity}` }, code ? `${severity}: ${code}` : severity), ...labels.map(place))
  const others = notes.filter(note => !sides?.some(([sentence]) => sentence === note))
  const article = element('article', { className: severity }, top, element('h3', {}, ...prose(title)), ...others.map(note => element('p', {}, ...prose(note))))
  if (sides) article.append(comparison(sides))
  if (help) article.append(element('p', {}, element('b', {}, 'Help: '), ...prose(help)))
  article.onclick = ({ target }) => target.closest('button') || article.ariaCurrent || choose(0)
  return article
}

/** @param {string} path @param {Details} details @param {number} first the message to start with */
function showFile(path, { files: sources, plays, messages }, first) {
  const choose = (index, label) => {
    const { labels = [], play = 0, step } = messages[index] ?? {}
    cards.forEach((it, other) => (it.ariaCurrent = other === index ? 'true' : null))
    showTab('source')
    // The stepper takes room from the panes, so it has to be in place before they scroll.
    $('stepper').hidden = !plays[play]?.count
    showPanes(sources, plays[play]?.templates ?? [], labels)
    setUpStepper(plays[play], step ?? 1)
    const caption = $('source').querySelector(`[data-label="${label}"]`)
    for (const each of $('source').querySelectorAll('.lines')) reveal(each.querySelector('.caption'))
    reveal(caption)
    link(Number(caption?.parentNode.querySelector(`[data-label="${label}"] ~ .line mark`)?.dataset.node))
  }
  const chooser = index => label => {
    history.replaceState(null, '', address({ file: path, message: index && index + 1 }))
    choose(index, label)
  }
  const cards = messages.map((message, index) => card(message, sources, path, chooser(index)))
  fill($('messages'), cards)
  $('messages').hidden = !cards.length
  for (const mark of $('messages').querySelectorAll('mark')) reveal(mark)
  const index = cards[first] ? first : 0
  $('messages').scrollTop = cards[index] ? cards[index].offsetTop - cards[0].offsetTop : 0
  choose(index, 0)
}

let overviewScroll = 0
history.scrollRestoration = 'manual'

async function route() {
  const { hash } = location
  const fields = Object.fromEntries(new URLSearchParams(hash.slice(1)))
  const path = fields.file ?? (files.length === 1 && !hash ? files[0].path : undefined)
  const index = files.findIndex(file => file.path === path)
  const details = index < 0 ? undefined : await detailsOf(index)
  if (hash !== location.hash) return
  if (!$('overview').hidden) overviewScroll = scrollY
  $('overview').hidden = Boolean(details)
  $('file').hidden = !details
  $('notice').hidden = Boolean(details) || path === undefined
  $('notice').textContent = index < 0 ? `This report has no file ${path}.` : `Nothing was reported on ${path}, so a report this large leaves out its source. Run the command on that file to step through it.`
  $('title').textContent = details ? path : counted(files.length, 'file')
  $('title').focus({ preventScroll: true })
  if (details) showFile(path, details, fields.message - 1)
  else if (path === undefined) scrollTo(0, showOverview(fields) ? overviewScroll : 0)
  else showOverview(Object.fromEntries(new URLSearchParams($('home').hash.slice(1))))
}

addEventListener('hashchange', route)
route()
