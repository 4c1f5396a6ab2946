//! The mutants that no state can show, each with the reason.

use blocktree_compiler::expression::{Access, Expression, Role as Use, Syntax};
use blocktree_compiler::ir::{Expr, Handler, PatchFlags, RenderList, SlotFlag, Tag, VNodeCall};
use blocktree_compiler::shared::is_model_listener;

use crate::mutation::{Change, dynamic_props, locals, prop};
use crate::surroundings::{Role, Surroundings, is_always_component, is_flagged};

const DIFFED: &str =
    "Vue diffs this vnode in full anyway: in fallback content, a dynamic slot or a Transition";
const FIXED: &str = "the value never changes: it is the row's key or position, `$slots`, or a function that captures nothing";

pub fn reason<'a>(
    change: Change,
    expr: &mut Expr<'a>,
    hoists: &[Expr<'a>],
    around: &Surroundings<'a>,
) -> Option<&'static str> {
    if around.is_once {
        return Some("`v-once` content is never updated");
    }
    let content = Content::of(expr, around);
    let call = match expr {
        Expr::VNode(call) => call,
        Expr::Text(_) if matches!(change, Change::DropFlag(_)) && around.is_diffed => {
            return Some(DIFFED);
        }
        Expr::Text(text)
            if matches!(change, Change::DropFlag(_)) && is_fixed(&text.content, around) =>
        {
            return Some(FIXED);
        }
        _ => return None,
    };
    let is_fixed_prop =
        |name: &str| prop(call, hoists, name).is_some_and(|value| is_fixed(value, around));
    match change {
        Change::DropFlag(PatchFlags::PROPS)
            if call.directives.is_empty()
                && dynamic_props(call, hoists).iter().all(|name| is_fixed_prop(name)) =>
        {
            Some(FIXED)
        }
        Change::DropFlag(flag) => dropped_flag(flag, call, &content, around),
        Change::DropDynamicProp(index) => match dynamic_props(call, hoists)[index] {
            _ if call.patch_flag.bits().contains(PatchFlags::FULL_PROPS) => {
                Some("with FULL_PROPS, Vue does not read the list")
            }
            name if is_element(call) && is_model_listener(name) => {
                Some("`v-model` reads its listener from the vnode, and it is never patched")
            }
            name => is_fixed_prop(name).then_some(FIXED),
        },
        Change::Unblock => unblocked(call, &content, around),
        Change::StableSlots => stable_slots(call, &content, around),
        Change::CacheNode
            if around.role != Role::Row
                && !content.reads_anything
                && call.props.is_none()
                && !call.tag.is_component()
                && call.directives.is_empty() =>
        {
            Some("it is a fragment of constant content")
        }
        Change::StableFragment if around.is_untracked => {
            Some("inside a Transition no fragment is patched as a block")
        }
        Change::StableFragment if matches!(&call.children, Some(Expr::RenderList(list)) if matches!(&list.body, Expr::VNode(row) if is_keyed_by_position(row, list, hoists, around))) => {
            Some("the rows are paired by position either way, and diffed when their number changes")
        }
        Change::DropKey => match prop(call, hoists, "key")? {
            Expr::BranchKey(_) => Some(
                "the other branches keep their generated keys, so this one still differs from each",
            ),
            Expr::User(key)
                if around.role == Role::Row
                    && reads_only(key, &around.positions)
                    && !matches!(call.tag, Tag::Component(Expr::Call(_))) =>
            {
                Some("the key follows the row's position, and all rows have one tag")
            }
            _ => None,
        },
        _ => None,
    }
}

