//! Shrinks a scenario by trying one edit after another.

use proptest::strategy::ValueTree;

use super::edit::{Edit, Size, edits};
use crate::Scenario;

/// Offers ever smaller scenarios, until no single edit of the smallest failing one fails too.
///
/// Unlike proptest's own trees, it can lift a child into its parent's place, and it goes round again after a success.
#[derive(Debug)]
pub struct Reducer {
    /// The smallest scenario that is known to fail.
    best: Scenario,
    candidate: Option<Scenario>,
    /// The edits of `best`, with its size, once shrinking has begun.
    edits: Option<(Vec<Edit>, Size)>,
    /// The position of the edit that made the candidate. After a success the next edit mostly has the same one.
    position: usize,
    untried: usize,
}

impl Reducer {
    /// Starts from a scenario that has at least one state.
    pub fn new(scenario: Scenario) -> Self {
        Self { best: scenario, candidate: None, edits: None, position: 0, untried: 0 }
    }

    /// The smallest scenario that is reached through candidates of which `fails` holds.
    pub fn reduce(mut self, mut fails: impl FnMut(&Scenario) -> bool) -> Scenario {
        self.simplify();
        while let Some(candidate) = &self.candidate {
            if fails(candidate) {
                self.simplify()
            } else {
                self.complicate()
            };
        }
        self.best
    }

    fn offer_next(&mut self) -> bool {
        let Some((edits, size)) = &self.edits else { return false };
        while self.untried > 0 {
            self.untried -= 1;
            self.position %= edits.len();
            let candidate = edits[self.position].apply(&self.best);
            if Size::of(&candidate) < *size {
                self.candidate = Some(candidate);
                return true;
            }
            self.position += 1;
        }
        false
    }
}

impl ValueTree for Reducer {
    type Value = Scenario;

    fn current(&self) -> Scenario {
        self.candidate.as_ref().unwrap_or(&self.best).clone()
    }

    /// The current scenario fails.
    fn simplify(&mut self) -> bool {
        if let Some(candidate) = self.candidate.take() {
            self.best = candidate;
            self.edits = None;
        }
        if self.edits.is_none() {
            let edits = edits(&self.best);
            self.untried = edits.len();
            self.edits = Some((edits, Size::of(&self.best)));
        }
        self.offer_next()
    }

    /// The current scenario does not fail.
    fn complicate(&mut self) -> bool {
        let had_candidate = self.candidate.take().is_some();
        self.position += 1;
        self.offer_next() || had_candidate
    }
}
