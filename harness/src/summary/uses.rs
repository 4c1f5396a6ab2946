//! What a piece of code reads and writes.

use std::collections::BTreeSet;

use blocktree_compiler::expression::{Expression, Syntax};
use blocktree_compiler::script::{Literal, ValueType};
use blocktree_compiler::shared::is_globally_allowed;
use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::ScopeFlags;

use super::items::{Holder, Items, Kind, Node, Reference, argument};

/// Items, by their positions.
pub(super) type Set = BTreeSet<usize>;

#[derive(Clone, Default)]
pub(super) struct Uses {
    /// Every item that it mentions.
    pub items: Set,
    /// Those whose values it reads or calls as it runs.
    pub now: Set,
    /// Those that it reads in a function which runs later, if at all.
    pub later: Set,
    /// The refs and the reactive objects that it hands over whole, so that other code can follow and change them.
    pub escaping: Set,
    pub writes: Vec<Write>,
    /// Whether it uses a name that is declared elsewhere.
    pub is_open: bool,
    /// Whether it changes anything, or emits.
    pub has_effects: bool,
    /// Whether it waits for something.
    pub awaits: bool,
}

#[derive(Clone)]
pub(super) struct Write {
    pub item: usize,
    /// The values that it may assign. For a change in place there are none.
    pub value: Option<ValueType>,
    /// What the assigned value reads.
    pub sources: Set,
}

impl Uses {
    /// Adds what a function does, which is called now or else later.
    pub fn add(&mut self, other: &Self, is_now: bool) {
        self.items.extend(&other.items);
        if is_now { &mut self.now } else { &mut self.later }.extend(&other.now);
        self.later.extend(&other.later);
        self.escaping.extend(&other.escaping);
        self.writes.extend_from_slice(&other.writes);
        self.is_open |= other.is_open;
        self.has_effects |= other.has_effects;
        self.awaits |= other.awaits;
    }

    /// What `node` itself uses. If it is a function and `is_called`, its body counts as running now.
    pub fn of<'a>(items: &Items<'a>, node: Node<'a>, is_called: bool) -> Self {
        let mut finder = Finder::new(items, false);
        finder.runs_now = is_called;
        match node {
            Node::Expression(it) => finder.visit_expression(it),
            Node::Function(it) => finder.visit_function(it, ScopeFlags::Function),
            Node::Statement(it) => finder.visit_statement(it),
            Node::Path(path) => finder.note(
                items.member(first_name(path)).map(|item| Reference { item, is_value: true }),
            ),
        }
        finder.uses
    }

    /// The same for any expression.
    pub fn of_expression<'a>(items: &Items<'a>, expression: &js::Expression<'a>) -> Self {
        let mut finder = Finder::new(items, false);
        finder.visit_expression(expression);
        finder.uses
    }

    /// What a template's listener uses, or else the target of its `v-model`.
    pub fn of_handler<'a>(items: &Items<'a>, handler: &Expression<'a>, is_model: bool) -> Self {
        let mut finder = Finder::new(items, true);
        match handler.syntax() {
            _ if is_model => {
                let name = first_name(handler.text.trim());
                let value = (name == handler.text.trim()).then_some(ValueType::Unknown);
                finder.uses.writes.extend(items.in_template(name).map(|item| Write {
                    item,
                    value,
                    sources: Set::new(),
                }));
            }
            Syntax::Expression(tree) => finder.visit_expression(tree),
            Syntax::Statements(program) => finder.visit_program(program),
            _ => {}
        }
        finder.uses
    }
}

fn first_name(path: &str) -> &str {
    path.split(['.', '[', '!', '?']).next().unwrap_or(path)
}

/// Whether a method of this name calls the function that it is given at once.
pub(super) fn calls_back_at_once(method: &str) -> bool {
    const NAMES: &str = "map flatMap filter find findLast findIndex findLastIndex some every forEach reduce \
        reduceRight sort toSorted from replace replaceAll groupBy";
    NAMES.split_ascii_whitespace().any(|name| name == method)
}

fn changes_in_place(method: &str) -> bool {
    const NAMES: &str = "push pop shift unshift splice sort reverse fill add set delete clear";
    NAMES.split_ascii_whitespace().any(|name| name == method)
}

