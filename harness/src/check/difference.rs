//! What a comparison of two pages finds.

use std::collections::BTreeSet;

use blocktree_runtime::{Failure, FailureKind, Location, NodeId};

use crate::faults::Harm;

/// The first way in which a page is not as expected.
#[derive(Clone, Debug)]
pub(super) struct Difference {
    pub kind: DifferenceKind,
    /// The node at fault in each page, or else the parent that lacks it.
    pub nodes: (Option<NodeId>, Option<NodeId>),
    pub location: Option<Location>,
    /// The places of the vnodes that were being patched, or of the components around a component.
    pub trail: Vec<Location>,
}

/// What a page has, and then what it should have. `None` stands for nothing.
pub(super) type Pair = [Option<String>; 2];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum DifferenceKind {
    Throws {
        kind: FailureKind,
        message: String,
    },
    Text(Pair),
    /// The HTML of two nodes that are not both text.
    Nodes(Pair),
    Attribute {
        name: String,
        values: Pair,
    },
    Property {
        name: String,
        values: Pair,
    },
    /// What each listener does when it is called.
    Listener {
        event: String,
        effects: Pair,
    },
    Directives(Pair),
    Ref(Pair),
    Component(Pair),
    /// A render has changed the state.
    State,
    /// What stays behind.
    Leak(String),
    /// Whether each row had a node one step ago.
    Identity([bool; 2]),
}

impl From<DifferenceKind> for Difference {
    fn from(kind: DifferenceKind) -> Self {
        Self { kind, nodes: (None, None), location: None, trail: Vec::new() }
    }
}

impl Difference {
    pub fn thrown(failure: Failure) -> Self {
        let Failure { kind, message, location, node, trail } = failure;
        let kind = match kind {
            FailureKind::ChangesState => DifferenceKind::State,
            _ => DifferenceKind::Throws { kind, message },
        };
        Self { kind, nodes: (node, None), location, trail }
    }
}

impl DifferenceKind {
    pub fn between(self, actual: NodeId, expected: NodeId) -> Difference {
        Difference { nodes: (Some(actual), Some(expected)), ..self.into() }
    }

    pub fn harm(&self) -> Harm {
        let steps = |effects| BTreeSet::from_iter(str::split(effects, "; "));
        match self {
            Self::Throws { kind: FailureKind::LostNode, .. } => Harm::LOST_NODE,
            Self::Throws { .. } => Harm::EXCEPTION,
            Self::Text(_) => Harm::TEXT,
            Self::Nodes(_) => Harm::NODES,
            Self::Attribute { .. } => Harm::ATTRIBUTE,
            Self::Property { name, .. } if matches!(name.as_str(), "checked" | "selected") => {
                Harm::CHOICE
            }
            Self::Property { .. } => Harm::PROPERTY,
            Self::Listener { effects: [Some(actual), Some(expected)], .. }
                if steps(actual) == steps(expected) =>
            {
                Harm::REPEATED_CALL
            }
            Self::Listener { .. } | Self::Directives(_) | Self::Ref(_) => Harm::BEHAVIOUR,
            Self::Component(_) => Harm::COMPONENTS,
            Self::State => Harm::empty(),
            Self::Leak(_) => Harm::LEAK,
            Self::Identity(_) => Harm::IDENTITY,
        }
    }

    /// The name that JSON gives it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Throws { .. } => "throws",
            Self::Text(_) | Self::Nodes(_) => "nodes",
            Self::Attribute { .. } => "attribute",
            Self::Property { .. } => "property",
            Self::Listener { .. } => "listener",
            Self::Directives(_) => "directive",
            Self::Ref(_) => "ref",
            Self::Component(_) => "component",
            Self::State => "state",
            Self::Leak(_) => "leak",
            Self::Identity(_) => "identity",
        }
    }

    /// What the page does and what it should do, as two sentences.
    pub fn in_words(&self) -> [String; 2] {
        let words =
            |pair: &Pair, nothing: &str, spell: &dyn Fn(&str) -> String, is: &str, should: &str| {
                let [actual, expected] =
                    pair.each_ref().map(|it| it.as_deref().map_or(nothing.into(), spell));
                let (actual, expected) = crate::changes::quote_pair(&actual, &expected);
                [format!("{is} {actual}"), format!("{should} {expected}")]
            };
        let plain = &str::to_owned;
        match self {
            Self::Throws { message, .. } => [
                format!("Vue throws {}", crate::changes::quote(message)),
                "it should not throw".into(),
            ],
            Self::Text(pair) | Self::Nodes(pair) => {
                words(pair, "nothing more", plain, "the page shows", "it should show")
            }
            Self::Attribute { name, values } => words(
                values,
                &format!("no {name}"),
                &|it| format!("{name}=\"{it}\""),
                "the page shows",
                "it should show",
            ),
            Self::Property { name, values: [actual, _] } if name == "focused" => match actual {
                Some(_) => [
                    "this control has the focus".into(),
                    "the one that the user types in should have it".into(),
                ],
                None => [
                    "the control has lost the focus".into(),
                    "it should keep it while the user types".into(),
                ],
            },
            Self::Property { name, values } => words(
                values,
                &format!("no .{name}"),
                &|it| format!(".{name}={it}"),
                "the element has",
                "it should have",
            ),
            Self::Listener { event, effects } => words(
                effects,
                "does nothing",
                plain,
                &format!("the listener `{event}`"),
                "the right one",
            ),
            Self::Directives(pair) => {
                words(pair, "nothing", plain, "the directives last saw", "they should have seen")
            }
            Self::Ref(pair) => {
                words(pair, "nothing", plain, "the element is held by", "it should be held by")
            }
            Self::Component(pair) => words(
                pair,
                "no more components",
                plain,
                "the page has mounted",
                "it should have mounted",
            ),
            Self::State => {
                ["each render changes the state".into(), "it should only read it".into()]
            }
            Self::Leak(what) => [format!("{what} stays behind"), "it should be unmounted".into()],
            Self::Identity([has_old, should_have_old]) => [
                format!(
                    "the row has {}",
                    if *has_old { "the node of another row" } else { "a new node" }
                ),
                format!(
                    "it should have {}",
                    if *should_have_old { "the node that it had" } else { "a new node" }
                ),
            ],
        }
    }
}
