//! The start tag of a plain element, and what takes the place of its children.

use std::borrow::Cow;

use super::directives::show_as_content;
use super::plan_of;
use crate::ast::{
    Attribute, Directive, DirectiveKind, Element, ElementKind, Namespace, Node, Prop,
};
use crate::ir::server::{self, Part};
use crate::ir::{Expr, Helper, Key, Property};
use crate::shared::{
    escape_html, is_boolean_attr, is_html_tag, is_svg_tag, parse_string_style,
    push_style_declaration,
};
use crate::transform::html::{bind_static_style, style_object};
use crate::transform::props::{self, Purpose};
use crate::transform::{Context, DirectiveUse, NodeTransform, Place, Runtime, Step};
use crate::{Code, List, Span};

pub struct Elements;

impl NodeTransform for Elements {
    fn enter<'a>(&self, node: &mut Node<'a>, _: &mut Place<'_, 'a>, _: &mut Context<'a>) -> Step {
        Step::exit_if(node.as_element().is_some_and(|it| it.kind == ElementKind::Element))
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let Node::Element(element) = node else { return };
        let arena = context.arena;
        // Its `display` has to win over every other style.
        let is_show =
            |prop: &Prop<'_>| prop.as_directive().is_some_and(|it| it.kind == DirectiveKind::Show);
        if let Some(show) = element.props.iter().position(is_show) {
            element.props[show..].rotate_left(1);
        }
        let mut tag = StartTag {
            parts: arena.list([Part::Markup("<"), Part::Markup(element.tag)]),
            content: None,
            is_merged: element.binds_unknown_keys()
                || element.directive(DirectiveKind::Custom).is_some(),
            static_class: None,
            static_style: None,
            element,
            context,
        };
        tag.build();
        let StartTag { parts, content, .. } = tag;
        let plan = plan_of(element, arena);
        (plan.start_tag, plan.content) = (parts, content);
    }
}

struct StartTag<'t, 'a> {
    element: &'t mut Element<'a>,
    context: &'t mut Context<'a>,
    parts: List<'a, Part<'a>>,
    content: Option<Part<'a>>,
    /// The names of the attributes are not known, so one call renders them all.
    is_merged: bool,
    static_class: Option<&'a str>,
    /// The static style as an object, and which part holds it as markup.
    static_style: Option<(Expr<'a>, usize)>,
}

impl<'a> StartTag<'_, 'a> {
    fn build(&mut self) {
        if self.is_merged {
            self.merged_attributes();
        }
        for index in 0..self.element.props.len() {
            match self.element.props.get(index).copied() {
                Some(it)
                    if self.element.tag == "input"
                        && (it.sets("true-value") || it.sets("false-value")) => {}
                Some(Prop::Attribute(attribute)) => self.attribute(attribute),
                Some(Prop::Directive(directive)) => self.directive(directive),
                None => {}
            }
        }
        if let Some(class) = self.static_class
            && self.add_to_call(Helper::SsrRenderClass, Expr::String(class)).is_none()
            && let Some(index) = self.parts.iter().position(is_static_class)
        {
            self.parts.remove(index);
        }
        if let Some(scope_id) = self.context.options.active_scope_id() {
            self.parts.extend([Part::Markup(" "), Part::Markup(scope_id)]);
        }
    }

