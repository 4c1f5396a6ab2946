//! The compiler's options that change what a template means, as plain data.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use blocktree_compiler::ast::Namespace;
use blocktree_compiler::{BindingMetadata, BindingType, Compat, Options, TagPredicate, Whitespace};
use globset::{Glob, GlobSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

/// How one template is read. In JSON the options have the names and the values that Vue's compiler takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct TemplateOptions {
    /// Compile as Vue's development build does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub development: bool,
    /// The whole template stands inside `v-pre`, as that of `<template v-pre>` does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub v_pre: bool,
    /// The render function stands inside `setup`, as in the production build of a `<script setup>`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inline: bool,
    /// What the component's script declares.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binding_metadata: Option<Setting<BindingMetadata>>,
    /// What opens and closes an interpolation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delimiters: Option<Setting<(String, String)>>,
    /// `condense` or `preserve`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whitespace: Option<Setting<Whitespace>>,
    /// Whether to keep comments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comments: Option<bool>,
    /// The namespace of the root elements: 0 for HTML, 1 for SVG and 2 for MathML.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ns: Option<Setting<Namespace>>,
    /// The globs of the tags that are custom elements.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_custom_element: Option<Setting<TagPredicate>>,
    /// The globs of the tags that the platform knows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_native_tag: Option<Setting<TagPredicate>>,
    /// The globs of the tags that have no end tag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_void_tag: Option<Setting<TagPredicate>>,
    /// The globs of the tags that keep their whitespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_pre_tag: Option<Setting<TagPredicate>>,
    /// The globs of the tags that drop a first newline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub is_ignore_newline_tag: Option<Setting<TagPredicate>>,
    /// The Vue 2 behaviours to keep.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compat_config: Option<Setting<Compat>>,
}

impl TemplateOptions {
    /// Whether no option is set.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// `base` with each option that is set here.
    pub fn over(&self, base: Options) -> Options {
        fn value<T: Clone>(setting: &Option<Setting<T>>) -> Option<T> {
            setting.as_ref().map(|setting| setting.value.clone())
        }
        Options {
            development: self.development || base.development,
            v_pre: self.v_pre || base.v_pre,
            inline: self.inline || base.inline,
            binding_metadata: value(&self.binding_metadata).or(base.binding_metadata),
            delimiters: value(&self.delimiters).unwrap_or(base.delimiters),
            whitespace: value(&self.whitespace).unwrap_or(base.whitespace),
            comments: self.comments.or(base.comments),
            namespace: value(&self.ns).unwrap_or(base.namespace),
            is_custom_element: value(&self.is_custom_element).or(base.is_custom_element),
            is_native_tag: value(&self.is_native_tag).or(base.is_native_tag),
            is_void_tag: value(&self.is_void_tag).or(base.is_void_tag),
            is_pre_tag: value(&self.is_pre_tag).or(base.is_pre_tag),
            is_ignore_newline_tag: value(&self.is_ignore_newline_tag)
                .or(base.is_ignore_newline_tag),
            compat: value(&self.compat_config).or(base.compat),
            ..base
        }
    }
}

/// The value of one option, with the JSON that it was read from.
#[derive(Clone)]
pub struct Setting<T> {
    json: Json,
    value: T,
}

impl<T> Setting<T> {
    /// The value.
    pub fn value(&self) -> &T {
        &self.value
    }
}

/// What a [`Setting`] can hold.
pub trait FromJson: Sized {
    /// Reads the value.
    ///
    /// # Errors
    ///
    /// What is wrong with it.
    fn from_json(json: &Json) -> Result<Self, String>;
}

impl<T: FromJson> TryFrom<Json> for Setting<T> {
    type Error = String;

    fn try_from(json: Json) -> Result<Self, String> {
        Ok(Self { value: T::from_json(&json)?, json })
    }
}

impl<'de, T: FromJson> Deserialize<'de> for Setting<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer)?.try_into().map_err(serde::de::Error::custom)
    }
}

