//! Compiles a scenario for each lane, and sets the lanes up.

use std::rc::Rc;
use std::sync::Arc;

use blocktree_compiler::{Arena, Optimizations, Options, ir};
use blocktree_runtime::program::Program;
use blocktree_runtime::{App, Bump, Component, Observer, lower_setup};
use rustc_hash::FxHashMap;

use crate::faults::Incidents;
use crate::observe::{Memos, ObservedPage};
use crate::origin::Origin;
use crate::player::{Player, Stage};
use crate::scenario::{IN_CODE, IN_SCRIPT};
use crate::{Problem, ProblemKind, Scenario, TemplateOptions};

/// A template is compiled for each lane, so it takes several times the memory that the compiler allows itself.
const MAX_TAGS: usize = 100_000;

/// The root has no name. `memcmp` is slow on the dangling pointer of a plain `""`.
const ROOT_NAME: &str = "root".split_at(0).0;

/// One way to get from state to state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Lane {
    /// The optimised code, patched as Vue does
    #[default]
    Block,
    /// Code with no hints, patched by diffing the whole tree
    Full,
    /// Code with no hints, mounted anew for each state
    Fresh,
}

/// A page whose incidents are recorded.
pub(crate) type CheckedPage<'a> = ObservedPage<'a, Incidents<'a>>;

/// Changes the IR of a template before the block lane runs it.
pub type Tamper = Box<dyn FnMut(&mut ir::Program<'_>) + Send>;

/// Turns templates into programs.
#[derive(Default)]
pub(crate) struct Compiler {
    pub options: Options,
    /// Those of the next bare template. What is invented around it is read without them.
    pub template_options: Option<Arc<TemplateOptions>>,
    /// The block lane runs the sound compiler's code, and not Vue's.
    pub is_sound: bool,
    pub tamper: Option<Tamper>,
    pub vnode_limit: Option<usize>,
    arena: Arena,
}

/// The programs that have been compiled for one input. Its scenarios share most of their templates.
pub(crate) struct Programs<'p> {
    compiler: &'p mut Compiler,
    pub arena: &'p Bump,
    compiled: FxHashMap<Key<'p>, Program<'p>>,
}

/// A unit's options stand apart, since the arena could not drop them.
type Key<'s> = (Unit<'s>, Option<Arc<TemplateOptions>>, Optimizations);

/// A template to compile.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Unit<'s> {
    pub number: u32,
    pub template: &'s str,
    pub script: Option<&'s str>,
    pub render: Option<&'s str>,
    pub options: Option<&'s Arc<TemplateOptions>>,
    pub is_ts: bool,
}

/// The app of a scenario, with how that is to be played.
#[derive(Clone, Copy)]
pub(crate) struct Linked<'a> {
    pub app: &'a App<'a>,
    pub has_scripts: bool,
    /// See [`Scenario::is_live`].
    pub is_live: bool,
    /// See [`Scenario::strict`].
    pub is_strict: bool,
}

impl Unit<'_> {
    /// The options to compile it with.
    pub fn options(self, base: &Options) -> Options {
        let base = Options { is_ts: self.is_ts || base.is_ts, ..base.clone() };
        match self.options {
            Some(options) => options.over(base),
            None => base,
        }
    }
}

impl<'p> Programs<'p> {
    pub fn new(compiler: &'p mut Compiler, arena: &'p mut Bump) -> Self {
        arena.reset();
        Self {
            compiler,
            arena,
            compiled: FxHashMap::with_capacity_and_hasher(14, Default::default()),
        }
    }

    pub fn is_sound(&self) -> bool {
        self.compiler.is_sound
    }

