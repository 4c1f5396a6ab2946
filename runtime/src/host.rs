//! The narrow interface through which the renderer reaches a DOM.

use std::num::NonZeroU32;

use crate::Eval;
use crate::js::{Key, Object, Value, Vm};
use crate::vnode::DirectiveBinding;

/// For how many nodes a page makes room at its start.
pub(crate) const FIRST_NODES: usize = 64;

/// A DOM node. A host numbers its nodes densely, in the order of their creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(NonZeroU32);

impl NodeId {
    /// The node that was created `index`th, from 0.
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// The inverse of [`NodeId::new`].
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// The namespace of an element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Namespace {
    /// HTML.
    #[default]
    Html,
    /// SVG.
    Svg,
    /// MathML.
    MathMl,
}

/// The moments at which a directive is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "these are the hooks of Vue's directives")]
pub enum DirectiveHook {
    Created,
    BeforeMount,
    Mounted,
    BeforeUpdate,
    Updated,
    BeforeUnmount,
    Unmounted,
}

/// What a directive reads of its element's vnode.
#[derive(Clone, Copy)]
pub struct DirectiveTarget<'a> {
    /// Its props.
    pub props: Option<&'a Object<'a>>,
    /// Whether it is the child of a Transition or a TransitionGroup.
    pub has_transition: bool,
}

/// What Vue's `nodeOps`, `patchProp` and DOM directives do.
pub trait Host<'a> {
    /// Creates an element. Some `props` matter from the start, such as `is` and a select's `multiple`.
    fn create_element(
        &mut self,
        vm: &Vm<'a>,
        tag: &'a str,
        namespace: Namespace,
        props: Option<&'a Object<'a>>,
    ) -> Eval<NodeId>;

    /// Creates a text node.
    fn create_text(&mut self, text: &'a str) -> NodeId;

    /// Creates a comment.
    fn create_comment(&mut self, text: &'a str) -> NodeId;

    /// Moves `child` into `parent`, before `anchor` or last. Throws where `insertBefore` does.
    fn insert(&mut self, child: NodeId, parent: NodeId, anchor: Option<NodeId>) -> Eval<()>;

    /// Takes `child` out of its parent, if it has one.
    fn remove(&mut self, child: NodeId);

    /// Sets `nodeValue`.
    fn set_text(&mut self, node: NodeId, text: &'a str);

    /// Sets `textContent`.
    fn set_element_text(&mut self, element: NodeId, text: &'a str);

    /// Reads `parentNode`.
    fn parent_node(&self, node: NodeId) -> Option<NodeId>;

    /// Reads `nextSibling`.
    fn next_sibling(&self, node: NodeId) -> Option<NodeId>;

    /// The namespace of an element.
    fn namespace(&self, element: NodeId) -> Namespace;

    /// How many nodes have been created.
    fn node_count(&self) -> usize;

    /// Finds the first element of the document that matches.
    fn query_selector(&self, selector: &str) -> Eval<Option<NodeId>>;

    /// Inserts parsed `html`, or a copy of the range that an earlier insertion gave if that is still whole.
    /// Returns the first and the last node.
    fn insert_static_content(
        &mut self,
        html: &'a str,
        parent: NodeId,
        anchor: Option<NodeId>,
        namespace: Namespace,
        earlier: (Option<NodeId>, Option<NodeId>),
    ) -> Eval<(Option<NodeId>, Option<NodeId>)>;

    /// Changes one class, style, listener, property or attribute.
    fn patch_prop(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        key: &'a Key<'a>,
        previous: Value<'a>,
        next: Value<'a>,
        namespace: Namespace,
    ) -> Eval<()>;

    /// Runs a hook that `v-show` or `v-model` has.
    fn run_directive(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        hook: DirectiveHook,
        binding: &DirectiveBinding<'a>,
        target: DirectiveTarget<'a>,
    ) -> Eval<()>;
}
