//! Turns the waste of each row into one piece of advice: tries its rewrites, and judges whether the best is worth it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use blocktree_compiler::ast::{DirectiveKind, ElementKind, Root};
use blocktree_compiler::{Arena, Options, Span};
use blocktree_runtime::Counters;

use super::culprit::{Culprit, free_names, path_to, row_of};
use super::habits::Habits;
use super::ledger::{Entry, List};
use super::play::{Played, Stage, WastefulUpdate};
use super::rewrite::{Rewrite, names_in_row};
use super::waste::weight;
use super::{Advice, Update, WasteKind};

use crate::workspace::ComponentFile;
use crate::{Location, Scenario};

/// The least saving that is worth a change to a line or two of a list, to other lines, and a new component.
const WORTH_AN_EDIT: [u64; 2] = [200, 1000];
const WORTH_A_COMPONENT: u64 = 4000;
/// The most rows of one input whose rewrites are played, and the most updates of each.
const MAX_ROWS: usize = 24;
const MAX_UPDATES: usize = 3;
/// The most reasons that one message underlines.
const MAX_REASONS: usize = 3;

/// What is known about one input.
pub(super) struct Adviser<'s> {
    pub played: &'s [Played<'s>],
    pub updates: &'s [Update],
    /// The file of each of the user's templates, if they come from a project.
    pub files: &'s [Arc<ComponentFile>],
    pub options: &'s Options,
    pub is_invented: bool,
}

/// The user's templates, by their numbers.
type Roots<'a> = BTreeMap<u32, Root<'a>>;

/// The waste of one update in one row.
struct Case<'t, 'a> {
    update: &'t WastefulUpdate,
    /// The costliest first.
    culprits: Vec<(Culprit<'t, 'a>, &'t Entry)>,
    /// What a count in this update stands for in an app.
    scale: f64,
}

impl Case<'_, '_> {
    /// An entry with several reasons counts once.
    fn cost(&self) -> Counters {
        let entries = BTreeMap::from_iter(
            self.culprits.iter().map(|(it, entry)| (it.element().span.start, entry.cost)),
        );
        entries
            .into_values()
            .fold(Counters::default(), |all, more| all.zip(more, u64::saturating_add))
    }

    fn estimate(&self) -> u64 {
        (weight(self.cost()) as f64 * self.scale) as u64
    }
}

impl<'s> Adviser<'s> {
    /// The advice, with the greatest saving first.
    pub fn advise(&self, wasteful: &[WastefulUpdate], stage: &mut Stage<'_, '_>) -> Vec<Advice> {
        let mut units = BTreeMap::new();
        for (played, place, entry) in wasteful.iter().flat_map(|it| {
            it.entries.iter().map(|(place, entry)| (&self.played[it.played], place, entry))
        }) {
            for template in
                entry.lists.iter().map(|it| it.location.template).chain([place.template])
            {
                let unit = played
                    .number_of(template)
                    .and_then(|it| played.scenario.units().nth(it as usize));
                units.extend(unit.map(|it| (template, it)));
            }
        }
        let options = Vec::from_iter(units.values().map(|it| it.options(self.options)));
        let arena = Arena::new();
        let roots =
            Roots::from_iter(units.iter().zip(&options).map(|((&number, unit), options)| {
                (number, blocktree_compiler::parse(&arena, unit.template, options))
            }));
        let mut rows = BTreeMap::<(u32, u32), Vec<Case<'_, '_>>>::new();
        for update in wasteful {
            for (place, entry) in &update.entries {
                // What a child wastes by itself is told with its own file.
                let is_ours = !self.is_invented
                    || place.template == 0
                    || entry.lists.iter().any(|it| it.location.template == 0);
                let path = roots
                    .get(&place.template)
                    .and_then(|root| path_to(&root.children, place.start));
                let Some(path) = path.filter(|_| is_ours) else { continue };
                let cases = rows
                    .entry((place.template, row_of(&path).last().map_or(0, |it| it.span.start)))
                    .or_default();
                if cases.last().is_none_or(|it| it.update.index != update.index) {
                    cases.push(Case { update, culprits: Vec::new(), scale: 0.0 });
                }
                let case = cases.last_mut().expect("there is one now");
                // A reason that holds for only a few of the copies is not worth a word.
                let common = entry
                    .reasons
                    .iter()
                    .filter(|&(_, copies)| entry.reasons.values().all(|it| 2 * copies >= *it));
                let culprits =
                    common.filter_map(|((kind, prop), _)| Culprit::new(*kind, prop, path.clone()));
                case.culprits.extend(culprits.map(|it| (it, entry)));
            }
        }
        for (&(template, _), cases) in &mut rows {
            cases.retain(|it| !it.culprits.is_empty());
            for case in cases.iter_mut() {
                case.culprits.sort_by_key(|(it, entry)| {
                    (Reverse(weight(entry.cost)), it.is_constant(), it.kind)
                });
                case.scale = self.scale(case);
            }
            cases.retain(|it| !self.is_doubtful(it, template, &roots));
            cases.sort_by_cached_key(|it| Reverse(it.estimate()));
        }
        let mut rows = Vec::from_iter(rows.iter().filter(|(_, cases)| !cases.is_empty()));
        rows.sort_by_cached_key(|(_, cases)| Reverse(cases[0].estimate()));
        let mut advice = Vec::from_iter(rows.into_iter().take(MAX_ROWS).filter_map(
            |(&(template, _), cases)| {
                let mut triggers = BTreeSet::new();
                let distinct =
                    cases.iter().filter(|it| triggers.insert(&it.update.key)).take(MAX_UPDATES);
                let best = distinct
                    .filter_map(|case| self.try_rewrites(case, template, &roots, stage))
                    .min_by_key(|it| (it.is_minor, Reverse(it.saving)))?;
                let waste = cases
                    .iter()
                    .fold(Counters::default(), |all, it| all.zip(it.cost(), u64::saturating_add));
                Some(Advice { waste, ..best })
            },
        ));
        advice.sort_by_key(|it| (it.is_minor, Reverse(it.saving)));
        advice
    }

