//! The keyed diff, which moves as few nodes as it can.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::moves::MoveType;
use super::{PatchContext, PatchPaths, Renderer, mounted};
use crate::ChildList;
use crate::js::Value;
use crate::vnode::VNode;
use crate::{Eval, Event};

impl<'a> Renderer<'a> {
    pub(super) fn patch_keyed_children(
        &mut self,
        all_old: ChildList<'a>,
        all_new: ChildList<'a>,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        // 1. The common start: (a b) c  →  (a b) d e
        let start = self.patch_common(all_old, all_new, |_, turn| turn, context)?;
        let (old, new) = (&all_old[start..], &all_new[start..]);
        if old.is_empty() && new.is_empty() {
            return Ok(());
        }
        self.vm.notify(|| Event::KeyedDiff { children: [all_old, all_new] });
        // 2. The common end: a (b c)  →  d e (b c)
        let end =
            self.patch_common(old, new, |length, turn| length.wrapping_sub(turn + 1), context)?;
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        let following = all_new.get(start + new.len()).map(mounted).transpose()?;
        if old.is_empty() && new.is_empty() {
            Ok(())
        } else if old.is_empty() {
            // 3. Only insertions are left.
            self.paths |= PatchPaths::KEYED_INSERT;
            self.mount_children(
                new,
                following.map_or(context, |following| {
                    context.before(following.el.get().and(self.known_host_node(following)))
                }),
            )
        } else if new.is_empty() {
            // 4. Only removals are left.
            self.paths |= PatchPaths::KEYED_REMOVE;
            self.unmount_children(old, context.parent, true)
        } else {
            // 5. Anything else: a [b c d] e  →  a [d b f] e
            self.paths |= PatchPaths::KEYED_MATCH;
            let matching = self.patch_matching_children(old, new, context)?;
            self.arrange(&all_new[start..], &matching, context)
        }
    }

    /// Patches pairs of an old and a new child for as long as they are of the same type, and counts them.
    ///
    /// `index` says which child of a list of some length comes at some turn.
    fn patch_common(
        &mut self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        index: impl Fn(usize, usize) -> usize,
        context: PatchContext<'a>,
    ) -> Eval<usize> {
        let (context, count) = (context.before(None), old.len().min(new.len()));
        for turn in 0..count {
            let old = mounted(&old[index(old.len(), turn)])?;
            let new = self.prepare(&new[index(new.len(), turn)], context.optimized)?;
            if !old.is_same_type(new) {
                return Ok(turn);
            }
            self.patch(Some(old), new, context)?;
        }
        Ok(count)
    }

    /// Patches each old child that has a match, and unmounts the others.
    fn patch_matching_children(
        &mut self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        context: PatchContext<'a>,
    ) -> Eval<Matching> {
        let targets = self.find_targets(old, new, context.optimized)?;
        let mut matching = Matching { sources: vec![NEW; new.len()], has_moved: false };
        let (context, mut patched, mut furthest) = (context.before(None), 0, 0);
        for (old_index, (child, target)) in old.iter().zip(&targets).enumerate() {
            let child = mounted(child)?;
            let Some(new_index) = target.filter(|_| patched < new.len()) else {
                self.unmount(child, context.parent, true, false)?;
                continue;
            };
            matching.sources[new_index as usize] = old_index as u32 + 1;
            matching.has_moved |= new_index < furthest;
            furthest = furthest.max(new_index);
            self.patch(Some(child), mounted(&new[new_index as usize])?, context)?;
            patched += 1;
        }
        Ok(matching)
    }

    /// For each old child, the index of the new one that has its key, or else of the next one of its type.
    fn find_targets(
        &self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        optimized: bool,
    ) -> Eval<Vec<Option<u32>>> {
        let mut by_key = FxHashMap::with_capacity_and_hasher(new.len(), Default::default());
        let mut unkeyed_by_type = FxHashMap::<Value, VecDeque<u32>>::default();
        for (child, index) in new.iter().zip(0..) {
            match self.prepare(child, optimized)? {
                child if child.has_key() => drop(by_key.insert(child.key.get(), index)),
                child => unkeyed_by_type.entry(child.kind.value()).or_default().push_back(index),
            }
        }
        let mut target = |child: &VNode<'a>| match child.has_key() {
            true => by_key.get(&child.key.get()).copied(),
            false => unkeyed_by_type.get_mut(&child.kind.value())?.pop_front(),
        };
        Ok(old.iter().map(|child| target(child.get().as_vnode()?)).collect())
    }

    /// Mounts and moves the unsettled children at the start of `new`. It goes backwards, so each has its anchor.
    fn arrange(
        &mut self,
        new: ChildList<'a>,
        matching: &Matching,
        context: PatchContext<'a>,
    ) -> Eval<()> {
        let mut staying = if matching.has_moved {
            longest_increasing_subsequence(&matching.sources)
        } else {
            Vec::new()
        };
        for (index, &source) in matching.sources.iter().enumerate().rev() {
            let child = mounted(&new[index])?;
            let following = new.get(index + 1).map(mounted).transpose()?;
            let context = following
                .map_or(context, |following| context.before(self.known_host_node(following)));
            if source == NEW {
                self.patch(None, child, context)?;
            } else if matching.has_moved && staying.pop_if(|last| *last == index).is_none() {
                self.move_vnode(child, context, MoveType::Reorder)?;
            }
        }
        Ok(())
    }
}

/// The source of a child that has to be mounted.
const NEW: u32 = 0;

struct Matching {
    /// For each new child, the position of its old one, from 1.
    sources: Vec<u32>,
    has_moved: bool,
}

/// The indices of a longest increasing run of sources.
///
/// Which nodes move decides whether a lost one is noticed, so this picks the same run as Vue: it starts from the
/// first entry even if that is 0, which stands for a new child.
///
/// # Panics
///
/// If there are no sources.
pub fn longest_increasing_subsequence(sources: &[u32]) -> Vec<usize> {
    let mut predecessors = vec![0; sources.len()];
    // For each length, the run with the lowest end: the index at which it ends, and the source there.
    let (mut ends, mut lowest) = (vec![0], vec![sources[0]]);
    for (index, &source) in sources.iter().enumerate().skip(1).filter(|&(_, &source)| source != NEW)
    {
        let extends_longest = lowest[lowest.len() - 1] < source;
        let length =
            if extends_longest { ends.len() } else { lowest.partition_point(|&end| end < source) };
        predecessors[index] = ends[length.saturating_sub(1)];
        if extends_longest {
            ends.push(index);
            lowest.push(source);
        } else {
            (ends[length], lowest[length]) = (index, source);
        }
    }
    for length in (1..ends.len()).rev() {
        ends[length - 1] = predecessors[ends[length]];
    }
    ends
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_longest_run() {
        assert_eq!(longest_increasing_subsequence(&[4, 1, 2, 3]), [1, 2, 3]);
        assert_eq!(longest_increasing_subsequence(&[3, 4, 1, NEW, 5, 2]), [0, 1, 4]);
        assert_eq!(longest_increasing_subsequence(&[3, 2, 1]), [2]);
    }
}
