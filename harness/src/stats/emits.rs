//! Reads from a `.vue` file's scripts which components it imports, and which events it declares.

use blocktree_compiler::limits::{MAX_BRACKET_DEPTH, guard_javascript};
use blocktree_compiler::{Arena, sfc};
use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::SourceType;

use crate::invent::component_name;

/// The name in PascalCase and the specifier of each `.vue` file that `source` imports.
pub fn imported_components(source: &str) -> Vec<(String, String)> {
    let mut imports = Vec::new();
    for_each_script(source, |program| {
        for statement in &program.body {
            let js::Statement::ImportDeclaration(import) = statement else { continue };
            let is_default = |it: &&js::ImportDeclarationSpecifier| {
                matches!(it, js::ImportDeclarationSpecifier::ImportDefaultSpecifier(_))
            };
            let default = import
                .specifiers
                .iter()
                .flatten()
                .find(is_default)
                .filter(|_| import.source.value.ends_with(".vue"));
            imports.extend(default.map(|default| {
                (component_name(&default.local().name), import.source.value.to_string())
            }));
        }
    });
    imports
}

/// The events that the component in `source` declares, or `None` if they are not all written out.
pub fn declared_emits(source: &str) -> Option<Vec<String>> {
    let mut all = Some(Vec::new());
    let is_readable = for_each_script(source, |program| {
        let mut reader = Reader { program, events: all.take() };
        reader.visit_program(program);
        all = reader.events;
    });
    all.filter(|_| is_readable)
}

/// Returns whether every script could be parsed.
fn for_each_script(source: &str, mut visit: impl FnMut(&js::Program<'_>)) -> bool {
    let (arena, allocator) = (Arena::new(), oxc_allocator::Allocator::default());
    let file = sfc::read(&arena, source);
    let mut is_readable = !file.diagnostics.iter().any(|diagnostic| diagnostic.is_error());
    for script in &file.scripts {
        let source_type = if matches!(script.lang, Some("tsx" | "jsx")) {
            SourceType::tsx()
        } else {
            SourceType::ts()
        };
        let parsed = guard_javascript(script.content, MAX_BRACKET_DEPTH, || {
            let parsed =
                Parser::new(&allocator, script.content, source_type.with_module(true)).parse();
            visit(&parsed.program);
            parsed.diagnostics.is_empty()
        });
        is_readable &= parsed == Ok(true) && !script.content.trim().is_empty();
    }
    is_readable
}

struct Reader<'r, 'a> {
    program: &'r js::Program<'a>,
    events: Option<Vec<String>>,
}

impl<'a> Visit<'a> for Reader<'_, 'a> {
    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let argument = call.arguments.first().and_then(js::Argument::as_expression);
        match (call.callee_name(), argument) {
            (Some("defineEmits"), Some(value)) => self.add(events_in_value(value)),
            (Some("defineEmits"), None) => {
                let declared =
                    call.type_arguments.as_ref().and_then(|arguments| arguments.params.first());
                self.add(
                    declared.map_or(Some(Vec::new()), |declared| self.events_in_type(declared)),
                );
            }
            (Some("defineModel"), Some(js::Expression::StringLiteral(name))) => {
                self.add(Some(vec![format!("update:{}", name.value)]))
            }
            (Some("defineModel"), _) => self.add(Some(vec!["update:modelValue".into()])),
            (
                Some("defineComponent" | "defineOptions"),
                Some(js::Expression::ObjectExpression(options)),
            ) => self.read_options(options),
            _ => walk::walk_call_expression(self, call),
        }
    }

    fn visit_export_default_declaration(&mut self, export: &js::ExportDefaultDeclaration<'a>) {
        match export.declaration.as_expression().map(js::Expression::get_inner_expression) {
            Some(js::Expression::ObjectExpression(options)) => self.read_options(options),
            Some(js::Expression::CallExpression(call))
                if call.callee_name() == Some("defineComponent") =>
            {
                self.visit_call_expression(call)
            }
            _ => self.events = None,
        }
    }
}

impl Reader<'_, '_> {
    fn add(&mut self, events: Option<Vec<String>>) {
        self.events = self.events.take().zip(events).map(|(known, more)| [known, more].concat());
    }

    fn read_options(&mut self, options: &js::ObjectExpression<'_>) {
        for property in &options.properties {
            match property
                .as_property()
                .map(|property| (property.key.static_name(), &property.value))
            {
                Some((Some(name), value)) if name == "emits" => self.add(events_in_value(value)),
                Some((Some(name), _)) if name != "extends" && name != "mixins" => {}
                // These may bring events from elsewhere.
                _ => self.events = None,
            }
        }
    }

    /// The events of a type literal, or of an interface or an alias in the same script.
    fn events_in_type(&self, declared: &js::TSType<'_>) -> Option<Vec<String>> {
        let js::TSType::TSTypeReference(reference) = declared else {
            return events_in_literal_type(declared);
        };
        let name = reference.type_name.get_identifier_reference()?.name;
        self.program.body.iter().find_map(|statement| {
            let exported = if let js::Statement::ExportDeclaration(export) = statement {
                Some(&export.declaration)
            } else {
                None
            };
            match exported.or(statement.as_declaration())? {
                js::Declaration::TSInterfaceDeclaration(it)
                    if it.id.name == name && it.extends.is_empty() =>
                {
                    events_in_members(&it.body.body)
                }
                js::Declaration::TSTypeAliasDeclaration(it) if it.id.name == name => {
                    events_in_literal_type(&it.type_annotation)
                }
                _ => None,
            }
        })
    }
}

/// `['a', 'b']` or `{ a: validator }`.
fn events_in_value(value: &js::Expression<'_>) -> Option<Vec<String>> {
    match value.get_inner_expression() {
        js::Expression::ArrayExpression(array) => {
            let name = |item: &js::ArrayExpressionElement| {
                if let js::ArrayExpressionElement::StringLiteral(name) = item {
                    Some(name.value.to_string())
                } else {
                    None
                }
            };
            array.elements.iter().map(name).collect()
        }
        js::Expression::ObjectExpression(object) => object
            .properties
            .iter()
            .map(|it| Some(it.as_property()?.key.static_name()?.into_owned()))
            .collect(),
        _ => None,
    }
}

fn events_in_literal_type(declared: &js::TSType<'_>) -> Option<Vec<String>> {
    match declared {
        js::TSType::TSTypeLiteral(literal) => events_in_members(&literal.members),
        js::TSType::TSFunctionType(function) => events_in_parameters(&function.params),
        _ => None,
    }
}

/// `{ a: [id: number] }` or `{ (event: 'a' | 'b'): void }`.
fn events_in_members(members: &[js::TSSignature<'_>]) -> Option<Vec<String>> {
    let events = members.iter().map(|member| match member {
        js::TSSignature::TSPropertySignature(property) => {
            Some(vec![property.key.static_name()?.into_owned()])
        }
        js::TSSignature::TSCallSignatureDeclaration(call) => events_in_parameters(&call.params),
        _ => None,
    });
    events.collect::<Option<Vec<_>>>().map(|events| events.concat())
}

fn events_in_parameters(parameters: &js::FormalParameters<'_>) -> Option<Vec<String>> {
    let name = |declared: &js::TSType| match declared {
        js::TSType::TSLiteralType(it) if let js::TSLiteral::StringLiteral(name) = &it.literal => {
            Some(name.value.to_string())
        }
        _ => None,
    };
    match &parameters.items.first()?.type_annotation.as_ref()?.type_annotation {
        js::TSType::TSUnionType(union) => union.types.iter().map(name).collect(),
        single => Some(vec![name(single)?]),
    }
}
