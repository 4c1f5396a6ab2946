//! A list of what was reported once, so that only what is new fails a run.
//!
//! An entry quotes its code and has no line number, so it survives edits around it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::config::read_json;
use super::{absolute, relative};
use crate::ProblemKind;
use crate::message::{Message, printable_json, printable_path};
use crate::results::{Command, Diagnostic, FileResult};
use crate::subject::Subject;

const VERSION: u32 = 1;
/// The most characters that an entry quotes.
const MAX_QUOTE: usize = 160;

/// The entries of each file, by its path from the baseline's folder.
type Files = BTreeMap<String, Vec<Entry>>;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Content {
    blocktree_baseline: u32,
    #[serde(default)]
    check: Files,
    #[serde(default)]
    stats: Files,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    cause: String,
    source: String,
}

/// A baseline file, for one run of one command.
pub struct Baseline {
    folder: PathBuf,
    command: Command,
    content: Content,
    /// If it is being updated, what the run has reported so far.
    update: Option<Mutex<Files>>,
    gone: AtomicUsize,
}

impl Baseline {
    /// Reads the file at `path`. One that `is_updated` need not exist, and lists all that the run reports.
    ///
    /// # Errors
    ///
    /// The file is missing, or is no baseline.
    pub fn open(path: &Path, command: Command, is_updated: bool) -> Result<Self, Box<Message>> {
        let name = printable_path(path);
        let content = match path.metadata().map(|file| file.len()) {
            Ok(0) | Err(_) if is_updated && path.extension().is_none_or(|it| it != "vue") => {
                Content::default()
            }
            Err(_) => {
                let help = Some("--update-baseline writes it".into());
                return Err(Message {
                    help,
                    ..Message::error(format!("there is no baseline at {name}"))
                }
                .into());
            }
            Ok(_) => read_json(&path.to_string_lossy(), "baseline")?,
        };
        if content.blocktree_baseline > VERSION {
            return Err(Message::error(format!("a later blocktree wrote {name}")).into());
        }
        let folder = absolute(path).parent().map(Path::to_path_buf).unwrap_or_default();
        Ok(Self {
            folder,
            command,
            content,
            update: is_updated.then(Mutex::default),
            gone: AtomicUsize::new(0),
        })
    }

    /// How many entries of the files so far were not reported again.
    pub fn gone(&self) -> usize {
        self.gone.load(Ordering::Relaxed)
    }

    /// For each diagnostic of `result`, whether it is listed.
    pub(super) fn lists(&self, subject: &Subject, result: &impl FileResult) -> Vec<bool> {
        let path = relative(&self.folder, &subject.path);
        let mut new = Vec::from_iter(result.diagnostics().map(|it| Entry::of(it, subject)));
        let mut is_listed = Vec::from_iter(new.iter().map(Option::is_some));
        if let Some(update) = &self.update {
            let mut files = update.lock().unwrap_or_else(PoisonError::into_inner);
            files.insert(path, new.into_iter().flatten().collect());
            return is_listed;
        }
        let files =
            if self.command == Command::Check { &self.content.check } else { &self.content.stats };
        let mut old = files.get(&path).cloned().unwrap_or_default();
        // Unchanged code goes first, so that a new element is not taken for an old one with the same start tag.
        for compared in [|source| source, start_tag] as [fn(&str) -> &str; 2] {
            let key = |it: &Entry| (it.cause.clone(), compared(&it.source).replace(' ', ""));
            let mut unpaired = BTreeMap::<_, Vec<_>>::new();
            old.into_iter().for_each(|entry| unpaired.entry(key(&entry)).or_default().push(entry));
            for entry in &mut new {
                entry.take_if(|entry| unpaired.get_mut(&key(entry)).and_then(Vec::pop).is_some());
            }
            old = unpaired.into_values().flatten().collect();
        }
        self.gone.fetch_add(old.len(), Ordering::Relaxed);
        is_listed
            .iter_mut()
            .zip(new)
            .for_each(|(is_listed, unpaired)| *is_listed &= unpaired.is_none());
        is_listed
    }

    /// The new text of the file, if it is being updated. It keeps the entries of files that the run left alone.
    pub fn updated(&self) -> Option<String> {
        let reported = self.update.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let Content { mut check, mut stats, .. } = self.content.clone();
        if self.command == Command::Check { &mut check } else { &mut stats }.extend(reported);
        let sections = [("check", check), ("stats", stats)].map(|(name, files)| {
            let files = files.into_iter().filter(|(path, entries)| {
                !entries.is_empty() && absolute(self.folder.join(path)).exists()
            });
            let files = files.map(|(path, mut entries)| {
                entries.sort();
                format!(
                    "{}: [{}]",
                    json!(path),
                    lines(entries.iter().map(|it| json!(it).to_string()), 2)
                )
            });
            format!("\"{name}\": {{{}}}", lines(files, 1))
        });
        let fields = [format!("\"blocktreeBaseline\": {VERSION}")].into_iter().chain(sections);
        Some(printable_json(format!("{{{}}}\n", lines(fields, 0))))
    }
}

/// What stands between a pair of brackets, with one line for each item.
fn lines(items: impl Iterator<Item = String>, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    match Vec::from_iter(items.map(|item| format!("\n{indent}  {item}"))).join(",") {
        none if none.is_empty() => none,
        items => format!("{items}\n{indent}"),
    }
}

impl Entry {
    /// There is none for a file that cannot be read, or for a `--compiler` that does not work.
    fn of(diagnostic: &Diagnostic, subject: &Subject) -> Option<Self> {
        let message = &diagnostic.original;
        let cause = message.code.clone().filter(|code| code != ProblemKind::Compiler.name())?;
        let label = message.labels.first();
        let code = label.and_then(|it| it.file_or("", &subject.text).1.get(it.range.clone()));
        let words = code.unwrap_or(&message.title).split_whitespace();
        let source =
            String::from_iter(words.flat_map(|word| word.chars().chain([' '])).take(MAX_QUOTE));
        Some(Self { cause, source: source.trim_end().into() })
    }
}

/// An element's start tag, or all of other code.
fn start_tag(source: &str) -> &str {
    let mut quote = None;
    let end = source.find(|c| {
        match c {
            '"' | '\'' if quote.is_none() => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            _ => {}
        }
        c == '>' && quote.is_none()
    });
    end.filter(|_| source.starts_with('<'))
        .map_or(source, |end| source[..end].trim_end_matches('/'))
}
