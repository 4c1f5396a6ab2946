//! The values of constant expressions, and the text that Vue makes of them.

use std::fmt;

use oxc_ecmascript::StringToNumber;

use crate::shared::{
    array_index, js_trim, order_as_object, parse_string_style, push_json_string,
    push_style_declaration,
};

#[derive(Clone)]
pub enum Value {
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Value>),
    Object(Vec<(String, Value)>),
    /// A pattern or a namespace such as `Math`, with its text.
    Opaque(String),
    /// A function, with its text.
    Function(String),
}

/// JavaScript's `String(value)`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Undefined => formatter.write_str("undefined"),
            Self::Null => formatter.write_str("null"),
            Self::Bool(value) => value.fmt(formatter),
            Self::Number(number) => formatter.write_str(ryu_js::Buffer::new().format(*number)),
            Self::String(text) | Self::Opaque(text) | Self::Function(text) => {
                formatter.write_str(text)
            }
            Self::Array(items) => formatter
                .write_str(&items.iter().map(Self::or_empty_string).collect::<Vec<_>>().join(",")),
            Self::Object(_) => formatter.write_str("[object Object]"),
        }
    }
}

impl Value {
    pub const fn is_nullish(&self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub const fn is_object(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Object(_) | Self::Opaque(_) | Self::Function(_))
    }

    /// Whether it becomes a string where a primitive is needed.
    pub const fn is_text_like(&self) -> bool {
        self.is_object() || matches!(self, Self::String(_))
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Self::Bool(value) => *value,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::String(text) => !text.is_empty(),
            _ => self.is_object(),
        }
    }

    pub fn to_number(&self) -> f64 {
        match self {
            Self::Null => 0.0,
            Self::Bool(value) => f64::from(*value),
            Self::Number(number) => *number,
            _ => js_trim(&self.to_string()).string_to_number(),
        }
    }

    pub const fn type_name(&self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::String(_) => "string",
            Self::Function(_) => "function",
            Self::Null | Self::Array(_) | Self::Object(_) | Self::Opaque(_) => "object",
        }
    }

    /// `self[name]`, where that is an element, a character or an own property.
    pub fn get(self, name: &str) -> Option<Self> {
        let index = array_index(name).map(|index| index as usize);
        match self {
            Self::Array(items) => Some(items.into_iter().nth(index?).unwrap_or(Self::Undefined)),
            Self::String(text) if text.is_ascii() => Some(
                text.get(index?..=index?).map_or(Self::Undefined, |it| Self::String(it.into())),
            ),
            Self::Object(entries) => entries.into_iter().find(|it| it.0 == name).map(|it| it.1),
            _ => None,
        }
    }

    pub fn or_empty_string(&self) -> String {
        if self.is_nullish() { String::new() } else { self.to_string() }
    }

    /// Vue's `toDisplayString`.
    pub fn to_display_string(&self) -> String {
        let is_namespace = matches!(self, Self::Opaque(text) if text.starts_with('['));
        if !is_namespace && !matches!(self, Self::Array(_) | Self::Object(_)) {
            return self.or_empty_string();
        }
        let mut json = String::new();
        self.push_json(&mut json, 0);
        json
    }

    fn push_json(&self, out: &mut String, depth: usize) {
        match self {
            Self::Array(items) => {
                let members: Vec<_> = items.iter().map(|item| (None, item)).collect();
                Self::push_members(out, ['[', ']'], &members, depth);
            }
            Self::Object(entries) => {
                let defined = entries
                    .iter()
                    .filter(|(_, value)| !matches!(value, Self::Undefined | Self::Function(_)));
                let members: Vec<_> = defined.map(|(name, value)| (Some(&**name), value)).collect();
                Self::push_members(out, ['{', '}'], &members, depth);
            }

            Self::String(text) | Self::Opaque(text) => push_json_string(out, text),
            Self::Bool(_) => out.push_str(&self.to_string()),
            Self::Number(number) if number.is_finite() => out.push_str(&self.to_string()),
            _ => out.push_str("null"),
        }
    }

    fn push_members(
        out: &mut String,
        brackets: [char; 2],
        members: &[(Option<&str>, &Self)],
        depth: usize,
    ) {
        out.push(brackets[0]);
        for (index, (name, value)) in members.iter().enumerate() {
            out.extend([if index > 0 { ",\n" } else { "\n" }, &"  ".repeat(depth + 1)]);
            if let Some(name) = name {
                push_json_string(out, name);
                out.push_str(": ");
            }
            value.push_json(out, depth + 1);
        }
        if !members.is_empty() {
            out.extend(["\n", &"  ".repeat(depth)]);
        }
        out.push(brackets[1]);
    }

    /// Vue's `normalizeClass`.
    pub fn to_class(&self) -> String {
        let names: Vec<_> = match self {
            Self::String(text) => vec![text.clone()],
            Self::Array(items) => {
                items.iter().map(Self::to_class).filter(|it| !it.is_empty()).collect()
            }
            Self::Object(entries) => entries
                .iter()
                .filter(|(_, is_on)| is_on.is_truthy())
                .map(|it| it.0.clone())
                .collect(),
            _ => Vec::new(),
        };
        js_trim(&names.join(" ")).to_owned()
    }

    /// Vue's `stringifyStyle` of `normalizeStyle`.
    pub fn to_style(&self) -> String {
        if let Self::String(css) = self {
            return css.clone();
        }
        let mut declarations = Vec::new();
        self.gather_style(&mut declarations);
        order_as_object(&mut declarations);
        let mut css = String::new();
        for (name, value) in declarations {
            if matches!(value, Self::String(_) | Self::Number(_)) {
                push_style_declaration(&mut css, &name, &value.to_string());
            }
        }
        css
    }

    fn gather_style(&self, declarations: &mut Vec<(String, Self)>) {
        match self {
            Self::Array(items) => items.iter().for_each(|item| item.gather_style(declarations)),
            Self::Object(entries) => declarations.extend_from_slice(entries),
            Self::String(css) => {
                let parsed = parse_string_style(css).into_iter();
                declarations
                    .extend(parsed.map(|(name, value)| (name.into(), Self::String(value.into()))));
            }
            _ => {}
        }
    }
}
