//! A template's block tree, with the code that it compiles to.

use blocktree_compiler::ir::{CacheReason, Expr, PatchFlag, Tag, VNodeCall};
use blocktree_compiler::limits::with_stack;
use blocktree_compiler::{Arena, Options, Span};

use crate::Location;

/// One template, as the block lane runs it.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// The name of its component. The root has none.
    pub name: Option<String>,
    /// Its text.
    pub source: String,
    /// Its JavaScript.
    pub code: String,
    /// Its vnodes, parents first.
    pub nodes: Vec<OutlineNode>,
}

/// One place in a template that makes vnodes.
#[derive(Clone, Debug, Default)]
pub struct OutlineNode {
    /// Its place.
    pub span: Span,
    /// How many vnodes lie around it.
    pub depth: usize,
    /// Its tag, or what else it is.
    pub label: String,
    /// Whether it collects its dynamic descendants.
    pub is_block: bool,
    /// Whether it is the fragment around the rows of a `v-for`.
    pub is_list: bool,
    /// The names of its patch flags, and of the cache that it comes from.
    pub flags: Vec<&'static str>,
    /// The props that its flag lists.
    pub dynamic_props: Vec<String>,
    /// The place of its `v-for`, if it is a list.
    pub directive: Option<Span>,
}

impl OutlineNode {
    pub(super) fn location(&self, template: u32) -> Location {
        Location { template, start: self.span.start, end: self.span.end }
    }
}

impl Outline {
    /// Compiles `template`. With errors, the result is only a best effort.
    pub fn new(name: Option<&str>, template: &str, is_ts: bool, options: &Options) -> Self {
        let (arena, options) =
            (Arena::new(), Options { is_ts: is_ts || options.is_ts, ..options.clone() });
        let mut program = blocktree_compiler::transform(
            &arena,
            blocktree_compiler::parse(&arena, template, &options),
            &options,
        );
        let output = blocktree_compiler::generate(&program, &options);

        let mut nodes = Vec::new();
        collect(&mut program.body, &program.hoists, 0, None, &mut nodes);
        Self { name: name.map(Into::into), source: template.into(), code: output.code, nodes }
    }
}

fn collect(
    expr: &mut Expr<'_>,
    hoists: &[Expr<'_>],
    depth: usize,
    mut cache: Option<&'static str>,
    nodes: &mut Vec<OutlineNode>,
) {
    let leaf =
        |label: &str, span| OutlineNode { label: label.into(), span, ..OutlineNode::default() };
    let node = match &*expr {
        Expr::VNode(call) => Some(vnode(call, hoists)),
        Expr::Text(text) => {
            Some(OutlineNode { flags: flag_names(text.patch_flag), ..leaf("text", text.span) })
        }
        Expr::Static(run) => Some(leaf(&format!("{} static nodes", run.count), run.span)),
        Expr::SlotOutlet(outlet) => {
            Some(OutlineNode { is_block: true, ..leaf("slot", outlet.span) })
        }
        _ => None,
    };
    let is_node = node.is_some();
    if let Some(mut node) = node {
        node.flags.extend(cache.take().filter(|cache| !node.flags.contains(cache)));
        nodes.push(OutlineNode { depth, ..node });
    }
    match expr {
        Expr::Cache(it) if it.reason == CacheReason::Once => cache = Some("v-once"),
        Expr::Cache(_) => cache = Some("CACHED"),
        Expr::Memo(_) => cache = Some("v-memo"),
        Expr::RenderList(list) if list.memo.is_some() => cache = Some("v-memo"),
        _ => {}
    }
    with_stack(|| {
        expr.for_each_child(&mut |child| {
            collect(child, hoists, depth + usize::from(is_node), cache, nodes)
        })
    });
}

fn vnode(call: &VNodeCall<'_>, hoists: &[Expr<'_>]) -> OutlineNode {
    let list = if let (Tag::Fragment, Some(Expr::RenderList(list))) = (&call.tag, &call.children) {
        Some(list.span)
    } else {
        None
    };
    let label = match &call.tag {
        Tag::Element(tag) => tag,
        Tag::Fragment if list.is_some() => "v-for",
        Tag::Fragment => "Fragment",
        Tag::Component(Expr::Asset(asset)) => asset.name,
        Tag::Component(Expr::Setup(binding)) => binding.name,
        Tag::Component(Expr::Helper(helper)) => helper.name(),
        Tag::Component(_) => "component",
    };
    let names = |names: &Expr| {
        if let Expr::PropNames(names) = names {
            names.iter().map(ToString::to_string).collect()
        } else {
            Vec::new()
        }
    };
    OutlineNode {
        span: call.span,
        depth: 0,
        label: label.into(),
        is_block: call.is_block,
        is_list: list.is_some(),
        flags: flag_names(call.patch_flag),
        dynamic_props: match &call.dynamic_props {
            Some(Expr::Hoisted(index)) => names(&hoists[*index as usize]),
            other => other.as_ref().map(names).unwrap_or_default(),
        },
        directive: list,
    }
}

fn flag_names(flag: PatchFlag) -> Vec<&'static str> {
    match flag {
        PatchFlag::Bits(bits) => bits.iter_names().map(|(name, _)| name).collect(),
        PatchFlag::Cached => vec!["CACHED"],
        PatchFlag::Bail => vec!["BAIL"],
    }
}
