//! Guesses from a project's source how long its lists are, and how often each of its values changes.

use std::sync::Arc;

use super::ledger::List;
use crate::changes::Motion;
use crate::workspace::ComponentFile;

/// The length of a list of data, that of each further one inside it, and that of one which the user can search.
const ROWS: f64 = 20.0;
const INNER_ROWS: f64 = 5.0;
const SEARCHED_ROWS: f64 = 100.0;

/// The file that is measured and its real children. A bare template has none.
#[derive(Clone, Copy)]
pub(super) struct Habits<'f>(pub &'f [Arc<ComponentFile>]);

impl Habits<'_> {
    /// How many rows in an app each row of these invented lists stands for.
    pub fn rows(self, lists: &[List]) -> f64 {
        let lengths = lists.iter().filter_map(|list| Some((list, self.length(list)?))).enumerate();
        let factors = lengths.map(|(depth, (list, length))| if depth == 0 { length } else { INNER_ROWS } / list.rows as f64);
        factors.map(|it| it.max(1.0)).product()
    }

    /// A list that is written out has only the length that was measured.
    fn length(self, list: &List) -> Option<f64> {
        let Some(file) = self.0.get(list.location.template as usize) else {
            return (!list.is_constant).then_some(ROWS);
        };
        let (name, activity) =
            (file.list_at(list.location)?.source.first()?, &file.summary.activity);
        let is_search = |it: &str| {
            file.structure.models.contains(it)
                && ["search", "query", "keyword", "filter"]
                    .iter()
                    .any(|word| it.to_lowercase().contains(word))
        };
        match () {
            () if list.is_constant => None,
            () if activity.depends_on(name, is_search) => Some(SEARCHED_ROWS),
            () => (!activity.short_lists.contains(name)).then_some(ROWS),
        }
    }

    /// How often the value at `path`, in the state's `key`, makes such a change. A click counts 1.
    pub fn frequency(self, key: &str, path: &str, motion: Motion) -> f64 {
        let Some(file) = self.0.first() else { return 1.0 };
        let activity = &file.summary.activity;
        let is_typed = file.structure.models.contains(key)
            && file.source.text.contains(&format!("=\"{path}\""));
        match motion {
            Motion::Text if is_typed => 3.0,
            Motion::Grows | Motion::Shrinks | Motion::Reorders
                if activity.reordered_lists.contains(path) =>
            {
                1.0
            }
            // An app may as well fetch all the items anew, and then nothing is wasted.
            Motion::Reorders => 0.05,
            Motion::Grows | Motion::Shrinks => 0.1,
            _ if self.is_own(key) && path.matches('.').count() <= 1 => {
                if path == key {
                    1.0
                } else {
                    0.5
                }
            }
            _ if path == key => 0.8,
            _ => 0.1,
        }
    }

    /// Whether the measured file changes `key` itself, as it does on a click or a keystroke.
    pub fn is_own(self, key: &str) -> bool {
        self.0.first().is_some_and(|it| it.summary.activity.written.contains(key))
    }

    /// Whether the script moves the items of the list `name` in this template.
    pub fn is_reordered(self, template: u32, name: &str) -> bool {
        self.0
            .get(template as usize)
            .is_some_and(|it| it.summary.activity.reordered_lists.contains(name))
    }

    /// Whether the measured file's `name` may change with `key`.
    pub fn follows(self, name: &str, key: &str) -> bool {
        self.0.first().is_some_and(|it| it.summary.activity.depends_on(name, |it| it == key))
    }
}
