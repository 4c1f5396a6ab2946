//! Plays actions in the block lane alone, which is enough to see where a fault may be at work.

use std::cell::OnceCell;

use blocktree_runtime::{Bump, Location};

use super::CAUSES;
use super::actions::{Offer, Step, offers};
use crate::invent::Start;
use crate::lanes::{CheckedPage, Programs};
use crate::origin::Origin;
use crate::scenario::State;
use crate::state::WholeState;
use crate::{Cause, Lane, Problem, Scenario};

/// The most steps that one page is taken through.
pub(super) const MAX_STEPS: usize = 80;

/// A mounted app.
pub(super) struct Session<'a> {
    pub page: CheckedPage<'a>,
    pub offers: Vec<Offer>,
    start: &'a Start,
    state: WholeState<'a>,
    /// The values of a page borrow from their JSON.
    room: std::slice::Iter<'a, OnceCell<State>>,
}

/// What came of a step.
pub(super) enum Outcome<'a> {
    Played {
        state: &'a State,
        has_effect: bool,
    },
    NotOffered,
    /// The page cannot go on.
    Failed,
}

/// Mounts `scenario`, which has the first state of `start`, and lends it to `work`.
pub(super) fn with_session<T>(
    programs: &mut Programs<'_>,
    arena: &mut Bump,
    (scenario, start): (&Scenario, &Start),
    work: impl FnOnce(&mut Session<'_>) -> T,
) -> Result<T, Problem> {
    arena.reset();
    let (arena, room) = (&*arena, [const { OnceCell::new() }; MAX_STEPS]);
    let app = programs.link(arena, scenario, Lane::Block.optimizations());
    let app = app.map_err(|mut problems| problems.swap_remove(0))?;
    let (mut page, mut state) =
        (Lane::Block.checked_page(arena, app, Origin::Given), WholeState::new(arena));
    page.show(state.assign(&scenario.states[0]))?;
    Ok(work(&mut Session { offers: offers(&page), page, start, state, room: room.iter() }))
}

impl<'a> Session<'a> {
    pub fn play(&mut self, step: &Step) -> Outcome<'a> {
        let state = step.state(&self.page, &self.offers, self.start);
        let Some((state, room)) = state.zip(self.room.next()) else { return Outcome::NotOffered };
        let (state, callbacks) =
            (room.get_or_init(|| state), self.page.registry.callbacks().count());
        if self.page.show(self.state.assign(state)).is_err() {
            return Outcome::Failed;
        }
        let has_written = !self.page.record().writes.is_empty();
        let has_effect = has_written || self.page.registry.callbacks().count() != callbacks;
        if has_effect || !state.contains_key(crate::scenario::EVENT) {
            self.offers = offers(&self.page);
        }
        Outcome::Played { state, has_effect }
    }

    /// Plays those of `steps` that are offered, and gives them with their states.
    pub fn replay(&mut self, steps: &[Step]) -> Option<Vec<(Step, State)>> {
        let mut played = Vec::new();
        for step in steps {
            match self.play(step) {
                Outcome::Played { state, .. } => played.push((step.clone(), state.clone())),
                Outcome::NotOffered => {}
                Outcome::Failed => return None,
            }
        }
        Some(played)
    }

    /// Whether the last step has rendered the component of this name, or one inside it.
    pub fn has_rendered(&self, name: &str) -> bool {
        let mut rendered = self.page.record().rendered.iter();
        rendered.any(|&it| {
            std::iter::successors(Some(it), |it| it.parent())
                .any(|it| it.definition().name() == name)
        })
    }

    /// The faults that may have been at work in the last step.
    pub fn incidents(&self) -> impl Iterator<Item = (Cause, Location)> {
        let recent =
            self.page.listener().0.iter().rev().take_while(|it| it.step == self.page.step());
        recent.filter(|it| CAUSES.contains(&it.cause)).map(|it| (it.cause, it.subject.location))
    }
}
