//! `blocktree check`.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use blocktree::message::{Message, Severity, printable_path};
use blocktree::{Blame, Checker, Finding, Lane, Report, Scenario, Verdict};
use serde::Serialize;

use super::batch::{self, BatchArgs, Output};
use super::checker_args::{CheckerArgs, ExternalArgs};
use super::html::{HtmlArgs, Sheet};
use super::input::Input;
use super::subject::{Content, Place, ProblemJson, Subject};
use super::{Status, input, stats, write};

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
    batch: BatchArgs,
    #[command(flatten)]
    checker: CheckerArgs,
}

#[derive(Serialize)]
struct CheckJson<'c> {
    path: &'c str,
    verdict: Verdict,
    findings: Vec<FindingJson<'c>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<FindingJson<'c>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    problems: Vec<ProblemJson<'c>>,
    states_compared: usize,
    states_rejected: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<&'static str>,
}

#[derive(Serialize)]
struct FindingJson<'c> {
    cause: &'static str,
    message: String,
    #[serde(flatten)]
    place: Place,
    step: usize,
    /// See [`Finding::difference`](crate::Finding::difference).
    difference: &'static str,
    trigger: String,
    actual: &'c str,
    expected: &'c str,
    help: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    compilers_own: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    saved: Option<String>,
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
    let inputs = Vec::from_iter(input::discover(&args.batch.paths));
    let (tally, html) = (Tally::default(), args.html.report("check"));
    let status = batch::run(&args.batch, &inputs, |checker: &mut Option<Checker>, input| {
        let subject = Subject::read(input, &args.checker.template);
        let checker = checker.get_or_insert_with(|| args.external.add_to(args.checker.checker()));
        let report = match &subject.content {
            Ok(Content::Scenario(scenario)) => checker.check(scenario),
            Ok(Content::Template { range, is_ts }) => {
                checker.check_template(&subject.text[range.clone()], *is_ts)
            }
            Ok(Content::Nothing) | Err(_) => Report::default(),
        };
        html.add(input, || sheet(args, checker, &subject, input, &report));
        output(args, &subject, &report, &tally)
    });
    let status = if args.batch.json { status } else { batch::say(status, &tally.summary()) };
    status.max(html.write(&inputs))
}

fn verdict(subject: &Subject, report: &Report) -> Verdict {
    match subject.content {
        Ok(Content::Nothing) => Verdict::Skipped,
        Ok(_) => report.verdict(),
        Err(_) => Verdict::Error,
    }
}

fn sheet(
    args: &Args,
    checker: &mut Checker,
    subject: &Subject,
    input: &Input,
    report: &Report,
) -> Sheet {
    let mut meter = args.checker.meter().brief();
    let (mut stats, _) = stats::measure(&mut meter, subject, input);
    // A scenario that throws cannot be measured, but the steps before can.
    if let Some(finding) = report.findings.first().filter(|_| stats.outlines.is_empty()) {
        let before = Scenario {
            states: finding.scenario.states[..finding.step()].to_vec(),
            ..finding.scenario.clone()
        };
        stats = meter.measure(&before).unwrap_or_default();
    }
    let mut sheet = Sheet::new(subject, &stats, &subject.messages(&report.problems))
        .with_verdict(verdict(subject, report));
    for finding in &report.findings {
        let mut last_html = |lane| {
            checker
                .run(&finding.scenario, lane)
                .0
                .into_iter()
                .nth(finding.step())
                .unwrap_or_default()
        };
        let wrong_lane =
            if finding.blame == Blame::FullDiffOnly { Lane::Full } else { Lane::Block };
        let sides = [
            (&*finding.actual, last_html(wrong_lane)),
            (&*finding.expected, last_html(Lane::Fresh)),
        ];
        sheet.add_finding(
            subject,
            &finding.message(|location| subject.locate(location)),
            finding.location(),
            sides,
        );
    }
    sheet
}

fn output(args: &Args, subject: &Subject, report: &Report, tally: &Tally) -> Output {
    let verdict = verdict(subject, report);
    tally.0[verdict as usize].fetch_add(1, Ordering::Relaxed);

    let mut problems = subject.messages(&report.problems);
    let mut status = match verdict {
        Verdict::Ok | Verdict::Skipped => Status::Clean,
        Verdict::Mismatch => Status::Finding,
        Verdict::Unsupported | Verdict::Error => Status::Failed,
    };
    let (mut messages, mut findings) = (Vec::new(), Vec::new());
    for (index, finding) in report.findings.iter().chain(&report.warnings).enumerate() {
        let mut message = finding.message(|location| subject.locate(location));
        if index >= report.findings.len() {
            message.severity = Severity::Warning;
        }
        let saved = args
            .out
            .as_deref()
            .map(|folder| save(folder, subject, finding))
            .transpose()
            .unwrap_or_else(|error| {
                status = Status::Failed;
                problems.push(*error);
                None
            });
        findings.push(FindingJson {
            cause: finding.cause.name(),
            message: message.in_one_line(),
            place: subject.position(&message),
            step: finding.step(),
            difference: finding.difference,
            trigger: finding.trigger(),
            actual: &finding.actual,
            expected: &finding.expected,
            help: finding.help(),
            compilers_own: finding.is_compilers_own,
            saved: saved.clone(),
        });
        message.notes.extend(saved.map(|path| format!("saved as {}", printable_path(path))));
        messages.push(message);
    }
    if !args.batch.json {
        return Output {
            status,
            report: subject.render(&messages),
            messages: subject.render(&problems),
            ..Output::default()
        };
    }
    let json = CheckJson {
        path: &subject.path,
        verdict,
        warnings: findings.split_off(report.findings.len()),
        findings,
        problems: subject.problems_json(&problems),
        states_compared: report.steps,
        states_rejected: report.rejected,
        skipped: (verdict == Verdict::Skipped).then_some("no template"),
    };
    Output::json(status, &json)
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
    fn summary(&self) -> String {
        let counts = self.0.each_ref().map(|count| count.load(Ordering::Relaxed));
        let parts = counts
            .iter()
            .zip(OUTCOMES)
            .filter(|&(&count, _)| count > 0)
            .map(|(count, outcome)| format!("{count} {outcome}"));
        let total: usize = counts.iter().sum();
        format!(
            "checked {total} file{}: {}",
            if total == 1 { "" } else { "s" },
            Vec::from_iter(parts).join(", ")
        )
    }
}
