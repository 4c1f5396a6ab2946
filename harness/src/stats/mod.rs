//! Measures how much work the hints save, and finds the lines that waste some.

mod advice;
mod code;
mod emits;
mod outline;
mod play;
mod trace;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use blocktree_compiler::{Optimizations, Options};
use blocktree_runtime::Bump;
pub use blocktree_runtime::Counters;

pub use self::advice::{Advice, WasteKind};
pub use self::code::NodeCode;
pub use self::emits::{declared_emits, imported_components};
pub use self::outline::{Outline, OutlineNode};
use self::play::Session;
use crate::invent::{Invention, subject_number};
use crate::lanes::{Compiler, Programs};
use crate::origin::Origin;
use crate::{Problem, Scenario, TemplateOptions};

/// Each optimisation that can be switched off, with its name.
pub const OPTIMIZATIONS: [(Optimizations, &str); 5] = [
    (Optimizations::BLOCKS, "blocks"),
    (Optimizations::PATCH_FLAGS, "patch flags"),
    (Optimizations::HOIST_STATIC, "static caching"),
    (Optimizations::CACHE_HANDLERS, "handler caching"),
    (Optimizations::STABLE_SLOTS, "stable slots"),
];

/// The events that each component declares, by its name in PascalCase.
pub type Emits = BTreeMap<String, Vec<String>>;

/// Measures one input after another. It reuses its memory, so keep one for each thread.
#[derive(Default)]
pub struct Meter {
    compiler: Compiler,
    programs: Bump,
    pages: Bump,
    is_brief: bool,
}

/// What was measured on one input.
#[derive(Clone, Debug, Default)]
pub struct Stats {
    /// The work with all hints.
    pub block: Work,
    /// The work with none.
    pub full: Work,
    /// The work without each of the [`OPTIMIZATIONS`] in turn.
    pub without: [Counters; OPTIMIZATIONS.len()],
    /// Each update, in order.
    pub updates: Vec<Update>,
    /// What to rewrite, the greatest waste first.
    pub advice: Vec<Advice>,
    /// The user's templates, by the numbers that locations give them.
    pub outlines: Vec<Outline>,
}

/// The work of one lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    /// The counts, summed over the updates, without the mount.
    pub counters: Counters,
    /// The time to mount.
    pub mount: Duration,
    /// The time for all updates.
    pub update: Duration,
}

/// One change of state.
#[derive(Clone, Debug)]
pub struct Update {
    /// The paths in the state that change, such as `rows[0].label`.
    pub paths: Vec<String>,
    /// The change, as a clause.
    pub change: String,
    /// Its work with all hints.
    pub block: Counters,
    /// Its work with none.
    pub full: Counters,
    /// What became of each node of each outline, in their order.
    pub statuses: Vec<NodeStatus>,
}

/// What one update did with a vnode. Of several rendered copies, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NodeStatus {
    /// It is not on the page.
    Absent,
    /// The renderer did not look at it.
    Skipped,
    /// It was compared, and had not changed.
    Visited,
    /// It was changed or mounted.
    Changed,
    /// It took the place of a vnode that differs, and the DOM was not touched.
    Stale,
}

/// The share of the full lane's visits that the block lane does not make.
pub fn share_skipped(block: Counters, full: Counters) -> f64 {
    if full.visited == 0 { 0.0 } else { 1.0 - block.visited as f64 / full.visited as f64 }
}

impl Stats {
    /// See [`share_skipped`].
    pub fn skipped(&self) -> f64 {
        share_skipped(self.block.counters, self.full.counters)
    }
}

impl std::ops::AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        self.counters += more.counters;
        self.mount += more.mount;
        self.update += more.update;
    }
}

impl Meter {
    /// Compiles with `options`.
    pub fn new(options: Options) -> Self {
        let mut meter = Self::default();
        meter.compiler.options = options;
        meter
    }

    /// See [`Checker::set_template_options`](crate::Checker::set_template_options).
    pub fn set_template_options(&mut self, options: Option<Arc<TemplateOptions>>) {
        self.compiler.template_options = options;
    }

    /// See [`Checker::with_sound_code`](crate::Checker::with_sound_code).
    pub fn set_sound_code(&mut self, is_sound: bool) {
        self.compiler.is_sound = is_sound;
    }

    /// Leaves [`Stats::without`] at zero and times each lane only once, which saves over half of the work.
    #[must_use]
    pub fn brief(self) -> Self {
        Self { is_brief: true, ..self }
    }

    /// Measures a scenario's own updates.
    ///
    /// # Errors
    ///
    /// What keeps the scenario from being played to its end.
    pub fn measure(&mut self, scenario: &Scenario) -> Result<Stats, Vec<Problem>> {
        let outlines = scenario.units().map(|unit| {
            Outline::new(
                scenario.component_name(unit.number),
                unit.template,
                unit.is_ts,
                &unit.options(&self.compiler.block_options()),
            )
        });
        let mut session = Session::new(outlines.collect(), self.is_brief);
        session.play(
            &mut Programs::new(&mut self.compiler, &mut self.programs),
            &mut self.pages,
            scenario,
            Origin::Given,
        )?;
        Ok(session.finish(|_| true))
    }

    /// Measures invented updates. A component that `emits` lacks is taken to declare no event.
    ///
    /// # Errors
    ///
    /// The template does not compile, or cannot be simulated.
    pub fn measure_template(
        &mut self,
        template: &str,
        is_ts: bool,
        emits: &Emits,
    ) -> Result<Stats, Vec<Problem>> {
        let options = self.compiler.template_options.clone().unwrap_or_default();
        let options = options.over(self.compiler.block_options());
        let outline = Outline::new(None, template, is_ts, &options);
        let mut session = Session::new(vec![outline], self.is_brief);
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let invention = Invention::new(&mut programs, template, is_ts)?;
        for mut scenario in invention.everyday_scenarios() {
            invention.supply_targets(&mut scenario, &mut programs, &mut self.pages);
            for (name, stand_in) in &mut scenario.components {
                stand_in.emits = emits.get(name).cloned().unwrap_or_default();
            }
            let origin = Origin::Invented { subject: subject_number(&scenario) };
            session.play(&mut programs, &mut self.pages, &scenario, origin)?;
        }
        Ok(session.finish(|component| emits.contains_key(component)))
    }
}
