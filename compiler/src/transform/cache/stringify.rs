//! Turns long runs of static siblings into one string of HTML, which a browser mounts faster.

use super::evaluate::{Value, evaluate};
use super::is_marked;
use crate::ast::{Directive, DirectiveKind, Element, Namespace, Node, Prop, Rendered};
use crate::ir::{ConstantType, Expr, Helper, StaticVNode};
use crate::limits::with_stack;
use crate::shared::{
    escape_html, is_boolean_attr, is_known_html_attr, is_known_math_ml_attr, is_known_svg_attr,
    is_void_tag,
};
use crate::transform::{Context, link};
use crate::{List, Span};

/// How much is in a run. It pays from either threshold on.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    elements_with_props: usize,
}

impl Size {
    const fn is_worth_it(self) -> bool {
        self.nodes >= 20 || self.elements_with_props >= 5
    }
}

/// Replaces each long enough run of cached `children`.
pub(super) fn replace_runs<'a>(children: &mut List<'a, Node<'a>>, context: &mut Context<'a>) {
    let (mut read, mut kept) = (0, 0);
    while read < children.len() {
        let mut size = Size::default();
        let length = children[read..]
            .iter()
            .take_while(|child| add_to_run(child, &mut size, context))
            .count();
        let run = read..read + length.max(1);
        read = run.end;
        let rendered =
            size.is_worth_it().then(|| render(&mut children[run.clone()], context)).flatten();
        let remaining = match rendered {
            Some(rendered) => {
                children[run.start] = rendered;
                run.start..run.start + 1
            }
            None => run,
        };
        for index in remaining {
            children.swap(kept, index);
            kept += 1;
        }
    }
    children.truncate(kept);
}

/// Counts `node` in, if it can be part of a run.
fn add_to_run<'a>(node: &Node<'a>, size: &mut Size, context: &Context<'a>) -> bool {
    // An HTML parser drops these outside a table.
    let is_table_part = |tag| {
        matches!(
            tag,
            "caption" | "thead" | "tr" | "th" | "tbody" | "td" | "tfoot" | "colgroup" | "col"
        )
    };
    let mut grown = *size;
    let fits = is_marked(node)
        && !matches!(node, Node::Rendered(_))
        && !node
            .as_element()
            .is_some_and(|it| is_table_part(it.tag) || it.directive(DirectiveKind::Once).is_some())
        && measure(node, &mut grown, context);
    if fits {
        *size = grown;
    }
    fits
}

fn measure<'a>(node: &Node<'a>, size: &mut Size, context: &Context<'a>) -> bool {
    size.nodes += 1;
    let Node::Element(element) = node else { return true };
    size.elements_with_props += usize::from(!element.props.is_empty());
    element.props.iter().all(|&prop| is_plain_markup(prop, element, context))
        && with_stack(|| element.children.iter().all(|child| measure(child, size, context)))
}

/// Whether the prop means the same in HTML as it does when the renderer sets it.
fn is_plain_markup<'a>(prop: Prop<'a>, element: &Element<'a>, context: &Context<'a>) -> bool {
    let is_known = |name: &str| {
        name.starts_with("data-")
            || name.starts_with("aria-")
            || match element.namespace {
                Namespace::Html => is_known_html_attr(name),
                Namespace::Svg => is_known_svg_attr(name),
                Namespace::MathMl => is_known_math_ml_attr(name),
            }
    };
    let binding = match prop {
        Prop::Attribute(attribute) => return is_known(attribute.name),
        Prop::Directive(directive) if directive.kind == DirectiveKind::Bind => directive,
        Prop::Directive(_) => return true,
    };
    let Some(name) = binding.static_argument() else { return false };
    let is_option_value =
        name == "value" && element.tag == "option" && element.namespace == Namespace::Html;
    is_known(name)
        && binding
            .expression
            .is_some_and(|it| !it.is_compound() && it.constant_type() == ConstantType::CanStringify)
        && !is_option_value
        && !(is_toggle(name) && context.options.is_custom(element.tag))
}

