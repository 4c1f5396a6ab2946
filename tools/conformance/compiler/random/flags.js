// Random options, as flags of `blocktree compile`.
import { NAMES } from './javascript.js'
import { words } from './random.js'

const BINDING_TYPES = words(`data props props-aliased setup-let setup-const setup-reactive-const setup-maybe-ref setup-ref options
  literal-const`)
const COMPAT = words('all filters filters is-on-element,v-bind-sync v-bind-object-order,v-on-native native-template,inline-template')

/**
 * Vue's bindingMetadata, with a random type for most of `names`.
 * @param {import('./random.js').Random} random
 * @param {string[]} names
 */
export function randomBindings(random, names) {
  const types = names.filter(() => random.chance(0.8)).map(name => [name, random.pick(BINDING_TYPES)])
  const aliases = types.filter(([, type]) => type === 'props-aliased').map(([name]) => [name, random.pick(['my-prop', 'myProp'])])
  const extras = { __propsAliases: Object.fromEntries(aliases), ...(random.chance(0.1) && { __isScriptSetup: false }) }
  return JSON.stringify({ ...Object.fromEntries(types), ...extras })
}

/** @param {import('./random.js').Random} random */
export function randomFlags(random) {
  const names = [...NAMES, ...words('Foo FooBar vFoo vFooBar myEl Math')]
  /** @type {[number, ...string[]][]} */
  const choices = [
    [0.5, '--dev'],
    [0.3, '--ts'],
    [0.2, '--mode', 'function'],
    [0.2, '--no-prefix-identifiers'],
    [0.2, '--no-hoist-static'],
    [0.2, '--no-cache-handlers'],
    [0.5, '--bindings', randomBindings(random, names)],
    [0.35, '--inline'],
    [0.3, '--scope-id', 'data-v-1'],
    [0.3, '--no-slotted'],
    [0.1, '--hmr'],
    [0.1, '--optimize-imports'],
    [0.1, '--runtime-module-name', 'my"vue'],
    [0.1, '--ssr-runtime-module-name', 'my/server'],
    [0.1, '--runtime-global-name', 'MyVue'],
    [0.3, '--ssr-css-vars', '{ "--a": (a), "--b": (b.c) }'],
    [0.2, '--filename', random.pick(['src/foo-bar.vue?x=1', 'Foo.vue', 'foo'])],
    [0.2, '--delimiters', ...random.pick([['[[', ']]'], ['${', '}$'], ['{{{', '}}}']])],
    [0.25, '--whitespace', 'preserve'],
    [0.25, random.pick(['--comments', '--no-comments'])],
    [0.1, '--namespace', random.pick(['svg', 'mathml'])],
    [0.25, '--custom-element', 'my-*,x-y,Foo'],
    [0.05, '--native-tags', 'div,p,foo-bar,transition,template'],
    [0.05, '--void-tags', 'br,img,input,hr,col,item'],
    [0.05, '--pre-tags', 'p,span'],
    [0.05, '--ignore-newline-tags', 'div'],
    [0.25, '--compat', random.pick(COMPAT)],
  ]
  return choices.filter(([share]) => random.chance(share)).flatMap(([, ...flags]) => flags)
}
