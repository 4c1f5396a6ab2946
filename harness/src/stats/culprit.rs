//! Finds in a template what is to blame for some waste.

use blocktree_compiler::Span;
use blocktree_compiler::ast::{Directive, DirectiveKind, Element, ElementKind, Node, Prop};
use blocktree_compiler::expression::{Expression, Role};
use blocktree_compiler::ir::Helper;
use blocktree_compiler::shared::{camelize, is_globally_allowed, to_handler_key};

use super::WasteKind;

/// An element, after those around it.
pub(super) type Path<'t, 'a> = Vec<&'t Element<'a>>;

/// One reason for waste, where it is written.
#[derive(Clone)]
pub(super) struct Culprit<'t, 'a> {
    pub kind: WasteKind,
    pub path: Path<'t, 'a>,
    /// The directives at fault. Dynamic slots have none.
    pub directives: Vec<&'a Directive<'a>>,
    /// The prop or the listener, as a vnode has it.
    pub prop: &'t str,
}

/// The element that starts at `start`.
pub(super) fn path_to<'t, 'a>(mut nodes: &'t [Node<'a>], start: u32) -> Option<Path<'t, 'a>> {
    let mut path = Path::new();
    loop {
        let element =
            nodes.get(nodes.partition_point(|it| it.span().end <= start))?.as_element()?;
        path.push(element);
        if element.span.start == start {
            return Some(path);
        }
        nodes = &element.children;
    }
}

/// The part of `path` that ends with the nearest row of a list, or else all of it.
pub(super) fn row_of<'p, 't, 'a>(path: &'p [&'t Element<'a>]) -> &'p [&'t Element<'a>] {
    let is_row =
        |it: &&Element| it.directive(DirectiveKind::For).is_some() && !it.is_slot_template();
    path.iter().rposition(is_row).map_or(path, |at| &path[..=at])
}

/// The names that code takes from outside itself.
pub(super) fn free_names<'a>(code: &Expression<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let free = code.identifiers.iter().filter(|it| {
        it.role.contains(Role::REFERENCE) && !it.role.intersects(Role::LOCAL | Role::PARAMETER)
    });
    free.map(|it| it.name).filter(|name| !is_globally_allowed(name))
}

/// The variables that a `v-for` or a `v-slot` declares.
pub(super) fn declared_names<'a>(
    directive: &Directive<'a>,
) -> impl Iterator<Item = &'a str> + use<'a> {
    let aliases = directive.for_expression.into_iter().flat_map(|it| it.aliases).flatten();
    let patterns =
        aliases.chain(directive.expression.filter(|_| directive.kind == DirectiveKind::Slot));
    patterns
        .flat_map(|it| it.identifiers)
        .filter(|it| it.role.contains(Role::PARAMETER))
        .map(|it| it.name)
}

/// The prop that a directive gives a component's vnode.
pub(super) fn prop_of(directive: &Directive<'_>) -> Option<String> {
    let argument = directive.static_argument();
    match directive.kind {
        DirectiveKind::Bind => argument.map(|it| camelize(it).into()),
        DirectiveKind::Model => {
            Some(format!("onUpdate:{}", camelize(argument.unwrap_or("modelValue"))))
        }
        DirectiveKind::On => {
            let options = directive
                .modifiers
                .iter()
                .filter(|it| matches!(**it, "once" | "capture" | "passive"));
            let options =
                String::from_iter(options.map(|it| blocktree_compiler::shared::capitalize(it)));
            Some(to_handler_key(&camelize(argument?)) + &options)
        }
        _ => None,
    }
}

