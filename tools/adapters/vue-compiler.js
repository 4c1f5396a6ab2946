// Vue's own compiler under the template options of a request or a scenario.
import { createRequire } from 'node:module'
import { load } from './serve.js'

/** @type {Map<string, { compile: Function }>} */
const builds = new Map()

/** Vue picks its build from NODE_ENV when it is loaded. @param {string} name @param {string} environment */
function loadBuild(name, environment) {
  const { cache } = createRequire(import.meta.url)
  const previous = process.env.NODE_ENV
  for (const path of Object.keys(cache)) if (/compiler-(core|dom)|@vue[\\/]shared/.test(path)) delete cache[path]
  process.env.NODE_ENV = environment
  const build = load(name)
  process.env.NODE_ENV = previous ?? ''
  return build
}

/** @param {string[]} globs */
function tagPredicate(globs) {
  const source = globs.map(glob =>
    glob
      .replace(/[.+^$()|]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll('*', '.*')
      .replaceAll('[!', '[^')
      .replace(/\{(.*?)\}/g, (_, choices) => `(?:${choices.replaceAll(',', '|')})`),
  )
  const pattern = new RegExp(`^(?:${source.join('|')})$`)
  return (/** @type {string} */ tag) => pattern.test(tag)
}

/**
 * The code of a template, as a module.
 * @param {string} name the package, by name or path
 * @param {import('./serve.js').Request} request
 * @param {object} [more] other options of Vue's compiler
 * @returns {string}
 */
export function compileWithVue(name, request, more) {
  return compileWhole(name, request, more).code
}

/**
 * The same, with the imports and the hoists of inline code.
 * @param {string} name @param {import('./serve.js').Request} request @param {object} [more]
 * @returns {{ code: string, preamble: string }}
 */
export function compileWhole(name, { template, ts, options: { development, ...options } = {} }, more) {
  const environment = development ? 'development' : 'production'
  const key = `${environment} ${name}`
  if (!builds.has(key)) builds.set(key, loadBuild(name, environment))
  for (const [option, value] of Object.entries(options)) if (option.startsWith('is')) options[option] = tagPredicate(value)
  const language = ts ? { isTS: true, expressionPlugins: ['typescript'] } : {}
  return builds.get(key).compile(template, { mode: 'module', prefixIdentifiers: true, ...language, ...options, ...more })
}