    /// The tag, where the runtime needs it to know how to spell attributes.
    fn tag_argument(&self) -> Option<Expr<'a>> {
        let Element { tag, namespace, .. } = *self.element;
        let is_svg = is_svg_tag(tag) && (namespace == Namespace::Svg || !is_html_tag(tag));
        let is_needed = tag == "textarea" || tag.contains('-') || is_svg;
        is_needed.then(|| self.context.verbatim(self.context.arena.concat(&["\"", tag, "\""])))
    }

    fn merged_attributes(&mut self) {
        bind_static_style(self.element, self.context.arena);
        let purpose = Purpose { skips_listeners: true, ..Purpose::default() };
        let props = props::build(self.element, |_| true, purpose, self.context);
        let has_directives = !props.directives.is_empty();
        let Some(mut props) = self.context.merge_server_props(props) else { return };
        self.context.helper(Helper::SsrRenderAttrs);

        let element = &*self.element;
        let has = |kind| element.valued_directive(kind).is_some();
        let takes_content = !has(DirectiveKind::Text) && !has(DirectiveKind::Html);
        let context = &mut *self.context;
        if element.tag == "textarea" {
            let written = match element.children.first() {
                Some(Node::Interpolation(_)) => None,
                Some(Node::Text(text) | Node::Comment(text)) => Some(Expr::String(text.content)),
                Some(_) => Some(Expr::Undefined),
                None => Some(Expr::String("")),
            };
            if let Some(written) = written.filter(|_| takes_content) {
                let temp = context.keep_in_temp(&mut props);
                let value = context.ternary(
                    temp.has("value", context),
                    temp.read(".value", context),
                    written,
                );
                self.content = Some(Part::Value(context.call(Helper::SsrInterpolate, [value])));
            }
        } else {
            let is_input = element.tag == "input" || context.options.is_custom(element.tag);
            let model = element.valued_directive(DirectiveKind::Model).and_then(|it| it.expression);
            let temp = model
                .filter(|_| is_input)
                .map(|model| context.add_model(&mut props, Expr::User(model)));
            // A directive may give `textContent` or `innerHTML`.
            if has_directives
                && takes_content
                && element.tag != "input"
                && element.children.is_empty()
            {
                let temp = temp.unwrap_or_else(|| context.keep_in_temp(&mut props));
                let text =
                    context.call(Helper::SsrInterpolate, [temp.read(".textContent", context)]);
                let html = temp.read(".innerHTML ?? ''", context);
                self.content = Some(Part::Value(context.ternary(
                    temp.has("textContent", context),
                    text,
                    html,
                )));
            }
        }
        let arguments = [props].into_iter().chain(self.tag_argument());
        self.parts.push(Part::Value(self.context.call(Helper::SsrRenderAttrs, arguments)));
    }

    fn attribute(&mut self, attribute: &Attribute<'a>) {
        let Attribute { name, value, span } = *attribute;
        let arena = self.context.arena;
        match (name, value) {
            ("value", Some(text)) if self.element.tag == "textarea" => {
                self.content =
                    (!text.is_empty()).then(|| Part::Markup(arena.keep(escape_html(text))));
            }
            _ if self.is_merged || matches!(name, "key" | "ref") => {}
            ("style", Some(css)) => self.style_attribute(css, span),
            _ => {
                self.static_class = value.filter(|_| name == "class").or(self.static_class);
                self.push_attribute(self.attribute_name(name), value);
            }
        }
    }

    fn push_attribute(&mut self, name: &str, value: Option<&str>) {
        let arena = self.context.arena;
        self.parts.push(Part::Markup(match value {
            Some(value) => arena.concat(&[" ", name, "=\"", &escape_html(value), "\""]),
            None => arena.concat(&[" ", name]),
        }));
    }

    /// The attribute for a name that the client would set as a DOM property.
    fn attribute_name(&self, name: &'a str) -> &'a str {
        let Element { tag, namespace, .. } = *self.element;
        let is_property = match (name, tag) {
            ("className", _) => namespace != Namespace::Svg,
            ("acceptCharset", "form")
            | ("htmlFor", "label" | "output" | "script")
            | ("httpEquiv", "meta") => namespace == Namespace::Html,
            _ => false,
        };
        let is_free = |attribute: &&str| self.element.prop(attribute).is_none();
        let attribute = attribute_of_property(name)
            .filter(|_| is_property && !self.context.options.is_custom(tag));
        attribute.filter(is_free).unwrap_or(name)
    }

    fn style_attribute(&mut self, css: &str, span: Span) {
        let object = Expr::User(style_object(css, span, self.context.arena));
        let Some(object) = self.add_to_call(Helper::SsrRenderStyle, object) else { return };
        self.static_style = Some((object, self.parts.len()));
        let mut normalized = String::new();
        for (name, value) in parse_string_style(css) {
            push_style_declaration(&mut normalized, &name, &value);
        }
        self.push_attribute("style", Some(&normalized));
    }

    /// Adds `value` to what the last call of `helper` renders, or gives it back if there is none.
    fn add_to_call(&mut self, helper: Helper, value: Expr<'a>) -> Option<Expr<'a>> {
        for part in self.parts.iter_mut().rev() {
            if let Part::Value(Expr::Call(call)) = part
                && call.helper == helper
            {
                self.context.append_to_array(&mut call.arguments[0], value);
                return None;
            }
        }
        Some(value)
    }

    fn directive(&mut self, directive: &'a Directive<'a>) {
        let is_textarea_value = self.element.tag == "textarea" && directive.binds("value");
        match (directive.kind, directive.expression) {
            (DirectiveKind::Html, Some(html)) => {
                self.content =
                    Some(Part::Value(self.context.between("(", Expr::User(html), ") ?? ''")));
            }
            (DirectiveKind::Text, Some(text)) => show_as_content(self.element, text, self.context),
            (DirectiveKind::Slot, _) => self.context.error(Code::VSlotMisplaced, directive.span),
            (kind, _) if self.is_merged || kind == DirectiveKind::On => {}
            (_, Some(value)) if is_textarea_value => {
                show_as_content(self.element, value, self.context)
            }
            _ => {
                let Some(transform) = self.context.directive_transform(directive) else { return };
                let mut props = self.context.arena.list([]);
                let element = &mut *self.element;
                let mut usage = DirectiveUse {
                    directive,
                    element,
                    runtime: Runtime::None,
                    props: &mut props,
                    markup: None,
                };
                transform.transform(&mut usage, self.context);
                self.parts.extend(usage.markup.map(Part::Value));
                props
                    .into_iter()
                    .for_each(|prop| self.bound_attribute(prop, directive.argument_span));
            }
        }
    }

    fn bound_attribute(&mut self, Property { key, value, .. }: Property<'a>, name_span: Span) {
        let attribute = match key {
            Key::Static("key" | "ref") => return,
            Key::Static("class") => {
                let class = self.context.call(Helper::SsrRenderClass, [value]);
                return self.parts.extend(quoted(" class=\"", class));
            }
            Key::Static("style") => return self.bound_style(value),
            Key::Static(name) => {
                let spelled = match attribute_of_property(name) {
                    _ if self.element.tag.contains('-') => Cow::Borrowed(name),
                    Some(attribute) => attribute.into(),
                    None => name.to_lowercase().into(),
                };
                if spelled.contains(|it: char| it.is_ascii_whitespace() || ">/=\"'".contains(it)) {
                    return self.context.error(Code::SsrUnsafeAttrName, name_span);
                }
                match &*spelled {
                    "hidden" => {
                        self.context.call(Helper::SsrRenderDynamicAttr, [Expr::String(name), value])
                    }
                    toggle if is_boolean_attr(toggle) => {
                        self.context.boolean_attribute(toggle, value)
                    }
                    _ => self.context.call(Helper::SsrRenderAttr, [Expr::String(name), value]),
                }
            }
            computed => {
                let name = self.context.code(server::Code::Key(computed));
                let arguments = [name, value].into_iter().chain(self.tag_argument());
                self.context.call(Helper::SsrRenderDynamicAttr, arguments)
            }
        };
        self.parts.push(Part::Value(attribute));
    }

    fn bound_style(&mut self, value: Expr<'a>) {
        let Some(value) = self.add_to_call(Helper::SsrRenderStyle, value) else { return };
        let (styles, replaced) = match self.static_style.take() {
            Some((object, index)) => (self.context.array([object, value]), index..index + 1),
            None => (value, self.parts.len()..self.parts.len()),
        };
        let style = self.context.call(Helper::SsrRenderStyle, [styles]);
        self.parts.splice(replaced, quoted(" style=\"", style));
    }
}

fn quoted<'a>(opening: &'a str, value: Expr<'a>) -> [Part<'a>; 3] {
    [Part::Markup(opening), Part::Value(value), Part::Markup("\"")]
}

