//! TypeScript types, resolved as far as Vue resolves them.
//!
//! A file's types are copied into a small tree of their own, so that they outlive its parse.

mod elements;
mod runtime;
mod scope;
mod syntax;
mod value_type;

use std::rc::Rc;
use std::sync::Arc;

pub(super) use elements::Elements;
use rustc_hash::FxHashMap;
pub(super) use scope::Scoped;
pub(super) use syntax::{Declarations, path, qualifier};
pub use value_type::{Field, ValueType};

use super::Loader;
use crate::Span;
use crate::limits::{MAX_TYPE_DEPTH, MAX_TYPE_STEPS, with_stack};

/// The one value of a literal type.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `'small'`
    String(String),
    /// `2`
    Number(f64),
    /// `true`
    Boolean(bool),
}

#[derive(Debug)]
enum Type {
    /// `string`, `object`, `null` and so on, or a class, under the name of its constructor.
    Constructor(&'static str),
    Undefined,
    Any,
    Literal(Literal),
    /// `-1`, in which Vue sees no number.
    Negative(f64),
    /// The texts of a template literal, and the types between them.
    Template(Vec<String>, Vec<Arc<Type>>),
    Enum(Vec<Option<Literal>>),
    Array(Arc<Type>),
    Tuple(Vec<Arc<Type>>),
    Object(Interface),
    Function(Signature),
    Union(Vec<Arc<Type>>),
    Intersection(Vec<Arc<Type>>),
    Mapped(Mapped),
    /// `Object[Index]`
    Indexed(Arc<Type>, Arc<Type>),
    KeyOf(Arc<Type>),
    Reference(Reference),
    /// It follows `/* @vue-ignore */`.
    Ignored(Arc<Type>),
    /// A conditional type, or another that Vue does not look into.
    Unknown,
}

/// An interface or a type literal.
#[derive(Debug, Default)]
struct Interface {
    members: Vec<Member>,
    extends: Vec<Arc<Type>>,
}

#[derive(Debug)]
enum Member {
    /// A property or a method. A computed one has no name.
    Property {
        name: Option<Arc<str>>,
        is_optional: bool,
        value: Arc<Type>,
        span: Span,
    },
    Call(Signature),
    Construct,
    /// `[key: Key]: …`
    Index(Arc<Type>),
}

#[derive(Debug, Default)]
struct Signature {
    first_parameter: Option<Arc<Type>>,
    result: Option<Arc<Type>>,
}

/// `{ [key in keys as renamed]?: value }`
#[derive(Debug)]
struct Mapped {
    key: Arc<str>,
    keys: Arc<Type>,
    renamed: Option<Arc<Type>>,
    is_optional: bool,
    value: Arc<Type>,
}

/// `A.B<Arguments>`, `typeof a` or `import('source').A`.
#[derive(Debug)]
struct Reference {
    source: Option<String>,
    path: Vec<String>,
    arguments: Vec<Arc<Type>>,
    is_query: bool,
}

impl Reference {
    /// The name, if it is a single one, as those of TypeScript's own types are.
    fn name(&self) -> &str {
        match &*self.path {
            [name] if self.source.is_none() && !self.is_query => name,
            _ => "",
        }
    }
}

/// Works types out, in bounded time and stack.
pub(super) struct Resolver<'l> {
    loader: &'l dyn Loader,
    steps_left: usize,
    depth: usize,
    /// The elements of types outside generics, by address. Holding the type keeps that unique.
    elements: FxHashMap<*const Type, (Arc<Type>, Rc<Elements>)>,
}

impl<'l> Resolver<'l> {
    pub fn new(loader: &'l dyn Loader) -> Self {
        Self { loader, steps_left: MAX_TYPE_STEPS, depth: 0, elements: FxHashMap::default() }
    }

    /// Counts work, and tells whether it may be done.
    const fn spend(&mut self, steps: usize) -> bool {
        self.steps_left = self.steps_left.saturating_sub(steps);
        self.steps_left > 0
    }

    /// Runs one level of a recursion, unless a limit is reached.
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= MAX_TYPE_DEPTH || !self.spend(1) {
            return None;
        }
        self.depth += 1;
        let result = with_stack(|| level(self));
        self.depth -= 1;
        result
    }
}