fn dropped_flag(
    flag: PatchFlags,
    call: &VNodeCall<'_>,
    content: &Content,
    around: &Surroundings<'_>,
) -> Option<&'static str> {
    let is_last_flag = (call.patch_flag.bits() - flag).is_empty();
    let collects = call.is_block && !around.is_untracked;
    let is_diffed = around.is_diffed && (is_always_component(call) || !collects);
    match flag {
        PatchFlags::NEED_HYDRATION => Some("only hydration reads NEED_HYDRATION"),
        PatchFlags::KEYED_FRAGMENT | PatchFlags::UNKEYED_FRAGMENT
            if around.is_diffed || !content.needs_unmount =>
        {
            Some(
                "the list is diffed by key instead, and its rows are still unmounted where that matters",
            )
        }
        PatchFlags::STABLE_FRAGMENT
            if around.is_diffed
                || !(content.has_deep_dynamic
                    || (content.needs_unmount
                        && !matches!(around.role, Role::Root | Role::Row))) =>
        {
            Some("the fragment's children are diffed instead, which reaches all that is dynamic")
        }
        PatchFlags::NEED_PATCH
            if around.is_diffed || call.is_block || call.tag.is_component() || !is_last_flag =>
        {
            Some("NEED_PATCH only gets a vnode visited, and this one is visited anyway")
        }
        PatchFlags::DYNAMIC_SLOTS if around.is_diffed => Some(DIFFED),
        PatchFlags::DYNAMIC_SLOTS if !call.directives.is_empty() => {
            Some("a component with a directive is always updated")
        }
        PatchFlags::DYNAMIC_SLOTS
            if !content.reads_outer_variable
                && !content.has_dynamic_slots
                && !content.has_outlet =>
        {
            Some(SLOTS_READ_NOTHING)
        }
        PatchFlags::TEXT if is_diffed => Some(DIFFED),
        PatchFlags::TEXT if call.children.as_ref().is_some_and(|text| is_fixed(text, around)) => {
            Some(FIXED)
        }
        // Vue itself adds a flag to a component that forwards slots.
        _ => (is_diffed && is_last_flag && !(call.tag.is_component() && content.has_outlet))
            .then_some(DIFFED),
    }
}

const SLOTS_READ_NOTHING: &str = "the slots read no variable from around the component";

fn stable_slots(
    call: &VNodeCall<'_>,
    content: &Content,
    around: &Surroundings<'_>,
) -> Option<&'static str> {
    let is_forwarded = is_forwarding(call);
    if around.is_diffed || (is_forwarded && around.is_forwarded) {
        Some(DIFFED)
    } else if is_forwarded && !call.directives.is_empty() {
        Some("a component with a directive is always updated")
    } else {
        (!content.reads_outer_variable && !content.has_dynamic_slots && !content.has_outlet)
            .then_some(SLOTS_READ_NOTHING)
    }
}

fn unblocked(
    call: &VNodeCall<'_>,
    content: &Content,
    around: &Surroundings<'_>,
) -> Option<&'static str> {
    let is_tracked = call.tag.is_component() || is_flagged(call);
    match around.role {
        _ if around.is_diffed => Some(DIFFED),
        Role::Root => Some("a root that is no block is diffed in full"),
        _ if is_always_component(call) && matches!(call.children, None | Some(Expr::Slots(_))) => {
            Some("a component is collected anyway, and its own block is empty")
        }
        Role::Row
            if content.dynamic_count == 0 || !is_element(call) && !content.has_deep_dynamic =>
        {
            Some("the list reaches the row, and the row's block had nothing more to reach")
        }
        Role::Branch | Role::Child if is_tracked && content.dynamic_count == 0 => {
            Some("its flag gets it collected, and its own block is empty")
        }
        Role::Child if matches!(call.tag, Tag::Element("svg" | "math" | "foreignObject")) => Some(
            "only the namespace of new children depends on it, and it has no `v-if` or `v-for`",
        )
        .filter(|_| !content.has_structure),
        _ => None,
    }
}

/// What lies below a vnode.
#[derive(Default)]
struct Content {
    /// How many vnodes its block collects.
    dynamic_count: usize,
    /// Whether one of those is not its own child.
    has_deep_dynamic: bool,
    /// Whether it holds a component, a slot, a ref or a directive.
    needs_unmount: bool,
    has_structure: bool,
    has_outlet: bool,
    has_dynamic_slots: bool,
    reads_outer_variable: bool,
    /// Whether it reads a variable, the state or a slot.
    reads_anything: bool,
}

