//! Opening and closing elements, and deciding what a tag means.

use super::lexer::RawText;
use super::token::{Token, TokenKind};
use super::{BlockContent, Child, Parser};
use crate::ast::{Attribute, DirectiveKind, Element, ElementKind, Namespace, Node, Prop};
use crate::ir::Helper;
use crate::limits::MAX_ELEMENT_DEPTH;
use crate::shared::{is_html_tag, is_math_ml_tag, is_svg_tag};
use crate::{Code, Compat, Span};

/// An element whose end tag has not come yet. Until then its span is that of its start tag.
pub(super) struct OpenElement<'a> {
    pub element: &'a mut Element<'a>,
    /// Where its children begin in [`Parser::nodes`].
    pub first_child: usize,
    is_pre: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn start_tag(&mut self, name: Token) {
        let tag = self.slice(name.inner);
        let is_block = self.is_between_blocks();
        let may_be_raw = is_block || !self.in_foreign_content;
        if self.lexer.is_at_end() && may_be_raw && (is_block || RawText::begun_by(tag).is_some()) {
            // Vue is still undecided about the tag, and reports nothing.
            self.lexer.raw_text =
                RawText::begun_by(tag).filter(|_| tag.len() > 1).or(self.lexer.raw_text);
            return self.push_text(tag, name.inner);
        }
        if is_block && tag != "template" {
            self.lexer.raw_text = Some(RawText { tag, is_escapable: false });
        } else if may_be_raw && tag.get(..2).and_then(RawText::begun_by).is_some() {
            self.lexer.raw_text = RawText::opened_by(tag);
        }

        self.props.clear();
        self.prop_names.clear();
        let end = loop {
            let token = self.lexer.in_tag();
            match token.kind {
                TokenKind::AttributeName => {
                    self.attribute(token);
                    let span = self.props.last().and_then(|it| it.as_directive()).map(|it| it.span);
                    self.count_node(span.map_or(0, |it| it.range().len()), token.span);
                }
                TokenKind::TagEnd | TokenKind::SelfClosingEnd => break token,
                _ => return self.content(token),
            }
        };
        self.open_element(tag, name.span.to(end.span));
        if end.kind == TokenKind::SelfClosingEnd || self.options.is_void(tag) {
            self.close_element(Span::at(end.span.range().end));
        } else if is_block && tag == "template" && self.has_foreign_language() {
            self.lexer.raw_text = Some(RawText { tag, is_escapable: false });
        }
    }

    fn is_between_blocks(&self) -> bool {
        self.block_contents.is_some() && self.open.is_empty()
    }

    fn has_foreign_language(&self) -> bool {
        let mut attributes = self.props.iter().filter_map(|prop| prop.as_attribute());
        attributes.any(|it| it.name == "lang" && !matches!(it.value, None | Some("" | "html")))
    }

    fn open_element(&mut self, tag: &'a str, span: Span) {
        self.finish_text();
        let options = self.options;
        let parent = self.open.last().map(|open| &*open.element);
        let namespace = match &options.get_namespace {
            Some(resolve) if !options.ssr => resolve(tag, parent, options.namespace),
            _ => namespace_of(tag, parent, options.namespace),
        };
        let props = self.arena.copy_list(&self.props);
        let arena = self.arena;
        let element = arena.make(|| Element { namespace, props, ..Element::new(arena, tag, span) });
        let is_html = namespace == Namespace::Html;
        let is_pre = is_html && options.ask(&options.is_pre_tag, |tag| tag == "pre", tag);
        self.open_pre_tags += u32::from(is_pre);
        self.in_foreign_content |= !is_html && !options.is_void(tag);
        let first_child = self.nodes.len();
        self.open.push(OpenElement { element, first_child, is_pre });
        self.check_limit(self.open.len(), MAX_ELEMENT_DEPTH, "nested elements", span);
        self.count_node(0, span);
    }

    pub(super) fn end_tag(&mut self, token: Token) {
        let name = self.slice(token.inner);
        let ends_raw_text = self.lexer.is_in_raw_text;
        if self.open.last().is_some_and(|open| open.element.tag == name) {
            self.close_element(token.span);
        } else if !self.options.is_void(name) {
            self.close_up_to(name, token.span);
        }
        if ends_raw_text {
            self.lexer.raw_text = None;
        }
        if self.lexer.is_at_end() && !self.slice(token.span).ends_with('>') {
            // Vue shows the last character of an end tag that never ends.
            let last = self.lexer.unfinished(token.span.range().end - 1);
            self.content(last);
        }
    }

    fn close_up_to(&mut self, name: &str, end_tag: Span) {
        let lower = |tag: &'_ str| (!tag.is_ascii()).then(|| tag.to_lowercase());
        let lower_name = lower(name);
        let is_match = |tag: &str| {
            tag.eq_ignore_ascii_case(name) || (lower_name.is_some() && lower(tag) == lower_name)
        };
        let Some(depth) = self.open.iter().rposition(|open| is_match(open.element.tag)) else {
            return self.report(Code::InvalidEndTag, end_tag);
        };
        if let [_, .., innermost] = &self.open[depth..] {
            self.report(Code::MissingEndTag, innermost.element.span);
        }
        while self.open.len() > depth + 1 {
            self.close_element(Span::at(end_tag.range().start));
        }
        self.close_element(end_tag);
    }

    /// Ends the innermost element. `end_tag` is empty where it has none.
    pub(super) fn close_element(&mut self, end_tag: Span) {
        let Some(OpenElement { element, first_child, is_pre }) = self.open.pop() else { return };
        if let Some(contents) = self.block_contents.as_mut().filter(|_| self.open.is_empty()) {
            let span = Span { start: element.span.end, end: end_tag.start };
            contents.push(BlockContent { span, is_v_pre: self.v_pre_depth == Some(0) });
        }
        element.span = element.span.to(end_tag);
        if self.v_pre_depth.is_none() && !self.skims {
            element.kind = self.kind_of(element);
        }
        element.children = self.take_children(first_child, self.lexer.raw_text.is_none());
        self.drop_first_newline(element);
        self.open_pre_tags -= u32::from(is_pre);
        if self.v_pre_depth == Some(self.open.len()) {
            (self.v_pre_depth, self.lexer.in_v_pre) = (None, false);
        }
        self.in_foreign_content &= self.namespace() != Namespace::Html;

        if self.options.compat.is_some() && self.apply_compat(element) && !self.is_past_end {
            self.nodes.extend(element.children.drain(..).map(Child::Node));
            // Text that follows runs on from the last of them.
            if let Some(&Child::Node(Node::Text(&mut last))) = self.siblings().last() {
                self.nodes.pop();
                self.text.0.push(last.content);
                self.text.1 = last.span;
            }
        } else if !self.skims || self.open.is_empty() {
            self.nodes.push(Child::Node(Node::Element(element)));
        }
    }

    fn drop_first_newline(&self, element: &mut Element<'a>) {
        let options = self.options;
        let built_in = |tag: &str| matches!(tag, "pre" | "textarea");
        if let Some(Node::Text(text)) = element.children.first_mut()
            && let Some(rest) =
                text.content.strip_prefix('\n').or(text.content.strip_prefix("\r\n"))
            && element.namespace == Namespace::Html
            && options.ask(&options.is_ignore_newline_tag, built_in, element.tag)
        {
            text.content = rest;
        }
    }

    fn kind_of(&mut self, element: &Element<'a>) -> ElementKind {
        match element.tag {
            "slot" => ElementKind::Slot,
            "template" if is_structural(element) => ElementKind::Template,
            _ if self.is_component(element) => ElementKind::Component,
            _ => ElementKind::Element,
        }
    }

    fn is_component(&mut self, element: &Element<'a>) -> bool {
        let (options, tag) = (self.options, element.tag);
        if options.is_custom(tag) {
            return false;
        }
        let is_native = |tag: &str| is_html_tag(tag) || is_svg_tag(tag) || is_math_ml_tag(tag);
        let is_vue_tag = || tag == "component" || Helper::for_tag(tag).is_some();
        tag.as_bytes()[0].is_ascii_uppercase()
            || !options.ask(&options.is_native_tag, is_native, tag)
            || (options.is_native_tag.is_some() && is_vue_tag())
            || element.props.iter().filter(|prop| prop.sets("is")).any(|&prop| match prop {
                Prop::Attribute(Attribute { value: None, .. }) => false,
                Prop::Attribute(Attribute { value: Some(is), .. }) if is.starts_with("vue:") => {
                    true
                }
                _ => self.uses_compat(Compat::IS_ON_ELEMENT, prop.span()),
            })
    }

    /// Applies the Vue 2 behaviours, and tells whether the children take the element's place.
    fn apply_compat(&mut self, element: &mut Element<'a>) -> bool {
        let has = |kind| element.directive(kind).is_some();
        if has(DirectiveKind::If) && has(DirectiveKind::For) {
            self.uses_compat(Compat::V_IF_V_FOR_PRECEDENCE, element.span);
        }
        let is_unwrapped = element.tag == "template"
            && !is_structural(element)
            && self.uses_compat(Compat::NATIVE_TEMPLATE, element.span);
        let is_inline = |prop: &&mut Prop<'_>| {
            prop.as_attribute().is_some_and(|it| it.name == "inline-template")
        };
        if let Some(Prop::Attribute(attribute)) = element.props.iter_mut().find(is_inline)
            && self.uses_compat(Compat::INLINE_TEMPLATE, attribute.span)
            && let (Some(first), Some(last)) = (element.children.first(), element.children.last())
        {
            let value = Some(self.slice(first.span().to(last.span())));
            *attribute = self.arena.alloc(Attribute { value, ..**attribute });
        }
        is_unwrapped
    }
}

