//! Components: their instances, props, slots and events, and what makes them render again.

mod context;
mod effect;
mod emit;
mod props;
mod reactivity;
mod setup;
mod slots;

use std::cell::{Cell, OnceCell};

use bumpalo::Bump;

pub(crate) use self::context::Binding;
pub use self::context::is_public_property;
pub(crate) use self::reactivity::{Dep, Proxy, Reactivity, Signal, Subscriber};
pub use self::setup::Variable;
pub(crate) use self::setup::VariableKind;
use crate::js::{Array, AsName, Name, Object, ObjectKind, SCAN_LIMIT, Value, Vm};
use crate::program::{Program, Setup};
use crate::renderer::{KeepAliveState, TransitionState};
use crate::vnode::{VNode, VNodeType};
use crate::{Namespace, NodeId};

/// A component whose names have been resolved.
pub struct Definition<'a> {
    pub(crate) name: &'a str,
    /// The names of its props, in camel case.
    pub(crate) props: &'a [Name<'a>],
    /// If there are many props, their indices in the order of their names.
    pub(crate) sorted_props: &'a [usize],
    pub(crate) emits: &'a [&'a str],
    pub(crate) inherit_attrs: bool,
    pub(crate) render: Render<'a>,
    /// What each of its program's names means.
    pub(crate) bindings: &'a [Binding<'a>],
}

#[derive(Clone, Copy)]
pub(crate) enum Render<'a> {
    Template {
        index: usize,
        program: Program<'a>,
    },
    /// The vnode's type is the render function.
    Functional,
    /// The vnode's type is an object that has only `render`.
    Options,
    Transition,
    TransitionGroup,
    KeepAlive,
}

static FUNCTIONAL: Definition<'static> =
    Definition::built_in("functional component", &[], Render::Functional);
static OPTIONS: Definition<'static> = Definition::built_in("component", &[], Render::Options);

impl<'a> Definition<'a> {
    pub(crate) const fn built_in(name: &'a str, props: &'a [Name<'a>], render: Render<'a>) -> Self {
        Self {
            name,
            props,
            sorted_props: &[],
            emits: &[],
            inherit_attrs: true,
            render,
            bindings: &[],
        }
    }

    /// The name under which it is registered.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// Whether it is a Transition or a TransitionGroup.
    pub fn is_transition(&self) -> bool {
        matches!(self.render, Render::Transition | Render::TransitionGroup)
    }

    /// What [`Definition::sorted_props`] holds for `props`.
    pub(crate) fn sort_props(arena: &'a Bump, props: &[Name<'_>]) -> &'a [usize] {
        let count = if props.len() > SCAN_LIMIT { props.len() } else { 0 };
        let indices = arena.alloc_slice_fill_iter(0..count);
        indices.sort_by_key(|&index| props[index].text);
        indices
    }

    pub(crate) fn prop_index<'n>(&self, name: impl AsName<'n>) -> Option<usize> {
        name.with_name(|name| {
            if self.sorted_props.is_empty() {
                return self.props.iter().position(|prop| prop.is(name));
            }
            let first =
                self.sorted_props.partition_point(|&index| self.props[index].text < name.text);
            self.sorted_props.get(first).copied().filter(|&index| self.props[index].is(name))
        })
    }

    /// Its script.
    pub fn setup(&self) -> Option<&'a Setup<'a>> {
        if let Render::Template { program, .. } = self.render { program.setup } else { None }
    }

    pub(crate) fn variable_index(&self, name: &str) -> Option<usize> {
        self.setup()?.variables.iter().position(|(declared, _)| *declared == name)
    }

    /// The name at an index of [`Program::names`].
    pub(crate) fn name_at(&self, index: u32) -> &'a str {
        if let Render::Template { program, .. } = self.render {
            program.names[index as usize]
        } else {
            ""
        }
    }
}

/// A mounted component.
pub struct Instance<'a> {
    /// Parents have lower numbers than their children.
    pub(crate) uid: u32,
    pub(crate) depth: usize,
    pub(crate) definition: &'a Definition<'a>,
    pub(crate) parent: Option<&'a Instance<'a>>,
    /// The vnode in its parent's tree that stands for it.
    pub(crate) vnode: Cell<&'a VNode<'a>>,
    pub(crate) sub_tree: Cell<Option<&'a VNode<'a>>>,
    /// One for each of the definition's props.
    pub(crate) props: &'a [Signal<'a>],
    /// The `default` and the `type` of each, once its script has given any.
    prop_options: OnceCell<&'a [Cell<Option<&'a Object<'a>>>]>,
    /// One for each name that its script declares.
    pub(crate) variables: &'a [Variable<'a>],
    /// The component whose variables it has taken over.
    donor: Cell<Option<&'a Instance<'a>>>,
    pub(crate) attrs: &'a Object<'a>,
    pub(crate) attrs_dep: Dep<'a>,
    pub(crate) slots: &'a Object<'a>,
    /// What its parent passed at the mount.
    pub(crate) first_props: Cell<Option<&'a Object<'a>>>,
    props_object: OnceCell<&'a Object<'a>>,
    /// What its template has assigned to names that nothing defines.
    ctx: OnceCell<&'a Object<'a>>,
    emit: OnceCell<Value<'a>>,
    cache: OnceCell<&'a Array<'a>>,
    /// Counts its renders. A dependency holds only until the next one.
    pub(crate) version: Cell<u32>,
    pub(crate) is_dirty: Cell<bool>,
    pub(crate) is_unmounted: Cell<bool>,
    /// These two stay as they were at the mount, as in Vue.
    pub(crate) namespace: Namespace,
    pub(crate) optimized: bool,
    pub(crate) transition: OnceCell<&'a TransitionState<'a>>,
    pub(crate) keep_alive: OnceCell<&'a KeepAliveState<'a>>,
}

