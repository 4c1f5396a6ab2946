/** The options of `@vue/compiler-dom`, with its defaults, and a few more. Any other is an error. */
export interface CompilerOptions {
  /** Print Vue's own bytes, with its faults. By default the code is sound. */
  exact?: boolean
  /** Compile as `@vue/compiler-ssr` does. */
  ssr?: boolean
  /** Compile as Vue's development build does. By default, unless `NODE_ENV` is `production`. */
  development?: boolean
  /** Pass the key of a `<slot>` among its props, where Vue before 3.5.40 looks for it. */
  slotKeyAsProp?: boolean
  /** Import the files that `src` and `srcset` name, as `@vue/compiler-sfc` does. Off by default. */
  transformAssetUrls?: boolean | AssetUrlOptions | Record<string, string[]>
  /** For the source map: the text of the file before the template, and from there on. */
  file?: [before: string, rest: string]
  /** The whole template stands inside `v-pre`. */
  vPre?: boolean

  mode?: 'module' | 'function'
  prefixIdentifiers?: boolean
  hoistStatic?: boolean
  cacheHandlers?: boolean
  isTS?: boolean
  expressionPlugins?: 'typescript'[]
  bindingMetadata?: Record<string, unknown>
  inline?: boolean
  scopeId?: string | null
  slotted?: boolean
  filename?: string
  sourceMap?: boolean
  delimiters?: [string, string]
  whitespace?: 'condense' | 'preserve'
  comments?: boolean
  ns?: 0 | 1 | 2
  compatConfig?: Record<string, boolean | 2 | 3>
  hmr?: boolean
  optimizeImports?: boolean
  runtimeModuleName?: string
  runtimeGlobalName?: string
  ssrRuntimeModuleName?: string
  ssrCssVars?: string
  isCustomElement?: TagPredicate
  isNativeTag?: TagPredicate
  isVoidTag?: TagPredicate
  isPreTag?: TagPredicate
  isIgnoreNewlineTag?: TagPredicate
  /** Gets each error. By default the first is thrown. */
  onError?: (error: CompilerError) => void
  /** Gets each warning. By default it is printed. */
  onWarn?: (warning: CompilerError) => void
}

export type TagPredicate = (tag: string) => boolean | void

export interface AssetUrlOptions {
  base?: string | null
  includeAbsolute?: boolean
  tags?: Record<string, string[]>
}

export interface CompileResult {
  code: string
  /** With `inline`, the imports and hoists, which `code` then lacks. */
  preamble: string
  /** With `sourceMap`, a version 3 map. */
  map?: { version: number; sources: string[]; sourcesContent: string[]; names: string[]; mappings: string }
}

/** Offsets count from 0, lines and columns from 1, all in UTF-16 units. */
export interface Position {
  offset: number
  line: number
  column: number
}

export interface CompilerError extends SyntaxError {
  /** The name of Vue's error code, such as `X_V_ELSE_NO_ADJACENT_IF`. */
  code: string
  loc: { start: Position; end: Position; source: string }
}

/** The flags of the command in camelCase, such as `{ sound: true, exclude: ['legacy'] }`. */
export interface CommandOptions {
  /** The folder that paths are relative to. */
  cwd?: string
  /** Stops the work. */
  signal?: AbortSignal
  seed?: number
  sound?: boolean
  jobs?: number
  exclude?: string[]
  baseline?: string
  /** For `stats`: also give minor advice. */
  all?: boolean
  [flag: string]: unknown
}

/** What a finding, a problem and a piece of advice have in common. */
export interface Diagnostic {
  severity: 'error' | 'warning'
  message: string
  line?: number | null
  column?: number | null
  [field: string]: unknown
}

export interface Finding extends Diagnostic {
  /** The name of the fault, which `blocktree explain` takes. */
  cause: string
  step: number
  trigger: string
  actual: string
  expected: string
  /** Sound code is right in this finding's scenario. */
  sound_code_avoids?: boolean
}

/** One line of `blocktree check --json`. */
export interface CheckResult {
  path: string
  verdict: 'ok' | 'mismatch' | 'unsupported' | 'error' | 'skipped'
  findings: Finding[]
  warnings?: Finding[]
  problems?: Diagnostic[]
  [field: string]: unknown
}

export interface Work {
  visited: number
  created: number
  props_compared: number
  dom_ops: number
  renders: number
  mount_ms: number
  update_ms: number
}

/** One line of `blocktree stats --json`. A file that could not be measured has only `problems`. */
export interface StatsResult {
  path: string
  block?: Work
  full?: Work
  advice?: Diagnostic[]
  problems?: Diagnostic[]
  [field: string]: unknown
}
