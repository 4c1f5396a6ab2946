//! Messages that point into source texts.

#[cfg(feature = "cli")]
mod terminal;

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use blocktree_compiler::Diagnostic;

#[cfg(feature = "cli")]
pub use self::terminal::render_all;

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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Something is wrong.
    #[default]
    Error,
    /// Something may be wrong.
    Warning,
}

/// A file that a message about another one points into.
#[derive(Debug, PartialEq, Eq)]
pub struct SourceFile {
    /// Its path, as messages give it.
    pub path: String,
    /// Its text.
    pub text: String,
}

/// Some text to underline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// Its file, unless that is the message's own.
    pub file: Option<Arc<SourceFile>>,
    /// Its bytes.
    pub range: Range<usize>,
    /// Its part in the matter, which may be empty.
    pub caption: String,
}

impl Label {
    /// The path and the text of its file, given those of the message's own.
    pub fn file_or<'f>(&'f self, path: &'f str, text: &'f str) -> (&'f str, &'f str) {
        self.file.as_ref().map_or((path, text), |file| (&file.path, &file.text))
    }
}

impl From<Range<usize>> for Label {
    fn from(range: Range<usize>) -> Self {
        Self { range, ..Self::default() }
    }
}

/// A message about one file, which may point into others too.
#[derive(Clone, Debug, Default)]
pub struct Message {
    /// How serious it is.
    pub severity: Severity,
    /// A stable name for this kind of message.
    pub code: Option<String>,
    /// The first line.
    pub title: String,
    /// What to underline. The first is the main one.
    pub labels: Vec<Label>,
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
        self.labels.push(Label { file: None, range, caption: caption.into() });
        self
    }

    /// The title, followed by the notes.
    pub fn in_one_line(&self) -> String {
        match self.notes.join("; ") {
            notes if notes.is_empty() => self.title.clone(),
            notes => format!("{}: {notes}", self.title),
        }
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
