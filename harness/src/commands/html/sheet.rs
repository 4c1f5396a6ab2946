//! What the report knows of one file. The types at the top of the page's scripts describe the JSON.

use std::sync::Arc;

use blocktree::message::{Label, Message, Severity, SourceFile, printable_path, with_newlines};
use blocktree::results::{AdviceResult, Diagnostic, FileResult, FindingResult};
use blocktree::stats::{Counters, NodeStatus, Outline, Stats};
use blocktree::subject::{Content, Subject};
use blocktree::{Location, Verdict};
use serde::Serialize;
use serde_json::{Value as Json, json};

/// The most updates of one file that the stepper goes through, beside those that advice names.
const MAX_UPDATES: usize = 200;

/// A file's line in the overview.
#[derive(Default, Serialize)]
pub struct Row {
    path: String,
    /// The code and the severity of each message.
    pub causes: Vec<(String, Severity)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The weight of its advice.
    pub waste: u64,
    /// The visits, DOM operations and renders of the block lane and of the full lane.
    #[serde(skip_serializing_if = "Option::is_none")]
    work: Option<[[u64; 3]; 2]>,
}

pub struct Sheet<'s> {
    subject: &'s Subject,
    pub row: Row,
    /// The texts that are shown. A scenario's templates are each one, since JSON is hard to read.
    files: Vec<Arc<SourceFile>>,
    plays: Vec<Json>,
    messages: Vec<Json>,
}

impl<'s> Sheet<'s> {
    pub fn new(subject: &'s Subject, result: &impl FileResult) -> Self {
        let cause = |it: &Diagnostic| {
            (it.original.code.clone().unwrap_or("invalid-input".into()), it.severity)
        };
        let row = Row {
            path: printable_path(&subject.path),
            causes: result.diagnostics().map(cause).collect(),
            ..Row::default()
        };
        Self { subject, row, files: Vec::new(), plays: Vec::new(), messages: Vec::new() }
    }

    pub fn with_verdict(mut self, verdict: Verdict) -> Self {
        self.row.verdict = Some(verdict);
        self
    }

    pub fn with_work(mut self, stats: &Stats, advice: &[AdviceResult]) -> Self {
        let counts = |it: Counters| [it.visited, it.dom_ops, it.renders];
        self.row.work = Some([counts(stats.block.counters), counts(stats.full.counters)]);
        self.row.waste = advice.iter().map(|it| it.original.weight()).sum();
        self
    }

    pub fn path(&self) -> &str {
        &self.subject.path
    }

    pub fn details(&mut self) -> Json {
        if self.files.is_empty() {
            self.file(None);
        }
        let files = self
            .files
            .iter()
            .map(|it| json!({ "path": printable_path(&it.path), "text": with_newlines(&it.text) }));
        json!({ "files": Vec::from_iter(files), "plays": self.plays, "messages": self.messages })
    }

    /// Adds the updates that were measured, and the advice on them.
    pub fn add_stats(&mut self, stats: &Stats, advice: &[AdviceResult]) {
        let is_shown =
            |update| update < MAX_UPDATES || advice.iter().any(|it| it.original.update == update);
        let shown = Vec::from_iter((0..stats.updates.len()).filter(|&update| is_shown(update)));
        let cards = Vec::from_iter(advice.iter().map(|it| {
            let message = self.in_templates(&it.diagnostic, |label| it.original.message(label));
            (self.card(&message), shown.binary_search(&it.original.update).ok())
        }));
        let play = self.add_play(stats, shown, stats.updates.len(), None);
        for (mut card, update) in cards {
            (card["play"], card["step"]) = (json!(play), json!(update.map(|it| it + 1)));
            self.messages.push(card);
        }
    }

    /// Adds a finding, with the steps of its scenario that could be measured, and the HTML that it has and should have.
    pub fn add_finding(&mut self, finding: &FindingResult, stats: &Stats, pages: [String; 2]) {
        let message =
            self.in_templates(&finding.diagnostic, |label| finding.original.message(label));
        let mut card = self.card(&message);
        let wrong = finding.original.places.last().and_then(|&(location, _)| self.label(location));
        let wrong = wrong.map(|label| (self.file(label.file), label.range.start));
        let shown = Vec::from_iter(finding.step.saturating_sub(MAX_UPDATES)..stats.updates.len());
        let (step, is_reached) = (shown.len(), stats.updates.len() == finding.step);
        card["play"] =
            json!(self.add_play(stats, shown, finding.step, wrong.filter(|_| is_reached)));
        card["step"] = json!(step);
        card["sides"] = json!([[&finding.actual, &pages[0]], [&finding.expected, &pages[1]]]);
        self.messages.push(card);
    }

    pub fn add_problem(&mut self, problem: &Diagnostic) {
        let card = self.card(&problem.original);
        self.messages.push(card);
    }

    /// The message of `diagnostic`. That of a scenario is made again, to point into its templates.
    fn in_templates(
        &self,
        diagnostic: &Diagnostic,
        make: impl Fn(&dyn Fn(Location) -> Option<Label>) -> Message,
    ) -> Message {
        match self.subject.content {
            Ok(Content::Scenario(_)) => {
                Message { severity: diagnostic.severity, ..make(&|it| self.label(it)) }
            }
            _ => diagnostic.original.clone(),
        }
    }

