//! The features that a campaign may be limited to.

use super::grammar::{Features, GRAMMAR};

/// What the generator adds around the grammar's templates. Their bits follow those of the grammar's own.
const OTHERS: [&str; 2] = ["component", "bindings"];

/// It has no name, because it changes every case, and another compiler cannot be given such cases.
const SCRIPTS: Features = 1 << (Features::BITS - 1);

/// Some of the features, and by default all but `bindings`. Elements, text and interpolations need none.
#[derive(Clone, Copy, Debug)]
pub struct FeatureSet(pub(super) Features);

impl Default for FeatureSet {
    fn default() -> Self {
        Self(Self::ALL.0 & !Self::only(&["bindings"]).0)
    }
}

fn in_order_of_bits() -> impl Iterator<Item = (&'static str, u32)> {
    GRAMMAR.features.iter().copied().chain(OTHERS).zip(0..)
}

impl FeatureSet {
    /// Every feature.
    pub const ALL: Self = Self(!SCRIPTS);

    /// The name of every feature, sorted.
    pub fn names() -> Vec<&'static str> {
        let mut names = Vec::from_iter(in_order_of_bits().map(|(name, _)| name));
        names.sort_unstable();
        names
    }

    /// The features that have one of these names.
    pub fn only(names: &[impl AsRef<str>]) -> Self {
        let named =
            in_order_of_bits().filter(|(name, _)| names.iter().any(|it| it.as_ref() == *name));
        Self(named.fold(0, |set, (_, bit)| set | 1 << bit))
    }

    /// The same features, in components that each have a script, and with events among the steps.
    #[must_use]
    pub fn with_scripts(self) -> Self {
        Self(self.0 | SCRIPTS)
    }

    pub(super) fn has_scripts(self) -> bool {
        self.0 & SCRIPTS != 0
    }

    pub(super) fn has(self, name: &str) -> bool {
        self.0 & Self::only(&[name]).0 != 0
    }
}