/// The member that a call calls.
pub(super) fn method_of<'r, 'a>(
    call: &'r js::CallExpression<'a>,
) -> Option<&'r js::StaticMemberExpression<'a>> {
    match call.callee.get_inner_expression() {
        js::Expression::StaticMemberExpression(member) => Some(member),
        _ => None,
    }
}

/// The values of a literal, or of an expression that can only give one type.
pub(super) fn type_of(value: &js::Expression<'_>) -> ValueType {
    match value.get_inner_expression() {
        js::Expression::BooleanLiteral(it) => ValueType::Literal(Literal::Boolean(it.value)),
        js::Expression::NumericLiteral(it) => ValueType::Literal(Literal::Number(it.value)),
        js::Expression::StringLiteral(it) => {
            ValueType::Literal(Literal::String(it.value.to_string()))
        }
        js::Expression::NullLiteral(_) => ValueType::Null,
        js::Expression::Identifier(it) if it.name == "undefined" => ValueType::Undefined,
        js::Expression::UnaryExpression(it) if it.operator.is_not() => ValueType::Boolean,
        _ => ValueType::Unknown,
    }
}

struct Finder<'f, 'a> {
    items: &'f Items<'a>,
    /// A template needs no `.value`, and its scopes are not known.
    is_in_template: bool,
    uses: Uses,
    /// Whether the code lies in a function that runs later.
    is_later: bool,
    /// Whether the next function is called at once.
    runs_now: bool,
}

impl<'f, 'a> Finder<'f, 'a> {
    fn new(items: &'f Items<'a>, is_in_template: bool) -> Self {
        Self { items, is_in_template, uses: Uses::default(), is_later: false, runs_now: false }
    }

    fn resolve_name(&self, name: &js::IdentifierReference<'a>) -> Option<Reference> {
        match self.is_in_template {
            true => {
                self.items.in_template(&name.name).map(|item| Reference { item, is_value: true })
            }
            false => self.items.resolve_name(name),
        }
    }

    fn note(&mut self, reference: Option<Reference>) {
        let Some(Reference { item, is_value }) = reference else { return self.uses.is_open = true };
        let (uses, own) = (&mut self.uses, &self.items.all[item]);
        uses.items.insert(item);
        uses.is_open |= matches!(own.kind, Kind::Input(_));
        uses.has_effects |= matches!(&own.kind, Kind::Alias(target) if target == "$emit");
        if is_value {
            if self.is_later { &mut uses.later } else { &mut uses.now }.insert(item);
        } else if own.holder == Holder::Ref {
            uses.escaping.insert(item);
        }
    }

    /// Notes a change of `object`, or of something inside it.
    fn note_change(&mut self, mut object: &js::Expression<'a>) {
        let reference = loop {
            object = match object.get_inner_expression() {
                js::Expression::Identifier(name)
                    if self.is_in_template || self.items.is_local(name) =>
                {
                    break self.resolve_name(name);
                }
                whole
                    if !self.is_in_template
                        && let Some(reference) = self.items.resolve(whole) =>
                {
                    break Some(reference);
                }
                member if member.is_member_expression() => member.to_member_expression().object(),
                // What `find` gives lies inside its list, and any other result is new.
                js::Expression::CallExpression(call)
                    if let Some(it) = method_of(call)
                        && it.property.name == "find" =>
                {
                    &it.object
                }
                _ => return,
            };
        };
        self.note_write(reference, None, Set::new());
    }

    fn note_write(&mut self, target: Option<Reference>, value: Option<ValueType>, sources: Set) {
        self.uses.has_effects = true;
        self.uses.writes.extend(target.map(|Reference { item, .. }| Write {
            item,
            value,
            sources,
        }));
    }

