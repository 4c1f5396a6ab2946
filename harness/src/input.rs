//! Turns the paths on the command line into files, and files into text.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::message::{Message, Position, printable_path};

/// The largest file that is read, in bytes.
const MAX_FILE_SIZE: u64 = 64 << 20;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A single-file component.
    Vue,
    /// A bare template.
    Template,
    /// A scenario in JSON.
    Scenario,
}

/// A file to work on, not yet read.
pub struct Input {
    /// Its path, or `-` for standard input.
    pub path: PathBuf,
    /// The folder on the command line in which the file was found.
    pub found_in: Option<PathBuf>,
    /// Why the search could not go on at this path.
    search_error: Option<String>,
}

/// A file that has been read.
pub struct Source {
    /// What it holds.
    pub kind: Kind,
    /// Its text.
    pub text: String,
}

/// The inputs that `paths` name, in order. A folder gives its `.vue` files, less hidden and ignored ones and those
/// in `node_modules`.
pub fn discover(paths: &[PathBuf]) -> impl Iterator<Item = Input> {
    paths.iter().flat_map(|path| {
        let found = path.is_dir().then(|| search(path));
        let named = found.is_none().then(|| Input::at(path.clone()));
        found.into_iter().flatten().chain(named)
    })
}

fn search(folder: &Path) -> impl Iterator<Item = Input> {
    let found = |path| Input { found_in: Some(folder.into()), ..Input::at(path) };
    let failure = move |error| Input { search_error: Some(error), ..found(folder.into()) };
    let by_name = |a: &Path, b: &Path| a.as_os_str().cmp(b.as_os_str());
    let entries = ignore::WalkBuilder::new(folder)
        .follow_links(true)
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .sort_by_file_path(by_name)
        .build();
    let mut inputs = entries.filter_map(move |entry| match entry {
        Ok(entry) => {
            let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
            (is_file && has_extension(entry.path(), "vue")).then(|| found(entry.into_path()))
        }
        Err(error) => match dead_end(&error) {
            // Reading it will say what is wrong.
            Some(link) => has_extension(link, "vue").then(|| found(link.into())),
            None => Some(failure(printable_path(error.to_string()))),
        },
    });
    let nothing = || failure("it holds no .vue file that is neither hidden nor ignored".into());
    std::iter::once(inputs.next().unwrap_or_else(nothing)).chain(inputs)
}

/// The link that an error is about, if it leads nowhere, or back to a folder that is being searched.
fn dead_end(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithDepth { err, .. } => dead_end(err),
        ignore::Error::Loop { child, .. } => Some(child),
        ignore::Error::WithPath { path, .. } if path.is_symlink() && !path.exists() => Some(path),
        _ => None,
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

impl Input {
    /// The file at `path`.
    pub const fn at(path: PathBuf) -> Self {
        Self { path, found_in: None, search_error: None }
    }

    /// The path as messages and JSON give it.
    pub fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// Reads the file, and tells what it holds.
    ///
    /// # Errors
    ///
    /// As for [`text`](Self::text), or it has another extension.
    pub fn read(&self) -> Result<Source, Box<Message>> {
        if let Some(error) = &self.search_error {
            return Err(Message::error(format!("cannot search this folder: {error}")).into());
        }
        let extension = self.path.extension().map(|it| it.to_string_lossy().to_lowercase());
        let kind = match extension.as_deref() {
            None => None,
            Some("vue") => Some(Kind::Vue),
            Some("html" | "htm") => Some(Kind::Template),
            Some("json" | "jsonc") => Some(Kind::Scenario),
            Some(_) if !self.path.exists() => None,
            Some(_) => {
                let title = "this is no .vue file, .html template or .json scenario";
                let help = "if it holds one of those, give it on standard input, with the path `-`";
                return Err(Message { help: Some(help.into()), ..Message::error(title) }.into());
            }
        };
        let text = self.text()?;
        Ok(Source { kind: kind.unwrap_or_else(|| kind_by_content(&text)), text })
    }

    /// Reads the file.
    ///
    /// # Errors
    ///
    /// It cannot be read, is too large, or is no text.
    pub fn text(&self) -> Result<String, Box<Message>> {
        let bytes = self
            .bytes()
            .map_err(|error| Message::error(format!("cannot read this file: {error}")))?;
        if bytes.len() as u64 > MAX_FILE_SIZE {
            return Err(Message::error(format!(
                "this file is over the size limit of {} MiB",
                MAX_FILE_SIZE >> 20
            ))
            .into());
        }
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
        if malformed {
            let Position { line, column } =
                Position::of(&text, text.find('\u{fffd}').unwrap_or_default());
            let title = format!(
                "this file is not valid {} at line {line}, column {column}",
                encoding.name()
            );
            return Err(
                Message { help: Some("save it as UTF-8".into()), ..Message::error(title) }.into()
            );
        }
        Ok(text.into_owned())
    }

    fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn bytes(&self) -> std::io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(16 << 10);
        let reader: Box<dyn Read> = if self.is_stdin() {
            Box::new(std::io::stdin())
        } else {
            Box::new(std::fs::File::open(&self.path)?)
        };
        reader.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Standard input has no extension, so its first characters after any comments decide.
fn kind_by_content(text: &str) -> Kind {
    let mut rest = text.trim_start();
    while let Some(after) = [("<!--", "-->"), ("/*", "*/"), ("//", "\n")]
        .iter()
        .find_map(|(open, close)| Some(rest.strip_prefix(open)?.split_once(close)?.1))
    {
        rest = after.trim_start();
    }
    let blocks = ["<template>", "<template lang", "<script", "<style"];
    if rest.starts_with('{') && !rest.starts_with("{{") {
        Kind::Scenario
    } else if blocks.iter().any(|block| rest.starts_with(block)) {
        Kind::Vue
    } else {
        Kind::Template
    }
}
