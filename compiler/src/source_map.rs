//! Version 3 source maps.

use oxc_sourcemap::SourceMapBuilder;

use crate::{Output, Span, line_columns};

/// One place of the generated code, and the part of the template that it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mapping {
    /// A byte offset into the code.
    pub generated: usize,
    /// The part of the template.
    pub source: Span,
    /// That part is one identifier.
    pub is_name: bool,
}

/// The file that a template came from.
#[derive(Clone, Copy, Debug)]
pub struct SourceFile<'a> {
    /// Its name in the map.
    pub name: &'a str,
    /// All its text.
    pub text: &'a str,
    /// Where the template begins in it: 0, or the [`Block::offset`](crate::sfc::Block::offset).
    pub template_offset: u32,
}

impl Output {
    /// The source map as JSON. It is empty unless [`Options::source_map`](crate::Options) was set.
    ///
    /// ```
    /// use blocktree_compiler::{Arena, Options, SourceFile, compile};
    ///
    /// let (text, options) = ("<p>{{ user }}</p>", Options { source_map: true, ..Options::default() });
    /// let output = compile(&Arena::new(), text, &options);
    /// let map = output.source_map(SourceFile { name: "hello.html", text, template_offset: 0 });
    /// assert!(map.contains(r#""names":["user"]"#));
    /// ```
    pub fn source_map(&self, file: SourceFile<'_>) -> String {
        let sources: Vec<_> =
            self.mappings.iter().map(|it| it.source.shifted(file.template_offset)).collect();
        let original = line_columns(file.text, sources.iter().map(|span| span.range().start));
        let generated = line_columns(&self.code, self.mappings.iter().map(|it| it.generated));
        let mut builder = SourceMapBuilder::default();
        let source_id = builder.add_source_and_content(file.name, file.text);
        for (index, mapping) in self.mappings.iter().enumerate() {
            let name = file.text.get(sources[index].range()).filter(|_| mapping.is_name);
            let name_id = name.map(|name| builder.add_name(name));
            let ((line, column), (source_line, source_column)) =
                (generated[index], original[index]);
            builder.add_token(line, column, source_line, source_column, Some(source_id), name_id);
        }
        builder.into_sourcemap().to_json_string()
    }
}