impl<T> Serialize for Setting<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
}

impl<T> std::fmt::Debug for Setting<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.json.fmt(formatter)
    }
}

impl<T> PartialEq for Setting<T> {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json
    }
}

impl<T> Eq for Setting<T> {}

impl<T> Hash for Setting<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.json.hash(state);
    }
}

fn read<'j, T: Deserialize<'j>>(json: &'j Json) -> Result<T, String> {
    T::deserialize(json).map_err(|error| error.to_string())
}

impl FromJson for (String, String) {
    fn from_json(json: &Json) -> Result<Self, String> {
        let (open, close): Self = read(json)?;
        if open.is_empty() || close.is_empty() {
            return Err("a delimiter cannot be empty".into());
        }
        Ok((open, close))
    }
}

impl FromJson for Whitespace {
    fn from_json(json: &Json) -> Result<Self, String> {
        match json.as_str() {
            Some("condense") => Ok(Self::Condense),
            Some("preserve") => Ok(Self::Preserve),
            _ => Err("`whitespace` is `condense` or `preserve`".into()),
        }
    }
}

impl FromJson for Namespace {
    fn from_json(json: &Json) -> Result<Self, String> {
        let namespace = [Self::Html, Self::Svg, Self::MathMl].get(read::<usize>(json)?).copied();
        namespace.ok_or("`ns` is 0 for HTML, 1 for SVG or 2 for MathML".into())
    }
}

impl FromJson for TagPredicate {
    fn from_json(json: &Json) -> Result<Self, String> {
        let globs: Result<Vec<_>, _> =
            read::<Vec<&str>>(json)?.into_iter().map(Glob::new).collect();
        let set = globs.and_then(GlobSet::new).map_err(|error| error.to_string())?;
        Ok(Arc::new(move |tag| set.is_match(tag)))
    }
}

impl FromJson for Compat {
    fn from_json(json: &Json) -> Result<Self, String> {
        let mut compat = if json["MODE"] == json!(2) { Self::all() } else { Self::empty() };
        for (key, is_on) in read::<BTreeMap<&str, Json>>(json)? {
            match key.strip_prefix("COMPILER_").and_then(Self::from_name) {
                Some(behavior) => compat.set(behavior, read(&is_on)?),
                None if key == "MODE" => {}
                None => return Err(format!("`{key}` is no behaviour of Vue 2's compiler")),
            }
        }
        Ok(compat)
    }
}

impl FromJson for BindingMetadata {
    fn from_json(json: &Json) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Bindings {
            #[serde(rename = "__isScriptSetup")]
            is_script_setup: Option<bool>,
            #[serde(rename = "__propsAliases", default)]
            aliases: BTreeMap<String, String>,
            #[serde(flatten)]
            types: BTreeMap<String, String>,
        }
        let Bindings { is_script_setup, aliases, types } = read(json)?;
        let binding = |(name, kind): (String, String)| {
            let binding = match &*kind {
                "data" => BindingType::Data,
                "props" => BindingType::Props,
                "props-aliased" => BindingType::PropsAliased(
                    aliases
                        .get(&name)
                        .cloned()
                        .ok_or(format!("`__propsAliases` lacks `{name}`"))?,
                ),
                "setup-let" => BindingType::SetupLet,
                "setup-const" => BindingType::SetupConst,
                "setup-reactive-const" => BindingType::SetupReactiveConst,
                "setup-maybe-ref" => BindingType::SetupMaybeRef,
                "setup-ref" => BindingType::SetupRef,
                "options" => BindingType::Options,
                "literal-const" => BindingType::LiteralConst,
                _ => return Err(format!("`{name}` has the unknown binding type `{kind}`")),
            };
            Ok((name, binding))
        };
        let bindings = types.into_iter().map(binding).collect::<Result<_, _>>()?;
        Ok(Self { bindings, is_plain_script: is_script_setup == Some(false) })
    }
}