    fn label(&self, location: Location) -> Option<Label> {
        match self.template(location.template) {
            Some(file) => Some(Label {
                file: Some(file),
                ..(location.start as usize..location.end as usize).into()
            }),
            None => self.subject.label(location),
        }
    }

    /// One of a scenario's templates, as a file.
    fn template(&self, number: u32) -> Option<Arc<SourceFile>> {
        let Ok(Content::Scenario(scenario)) = &self.subject.content else { return None };
        let (name, text) = match scenario.component_name(number) {
            Some(name) => (name, &scenario.components[name].template),
            None => ("root", Some(&scenario.template).filter(|_| number == 0)?),
        };
        Some(SourceFile { path: format!("<{name}>"), text: text.clone() }.into())
    }

    /// The number of a file, which is the subject if there is none.
    fn file(&mut self, file: Option<Arc<SourceFile>>) -> usize {
        let path = file.as_ref().map_or(&self.subject.path, |it| &it.path);
        self.files.iter().position(|it| it.path == *path).unwrap_or_else(|| {
            let own = || {
                SourceFile { path: self.subject.path.clone(), text: self.subject.text.clone() }
                    .into()
            };
            self.files.push(file.unwrap_or_else(own));
            self.files.len() - 1
        })
    }

    /// The file that holds a template, and its offset there. A stand-in has none.
    fn place(&mut self, outline: &Outline, number: u32) -> Option<(usize, usize)> {
        match &self.subject.content {
            Ok(Content::Scenario(_)) => Some((self.file(Some(self.template(number)?)), 0)),
            Ok(Content::Template { range, .. })
                if self.subject.text[range.clone()] == outline.source =>
            {
                Some((self.file(None), range.start))
            }
            _ => self.files.iter().zip(0..).find_map(|(file, index)| {
                Some((index, file.text.find(&format!(">{}</template>", outline.source))? + 1))
            }),
        }
    }

    fn card(&mut self, message: &Message) -> Json {
        let labels = message.labels.iter().map(|it| {
            json!([self.file(it.file.clone()), it.range.start, it.range.end, it.caption])
        });
        json!({
            "severity": message.severity,
            "code": message.code,
            "title": message.title,
            "notes": message.notes,
            "help": message.help,
            "labels": Vec::from_iter(labels),
        })
    }

    /// Adds the updates that are `shown`, of `count`. The node at `wrong`, a file and an offset, is stale after the last.
    fn add_play(
        &mut self,
        stats: &Stats,
        shown: Vec<usize>,
        count: usize,
        wrong: Option<(usize, usize)>,
    ) -> Option<usize> {
        let (mut templates, mut nodes, mut first, mut stale) = (Vec::new(), Vec::new(), 0, None);
        for (outline, number) in stats.outlines.iter().zip(0..) {
            if let Some((file, offset)) = self.place(outline, number) {
                let at = wrong.filter(|it| it.0 == file).and_then(|it| it.1.checked_sub(offset));
                let innermost = outline
                    .nodes
                    .iter()
                    .rposition(|node| at.is_some_and(|at| node.span.range().contains(&at)));
                stale = innermost.map(|index| first + index).or(stale);
                templates.push(template_json(outline, file, offset));
                nodes.extend(first..first + outline.nodes.len());
            }
            first += outline.nodes.len();
        }
        let updates = shown.into_iter().map(|index| {
            let update = &stats.updates[index];
            let letters = nodes.iter().map(|&node| match update.statuses[node] {
                NodeStatus::Absent => 'a',
                _ if Some(node) == stale && index + 1 == count => 'x',
                NodeStatus::Skipped => 's',
                NodeStatus::Visited => 'v',
                NodeStatus::Changed => 'c',
                NodeStatus::Stale => 'x',
            });
            json!([
                index + 1,
                update.change,
                update.block.visited,
                update.full.visited,
                String::from_iter(letters)
            ])
        });
        (!templates.is_empty()).then(|| {
            self.plays.push(json!({ "templates": templates, "updates": Vec::from_iter(updates), "count": count }));
            self.plays.len() - 1
        })
    }
}

fn template_json(outline: &Outline, file: usize, offset: usize) -> Json {
    let code = outline.node_code();
    let nodes = outline.nodes.iter().enumerate().map(|(index, node)| {
        // A list has the span of its row, so it is shown by its `v-for`.
        let span = node.directive.unwrap_or(node.span);
        let code = code
            .get(index)
            .map(|it| json!([it.range.start, it.range.end, it.flag.as_ref().map(|flag| flag.end)]));
        json!([
            offset + span.start as usize,
            offset + span.end as usize,
            node.depth,
            node.label,
            node.is_block,
            node.flags,
            node.dynamic_props,
            code
        ])
    });
    json!({ "file": file, "code": outline.code, "nodes": Vec::from_iter(nodes) })
}
