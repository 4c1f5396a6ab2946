//! Puts the change from one state to the next into words.

use serde_json::Value as Json;

use crate::scenario::State;

/// The most characters of HTML or of a value that a message quotes.
const MAX_QUOTE: usize = 160;
/// The most changes that a sentence lists.
const MAX_CHANGES: usize = 4;

/// One of the smallest parts of a state that a step changes.
pub(crate) struct Change<'s> {
    pub path: String,
    before: Option<&'s Json>,
    after: Option<&'s Json>,
}

/// The sort of a change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motion {
    /// One text replaces another.
    Text,
    Flag,
    Grows,
    Shrinks,
    Reorders,
    Other,
}

impl Change<'_> {
    pub fn motion(&self) -> Motion {
        match self.before.zip(self.after) {
            Some((Json::String(_), Json::String(_))) => Motion::Text,
            Some((Json::Bool(_), Json::Bool(_))) => Motion::Flag,
            Some((Json::Array(before), Json::Array(after))) if before.len() < after.len() => {
                Motion::Grows
            }
            Some((Json::Array(before), Json::Array(after))) if before.len() > after.len() => {
                Motion::Shrinks
            }
            Some((Json::Array(_), Json::Array(_))) => Motion::Reorders,
            _ => Motion::Other,
        }
    }
    /// Whether it replaces a function, or what one gives.
    pub fn is_of_function(&self) -> bool {
        self.path.contains("()")
            || [self.before, self.after]
                .into_iter()
                .flatten()
                .any(|it| it.get("$function").is_some())
    }
}

/// For each step, what it changes. The mount changes nothing.
pub(crate) fn changes(states: &[State]) -> impl Iterator<Item = Vec<Change<'_>>> {
    let mut whole = rustc_hash::FxHashMap::default();
    states.iter().enumerate().map(move |(step, state)| {
        let mut changes = Vec::new();
        for (key, after) in state {
            let before = whole.insert(key, after);
            if step > 0 {
                descend(Change { path: key.clone(), before, after: Some(after) }, &mut changes);
            }
        }
        changes
    })
}

fn descend<'s>(change: Change<'s>, changes: &mut Vec<Change<'s>>) {
    let path = &change.path;
    match (change.before, change.after) {
        (before, after) if before == after => {}
        (Some(Json::Object(before)), Some(Json::Object(after)))
            if before.get("$function") == after.get("$function") =>
        {
            for key in before.keys().chain(after.keys().filter(|key| !before.contains_key(*key))) {
                let path = match key.as_str() {
                    "$for" | "$else" => path.clone(),
                    "returns" if after.contains_key("$function") => format!("{path}()"),
                    _ => format!("{path}.{key}"),
                };
                descend(Change { path, before: before.get(key), after: after.get(key) }, changes);
            }
        }
        (Some(Json::Array(before)), Some(Json::Array(after)))
            if before.len() == after.len() && !is_reordered(before, after) =>
        {
            for (index, (before, after)) in before.iter().zip(after).enumerate() {
                let path =
                    if path.ends_with("()") { path.clone() } else { format!("{path}[{index}]") };
                descend(Change { path, before: Some(before), after: Some(after) }, changes);
            }
        }
        _ => changes.push(change),
    }
}

/// Whether the first item that differs has only moved.
fn is_reordered(before: &[Json], after: &[Json]) -> bool {
    before
        .iter()
        .zip(after)
        .find(|(before, after)| before != after)
        .is_some_and(|(_, moved)| before.contains(moved))
}

/// A clause such as "`paid` changes from true to false".
pub(crate) fn clause(changes: &[Change<'_>]) -> String {
    let listed = if changes.len() > MAX_CHANGES { MAX_CHANGES - 1 } else { changes.len() };
    let clauses = changes[..listed].iter().map(|Change { path, before, after }| {
        let [before, after] = [before, after].map(|value| value.map_or("undefined".into(), spell));
        let (before, after) = quote_pair(&before, &after);
        format!("`{path}` changes from {before} to {after}")
    });
    let more =
        (listed < changes.len()).then(|| format!("{} more values change", changes.len() - listed));
    if changes.is_empty() {
        "nothing changes".into()
    } else {
        Vec::from_iter(clauses.chain(more)).join(" and ")
    }
}

/// The same for invented values, of which only a flag or the order of a list says anything.
pub(crate) fn invented_clause(changes: &[Change<'_>]) -> String {
    let Some(change @ Change { path, .. }) = changes.first() else { return clause(changes) };
    match change.motion() {
        Motion::Flag => clause(&changes[..1]),
        Motion::Grows => format!("`{path}` gains items"),
        Motion::Shrinks => format!("`{path}` loses items"),
        Motion::Reorders => format!("the items of `{path}` move"),
        Motion::Text | Motion::Other => format!("`{path}` changes"),
    }
}

/// A value as JSON, but with a function or an invented row by its name.
fn spell(value: &Json) -> String {
    match value {
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(spell)).join(", ")),
        Json::Object(object) if object.contains_key("$undefined") => "undefined".into(),
        Json::Object(object) if let Some(Json::String(name)) = object.get("$function") => {
            format!("the function {name}")
        }
        Json::Object(object) if let Some(id) = object.get("id").filter(|_| object.len() > 2) => {
            format!("{{\"id\":{id},…}}")
        }
        _ => value.to_string(),
    }
}

pub(crate) fn quote(text: &str) -> String {
    text.char_indices().nth(MAX_QUOTE).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// Shortens two texts so that the start of their difference stays in sight.
pub(crate) fn quote_pair(a: &str, b: &str) -> (String, String) {
    let common = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    if common <= MAX_QUOTE / 2 {
        return (quote(a), quote(b));
    }
    let start = a.floor_char_boundary(common - MAX_QUOTE / 4);
    (format!("…{}", quote(&a[start..])), format!("…{}", quote(&b[start..])))
}