impl Content {
    fn of<'a>(expr: &mut Expr<'a>, around: &Surroundings<'a>) -> Self {
        let mut content = Self::default();
        let Expr::VNode(VNodeCall { children: Some(children), .. }) = expr else { return content };
        content.has_dynamic_slots = matches!(children, Expr::Slots(slots) if !slots.dynamic.is_empty() || slots.fixed.iter().any(|slot| slot.name.as_static().is_none()));
        content.count(children, 0);
        let mut variables = around.variables.clone();
        if let Expr::Slots(slots) = children
            && let [slot] = &slots.fixed[..]
            && let Expr::SlotFunction(function) = &slot.function
        {
            variables.retain(|name| {
                !function
                    .params
                    .is_some_and(|params| params.declared_names().any(|own| own == *name))
            });
        }
        children.walk_mut(&mut |expr| {
            content.reads_outer_variable |=
                code_in(expr).iter().any(|code| locals(code).any(|name| variables.contains(&name)));
            content.reads_anything |= code_in(expr)
                .iter()
                .any(|code| code.identifiers.iter().any(|it| it.access() != Access::Unchanged));
            content.has_structure |=
                matches!(expr, Expr::Conditional(_) | Expr::RenderList(_) | Expr::SlotOutlet(_));
            content.has_outlet |= matches!(expr, Expr::SlotOutlet(_));
            content.needs_unmount |= match expr {
                Expr::VNode(call) => {
                    call.tag.is_component()
                        || !call.directives.is_empty()
                        || prop(call, &[], "ref").is_some()
                }
                other => matches!(other, Expr::SlotOutlet(_)),
            };
        });
        content.reads_anything |= content.reads_outer_variable || content.has_outlet;
        content
    }

    fn count(&mut self, expr: &mut Expr<'_>, depth: usize) {
        let (is_collected, is_closed) = match expr {
            Expr::VNode(call) => {
                let is_flagged = is_flagged(call);
                (call.is_block || is_flagged || call.tag.is_component(), call.is_block)
            }
            Expr::Text(text) => (!text.patch_flag.bits().is_empty(), true),
            Expr::Conditional(_) | Expr::SlotOutlet(_) | Expr::Memo(_) => (true, true),
            Expr::Slots(_) | Expr::Cache(_) => (false, true),
            _ => (false, false),
        };
        self.dynamic_count += usize::from(is_collected);
        self.has_deep_dynamic |= is_collected && depth > 0;
        let depth = depth + usize::from(matches!(expr, Expr::VNode(_)));
        if !is_closed {
            expr.for_each_child(&mut |child| self.count(child, depth));
        }
    }
}

/// The author's code that an expression holds itself.
fn code_in<'a>(expr: &Expr<'a>) -> Vec<&'a Expression<'a>> {
    match expr {
        Expr::User(code)
        | Expr::Interpolation(code)
        | Expr::Handler(Handler::Inline(code) | Handler::Forward(code) | Handler::Assign(code)) => {
            vec![code]
        }
        Expr::Conditional(conditional) => {
            conditional.branches.iter().map(|branch| branch.condition).collect()
        }
        Expr::RenderList(list) => vec![list.source],
        Expr::Memo(memo) => vec![memo.dependencies],
        Expr::VNode(call) => {
            call.directives.iter().filter_map(|directive| directive.value).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether a value is the same, or does the same, at every render of one vnode.
fn is_fixed(value: &Expr<'_>, around: &Surroundings<'_>) -> bool {
    let captures_only_fixed = |code| {
        locals(code).all(|name| !around.variables.contains(&name) || around.fixed.contains(&name))
    };
    match value {
        Expr::String(_) | Expr::EventModifiers(_) => true,
        Expr::Concat(parts) => parts.iter().all(|part| is_fixed(part, around)),
        Expr::Call(call) => call.arguments.iter().all(|argument| is_fixed(argument, around)),
        Expr::Handler(Handler::Inline(code) | Handler::Assign(code)) => captures_only_fixed(code),
        Expr::User(code) | Expr::Interpolation(code) => {
            let is_function = matches!(code.syntax(), Syntax::Expression(tree) if tree.is_function())
                || matches!(code.syntax(), Syntax::Statements(_));
            let reads_state = code
                .identifiers
                .iter()
                .any(|it| it.access() != Access::Unchanged && it.role.contains(Use::REFERENCE));
            around.fixed.contains(&code.text)
                || matches!(code.text, "$slots" | "$attrs")
                || ((is_function || !reads_state) && captures_only_fixed(code))
        }
        _ => false,
    }
}

fn is_element(call: &VNodeCall<'_>) -> bool {
    matches!(call.tag, Tag::Element(_))
}

fn is_keyed_by_position<'a>(
    row: &VNodeCall<'a>,
    list: &RenderList<'a>,
    hoists: &[Expr<'a>],
    around: &Surroundings<'a>,
) -> bool {
    let positions: Vec<_> = around
        .positions
        .iter()
        .copied()
        .chain(list.aliases[1].map(|position| position.text))
        .collect();
    prop(row, hoists, "key")
        .is_none_or(|key| matches!(key, Expr::User(key) if reads_only(key, &positions)))
}

fn reads_only(code: &Expression<'_>, names: &[&str]) -> bool {
    code.identifiers.iter().all(|it| {
        !it.role.contains(Use::REFERENCE)
            || (it.access() == Access::Unchanged && names.contains(&it.name))
    })
}

fn is_forwarding(call: &VNodeCall<'_>) -> bool {
    matches!(&call.children, Some(Expr::Slots(slots)) if slots.flag == Some(SlotFlag::Forwarded))
}
