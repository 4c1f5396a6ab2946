//! Turns measured waste into advice.

use std::collections::BTreeMap;

use blocktree_compiler::Span;
use blocktree_compiler::shared::hyphenate;
use blocktree_runtime::Counters;
use blocktree_runtime::program::Site;

use super::{OutlineNode, Stats};
use crate::Location;
use crate::invent::component_name;
use crate::message::{Label, Message, Severity};

/// The length of the list for which a cost is quoted.
const ROWS: u64 = 100;

/// Why a line wastes work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WasteKind {
    /// A prop is a new object or function on every render.
    UnstableProp,
    /// A listener cannot be cached.
    UncachedHandler,
    /// A component's slots are dynamic.
    DynamicSlots,
    /// A component has a directive.
    ComponentDirective,
    /// A spread or a dynamic argument has all props compared.
    FullProps,
    /// A list has no key.
    MissingKey,
    /// A list's key is the position.
    IndexKey,
}

impl WasteKind {
    /// Every kind.
    pub const ALL: [Self; 7] = [
        Self::UnstableProp,
        Self::UncachedHandler,
        Self::DynamicSlots,
        Self::ComponentDirective,
        Self::FullProps,
        Self::MissingKey,
        Self::IndexKey,
    ];

    /// What happens, in one line.
    pub fn title(self) -> &'static str {
        match self {
            Self::UnstableProp => {
                "a child renders again because a prop is a new object or function on every render"
            }
            Self::UncachedHandler => {
                "a handler uses a loop or slot variable, so it is new on every render"
            }
            Self::DynamicSlots => {
                "a child renders whenever its parent does, because its slots are dynamic"
            }
            Self::ComponentDirective => {
                "a child renders whenever its parent does, because it has a directive"
            }
            Self::FullProps => "a spread or a dynamic argument has every prop compared",
            Self::MissingKey => {
                "rows are rewritten when their items move, because the list has no key"
            }
            Self::IndexKey => {
                "rows are rewritten when their items move, because the key follows the index"
            }
        }
    }

    /// The usual rewrite.
    pub fn help(self) -> &'static str {
        match self {
            Self::UnstableProp => "pass its parts as props, or make it once in a `computed`",
            Self::UncachedHandler => "let the child emit the value that the handler needs",
            Self::DynamicSlots => {
                "pass the loop variable as a prop, and put a `v-if` inside the slot"
            }
            Self::ComponentDirective => "put the directive on the child's root element",
            Self::FullProps => "bind each prop by its name",
            Self::MissingKey | Self::IndexKey => "key each row by its item",
        }
    }
    /// The name that messages and JSON give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::UnstableProp => "unstable-prop",
            Self::UncachedHandler => "uncached-handler",
            Self::DynamicSlots => "dynamic-slots",
            Self::ComponentDirective => "component-directive",
            Self::FullProps => "full-props",
            Self::MissingKey => "missing-key",
            Self::IndexKey => "index-key",
        }
    }
}

/// Work for one vnode that changed nothing, or that a key would have saved.
pub(super) struct Waste<'a> {
    pub kind: WasteKind,
    /// The prop or the listener that is at fault, if one is.
    pub prop: &'a str,
    pub site: &'a Site<'a>,
    pub cost: Counters,
    /// How many rendered copies of the vnode the cost is for.
    pub copies: u64,
}

/// A line that wastes work, and how to rewrite it.
#[derive(Clone, Debug)]
pub struct Advice {
    /// Why it wastes work.
    pub kind: WasteKind,
    /// The line.
    pub location: Location,
    /// What happens, as a sentence.
    pub title: String,
    /// The state change that wastes the most, as a clause.
    pub change: String,
    /// The index of that update in [`Stats::updates`].
    pub update: usize,
    /// The needless work, summed over all updates.
    pub waste: Counters,
    /// The needless work of one such update, scaled from the rows that were measured to 100.
    pub per_100_rows: Counters,
    /// The rewrite.
    pub rewrite: String,
    /// What the advice depends on, where the child component is unknown.
    pub caveat: Option<String>,
}

impl Advice {
    /// The advice as a message. `locate` gives the bytes of the file that a location stands for.
    pub fn message(&self, locate: impl Fn(Location) -> Option<Label>) -> Message {
        let cost = format!("in a list of {ROWS} rows, that wastes {}", in_words(self.per_100_rows));
        Message {
            severity: Severity::Warning,
            code: Some(self.kind.name().into()),
            title: self.title.clone(),
            labels: Vec::from_iter(locate(self.location)),
            notes: [format!("when {}", self.change), cost]
                .into_iter()
                .chain(self.caveat.clone())
                .collect(),
            help: Some(self.rewrite.clone()),
        }
    }

    /// All its needless work as one number, by which advice is ranked.
    pub fn weight(&self) -> u64 {
        weight(self.waste)
    }
}

fn weight(Counters { visited, created, props_compared, dom_ops, renders }: Counters) -> u64 {
    visited + created + props_compared + dom_ops + renders
}

fn in_words(cost: Counters) -> String {
    let parts = [
        (cost.renders, "component renders"),
        (cost.created, "new vnodes"),
        (cost.props_compared, "prop comparisons"),
        (cost.dom_ops, "DOM operations"),
    ];
    Vec::from_iter(
        parts
            .iter()
            .filter(|&&(count, _)| count > 0)
            .map(|(count, what)| format!("{count} {what}")),
    )
    .join(", ")
}

