//! Invents scenarios for a bare template.
//!
//! 1. [`infer`] walks the template's program, and notes how each [`place`] in the state is used, and under which
//!    [`condition`]s.
//! 2. [`variants`] gives each place a few plausible values.
//! 3. A [`tour`] brings each branch on screen, and there changes one place at a time. [`plan`] cuts it into episodes.
//! 4. [`values`] writes each step as JSON, and [`stand_ins`] supplies the components around the template,
//!    and [`targets`] the elements that its Teleports look for.

mod condition;
mod infer;
mod place;
mod plan;
mod stand_ins;
mod targets;
mod tour;
mod values;
mod variants;

use self::infer::Usage;
use self::plan::Episode;
use self::stand_ins::Surroundings;
pub(crate) use self::stand_ins::{component_name, subject_number};
use self::tour::Purpose;
use self::values::World;
use self::variants::Variants;
use crate::lanes::{Programs, Unit};
use crate::{Lane, Problem, Scenario};

/// What is known about one template.
pub(crate) struct Invention<'p> {
    usage: Usage<'p>,
    variants: Variants,
    surroundings: Surroundings,
    size: usize,
}

impl<'p> Invention<'p> {
    pub fn new(
        programs: &mut Programs<'p>,
        template: &str,
        is_ts: bool,
    ) -> Result<Self, Vec<Problem>> {
        let options = programs.template_options();
        let unit = Unit { number: 0, template, render: None, options: options.as_ref(), is_ts };
        let program = programs.compile(unit, Lane::Full.optimizations())?;
        let usage = infer::infer(programs.arena, program);
        let variants = Variants::new(&usage.places, &usage.requirements);
        let surroundings = Surroundings::new(&usage, unit);
        Ok(Self { usage, variants, surroundings, size: template.len() })
    }

    /// The scenarios to play. Only the last few depend on `seed`.
    pub fn scenarios(&self, seed: u64) -> impl Iterator<Item = Scenario> {
        plan::episodes(&self.usage, &self.variants, self.size, seed)
            .into_iter()
            .map(|episode| self.scenario(&episode))
    }

    /// The scenarios in which one thing changes at a time, under a parent that stays as it is.
    pub fn everyday_scenarios(&self) -> impl Iterator<Item = Scenario> {
        plan::tour_episodes(&self.usage, &self.variants, self.size, Purpose::Everyday)
            .0
            .into_iter()
            .map(|episode| self.scenario(&episode))
    }

    fn scenario(&self, episode: &Episode) -> Scenario {
        let mut world = World::new(&self.usage.places, &self.variants);
        episode.steps.iter().for_each(|changes| world.advance(changes));
        let fixed_slots = (!episode.slots_vary).then(|| world.given_slots());
        let mut states = world.states;
        if fixed_slots.is_some() {
            states.iter_mut().for_each(|state| drop(state.shift_remove(place::GIVEN_SLOTS)));
        }
        if episode.unmounts {
            states[0].insert(place::MOUNTED.into(), true.into());
            states.push([(place::MOUNTED.into(), false.into())].into_iter().collect());
        }
        Scenario { states, ..self.surroundings.scenario(fixed_slots.as_deref(), episode.unmounts) }
    }
}
