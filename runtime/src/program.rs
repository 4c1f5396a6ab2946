//! A render function as the runtime executes it: a tree of JavaScript expressions with helper calls.
//!
//! Names are already resolved. A local is a slot in a frame, and a name on `_ctx` is an index into
//! [`Program::names`]. Nothing here is particular to one compiler.

pub use blocktree_compiler::ir::Helper;
pub use oxc_syntax::operator::{BinaryOperator, LogicalOperator, UnaryOperator};

use crate::js::{Key, Name, Roles};

/// A range of bytes in one of an app's templates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    /// The number that the template was given when it was lowered.
    pub template: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Location {
    /// Whether `inner` lies within it.
    pub fn encloses(self, inner: Self) -> bool {
        self.template == inner.template
            && self.start <= inner.start
            && inner.end <= self.end
            && self != Self::NOWHERE
    }

    /// The location of what the runtime makes by itself.
    pub const NOWHERE: Self = Self { template: u32::MAX, start: 0, end: 0 };
}

/// One compiled template.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// The module's code. It runs once for each page, and returns the render function.
    pub module: &'a FunctionCode<'a>,
    /// The names that are read from or written to `_ctx`.
    pub names: &'a [&'a str],
    /// The component's script.
    pub setup: Option<&'a Setup<'a>>,
}

/// A script, as [`lower_setup`](crate::lower_setup) reads it.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'a> {
    /// All its statements.
    pub code: &'a FunctionCode<'a>,
    /// Only those that declare something.
    pub declarations: &'a FunctionCode<'a>,
    /// The names that it declares, with their declarations.
    pub variables: &'a [(&'a str, Location)],
    /// Whether the render function stands inside it.
    pub is_inline: bool,
}

/// An expression and where it comes from.
#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    /// What it computes.
    pub kind: ExprKind<'a>,
    /// Its place in the template.
    pub location: Location,
}

