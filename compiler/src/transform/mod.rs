//! From the template AST to the render IR, and the interfaces that plugins share with the
//! built-in transforms.
//!
//! There are three passes. The first offers each node to every [`NodeTransform`], which leaves on
//! it the IR for that node alone. The second caches and hoists what is static. The third links
//! each node's IR into its parent's. Vue lists imports and numbers caches in the order in which it
//! first needs them, so the order of the steps in the first two passes is part of the output.

mod cache;
mod component;
mod context;
mod deoptimize;
mod directives;
mod element;
mod filters;
mod html;
mod inject;
mod link;
mod props;
mod resolve;
mod server;
mod slot_outlet;
mod sound;
mod text;
mod traverse;

use std::num::NonZeroU32;

pub use context::Context;
pub use traverse::{Parent, Place};

use self::directives::v_slot::{SlotPlan, SlotRole};
use self::traverse::{Pipeline, pipeline};
use crate::ast::{Directive, Element, Node, Root};
use crate::ir::{ConstantType, Expr, Helper, Key, Program, Property};
use crate::{Arena, Code, List, Mode, Optimizations, Options, Span};

/// Turns a parsed template into the IR of its render function.
///
/// ```
/// use blocktree_compiler::ir::{Expr, PatchFlags};
/// use blocktree_compiler::{Arena, Options, parse, transform};
///
/// let (arena, options) = (Arena::new(), Options::default());
/// let program = transform(&arena, parse(&arena, "<p>{{ a }}</p>", &options), &options);
/// let Expr::VNode(paragraph) = &program.body else { panic!("the root is a vnode") };
/// assert!(paragraph.is_block);
/// assert_eq!(paragraph.patch_flag.bits(), PatchFlags::TEXT);
/// ```
pub fn transform<'a>(arena: &'a Arena, root: Root<'a>, options: &'a Options) -> Program<'a> {
    let Root { mut children, source, diagnostics } = root;
    let mut context = Context::new(arena, options, source);
    if !options.ssr {
        check_options(&mut context);
    }
    context.diagnostics.0.extend(diagnostics);
    let body = if options.ssr {
        server::render(children, &mut context)
    } else {
        context.traverse_root(&mut children);
        if options.optimizations.contains(Optimizations::HOIST_STATIC) {
            cache::cache_static(&mut children, &mut context);
        }
        let mut body = link::root(children, &mut context);
        if !options.exact && !context.diagnostics.0.iter().any(crate::Diagnostic::is_error) {
            sound::apply(&mut body, &mut context);
        }
        if options.slot_key_as_prop {
            inject::move_slot_keys(&mut body, &mut context);
        }
        body
    };
    let mut program = context.into_program(body);
    deoptimize::apply(&mut program, options.optimizations);
    program
}

fn check_options(context: &mut Context<'_>) {
    let options = context.options;
    if options.optimizations.contains(Optimizations::CACHE_HANDLERS) && !options.prefixes() {
        context.error(Code::CacheHandlerNotSupported, Span::default());
    }
    if options.active_scope_id().is_some() && options.mode != Mode::Module {
        context.error(Code::ScopeIdNotSupported, Span::default());
    }
}

/// The built-in transforms of client code. Exits run in the opposite order.
const CLIENT_PIPELINE: Pipeline = pipeline![
    directives::v_bind::SameNameShorthand => BARE_BIND,
    directives::v_once::VOnce => ONCE,
    directives::v_if::VIf => BRANCH,
    directives::v_memo::VMemo => MEMO,
    directives::v_for::VFor => FOR,
    filters::Filters,
    directives::v_slot::SlotLoopScope => FOR,
    resolve::ResolveExpressions,
    slot_outlet::SlotOutlets,
    element::Elements,
    directives::v_slot::SlotScope => SLOT,
    text::MergeText,
    html::SideEffectTags,
    html::StaticStyle => STYLE,
    html::TransitionChildren,
    html::ValidateNesting,
    html::ImportAssets,
];

