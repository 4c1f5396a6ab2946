//! Measures a scenario, a bare template, or a component with its real children.

use std::borrow::Cow;
use std::sync::Arc;

use blocktree_compiler::Options;
use blocktree_runtime::Bump;

use super::adviser::Adviser;
use super::play::{Played, Session, Stage, Stop};
use super::{Outline, Stats};
use crate::check::ComponentTree;
use crate::invent::{Invention, Member, SUBJECT, subject_number};
use crate::lanes::{Compiler, Programs, Unit};
use crate::origin::Origin;
use crate::scenario::IN_SCRIPT;
use crate::workspace::{ComponentFile, Workspace};
use crate::{Location, Problem, Scenario, TemplateOptions};

/// How often a component is measured again without a child or a declaration that fails, before it is measured alone.
const MAX_ATTEMPTS: usize = 12;

/// Measures one input after another. It reuses its memory, so keep one for each thread.
#[derive(Default)]
pub struct Meter {
    pub(crate) workspace: Arc<Workspace>,
    compiler: Compiler,
    programs: Bump,
    pages: Bump,
    is_brief: bool,
}

impl Meter {
    /// Compiles with `options`.
    pub fn new(options: Options) -> Self {
        let mut meter = Self::default();
        meter.compiler.options = options;
        meter
    }

    /// See [`Checker::with_workspace`](crate::Checker::with_workspace).
    #[must_use]
    pub fn with_workspace(self, workspace: Arc<Workspace>) -> Self {
        Self { workspace, ..self }
    }

    /// See [`Checker::set_template_options`](crate::Checker::set_template_options).
    pub fn set_template_options(&mut self, options: Option<Arc<TemplateOptions>>) {
        self.compiler.template_options = options;
    }

    /// See [`Checker::with_sound_code`](crate::Checker::with_sound_code).
    pub fn set_sound_code(&mut self, is_sound: bool) {
        self.compiler.is_sound = is_sound;
    }

