//! The keyed diff, which moves as few nodes as it can.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::children::ChildList;
use super::moves::MoveType;
use super::{PatchPaths, Place, Renderer, mounted};
use crate::host::Host;
use crate::js::Value;
use crate::prefetch::{AHEAD, prefetch_row};
use crate::vnode::VNode;
use crate::{Eval, IncidentKind};

impl<'a, H: Host<'a>> Renderer<'a, H> {
    pub(super) fn patch_keyed_children(
        &mut self,
        all_old: ChildList<'a>,
        all_new: ChildList<'a>,
        place: Place<'a>,
    ) -> Eval<()> {
        // 1. The common start: (a b) c  →  (a b) d e
        let start = self.patch_common(all_old, all_new, |_, turn| turn, place)?;
        let (old, new) = (&all_old[start..], &all_new[start..]);
        if old.is_empty() && new.is_empty() {
            return Ok(());
        }
        if self.observer.is_on {
            self.report_equal_keys(all_old);
            self.report_equal_keys(all_new);
        }
        // 2. The common end: a (b c)  →  d e (b c)
        let end =
            self.patch_common(old, new, |length, turn| length.wrapping_sub(turn + 1), place)?;
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        let following = all_new.get(start + new.len()).map(mounted).transpose()?;
        if old.is_empty() && new.is_empty() {
            Ok(())
        } else if old.is_empty() {
            // 3. Only insertions are left.
            self.paths |= PatchPaths::KEYED_INSERT;
            self.mount_children(
                new,
                &following.map_or(place, |following| {
                    place.before(following.el.get().and(self.known_host_node(following)))
                }),
            )
        } else if new.is_empty() {
            // 4. Only removals are left.
            self.paths |= PatchPaths::KEYED_REMOVE;
            self.unmount_children(old, place.parent, true)
        } else {
            // 5. Anything else: a [b c d] e  →  a [d b f] e
            self.paths |= PatchPaths::KEYED_MATCH;
            let matching = self.patch_matching_children(old, new, place)?;
            self.arrange(&all_new[start..], &matching, place)
        }
    }

    /// Siblings that have equal keys mislead even a full diff.
    fn report_equal_keys(&self, siblings: ChildList<'a>) {
        let mut by_key = FxHashMap::default();
        for child in siblings
            .iter()
            .filter_map(|child| child.get().as_vnode())
            .filter(|child| child.has_key())
        {
            match by_key.insert(child.key, child) {
                Some(earlier) if earlier.site.location == child.site.location => {
                    self.vm.report(IncidentKind::RepeatedKey, child.site.location, None)
                }
                Some(earlier) => self.report_collision(earlier, child, true),
                None => {}
            }
        }
    }

    /// Patches pairs of an old and a new child for as long as they are of the same type, and counts them.
    ///
    /// `index` says which child of a list of some length comes at some turn.
    #[inline(never)]
    fn patch_common(
        &mut self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        index: impl Fn(usize, usize) -> usize,
        place: Place<'a>,
    ) -> Eval<usize> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.patch_common(old, new, index, place));
        }
        let (place, count) = (place.before(None), old.len().min(new.len()));
        for turn in 0..count {
            prefetch_row(old, index(old.len(), turn + AHEAD));
            prefetch_row(new, index(new.len(), turn + AHEAD));
            let old = mounted(&old[index(old.len(), turn)])?;
            let new = self.prepare(&new[index(new.len(), turn)], place.optimized)?;
            if !old.is_same_type(new) {
                return Ok(turn);
            }
            self.patch_same_type(old, new, &place)?;
        }
        Ok(count)
    }

    /// Patches each old child that has a match, and unmounts the others.
    #[inline(never)]
    fn patch_matching_children(
        &mut self,
        old: ChildList<'a>,
        new: ChildList<'a>,
        place: Place<'a>,
    ) -> Eval<Matching> {
        if self.vm.stack.is_low() {
            return self.deeper(|this| this.patch_matching_children(old, new, place));
        }
        let targets = self.find_targets(old, new, place.optimized)?;
        let mut matching = Matching { sources: vec![NEW; new.len()], has_moved: false };
        let (place, mut patched, mut furthest) = (place.before(None), 0, 0);
        for (old_index, (child, target)) in old.iter().zip(&targets).enumerate() {
            if let Some(&Some(later)) = targets.get(old_index + AHEAD) {
                prefetch_row(old, old_index + AHEAD);
                prefetch_row(new, later as usize);
            }
            let child = mounted(child)?;
            let Some(new_index) = target.filter(|_| patched < new.len()) else {
                self.unmount(child, place.parent, true, false)?;
                continue;
            };
            matching.sources[new_index as usize] = old_index as u32 + 1;
            matching.has_moved |= new_index < furthest;
            furthest = furthest.max(new_index);
            let target = mounted(&new[new_index as usize])?;
            if child.is_same_type(target) {
                self.patch_same_type(child, target, &place)?;
            } else {
                self.patch(Some(child), target, &place)?;
            }
            patched += 1;
        }
        Ok(matching)
    }

    /// For each old child, the index of the new one that has its key, or else of the next one of its type.
    #[inline(never)]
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
                child if child.has_key() => drop(by_key.insert(child.key, index)),
                child => unkeyed_by_type.entry(child.kind.value()).or_default().push_back(index),
            }
        }
        let mut target = |child: &VNode<'a>| match child.has_key() {
            true => by_key.get(&child.key).copied(),
            false => unkeyed_by_type.get_mut(&child.kind.value())?.pop_front(),
        };
        Ok(old.iter().map(|child| target(child.get().as_vnode()?)).collect())
    }

    /// Mounts and moves the unsettled children at the start of `new`. It goes backwards, so each has its anchor.
    #[inline(never)]
    fn arrange(&mut self, new: ChildList<'a>, matching: &Matching, place: Place<'a>) -> Eval<()> {
        let mut staying = if matching.has_moved {
            longest_increasing_subsequence(&matching.sources)
        } else {
            Vec::new()
        };
        for (index, &source) in matching.sources.iter().enumerate().rev() {
            let child = mounted(&new[index])?;
            let following = new.get(index + 1).map(mounted).transpose()?;
            let place =
                following.map_or(place, |following| place.before(self.known_host_node(following)));
            if source == NEW {
                self.patch(None, child, &place)?;
            } else if matching.has_moved && staying.pop_if(|last| *last == index).is_none() {
                self.move_vnode(child, place, MoveType::Reorder)?;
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
/// first entry even if that is [`NEW`].
pub(super) fn longest_increasing_subsequence(sources: &[u32]) -> Vec<usize> {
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
