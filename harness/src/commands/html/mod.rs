//! `--html`: one page that holds everything, and loads nothing.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use blocktree::message::{printable_path, steers};
use blocktree::results::{Diagnostic, ProblemResult, StatsResult};
use blocktree::stats::{Counters, NodeStatus, Outline};
use blocktree::{Location, Verdict};
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::review::Job;

use super::{Status, batch, write};

/// The most updates of one file that the stepper goes through.
const MAX_UPDATES: usize = 200;

#[derive(clap::Args)]
pub struct HtmlArgs {
    /// Write a report that a browser can open
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl HtmlArgs {
    /// Fails if the report would be refused, which is better known before the work.
    pub fn may_write(&self) -> Result<(), String> {
        self.html.as_deref().map_or(Ok(()), write::may_replace)
    }

    pub fn report(&self, command: &'static str) -> Report<'_> {
        Report { path: self.html.as_ref(), command, sheets: Mutex::default() }
    }
}

/// The report while it is being collected.
pub struct Report<'r> {
    path: Option<&'r PathBuf>,
    command: &'static str,
    /// For each input's path, its row in the overview and its details, both as JSON.
    sheets: Mutex<rustc_hash::FxHashMap<String, (String, String)>>,
}

/// What the report shows of one file.
pub struct Sheet {
    row: Row,
    details: Details,
}

#[derive(Serialize)]
struct Row {
    path: String,
    verdict: Option<Verdict>,
    block: Counters,
    full: Counters,
    findings: usize,
    advice: usize,
    problems: usize,
}

#[derive(Serialize)]
struct Details {
    templates: Vec<Json>,
    updates: Vec<Json>,
    update_count: usize,
    messages: Vec<Json>,
}

impl Report<'_> {
    /// Adds a file, if a report is wanted.
    pub fn add(&self, path: &str, sheet: impl FnOnce() -> Sheet) {
        if self.path.is_some() {
            let Sheet { row, details } = sheet();
            let parts = (script_text(&row), script_text(&details));
            self.sheets.lock().unwrap_or_else(PoisonError::into_inner).insert(path.into(), parts);
        }
    }

    pub fn write(self, jobs: &[Job]) -> Status {
        let Some(path) = self.path else { return Status::Clean };
        let mut sheets = self.sheets.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (rows, details): (Vec<_>, Vec<_>) =
            jobs.iter().filter_map(|job| sheets.remove(&job.input.name())).unzip();
        // Each file's details are parsed only when it is opened.
        let details = details.iter().enumerate().map(|(index, json)| {
            format!("<script type=\"application/json\" id=\"file-{index}\">{json}</script>\n")
        });
        let page = format!(
            include_str!("page.html"),
            command = self.command,
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            rows = rows.join(","),
            details = String::from_iter(details),
        );
        write::write(path, &write::stamped(&(page + "<!-- "), " -->\n"))
            .map_or_else(|reason| batch::fail(&reason), |()| Status::Clean)
    }
}

/// JSON that cannot end the script element around it. A character that steers gives way to one of the same length.
fn script_text(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("it is plain data")
        .replace('<', "\\u003c")
        .replace(|c: char| c.len_utf8() == 2 && steers(c), "¿")
        .replace(|c: char| c.len_utf8() == 3 && steers(c), "\u{fffd}")
}

impl Sheet {
    pub fn new(result: &StatsResult, problems: &[ProblemResult]) -> Self {
        let stats = &result.original;
        let letter = |fate: &NodeStatus| match fate {
            NodeStatus::Absent => 'a',
            NodeStatus::Skipped => 's',
            NodeStatus::Visited => 'v',
            NodeStatus::Changed => 'c',
        };
        let updates = stats.updates.iter().take(MAX_UPDATES);
        let advice = result
            .advice
            .iter()
            .map(|it| message_json(&it.diagnostic, "advice", Some(it.original.location)));
        Self {
            row: Row {
                path: printable_path(&result.path),
                verdict: None,
                block: stats.block.counters,
                full: stats.full.counters,
                findings: 0,
                advice: result.advice.len(),
                problems: problems.len(),
            },
            details: Details {
                templates: stats.outlines.iter().map(outline_json).collect(),
                updates: updates
                    .map(|it| {
                        json!([
                            it.change,
                            it.block.visited,
                            it.full.visited,
                            String::from_iter(it.statuses.iter().map(letter))
                        ])
                    })
                    .collect(),
                update_count: stats.updates.len(),
                messages: problems
                    .iter()
                    .map(|problem| message_json(&problem.diagnostic, "problem", None))
                    .chain(advice)
                    .collect(),
            },
        }
    }

    pub fn with_verdict(mut self, verdict: Verdict) -> Self {
        self.row.verdict = Some(verdict);
        self
    }

    /// Adds a finding, with what the page does and what it should do, each as a sentence and as HTML.
    pub fn add_finding(
        &mut self,
        diagnostic: &Diagnostic,
        location: Option<Location>,
        sides: [(&str, String); 2],
    ) {
        let mut finding = message_json(diagnostic, "finding", location);
        finding["sides"] = json!(sides);
        self.details.messages.insert(self.row.findings, finding);
        self.row.findings += 1;
    }
}

fn outline_json(outline: &Outline) -> Json {
    let nodes = outline.nodes.iter().map(|it| {
        json!([
            it.span.start,
            it.span.end,
            it.depth,
            it.label,
            it.is_block,
            it.flags,
            it.dynamic_props
        ])
    });
    json!({ "name": outline.name, "source": outline.source, "code": outline.code, "origins": outline.line_origins, "nodes": Vec::from_iter(nodes) })
}

fn message_json(diagnostic: &Diagnostic, kind: &str, location: Option<Location>) -> Json {
    let message = &diagnostic.original;
    json!({
        "kind": kind,
        "code": message.code,
        "title": message.title,
        "notes": message.notes,
        "help": message.help,
        "line": diagnostic.line,
        "at": location.map(|location| [location.template, location.start]),
    })
}
