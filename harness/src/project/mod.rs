//! The project around a `.vue` file: where its imports lead, and which file each tag stands for.
//!
//! Files are read and parsed, and none is ever run. What cannot be read counts as absent.
//!
//! ```no_run
//! use blocktree::project::Resolver;
//! use blocktree_compiler::{Arena, sfc};
//!
//! let (resolver, arena) = (Resolver::new(), Arena::new());
//! let path = "src/App.vue".as_ref();
//! let text = std::fs::read_to_string(path)?;
//! let script = resolver.analyze(&arena, &sfc::read(&arena, &text), path);
//! if let Some(child) = resolver.component(&script, "todo-row") {
//!     println!("<todo-row> is {}", child.display());
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

mod auto_imports;
mod cache;
mod components;
mod config;
mod imports;
mod version;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use blocktree_compiler::Arena;
use blocktree_compiler::limits::MAX_SCRIPT_BYTES;
use blocktree_compiler::script::{self, Loader, Module, Script};
use blocktree_compiler::sfc::Sfc;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use sha2::{Digest, Sha256};
pub use version::VueVersion;

pub(crate) use self::cache::Cache;
use self::config::Config;
use self::imports::{Imports, Purpose};
use crate::policy::Configs;

/// Finds files for scripts and templates, in any number of projects.
///
/// Make one for a run and share it between threads. It reads a file when that is first needed, and
/// never notices a later change. The paths that it gives are canonical.
#[derive(Default)]
pub struct Resolver {
    imports: Imports,
    /// What each `blocktree.json` says, where guessing fails.
    configs: Configs,
    /// The components in each of the folders that those name.
    folders: Cache<PathBuf, Arc<FxHashMap<String, PathBuf>>>,
    /// By folder.
    projects: Cache<PathBuf, Arc<Project>>,
    modules: Cache<PathBuf, Option<Arc<Module>>>,
    /// By importer and specifier.
    type_sources: Cache<(PathBuf, String), Option<Arc<Module>>>,
}

impl Resolver {
    /// A resolver that has read nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the scripts of `file`, which lies at `path`, with the types that they import.
    pub fn analyze<'a>(&self, arena: &'a Arena, file: &Sfc<'a>, path: &Path) -> Script<'a> {
        script::analyze(arena, file, &canonical(path), self)
    }

    /// The project that the file at `path` belongs to.
    pub fn project(&self, path: &Path) -> Arc<Project> {
        self.project_of(&canonical(path))
    }

    /// The id that `@vitejs/plugin-vue` gives the file at `path`, if Vite's root is the project's.
    /// A production build hashes the file's `text` too.
    pub fn component_id(&self, path: &Path, text: Option<&str>) -> String {
        let path = canonical(path);
        let project = self.project_of(&path);
        let names = path.strip_prefix(&project.root).unwrap_or(&path).iter();
        let name = Vec::from_iter(names.map(|name| name.to_string_lossy())).join("/");
        let hash =
            Sha256::new().chain_update(name).chain_update(text.unwrap_or_default()).finalize();
        format!("{hash:.8x}")
    }

    /// The file that a bundler would take for `specifier` in the file of `script`.
    pub fn resolve(&self, script: &Script<'_>, specifier: &str) -> Option<PathBuf> {
        self.locate(&script.module.path, specifier, Purpose::Values)
    }

    fn project_of(&self, file: &Path) -> Arc<Project> {
        let folder = file.parent().unwrap_or(file);
        self.projects.get(folder.into(), || match root_of(folder) {
            root if root == folder => Arc::new(Project::at(folder)),
            root => self.project_of(&root.join("package.json")),
        })
    }

    fn module(&self, path: &Path) -> Option<Arc<Module>> {
        self.modules.get(path.into(), || Some(Module::parse(path, &read(path)?).into()))
    }
}

impl Loader for Resolver {
    fn load(&self, importer: &Path, specifier: &str) -> Option<Arc<Module>> {
        self.type_sources.get((importer.into(), specifier.into()), || {
            self.module(&self.locate(importer, specifier, Purpose::Types)?)
        })
    }
}

/// A package: the nearest folder with a `package.json`. Without one, it is the folder that holds `src`,
/// or else the file's own.
pub struct Project {
    root: PathBuf,
    /// Its `package.json`, which is null if there is none.
    manifest: Json,
    config: OnceLock<Config>,
    files: OnceLock<Vec<PathBuf>>,
    vue_version: OnceLock<Option<VueVersion>>,
    auto_imports_vue: OnceLock<bool>,
    /// By name in PascalCase. An ambiguous name has no file.
    global_components: OnceLock<FxHashMap<String, Option<PathBuf>>>,
}

