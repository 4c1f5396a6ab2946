//! Builds nodes from HTML with html5ever, for `v-html` and for stringified static content.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use html5ever::interface::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::tendril::{StrTendril, TendrilSink};
use html5ever::tree_builder::TreeBuilderOpts;
use html5ever::{Attribute, ExpandedName, ParseOpts, QualName, local_name, ns};
use rustc_hash::FxHashMap;

use super::{Dom, NodeKind};
use crate::{Eval, Failure, Namespace, NodeId, limits};

/// The limits are checked after each piece of this many bytes.
const PIECE: usize = 4096;

impl<'a> Dom<'a> {
    pub(super) fn set_inner_html(&mut self, element: NodeId, html: &str) -> Eval<()> {
        let parsed = self.parse(html, self.tag(element), self.namespace(element))?;
        let holder = self.content(element);
        self.remove_children(holder);
        self.move_children(parsed, holder, None);
        Ok(())
    }

    /// Vue parses static content in a `<template>`, where table rows need no table.
    pub(super) fn insert_parsed(
        &mut self,
        html: &str,
        namespace: Namespace,
        parent: NodeId,
        anchor: Option<NodeId>,
    ) -> Eval<()> {
        let wrapped = match namespace {
            Namespace::Html => Cow::Borrowed(html),
            Namespace::Svg => format!("<svg>{html}</svg>").into(),
            Namespace::MathMl => format!("<math>{html}</math>").into(),
        };
        let parsed = self.parse(&wrapped, "template", Namespace::Html)?;
        if let Some(wrapper) = self.first_child(parsed).filter(|_| namespace != Namespace::Html) {
            self.move_children(wrapper, parsed, None);
            self.detach(wrapper);
        }
        self.move_children(parsed, parent, anchor);
        Ok(())
    }

    /// Returns a node whose children are `html`, parsed as the content of an element.
    fn parse(&mut self, html: &str, tag: &str, namespace: Namespace) -> Eval<NodeId> {
        let namespace = match namespace {
            Namespace::Html => ns!(html),
            Namespace::Svg => ns!(svg),
            Namespace::MathMl => ns!(mathml),
        };
        let document = self.add_fragment();
        let sink = Sink {
            dom: RefCell::new(self),
            document,
            texts: RefCell::default(),
            last_parent: Cell::new(document),
        };
        let tree_builder =
            TreeBuilderOpts { scripting_enabled: false, ..TreeBuilderOpts::default() };
        let mut options = ParseOpts { tree_builder, ..ParseOpts::default() };
        options.tokenizer.discard_bom = false;
        let context = QualName::new(None, namespace, tag.into());
        let mut parser = html5ever::parse_fragment(sink, options, context, Vec::new(), false);
        let mut rest = html;
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE));
            parser.process(piece.into());
            parser.tokenizer.sink.sink.check_limits()?;
        }
        parser.finish();
        Ok(self.first_child(document).unwrap_or(document))
    }
}

struct Sink<'d, 'a> {
    dom: RefCell<&'d mut Dom<'a>>,
    document: NodeId,
    /// Text comes in pieces, and goes to the arena once it is whole.
    texts: RefCell<FxHashMap<NodeId, String>>,
    last_parent: Cell<NodeId>,
}

#[derive(Clone)]
struct Handle {
    node: NodeId,
    name: QualName,
    holds_html_in_math: bool,
}

impl Handle {
    fn unnamed(node: NodeId) -> Self {
        Self { node, name: QualName::new(None, ns!(), local_name!("")), holds_html_in_math: false }
    }
}

impl Sink<'_, '_> {
    /// The parser's time grows with the square of the depth.
    fn check_limits(&self) -> Eval<()> {
        let dom = self.dom.borrow();
        if dom.ancestry(self.last_parent.get()).nth(limits::HTML_DEPTH).is_some() {
            return Err(Failure::limit(limits::HTML_DEPTH, "nested elements in a string of HTML"));
        }
        dom.check_node_count()
    }

