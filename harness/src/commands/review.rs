//! What `check` and `stats` share: which files they take, what is accepted, the formats and the exit status.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use blocktree::input::{self, Input};
use blocktree::message::{Message, Severity, printable_path};
use blocktree::policy::{Baseline, Config, Configs, Excludes, Policy, Rule, absolute};
use blocktree::results::{Command, FileResult};
use blocktree::subject::{ReadOptions, Subject};

use super::batch::{self, BatchArgs, Output};
use super::formats::{Format, github, sarif};
use super::{Status, write};

#[derive(clap::Args)]
#[command(mut_arg("paths", |paths| paths.required(false).help(
    "A .vue file, an .html template, a .json scenario, a folder, or - for standard input [default: the current folder]"
)))]
pub struct ReviewArgs {
    #[command(flatten)]
    pub batch: BatchArgs,
    /// How to print
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// Leave out these files, as a line of .gitignore would. May be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Accept what this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// List all that is reported in the --baseline file
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    /// Fail on warnings and advice too
    #[arg(long)]
    deny_warnings: bool,
}

/// A file to work on, with its config.
pub struct Job {
    pub input: Input,
    config: Arc<Config>,
}

/// One run of `check` or `stats`.
pub struct Review<'r> {
    args: &'r ReviewArgs,
    flags: ReadOptions,
    pub policy: Policy,
    format: Format,
    pub jobs: Vec<Job>,
    excluded: usize,
    /// How many files have some.
    warnings: AtomicUsize,
    accepted: AtomicUsize,
    /// The results of each file, with its path.
    sarif: Mutex<Vec<(String, Vec<serde_json::Value>)>>,
}

impl<'r> Review<'r> {
    /// Finds the files, and reads their configs and the baseline.
    pub fn new(
        args: &'r ReviewArgs,
        command: Command,
        flags: ReadOptions,
    ) -> Result<Self, Box<Message>> {
        let here = absolute(".");
        let globs = args.exclude.iter().map(|glob| match Path::new(glob).strip_prefix(&here) {
            Ok(rest) => format!("/{}", rest.display()),
            Err(_) => glob.clone(),
        });
        let excludes = Excludes::try_from(Vec::from_iter(globs)).map_err(Message::error)?;
        let is_excluded = |input: &Input| {
            let path = absolute(&input.path);
            let in_folder = input.found_in.as_ref().and_then(|it| input.path.strip_prefix(it).ok());
            excludes.matches(path.strip_prefix(&here).unwrap_or(&input.path))
                || in_folder.is_some_and(|it| excludes.matches(it))
        };
        let (configs, mut jobs, mut excluded) = (Configs::default(), Vec::new(), 0);
        let default = [PathBuf::from(".")];
        let paths = if args.batch.paths.is_empty() { &default } else { &args.batch.paths[..] };
        for mut input in input::discover(paths) {
            if args.batch.paths.is_empty() && input.path != default[0] {
                input.path = input.path.iter().skip(1).collect();
            }
            let config = (!is_excluded(&input)).then(|| configs.of(&input.path)).transpose()?;
            match config.filter(|config| !config.excludes(&input.path)) {
                Some(config) => jobs.push(Job { input, config }),
                None => excluded += 1,
            }
        }
        let baseline =
            args.baseline.as_ref().map(|it| Baseline::open(it, command, args.update_baseline));
        Ok(Self {
            args,
            flags,
            policy: Policy::new(baseline.transpose()?),
            format: if args.batch.json { Format::Json } else { args.format },
            jobs,
            excluded,
            warnings: AtomicUsize::new(0),
            accepted: AtomicUsize::new(0),
            sarif: Mutex::default(),
        })
    }