impl Project {
    fn at(root: &Path) -> Self {
        Self {
            root: root.into(),
            manifest: read_json(&root.join("package.json")).unwrap_or_default(),
            config: OnceLock::new(),
            files: OnceLock::new(),
            vue_version: OnceLock::new(),
            auto_imports_vue: OnceLock::new(),
            global_components: OnceLock::new(),
        }
    }

    /// Its folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The release of Vue that it uses, if its files say.
    pub fn vue_version(&self) -> Option<&VueVersion> {
        self.vue_version.get_or_init(|| version::find(&self.root)).as_ref()
    }

    /// Whether its scripts may call `ref`, `computed` and the like without importing them.
    pub fn auto_imports_vue(&self) -> bool {
        *self.auto_imports_vue.get_or_init(|| auto_imports::has_vue(self))
    }

    /// Its `.vue` files in order, without hidden and ignored ones and those of other packages.
    pub fn vue_files(&self) -> impl Iterator<Item = &Path> {
        self.files().iter().map(PathBuf::as_path).filter(|path| is_vue(path))
    }

    fn config(&self) -> &Config {
        self.config.get_or_init(|| Config::read(self))
    }

    /// Its `.vue` files and its scripts.
    fn files(&self) -> &[PathBuf] {
        self.files.get_or_init(|| {
            // Without a manifest the root is a guess, and could be someone's home.
            let is_guess = self.manifest.is_null() && !self.root.join("src").is_dir();
            let is_own = |folder: &Path| !folder.join("package.json").exists();
            let all = walk(&self.root, is_guess.then_some(1), is_own);
            all.filter(|path| is_vue(path) || is_script(path)).collect()
        })
    }

    fn depends_on(&self, package: &str) -> bool {
        dependency(&self.manifest, package).is_some()
    }
}

/// The range of versions that a `package.json` asks of `package`.
fn dependency<'j>(manifest: &'j Json, package: &str) -> Option<&'j str> {
    let lists = ["dependencies", "devDependencies", "peerDependencies"];
    lists.iter().find_map(|&list| manifest[list][package].as_str())
}

fn root_of(folder: &Path) -> &Path {
    let package = folder.ancestors().find(|it| it.join("package.json").is_file());
    // `/usr/src` and `~/src` hold many projects, so the sources have to lie close by.
    let above_sources = || folder.ancestors().take(3).find(|it| it.ends_with("src"))?.parent();
    package.or_else(above_sources).unwrap_or(folder)
}

fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

fn is_vue(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "vue")
}

fn is_script(path: &Path) -> bool {
    let extension = path.extension().and_then(|extension| extension.to_str());
    matches!(extension, Some("ts" | "js" | "mts" | "mjs" | "tsx" | "jsx"))
}

fn is_installed(path: &Path) -> bool {
    path.components().any(|part| part.as_os_str() == "node_modules")
}

/// The text of a regular file that is no larger than a script may be.
fn read(path: &Path) -> Option<String> {
    let size = path.metadata().ok().filter(std::fs::Metadata::is_file)?.len();
    let bytes = (size <= MAX_SCRIPT_BYTES as u64).then(|| std::fs::read(path))?.ok()?;
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn read_json(path: &Path) -> Option<Json> {
    serde_json::from_str(&read(path)?).ok()
}

/// The files below `root` in order, without hidden, ignored and installed ones. It goes into the
/// folders that `enters` accepts.
fn walk(
    root: &Path,
    max_depth: Option<usize>,
    enters: fn(&Path) -> bool,
) -> impl Iterator<Item = PathBuf> + use<> {
    const MAX_ENTRIES: usize = 200_000;
    let is_folder = |entry: &ignore::DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
    let entries = ignore::WalkBuilder::new(root)
        .max_depth(max_depth)
        .parents(false)
        .git_global(false)
        .require_git(false)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(move |it| {
            !is_folder(it) || (it.file_name() != "node_modules" && enters(it.path()))
        })
        .build();
    entries
        .take(MAX_ENTRIES)
        .flatten()
        .filter(move |it| !is_folder(it))
        .map(ignore::DirEntry::into_path)
}
