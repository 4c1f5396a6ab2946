//! Records what the DOM alone does not tell: where each node comes from, what holds it, and what is mounted.

mod components;
mod memo;
mod nodes;
mod regions;

use std::cell::RefCell;
use std::rc::Rc;

use blocktree_runtime::js::{Object, Vm};
use blocktree_runtime::{
    App, Bump, Eval, Event, Instance, Location, NodeId, Observer, Page, PageOptions, VNode,
};

use self::components::Components;
pub(crate) use self::components::ShownComponent;
pub(crate) use self::memo::{Memos, Region};
pub(crate) use self::nodes::NodeInfo;
use self::nodes::Nodes;
use self::regions::Regions;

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
}

/// A page with its [`Record`], and with what a listener has gathered.
pub(crate) struct ObservedPage<'a, L> {
    page: Page<'a>,
    /// It is lent to the observer while a state is shown. A listener that is tried in between is not observed.
    seen: Option<Box<(Record<'a>, L)>>,
    observer: Rc<Recorder<'a, L>>,
}

struct Recorder<'a, L>(RefCell<Option<Box<(Record<'a>, L)>>>);

impl<'a, L: Listener<'a>> ObservedPage<'a, L> {
    pub fn new(arena: &'a Bump, app: &'a App<'a>, has_hints: bool, ignores_hooks: bool) -> Self {
        let (memos, observer) = (Rc::new(Memos::new(arena)), Rc::new(Recorder(RefCell::new(None))));
        let cache = (!has_hints).then(|| memos.clone() as _);
        let page = Page::new(
            arena,
            app,
            PageOptions { observer: Some(observer.clone()), cache, ignores_hooks },
        );
        let (patching, replaced_trees, nodes, components, regions) = Default::default();
        let record = Record {
            step: 0,
            has_hints,
            patching,
            replaced_trees,
            nodes,
            components,
            memos,
            regions,
        };
        Self { page, seen: Some(Box::new((record, L::default()))), observer }
    }

    /// See [`Page::show`].
    pub fn show(&mut self, state: &Object<'a>) -> Eval<()> {
        if let Some((record, _)) = self.seen.as_deref_mut().filter(|_| self.page.root().is_some()) {
            record.step += 1;
            record.replaced_trees.clear();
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
    type Target = Page<'a>;

    fn deref(&self) -> &Page<'a> {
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
    fn take_in(&mut self, vm: &Vm<'a>, event: Event<'_, 'a>) {
        let Self { step, has_hints, patching, replaced_trees, nodes, components, memos, regions } =
            self;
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
            Event::Flushed => {
                nodes.prune();
                components.prune();
            }
            _ => {}
        }
    }
}
