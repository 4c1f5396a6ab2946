//! A difference between the lanes, in words.

use crate::lanes::CheckedPage;
use blocktree_runtime::dom::NodeKind;
use blocktree_runtime::{Location, NodeId};

use super::diagnose::{explain, symptom};
use super::difference::{Difference, DifferenceKind};
use crate::Cause;
use crate::Scenario;
use crate::changes::{changes, clause, quote};
use crate::message::{Label, Message};
use crate::origin::Origin;
use crate::scenario::{EVENT, IN_CODE};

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

    /// How the source brings it about, as a clause, where that is known.
    pub(crate) chain: Option<String>,
    /// For a `.vue` file, what its message underlines. That may lie in a script, or in another file.
    pub(crate) labels: Vec<Label>,
    /// What differs: `state`, `throws`, `nodes`, `attribute`, `property`, `listener`, `directive`, `ref`, `component`, `leak` or
    /// `identity`.
    pub difference: &'static str,
    /// The node of the expected page at which it differs.
    pub(super) node: Option<NodeId>,
    /// What the page does, as a sentence.
    pub actual: String,
    /// What it should do, as a sentence.
    pub expected: String,
    /// Whether the code is another compiler's, and Vue 3.5.48's own output does not go wrong here.
    pub is_compilers_own: bool,
    /// Whether the sound compiler's code is right in its scenario. Only [`Checker::check_file`](crate::Checker::check_file) finds that out.
    pub is_repaired: bool,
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
        actual: &CheckedPage<'a>,
        expected: &CheckedPage<'a>,
        origin: Origin,
    ) -> Self {
        let incident = explain(&difference, actual, expected, blame != Blame::Hints);
        let cause = match incident {
            Some(incident) => incident.cause,
            None if difference.kind == DifferenceKind::State => Cause::RenderChangesState,
            None if blame == Blame::Hints => symptom(&difference, actual.step()),
            None => Cause::Diffing,
        };
        let symptom = (difference.location.and_then(|location| origin.users(location)))
            .or_else(|| maker(expected, difference.nodes.1, origin))
            .or_else(|| maker(actual, difference.nodes.0, origin))
            // Compiled code does not say which part of its template it comes from.
            .or_else(|| {
                origin.users(Location {
                    template: difference.location?.template ^ IN_CODE,
                    start: 0,
                    end: 0,
                })
            });
        let mut places = Vec::new();
        if let Some(incident) = incident {
            let mut add = |location, caption: String| {
                places.extend(origin.users(location).map(|location| (location, caption)))
            };
            let subject = incident.subject;
            if let Some([old, new]) = subject.pair.filter(|_| cause != Cause::Reused) {
                let key = new.key().map_or(String::new(), |key| {
                    format!(", with the key {}", quote(&format!("{key:?}")))
                });
                let mut both = [
                    (subject.location, "then takes over the DOM nodes"),
                    (old.site().location, "is rendered first"),
                ];
                // The author's key is the one to change.
                if old.site().has_own_key && !new.site().has_own_key {
                    both.reverse();
                }
                both.into_iter()
                    .for_each(|(location, role)| add(location, format!("this {role}{key}")));
            } else {
                add(subject.location, String::new());
            }
        }
        let symptom =
            symptom.filter(|&symptom| !places.iter().any(|&(place, _)| place.encloses(symptom)));
        places.extend(symptom.map(|symptom| (symptom, "this goes wrong".into())));
        Self { cause, blame, places, difference }
    }
}

/// The closest place in the user's templates that made `node` or something around it.
fn maker(page: &CheckedPage<'_>, node: Option<NodeId>, origin: Origin) -> Option<Location> {
    let dom = page.dom();
    let own = |node| page.info(node).locations().find_map(|location| origin.users(location));
    // Slot content from an invented parent follows the anchor of its outlet.
    let outlet = |node| {
        let before = dom.children(dom.parent_node(node)?).take_while(|&sibling| sibling != node);
        before
            .filter(|&sibling| matches!(dom.kind(sibling), NodeKind::Text("")))
            .filter_map(own)
            .last()
    };
    let is_marked = |node| page.info(node).location != Location::NOWHERE;
    std::iter::successors(node, |&node| dom.parent_node(node))
        .find_map(|node| own(node).or_else(|| is_marked(node).then(|| outlet(node))?))
}

impl Finding {
    pub(super) fn new(evidence: Evidence, scenario: Scenario) -> Self {
        let Evidence { cause, blame, places, difference } = evidence;
        let Difference { kind, nodes: (_, node), location, .. } = difference;
        let shows_in_html = blame != Blame::FullDiffOnly
            && matches!(
                kind,
                DifferenceKind::Throws { .. }
                    | DifferenceKind::Text(_)
                    | DifferenceKind::Nodes(_)
                    | DifferenceKind::Attribute { .. }
            );
        let [mut actual, expected] = kind.in_words();
        if let DifferenceKind::Throws { .. } = kind {
            actual.extend(
                location.and_then(|it| scenario.quote_code(it)).map(|code| format!(", {code}")),
            );
        }
        Self {
            difference: kind.name(),
            node,
            cause,
            blame,
            places,
            chain: None,
            labels: Vec::new(),
            actual,
            expected,
            is_compilers_own: false,
            is_repaired: false,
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
        let event = self.scenario.states.last().and_then(|state| state.get(EVENT));
        if let Some(chain) = &self.chain {
            return chain.clone();
        } else if let Some(event) = event {
            let what =
                event["label"].as_str().map_or_else(|| format!("the event is {event}"), Into::into);
            return format!("at step {}, when {what}", self.step());
        }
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

    pub(super) fn label_places(&self, locate: impl Fn(Location) -> Option<Label>) -> Vec<Label> {
        let label = |(location, caption): &(_, String)| {
            Some(Label { caption: caption.clone(), ..locate(*location)? })
        };
        self.places.iter().filter_map(label).collect()
    }

    /// The finding as a message. `locate` gives the bytes of the file that a location stands for.
    pub fn message(&self, locate: impl Fn(Location) -> Option<Label>) -> Message {
        let mut notes = vec![self.trigger(), self.actual.clone(), self.expected.clone()];
        notes.extend(match self.blame {
            _ if self.scenario.strict || self.difference == "state" => None,
            Blame::Hints => None,
            Blame::Diffing => Some("the full lane is wrong too, so diffing is at fault and not only the optimisation".into()),
            Blame::FullDiffOnly => Some("only the full lane is wrong, so this shows once Vue diffs this part in full, as in a dynamic slot".into()),
        });
        notes.extend(self.is_repaired.then(|| {
            "blocktree's own compiler avoids this: build with `vue-blocktree/vite`".into()
        }));
        Message {
            code: Some(self.cause.name().into()),
            labels: if self.labels.is_empty() {
                self.label_places(locate)
            } else {
                self.labels.clone()
            },
            notes,
            help: Some(self.help().into()),
            ..Message::error(self.cause.title())
        }
    }
}
