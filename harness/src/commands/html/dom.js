// The report's scripts are joined into one module, in this order: dom.js, overview.js, panes.js, file.js.
// All text from the user's files reaches the document as text nodes, never as markup.
/* oxlint-disable no-unused-vars -- the other scripts use these */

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

/** Unlike a spread, it takes any number of children. @param {HTMLElement} parent @param {(string | HTMLElement)[]} children */
function fill(parent, children) {
  parent.replaceChildren()
  for (const child of children) parent.append(child)
}

/** A sentence, with what stands between backticks set as code. @param {string} text */
const prose = text => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element('code', {}, part) : part))

/** A path that may wrap after each folder. @param {string} path */
const breakable = path => path.split(/(?<=\/)/).flatMap(part => [part, element('wbr', {})])

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

/** The address of a view. @param {Record<string, string | number | undefined>} fields */
const address = fields => `#${String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value))).replaceAll('%2F', '/') || 'all'}`

/** Scrolls the box around `target`, and nothing else, so that it shows. @param {Element | undefined} target */
function reveal(target) {
  const box = target?.closest('.scrolls')
  if (!box) return
  const [inner, outer] = [target.getClientRects()[0], box.getBoundingClientRect()]
  if (!inner) return
  if (inner.top < outer.top || inner.top > outer.bottom - 48) box.scrollTop += inner.top - outer.top - box.clientHeight / 4
}
