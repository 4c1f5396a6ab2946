//! The ways to damage an IR in one place.

use blocktree_compiler::Span;
use blocktree_compiler::expression::Expression;
use blocktree_compiler::ir::{
    Cache, CacheReason, Expr, Handler, Key, PatchFlag, PatchFlags, Program, SlotFlag, Tag,
    VNodeCall,
};

use crate::code::locals;
use crate::harmless;
use crate::surroundings::{self, Surroundings};

/// One change to one expression of a program.
#[derive(Clone, Copy)]
pub struct Mutant {
    /// The expression's position in a walk over the program's body.
    pub ordinal: usize,
    pub change: Change,
    pub span: Span,
    /// Why no state can show it, if that is so.
    pub harmless: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Change {
    DropFlag(PatchFlags),
    DropDynamicProp(usize),
    CacheNode,
    /// Caches the listener at this index of a props object.
    CacheHandler(usize),
    Unblock,
    StableSlots,
    StableFragment,
    DropKey,
    /// Renders nothing in its place. This is never counted: it tells whether the states reach the place at all.
    Blank,
}

impl Change {
    pub fn kind(self) -> &'static str {
        match self {
            Self::DropFlag(_) => "drop a flag",
            Self::DropDynamicProp(_) => "drop a dynamic prop",
            Self::CacheNode => "cache a dynamic node",
            Self::CacheHandler(_) => "cache a loop's handler",
            Self::Unblock => "make a block a plain vnode",
            Self::StableSlots => "mark dynamic slots stable",
            Self::StableFragment => "mark a list stable",
            Self::DropKey => "drop a key",
            Self::Blank => "render nothing",
        }
    }
}

pub fn mutants_of(program: &mut Program<'_>) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    let mut ordinal = 0;
    let Program { body, hoists, .. } = program;
    surroundings::walk(body, hoists, &Surroundings::default(), &mut |expr, surroundings| {
        for (change, span) in changes(expr, hoists, surroundings) {
            mutants.push(Mutant {
                ordinal,
                change,
                span,
                harmless: harmless::reason(change, expr, hoists, surroundings),
            });
        }
        ordinal += 1;
    });
    mutants
}

fn changes<'a>(
    expr: &Expr<'a>,
    hoists: &[Expr<'a>],
    surroundings: &Surroundings<'a>,
) -> Vec<(Change, Span)> {
    let drop_flags = |flag: PatchFlag| flag.bits().iter().map(Change::DropFlag);
    let (changes, span): (Vec<_>, _) = match expr {
        Expr::Text(text) if !text.patch_flag.bits().is_empty() => {
            (drop_flags(text.patch_flag).chain([Change::CacheNode]).collect(), text.span)
        }
        Expr::VNode(call) => {
            let flags = call.patch_flag.bits();
            let others = [
                (!(flags - PatchFlags::NEED_HYDRATION).is_empty(), Change::CacheNode),
                (call.is_block, Change::Unblock),
                (
                    matches!(&call.children, Some(Expr::Slots(slots)) if slots.flag != Some(SlotFlag::Stable)),
                    Change::StableSlots,
                ),
                (
                    flags.intersects(PatchFlags::KEYED_FRAGMENT | PatchFlags::UNKEYED_FRAGMENT),
                    Change::StableFragment,
                ),
                (prop(call, hoists, "key").is_some(), Change::DropKey),
            ];
            let names = (0..dynamic_props(call, hoists).len()).map(Change::DropDynamicProp);
            let others =
                others.into_iter().filter(|&(applies, _)| applies).map(|(_, change)| change);
            (drop_flags(call.patch_flag).chain(names).chain(others).collect(), call.span)
        }
        Expr::Object(object) => {
            let uses_loop_variable = |value| {
                handler_code(value).is_some_and(|code| {
                    locals(code).any(|name| surroundings.loop_variables.contains(&name))
                })
            };
            let handlers = object
                .properties
                .iter()
                .enumerate()
                .filter(|(_, it)| is_listener(it.key) && uses_loop_variable(&it.value));
            return handlers
                .map(|(index, property)| (Change::CacheHandler(index), property.span))
                .collect();
        }
        _ => return Vec::new(),
    };
    changes.into_iter().map(|change| (change, span)).collect()
}

