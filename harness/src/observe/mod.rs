//! Records what the DOM alone does not tell: where each node comes from, what holds it, and what is mounted.

mod components;
mod memo;
mod nodes;
mod regions;
mod rows;
mod variables;

use std::cell::RefCell;
use std::rc::Rc;

use blocktree_runtime::js::{Object, Vm};
use blocktree_runtime::{Eval, Event, Instance, Location, NodeId, Observer, VNode};

use self::components::Components;
pub(crate) use self::components::ShownComponent;
pub(crate) use self::memo::{Memos, Region};
pub(crate) use self::nodes::NodeInfo;
use self::nodes::Nodes;
use self::regions::Regions;
use self::rows::Row;
pub(crate) use self::rows::RowPairs;
use self::variables::Variables;
use crate::Lane;
use crate::player::{Player, Stage};
use crate::state::Registry;

/// Sees each event before a [`Record`] takes it in.
pub(crate) trait Listener<'a>: Default + 'a {
    fn notify(&mut self, record: &Record<'a>, vm: &Vm<'a>, event: Event<'_, 'a>);
}

/// All that is known about one page.
pub(crate) struct Record<'a> {
    /// The number of the state that is being shown, or was last shown.
    pub step: u32,
    /// Whether the page runs optimised code, with Vue's own caches.
    pub has_hints: bool,
    /// The vnodes that are being patched, from the outside in.
    pub patching: Vec<&'a VNode<'a>>,
    /// The components that have rendered again in this step, each with the tree that it had before.
    pub replaced_trees: Vec<(&'a Instance<'a>, &'a VNode<'a>)>,
    pub nodes: Nodes<'a>,
    pub components: Components<'a>,
    pub memos: Rc<Memos<'a>>,
    regions: Regions<'a>,
    /// See [`Scenario::strict`](crate::Scenario::strict). Only then are rows and variables followed.
    pub is_strict: bool,
    pub registry: &'a Registry<'a>,
    pub variables: Variables<'a>,
    /// What this step's scripts and listeners have changed.
    pub writes: Vec<Write<'a>>,
    /// The components that this step has rendered.
    pub rendered: Vec<&'a Instance<'a>>,
    /// The lists in which this step has moved an item.
    pub moved_lists: Vec<Location>,
    /// The Teleports that have found no target in this step.
    pub lost_teleports: Vec<&'a VNode<'a>>,
}

/// See [`Event::Write`].
#[derive(Clone, Copy)]
pub(crate) struct Write<'a> {
    pub location: Location,
    pub is_reactive: bool,
    pub variable: Option<(&'a Instance<'a>, &'a str)>,
}

/// A page with its [`Record`], and with what a listener has gathered.
pub(crate) struct ObservedPage<'a, L> {
    page: Player<'a>,
    /// It is lent to the observer while a state is shown. A listener that is tried in between is not observed.
    seen: Option<Box<(Record<'a>, L)>>,
    observer: Rc<Recorder<'a, L>>,
}

struct Recorder<'a, L>(RefCell<Option<Box<(Record<'a>, L)>>>);

impl<'a, L: Listener<'a>> ObservedPage<'a, L> {
    pub fn new(stage: Stage<'a>) -> Self {
        let (has_hints, is_strict) = (stage.lane == Lane::Block, stage.app.is_strict);
        let memos = Rc::new(Memos::new(stage.arena, is_strict));
        let observer = Rc::new(Recorder(RefCell::new(None)));
        let cache = (!has_hints).then(|| memos.clone() as _);
        let page = Player::new(stage, Some(observer.clone()), cache);
        let record = Record {
            step: 0,
            has_hints,
            patching: Vec::new(),
            replaced_trees: Vec::new(),
            nodes: Nodes::default(),
            components: Components::default(),
            memos,
            regions: Regions::default(),
            is_strict,
            registry: page.registry,
            variables: Variables::default(),
            writes: Vec::new(),
            rendered: Vec::new(),
            moved_lists: Vec::new(),
            lost_teleports: Vec::new(),
        };
        Self { page, seen: Some(Box::new((record, L::default()))), observer }
    }

    /// See [`Player::take_input_from`].
    pub fn take_input_from(&mut self, other: &Self) -> Eval<()> {
        self.page.take_input_from(&other.page)
    }

    /// See [`Player::show`].
    pub fn show(&mut self, state: &Object<'a>) -> Eval<()> {
        if let Some((record, _)) = self.seen.as_deref_mut().filter(|_| self.page.root().is_some()) {
            record.step += 1;
            record.replaced_trees.clear();
            record.writes.clear();
            record.rendered.clear();
            record.moved_lists.clear();
            record.lost_teleports.clear();
        }
        self.observer.0.replace(self.seen.take());
        let result = self.page.show(state);
        self.seen = self.observer.0.take();
        result
    }

    fn seen(&self) -> &(Record<'a>, L) {
        self.seen.as_ref().expect("it is lent only inside `show`")
    }

    pub fn record(&self) -> &Record<'a> {
        &self.seen().0
    }

    pub fn listener(&self) -> &L {
        &self.seen().1
    }

    pub fn step(&self) -> u32 {
        self.record().step
    }

    pub fn info(&self, node: NodeId) -> &NodeInfo<'a> {
        self.record().nodes.get(node)
    }

    /// The element that `node` was last put in. For teleported content, it is the Teleport's first anchor.
    pub fn home(&self, node: NodeId) -> Option<NodeId> {
        self.info(node).home.or_else(|| self.dom().parent_node(node))
    }

    /// The place of the vnode that `node` was made for.
    pub fn location(&self, node: NodeId) -> Location {
        self.info(node).location
    }
}

