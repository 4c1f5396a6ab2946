// Real Vue's answer for a template, under the flags of `blocktree compile`.
import { createRequire } from 'node:module'
import { parseArgs } from 'node:util'
import { compileComponent } from './components.js'

/**
 * @typedef {object} Result
 * @property {string | null} code
 * @property {string} [preamble]
 * @property {string[]} diagnostics each as "severity CODE line:column"
 * @property {string} [crash] what Vue threw, after those diagnostics
 */

const require = createRequire(import.meta.url)

/** Loads a fresh copy of Vue's compilers, which choose their build from NODE_ENV. */
function loadBuild(/** @type {string} */ environment) {
  const previous = process.env.NODE_ENV
  process.env.NODE_ENV = environment
  for (const path of Object.keys(require.cache)) if (path.includes('@vue')) delete require.cache[path]
  const build = { dom: require('@vue/compiler-dom'), ssr: require('@vue/compiler-ssr'), sfc: require('@vue/compiler-sfc') }
  process.env.NODE_ENV = previous ?? ''
  return build
}

export const builds = { production: loadBuild('production'), development: loadBuild('development') }
export const version = builds.production.sfc.version

const STUB_LOCATIONS = new Set(Object.values(builds).map(build => build.dom.locStub))

const CODE_NAMES = {
  ...builds.development.dom.ErrorCodes,
  ...builds.development.dom.DOMErrorCodes,
  65: 'X_SSR_UNSAFE_ATTR_NAME',
  66: 'X_SSR_NO_TELEPORT_TARGET',
}

const SWITCHES = `dev ts comments no-comments no-prefix-identifiers no-hoist-static no-cache-handlers inline no-slotted hmr
  optimize-imports`
const VALUED = `emit mode bindings whitespace namespace custom-element native-tags void-tags pre-tags ignore-newline-tags compat
  scope-id filename runtime-module-name ssr-runtime-module-name runtime-global-name ssr-css-vars`
const typed = (/** @type {string} */ names, /** @type {string} */ type) => names.split(/\s+/).map(name => [name, { type }])
const FLAGS = Object.fromEntries([...typed(SWITCHES, 'boolean'), ...typed(VALUED, 'string')])

/** @param {string | undefined} patterns */
function tagPredicate(patterns) {
  if (patterns === undefined) return undefined
  const matcher = new RegExp(`^(?:${patterns.replaceAll(',', '|').replaceAll('*', '[^]*')})$`)
  return (/** @type {string} */ tag) => matcher.test(tag)
}

/** @param {string} names */
function compatConfig(names) {
  if (names === 'all') return { MODE: 2 }
  return Object.fromEntries(names.split(',').map(name => [`COMPILER_${name.replaceAll('-', '_').toUpperCase()}`, true]))
}

const TYPESCRIPT = { isTS: true, expressionPlugins: ['typescript'] }

/**
 * The function that compiles as `blocktree compile FLAGS` should.
 * @param {string[]} flags
 * @returns {(text: string, path?: string) => Result} of a template, or of the .vue file at `path`
 */
export function vueCompiler(flags) {
  const at = flags.indexOf('--delimiters')
  const { values } = parseArgs({ args: at < 0 ? flags : flags.toSpliced(at, 3), options: FLAGS })
  const hasPrefixes = !values['no-prefix-identifiers']
  const all = {
    mode: values.mode ?? (hasPrefixes ? 'module' : 'function'),
    prefixIdentifiers: hasPrefixes,
    hoistStatic: !values['no-hoist-static'],
    cacheHandlers: hasPrefixes && !values['no-cache-handlers'],
    ...(values.ts && TYPESCRIPT),
    inline: values.inline,
    hmr: values.hmr,
    slotted: !values['no-slotted'],
    scopeId: values['scope-id'],
    filename: values.filename,
    optimizeImports: values['optimize-imports'],
    runtimeModuleName: values['runtime-module-name'],
    ssrRuntimeModuleName: values['ssr-runtime-module-name'],
    runtimeGlobalName: values['runtime-global-name'],
    ssrCssVars: values['ssr-css-vars'],
    bindingMetadata: values.bindings && JSON.parse(values.bindings),
    delimiters: at < 0 ? undefined : flags.slice(at + 1, at + 3),
    whitespace: values.whitespace,
    comments: values['no-comments'] ? false : values.comments,
    ns: values.namespace && ['html', 'svg', 'mathml'].indexOf(values.namespace),
    isCustomElement: tagPredicate(values['custom-element']),
    isNativeTag: tagPredicate(values['native-tags']),
    isVoidTag: tagPredicate(values['void-tags']),
    isPreTag: tagPredicate(values['pre-tags']),
    isIgnoreNewlineTag: tagPredicate(values['ignore-newline-tags']),
    compatConfig: values.compat && compatConfig(values.compat),
  }
  const options = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined))
  const build = values.dev ? builds.development : builds.production
  const { compile } = values.emit === 'ssr' ? build.ssr : build.dom
  return (text, path) => {
    if (!path) return run(compile, text, options, { line: 1, column: 1 })
    const template = templateOf(text)
    if (!template) return { code: null, diagnostics: [] }
    if (options.mode === 'module') {
      const kind = { isProd: !values.dev, ssr: values.emit === 'ssr' }
      const compileFile = (/** @type {string} */ _, /** @type {object} */ own) => compileComponent(build.sfc, { path, text }, own, kind)
      return run(compileFile, text, options, { line: 1, column: 1 })
    }
    return run(compile, template.content, { ...options, ...(template.isTs && TYPESCRIPT) }, template.start)
  }
}

/** The HTML template of a .vue file, if it has one and nothing around it is broken. */
export function templateOf(/** @type {string} */ file) {
  const { descriptor, errors } = builds.development.sfc.parse(file, { sourceMap: false })
  const { template, script, scriptSetup } = descriptor
  if (!template || template.src || (template.lang && template.lang !== 'html')) return undefined
  const isOutside = (/** @type {number} */ offset) => offset < template.loc.start.offset || offset >= template.loc.end.offset
  if (errors.some(error => isOutside(error.loc?.start.offset))) return undefined
  const isTs = [script, scriptSetup].some(block => /^tsx?$/.test(block?.lang))
  return { content: template.content, start: template.loc.start, isTs }
}

/**
 * @param {Function} compile
 * @param {string} template
 * @param {object} options
 * @param {{ line: number, column: number }} origin where the template starts in its file
 * @returns {Result}
 */
function run(compile, template, options, origin) {
  /** @type {string[]} */
  const diagnostics = []
  const reporter = (/** @type {string} */ severity) => (/** @type {any} */ { code, loc }) => {
    const { line, column, offset } = loc?.start ?? { offset: -1 }
    const position = offset < 0 || STUB_LOCATIONS.has(loc) ? NOWHERE : `${origin.line + line - 1}:${line === 1 ? origin.column + column - 1 : column}`
    diagnostics.push(`${severity} ${CODE_NAMES[code] ?? code ?? 'INVALID_HTML_NESTING'} ${position}`)
  }
  // Vue also logs each attribute name that is unsafe on a server.
  const log = console.error
  console.error = () => {}
  try {
    const { code, preamble } = compile(template, { ...options, onError: reporter('error'), onWarn: reporter('warning') })
    return { code, ...(preamble && { preamble }), diagnostics }
  } catch (error) {
    return { code: null, diagnostics, crash: String(error) }
  } finally {
    console.error = log
  }
}

/** Stands for the position of an error that Vue gives none, its stub, or one before the start of the file. */
export const NOWHERE = 'nowhere'
