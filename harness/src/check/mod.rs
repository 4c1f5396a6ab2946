//! Plays scenarios in the three lanes, and judges them.

mod app;
mod compare;
mod component;
mod components;
mod diagnose;
mod difference;
mod element;
mod finding;
mod foreign;
mod hints;
mod invented;
mod judge;
mod pairing;
mod report;
mod shorten;
mod siblings;
mod sound;
mod surroundings;

use std::sync::Arc;

use blocktree_compiler::Options;
use blocktree_runtime::Bump;

pub(crate) use self::app::ComponentTree;
pub use self::finding::{Blame, Finding};
use self::judge::judge;
pub use self::report::{Report, Unchecked, Verdict};
use crate::lanes::{CheckedPage, Compiler, Programs};
use crate::origin::Origin;
use crate::player::Stage;
use crate::state::whole_states;
use crate::workspace::Workspace;
use crate::{ExternalCompiler, Lane, Problem, Scenario, Tamper, TemplateOptions};

/// Checks one input after another. It reuses its memory, so keep one for each thread.
#[derive(Default)]
pub struct Checker {
    compiler: Compiler,
    external: Option<ExternalCompiler>,
    pub(crate) workspace: Arc<Workspace>,
    seed: u64,
    stops_at_first: bool,
    programs: Bump,
    pages: Bump,
}

impl Checker {
    /// Compiles with `options`, plugins included. The full and fresh lanes switch their optimisations off.
    #[must_use]
    pub fn with_options(mut self, options: Options) -> Self {
        self.compiler.options = options;
        self
    }

    /// Reads the bare templates that follow with `options`. Their findings' scenarios hold them, and another compiler
    /// is given them.
    pub fn set_template_options(&mut self, options: Option<Arc<TemplateOptions>>) {
        self.compiler.template_options = options;
    }

    /// Takes the block lane's code from `compiler`, for each of the user's templates that has no `render`.
    #[must_use]
    pub fn with_compiler(mut self, compiler: ExternalCompiler) -> Self {
        self.external = Some(compiler);
        self
    }

    /// Judges the code of the sound compiler, if `is_sound`. By default it is Vue's, whatever the options say.
    #[must_use]
    pub fn with_sound_code(mut self, is_sound: bool) -> Self {
        self.compiler.is_sound = is_sound;
        self
    }

    /// Reads projects through `workspace`, so that the checkers of one run read each file once.
    #[must_use]
    pub fn with_workspace(mut self, workspace: Arc<Workspace>) -> Self {
        self.workspace = workspace;
        self
    }

    /// Invents other states. The default seed is 0.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Invents no more scenarios once one has given a finding.
    #[must_use]
    pub fn stopping_at_first(mut self) -> Self {
        self.stops_at_first = true;
        self
    }

    /// Refuses an update of more vnodes than this, which is sooner than the runtime would.
    #[must_use]
    pub fn with_vnode_limit(mut self, limit: usize) -> Self {
        self.compiler.vnode_limit = Some(limit);
        self
    }

    /// Damages the block lane's IR, to test that a check can fail.
    #[must_use]
    pub fn with_tamper(mut self, tamper: Tamper) -> Self {
        self.compiler.tamper = Some(tamper);
        self
    }

    /// Compares the lanes on the scenario's own states, up to the first difference.
    pub fn check(&mut self, scenario: &Scenario) -> Report {
        let scenario = match self.with_foreign_code(scenario) {
            Ok(scenario) => scenario,
            Err(report) => return *report,
        };
        let mut programs = Programs::new(&mut self.compiler, &mut self.programs);
        let mut report = judge(&mut programs, &mut self.pages, &scenario, Origin::Given).report;
        self.attribute(&mut report, Some(&scenario), |_| Origin::Given);
        self.confirmed(report)
    }

    /// The HTML after each state in one lane, and what stopped the lane if it did not reach the end.
    pub fn run(&mut self, scenario: &Scenario, lane: Lane) -> (Vec<String>, Vec<Problem>) {
        self.play(scenario, lane, Origin::Given)
    }

    fn play(
        &mut self,
        scenario: &Scenario,
        lane: Lane,
        origin: Origin,
    ) -> (Vec<String>, Vec<Problem>) {
        self.pages.reset();
        let arena = &self.pages;
        let app = match Programs::new(&mut self.compiler, &mut self.programs).link(
            arena,
            scenario,
            lane.optimizations(),
        ) {
            Ok(app) => app,
            Err(problems) => return (Vec::new(), problems),
        };
        let mut steps = Vec::new();
        let mut page = lane.page(arena, app, origin, None);
        for state in whole_states(arena, scenario) {
            if lane == Lane::Fresh && !app.is_live {
                page = lane.page(arena, app, origin, None);
            }
            let shown = page.show(state).and_then(|()| {
                if lane != Lane::Fresh || !app.is_live {
                    return Ok(page.dom().page_html());
                }
                let donors = page.components_with_scripts();
                let mut fresh = CheckedPage::new(Stage { arena, app, lane, origin, donors });
                fresh.show(state).map(|()| fresh.dom().page_html())
            });
            match shown {
                Ok(html) => steps.push(html),
                Err(failure) => return (steps, vec![origin.problem(failure, scenario)]),
            }
        }
        (steps, Vec::new())
    }
}
