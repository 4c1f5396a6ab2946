//! `blocktree fuzz`

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use blocktree::fuzz::{Campaign, Coverage, FailureKind, FeatureSet, Group, Progress, Shard};
use blocktree::message::{Message, Severity, printable, printable_path};
use blocktree::{Blame, Checker, ProblemKind, Scenario};
use clap::builder::PossibleValuesParser;
use indicatif::ProgressBar;
use serde_json::json;

use super::batch::{self, Output, job_count};
use super::checker_args::ExternalArgs;
use super::{IS_INTERRUPTED, Status, write};

const DEFAULT_CASES: u64 = 50_000;
/// Slots in loops multiply, so a rare case has millions. It is skipped, since shrinking it would take minutes.
const MOST_VNODES: usize = 4_000;

/// How many of a compiler's reasons for not supporting a case are listed.
const MOST_REASONS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// How many cases to check, in all shards together [default: 50000]
    #[arg(long, value_name = "N", conflicts_with = "time")]
    cases: Option<u64>,
    /// Check cases for this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Each seed gives other cases
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Check only the Ith of N parts of the campaign
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Save the smallest scenario of each cause in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    external: ExternalArgs,
    /// Judge the code that `blocktree compile` gives, and not Vue's
    #[arg(long, conflicts_with = "compiler")]
    sound: bool,
    /// With --compiler, also show and save the faults that Vue's own output has
    #[arg(long, requires = "compiler")]
    vue_faults: bool,
    /// Generate only these features, separated by commas [default: all, and `bindings` only with --compiler or --sound]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = PossibleValuesParser::new(FeatureSet::names()))]
    features: Option<Vec<String>>,
    /// Give each component a script, with constants, own state and defaults for its props, and fire events
    #[arg(long, conflicts_with = "compiler")]
    scripts: bool,
    /// List the patch paths and the pairs of features that no case reached
    #[arg(long)]
    gaps: bool,
    /// Print the cases as JSON, one a line, and check none
    #[arg(long, conflicts_with_all = ["time", "out", "gaps"])]
    pub print: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// How many cases to work on at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Args {
    /// The groups to show and save, with another compiler's own first.
    fn shown<'p>(&self, progress: &'p Progress) -> Vec<&'p Group> {
        let is_vues = |group: &&Group| matches!(group.smallest.kind, FailureKind::Finding(_));
        let (vues, mut shown): (Vec<_>, Vec<_>) = progress.groups.values().partition(is_vues);
        match self.external.compiler {
            None => [vues, shown].concat(),
            Some(_) if self.vue_faults => [shown, vues].concat(),
            Some(_) => {
                let is_own = |kind| {
                    matches!(kind, FailureKind::Skipped("unsupported"))
                        || status(kind) != Status::Clean
                };
                shown.retain(|group| is_own(group.smallest.kind));
                shown
            }
        }
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("it is no number of seconds")
}

pub fn run(args: &Args) -> Status {
    let cases = args.cases.unwrap_or(if args.time.is_some() { u64::MAX } else { DEFAULT_CASES });
    let usual = if args.external.compiler.is_some() || args.sound {
        FeatureSet::ALL
    } else {
        FeatureSet::default()
    };
    let features = args.features.as_deref().map_or(usual, FeatureSet::only);
    let features = if args.scripts { features.with_scripts() } else { features };
    let campaign =
        Campaign { seed: args.seed, cases, shard: args.shard.unwrap_or_default(), features };
    if args.print {
        let mut stdout = io::BufWriter::new(io::stdout());
        let print = |number| writeln!(stdout, "{}", json!(campaign.case(number)));
        return match campaign.numbers().try_for_each(print).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                batch::fail(&format!("cannot write the output: {error}"))
            }
            _ => Status::Clean,
        };
    }
    let mut folder = match args.out.as_deref().map(Folder::create).transpose() {
        Ok(folder) => folder,
        Err(reason) => return batch::fail(&reason),
    };

    let start = Instant::now();
    let is_over = || {
        IS_INTERRUPTED.load(Ordering::Relaxed)
            || args.time.is_some_and(|time| start.elapsed() >= time)
    };
    let mut checkers = Vec::from_iter((0..job_count(args.jobs)).map(|_| {
        args.external
            .add_to(Checker::default().with_vnode_limit(MOST_VNODES).with_sound_code(args.sound))
    }));
    let spinner = ProgressBar::new_spinner();
    let mut saved = Ok(());
    let progress = campaign.run(&mut checkers, is_over, |progress| {
        spinner.set_message(summary(args, progress, start.elapsed()));
        saved = folder.as_mut().map_or(Ok(()), |folder| folder.save(args.shown(progress)));
    });
    spinner.finish_and_clear();

    let text = if args.json {
        json_report(args, &progress, start.elapsed())
    } else {
        report(args, &progress, start.elapsed())
    };
    let interrupted = IS_INTERRUPTED.load(Ordering::Relaxed).then_some(Status::Interrupted);
    let status =
        args.shown(&progress).iter().map(|it| status(it.smallest.kind)).chain(interrupted).max();
    let output = Output { status: status.unwrap_or_default(), report: text, ..Output::default() };
    batch::print(output).max(saved.map_or_else(|reason| batch::fail(&reason), |()| Status::Clean))
}

