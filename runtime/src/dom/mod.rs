//! An in-memory DOM, with what Vue's `runtime-dom` does to one.
//!
//! Where jsdom 26 and browsers differ it follows jsdom, which the conformance tools can run, with two exceptions:
//! CSS declarations stay as they are written, and MathML elements have a style.

mod attributes;
mod controls;
mod css;
mod css_value;
mod events;
mod input_value;
mod node_id;
mod observe;
mod parse;
mod patch_prop;
mod properties;
mod property_table;
mod selector;
mod serialize;
mod style;
mod tree;
mod v_model;
mod v_show;

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::{FxHashMap, FxHashSet};

use self::controls::{Control, ControlState};
pub use self::events::event_type;
pub use self::node_id::{Namespace, NodeId};
pub use self::observe::Observed;
use crate::js::{Key, Object, Value, Vm};
use crate::program::Helper;
use crate::vnode::DirectiveBinding;
use crate::{DirectiveHook, Eval, VNode};

const CONTAINERS: [&str; 3] = ["#app", "#a", "#b"];

/// A document: a body that holds the app's container and the Teleport targets.
pub struct Dom<'a> {
    arena: &'a Bump,
    nodes: Vec<Node<'a>>,
    /// The app's container and the targets are this many nodes after the body.
    container_count: usize,
    /// Every `id` that an element other than a container has had.
    ids: FxHashSet<&'a str>,
    /// The radio buttons that are checked, by name, and perhaps some that no longer are.
    checked_radios: RefCell<FxHashMap<&'a str, Vec<NodeId>>>,
    /// The radio buttons and options that another has switched off in this step.
    overruled: RefCell<Vec<NodeId>>,
    /// Until there is a select or a radio button, no insertion needs to look at its surroundings.
    has_groups: bool,
    focused: Option<NodeId>,
}

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind<'a> {
    /// An element.
    Element {
        /// Its name, in lower case if it is HTML.
        tag: &'a str,
        /// Its namespace.
        namespace: Namespace,
    },
    /// Text.
    Text(&'a str),
    /// A comment.
    Comment(&'a str),
}

struct Node<'a> {
    kind: NodeKind<'a>,
    control: Control,
    parent: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    previous: Option<NodeId>,
    next: Option<NodeId>,
    /// Every value is a string.
    attributes: Option<&'a Object<'a>>,
    extras: Option<&'a Extras<'a>>,
}

/// The parts of an element that most elements lack.
#[derive(Default)]
struct Extras<'a> {
    /// Handlers by the key of their prop, such as `onClickOnce`.
    listeners: Object<'a>,
    /// Properties that no attribute reflects, Vue's `_value` among them.
    fields: Object<'a>,
    control: ControlState<'a>,
    shown: Cell<Option<v_show::Shown<'a>>>,
    /// The holder of a `<template>`'s content.
    content: Cell<Option<NodeId>>,
}

impl<'a> Dom<'a> {
    /// A document with `#app`, `#a`, `#b`, and one more `div` for each `#id` or `.class` in `extra_targets`.
    pub fn new(arena: &'a Bump, extra_targets: &[&'a str]) -> Self {
        let nodes = Vec::with_capacity(64);
        let mut dom = Self {
            arena,
            nodes,
            container_count: 0,
            ids: FxHashSet::default(),
            checked_radios: RefCell::default(),
            overruled: RefCell::default(),
            has_groups: false,
            focused: None,
        };
        let body = dom.add_element("body", Namespace::Html);
        let mut seen = FxHashSet::default();
        let is_new = |&target: &&'a str| !CONTAINERS.contains(&target) && seen.insert(target);
        for target in CONTAINERS.into_iter().chain(extra_targets.iter().copied().filter(is_new)) {
            let (key, value) = match target.strip_prefix('#') {
                Some(id) => (Key::ID, id),
                None => (Key::CLASS, target.trim_start_matches('.')),
            };
            let container = dom.add_element("div", Namespace::Html);
            let attributes = [(key, Value::String(arena.alloc(value)))];
            dom.node_mut(container).attributes = Some(Object::from_entries(arena, attributes));
            dom.link(container, body, None);
            dom.container_count += 1;
        }
        dom
    }

    /// The root of the document.
    pub fn body(&self) -> NodeId {
        NodeId::new(0)
    }

    /// The element that the app is mounted in.
    pub fn app(&self) -> NodeId {
        NodeId::new(1)
    }

    /// What `node` is.
    pub fn kind(&self, node: NodeId) -> NodeKind<'a> {
        self.node(node).kind
    }

    /// Reads `firstChild`.
    pub fn first_child(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).first_child
    }

    /// The app's container, then the Teleport targets.
    fn containers(&self) -> impl Iterator<Item = NodeId> + use<> {
        (1..=self.container_count).map(NodeId::new)
    }

    fn node(&self, node: NodeId) -> &Node<'a> {
        &self.nodes[node.index()]
    }

    fn node_mut(&mut self, node: NodeId) -> &mut Node<'a> {
        &mut self.nodes[node.index()]
    }

    /// The name of an element. Other nodes have an empty one.
    pub fn tag(&self, node: NodeId) -> &'a str {
        if let NodeKind::Element { tag, .. } = self.kind(node) { tag } else { "" }
    }

    fn is_html(&self, node: NodeId, name: &str) -> bool {
        self.kind(node) == NodeKind::Element { tag: name, namespace: Namespace::Html }
    }

    fn extras(&mut self, element: NodeId) -> &'a Extras<'a> {
        let arena = self.arena;
        self.node_mut(element).extras.get_or_insert_with(|| arena.alloc_with(Extras::default))
    }

    fn add(&mut self, kind: NodeKind<'a>, control: Control) -> NodeId {
        self.nodes.push(Node {
            kind,
            control,
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
            attributes: None,
            extras: None,
        });
        NodeId::new(self.nodes.len() - 1)
    }

    fn add_element(&mut self, tag: &'a str, namespace: Namespace) -> NodeId {
        let control = Control::of(tag, namespace);
        self.has_groups |= control == Control::Select;
        self.add(NodeKind::Element { tag, namespace }, control)
    }
}