impl<'a> Instance<'a> {
    pub(crate) fn new(
        vm: &Vm<'a>,
        vnode: &'a VNode<'a>,
        parent: Option<&'a Instance<'a>>,
        namespace: Namespace,
        optimized: bool,
    ) -> &'a Self {
        let definition = match vnode.kind {
            VNodeType::Component(definition) => definition,
            VNodeType::Options(_) => &OPTIONS,
            _ => &FUNCTIONAL,
        };
        vm.arena.alloc(Self {
            uid: vm.reactivity.next_uid(),
            depth: parent.map_or(0, |parent| parent.depth + 1),
            definition,
            parent,
            vnode: Cell::new(vnode),
            sub_tree: Cell::new(None),
            props: vm.arena.alloc_slice_fill_default(definition.props.len()),
            prop_options: OnceCell::new(),
            variables: vm
                .arena
                .alloc_slice_fill_default(definition.setup().map_or(0, |it| it.variables.len())),
            donor: Cell::new(None),
            attrs: vm.object_of_kind(ObjectKind::Internal),
            attrs_dep: Dep::default(),
            slots: vm.object_of_kind(ObjectKind::Slots(0)),
            first_props: Cell::new(vnode.props()),
            props_object: OnceCell::new(),
            ctx: OnceCell::new(),
            emit: OnceCell::new(),
            cache: OnceCell::new(),
            version: Cell::new(0),
            is_dirty: Cell::new(false),
            is_unmounted: Cell::new(false),
            namespace,
            optimized,
            transition: OnceCell::new(),
            keep_alive: OnceCell::new(),
        })
    }

    /// `_cache`.
    pub(crate) fn cache(&self, vm: &Vm<'a>) -> &'a Array<'a> {
        self.cache.get_or_init(|| vm.array(&[]))
    }

    /// The value of a declared prop, without tracking.
    pub(crate) fn prop(&self, name: &str) -> Value<'a> {
        self.definition.prop_index(name).map(|index| self.props[index].peek()).unwrap_or_default()
    }

    /// Whether it is no functional component.
    pub fn is_stateful(&self) -> bool {
        !matches!(self.definition.render, Render::Functional)
    }

    /// Its number. A page counts its components from 0, as it mounts them.
    pub fn uid(&self) -> u32 {
        self.uid
    }

    /// What it is an instance of.
    pub fn definition(&self) -> &'a Definition<'a> {
        self.definition
    }

    /// The component that it is mounted in.
    pub fn parent(&self) -> Option<&'a Self> {
        self.parent
    }

    /// The vnode that stands for it in its parent's tree.
    pub fn vnode(&self) -> &'a VNode<'a> {
        self.vnode.get()
    }

    /// What it last rendered.
    pub fn sub_tree(&self) -> Option<&'a VNode<'a>> {
        self.sub_tree.get()
    }

    /// The names and values of its declared props.
    pub fn props(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        std::iter::zip(self.definition.props, self.props)
            .map(|(name, prop)| (name.text, prop.peek()))
    }

    /// One for each of [`Setup::variables`].
    pub fn variables(&self) -> &'a [Variable<'a>] {
        self.variables
    }

    fn variable(&self, name: &str) -> Option<&'a Variable<'a>> {
        Some(&self.variables[self.definition.variable_index(name)?])
    }

    /// How often it has rendered.
    pub fn renders(&self) -> u32 {
        self.version.get()
    }

    /// Whether something that it read has changed since then.
    pub fn is_dirty(&self) -> bool {
        self.is_dirty.get()
    }

    /// Whether it has been unmounted.
    pub fn is_unmounted(&self) -> bool {
        self.is_unmounted.get()
    }

    /// If it is a KeepAlive, the element that holds what it has deactivated.
    pub fn storage(&self) -> Option<NodeId> {
        self.keep_alive.get().map(|state| state.storage)
    }
}
