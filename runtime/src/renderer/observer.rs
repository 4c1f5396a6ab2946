//! Records what the DOM alone does not tell: where each node comes from, refs, directives, and mounted components.

use std::cell::Cell;
use std::ops::Range;

use super::moves::instance_of;
use super::{Place, Renderer, first_host_node, innermost};
use crate::component::{Instance, Render};
use crate::host::{DirectiveHook, Host, NodeId};
use crate::js::Value;
use crate::vnode::{DirectiveBinding, VNode, VNodeType};
use crate::{Eval, IncidentKind, Keeping, Location};

/// What is known about one DOM node.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    /// The place of the vnode that it was created for.
    pub location: Location,
    /// The component whose template made that vnode.
    owner: Option<&'a Instance<'a>>,
    /// The element that it was last put in. For teleported content, it is the Teleport's first anchor.
    pub home: Option<NodeId>,
    /// The innermost `v-once` or `v-memo` that it lies in.
    pub region: Option<&'a Region<'a>>,
    /// Whether it is at the top of a vnode that has a key from the author.
    pub is_keyed: bool,
    /// For a Teleport's first anchor, the two anchors in its target.
    pub teleported: Option<(NodeId, NodeId)>,
    /// The template ref that holds it.
    pub reference: Option<&'a Value<'a>>,
    directives: &'a [DirectiveBinding<'a>],
}

impl<'a> Mark<'a> {
    pub(crate) const NONE: Self = Self {
        location: Location::NOWHERE,
        owner: None,
        home: None,
        region: None,
        is_keyed: false,
        teleported: None,
        reference: None,
        directives: &[],
    };

    /// Its own place, then that of the component that made it, and so on outwards.
    pub fn locations(&self) -> impl Iterator<Item = Location> + use<'a> {
        let tags = std::iter::successors(self.owner.map(|owner| owner.vnode.get()), |tag| {
            Some(tag.ctx?.vnode.get())
        });
        std::iter::once(self.location).chain(tags.map(|tag| tag.site.location))
    }

    /// The custom directives on it, by name, as they were when last called.
    pub fn directives(
        &self,
    ) -> impl Iterator<Item = (&'a str, &'a DirectiveBinding<'a>)> + use<'a> {
        self.directives.iter().filter_map(|binding| {
            if let Value::Directive(name) = binding.dir { Some((name, binding)) } else { None }
        })
    }
}

/// One rendered copy of a `v-once` or a `v-memo`.
pub struct Region<'a> {
    /// The element that has the directive.
    pub location: Location,
    /// The region around it.
    pub parent: Option<&'a Region<'a>>,
    /// The last step at which it had to show the state of that moment.
    current_at: Cell<Option<u32>>,
}

impl Region<'_> {
    /// Whether the author allowed it to show old content at `step`. Only [`Keeping::PerCopy`] can tell.
    pub fn may_be_stale(&self, step: u32) -> bool {
        std::iter::successors(Some(self), |region| region.parent)
            .any(|region| region.current_at.get() != Some(step))
    }
}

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
    parent: Option<&'a Instance<'a>>,
}

impl ShownComponent<'_> {
    /// The tags of the components around it, from the inside out.
    pub fn ancestors(&self) -> impl Iterator<Item = Location> {
        std::iter::successors(self.parent, |parent| parent.parent)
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

pub(crate) struct Observer<'a> {
    pub is_on: bool,
    /// The region that is being patched.
    pub region: Option<&'a Region<'a>>,
    marks: Vec<Mark<'a>>,
    /// The nodes that have a ref, a directive or teleported content, and perhaps some that no longer do.
    holders: Vec<NodeId>,
    /// The mounted components, and perhaps some that no longer are.
    instances: Vec<&'a Instance<'a>>,
}