/// Vue's `nodeOps`, and the hooks of its DOM directives.
impl<'a> Dom<'a> {
    pub(crate) fn create_element(
        &mut self,
        vm: &Vm<'a>,
        tag: &'a str,
        namespace: Namespace,
        props: Option<&'a Object<'a>>,
    ) -> Eval<NodeId> {
        let element = self.add_element(self.valid_name(tag, namespace)?, namespace);
        let Some(props) = props else { return Ok(element) };
        // Options are mounted before props are set, and a single select would choose one of them.
        if tag == "select" && !props.get("multiple").is_nullish() {
            self.set_attribute(element, "multiple", vm.to_string(props.get("multiple"))?);
        }
        Ok(element)
    }

    pub(crate) fn create_text(&mut self, text: &'a str) -> NodeId {
        self.add(NodeKind::Text(text), Control::None)
    }

    pub(crate) fn create_comment(&mut self, text: &'a str) -> NodeId {
        self.add(NodeKind::Comment(text), Control::None)
    }

    /// Moves `child` into `parent`, before `anchor` or last. Throws where `insertBefore` does.
    pub(crate) fn insert(
        &mut self,
        child: NodeId,
        parent: NodeId,
        anchor: Option<NodeId>,
    ) -> Eval<()> {
        self.check_insertion(Some(child), parent, anchor)?;
        let anchor = if anchor == Some(child) { self.next_sibling(child) } else { anchor };
        self.detach(child);
        self.attach(child, parent, anchor);
        Ok(())
    }

    pub(crate) fn remove(&mut self, child: NodeId) {
        self.detach(child);
    }

    pub(crate) fn set_text(&mut self, node: NodeId, text: &'a str) {
        if let NodeKind::Text(data) | NodeKind::Comment(data) = &mut self.node_mut(node).kind {
            *data = text;
        }
    }

    pub(crate) fn set_element_text(&mut self, element: NodeId, text: &'a str) {
        if !matches!(self.kind(element), NodeKind::Element { .. }) {
            return self.set_text(element, text);
        }
        self.remove_children(element);
        if !text.is_empty() {
            let child = self.create_text(text);
            self.link(child, element, None);
        }
    }

    /// Reads `parentNode`.
    pub fn parent_node(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).parent
    }

    /// Reads `nextSibling`.
    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.node(node).next
    }

    pub(crate) fn namespace(&self, element: NodeId) -> Namespace {
        if let NodeKind::Element { namespace, .. } = self.kind(element) {
            namespace
        } else {
            Namespace::Html
        }
    }

    /// How many nodes have been created.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Inserts parsed `html`, or a copy of the range that an `earlier` insertion gave if that is still whole.
    /// Returns the first and the last node.
    pub(crate) fn insert_static_content(
        &mut self,
        html: &'a str,
        parent: NodeId,
        anchor: Option<NodeId>,
        namespace: Namespace,
        earlier: (Option<NodeId>, Option<NodeId>),
    ) -> Eval<(Option<NodeId>, Option<NodeId>)> {
        let last = |dom: &Self| {
            anchor.map_or(dom.node(parent).last_child, |anchor| dom.node(anchor).previous)
        };
        self.check_insertion(None, parent, anchor)?;
        let before = last(self);
        match earlier {
            (Some(start), end) if end == Some(start) || self.next_sibling(start).is_some() => {
                self.insert_copies(start, end, parent, anchor)?;
            }
            _ => self.insert_parsed(html, namespace, parent, anchor)?,
        }
        Ok((
            before.map_or(self.first_child(parent), |before| self.next_sibling(before)),
            last(self),
        ))
    }

    pub(crate) fn run_directive(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        hook: DirectiveHook,
        binding: &DirectiveBinding<'a>,
        vnode: &VNode<'a>,
    ) -> Eval<()> {
        match binding.dir {
            Value::Symbol(Helper::VShow) => self.v_show(vm, element, hook, binding, vnode),
            Value::Symbol(&model) => self.v_model(vm, element, model, hook, binding, vnode.props()),
            _ => Ok(()),
        }
    }
}
