//! From a tag or a script's name to the `.vue` file of its component.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use blocktree_compiler::BindingType;
use blocktree_compiler::limits::with_stack;
use blocktree_compiler::script::{Module, Script, Value};
use blocktree_compiler::shared::{camelize, capitalize};
use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::Purpose;
use super::{
    Project, Resolver, auto_imports, canonical, is_installed, is_script, is_vue, read, walk,
};

/// The most values that are followed on the way to one component.
const MAX_STEPS: usize = 10_000;

/// The most names in a path such as `Menu.Item`. Constants that refer to one another lengthen it.
const MAX_PATH: usize = 16;

pub(super) fn pascal_case(name: &str) -> String {
    capitalize(&camelize(name))
}

/// Where a search for a component ends.
enum Found {
    File(PathBuf),
    /// The name exists, and is no `.vue` file that can be found.
    Other,
    /// There is no such name, so look further.
    Nothing,
}

impl Found {
    fn or_else(self, next: impl FnOnce() -> Self) -> Self {
        if matches!(self, Self::Nothing) { next() } else { self }
    }

    fn first(mut all: impl Iterator<Item = Self>) -> Self {
        all.find(|found| !matches!(found, Self::Nothing)).unwrap_or(Self::Nothing)
    }

    fn file(self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl Resolver {
    /// The `.vue` file that `<tag>` renders in the template beside `script`.
    ///
    /// As in Vue, a binding of `<script setup>` comes first, then the component's own `name`, its
    /// `components`, those that are global or imported automatically, and the name of its file. There
    /// is none for a component that is ambiguous, missing, installed in `node_modules` or no `.vue`
    /// file. Ask only about tags that the compiler takes for components, and not about Vue's own.
    pub fn component(&self, script: &Script<'_>, tag: &str) -> Option<PathBuf> {
        let spellings =
            |name: &str| [name.to_owned(), camelize(name).into_owned(), pascal_case(name)];
        let (head, members) = tag.split_at(tag.find('.').unwrap_or(tag.len()));
        let bound = spellings(head).into_iter().filter_map(|name| {
            let rank = match script.setup.and(script.binding(&name))? {
                BindingType::SetupConst
                | BindingType::SetupReactiveConst
                | BindingType::LiteralConst => 0,
                BindingType::SetupLet | BindingType::SetupRef | BindingType::SetupMaybeRef => 1,
                BindingType::Props => 2,
                _ => return None,
            };
            Some((rank, name))
        });
        if let Some((_, name)) = bound.min_by_key(|(rank, _)| *rank) {
            return self.component_in(script, &(name + members));
        }
        let own = &script.module.path;
        let names = spellings(tag);
        if script.name.is_some_and(|own| names.iter().any(|name| name == own)) {
            return Some(own.clone());
        }
        let search = &mut Search::new(self);
        let registered =
            names.iter().map(|name| search.value(&script.module, &script.components, &[name]));
        let found = Found::first(registered.filter(|_| script.components != Value::Unknown));
        let is_own =
            || own.file_stem().is_some_and(|it| pascal_case(&it.to_string_lossy()) == names[2]);
        let found = found.or_else(|| self.global(own, tag));
        found.or_else(|| if is_own() { Found::File(own.clone()) } else { Found::Nothing }).file()
    }

    /// The `.vue` file that an import or a top-level constant of `script` holds, as `<component :is>`
    /// needs it. `name` may have dots, as in `icons.Close`.
    pub fn component_in(&self, script: &Script<'_>, name: &str) -> Option<PathBuf> {
        Search::new(self).local(&script.module, &Vec::from_iter(name.split('.'))).file()
    }

    /// The file of this name in the `componentFolders` of `blocktree.json`.
    fn configured(&self, file: &Path, name: &str) -> Option<PathBuf> {
        self.configs.of(file).ok()?.component_folders().into_iter().find_map(|folder| {
            let named =
                |path: PathBuf| Some((pascal_case(path.file_stem()?.to_str()?), canonical(&path)));
            let list = || walk(&folder, None, |_| true).filter(|it| is_vue(it)).filter_map(named);
            self.folders
                .get(folder.clone(), || Arc::new(list().collect()))
                .get(&pascal_case(name))
                .cloned()
        })
    }

    fn global(&self, file: &Path, name: &str) -> Found {
        if let Some(path) = self.configured(file, name) {
            return Found::File(path);
        }
        let project = self.project_of(file);
        let all = project.global_components.get_or_init(|| self.global_components(&project));
        all.get(&pascal_case(name))
            .map_or(Found::Nothing, |it| it.clone().map_or(Found::Other, Found::File))
    }

    fn global_components(&self, project: &Project) -> FxHashMap<String, Option<PathBuf>> {
        let imported = auto_imports::components(project).into_iter();
        let imported =
            imported.map(|list| list.into_iter().map(|(name, path)| (name, Some(path))).collect());
        // Code and generated declarations are surer than conventions.
        let lists = [self.registered_components(project)].into_iter().chain(imported);
        let mut all = FxHashMap::default();
        for list in lists.rev() {
            let mut own = FxHashMap::<_, Option<PathBuf>>::default();
            for (name, path) in list {
                own.entry(name)
                    .and_modify(|other| _ = other.take_if(|it| Some(&*it) != path.as_ref()))
                    .or_insert(path);
            }
            all.extend(own);
        }
        all
    }

    fn registered_components(&self, project: &Project) -> Vec<(String, Option<PathBuf>)> {
        let generated = auto_imports::declaration_files(project, "components.d.ts");
        let is_source = |path: &&PathBuf| {
            is_script(path)
                && !generated.contains(path)
                && path.strip_prefix(&project.root).is_ok_and(ships)
        };
        let mut all = Vec::new();
        for path in project.files().iter().filter(is_source).chain(&generated) {
            let Some(text) = read(path).filter(|it| Module::may_register_components(it)) else {
                continue;
            };
            let module = Module::parse(path, &text);
            for object in &module.global_components {
                let search = || Search { has_globals: false, ..Search::new(self) };
                for name in search().keys_of(&module, object) {
                    let file = search().value(&module, object, &[&name]).file();
                    // A generated file may be out of date.
                    if file.is_some() || !generated.contains(path) {
                        all.push((pascal_case(&name), file));
                    }
                }
            }
        }
        all
    }
}

/// Whether a script is part of the app, unlike a test, a story or the output of a build.
fn ships(path: &Path) -> bool {
    let mut words = path.iter().filter_map(|name| name.to_str()).flat_map(|name| name.split('.'));
    !words.any(|word| {
        matches!(
            word,
            "test"
                | "tests"
                | "__tests__"
                | "spec"
                | "cy"
                | "cypress"
                | "e2e"
                | "stories"
                | "dist"
                | "min"
        )
    })
}

/// Follows one value through constants, objects and files.
struct Search<'r> {
    resolver: &'r Resolver,
    steps: usize,
    /// The exports that have been asked for, since files may import one another.
    seen: FxHashSet<(PathBuf, String)>,
    /// If it is there, the keys of the object that the search ends at.
    keys: Option<Vec<String>>,
    /// The global components can be asked for, which they cannot while they are being listed.
    has_globals: bool,
}

impl<'r> Search<'r> {
    fn new(resolver: &'r Resolver) -> Self {
        Self { resolver, steps: 0, seen: FxHashSet::default(), keys: None, has_globals: true }
    }

