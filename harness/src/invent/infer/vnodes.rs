//! Vnodes and Vue's helpers: what a value must be to serve as a class, a listener, a list or a component.

use std::cmp::Ordering;

use blocktree_compiler::shared::{is_boolean_attr, is_html_tag, is_on, is_svg_tag};
use blocktree_runtime::program::{
    BinaryOperator, Expr, ExprKind, Helper, Pattern, Statement, VNodeCall,
};
use serde_json::Value as Json;

use super::flow::is_invented;
use super::{Callee, Flow, SlotName, Source, Walker, either, literal, places_of, single_place};
use crate::invent::condition::{Condition, Test};
use crate::invent::place::{
    ANY_ELEMENT, GIVEN_SLOTS, SLOT_PROPS, SLOT_TEXT, SPREAD, STATE, Sample, Uses, component_name,
    number, payload_key,
};
use blocktree_runtime::dom::event_type;

/// The slot that the parent gives for an outlet whose name is computed.
const ANY_SLOT: &str = "extra";
/// The prop that the template is given if it spreads `$props`.
const ANY_PROP: &str = "extraProp";

/// What the props that are being followed belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner<'p> {
    Element(&'p str),
    Teleport,
    TransitionGroup,
    Other,
}

impl<'p> Walker<'p> {
    pub(super) fn vnode(&mut self, call: &'p VNodeCall<'p>) {
        let owner = match call.tag.kind {
            ExprKind::String(tag) => Owner::Element(tag),
            ExprKind::Symbol(Helper::Teleport) => Owner::Teleport,
            ExprKind::Symbol(Helper::TransitionGroup) => Owner::TransitionGroup,
            _ => Owner::Other,
        };
        let tag = if owner == Owner::Other { self.used(&call.tag, Uses::TAG) } else { Flow::new() };
        let callees: Vec<_> = tag.iter().filter_map(|source| self.callee(source)).collect();
        let first_read = self.usage.guards[self.guard].reads.len();
        let outer = std::mem::take(&mut self.given);
        call.props.as_ref().inspect(|props| self.props(props, owner));
        self.note_assumptions(call, owner);
        let is_listener = |(name, _): &&(Option<&str>, Flow)| name.is_some_and(is_on);
        let listeners = Vec::from_iter(self.given.props.iter().filter(is_listener).cloned());
        callees.iter().for_each(|callee| self.listen(callee, &listeners));

        let was_captured = self.is_captured;
        let real =
            tag.iter().find_map(|it| if let Source::Member(it) = it { Some(*it) } else { None });
        self.is_captured |= (!callees.is_empty() || real.is_some()) && !listeners.is_empty();
        match &call.children {
            Some(children) if call.is_element => drop(self.flow(children)),
            Some(children) => drop(self.slots(children, real.is_none().then_some(&callees))),
            None => {}
        }
        let given = std::mem::replace(&mut self.given, outer);
        if let Some(member) = real {
            self.child(call, member, given);
        }
        self.is_captured = was_captured;
        self.repeat_as_element(&callees, first_read);
    }

    /// In an app that runs by itself, a stand-in emits each event that is listened to.
    fn listen(&mut self, callee: &Callee, listeners: &[(Option<&'p str>, Flow<'p>)]) {
        let interface = self.usage.components.entry(callee.clone()).or_default();
        interface.listeners.extend(listeners.iter().filter_map(|(key, _)| *key));
        let (Callee::Named(name), true) = (callee, self.has_scripts()) else { return };
        for (key, listener) in listeners {
            let key = payload_key(name, &event_type(&key.unwrap_or_default().replace(':', "-")));
            let payload = self.usage.places.key(self.arena.alloc_str(&key));
            self.call_later(listener, &[vec![Source::Place(payload)]]);
        }
    }

