//! The JavaScript inside a template: its tree, its identifiers, and what each of them refers to.

mod collect;
mod declarations;
mod parser;
mod read;
mod scan;
mod syntax;

use std::cell::Cell;
use std::fmt;

pub use syntax::Syntax;

use crate::ir::ConstantType;
use crate::{Arena, Span};

/// An expression, a list of statements or a list of parameters that the author wrote.
///
/// A transform resolves it in place, once: see [`Context::resolve`](crate::transform::Context::resolve).
#[derive(Clone)]
pub struct Expression<'a> {
    /// The code, with entities decoded.
    pub text: &'a str,
    /// Where it stands in the template.
    pub span: Span,
    /// Its identifiers in the order of the text, but for property keys and names inside types.
    /// There are none where identifiers are not prefixed.
    pub identifiers: &'a [Identifier<'a>],
    /// What kind of code it is.
    pub goal: Goal,
    pub(crate) state: State,
    pub(crate) form: Form,
    pub(crate) dialect: Dialect,
    /// The text is what the template holds at `span`, and not decoded or made up.
    pub(crate) is_as_written: bool,
    /// How constant it is, once it has been resolved.
    pub(crate) resolution: Cell<Option<ConstantType>>,
    syntax: Cell<Option<&'a Syntax<'a>>>,
    arena: &'a Arena,
}

/// Which language an expression is read in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Vue's parser reads every expression as a TypeScript script.
    Script,
    /// What a transform makes up is read later, as a module in the template's language.
    Module { is_ts: bool },
}

/// What an [`Expression`] is parsed as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// One expression.
    Expression,
    /// The statements of a listener that holds a `;`.
    Statements,
    /// The parameters of a slot, or an alias of `v-for`.
    Params,
}

/// How far an expression has been read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum State {
    /// Nothing has looked inside yet.
    Unread,
    /// A single word, which is never parsed, so that it may even be a keyword.
    Word,
    /// Valid code, whose identifiers are listed.
    Parsed,
    /// It does not parse, and that has been reported.
    Invalid,
}

/// What the outermost node is, under parentheses and type assertions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A name or a member access: something to call or to assign to.
    Member,
    Function,
    Other,
}

/// One identifier of an [`Expression`].
#[derive(Clone, Debug)]
pub struct Identifier<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where it starts in [`Expression::text`].
    pub start: u32,
    /// Where it ends, after any type annotation.
    pub end: u32,
    /// What the code around it does with it.
    pub role: Role,
    pub(crate) access: Cell<Access>,
    pub(crate) write: Cell<Option<&'a Write<'a>>>,
}

bitflags::bitflags! {
    /// What the code around an [`Identifier`] does with it.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Role: u8 {
        /// It reads or writes a variable, unlike a property name or a label.
        const REFERENCE = 1;
        /// A function or block of this same expression declares its name.
        const LOCAL = 1 << 1;
        /// It is one of the names that a list of parameters declares.
        const PARAMETER = 1 << 2;
        /// It stands for both key and value, as in `{ name }`.
        const SHORTHAND = 1 << 3;
        /// It is directly inside a call, a `new` or a member access, which keeps even a global from
        /// being constant. It may be missing where another identifier does that anyway.
        const CALL_OR_MEMBER = 1 << 4;
        /// It is directly inside a `new`, or in a member access that is.
        const IN_NEW = 1 << 5;
        /// It is a target of a destructuring assignment.
        const DESTRUCTURED = 1 << 6;
    }
}