    fn keys_of(mut self, module: &Module, object: &Value) -> Vec<String> {
        self.keys = Some(Vec::new());
        self.value(module, object, &[]);
        self.keys.unwrap_or_default()
    }

    /// The member `path` of `value`, which stands in `module`.
    fn value(&mut self, module: &Module, value: &Value, path: &[&str]) -> Found {
        self.steps += 1;
        if self.steps > MAX_STEPS || path.len() > MAX_PATH {
            return Found::Other;
        }
        let longer = |names| {
            Vec::from_iter(<[String]>::iter(names).map(String::as_str).chain(path.iter().copied()))
        };
        with_stack(|| match value {
            Value::Unknown => Found::Other,
            Value::Local(names) => self.local(module, &longer(names)),
            Value::Imported(source, names) => self.imported(module, source, &longer(names)),
            Value::Object(entries) => Found::first(entries.iter().rev().map(|(key, value)| {
                match (key, path, &mut self.keys) {
                    // What an unknown spread holds is unknown, so go by the rest.
                    (None, ..) => {
                        self.value(module, value, path).file().map_or(Found::Nothing, Found::File)
                    }
                    (Some(key), [first, rest @ ..], _) if key == first => {
                        self.value(module, value, rest).or_else(|| Found::Other)
                    }
                    (Some(key), [], Some(keys)) => {
                        keys.push(key.clone());
                        Found::Nothing
                    }
                    _ => Found::Nothing,
                }
            })),
        })
    }

    fn local(&mut self, module: &Module, path: &[&str]) -> Found {
        match path.split_first().and_then(|(name, rest)| Some((module.locals.get(*name)?, rest))) {
            Some((value, rest)) => self.value(module, value, rest),
            None => Found::Other,
        }
    }

    fn imported(&mut self, importer: &Module, source: &str, path: &[&str]) -> Found {
        if let ("#components", [name], true) = (source, path, self.has_globals) {
            return self.resolver.global(&importer.path, name);
        }
        let file = self.resolver.locate(&importer.path, source, Purpose::Values);
        let Some(file) = file.filter(|file| !is_installed(file)) else { return Found::Other };
        if is_vue(&file) && path == ["default"] {
            return Found::File(file);
        }
        let is_new = self.seen.insert((file.clone(), path.join(".")));
        let Some(module) = self.resolver.module(&file).filter(|_| is_new) else {
            return Found::Nothing;
        };
        if let Some((name, rest)) = path.split_first() {
            if let Some(value) = module.exports.get(*name) {
                return self.value(&module, value, rest).or_else(|| Found::Other);
            }
        } else if let Some(keys) = &mut self.keys {
            keys.extend(module.exports.keys().cloned());
        }
        let mut sources = module.star_exports.iter().filter(|_| path.first() != Some(&"default"));
        let file =
            sources.find_map(|source| with_stack(|| self.imported(&module, source, path)).file());
        file.map_or(Found::Nothing, Found::File)
    }
}
