//! The flags that stand for the compiler's options.

use std::sync::Arc;

use blocktree::TemplateOptions;
use blocktree::options::Setting;
use blocktree::subject::ReadOptions;
use blocktree_compiler::ast::Namespace;
use blocktree_compiler::{BindingMetadata, TagPredicate, Whitespace};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::{Value as Json, json};

use super::input::Input;

/// The options that change what a template means, so that every command takes them.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Template options")]
pub struct CompilerArgs {
    /// Compile as Vue's development build does, with its comments and warnings
    #[arg(long)]
    dev: bool,
    /// Keep the code valid TypeScript
    #[arg(long)]
    pub ts: bool,
    /// Vue's bindingMetadata: a JSON object, or a file that holds one
    #[arg(long, value_name = "JSON|FILE", value_parser = read_bindings, alias = "binding-metadata")]
    bindings: Option<Setting<BindingMetadata>>,
    /// What opens and closes an interpolation
    #[arg(long, num_args = 2, value_names = ["OPEN", "CLOSE"], allow_hyphen_values = true, value_parser = delimiter)]
    delimiters: Vec<String>,
    /// What becomes of whitespace [default: condense]
    #[arg(long, value_parser = PossibleValuesParser::new(["condense", "preserve"]).try_map(|it| Setting::<Whitespace>::try_from(json!(it))))]
    whitespace: Option<Setting<Whitespace>>,
    /// Keep comments [default with --dev]
    #[arg(long, overrides_with = "no_comments")]
    comments: bool,
    /// Drop comments [default without --dev]
    #[arg(long)]
    no_comments: bool,
    /// The namespace of the root elements [default: html]
    #[arg(long, value_parser = one_of(&[("html", 0), ("svg", 1), ("mathml", 2)]).try_map(|it| Setting::<Namespace>::try_from(json!(it))))]
    namespace: Option<Setting<Namespace>>,
    /// Tags that are custom elements and no components, such as 'ion-*,model-viewer'
    #[arg(long, value_name = "TAGS", value_parser = tags, alias = "custom-elements")]
    custom_element: Option<Setting<TagPredicate>>,
    /// The tags that the platform knows, in place of those of HTML, SVG and MathML
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    native_tags: Option<Setting<TagPredicate>>,
    /// The tags that have no end tag, in place of those of HTML
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    void_tags: Option<Setting<TagPredicate>>,
    /// The tags that keep their whitespace, in place of pre
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    pre_tags: Option<Setting<TagPredicate>>,
    /// The tags that drop a first newline, in place of pre and textarea
    #[arg(long, value_name = "TAGS", value_parser = tags, hide_short_help = true)]
    ignore_newline_tags: Option<Setting<TagPredicate>>,
    /// Vue 2 behaviours to keep, separated by commas
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = COMPAT_NAMES)]
    compat: Vec<String>,
}

const COMPAT_NAMES: [&str; 9] = [
    "all",
    "filters",
    "inline-template",
    "is-on-element",
    "native-template",
    "v-bind-object-order",
    "v-bind-sync",
    "v-if-v-for-precedence",
    "v-on-native",
];

impl CompilerArgs {
    pub fn read_options(&self) -> ReadOptions {
        ReadOptions { is_ts: self.ts, template: self.options() }
    }

    /// The options, if a flag sets any.
    pub fn options(&self) -> Option<Arc<TemplateOptions>> {
        let compat = self.compat.iter().map(|name| match &**name {
            "all" => ("MODE".to_owned(), json!(2)),
            _ => (format!("COMPILER_{}", name.replace('-', "_").to_uppercase()), json!(true)),
        });
        let compat = (!self.compat.is_empty()).then(|| Json::from_iter(compat));
        let delimiters = self.delimiters.last_chunk::<2>().map(|pair| json!(pair));
        let options = TemplateOptions {
            inline: false,
            development: self.dev,
            v_pre: false,
            binding_metadata: self.bindings.clone(),
            delimiters: delimiters.map(|it| it.try_into().expect("neither is empty")),
            whitespace: self.whitespace.clone(),
            comments: (self.comments || self.no_comments).then_some(self.comments),
            ns: self.namespace.clone(),
            is_custom_element: self.custom_element.clone(),
            is_native_tag: self.native_tags.clone(),
            is_void_tag: self.void_tags.clone(),
            is_pre_tag: self.pre_tags.clone(),
            is_ignore_newline_tag: self.ignore_newline_tags.clone(),
            compat_config: compat.map(|it| it.try_into().expect("each name is Vue's")),
        };
        (!options.is_empty()).then(|| options.into())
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

fn tags(patterns: &str) -> Result<Setting<TagPredicate>, String> {
    Json::from_iter(patterns.split(',').map(str::trim)).try_into()
}

fn read_bindings(argument: &str) -> Result<Setting<BindingMetadata>, String> {
    let text = match argument.trim_start().starts_with('{') {
        true => argument.to_owned(),
        false => Input::at(argument.into()).text().map_err(|message| message.title)?,
    };
    blocktree::scenario::parse_json(&text, "`bindingMetadata`").map_err(|message| message.title)
}
