//! Shared parts of the benchmarks.

pub mod timing;

use std::path::{Path, PathBuf};

use blocktree_compiler::{Arena, sfc};

/// The template of one `.vue` file.
pub struct Template {
    /// The file.
    pub path: PathBuf,
    /// The template's text.
    pub text: String,
    /// Whether the file's script is TypeScript.
    pub is_ts: bool,
}

/// The folder that `tools/fetch-corpus.sh` fills.
pub fn corpus_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("corpus")
}

/// The HTML templates of the `.vue` files below `folder`, in the order of their paths.
///
/// # Panics
///
/// If there is none.
pub fn templates(folder: &Path) -> Vec<Template> {
    let files = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build()
        .flatten();
    let templates: Vec<_> = files
        .filter(|file| file.path().extension().is_some_and(|it| it == "vue"))
        .filter_map(|file| read(file.path()))
        .collect();
    assert!(
        !templates.is_empty(),
        "{} holds no template: run tools/fetch-corpus.sh",
        folder.display()
    );
    templates
}

fn read(path: &Path) -> Option<Template> {
    let (source, arena) = (std::fs::read_to_string(path).ok()?, Arena::new());
    let file = sfc::read(&arena, &source);
    let template = file
        .template
        .as_ref()
        .filter(|_| !file.diagnostics.iter().any(|diagnostic| diagnostic.is_error()))?;
    Some(Template { path: path.into(), text: template.content.into(), is_ts: file.is_typescript() })
}