impl<'a, L> std::ops::Deref for ObservedPage<'a, L> {
    type Target = Player<'a>;

    fn deref(&self) -> &Player<'a> {
        &self.page
    }
}

impl<'a, L: Listener<'a>> Observer<'a> for Recorder<'a, L> {
    fn notify(&self, vm: &Vm<'a>, event: Event<'_, 'a>) {
        if let Some((record, listener)) = self.0.borrow_mut().as_deref_mut() {
            listener.notify(record, vm, event);
            record.take_in(vm, event);
        }
    }
}

impl<'a> Record<'a> {
    /// Follows what only a strict page is held to.
    fn take_in_strictly(&mut self, event: Event<'_, 'a>) {
        match event {
            Event::Row { item, row } if let Some(row) = row.as_vnode() => {
                self.memos.annotate(row, |it| it.row = Some(Row { item, key: row.key() }));
            }
            Event::Patch { dom, old: Some(old), new, .. }
                if let Some(pairs) = RowPairs::new(&self.memos, dom, old, new) =>
            {
                self.moved_lists.extend(pairs.has_moved().then_some(new.site().location));
                if !self.has_hints {
                    pairs.set_keys(old, new);
                }
            }
            Event::Teleport { vnode, target: None, .. } => self.lost_teleports.push(vnode),
            Event::Render { instance } if self.has_hints => {
                self.rendered.push(instance);
                self.variables.note_render(instance);
            }
            _ => {}
        }
    }

    fn take_in(&mut self, vm: &Vm<'a>, event: Event<'_, 'a>) {
        if self.is_strict {
            self.take_in_strictly(event);
        }
        let Self {
            step,
            has_hints,
            patching,
            replaced_trees,
            nodes,
            components,
            memos,
            regions,
            ..
        } = self;
        match event {
            Event::BeforeRow { item } => memos.enter(item),
            Event::BeforeOutlet { site } => memos.enter(f64::from(site.location.start).into()),
            Event::Row { .. } => memos.leave(),
            Event::Outlet { fragment, slot } => {
                memos.leave();
                memos.annotate(fragment, |notes| notes.slot = slot);
            }
            Event::BeforeMemo { owner, location, kind } if *has_hints => {
                memos.note_use(vm, owner, location, kind)
            }
            Event::Memo { vnode, location, kind, collected, .. } if *has_hints => {
                memos.note_cached(vm, vnode, location, kind, collected);
            }
            Event::Memo { owner, vnode, kind, .. } => {
                memos.note_rendered(owner, vnode, kind, *step)
            }
            Event::Unwrap { result, sources } => memos.note_unwrapped(result, sources),
            Event::Placeholder { vnode } => memos.note_placeholder(vnode),
            Event::ReadSlots { owner } => components.note_slots_reader(owner, vm.active_instance()),
            Event::UpdateSlots { instance } => components.note_new_slots(instance),
            Event::Patch { old, new, .. } => {
                patching.push(new);
                regions.enter(memos, old, new, *step);
                old.and_then(VNode::component)
                    .inspect(|instance| components.set_region(instance, regions.current));
            }
            Event::Patched { dom, old, new } => {
                patching.pop();
                regions.leave(nodes, components, dom, old.is_some(), new);
                if !*has_hints {
                    nodes.note_keyed(dom, new);
                }
            }
            Event::Render { instance } => {
                replaced_trees.extend(instance.sub_tree().map(|tree| (instance, tree)));
                regions.current = components.note_render(instance, regions.current);
            }
            Event::ResumeTeleport { vnode } => {
                regions.current = vnode.el().and_then(|el| nodes.get(el).region)
            }
            Event::Create { dom, first, vnode } => {
                nodes.create(first.index()..dom.node_count(), vnode, regions.current)
            }
            Event::Insert { node, vnode, parent, anchor, .. } => {
                nodes.insert(node, vnode, parent, anchor)
            }
            Event::Remove { node, .. } => nodes.remove(node, *step),
            Event::Teleport { vnode, anchors, .. } => {
                nodes.hold(vnode.el(), |info| info.teleported = Some(anchors))
            }
            Event::Unmount { vnode } => nodes.release_teleport(vnode),
            Event::Directives { vnode, hook } => nodes.note_directives(vnode, hook),
            Event::SetRef { vnode, reference } => {
                nodes.replace_named_ref(vnode);
                match vnode.component().filter(|instance| instance.is_stateful()) {
                    Some(instance) => components.set_ref(instance, reference),
                    None => nodes.set_ref(vnode, reference.map(|it| &*vm.arena().alloc(it))),
                }
            }
            Event::Write { location, is_reactive, variable } => {
                self.writes.push(Write { location, is_reactive, variable })
            }
            Event::Flushed { .. } => {
                nodes.prune();
                components.prune();
            }
            _ => {}
        }
    }
}
