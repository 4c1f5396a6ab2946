//! `--html`: one page that holds everything, and loads nothing.

mod sheet;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};
use blocktree::message::steers;
use serde::Serialize;

pub use self::sheet::Sheet;
use super::review::Job;
use super::{Status, batch, write};

/// A report on more files than this has only a row for each file on which it has nothing to say.
const MAX_PLAIN_FILES: usize = 1000;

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

    pub fn report<'r>(&'r self, command: &'static str, jobs: &'r [Job]) -> Report<'r> {
        Report { path: self.html.as_ref(), command, jobs, sheets: Mutex::default() }
    }
}

/// The report while it is being collected.
pub struct Report<'r> {
    path: Option<&'r PathBuf>,
    command: &'static str,
    jobs: &'r [Job],
    /// For each input's path, its row in the overview and its details.
    sheets: Mutex<rustc_hash::FxHashMap<String, (String, String)>>,
}

impl Report<'_> {
    /// Adds a file, if a report is wanted. `add_details` is called only if the file gets a page of its own.
    pub fn add<'s>(
        &self,
        sheet: impl FnOnce() -> Sheet<'s>,
        add_details: impl FnOnce(&mut Sheet<'s>),
    ) {
        if self.path.is_none() {
            return;
        }
        let mut sheet = sheet();
        let mut details = String::new();
        if self.jobs.len() <= MAX_PLAIN_FILES || !sheet.row.causes.is_empty() {
            add_details(&mut sheet);
            let packed =
                miniz_oxide::deflate::compress_to_vec(inert_json(&sheet.details()).as_bytes(), 6);
            details = BASE64_STANDARD.encode(packed);
        }
        // This way it cannot end the script element around it.
        let row = inert_json(&sheet.row).replace('<', "\\u003c");
        self.sheets
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(sheet.path().into(), (row, details));
    }

    pub fn write(self) -> Status {
        let Some(path) = self.path else { return Status::Clean };
        let mut sheets = self.sheets.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (rows, details): (Vec<_>, Vec<_>) =
            self.jobs.iter().filter_map(|job| sheets.remove(&job.input.name())).unzip();
        let page = format!(
            include_str!("page.html"),
            command = self.command,
            style = include_str!("page.css"),
            // They share one scope.
            script = concat!(
                include_str!("dom.js"),
                include_str!("overview.js"),
                include_str!("panes.js"),
                include_str!("file.js")
            ),
            rows = rows.join(","),
            details = details.join("\n"),
        );
        write::write(path, &write::stamped(&(page + "<!-- "), " -->\n"))
            .map_or_else(|reason| batch::fail(&reason), |()| Status::Clean)
    }
}

/// JSON in which a character that steers gives way to one of the same length, so that offsets hold.
fn inert_json(value: &impl Serialize) -> String {
    serde_json::to_string(value)
        .expect("it is plain data")
        .replace(|c: char| c.len_utf8() == 2 && steers(c), "¿")
        .replace(|c: char| c.len_utf8() == 3 && steers(c), "\u{fffd}")
}
