//! The scenario format, which `docs/scenarios.md` describes.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use blocktree_runtime::Location;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::TemplateOptions;
use crate::lanes::Unit;
use crate::message::{Message, Position, with_newlines};

/// The keys that one step assigns.
pub type State = serde_json::Map<String, serde_json::Value>;

/// Added to a template's number, it says that a [`Location`] lies in the template's `render` code.
pub(crate) const IN_CODE: u32 = 1 << 30;

/// Likewise for its `script`.
pub(crate) const IN_SCRIPT: u32 = 1 << 29;

/// The key under which a step has its event.
pub(crate) const EVENT: &str = "$event";

/// The name by which a script reads an object that holds the number of the step. Nothing tracks it.
pub(crate) const STEP: &str = "$step";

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
    /// See [`Component::script`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// See [`Component::render`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub render: Option<String>,
    /// See [`Component::options`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Arc<TemplateOptions>>,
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
    /// Whether the page is held to what its author means: a row's state follows its item, a copy follows its source,
    /// and `v-memo` and `v-once` excuse nothing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub strict: bool,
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
    /// Code that declares the names of each instance.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// Another compiler's JavaScript for the template, which the block lane then runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub render: Option<String>,
    /// How its template is read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Arc<TemplateOptions>>,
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
    /// The newest version of the format. Each earlier one is a part of it.
    pub const VERSION: u32 = 2;

    /// Reads a scenario, which may have comments and trailing commas.
    ///
    /// # Errors
    ///
    /// A message that points into `json`.
    pub fn parse(json: &str) -> Result<Self, Box<Message>> {
        let parsed = parse_json::<Self>(json, "scenario");
        // A later version may have fields that this one lacks.
        let version = parsed.as_ref().map_or_else(
            |_| json[field_range(json, &["version"])?].parse().ok(),
            |scenario| scenario.version,
        );
        let complaint = if version.is_some_and(|it| !(1..=Self::VERSION).contains(&it)) {
            let newest = Self::VERSION;
            Some((
                "version",
                format!("this blocktree reads only versions 1 to {newest} of the scenario format"),
            ))
        } else if parsed.as_ref().is_ok_and(|scenario| scenario.states.is_empty()) {
            Some(("states", "a scenario needs at least one state".into()))
        } else {
            let unknown =
                parsed.iter().flat_map(|it| &it.targets).find(|target| !is_target(target));
            unknown.map(|target| {
                ("targets", format!("the target `{target}` is neither `#id` nor `.class`"))
            })
        };
        match complaint {
            Some((field, title)) => Err(Message::error(title)
                .label(field_range(json, &[field]).unwrap_or(0..0), "")
                .into()),
            None => parsed,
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

    /// Gives every template `options`, unless the scenario has some of its own.
    pub fn default_to(&mut self, options: Option<&Arc<TemplateOptions>>) {
        if self.units().all(|unit| unit.options.is_none()) {
            self.options = options.cloned();
            self.components.values_mut().for_each(|it| it.options = options.cloned());
        }
    }

    /// The templates, in the order of their numbers.
    pub(crate) fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        let others = self.components.values();
        let others = others.map(|it| (&it.template, &it.script, &it.render, &it.options));
        let root = (&self.template, &self.script, &self.render, &self.options);
        let all = [root].into_iter().chain(others);
        all.zip(0..).map(|((template, script, render, options), number)| Unit {
            number,
            script: script.as_deref(),
            template,
            render: render.as_deref(),
            options: options.as_ref(),
            is_ts: self.ts,
        })
    }

    /// Whether its pages change their own state, so that each needs values of its own.
    pub(crate) fn is_live(&self) -> bool {
        let has_effects = |script: &str| script.contains("$watch") || script.contains("$onMounted");
        self.strict
            || self.units().filter_map(|unit| unit.script).any(has_effects)
            || self.states.iter().any(|state| state.contains_key(EVENT))
    }

    /// The `render` of each template, in the order of their numbers.
    pub(crate) fn renders_mut(&mut self) -> impl Iterator<Item = &mut Option<String>> {
        [&mut self.render].into_iter().chain(self.components.values_mut().map(|it| &mut it.render))
    }

    /// The scenario with only some of its steps. Each of those reaches the same whole state as before.
    pub(crate) fn keep_steps(&self, keep: impl Fn(usize) -> bool) -> Self {
        let (mut shown, mut pending, mut states) = (State::new(), State::new(), Vec::new());
        for (step, state) in self.states.iter().enumerate() {
            pending.shift_remove(EVENT);
            shown.shift_remove(EVENT);
            pending.extend(state.clone());
            if keep(step) {
                pending.retain(|key, value| shown.get(key) != Some(value));
                shown.extend(pending.clone());
                states.push(std::mem::take(&mut pending));
            }
        }
        Self { states, ..self.clone() }
    }

    /// The scenario with no `render`.
    pub(crate) fn without_code(&self) -> Cow<'_, Self> {
        if self.units().all(|unit| unit.render.is_none()) {
            return Cow::Borrowed(self);
        }
        let mut bare = self.clone();
        bare.renders_mut().for_each(|render| *render = None);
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
        let field = match location.template & (IN_CODE | IN_SCRIPT) {
            0 => "template",
            IN_SCRIPT => "script",
            _ => "render",
        };
        let string = match self.component_name(location.template & !(IN_CODE | IN_SCRIPT)) {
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

/// Reads JSON as people write it, with comments and trailing commas. `what` names the kind of file.
///
/// # Errors
///
/// A message that points into `json`.
pub fn parse_json<T: DeserializeOwned>(json: &str, what: &str) -> Result<T, Box<Message>> {
    let plain = without_comments(json);
    serde_json::from_str(&plain).map_err(|error| {
        let line_start: usize =
            plain.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = json.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let text = error.to_string();
        let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason);
        Message::error(format!("this is not a valid {what}: {reason}"))
            .label(offset..json.ceil_char_boundary(offset + 1), "")
            .into()
    })
}

/// Everything keeps its offset.
fn without_comments(json: &str) -> Cow<'_, str> {
    let mut plain = with_newlines(json).into_owned();
    json_strip_comments::strip(&mut plain).map_or(json.into(), |()| plain.into())
}

/// Where the value at a path of keys stands.
fn field_range(json: &str, path: &[&str]) -> Option<Range<usize>> {
    let json = &*without_comments(json);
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
