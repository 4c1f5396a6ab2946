//! The mutants that no state can show, each with the reason.

use blocktree_compiler::expression::{Access, Role as Use, Syntax};
use blocktree_compiler::ir::{
    Expr, Handler, Helper, PatchFlags, RenderList, SlotFlag, Tag, VNodeCall,
};
use blocktree_compiler::shared::{is_model_listener, is_on};

use crate::code::{fixed_by_key, is_made_anew, locals, reads_only};
use crate::content::{Content, has_structure};
use crate::mutation::{Change, dynamic_props, prop, written_props};
use crate::surroundings::{
    Role, Surroundings, has_fixed_tag, is_always_component, is_flagged, key_of, position_of,
};

const DIFFED: &str =
    "Vue diffs this vnode in full anyway: in fallback content, a dynamic slot or a Transition";
const FIXED: &str = "the value never changes: it is the row's key or position, `$slots`, or a function that captures nothing";
const ALWAYS_UPDATED: &str =
    "the component is updated at every render: it has a directive, or a prop that is made anew";
const SLOTS_READ_NOTHING: &str =
    "the slots read no variable from around the component that can change";
const LENGTH_CHANGES: &str = "the block around it collects its content, and is diffed, with no node missing, when that comes or goes";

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
    if matches!(change, Change::Unblock) {
        return unblocked(call, hoists, &content, around);
    }
    let drops_props = match change {
        Change::DropFlag(flag) => flag.intersects(
            PatchFlags::CLASS | PatchFlags::STYLE | PatchFlags::PROPS | PatchFlags::FULL_PROPS,
        ),
        other => matches!(other, Change::DropDynamicProp(_)),
    };
    let is_fixed_prop =
        |name: &str| prop(call, hoists, name).is_some_and(|value| is_fixed(value, around));
    match change {
        _ if drops_props && around.is_transitioned && prop(call, hoists, "key").is_some() => {
            Some("a Transition clones each child that has a key, and the clone gets FULL_PROPS")
        }
        Change::DropFlag(_) | Change::DropDynamicProp(_) | Change::StableSlots
            if matches!(
                call.tag,
                Tag::Component(Expr::Helper(Helper::Teleport | Helper::Suspense))
            ) =>
        {
            Some("Teleport and Suspense are blocks that read no flag")
        }
        Change::DropFlag(PatchFlags::DYNAMIC_SLOTS) => {
            dropped_dynamic_slots(call, hoists, &content, around)
        }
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
        Change::StableSlots => stable_slots(call, hoists, &content, around),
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
        Change::StableFragment if matches!(&call.children, Some(Expr::RenderList(list)) if stays_in_place(list, hoists, around)) => {
            Some("the rows are paired by position either way, and diffed when their number changes")
        }
        Change::DropKey => match prop(call, hoists, "key")? {
            Expr::BranchKey(_) => Some(
                "the other branches keep their generated keys, so this one still differs from each",
            ),
            Expr::User(key)
                if around.role == Role::Row
                    && reads_only(
                        key,
                        around.positions.last().map_or(&[], std::slice::from_ref),
                    )
                    && has_fixed_tag(call) =>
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
    content: &Content<'_>,
    around: &Surroundings<'_>,
) -> Option<&'static str> {
    let is_last_flag = (call.patch_flag.bits() - flag).is_empty();
    let collects = call.is_block && !around.is_untracked;
    let is_diffed = around.is_diffed && (is_always_component(call) || !collects);
    match flag {
        PatchFlags::NEED_HYDRATION => Some("only hydration reads NEED_HYDRATION"),
        PatchFlags::KEYED_FRAGMENT | PatchFlags::UNKEYED_FRAGMENT
            if around.is_diffed || around.role == Role::Root || !content.needs_unmount =>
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
            if around.is_diffed
                || call.is_block
                || is_always_component(call)
                || !(call.patch_flag.bits() - flag - PatchFlags::NEED_HYDRATION).is_empty() =>
        {
            Some("NEED_PATCH only gets a vnode visited, and this one is visited anyway")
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

fn dropped_dynamic_slots<'a>(
    call: &VNodeCall<'a>,
    hoists: &[Expr<'a>],
    content: &Content<'a>,
    around: &Surroundings<'a>,
) -> Option<&'static str> {
    let is_passed = |variable: &&str| {
        compared_props(call, hoists)
            .any(|value| matches!(value, Expr::User(code) if code.text == *variable))
    };
    match () {
        () if around.is_diffed => Some(DIFFED),
        () if is_always_updated(call, hoists) => Some(ALWAYS_UPDATED),
        () if content.has_dynamic_slots || content.has_outlet => None,
        () if content.captured.is_empty() => Some(SLOTS_READ_NOTHING),
        () => content.captured.iter().all(is_passed).then_some(
            "each variable that the slots read is a prop too, whose change updates the component",
        ),
    }
}

fn stable_slots<'a>(
    call: &VNodeCall<'a>,
    hoists: &[Expr<'a>],
    content: &Content<'a>,
    around: &Surroundings<'a>,
) -> Option<&'static str> {
    match () {
        () if around.is_diffed || (is_forwarding(call) && around.is_forwarded) => Some(DIFFED),
        () if is_forwarding(call) && is_always_updated(call, hoists) => Some(ALWAYS_UPDATED),
        () => (content.captured.is_empty() && !content.has_dynamic_slots && !content.has_outlet)
            .then_some(SLOTS_READ_NOTHING),
    }
}

/// The values that update a component when they are not the same as before, whatever events it declares.
fn compared_props<'e, 'a>(
    call: &'e VNodeCall<'a>,
    hoists: &[Expr<'a>],
) -> impl Iterator<Item = &'e Expr<'a>> {
    let (listed, has_all) =
        (dynamic_props(call, hoists), call.patch_flag.bits().contains(PatchFlags::FULL_PROPS));
    let is_compared = move |name| {
        (has_all || listed.contains(&name)) && !is_on(name) && !matches!(name, "class" | "style")
    };
    call.props.iter().flat_map(written_props).filter(move |it| is_compared(it.0)).map(|it| it.1)
}

fn is_always_updated<'a>(call: &VNodeCall<'a>, hoists: &[Expr<'a>]) -> bool {
    !call.directives.is_empty() || compared_props(call, hoists).any(is_made_anew)
}

fn unblocked<'a>(
    call: &mut VNodeCall<'a>,
    hoists: &[Expr<'a>],
    content: &Content<'a>,
    around: &Surroundings<'a>,
) -> Option<&'static str> {
    let sets_namespace = matches!(call.tag, Tag::Element("svg" | "math" | "foreignObject"));
    let has_own_key =
        prop(call, hoists, "key").is_some_and(|key| !matches!(key, Expr::BranchKey(_)));
    // A fragment's content is now patched twice, once by the block around it and once by the fragment.
    let can_be_collected = match (&call.tag, &mut call.children) {
        (Tag::Fragment, Some(Expr::RenderList(list))) => {
            let own = Vec::from_iter(position_of(list));
            let keeps_keys = key_of(&list.body, hoists)
                .is_none_or(|key| matches!(key, Expr::User(key) if reads_only(key, &own)));
            match &mut list.body {
                Expr::VNode(row) => {
                    keeps_keys
                        && has_fixed_tag(row)
                        && !row.children.as_mut().is_some_and(has_structure)
                }
                _ => false,
            }
        }
        (Tag::Fragment, _) => !content.has_structure && !has_own_key,
        (Tag::Element(_), _) => around.role == Role::Branch && !sets_namespace && !has_own_key,
        (Tag::Component(_), _) => false,
    };
    // As an element, a dynamic component collects what its slot renders.
    let has_hidden_content = !has_fixed_tag(call) && call.children.is_some();
    let is_tracked = is_always_component(call) || (is_flagged(call) && !has_hidden_content);
    match around.role {
        _ if around.is_diffed => Some(DIFFED),
        Role::Root => {
            (!content.has_rival_outlets).then_some("a root that is no block is diffed in full")
        }
        _ if is_always_component(call) && matches!(call.children, None | Some(Expr::Slots(_))) => {
            Some("a component is collected anyway, and its own block is empty")
        }
        Role::Row
            if !has_hidden_content
                && (content.dynamic_count == 0
                    || !is_element(call) && !content.has_deep_dynamic) =>
        {
            Some("the list reaches the row, and the row's block had nothing more to reach")
        }
        Role::Branch | Role::Child if is_tracked && content.dynamic_count == 0 => {
            Some("its flag gets it collected, and its own block is empty")
        }
        Role::Child if sets_namespace && content.dynamic_count == 0 => {
            Some("it is a block only for its namespace, and nothing in it changes")
        }
        Role::Branch | Role::Child
            if is_tracked && can_be_collected && around.block_can_be_diffed =>
        {
            Some(LENGTH_CHANGES)
        }
        _ => None,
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

/// Whether no row can move and keep its key, since it has none or the key holds its position.
fn stays_in_place<'a>(
    list: &RenderList<'a>,
    hoists: &[Expr<'a>],
    around: &Surroundings<'a>,
) -> bool {
    let own = Vec::from_iter(position_of(list));
    key_of(&list.body, hoists).is_none_or(|key| {
        matches!(key, Expr::User(key) if reads_only(key, &[&around.positions[..], &own].concat())
            || fixed_by_key(key, &own).iter().any(|fixed| own.contains(fixed)))
    })
}

fn is_forwarding(call: &VNodeCall<'_>) -> bool {
    matches!(&call.children, Some(Expr::Slots(slots)) if slots.flag == Some(SlotFlag::Forwarded))
}