fn is_toggle(name: &str) -> bool {
    is_boolean_attr(name) || name == "hidden"
}

/// The static vnode for `run`, unless one of its constants is beyond the evaluator.
fn render<'a>(run: &mut [Node<'a>], context: &mut Context<'a>) -> Option<Node<'a>> {
    let mut writer = Writer {
        html: String::new(),
        urls: Vec::new(),
        scope_id: context.options.active_scope_id(),
    };
    writer.nodes(run)?;
    context.helper(Helper::CreateStaticVNode);
    let arena = context.arena;
    let span = run.first()?.span().to(run.last()?.span());
    let (html, urls) = (arena.keep(writer.html.into()), arena.slice(&writer.urls));
    let (count, kept) = (run.len() as u32, if context.options.exact { 0 } else { run.len() });
    let vnodes = arena.list(run[..kept].iter_mut().map(|node| link::node(node, context)));
    let vnode = StaticVNode { html, urls, vnodes, count, span };
    Some(Node::Rendered(arena.alloc(Rendered { codegen: Expr::Static(arena.alloc(vnode)), span })))
}

struct Writer<'o> {
    html: String,
    urls: Vec<Span>,
    scope_id: Option<&'o str>,
}

impl Writer<'_> {
    fn nodes(&mut self, nodes: &[Node<'_>]) -> Option<()> {
        for node in nodes {
            match node {
                Node::Element(element) => with_stack(|| self.element(element))?,
                Node::Text(text) => self.html += &escape_html(text.content),
                Node::Comment(comment) => {
                    self.html.extend(["<!--", &escape_html(comment.content), "-->"])
                }
                Node::Interpolation(it) => {
                    self.html += &escape_html(&evaluate(it.expression)?.to_display_string())
                }
                Node::TextRun(run) => self.nodes(run.parts)?,
                _ => {}
            }
        }
        Some(())
    }

    fn element(&mut self, element: &Element<'_>) -> Option<()> {
        self.html.extend(["<", element.tag]);
        let mut content = None;
        for prop in &element.props {
            match prop {
                Prop::Attribute(attribute) => self.attribute(attribute.name, attribute.value),
                Prop::Directive(directive) => {
                    let value = || evaluate(directive.expression?);
                    match directive.kind {
                        DirectiveKind::Bind => self.binding(directive)?,
                        DirectiveKind::Html => content = Some(value()?.or_empty_string()),
                        DirectiveKind::Text => {
                            content = Some(escape_html(&value()?.to_display_string()).into_owned())
                        }
                        _ => {}
                    }
                }
            }
        }
        if let Some(scope_id) = self.scope_id {
            self.attribute(scope_id, None);
        }
        self.html.push('>');
        match content {
            Some(content) => self.html += &content,
            None => self.nodes(&element.children)?,
        }
        if !is_void_tag(element.tag) {
            self.html.extend(["</", element.tag, ">"]);
        }
        Some(())
    }

    fn attribute(&mut self, name: &str, value: Option<&str>) {
        self.html.extend([" ", name]);
        if let Some(value) = value {
            self.html.extend(["=\"", &escape_html(value), "\""]);
        }
    }

    fn binding(&mut self, directive: &Directive<'_>) -> Option<()> {
        let (name, code) = (directive.static_argument()?, directive.expression?);
        // No constant of the author's starts like the name of an import or a hoist.
        if code.text.starts_with('_') {
            self.html.extend([" ", name, "=\""]);
            self.urls.push(Span::new(self.html.len(), self.html.len() + code.text.len()));
            self.html.extend([code.text, "\""]);
            return Some(());
        }
        let value = evaluate(code)?;
        let is_off = is_toggle(name) && !value.is_truthy() && !matches!(value, Value::String(_));
        if !value.is_nullish() && !is_off {
            let text = match name {
                "class" => value.to_class(),
                "style" => value.to_style(),
                _ => value.to_string(),
            };
            self.attribute(name, Some(&text));
        }
        Some(())
    }
}
