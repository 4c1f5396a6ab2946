//! The names that a level, an ignore comment and `blocktree explain` take.

use crate::Cause;
use crate::results::{Command, Diagnostic};
use crate::stats::WasteKind;

/// A kind of diagnostic that a team may accept. The docs call each a cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rule {
    /// A finding.
    Finding(Cause),
    /// A piece of advice.
    Advice(WasteKind),
    /// A template that cannot be simulated.
    Unsupported,
    /// An ignore comment that accepts nothing.
    UnusedIgnore,
    /// An ignore comment that names no cause.
    InvalidIgnore,
}

impl Rule {
    /// Every rule.
    pub fn all() -> impl Iterator<Item = Self> {
        let findings = Cause::ALL.iter().copied().map(Self::Finding);
        let others = [Self::Unsupported, Self::UnusedIgnore, Self::InvalidIgnore];
        findings.chain(WasteKind::ALL.map(Self::Advice)).chain(others)
    }

    /// The rule that a diagnostic falls under. A compile error has none.
    pub fn of(diagnostic: &Diagnostic) -> Option<Self> {
        match diagnostic.original.code.as_deref()? {
            code if code == blocktree_compiler::Code::UnsupportedTemplate.name() => {
                Some(Self::Unsupported)
            }
            code => Self::all().find(|rule| rule.name() == code),
        }
    }

    /// The name that messages and JSON give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Finding(cause) => cause.name(),
            Self::Advice(kind) => kind.name(),
            Self::Unsupported => "unsupported",
            Self::UnusedIgnore => "unused-ignore",
            Self::InvalidIgnore => "invalid-ignore",
        }
    }

    /// What it is about, in one line.
    pub fn title(self) -> &'static str {
        match self {
            Self::Finding(cause) => cause.title(),
            Self::Advice(kind) => kind.title(),
            Self::Unsupported => {
                "the template does something that is not simulated, or is not written in HTML"
            }
            Self::UnusedIgnore => "this comment accepts nothing",
            Self::InvalidIgnore => "this comment names no cause",
        }
    }

    /// What to do about it.
    pub fn help(self) -> &'static str {
        match self {
            Self::Finding(cause) => cause.help(),
            Self::Advice(kind) => kind.help(),
            Self::Unsupported => {
                "exclude the file, list it in a baseline, or lower the level of `unsupported`"
            }
            Self::UnusedIgnore => {
                "delete it, or move it right before the element or the line that is reported"
            }
            Self::InvalidIgnore => {
                "write `blocktree-ignore CAUSE: reason`; `blocktree explain` lists the causes"
            }
        }
    }

    /// Its name, its explanation and its rewrite, in Markdown.
    pub fn explain(self) -> String {
        match self {
            Self::Finding(cause) => cause.explain(),
            _ => format!(
                "`{}`\n\nWhat happens: {}.\n\nRewrite: {}.\n",
                self.name(),
                self.title(),
                self.help()
            ),
        }
    }

    /// Whether no other command than `command` reports it.
    pub(super) fn belongs_to(self, command: Command) -> bool {
        match self {
            Self::Finding(_) | Self::Unsupported => command == Command::Check,
            Self::Advice(_) => command == Command::Stats,
            Self::UnusedIgnore | Self::InvalidIgnore => true,
        }
    }
}

impl std::str::FromStr for Rule {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::all().find(|rule| rule.name() == name).ok_or_else(|| {
            let likeness = |rule: &Self| strsim::normalized_levenshtein(rule.name(), name);
            let closest = Self::all().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match closest.filter(|it| likeness(it) > 0.6) {
                Some(rule) => format!("there is no cause `{name}`, but there is `{}`", rule.name()),
                None => format!("there is no cause `{name}`"),
            }
        })
    }
}

impl<'de> serde::Deserialize<'de> for Rule {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}