    fn note_assumptions(&mut self, call: &VNodeCall<'p>, owner: Owner<'p>) {
        if !self.is_in_subject() {
            return;
        }
        let has = |wanted, accept: fn(&Flow) -> bool| {
            self.given.props.iter().any(|(name, value)| *name == wanted && accept(value))
        };
        let guards = &self.usage.guards;
        let mut around =
            std::iter::successors(Some(&guards[self.guard]), |it| Some(&guards[it.parent?]));
        let is_assumed = match owner {
            Owner::Teleport => {
                around.any(|it| it.condition.is_steered()) || has(Some("disabled"), is_invented)
            }
            _ => has(Some("key"), |key| key.is_empty() || is_invented(key)),
        };
        let is_wanted =
            owner == Owner::Teleport || has(None, |_| true) || has(Some("ref"), |_| true);
        if owner == Owner::Teleport || (call.site.has_own_key && has(Some("key"), |_| true)) {
            *self.usage.assumed.entry(call.site.location.start).or_default() |= is_assumed;
        }
        if is_wanted {
            self.want();
        }
    }

    /// An element is patched by other rules than a component, so a dynamic one gets its changes as both.
    fn repeat_as_element(&mut self, callees: &[Callee], first_read: usize) {
        let is_element = callees.iter().filter_map(|callee| match *callee {
            Callee::At(tag) => {
                Some(Condition::Test(tag, Test::Equals(Sample::Literal(ANY_ELEMENT.into()))))
            }
            Callee::Named(_) => None,
        });
        let Some(is_element) = is_element.reduce(Condition::and) else { return };
        let reads = self.usage.guards[self.guard].reads[first_read..].to_vec();
        self.within(is_element, |this| {
            let guard = &mut this.usage.guards[this.guard];
            (guard.reads, guard.is_repeat) = (reads, true);
        });
    }

    fn callee(&self, tag: &Source<'p>) -> Option<Callee> {
        match tag {
            Source::Component(name) => Some(Callee::Named(component_name(name))),
            Source::Sample(Sample::Literal(Json::String(name)))
                if !name.is_empty() && !is_html_tag(name) && !is_svg_tag(name) =>
            {
                Some(Callee::Named(component_name(name)))
            }
            &Source::Place(place) if place != STATE && !self.usage.places.is_slot(place) => {
                Some(Callee::At(place))
            }
            _ => None,
        }
    }

    fn props(&mut self, props: &'p Expr<'p>, owner: Owner<'p>) {
        match props.kind {
            ExprKind::Record(fields) => {
                fields.iter().for_each(|(name, value)| self.prop(name, value, owner))
            }
            ExprKind::Object(entries) => {
                for (key, value) in entries {
                    match key.as_ref().map(|key| (key, key.kind)) {
                        Some((_, ExprKind::String(name))) => self.prop(name, value, owner),
                        Some((key, ExprKind::Helper { helper: Helper::ToHandlerKey, .. })) => {
                            self.flow(key);
                            self.used(value, Uses::FUNCTION);
                        }
                        Some(_) => drop(self.entry(key.as_ref(), value)),
                        None => self.props(value, owner),
                    }
                }
            }
            ExprKind::Helper {
                helper: Helper::MergeProps | Helper::NormalizeProps | Helper::GuardReactiveProps,
                arguments,
                ..
            } => {
                arguments.iter().for_each(|argument| self.props(argument, owner));
            }
            _ => {
                let object = self.spread(props);
                self.given.props.push((None, object));
            }
        }
    }

