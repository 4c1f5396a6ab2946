//! What a generated scenario is made of. It tells apart faults of another compiler that have the same symptom.

use super::edit::templates;
use crate::Scenario;

/// Each ingredient's name, and how the grammar spells it.
const SPELLINGS: [(&str, &[&str]); 21] = [
    ("if", &[" v-if"]),
    ("for", &[" v-for"]),
    ("once", &[" v-once"]),
    ("memo", &[" v-memo"]),
    ("model", &[" v-model"]),
    ("pre", &[" v-pre"]),
    ("content", &[" v-html", " v-text"]),
    ("directive", &[" v-show", " v-track", " v-other"]),
    ("listener", &[" @", " v-on:", " v-on="]),
    ("spread", &[" v-bind=", " :["]),
    ("key", &[" key=", " :key"]),
    ("ref", &[" ref=", " :ref"]),
    ("class", &[" class=", " :class"]),
    ("style", &[" style=", " :style"]),
    ("slot", &[" v-slot", " #"]),
    ("outlet", &["<slot"]),
    ("is", &["<component"]),
    ("teleport", &["<Teleport"]),
    ("transition", &["<Transition"]),
    ("boundary", &["<KeepAlive", "<Suspense"]),
    ("foreign", &["<svg", "<math"]),
];

/// A set of template features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ingredients(u32);

impl Ingredients {
    pub(super) fn of(scenario: &Scenario) -> Self {
        let has = |spelling: &&str| templates(scenario).any(|text| text.contains(spelling));
        let used = SPELLINGS.iter().rev().map(|(_, spellings)| spellings.iter().any(has));
        Self(used.fold(0, |set, is_used| set << 1 | u32::from(is_used)))
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The name of each.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let numbered = SPELLINGS.into_iter().enumerate();
        numbered.filter(move |(bit, _)| self.0 >> bit & 1 == 1).map(|(_, (name, _))| name)
    }
}
