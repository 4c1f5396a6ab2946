// Vue's helpers for the page that the author of a strict scenario means.

import { describe } from './values.js'

/**
 * A row keeps its key for as long as its item stays, a style is written whenever it differs, and a Teleport waits for
 * its target.
 *
 * @param {typeof import('vue')} Vue
 */
export function asMeant(Vue) {
  /** For each list, the key that each object had first. @type {Map<string, WeakMap<object, unknown>>} */
  const firstKeys = new Map()
  /** @type {Map<string, { item: unknown, key: unknown }[]>} */
  const lastRows = new Map()
  const renderList = (source, render) => {
    const items = []
    const rows = Vue.renderList(source, (item, ...rest) => items.push(Vue.toRaw(item)) && render(item, ...rest))
    if (!rows.every(Vue.isVNode)) return rows
    const known = firstKeys.get(String(render)) ?? new WeakMap()
    firstKeys.set(String(render), known)
    const isIndex = (key, at) => key === null || (key !== items[at] && String(key).split(/\D+/).some(part => part && [at, at + 1].includes(Number(part))))
    const isPositional = rows.every((row, at) => isIndex(row.key, at))
    // Texts that change while their count stays are edited where they stand.
    const last = lastRows.get(String(render))
    const isEdited = last?.length === items.length && items.filter((item, at) => item !== last[at].item).length === 1
    const taken = new Set()
    for (const [at, item] of items.entries()) {
      let key = (isEdited && typeof item !== 'object' ? last[at].key : known.get(item)) ?? describe(isPositional ? (item?.id ?? item) : rows[at].key)
      while (taken.has(key)) key += '+'
      taken.add(key)
      if (typeof item === 'object' && item) known.set(item, key)
      rows[at].key = key
    }
    lastRows.set(String(render), items.map((item, at) => ({ item, key: rows[at].key })))
    return rows
  }
  const createVNode = (type, props, ...rest) => {
    const more = type === Vue.Teleport ? { defer: true } : Vue.isProxy(props?.style) && { style: { ...props.style } }
    return Vue.createVNode(type, more ? { ...props, ...more } : props, ...rest)
  }
  return { ...Vue, renderList, createVNode }
}