/// The waste so far, by node, kind and prop.
#[derive(Default)]
pub(super) struct Ledger(BTreeMap<(usize, WasteKind, String), Account>);

#[derive(Default)]
struct Account {
    total: Counters,
    /// The update that wasted the most: its number, its waste, and for how many copies that was.
    worst: (usize, Counters, u64),
}

impl Ledger {
    /// Adds the waste of one update, each with the index of its node.
    pub fn add<'w>(&mut self, update: usize, wastes: impl Iterator<Item = (usize, &'w Waste<'w>)>) {
        let mut sums = BTreeMap::<_, (Counters, u64)>::new();
        for (node, waste) in wastes {
            let sum = sums.entry((node, waste.kind, waste.prop)).or_default();
            sum.0 += waste.cost;
            sum.1 += waste.copies;
        }
        for ((node, kind, prop), (cost, copies)) in sums {
            let account = self.0.entry((node, kind, prop.into())).or_default();
            account.total += cost;
            if weight(cost) > weight(account.worst.1) {
                account.worst = (update, cost, copies);
            }
        }
    }

    pub fn advice(self, stats: &Stats, knows_emits: impl Fn(&str) -> bool) -> Vec<Advice> {
        let nodes: Vec<_> = stats
            .outlines
            .iter()
            .zip(0..)
            .flat_map(|(outline, template)| outline.nodes.iter().map(move |node| (template, node)))
            .collect();
        let advice = self.0.into_iter().filter_map(|((index, kind, prop), Account { total, worst: (update, cost, copies) })| {
            let (template, node) = nodes[index];
            let span = place_to_change(kind, &prop, node)?;
            let is_component = cost.renders > 0;
            let (title, rewrite) = words(kind, &prop, &node.label, is_component);
            let is_unsure = kind == WasteKind::UncachedHandler && is_component && !knows_emits(&component_name(&node.label));
            Some(Advice {
                kind,
                location: Location { template, start: span.start, end: span.end },
                title,
                change: stats.updates[update].change.clone(),
                update,
                waste: total,
                per_100_rows: cost.zip(cost, |count, _| (count * ROWS).div_ceil(copies.max(1))),
                rewrite,
                caveat: is_unsure.then(|| format!("this depends on `{}`: if it declares `{}` in `emits`, nothing is wasted", node.label, event_name(&prop))),
            })
        });
        let mut advice: Vec<_> = advice.collect();
        advice.sort_by_key(|advice| std::cmp::Reverse(advice.weight()));
        advice
    }
}

/// `None` where the cause lies outside this node, as with attributes that fall through to it.
fn place_to_change(kind: WasteKind, prop: &str, node: &OutlineNode) -> Option<Span> {
    let with_flag = |flag| node.flags.contains(&flag).then_some(node.span);
    match kind {
        WasteKind::UnstableProp | WasteKind::UncachedHandler => node
            .props
            .iter()
            .find(|(name, _)| name == prop)
            .map(|&(_, span)| span)
            .or(with_flag("FULL_PROPS")),
        WasteKind::DynamicSlots => with_flag("DYNAMIC_SLOTS"),
        WasteKind::FullProps => with_flag("FULL_PROPS"),
        WasteKind::ComponentDirective | WasteKind::MissingKey | WasteKind::IndexKey => {
            node.directive
        }
    }
}

fn event_name(prop: &str) -> String {
    hyphenate(prop.trim_start_matches("on")).into_owned()
}

/// What happens, and the rewrite.
fn words(kind: WasteKind, prop: &str, tag: &str, is_component: bool) -> (String, String) {
    let renders = format!("`{tag}` renders again with nothing to change, because");
    const BY_ID: &str = "key each row by its item, as in `:key=\"item.id\"`";
    match kind {
        WasteKind::UnstableProp => (
            format!("{renders} its prop `{prop}` is a new object or function on every render"),
            "pass the parts as props of their own, or make the value once, in a constant or a `computed`".into(),
        ),
        WasteKind::UncachedHandler if is_component => (
            format!("{renders} its `{}` handler cannot be cached", event_name(prop)),
            format!("declare `{}` in the `emits` of `{tag}`, or let `{tag}` emit the value that the handler needs", event_name(prop)),
        ),
        WasteKind::UncachedHandler => (
            format!("this `{}` handler is replaced on every render, because it cannot be cached", event_name(prop)),
            "use no loop variable or slot prop in it: listen once on the list, or move the row into a component".into(),
        ),
        WasteKind::DynamicSlots => (
            format!("{renders} its slots are dynamic"),
            "pass the loop variable or slot prop as a prop, and put a `v-if` inside the slot, not on its `<template>`".into(),
        ),
        WasteKind::ComponentDirective => (
            format!("{renders} it has a directive"),
            "put the directive on an element around the component, or inside it".into(),
        ),
        WasteKind::FullProps => (
            format!("all props of `{tag}` are compared on every render, because a spread or a dynamic argument sets FULL_PROPS"),
            "bind each prop by its name".into(),
        ),
        WasteKind::MissingKey => ("rows are rewritten when their items move, because the list has no key".into(), BY_ID.into()),
        WasteKind::IndexKey => ("rows are rewritten when their items move, because the key follows the index".into(), BY_ID.into()),
    }
}