fn is_static_class(part: &Part<'_>) -> bool {
    let Part::Markup(markup) = part else { return false };
    let is_line_break = |it| matches!(it, '\n' | '\r' | '\u{2028}' | '\u{2029}');
    markup
        .strip_prefix(" class=\"")
        .is_some_and(|rest| rest.len() > 1 && !rest.contains(is_line_break))
}

fn attribute_of_property(name: &str) -> Option<&'static str> {
    match name {
        "acceptCharset" => Some("accept-charset"),
        "className" => Some("class"),
        "htmlFor" => Some("for"),
        "httpEquiv" => Some("http-equiv"),
        _ => None,
    }
}

/// A variable that holds the merged props, so that they can be read again.
#[derive(Clone, Copy)]
struct Temp<'a>(&'a str);

impl<'a> Temp<'a> {
    fn read(self, rest: &str, context: &Context<'a>) -> Expr<'a> {
        context.verbatim(context.arena.concat(&[self.0, rest]))
    }

    fn has(self, name: &str, context: &Context<'a>) -> Expr<'a> {
        context.verbatim(context.arena.concat(&["\"", name, "\" in ", self.0]))
    }
}

impl<'a> Context<'a> {
    /// Turns `props` into an assignment to a new variable.
    fn keep_in_temp(&mut self, props: &mut Expr<'a>) -> Temp<'a> {
        let name = self.arena.concat(&["_temp", itoa::Buffer::new().format(self.temps)]);
        self.temps += 1;
        *props = self.between(self.arena.concat(&[name, " = "]), std::mem::take(props), "");
        Temp(name)
    }

    /// Adds what `v-model` sets, which depends on the `type` among the props.
    fn add_model(&mut self, props: &mut Expr<'a>, model: Expr<'a>) -> Temp<'a> {
        let temp = self.keep_in_temp(props);
        self.helper(Helper::MergeProps);
        let model_props = self.call(Helper::SsrGetDynamicModelProps, [temp.read("", self), model]);
        let merged = self.call(Helper::MergeProps, [temp.read("", self), model_props]);
        *props =
            self.code(server::Code::Call("", self.arena.list([std::mem::take(props), merged])));
        temp
    }
}
