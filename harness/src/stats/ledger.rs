//! Adds up the waste of each update, for each place in the user's templates.

use std::collections::BTreeMap;

use blocktree_runtime::Counters;

use super::WasteKind;
use super::trace::Waste;
use crate::Location;

/// What one update wasted on all the copies of one vnode.
#[derive(Default)]
pub(super) struct Entry {
    /// For each kind, with the prop or the listener that is at fault if one is, how many copies it holds for.
    pub reasons: BTreeMap<(WasteKind, String), u64>,
    pub cost: Counters,
    pub copies: u64,
    /// The lists of which several rows had that waste, from the outside in.
    pub lists: Vec<List>,
}

#[derive(Clone, Copy)]
pub(super) struct List {
    pub location: Location,
    pub rows: usize,
    /// Whether the compiler knows that its rows never change.
    pub is_constant: bool,
}

/// The waste of one update, by place. `users` gives a location as the user knows it.
pub(super) fn entries(
    wastes: &[Waste<'_>],
    users: impl Fn(Location) -> Option<Location>,
) -> BTreeMap<Location, Entry> {
    let mut entries = BTreeMap::<Location, Entry>::new();
    let mut first_rows = BTreeMap::new();
    for waste in wastes {
        let Some(place) = users(waste.site.location) else { continue };
        let entry = entries.entry(place).or_default();
        for &(kind, prop) in &waste.reasons {
            *entry.reasons.entry((kind, prop.to_owned())).or_default() += waste.copies;
        }
        entry.cost += waste.cost;
        entry.copies += waste.copies;
        for row in &waste.rows {
            let Some(location) = users(row.list.site().location) else { continue };
            let first = *first_rows
                .entry((place, location, std::ptr::from_ref(row.list)))
                .or_insert(row.position);
            if (first != row.position || row.position.is_none())
                && entry.lists.iter().all(|it| it.location != location)
            {
                let is_constant =
                    row.list.patch_flag().has(blocktree_compiler::ir::PatchFlags::STABLE_FRAGMENT);
                entry.lists.push(List {
                    location,
                    rows: row.list.child_cells().len(),
                    is_constant,
                });
            }
        }
    }
    // An inner list is noted first.
    entries.values_mut().for_each(|it| it.lists.reverse());
    entries
}
