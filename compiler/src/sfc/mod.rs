//! Finds the template and the scripts of a `.vue` file.

mod css_vars;

use std::sync::LazyLock;

use crate::ast::{Attribute, Node, Prop};
use crate::diagnostic::is_past_limit;
use crate::parse::parse_blocks;
use crate::shared::js_trim;
use crate::{Arena, AssetUrls, Code, Diagnostic, Options, Span};

/// The blocks of a single-file component that matter to its template.
#[derive(Debug, Default)]
pub struct Sfc<'a> {
    /// The `<template>`, if there is one that holds HTML.
    pub template: Option<Block<'a>>,
    /// The `<script>` and the `<script setup>`, in the order of the file.
    pub scripts: Vec<Block<'a>>,
    /// The `<style>` blocks.
    pub styles: Vec<Block<'a>>,
    /// What is wrong outside the template, with spans in the file.
    pub diagnostics: Vec<Diagnostic>,
}

/// One top-level element of a `.vue` file.
#[derive(Clone, Copy, Debug)]
pub struct Block<'a> {
    /// What stands between its tags.
    pub content: &'a str,
    /// Where the content starts in the file.
    pub offset: u32,
    /// Its start tag.
    pub start_tag: Span,
    /// Its `lang` attribute.
    pub lang: Option<&'a str>,
    /// Its `src` attribute.
    pub src: Option<&'a str>,
    /// It has the attribute `setup`.
    pub is_setup: bool,
    /// It has the attribute `scoped`.
    pub is_scoped: bool,
    /// It has `v-pre`, so compile its content with [`Options::v_pre`].
    pub is_v_pre: bool,
}

impl<'a> Sfc<'a> {
    /// Whether a script is TypeScript, which makes the template TypeScript too.
    pub fn is_typescript(&self) -> bool {
        self.scripts.iter().any(|script| matches!(script.lang, Some("ts" | "tsx")))
    }

    /// The `<script setup>`.
    pub fn script_setup(&self) -> Option<&Block<'a>> {
        self.scripts.iter().find(|script| script.is_setup)
    }

    /// Whether a `<style>` is scoped, so that the template needs a scope id.
    fn has_scoped_styles(&self) -> bool {
        self.styles.iter().any(|style| style.is_scoped)
    }

    /// Adds what `@vitejs/plugin-vue` tells the compiler in a build, but for the script's bindings
    /// and the file's name. `id` gives the component's id, such as `1a2b3c4d`, if its styles need one.
    pub fn build_options(&self, base: Options, id: impl Fn() -> String) -> Options {
        let is_slotted = |style: &Block<'_>| {
            style.is_scoped
                && [":slotted(", "::v-slotted("].iter().any(|it| style.content.contains(it))
        };
        let has_css_vars = base.ssr && self.styles.iter().any(|it| it.content.contains("v-bind"));
        let css_vars = || css_vars::object(&self.styles, &id(), base.development);
        let scope_id = || self.has_scoped_styles().then(|| format!("data-v-{}", id()));
        Options {
            is_ts: base.is_ts || (base.inline && self.is_typescript()),
            typescript_expressions: self.is_typescript(),
            v_pre: self.template.is_some_and(|template| template.is_v_pre),
            asset_urls: base
                .asset_urls
                .or(Some(AssetUrls { include_absolute: true, ..AssetUrls::default() })),
            scope_id: base.scope_id.or_else(scope_id),
            slotted: base.slotted && self.styles.iter().any(is_slotted),
            ssr_css_vars: base.ssr_css_vars.or_else(|| has_css_vars.then(css_vars)?),
            ..base
        }
    }

    fn refuse(&mut self, code: Code, span: Span) {
        self.diagnostics.push(Diagnostic::new(code, span));
    }

    fn add_template(&mut self, block: Block<'a>) {
        if let Some(reason) = why_unsupported(&block) {
            let error = Diagnostic::new(Code::UnsupportedTemplate, block.start_tag);
            return self.diagnostics.push(error.with_detail(reason));
        }
        // Compiling will report them again, unless they have broken the file around it too.
        let content = block.offset..block.offset + block.content.len() as u32;
        if self.diagnostics.iter().all(|it| content.contains(&it.span.start)) {
            self.diagnostics.clear();
        }
        self.template = Some(block);
    }
}

