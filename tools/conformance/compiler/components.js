// Real Vue's answer for a .vue file, asked for as @vitejs/plugin-vue asks in a build.
import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, relative } from 'node:path'

/** @typedef {{ path: string, text: string }} File */
/** @typedef {typeof import('@vue/compiler-sfc')} Sfc */

const require = createRequire(import.meta.url)

/** @type {Map<string, object | Error | undefined>} */
const bindingsByPath = new Map()

/** The nearest folder with a package.json, which stands for Vite's root. @returns {string} */
function rootOf(/** @type {string} */ path) {
  const folder = dirname(path)
  return folder === path || existsSync(join(folder, 'package.json')) ? folder : rootOf(folder)
}

/** `compileScript`'s bindings, or what it throws. @type {(sfc: Sfc, file: File) => object | Error | undefined} */
export function bindingsOf(sfc, { path, text }) {
  if (!bindingsByPath.has(path)) {
    sfc.registerTS(() => require('typescript'))
    const { descriptor } = sfc.parse(text, { filename: path, sourceMap: false })
    const warn = console.warn
    console.warn = () => {}
    try {
      const hasScript = descriptor.script ?? descriptor.scriptSetup
      bindingsByPath.set(path, hasScript ? sfc.compileScript(descriptor, { id: 'id', isProd: true, sourceMap: false }).bindings : undefined)
    } catch (error) {
      bindingsByPath.set(path, /** @type {Error} */ (error))
    }
    console.warn = warn
  }
  return bindingsByPath.get(path)
}

/**
 * Compiles the file's template. `options` win over what the file says.
 * @param {Sfc} sfc
 * @param {File} file
 * @param {any} options those of the compiler
 * @param {{ isProd: boolean, ssr: boolean }} build
 */
export function compileComponent(sfc, file, options, { isProd, ssr }) {
  const bindingMetadata = options.bindingMetadata ?? bindingsOf(sfc, file)
  if (bindingMetadata instanceof Error) throw bindingMetadata
  sfc.parseCache.clear()
  const { descriptor, errors } = sfc.parse(file.text, { filename: file.path, sourceMap: false, templateParseOptions: options })
  for (const error of errors) options.onError(error)
  const isTs = [descriptor.script, descriptor.scriptSetup].some(block => /^tsx?$/.test(block?.lang ?? ''))
  const hashed = relative(rootOf(file.path), file.path) + (isProd ? file.text : '')
  return sfc.compileTemplate({
    id: createHash('sha256').update(hashed).digest('hex').slice(0, 8),
    filename: options.filename ?? file.path,
    source: descriptor.template?.content ?? '',
    ast: descriptor.template?.ast,
    scoped: descriptor.styles.some(style => style.scoped),
    isProd,
    ssr,
    ssrCssVars: descriptor.cssVars,
    transformAssetUrls: { includeAbsolute: true },
    compilerOptions: {
      ...(isTs && { isTS: options.inline, expressionPlugins: ['typescript'] }),
      ...options,
      slotted: options.slotted && descriptor.slotted,
      bindingMetadata,
      sourceMap: false,
    },
  })
}
