//! Compares two live pages, in all that a user or a script can observe.

use std::ops::Range;

use crate::lanes::CheckedPage;
use blocktree_compiler::limits::with_stack;
use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::js::same_text;
use blocktree_runtime::{Eval, Failure, NodeId};

use super::components;
use super::difference::{Difference, DifferenceKind};
use super::element::{self, Observations};
use super::pairing::Pairing;
use super::siblings::{Run, Sibling, Visible, next_visible, push_children};
use crate::faults::Incident;
use crate::observe::Region;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Actual,
    Expected,
}

pub(super) struct Comparison<'c, 'a> {
    actual: &'c CheckedPage<'a>,
    expected: &'c CheckedPage<'a>,
    /// The full lane, which knows where `v-once` and `v-memo` allow old content. Without it, they allow it everywhere.
    full_lane: Option<Side>,
    /// Whether `v-once` and `v-memo` excuse nothing.
    is_strict: bool,
    pairing: Option<&'c mut Pairing>,
    /// The children of the elements that are being compared, as a stack.
    siblings: Vec<Sibling<'a>>,
    /// How many nodes of each page have not been listed.
    unvisited: [usize; 2],
    observations: Observations<'a>,
}

/// Ends the walk: with a difference, or because a listener cannot be simulated.
enum Stop {
    Differs(Box<Difference>),
    Failed(Box<Failure>),
}

impl From<Difference> for Stop {
    fn from(difference: Difference) -> Self {
        Self::Differs(difference.into())
    }
}

impl<'c, 'a> Comparison<'c, 'a> {
    pub fn new(
        actual: &'c CheckedPage<'a>,
        expected: &'c CheckedPage<'a>,
        full_lane: Option<Side>,
    ) -> Self {
        Self {
            actual,
            expected,
            full_lane,
            is_strict: actual.record().is_strict,
            pairing: None,
            siblings: Vec::with_capacity(64),
            unvisited: [actual, expected].map(|page| page.dom().node_count()),
            observations: Vec::new(),
        }
    }

    /// Compares the content of `v-once` and `v-memo` like any other.
    pub fn strictly(self) -> Self {
        Self { is_strict: true, ..self }
    }

    /// Also checks that keyed rows keep their nodes alike in both pages.
    pub fn following(self, pairing: &'c mut Pairing) -> Self {
        Self { pairing: Some(pairing).filter(|_| !self.actual.record().is_strict), ..self }
    }

    pub fn run(mut self) -> Eval<Option<Difference>> {
        match self.children(self.actual.dom().body(), self.expected.dom().body(), true) {
            Ok(()) => components::leak(self.actual).map_or_else(
                || components::components(self.actual, self.expected, self.is_strict),
                |leak| Ok(Some(leak)),
            ),
            Err(Stop::Differs(difference)) => Ok(Some(*difference)),
            Err(Stop::Failed(failure)) => Err(failure),
        }
    }

    /// `were_paired` says that these parents stood for each other before, too.
    fn children(
        &mut self,
        actual: NodeId,
        expected: NodeId,
        were_paired: bool,
    ) -> Result<(), Stop> {
        if let Some(text) = only_text(self.actual, actual)
            && only_text(self.expected, expected).is_some_and(|other| same_text(text, other))
        {
            return Ok(());
        }
        let start = self.siblings.len();
        push_children(self.actual, actual, &mut self.siblings, &mut self.unvisited[0]);
        let middle = self.siblings.len();
        push_children(self.expected, expected, &mut self.siblings, &mut self.unvisited[1]);
        let (ours, theirs) = (start..middle, middle..self.siblings.len());
        let parents = Parents { actual, expected, were_paired };
        let ours = Run { range: ours, region: self.actual.info(actual).region };
        let theirs = Run { range: theirs, region: self.expected.info(expected).region };
        self.runs(ours, theirs, parents)?;
        self.siblings.truncate(start);
        Ok(())
    }

    fn may_be_stale(&self, side: Side, region: Option<&Region<'a>>) -> bool {
        let page = if side == Side::Actual { self.actual } else { self.expected };
        region.filter(|_| !self.is_strict).is_some_and(|region| {
            self.full_lane.is_none_or(|full| full == side && region.may_be_stale(page.step()))
        })
    }

