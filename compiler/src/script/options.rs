//! The options of a component, as far as they are written out.

use std::borrow::Cow;

use oxc_ast::ast as js;
use oxc_span::GetSpan;

use super::{Analyzer, Value, argument, named_call, string};
use crate::Span;

/// The most constants that are followed to find one value, or the entries of one object.
const MAX_CONSTANTS: usize = 32;

/// A property of an object, or a string in an array.
pub(super) struct Entry<'a> {
    pub name: Cow<'a, str>,
    pub span: Span,
    pub value: Option<&'a js::Expression<'a>>,
}

/// The top-level `const` declarations, with their values.
pub(super) fn constants<'a>(
    program: &'a js::Program<'a>,
) -> impl Iterator<Item = (&'a str, &'a js::Expression<'a>)> {
    let declarations = program.body.iter().filter_map(|statement| match statement {
        js::Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    });
    let variables = declarations.filter_map(|declaration| match declaration {
        js::Declaration::VariableDeclaration(it) if it.kind.is_const() => Some(&it.declarations),
        _ => None,
    });
    variables.flatten().filter_map(|variable| match &variable.id {
        js::BindingPattern::BindingIdentifier(it) => {
            Some((it.name.as_str(), variable.init.as_ref()?))
        }
        _ => None,
    })
}

impl<'a> Analyzer<'a, '_> {
    /// What `value` stands for, under type assertions and through constants.
    pub(super) fn follow(&self, value: &'a js::Expression<'a>) -> &'a js::Expression<'a> {
        let next = |value: &&'a js::Expression<'a>| match value {
            js::Expression::Identifier(it) => {
                Some(self.constants.get(it.name.as_str())?.get_inner_expression())
            }
            _ => None,
        };
        let steps = std::iter::successors(Some(value.get_inner_expression()), next);
        steps.take(MAX_CONSTANTS).last().unwrap_or(value)
    }

    /// The entries of an object or an array, and whether those are all.
    pub(super) fn entries(&self, value: &'a js::Expression<'a>) -> (Vec<Entry<'a>>, bool) {
        let mut entries = Vec::new();
        let is_whole = self.add_entries(value, &mut entries, &mut 0);
        (entries, is_whole)
    }

    fn add_entries(
        &self,
        value: &'a js::Expression<'a>,
        entries: &mut Vec<Entry<'a>>,
        spreads: &mut usize,
    ) -> bool {
        let mut spread = |it: &'a js::SpreadElement<'a>, entries: &mut Vec<Entry<'a>>| {
            *spreads += 1;
            *spreads < MAX_CONSTANTS && self.add_entries(&it.argument, entries, spreads)
        };
        let add =
            |name: Option<Cow<'a, str>>, span: oxc_span::Span, value, entries: &mut Vec<_>| {
                name.map(|name| entries.push(Entry { name, span: span.into(), value })).is_some()
            };
        let mut is_whole = true;
        match self.follow(value) {
            js::Expression::ObjectExpression(object) => {
                for property in &object.properties {
                    is_whole &= match property {
                        js::ObjectPropertyKind::SpreadProperty(it) => spread(it, entries),
                        js::ObjectPropertyKind::ObjectProperty(it) => {
                            add(it.key.static_name(), it.key.span(), Some(&it.value), entries)
                        }
                    };
                }
            }
            js::Expression::ArrayExpression(array) => {
                for element in &array.elements {
                    is_whole &= match element {
                        js::ArrayExpressionElement::SpreadElement(it) => spread(it, entries),
                        _ => {
                            let name =
                                element.as_expression().and_then(|it| string(self.follow(it)));
                            add(name.map(Cow::from), element.span(), None, entries)
                        }
                    };
                }
            }
            _ => return false,
        }
        is_whole
    }

    pub(super) fn read_default_export(&mut self, program: &'a js::Program<'a>) {
        let exported = program.body.iter().find_map(|statement| match statement {
            js::Statement::ExportDefaultDeclaration(it) => Some(it.declaration.as_expression()),
            js::Statement::ExportNamedDeclaration(it) => {
                let default = it.specifiers.iter().find(|it| it.exported.name() == "default")?;
                Some(self.constants.get(default.local.name().as_str()).copied())
            }
            js::Statement::ExportFromDeclaration(it) => {
                it.specifiers.iter().any(|it| it.exported.name() == "default").then_some(None)
            }
            _ => None,
        });
        let options = match exported {
            None => return,
            Some(None) => return self.has_unknown_options(),
            Some(Some(value)) => match named_call(self.follow(value)) {
                // A `setup` function may come before the options.
                Some(("defineComponent" | "defineNuxtComponent", call)) => {
                    argument(call, 1).or(argument(call, 0)).unwrap_or(value)
                }
                _ => value,
            },
        };
        if let js::Expression::ObjectExpression(object) = self.follow(options) {
            self.script.options = Some(object);
        }
        self.read_options(options);
    }

    pub(super) fn read_options(&mut self, options: &'a js::Expression<'a>) {
        let (entries, is_whole) = self.entries(options);
        if !is_whole {
            self.has_unknown_options();
        }
        for Entry { name, value, .. } in entries {
            let Some(value) = value.map(|value| self.follow(value)) else { continue };
            match (&*name, value) {
                ("name", _) => self.script.name = string(value),
                ("inheritAttrs", js::Expression::BooleanLiteral(it)) => {
                    self.script.inherit_attrs = it.value;
                }
                ("props", _) => self.add_props(value),
                ("emits", _) => self.add_emits(value),
                ("components", _) => self.script.components = Value::of(value),
                ("mixins" | "extends", _) => self.has_unknown_options(),
                _ => {}
            }
        }
    }

    pub(super) fn add_emits(&mut self, declared: &'a js::Expression<'a>) {
        let (entries, is_whole) = self.entries(declared);
        self.script.has_all_emits &= is_whole;
        self.script.emits.extend(entries.into_iter().map(|entry| entry.name.into_owned()));
    }

    const fn has_unknown_options(&mut self) {
        (self.script.has_all_props, self.script.has_all_emits) = (false, false);
    }
}
