// .vue files with URLs of every shape, and styles that bind variables.

const URLS = ['./a.png', '../b c.png', '/c.png', 'd.png', '@/e.svg#id', '@/e.svg#other', '~f/g.png', '~/h.png?x=1', '#i', '#', '', ' ./j.png ', './%E4%B8%AD.png', './中.png',
  './100%.png', './k\\l.png', 'https://example.com/m.png', '//example.com/n.png', 'data:image/png;base64,AA', 'app://p/q.png', './r.svg#a b', '?s']
const STYLES = ['p { color: v-bind(color) }', 'p { top: v-bind ( \'a.b + "px"\' ) }', '/* v-bind(no) */', '// v-bind(no)\n', 'p { background: url(//a); top: v-bind(f(a)) }',
  'p::after { content: "/*"; top: v-bind(color) }', ':slotted(p) {}']

/** @param {import('./random.js').Random} random */
export function assets(random) {
  const url = () => random.pick(URLS)
  const srcset = () => random.some(1, 3, () => url() + random.pick(['', ' 2x', '  100w'])).join(random.pick([',', ', ', ',\n']))
  const image = () =>
    random.pick([`<img src="${random.pick([url(), 'blob:o'])}">`, `<img srcset="${srcset()}" src="${url()}">`, `<source srcset="${srcset()}">`, `<video poster="${url()}" src="${url()}"/>`,
      `<svg><use xlink:href="${url()}"/><image href="${url()}"/></svg>`, `<img src="${url()}" :id="a">`, `<img v-if="a" src="${url()}">`, `<a href="${url()}"/>`])
  const [open, close] = random.pick([['', ''], ['<div>', '</div>'], ['<Box>', '</Box>'], ['<slot>', '</slot>']])
  return `<template>${open}${random.some(1, 9, image).join('')}${close}</template><style${random.pick(['', ' scoped'])}>${random.some(1, 3, () => random.pick(STYLES)).join(' ')}</style>`
}
