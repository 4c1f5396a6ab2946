//! Weighs the evidence for a finding, and puts it in the app's own words.

use std::iter::successors;
use std::ops::Range;

use blocktree_compiler::shared::{camelize, hyphenate};

use blocktree_runtime::Location;
use rustc_hash::FxHashSet;

use super::ComponentTree;
use super::actions::{Action, Step};
use super::explore::Proof;
use super::session::Session;
use super::walk::Sighting;
use crate::Cause;
use crate::changes::quote;
use crate::check::Finding;
use crate::invent::Start;
use crate::message::{Label, Position};
use crate::scenario::{EVENT, IN_SCRIPT};
use crate::summary::{ScriptText, Suspect};
use crate::workspace::{ComponentFile, Tag, names_in};

/// The most characters of code that a sentence quotes.
const MAX_CODE: usize = 48;
/// The words in the names of components that mount their content on demand.
const ON_DEMAND: &str = "accordion collapse collapsible dialog drawer dropdown lazy menu modal overlay popover popper \
    popup sheet slideover step stepper tab tabs tooltip";

/// A wrong page, with the fewest steps that lead to it.
pub(super) struct Case<'c> {
    pub tree: &'c ComponentTree,
    pub scripts: &'c [ScriptText],
    pub start: &'c Start,
    pub sighting: Sighting,
    /// The position of the subject's declaration that is at fault, if one is.
    pub declaration: Option<usize>,
    pub steps: &'c [Step],
    pub trigger: Trigger,
}

/// The step that brings a fault out. Later ones only show it.
#[derive(Default)]
pub(super) struct Trigger {
    /// The mount is step 0.
    step: usize,
    /// The code that changes something in it, in order.
    writes: Vec<Location>,
    /// The variables that it assigns, each after the name of its component.
    variables: Vec<(String, String)>,
    /// Whether it moves an item of the list to another row.
    moves_items: bool,
}

impl Trigger {
    pub fn find(
        session: &mut Session<'_>,
        steps: &[Step],
        Sighting { cause, location, .. }: Sighting,
    ) -> Self {
        let (mut last, mut copy_changes) = (Self::default(), 0);
        for step in 0..=steps.len() {
            step.checked_sub(1).map(|before| session.play(&steps[before]));
            let is_at_work = session
                .incidents()
                .any(|(own, at)| own == cause && at.template == location.template);
            let record = session.page.record();
            let before = std::mem::replace(
                &mut copy_changes,
                record.registry.copies().map(|it| it.changes.get()).sum(),
            );
            // A variable stays out of date, so the step that counts is the last that adds to that.
            let is_news = match cause {
                Cause::StaleCopy => copy_changes != before,
                Cause::NotReactive => record.writes.iter().any(|write| !write.is_reactive),
                _ => true,
            };
            if !is_at_work || !is_news {
                continue;
            }
            // A variable that is not reactive explains only its own fault.
            let writes =
                record.writes.iter().filter(|it| it.is_reactive != (cause == Cause::NotReactive));
            let variables = record.writes.iter().filter_map(|write| write.variable);
            last = Self {
                step,
                writes: writes.map(|write| write.location).collect(),
                variables: variables
                    .map(|(owner, name)| (owner.definition().name().into(), name.into()))
                    .collect(),
                moves_items: record.moved_lists.contains(&location),
            };
        }
        last
    }
}

/// With `None`, the source rules the steps out.
pub(super) fn explain(case: &Case<'_>, mut finding: Finding) -> Option<(Proof, Finding)> {
    let (proof, write) = (case.proof()?, case.write());
    let mut clauses = Vec::new();
    for (step, state) in case.steps.iter().zip(&mut finding.scenario.states[1..]) {
        let clause = case.clause(step, state.get(EVENT));
        state.get_mut(EVENT).into_iter().for_each(|event| event["label"] = clause.as_str().into());
        clauses.push(clause);
    }
    let (before, after) = clauses.split_at(case.trigger.step);
    let is_assumed = case.steps.iter().any(|step| matches!(step.action, Action::Change(_)));
    let mut chain = match before {
        [] => "at the mount".into(),
        _ => format!("{} {}", if is_assumed { "if" } else { "when" }, before.join(", and then ")),
    };
    if let Some((at, range)) = &write {
        chain += &format!(", {} {}", case.code(*at, range), case.effect());
    }
    if !after.is_empty() {
        chain += &format!("; it shows once {}", after.join(", and then "));
    }
    finding.labels = case.labels(&finding, write);
    finding.chain = Some(chain);
    let in_subject = |location: Location| {
        case.file_at(location) == Some(case.tree.subject) && location.template & IN_SCRIPT == 0
    };
    finding.places.retain(|&(location, _)| in_subject(location));
    finding.places.iter_mut().for_each(|(location, _)| location.template = 0);
    Some((proof, finding))
}

