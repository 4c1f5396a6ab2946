//! From a specifier to a file. It has to work in a fresh clone, where nothing is installed or built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{Resolution, ResolveOptions, TsconfigDiscovery};
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::{Resolver, is_installed, read_json, walk};

/// What an import is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Values,
    /// A declaration file is better than the code.
    Types,
}

/// The folders of a monorepo's packages, by name.
type Packages = Arc<FxHashMap<String, PathBuf>>;

pub(super) struct Imports {
    files: oxc_resolver::Resolver,
    /// It is kept apart, so that a broken tsconfig costs only its own paths.
    tsconfigs: oxc_resolver::Resolver,
    /// By folder.
    workspaces: Cache<PathBuf, Option<Packages>>,
}

impl Default for Imports {
    fn default() -> Self {
        let list = |words: &str| Vec::from_iter(words.split(' ').map(String::from));
        let files = ResolveOptions {
            extensions: list(".ts .js .mjs .mts .tsx .jsx .vue"),
            extension_alias: vec![
                (".js".into(), list(".js .ts .tsx")),
                (".mjs".into(), list(".mjs .mts")),
            ],
            condition_names: list("import module browser"),
            main_fields: list("module main"),
            node_path: false,
            ..ResolveOptions::default()
        };
        let tsconfigs = ResolveOptions { tsconfig: Some(TsconfigDiscovery::Auto), ..files.clone() };
        let [files, tsconfigs] = [files, tsconfigs].map(oxc_resolver::Resolver::new);
        Self { files, tsconfigs, workspaces: Cache::default() }
    }
}

impl Imports {
    fn find(&self, importer: &Path, specifier: &str, purpose: Purpose) -> Option<PathBuf> {
        let types =
            (purpose == Purpose::Types).then(|| self.files.resolve_dts(importer, specifier));
        let found = types.and_then(Result::ok);
        let found = found.or_else(|| self.files.resolve(importer.parent()?, specifier).ok());
        // With a query such as `?raw`, the import is something else than the module.
        found.filter(|it| it.query().is_none()).map(Resolution::into_path_buf)
    }

    /// The packages of the monorepo that `folder` lies in.
    fn packages(&self, folder: &Path) -> Option<Packages> {
        folder.ancestors().find_map(|root| {
            self.workspaces.get(root.into(), || {
                let lists_packages =
                    || Some(read_json(&root.join("package.json"))?.get("workspaces")?.clone());
                if !root.join("pnpm-workspace.yaml").is_file() && lists_packages().is_none() {
                    return None;
                }
                let manifests = walk(root, Some(4), |folder| !folder.ends_with("src"))
                    .filter(|path| path.ends_with("package.json"));
                let package = |path: PathBuf| {
                    Some((read_json(&path)?["name"].as_str()?.into(), path.parent()?.into()))
                };
                Some(Arc::new(manifests.filter_map(package).collect()))
            })
        })
    }
}

impl Resolver {
    pub(super) fn locate(
        &self,
        importer: &Path,
        specifier: &str,
        purpose: Purpose,
    ) -> Option<PathBuf> {
        let imports = &self.imports;
        if specifier.starts_with('.') || is_installed(importer) {
            return imports.find(importer, specifier, purpose);
        }
        let at = |path: PathBuf| imports.find(importer, path.to_str()?, purpose);
        let project = self.project_of(importer);
        let aliased = |aliases: &[(String, PathBuf)]| {
            aliases
                .iter()
                .find_map(|(alias, target)| at(below(target, specifier.strip_prefix(alias)?)?))
        };
        let tsconfig = imports.tsconfigs.find_tsconfig(importer).ok().flatten();
        let paths = tsconfig.iter().flat_map(|it| it.resolve_path_alias_or_base_url(specifier));
        let found = (self.configs.of(importer).ok().and_then(|config| aliased(&config.aliases())))
            .or_else(|| paths.filter_map(at).next())
            .or_else(|| aliased(&project.config().aliases))
            .or_else(|| imports.find(importer, specifier, purpose));

        let is_built = |path: &PathBuf| {
            !is_installed(path) && path.ancestors().any(|folder| folder.ends_with("dist"))
        };
        if found.as_ref().is_some_and(|path| !is_built(path)) {
            return found;
        }
        let sources = || {
            let packages = imports.packages(&project.root)?;
            let ends = specifier.match_indices('/').map(|it| it.0).chain([specifier.len()]);
            let (folder, rest) = ends
                .take(2)
                .find_map(|end| Some((packages.get(&specifier[..end])?, &specifier[end..])))?;
            [folder.join("src"), folder.clone()].iter().find_map(|folder| at(below(folder, rest)?))
        };
        sources().or(found).or_else(|| aliased(&project.config().usual_aliases))
    }
}

/// The path that `rest` names in `folder`, if it is what follows an alias and not part of a longer name.
fn below(folder: &Path, rest: &str) -> Option<PathBuf> {
    if rest.is_empty() { Some(folder.into()) } else { Some(folder.join(rest.strip_prefix('/')?)) }
}
