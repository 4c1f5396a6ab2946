//! Warns of elements that an HTML parser would not leave where they are.

use crate::ast::{ElementKind, Node};
use crate::transform::{Context, NodeTransform, Place, Step};
use crate::{Code, Diagnostic};

pub struct ValidateNesting;

impl NodeTransform for ValidateNesting {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        if context.options.development
            && let (Some(parent), Some(child)) = (place.parent.as_element(), node.as_element())
            && (parent.kind, child.kind) == (ElementKind::Element, ElementKind::Element)
            && !can_hold(parent.tag, child.tag)
        {
            let detail = format_args!("`<{}>` directly inside `<{}>`", child.tag, parent.tag);
            context
                .report(Diagnostic::new(Code::InvalidHtmlNesting, child.span).with_detail(detail));
        }
        Step::Continue
    }
}

fn can_hold(parent: &str, child: &str) -> bool {
    match (parent, child) {
        ("template", _) => true,
        // Parents that take only certain children.
        ("head", _) => belongs_in_head(child),
        ("select", _) => matches!(child, "optgroup" | "option" | "hr"),
        ("optgroup", _) => child == "option",
        ("table", _) => is_table_part(child),
        ("tbody" | "thead" | "tfoot", _) => child == "tr",
        ("tr", _) => matches!(child, "td" | "th"),
        ("colgroup", _) => child == "col",
        ("script" | "style" | "title" | "textarea" | "iframe" | "option", _) => false,
        // Children that need certain parents, other than those above.
        (_, "html" | "tr" | "td" | "th" | "col") => false,
        _ if is_table_part(child) => false,
        (_, "head" | "body") => parent == "html",
        (_, "dd" | "dt") => matches!(parent, "dl" | "div"),
        (_, "figcaption") => parent == "figure",
        (_, "summary") => parent == "details",
        (_, "area") => parent == "map",
        // Children that end their parent.
        ("p", _) => !is_heading(child) && !ends_paragraph(child),
        ("svg", _) => !is_heading(child) && !ends_svg(child),
        ("a" | "button" | "form" | "li", _) => parent != child,
        _ => !(is_heading(parent) && is_heading(child)),
    }
}

word_set! {
    fn is_heading: "h1" "h2" "h3" "h4" "h5" "h6"
}

word_set! {
    fn is_table_part: "caption" "colgroup" "tbody" "tfoot" "thead"
}

word_set! {
    fn belongs_in_head:
    "base" "basefront" "bgsound" "link" "meta" "noframes" "noscript" "script" "style" "template"
    "title"
}

word_set! {
    fn ends_paragraph:
    "address" "article" "aside" "blockquote" "center" "details" "dialog" "dir" "div" "dl" "fieldset"
    "figure" "footer" "form" "header" "hgroup" "hr" "li" "main" "menu" "nav" "ol" "p" "pre"
    "section" "table" "ul"
}

word_set! {
    fn ends_svg:
    "b" "blockquote" "br" "code" "div" "dl" "em" "embed" "hr" "i" "img" "li" "menu" "meta" "ol" "p"
    "pre" "ruby" "s" "small" "span" "strong" "sub" "sup" "table" "u" "ul" "var"
}