pub fn apply(program: &mut Program<'_>, mutant: Mutant) {
    let arena = program.hoists.bump();
    let Program { body, hoists, cache_size, .. } = program;
    let cache = |value: &mut _, reason| {
        let cache =
            Cache { index: *cache_size, reason, value: std::mem::take(value), span: mutant.span };
        *value = Expr::Cache(arena.alloc(cache));
    };
    let mut ordinals = 0..;
    body.walk_mut(&mut |expr| {
        if ordinals.next() != Some(mutant.ordinal) {
            return;
        }
        let without = |flag: PatchFlag, dropped| PatchFlag::Bits(flag.bits() - dropped);
        match (mutant.change, &mut *expr) {
            (Change::DropFlag(flag), Expr::Text(text)) => {
                text.patch_flag = without(text.patch_flag, flag)
            }
            (Change::DropFlag(flag), Expr::VNode(call)) => {
                call.patch_flag = without(call.patch_flag, flag)
            }
            (Change::DropDynamicProp(index), Expr::VNode(call)) => {
                let mut names = dynamic_props(call, hoists).to_vec();
                names.remove(index);
                call.dynamic_props = Some(Expr::PropNames(arena.alloc_slice_copy(&names)));
            }
            (Change::CacheNode, node) => {
                match node {
                    Expr::Text(text) => text.patch_flag = PatchFlag::Cached,
                    Expr::VNode(call) => call.patch_flag = PatchFlag::Cached,
                    _ => {}
                }
                cache(node, CacheReason::Static);
            }
            (Change::CacheHandler(index), Expr::Object(object)) => {
                cache(&mut object.properties[index].value, CacheReason::Handler)
            }
            (Change::Unblock, Expr::VNode(call)) => call.is_block = false,
            (
                Change::StableSlots,
                Expr::VNode(VNodeCall { children: Some(Expr::Slots(slots)), patch_flag, .. }),
            ) => {
                slots.flag = Some(SlotFlag::Stable);
                *patch_flag = without(*patch_flag, PatchFlags::DYNAMIC_SLOTS);
            }
            (Change::StableFragment, Expr::VNode(call)) => {
                call.patch_flag = PatchFlags::STABLE_FRAGMENT.into();
                call.disable_tracking = false;
            }
            (Change::DropKey, Expr::VNode(VNodeCall { props: Some(props), .. })) => {
                drop_key(if let Expr::Hoisted(index) = props {
                    &mut hoists[*index as usize]
                } else {
                    props
                });
            }
            (Change::Blank, Expr::VNode(call)) => {
                (call.tag, call.children) = (Tag::Element("blank"), None)
            }
            (Change::Blank, Expr::Text(text)) => text.content = Expr::String("blank"),
            (Change::Blank, Expr::Object(object)) => object.properties.clear(),
            _ => unreachable!("the mutant was listed for this expression"),
        }
    });
}

fn drop_key(props: &mut Expr<'_>) {
    match props {
        Expr::Object(object) => {
            object.properties.retain(|property| property.key.as_static() != Some("key"))
        }
        Expr::Call(call) => call.arguments.iter_mut().for_each(drop_key),
        _ => {}
    }
}

fn resolve<'e, 'a>(expr: &'e Expr<'a>, hoists: &'e [Expr<'a>]) -> &'e Expr<'a> {
    if let Expr::Hoisted(index) = expr { hoists.get(*index as usize).unwrap_or(expr) } else { expr }
}

pub fn dynamic_props<'a>(call: &VNodeCall<'a>, hoists: &[Expr<'a>]) -> &'a [&'a str] {
    if let Some(Expr::PropNames(names)) =
        call.dynamic_props.as_ref().map(|names| resolve(names, hoists))
    {
        names
    } else {
        &[]
    }
}

/// The value of a prop whose name is written out.
pub fn prop<'e, 'a>(
    call: &'e VNodeCall<'a>,
    hoists: &'e [Expr<'a>],
    name: &str,
) -> Option<&'e Expr<'a>> {
    prop_in(resolve(call.props.as_ref()?, hoists), name)
}

pub fn prop_in<'e, 'a>(props: &'e Expr<'a>, name: &str) -> Option<&'e Expr<'a>> {
    written_props(props).into_iter().find(|it| it.0 == name).map(|it| it.1)
}

/// The props whose names are written out.
pub fn written_props<'e, 'a>(props: &'e Expr<'a>) -> Vec<(&'a str, &'e Expr<'a>)> {
    match props {
        Expr::Object(object) => object
            .properties
            .iter()
            .filter_map(|it| Some((it.key.as_static()?, &it.value)))
            .collect(),
        Expr::Call(call) => call.arguments.iter().flat_map(written_props).collect(),
        _ => Vec::new(),
    }
}

fn is_listener(key: Key<'_>) -> bool {
    key.as_static().is_some_and(blocktree_compiler::shared::is_on)
}

/// The author's code in a listener that is not cached.
fn handler_code<'a>(value: &Expr<'a>) -> Option<&'a Expression<'a>> {
    match value {
        Expr::User(code) | Expr::Handler(Handler::Inline(code) | Handler::Assign(code)) => {
            Some(code)
        }
        Expr::Call(guard) => handler_code(guard.arguments.first()?),
        _ => None,
    }
}
