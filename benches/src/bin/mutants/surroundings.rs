//! Works out from the IR how Vue's renderer reaches each vnode.

use blocktree_compiler::ir::{CacheReason, Expr, Helper, PatchFlags, SlotFlag, Tag, VNodeCall};

use crate::mutation::{locals, prop};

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
        own.fixed.push(key.text);
        let is_joined = !key.text.contains(['|', '?', '(', '[']);
        own.fixed.extend(locals(key).filter(|name| is_joined && outer.positions.contains(name)));
    }
    visit(expr, &own);
    let inner = inside(expr, hoists, own);
    expr.for_each_child(&mut |child| walk(child, hoists, &inner, visit));
}

fn inside<'a>(expr: &Expr<'a>, hoists: &[Expr<'a>], mut it: Surroundings<'a>) -> Surroundings<'a> {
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
                it.fixed.extend(list.aliases[1].map(|position| position.text));
            }
            it.positions.extend(list.aliases[1].map(|position| position.text));
            it.role = Role::Row;
            it.is_mounted_plain &= it.is_diffed;
        }
        Expr::SlotFunction(function) => {
            it.variables.extend(function.params.iter().flat_map(|params| params.declared_names()))
        }
        Expr::SlotOutlet(_) => {
            (it.role, it.is_diffed, it.is_mounted_plain) = (Role::Child, true, true)
        }
        Expr::Cache(cache) => it.is_once |= cache.reason == CacheReason::Once,
        Expr::VNode(call) => return inside_vnode(call, Surroundings { role: Role::Child, ..it }),
        _ => {}
    }
    it
}

fn inside_vnode<'a>(call: &VNodeCall<'a>, mut it: Surroundings<'a>) -> Surroundings<'a> {
    if let Some(Expr::Slots(slots)) = &call.children {
        it.is_untracked = matches!(
            call.tag,
            Tag::Component(Expr::Helper(Helper::Transition | Helper::TransitionGroup))
        );
        it.is_diffed =
            it.is_untracked || it.is_mounted_plain || slots.flag == Some(SlotFlag::Dynamic);
        it.is_forwarded = slots.flag == Some(SlotFlag::Forwarded);
        // `<component :is>` may be an element, whose block then collects the content.
        if !is_always_component(call) {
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

/// `<component :is>` may be an element, unless it is given a slot or a component's name.
pub fn is_always_component(call: &VNodeCall<'_>) -> bool {
    let Tag::Component(Expr::Call(dynamic)) = &call.tag else { return call.tag.is_component() };
    let [Expr::User(is)] = &dynamic.arguments[..] else { return false };
    let is_name = |text: &str| text.chars().all(char::is_alphanumeric);
    let quoted = is.text.strip_prefix('\'').and_then(|text| text.strip_suffix('\''));
    is.text.strip_prefix("$slots.").is_some_and(is_name)
        || quoted.is_some_and(|name| name.starts_with(char::is_uppercase) && is_name(name))
}
