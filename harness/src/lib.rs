//! Finds Vue templates that update wrongly.
//!
//! A [`Checker`] plays a [`Scenario`] in three [`Lane`]s and compares them after each state. For a bare template it
//! invents the scenarios. To work on files, see [`results`]. The default feature `cli` adds the command.
//!
//! ```
//! use blocktree::{Checker, Verdict};
//!
//! let template = r#"<p v-if="paid" :key="1">settled</p><p v-else>outstanding</p>"#;
//! let report = Checker::default().check_template(template, false);
//! assert_eq!(report.verdict(), Verdict::Mismatch);
//! ```

// The command uses only what any other program can.
#[cfg(feature = "cli")]
extern crate self as blocktree;

mod changes;
mod check;
#[cfg(feature = "cli")]
pub mod commands;
mod external;
mod faults;
pub mod fuzz;
pub mod input;
mod invent;
mod lanes;
pub mod message;
mod observe;
pub mod options;
mod origin;
mod player;
pub mod policy;
mod problem;
pub mod project;
pub mod results;
pub mod scenario;
mod state;
pub mod stats;
pub mod subject;
mod summary;
pub mod workspace;

pub use blocktree_runtime::Location;
pub use check::{Blame, Checker, Finding, Report, Unchecked, Verdict};
pub use external::ExternalCompiler;
pub use faults::{Cause, Manual, Topic};
pub use lanes::{Lane, Tamper};
pub use options::TemplateOptions;
pub use problem::{Problem, ProblemKind};
pub use scenario::Scenario;

/// The release of Vue whose production build is simulated.
pub const SIMULATED_VUE: &str = "3.5.48";
