//! Where `--out-dir` puts each result. No result replaces another.

use std::path::{Component, Path, PathBuf};

use blocktree::message::printable_path;
use rustc_hash::FxHashMap;

use crate::commands::input::Input;

/// For each input, the file for its result, or why it cannot have one.
pub struct Targets(FxHashMap<PathBuf, Result<PathBuf, String>>);

impl Targets {
    /// Mirrors the folders of `inputs` into `out_dir`, below the innermost folder that holds all
    /// paths of the command line.
    pub fn plan(inputs: &[Input], out_dir: &Path, extension: &str) -> Self {
        let start_of = |input: &Input| match &input.found_in {
            Some(folder) => absolute(folder),
            None => absolute(&input.path).parent().map(Path::to_owned).unwrap_or_default(),
        };
        let base =
            inputs.iter().map(start_of).reduce(|a, b| common_start(&a, &b)).unwrap_or_default();
        let mut owners = FxHashMap::<PathBuf, &Input>::default();
        let mut targets = FxHashMap::default();
        for input in inputs {
            let path = absolute(&input.path);
            let relative = match path.strip_prefix(&base) {
                _ if input.path.as_os_str() == "-" => Path::new("stdin"),
                Ok(relative) => relative,
                Err(_) => Path::new(path.file_name().unwrap_or_default()),
            };
            let target = out_dir.join(relative).with_extension(extension);
            let owner = *owners.entry(identity(&target)).or_insert(input);
            let refusal = (absolute(&owner.path) != path).then(|| {
                let (target, owner) = (printable_path(&target), printable_path(&owner.path));
                format!("{target} is already the output of {owner}")
            });
            targets.insert(input.path.clone(), refusal.map_or(Ok(target), Err));
        }
        Self(targets)
    }

    pub fn of(&self, input: &Input) -> Result<&Path, String> {
        self.0[&input.path].as_deref().map_err(String::clone)
    }
}

/// The URL by which a file in the folder `from` reaches `file`.
pub fn relative_url(from: &Path, file: &Path) -> String {
    let (from, file) = (absolute(from), absolute(file));
    let shared = common_start(&from, &file).components().count();
    let up = from.components().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|name| name.to_string_lossy());
    up.chain(down)
        .collect::<Vec<_>>()
        .join("/")
        .replace('%', "%25")
        .replace('#', "%23")
        .replace('?', "%3F")
}

/// `path` from the root and without `..`, whether or not it exists.
fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
    }
    resolved
}

/// A name that all paths to one file share, even before the file exists.
fn identity(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |existing: &Path| {
        Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
    };
    let real = absolute(&path.ancestors().find_map(resolve).unwrap_or_else(|| path.clone()));
    if cfg!(any(windows, target_os = "macos")) {
        real.to_string_lossy().to_lowercase().into()
    } else {
        real
    }
}

fn common_start(left: &Path, right: &Path) -> PathBuf {
    left.components()
        .zip(right.components())
        .take_while(|(a, b)| a == b)
        .map(|pair| pair.0)
        .collect()
}
