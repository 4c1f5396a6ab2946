// The values of a scenario's states, as docs/scenarios.md defines them.

/** The functions that are described by a name, such as each `$function`. @type {WeakMap<Function, string>} */
export const names = new WeakMap()

/** Objects that only look plain, such as `$attrs`. @type {WeakSet<object>} */
export const opaqueObjects = new WeakSet()

const MAX_DEPTH = 8
const MAX_ARGUMENT_BYTES = 40

/** The text that `$show` gives. */
export function describe(value, depth = 0) {
  if (value instanceof String) value = String(value)
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'function') return names.get(value) ?? 'function'
  if (value === null || typeof value !== 'object') return String(value)
  if (opaqueObjects.has(value)) return 'object'
  if (value.__v_isVNode) return 'vnode'
  if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return 'object'
  if (depth >= MAX_DEPTH) return '…'
  if (Array.isArray(value)) return `[${Array.from(value, item => describe(item, depth + 1)).join(', ')}]`
  const entries = Object.keys(value).toSorted().map(key => `${key}: ${describe(value[key], depth + 1)}`)
  return `{${entries.join(', ')}}`
}

/** What `$standIn` gives. */
export function standIn(attrs) {
  const kept = {}
  const described = {}
  for (const [key, value] of Object.entries(attrs)) {
    const isListener = /^on[^a-z]/.test(key) && [value].flat().some(item => typeof item === 'function')
    if (isListener || key === 'class' || key === 'style') kept[key.replaceAll(':', '-')] = value
    else if (!/^on[^a-z]/.test(key) || (value ?? null) !== null) described[key] = value
  }
  return { ...kept, props: describe(described) }
}

/** Builds values from JSON, so that equal JSON gives the same object. */
export class Values {
  #built = new Map()

  /** Every array and object that has been built. @type {object[]} */
  objects = []

  /** Told of each call to a `$function`. @type {((name: string, args: unknown[]) => void) | undefined} */
  onCall

  build(json) {
    if (json === null || typeof json !== 'object') return json
    const key = JSON.stringify(json)
    if (!this.#built.has(key)) {
      this.#built.set(key, this.#buildAnew(json, part => this.build(part)))
      this.objects.push(this.#built.get(key))
    }
    return this.#built.get(key)
  }

  #buildAnew(json, build) {
    if (Array.isArray(json)) return json.map(build)
    if ('$undefined' in json) return undefined
    const { $else, ...fields } = json
    let value = {}
    if ('$function' in fields) {
      value = this.#buildFunction(fields.$function, fields.returns)
      delete fields.$function
      delete fields.returns
    }
    for (const [name, field] of Object.entries(fields)) {
      const plain = { writable: true, enumerable: true, configurable: true }
      Object.defineProperty(value, name, { value: build(field), ...plain })
    }
    if ($else === undefined) return value
    const answering = answerWith(value, build($else))
    if (names.has(value)) names.set(answering, names.get(value))
    return answering
  }

  #buildFunction(name, returns) {
    const results = new Map()
    const call = args => {
      const cases = invented.$for ?? {}
      const chosen = args.find(argument => typeof argument === 'string' && Object.hasOwn(cases, argument))
      if (chosen !== undefined) return cases[chosen](...args)
      const whole = partsRead(args, invented.$by).map(argument => describe(argument)).join(', ')
      this.onCall?.(name, args)
      const bytes = Buffer.from(whole)
      const hash = fnv1a(bytes)
      const text = bytes.length > MAX_ARGUMENT_BYTES ? `#${hash.toString(16).padStart(8, '0')}` : whole
      if (!returns) return `${name}(${text})`
      if (!results.has(text)) results.set(text, this.#buildResult(returns[(hash >>> 16) % returns.length], text))
      return results.get(text)
    }
    // `new` cannot give a primitive, so it gives the nearest thing.
    const invented = function (...args) {
      return new.target ? Object(call(args)) : call(args)
    }
    names.set(invented, name)
    return Object.defineProperty(invented, Symbol.toPrimitive, { value: () => name })
  }

  /** A result shares no part with the state or with another result. */
  #buildResult(json, text) {
    if (json === undefined) return undefined
    const fillIn = (_, item) => (typeof item === 'string' ? item.split('{args}').join(text) : item)
    const build = part => (part === null || typeof part !== 'object' ? part : this.#buildAnew(part, build))
    return build(JSON.parse(JSON.stringify(json), fillIn))
  }
}

/** What a function's result depends on. @param {unknown[]} args @param {unknown} by */
function partsRead(args, by) {
  if (typeof by !== 'string') return args
  return args.slice(0, 1).map(first => (typeof first === 'object' && first && Object.hasOwn(first, by) ? first[by] : first))
}

function answerWith(object, fallback) {
  const isAnswered = key => typeof key === 'string' && !key.startsWith('_') && key !== 'toJSON'
  return new Proxy(object, { get: (target, key) => (key in target || !isAnswered(key) ? target[key] : fallback(key)) })
}

function fnv1a(bytes) {
  return bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193) >>> 0, 0x811c9dc5)
}
