//! What there is to work on in a file: a scenario, or a template that needs one invented.

use std::ops::Range;
use std::sync::Arc;

use blocktree_compiler::{Arena, sfc};

use crate::input::{Input, Kind};
use crate::message::{Label, Message};
use crate::{Location, Scenario, TemplateOptions};

/// How to read a file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// Its expressions are TypeScript, whatever it says itself.
    pub is_ts: bool,
    /// The options of its templates, unless it is a scenario that has some.
    pub template: Option<Arc<TemplateOptions>>,
}

/// A file, and what it holds.
pub struct Subject {
    /// Its path, as messages give it.
    pub path: String,
    /// Its text, which is empty if it cannot be read.
    pub text: String,
    /// The options of its template.
    pub options: Option<Arc<TemplateOptions>>,
    /// `Err` says why there is nothing to work on.
    pub content: Result<Content, Vec<Message>>,
}

/// What a file holds.
pub enum Content {
    /// A scenario.
    Scenario(Box<Scenario>),
    /// A template.
    Template {
        /// Its bytes in the file.
        range: Range<usize>,
        /// Whether its expressions are TypeScript.
        is_ts: bool,
    },
    /// A `.vue` file with no template.
    Nothing,
}

impl Subject {
    /// Reads a file.
    pub fn read(input: &Input, options: &ReadOptions) -> Self {
        match input.read() {
            Ok(source) => Self::new(input.name(), source.text, source.kind, options),
            Err(message) => {
                let content = Err(vec![*message]);
                Self { path: input.name(), text: String::new(), options: None, content }
            }
        }
    }

    /// A file whose text is at hand.
    pub fn new(path: String, text: String, kind: Kind, options: &ReadOptions) -> Self {
        let mut options = options.clone();
        let content = content_of(kind, &text, &mut options);
        Self { path, text, options: options.template, content }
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

    /// Whether it is a `.vue` file with a template.
    pub(crate) fn is_component(&self) -> bool {
        matches!(&self.content, Ok(Content::Template { range, .. }) if range.len() < self.text.len())
    }

    /// What a message underlines for a location in a report.
    pub fn label(&self, location: Location) -> Option<Label> {
        self.locate(location).map(Label::from)
    }
}

/// Adds to `options` what the file itself sets.
fn content_of(kind: Kind, text: &str, options: &mut ReadOptions) -> Result<Content, Vec<Message>> {
    let is_ts = options.is_ts;
    match kind {
        Kind::Template => Ok(Content::Template { range: 0..text.len(), is_ts }),
        Kind::Scenario => {
            let mut scenario = Scenario::parse(text).map_err(|message| vec![*message])?;
            scenario.default_to(options.template.as_ref());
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
                if template.is_v_pre {
                    Arc::make_mut(options.template.get_or_insert_default()).v_pre = true;
                }
                let start = template.offset as usize;
                Content::Template {
                    range: start..start + template.content.len(),
                    is_ts: is_ts || file.is_typescript(),
                }
            }))
        }
    }
}
