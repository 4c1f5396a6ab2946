//! JavaScript values, and the evaluator that runs a [`Program`](crate::program::Program) on them.
//!
//! Everything lives in one arena and is never dropped, so values are `Copy` and change through `Cell`s.

mod alike;
mod array;
mod assign;
mod budget;
mod builtins;
mod call;
mod chain;
mod convert;
mod describe;
mod eval;
mod function;
mod key;
mod list;
mod literal;
mod object;
mod operators;
mod pool;
mod probe;
mod property;
mod statement;
mod value;
mod vm;

pub use self::alike::is_alike;
pub use self::array::Array;
pub use self::builtins::{Collection, RegExp, is_host_global};
pub(crate) use self::builtins::{CollectionKind, display_json, parse_float};
pub use self::describe::{describe, write_descriptions};
pub(crate) use self::eval::context;
pub(crate) use self::function::{Frame, FunctionKind, Guard, SlotFunction};
pub use self::function::{Function, HostFunction, Native};
pub use self::key::{AsName, Key, Name, Roles};
pub use self::list::List;
pub use self::object::Object;
pub(crate) use self::object::{Entry, ObjectKind, SCAN_LIMIT};
pub(crate) use self::probe::Descriptions;
pub use self::value::{Float, Text, Value, same_text};
pub use self::vm::Vm;
pub(crate) use blocktree_compiler::shared::operators::to_int32;

/// A table of names in an arena.
pub(crate) type Map<'a, T> =
    hashbrown::HashMap<&'a str, T, rustc_hash::FxBuildHasher, &'a bumpalo::Bump>;
