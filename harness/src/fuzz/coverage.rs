//! What a campaign has reached.

use blocktree_runtime::PatchPaths;

use super::FeatureSet;
use super::grammar::{Features, GRAMMAR};

/// The renderer's paths that cases took, and the pairs of features that they held.
#[derive(Clone, Debug)]
pub struct Coverage {
    paths: PatchPaths,
    /// For each feature, those that have been in one case with it.
    partners: Vec<Features>,
    allowed: Features,
}

impl Default for Coverage {
    fn default() -> Self {
        Self::new(FeatureSet::default())
    }
}

impl Coverage {
    pub(super) fn new(allowed: FeatureSet) -> Self {
        Self {
            paths: PatchPaths::empty(),
            partners: vec![0; GRAMMAR.features.len()],
            allowed: allowed.0,
        }
    }
    pub(super) fn add(&mut self, features: Features, paths: PatchPaths) {
        self.paths |= paths;
        let held = self
            .partners
            .iter_mut()
            .enumerate()
            .filter(|&(feature, _)| features >> feature & 1 == 1);
        held.for_each(|(_, partners)| *partners |= features);
    }

    /// Each of the renderer's paths by name, and whether a case took it.
    pub fn paths(&self) -> impl Iterator<Item = (String, bool)> {
        let name = |constant: &str| constant.to_lowercase().replace('_', "-");
        PatchPaths::all()
            .iter_names()
            .map(move |(constant, path)| (name(constant), self.paths.contains(path)))
    }

    /// Each pair of features, as `a + b`, and whether a case held both.
    pub fn pairs(&self) -> impl Iterator<Item = (String, bool)> {
        let pairs = (0..self.partners.len())
            .flat_map(|second| (0..second).map(move |first| (first, second)));
        let is_allowed = |feature: usize| self.allowed >> feature & 1 == 1;
        pairs.filter(move |&(first, second)| is_allowed(first) && is_allowed(second)).map(
            |(first, second)| {
                let name = format!("{} + {}", GRAMMAR.features[first], GRAMMAR.features[second]);
                (name, self.partners[first] >> second & 1 == 1)
            },
        )
    }
}