/// Reads a `.vue` file as Vue does, so that tags inside scripts, strings and comments do not count.
///
/// ```
/// use blocktree_compiler::{Arena, sfc};
///
/// let arena = Arena::new();
/// let file = sfc::read(&arena, "<script lang=ts>'<template>'</script><template>hi</template>");
/// assert_eq!(file.template.unwrap().content, "hi");
/// assert!(file.is_typescript());
/// ```
pub fn read<'a>(arena: &'a Arena, source: &'a str) -> Sfc<'a> {
    static DEFAULTS: LazyLock<Options> = LazyLock::new(Options::default);
    let (root, contents) = match parse_blocks(arena, source, &DEFAULTS, true) {
        (root, _) if !root.diagnostics.is_empty() => parse_blocks(arena, source, &DEFAULTS, false),
        clean => clean,
    };
    let mut file = Sfc { diagnostics: root.diagnostics, ..Sfc::default() };
    let mut has_template = false;
    for (element, content) in root.children.iter().filter_map(Node::as_element).zip(contents) {
        let find = |name| element.props.iter().find_map(|it| attribute(it, name));
        let value = |name| find(name)?.value.filter(|value| !value.is_empty());
        let block = Block {
            content: &source[content.span.range()],
            offset: content.span.start,
            start_tag: Span { start: element.span.start, end: content.span.start },
            lang: value("lang"),
            src: value("src"),
            is_setup: find("setup").is_some(),
            is_scoped: find("scoped").is_some(),
            is_v_pre: content.is_v_pre,
        };
        match element.tag {
            "template" if has_template => file.refuse(Code::DuplicateBlock, block.start_tag),
            "template" => {
                has_template = true;
                file.add_template(block);
                find("functional").inspect(|it| file.refuse(Code::FunctionalTemplate, it.span));
            }
            _ if js_trim(block.content).is_empty() && find("src").is_none() => {}
            "script" if file.scripts.iter().any(|it| it.is_setup == block.is_setup) => {
                file.refuse(Code::DuplicateBlock, block.start_tag);
            }
            "script" => file.scripts.push(block),
            "style" => {
                file.styles.push(block);
                find("vars").inspect(|it| file.refuse(Code::StyleVars, it.span));
            }
            _ => {}
        }
    }
    if !has_template && file.scripts.is_empty() && !is_past_limit(&file.diagnostics) {
        file.refuse(Code::MissingBlock, Span::default());
    }
    let external = file.scripts.iter().find(|script| script.src.is_some());
    if let Some(span) = file.script_setup().and(external).map(|script| script.start_tag) {
        file.refuse(Code::ScriptSetupSrc, span);
    }
    file
}

fn attribute<'a>(prop: &Prop<'a>, name: &str) -> Option<&'a Attribute<'a>> {
    prop.as_attribute().filter(|attribute| attribute.name == name)
}

fn why_unsupported(template: &Block<'_>) -> Option<String> {
    if let Some(path) = template.src {
        return Some(format!("this template has `src`, so give `{path}` instead"));
    }
    let language = template.lang.filter(|&language| language != "html")?;
    Some(format!("this template is written in {language}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const PIECES: &str = "<template>|<template>|</template>|</template>|<script>|</script>|<p|<p>|</p>|>|/>| v-pre\
        | a='|'| a|{{|}}|<!--|-->|<svg>|</svg>|<textarea>|</textarea>|<br>|x| |<math><annotation-xml\
        | encoding=text/html|</annotation-xml></math>";

    proptest! {
        #![proptest_config(ProptestConfig { cases: 50_000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn skimming_finds_the_same_blocks(
            pieces in prop::collection::vec(prop::sample::select(Vec::from_iter(PIECES.split('|'))), 0..10),
        ) {
            let (arena, options) = (Arena::new(), Options::default());
            let file = format!("<template>{}</template><script></script>", pieces.concat());
            let [skimmed, parsed] = [true, false].map(|skims| parse_blocks(&arena, &file, &options, skims));
            prop_assert_eq!(skimmed.1, parsed.1);
        }
    }
}
