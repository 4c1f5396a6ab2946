//! The flags that stand for the compiler's options.

use std::collections::BTreeMap;
use std::sync::Arc;

use blocktree_compiler::ast::Namespace;
use blocktree_compiler::{BindingMetadata, BindingType, Compat, Options, TagPredicate, Whitespace};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use globset::{Glob, GlobSet};

/// The options that change what a template means, so that every command takes them.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Template options")]
pub struct CompilerArgs {
    /// Compile as Vue's development build does, with its comments and warnings
    #[arg(long)]
    dev: bool,
    /// Keep the code valid TypeScript (implied by a TypeScript <script>)
    #[arg(long)]
    pub ts: bool,
    /// Vue's bindingMetadata: a JSON object, or a file that holds one
    #[arg(long, value_name = "JSON|FILE", value_parser = read_bindings, alias = "binding-metadata")]
    bindings: Option<BindingMetadata>,
    /// What opens and closes an interpolation
    #[arg(long, num_args = 2, value_names = ["OPEN", "CLOSE"], allow_hyphen_values = true, value_parser = delimiter)]
    delimiters: Vec<String>,
    /// What becomes of whitespace [default: condense]
    #[arg(long, value_parser = one_of(&[("condense", Whitespace::Condense), ("preserve", Whitespace::Preserve)]))]
    whitespace: Option<Whitespace>,
    /// Keep comments [default with --dev]
    #[arg(long, overrides_with = "no_comments")]
    comments: bool,
    /// Drop comments [default without --dev]
    #[arg(long)]
    no_comments: bool,
    /// The namespace of the root elements [default: html]
    #[arg(long, value_parser = one_of(&[("html", Namespace::Html), ("svg", Namespace::Svg), ("mathml", Namespace::MathMl)]))]
    namespace: Option<Namespace>,
    /// Tags that are custom elements and no components, such as 'ion-*,model-viewer'
    #[arg(long, value_name = "TAGS", value_parser = tags, alias = "custom-elements")]
    custom_element: Option<TagPredicate>,
    /// The tags that the platform knows, in place of those of HTML, SVG and MathML
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    native_tags: Option<TagPredicate>,
    /// The tags that have no end tag, in place of those of HTML
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    void_tags: Option<TagPredicate>,
    /// The tags that keep their whitespace, in place of pre
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    pre_tags: Option<TagPredicate>,
    /// The tags that drop a first newline, in place of pre and textarea
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    ignore_newline_tags: Option<TagPredicate>,
    /// Vue 2 behaviours to keep, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = one_of(COMPAT_NAMES))]
    compat: Vec<Compat>,
}

const COMPAT_NAMES: &[(&str, Compat)] = &[
    ("all", Compat::all()),
    ("filters", Compat::FILTERS),
    ("inline-template", Compat::INLINE_TEMPLATE),
    ("is-on-element", Compat::IS_ON_ELEMENT),
    ("native-template", Compat::NATIVE_TEMPLATE),
    ("v-bind-object-order", Compat::V_BIND_OBJECT_ORDER),
    ("v-bind-sync", Compat::V_BIND_SYNC),
    ("v-if-v-for-precedence", Compat::V_IF_V_FOR_PRECEDENCE),
    ("v-on-native", Compat::V_ON_NATIVE),
];

impl CompilerArgs {
    pub fn options(&self) -> Options {
        let defaults = Options::default();
        Options {
            development: self.dev,
            is_ts: self.ts,
            binding_metadata: self.bindings.clone(),
            delimiters: match &*self.delimiters {
                [.., open, close] => (open.clone(), close.clone()),
                _ => defaults.delimiters.clone(),
            },
            whitespace: self.whitespace.unwrap_or(defaults.whitespace),
            comments: (self.comments || self.no_comments).then_some(self.comments),
            namespace: self.namespace.unwrap_or(defaults.namespace),
            is_custom_element: self.custom_element.clone(),
            is_native_tag: self.native_tags.clone(),
            is_void_tag: self.void_tags.clone(),
            is_pre_tag: self.pre_tags.clone(),
            is_ignore_newline_tag: self.ignore_newline_tags.clone(),
            compat: self.compat.iter().copied().reduce(Compat::union),
            ..defaults
        }
    }
}

/// Reads a flag whose value is one of some names.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        choices
            .iter()
            .find(|choice| choice.0 == name)
            .map(|choice| choice.1)
            .ok_or("no such choice")
    })
}

fn delimiter(text: &str) -> Result<String, &'static str> {
    if text.is_empty() { Err("a delimiter cannot be empty") } else { Ok(text.to_owned()) }
}

fn tags(patterns: &str) -> Result<TagPredicate, globset::Error> {
    let globs = patterns.split(',').map(|pattern| Glob::new(pattern.trim()));
    let set = GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?)?;
    Ok(Arc::new(move |tag| set.is_match(tag)))
}

/// `bindingMetadata` as `compileScript` gives it.
#[derive(serde::Deserialize)]
struct BindingsJson {
    #[serde(rename = "__isScriptSetup")]
    is_script_setup: Option<bool>,
    #[serde(rename = "__propsAliases", default)]
    aliases: BTreeMap<String, String>,
    #[serde(flatten)]
    types: BTreeMap<String, String>,
}

fn read_bindings(argument: &str) -> Result<BindingMetadata, String> {
    let text = match argument.trim_start().starts_with('{') {
        true => argument.to_owned(),
        false => std::fs::read_to_string(argument).map_err(|error| error.to_string())?,
    };
    let json: BindingsJson = serde_json::from_str(&text).map_err(|error| error.to_string())?;
    let binding = |(name, kind): (String, String)| {
        let binding = match &*kind {
            "data" => BindingType::Data,
            "props" => BindingType::Props,
            "props-aliased" => BindingType::PropsAliased(
                json.aliases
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
    let bindings = json.types.into_iter().map(binding).collect::<Result<_, _>>()?;
    Ok(BindingMetadata { bindings, is_plain_script: json.is_script_setup == Some(false) })
}