fn is_structural(element: &Element<'_>) -> bool {
    let mut kinds = element.directives().map(|directive| directive.kind);
    kinds.any(|kind| kind.is_branch() || matches!(kind, DirectiveKind::For | DirectiveKind::Slot))
}

/// HTML's rules for entering and leaving foreign content.
fn namespace_of(tag: &str, parent: Option<&Element<'_>>, root: Namespace) -> Namespace {
    let holds_html = |parent: &Element<'_>| match (parent.namespace, parent.tag) {
        (Namespace::Svg, "foreignObject" | "desc" | "title") => true,
        (Namespace::MathMl, "mi" | "mo" | "mn" | "ms" | "mtext") => {
            !matches!(tag, "mglyph" | "malignmark")
        }
        (Namespace::MathMl, "annotation-xml") => {
            let mut attributes = parent.props.iter().filter_map(|prop| prop.as_attribute());
            let is_html = |value| matches!(value, Some("text/html" | "application/xhtml+xml"));
            tag == "svg" || attributes.any(|it| it.name == "encoding" && is_html(it.value))
        }
        _ => false,
    };
    let around = match parent {
        Some(parent) if holds_html(parent) => Namespace::Html,
        Some(parent) => parent.namespace,
        None => root,
    };
    match (around, tag) {
        (Namespace::Html, "svg") => Namespace::Svg,
        (Namespace::Html, "math") => Namespace::MathMl,
        _ => around,
    }
}
