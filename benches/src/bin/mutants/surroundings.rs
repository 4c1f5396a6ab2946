//! Works out from the IR how Vue's renderer reaches each vnode.

use blocktree_compiler::ir::{
    CacheReason, Expr, Helper, PatchFlags, RenderList, SlotFlag, Tag, VNodeCall,
};

use crate::code::{fixed_by_key, names_a_component};
use crate::content::can_be_diffed;
use crate::mutation::{prop, prop_in};

/// What lies around an expression.
#[derive(Clone, Default)]
pub struct Surroundings<'a> {
    pub role: Role,
    pub loop_variables: Vec<&'a str>,
    /// The loop variables and the slot props.
    pub variables: Vec<&'a str>,
    /// Code whose value is fixed for the life of this vnode: a row's key, or its position if it has none.
    pub fixed: Vec<&'a str>,
    /// The names of the rows' positions.
    pub positions: Vec<&'a str>,
    /// It is always patched outside the optimised mode: in fallback content, a dynamic slot or a Transition.
    pub is_diffed: bool,
    /// It is always mounted outside the optimised mode, where a component's slots never count as stable.
    pub is_mounted_plain: bool,
    /// Its blocks collect nothing, as in a Transition.
    pub is_untracked: bool,
    /// It lies in a slot that is dynamic whenever the template's own slots are.
    pub is_forwarded: bool,
    /// It lies in `v-once`.
    pub is_once: bool,
    /// The block around it stays right when its length changes.
    pub block_can_be_diffed: bool,
    /// It is a child of a Transition or a TransitionGroup, with at most fragments in between.
    pub is_transitioned: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Root,
    Child,
    Branch,
    Row,
}

/// Visits the expressions in the order of [`Expr::walk_mut`].
pub fn walk<'a>(
    expr: &mut Expr<'a>,
    hoists: &[Expr<'a>],
    outer: &Surroundings<'a>,
    visit: &mut impl FnMut(&mut Expr<'a>, &Surroundings<'a>),
) {
    let mut own = outer.clone();
    if let Expr::VNode(call) = expr
        && let Some(Expr::User(key)) = prop(call, hoists, "key")
    {
        own.fixed.extend(fixed_by_key(key, &outer.positions));
    }
    visit(expr, &own);
    let inner = inside(expr, hoists, own);
    expr.for_each_child(&mut |child| walk(child, hoists, &inner, visit));
}

fn inside<'a>(
    expr: &mut Expr<'a>,
    hoists: &[Expr<'a>],
    mut it: Surroundings<'a>,
) -> Surroundings<'a> {
    match expr {
        Expr::Conditional(_) => {
            it.role = if it.role == Role::Root { Role::Root } else { Role::Branch };
            it.is_mounted_plain &= it.is_diffed;
        }
        Expr::RenderList(list) => {
            let names: Vec<_> =
                list.aliases.iter().flatten().flat_map(|alias| alias.declared_names()).collect();
            it.loop_variables.extend(&names);
            it.variables.extend(names);
            if matches!(&list.body, Expr::VNode(row) if prop(row, hoists, "key").is_none()) {
                it.fixed.extend(position_of(list));
            }
            it.positions.extend(position_of(list));
            it.role = Role::Row;
            it.is_mounted_plain &= it.is_diffed;
        }
        Expr::SlotFunction(function) => {
            it.variables.extend(function.params.iter().flat_map(|params| params.declared_names()));
            it.block_can_be_diffed = can_be_diffed(&mut function.body, true);
        }
        Expr::SlotOutlet(_) => {
            (it.role, it.is_diffed, it.is_mounted_plain) = (Role::Child, true, true);
            it.is_transitioned = false;
        }
        Expr::Cache(cache) => it.is_once |= cache.reason == CacheReason::Once,
        Expr::VNode(call) => return inside_vnode(call, Surroundings { role: Role::Child, ..it }),
        _ => {}
    }
    it
}

fn inside_vnode<'a>(call: &mut VNodeCall<'a>, mut it: Surroundings<'a>) -> Surroundings<'a> {
    let is_fragment = matches!(call.tag, Tag::Fragment);
    it.is_transitioned &= is_fragment;
    if call.is_block {
        // A Teleport does not compare the lengths of its blocks.
        it.block_can_be_diffed = !call.tag.is_component()
            && call.children.as_mut().is_some_and(|children| can_be_diffed(children, is_fragment));
    }
    if let Some(Expr::Slots(slots)) = &call.children {
        it.is_untracked = matches!(
            call.tag,
            Tag::Component(Expr::Helper(Helper::Transition | Helper::TransitionGroup))
        );
        it.is_transitioned = it.is_untracked;
        it.is_diffed =
            it.is_untracked || it.is_mounted_plain || slots.flag == Some(SlotFlag::Dynamic);
        it.is_forwarded = slots.flag == Some(SlotFlag::Forwarded);
        // `<component :is>` may be an element, whose block then collects the content. So does a Suspense.
        if !is_always_component(call)
            || matches!(call.tag, Tag::Component(Expr::Helper(Helper::Suspense)))
        {
            (it.is_diffed, it.is_forwarded) = (false, false);
        }
        it.is_mounted_plain = it.is_diffed;
    } else if call.is_block && !it.is_untracked {
        let is_list = call
            .patch_flag
            .bits()
            .intersects(PatchFlags::KEYED_FRAGMENT | PatchFlags::UNKEYED_FRAGMENT);
        it.is_diffed &= is_list;
        it.is_forwarded &= is_list;
    }
    it
}

/// Whether its flag makes a block collect it.
pub fn is_flagged(call: &VNodeCall<'_>) -> bool {
    !(call.patch_flag.bits() - PatchFlags::NEED_HYDRATION).is_empty()
}

pub fn has_fixed_tag(call: &VNodeCall<'_>) -> bool {
    !matches!(call.tag, Tag::Component(Expr::Call(_)))
}

/// The variable that holds a row's position. Over an object the second one holds a key, so its name has to tell.
pub fn position_of<'a>(list: &RenderList<'a>) -> Option<&'a str> {
    let is_index = |name: &&str| {
        let name = name.to_lowercase();
        name.contains("index") || name.ends_with("idx") || matches!(&*name, "i" | "j")
    };
    let [_, second, third] = list.aliases.map(|alias| alias.map(|alias| alias.text));
    third.or(second.filter(is_index))
}

/// The key that the author gave a row.
pub fn key_of<'e, 'a>(row: &'e Expr<'a>, hoists: &'e [Expr<'a>]) -> Option<&'e Expr<'a>> {
    match row {
        Expr::VNode(call) => prop(call, hoists, "key"),
        Expr::SlotOutlet(outlet) => {
            outlet.key.as_ref().or_else(|| prop_in(outlet.props.as_ref()?, "key"))
        }
        Expr::Memo(memo) => key_of(&memo.vnode, hoists),
        _ => None,
    }
}

/// `<component :is>` may be an element, unless it is given a slot or a component's name.
pub fn is_always_component(call: &VNodeCall<'_>) -> bool {
    let Tag::Component(Expr::Call(dynamic)) = &call.tag else { return call.tag.is_component() };
    let [Expr::User(is)] = &dynamic.arguments[..] else { return false };
    names_a_component(is)
}
