//! The one way to watch a page at work.

use std::cell::Cell;

use crate::dom::Dom;
use crate::js::{Array, Value, Vm};
use crate::program::{FunctionCode, Site};
use crate::{DirectiveHook, Instance, Location, NodeId, VNode};

/// Is told what a page does. All that it can change are the labels and the keys of vnodes.
pub trait Observer<'a> {
    /// Called for each event, in order.
    fn notify(&self, vm: &Vm<'a>, event: Event<'_, 'a>);
}

/// The children of a vnode, or the content of a slot.
pub type ChildList<'a> = &'a [Cell<Value<'a>>];

/// A moment in a render or a patch. `old` is a vnode of the last render, and `new` one of this.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Event<'e, 'a> {
    /// `renderList` is about to render the row of `item`.
    BeforeRow { item: Value<'a> },
    /// It has rendered that row.
    Row { item: Value<'a>, row: Value<'a> },
    /// It has rendered all the `rows`, by calling `render` if that is a function of the template.
    List { render: Option<&'a FunctionCode<'a>>, rows: ChildList<'a> },
    /// `renderSlot` is about to call a slot.
    BeforeOutlet { site: &'a Site<'a> },
    /// It has made its `fragment`. Unless it fell back, `slot` is the name and the branch key of what it shows.
    Outlet { fragment: &'a VNode<'a>, slot: Option<(&'a str, Value<'a>)> },
    /// A slot's content becomes the children of an element or a Teleport.
    SlotAsChildren { vnode: &'a VNode<'a>, is_conditional: bool },
    /// `mergeProps` drops a listener that is there already.
    DuplicateListener,
    /// The code reads a name that nothing declares, and throws.
    Undeclared { name: &'a str },
    /// A render reads the `$slots` of `owner`, which Vue does not track.
    ReadSlots { owner: &'a Instance<'a> },
    /// A `v-once` or a `v-memo` in the template of `owner` is about to be taken from the cache, or rendered.
    BeforeMemo { owner: &'a Instance<'a>, location: Location, kind: MemoKind },
    /// It was rendered. `collected` is what the enclosing block took of it, if a block is collecting.
    Memo {
        owner: Option<&'a Instance<'a>>,
        vnode: &'a VNode<'a>,
        location: Location,
        kind: MemoKind,
        collected: Option<&'a [Cell<&'a VNode<'a>>]>,
    },
    /// A Suspense, a Transition or an outlet shows `result` in place of `sources`, without their fragments and comments.
    Unwrap { result: &'a VNode<'a>, sources: ChildList<'a> },
    /// A Transition shows an empty copy of its KeepAlive.
    Placeholder { vnode: &'a VNode<'a> },
    /// A Suspense makes its `branch` a block. `has_once` says that `v-once` content was left out of that.
    SuspenseBlock { branch: &'a VNode<'a>, has_once: bool },
    /// A KeepAlive finds `stored` under the key of its child.
    Restore { keep_alive: &'a Instance<'a>, stored: &'a VNode<'a>, child: &'a VNode<'a> },

    /// `old` is about to be unmounted, since `new` has another type or key.
    Replace { old: &'a VNode<'a>, new: &'a VNode<'a>, optimized: bool },
    /// `new` is about to be mounted, or to be given the DOM of `old`.
    Patch { dom: &'e Dom<'a>, old: Option<&'a VNode<'a>>, new: &'a VNode<'a>, optimized: bool },
    /// That is done.
    Patched { dom: &'e Dom<'a>, old: Option<&'a VNode<'a>>, new: &'a VNode<'a> },
    /// Two lists of children do not start alike, so the keyed diff has to match them.
    KeyedDiff { children: [ChildList<'a>; 2] },
    /// A static child of a stable `fragment` is about to be handed the DOM node of `old`.
    Inherit { fragment: &'a VNode<'a>, old: &'a VNode<'a>, new: &'a VNode<'a> },
    /// The first DOM node of `vnode` is about to be used as an anchor, or to find a container.
    HostNode { vnode: &'a VNode<'a>, node: Option<NodeId> },
    /// The nodes of a fragment are about to move.
    MoveFragment { dom: &'e Dom<'a>, fragment: &'a VNode<'a> },
    /// An element, a text, a fragment or a Teleport is about to be unmounted.
    Unmount { vnode: &'a VNode<'a> },
    /// A component is about to render, for the first time or again.
    Render { instance: &'a Instance<'a> },
    /// A component has been given new slot functions.
    UpdateSlots { instance: &'a Instance<'a> },
    /// A deferred Teleport is about to mount its children.
    ResumeTeleport { vnode: &'a VNode<'a> },
    /// A Teleport has looked for its target, and made the two anchors that enclose its children there.
    Teleport { vnode: &'a VNode<'a>, target: Option<NodeId>, anchors: (NodeId, NodeId) },
    /// A template ref is set, or cleared.
    SetRef { vnode: &'a VNode<'a>, reference: Option<Value<'a>> },
    /// A hook of each directive on `vnode` has been called.
    Directives { vnode: &'a VNode<'a>, hook: DirectiveHook },

    /// The nodes from `first` to the newest were made for `vnode`.
    Create { dom: &'e Dom<'a>, first: NodeId, vnode: &'a VNode<'a> },
    /// A node of `vnode` is about to be inserted or moved.
    Insert {
        dom: &'e Dom<'a>,
        node: NodeId,
        vnode: &'a VNode<'a>,
        parent: NodeId,
        anchor: Option<NodeId>,
    },
    /// A node is about to be removed.
    Remove { dom: &'e Dom<'a>, node: NodeId },
    /// A prop of an element is about to be set.
    PatchProp { dom: &'e Dom<'a>, element: NodeId, name: &'a str, value: Value<'a> },
    /// Setting a DOM property has thrown, which Vue ignores.
    PropertyThrew { element: NodeId },
    /// The browser has refused a CSS value, so the one before stays.
    StyleRefused { element: NodeId, value: &'a str },
    /// A radio button or an option has been switched off by another, and is still marked as chosen.
    Overruled { control: NodeId },
    /// The code at `location` changes a variable or an object, or assigns to the `name` of `owner`.
    Write { location: Location, is_reactive: bool, variable: Option<(&'a Instance<'a>, &'a str)> },
    /// The `ref` of `vnode` names a variable that Vue cannot reach.
    RefUnreachable { vnode: &'a VNode<'a> },
    /// Nothing is left to render or to run.
    Flushed { dom: &'e Dom<'a> },
}

/// The directives that keep a vnode from one render to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoKind {
    /// `v-once`.
    Once,
    /// `v-memo`.
    Memo,
    /// `v-memo` beside `v-for`, which has one cache entry for all its rows.
    Row,
}

/// Takes the place of Vue's render cache for `v-once` and `v-memo`, whose content is then rendered every time.
pub trait Cache<'a> {
    /// Is given that content, with the values that a `v-memo` lists.
    fn store(&self, content: &'a VNode<'a>, location: Location, values: Option<&'a Array<'a>>);
    /// Whether the DOM of `old` is to stay as it is. It is asked only about vnodes with a [label](VNode::label).
    fn keeps(&self, old: &'a VNode<'a>, new: &'a VNode<'a>) -> bool;
}

impl<'a> Vm<'a> {
    /// With no observer, the event is never made.
    #[inline(always)]
    pub(crate) fn notify<'e>(&self, event: impl FnOnce() -> Event<'e, 'a>)
    where
        'a: 'e,
    {
        if let Some(observer) = &self.observer {
            observer.notify(self, event());
        }
    }
}
