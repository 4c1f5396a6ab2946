//! `querySelector`, for the selectors that Teleports use: a tag, ids and classes, with no combinator.

use super::{Dom, NodeKind};
use crate::{Eval, Failure, NodeId};

impl Dom<'_> {
    /// The first element that matches.
    pub fn find(&self, selector: &str) -> Eval<Option<NodeId>> {
        let parts = parse(selector.trim_ascii())?;
        let matches = |&node: &NodeId| {
            matches!(self.kind(node), NodeKind::Element { .. })
                && parts.iter().all(|part| {
                    match part.split_at(usize::from(part.starts_with(['#', '.']))) {
                        ("#", id) => self.attribute(node, "id") == Some(id),
                        (".", class) => self
                            .attribute(node, "class")
                            .is_some_and(|all| all.split_ascii_whitespace().any(|c| c == class)),
                        (_, tag) => self.tag(node).eq_ignore_ascii_case(tag),
                    }
                })
        };
        // The targets come after the whole app, which a list of Teleports must not search again and again.
        if parts.iter().any(|part| part.strip_prefix('#').is_some_and(|id| !self.ids.contains(id)))
        {
            return Ok(self.containers().find(matches));
        }
        Ok(self.subtree(self.body()).find(matches))
    }
}

/// The parts of a selector, each with its `#` or `.`.
fn parse(selector: &str) -> Eval<Vec<&str>> {
    let is_known = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '#' | '.');
    if !selector.chars().all(is_known) || matches!(selector, "html" | "head") {
        return Err(Failure::unsupported(format_args!("the selector `{selector}`")));
    }
    let mut parts = Vec::new();
    let mut rest = selector;
    loop {
        let (before, part) = rest.split_at(rest.rfind(['#', '.']).unwrap_or(0));
        if !part.trim_start_matches(['#', '.']).starts_with(|c: char| !c.is_ascii_digit()) {
            return Err(Failure::throw(
                "SyntaxError",
                format_args!("'{selector}' is not a valid selector"),
            ));
        }
        parts.push(part);
        rest = before;
        if rest.is_empty() {
            return Ok(parts);
        }
    }
}
