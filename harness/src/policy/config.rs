//! `blocktree.json`.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use serde_json::json;

use super::{Rule, absolute, relative};
use crate::TemplateOptions;
use crate::input::Input;
use crate::message::{Message, SourceFile, printable_path};
use crate::project::Cache;
use crate::results::Diagnostic;
use crate::scenario::parse_json;
use crate::subject::ReadOptions;

/// What a `blocktree.json` says. Its paths start at its own folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    #[serde(skip)]
    folder: PathBuf,
    #[serde(rename = "$schema")]
    _schema: String,
    exclude: Excludes,
    causes: BTreeMap<Rule, Level>,
    template_options: Option<Arc<TemplateOptions>>,
    aliases: BTreeMap<String, PathBuf>,
    component_folders: Vec<PathBuf>,
}

/// What becomes of the diagnostics of one cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// They fail the run.
    Error,
    /// They are shown.
    Warning,
    /// They are left out.
    Off,
}

/// Globs, read as the lines of a `.gitignore` are.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Excludes(Option<Gitignore>);

/// Finds the nearest `blocktree.json` above each file, and reads each once.
#[derive(Default)]
pub struct Configs(Cache<PathBuf, Result<Arc<Config>, Box<Message>>>);

impl Configs {
    /// The config of the file at `path`, which is empty if there is none.
    ///
    /// # Errors
    ///
    /// A message that points into the config.
    pub fn of(&self, path: &Path) -> Result<Arc<Config>, Box<Message>> {
        self.at(absolute(path).parent())
    }

    fn at(&self, folder: Option<&Path>) -> Result<Arc<Config>, Box<Message>> {
        let Some(folder) = folder else { return Ok(Arc::default()) };
        self.0.get(folder.into(), || match folder.join("blocktree.json") {
            path if path.is_file() => Config::read(folder, &path).map(Arc::new),
            _ => self.at(folder.parent()),
        })
    }
}

impl Config {
    fn read(folder: &Path, path: &Path) -> Result<Self, Box<Message>> {
        let name = relative(".".as_ref(), path);
        let config = Self { folder: folder.into(), ..read_json(&name, "config")? };
        match config.component_folders.iter().find(|it| !folder.join(it).is_dir()) {
            Some(missing) => {
                let [name, missing] = [name.as_ref(), &**missing].map(printable_path);
                Err(Message::error(format!(
                    "{name} names the component folder {missing}, which does not exist"
                ))
                .into())
            }
            None => Ok(config),
        }
    }

    /// Whether the file at `path` is to be left out.
    pub fn excludes(&self, path: &Path) -> bool {
        absolute(path).strip_prefix(&self.folder).is_ok_and(|path| self.exclude.matches(path))
    }

    /// `flags`, with each template option that only the config sets.
    pub fn under(&self, flags: &ReadOptions) -> ReadOptions {
        let template = match (&self.template_options, &flags.template) {
            (Some(own), Some(given)) => {
                let all = [own, given].map(|it| json!(it).as_object().cloned().unwrap_or_default());
                serde_json::from_value(all.into_iter().flatten().collect()).ok()
            }
            (own, given) => own.clone().or(given.clone()),
        };
        ReadOptions { template, ..flags.clone() }
    }

    /// Each alias with its target, the longest of those that start alike first.
    pub(crate) fn aliases(&self) -> Vec<(String, PathBuf)> {
        let aliases = self.aliases.iter().rev();
        aliases
            .map(|(alias, target)| (alias.trim_end_matches('/').into(), self.folder.join(target)))
            .collect()
    }

    /// The folders whose `.vue` files are components, under the names of their files.
    pub(crate) fn component_folders(&self) -> Vec<PathBuf> {
        self.component_folders.iter().map(|it| self.folder.join(it)).collect()
    }

    /// Returns whether the diagnostic stays.
    pub(super) fn apply_level(&self, rule: Rule, diagnostic: &mut Diagnostic) -> bool {
        let Some(level) = self.causes.get(&rule) else { return true };
        level.severity().map(|severity| diagnostic.set_severity(severity)).is_some()
    }
}

/// Reads a file that is no input, so a message has to say which it is about.
pub(super) fn read_json<T: serde::de::DeserializeOwned>(
    path: &str,
    what: &str,
) -> Result<T, Box<Message>> {
    let text = Input::at(path.into()).text().map_err(|message| Message {
        title: format!("{}: {}", printable_path(path), message.title),
        ..*message
    })?;
    parse_json(&text, what).map_err(|mut message| {
        let file = Arc::new(SourceFile { path: path.into(), text });
        message.labels.iter_mut().for_each(|label| label.file = Some(file.clone()));
        message
    })
}

impl TryFrom<Vec<String>> for Excludes {
    type Error = String;

    fn try_from(globs: Vec<String>) -> Result<Self, String> {
        let mut builder = GitignoreBuilder::new("");
        for glob in &globs {
            let line =
                glob.strip_prefix("./").map_or_else(|| glob.clone(), |rest| format!("/{rest}"));
            builder.add_line(None, &line).map_err(|error| error.to_string())?;
        }
        builder.build().map(|it| Self(Some(it))).map_err(|error| error.to_string())
    }
}

impl Excludes {
    /// Whether a glob names `path`, or a folder that it lies in. A root at its start is passed over.
    pub fn matches(&self, path: &Path) -> bool {
        let path = PathBuf::from_iter(
            path.components()
                .filter(|it| matches!(it, Component::Normal(_) | Component::ParentDir)),
        );
        self.0
            .as_ref()
            .is_some_and(|globs| globs.matched_path_or_any_parents(path, false).is_ignore())
    }
}
