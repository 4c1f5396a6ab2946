//! The scenario format, which `docs/scenarios.md` describes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use blocktree_runtime::Location;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::lanes::Unit;
use crate::message::{Message, Position};

/// The keys that one step assigns.
pub type State = serde_json::Map<String, serde_json::Value>;

const VERSION: u32 = 1;

/// Added to a template's number, it says that a [`Location`] lies in the template's `render` code.
pub(crate) const IN_CODE: u32 = 1 << 30;

/// Templates, and the states to show them in.
///
/// A [`Location`] numbers the templates from 0: the root's, then the components' in the order of their names.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Scenario {
    /// The version of the format.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// Free text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    // The root's fields are not a flattened `Component`, because serde could then not name a misspelt one.
    /// The root's template.
    pub template: String,
    /// See [`Component::render`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub render: Option<String>,
    /// The root's props, which no parent fills.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<String>,
    /// The events that the root declares.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emits: Vec<String>,
    /// Has no effect, since the root is given no attributes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherit_attrs: Option<bool>,
    /// The components, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub components: BTreeMap<String, Component>,
    /// Whether the expressions are TypeScript.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ts: bool,
    /// More Teleport targets, each `#id` or `.class`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<String>,
    /// The first is mounted, and each later one is an update.
    pub states: Vec<State>,
}

/// One of a scenario's components.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Component {
    /// Its template.
    pub template: String,
    /// Another compiler's JavaScript for the template, which the block lane then runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub render: Option<String>,
    /// The names of its props.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub props: Vec<String>,
    /// The events that it declares.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub emits: Vec<String>,
    /// Whether attributes fall through to its root, as they do by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherit_attrs: Option<bool>,
}

impl Scenario {
    /// Reads a scenario.
    ///
    /// # Errors
    ///
    /// A message that points into `json`.
    pub fn parse(json: &str) -> Result<Self, Box<Message>> {
        let scenario: Self =
            serde_json::from_str(json).map_err(|error| syntax_message(json, &error))?;
        let complaint = if scenario.version.is_some_and(|version| version != VERSION) {
            Some((
                "version",
                format!("this blocktree reads only version {VERSION} of the scenario format"),
            ))
        } else if scenario.states.is_empty() {
            Some(("states", "a scenario needs at least one state".into()))
        } else {
            let unknown = scenario.targets.iter().find(|target| !is_target(target));
            unknown.map(|target| {
                ("targets", format!("the target `{target}` is neither `#id` nor `.class`"))
            })
        };
        match complaint {
            Some((field, title)) => Err(Message::error(title)
                .label(field_range(json, &[field]).unwrap_or(0..0), "")
                .into()),
            None => Ok(scenario),
        }
    }

    /// The scenario as a file holds it, with one line for each state.
    pub fn to_json(&self) -> String {
        let header = serde_json::to_string_pretty(&Self { states: Vec::new(), ..self.clone() })
            .expect("it is plain data");
        let states: Vec<_> = self
            .states
            .iter()
            .map(|state| serde_json::Value::Object(state.clone()).to_string())
            .collect();
        format!("{}[\n    {}\n  ]\n}}\n", header.trim_end_matches("[]\n}"), states.join(",\n    "))
    }

    /// The templates, in the order of their numbers.
    pub(crate) fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        let others =
            self.components.values().map(|component| (&component.template, &component.render));
        let all = [(&self.template, &self.render)].into_iter().chain(others).zip(0..);
        all.map(|((template, render), number)| Unit {
            number,
            template,
            render: render.as_deref(),
            is_ts: self.ts,
        })
    }

    /// Each template with its `render`, in the order of their numbers.
    pub(crate) fn renders_mut(&mut self) -> impl Iterator<Item = (&str, &mut Option<String>)> {
        let others = self
            .components
            .values_mut()
            .map(|component| (component.template.as_str(), &mut component.render));
        [(self.template.as_str(), &mut self.render)].into_iter().chain(others)
    }

    /// The scenario with no `render`.
    pub(crate) fn without_code(&self) -> Cow<'_, Self> {
        if self.units().all(|unit| unit.render.is_none()) {
            return Cow::Borrowed(self);
        }
        let mut bare = self.clone();
        bare.renders_mut().for_each(|(_, render)| *render = None);
        Cow::Owned(bare)
    }

    /// Quotes the `render` code at `location`, if it lies there.
    pub(crate) fn quote_code(&self, location: Location) -> Option<String> {
        const MAX_CHARACTERS: usize = 60;
        let code = self.units().nth(location.template.checked_sub(IN_CODE)? as usize)?.render?;
        let Position { line, column } = Position::of(code, location.start as usize);
        let rest = code.get(location.start as usize..)?.lines().next().unwrap_or_default();
        Some(format!(
            "at {line}:{column} of the compiled code, `{}`",
            String::from_iter(rest.chars().take(MAX_CHARACTERS))
        ))
    }

    /// The name of the component whose template has this number. The root has none.
    pub fn component_name(&self, template: u32) -> Option<&str> {
        self.components.keys().nth((template as usize).checked_sub(1)?).map(String::as_str)
    }

    /// The bytes of `json`, from which this scenario was read, that spell the text at `location`.
    pub fn locate(&self, json: &str, location: Location) -> Option<Range<usize>> {
        let field = if location.template & IN_CODE == 0 { "template" } else { "render" };
        let string = match self.component_name(location.template & !IN_CODE) {
            Some(name) => field_range(json, &["components", name, field]),
            None => field_range(json, &[field]),
        }?;
        let at = |offset: u32| {
            string.start
                + 1
                + escaped_length(&json[string.start + 1..string.end - 1], offset as usize)
        };
        Some(at(location.start)..at(location.end))
    }
}

/// Whether a selector can be one of [`Scenario::targets`].
pub(crate) fn is_target(selector: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_'))
    };
    selector.strip_prefix(['#', '.']).is_some_and(is_name)
}

fn syntax_message(json: &str, error: &serde_json::Error) -> Message {
    let line_start: usize =
        json.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = json.floor_char_boundary(line_start + error.column().saturating_sub(1));
    let text = error.to_string();
    let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
    Message::error(format!("this is not a valid scenario: {reason}"))
        .label(offset..json.ceil_char_boundary(offset + 1), "")
}

/// Where the value at a path of keys stands.
fn field_range(json: &str, path: &[&str]) -> Option<Range<usize>> {
    let value = path.iter().try_fold(json, |object, &key| {
        serde_json::from_str::<BTreeMap<String, &RawValue>>(object)
            .ok()?
            .get(key)
            .map(|value| value.get())
    })?;
    let start = value.as_ptr().addr() - json.as_ptr().addr();
    Some(start..start + value.len())
}

/// How many bytes of a JSON string's content spell its first `length` bytes.
fn escaped_length(content: &str, length: usize) -> usize {
    let (mut read, mut decoded) = (0, 0);
    while decoded < length && read < content.len() {
        let (escaped, plain) = match content.as_bytes()[read..] {
            [b'\\', b'u', ..] => {
                let unit = content
                    .get(read + 2..read + 6)
                    .and_then(|digits| u32::from_str_radix(digits, 16).ok());
                // Each half of a surrogate pair stands for two of four bytes.
                (6, unit.and_then(char::from_u32).map_or(2, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        (read, decoded) = (read + escaped, decoded + plain);
    }
    read
}
