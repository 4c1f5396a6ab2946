//! The vnode call of an element or component.

use super::directives::v_slot::plan_slots;
use super::props::{self, Purpose};
use super::text::bare_text;
use super::{Content, Context, NodeTransform, Place, Step, component};
use crate::Code;
use crate::ast::{Element, ElementKind, Node};
use crate::ir::{ConstantType, Expr, Helper, PatchFlags, SlotFlag, Tag, VNodeCall};

pub(super) struct Elements;

impl NodeTransform for Elements {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        Step::exit_if(match node {
            Node::Element(_) => true,
            Node::Group(_) => false,
            // A plugin may yet turn it into an element.
            _ => !context.options.node_transforms.is_empty(),
        })
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        if let Node::Element(element) = node
            && matches!(element.kind, ElementKind::Element | ElementKind::Component)
        {
            element.codegen = Some(Expr::VNode(vnode_call(element, context)));
        }
    }
}

/// These elements are blocks so that the namespace is right for the nodes that they collect.
pub(super) fn starts_namespace(tag: &str) -> bool {
    matches!(tag, "svg" | "foreignObject" | "math")
}

fn vnode_call<'a>(element: &mut Element<'a>, context: &mut Context<'a>) -> &'a mut VNodeCall<'a> {
    let is_component = element.kind == ElementKind::Component;
    let tag = match is_component {
        true => Tag::Component(component::resolve(element, context)),
        false => Tag::Element(element.tag),
    };
    let (built_in, is_dynamic) = match &tag {
        Tag::Component(Expr::Helper(helper)) => (Some(*helper), false),
        Tag::Component(component) => (None, component::is_dynamic(component)),
        _ => (None, false),
    };
    let purpose =
        Purpose { is_component, is_dynamic_component: is_dynamic, skips_listeners: false };
    let props = props::build(element, |_| true, purpose, context);
    let arena = context.arena;
    let directives = arena
        .slice_of(props.directives.iter().map(|&it| component::runtime_directive(it, context)));

    let mut flags = props.flags;
    let children = children(element, built_in, &mut flags, context);
    let keeps_alive = built_in == Some(Helper::KeepAlive) && !element.children.is_empty();
    let analysis = &mut element.analysis;
    analysis.needs_block = props.needs_block || (!is_component && starts_namespace(element.tag));
    analysis.needs_patch = props.needs_patch && (flags - PatchFlags::NEED_HYDRATION).is_empty();
    let is_block = analysis.needs_block
        || props.has_bound_key
        || is_dynamic
        || keeps_alive
        || matches!(built_in, Some(Helper::Teleport | Helper::Suspense));

    context.import_creator(is_block, is_component);
    if !directives.is_empty() {
        context.helper(Helper::WithDirectives);
    }
    context.arena.alloc(VNodeCall {
        tag,
        props: props.expression,
        children,
        patch_flag: flags.into(),
        dynamic_props: (!props.dynamic_names.is_empty())
            .then_some(Expr::PropNames(props.dynamic_names)),
        directives,
        is_block,
        disable_tracking: false,
        span: element.span,
    })
}

/// Decides the form of the children, and gives them at once if they are text.
fn children<'a>(
    element: &mut Element<'a>,
    built_in: Option<Helper>,
    flags: &mut PatchFlags,
    context: &mut Context<'a>,
) -> Option<Expr<'a>> {
    let [first, rest @ ..] = &*element.children else { return None };
    element.analysis.content = match built_in {
        Some(Helper::Teleport) => Content::Array,
        Some(Helper::KeepAlive) => {
            *flags |= PatchFlags::DYNAMIC_SLOTS;
            if let Some(last) = rest.last().filter(|_| context.options.development) {
                context.error(Code::KeepAliveInvalidChildren, first.span().to(last.span()));
            }
            Content::Array
        }
        _ if element.kind == ElementKind::Component => {
            let plan = plan_slots(element, context, &mut |_, _, _| {});
            flags.set(PatchFlags::DYNAMIC_SLOTS, plan.flag == SlotFlag::Dynamic);
            Content::Slots(plan)
        }
        _ => match bare_text(first, context.arena).filter(|_| rest.is_empty()) {
            Some(text) => {
                flags.set(PatchFlags::TEXT, text.constant_type() == ConstantType::NotConstant);
                return Some(text);
            }
            None => Content::Array,
        },
    };
    None
}
