import { createRequire } from 'node:module'
import { join, relative } from 'node:path'
import type { Plugin } from 'vite'
import type * as Sfc from 'vue/compiler-sfc'
import { type CompilerOptions, compile } from './index.js'

export interface PluginOptions {
  /** Print Vue's own bytes, with its faults. By default the code is sound. */
  exact?: boolean
}

/** The patch releases of Vue 3.5 on which sound client code is tested, and those whose own bytes we print. */
const TESTED = { client: 30, bytes: 48, last: 49 }
const FIRST_WITH_SLOT_KEY_ARGUMENT = 40

type TemplateOptions = Partial<Sfc.SFCTemplateCompileOptions> & { vapor?: boolean }

/** Why a file goes to Vue's compiler. */
class Unsupported extends Error {}

/** Has `@vitejs/plugin-vue` compile templates with blocktree. */
export default function blocktree({ exact = false }: PluginOptions = {}): Plugin {
  return {
    name: 'blocktree',
    configResolved({ plugins, root, logger }) {
      const vue = plugins.find(plugin => plugin.name === 'vite:vue')?.api
      if (!vue) throw new Error('vue-blocktree/vite needs @vitejs/plugin-vue beside it')
      const require = createRequire(createRequire(join(root, 'package.json')).resolve('vue/package.json'))
      const said = new Set<string>()
      const sayOnce = (file: string, reason: string) => {
        if (!said.has(reason)) logger.warn(`[blocktree] Vue compiles ${relative(root, file)}, and any other such file: ${reason}`)
        said.add(reason)
      }
      const sfc = vue.options.compiler ?? require('vue/compiler-sfc')
      vue.options = { ...vue.options, compiler: withBlocktree(sfc, require('@vue/compiler-dom').parse, exact, sayOnce) }
    },
  }
}

/** `sfc` with blocktree as its template compiler. */
function withBlocktree(sfc: typeof Sfc, parse: Sfc.TemplateCompiler['parse'], exact: boolean, sayOnce: (file: string, reason: string) => void): typeof Sfc {
  const patch = Number(/^3\.5\.(\d+)$/.exec(sfc.version)?.[1])
  // Vue chose its build when it was loaded, and NODE_ENV may have changed since.
  const development = sfc.compileTemplate({ source: '<p>{{ a }}</p>', filename: '', id: 'id' }).code.includes('/* TEXT */')
  /** The file of each parsed template. */
  const files = new WeakMap<object, Sfc.SFCDescriptor>()

  function ourOptions(options: TemplateOptions): TemplateOptions {
    if (!(patch >= (exact || options.ssr ? TESTED.bytes : TESTED.client) && patch <= TESTED.last)) {
      throw new Unsupported(`${exact ? 'exact' : options.ssr ? 'server' : 'sound'} code is not tested on Vue ${sfc.version}`)
    }
    if (options.vapor) throw new Unsupported('blocktree does not compile Vapor')
    if (options.compiler) throw new Unsupported('`template.compiler` is set')
    const { source, template } = (options.ast && !options.preprocessLang && files.get(options.ast)) || {}
    const start = template?.loc.start.offset
    const compileTemplate = (text: unknown, given: Sfc.CompilerOptions) => {
      const all = {
        ...given,
        exact,
        development,
        ssr: options.ssr,
        slotKeyAsProp: patch < FIRST_WITH_SLOT_KEY_ARGUMENT,
        // Not those that the SFC compiler adds for asset URLs, nor the one by which plugin-vue hears of warnings.
        nodeTransforms: options.compilerOptions?.nodeTransforms?.filter(it => it.name !== 'collectWarnings'),
        transformAssetUrls: options.transformAssetUrls ?? true,
        vPre: template && 'v-pre' in template.attrs,
        file: given.sourceMap && source ? [source.slice(0, start), source.slice(start)] : undefined,
        onError: undefined,
      }
      try {
        const result = compile(String(text), all as CompilerOptions)
        // `compileScript` asks only whether `unref` is imported.
        return { ...result, ast: { helpers: { has: () => /\b_unref\b/.test(result.preamble) } } }
      } catch (error) {
        throw new Unsupported((error as Error).message)
      }
    }
    const compiler = { parse, compile: compileTemplate } as unknown as Sfc.TemplateCompiler
    return { ...options, compiler, inMap: template ? undefined : options.inMap }
  }

  /** Vue's compiler also takes a template with an error, so that the report is the usual one. */
  function either<Result extends object>(file: string, options: TemplateOptions, run: (options: TemplateOptions) => Result): Result {
    try {
      const result = run(ourOptions(options))
      // After a preprocessor, `compileTemplate` catches what is thrown.
      const [caught] = 'errors' in result ? (result.errors as unknown[]) : []
      if (caught instanceof Unsupported) throw caught
      return result
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error
      const result = run(options)
      if (!('errors' in result && (result.errors as unknown[]).length > 0)) sayOnce(file, error.message)
      return result
    }
  }

  return {
    ...sfc,
    parse(source, options) {
      const result = sfc.parse(source, options)
      if (result.descriptor.template?.ast) files.set(result.descriptor.template.ast, result.descriptor)
      return result
    },
    compileTemplate: options => either(options.filename, options, own => sfc.compileTemplate({ ...options, ...own })),
    compileScript(descriptor, options) {
      if (!options.inlineTemplate || !descriptor.template) return sfc.compileScript(descriptor, options)
      return either(descriptor.filename, options.templateOptions ?? {}, templateOptions => sfc.compileScript(descriptor, { ...options, templateOptions }))
    },
  }
}
