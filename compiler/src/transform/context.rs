//! What all transforms of one template share.

use super::{CLIENT_PIPELINE, NodeTransform, Pipeline};
use crate::ast::{Group, Node};
use crate::diagnostic::Diagnostics;
use crate::expression::Expression;
use crate::ir::{
    Asset, AssetKind, Cache, CacheReason, Call, Expr, Helper, Key, Object, PatchFlag, Program,
    Property, Repair, Tag, VNodeCall,
};
use crate::names::{NameMap, Scope};
use crate::{Arena, Code, Compat, Diagnostic, List, Options, Span};

/// The state of one run of the transforms, and the tools to add to its output.
pub struct Context<'a> {
    /// Where new nodes go.
    pub arena: &'a Arena,
    /// The options of this compile.
    pub options: &'a Options,
    /// The template.
    pub source: &'a str,
    pub(super) diagnostics: Diagnostics,
    /// Why Vue would throw. It is reported only if no other error explains it.
    pub(super) crash: Option<Diagnostic>,
    pub(super) pipeline: Pipeline,
    /// The transforms that wait to exit, for all nodes that are being visited.
    pub(super) exits: List<'a, &'a dyn NodeTransform>,
    /// The output is HTML, and not vnodes. Server code has both: each slot is compiled twice.
    pub(super) writes_html: bool,
    pub(super) scope: Scope<'a>,
    /// How many assignments to an inlined `let` are around this point, and the variables that the
    /// code around them declares.
    pub(super) let_depth: usize,
    pub(super) let_locals: Scope<'a>,
    pub(super) loop_depth: u32,
    pub(super) slot_depth: u32,
    pub(super) in_v_once: bool,
    /// The last `<script>` or `<style>` that was left out.
    pub(super) dropped_element: Node<'a>,
    /// Groups whose visit is over, for later branches to use.
    pub(super) spare_groups: List<'a, &'a mut Group<'a>>,
    pub(super) imports: Imports<'a>,
    pub(super) cache_size: u32,
    pub(super) temps: u32,
    /// How much of the template server code has repeated.
    pub(super) copied_bytes: usize,
    /// In server code, the last `v-if` chain at the root is all that is there.
    pub(super) is_root_chain: bool,
    /// The name of the component in this file, in PascalCase.
    pub(super) self_name: Option<&'a str>,
    /// Room for finding repeated names, so that no element needs its own.
    pub(super) seen_names: NameMap<'a, usize>,
    /// Room for the dynamic props of one element.
    pub(super) dynamic_names: NameMap<'a, ()>,
    /// The files to import, each with its number.
    pub(super) asset_paths: NameMap<'a, usize>,
    /// The names of the hoisted URLs that have a fragment, by their code.
    pub(super) hoisted_urls: NameMap<'a, &'a str>,
    pub(super) repairs: List<'a, (Span, Repair)>,
    /// How many keys the repairs have made up.
    pub(super) unique_keys: u32,
    pub(super) hoists: List<'a, Expr<'a>>,
    assets: List<'a, Asset<'a>>,
    assets_by_name: [NameMap<'a, &'a Asset<'a>>; 3],
}

/// The helpers that are in use, in the order in which they came into use.
pub(super) struct Imports<'a> {
    order: List<'a, Helper>,
    uses: [u32; Helper::ALL.len()],
}