fn status(kind: FailureKind) -> Status {
    match kind {
        FailureKind::Finding(cause) if !cause.is_known() => Status::Finding,
        FailureKind::Unsound(cause)
            if !cause.is_known() || cause.repair().is_some_and(|it| it.limit().is_none()) =>
        {
            Status::Finding
        }
        FailureKind::CompilersOwn(..) => Status::Finding,
        FailureKind::Panic => Status::Failed,
        FailureKind::Skipped(name) if name == ProblemKind::Compiler.name() => Status::Failed,
        _ => Status::Clean,
    }
}

/// Where findings are saved as soon as they are made.
struct Folder<'p> {
    path: &'p Path,
    saved: BTreeMap<FailureKind, Scenario>,
}

impl<'p> Folder<'p> {
    fn create(path: &'p Path) -> Result<Self, String> {
        std::fs::create_dir_all(path)
            .map_err(|error| format!("cannot write {}: {error}", printable_path(path)))?;
        Ok(Self { path, saved: BTreeMap::new() })
    }

    /// A file that cannot be written does not keep the others from it.
    fn save(&mut self, groups: Vec<&Group>) -> Result<(), String> {
        let mut result = Ok(());
        for Group { smallest, .. } in groups {
            let kind = smallest.kind;
            if self.saved.get(&kind) != Some(&smallest.scenario)
                && !matches!(kind, FailureKind::Skipped(_))
            {
                let json = write::stamped_scenario(&smallest.scenario, "");
                match write::write(&self.path.join(file_name(kind)), &json) {
                    Ok(()) => drop(self.saved.insert(kind, smallest.scenario.clone())),
                    failure => result = failure,
                }
            }
        }
        result
    }
}

fn file_name(kind: FailureKind) -> String {
    let mut words = vec![kind.name()];
    if let FailureKind::CompilersOwn(_, ingredients) = kind {
        words.insert(0, "compiler");
        words.extend(ingredients.names());
    }
    if let FailureKind::Unsound(_) = kind {
        words.insert(0, "unsound");
    }
    words.join("-") + ".json"
}

fn is_skipped(group: &Group) -> bool {
    matches!(group.smallest.kind, FailureKind::Skipped(_))
}

/// How many cases could not be judged, and how many of those the other compiler does not support.
fn skipped(progress: &Progress) -> (u64, u64) {
    let declined: u64 = progress.declined.values().sum();
    (
        progress.groups.values().filter(|it| is_skipped(it)).map(|it| it.count).sum::<u64>()
            + declined,
        declined,
    )
}

fn summary(args: &Args, progress: &Progress, elapsed: Duration) -> String {
    let count =
        |test: fn(FailureKind) -> bool| progress.groups.keys().filter(|&&it| test(it)).count();
    let known =
        count(|kind| !matches!(kind, FailureKind::Skipped(_)) && status(kind) == Status::Clean);
    let new = count(|kind| !matches!(kind, FailureKind::Skipped(_))) - known;
    let own = count(|kind| matches!(kind, FailureKind::CompilersOwn(..)));
    let vues = count(|kind| matches!(kind, FailureKind::Finding(_)));
    let (cases, seconds, (skipped, declined)) =
        (progress.cases, elapsed.as_secs_f64(), skipped(progress));
    let hint = if args.vue_faults || vues == 0 { "" } else { ", which --vue-faults shows" };
    let rest = match args.external.compiler {
        Some(_) => {
            format!(" ({declined} by the compiler); faults: {own} of its own, {vues} of Vue{hint}")
        }
        None => format!("; causes: {known} known, {new} new"),
    };
    format!(
        "{cases} cases in {seconds:.1} s ({:.0} a second), {skipped} skipped{rest}",
        cases as f64 / seconds
    )
}

