//! Which components are on the page, and what has stayed behind that should have left.

use std::iter::successors;

use blocktree_runtime::dom::{Dom, NodeKind};
use blocktree_runtime::js::Value;
use blocktree_runtime::{Instance, Location, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::memo::Region;
use super::nodes::Nodes;

/// A component that is on the page.
#[derive(Clone, Copy)]
pub(crate) struct ShownComponent<'a> {
    pub instance: &'a Instance<'a>,
    /// The template ref that holds it.
    pub reference: Option<Value<'a>>,
    /// Its first DOM node, unless Vue has lost that.
    pub node: Option<NodeId>,
    /// Whether it lies in a `v-once` or a `v-memo`.
    pub is_in_region: bool,
}

/// Something that outlived the nodes that it belongs to.
pub(crate) struct Leak {
    /// What it is, as a noun phrase.
    pub what: String,
    pub location: Location,
    /// The node that has left the page.
    pub node: NodeId,
}

#[derive(Default)]
pub(crate) struct Components<'a> {
    /// The mounted ones, and perhaps some that no longer are.
    mounted: Vec<&'a Instance<'a>>,
    /// By the number of each.
    info: Vec<Info<'a>>,
    /// By the number of a component, those that have read its `$slots`, each with its count of renders then.
    slots_readers: FxHashMap<u32, Vec<(&'a Instance<'a>, u32)>>,
    /// Those of them whose slots have been replaced in this step.
    outdated_readers: Vec<(&'a Instance<'a>, u32)>,
}

#[derive(Default)]
struct Info<'a> {
    region: Option<&'a Region<'a>>,
    reference: Option<Value<'a>>,
}

impl<'a> Components<'a> {
    pub fn mounted(&self) -> impl Iterator<Item = &'a Instance<'a>> {
        self.mounted.iter().copied().filter(|instance| !instance.is_unmounted())
    }

    /// Gives the region that the component lies in, which for a new one is `current`.
    pub(super) fn note_render(
        &mut self,
        instance: &'a Instance<'a>,
        current: Option<&'a Region<'a>>,
    ) -> Option<&'a Region<'a>> {
        if instance.uid() as usize >= self.info.len() {
            self.mounted.push(instance);
            self.info.resize_with(instance.uid() as usize + 1, || Info {
                region: current,
                reference: None,
            });
        }
        self.info[instance.uid() as usize].region
    }

    pub(super) fn set_region(&mut self, instance: &Instance<'a>, region: Option<&'a Region<'a>>) {
        self.info[instance.uid() as usize].region = region;
    }

    pub(super) fn regions_mut(&mut self) -> impl Iterator<Item = &mut Option<&'a Region<'a>>> {
        self.info.iter_mut().map(|info| &mut info.region)
    }

    pub(super) fn set_ref(&mut self, instance: &Instance<'a>, reference: Option<Value<'a>>) {
        self.info[instance.uid() as usize].reference = reference;
    }

    pub(super) fn note_slots_reader(
        &mut self,
        owner: &Instance<'a>,
        reader: Option<&'a Instance<'a>>,
    ) {
        if let Some(reader) = reader.filter(|reader| reader.uid() != owner.uid()) {
            self.slots_readers.entry(owner.uid()).or_default().push((reader, reader.renders()));
        }
    }

    pub(super) fn note_new_slots(&mut self, owner: &Instance<'a>) {
        self.outdated_readers.extend(self.slots_readers.remove(&owner.uid()).into_iter().flatten());
    }

    /// The components that have not rendered since the `$slots` that they read were replaced.
    pub fn stale_slots_readers(&self) -> impl Iterator<Item = &'a Instance<'a>> {
        let is_stale = |(reader, renders): &&(&Instance, u32)| {
            reader.renders() == *renders && !reader.is_unmounted()
        };
        self.outdated_readers.iter().filter(is_stale).map(|&(reader, _)| reader)
    }

    pub(super) fn prune(&mut self) {
        self.mounted.retain(|instance| !instance.is_unmounted());
        self.outdated_readers.clear();
    }

    /// Those on the page, apart from functional ones and KeepAlive.
    pub fn shown(
        &self,
        nodes: &Nodes<'a>,
        dom: &Dom<'a>,
    ) -> impl Iterator<Item = ShownComponent<'a>> {
        // What a deactivated component has teleported stays in its target, but has its home in the KeepAlive's storage.
        let home = |&node: &NodeId| nodes.get(node).home.or_else(|| dom.parent_node(node));
        let is_on_page = move |node| {
            dom.ancestry(node).last() == Some(dom.body())
                && successors(Some(node), home)
                    .take(dom.node_count())
                    .any(|above| above == dom.body())
        };
        let listed = self
            .mounted()
            .filter(|instance| instance.is_stateful() && instance.storage().is_none());
        let shown = listed.map(|instance| {
            let node = root_node(instance);
            // When old content is patched into a `v-once` or a `v-memo`, only its topmost parts are told.
            let is_in_region = successors(Some(instance), |it| it.parent())
                .any(|it| self.info[it.uid() as usize].region.is_some())
                || node.is_some_and(|node| {
                    dom.ancestry(node).skip(1).any(|above| nodes.get(above).region.is_some())
                });
            ShownComponent {
                instance,
                reference: self.info[instance.uid() as usize].reference,
                node,
                is_in_region,
            }
        });
        shown.filter(move |shown| shown.node.is_none_or(is_on_page))
    }

    /// The first component, ref, directive or visible teleported content that stays although its nodes have left.
    pub fn first_leak(&self, nodes: &Nodes<'a>, dom: &Dom<'a>) -> Option<Leak> {
        let storages = FxHashSet::from_iter(self.mounted().filter_map(Instance::storage));
        let has_left = |node| {
            dom.ancestry(node)
                .last()
                .is_some_and(|top| top != dom.body() && !storages.contains(&top))
        };
        let is_visible =
            |node| !matches!(dom.kind(node), NodeKind::Text("") | NodeKind::Comment(_));
        let component = self.mounted().find_map(|instance| {
            let node = root_node(instance).filter(|&node| has_left(node))?;
            let what = format!("the component `{}`", instance.definition().name());
            Some(Leak { what, location: instance.vnode().site().location, node })
        });
        component.or_else(|| {
            nodes.holders.iter().find_map(|&node| {
                let info = nodes.get(node);
                let is_released = info.teleported.is_some_and(|(start, end)| {
                    !successors(Some(start), |&it| dom.next_sibling(it))
                        .take_while(|&it| it != end)
                        .any(is_visible)
                });
                let what = info.held().filter(|_| !is_released && has_left(node))?;
                Some(Leak { what: what.into(), location: info.location, node })
            })
        })
    }
}

fn root_node(instance: &Instance<'_>) -> Option<NodeId> {
    instance.sub_tree()?.innermost().el()
}
