//! Everything that changes what the compiler prints.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ast::{Element, Namespace};
use crate::transform::{DirectiveTransform, NodeTransform};

/// A question about a tag name.
pub type TagPredicate = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// Gives the namespace of a tag from its name, its parent and the namespace of the root.
pub type NamespaceResolver =
    Arc<dyn Fn(&str, Option<&Element<'_>>, Namespace) -> Namespace + Send + Sync>;

/// The options of all stages, under Vue's names. The default is what a production build uses.
#[derive(Clone)]
pub struct Options {
    /// Print what Vue's development build prints, and report its warnings.
    pub development: bool,
    /// Print an `ssrRender` function, as `@vue/compiler-ssr` does.
    pub ssr: bool,
    /// Print a module, or the body of a function.
    pub mode: Mode,
    /// Read state as `_ctx.name`, with no `with` block. Modules and server code always do.
    pub prefix_identifiers: bool,
    /// The hints to give the renderer. `hoistStatic` and `cacheHandlers` are among them.
    pub optimizations: Optimizations,
    /// Print Vue's own bytes, with its faults. By default the code has every [`Repair`](crate::ir::Repair).
    pub exact: bool,
    /// Pass the key of a `<slot>` among its props, where Vue before 3.5.40 looks for it. Server code ignores this.
    pub slot_key_as_prop: bool,
    /// Keep the output valid TypeScript.
    pub is_ts: bool,
    /// Accept TypeScript in all expressions, as Vue's `expressionPlugins: ['typescript']` does.
    /// [`Self::is_ts`] implies it.
    pub typescript_expressions: bool,
    /// Import the files that `src` and its like name, as `transformAssetUrls` does. Only a module can.
    pub asset_urls: Option<AssetUrls>,
    /// The attribute of scoped styles, such as `data-v-1a2b3c`.
    pub scope_id: Option<String>,
    /// The scoped styles use `:slotted`.
    pub slotted: bool,
    /// The code is for hot reloading. Vue 3.5.48 prints the same either way; plugins may read it.
    pub hmr: bool,
    /// Import helpers under their own names and then alias them, which suits webpack.
    pub optimize_imports: bool,
    /// The module that helpers are imported from.
    pub runtime_module_name: String,
    /// The module that server helpers are imported from.
    pub ssr_runtime_module_name: String,
    /// The global that function mode takes helpers from.
    pub runtime_global_name: String,
    /// The object of `v-bind()` style variables that server code puts on root elements.
    pub ssr_css_vars: Option<String>,
    /// The file's name, by which a component can refer to itself.
    pub filename: Option<String>,
    /// Print an arrow function for the inside of `setup()`, with the imports apart.
    pub inline: bool,
    /// What the component's script declares.
    pub binding_metadata: Option<BindingMetadata>,
    /// The whole template stands inside `v-pre`, as that of `<template v-pre>` does.
    pub v_pre: bool,
    /// What opens and closes an interpolation.
    pub delimiters: (String, String),
    /// What becomes of whitespace.
    pub whitespace: Whitespace,
    /// Whether to keep comments. By default only development builds do.
    pub comments: Option<bool>,
    /// The namespace of the root elements.
    pub namespace: Namespace,
    /// Tags that are elements although they look like components. By default none.
    pub is_custom_element: Option<TagPredicate>,
    /// Tags that the platform knows. By default those of HTML, SVG and MathML.
    pub is_native_tag: Option<TagPredicate>,
    /// Tags that have no end tag. By default those of HTML.
    pub is_void_tag: Option<TagPredicate>,
    /// Tags that keep their whitespace. By default `pre`.
    pub is_pre_tag: Option<TagPredicate>,
    /// Tags that drop a newline at their start. By default `pre` and `textarea`.
    pub is_ignore_newline_tag: Option<TagPredicate>,
    /// Decides namespaces. By default the rules of HTML do.
    pub get_namespace: Option<NamespaceResolver>,
    /// The Vue 2 behaviours to keep: Vue's `compatConfig`.
    pub compat: Option<Compat>,
    /// Record what a source map needs.
    pub source_map: bool,
    /// Plugins that see every node, after the built-in transforms.
    pub node_transforms: Vec<Arc<dyn NodeTransform>>,
    /// Plugins that compile a directive, by its name without `v-`. They override built-in ones.
    pub directive_transforms: Vec<(String, Arc<dyn DirectiveTransform>)>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            development: false,
            ssr: false,
            mode: Mode::Module,
            prefix_identifiers: true,
            optimizations: Optimizations::all(),
            exact: false,
            slot_key_as_prop: false,
            is_ts: false,
            typescript_expressions: false,
            asset_urls: None,
            scope_id: None,
            slotted: true,
            hmr: false,
            optimize_imports: false,
            runtime_module_name: "vue".into(),
            ssr_runtime_module_name: "vue/server-renderer".into(),
            runtime_global_name: "Vue".into(),
            ssr_css_vars: None,
            filename: None,
            inline: false,
            binding_metadata: None,
            v_pre: false,
            delimiters: ("{{".into(), "}}".into()),
            whitespace: Whitespace::Condense,
            comments: None,
            namespace: Namespace::Html,
            is_custom_element: None,
            is_native_tag: None,
            is_void_tag: None,
            is_pre_tag: None,
            is_ignore_newline_tag: None,
            get_namespace: None,
            compat: None,
            source_map: false,
            node_transforms: Vec::new(),
            directive_transforms: Vec::new(),
        }
    }
}

