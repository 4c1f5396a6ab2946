//! A difference between the lanes, in words.

use std::ops::Range;

use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::{Host, IncidentKind, Location, NodeId, Page};

use super::Cause;
use super::diagnose::diagnose;
use super::difference::{Aspect, Difference};
use super::judge::States;
use crate::Scenario;
use crate::changes::{changes, clause, quote, quote_pair};
use crate::message::Message;
use crate::scenario::IN_CODE;

/// Which lanes are wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The block lane alone: the optimisation is at fault.
    Hints,
    /// The block lane and the full lane: diffing itself goes wrong.
    Diffing,
    /// The full lane alone. The page is right until Vue has to diff this part in full.
    FullDiffOnly,
}

/// A state change after which the page is wrong.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Why it is wrong.
    pub cause: Cause,
    /// Which lanes are wrong.
    pub blame: Blame,
    /// The place to change, with a caption, and then other places that are involved.
    pub places: Vec<(Location, String)>,
    /// What the page does, as a sentence.
    pub actual: String,
    /// What it should do, as a sentence.
    pub expected: String,
    /// Whether the code is another compiler's, and Vue 3.5.48's own output does not go wrong here.
    pub is_compilers_own: bool,
    /// Whether the block lane throws or has the wrong HTML, so that it takes no closer look.
    pub shows_in_html: bool,
    /// The scenario that shows it. Its last state is the one that goes wrong.
    pub scenario: Scenario,
}

/// All that a [`Finding`] takes from the live pages.
pub(super) struct Evidence {
    pub cause: Cause,
    pub blame: Blame,
    places: Vec<(Location, String)>,
    difference: Difference,
}

impl Evidence {
    pub fn gather<'a>(
        blame: Blame,
        difference: Difference,
        actual: &Page<'a>,
        expected: &Page<'a>,
        states: States,
    ) -> Self {
        let (cause, incident) = diagnose(blame, &difference, actual, expected);
        let symptom = (difference.location.and_then(|location| states.users(location)))
            .or_else(|| origin(expected, difference.nodes.1, states))
            .or_else(|| origin(actual, difference.nodes.0, states))
            // Compiled code does not say which part of its template it comes from.
            .or_else(|| {
                states.users(Location {
                    template: difference.location?.template ^ IN_CODE,
                    start: 0,
                    end: 0,
                })
            });
        let mut places = Vec::new();
        if let Some(incident) = incident {
            let mut add = |location, caption: String| {
                places.extend(states.users(location).map(|location| (location, caption)))
            };
            if let IncidentKind::Collision { old, key, own_keys } = incident.kind {
                let key =
                    key.map_or(String::new(), |key| format!(", with the key {}", quote(&key)));
                let mut both = [
                    (incident.location, "then takes over the DOM nodes"),
                    (old, "is rendered first"),
                ];
                // The author's key is the one to change.
                if own_keys == [true, false] {
                    both.reverse();
                }
                both.into_iter()
                    .for_each(|(location, role)| add(location, format!("this {role}{key}")));
            } else {
                add(incident.location, String::new());
            }
        }
        let symptom =
            symptom.filter(|&symptom| !places.iter().any(|&(place, _)| place.encloses(symptom)));
        places.extend(symptom.map(|symptom| (symptom, "this goes wrong".into())));
        Self { cause, blame, places, difference }
    }
}

/// The closest place in the user's templates that made `node` or something around it.
fn origin(page: &Page<'_>, node: Option<NodeId>, states: States) -> Option<Location> {
    let dom = page.dom();
    let own = |node| page.mark(node).locations().find_map(|location| states.users(location));
    // Slot content from an invented parent follows the anchor of its outlet.
    let outlet = |node| {
        let before = dom.children(dom.parent_node(node)?).take_while(|&sibling| sibling != node);
        before
            .filter(|&sibling| matches!(dom.kind(sibling), NodeKind::Text("")))
            .filter_map(own)
            .last()
    };
    let is_marked = |node| page.mark(node).location != Location::NOWHERE;
    std::iter::successors(node, |&node| dom.parent_node(node))
        .find_map(|node| own(node).or_else(|| is_marked(node).then(|| outlet(node))?))
}

