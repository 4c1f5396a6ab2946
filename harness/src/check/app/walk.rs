//! Performs each action that an app offers, a few times.

use blocktree_runtime::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::{Action, Step, search_text};
use super::session::{MAX_STEPS, Outcome, Session};
use crate::Cause;

/// How often a walk performs one action: on two rows, in two rounds.
const MAX_TURNS: usize = 4;

/// How a walk picks its actions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Forward,
    Backward,
    /// Forward, and it also changes inputs.
    WithChanges,
}

/// A sign of a fault, after this many steps of a walk.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub cause: Cause,
    pub location: Location,
    pub steps: usize,
}

/// One way through an app.
pub(super) struct Walk<'w> {
    order: Order,
    changes: usize,
    /// The name of the component under check.
    subject: String,
    /// The actions that cannot be simulated.
    banned: &'w mut FxHashSet<Action>,
    /// For each action, how often it has been performed, and when it first came up.
    turns: FxHashMap<Action, (usize, usize)>,
    /// Those that did anything.
    pub steps: Vec<Step>,
    pub sightings: Vec<Sighting>,
    pub count: usize,
}

impl<'w> Walk<'w> {
    pub fn new(
        order: Order,
        changes: usize,
        subject: String,
        banned: &'w mut FxHashSet<Action>,
    ) -> Self {
        let (turns, steps, sightings) = Default::default();
        Self { order, changes, subject, banned, turns, steps, sightings, count: 0 }
    }

    /// Tells whether it has reached its end. Otherwise it needs a new page.
    pub fn go_on(&mut self, session: &mut Session<'_>) -> bool {
        if self.count == 0 {
            self.note_incidents(session);
        }
        if session.replay(&self.steps).is_none() {
            return true;
        }
        while self.count < MAX_STEPS
            && let Some(step) = self.next_step(session)
        {
            self.count += 1;
            let offer = session.offers.iter().find(|it| it.action == step.action);
            let (is_unheard, enters) =
                offer.map_or((true, false), |it| (it.is_unheard, it.enters(&session.page)));
            let idle_turns = if step.row == 0 && offer.is_some_and(|it| it.is_in_rows()) {
                0
            } else {
                MAX_TURNS
            };
            match session.play(&step) {
                Outcome::Played { has_effect, .. } if has_effect || is_unheard => {
                    // What neither reaches the subject nor fills a control is not worth a second time.
                    if !enters && !session.has_rendered(&self.subject) {
                        self.turns
                            .entry(step.action.clone())
                            .and_modify(|(turns, _)| *turns = idle_turns.max(*turns));
                    }
                    self.steps.push(step);
                    self.note_incidents(session);
                }
                Outcome::NotOffered => {}
                Outcome::Played { .. } if !enters => {
                    // It is not tried again in this round.
                    self.turns
                        .entry(step.action)
                        .and_modify(|(turns, _)| *turns = turns.next_multiple_of(2));
                }
                // What was entered would reach the state through code that is not read.
                _ => {
                    self.banned.insert(step.action);
                    return false;
                }
            }
        }
        true
    }

    fn note_incidents(&mut self, session: &Session<'_>) {
        let steps = self.steps.len();
        self.sightings.extend(session.incidents().map(|(cause, location)| Sighting {
            cause,
            location,
            steps,
        }));
    }

    /// What has come up last goes first, so that a dialog is tried while it is open.
    fn next_step(&mut self, session: &Session<'_>) -> Option<Step> {
        let changes = Vec::from_iter(
            (0..self.changes).filter(|_| self.order == Order::WithChanges).map(Action::Change),
        );
        let all = changes.iter().chain(session.offers.iter().map(|it| &it.action));
        let ranked = all.enumerate().filter(|(_, it)| !self.banned.contains(it)).filter_map(
            |(position, action)| {
                // An input changes once, after the first round has opened whatever shows it.
                let first_turn =
                    if matches!(action, Action::Change(_)) { MAX_TURNS - 1 } else { 0 };
                let &mut (turns, since) =
                    self.turns.entry(action.clone()).or_insert((first_turn, self.count));
                let position =
                    if self.order == Order::Backward { usize::MAX - position } else { position };
                (turns < MAX_TURNS).then_some((
                    (turns / 2, turns.is_multiple_of(2), std::cmp::Reverse(since), position),
                    action,
                    turns,
                ))
            },
        );
        let (_, action, turn) = ranked.min_by_key(|it| it.0)?;
        self.turns.entry(action.clone()).and_modify(|(turns, _)| *turns += 1);
        let found =
            || search_text(&session.page, turn / 2 + usize::from(self.order == Order::Backward));
        let is_typed =
            matches!(action, Action::Event { kind, .. } if kind == "input" || kind == "change");
        let text = match (self.order, turn % 2) {
            _ if !is_typed => String::new(),
            (_, 0) => found().unwrap_or_else(|| format!("text {}", self.count)),
            (Order::Forward, _) => format!("note {}", self.count),
            _ => String::new(),
        };
        Some(Step { action: action.clone(), row: turn % 2, text })
    }
}