    fn scale(&self, case: &Case<'_, '_>) -> f64 {
        if !self.is_invented {
            return 1.0;
        }
        let (habits, WastefulUpdate { key, motion, index, .. }) = (Habits(self.files), case.update);
        let path = self.updates[*index].paths.first().unwrap_or(key);
        habits.rows(&case.culprits[0].1.lists) * habits.frequency(key, path, *motion)
    }

    /// Whether the row shows an invented value that would really have changed too, so that its work may be needed.
    fn is_doubtful<'a>(&self, case: &Case<'_, 'a>, template: u32, roots: &Roots<'a>) -> bool {
        let (played, (culprit, entry)) = (&self.played[case.update.played], &case.culprits[0]);
        let script =
            played.number_of(0).and_then(|it| played.scenario.units().nth(it as usize)?.script);
        let is_invented = |name: &str| {
            script.into_iter().flat_map(str::lines).all(|it| it.split(' ').next() != Some(name))
        };
        let own_list = entry.lists.iter().find(|it| it.location.template == 0);
        let path = match template {
            0 => Some(row_of(&culprit.path).to_vec()),
            _ => own_list.and_then(|it| path_to(&roots.get(&0)?.children, it.location.start)),
        };
        let mut names = path.iter().flat_map(|it| names_in_row(it));
        names.any(|name| is_invented(name) && Habits(self.files).follows(name, &case.update.key))
    }

    fn try_rewrites(
        &self,
        case: &Case<'_, '_>,
        template: u32,
        roots: &Roots<'_>,
        stage: &mut Stage<'_, '_>,
    ) -> Option<Advice> {
        let (update, played) = (case.update, &self.played[case.update.played]);
        let is_live = played.scenario.is_live();
        let scenario = played
            .scenario
            .keep_steps(|step| step <= update.step && (is_live || step + 1 >= update.step));
        let number = played.number_of(template)?;
        let (before, pages) = stage.replay(&scenario, played.origin)?;
        let mut measure = |rewrite: Rewrite<'_>| {
            let help = rewrite.steps.join("; ");
            let (after, same) = stage.replay(&rewrite.finish(), played.origin)?;
            let saved =
                weight(before).checked_sub(weight(after)).filter(|&it| it > 0 && same == pages)?;
            Some((saved, after, help))
        };

