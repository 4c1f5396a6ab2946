//! What the test files share.
#![allow(dead_code, unused_imports, reason = "each test file uses a part of this")]

mod command;
mod scenarios;

pub use self::command::*;
pub use self::scenarios::*;
