//! What Nuxt, `unplugin-vue-components` and `unplugin-auto-import` import by convention.

use std::path::{Path, PathBuf};

use blocktree_compiler::shared::capitalize;
use serde_json::Value as Json;

use super::config::{Layer, list};
use super::{Project, canonical, is_vue, read, walk};

/// Components with their names in PascalCase.
pub(super) type Named = Vec<(String, PathBuf)>;

/// Where a generated declaration file is usually kept. Git often ignores it.
pub(super) fn declaration_files(project: &Project, name: &str) -> [PathBuf; 7] {
    let folders = ["", "src", "types", "typings", "src/types", ".nuxt", ".nuxt/types"];
    folders.map(|folder| project.root.join(folder).join(name))
}

pub(super) fn has_vue(project: &Project) -> bool {
    let config = project.config();
    if let Some(app) = config.layers.first() {
        return app.options["imports"]["autoImport"] != false;
    }
    let options = config.plugins.get("unplugin-auto-import");
    let declares_ref =
        |text: String| text.lines().any(|it| it.contains("const ref:") && it.contains("vue"));
    let mut declarations = ["auto-imports.d.ts", "auto-import.d.ts"]
        .into_iter()
        .flat_map(|it| declaration_files(project, it));
    options.is_some_and(|options| list(&options["imports"]).contains(&"vue".into()))
        || declarations.any(|path| read(&path).is_some_and(declares_ref))
}

/// The components that need no import. Those of an earlier list hide those of a later one.
pub(super) fn components(project: &Project) -> Vec<Named> {
    let config = project.config();
    let mut lists = Vec::from_iter(config.layers.iter().map(nuxt_components));
    match config.plugins.get("unplugin-vue-components") {
        Some(options) => lists.push(unplugin_components(&project.root, options)),
        None if project.depends_on("unplugin-vue-components") => {
            lists.push(unplugin_components(&project.root, &Json::Null));
        }
        None => {}
    }
    lists
}

/// The `.vue` files below `folder`, each with the folders down to it and its name without `.vue`.
fn scan(folder: PathBuf, is_deep: bool) -> impl Iterator<Item = (PathBuf, Vec<String>, String)> {
    let folder = canonical(&folder);
    walk(&folder, (!is_deep).then_some(1), |_| true).filter(|it| is_vue(it)).filter_map(
        move |path| {
            let between = path.parent()?.strip_prefix(&folder).ok()?;
            let folders = between.iter().map(|name| name.to_string_lossy().into()).collect();
            let stem = path.file_stem()?.to_str()?.into();
            Some((path, folders, stem))
        },
    )
}

fn unplugin_components(root: &Path, options: &Json) -> Named {
    let folders = match options.get("dirs") {
        Some(folders) => list(folders).iter().filter_map(Json::as_str).collect(),
        None if options.get("globs").is_some() => Vec::new(),
        None => vec!["src/components"],
    };
    let files = folders.iter().flat_map(|it| scan(root.join(it), options["deep"] != false));
    let named = files.map(|(path, mut parts, stem)| {
        if stem != "index" {
            parts.push(stem);
        }
        if options["directoryAsNamespace"] == true {
            parts
                .retain(|part| !list(&options["globalNamespaces"]).contains(&part.as_str().into()));
        } else {
            parts.drain(..parts.len().saturating_sub(1));
        }
        (parts.iter().map(|part| super::components::pascal_case(part)).collect(), path)
    });
    named.collect()
}

fn nuxt_components(layer: &Layer) -> Named {
    let usual = ["components/global", "components/islands", "components"].map(Json::from);
    let folders = match &layer.options["components"] {
        Json::Array(folders) => folders,
        Json::Bool(false) => &[][..],
        options => options.get("dirs").map_or(&usual[..], list),
    };
    let mut seen = rustc_hash::FxHashSet::default();
    let mut named = Vec::new();
    for options in folders {
        let Some(folder) = options.as_str().or(options["path"].as_str()) else { continue };
        let folder = match folder.split_once('/') {
            Some(("~~" | "@@" | ".", rest)) if layer.root.join(rest).is_dir() => {
                layer.root.join(rest)
            }
            Some(("~" | "@", rest)) => layer.sources.join(rest),
            _ => layer.sources.join(folder),
        };
        for (path, folders, stem) in scan(folder, true).filter(|it| seen.insert(it.0.clone())) {
            let name = nuxt_name(options, &folders, &stem);
            named.extend([(format!("Lazy{name}"), path.clone()), (name, path)]);
        }
    }
    named
}

/// The words of the prefix and the folders come first, less those that the file's name begins with.
fn nuxt_name(options: &Json, folders: &[String], mut stem: &str) -> String {
    for mode in [".island", ".global", ".client", ".server"] {
        stem = stem.strip_suffix(mode).unwrap_or(stem);
    }
    let has_folders = options["pathPrefix"] != false;
    let own = match stem.eq_ignore_ascii_case("index") {
        true => folders.last().filter(|_| !has_folders).map(|it| words(it)).unwrap_or_default(),
        false => words(stem),
    };
    let mut prefix = words(options["prefix"].as_str().unwrap_or_default());
    let folders = folders.iter().filter(|name| has_folders && !name.starts_with('('));
    prefix.extend(folders.flat_map(|name| words(name)));
    let begins_name = |rest: &[&str]| {
        rest.len() <= own.len() && rest.iter().zip(&own).all(|(a, b)| a.eq_ignore_ascii_case(b))
    };
    let kept = (0..prefix.len()).find(|&at| begins_name(&prefix[at..])).unwrap_or(prefix.len());
    prefix[..kept].iter().chain(&own).map(|word| capitalize(word)).collect()
}

/// The words of `my-HTMLParser`: `my`, `HTML` and `Parser`.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(['-', '_', '.', ' ']).filter(|part| !part.is_empty()) {
        let (bytes, mut start) = (part.as_bytes(), 0);
        for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
            if bytes[at - 1].is_ascii_lowercase()
                || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            {
                words.push(&part[start..at]);
                start = at;
            }
        }
        words.push(&part[start..]);
    }
    words
}
