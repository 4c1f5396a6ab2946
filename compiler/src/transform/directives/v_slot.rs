//! `v-slot`: which children of a component make which slot, and how stable the slots are.

use crate::ast::{Argument, Directive, DirectiveKind, Element, ElementKind, Node, Prop};
use crate::expression::Expression;
use crate::ir::{Branch, Conditional, Expr, Helper, Key, RenderList, Slot, SlotFlag, Slots};
use crate::limits::with_stack;
use crate::names::NameMap;
use crate::transform::{Context, NodeTransform, Place, Step};
use crate::{Code, List, Optimizations};

/// Puts a slot's props in scope for its content.
pub struct SlotScope;

fn slot_params<'a>(node: &Node<'a>) -> Option<&'a Expression<'a>> {
    let element = node.as_element()?;
    matches!(element.kind, ElementKind::Component | ElementKind::Template).then_some(())?;
    element.valued_directive(DirectiveKind::Slot)?.expression
}

impl NodeTransform for SlotScope {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(params) = slot_params(node) else { return Step::Continue };
        context.enter_scope(&[Some(params)]);
        context.slot_depth += 1;
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        context.leave_scope(&[slot_params(node)]);
        context.slot_depth -= 1;
    }
}

/// Puts the aliases of `<template v-for v-slot>` in scope for the slot's name, props and content.
pub struct SlotLoopScope;

impl NodeTransform for SlotLoopScope {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        _: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let Some(element) = node.as_element_mut().filter(|it| it.is_slot_template()) else {
            return Step::Continue;
        };
        let is_loop = |prop: &&mut Prop<'_>| {
            prop.as_directive()
                .is_some_and(|it| it.kind == DirectiveKind::For && it.expression.is_some())
        };
        let Some(Prop::Directive(directive)) = element.props.iter_mut().find(is_loop) else {
            return Step::Continue;
        };
        let Some(parts) = directive.for_expression else { return Step::Continue };
        let parts = &*context.arena.alloc(context.resolve_for(parts));
        *directive = context.arena.alloc(Directive { for_expression: Some(parts), ..**directive });
        context.enter_scope(&parts.aliases);
        Step::Exit
    }

    fn exit<'a>(&self, node: &mut Node<'a>, context: &mut Context<'a>) {
        let directive = node.as_element().and_then(|it| it.valued_directive(DirectiveKind::For));
        if let Some(parts) = directive.and_then(|it| it.for_expression) {
            context.leave_scope(&parts.aliases);
        }
    }
}

/// How the children of a component divide into slots.
#[derive(Clone, Copy, Debug)]
pub struct SlotPlan {
    /// Which of the children make a slot without a `<template>`, if any do.
    pub loose: Option<Loose>,
    pub flag: SlotFlag,
    /// Some slot has `v-if` or `v-for`.
    pub needs_create_slots: bool,
}

/// The children that make a slot without a `<template>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loose {
    All,
    /// All but the slot templates and the comments.
    Others,
}

/// What a `<template v-slot>` is to its component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlotRole {
    Fixed,
    If,
    Else,
    For,
}

/// Where one slot's content is.
#[derive(Clone, Copy)]
pub enum SlotSource {
    Loose(Loose),
    /// The child with this index.
    Template(usize),
}

/// Sees each slot as it is found.
pub type OnSlot<'f, 'a> = dyn FnMut(SlotSource, &mut Element<'a>, &mut Context<'a>) + 'f;

fn as_slot_template<'n, 'a>(node: &'n Node<'a>) -> Option<&'n Element<'a>> {
    node.as_element().filter(|element| element.is_slot_template())
}

pub fn is_loose(node: &Node<'_>) -> bool {
    !node.is_comment() && as_slot_template(node).is_none()
}

/// Checks a component's children, and gives each slot template its role.
pub fn plan_slots<'a>(
    component: &mut Element<'a>,
    context: &mut Context<'a>,
    on_slot: &mut OnSlot<'_, 'a>,
) -> SlotPlan {
    context.helper(Helper::WithCtx);
    let mut planner = Planner {
        is_dynamic: depends_on_scope(component, context),
        needs_create_slots: false,
        names: NameMap::new(context.arena),
        follows_condition: false,
    };
    let loose = if let Some(own) = component.directive(DirectiveKind::Slot) {
        planner.is_dynamic |= own.dynamic_argument().is_some();
        on_slot(SlotSource::Loose(Loose::All), component, context);
        let mut templates = component.children.iter().filter_map(as_slot_template);
        if let Some(nested) = templates.find_map(|it| it.directive(DirectiveKind::Slot)) {
            context.error(Code::VSlotMixedSlotUsage, nested.span);
        }
        Some(Loose::All)
    } else {
        let has_templates = planner.templates(component, context, on_slot);
        let loose =
            if has_templates { planner.others(component, context) } else { Some(Loose::All) };
        loose.inspect(|&loose| on_slot(SlotSource::Loose(loose), component, context))
    };
    if planner.needs_create_slots {
        context.helper(Helper::CreateSlots);
    }
    let flag = if planner.is_dynamic || planner.needs_create_slots {
        SlotFlag::Dynamic
    } else if component.children.iter().any(holds_outlet) {
        SlotFlag::Forwarded
    } else {
        SlotFlag::Stable
    };
    SlotPlan { loose, flag, needs_create_slots: planner.needs_create_slots }
}

