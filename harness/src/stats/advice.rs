//! A piece of advice, and its message.

use blocktree_runtime::Counters;

use super::WasteKind;
use crate::Location;
use crate::message::{Label, Message, Severity};

/// An element or a row that wastes work, with a rewrite that was measured to save some.
#[derive(Clone, Debug)]
pub struct Advice {
    /// Why it wastes work. Of several reasons, this is the costliest.
    pub kind: WasteKind,
    /// The place of that reason.
    pub location: Location,
    /// That place, those of the other reasons, and the lists around them, each with a caption.
    pub places: Vec<(Location, String)>,
    /// What happens, as a sentence.
    pub title: String,
    /// The state change that wastes the most, as a clause.
    pub change: String,
    /// The index of that update in [`Stats::updates`](super::Stats::updates).
    pub update: usize,
    /// The work of that update.
    pub before: Counters,
    /// Its work after the rewrite.
    pub after: Counters,
    /// How many rows the lists that multiply the waste had, if there are any.
    pub rows: Option<usize>,
    /// The needless work, summed over all updates.
    pub waste: Counters,
    /// The needless work of that update, scaled to 100 copies of the element.
    pub per_100_rows: Counters,
    /// What the rewrite saves in that update as one number, with lists of an everyday length.
    pub saving: u64,
    /// Whether that is too little, or too unsure, to be worth a developer's time.
    pub is_minor: bool,
    /// The rewrite.
    pub rewrite: String,
    /// What the advice depends on, where the child component is unknown.
    pub caveat: Option<String>,
}

impl Advice {
    /// The advice as a message. `locate` gives the bytes of the file that a location stands for.
    pub fn message(&self, locate: impl Fn(Location) -> Option<Label>) -> Message {
        let rows = self.rows.map_or(String::new(), |rows| format!("with {rows} rows, "));
        let cost = format!("{rows}{}", self.comparison());
        let label = |(place, caption): &(Location, String)| {
            Some(Label { caption: caption.clone(), ..locate(*place)? })
        };
        Message {
            severity: Severity::Warning,
            code: Some(self.kind.name().into()),
            title: self.title.clone(),
            labels: self.places.iter().filter_map(label).collect(),
            notes: [format!("when {}", self.change), cost]
                .into_iter()
                .chain(self.caveat.clone())
                .collect(),
            help: Some(self.rewrite.clone()),
        }
    }

    /// The number by which advice is ranked.
    pub fn weight(&self) -> u64 {
        self.saving
    }

    fn comparison(&self) -> String {
        let (before, after) = (self.before, self.after);
        let counts = [
            ("renders", before.renders, after.renders),
            ("new vnodes", before.created, after.created),
            ("DOM operations", before.dom_ops, after.dom_ops),
            ("compared props", before.props_compared, after.props_compared),
            ("visits", before.visited, after.visited),
        ];
        let changed = counts.iter().filter(|(_, before, after)| before != after).take(3);
        let parts = Vec::from_iter(
            changed.map(|(what, before, after)| format!("{what} from {before} to {after}")),
        );
        format!("the rewrite takes {}", parts.join(", "))
    }
}