impl<'a> Imports<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { order: arena.list_with_capacity(32), uses: [0; Helper::ALL.len()] }
    }

    fn add(&mut self, helper: Helper, count: u32) {
        if self.uses[helper as usize] == 0 {
            self.order.push(helper);
        }
        self.uses[helper as usize] += count;
    }

    pub fn remove(&mut self, helper: Helper) {
        if self.uses[helper as usize] == 1 {
            self.order.retain(|&used| used != helper);
        }
        self.uses[helper as usize] = self.uses[helper as usize].saturating_sub(1);
    }

    pub fn has(&self, helper: Helper) -> bool {
        self.uses[helper as usize] > 0
    }

    pub fn merge(&mut self, other: &Self) {
        other.order.iter().for_each(|&helper| self.add(helper, other.uses[helper as usize]));
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(arena: &'a Arena, options: &'a Options, source: &'a str) -> Self {
        Self {
            arena,
            options,
            source,
            diagnostics: Diagnostics::default(),
            crash: None,
            pipeline: CLIENT_PIPELINE,
            exits: arena.list_with_capacity(32),
            writes_html: options.ssr,
            scope: Scope::new(arena),
            let_depth: 0,
            let_locals: Scope::new(arena),
            loop_depth: 0,
            slot_depth: 0,
            in_v_once: false,
            dropped_element: Node::Taken,
            spare_groups: arena.list([]),
            imports: Imports::new(arena),
            cache_size: 0,
            temps: 0,
            copied_bytes: 0,
            is_root_chain: false,
            self_name: options
                .filename
                .as_ref()
                .and_then(|it| super::component::name_of_file(arena, it)),
            seen_names: NameMap::new(arena),
            dynamic_names: NameMap::new(arena),
            asset_paths: NameMap::new(arena),
            hoisted_urls: NameMap::new(arena),
            repairs: arena.list([]),
            unique_keys: 0,
            hoists: arena.list([]),
            assets: arena.list([]),
            assets_by_name: std::array::from_fn(|_| NameMap::new(arena)),
        }
    }

    pub(super) fn into_program(mut self, body: Expr<'a>) -> Program<'a> {
        if let Some(crash) = self.crash.take()
            && !self.diagnostics.0.iter().any(Diagnostic::is_error)
        {
            self.report(crash);
        }
        let asset_paths = self.arena.list(self.asset_paths.names().iter().map(|it| it.0));
        let Self {
            hoists, imports, assets, cache_size, temps, source, diagnostics, repairs, ..
        } = self;
        let (helpers, diagnostics) = (imports.order, diagnostics.0);
        Program {
            body,
            hoists,
            helpers,
            asset_paths,
            assets,
            cache_size,
            temps,
            repairs,
            source,
            diagnostics,
        }
    }

    /// Reports an error or a warning.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub(super) fn error(&mut self, code: Code, span: Span) {
        self.diagnostics.report(code, span);
    }

    /// Notes a shape on which Vue's compiler throws instead of reporting an error.
    #[cold]
    pub(super) fn report_crash(&mut self, detail: &str, span: Span) {
        self.crash.get_or_insert(Diagnostic::new(Code::VueCannotCompile, span).with_detail(detail));
    }

    pub(super) fn uses_compat(&mut self, behavior: Compat, span: Span) -> bool {
        self.diagnostics.uses_compat(self.options, behavior, span)
    }

    /// Imports a helper.
    pub fn helper(&mut self, helper: Helper) {
        self.imports.add(helper, 1);
    }

    /// Imports a helper and calls it.
    pub fn call(
        &mut self,
        helper: Helper,
        arguments: impl IntoIterator<Item = Expr<'a>>,
    ) -> Expr<'a> {
        self.helper(helper);
        Expr::Call(self.arena.alloc(Call { helper, arguments: self.arena.list(arguments) }))
    }

    /// Moves `value` to the top of the module, and gives the name for it.
    ///
    /// With all optimisations off it gives `value` back, so that such code can show a wrong hoist.
    pub fn hoist(&mut self, value: Expr<'a>) -> Expr<'a> {
        if self.options.optimizations.is_empty() {
            return value;
        }
        self.hoists.push(value);
        Expr::Hoisted(self.hoists.len() as u32 - 1)
    }

    /// Makes `value`, which stands for `span`, something that only the first render computes.
    ///
    /// With all optimisations off it gives `value` back, unless the reason is `v-once`.
    pub fn cache(&mut self, value: Expr<'a>, reason: CacheReason, span: Span) -> Expr<'a> {
        if self.options.optimizations.is_empty() && reason != CacheReason::Once {
            return value;
        }
        let index = self.next_cache_index();
        Expr::Cache(self.arena.alloc(Cache { index, reason, value, span }))
    }

    pub(super) fn next_cache_index(&mut self) -> u32 {
        self.cache_size += 1;
        self.cache_size - 1
    }

    /// Puts a variable in scope, so that expressions no longer read that name from the component.
    pub fn add_identifier(&mut self, name: &'a str) {
        self.scope.declare(name);
    }

    /// Takes the `count` variables that were added last out of scope.
    pub fn remove_identifiers(&mut self, count: usize) {
        self.scope.truncate(self.scope.len().saturating_sub(count));
    }

    /// Whether an enclosing `v-for`, `v-slot` or plugin declares `name`.
    pub fn is_in_scope(&self, name: &str) -> bool {
        self.scope.contains(name)
    }

    /// Puts what some lists of parameters declare in scope.
    pub(super) fn enter_scope(&mut self, params: &[Option<&Expression<'a>>]) {
        let names = params.iter().flatten().flat_map(|params| params.declared_names());
        names.for_each(|name| self.add_identifier(name));
    }

    pub(super) fn leave_scope(&mut self, params: &[Option<&Expression<'a>>]) {
        self.remove_identifiers(params.iter().flatten().flat_map(|it| it.declared_names()).count());
    }

    /// Has each render resolve a component, directive or filter by its name.
    pub(super) fn asset(
        &mut self,
        kind: AssetKind,
        name: &'a str,
        maybe_self: bool,
    ) -> &'a Asset<'a> {
        self.helper(kind.resolver());
        let by_name = &mut self.assets_by_name[kind as usize];
        if let Some(known) = by_name.get(name) {
            return known;
        }
        let asset = &*self.arena.alloc(Asset { kind, name, maybe_self });
        by_name.insert(name, asset);
        self.assets.push(*asset);
        asset
    }

    pub(super) fn object(&self, properties: List<'a, Property<'a>>) -> Expr<'a> {
        Expr::Object(self.arena.alloc(Object { properties }))
    }

    /// `{ key: value }`
    pub(super) fn key_object(&self, value: Expr<'a>, span: Span) -> Expr<'a> {
        self.object(self.arena.list([Property { key: Key::Static("key"), value, span }]))
    }

    /// A fragment block without its children.
    pub(super) fn fragment(
        &mut self,
        key: Option<Expr<'a>>,
        patch_flag: PatchFlag,
        span: Span,
    ) -> &'a mut VNodeCall<'a> {
        self.helper(Helper::Fragment);
        self.import_creator(true, false);
        self.arena.alloc(VNodeCall {
            tag: Tag::Fragment,
            props: key.map(|key| self.key_object(key, span)),
            children: None,
            patch_flag,
            dynamic_props: None,
            directives: &mut [],
            is_block: true,
            disable_tracking: false,
            span,
        })
    }

    /// Imports what creates a vnode.
    pub(super) fn import_creator(&mut self, is_block: bool, is_component: bool) {
        if is_block {
            self.helper(Helper::OpenBlock);
        }
        self.helper(Helper::creating(is_block, is_component || self.options.ssr));
    }

    pub(super) fn remove_creator(&mut self, is_block: bool, is_component: bool) {
        if is_block {
            self.imports.remove(Helper::OpenBlock);
        }
        self.imports.remove(Helper::creating(is_block, is_component || self.options.ssr));
    }

    /// Makes `vnode` a block or a plain vnode, and tells whether that changed it.
    pub(super) fn set_block(&mut self, vnode: &mut VNodeCall<'a>, is_block: bool) -> bool {
        let is_change = vnode.is_block != is_block;
        if is_change {
            self.remove_creator(vnode.is_block, vnode.tag.is_component());
            self.import_creator(is_block, vnode.tag.is_component());
            vnode.is_block = is_block;
        }
        is_change
    }
}
