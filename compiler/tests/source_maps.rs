//! Source maps, read back by a decoder that is not ours.

use blocktree_compiler::{Arena, Options, SourceFile, compile, sfc};
use oxc_sourcemap::SourceMap;

const FILE: &str = "<script>\n// 中文 😀\n</script>\r
<template><p title=\"😀😀\" :id=\"'中' + first\">日本語 😀 {{ second.third }}</p>\r
  <Foo v-for=\"(fourth, 第五) in sixth\" @a=\"'😀', seventh({ eighth,\n fourth })\" :ninth/>
</template>";

/// The text from a line and a UTF-16 column on.
fn text_at(text: &str, line: u32, column: u32) -> String {
    let units: Vec<_> = text.split('\n').nth(line as usize).unwrap().encode_utf16().collect();
    String::from_utf16(&units[column as usize..]).unwrap()
}

/// The mapped names, each of which has been found in the file and in the code.
fn mapped_names(options: Options) -> Vec<String> {
    let arena = Arena::new();
    let template = sfc::read(&arena, FILE).template.unwrap();
    let mut output = compile(&arena, template.content, &Options { source_map: true, ..options });
    output.join_preamble();
    let json = output.source_map(SourceFile {
        name: "a.vue",
        text: FILE,
        template_offset: template.offset,
    });
    let map = SourceMap::from_json_string(&json).unwrap();
    assert_eq!(map.get_source(0), Some("a.vue"));
    let mut names = Vec::new();
    for token in map.get_tokens() {
        let Some(name) = token.get_name_id().and_then(|id| map.get_name(id)) else { continue };
        let generated = text_at(&output.code, token.get_dst_line(), token.get_dst_col());
        assert!(
            text_at(FILE, token.get_src_line(), token.get_src_col()).starts_with(name),
            "{name}"
        );
        assert!(
            generated.trim_start_matches("_ctx.").starts_with(name),
            "{name} is at {generated}"
        );
        names.push(name.to_owned());
    }
    names.sort();
    names.dedup();
    names
}

#[test]
fn every_identifier_lands_on_its_own_text() {
    let all = ["eighth", "first", "fourth", "ninth", "second", "seventh", "sixth", "third", "第五"];
    assert_eq!(mapped_names(Options::default()), all);
    assert_eq!(mapped_names(Options { ssr: true, ..Options::default() }), all);
    assert_eq!(mapped_names(Options { inline: true, ..Options::default() }), all);
}
