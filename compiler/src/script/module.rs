//! What a file offers to the files that import it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oxc_ast::ast as js;
use oxc_ast_visit::Visit;
use oxc_span::SourceType;
use rustc_hash::FxHashMap;

use super::Import;
use super::macros::is_macro;
use super::options::constants;
use super::parse::{Programs, run_oxc, screen};
use super::types::Declarations;
use super::value::{Registrations, Value};
use crate::{Arena, sfc};

/// Gives the compiler the files that a script imports types from.
pub trait Loader {
    /// The file that TypeScript would read for `specifier` in the file `importer`.
    ///
    /// The same file is asked for many times: keep each [`Module`], and give it again.
    fn load(&self, importer: &Path, specifier: &str) -> Option<Arc<Module>>;
}

/// The [`Loader`] that finds nothing.
#[derive(Clone, Copy, Debug)]
pub struct NoImports;

impl Loader for NoImports {
    fn load(&self, _: &Path, _: &str) -> Option<Arc<Module>> {
        None
    }
}

/// The imports, exports and types of one file. It borrows nothing, and threads can share it.
#[derive(Debug, Default)]
pub struct Module {
    /// Where the file lies.
    pub path: PathBuf,
    /// What its imports and its top-level constants refer to.
    pub locals: FxHashMap<String, Value>,
    /// What each export refers to.
    pub exports: FxHashMap<String, Value>,
    /// The specifiers of its `export * from`.
    pub star_exports: Vec<String>,
    /// The components that it registers with `app.component` or lists in `GlobalComponents`, as
    /// objects from names to components.
    pub global_components: Vec<Value>,
    pub(super) types: Declarations,
}

impl Module {
    /// Reads a JavaScript, TypeScript or `.vue` file, as the extension of `path` says. A file that
    /// does not parse, or is past a limit, offers nothing.
    pub fn parse(path: &Path, text: &str) -> Self {
        let arena = Arena::new();
        if path.extension().is_some_and(|extension| extension == "vue") {
            let Programs { plain, setup, stack, .. } =
                Programs::parse(&arena, &sfc::read(&arena, text));
            return stacker::maybe_grow(stack, stack, || {
                Self::of(path, plain.into_iter().chain(setup))
            });
        }
        let (Ok(source_type), Ok(stack)) = (SourceType::from_path(path), screen(text)) else {
            return Self::of(path, []);
        };
        let source_type = source_type.with_jsx(source_type.is_javascript() || source_type.is_jsx());
        stacker::maybe_grow(stack, stack, || {
            Self::of(path, [&*arena.alloc(run_oxc(&arena, text, source_type).program)])
        })
    }

    /// Whether a file with this text may have [`Self::global_components`].
    pub fn may_register_components(text: &str) -> bool {
        [".component(", "GlobalComponents"].iter().any(|sign| text.contains(sign))
    }

    pub(super) fn of<'a>(
        path: &Path,
        programs: impl IntoIterator<Item = &'a js::Program<'a>>,
    ) -> Self {
        let mut module = Self { path: path.into(), ..Self::default() };
        for program in programs {
            let constants = constants(program).map(|(name, value)| (name.into(), Value::of(value)));
            module.locals.extend(constants.filter(|(_, value)| *value != Value::Unknown));
            for (import, _) in imports(program) {
                let path = Vec::from_iter((import.imported != "*").then(|| import.imported.into()));
                module
                    .locals
                    .insert(import.local.into(), Value::Imported(import.source.into(), path));
            }
            program.body.iter().for_each(|statement| module.add_exports(statement));
            module.types.add_program(program);
            if Self::may_register_components(program.source_text) {
                let mut registrations = Registrations::default();
                registrations.visit_program(program);
                module.global_components.extend(registrations.found);
            }
        }
        module
    }

    fn add_exports(&mut self, statement: &js::Statement<'_>) {
        let local = |name: &str| Value::Local(vec![name.into()]);
        let mut export = |name: &str, value| _ = self.exports.insert(name.into(), value);
        match statement {
            js::Statement::ExportDeclaration(it) => match &it.declaration {
                js::Declaration::VariableDeclaration(variables) => {
                    let names = variables
                        .declarations
                        .iter()
                        .flat_map(|it| it.id.get_binding_identifiers());
                    names.for_each(|id| export(&id.name, local(&id.name)));
                }
                other => other.id().into_iter().for_each(|id| export(&id.name, local(&id.name))),
            },
            js::Statement::ExportNamedDeclaration(it) => {
                it.specifiers
                    .iter()
                    .for_each(|it| export(&it.exported.name(), local(&it.local.name())));
            }
            js::Statement::ExportFromDeclaration(it) => {
                for specifier in &it.specifiers {
                    let path = vec![specifier.local.name().to_string()];
                    export(
                        &specifier.exported.name(),
                        Value::Imported(it.source.value.to_string(), path),
                    );
                }
            }
            js::Statement::ExportAllDeclaration(it) => {
                match (&it.exported, it.source.value.to_string()) {
                    (Some(name), source) => {
                        export(&name.name(), Value::Imported(source, Vec::new()))
                    }
                    (None, source) => self.star_exports.push(source),
                }
            }
            js::Statement::ExportDefaultDeclaration(it) => {
                let value = it.declaration.as_expression();
                export("default", value.map_or_else(|| local("default"), Value::of));
            }
            _ => {}
        }
    }
}

/// The imports of a program, each with whether it is only a type. Vue drops those of its macros.
pub(super) fn imports<'a>(
    program: &'a js::Program<'a>,
) -> impl Iterator<Item = (Import<'a>, bool)> {
    let declarations = program.body.iter().filter_map(|statement| match statement {
        js::Statement::ImportDeclaration(import) => Some(import),
        _ => None,
    });
    let all = declarations.flat_map(|import| {
        import.specifiers.iter().flatten().map(|specifier| {
            let (imported, is_type) = match specifier {
                js::ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    (it.imported.name().as_str(), it.import_kind.is_type())
                }
                js::ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => ("default", false),
                js::ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => ("*", false),
            };
            let (id, source) = (specifier.local(), import.source.value.as_str());
            let found = Import { local: id.name.as_str(), source, imported, span: id.span.into() };
            (found, is_type || import.import_kind.is_type())
        })
    });
    all.filter(|(import, _)| import.source != "vue" || !is_macro(import.imported))
}