    pub fn compile(
        &mut self,
        unit: Unit<'_>,
        optimizations: Optimizations,
    ) -> Result<Program<'p>, Vec<Problem>> {
        let compiled: &FxHashMap<Key<'_>, Program<'p>> = &self.compiled;
        let key = (Unit { options: None, ..unit }, unit.options.cloned(), optimizations);
        if let Some(&program) = compiled.get(&key) {
            return Ok(program);
        }
        let program = match unit.script {
            Some(script) => {
                let program = self.compile(Unit { script: None, ..unit }, optimizations)?;
                let is_inline = optimizations.is_all() && unit.options.is_some_and(|it| it.inline);
                lower_setup(self.arena, program, script, is_inline, unit.number | IN_SCRIPT)
            }
            None => self.compiler.compile(self.arena, unit, optimizations)?,
        };
        let keep = |text: &str| &*self.arena.alloc_str(text);
        let unit = Unit {
            number: unit.number,
            template: keep(unit.template),
            script: unit.script.map(keep),
            render: unit.render.map(keep),
            options: None,
            is_ts: unit.is_ts,
        };
        self.compiled.insert((unit, key.1, optimizations), program);
        Ok(program)
    }

    /// The app of `scenario`. Only with all optimisations is it the code that ships, `render` included.
    pub fn link<'a>(
        &mut self,
        arena: &'a Bump,
        scenario: &'a Scenario,
        optimizations: Optimizations,
    ) -> Result<Linked<'a>, Vec<Problem>>
    where
        'p: 'a,
    {
        let names =
            |names: &'a [String]| &*arena.alloc_slice_fill_iter(names.iter().map(String::as_str));
        let root = (ROOT_NAME, &scenario.props, &scenario.emits, scenario.inherit_attrs);
        let others = scenario
            .components
            .iter()
            .map(|(name, it)| (name.as_str(), &it.props, &it.emits, it.inherit_attrs));
        let mut components = Vec::with_capacity(scenario.components.len() + 1);
        let mut problems = Vec::new();
        for ((name, props, emits, inherit_attrs), unit) in
            [root].into_iter().chain(others).zip(scenario.units())
        {
            match self.compile(unit, optimizations) {
                Ok(program) => components.push(Component {
                    name,
                    program,
                    props: names(props),
                    emits: names(emits),
                    inherit_attrs: inherit_attrs.unwrap_or(true),
                }),
                Err(more) => problems.extend(more),
            }
        }
        if !problems.is_empty() {
            return Err(problems);
        }
        let state_keys = scenario.states.iter().flat_map(|state| state.keys()).map(String::as_str);
        let app =
            App::new(arena, components[0], &components[1..], state_keys, names(&scenario.targets));
        self.compiler.vnode_limit.inspect(|&limit| app.limit_vnodes(limit));
        let has_scripts = scenario.units().any(|unit| unit.script.is_some());
        Ok(Linked { app, has_scripts, is_live: scenario.is_live(), is_strict: scenario.strict })
    }
}

impl Compiler {
    /// Those of the block lane.
    pub fn block_options(&self) -> Options {
        Options { exact: !self.is_sound, ..self.options.clone() }
    }
    fn compile<'p>(
        &mut self,
        into: &'p Bump,
        unit: Unit<'_>,
        optimizations: Optimizations,
    ) -> Result<Program<'p>, Vec<Problem>> {
        let is_optimized = optimizations.is_all();
        if let Some(code) = unit.render.filter(|_| is_optimized) {
            return Ok(blocktree_runtime::lower_compiled(
                into,
                code,
                unit.is_ts,
                unit.number | IN_CODE,
            ));
        }
        if unit.template.matches('<').nth(MAX_TAGS).is_some() {
            let message = format!("over the limit of {MAX_TAGS} tags in a template");
            return Err(vec![Problem {
                kind: ProblemKind::Limit,
                message,
                hint: None,
                location: None,
            }]);
        }
        self.arena.reset();
        let options = Options {
            optimizations: optimizations & self.options.optimizations,
            exact: !self.is_sound || optimizations.is_empty(),
            ..unit.options(&self.options)
        };
        let root = blocktree_compiler::parse(&self.arena, unit.template, &options);
        let mut ir = blocktree_compiler::transform(&self.arena, root, &options);
        let errors = std::mem::take(&mut ir.diagnostics)
            .into_iter()
            .filter(|diagnostic| diagnostic.is_error());
        let problems: Vec<_> =
            errors.map(|error| Problem::from_diagnostic(&error, unit.number)).collect();
        if !problems.is_empty() {
            return Err(problems);
        }
        if let Some(tamper) = self.tamper.as_mut().filter(|_| is_optimized) {
            tamper(&mut ir);
            // A block that it made into a plain vnode is not to be caught by a missing import.
            if !ir.helpers.contains(&ir::Helper::CreateElementVNode) {
                ir.helpers.push(ir::Helper::CreateElementVNode);
            }
        }
        Ok(blocktree_runtime::lower(into, &ir, unit.number))
    }
}

impl Lane {
    pub(crate) fn optimizations(self) -> Optimizations {
        if self == Self::Block { Optimizations::all() } else { Optimizations::empty() }
    }

    /// An empty page for this lane. Without hints, each copy of a `v-once` or a `v-memo` keeps its own content.
    pub(crate) fn page<'a>(
        self,
        arena: &'a Bump,
        app: Linked<'a>,
        origin: Origin,
        observer: Option<Rc<dyn Observer<'a> + 'a>>,
    ) -> Player<'a> {
        let cache = (self != Self::Block).then(|| Rc::new(Memos::new(arena, app.is_strict)) as _);
        Player::new(Stage { arena, app, lane: self, origin, donors: Vec::new() }, observer, cache)
    }

    /// The same, to be compared with others.
    pub(crate) fn checked_page<'a>(
        self,
        arena: &'a Bump,
        app: Linked<'a>,
        origin: Origin,
    ) -> CheckedPage<'a> {
        CheckedPage::new(Stage { arena, app, lane: self, origin, donors: Vec::new() })
    }
}
