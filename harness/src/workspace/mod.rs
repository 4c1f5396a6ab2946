//! The components of the projects that a run looks at, each read once.

mod component;
mod markup;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use blocktree_compiler::shared::hyphenate;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::component::ComponentFile;
pub(crate) use self::markup::{Markup, Tag, names_in};
use crate::TemplateOptions;
use crate::input::Input;
use crate::message::Message;
use crate::project::{Cache, Project, Resolver};
use crate::subject::Subject;

type Loaded = Result<Arc<ComponentFile>, Vec<Message>>;

/// Reads `.vue` files with their scripts, and finds their children and their callers.
///
/// Make one for a run and share it between threads. It never notices that a file changes.
#[derive(Default)]
pub struct Workspace {
    resolver: Resolver,
    /// By canonical path and the options that were given.
    files: Cache<(PathBuf, Option<Arc<TemplateOptions>>), Loaded>,
    /// By the root of a project.
    mentions: Cache<PathBuf, Arc<Mentions>>,
}

/// What the text of a project's components says.
#[derive(Default)]
struct Mentions {
    /// For each name of a component, the files that may use it.
    users: FxHashMap<String, Vec<PathBuf>>,
    /// Whether its router mounts a page anew when the route changes.
    remounts_pages: bool,
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Workspace")
    }
}

impl Workspace {
    /// The project that a file belongs to.
    pub fn project(&self, path: &Path) -> Arc<Project> {
        self.resolver.project(path)
    }

    /// The component of a `.vue` file that has a template.
    pub(crate) fn open(&self, subject: &Subject) -> Result<Arc<ComponentFile>, Vec<Message>> {
        let (path, options) = (Path::new(&subject.path), subject.options.as_ref());
        if let Some(version) = self.project(path).vue_version().filter(|it| it.is_vue_2()) {
            let help = Some("blocktree simulates Vue 3, which updates a page in other ways".into());
            return Err(vec![Message {
                help,
                ..Message::error(format!("this project uses Vue {}", version.text))
            }]);
        }
        let read =
            || ComponentFile::new(&self.resolver, path, &subject.text, options).map(Arc::new);
        match dunce::canonicalize(path).map(|path| self.files.get((path, options.cloned()), read)) {
            Ok(Ok(file)) if file.source.text == subject.text => Ok(file),
            _ => read(),
        }
    }

    /// The component in the file with this canonical path, unless that is broken.
    pub(crate) fn component(
        &self,
        path: &Path,
        options: Option<&Arc<TemplateOptions>>,
    ) -> Option<Arc<ComponentFile>> {
        let read = || {
            let text = Input::at(path.into()).text().map_err(|message| vec![*message])?;
            ComponentFile::new(&self.resolver, path, &text, options).map(Arc::new)
        };
        let is_vue = path.extension().is_some_and(|it| it == "vue");
        is_vue.then(|| self.files.get((path.into(), options.cloned()), read).ok())?
    }

    fn mentions_around(&self, file: &ComponentFile) -> Arc<Mentions> {
        let project = self.project(&file.path);
        self.mentions.get(project.root().into(), || mentions(&project).into())
    }

    /// Whether it is a page that its router mounts anew for each route, so that its props never change.
    pub(crate) fn is_keyed_page(&self, file: &ComponentFile) -> bool {
        let project = self.project(&file.path);
        let mut folders = file.path.strip_prefix(project.root()).into_iter().flatten();
        folders.any(|it| it == "pages" || it == "views")
            && self.mentions_around(file).remounts_pages
    }

    /// The components of its project that use `child`, in the order of their paths.
    pub(crate) fn callers<'w>(
        &'w self,
        child: &'w ComponentFile,
        options: Option<&'w Arc<TemplateOptions>>,
    ) -> impl Iterator<Item = Arc<ComponentFile>> {
        let mentions = self.mentions_around(child);
        let candidates = name_of(&child.path)
            .and_then(|name| mentions.users.get(&name))
            .cloned()
            .unwrap_or_default();
        let uses = |file: &Arc<ComponentFile>| file.tags_of(child).next().is_some();
        candidates.into_iter().filter_map(move |path| self.component(&path, options)).filter(uses)
    }
}

/// The name that a file gives its component, in kebab case.
fn name_of(path: &Path) -> Option<String> {
    let stem = path.file_stem()?.to_str()?.split('.').next()?;
    let name = if stem.eq_ignore_ascii_case("index") {
        path.parent()?.file_name()?.to_str()?
    } else {
        stem
    };
    Some(hyphenate(name).to_lowercase())
}

/// Goes by the text alone, so that one file can be checked without parsing its whole project. A tag may put any prefix
/// before the name of its file.
fn mentions(project: &Project) -> Mentions {
    let known = FxHashSet::from_iter(project.vue_files().filter_map(name_of));
    let mut mentions = Mentions::default();
    for path in project.vue_files() {
        let Ok(text) = Input::at(path.into()).text() else { continue };
        let is_outside = |c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_');
        let tags = text.split('<').skip(1).filter_map(|rest| rest.split(is_outside).next());
        let imports =
            text.match_indices(".vue").filter_map(|(at, _)| text[..at].rsplit(is_outside).next());
        let words = FxHashSet::from_iter(tags.chain(imports));
        let is_keyed = |tag: &str| {
            let mut views = text.split(tag).skip(1);
            words.contains(&tag[1..])
                && views.any(|rest| rest.split("</").next().is_some_and(|it| it.contains(":key=")))
        };
        mentions.remounts_pages |=
            words.contains("NuxtPage") || is_keyed("<router-view") || is_keyed("<RouterView");
        let mut names = FxHashSet::default();
        for word in words.into_iter().map(|word| hyphenate(word).to_lowercase()) {
            let suffixes = word.match_indices('-').map(|(at, _)| &word[at + 1..]).chain([&*word]);
            names.extend(suffixes.filter_map(|suffix| known.get(suffix)));
        }
        names
            .into_iter()
            .for_each(|name| mentions.users.entry(name.clone()).or_default().push(path.into()));
    }
    mentions
}