    /// Compares what lies outside any inner `v-once` or `v-memo`, and then each of those that has to be current.
    fn runs(&mut self, ours: Run<'a>, theirs: Run<'a>, parents: Parents) -> Result<(), Stop> {
        let allows_old = |side, run: &Run<'a>| {
            self.siblings[run.range.clone()].iter().any(|it| self.may_be_stale(side, it.region))
        };
        if !allows_old(Side::Actual, &ours) && !allows_old(Side::Expected, &theirs) {
            return self.sequences(ours.range, theirs.range, parents);
        }
        let is_indirect = [ours.region, theirs.region]
            .into_iter()
            .flatten()
            .any(|region| region.is_indirect.get());
        let [(our_plain, our_regions), (their_plain, their_regions)] =
            [ours, theirs].map(|run| run.split(&mut self.siblings));
        if our_regions.len() != their_regions.len() {
            if is_indirect {
                return Ok(());
            }
            // The pages keep different parts, so nodes that meet here need not stand for each other.
            let pairing = self.pairing.take();
            let result = self.sequences(our_plain, their_plain, parents);
            self.pairing = pairing;
            return result;
        }
        self.sequences(our_plain, their_plain, parents)?;
        for (ours, theirs) in our_regions.into_iter().zip(their_regions) {
            if !self.may_be_stale(Side::Actual, ours.region)
                && !self.may_be_stale(Side::Expected, theirs.region)
            {
                with_stack(|| self.runs(ours, theirs, parents))?;
            }
        }
        Ok(())
    }

    fn sequences(
        &mut self,
        mut ours: Range<usize>,
        mut theirs: Range<usize>,
        parents: Parents,
    ) -> Result<(), Stop> {
        loop {
            let pair = (
                next_visible(&self.siblings, &mut ours),
                next_visible(&self.siblings, &mut theirs),
            );
            let (Some(actual), Some(expected)) = &pair else {
                return if pair.0.is_none() && pair.1.is_none() {
                    Ok(())
                } else {
                    Err(self.other_nodes(pair, parents).into())
                };
            };
            let is_same_kind = match (actual.first.kind, expected.first.kind) {
                (
                    NodeKind::Element { tag, namespace },
                    NodeKind::Element { tag: other_tag, namespace: other },
                ) => same_text(tag, other_tag) && namespace == other,
                _ => actual.text == expected.text,
            };
            if !is_same_kind
                || target_name(self.actual, actual) != target_name(self.expected, expected)
            {
                return Err(self.other_nodes(pair, parents).into());
            }
            if actual.text.is_none() {
                with_stack(|| {
                    self.elements(actual.first.node, expected.first.node, parents.were_paired)
                })?;
            }
        }
    }

    fn other_nodes(
        &self,
        (actual, expected): (Option<Visible<'a>>, Option<Visible<'a>>),
        parents: Parents,
    ) -> Difference {
        let node =
            |side: &Option<Visible>, parent| side.as_ref().map_or(parent, |it| it.first.node);
        let are_texts =
            [&actual, &expected].iter().all(|it| it.as_ref().is_some_and(|it| it.text.is_some()));
        let shown = [show(self.actual, actual.as_ref()), show(self.expected, expected.as_ref())];
        if are_texts { DifferenceKind::Text(shown) } else { DifferenceKind::Nodes(shown) }
            .between(node(&actual, parents.actual), node(&expected, parents.expected))
    }

    fn elements(
        &mut self,
        actual: NodeId,
        expected: NodeId,
        were_parents_paired: bool,
    ) -> Result<(), Stop> {
        let partners = self
            .pairing
            .as_mut()
            .map_or((None, None), |pairing| pairing.pair(actual, expected, self.actual.step()));
        let differs = |difference: DifferenceKind| Stop::from(difference.between(actual, expected));
        let (ours, theirs) = ((self.actual, actual), (self.expected, expected));
        element::attributes_and_properties(ours, theirs, &mut self.observations)
            .map_or(Ok(()), |it| Err(differs(it)))?;
        let were_paired = partners == (Some(expected), Some(actual));
        self.children(actual, expected, were_paired)?;

        element::behaviour(ours, theirs)
            .map_err(Stop::Failed)?
            .map_or(Ok(()), |it| Err(differs(it)))?;
        if were_parents_paired
            && !were_paired
            && partners != (None, None)
            && self.expected.info(expected).is_keyed
            && !self.has_mixed_up_siblings(expected)
        {
            return Err(differs(DifferenceKind::Identity([
                partners.0.is_some(),
                partners.1.is_some(),
            ])));
        }
        Ok(())
    }

    /// Whether the full diff itself has just paired siblings from different places, so that it is no measure.
    fn has_mixed_up_siblings(&self, expected: NodeId) -> bool {
        let (page, step) = (self.expected, self.expected.step());
        let mut recent =
            page.listener().0.iter().rev().take_while(|incident| incident.step == step);
        recent.any(|Incident { subject, .. }| {
            subject.pair.is_some()
                && subject.node.is_none_or(|node| page.home(node) == page.home(expected))
        })
    }
}

#[derive(Clone, Copy)]
struct Parents {
    actual: NodeId,
    expected: NodeId,
    were_paired: bool,
}

/// The text of an element that holds nothing else, as most do.
#[inline]
fn only_text<'a>(page: &CheckedPage<'a>, element: NodeId) -> Option<&'a str> {
    let dom = page.dom();
    let Some(child) = dom.first_child(element) else { return Some("") };
    let NodeKind::Text(text) = dom.kind(child) else { return None };
    (dom.next_sibling(child).is_none() && page.info(child).teleported.is_none()).then_some(text)
}

/// The start tag of the Teleport target that holds a node.
fn target_name(page: &CheckedPage<'_>, shown: &Visible<'_>) -> Option<String> {
    shown.first.target.map(|target| page.dom().start_tag(target))
}

fn show(page: &CheckedPage<'_>, shown: Option<&Visible<'_>>) -> Option<String> {
    let shown = shown?;
    let what = shown
        .text
        .as_ref()
        .map_or_else(|| page.dom().outer_html(shown.first.node), |text| format!("{text:?}"));
    Some(target_name(page, shown).map_or(what.clone(), |target| format!("{what} in {target}")))
}