/// Where the assignment or the call ends whose target is at `range`.
fn expression_end(file: &ComponentFile, range: &Range<usize>) -> usize {
    let (is_in_template, mut depth) = (file.template.contains(&range.start), 0);
    let rest = &file.source.text[range.end..];
    let length = rest.find(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth < 0 || (depth == 0 && ";,\r\n".contains(c)) || (is_in_template && c == '"')
    });
    range.end + rest[..length.unwrap_or(0)].trim_end().len()
}

impl Case<'_> {
    fn subject(&self) -> &ComponentFile {
        &self.tree.files[self.tree.subject]
    }

    fn suspect(&self) -> Option<&Suspect> {
        self.subject().summary.declarations[self.declaration?].suspect.as_ref()
    }

    fn file_at(&self, location: Location) -> Option<usize> {
        self.tree.file_at(&self.start.scenario, location)
    }

    /// The position of a location's file, with its bytes there.
    fn locate(&self, location: Location) -> Option<(usize, Range<usize>)> {
        let at = self.file_at(location)?;
        Some((at, self.tree.label(at, location, self.scripts)?.range))
    }

    /// For each caller, from the inside out, its position and its uses of the next component.
    fn uses(&self) -> impl Iterator<Item = (usize, Vec<&Tag>)> {
        let files = &self.tree.files;
        (0..self.tree.subject).rev().map(|at| (at, files[at].tags_of(&files[at + 1]).collect()))
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.tree.names().iter().position(|own| own == name)
    }

    fn action(&self) -> Option<&Action> {
        Some(&self.steps[self.trigger.step.checked_sub(1)?].action)
    }

    fn proof(&self) -> Option<Proof> {
        let (cause, last) = (self.sighting.cause, self.action());
        let mut changed = self.steps.iter().filter_map(|step| match step.action {
            Action::Change(index) => Some(&self.start.changes[index].0),
            _ => None,
        });
        let is_from_inside = match last {
            Some(&Action::Event { tag, .. }) => {
                self.file_at(tag).is_some_and(|at| at >= self.tree.subject)
            }
            Some(Action::Change(_)) => false,
            Some(Action::Callback { owner, .. }) => {
                self.position_of(owner).is_some_and(|at| at >= self.tree.subject)
            }
            None => self
                .trigger
                .writes
                .iter()
                .all(|&it| self.file_at(it).is_some_and(|at| at >= self.tree.subject)),
        };
        // A draft is meant to start from its source, and the source then changes because the draft is saved.
        let is_draft = cause == Cause::StaleCopy
            && self
                .suspect()
                .is_some_and(|it| it.is_written || (it.is_foreign && self.tree.subject > 0));
        let has_wrapper =
            || self.uses().any(|(_, tags)| tags.iter().any(|tag| tag.parent.is_some()));
        if (is_draft && is_from_inside)
            || self.opens_dialog()
            || self.may_be_hidden()
            || (cause == Cause::LateTarget && has_wrapper())
        {
            return None;
        }
        let is_updated = |name: &String| {
            self.subject()
                .definition
                .emits
                .iter()
                .any(|it| it.strip_prefix("update:").is_some_and(|it| camelize(it) == **name))
        };
        Some(match changed.next() {
            _ if cause == Cause::OnceOutdated => {
                return (is_from_inside && self.tree.subject == 0).then_some(Proof::Assumed);
            }
            Some(key) if self.tree.files[0].has_prop(key) => {
                Proof::Prop { is_promised: self.tree.subject == 0 && is_updated(key) }
            }
            // It is not read as a ref, so nothing says that it can change.
            Some(key)
                if self.tree.subject == 0
                    && self.suspect().is_some_and(|it| {
                        cause == Cause::StaleCopy && !it.sources.contains(key)
                    }) =>
            {
                return None;
            }
            Some(_) => Proof::Assumed,
            None if self.tree.has_invented_link() => Proof::Assumed,
            // The rows have all been replaced by others, of which the source does not say that they differ.
            None if cause == Cause::IndexKey && !self.trigger.moves_items => Proof::Assumed,
            None => Proof::Source,
        })
    }

    /// Whether the last step also sets what shows a component of the chain, which something else sets back. It then
    /// opens a dialog, and cannot happen again while that is open.
    fn opens_dialog(&self) -> bool {
        let names = self.tree.names();
        self.uses().any(|(at, tags)| {
            let file = &self.tree.files[at];
            let closes = |name: &String| {
                file.summary.resettable.contains(name) || file.structure.models.contains(name)
            };
            let is_written = |name: &String| {
                self.trigger.variables.iter().any(|(owner, own)| own == name && *owner == names[at])
            };
            tags.iter().flat_map(|tag| &tag.guards).any(|name| closes(name) && is_written(name))
        })
    }

    /// Whether the subject lies in a stand-in for something that mounts its content on demand, and the last step does
    /// not show that it has.
    fn may_be_hidden(&self) -> bool {
        let event = match self.action() {
            Some(Action::Change(_)) => return false,
            Some(&Action::Event { tag, .. }) => self.file_at(tag).zip(Some(tag.start as usize)),
            _ => None,
        };
        self.uses().any(|(at, tags)| {
            let all = &self.tree.files[at].structure.tags;
            let is_closed = |wrapper: &Tag| {
                let name = hyphenate(&wrapper.name).to_lowercase();
                let is_inside = |(file, offset)| {
                    file > at
                        || (file == at
                            && wrapper.start_tag.end <= offset
                            && offset < wrapper.range.end)
                };
                name.split('-').any(|word| ON_DEMAND.split(' ').any(|it| it == word))
                    && !event.is_some_and(is_inside)
            };
            tags.iter().all(|tag| {
                successors(tag.parent, |&it| all[it].parent).any(|it| is_closed(&all[it]))
            })
        })
    }

    /// Of all that the last step changes, what most likely brings the fault out.
    fn write(&self) -> Option<(usize, Range<usize>)> {
        let subject = self.subject();
        let mut names = FxHashSet::from_iter(
            self.suspect().into_iter().flat_map(|it| &it.sources).map(String::as_str),
        );
        names.extend(
            subject
                .list_at(self.sighting.location)
                .into_iter()
                .flat_map(|it| &it.source)
                .map(String::as_str),
        );
        names.extend(
            self.locate(self.sighting.location)
                .into_iter()
                .flat_map(|(_, range)| names_in(&subject.source.text[range])),
        );
        for (at, tags) in self.uses() {
            let template = &self.tree.files[at].definition.template;
            names.extend(tags.iter().flat_map(|tag| names_in(&template[tag.start_tag.clone()])));
        }
        let writes = Vec::from_iter(
            self.trigger
                .writes
                .iter()
                .filter_map(|&write| self.locate(write))
                .filter(|it| it.0 <= self.tree.subject),
        );
        let is_related = |(at, range): &&(usize, Range<usize>)| {
            names_in(&self.tree.files[*at].source.text[range.clone()])
                .next()
                .is_some_and(|name| names.contains(name))
        };
        let outermost = writes.iter().filter(is_related).rev().min_by_key(|(at, _)| *at);
        let (at, range) = outermost
            .or(writes.last())
            .filter(|_| !matches!(self.action(), Some(Action::Change(_))))?;
        Some((*at, range.start..expression_end(&self.tree.files[*at], range)))
    }

    fn effect(&self) -> &'static str {
        match self.sighting.cause {
            Cause::IndexKey if self.trigger.moves_items => "moves items to other rows",
            Cause::IndexKey => "puts other items in the rows",
            Cause::KeyEdited => "changes the key",
            Cause::StaleCopy => "changes what it was computed from",
            Cause::NotReactive => "changes it, and Vue does not notice",
            Cause::StyleMutated => "changes the style in place",
            Cause::MemoMisses | Cause::OnceOutdated => "changes what it shows",
            Cause::RepeatedKey => "changes the list",
            _ => "runs",
        }
    }

    /// Such as "line 12", with the name of its file unless that is the subject.
    fn place(&self, at: usize, offset: usize) -> String {
        let file = &self.tree.files[at];
        let line = Position::of(&file.source.text, offset).line;
        match file.path.file_name().filter(|_| at != self.tree.subject) {
            Some(name) => format!("{}, line {line}", name.to_string_lossy()),
            None => format!("line {line}"),
        }
    }

    fn code(&self, at: usize, range: &Range<usize>) -> String {
        let code =
            Vec::from_iter(self.tree.files[at].source.text[range.clone()].split_whitespace())
                .join(" ");
        let code = code
            .char_indices()
            .nth(MAX_CODE)
            .map_or(code.clone(), |(end, _)| format!("{}…", &code[..end]));
        format!("`{code}` ({})", self.place(at, range.start))
    }

    fn clause(&self, step: &Step, event: Option<&serde_json::Value>) -> String {
        let (tag, kind) = match &step.action {
            Action::Callback { label, owner } => {
                let at = self.position_of(owner).filter(|&at| at != self.tree.subject);
                let name = at.and_then(|at| self.tree.files[at].path.file_name());
                let file =
                    name.map_or(String::new(), |name| format!("{}, ", name.to_string_lossy()));
                return format!("the callback ({file}{label}) is called");
            }
            &Action::Change(index) => {
                let (key, value) = &self.start.changes[index];
                let verb =
                    if value.is_array() { "gets an item and another order" } else { "changes" };
                return format!("`{}` {verb}", key.rsplit(".vue.").next().unwrap_or(key));
            }
            Action::Event { tag, kind } => (*tag, kind),
        };
        let Some((at, range)) = self.locate(tag) else { return format!("`{kind}` is emitted") };
        let source = &self.tree.files[at].source.text[range.clone()];
        let name = source
            .trim_start_matches('<')
            .split(|c: char| c.is_whitespace() || "/>".contains(c))
            .next();
        let text =
            source.rsplit_once("</").and_then(|(start, _)| Some(start.rsplit_once('>')?.1.trim()));
        let element =
            match text.filter(|text| kind == "click" && !text.is_empty() && !text.contains("{{")) {
                Some(text) => format!("{:?}", quote(text)),
                None => format!("`<{}>`", name.unwrap_or_default()),
            };
        let element = format!("{element} ({})", self.place(at, range.start));
        let event = event.unwrap_or_default();
        match (&**kind, event["set"]["value"].as_str()) {
            (_, Some("")) => format!("{element} is emptied"),
            (_, Some(text)) => format!("{text:?} is typed into {element}"),
            ("click", _) => format!("{element} is clicked"),
            ("submit", _) => format!("{element} is submitted"),
            ("toggle", _) => format!("{element} is toggled"),
            _ if event["set"].is_object() => format!("{element} is changed"),
            _ if event["arguments"].is_array() => {
                format!("{element} emits `{}`", kind.replacen("update-", "update:", 1))
            }
            _ => format!("{element} gets `{kind}`"),
        }
    }

    /// The place to change, and then each link of the chain.
    fn labels(&self, finding: &Finding, write: Option<(usize, Range<usize>)>) -> Vec<Label> {
        let (subject, Sighting { cause, location, .. }) = (self.subject(), self.sighting);
        let in_file = |range: &Range<usize>| subject.locate(range.clone(), None);
        let caches = subject
            .structure
            .caches
            .iter()
            .filter(|(element, _)| element.start == location.start as usize);
        let own = match cause {
            Cause::IndexKey | Cause::KeyEdited | Cause::RepeatedKey => {
                subject.list_at(location).and_then(|it| in_file(&it.key))
            }
            Cause::MemoMisses | Cause::OnceOutdated => {
                caches.filter_map(|(_, it)| in_file(it)).next()
            }
            _ => self.declaration.map(|index| subject.summary.declarations[index].span.clone()),
        };
        let own = own.map(|range| (self.tree.subject, range)).or_else(|| self.locate(location));
        let mut all = vec![(own, "")];
        let shown =
            finding.places.iter().skip(1).filter_map(|&(place, _)| self.locate(place)).next();
        all.push((shown.clone(), "this goes wrong"));
        // No one line of the script is wrong: it is wrong to show such a value.
        if cause == Cause::NotReactive && shown.is_some_and(|(at, _)| at == self.tree.subject) {
            all = vec![(all[1].0.clone(), ""), (all[0].0.clone(), "this is not reactive")];
        }
        for (at, tags) in self.uses() {
            let tag = tags.iter().find(|tag| tag.is_dynamic).or(tags.first());
            let range = tag.and_then(|tag| self.tree.files[at].locate(tag.start_tag.clone(), None));
            all.push((range.map(|range| (at, range)), "it is used here"));
        }
        all.push((write, "this makes the change"));
        let label = |(place, caption): (Option<(usize, Range<usize>)>, &str)| {
            let (at, range) = place?;
            Some(Label { caption: caption.into(), ..self.tree.label_range(at, range) })
        };
        all.into_iter().filter_map(label).collect()
    }
}