fn report(args: &Args, progress: &Progress, elapsed: Duration) -> String {
    let mut text = String::from_iter(
        args.shown(progress).into_iter().map(|group| describe(group, args.out.as_deref())),
    );
    let mut declined = Vec::from_iter(&progress.declined);
    declined.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let declined = declined.into_iter().take(MOST_REASONS);
    text.extend(
        declined.map(|(reason, count)| format!("skipped {count}: {}\n", printable(reason))),
    );
    for (what, reached, gaps) in tallies(&progress.coverage) {
        writeln!(text, "reached {reached} of {} {what}", reached + gaps.len())
            .expect("a String takes any text");
        text.extend(gaps.iter().filter(|_| args.gaps).map(|gap| format!("  not reached: {gap}\n")));
    }
    text + &summary(args, progress, elapsed) + "\n"
}

/// A failure as `check` reports it, followed by its scenario.
fn describe(group: &Group, folder: Option<&Path>) -> String {
    let Group { smallest: failure, count, first_case, .. } = group;
    let json = failure.scenario.to_json();
    let mut message = match &failure.details {
        Ok(finding) => {
            finding.message(|location| failure.scenario.locate(&json, location).map(Into::into))
        }
        Err(reason) => Message { code: Some(failure.kind.name().into()), ..Message::error(reason) },
    };
    if status(failure.kind) == Status::Clean {
        message.severity = Severity::Warning;
        message.notes.push(
            if failure.details.is_ok() {
                "this is a known fault of Vue"
            } else {
                "such cases are skipped"
            }
            .into(),
        );
    }
    message.notes.push(format!("cases that fail so: {count}, from case {first_case} on"));
    let path = folder.unwrap_or(Path::new("")).join(file_name(failure.kind));
    format!(
        "{}\n{}\n\n",
        message.render(&path.to_string_lossy(), &json).trim_end(),
        json!(failure.scenario)
    )
}

/// For paths and for pairs: their name, how many were reached, and those that were not.
fn tallies(coverage: &Coverage) -> [(&'static str, usize, Vec<String>); 2] {
    [
        ("patch paths", Vec::from_iter(coverage.paths())),
        ("pairs of features", Vec::from_iter(coverage.pairs())),
    ]
    .map(|(what, all)| {
        let reached = all.iter().filter(|(_, is_reached)| *is_reached).count();
        (
            what,
            reached,
            all.into_iter().filter(|(_, is_reached)| !is_reached).map(|(name, _)| name).collect(),
        )
    })
}

fn json_report(args: &Args, progress: &Progress, elapsed: Duration) -> String {
    let found = args.shown(progress).into_iter().filter(|it| !is_skipped(it));
    let findings = found.map(|Group { smallest, count, first_case, .. }| {
        json!({
            "cause": smallest.kind.name(),
            "known": status(smallest.kind) == Status::Clean,
            "scenario": smallest.scenario,
            "count": count,
            "optimisation": smallest.details.as_ref().is_ok_and(|it| it.blame == Blame::Hints),
            "first_case": first_case,
        })
    });
    let [(_, paths, mut gaps), (_, pairs, pair_gaps)] = tallies(&progress.coverage);
    let mut total = json!({
        "cases": progress.cases,
        "seconds": elapsed.as_secs_f64(),
        "skipped": skipped(progress).0,
        "paths": paths,
        "pairs": pairs,
    });
    if args.external.compiler.is_some() {
        total["unsupported"] = json!(progress.declined);
    }
    if args.gaps {
        gaps.extend(pair_gaps);
        total["gaps"] = json!(gaps);
    }
    findings.chain([total]).map(|line| format!("{line}\n")).collect()
}
