//! Invents scenarios for a component.
//!
//! 1. [`infer`] walks the template's program, and notes how each [`place`] in the state is used, and under which
//!    [`condition`]s.
//! 2. [`variants`] gives each place a few plausible values, within what is [`declared`].
//! 3. A [`tour`] brings each branch on screen, and there changes each place. Changes in separate [`regions`] share a
//!    step. [`plan`] cuts it into episodes, and [`coverage`] says what those have left out.
//! 4. [`values`] writes each step as JSON, and [`stand_ins`] supplies the components around the template,
//!    and [`targets`] the elements that its Teleports look for.
//!
//! An app that runs its own scripts needs no tour, but only its [`starts`].

mod condition;
mod coverage;
mod declared;
mod infer;
mod place;
mod plan;
mod regions;
mod stand_ins;
mod starts;
mod targets;
mod tour;
mod values;
mod variants;

use std::sync::Arc;

use blocktree_compiler::script::ValueType;
use rustc_hash::FxHashMap;

pub(crate) use self::coverage::Coverage;
use self::infer::Usage;
pub(crate) use self::place::{component_name, payload_key};
use self::plan::{Episode, Plan, Planner};
use self::stand_ins::Surroundings;
pub(crate) use self::stand_ins::{STAND_IN, SUBJECT, subject_number};
pub(crate) use self::starts::Start;

use self::values::World;
use self::variants::Variants;
use crate::lanes::{Programs, Unit};
use crate::scenario::Component;
use crate::{Lane, Problem, Scenario, TemplateOptions};

/// A component that is not invented.
#[derive(Clone, Default)]
pub(crate) struct Member<'m> {
    /// The name by which the scripts of the others declare it. The outermost needs none.
    pub name: &'m str,
    pub component: Component,
    /// The values that its props and its variables can take.
    pub types: Option<&'m FxHashMap<String, ValueType>>,
}

impl Member<'_> {
    /// A template with no script.
    pub fn bare(template: &str, options: Option<Arc<TemplateOptions>>) -> Self {
        let component = Component { template: template.into(), options, ..Component::default() };
        Self { component, ..Self::default() }
    }
}

/// What is known about one template.
pub(crate) struct Invention<'p> {
    usage: Usage<'p>,
    variants: Variants,
    surroundings: Surroundings,
    size: usize,
}

impl<'p> Invention<'p> {
    /// For the first of `members`, with the others as its real descendants. With a `subject` among them, it is for an
    /// app that runs by itself.
    pub fn of(
        programs: &mut Programs<'p>,
        members: &[Member<'_>],
        is_ts: bool,
        subject: Option<usize>,
    ) -> Result<Self, Vec<Problem>> {
        let arena = programs.arena;
        let compiled = members.iter().zip(0..).map(|(Member { name, component, .. }, number)| {
            let unit = Unit {
                number,
                template: &component.template,
                script: component.script.as_deref(),
                render: None,
                options: component.options.as_ref(),
                is_ts,
            };
            let props = component
                .props
                .iter()
                .map(|it| &*arena.alloc_str(&blocktree_compiler::shared::camelize(it)));
            let program = programs.compile(unit, Lane::Full.optimizations())?;
            Ok(infer::Compiled { name: arena.alloc_str(name), props: props.collect(), program })
        });
        let mut usage =
            infer::infer(arena, compiled.collect::<Result<_, Vec<Problem>>>()?, subject);
        let mut types = FxHashMap::default();
        for (position, member) in members.iter().enumerate() {
            let prefix = if position == 0 { String::new() } else { format!("{}.", member.name) };
            types.extend(declared::apply(member, &prefix, &mut usage.places));
        }
        usage.needs_parent |= subject.is_some();
        let variants = Variants::new(&usage.places, &usage.requirements, |place, variants| {
            match types.get(&place) {
                Some(declared) => declared::restrict(&variants, declared, usage.places[place].uses),
                None => variants,
            }
        });
        let surroundings = Surroundings::new(&usage, members, is_ts);
        Ok(Self { usage, variants, surroundings, size: members[0].component.template.len() })
    }

    fn planner(&self) -> Planner<'_, 'p> {
        Planner { usage: &self.usage, variants: &self.variants, template_size: self.size }
    }

    /// What a check plays. Only the last scenarios depend on `seed`.
    pub fn plan(&self, seed: u64) -> Plan {
        self.planner().whole(seed)
    }

    pub fn scenarios(&self, plan: &Plan) -> impl Iterator<Item = Scenario> {
        plan.episodes.iter().map(|episode| self.scenario(episode))
    }

    /// The scenarios in which one thing changes at a time, under a parent that stays as it is.
    pub fn everyday_scenarios(&self) -> impl Iterator<Item = Scenario> {
        self.planner().everyday().episodes.into_iter().map(|episode| self.scenario(&episode))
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
