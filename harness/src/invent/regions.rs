//! Which changes can share a step.
//!
//! Hints are local: one change can hide the missed update of another only if both reach the same vnode, or if it
//! replaces or updates something around the other. So each read claims a range of the template's regions, and changes
//! whose claims do not overlap are as good as alone.

use std::ops::Range;

use blocktree_runtime::Location;

use super::place::{PlaceId, Places, SLOT_TEXT, Uses};

/// A vnode, a chain of branches, a list or an outlet. They are numbered in the order of the source.
pub(super) struct Region {
    pub location: Location,
    pub kind: RegionKind,
    pub parent: Option<usize>,
    /// The number after that of the last region inside it.
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RegionKind {
    Element,
    Component,
    /// A text, a fragment or one of Vue's own components.
    Other,
    /// What it reads decides about all that lies inside it.
    Structure,
}

/// What one change may reach.
#[derive(Clone)]
pub(super) struct Claim {
    regions: Range<usize>,
    /// Whether it only needs those regions to be left alone, as other changes may need too.
    is_shared: bool,
}

pub(super) fn claims(id: PlaceId, places: &Places<'_>, regions: &[Region]) -> Vec<Claim> {
    let place = &places[id];
    let replaces = places.replaces(id) || place.uses.contains(Uses::TELEPORT_TARGET);
    // Vue tracks neither, so they reach a slot only if its component is updated for them.
    let (is_slot, is_variable) =
        (places.is_slot(id) || place.name == SLOT_TEXT, places.is_in_variable(id));
    let mut claims = Vec::new();
    for &at in &place.regions {
        let is_whole = replaces || regions[at].kind == RegionKind::Structure;
        claims.push(Claim {
            regions: at..if is_whole { regions[at].end } else { at + 1 },
            is_shared: false,
        });
        let around = std::iter::successors(regions[at].parent, |&at| regions[at].parent);
        let mut components = around.filter(|&at| regions[at].kind == RegionKind::Component);
        if is_slot {
            claims.extend(
                components
                    .next()
                    .map(|at| Claim { regions: at..regions[at].end, is_shared: false }),
            );
        }
        if is_slot || is_variable {
            claims.extend(components.map(|at| Claim { regions: at..at + 1, is_shared: true }));
        }
    }
    claims
}

/// The claims of the changes that share some steps. For each region, whether its claims are all shared.
pub(super) struct Claimed(Vec<Option<bool>>);

impl Claimed {
    pub fn new(regions: &[Region]) -> Self {
        Self(vec![None; regions.len()])
    }

    pub fn has_room(&self, claims: &[Claim]) -> bool {
        let is_free = |claim: &Claim| {
            self.0[claim.regions.clone()].iter().all(|it| it.is_none_or(|it| it && claim.is_shared))
        };
        claims.iter().all(is_free)
    }

    pub fn add(&mut self, claims: &[Claim]) {
        for claim in claims {
            self.0[claim.regions.clone()]
                .iter_mut()
                .for_each(|it| *it = Some(it.unwrap_or(true) && claim.is_shared));
        }
    }
}