    /// Gives each file to `work`, and what the policy leaves of its result to `keep`. For a terminal, `show` prints that.
    pub fn run<State: Default, R: FileResult + Send>(
        &self,
        work: impl Fn(&mut State, &Subject) -> R + Sync,
        keep: impl Fn(&mut State, &Subject, &mut R) + Sync,
        show: impl Fn(&Subject, &R) -> Output + Sync,
    ) -> Status {
        let finish = |(job, subject, mut result): (&Job, Subject, R)| {
            self.policy.report_idle_comments(&job.config, &subject, &mut result);
            let has_warnings = result.diagnostics().any(|it| it.severity == Severity::Warning);
            self.warnings.fetch_add(has_warnings.into(), Ordering::Relaxed);
            Output { status: self.status(&result), ..self.output(&subject, &result, &show) }
        };
        let start = |state: &mut State, job| {
            let job: &Job = job;
            let subject = Subject::read(&job.input, &job.config.under(&self.flags));
            let mut result = work(state, &subject);
            self.policy.apply(&job.config, &subject, &mut result);
            self.accepted.fetch_add(result.accepted(), Ordering::Relaxed);
            keep(state, &subject, &mut result);
            let has_to_wait = self.policy.has_idle_comments(&subject, &result);
            let file = (job, subject, result);
            if has_to_wait { Err(file) } else { Ok(finish(file)) }
        };
        let status = batch::run_and_finish(&self.args.batch, &self.jobs, start, finish);
        status.max(self.print_sarif()).max(self.write_baseline())
    }

    fn status(&self, result: &impl FileResult) -> Status {
        let statuses = result.diagnostics().map(|it| match (it.severity, Rule::of(it)) {
            (_, Some(Rule::UnusedIgnore | Rule::InvalidIgnore)) if self.args.update_baseline => {
                Status::Clean
            }
            (Severity::Warning, _) if self.args.deny_warnings => Status::Finding,
            (Severity::Warning, _) => Status::Clean,
            (Severity::Error, None | Some(Rule::Unsupported)) => Status::Failed,
            (Severity::Error, _) => Status::Finding,
        });
        statuses.max().unwrap_or_default()
    }

    fn output<R: FileResult>(
        &self,
        subject: &Subject,
        result: &R,
        show: impl Fn(&Subject, &R) -> Output,
    ) -> Output {
        match self.format {
            Format::Terminal => show(subject, result),
            Format::Json => Output::json(Status::Clean, result),
            Format::Github => {
                let lines = result.diagnostics().map(|it| github::annotation(it, &subject.path));
                Output { data: lines.collect(), ..Output::default() }
            }
            Format::Sarif => {
                let results = result.diagnostics().map(|it| sarif::result(it, &subject.path));
                let file = (subject.path.clone(), results.collect());
                self.sarif.lock().unwrap_or_else(PoisonError::into_inner).push(file);
                Output::default()
            }
        }
    }

    fn print_sarif(&self) -> Status {
        if self.format != Format::Sarif {
            return Status::Clean;
        }
        let mut files =
            std::mem::take(&mut *self.sarif.lock().unwrap_or_else(PoisonError::into_inner));
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let data = sarif::log(files.into_iter().flat_map(|file| file.1).collect());
        batch::print(Output { data, ..Output::default() })
    }

    /// The file has no stamp, since people merge and edit it. It was read as a baseline, so it is one.
    fn write_baseline(&self) -> Status {
        let text = self.policy.baseline().and_then(Baseline::updated);
        let Some((path, text)) = self.args.baseline.as_ref().zip(text) else {
            return Status::Clean;
        };
        match write::replace(path, &text) {
            Ok(()) => batch::say(Status::Clean, &format!("wrote {}", printable_path(path))),
            Err(reason) => batch::fail(&reason),
        }
    }

    /// Prints a line that goes with the summary.
    pub fn note(&self, line: &str) -> Status {
        if self.format == Format::Json { Status::Clean } else { batch::say(Status::Clean, line) }
    }

    /// Prints the last line: what was `done` to how many files, their `outcomes`, and what the run does not show.
    pub fn sum_up(&self, done: &str, outcomes: &str) -> Status {
        if self.format == Format::Json {
            return Status::Clean;
        }
        let counts = [
            (self.excluded, "excluded"),
            (self.warnings.load(Ordering::Relaxed), "with warnings"),
            (self.accepted.load(Ordering::Relaxed), "accepted"),
            (
                self.policy.baseline().map_or(0, Baseline::gone),
                "in the baseline no longer reported",
            ),
        ];
        let left_out = String::from_iter(
            counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("; {count} {what}")),
        );
        let (files, colon) = (self.jobs.len(), if outcomes.is_empty() { "" } else { ": " });
        let plural = if files == 1 { "" } else { "s" };
        batch::say(
            Status::Clean,
            &format!("{done} {files} file{plural}{colon}{outcomes}{left_out}"),
        )
    }
}
