// Calls a listener, writes down what it does, and undoes it.
import { describe, names } from './values.js'

/** The handler and the modifiers behind each result of `withModifiers` and `withKeys`. @type {WeakMap<Function, object>} */
export const guards = new WeakMap()

/** @param {unknown} handler @param {import('./page.js').Page} page */
export function tryListener(handler, page) {
  const log = []
  const before = page.values.objects.filter(Boolean).map(object => [object, Array.isArray(object) ? [...object] : { ...object }])
  page.onAssign = (key, value) => log.push(`sets ${key} = ${describe(value)}`)
  page.values.onCall = (name, args) => log.push(`calls ${name}${describe(args)}`)
  page.onEmit = args => log.push(`emits ${describe(args)}`)
  const errorCount = page.errors.length
  try {
    for (const one of [handler].flat(Infinity)) call(one, log)
  } catch {
    log.push('throws')
  }
  if (page.errors.splice(errorCount).length > 0) log.push('throws')
  page.stopListening()
  for (const [object, copy] of before) {
    if (Object.keys({ ...copy, ...object }).every(key => Object.is(object[key], copy[key]))) continue
    log.push(`changes ${describe(copy)} to ${describe(object)}`)
    if (Array.isArray(object)) object.length = 0
    for (const key of Object.keys(object)) delete object[key]
    Object.assign(object, copy)
  }
  return log.join('; ')
}

/** No real event is at hand, so a guard is written down and taken as passed. */
function call(handler, log) {
  const guard = guards.get(handler)
  if (guard) {
    const length = log.push(`with .${guard.modifiers.join('.')}`)
    call(guard.handler, log)
    // With a method that is missing, Vue has a guard only where it caches the handler.
    if (log.length === length && String(guard.handler) !== '() => {}') log.pop()
  } else if (typeof handler === 'function') {
    handler(...['$event', '$second', '$third'].map(path => opaque(path, log)))
  }
}

/** Stands for anything: each property of it and each call of it gives another such value. */
function opaque(path, log) {
  const value = new Proxy(() => {}, {
    get(_, key) {
      if (key === Symbol.toPrimitive) return () => path
      if (key === Symbol.iterator) return () => [opaque(`...${path}`, log)].values()
      return typeof key === 'symbol' ? undefined : opaque(`${path}.${key}`, log)
    },
    set: (_, key, assigned) => log.push(`sets ${path}.${String(key)} = ${describe(assigned)}`) > 0,
    apply(_, __, args) {
      log.push(`calls ${path}${describe(args)}`)
      return opaque(path + describe(args), log)
    },
  })
  names.set(value, path)
  return value
}
