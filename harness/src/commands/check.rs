//! `blocktree check`.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use blocktree::message::{Message, printable_path};
use blocktree::results::{CheckResult, Command, ProblemResult};
use blocktree::stats::Meter;
use blocktree::{Blame, Checker, Finding, Lane, SIMULATED_VUE, Scenario};

use super::batch::{self, Output};
use super::checker_args::{CheckerArgs, ExternalArgs};
use super::html::{HtmlArgs, Sheet};
use super::review::{Review, ReviewArgs};
use super::subject::Subject;
use super::{Status, write};

#[derive(clap::Args)]
pub struct Args {
    /// Save each finding in this folder, as a scenario
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    html: HtmlArgs,
    #[command(flatten)]
    external: ExternalArgs,
    #[command(flatten)]
    review: ReviewArgs,
    #[command(flatten)]
    checker: CheckerArgs,
}

/// What the last line sums up.
#[derive(Default)]
struct Tally {
    /// How many files had each verdict, in the order of [`OUTCOMES`].
    verdicts: [usize; OUTCOMES.len()],
    children_resolved: usize,
    stand_ins: usize,
    /// Each part that was left out, as its place and the reason.
    unchecked: BTreeSet<(String, Option<usize>, &'static str)>,
    other_vues: BTreeSet<String>,
}

/// The most parts that were left out which the summary lists.
const MAX_UNCHECKED: usize = 10;

const OUTCOMES: [&str; 5] =
    ["ok", "with a mismatch", "unsupported", "with an error", "with no template"];

pub fn run(args: &Args) -> Status {
    if let Err(reason) = args.html.may_write() {
        return batch::fail(&reason);
    }
    let review =
        match Review::new(&args.review, Command::Check, args.checker.template.read_options()) {
            Ok(review) => review,
            Err(message) => return batch::refuse(&message),
        };
    let (tally, html) = (Mutex::new(Tally::default()), args.html.report("check", &review.jobs));
    let new_checker = || args.external.add_to(args.checker.checker());
    let status = review.run(
        |checker: &mut Option<Checker>, subject| {
            checker.get_or_insert_with(new_checker).check_file(subject)
        },
        |checker, subject, result| {
            tally.lock().unwrap_or_else(PoisonError::into_inner).add(result);
            args.out.iter().for_each(|folder| save_all(folder, subject, result));
            html.add(
                || Sheet::new(subject, result).with_verdict(result.verdict),
                |sheet| {
                    add_details(
                        sheet,
                        checker.get_or_insert_with(new_checker),
                        args.checker.meter().brief(),
                        subject,
                        result,
                    )
                },
            );
        },
        show,
    );
    let tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
    let noted = tally.notes().map(|note| review.note(&note)).max().unwrap_or_default();
    status.max(noted).max(review.sum_up("checked", &tally.outcomes())).max(html.write())
}

fn add_details(
    sheet: &mut Sheet<'_>,
    checker: &mut Checker,
    mut meter: Meter,
    subject: &Subject,
    result: &CheckResult,
) {
    for placed in result.findings.iter().chain(&result.warnings) {
        let Finding { scenario, blame, .. } = &placed.original;
        // A step that throws cannot be measured, but those before can.
        let before =
            || Scenario { states: scenario.states[..placed.step].to_vec(), ..scenario.clone() };
        let stats =
            meter.measure(scenario).or_else(|_| meter.measure(&before())).unwrap_or_default();
        let wrong = if *blame == Blame::FullDiffOnly { Lane::Full } else { Lane::Block };
        let html =
            |lane| checker.run(scenario, lane).0.into_iter().nth(placed.step).unwrap_or_default();
        sheet.add_finding(placed, &stats, [wrong, Lane::Fresh].map(html));
    }
    if result.findings.is_empty() && result.warnings.is_empty() {
        sheet.add_stats(&meter.measure_file(subject).original, &[]);
    }
    result.problems.iter().for_each(|it| sheet.add_problem(&it.diagnostic));
}

fn save_all(folder: &Path, subject: &Subject, result: &mut CheckResult) {
    for finding in result.findings.iter_mut().chain(&mut result.warnings) {
        match save(folder, subject, &finding.original) {
            Ok(path) => {
                finding
                    .diagnostic
                    .original
                    .notes
                    .push(format!("saved as {}", printable_path(&path)));
                finding.saved = Some(path);
            }
            Err(message) => result.problems.push(ProblemResult::new(*message, subject)),
        }
    }
}

fn show(subject: &Subject, result: &CheckResult) -> Output {
    let findings = result.findings.iter().chain(&result.warnings);
    Output {
        report: batch::render(subject, findings.map(|it| &it.diagnostic)),
        messages: batch::render(subject, result.problems.iter().map(|it| &it.diagnostic)),
        ..Output::default()
    }
}

/// Writes a finding's scenario. Its name holds a hash of its content.
fn save(folder: &Path, subject: &Subject, finding: &Finding) -> Result<String, Box<Message>> {
    let note = format!(
        "{}: {}. {}; {}.",
        subject.path,
        finding.cause.title(),
        finding.actual,
        finding.expected
    );
    let json = write::stamped_scenario(&finding.scenario, &note);
    let stem = Path::new(&subject.path).file_stem().unwrap_or_default().to_string_lossy();
    let hash = rustc_hash::FxBuildHasher.hash_one(&json) as u32;
    let path = folder.join(format!(
        "{}-{}-{hash:08x}.json",
        if stem == "-" { "stdin" } else { &stem },
        finding.cause.name()
    ));
    write::write(&path, &json).map_err(Message::error)?;
    Ok(path.to_string_lossy().into_owned())
}

impl Tally {
    fn add(&mut self, result: &CheckResult) {
        self.verdicts[result.verdict as usize] += 1;
        self.children_resolved += result.children_resolved;
        self.stand_ins += result.stand_ins.len();
        self.unchecked
            .extend(result.unchecked.iter().map(|it| (result.path.clone(), it.line, it.reason)));
        self.other_vues.extend(result.other_vue.clone());
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let unchecked = self.unchecked.iter().take(MAX_UNCHECKED).map(|(path, line, reason)| {
            let line = line.map_or(String::new(), |line| format!(":{line}"));
            format!("not checked: {}{line}: {reason}", printable_path(path))
        });
        let more = self.unchecked.len().checked_sub(MAX_UNCHECKED).filter(|&more| more > 0);
        let versions = self.other_vues.iter().map(|version| {
            format!(
                "note: the project uses Vue {}, and blocktree simulates {SIMULATED_VUE}",
                printable_path(version)
            )
        });
        unchecked
            .chain(more.map(|more| format!("not checked: {more} more, which --json lists")))
            .chain(versions)
    }

    fn outcomes(&self) -> String {
        let parts = self.verdicts.iter().zip(OUTCOMES).filter(|&(&count, _)| count > 0);
        let verdicts =
            Vec::from_iter(parts.map(|(count, outcome)| format!("{count} {outcome}"))).join(", ");
        match self.children_resolved + self.stand_ins {
            0 => verdicts,
            all => format!("{verdicts}; {} of {all} children resolved", self.children_resolved),
        }
    }
}