/// An assignment or update whose whole target is one identifier.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Write<'a> {
    /// `name operator right`, with the place of `right` in the text.
    Assign { operator: &'static str, right: Span },
    /// An assignment to [`Access::InlineLet`], whose right side Vue compiles once more on its own.
    AssignLet { operator: &'static str, right: &'a Expression<'a> },
    /// `++name` and its like, with the place of the whole in the text.
    Update { operator: &'static str, is_prefix: bool, whole: Span },
}

/// Where the value of an [`Identifier`] comes from, and so how it is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// `name`: a local, an alias, a slot prop, an allowed global, or no variable at all.
    Unchanged,
    /// `_ctx.name`
    Context,
    /// `$setup.name`
    Setup,
    /// `$props.name`, or `$props['alias']` for [`PropsAliased`](crate::BindingType::PropsAliased).
    Props,
    /// `$data.name`
    Data,
    /// `$options.name`
    Options,
    /// `name`: a constant of an inlined `<script setup>`.
    InlineConst,
    /// `name.value`
    InlineRef,
    /// `_unref(name)`
    InlineUnref,
    /// `_isRef(name) ? name.value = x : name = x`: a write to a `let` that may hold a ref.
    InlineLet,
    /// `__props.name`, or `__props.alias`.
    InlineProps,
}

impl<'a> Expression<'a> {
    /// Code that has not been read yet. A transform reads it when it resolves it.
    pub fn new(arena: &'a Arena, text: &'a str, span: Span, goal: Goal) -> Self {
        Self {
            text,
            span,
            identifiers: &[],
            goal,
            state: State::Unread,
            form: Form::Other,
            resolution: Cell::new(None),
            dialect: Dialect::Script,
            is_as_written: false,
            syntax: Cell::new(None),
            arena,
        }
    }

    /// Code that the compiler made up, and that is printed as it is.
    pub(crate) fn constant(
        arena: &'a Arena,
        text: &'a str,
        span: Span,
        level: ConstantType,
    ) -> &'a Self {
        let constant = arena.alloc(Self::new(arena, text, span, Goal::Expression));
        constant.resolution.set(Some(level));
        constant
    }

    /// A [constant](Self::constant) that counts as [compound](Self::is_compound).
    pub(crate) fn as_compound(&self) -> &'a Self {
        let identifiers = self.arena.alloc([Identifier::new("", 0, 0, Role::empty())]);
        self.arena.alloc(Self { identifiers, state: State::Parsed, ..self.clone() })
    }

    /// How constant it is. Until it has been resolved, it counts as dynamic.
    pub fn constant_type(&self) -> ConstantType {
        self.resolution.get().unwrap_or_default()
    }

    pub(crate) fn is_resolved(&self) -> bool {
        self.resolution.get().is_some()
    }

    /// A copy that can be resolved apart from this one.
    pub(crate) fn duplicate(&self) -> &'a Self {
        let identifiers = self.arena.clone_slice(self.identifiers);
        self.arena.alloc(Self { identifiers, ..self.clone() })
    }

    /// Whether there is nothing but whitespace.
    #[inline]
    pub fn is_blank(&self) -> bool {
        !self.text.as_bytes().first().is_some_and(u8::is_ascii_graphic)
            && crate::shared::js_trim(self.text).is_empty()
    }

    /// The names that a list of parameters declares.
    pub fn declared_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let declared = self.identifiers.iter().filter(|id| id.role.contains(Role::PARAMETER));
        declared.map(|identifier| identifier.name)
    }

    /// The same code with `suffix` after it, which is not read.
    pub(crate) fn followed_by(&self, suffix: &str) -> &'a Self {
        let text = self.arena.concat(&[self.text, suffix]);
        let longer = self.arena.alloc(Self {
            text,
            is_as_written: false,
            syntax: Cell::new(None),
            ..self.clone()
        });
        if longer.state == State::Word {
            longer.read_as_word();
        }
        longer
    }

    /// Whether Vue holds it as a list of text and identifiers, and not as one string. Its
    /// optimisations and its layout depend on that.
    pub(crate) fn is_compound(&self) -> bool {
        self.is_resolved() && self.state == State::Parsed && !self.identifiers.is_empty()
    }

    /// Whether it is printed as one bare identifier.
    pub(crate) fn is_bare_name(&self) -> bool {
        crate::shared::is_simple_identifier(self.text)
            && self.identifiers.iter().all(Identifier::is_bare)
    }

    /// The place in the template of the bytes `start..end` of the text. Where the text is not the
    /// template's own, as after decoding an entity, it is the place of the whole expression.
    pub fn span_of(&self, start: u32, end: u32) -> Span {
        if self.is_as_written { Span { start, end }.shifted(self.span.start) } else { self.span }
    }
}

impl<'a> Identifier<'a> {
    const fn new(name: &'a str, start: usize, end: usize, role: Role) -> Self {
        let (start, end) = (start as u32, end as u32);
        Self {
            name,
            start,
            end,
            role,
            access: Cell::new(Access::Unchanged),
            write: Cell::new(None),
        }
    }

    /// Where its value comes from, once a transform has resolved it.
    pub const fn access(&self) -> Access {
        self.access.get()
    }

    /// Whether it is printed as its name alone.
    pub(crate) const fn is_bare(&self) -> bool {
        matches!(self.access(), Access::Unchanged | Access::InlineConst)
    }
}

impl fmt::Debug for Expression<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}` @ {:?}", self.text, self.span)
    }
}
