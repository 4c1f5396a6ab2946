//! The checks that the property tests and the fuzz targets share.

use blocktree_compiler::ast::{Node, Prop};
use blocktree_compiler::expression::{Expression, Syntax};
use blocktree_compiler::script::{self, NoImports};
use blocktree_compiler::{
    Arena, BindingMetadata, BindingType, Compat, Mode, Optimizations, Options, SourceFile, Span,
    Whitespace, compile, parse, sfc, tokenize,
};

/// Runs every stage, with one option for each bit of `switches`.
pub fn check_template(text: &str, switches: u8) {
    let is_on = |bit: u8| switches >> bit & 1 == 1;
    let bindings = [("a".into(), BindingType::SetupLet)].into_iter().collect();
    let options = Options {
        development: is_on(0),
        ssr: is_on(1),
        compat: is_on(2).then(Compat::all),
        inline: is_on(3),
        binding_metadata: is_on(3).then_some(BindingMetadata { bindings, is_plain_script: false }),
        mode: if is_on(4) { Mode::Function } else { Mode::Module },
        prefix_identifiers: !is_on(4),
        optimizations: if is_on(5) { Optimizations::empty() } else { Optimizations::all() },
        whitespace: if is_on(6) { Whitespace::Preserve } else { Whitespace::Condense },
        delimiters: if is_on(7) {
            ("é".into(), "中".into())
        } else {
            Options::default().delimiters
        },
        source_map: true,
        ..Options::default()
    };
    let arena = Arena::new();
    for token in tokenize(&arena, text, &options).0 {
        check_span(text, token.span);
        check_span(text, token.inner);
    }
    let root = parse(&arena, text, &options);
    check_nodes(text, &root.children, root.diagnostics.is_empty() && options.prefix_identifiers);
    let output = compile(&arena, text, &options);
    assert!(!output.code.is_empty() || output.has_errors(), "there is neither code nor an error");
    output.diagnostics.iter().for_each(|diagnostic| check_span(text, diagnostic.span));
    output.mappings.iter().for_each(|mapping| check_span(text, mapping.source));
    output.source_map(SourceFile { name: "a", text, template_offset: 0 });
}

/// Reads `text` as a `.vue` file.
pub fn check_file(text: &str) {
    let arena = Arena::new();
    let file = sfc::read(&arena, text);
    file.diagnostics.iter().for_each(|diagnostic| check_span(text, diagnostic.span));
    for block in file.template.iter().chain(&file.scripts) {
        assert!(text[block.offset as usize..].starts_with(block.content));
    }
    let script = script::analyze(&arena, &file, "a.vue".as_ref(), &NoImports);
    script.diagnostics.iter().for_each(|diagnostic| check_span(text, diagnostic.span));
    for prop in &script.props {
        check_span(text, prop.span);
        prop.value_type(&NoImports);
    }
}

#[track_caller]
fn check_span(text: &str, span: Span) {
    assert!(text.get(span.range()).is_some(), "{span:?} is no part of {text:?}");
}

fn check_nodes(text: &str, nodes: &[Node<'_>], is_valid: bool) {
    let check_expression = |expression: &Expression<'_>| {
        check_span(text, expression.span);
        for identifier in expression.identifiers {
            check_span(text, expression.span_of(identifier.start, identifier.end));
        }
        let has_tree = !matches!(expression.syntax(), Syntax::Invalid);
        let is_word = blocktree_compiler::shared::is_simple_identifier(expression.text);
        assert!(has_tree || is_word || !is_valid, "{expression:?} was accepted, but has no tree");
    };
    for node in nodes {
        check_span(text, node.span());
        if let Node::Interpolation(interpolation) = node {
            check_expression(interpolation.expression);
        }
        let Node::Element(element) = node else { continue };
        for &prop in &element.props {
            check_span(text, prop.span());
            let Prop::Directive(directive) = prop else { continue };
            check_span(text, directive.argument_span);
            directive.dynamic_argument().inspect(|argument| check_span(text, argument.span));
            match directive.for_expression {
                Some(parts) => parts
                    .aliases
                    .into_iter()
                    .flatten()
                    .chain([parts.source])
                    .for_each(check_expression),
                None => directive
                    .expression
                    .filter(|_| directive.name != "for")
                    .into_iter()
                    .for_each(check_expression),
            }
        }
        blocktree_compiler::limits::with_stack(|| check_nodes(text, &element.children, is_valid));
    }
}