impl Finding {
    pub(super) fn new(evidence: Evidence, scenario: Scenario) -> Self {
        let Evidence { cause, blame, places, difference } = evidence;
        let shows_in_html = blame != Blame::FullDiffOnly
            && matches!(
                difference.aspect,
                Aspect::Throws { .. } | Aspect::Nodes | Aspect::Attribute
            );
        let (is, should) = quote_pair(&difference.actual, &difference.expected);
        let (actual, expected) = match difference.aspect {
            Aspect::Throws { .. } => {
                let code = difference.location.and_then(|location| scenario.quote_code(location));
                (
                    format!(
                        "Vue throws {is}{}",
                        code.map_or(String::new(), |code| format!(", {code}"))
                    ),
                    "it should not throw".into(),
                )
            }
            Aspect::Nodes | Aspect::Attribute => {
                (format!("the page shows {is}"), format!("it should show {should}"))
            }
            Aspect::Property => {
                (format!("the element has {is}"), format!("it should have {should}"))
            }
            Aspect::Listener(event) => {
                (format!("the listener `{event}` {is}"), format!("the right one {should}"))
            }
            Aspect::Directive => {
                (format!("the directives last saw {is}"), format!("they should have seen {should}"))
            }
            Aspect::Ref => {
                (format!("the element is held by {is}"), format!("it should be held by {should}"))
            }
            Aspect::Components => {
                (format!("the page has mounted {is}"), format!("it should have mounted {should}"))
            }
            Aspect::Leak => (format!("{is} stays behind"), "it should be unmounted".into()),
            Aspect::Identity => (format!("the row has {is}"), format!("it should have {should}")),
        };
        Self {
            cause,
            blame,
            places,
            actual,
            expected,
            is_compilers_own: false,
            shows_in_html,
            scenario,
        }
    }

    /// The number of the state that goes wrong. The mount is step 0.
    pub fn step(&self) -> usize {
        self.scenario.states.len() - 1
    }

    /// The place to change.
    pub fn location(&self) -> Option<Location> {
        self.places.first().map(|&(location, _)| location)
    }

    /// Whether both have the same cause in the same places.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_among = |finding: &Self, location| {
            finding.places.iter().any(|&(place, _)| Some(place) == location)
        };
        self.cause == other.cause
            && (self.location() == other.location()
                || (is_among(self, other.location()) && is_among(other, self.location())))
    }

    /// The state change that sets it off, as a clause.
    pub fn trigger(&self) -> String {
        match changes(&self.scenario.states).last().filter(|_| self.step() > 0) {
            Some(last) => format!("at step {}, when {}", self.step(), clause(&last)),
            None => "at the mount".into(),
        }
    }

    /// What to do about it.
    pub fn help(&self) -> &'static str {
        if self.is_compilers_own {
            "Vue 3.5.48's own output is right here, so report this to the makers of the compiler"
        } else {
            self.cause.help()
        }
    }

    /// The finding as a message. `locate` gives the bytes of the file that a location stands for.
    pub fn message(&self, locate: impl Fn(Location) -> Option<Range<usize>>) -> Message {
        let mut notes = vec![self.trigger(), self.actual.clone(), self.expected.clone()];
        notes.extend(match self.blame {
            Blame::Hints => None,
            Blame::Diffing => Some("the full lane is wrong too, so diffing is at fault and not only the optimisation".into()),
            Blame::FullDiffOnly => Some("only the full lane is wrong, so this shows once Vue diffs this part in full, as in a dynamic slot".into()),
        });
        Message {
            code: Some(self.cause.name().into()),
            labels: self
                .places
                .iter()
                .filter_map(|(location, caption)| Some((locate(*location)?, caption.clone())))
                .collect(),
            notes,
            help: Some(self.help().into()),
            ..Message::error(self.cause.title())
        }
    }
}
