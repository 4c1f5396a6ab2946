//! Which components are on the page, and what has stayed behind that should have left.

use rustc_hash::FxHashSet;

use super::observer::held;
use super::{Renderer, first_host_node, innermost};
use crate::Location;
use crate::component::{Instance, Render};
use crate::host::{Host, NodeId};
use crate::js::Value;

/// A component that is on the page.
#[derive(Clone, Copy)]
pub struct ShownComponent<'a> {
    /// The name under which it is registered.
    pub name: &'a str,
    /// The template ref that holds it.
    pub reference: Option<Value<'a>>,
    /// Its tag.
    pub location: Location,
    /// Its first DOM node, unless Vue has lost that.
    pub node: Option<NodeId>,
    /// Whether it lies in a `v-once` or a `v-memo`.
    pub is_kept: bool,
    instance: &'a Instance<'a>,
}

impl<'a> ShownComponent<'a> {
    /// The props that a Transition or a TransitionGroup has. No node shows them, since transitions end at once.
    pub fn transition_props(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        let Instance { definition, props, .. } = self.instance;
        let is_transition =
            matches!(definition.render, Render::Transition | Render::TransitionGroup);
        let names = if is_transition { definition.props } else { &[] };
        // Only some compilers add `persisted`.
        std::iter::zip(names, *props)
            .map(|(name, prop)| (name.text, prop.peek()))
            .filter(|(name, value)| *name != "persisted" && !value.is_nullish())
    }

    /// The tags of the components around it, from the inside out.
    pub fn ancestors(&self) -> impl Iterator<Item = Location> {
        std::iter::successors(self.instance.parent, |parent| parent.parent)
            .map(|parent| parent.vnode.get().site.location)
    }
}

/// Something that outlived the nodes that it belongs to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leak {
    /// What it is, as a noun phrase.
    pub what: String,
    /// Its place.
    pub location: Location,
    /// The node that has left the page.
    pub node: NodeId,
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    fn topmost(&self, node: NodeId) -> NodeId {
        std::iter::successors(Some(node), |&node| self.host.parent_node(node))
            .last()
            .unwrap_or(node)
    }

    /// The components that are on the page.
    pub fn shown_components(&self, document: NodeId) -> impl Iterator<Item = ShownComponent<'a>> {
        // What a deactivated component has teleported stays in its target, but has its home in the KeepAlive's storage.
        let home =
            |&node: &NodeId| self.observer.mark(node).home.or_else(|| self.host.parent_node(node));
        let is_on_page = move |node| {
            self.topmost(node) == document
                && std::iter::successors(Some(node), home)
                    .take(self.host.node_count())
                    .any(|above| above == document)
        };
        let is_listed = |instance: &&&Instance<'a>| {
            !matches!(instance.definition.render, Render::Functional | Render::KeepAlive)
        };
        let shown =
            self.observer.instances.iter().filter(is_listed).map(|instance| ShownComponent {
                name: instance.definition.name,
                reference: instance.reference.get(),
                location: instance.vnode.get().site.location,
                node: self.root_node(instance),
                is_kept: self.observer.has_regions && self.lies_in_region(instance),
                instance,
            });
        shown.filter(move |shown| shown.node.is_none_or(is_on_page))
    }

    /// When old content is patched into a `v-once` or a `v-memo`, only its topmost parts are told.
    fn lies_in_region(&self, instance: &Instance<'a>) -> bool {
        let mut instances = std::iter::successors(Some(instance), |it| it.parent);
        let parent = |&node: &NodeId| self.host.parent_node(node);
        let mut elements = std::iter::successors(self.root_node(instance), parent).skip(1);
        instances.any(|it| it.region.get().is_some())
            || elements.any(|node| self.observer.mark(node).region.is_some())
    }

    fn root_node(&self, instance: &Instance<'a>) -> Option<NodeId> {
        first_host_node(innermost(instance.sub_tree.get()?))
    }

    /// The first component, ref, directive or teleported content that stays although its nodes have left.
    ///
    /// A Teleport counts only if it holds a node that `is_visible`.
    pub fn first_leak(
        &self,
        document: NodeId,
        is_visible: impl Fn(NodeId) -> bool,
    ) -> Option<Leak> {
        let instances = &self.observer.instances;
        let storages = instances
            .iter()
            .filter_map(|instance| instance.keep_alive.get())
            .map(|state| state.storage);
        let (storages, page) = (FxHashSet::from_iter(storages), self.topmost(document));
        let has_left = |node| {
            let top = self.topmost(node);
            top != page && !storages.contains(&top)
        };
        let component = instances.iter().find_map(|instance| {
            let node = self.root_node(instance).filter(|&node| has_left(node))?;
            let what = format!("the component `{}`", instance.definition.name);
            Some(Leak { what, location: instance.vnode.get().site.location, node })
        });
        component.or_else(|| {
            self.observer.holders.iter().find_map(|&node| {
                let mark = self.observer.mark(node);
                let is_released = mark.teleported.is_some_and(|(start, end)| {
                    let nodes =
                        std::iter::successors(Some(start), |&it| self.host.next_sibling(it));
                    !nodes.take_while(|&it| it != end).any(&is_visible)
                });
                let what = held(mark).filter(|_| !is_released && has_left(node))?;
                Some(Leak { what: what.into(), location: mark.location, node })
            })
        })
    }
}