/// The kinds of [`Expr`].
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields have the names that ESTree gives them")]
// A plain tag takes fewer instructions to match than one that is packed into a field.
#[repr(u8)]
pub enum ExprKind<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(&'a str),
    RegExp {
        pattern: &'a str,
        flags: &'a str,
    },
    /// A template literal: each part is turned into a string.
    Template(&'a [Expr<'a>]),
    /// A chain of `+` in which every part is a string, as in a text with interpolations.
    Concat(&'a [Expr<'a>]),
    Array(&'a [Expr<'a>]),
    Record(Record<'a>),
    /// Any other object literal. An entry with no key is a spread.
    Object(&'a [(Option<Expr<'a>>, Expr<'a>)]),
    /// `...argument`, in an array or among arguments.
    Spread(&'a Expr<'a>),
    Local(Local),
    /// `_ctx.name`, by its index in [`Program::names`].
    Context(u32),
    /// `_ctx` or `this`.
    This,
    /// A name that nothing in the module declares.
    Global(&'a str),
    Member {
        optional: bool,
        /// The slot of the current frame that `object` reads, or else one that no frame has.
        slot: u32,
        object: &'a Expr<'a>,
        name: Name<'a>,
    },
    Index {
        object: &'a Expr<'a>,
        index: &'a Expr<'a>,
        optional: bool,
    },
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
        optional: bool,
    },
    /// The extent of an optional chain.
    Chain(&'a Expr<'a>),
    New {
        callee: &'a Expr<'a>,
        arguments: &'a [Expr<'a>],
    },
    Unary {
        operator: UnaryOperator,
        argument: &'a Expr<'a>,
    },
    Binary {
        operator: BinaryOperator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    Logical {
        operator: LogicalOperator,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    Conditional {
        test: &'a Expr<'a>,
        consequent: &'a Expr<'a>,
        alternate: &'a Expr<'a>,
    },
    Sequence(&'a [Expr<'a>]),
    Assign {
        target: &'a Pattern<'a>,
        value: &'a Expr<'a>,
    },
    /// Declares a name of [`Program::names`] in a script. For a prop, the value is its options.
    Declare {
        name: u32,
        value: &'a Expr<'a>,
    },
    /// An assignment that reads its target first, such as `+=` or `++`.
    Modify {
        target: &'a Expr<'a>,
        change: Change<'a>,
    },
    /// The promise of an `async` function, around the call of its body.
    Async(&'a Expr<'a>),
    Await(&'a Expr<'a>),
    Function(&'a FunctionCode<'a>),
    /// A helper that is not called, such as `Fragment` or `vShow`.
    Symbol(Helper),
    /// `toDisplayString(value)`.
    Display(&'a Expr<'a>),
    /// `normalizeClass(value)`.
    Class(&'a Expr<'a>),
    /// A call of a helper that has no kind of its own.
    Helper {
        helper: Helper,
        arguments: &'a [Expr<'a>],
        site: &'a Site<'a>,
    },
    VNode(&'a VNodeCall<'a>),
    /// The component's `_cache` array.
    Cache,
    /// `_cache[index] || (_cache[index] = value)`.
    Cached {
        entry: CacheEntry,
        value: &'a Expr<'a>,
    },
    /// The content of `v-once`, which is cached with block tracking paused.
    Once {
        entry: CacheEntry,
        value: &'a Expr<'a>,
    },
    /// The content of `v-once`, where the code around it does the caching.
    Kept(&'a Expr<'a>),
    /// The content of `v-memo`.
    Memo(&'a Memo<'a>),
    /// Stands for a module that does not parse.
    SyntaxError(&'a str),
    /// Valid JavaScript that the runtime cannot evaluate, named as a noun phrase.
    Unsupported(&'static str),
}

/// An object literal whose keys are fixed, distinct and not integers.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    /// Its keys and their values.
    pub fields: &'a [(Key<'a>, Expr<'a>)],
    /// Those of all its keys.
    pub roles: Roles,
}

impl<'a> Record<'a> {
    /// The names of its keys, with their values.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, &'a Expr<'a>)> {
        self.fields.iter().map(|(key, value)| (key.text(), value))
    }
}

/// A variable: `slot` of the frame that lies `depth` functions further out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    /// How many frames to go out.
    pub depth: u32,
    /// The index in that frame.
    pub slot: u32,
}

/// `_cache[index]`.
#[derive(Clone, Copy, Debug)]
pub struct CacheEntry {
    /// The variable that hides the component's own `_cache`.
    pub cache: Option<Local>,
    /// The index.
    pub index: u32,
}

/// How [`ExprKind::Modify`] changes its target.
#[derive(Clone, Copy, Debug)]
pub enum Change<'a> {
    /// `+=` and its like.
    Binary(BinaryOperator, &'a Expr<'a>),
    /// `||=` and its like.
    Logical(LogicalOperator, &'a Expr<'a>),
    /// `++` or `--`.
    Step {
        /// 1 or -1.
        by: f64,
        /// Whether the result is the new value.
        prefix: bool,
    },
}

/// What all the vnodes that one place in a template makes have in common.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    /// The place.
    pub location: Location,
    /// The props that the `PROPS` flag covers, each with its likely position among all the props.
    pub dynamic_props: &'a [(Key<'a>, u32)],
    /// The likely position of `class`.
    pub class_position: u32,
    /// The likely position of `style`.
    pub style_position: u32,
    /// Whether a key, if there is one, is the author's. A `v-if` branch or a slot otherwise gets one made up.
    pub has_own_key: bool,
    /// Whether it is the fragment around the rows of a `v-for`, which has the same place as they have.
    pub is_list: bool,
}

impl Site<'_> {
    /// The site of the vnodes that the runtime makes by itself.
    pub const NONE: &'static Site<'static> = &Site::at(Location::NOWHERE);

    /// A site with no hints.
    pub const fn at(location: Location) -> Self {
        Self {
            location,
            dynamic_props: &[],
            class_position: 0,
            style_position: 0,
            has_own_key: false,
            is_list: false,
        }
    }
}