impl Options {
    pub(crate) fn prefixes(&self) -> bool {
        self.prefix_identifiers || self.mode == Mode::Module || self.ssr
    }

    /// Server code that is no module has no scoped styles.
    pub(crate) fn active_scope_id(&self) -> Option<&str> {
        let is_dropped = self.ssr && self.mode == Mode::Function;
        self.scope_id.as_deref().filter(|id| !id.is_empty() && !is_dropped)
    }

    pub(crate) fn active_css_vars(&self) -> Option<&str> {
        self.ssr_css_vars.as_deref().filter(|variables| !variables.is_empty())
    }

    #[inline]
    pub(crate) fn binding(&self, name: &str) -> Option<&BindingType> {
        self.binding_metadata.as_ref()?.get(name)
    }

    pub(crate) fn keeps(&self, behavior: Compat) -> bool {
        self.compat.is_some_and(|compat| compat.contains(behavior))
    }

    pub(crate) fn is_custom(&self, tag: &str) -> bool {
        self.is_custom_element.as_ref().is_some_and(|is_custom| is_custom(tag))
    }

    pub(crate) fn is_void(&self, tag: &str) -> bool {
        self.ask(&self.is_void_tag, crate::shared::is_void_tag, tag)
    }

    /// Asks the user's `predicate` or the built-in one. Server code always follows HTML.
    #[inline]
    pub(crate) fn ask(
        &self,
        predicate: &Option<TagPredicate>,
        built_in: impl Fn(&str) -> bool,
        tag: &str,
    ) -> bool {
        match predicate {
            Some(predicate) if !self.ssr => predicate(tag),
            _ => built_in(tag),
        }
    }
}

/// Which URLs of a template are files for the bundler.
#[derive(Clone, Debug, Default)]
pub struct AssetUrls {
    /// Where the component's folder is served. A URL that starts with a dot is then joined to it,
    /// and not imported.
    pub base: Option<String>,
    /// Also import URLs that start with none of `.`, `~`, `@` and `#`.
    pub include_absolute: bool,
    /// The attributes that hold a URL, by tag or for `*`. By default those of images and videos.
    pub tags: Option<FxHashMap<String, Vec<String>>>,
}

/// The form of the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// An ES module that exports `render`.
    Module,
    /// The body of a function that returns `render`.
    Function,
}

/// What becomes of whitespace between and inside text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whitespace {
    /// Runs become one space, and those with a newline between elements go.
    Condense,
    /// Text keeps its whitespace, and a run between elements becomes one space.
    Preserve,
}