    fn note_assignment(
        &mut self,
        target: &js::SimpleAssignmentTarget<'a>,
        value: ValueType,
        sources: Set,
    ) {
        let (whole, object) = match target {
            js::SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => {
                (self.resolve_name(name), None)
            }
            js::SimpleAssignmentTarget::StaticMemberExpression(member) => (
                self.items.resolve_member(member).filter(|_| !self.is_in_template),
                Some(&member.object),
            ),
            js::SimpleAssignmentTarget::ComputedMemberExpression(member) => {
                (None, Some(&member.object))
            }
            other => (None, other.get_expression()),
        };
        match (whole, object) {
            (Some(_), _) => self.note_write(whole, Some(value), sources),
            (None, Some(object)) => {
                let first = self.uses.writes.len();
                self.note_change(object);
                self.uses.writes[first..]
                    .iter_mut()
                    .for_each(|write| write.sources = sources.clone());
            }
            (None, None) => {}
        }
    }

    /// Visits `code`, and gives the items that it mentions.
    fn mentions(&mut self, visit: impl FnOnce(&mut Self)) -> Set {
        let outer = std::mem::take(&mut self.uses.items);
        visit(self);
        let inner = std::mem::replace(&mut self.uses.items, outer);
        self.uses.items.extend(&inner);
        inner
    }

    fn in_function(&mut self, visit: impl FnOnce(&mut Self)) {
        let is_later = self.is_later || !std::mem::take(&mut self.runs_now);
        let outer = std::mem::replace(&mut self.is_later, is_later);
        visit(self);
        self.is_later = outer;
    }

    /// Whether `call` runs code that is not read.
    fn is_foreign(&self, call: &js::CallExpression<'a>) -> bool {
        let mut callee = call.callee.get_inner_expression();
        loop {
            callee = match (self.items.resolve(callee), callee) {
                (Some(it), _) => {
                    return matches!(self.items.all[it.item].kind, Kind::Input(_))
                        || self.items.all[it.item].holder == Holder::Unknown;
                }
                (_, js::Expression::StaticMemberExpression(it)) => it.object.get_inner_expression(),
                (_, js::Expression::Identifier(it)) => {
                    return !self.items.is_local(it) && !is_globally_allowed(&it.name);
                }
                _ => return false,
            };
        }
    }
}

impl<'a> Visit<'a> for Finder<'_, 'a> {
    fn visit_identifier_reference(&mut self, name: &js::IdentifierReference<'a>) {
        let reference = self.resolve_name(name);
        let is_known = || {
            self.items.is_local(name) || (is_globally_allowed(&name.name) && name.name != "Date")
        };
        if reference.is_some() || self.is_in_template || !is_known() {
            self.note(reference);
        }
    }

    fn visit_static_member_expression(&mut self, member: &js::StaticMemberExpression<'a>) {
        match self.items.resolve_member(member).filter(|_| !self.is_in_template) {
            reference @ Some(_) => self.note(reference),
            None if matches!(member.object, js::Expression::ThisExpression(_)) => {
                self.uses.is_open = true
            }
            None => {
                self.uses.is_open |= member.property.name == "random";
                walk::walk_static_member_expression(self, member);
            }
        }
    }

    fn visit_expression(&mut self, expression: &js::Expression<'a>) {
        self.uses.is_open |= matches!(
            expression,
            js::Expression::ImportMeta(_) | js::Expression::ImportExpression(_)
        );
        walk::walk_expression(self, expression);
    }

