//! `blocktree check`.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use blocktree::message::{Message, printable_path};
use blocktree::results::{CheckResult, Command, ProblemResult};
use blocktree::stats::Meter;
use blocktree::{Blame, Checker, Finding, Lane, Scenario};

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

/// How many files had each verdict, in the order of [`OUTCOMES`].
#[derive(Default)]
struct Tally([AtomicUsize; OUTCOMES.len()]);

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
    let (tally, html) = (Tally::default(), args.html.report("check", &review.jobs));
    let new_checker = || args.external.add_to(args.checker.checker());
    let status = review.run(
        |checker: &mut Option<Checker>, subject| {
            checker.get_or_insert_with(new_checker).check_file(subject)
        },
        |checker, subject, result| {
            tally.0[result.verdict as usize].fetch_add(1, Ordering::Relaxed);
            args.out.iter().for_each(|folder| save_all(folder, subject, result));
            html.add(
                || Sheet::new(subject, result).with_verdict(result.verdict),
                |sheet| {
                    add_details(sheet, checker.get_or_insert_with(new_checker), subject, result)
                },
            );
        },
        show,
    );
    status.max(review.sum_up("checked", &tally.outcomes())).max(html.write())
}

fn add_details(
    sheet: &mut Sheet<'_>,
    checker: &mut Checker,
    subject: &Subject,
    result: &CheckResult,
) {
    let mut meter = Meter::default().brief();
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
    fn outcomes(&self) -> String {
        let counts = self.0.each_ref().map(|count| count.load(Ordering::Relaxed));
        let parts = counts
            .iter()
            .zip(OUTCOMES)
            .filter(|&(&count, _)| count > 0)
            .map(|(count, outcome)| format!("{count} {outcome}"));
        Vec::from_iter(parts).join(", ")
    }
}