bitflags::bitflags! {
    /// The hints that the code gives the renderer. Any subset renders the same page.
    ///
    /// With none, the code has no patch flag, block, hoist, static or handler cache, or slot flag.
    /// Generated branch keys, `v-once` and `v-memo` always stay.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Optimizations: u8 {
        /// Blocks collect their dynamic descendants. Without them slots carry no flag either,
        /// because a stable slot is rendered as a block.
        const BLOCKS = 1;
        /// Vnodes say which of their props may change. Without that, a vnode that a block has to
        /// collect is marked `FULL_PROPS`.
        const PATCH_FLAGS = 1 << 1;
        /// Vue's `hoistStatic`: static vnodes are cached or stringified, and static props hoisted.
        const HOIST_STATIC = 1 << 2;
        /// Vue's `cacheHandlers`: a listener keeps its identity from render to render.
        const CACHE_HANDLERS = 1 << 3;
        /// Slots may be marked stable. Without that, all are dynamic.
        const STABLE_SLOTS = 1 << 4;
    }
}

bitflags::bitflags! {
    /// Vue 2 behaviours. Each flag is the `compatConfig` key of that name after `COMPILER_`, and
    /// all of them together are `MODE: 2`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Compat: u8 {
        /// `is` makes any element a component.
        const IS_ON_ELEMENT = 1;
        /// `:name.sync` means `v-model:name`.
        const V_BIND_SYNC = 1 << 1;
        /// Single attributes win over `v-bind="object"` wherever they stand.
        const V_BIND_OBJECT_ORDER = 1 << 2;
        /// `@event.native`.
        const V_ON_NATIVE = 1 << 3;
        /// Warn of `v-if` beside `v-for`.
        const V_IF_V_FOR_PRECEDENCE = 1 << 4;
        /// A `<template>` with no directive renders its children.
        const NATIVE_TEMPLATE = 1 << 5;
        /// The `inline-template` attribute.
        const INLINE_TEMPLATE = 1 << 6;
        /// `value | filter`.
        const FILTERS = 1 << 7;
    }
}

/// The names that a component's script declares.
#[derive(Clone, Debug, Default)]
pub struct BindingMetadata {
    /// What each name is.
    pub bindings: FxHashMap<String, BindingType>,
    /// Vue's `__isScriptSetup: false`: the bindings are no components or directives.
    pub is_plain_script: bool,
}

impl BindingMetadata {
    #[inline(never)]
    fn get(&self, name: &str) -> Option<&BindingType> {
        self.bindings.get(name)
    }
}

/// What a name of the script is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BindingType {
    /// Returned from `data()`.
    Data,
    /// A prop.
    Props,
    /// A local name for the prop with this name.
    PropsAliased(String),
    /// A `let`, which may hold a ref.
    SetupLet,
    /// A `const` that is never a ref.
    SetupConst,
    /// A `const` that is never a ref, but whose contents change.
    SetupReactiveConst,
    /// A `const` that may be a ref.
    SetupMaybeRef,
    /// A `const` that is a ref.
    SetupRef,
    /// A computed value, a method or an injection of the options API.
    Options,
    /// A `const` that holds a literal.
    LiteralConst,
}

impl BindingType {
    /// Its name in Vue's `bindingMetadata`, such as `setup-ref`.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Data => "data",
            Self::Props => "props",
            Self::PropsAliased(_) => "props-aliased",
            Self::SetupLet => "setup-let",
            Self::SetupConst => "setup-const",
            Self::SetupReactiveConst => "setup-reactive-const",
            Self::SetupMaybeRef => "setup-maybe-ref",
            Self::SetupRef => "setup-ref",
            Self::Options => "options",
            Self::LiteralConst => "literal-const",
        }
    }

    pub(crate) const fn is_const(&self) -> bool {
        matches!(self, Self::SetupConst | Self::LiteralConst)
    }

    pub(crate) const fn may_be_ref(&self) -> bool {
        matches!(self, Self::SetupLet | Self::SetupRef | Self::SetupMaybeRef)
    }
}
