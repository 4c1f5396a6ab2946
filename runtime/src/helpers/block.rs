//! The block stack, which collects each block's dynamic children while a template renders.

use std::cell::Cell;

use bumpalo::Bump;

use crate::vnode::{Block, Flags, PatchFlag, VNode};

#[derive(Default)]
pub(crate) struct BlockStack<'a> {
    top: Cell<Option<&'a OpenBlock<'a>>>,
    /// How many times tracking has been paused and not resumed.
    pauses: Cell<i32>,
    /// Whether tracking is paused for good.
    is_off: bool,
    /// The block that collects now, which follows from the other two.
    collecting: Cell<Option<&'a Block<'a>>>,
}

struct OpenBlock<'a> {
    block: Block<'a>,
    /// A `v-for` fragment's does not.
    collects: bool,
    depth: u32,
    outer: Option<&'a Self>,
}

impl<'a> BlockStack<'a> {
    pub fn new(is_off: bool) -> Self {
        Self { is_off, ..Self::default() }
    }

    /// `openBlock`.
    pub fn open(&self, arena: &'a Bump, disable_tracking: bool) {
        self.set_top(Some(arena.alloc_with(|| OpenBlock {
            block: Block::default(),
            collects: !disable_tracking,
            depth: self.depth() + 1,
            outer: self.top.get(),
        })));
    }

    /// Closes the current block and returns it, if it has collected.
    pub fn close(&self) -> Option<&'a Block<'a>> {
        let block = self.current();
        self.set_top(self.top.get()?.outer);
        block
    }

    /// Closes the current block as that of `vnode`, which in turn is a dynamic child of the block around it.
    pub fn close_into(&self, arena: &'a Bump, vnode: &'a VNode<'a>) {
        let block = self.close();
        let tracked =
            self.is_tracking().then(|| block.unwrap_or_else(|| arena.alloc(Block::default())));
        vnode.dynamic_children.set(tracked);
        self.push(arena, vnode);
    }

    fn set_top(&self, top: Option<&'a OpenBlock<'a>>) {
        self.top.set(top);
        self.collecting.set(self.current().filter(|_| self.is_tracking()));
    }

    fn current(&self) -> Option<&'a Block<'a>> {
        self.top.get().filter(|top| top.collects).map(|top| &top.block)
    }

    pub fn depth(&self) -> u32 {
        self.top.get().map_or(0, |top| top.depth)
    }

    /// Closes the blocks that malformed code left open.
    pub fn unwind_to(&self, depth: u32) {
        while self.depth() > depth {
            self.close();
        }
    }

    /// `setBlockTracking`.
    pub fn set_tracking(&self, change: i32, in_once: bool) {
        self.pauses.set(self.pauses.get().saturating_sub(change));
        self.set_top(self.top.get());
        if let Some(block) = self.current().filter(|_| change < 0 && in_once) {
            block.has_once.set(true);
        }
    }

    pub fn is_tracking(&self) -> bool {
        self.pauses.get() <= 0 && !self.is_off
    }

    /// Suspense takes tracking for paused only if it is paused exactly once.
    pub fn lets_suspense_collect(&self) -> bool {
        self.pauses.get() != 1 && !self.is_off
    }

    /// The block that collects now.
    pub fn collecting(&self) -> Option<&'a Block<'a>> {
        self.collecting.get()
    }

    pub fn push(&self, arena: &'a Bump, vnode: &'a VNode<'a>) {
        if let Some(block) = self.collecting() {
            block.vnodes.push(arena, vnode);
        }
    }

    /// Adds a new vnode if an update may concern it. A component always counts, since its instance must be handed on.
    pub fn track(&self, arena: &'a Bump, vnode: &'a VNode<'a>) {
        let flag = vnode.patch_flag.get();
        if (flag.0 > 0 || vnode.kind.is_component()) && flag != PatchFlag::of(Flags::NEED_HYDRATION)
        {
            self.push(arena, vnode);
        }
    }
}
