//! The props of an element, a component or a slot outlet.

mod flags;
mod merge;

use self::flags::Changes;
use super::{Context, DirectiveUse, Runtime, component};
use crate::ast::{Attribute, Directive, DirectiveKind, Element, Prop};
use crate::expression::{Expression, Goal};
use crate::ir::{Expr, Helper, Key, PatchFlags, Property};
use crate::shared::is_on;
use crate::{BindingType, Code, Compat, List, Span};

/// What the props are for.
#[derive(Clone, Copy, Default)]
pub(super) struct Purpose {
    pub is_component: bool,
    pub is_dynamic_component: bool,
    /// They become HTML attributes on a server.
    pub skips_listeners: bool,
}

/// The compiled props, and what they imply for their vnode.
pub(super) struct Props<'a> {
    pub expression: Option<Expr<'a>>,
    pub directives: List<'a, (&'a Directive<'a>, Runtime)>,
    pub flags: PatchFlags,
    pub dynamic_names: &'a [&'a str],
    /// A new key replaces the vnode, which only a block can do.
    pub has_bound_key: bool,
    /// A hook runs before the children are patched, so they must not be in an outer block.
    pub needs_block: bool,
    /// Nothing changes, but something has to run on each patch.
    pub needs_patch: bool,
}

/// Compiles those of the element's props that `is_wanted` picks.
pub(super) fn build<'a>(
    element: &mut Element<'a>,
    is_wanted: impl Fn(Prop<'a>) -> bool,
    purpose: Purpose,
    context: &mut Context<'a>,
) -> Props<'a> {
    let arena = context.arena;
    context.dynamic_names.clear();
    let gets_key = element.analysis.is_branch && !element.props.is_empty();
    let mut builder = Builder {
        purpose,
        has_children: !element.children.is_empty(),
        properties: arena.list_with_capacity(element.props.len() + usize::from(gets_key)),
        merged: arena.list([]),
        leading: arena.list([]),
        directives: arena.list([]),
        changes: Changes::default(),
        has_bound_key: false,
        needs_block: false,
        context,
    };
    for index in 0..element.props.len() {
        match element.props.get(index).copied().filter(|&prop| is_wanted(prop)) {
            Some(Prop::Attribute(attribute)) => builder.attribute(attribute, element.tag),
            Some(Prop::Directive(directive)) => {
                let rewritten = builder.directive(directive, element);
                if let Some(prop) = element.props.get_mut(index) {
                    *prop = Prop::Directive(rewritten);
                }
            }
            None => {}
        }
    }
    builder.finish()
}

struct Builder<'c, 'a> {
    purpose: Purpose,
    has_children: bool,
    /// The properties since the last spread.
    properties: List<'a, Property<'a>>,
    /// The arguments of `mergeProps` so far.
    merged: List<'a, Expr<'a>>,
    /// In Vue 2 mode, the objects that go before those, last first.
    leading: List<'a, Expr<'a>>,
    directives: List<'a, (&'a Directive<'a>, Runtime)>,
    changes: Changes,
    has_bound_key: bool,
    needs_block: bool,
    context: &'c mut Context<'a>,
}

