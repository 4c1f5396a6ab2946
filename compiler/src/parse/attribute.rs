//! Attributes and directives.

use super::Parser;
use super::token::Token;
use super::whitespace::condense;
use crate::ast::{Argument, Attribute, Directive, DirectiveKind, Prop};
use crate::expression::{Expression, Goal};
use crate::search::{find_any, holds};
use crate::shared::js_trim;
use crate::{Code, Compat, Span};

/// The parts of `v-name:argument.modifiers`, as offsets into it.
struct DirectiveName<'a> {
    name: &'a str,
    kind: DirectiveKind,
    argument: std::ops::Range<usize>,
    /// The argument has a `[` with no `]` after it.
    is_unclosed: bool,
}

impl<'a> DirectiveName<'a> {
    /// A name that `is_plain` has no dot and no bracket.
    #[inline]
    fn split(raw: &'a str, is_plain: bool) -> Option<Self> {
        let (name, kind, start) = match raw.as_bytes() {
            [b':' | b'.', ..] => ("bind", DirectiveKind::Bind, 1),
            [b'@', ..] => ("on", DirectiveKind::On, 1),
            [b'#', ..] => ("slot", DirectiveKind::Slot, 1),
            [b'v', b'-', rest @ ..] => {
                let end = 2 + find_any(rest, *b":.").unwrap_or(rest.len());
                (
                    &raw[2..end],
                    DirectiveKind::of(&raw[2..end]),
                    end + usize::from(raw[end..].starts_with(':')),
                )
            }
            _ => return None,
        };
        if is_plain {
            return Some(Self { name, kind, argument: start..raw.len(), is_unclosed: false });
        }
        let mut is_unclosed = false;
        let is_in_argument = |&&byte: &&u8| {
            is_unclosed = byte == b'[' || (is_unclosed && byte != b']');
            byte != b'.' || is_unclosed
        };
        let length = raw.as_bytes()[start..].iter().take_while(is_in_argument).count();
        Some(Self { name, kind, argument: start..start + length, is_unclosed })
    }
}

impl<'a> Parser<'a> {
    /// Reads the attribute that begins with `token`.
    pub(super) fn attribute(&mut self, token: Token) {
        let raw_name = self.slice(token.span);
        let is_skimmed = self.skims && !self.open.is_empty();
        if is_skimmed && raw_name != "encoding" && !raw_name.starts_with("v-pre") {
            self.lexer.attribute_value();
            return;
        }
        let is_cut = self.lexer.is_at_end();
        let parts = DirectiveName::split(raw_name, self.lexer.is_name_plain);
        let mut is_nameless = false;
        let mut directive = None;
        match &parts {
            None if self.lexer.is_name_plain => {}
            None => self.check_name(token.span),
            Some(_) if self.v_pre_depth.is_some() => {}
            Some(_) if is_cut && raw_name == "v-" => {}
            Some(parts) if parts.name.is_empty() => {
                self.report(Code::MissingDirectiveName, token.span);
                self.argument(parts, token.span);
                is_nameless = true;
            }
            Some(parts) => directive = Some(self.directive(parts, raw_name, token.span)),
        }
        if is_cut {
            return;
        }
        let is_v_pre = directive.as_ref().is_some_and(|it| it.kind == DirectiveKind::Pre);
        let name = if is_nameless { "v-" } else { raw_name };
        // Vue compares the name as written with those of the attributes that it has kept.
        let is_repeated = match is_nameless || is_v_pre {
            true => self.prop_names.get(raw_name).is_some(),
            false => !self.prop_names.add(name),
        };
        if is_repeated {
            self.report(Code::DuplicateAttribute, token.span);
        } else if is_nameless {
            self.prop_names.add(name);
        }
        if parts.is_some_and(|parts| parts.is_unclosed) {
            self.lexer.error(Code::MissingDynamicDirectiveArgumentEnd, token.span.range().end);
        }

        let value = self.lexer.attribute_value();
        let span = value.map_or(token.span, |value| token.span.to(value.span));
        let prop = match directive {
            Some(directive) => {
                directive.span = span;
                value.inspect(|value| self.directive_value(directive, value.inner));
                Prop::Directive(directive)
            }
            None => {
                let value = value.map(|value| self.attribute_value(name, value));
                Prop::Attribute(self.arena.alloc(Attribute { name, value, span }))
            }
        };
        if is_v_pre { self.enter_v_pre() } else { self.props.push(prop) }
    }

