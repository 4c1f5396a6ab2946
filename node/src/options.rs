//! Reads Vue's compiler options, with Vue's defaults.

use std::collections::HashMap;

use blocktree::TemplateOptions;
use blocktree_compiler::{AssetUrls, Mode, Optimizations, Options};
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use crate::predicates::predicate;

const PREDICATES: [&str; 5] =
    ["isCustomElement", "isNativeTag", "isVoidTag", "isPreTag", "isIgnoreNewlineTag"];

/// The options of one compile.
pub struct Settings {
    pub options: Options,
    /// The text of the file for the source map, and where the template starts in it.
    pub file: Option<(String, u32)>,
}

/// The options about the code. The `rest` say how the template is read.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CodeOptions {
    exact: bool,
    ssr: bool,
    slot_key_as_prop: bool,
    mode: Option<String>,
    prefix_identifiers: bool,
    hoist_static: bool,
    cache_handlers: bool,
    #[serde(rename = "isTS")]
    is_ts: bool,
    expression_plugins: Vec<Json>,
    inline: bool,
    scope_id: Option<String>,
    slotted: Option<bool>,
    hmr: bool,
    optimize_imports: bool,
    runtime_module_name: Option<String>,
    ssr_runtime_module_name: Option<String>,
    runtime_global_name: Option<String>,
    ssr_css_vars: Option<String>,
    filename: Option<String>,
    source_map: bool,
    transform_asset_urls: Json,
    /// The text of the file before the template, and from there on.
    file: Option<[String; 2]>,
    node_transforms: Vec<Json>,
    directive_transforms: Map<String, Json>,
    #[serde(flatten)]
    rest: Map<String, Json>,
}

impl Settings {
    pub fn parse(json: &str) -> Result<Self, String> {
        let mut own: CodeOptions =
            serde_json::from_str(json).map_err(|error| format!("wrong options: {error}"))?;
        if !own.node_transforms.is_empty() || !own.directive_transforms.is_empty() {
            return Err("blocktree cannot run `nodeTransforms` or `directiveTransforms`".into());
        }
        if let Some(plugin) = own.expression_plugins.iter().find(|it| *it != "typescript") {
            return Err(format!("blocktree does not have the expression plugin {plugin}"));
        }
        let [is_custom_element, is_native_tag, is_void_tag, is_pre_tag, is_ignore_newline_tag] =
            PREDICATES.map(|name| {
                let is_function = own.rest.get(name) == Some(&Json::Bool(true));
                is_function.then(|| own.rest.remove(name)).map(|_| predicate(name))
            });
        let mut optimizations = Optimizations::all();
        optimizations.set(Optimizations::HOIST_STATIC, own.hoist_static);
        optimizations.set(Optimizations::CACHE_HANDLERS, own.cache_handlers);
        let usual = Options::default();
        let options = Options {
            exact: own.exact,
            ssr: own.ssr,
            slot_key_as_prop: own.slot_key_as_prop,
            mode: match own.mode.as_deref() {
                Some("module") => Mode::Module,
                Some("function") | None => Mode::Function,
                Some(_) => return Err("`mode` is `module` or `function`".into()),
            },
            prefix_identifiers: own.prefix_identifiers,
            optimizations,
            is_ts: own.is_ts,
            typescript_expressions: !own.expression_plugins.is_empty(),
            asset_urls: asset_urls(own.transform_asset_urls)
                .map_err(|error| format!("wrong `transformAssetUrls`: {error}"))?,
            inline: own.inline,
            scope_id: own.scope_id,
            slotted: own.slotted.unwrap_or(usual.slotted),
            hmr: own.hmr,
            optimize_imports: own.optimize_imports,
            runtime_module_name: own.runtime_module_name.unwrap_or(usual.runtime_module_name),
            ssr_runtime_module_name: own
                .ssr_runtime_module_name
                .unwrap_or(usual.ssr_runtime_module_name),
            runtime_global_name: own.runtime_global_name.unwrap_or(usual.runtime_global_name),
            ssr_css_vars: own.ssr_css_vars,
            filename: own.filename,
            source_map: own.source_map,
            is_custom_element,
            is_native_tag,
            is_void_tag,
            is_pre_tag,
            is_ignore_newline_tag,
            ..usual
        };
        let template = TemplateOptions::deserialize(Json::Object(own.rest)).map_err(|error| {
            let reason = error.to_string();
            match reason.strip_prefix("unknown field ").and_then(|it| it.split(',').next()) {
                Some(name) => format!("blocktree does not have the option {name}"),
                None => format!("wrong options: {reason}"),
            }
        })?;
        let file = own.file.map(|[before, rest]| (format!("{before}{rest}"), before.len() as u32));
        Ok(Self { options: template.over(options), file })
    }
}

/// The option is a Boolean, a table of tags, or an object that may hold such a table.
fn asset_urls(option: Json) -> serde_json::Result<Option<AssetUrls>> {
    #[derive(Default, Deserialize)]
    #[serde(default, rename_all = "camelCase")]
    struct Fields {
        base: Option<String>,
        include_absolute: bool,
        tags: Option<HashMap<String, Vec<String>>>,
    }
    let Fields { base, include_absolute, tags } = match &option {
        Json::Null | Json::Bool(false) => return Ok(None),
        Json::Bool(true) => Fields::default(),
        Json::Object(tags) if tags.values().any(Json::is_array) => {
            Fields { tags: Deserialize::deserialize(option)?, ..Fields::default() }
        }
        _ => Fields::deserialize(option)?,
    };
    Ok(Some(AssetUrls { base, include_absolute, tags: tags.map(|it| it.into_iter().collect()) }))
}