    /// Leaves [`Stats::without`] at zero, times each lane only once and gives no advice, which saves most of the work.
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
        let options = self.compiler.block_options();
        let outline = |it: Unit<'_>| {
            Outline::new(
                scenario.component_name(it.number),
                it.template,
                it.is_ts,
                &it.options(&options),
            )
        };
        let mut session = Session::new(scenario.units().map(outline).collect(), self.is_brief);
        let programs = &mut Programs::new(&mut self.compiler, &mut self.programs);
        let mut stage = Stage { programs, arena: &mut self.pages };
        let users = scenario.units().map(|it| Some(it.number)).collect();
        let played = Played { scenario: Cow::Borrowed(scenario), origin: Origin::Given, users };
        session.measure(&mut stage, &played).map_err(|stop| problems(stop, &played))?;
        session.keep(played);
        Ok(finish(session, &mut stage, &options, None, self.is_brief))
    }

    /// Measures invented updates of a template, among stand-ins.
    ///
    /// # Errors
    ///
    /// The template does not compile, or cannot be simulated.
    pub fn measure_template(&mut self, template: &str, is_ts: bool) -> Result<Stats, Vec<Problem>> {
        let member = Member::bare(template, self.compiler.template_options.clone());
        self.measure_members(&[Member { name: SUBJECT, ..member }], &[], is_ts)
    }

    /// Measures invented updates of a file, with its real children. Their numbers are those of [`Stats::files`].
    pub(crate) fn measure_component(
        &mut self,
        file: &Arc<ComponentFile>,
        is_ts: bool,
    ) -> Result<Stats, Vec<Problem>> {
        let (workspace, options) = (self.workspace.clone(), self.compiler.template_options.clone());
        let mut tree =
            ComponentTree::whole(file.clone(), &|path| workspace.component(path, options.as_ref()));
        for attempt in 1.. {
            let (names, scripts) = (tree.names(), tree.scripts(|_| false));
            let problems = match self.measure_members(
                &tree.members(&names, &scripts),
                &tree.files,
                is_ts || tree.is_ts(),
            ) {
                Ok(stats) => return Ok(stats),
                Err(problems) => problems,
            };
            let place = problems.first().and_then(|it| it.location);
            let has_given_up = place
                .is_some_and(|it| tree.give_up((it.template & !IN_SCRIPT) as usize, it, &scripts));
            if names.len() > 1 && (!has_given_up || attempt >= MAX_ATTEMPTS) {
                tree = ComponentTree::alone(file.clone());
            } else if !has_given_up {
                return Err(problems);
            }
        }
        unreachable!("each attempt leaves out something more")
    }

    /// The locations of problems and of advice count the members from 0.
    fn measure_members(
        &mut self,
        members: &[Member<'_>],
        files: &[Arc<ComponentFile>],
        is_ts: bool,
    ) -> Result<Stats, Vec<Problem>> {
        let (options, own) = (self.compiler.block_options(), &members[0].component);
        // Inside `setup` the hints are the same, and the code is no function of its own.
        let shown = Options {
            inline: false,
            ..own.options.clone().unwrap_or_default().over(options.clone())
        };
        let mut session =
            Session::new(vec![Outline::new(None, &own.template, is_ts, &shown)], self.is_brief);
        let programs = &mut Programs::new(&mut self.compiler, &mut self.programs);
        let invention = Invention::of(programs, members, is_ts, None)?;
        let mut stage = Stage { programs, arena: &mut self.pages };
        for mut scenario in invention.everyday_scenarios() {
            invention.supply_targets(&mut scenario, stage.programs, stage.arena);
            let subject = subject_number(&scenario);
            let member =
                |name: &str| members.iter().position(|it| it.name == name).map(|it| it as u32);
            let users = [(subject == 0).then_some(0)]
                .into_iter()
                .chain(scenario.components.keys().map(|it| member(it)))
                .collect();
            let mut played = Played {
                scenario: Cow::Owned(scenario),
                origin: Origin::Invented { subject },
                users,
            };
            while let Err(stop) = session.measure(&mut stage, &played) {
                match stop {
                    // A state on which the page throws is left out. A child or a script that throws at once is left out instead.
                    Stop::Failed { step, failure }
                        if failure.is_exception()
                            && (step > 0 || !is_dispensable(failure.location, &played)) =>
                    {
                        played.scenario =
                            Cow::Owned(played.scenario.keep_steps(|other| other != step));
                    }
                    stop => return Err(problems(stop, &played)),
                }
            }
            session.keep(played);
        }
        Ok(finish(session, &mut stage, &options, Some(files), self.is_brief))
    }
}

/// `location` in one of the user's templates or scripts.
fn users(location: Location, played: &Played<'_>) -> Option<Location> {
    let number = (*played.users.get((location.template & !IN_SCRIPT) as usize)?)?;
    Some(Location { template: number | (location.template & IN_SCRIPT), ..location })
}

/// Whether `location` lies in a child or in a script.
fn is_dispensable(location: Option<Location>, played: &Played<'_>) -> bool {
    location.and_then(|it| users(it, played)).is_some_and(|it| it.template != 0)
}

fn problems(stop: Stop, played: &Played<'_>) -> Vec<Problem> {
    let all = match stop {
        Stop::Problems(problems) => problems,
        Stop::Failed { failure, .. } => vec![failure.into()],
    };
    let place = |problem: Problem| match played.origin {
        Origin::Given | Origin::Explored => Origin::Given.problem(problem, &played.scenario),
        Origin::Invented { .. } => {
            Problem { location: problem.location.and_then(|it| users(it, played)), ..problem }
        }
    };
    all.into_iter().map(place).collect()
}

/// `files` is given if the states were invented.
fn finish(
    session: Session<'_>,
    stage: &mut Stage<'_, '_>,
    options: &Options,
    files: Option<&[Arc<ComponentFile>]>,
    is_brief: bool,
) -> Stats {
    let Session { stats, played, wasteful, .. } = session;
    let (is_invented, files) = (files.is_some(), files.unwrap_or_default());
    let adviser = Adviser { played: &played, updates: &stats.updates, files, options, is_invented };
    let advice = if is_brief { Vec::new() } else { adviser.advise(&wasteful, stage) };
    Stats {
        advice,
        files: files.iter().map(|it| (it.source.clone(), it.template.start)).collect(),
        ..stats
    }
}