    fn insert(&self, child: NodeOrText<Handle>, parent: NodeId, anchor: Option<NodeId>) {
        let mut dom = self.dom.borrow_mut();
        self.last_parent.set(parent);
        match child {
            NodeOrText::AppendNode(child) => {
                dom.detach(child.node);
                dom.attach(child.node, parent, anchor);
            }
            NodeOrText::AppendText(text) => {
                let before =
                    anchor.map_or(dom.node(parent).last_child, |anchor| dom.node(anchor).previous);
                let node = before
                    .filter(|&node| matches!(dom.kind(node), NodeKind::Text(_)))
                    .unwrap_or_else(|| {
                        let node = dom.create_text("");
                        dom.link(node, parent, anchor);
                        node
                    });
                self.texts.borrow_mut().entry(node).or_default().push_str(&text);
            }
        }
    }
}

impl TreeSink for Sink<'_, '_> {
    type Handle = Handle;
    type Output = ();
    type ElemName<'n>
        = ExpandedName<'n>
    where
        Self: 'n;

    fn finish(self) {
        let dom = self.dom.into_inner();
        for (node, text) in self.texts.into_inner() {
            dom.set_text(node, dom.arena.alloc_str(&text));
        }
    }

    fn get_document(&self) -> Handle {
        Handle::unnamed(self.document)
    }

    fn elem_name<'n>(&'n self, element: &'n Handle) -> ExpandedName<'n> {
        element.name.expanded()
    }

    fn create_element(
        &self,
        name: QualName,
        attributes: Vec<Attribute>,
        flags: ElementFlags,
    ) -> Handle {
        let mut dom = self.dom.borrow_mut();
        let arena = dom.arena;
        let namespace = match name.ns {
            ns!(svg) => Namespace::Svg,
            ns!(mathml) => Namespace::MathMl,
            _ => Namespace::Html,
        };
        let node = dom.add_element(arena.alloc_str(&name.local), namespace);
        for Attribute { name, value } in attributes {
            let name = match name.prefix.filter(|prefix| !prefix.is_empty()) {
                Some(prefix) => arena.alloc_str(&format!("{}:{}", &*prefix, &*name.local)),
                None => arena.alloc_str(&name.local),
            };
            dom.set_attribute(node, &*name, arena.alloc_str(&value));
        }
        Handle { node, name, holds_html_in_math: flags.mathml_annotation_xml_integration_point }
    }

    fn create_comment(&self, text: StrTendril) -> Handle {
        let mut dom = self.dom.borrow_mut();
        let text = dom.arena.alloc_str(&text);
        Handle::unnamed(dom.create_comment(text))
    }

    fn create_pi(&self, _: StrTendril, data: StrTendril) -> Handle {
        self.create_comment(data)
    }

    fn append(&self, parent: &Handle, child: NodeOrText<Handle>) {
        self.insert(child, parent.node, None);
    }

    fn append_before_sibling(&self, sibling: &Handle, child: NodeOrText<Handle>) {
        let parent = self.dom.borrow().parent_node(sibling.node);
        if let Some(parent) = parent {
            self.insert(child, parent, Some(sibling.node));
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &Handle,
        previous: &Handle,
        child: NodeOrText<Handle>,
    ) {
        let has_parent = self.dom.borrow().parent_node(element.node).is_some();
        if has_parent {
            self.append_before_sibling(element, child)
        } else {
            self.append(previous, child)
        }
    }

    fn get_template_contents(&self, template: &Handle) -> Handle {
        Handle::unnamed(self.dom.borrow_mut().content(template.node))
    }

    fn same_node(&self, a: &Handle, b: &Handle) -> bool {
        a.node == b.node
    }

    fn remove_from_parent(&self, target: &Handle) {
        self.dom.borrow_mut().detach(target.node);
    }

    fn reparent_children(&self, from: &Handle, to: &Handle) {
        self.dom.borrow_mut().move_children(from.node, to.node, None);
    }

    fn is_mathml_annotation_xml_integration_point(&self, element: &Handle) -> bool {
        element.holds_html_in_math
    }

    fn allow_declarative_shadow_roots(&self, _: &Handle) -> bool {
        false
    }

    // These concern the document, of which a fragment keeps nothing.
    fn parse_error(&self, _: Cow<'static, str>) {}
    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}
    fn set_quirks_mode(&self, _: QuirksMode) {}
    fn add_attrs_if_missing(&self, _: &Handle, _: Vec<Attribute>) {}
}
