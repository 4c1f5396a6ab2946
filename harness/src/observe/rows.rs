//! Tells which row of a list stands for which of the last render, going by their items as the author does.

use std::hash::Hash;

use blocktree_runtime::VNode;
use blocktree_runtime::dom::Dom;
use blocktree_runtime::js::{Value, describe};
use rustc_hash::FxHashMap;

use super::Memos;

/// What a row was rendered for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Row<'a> {
    pub item: Value<'a>,
    /// The key that its template gave it.
    pub key: Option<Value<'a>>,
}

/// The rows of two renders of one list.
pub(crate) struct RowPairs {
    /// For each new row, the position of the old one that it stands for.
    old_of: Vec<Option<usize>>,
    old_count: usize,
    /// Whether the keys say no more than the positions do.
    is_positional: bool,
    /// Whether the key of the row that the user is typing in has changed.
    pub is_key_edited: bool,
}

impl RowPairs {
    /// `old` and `new` are the fragments of the list.
    pub fn new<'a>(
        memos: &Memos<'a>,
        dom: &Dom<'a>,
        old: &VNode<'a>,
        new: &VNode<'a>,
    ) -> Option<Self> {
        if !new.site().is_list || !std::ptr::eq(old.site(), new.site()) || std::ptr::eq(old, new) {
            return None;
        }
        let rows = |list: &VNode<'a>| {
            list.child_vnodes().map(|it| memos.of(it).row).collect::<Option<Vec<_>>>()
        };
        let (before, after) = (rows(old)?, rows(new)?);
        let is_positional =
            [&before, &after].iter().all(|rows| rows.iter().enumerate().all(is_index_key))
                && before.iter().zip(&after).all(|(a, b)| a.key == b.key);
        let mut matcher =
            Matcher { before: &before, after: &after, old_of: vec![None; after.len()] };
        let mut is_key_edited = false;
        if is_positional {
            matcher.by_items();
        } else {
            matcher.by(|_, row| Some((row.key, row.item)));
            matcher.by(|_, row| Some(row.key));
            let has_focus = |row| {
                let around =
                    Vec::from_iter(dom.focused().into_iter().flat_map(|it| dom.ancestry(it)));
                dom.nodes_of(row).any(|node| around.contains(&node))
            };
            if let Some(at) = dom.focused().and_then(|_| old.child_vnodes().position(has_focus))
                && matcher.old_of.get(at) == Some(&None)
                && !matcher.old_of.contains(&Some(at))
            {
                (matcher.old_of[at], is_key_edited) = (Some(at), true);
            }
        }
        Some(Self { old_of: matcher.old_of, old_count: before.len(), is_positional, is_key_edited })
    }

    /// Whether Vue, which goes by the positions, gives a row the nodes of another.
    pub fn is_shifted(&self) -> bool {
        let is_shifted =
            |(at, old): (usize, &Option<usize>)| old.map_or(at < self.old_count, |old| old != at);
        self.is_positional && self.old_of.iter().enumerate().any(is_shifted)
    }

    /// Whether an item is shown in another position than before.
    pub fn has_moved(&self) -> bool {
        self.old_of.iter().enumerate().any(|(at, old)| old.is_some_and(|old| old != at))
    }

    /// Gives the rows keys by which the diff pairs them in this way.
    pub(super) fn set_keys<'a>(&self, old: &VNode<'a>, new: &VNode<'a>) {
        old.child_vnodes().enumerate().for_each(|(at, row)| row.set_key(at.into()));
        for (at, (row, old)) in new.child_vnodes().zip(&self.old_of).enumerate() {
            row.set_key(old.unwrap_or(self.old_count + at).into());
        }
    }
}

fn is_index_key((at, row): (usize, &Row<'_>)) -> bool {
    row.key.is_none_or(|key| {
        let text = describe(key);
        let mut numbers =
            text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok());
        key != row.item && numbers.any(|number: usize| number == at || number == at + 1)
    })
}

struct Matcher<'m, 'a> {
    before: &'m [Row<'a>],
    after: &'m [Row<'a>],
    old_of: Vec<Option<usize>>,
}

impl<'a> Matcher<'_, 'a> {
    fn by_items(&mut self) {
        let id = |row: &Row<'a>| {
            row.item.as_object().and_then(|it| it.own("id")).filter(|it| !it.is_nullish())
        };
        self.by(|at, row| Some((at, row.item)));
        self.by(|_, row| Some(row.item));
        self.by(|_, row| id(row));
        self.by(|at, row| Some((at, describe(row.item))));
        self.by(|_, row| Some(describe(row.item)));
        // Texts or numbers that change while their count stays are edited where they stand.
        if self.before.len() == self.after.len()
            && self.old_of.contains(&None)
            && self.after.iter().all(|row| row.item.is_primitive())
        {
            self.old_of.fill(None);
        }
        // What is left has been edited or replaced. Only another `id` says which.
        self.by(|at, row| id(row).is_none().then_some(at));
    }

    /// Pairs the rows that are left and have the same `identity`, in order.
    fn by<K: Hash + Eq>(&mut self, identity: impl Fn(usize, &Row<'a>) -> Option<K>) {
        if !self.old_of.contains(&None) {
            return;
        }
        let mut is_free = vec![true; self.before.len()];
        self.old_of.iter().flatten().for_each(|&old| is_free[old] = false);
        let mut free = FxHashMap::<K, Vec<usize>>::default();
        for (at, row) in self.before.iter().enumerate().rev().filter(|(at, _)| is_free[*at]) {
            identity(at, row).into_iter().for_each(|it| free.entry(it).or_default().push(at));
        }
        for (at, (row, old)) in self.after.iter().zip(&mut self.old_of).enumerate() {
            *old = old.or_else(|| free.get_mut(&identity(at, row)?)?.pop());
        }
    }
}