    fn check_name(&mut self, name: Span) {
        for (index, byte) in self.slice(name).bytes().enumerate().skip(1) {
            if matches!(byte, b'"' | b'\'' | b'<') {
                self.lexer
                    .error(Code::UnexpectedCharacterInAttributeName, name.range().start + index);
            }
        }
    }

    fn attribute_value(&mut self, name: &str, value: Token) -> &'a str {
        let mut text = self.decode_value(value.inner);
        if name == "class" {
            text = js_trim(condense(self.arena, text));
        }
        if text.is_empty() && value.inner == value.span {
            self.lexer.error(Code::MissingAttributeValue, value.span.range().end);
        }
        text
    }

    /// The directive whose name, argument and modifiers stand at `span`.
    fn directive(
        &mut self,
        parts: &DirectiveName<'a>,
        raw_name: &'a str,
        span: Span,
    ) -> &'a mut Directive<'a> {
        let (argument, argument_span) = self.argument(parts, span).unzip();
        let directive = self.arena.alloc(Directive {
            kind: parts.kind,
            name: parts.name,
            raw_name,
            argument,
            modifiers: &[],
            expression: None,
            for_expression: None,
            span,
            argument_span: argument_span.unwrap_or(span),
        });
        if self.lexer.is_name_plain {
            return directive;
        }
        let dotted = &raw_name[parts.argument.end..];
        if directive.kind == DirectiveKind::Slot && !dotted.is_empty() {
            // A slot's name may hold dots.
            directive.argument = directive.argument.map(|argument| match argument {
                Argument::Static(_) => Argument::Static(&raw_name[parts.argument.start..]),
                Argument::Dynamic(name) => Argument::Dynamic(name.followed_by(dotted)),
            });
        } else if !dotted.is_empty() || raw_name.starts_with('.') {
            let implied = raw_name.starts_with('.').then_some("prop");
            let modifiers = implied.into_iter().chain(dotted.split('.').skip(1));
            directive.modifiers = self.arena.list(modifiers).into_bump_slice();
        }
        directive
    }

    #[inline(always)]
    fn argument(&mut self, parts: &DirectiveName<'a>, name: Span) -> Option<(Argument<'a>, Span)> {
        // Without its `]`, an argument takes in the character that ended the name.
        let end = parts.argument.end + usize::from(parts.is_unclosed);
        let span = Span::new(parts.argument.start, end).shifted(name.start);
        if parts.argument.is_empty()
            || span.range().end >= self.lexer.source.len() + usize::from(parts.is_unclosed)
        {
            return None;
        }
        let text = self.slice(span);
        let Some(code) = text.strip_prefix('[') else {
            return Some((Argument::Static(text), span));
        };
        let code = &code[..code.floor_char_boundary(code.len().saturating_sub(1))];
        let start = span.range().start + 1;
        let before = self.lexer.diagnostics.0.len();
        let expression =
            self.expression(code, Span::new(start, start + code.len()), Goal::Expression);
        // Vue's error points at the bracket.
        self.lexer.diagnostics.0[before..].iter_mut().for_each(|error| error.span = span);
        Some((Argument::Dynamic(expression), span))
    }

    fn directive_value(&mut self, directive: &mut Directive<'a>, span: Span) {
        let code = self.decode_value(span);
        directive.expression = Some(match directive.kind {
            DirectiveKind::For => {
                directive.for_expression = self.for_expression(code, span);
                self.arena.alloc(Expression::new(self.arena, code, span, Goal::Expression))
            }
            DirectiveKind::Slot => self.expression(code, span, Goal::Params),
            DirectiveKind::On if holds(code, b';') => self.expression(code, span, Goal::Statements),
            _ => self.expression(code, span, Goal::Expression),
        });
        if directive.kind == DirectiveKind::Bind
            && let Some(sync) = directive.modifiers.iter().position(|&it| it == "sync")
            && self.uses_compat(Compat::V_BIND_SYNC, directive.span)
        {
            let mut modifiers = self.arena.list(directive.modifiers.iter().copied());
            modifiers.remove(sync);
            directive.modifiers = modifiers.into_bump_slice();
            (directive.kind, directive.name) = (DirectiveKind::Model, "model");
        }
    }

    /// From here to the element's end nothing is compiled, nor are the directives before `v-pre`.
    fn enter_v_pre(&mut self) {
        (self.v_pre_depth, self.lexer.in_v_pre) = (Some(self.open.len()), true);
        for prop in &mut self.props {
            if let Prop::Directive(&Directive { raw_name: name, expression, span, .. }) = *prop {
                let value = expression.map(|expression| expression.text);
                *prop = Prop::Attribute(self.arena.alloc(Attribute { name, value, span }));
            }
        }
    }
}