/// A transform that sees every node, on the way down and on the way up.
///
/// ```
/// use std::sync::Arc;
/// use blocktree_compiler::ast::Node;
/// use blocktree_compiler::transform::{Context, NodeTransform, Place, Step};
/// use blocktree_compiler::{Arena, Options, compile};
///
/// struct DropDrafts;
///
/// impl NodeTransform for DropDrafts {
///     fn enter<'a>(&self, node: &mut Node<'a>, _: &mut Place<'_, 'a>, _: &mut Context<'a>) -> Step {
///         let is_draft = node.as_element().is_some_and(|element| element.prop("draft").is_some());
///         if is_draft { Step::Remove } else { Step::Continue }
///     }
/// }
///
/// let options = Options { node_transforms: vec![Arc::new(DropDrafts)], ..Options::default() };
/// let output = compile(&Arena::new(), "<p>ready<i draft>secret</i></p>", &options);
/// assert!(output.code.contains("ready") && !output.code.contains("secret"));
/// ```
pub trait NodeTransform: Send + Sync {
    /// Runs before the node's children are visited. To replace the node, assign to it: the later
    /// transforms then see the new one.
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step;

    /// Runs after the children, if `enter` returned [`Step::Exit`].
    ///
    /// Exits run in the opposite order of the entries. A plugin's comes before the built-in ones,
    /// so the children have their IR by then and the node itself does not.
    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let _ = (node, context);
    }
}

/// What [`NodeTransform::enter`] wants next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Go on.
    Continue,
    /// Go on, and call [`NodeTransform::exit`] afterwards.
    Exit,
    /// Drop the node. No other transform sees it again, not even on exit.
    Remove,
}

impl Step {
    /// [`Step::Exit`] if `wanted`, or else [`Step::Continue`].
    pub const fn exit_if(wanted: bool) -> Self {
        if wanted { Self::Exit } else { Self::Continue }
    }
}

/// A transform that turns one directive into props, a runtime directive, or both.
pub trait DirectiveTransform: Send + Sync {
    /// Compiles one use of the directive. Its expression has been resolved.
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>);
}

/// One directive on one element, and what it is compiled to.
#[derive(Debug)]
pub struct DirectiveUse<'u, 'a> {
    /// The directive. Pointing this at another changes what the element holds from now on.
    pub directive: &'a Directive<'a>,
    /// The element, whose children have been transformed.
    pub element: &'u mut Element<'a>,
    /// What runs with the element. By default nothing does.
    pub runtime: Runtime,
    props: &'u mut List<'a, Property<'a>>,
    /// In server code, an expression that gives whole attributes.
    markup: Option<Expr<'a>>,
}

impl<'a> DirectiveUse<'_, 'a> {
    /// Gives the element a prop. Its patch flag follows from how constant the value is.
    pub fn add_prop(&mut self, key: Key<'a>, value: Expr<'a>) {
        self.props.push(Property { key, value, span: self.directive.span });
    }
}

/// Whether a directive is also needed when the page runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Runtime {
    /// No.
    None,
    /// Yes, and it is resolved by its name.
    Resolved,
    /// Yes, and it is this export of Vue.
    Helper(Helper),
}

/// What transforms have found out about an element, for later ones to use.
#[derive(Debug, Default)]
pub(crate) struct Analysis<'a> {
    /// How its children get into its IR.
    content: Content,
    /// It needs `NEED_PATCH` if it stops being a block.
    needs_patch: bool,
    /// It stays a block even in a loop over a constant.
    needs_block: bool,
    /// It is a `v-if` branch, so its props will be given a key.
    is_branch: bool,
    /// Its `v-memo` is compiled as part of its `v-for`.
    has_list_memo: bool,
    constant_type: Option<ConstantType>,
    /// One more than the entry of `_cache` that holds all its children.
    children_cache: Option<NonZeroU32>,
    /// What it is to the component around it, if it is a `<template v-slot>`.
    slot_role: Option<SlotRole>,
    /// How many `v-model` it has had so far, if it is a form element.
    model_count: u8,
    server: Option<&'a mut server::Plan<'a>>,
}

/// How the children of an element get into its IR.
#[derive(Clone, Copy, Debug, Default)]
enum Content {
    /// There are none, or they are text and already there.
    #[default]
    Done,
    Array,
    Slots(SlotPlan),
}