impl<'t, 'a> Culprit<'t, 'a> {
    /// `None` where the cause is not written at this element, as with attributes that fall through to it.
    pub fn new(kind: WasteKind, prop: &'t str, path: Path<'t, 'a>) -> Option<Self> {
        let element = *path.last()?;
        let all = |accept: &dyn Fn(&Directive) -> bool| {
            Vec::from_iter(element.directives().filter(|it| accept(it)))
        };
        let spreads = || {
            all(&|it| {
                matches!(it.kind, DirectiveKind::Bind | DirectiveKind::On)
                    && it.static_argument().is_none()
            })
        };
        let directives = match kind {
            WasteKind::UnstableProp | WasteKind::UncachedHandler | WasteKind::MergedListeners => {
                let named = all(&|it| prop_of(it).is_some_and(|own| own == camelize(prop)));
                if named.is_empty() { spreads() } else { named }
            }
            WasteKind::FullProps => spreads(),
            WasteKind::ComponentDirective => {
                all(&|it| matches!(it.kind, DirectiveKind::Show | DirectiveKind::Custom))
            }
            WasteKind::MissingKey | WasteKind::IndexKey => Vec::from_iter(
                element
                    .prop("key")
                    .and_then(Prop::as_directive)
                    .or(element.directive(DirectiveKind::For)),
            ),
            // Vue's own components get dynamic slots whatever their author does.
            WasteKind::DynamicSlots => {
                let is_users = element.kind == ElementKind::Component
                    && Helper::for_tag(element.tag).is_none();
                return is_users.then_some(Self { kind, path, directives: Vec::new(), prop });
            }
        };
        (!directives.is_empty()).then_some(Self { kind, path, directives, prop })
    }

    pub fn element(&self) -> &'t Element<'a> {
        self.path[self.path.len() - 1]
    }

    /// Whether it is a constant, which counts only where Vue cannot use its hints.
    pub fn is_constant(&self) -> bool {
        self.kind == WasteKind::UnstableProp
            && self
                .directives
                .iter()
                .filter_map(|it| it.expression)
                .all(|it| it.identifiers.is_empty())
    }

    /// What to underline.
    pub fn span(&self) -> Span {
        let Element { span, tag, .. } = self.element();
        let name = Span { start: span.start, end: span.start + 1 + tag.len() as u32 };
        self.directives.first().map_or(name, |it| it.span)
    }

    /// The event that it listens to, as it is written.
    pub fn event(&self) -> String {
        let written = self
            .directives
            .first()
            .filter(|it| it.kind == DirectiveKind::On)
            .and_then(|it| it.static_argument());
        written.map_or_else(
            || blocktree_compiler::shared::hyphenate(self.prop.trim_start_matches("on")).into(),
            Into::into,
        )
    }

    /// What happens, as a sentence.
    pub fn title(&self) -> String {
        let (tag, prop, event) = (self.element().tag, self.prop, self.event());
        let renders = format!("`{tag}` renders again with nothing to change, because");
        match self.kind {
            WasteKind::UnstableProp => {
                format!("{renders} its prop `{prop}` is a new object or function on every render")
            }
            WasteKind::UncachedHandler if self.element().kind == ElementKind::Component => {
                format!("{renders} its `{event}` handler cannot be cached")
            }
            WasteKind::UncachedHandler => format!(
                "this `{event}` handler is replaced on every render, because it cannot be cached"
            ),
            WasteKind::MergedListeners => format!(
                "{renders} its two `{event}` listeners merge into a new array on every render"
            ),
            WasteKind::DynamicSlots => format!("{renders} its slots are dynamic"),
            WasteKind::ComponentDirective => format!("{renders} it has a directive"),
            WasteKind::FullProps => {
                format!(
                    "all props of `{tag}` are compared on every render, because a spread or a dynamic argument sets FULL_PROPS"
                )
            }
            WasteKind::MissingKey | WasteKind::IndexKey => self.kind.title().into(),
        }
    }

    /// Its part in the matter.
    pub fn caption(&self) -> &'static str {
        match self.kind {
            WasteKind::UnstableProp | WasteKind::MergedListeners => "this is new on every render",
            WasteKind::UncachedHandler => "this handler is new on every render",
            WasteKind::DynamicSlots
                if self
                    .element()
                    .children
                    .iter()
                    .filter_map(Node::as_element)
                    .any(is_conditional_slot) =>
            {
                "this is given slots under a `v-if` or a `v-for`"
            }
            WasteKind::DynamicSlots => "its slots can see a loop variable or a slot prop",
            WasteKind::ComponentDirective => "a directive forces the render",
            WasteKind::FullProps => "every prop is compared",
            WasteKind::MissingKey | WasteKind::IndexKey => "rows are matched by their position",
        }
    }
}

fn is_conditional_slot(element: &Element<'_>) -> bool {
    element.is_slot_template()
        && element.directives().any(|it| it.kind.is_branch() || it.kind == DirectiveKind::For)
}
