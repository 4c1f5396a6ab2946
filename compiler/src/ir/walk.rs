//! Visiting the IR.

use super::server::{Code, Part};
use super::{Expr, Js, Program, Tag};
use crate::limits::with_stack;

impl<'a> Program<'a> {
    /// Calls `visit` on every expression of the hoists and then of the body, parents first.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Expr<'a>)) {
        for root in self.hoists.iter_mut().chain([&mut self.body]) {
            root.walk_mut(visit);
        }
    }
}

impl<'a> Expr<'a> {
    /// Calls `visit` on this expression and then on all below it, in the order of the code.
    pub fn walk_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        with_stack(|| self.for_each_child(&mut |child| child.walk_mut(visit)));
    }

    /// Calls `visit` on each expression directly below this one, in the order of the code.
    pub fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Self)) {
        match self {
            Self::Concat(parts) => parts.iter_mut().for_each(visit),
            Self::Array(items) => items.iter_mut().for_each(visit),
            Self::Object(object) => {
                object.properties.iter_mut().for_each(|property| visit(&mut property.value));
            }
            Self::Call(call) => call.arguments.iter_mut().for_each(visit),
            Self::Cache(cache) => visit(&mut cache.value),
            Self::Memo(memo) => {
                visit(&mut memo.vnode);
                memo.ignored_key.iter_mut().for_each(visit);
            }
            Self::Conditional(conditional) => {
                conditional.branches.iter_mut().for_each(|branch| visit(&mut branch.value));
                visit(&mut conditional.otherwise);
            }
            Self::RenderList(list) => {
                list.memo.iter_mut().flat_map(|memo| &mut memo.key).for_each(&mut *visit);
                visit(&mut list.body);
            }
            Self::VNode(vnode) => {
                if let Tag::Component(component) = &mut vnode.tag {
                    visit(component);
                }
                let arguments = [&mut vnode.props, &mut vnode.children, &mut vnode.dynamic_props];
                arguments.into_iter().flatten().for_each(&mut *visit);
                for directive in vnode.directives.iter_mut() {
                    visit(&mut directive.directive);
                    directive.argument.iter_mut().for_each(&mut *visit);
                }
            }
            Self::Text(text) => visit(&mut text.content),
            Self::SlotOutlet(outlet) => {
                visit(&mut outlet.name);
                let arguments = [&mut outlet.props, &mut outlet.fallback, &mut outlet.key];
                arguments.into_iter().flatten().for_each(visit);
            }
            Self::Slots(slots) => {
                slots.fixed.iter_mut().for_each(|slot| visit(&mut slot.function));
                slots.dynamic.iter_mut().for_each(visit);
            }
            Self::DynamicSlot(slot) => visit(&mut slot.function),
            Self::SlotFunction(function) => visit(&mut function.body),
            Self::Server(code) => code.for_each_child(visit),
            Self::Js(code) => match code {
                Js::Cache => {}
                Js::Call(callee, arguments) => {
                    [callee].into_iter().chain(arguments).for_each(visit)
                }
                Js::Function(_, value) | Js::Assign(_, value) => visit(value),
            },
            Self::Null
            | Self::Undefined
            | Self::Bool(_)
            | Self::Number(_)
            | Self::String(_)
            | Self::BranchKey(_)
            | Self::User(_)
            | Self::Interpolation(_)
            | Self::PropNames(_)
            | Self::EventModifiers(_)
            | Self::ModelModifiers(_)
            | Self::Helper(_)
            | Self::Asset(_)
            | Self::Setup(_)
            | Self::Hoisted(_)
            | Self::Handler(_)
            | Self::Comment(_)
            | Self::Static(_) => {}
        }
    }
}

impl<'a> Code<'a> {
    fn for_each_child(&mut self, visit: &mut dyn FnMut(&mut Expr<'a>)) {
        match self {
            Self::Verbatim(_) | Self::Key(_) | Self::Aliases(_) => {}
            Self::DirectiveProps(it) => {
                [&mut it.directive].into_iter().chain(&mut it.argument).for_each(visit)
            }
            Self::Joined(items) | Self::Call(_, items) | Self::Block(items) => {
                items.iter_mut().for_each(visit);
            }
            Self::Template(parts) => {
                for part in parts {
                    if let Part::Value(value) = part {
                        visit(value);
                    }
                }
            }
            Self::Ternary { operands, .. } => operands.iter_mut().for_each(visit),
            Self::If { branches, otherwise } => {
                let branches = branches.iter_mut().flat_map(|(test, body)| [test, body]);
                branches.chain(otherwise).for_each(visit);
            }
            Self::Function { params, body } => params.iter_mut().chain([body]).for_each(visit),
            Self::SlotFunction { body, .. } => visit(body),
        }
    }
}
