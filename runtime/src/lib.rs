//! Runs Vue render functions against an in-memory DOM, as Vue 3.5.48's production build does.
//!
//! [`lower`] turns the compiler's IR into a [`program`], and [`lower_compiled`] any compiler's JavaScript. An [`App`] links such programs, and a [`Page`] mounts an
//! app and updates it. All of it lives in an arena that the caller owns.

mod app;
mod component;
mod counters;
pub mod dom;
mod failure;
mod helpers;
pub mod js;
pub mod limits;
mod lower;
mod observer;
mod page;
pub mod program;
mod renderer;
mod stack;
mod vnode;

pub use app::{App, Component};
pub use bumpalo::Bump;
pub use component::{Definition, Instance, Variable, is_public_property};
pub use counters::Counters;
pub use dom::{Namespace, NodeId};
pub use failure::{Eval, Failure, FailureKind};
pub use lower::{PROPS_PREFIX, lower, lower_compiled, lower_setup};
pub use observer::{Cache, ChildList, Event, MemoKind, Observer};
pub use page::{Page, PageOptions};
pub use program::Location;
pub use renderer::{PatchPaths, longest_increasing_subsequence};
pub use vnode::{DirectiveBinding, DirectiveHook, PatchFlag, VNode, VNodeType};
