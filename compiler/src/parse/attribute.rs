//! Attributes and directives.

use super::Parser;
use super::token::Token;
use super::whitespace::condense;
use crate::ast::{Argument, Attribute, Directive, DirectiveKind, Prop};
use crate::expression::{Expression, Goal};
use crate::shared::js_trim;
use crate::{Code, Compat, Span};

/// The parts of `v-name:argument.modifiers`, as offsets into it.
struct DirectiveName<'a> {
    name: &'a str,
    argument: std::ops::Range<usize>,
    /// The argument has a `[` with no `]` after it.
    is_unclosed: bool,
}

impl<'a> DirectiveName<'a> {
    fn split(raw: &'a str) -> Option<Self> {
        let (name, start) = match raw.as_bytes() {
            [b':' | b'.', ..] => ("bind", 1),
            [b'@', ..] => ("on", 1),
            [b'#', ..] => ("slot", 1),
            [b'v', b'-', rest @ ..] => {
                let end = 2 + rest.iter().take_while(|&&it| it != b':' && it != b'.').count();
                (&raw[2..end], end + usize::from(raw[end..].starts_with(':')))
            }
            _ => return None,
        };
        let rest = &raw.as_bytes()[start..];
        let plain =
            rest.iter().position(|&byte| byte == b'.' || byte == b'[').unwrap_or(rest.len());
        let mut is_unclosed = false;
        let is_in_argument = |&&byte: &&u8| {
            is_unclosed = byte == b'[' || (is_unclosed && byte != b']');
            byte != b'.' || is_unclosed
        };
        let length = plain + rest[plain..].iter().take_while(is_in_argument).count();
        Some(Self { name, argument: start..start + length, is_unclosed })
    }
}

impl<'a> Parser<'a> {
    /// Reads the attribute that begins with `token`.
    pub(super) fn attribute(&mut self, token: Token) {
        let raw_name = self.slice(token.span);
        let is_cut = self.lexer.is_at_end();
        let parts = DirectiveName::split(raw_name);
        let mut name = raw_name;
        let mut directive = None;
        match &parts {
            None => self.check_name(token.span),
            Some(_) if self.v_pre_depth.is_some() => {}
            Some(_) if is_cut && raw_name == "v-" => {}
            Some(parts) if parts.name.is_empty() => {
                self.report(Code::MissingDirectiveName, token.span);
                self.argument(parts, token.span);
                name = "v-";
            }
            Some(parts) => directive = Some(self.directive(parts, token.span)),
        }
        if is_cut {
            return;
        }
        let is_v_pre = directive.is_some_and(|it| it.kind == DirectiveKind::Pre);
        // Vue compares the name as written with those of the attributes that it has kept.
        let is_repeated = match name == raw_name && !is_v_pre {
            true => !self.prop_names.add(name),
            false => self.prop_names.get(raw_name).is_some(),
        };
        if is_repeated {
            self.report(Code::DuplicateAttribute, token.span);
        } else if name != raw_name {
            self.prop_names.add(name);
        }
        if parts.is_some_and(|parts| parts.is_unclosed) {
            self.lexer.error(Code::MissingDynamicDirectiveArgumentEnd, token.span.range().end);
        }

        let value = self.lexer.attribute_value();
        let span = value.map_or(token.span, |value| token.span.to(value.span));
        let prop = match directive {
            Some(mut directive) => {
                directive.span = span;
                value.inspect(|value| self.directive_value(&mut directive, value.inner));
                Prop::Directive(self.arena.alloc(directive))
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

    fn decode_value(&self, span: Span) -> &'a str {
        let text = self.slice(span);
        if self.may_hold_entity(text) {
            self.arena.keep(htmlize::unescape_attribute(text))
        } else {
            text
        }
    }

    /// The directive whose name, argument and modifiers stand at `span`.
    fn directive(&mut self, parts: &DirectiveName<'a>, span: Span) -> Directive<'a> {
        let raw_name = self.slice(span);
        let mut directive = Directive { raw_name, ..Directive::new(parts.name, span) };
        if let Some((argument, argument_span)) = self.argument(parts, span) {
            (directive.argument, directive.argument_span) = (Some(argument), argument_span);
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
            DirectiveKind::On if code.contains(';') => {
                self.expression(code, span, Goal::Statements)
            }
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
