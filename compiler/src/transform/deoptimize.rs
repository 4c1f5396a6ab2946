//! Takes blocks and patch flags out of finished IR, so that the transforms need to know only one way.

use crate::Optimizations;
use crate::ir::{Expr, Helper, PatchFlag, PatchFlags, Program, VNodeCall};

pub(super) fn apply(program: &mut Program<'_>, optimizations: Optimizations) {
    let has_blocks = optimizations.contains(Optimizations::BLOCKS);
    let has_flags = optimizations.contains(Optimizations::PATCH_FLAGS);
    if has_blocks && has_flags {
        return;
    }
    let mut needs_creator = [false; 2];
    program.walk_mut(&mut |expression| match expression {
        Expr::VNode(vnode) => {
            if !has_flags {
                remove_flags(vnode, has_blocks);
            }
            if !has_blocks {
                (vnode.is_block, vnode.disable_tracking) = (false, false);
                needs_creator[usize::from(vnode.tag.is_component())] = true;
            }
        }
        Expr::Text(text) if !has_blocks && !has_flags && text.patch_flag != PatchFlag::Cached => {
            text.patch_flag = PatchFlag::NONE;
        }
        Expr::Comment(comment) => comment.is_block &= has_blocks,
        Expr::Slots(slots) if !has_blocks => slots.flag = None,
        _ => {}
    });
    if has_blocks {
        return;
    }
    let is_server = program.helpers.iter().any(|helper| helper.is_server());
    let helpers = &mut program.helpers;
    helpers.retain(|it| {
        !matches!(it, Helper::OpenBlock | Helper::CreateBlock | Helper::CreateElementBlock)
    });
    for is_component in [false, true].into_iter().filter(|&it| needs_creator[usize::from(it)]) {
        let creator = Helper::creating(false, is_component || is_server);
        if !helpers.contains(&creator) {
            helpers.push(creator);
        }
    }
}

/// Leaves only what a block needs: that the vnode has to be visited, and how to diff its children.
fn remove_flags(vnode: &mut VNodeCall<'_>, has_blocks: bool) {
    const PRECISE: PatchFlags = PatchFlags::CLASS
        .union(PatchFlags::STYLE)
        .union(PatchFlags::PROPS)
        .union(PatchFlags::NEED_PATCH);
    vnode.dynamic_props = None;
    if let PatchFlag::Bits(bits) = &mut vnode.patch_flag {
        if !has_blocks {
            *bits = PatchFlags::empty();
        } else if bits.intersects(PRECISE | PatchFlags::TEXT) {
            *bits = (*bits - PRECISE) | PatchFlags::FULL_PROPS;
        }
    }
}
