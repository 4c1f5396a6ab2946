//! Generates scenarios, checks them, and shrinks those that fail. `docs/fuzzing.md` is the manual.
//!
//! [`Cases`] is a proptest strategy, so it also serves in a property test:
//!
//! ```
//! use proptest::test_runner::TestRunner;
//!
//! let mut checker = std::cell::RefCell::new(blocktree::Checker::default());
//! let result = TestRunner::deterministic().run(&blocktree::fuzz::Cases, |scenario| {
//!     let report = checker.borrow_mut().check(&scenario);
//!     proptest::prop_assert!(report.findings.iter().all(|finding| finding.cause.is_known()));
//!     Ok(())
//! });
//! assert!(result.is_ok());
//! ```

mod campaign;
mod coverage;
mod edit;
mod features;
mod generate;
mod grammar;
mod ingredients;
mod progress;
mod reduce;
mod script;
mod trial;

pub use self::campaign::{Campaign, Shard};
pub use self::coverage::Coverage;
pub use self::edit::Size;
pub use self::features::FeatureSet;
pub use self::generate::{Cases, case};
pub use self::ingredients::Ingredients;
pub use self::progress::{Group, Progress};
pub use self::reduce::Reducer;
pub use self::trial::{Failure, FailureKind};
