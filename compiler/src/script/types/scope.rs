//! Finds what a type's name refers to: a type parameter, a declaration or an import.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use oxc_ast::ast as js;
use rustc_hash::FxHashSet;

use super::syntax::Declaration;
use super::{Reference, Resolver, Type};
use crate::limits::MAX_TYPE_DEPTH;
use crate::script::{Module, Value};

/// A type, with the place where its names are looked up.
#[derive(Clone)]
pub(in crate::script) struct Scoped {
    pub(super) node: Arc<Type>,
    pub(super) module: Arc<Module>,
    namespace: Option<Arc<str>>,
    arguments: Option<Rc<Argument>>,
}

/// The value of a type parameter, and those of the parameters before it.
struct Argument {
    name: Arc<str>,
    value: Scoped,
    earlier: Option<Rc<Argument>>,
    /// The longest chain of arguments from here, which dropping them recurses over.
    depth: usize,
}

impl Scoped {
    /// A type that is written at the top level of `module`.
    pub fn new(module: &Arc<Module>, written: &js::TSType<'_>) -> Self {
        let node = module.types.copy(written);
        Self { node, module: module.clone(), namespace: None, arguments: None }
    }

    /// Another type in the same place.
    pub(super) fn with(&self, node: &Arc<Type>) -> Self {
        Self { node: node.clone(), ..self.clone() }
    }

    /// The same, where the type parameter `name` is `value`.
    pub(super) fn given(mut self, name: &Arc<str>, value: Self) -> Self {
        let depth_of = |it: &Self| it.arguments.as_ref().map_or(0, |argument| argument.depth);
        let depth = depth_of(&self).max(depth_of(&value)) + 1;
        if depth > MAX_TYPE_DEPTH {
            return self.with(&Type::Unknown.into());
        }
        let argument =
            Argument { name: name.clone(), value, earlier: self.arguments.take(), depth };
        Self { arguments: Some(argument.into()), ..self }
    }

    pub(super) const fn is_generic(&self) -> bool {
        self.arguments.is_some()
    }

    pub(super) fn argument(&self, name: &str) -> Option<&Self> {
        let mut all = std::iter::successors(self.arguments.as_deref(), |it| it.earlier.as_deref());
        all.find(|argument| *argument.name == *name).map(|argument| &argument.value)
    }

    /// The type argument at `index` of a reference that stands here.
    pub(super) fn nth(&self, reference: &Reference, index: usize) -> Option<Self> {
        reference.arguments.get(index).map(|argument| self.with(argument))
    }

    /// The specifier that a reference's first name is imported from.
    pub(super) fn source_of<'s>(&'s self, reference: &'s Reference) -> Option<&'s str> {
        reference.source.as_deref().or_else(|| {
            match self.module.locals.get(reference.path.first()?)? {
                Value::Imported(source, _) => Some(source),
                _ => None,
            }
        })
    }
}

impl std::fmt::Debug for Scoped {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.node.fmt(formatter)
    }
}

/// One search for a declaration.
struct Search<'s> {
    reference: &'s Reference,
    /// Where the reference stands.
    site: &'s Scoped,
    /// The exports that have been asked for, since files may import one another.
    seen: FxHashSet<(PathBuf, String)>,
}

impl Search<'_> {
    fn declared(&self, module: &Arc<Module>, name: &str) -> Option<Scoped> {
        let all = if self.reference.is_query { &module.types.values } else { &module.types.types };
        let Declaration { parameters, value, namespace } = all.get(name)?;
        let (node, module, namespace) = (value.clone(), module.clone(), namespace.clone());
        let mut found = Scoped { node, module, namespace, arguments: None };
        for (index, (name, default)) in parameters.iter().enumerate() {
            let default = || Some(found.with(default.as_ref()?));
            let value = self.site.nth(self.reference, index).or_else(default);
            let value = value.unwrap_or_else(|| found.with(&Type::Unknown.into()));
            found = found.given(name, value);
        }
        Some(found)
    }
}

impl Resolver<'_> {
    /// The type that `reference` names at `site`, with its arguments filled in.
    pub(super) fn resolve(&mut self, reference: &Reference, site: &Scoped) -> Option<Scoped> {
        let search = &mut Search { reference, site, seen: FxHashSet::default() };
        if let Some(source) = &reference.source {
            let default = ["default".to_owned()];
            let path = if reference.path.is_empty() { &default } else { &*reference.path };
            return self.imported(search, &site.module, source, path);
        }
        if let Some(argument) = site.argument(reference.name()) {
            return Some(argument.clone());
        }
        let namespace = site.namespace.as_deref().unwrap_or_default();
        let mut around = namespace.rmatch_indices('.').map(|(dot, _)| &namespace[..=dot]);
        around
            .find_map(|it| {
                search.declared(&site.module, &(it.to_owned() + &reference.path.join(".")))
            })
            .or_else(|| self.local(search, &site.module, &reference.path))
    }

    fn local(
        &mut self,
        search: &mut Search<'_>,
        module: &Arc<Module>,
        path: &[String],
    ) -> Option<Scoped> {
        search.declared(module, &path.join(".")).or_else(|| {
            let (first, rest) = path.split_first()?;
            match module.locals.get(first)? {
                // Vue does not look into `import * as`.
                Value::Imported(source, names) if !names.is_empty() => {
                    self.imported(search, module, source, &[names, rest].concat())
                }
                _ => None,
            }
        })
    }

    fn imported(
        &mut self,
        search: &mut Search<'_>,
        importer: &Module,
        source: &str,
        path: &[String],
    ) -> Option<Scoped> {
        self.nested(|this| {
            let module = this.loader.load(&importer.path, source)?;
            let (first, rest) = path.split_first()?;
            if !search.seen.insert((module.path.clone(), first.clone())) {
                return None;
            }
            match module.exports.get(first) {
                Some(Value::Local(names)) => this.local(search, &module, &[names, rest].concat()),
                Some(Value::Imported(source, names)) if !names.is_empty() => {
                    this.imported(search, &module, source, &[names, rest].concat())
                }
                Some(_) => None,
                None => {
                    let mut sources = module.star_exports.iter().rev();
                    sources.find_map(|source| this.imported(search, &module, source, path))
                }
            }
        })
    }
}
