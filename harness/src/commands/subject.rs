//! What `run` and `check` work on: a scenario, or a template that needs one invented.

use std::ops::Range;

use blocktree::message::{Message, Position, render_all};
use blocktree::{Location, Problem, Scenario};
use blocktree_compiler::{Arena, sfc};
use serde::Serialize;

use super::compiler_args::CompilerArgs;
use super::input::{Input, Kind};

/// A file, and what it holds.
pub struct Subject {
    pub path: String,
    pub text: String,
    /// `Err` says why there is nothing to work on.
    pub content: Result<Content, Vec<Message>>,
}

pub enum Content {
    Scenario(Box<Scenario>),
    Template {
        range: Range<usize>,
        is_ts: bool,
    },
    /// A `.vue` file with no template.
    Nothing,
}

impl Subject {
    pub fn read(input: &Input, args: &CompilerArgs) -> Self {
        let (text, content) = match input.read() {
            Ok(source) => {
                let content = content_of(source.kind, &source.text, args);
                (source.text, content)
            }
            Err(message) => (String::new(), Err(vec![*message])),
        };
        Self { path: input.name(), text, content }
    }

    /// The bytes of the file that a location in a report stands for.
    pub fn locate(&self, location: Location) -> Option<Range<usize>> {
        match &self.content {
            Ok(Content::Scenario(scenario)) => scenario.locate(&self.text, location),
            Ok(Content::Template { range, .. }) if location.template == 0 => {
                Some(range.start + location.start as usize..range.start + location.end as usize)
            }
            _ => None,
        }
    }

    /// Why the file could not be read, or else the messages for `problems`.
    pub fn messages(&self, problems: &[Problem]) -> Vec<Message> {
        match &self.content {
            Ok(_) => problems.iter().map(|problem| self.message(problem)).collect(),
            Err(messages) => messages.clone(),
        }
    }

    fn message(&self, problem: &Problem) -> Message {
        Message {
            code: Some(problem.kind.name().into()),
            labels: Vec::from_iter(
                problem.location.and_then(|location| Some((self.locate(location)?, String::new()))),
            ),
            help: problem.hint.map(Into::into),
            ..Message::error(&problem.message)
        }
    }

    pub fn render(&self, messages: &[Message]) -> String {
        render_all(messages, &self.path, &self.text)
    }

    /// Where a message points, for JSON.
    pub fn position(&self, message: &Message) -> Place {
        let position = message.position(&self.text);
        Place {
            line: position.map(|Position { line, .. }| line),
            column: position.map(|Position { column, .. }| column),
        }
    }

    pub fn problems_json<'m>(&self, messages: &'m [Message]) -> Vec<ProblemJson<'m>> {
        let entry = |message: &'m Message| ProblemJson {
            code: message.code.as_deref(),
            message: &message.title,
            place: self.position(message),
        };
        messages.iter().map(entry).collect()
    }
}

#[derive(Serialize)]
pub struct Place {
    line: Option<usize>,
    column: Option<usize>,
}

#[derive(Serialize)]
pub struct ProblemJson<'m> {
    code: Option<&'m str>,
    message: &'m str,
    #[serde(flatten)]
    place: Place,
}

fn content_of(kind: Kind, text: &str, args: &CompilerArgs) -> Result<Content, Vec<Message>> {
    let is_ts = args.ts;
    match kind {
        Kind::Template => Ok(Content::Template { range: 0..text.len(), is_ts }),
        Kind::Scenario => {
            let mut scenario = Scenario::parse(text).map_err(|message| vec![*message])?;
            scenario.default_to(args.options().as_ref());
            Ok(Content::Scenario(Scenario { ts: scenario.ts || is_ts, ..scenario }.into()))
        }
        Kind::Vue => {
            let arena = Arena::new();
            let file = sfc::read(&arena, text);
            let errors: Vec<_> = file
                .diagnostics
                .iter()
                .filter(|diagnostic| diagnostic.is_error())
                .map(Message::from)
                .collect();
            if !errors.is_empty() {
                return Err(errors);
            }
            Ok(file.template.as_ref().map_or(Content::Nothing, |template| {
                let start = template.offset as usize;
                Content::Template {
                    range: start..start + template.content.len(),
                    is_ts: is_ts || file.is_typescript(),
                }
            }))
        }
    }
}
