//! Whether a scenario is the user's own, or was invented around one template.

use blocktree_runtime::Location;

use crate::scenario::{IN_CODE, IN_SCRIPT};
use crate::{Problem, Scenario};

/// Where a scenario's states come from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Given,
    /// They are tried in the search for an app's bug. That is a difference from the full lane, so no page is mounted anew.
    Explored,
    /// They were invented for the template with this number. Those that do not suit it are skipped.
    Invented {
        subject: u32,
    },
}

impl Origin {
    /// `location` as a report gives it, if it lies in a template that the user wrote.
    pub fn users(self, location: Location) -> Option<Location> {
        match self {
            _ if location == Location::NOWHERE || location.template & IN_CODE != 0 => None,
            Self::Given | Self::Explored => Some(location),
            Self::Invented { subject } => {
                let template = location.template ^ subject;
                (template & !IN_SCRIPT == 0).then_some(Location { template, ..location })
            }
        }
    }

    /// With invented states, what a hook writes is just one more state, so it need not be followed.
    pub fn ignores_hooks(self) -> bool {
        matches!(self, Self::Invented { .. })
    }

    pub fn problem(self, problem: impl Into<Problem>, scenario: &Scenario) -> Problem {
        let mut problem = problem.into();
        match problem.location.and_then(|location| scenario.quote_code(location)) {
            Some(quote) => problem.message += &format!(", {quote}"),
            None => problem.location = problem.location.and_then(|location| self.users(location)),
        }
        problem
    }
}