impl<'a> Observer<'a> {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, region: None, marks: Vec::new(), holders: Vec::new(), instances: Vec::new() }
    }

    #[inline]
    pub fn mark(&self, node: NodeId) -> &Mark<'a> {
        self.marks.get(node.index()).unwrap_or(&Mark::NONE)
    }

    #[inline]
    pub(super) fn created(&mut self, nodes: Range<usize>, vnode: &VNode<'a>) {
        if self.is_on {
            self.marks.resize(nodes.start, Mark::NONE);
            self.marks.resize(
                nodes.end,
                Mark {
                    location: vnode.site.location,
                    owner: vnode.ctx,
                    region: self.region,
                    ..Mark::NONE
                },
            );
        }
    }

    /// An anchor passes on its home, which for the end of a Teleport's range is not the target.
    #[inline]
    pub(super) fn inserted(&mut self, node: NodeId, container: NodeId, anchor: Option<NodeId>) {
        if self.is_on {
            let home = anchor.and_then(|anchor| self.mark(anchor).home).unwrap_or(container);
            self.set_home(node, Some(home));
        }
    }

    pub(super) fn set_home(&mut self, node: NodeId, home: Option<NodeId>) {
        if let Some(mark) = self.marks.get_mut(node.index()) {
            mark.home = home;
        }
    }

    #[inline]
    pub(super) fn mounted(&mut self, instance: &'a Instance<'a>) {
        if self.is_on {
            instance.region.set(self.region);
            self.instances.push(instance);
        }
    }

    /// Changes the mark of a node that holds, or has held, something that must be released.
    fn hold(&mut self, node: Option<NodeId>, change: impl FnOnce(&mut Mark<'a>)) {
        let Some((node, mark)) =
            node.and_then(|node| Some((node, self.marks.get_mut(node.index())?)))
        else {
            return;
        };
        if held(mark).is_none() {
            self.holders.push(node);
        }
        change(mark);
    }

    pub(super) fn teleported(&mut self, vnode: &VNode<'a>, start: NodeId, end: NodeId) {
        self.hold(vnode.el.get(), |mark| mark.teleported = Some((start, end)));
    }

    pub(super) fn saw_directives(
        &mut self,
        vnode: &VNode<'a>,
        bindings: &'a [DirectiveBinding<'a>],
        hook: DirectiveHook,
    ) {
        match hook {
            DirectiveHook::Mounted | DirectiveHook::Updated => {
                self.hold(vnode.el.get(), |mark| mark.directives = bindings)
            }
            DirectiveHook::Unmounted => self.hold(vnode.el.get(), |mark| mark.directives = &[]),
            _ => {}
        }
    }

    /// Hands over what lies in a region whose vnode has been patched into another.
    fn end_region(&mut self, ended: &Region<'a>, heir: Option<&'a Region<'a>>) {
        let has_ended =
            |region: Option<&Region<'a>>| region.is_some_and(|region| std::ptr::eq(region, ended));
        self.marks
            .iter_mut()
            .filter(|mark| has_ended(mark.region))
            .for_each(|mark| mark.region = heir);
        self.instances
            .iter()
            .filter(|it| has_ended(it.region.get()))
            .for_each(|it| it.region.set(heir));
    }

    /// Forgets what has been released.
    pub fn prune(&mut self) {
        self.holders.sort_unstable();
        self.holders.dedup();
        self.holders.retain(|node| held(&self.marks[node.index()]).is_some());
        self.instances.retain(|instance| !instance.is_unmounted.get());
    }
}

