//! Finds the template and the scripts of a `.vue` file.

use std::sync::LazyLock;

use crate::ast::{Element, Node};
use crate::parse::parse_blocks;
use crate::{Arena, Code, Diagnostic, Options, Span};

/// The blocks of a single-file component that matter to its template.
#[derive(Debug, Default)]
pub struct Sfc<'a> {
    /// The `<template>`, if there is one that holds HTML.
    pub template: Option<Block<'a>>,
    /// The `<script>` and the `<script setup>`, in the order of the file.
    pub scripts: Vec<Block<'a>>,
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
    /// Its `lang` attribute.
    pub lang: Option<&'a str>,
    /// It has the attribute `setup`.
    pub is_setup: bool,
}

impl Sfc<'_> {
    /// Whether a script is TypeScript, which makes the template TypeScript too.
    pub fn is_typescript(&self) -> bool {
        self.scripts.iter().any(|script| matches!(script.lang, Some("ts" | "tsx")))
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
        let start_tag = Span { start: element.span.start, end: content.start };
        let block = Block {
            content: &source[content.range()],
            offset: content.start,
            lang: attribute(element, "lang"),
            is_setup: element.prop("setup").is_some(),
        };
        let is_repeated = match element.tag {
            "template" => std::mem::replace(&mut has_template, true),
            "script" if !block.content.trim().is_empty() || element.prop("src").is_some() => {
                file.scripts.iter().any(|script| script.is_setup == block.is_setup)
            }
            _ => continue,
        };
        if is_repeated {
            file.diagnostics.push(Diagnostic::new(Code::DuplicateBlock, start_tag));
        } else if element.tag == "script" {
            file.scripts.push(block);
        } else if let Some(reason) = why_unsupported(element) {
            let error = Diagnostic::new(Code::UnsupportedTemplate, start_tag);
            file.diagnostics.push(error.with_detail(reason));
        } else {
            // Compiling will report them again, unless they have broken the file around it too.
            let is_inside = |it: &Diagnostic| (content.start..content.end).contains(&it.span.start);
            if file.diagnostics.iter().all(is_inside) {
                file.diagnostics.clear();
            }
            file.template = Some(block);
        }
    }
    file
}

fn attribute<'a>(element: &Element<'a>, name: &str) -> Option<&'a str> {
    element.prop(name)?.as_attribute()?.value.filter(|value| !value.is_empty())
}

fn why_unsupported(template: &Element<'_>) -> Option<String> {
    if let Some(path) = attribute(template, "src") {
        return Some(format!("this template has `src`, so give `{path}` instead"));
    }
    let language = attribute(template, "lang").filter(|&language| language != "html")?;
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
