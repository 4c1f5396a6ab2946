// The `$event` of a step, as real DOM events.

import { document, settle, window } from './browser.js'
import { hidden } from './observe.js'

/** @param {object} event @param {import('./page.js').Page} page @param {object} state */
export async function perform({ call, type, element: position, set = {}, arguments: keys }, page, state) {
  if (call !== undefined) {
    for (const callback of page.scripts.callbacks.filter(({ label }) => label === call)) {
      if (!callback.owner.isUnmounted) callback.call()
      // oxlint-disable-next-line no-await-in-loop -- each callback is a task of its own
      await settle()
    }
    return
  }
  const element = document.body.querySelectorAll('*')[position]
  Object.assign(element, set)
  if (type === 'input' && Object.keys(set).length > 0) page.focused = element
  if (keys) {
    const listeners = Object.entries(hidden(element, '_vei') ?? {}).filter(([key, invoker]) => invoker && typeOf(key) === type)
    for (const handler of listeners.flatMap(([, invoker]) => invoker.value)) handler(...keys.map(key => state[key]))
    return
  }
  const bubbles = !/^(focus|blur|load|error|scroll|toggle|.*enter|.*leave)$/.test(type)
  // Vue ignores an event that seems older than its listener.
  element.dispatchEvent(Object.assign(new window.Event(type, { bubbles }), { key: 'Enter', _vts: Infinity }))
}

/** Key and button modifiers are taken as met. @param {Function} handler @param {string[]} modifiers */
export function guarded(handler, modifiers) {
  return (event, ...rest) => {
    if (modifiers.includes('stop') && event instanceof Event) event.stopPropagation()
    if (modifiers.includes('self') && event instanceof Event && event.target !== event.currentTarget) return undefined
    return handler?.(event, ...rest)
  }
}

function typeOf(key) {
  return key.replace(/^on:?|(Once|Passive|Capture)+$/g, '').replace(/\B[A-Z]/g, '-$&').toLowerCase()
}