/// What a node holds that has to be released when it leaves.
fn held(mark: &Mark<'_>) -> Option<&'static str> {
    if mark.teleported.is_some() {
        Some("the content of a Teleport")
    } else if mark.reference.is_some() {
        Some("a template ref")
    } else {
        mark.directives().next().map(|_| "a directive")
    }
}

impl<'a, H: Host<'a>> Renderer<'a, H> {
    /// Processes a vnode that may have a ref, or be the content of a `v-once` or `v-memo`.
    pub(super) fn process_observed(
        &mut self,
        old: Option<&'a VNode<'a>>,
        new: &'a VNode<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        let outer = self.observer.region;
        let old_kept = old.and_then(|old| old.extra(|extras| extras.kept.zip(extras.region)));
        let mut region = None;
        if let Some(kept) = new.extra(|extras| extras.kept) {
            if old.is_none() && kept.has_been_mounted.replace(true) {
                self.vm.report(IncidentKind::CacheRemounted, kept.location, None);
            }
            kept.has_been_mounted.set(true);
            let same = old_kept.filter(|(old_kept, _)| old_kept.location == kept.location);
            if let (Some(old), Some((old_kept, _)), Keeping::PerCopy) =
                (old, same, self.vm.keeper.keeping)
                && old_kept.values == kept.values
                && !kept.is_loose
                && !old_kept.is_loose
            {
                take_over(old, new);
                return Ok(());
            }
            let own = same.map_or_else(
                || {
                    &*self.vm.arena.alloc(Region {
                        location: kept.location,
                        parent: outer,
                        current_at: None.into(),
                    })
                },
                |(_, region)| region,
            );
            let must_be_current = match same {
                // Vue may have rendered or replaced the enclosing one at other steps than this lane has.
                _ if outer.is_some() => !kept.was_any_rendered_before,
                Some((old, _)) => !old.is_loose,
                None => !kept.was_rendered_before,
            };
            own.current_at.set((must_be_current && !kept.is_loose).then(|| self.vm.step.get()));
            new.change_extras(self.vm.arena, |extras| extras.region = Some(own));
            region = Some(own);
        }
        self.observer.region = region.or(outer);
        old.and_then(|old| old.component.get())
            .inspect(|instance| instance.region.set(self.observer.region));
        self.process(old, new, place)?;
        if old.is_some()
            && old_kept.map(|(_, region)| std::ptr::from_ref(region))
                != region.map(std::ptr::from_ref)
        {
            let region = self.observer.region;
            match old_kept {
                Some((_, left)) => self.observer.end_region(left, region),
                None => self.change_marks(new, |mark| {
                    if mark.region.map(std::ptr::from_ref) == outer.map(std::ptr::from_ref) {
                        mark.region = region
                    }
                }),
            }
        }
        self.observer.region = outer;
        match (new.extra(|extras| extras.reference), old) {
            (reference @ Some(_), _) => self.set_ref(new, reference),
            (None, Some(old)) if old.extra(|extras| extras.reference).is_some() => {
                self.set_ref(old, None)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn set_ref(&mut self, vnode: &VNode<'a>, reference: Option<Value<'a>>) -> Eval<()> {
        if let VNodeType::Component(_) = vnode.kind {
            instance_of(vnode)?.reference.set(reference);
        } else {
            let reference = reference.map(|reference| &*self.vm.arena.alloc(reference));
            self.observer.hold(vnode.el.get(), |mark| mark.reference = reference);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn mark_row(&mut self, vnode: &'a VNode<'a>) {
        if vnode.site.has_own_key && vnode.has_key() {
            // A list inside the row answers for its own nodes.
            let row = innermost(vnode);
            let parts = row
                .child_cells()
                .iter()
                .filter(|_| row.kind.is_fragment())
                .filter_map(|part| part.get().as_vnode());
            for part in parts.map(innermost).chain([row]).filter(|part| !part.kind.is_fragment()) {
                self.change_marks(part, |mark| mark.is_keyed = true);
            }
        }
    }

    /// Changes the marks of the topmost nodes of `vnode`.
    fn change_marks(&mut self, vnode: &'a VNode<'a>, change: impl Fn(&mut Mark<'a>)) {
        let vnode = innermost(vnode);
        let last = vnode.anchor.get().or(vnode.el.get());
        let mut next = vnode.el.get();
        while let Some(node) = next {
            self.observer.marks.get_mut(node.index()).map(&change);
            next = self.host.next_sibling(node).filter(|_| Some(node) != last);
        }
    }

    fn topmost(&self, node: NodeId) -> NodeId {
        std::iter::successors(Some(node), |&node| self.host.parent_node(node))
            .last()
            .unwrap_or(node)
    }

    /// The components that are on the page, outside any `v-once` or `v-memo`.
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
            matches!(instance.definition.render, Render::Template { .. })
                && instance.region.get().is_none()
        };
        let shown =
            self.observer.instances.iter().filter(is_listed).map(|instance| ShownComponent {
                name: instance.definition.name,
                reference: instance.reference.get(),
                location: instance.vnode.get().site.location,
                node: self.root_node(instance),
                parent: instance.parent,
            });
        shown.filter(move |shown| shown.node.is_none_or(is_on_page))
    }

    fn root_node(&self, instance: &Instance<'a>) -> Option<NodeId> {
        first_host_node(innermost(instance.sub_tree.get()?))
    }

    /// The first component, ref, directive or teleported content that stays although its nodes have left.
    pub fn first_leak(&self, document: NodeId) -> Option<Leak> {
        let instances = &self.observer.instances;
        let storages = instances
            .iter()
            .filter_map(|instance| instance.keep_alive.get())
            .map(|state| state.storage);
        let live: rustc_hash::FxHashSet<_> = storages.chain([self.topmost(document)]).collect();
        let has_left = |node| !live.contains(&self.topmost(node));
        let component = instances.iter().find_map(|instance| {
            let node = self.root_node(instance).filter(|&node| has_left(node))?;
            let what = format!("the component `{}`", instance.definition.name);
            Some(Leak { what, location: instance.vnode.get().site.location, node })
        });
        component.or_else(|| {
            self.observer.holders.iter().find_map(|&node| {
                let mark = self.observer.mark(node);
                let is_released = mark
                    .teleported
                    .is_some_and(|(start, _)| self.host.parent_node(start).is_none());
                let what = held(mark).filter(|_| !is_released && has_left(node))?;
                Some(Leak { what: what.into(), location: mark.location, node })
            })
        })
    }

    /// Forgets a Teleport that has been unmounted.
    pub(super) fn release_teleport(&mut self, vnode: &VNode<'a>) {
        self.observer.hold(vnode.el.get(), |mark| mark.teleported = None);
    }
}

/// Leaves the DOM as it is, and makes `new` stand for it as `old` did.
fn take_over<'a>(old: &VNode<'a>, new: &'a VNode<'a>) {
    new.props.set(old.props.get());
    new.children.set(old.children.get());
    new.el.set(old.el.get());
    new.anchor.set(old.anchor.get());
    new.extras.set(old.extras.get());
    new.component.set(old.component.get());
    old.component.get().inspect(|instance| instance.vnode.set(new));
    old.extra(|extras| extras.suspense).inspect(|suspense| suspense.vnode.set(new));
}
