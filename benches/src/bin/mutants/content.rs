//! What lies below a vnode.

use blocktree_compiler::expression::Access;
use blocktree_compiler::ir::{Expr, VNodeCall};

use crate::code::{code_in, locals};
use crate::mutation::prop;
use crate::surroundings::{Surroundings, has_fixed_tag, is_flagged};

#[derive(Default)]
pub struct Content<'a> {
    /// How many vnodes its block collects.
    pub dynamic_count: usize,
    /// Whether one of those is not its own child.
    pub has_deep_dynamic: bool,
    /// Whether it holds a component, a slot, a ref or a directive.
    pub needs_unmount: bool,
    /// Whether patching it may add, remove or replace a node, other than inside a component.
    pub has_structure: bool,
    pub has_outlet: bool,
    /// Whether an outlet with a branch's key has another beside it, which a conditional slot can give the same key.
    pub has_rival_outlets: bool,
    pub has_dynamic_slots: bool,
    /// The variables from around it that it reads, and that can change while it is mounted.
    pub captured: Vec<&'a str>,
    /// Whether it reads a variable, the state or a slot.
    pub reads_anything: bool,
}

impl<'a> Content<'a> {
    pub fn of(expr: &mut Expr<'a>, around: &Surroundings<'a>) -> Self {
        let mut content = Self::default();
        let Expr::VNode(VNodeCall { children: Some(children), .. }) = expr else { return content };
        content.count(children, 0);
        content.has_structure = has_structure(children);
        let mut variables = around.variables.clone();
        if let Expr::Slots(slots) = children {
            content.has_dynamic_slots = !slots.dynamic.is_empty()
                || slots.fixed.iter().any(|slot| slot.name.as_static().is_none());
            if let [slot] = &slots.fixed[..]
                && let Expr::SlotFunction(function) = &slot.function
                && let Some(params) = function.params
            {
                variables.retain(|name| !params.declared_names().any(|own| own == *name));
            }
        }
        children.walk_mut(&mut |expr| {
            for code in code_in(expr) {
                content.captured.extend(locals(code).filter(|name| variables.contains(name)));
                content.reads_anything |= code.identifiers.iter().any(|it| it.access() != Access::Unchanged);
            }
            content.has_rival_outlets |= matches!(expr, Expr::Array(siblings) if are_rival_outlets(siblings));
            content.has_outlet |= matches!(expr, Expr::SlotOutlet(_));
            content.needs_unmount |= matches!(expr, Expr::VNode(call)
                if call.tag.is_component() || !call.directives.is_empty() || prop(call, &[], "ref").is_some());
        });
        content.needs_unmount |= content.has_outlet;
        content.reads_anything |= !content.captured.is_empty() || content.has_outlet;
        content.captured.retain(|name| !around.fixed.contains(name));
        content
    }

    fn count(&mut self, expr: &mut Expr<'_>, depth: usize) {
        let is_closed = match expr {
            Expr::VNode(call) => call.is_block,
            Expr::Slots(_) | Expr::Cache(_) => true,
            _ => is_collected(expr),
        };
        self.dynamic_count += usize::from(is_collected(expr));
        self.has_deep_dynamic |= is_collected(expr) && depth > 0;
        let depth = depth + usize::from(matches!(expr, Expr::VNode(_)));
        if !is_closed {
            expr.for_each_child(&mut |child| self.count(child, depth));
        }
    }
}

fn are_rival_outlets(siblings: &[Expr<'_>]) -> bool {
    let is_outlet = |expr: &Expr| matches!(expr, Expr::SlotOutlet(_));
    let is_keyed = |expr: &Expr| {
        matches!(expr, Expr::Conditional(chain)
            if is_outlet(&chain.otherwise) || chain.branches.iter().any(|it| is_outlet(&it.value)))
    };
    siblings.iter().any(is_keyed)
        && siblings.iter().filter(|it| is_outlet(it) || is_keyed(it)).count() > 1
}

fn is_collected(expr: &Expr<'_>) -> bool {
    match expr {
        Expr::VNode(call) => call.is_block || is_flagged(call) || call.tag.is_component(),
        Expr::Text(text) => !text.patch_flag.bits().is_empty(),
        _ => matches!(expr, Expr::Conditional(_) | Expr::SlotOutlet(_) | Expr::Memo(_)),
    }
}

pub fn has_structure(expr: &mut Expr<'_>) -> bool {
    let mut found = match expr {
        Expr::Slots(_) => return false,
        Expr::VNode(call) => !has_fixed_tag(call) || prop(call, &[], "key").is_some(),
        _ => matches!(expr, Expr::Conditional(_) | Expr::RenderList(_) | Expr::SlotOutlet(_)),
    };
    expr.for_each_child(&mut |child| found = found || has_structure(child));
    found
}

/// Whether a block with these children comes out right when Vue diffs it, as it does when its length has changed.
///
/// The vnodes that the block skipped have no DOM node by then, so none may have to take a child or serve as an anchor.
/// A fragment's diff also stops at its own children.
pub fn can_be_diffed(children: &mut Expr<'_>, is_fragment: bool) -> bool {
    let mut content = Content::default();
    content.count(children, 0);
    !(is_fragment && content.has_deep_dynamic) && keeps_needed_nodes(children, true)
}

fn keeps_needed_nodes(children: &mut Expr<'_>, parent_has_node: bool) -> bool {
    let Expr::Array(children) = children else { return true };
    let mut follows_branch = false;
    children.iter_mut().all(|child| {
        let has_node = is_collected(child);
        let is_anchor =
            std::mem::replace(&mut follows_branch, matches!(child, Expr::Conditional(_)));
        (has_node || !is_anchor)
            && match child {
                Expr::VNode(VNodeCall { is_block: false, children: Some(inner), .. }) => {
                    keeps_needed_nodes(inner, has_node)
                }
                _ => parent_has_node || !has_structure(child),
            }
    })
}
