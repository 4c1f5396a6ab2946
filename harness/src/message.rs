//! Messages that point into a source text, laid out as rustc lays them out.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};
use blocktree_compiler::Diagnostic;

/// A line and a column, both from 1. Columns count UTF-16 units, as Vue's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Position {
    /// The line; `\n`, `\r\n` or a lone `\r` ends one.
    pub line: usize,
    /// The column.
    pub column: usize,
}

impl Position {
    /// The position of a byte offset in `text`.
    pub fn of(text: &str, offset: usize) -> Self {
        let text = with_newlines(text);
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        Self { line: before.matches('\n').count() + 1, column: line.encode_utf16().count() + 1 }
    }
}

/// How serious a message is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Severity {
    /// Something is wrong.
    #[default]
    Error,
    /// Something may be wrong.
    Warning,
}

/// A message about one file.
#[derive(Clone, Debug, Default)]
pub struct Message {
    /// How serious it is.
    pub severity: Severity,
    /// A stable name for this kind of message.
    pub code: Option<String>,
    /// The first line.
    pub title: String,
    /// Byte ranges to underline, each with its caption. The first is the main one.
    pub labels: Vec<(Range<usize>, String)>,
    /// Facts shown below the source.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Message {
    /// An error with only a title.
    pub fn error(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Underlines `range` with a caption, which may be empty.
    pub fn label(mut self, range: Range<usize>, caption: impl Into<String>) -> Self {
        self.labels.push((range, caption.into()));
        self
    }

    /// Where the main label starts.
    pub fn position(&self, source: &str) -> Option<Position> {
        self.labels.first().map(|(range, _)| Position::of(source, range.start))
    }

    /// The title, followed by the notes.
    pub fn in_one_line(&self) -> String {
        format!("{}: {}", self.title, self.notes.join("; "))
    }

    /// The message with ANSI colours and a final blank line.
    pub fn render(&self, path: &str, source: &str) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut title = level.primary_title(printable(&self.title));
        if let Some(code) = &self.code {
            title = title.id(code);
        }
        let (path, source) = (printable_path(path), &*with_newlines(source));
        let annotations = self.labels.iter().enumerate().map(|(index, (range, caption))| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let range =
                source.floor_char_boundary(range.start)..source.floor_char_boundary(range.end);
            kind.span(range).label((!caption.is_empty()).then(|| printable(caption)))
        });
        let group = if self.labels.is_empty() {
            title.element(Origin::path(path))
        } else {
            title.element(Snippet::source(source).path(path).annotations(annotations))
        };
        let notes = self.notes.iter().map(|note| Level::NOTE.no_name().message(printable(note)));
        let help = self.help.iter().map(|help| Level::HELP.message(printable(help)));
        let text = Renderer::styled().render(&[group.elements(notes).elements(help)]);
        // The renderer shows ASCII's control characters as pictures, but leaves those after it.
        text.replace(|c: char| !c.is_ascii() && steers(c), "\u{fffd}") + "\n\n"
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        Self {
            severity: if diagnostic.is_error() { Severity::Error } else { Severity::Warning },
            code: Some(diagnostic.code.name().to_owned()),
            help: diagnostic.hint.map(str::to_owned),
            ..Self::error(&*diagnostic.message).label(diagnostic.span.range(), "")
        }
    }
}

/// The first of `messages` as [`Message::render`] gives them, and a count of the rest.
pub fn render_all(messages: &[Message], path: &str, source: &str) -> String {
    const MOST_SHOWN: usize = 20;
    let (shown, rest) = messages.split_at(messages.len().min(MOST_SHOWN));
    let mut text: String = shown.iter().map(|message| message.render(path, source)).collect();
    if !rest.is_empty() {
        text +=
            &format!("{} has {} more, which --json lists\n\n", printable_path(path), rest.len());
    }
    text
}

/// `text` with `\n` for each lone `\r`. Everything keeps its offset.
pub fn with_newlines(text: &str) -> Cow<'_, str> {
    let mut changed = Cow::Borrowed(text);
    for (at, _) in text.match_indices('\r').filter(|(at, _)| !text[at + 1..].starts_with('\n')) {
        changed.to_mut().replace_range(at..=at, "\n");
    }
    changed
}

/// Whether a character could steer a terminal, or change the order in which text is shown.
pub fn steers(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with an escape for each character that [`steers`], except newlines and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| steers(c) && c != '\n' && c != '\t', |c| c.escape_default().collect())
}

/// A file's name, with an escape for each character that [`steers`].
pub fn printable_path(path: impl AsRef<Path>) -> String {
    escape(&path.as_ref().to_string_lossy(), steers, |c| c.escape_default().collect()).into()
}

/// The same JSON, with an escape for each character that [`steers`]. Those of ASCII have one already.
pub fn printable_json(json: String) -> String {
    if json.is_ascii() {
        return json;
    }
    escape(&json, |c| !c.is_ascii() && steers(c), |c| format!("\\u{:04x}", c as u32)).into()
}

fn escape(text: &str, needs: fn(char) -> bool, spell: fn(char) -> String) -> Cow<'_, str> {
    if !text.contains(needs) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if needs(c) { escaped += &spell(c) } else { escaped.push(c) }
    }
    escaped.into()
}