impl<'a> Builder<'_, 'a> {
    fn push(&mut self, name: &'a str, value: Expr<'a>, span: Span) {
        self.properties.push(Property { key: Key::Static(name), value, span });
    }

    fn attribute(&mut self, attribute: &Attribute<'a>, tag: &str) {
        let Attribute { name, value, span } = *attribute;
        let text = value.unwrap_or_default();
        let mut value = Expr::String(text);
        if name == "is" && (text.starts_with("vue:") || component::reads_is(tag, self.context)) {
            return;
        }
        if name == "ref" {
            self.changes.needs_visit = true;
            self.mark_ref_in_loop(span);
            let Context { arena, options, .. } = *self.context;
            if options.inline && options.binding(text).is_some_and(BindingType::may_be_ref) {
                self.push("ref_key", value, span);
                value =
                    Expr::User(arena.alloc(Expression::new(arena, text, span, Goal::Expression)));
            }
        }
        self.push(name, value, span);
    }

    fn mark_ref_in_loop(&mut self, span: Span) {
        if self.context.loop_depth > 0 {
            self.push("ref_for", Expr::Bool(true), span);
        }
    }

    /// Compiles a directive, and gives what is left of it for later transforms to see.
    fn directive(
        &mut self,
        directive: &'a Directive<'a>,
        element: &mut Element<'a>,
    ) -> &'a Directive<'a> {
        use DirectiveKind as Kind;
        match (directive.kind, directive.static_argument()) {
            (Kind::Slot, _) if !self.purpose.is_component => {
                self.context.error(Code::VSlotMisplaced, directive.span);
            }
            (Kind::Slot | Kind::Once | Kind::Memo, _) => {}
            (Kind::Custom, _) if directive.name == "is" => {}
            (Kind::Bind, Some("is")) if component::reads_is(element.tag, self.context) => {}
            (Kind::On, _) if self.purpose.skips_listeners => {}
            (Kind::Bind | Kind::On, _) if directive.argument.is_none() => self.spread(directive),
            (kind, argument) => {
                match (kind, argument) {
                    (Kind::Bind, Some("key")) => self.has_bound_key = true,
                    (Kind::Bind, Some("ref")) => self.mark_ref_in_loop(directive.span),
                    (Kind::On, Some(event)) if self.has_children && event.starts_with("vue:") => {
                        self.needs_block |=
                            self.context.arena.camelize(event) == "vue:beforeUpdate";
                    }
                    _ => {}
                }
                return self.run_transform(directive, element);
            }
        }
        directive
    }

    fn run_transform(
        &mut self,
        directive: &'a Directive<'a>,
        element: &mut Element<'a>,
    ) -> &'a Directive<'a> {
        let Some(transform) = self.context.directive_transform(directive) else {
            if directive.kind == DirectiveKind::Custom {
                self.directives.push((directive, Runtime::Resolved));
                self.needs_block |= self.has_children;
            }
            return directive;
        };
        if directive.kind == DirectiveKind::Bind && directive.modifiers.contains(&"prop") {
            self.changes.sets_dom_property = true;
        }
        // A listener with a dynamic name may collide with another, so it is merged at run time.
        let stands_alone =
            directive.kind == DirectiveKind::On && directive.dynamic_argument().is_some();
        if stands_alone {
            self.flush();
        }
        let first = self.properties.len();
        let props = &mut self.properties;
        let mut usage =
            DirectiveUse { directive, element, runtime: Runtime::None, props, markup: None };
        transform.transform(&mut usage, self.context);
        let DirectiveUse { directive, runtime, .. } = usage;
        if !self.purpose.skips_listeners {
            for property in &self.properties[first..] {
                self.changes.note(property, self.purpose, &mut self.context.dynamic_names);
            }
        }
        if stands_alone {
            self.flush();
        }
        if runtime != Runtime::None {
            self.directives.push((directive, runtime));
        }
        directive
    }

    /// `v-bind="object"` or `v-on="object"`.
    fn spread(&mut self, directive: &Directive<'a>) {
        self.changes.has_unknown_keys = true;
        let is_bind = directive.kind == DirectiveKind::Bind;
        let Some(object) = directive.expression.map(Expr::User) else {
            let code = if is_bind { Code::VBindNoExpression } else { Code::VOnNoExpression };
            return self.context.error(code, directive.span);
        };
        self.merged.reserve(3);
        self.flush();
        if !is_bind {
            let keeps_case = (!self.purpose.is_component).then_some(Expr::Bool(true));
            let arguments = [object].into_iter().chain(keeps_case);
            self.merged.push(self.context.call(Helper::ToHandlers, arguments));
        } else if self.context.options.keeps(Compat::V_BIND_OBJECT_ORDER) {
            if !self.leading.is_empty() || self.merged.iter().any(can_be_overridden) {
                self.context.uses_compat(Compat::V_BIND_OBJECT_ORDER, directive.span);
            }
            self.leading.push(object);
        } else {
            self.mark_ref_in_loop(directive.span);
            self.flush();
            self.merged.push(object);
        }
    }

    /// Makes an object of the properties so far, if there are any.
    fn take_object(&mut self) -> Option<Expr<'a>> {
        if self.properties.is_empty() {
            return None;
        }
        let mut properties = self.context.arena.take(&mut self.properties);
        merge::dedupe(&mut properties, self.context);
        Some(self.context.object(properties))
    }

    fn flush(&mut self) {
        if let Some(object) = self.take_object() {
            self.merged.push(object);
        }
    }

    #[inline(always)]
    fn finish(mut self) -> Props<'a> {
        if !self.leading.is_empty() {
            self.merged.splice(..0, self.leading.drain(..).rev());
        }
        let mut expression = if self.merged.is_empty() {
            self.take_object()
        } else {
            self.flush();
            match self.merged.len() {
                1 => self.merged.pop(),
                _ => Some(self.context.call(Helper::MergeProps, self.merged)),
            }
        };
        let Self { changes, directives, has_bound_key, needs_block, purpose, context, .. } = self;
        let mut flags = changes.flags(purpose);
        let needs_patch = (flags - PatchFlags::NEED_HYDRATION).is_empty()
            && (changes.needs_visit || !directives.is_empty());
        flags.set(PatchFlags::NEED_PATCH, needs_patch && !has_bound_key && !needs_block);
        if !context.options.ssr {
            expression = expression.map(|props| merge::normalize(props, changes.style, context));
        }
        let names = context.dynamic_names.names().iter().map(|&(name, ())| name);
        let dynamic_names = context.arena.slice_of(names);
        Props {
            expression,
            directives,
            flags,
            dynamic_names,
            has_bound_key,
            needs_block,
            needs_patch,
        }
    }
}

/// Whether a later object could replace one of these props, where it would not be merged with it.
fn can_be_overridden(props: &Expr<'_>) -> bool {
    let Expr::Object(object) = props else { return true };
    !object.properties.iter().all(|property| property.key.as_static().is_some_and(is_merged))
}

/// Whether two values for this prop add up.
fn is_merged(name: &str) -> bool {
    matches!(name, "class" | "style") || is_on(name)
}