/// A call of `createVNode`, `createElementVNode`, `createBlock` or `createElementBlock`.
#[derive(Clone, Copy, Debug)]
pub struct VNodeCall<'a> {
    /// Whether `openBlock` is called first, and with which `disableTracking`.
    pub open_block: Option<bool>,
    /// Whether the vnode closes the open block.
    pub is_block: bool,
    /// Whether the call is one of the two for elements, which normalise nothing.
    pub is_element: bool,
    /// The vnode's type.
    pub tag: Expr<'a>,
    /// Its props.
    pub props: Option<Expr<'a>>,
    /// Its children or slots.
    pub children: Option<Expr<'a>>,
    /// Its patch flag, as Vue's number.
    pub patch_flag: i32,
    /// Its place and its dynamic props.
    pub site: Site<'a>,
}

/// A vnode that is rendered again only when one of the listed values changes.
#[derive(Clone, Copy, Debug)]
pub struct Memo<'a> {
    /// The array of listed values.
    pub values: Expr<'a>,
    /// Where the last vnode is kept.
    pub cache: MemoCache<'a>,
    /// The vnode.
    pub value: Expr<'a>,
}

/// Where a [`Memo`] keeps its last vnode.
#[derive(Clone, Copy, Debug)]
pub enum MemoCache<'a> {
    /// At an index of `_cache`.
    Entry(CacheEntry),
    /// With `v-for` on the same element: `renderList` hands over the vnode that it last made for this position.
    Row {
        /// That vnode.
        cached: Local,
        /// The row's key, which the vnode must have too.
        key: Option<&'a Expr<'a>>,
    },
}

/// The code of a function.
#[derive(Clone, Copy, Debug)]
pub struct FunctionCode<'a> {
    /// How many slots its frame has.
    pub slots: u32,
    /// Its parameters.
    pub parameters: &'a [Pattern<'a>],
    /// Whether each parameter is just the slot at its own position.
    pub has_plain_parameters: bool,
    /// Its statements.
    pub body: &'a [Statement<'a>],
}

/// The target of an assignment, a declaration or a parameter.
#[derive(Clone, Copy, Debug)]
pub enum Pattern<'a> {
    /// A slot of the current frame.
    Slot(u32),
    /// A variable or a property.
    Reference(Expr<'a>),
    /// A hole in an array pattern.
    Ignore,
    /// A pattern with the value that replaces `undefined`.
    Default(&'a Pattern<'a>, Expr<'a>),
    /// `[a, b]`.
    Array(&'a [Pattern<'a>]),
    /// `{ key: a }`. The entry with no key takes the rest.
    Object(&'a [(Option<Expr<'a>>, Pattern<'a>)]),
    /// `...rest`, last in an array pattern or among parameters.
    Rest(&'a Pattern<'a>),
}

/// A statement. A declaration is an assignment to slots.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields have the names that ESTree gives them")]
pub enum Statement<'a> {
    Expression(Expr<'a>),
    Return(Expr<'a>),
    Throw(Expr<'a>),
    Break,
    Continue,
    Block(&'a [Statement<'a>]),
    If {
        test: Expr<'a>,
        consequent: &'a Statement<'a>,
        alternate: &'a Statement<'a>,
    },
    /// `while`, `do` and `for (;;)`.
    Loop {
        test: &'a Expr<'a>,
        update: &'a Expr<'a>,
        body: &'a Statement<'a>,
        test_first: bool,
    },
    /// `for … of`, or `for … in` with `keys`.
    ForEach {
        target: &'a Pattern<'a>,
        source: Expr<'a>,
        body: &'a Statement<'a>,
        keys: bool,
    },
    Switch {
        discriminant: Expr<'a>,
        cases: &'a [(Option<Expr<'a>>, Statement<'a>)],
    },
}