struct Planner<'a> {
    is_dynamic: bool,
    needs_create_slots: bool,
    /// The fixed slots so far.
    names: NameMap<'a, ()>,
    /// The last child that counts has `v-if` or `v-else-if`.
    follows_condition: bool,
}

impl<'a> Planner<'a> {
    /// Plans each slot template, and tells whether there is any.
    fn templates(
        &mut self,
        component: &mut Element<'a>,
        context: &mut Context<'a>,
        on_slot: &mut OnSlot<'_, 'a>,
    ) -> bool {
        let mut has_templates = false;
        for index in 0..component.children.len() {
            let child = &component.children[index];
            if as_slot_template(child).is_none() {
                self.follows_condition &= !child.is_significant();
                continue;
            }
            has_templates = true;
            on_slot(SlotSource::Template(index), component, context);
            if let Node::Element(template) = &mut component.children[index] {
                template.analysis.slot_role = self.role(template, context);
                self.needs_create_slots |=
                    matches!(template.analysis.slot_role, Some(SlotRole::If | SlotRole::For));
                let has = |kind| template.valued_directive(kind).is_some();
                self.follows_condition = has(DirectiveKind::If) || has(DirectiveKind::ElseIf);
            }
        }
        has_templates
    }

    fn role(&mut self, template: &Element<'a>, context: &mut Context<'a>) -> Option<SlotRole> {
        let slot = template.directive(DirectiveKind::Slot)?;
        self.is_dynamic |= slot.dynamic_argument().is_some();
        let (code, span) = if template.valued_directive(DirectiveKind::If).is_some() {
            return Some(SlotRole::If);
        } else if let Some(branch) = later_branch(template) {
            if self.follows_condition {
                return Some(SlotRole::Else);
            }
            (Code::VElseNoAdjacentIf, branch.span)
        } else if let Some(list) = template.valued_directive(DirectiveKind::For) {
            self.is_dynamic = true;
            if list.for_expression.is_some() {
                context.helper(Helper::RenderList);
                return Some(SlotRole::For);
            }
            (Code::VForMalformedExpression, list.span)
        } else if slot_name(slot).as_static().is_none_or(|name| self.names.add(name)) {
            return Some(SlotRole::Fixed);
        } else {
            (Code::VSlotDuplicateSlotNames, slot.span)
        };
        context.error(code, span);
        None
    }

    /// Whether what stands beside the slot templates makes a default slot.
    fn others(&self, component: &Element<'a>, context: &mut Context<'a>) -> Option<Loose> {
        let mut others = component.children.iter().filter(|child| is_loose(child));
        let first = others.clone().next()?;
        others.find(|child| !child.is_whitespace())?;
        if self.names.get("default").is_some() {
            context.error(Code::VSlotExtraneousDefaultSlotChildren, first.span());
            return None;
        }
        Some(Loose::Others)
    }
}

fn later_branch<'a>(template: &Element<'a>) -> Option<&'a Directive<'a>> {
    template.directives().find(|it| matches!(it.kind, DirectiveKind::Else | DirectiveKind::ElseIf))
}

fn slot_name<'a>(slot: &Directive<'a>) -> Key<'a> {
    slot.argument.unwrap_or(Argument::Static("default")).into()
}

/// Whether the slots may render differently although nothing that they read is reactive.
fn depends_on_scope<'a>(component: &Element<'a>, context: &Context<'a>) -> bool {
    if !context.options.optimizations.contains(Optimizations::STABLE_SLOTS) {
        return true;
    }
    if context.writes_html || !context.options.prefixes() {
        return context.loop_depth > 0 || context.slot_depth > 0;
    }
    let mut own = component.directives().filter(|it| it.kind == DirectiveKind::Slot);
    !context.scope.is_empty()
        && (own.any(|it| directive_uses_scope(it, context))
            || any_uses_scope(&component.children, context))
}

fn directive_uses_scope<'a>(directive: &Directive<'a>, context: &Context<'a>) -> bool {
    let expressions = [directive.dynamic_argument(), directive.expression];
    expressions.into_iter().flatten().any(|expression| context.refers_to_scope(expression))
}

/// The flag of a component's slots, which spares the search for the component around it.
fn planned_flag(element: &Element<'_>) -> Option<SlotFlag> {
    match element.analysis.content {
        crate::transform::Content::Slots(plan) => Some(plan.flag),
        _ => None,
    }
}

