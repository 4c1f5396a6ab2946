//! Which release of Vue a project uses.

use std::path::Path;

use super::{dependency, read, read_json};

/// A release of Vue, or a range of releases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VueVersion {
    /// Such as `3.5.30`, or `^3.5.13` if it is not exact.
    pub text: String,
    /// It is what is installed or locked, and not just what `package.json` allows.
    pub is_exact: bool,
}

impl VueVersion {
    /// Whether it is Vue 2. A range that allows Vue 3 too is not.
    pub fn is_vue_2(&self) -> bool {
        let is_two =
            |range: &str| range.trim_start_matches([' ', '^', '~', '=', 'v']).starts_with('2');
        self.text.split("||").all(is_two)
    }
}

pub(super) fn find(root: &Path) -> Option<VueVersion> {
    let manifests = root.ancestors().filter_map(|folder| read_json(&folder.join("package.json")));
    let range = manifests.filter_map(|it| Some(dependency(&it, "vue")?.to_owned())).next();
    let exact = root.ancestors().find_map(|folder| {
        let installed = || {
            Some(
                read_json(&folder.join("node_modules/vue/package.json"))?["version"]
                    .as_str()?
                    .into(),
            )
        };
        let package = root.strip_prefix(folder).ok()?.to_str()?.replace('\\', "/");
        installed()
            .or_else(|| in_npm_lock(folder, &package))
            .or_else(|| in_pnpm_lock(&read(&folder.join("pnpm-lock.yaml"))?, &package))
            .or_else(|| in_yarn_lock(&read(&folder.join("yarn.lock"))?, range.as_ref()?))
    });
    let range = range.filter(|range| range.contains(|it: char| it.is_ascii_digit()));
    Some(VueVersion { is_exact: exact.is_some(), text: exact.or(range)? })
}

fn in_npm_lock(folder: &Path, package: &str) -> Option<String> {
    let lock = read(&folder.join("package-lock.json"))?;
    let keys = [format!("\"{package}/node_modules/vue\":"), "\"node_modules/vue\":".into()];
    let (_, entry) = keys.iter().find_map(|key| lock.split_once(key))?;
    release(entry.split_once("\"version\":")?.1)
}

/// pnpm lists the dependencies of each package under its folder.
fn in_pnpm_lock(lock: &str, package: &str) -> Option<String> {
    let heading = format!("  {}:", if package.is_empty() { "." } else { package });
    let lines = lock.lines().skip_while(|line| *line != heading).skip(1);
    let own = lines.take_while(|line| line.starts_with("   "));
    let mut entry = own.skip_while(|line| line.trim() != "vue:");
    release(entry.find_map(|line| line.trim().strip_prefix("version:"))?)
}

fn in_yarn_lock(lock: &str, range: &str) -> Option<String> {
    let is_vue = |name: &str| {
        let asked = name.trim_matches([' ', '"', ':']).strip_prefix("vue@");
        asked.is_some_and(|asked| asked.trim_start_matches("npm:") == range)
    };
    let mut entry = lock.lines().skip_while(|line| !line.split(',').any(is_vue));
    release(entry.nth(1)?.trim().strip_prefix("version")?)
}

/// The version that `text` begins with, after any punctuation.
fn release(text: &str) -> Option<String> {
    let version =
        text.trim_start_matches([' ', '"', '\'', ':']).split(['"', '\'', '(', '_']).next()?;
    version.starts_with(|it: char| it.is_ascii_digit()).then(|| version.into())
}