    /// Follows an object whose properties are all copied. It is given one, so that something in it can change.
    pub(super) fn spread(&mut self, object: &'p Expr<'p>) -> Flow<'p> {
        self.spread_with(object, SPREAD, Uses::SHOWN)
    }

    fn spread_with(&mut self, object: &'p Expr<'p>, name: &'p str, uses: Uses) -> Flow<'p> {
        let whole = self.used(object, Uses::OBJECT | Uses::SHOWN);
        if whole.iter().any(|source| matches!(source, Source::Props(0))) {
            let first = self.members[0].props.first().copied();
            let prop = self.member(&vec![Source::Props(0)], first.unwrap_or(ANY_PROP));
            self.note(&prop, Uses::SHOWN);
        }
        let is_plain = |&place: &_| place != STATE && self.usage.places[place].name != GIVEN_SLOTS;
        let member =
            self.member(&places_of(&whole).filter(is_plain).map(Source::Place).collect(), name);
        self.note(&member, uses);
        whole
    }

    fn prop(&mut self, name: &'p str, value: &'p Expr<'p>, owner: Owner<'p>) {
        let uses = match (name, owner) {
            ("class", _) => return self.class(value),
            ("key", _) => Uses::KEY | Uses::SHOWN,
            ("style", _) => Uses::STYLE,
            ("to", Owner::Teleport) => Uses::TELEPORT_TARGET,
            ("disabled" | "defer", Owner::Teleport) => Uses::TESTED,
            ("type", Owner::Element("input")) => Uses::INPUT_TYPE,
            ("tag", Owner::TransitionGroup) => Uses::TEXT,
            (
                "rows" | "cols" | "size" | "tabIndex" | "colSpan" | "rowSpan" | "span" | "start",
                Owner::Element(_),
            )
            | (
                "width" | "height",
                Owner::Element("img" | "video" | "canvas" | "source" | "input"),
            )
            | ("value" | "min" | "max", Owner::Element("progress" | "meter" | "li")) => {
                Uses::NUMBER
            }
            (_, Owner::Element(_))
                if is_boolean_attr(name) || matches!(name, "hidden" | "indeterminate") =>
            {
                // An empty text counts as on, and so does `false` where the element has no such property.
                Uses::TESTED | Uses::OPTIONAL
            }
            _ if is_on(name) => Uses::FUNCTION,
            _ => Uses::SHOWN,
        };
        self.usage.has_teleport |= uses == Uses::TELEPORT_TARGET;
        let value = self.used(value, uses);
        self.given.props.push((Some(name), value));
    }

    /// In a class object only the truth of the values counts.
    fn class(&mut self, value: &'p Expr<'p>) {
        match value.kind {
            ExprKind::Class(inner) => self.class(inner),
            ExprKind::Array(parts) => {
                parts.iter().for_each(|part| self.class(part));
            }
            ExprKind::Record(fields) => {
                fields.iter().for_each(|(_, is_on)| drop(self.tested(is_on)))
            }
            _ => drop(self.used(value, Uses::SHOWN)),
        }
    }

    pub(super) fn helper(&mut self, helper: Helper, arguments: &'p [Expr<'p>]) -> Flow<'p> {
        match (helper, arguments) {
            (Helper::ResolveComponent, [Expr { kind: ExprKind::String(name), .. }]) => {
                return self
                    .own_component(&component_name(name))
                    .unwrap_or(vec![Source::Component(name)]);
            }
            (Helper::ResolveDynamicComponent | Helper::NormalizeStyle, [value]) => {
                return self.flow(value);
            }
            (Helper::WithModifiers | Helper::WithKeys, [handler, _]) => {
                let mut handler = self.used(handler, Uses::FUNCTION);
                handler.retain(|source| matches!(source, Source::Closure(_)));
                return handler;
            }
            (Helper::ToHandlers, [listeners, ..]) => match listeners.kind {
                ExprKind::Record(fields) => {
                    fields.iter().for_each(|(_, handler)| drop(self.used(handler, Uses::FUNCTION)))
                }
                _ => drop(self.spread_with(listeners, "click", Uses::FUNCTION)),
            },
            (Helper::RenderList, [source, render, ..]) => {
                self.render_list(source, render, Self::flow)
            }
            (Helper::RenderSlot, [_, name, props, fallback, rest @ ..]) => {
                rest.iter().for_each(|key| drop(self.used(key, Uses::KEY | Uses::SHOWN)));
                self.outlet(name, props, fallback);
            }
            (Helper::WithDirectives, [vnode, Expr { kind: ExprKind::Array(directives), .. }]) => {
                self.flow(vnode);
                directives.iter().for_each(|directive| self.directive(directive, vnode));
            }
            _ => arguments.iter().for_each(|argument| drop(self.used(argument, Uses::SHOWN))),
        }
        Flow::new()
    }

    fn directive(&mut self, directive: &'p Expr<'p>, vnode: &'p Expr<'p>) {
        match directive.kind {
            ExprKind::Array(
                [
                    Expr { kind: ExprKind::Symbol(Helper::VShow | Helper::VModelCheckbox), .. },
                    value,
                    ..,
                ],
            ) => {
                self.tested(value);
            }
            ExprKind::Array(
                [Expr { kind: ExprKind::Symbol(Helper::VModelText), .. }, value, ..],
            ) if let Some(accepted) = accepted_value(vnode) => {
                let value = self.used(value, Uses::SHOWN);
                self.equality(&value, &literal(accepted));
            }
            _ => drop(self.used(directive, Uses::SHOWN)),
        }
    }

    /// Follows a `v-for`, with `row` on the result of its function.
    fn render_list(
        &mut self,
        source: &'p Expr<'p>,
        render: &'p Expr<'p>,
        row: impl FnOnce(&mut Self, &'p Expr<'p>) -> Flow<'p>,
    ) {
        let ExprKind::Function(code) = render.kind else { return };
        let names_key_and_index =
            matches!(code.parameters.get(2), Some(pattern) if !matches!(pattern, Pattern::Ignore));
        let uses = if names_key_and_index { Uses::DICTIONARY } else { Uses::LOOPED };
        let list = self.following(|this| this.used(source, uses));
        let is_over_slots =
            places_of(&list).any(|place| self.usage.places[place].name == GIVEN_SLOTS);
        let place = single_place(&list).filter(|_| !is_over_slots);
        let has_rows =
            place.map(|place| Condition::Test(place, Test::Length(Ordering::Greater, 0.0)));
        let has_rows = has_rows.or_else(|| self.has_rows_left(source));
        self.within(has_rows.unwrap_or(Condition::Unknown), |this| {
            let guard = &mut this.usage.guards[this.guard];
            guard.list = place.or(guard.list);
            this.want();
            let item = if is_over_slots { this.any_slot(&Flow::new()) } else { this.items(&list) };
            let [key, index] = [place, None].map(|of| vec![Source::RowIndex(of)]);
            this.in_frame(code, &[item, key, index], |this| {
                if let [Statement::Return(result)] = code.body {
                    row(this, result);
                }
            });
        });
    }

    /// When a loop over `total - 1` has rows. It then has two counts to change between.
    fn has_rows_left(&mut self, count: &'p Expr<'p>) -> Option<Condition> {
        let ExprKind::Binary {
            operator: BinaryOperator::Subtraction,
            left,
            right: &Expr { kind: ExprKind::Number(less), .. },
        } = count.kind
        else {
            return None;
        };
        let total = self.flow(left);
        self.ordering(&total, Ordering::Greater, &literal(number(less + 1.0)));
        Some(self.ordering(&total, Ordering::Greater, &literal(number(less))))
    }

    fn outlet(&mut self, name: &'p Expr<'p>, props: &'p Expr<'p>, fallback: &'p Expr<'p>) {
        if let Some(given) = &self.scopes[self.scope].given {
            let wanted = if let ExprKind::String(name) = name.kind { Some(name) } else { None };
            let fitting =
                given.slots.iter().filter(|(own, _)| own.zip(wanted).is_none_or(|(a, b)| a == b));
            let slots = Flow::from_iter(fitting.flat_map(|(_, slot)| slot.clone()));
            self.used(name, Uses::SHOWN);
            let props = self.slot_props(props);
            if slots.is_empty()
                && let ExprKind::Function(code) = fallback.kind
            {
                self.function(code, &[]);
            }
            return drop(self.call_own(&slots, &[props]));
        }
        let slot = if let ExprKind::String(name) = name.kind {
            let slots = self.context("$slots");
            self.member(&slots, name)
        } else {
            let name = self.used(name, Uses::SHOWN);
            self.any_slot(&name)
        };
        self.slot_props(props);
        let text = self.slot_text();
        let (_, is_given) = self.truth_of(slot.into());
        if let ExprKind::Function(code) = fallback.kind {
            // The fallback also stands in for content that renders nothing.
            let (_, shows_something) = self.truth_of(text.into());
            self.within(is_given.and(shows_something).not(), |this| this.function(code, &[]));
        }
    }

    fn slot_props(&mut self, props: &'p Expr<'p>) -> Flow<'p> {
        let outer = std::mem::take(&mut self.given);
        self.props(props, Owner::Other);
        let (mut fields, mut spread) = (Vec::new(), Flow::new());
        for (name, value) in std::mem::replace(&mut self.given, outer).props {
            match name {
                Some(name) => fields.push((name, value)),
                None => spread.extend(value),
            }
        }
        either(vec![Source::Record(fields.into())], spread)
    }

    fn slot_text(&mut self) -> Flow<'p> {
        let text = self.context(SLOT_TEXT);
        self.note(&text, Uses::SHOWN);
        text
    }

    /// The slots that a computed `name` may stand for.
    pub(super) fn any_slot(&mut self, name: &Flow<'p>) -> Flow<'p> {
        let slots = self.context("$slots");
        self.slot_text();
        self.equality(name, &literal(ANY_SLOT));
        let mut found = self.member(&slots, ANY_SLOT);
        for source in name {
            if let Source::Sample(Sample::Literal(Json::String(name))) = source {
                found = either(found, self.member(&slots, self.arena.alloc_str(name)));
            }
        }
        found
    }

    /// Follows the children of stand-ins. With no `callees`, it only gathers them for a real component.
    fn slots(&mut self, slots: &'p Expr<'p>, callees: Option<&[Callee]>) -> Flow<'p> {
        match slots.kind {
            ExprKind::Record(record)
                if let [(first, name), (second, function), ..] = record.fields
                    && [first.text(), second.text()] == ["name", "fn"]
                    && !is_slot_function(name) =>
            {
                self.slot(Some(name), None, function, callees)
            }
            ExprKind::Record(fields) => fields
                .iter()
                .for_each(|(name, function)| self.slot(None, Some(name), function, callees)),
            ExprKind::Object(entries) => entries
                .iter()
                .for_each(|(name, function)| self.slot(name.as_ref(), None, function, callees)),
            ExprKind::Helper {
                helper: Helper::CreateSlots,
                arguments: [fixed, Expr { kind: ExprKind::Array(dynamic), .. }],
                ..
            } => {
                std::iter::once(fixed)
                    .chain(*dynamic)
                    .for_each(|part| drop(self.slots(part, callees)));
            }
            ExprKind::Helper {
                helper: Helper::RenderList, arguments: [source, render], ..
            } => {
                self.render_list(source, render, |this, slot| this.slots(slot, callees));
            }
            ExprKind::Conditional { .. } => {
                drop(self.branches(slots, |this, slot| this.slots(slot, callees)))
            }
            _ => drop(self.flow(slots)),
        }
        Flow::new()
    }

    fn slot(
        &mut self,
        computed: Option<&'p Expr<'p>>,
        mut name: SlotName<'p>,
        function: &'p Expr<'p>,
        callees: Option<&[Callee]>,
    ) {
        match computed.map(|computed| (computed, computed.kind)) {
            Some((_, ExprKind::String(text))) => name = Some(text),
            Some((computed, _)) => drop(self.used(computed, Uses::SHOWN)),
            None => {}
        }
        let ExprKind::Helper { arguments: [Expr { kind: ExprKind::Function(code), .. }], .. } =
            function.kind
        else {
            return;
        };
        let Some(callees) = callees else {
            let slot = self.closure(code, false);
            return self.given.slots.push((name, slot));
        };
        let mut props = Flow::new();
        for callee in callees {
            let next_key = self.usage.places[STATE].members.len();
            let place = self
                .usage
                .components
                .entry(callee.clone())
                .or_default()
                .slots
                .entry(name)
                .or_default();
            if !code.parameters.is_empty() {
                let place = *place.get_or_insert_with(|| {
                    self.usage.places.key(self.arena.alloc_str(&format!("{SLOT_PROPS}{next_key}")))
                });
                props.extend(self.read(Some(place)));
                if let Callee::At(tag) = callee {
                    self.usage.places[*tag].uses |= Uses::SCOPED_TAG;
                }
            }
        }
        self.note(&props, Uses::OBJECT);
        self.function(code, &[props]);
    }
}

/// A value for an input whose type refuses ordinary text.
fn accepted_value(input: &Expr<'_>) -> Option<Json> {
    let ExprKind::VNode(VNodeCall {
        props: Some(Expr { kind: ExprKind::Record(props), .. }), ..
    }) = input.kind
    else {
        return None;
    };
    let ExprKind::String(kind) = props.iter().find(|prop| prop.0 == "type")?.1.kind else {
        return None;
    };
    Some(match kind {
        "number" | "range" => 5.into(),
        "color" => "#336699".into(),
        "date" => "2024-05-06".into(),
        "datetime-local" => "2024-05-06T07:08".into(),
        "month" => "2024-05".into(),
        "time" => "07:08".into(),
        "week" => "2024-W19".into(),
        _ => return None,
    })
}

fn is_slot_function(expr: &Expr<'_>) -> bool {
    matches!(expr.kind, ExprKind::Helper { helper: Helper::WithCtx, .. })
}