        let mut rewrite = Rewrite::new(&scenario, number);
        let source_of = |name: &str| self.source_of(played, &scenario, name);
        let mended =
            Vec::from_iter(case.culprits.iter().filter(|(it, _)| rewrite.mend(it, source_of)));
        let edited = (!mended.is_empty()).then(|| measure(rewrite)).flatten();

        let mut rewrite = Rewrite::new(&scenario, number);
        let has_bad_key = case.culprits.iter().any(|(it, _)| it.kind.is_key());
        let extracted = rewrite
            .extract(row_of(&case.culprits[0].0.path), has_bad_key)
            .and_then(|()| measure(rewrite));

        // An edit is preferred if it gets half as far.
        let is_edit = edited
            .as_ref()
            .is_some_and(|(saved, ..)| extracted.as_ref().is_none_or(|it| 2 * saved >= it.0));
        let (saved, after, help) = if is_edit { edited } else { extracted }?;
        let culprits = if is_edit { mended } else { case.culprits.iter().collect() };
        let (main, entry) = culprits[0];
        let at = |span: Span| Location { template, start: span.start, end: span.end };
        let mut places = Vec::from_iter(
            culprits
                .iter()
                .take(MAX_REASONS)
                .map(|(it, _)| (at(it.span()), it.caption().to_owned())),
        );
        places.extend(
            entry
                .lists
                .iter()
                .filter(|_| !main.kind.is_key())
                .filter_map(|it| Some((loop_of(it, roots)?, "in each row of this list".into()))),
        );
        let memo =
            main.element().directive(DirectiveKind::Memo).filter(|_| !entry.lists.is_empty());
        places.extend(memo.map(|it| {
            (at(it.span), "this compares each row with the one that was in its position".into())
        }));

        let is_unknown = main.element().kind == ElementKind::Component
            && source_of(&Rewrite::new(&scenario, number).child_name(main.element().tag)).is_none();
        let is_unsure = is_unknown
            && matches!(main.kind, WasteKind::UncachedHandler | WasteKind::MergedListeners);
        let list = row_of(&main.path)
            .last()
            .and_then(|it| it.directive(DirectiveKind::For)?.for_expression);
        let saving = (saved as f64 * case.scale) as u64;
        let is_worth = saving
            >= if is_edit {
                WORTH_AN_EDIT[usize::from(entry.lists.is_empty())]
            } else {
                WORTH_A_COMPONENT
            }
            && (is_edit
                || (entry.cost.renders > 0
                    && !is_unsure
                    && Habits(self.files).is_own(&update.key)))
            && (!has_bad_key
                || list.is_some_and(|it| {
                    free_names(it.source)
                        .any(|name| Habits(self.files).is_reordered(template, name))
                }));
        Some(Advice {
            kind: main.kind,
            location: places[0].0,
            places,
            title: main.title(),
            change: self.updates[update.index].change.clone(),
            update: update.index,
            before,
            after,
            rows: entry.lists.iter().map(|it| it.rows).reduce(usize::saturating_mul),
            waste: Counters::default(),
            per_100_rows: entry
                .cost
                .zip(entry.cost, |count, _| (count * 100).div_ceil(entry.copies.max(1))),
            saving,
            is_minor: if self.is_invented { !is_worth } else { !is_edit && entry.lists.is_empty() },
            rewrite: help,
            caveat: is_unsure.then(|| {
                format!(
                    "this depends on `{}`: if it declares `{}` in `emits`, nothing is wasted",
                    main.element().tag,
                    main.event()
                )
            }),
        })
    }

    /// All the text of a component whose events are known.
    fn source_of<'t>(
        &'t self,
        played: &Played<'_>,
        scenario: &'t Scenario,
        name: &str,
    ) -> Option<&'t str> {
        let number = played.users[scenario.components.keys().position(|it| it == name)? + 1]?;
        let Some(file) = self.files.get(number as usize) else {
            return Some(&scenario.components[name].template);
        };
        file.has_all_emits.then_some(&file.source.text)
    }
}

/// The place of a list's `v-for`.
fn loop_of(list: &List, roots: &Roots<'_>) -> Option<Location> {
    let path = path_to(&roots.get(&list.location.template)?.children, list.location.start)?;
    let Span { start, end } = path.last()?.directive(DirectiveKind::For)?.span;
    Some(Location { start, end, ..list.location })
}
