//! An app: components that are linked to each other and to the keys of the state.

use std::cell::Cell;

use blocktree_compiler::shared::{camelize, capitalize, is_reserved_prop};
use bumpalo::Bump;
use rustc_hash::FxBuildHasher;

use crate::component::{Binding, Definition, Render, is_public_property};
use crate::js::{Map, Name, Text, Value};
use crate::program::{Helper, Program};
use crate::renderer::{KEEP_ALIVE, TRANSITION, TRANSITION_GROUP};
use crate::{PROPS_PREFIX, limits};

/// A component's options.
#[derive(Clone, Copy)]
pub struct Component<'a> {
    /// The name under which it is registered.
    pub name: &'a str,
    /// Its compiled template.
    pub program: Program<'a>,
    /// The names of its props.
    pub props: &'a [&'a str],
    /// The events that it declares.
    pub emits: &'a [&'a str],
    /// Whether attributes fall through to its root.
    pub inherit_attrs: bool,
}

/// Components that any number of [`Page`](crate::Page)s can mount.
pub struct App<'a> {
    pub(crate) root: &'a Definition<'a>,
    /// Each component's program, at the index that its definition gives.
    pub(crate) programs: &'a [Program<'a>],
    pub(crate) targets: &'a [&'a str],
    pub(crate) vnode_limit: Cell<usize>,
    registry: Map<'a, &'a Definition<'a>>,
    state_slots: Map<'a, usize>,
    /// The keys of the state, by their slots.
    state_keys: &'a [Name<'a>],
}

/// For how many keys of the state there is room at first.
const FEW: usize = 14;

impl<'a> App<'a> {
    /// Links `root` and `components`. `targets` are more Teleport targets, each `#id` or `.class`. The
    /// key `Card.user` of the state is `user` to the component `Card` alone.
    pub fn new(
        arena: &'a Bump,
        root: Component<'a>,
        components: &[Component<'a>],
        state_keys: impl IntoIterator<Item = &'a str>,
        targets: &'a [&'a str],
    ) -> &'a Self {
        let mut state_slots = Map::with_capacity_and_hasher_in(FEW, FxBuildHasher, arena);
        let mut names = bumpalo::collections::Vec::with_capacity_in(FEW, arena);
        for key in state_keys {
            state_slots.entry(key).or_insert_with(|| {
                names.push(Name::new(key));
                names.len() - 1
            });
        }
        let define = |index, component: &Component<'a>| -> &'a Definition<'a> {
            let props = component.props.iter().map(|name| &*arena.alloc_str(&camelize(name)));
            let props = props.filter(|name| !name.starts_with('$') && !is_reserved_prop(name));
            let props = Vec::from_iter(props.map(Name::new));
            let definition = arena.alloc(Definition {
                name: component.name,
                bindings: &[],
                props: arena.alloc_slice_copy(&props),
                sorted_props: Definition::sort_props(arena, &props),
                emits: component.emits,
                inherit_attrs: component.inherit_attrs,
                render: Render::Template { index, program: component.program },
            });
            let names = component.program.names.iter();
            definition.bindings =
                arena.alloc_slice_fill_iter(names.map(|name| bind(definition, &state_slots, name)));
            definition
        };
        let mut registry = Map::with_hasher_in(FxBuildHasher, arena);
        registry.extend(
            components
                .iter()
                .zip(1..)
                .map(|(component, index)| (component.name, define(index, component))),
        );
        let programs = arena.alloc_slice_fill_with(components.len() + 1, |index| {
            index.checked_sub(1).map_or(root, |index| components[index]).program
        });
        let root = define(0, &root);
        arena.alloc(Self {
            root,
            programs,
            targets,
            vnode_limit: Cell::new(limits::VNODES),
            registry,
            state_slots,
            state_keys: names.into_bump_slice(),
        })
    }

    /// Lowers the limit of [`limits::VNODES`] for its pages.
    pub fn limit_vnodes(&self, limit: usize) {
        self.vnode_limit.set(limit.min(limits::VNODES));
    }

    pub(crate) fn state_key_count(&self) -> usize {
        self.state_slots.len()
    }

    pub(crate) fn state_slot(&self, key: &str) -> Option<usize> {
        self.state_slots.get(key).copied()
    }

    /// Like [`App::state_slot`], for a key that is `likely` to have that one.
    pub(crate) fn state_slot_at(&self, key: &Name<'_>, likely: usize) -> Option<usize> {
        let is_there = self.state_keys.get(likely).is_some_and(|name| name.is(key));
        if is_there { Some(likely) } else { self.state_slot(key.text) }
    }

    /// What `name` means on the `_ctx` of a component.
    pub(crate) fn binding(&self, definition: &Definition<'a>, name: &'a str) -> Binding<'a> {
        bind(definition, &self.state_slots, name)
    }

    /// The component of this name, or else the name, which then is a tag.
    pub(crate) fn resolve_component(&self, name: Text<'a>) -> Value<'a> {
        let find = |name: &str| self.registry.get(name).copied();
        let found = find(name).or_else(|| {
            let camelized = camelize(name);
            find(&camelized).or_else(|| find(&capitalize(&camelized)))
        });
        found.map_or(Value::String(name), Value::Component)
    }
}

/// The value of an export of Vue that is no function.
pub(crate) fn symbol(helper: &Helper) -> Value<'_> {
    match helper {
        Helper::Transition | Helper::BaseTransition => Value::Component(&TRANSITION),
        Helper::TransitionGroup => Value::Component(&TRANSITION_GROUP),
        Helper::KeepAlive => Value::Component(&KEEP_ALIVE),
        _ => Value::Symbol(helper),
    }
}

fn bind<'a>(
    definition: &Definition<'_>,
    state_slots: &Map<'a, usize>,
    name: &'a str,
) -> Binding<'a> {
    let own_key = || definition.setup().and(state_slots.get(&*[definition.name, name].join(".")));
    if let Some(index) = definition.variable_index(name) {
        Binding::Variable(index)
    } else if let Some(index) =
        definition.prop_index(name.strip_prefix(PROPS_PREFIX).unwrap_or(name))
    {
        Binding::Prop(index)
    } else if let Some(&slot) =
        own_key().or(state_slots.get(name)).filter(|_| !is_public_property(name))
    {
        Binding::State(slot)
    } else {
        Binding::Other(name)
    }
}