fn any_uses_scope<'a>(nodes: &[Node<'a>], context: &Context<'a>) -> bool {
    let uses_scope = |node: &Node<'a>| match node {
        Node::Element(element) => {
            element.directives().any(|it| directive_uses_scope(it, context))
                || (matches!(planned_flag(element), None | Some(SlotFlag::Dynamic))
                    && any_uses_scope(&element.children, context))
        }
        Node::For(list) => {
            context.refers_to_scope(list.expression.source)
                || any_uses_scope(&list.children, context)
        }
        Node::If(chain) => chain.branches.iter().any(|branch| {
            branch.condition.is_some_and(|it| context.refers_to_scope(it))
                || any_uses_scope(&branch.children, context)
        }),
        Node::Interpolation(interpolation) => context.refers_to_scope(interpolation.expression),
        Node::TextRun(run) => any_uses_scope(&run.parts, context),
        _ => false,
    };
    with_stack(|| nodes.iter().any(uses_scope))
}

fn holds_outlet(node: &Node<'_>) -> bool {
    let any = |nodes: &[Node<'_>]| with_stack(|| nodes.iter().any(holds_outlet));
    match node {
        Node::Element(element) => match planned_flag(element) {
            Some(SlotFlag::Stable) => false,
            Some(SlotFlag::Forwarded) => true,
            _ => element.kind == ElementKind::Slot || any(&element.children),
        },
        Node::For(list) => any(&list.children),
        Node::If(chain) => chain.branches.iter().any(|branch| any(&branch.children)),
        _ => false,
    }
}

/// Makes the function of one slot from the element that declares it, and from its content.
pub type MakeFunction<'f, 'a> = dyn FnMut(SlotContent<'_, 'a>, &mut Context<'a>) -> Expr<'a> + 'f;

/// One slot, when its function is made.
pub struct SlotContent<'s, 'a> {
    /// The `<template>`, or the component for its loose children.
    pub owner: &'s mut Element<'a>,
    pub params: Option<&'a Expression<'a>>,
    pub children: List<'a, Node<'a>>,
    /// In Vue 2 compatibility mode, no `v-slot` declares it.
    pub is_non_scoped: bool,
}

/// Builds the slots as planned, and takes the component's children for them.
pub fn build_slots<'a>(
    component: &mut Element<'a>,
    plan: SlotPlan,
    context: &mut Context<'a>,
    make_function: &mut MakeFunction<'_, 'a>,
) -> Expr<'a> {
    let arena = context.arena;
    let mut slot = |owner: &mut Element<'a>, children, context: &mut Context<'a>| {
        let directive = owner.directive(DirectiveKind::Slot);
        let (name, span) = (directive.map_or(Key::Static("default"), slot_name), owner.span);
        let params = directive.and_then(|directive| directive.expression);
        let is_non_scoped = directive.is_none() && context.options.compat.is_some();
        let function =
            make_function(SlotContent { owner, params, children, is_non_scoped }, context);
        Slot { name, function, branch_key: None, span }
    };
    let slots = arena.alloc(Slots {
        fixed: arena.list([]),
        flag: Some(plan.flag),
        dynamic: arena.list([]),
    });
    let mut loose = arena.take(&mut component.children);
    if plan.loose != Some(Loose::All) {
        let mut branch_count = 0;
        for child in &mut loose {
            let Some(template) = child.as_element_mut().filter(|it| it.is_slot_template()) else {
                continue;
            };
            let children = arena.take(&mut template.children);
            let mut slot = slot(template, children, context);
            let Some(role) = template.analysis.slot_role else { continue };
            if matches!(role, SlotRole::If | SlotRole::Else) {
                slot.branch_key = Some(branch_count);
                branch_count += 1;
            }
            add_slot(slots, slot, role, template, context);
        }
        loose.retain(|child| is_loose(child));
    }
    if plan.loose.is_some() {
        slots.fixed.push(slot(component, loose, context));
    }
    Expr::Slots(slots)
}

fn add_slot<'a>(
    slots: &mut Slots<'a>,
    slot: Slot<'a>,
    role: SlotRole,
    template: &Element<'a>,
    context: &Context<'a>,
) {
    let (arena, span) = (context.arena, template.span);
    let directive = match role {
        SlotRole::Fixed => return slots.fixed.push(slot),
        SlotRole::If => template.valued_directive(DirectiveKind::If),
        SlotRole::Else => later_branch(template),
        SlotRole::For => template.valued_directive(DirectiveKind::For),
    };
    let Some(directive) = directive else { return };
    let value = Expr::DynamicSlot(arena.alloc(slot));
    if let Some(parts) = directive.for_expression {
        let (source, aliases, span) = (parts.source, parts.aliases, directive.span);
        let list = RenderList { source, aliases, body: value, memo: None, span };
        return slots.dynamic.push(Expr::RenderList(arena.alloc(list)));
    }
    if role == SlotRole::If {
        let chain = Conditional { branches: arena.list([]), otherwise: Expr::Undefined };
        slots.dynamic.push(Expr::Conditional(arena.alloc(chain)));
    }
    if let Some(Expr::Conditional(chain)) = slots.dynamic.last_mut() {
        match directive.expression {
            Some(condition) => chain.branches.push(Branch { condition, value, span }),
            None => chain.otherwise = value,
        }
    }
}