    /// Whoever is given `this` may change anything.
    fn visit_this_expression(&mut self, _: &js::ThisExpression) {
        let variables = self
            .items
            .all
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it.kind, Kind::Variable(_)));
        self.uses.escaping.extend(variables.map(|(index, _)| index));
        self.uses.is_open = true;
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let method = method_of(call);
        let name = method.map_or("", |it| it.property.name.as_str());
        self.uses.awaits |= matches!(name, "then" | "finally" | "$nextTick")
            || self.items.callee_name(call) == Some("nextTick");
        self.visit_expression(&call.callee);
        let is_foreign = !self.is_in_template && self.is_foreign(call);
        let sources = self.mentions(|this| {
            for given in &call.arguments {
                let value = given.as_expression().map(js::Expression::get_inner_expression);
                this.runs_now =
                    calls_back_at_once(name) && value.is_some_and(js::Expression::is_function);
                let whole = value.and_then(|it| this.items.resolve(it)).filter(|_| is_foreign);
                this.uses.escaping.extend(
                    whole
                        .map(|it| it.item)
                        .filter(|&it| this.items.all[it].holder == Holder::Reactive),
                );
                this.visit_argument(given);
            }
        });
        let changed = match method {
            Some(it) if name == "assign" && it.object.is_specific_id("Object") => argument(call, 0),
            Some(it) if changes_in_place(name) && !is_foreign => Some(&it.object),
            _ => None,
        };
        let first = self.uses.writes.len();
        changed.inspect(|object| self.note_change(object));
        self.uses.writes[first..].iter_mut().for_each(|write| write.sources = sources.clone());
    }

    fn visit_assignment_expression(&mut self, assignment: &js::AssignmentExpression<'a>) {
        let sources = self.mentions(|this| this.visit_expression(&assignment.right));
        let targets = self.mentions(|this| this.visit_assignment_target(&assignment.left));
        let value = if assignment.operator.is_assign() {
            type_of(&assignment.right)
        } else {
            ValueType::Unknown
        };
        match assignment.left.as_simple_assignment_target() {
            Some(target) => self.note_assignment(target, value, sources),
            None => targets.into_iter().for_each(|item| {
                self.note_write(
                    Some(Reference { item, is_value: true }),
                    Some(ValueType::Unknown),
                    sources.clone(),
                );
            }),
        }
    }

    fn visit_update_expression(&mut self, update: &js::UpdateExpression<'a>) {
        self.note_assignment(&update.argument, ValueType::Number, Set::new());
        walk::walk_update_expression(self, update);
    }

    fn visit_unary_expression(&mut self, unary: &js::UnaryExpression<'a>) {
        if unary.operator.is_delete() {
            self.note_change(&unary.argument);
        }
        walk::walk_unary_expression(self, unary);
    }

    fn visit_await_expression(&mut self, waited: &js::AwaitExpression<'a>) {
        self.uses.awaits = true;
        walk::walk_await_expression(self, waited);
    }

    fn visit_function(&mut self, function: &js::Function<'a>, flags: ScopeFlags) {
        self.in_function(|this| walk::walk_function(this, function, flags));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &js::ArrowFunctionExpression<'a>) {
        self.in_function(|this| walk::walk_arrow_function_expression(this, arrow));
    }

    fn visit_ts_type(&mut self, _: &js::TSType<'a>) {}
}

/// What each item uses, alone and with the functions that it calls.
pub(super) struct Analysis<'s, 'a> {
    pub items: &'s Items<'a>,
    pub own: Vec<Uses>,
}

impl<'s, 'a> Analysis<'s, 'a> {
    pub fn new(items: &'s Items<'a>) -> Self {
        let own = items.all.iter().map(|item| {
            let is_called =
                !matches!(item.kind, Kind::Variable(_) | Kind::Input(_) | Kind::Statement(_));
            let mut uses = Uses::default();
            item.kind.nodes().for_each(|node| uses.add(&Uses::of(items, node, is_called), true));
            if let Kind::Alias(path) | Kind::Accessor(path) = &item.kind {
                let target = path
                    .strip_prefix("$props.")
                    .map_or(items.variable(first_name(path)), |it| items.prop(it));
                uses.items.extend(target);
                uses.now.extend(target);
            }
            uses
        });
        Self { items, own: own.collect() }
    }

    /// `uses`, with all that the functions do which it mentions.
    pub fn with_calls(&self, mut uses: Uses) -> Uses {
        let is_function = |item: &usize| matches!(self.items.all[*item].kind, Kind::Function(_));
        let mut added = BTreeSet::new();
        loop {
            let called = uses
                .items
                .iter()
                .copied()
                .filter(is_function)
                .map(|it| (it, uses.now.contains(&it)));
            let new = Vec::from_iter(called.filter(|&it| added.insert(it)));
            if new.is_empty() {
                return uses;
            }
            new.into_iter().for_each(|(function, is_now)| uses.add(&self.own[function], is_now));
        }
    }

    pub fn whole(&self, item: usize) -> Uses {
        self.with_calls(self.own[item].clone())
    }

    pub fn has_effects(&self, expression: &js::Expression<'a>) -> bool {
        self.with_calls(Uses::of_expression(self.items, expression)).has_effects
    }
}
