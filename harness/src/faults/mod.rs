//! The causes of findings. [`table`] has one entry for each, and [`evidence`] the longer tests that those use.

mod evidence;
mod incident;
mod manual;
mod table;

pub(crate) use self::incident::{Harm, Incident, Scope, Subject};
pub use self::manual::{Manual, Topic};
pub use self::table::Cause;
pub(crate) use self::table::Incidents;
