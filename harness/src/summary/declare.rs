//! Decides what each item of a script becomes: a constant, state, a computed value, a copy, or an input.

use blocktree_compiler::script::{Literal, Loader, Prop, PropDefault, Script, ValueType};
use blocktree_compiler::shared::hyphenate;
use oxc_ast::ast as js;

use super::items::{
    Holder, Item, Items, Kind, Node, Reactivity, Variable, function_parts, property,
};
use super::print::{Code, Printer};
use super::uses::{Analysis, Set, Uses, Write, type_of};
use super::{Declaration, Summary, Suspect};
use crate::workspace::Markup;

/// A larger constant is left to be invented, since each step would render all of it.
const MAX_CONSTANT_BYTES: usize = 16 << 10;

/// A name with one of these words says that it keeps a first value on purpose.
const FIRST_VALUE_WORDS: &str = "initial init default defaults original orig first start previous prev old saved \
    snapshot baseline backup last was";

struct Declarer<'d, 'a> {
    items: &'d Items<'a>,
    analysis: Analysis<'d, 'a>,
    markup: &'d Markup<'a>,
    /// What each item uses, with the functions that it calls.
    whole: Vec<Uses>,
    /// All that the script and the template write, by item.
    writes: Vec<Vec<Write>>,
    /// What is handed to code that is not read.
    escaping: Set,
    /// What a watcher mentions, and what such code as is not simulated does.
    watched: Set,
    watched_elsewhere: Set,
    /// What the template's bindings depend on.
    shown: Set,
    /// The items that are left undeclared, and those that never change.
    inputs: Set,
    constants: Set,
    copies: Set,
}

pub(super) fn summarize<'a>(
    items: &Items<'a>,
    script: &Script<'a>,
    markup: &Markup<'a>,
    loader: &dyn Loader,
) -> Summary {
    let mut declarer = Declarer::new(items, markup);
    (0..items.all.len()).for_each(|item| declarer.classify(item));
    let activity = super::activity::Activity::of(items, &declarer.analysis.own, &declarer.writes);
    let mut summary = Summary { activity, ..Summary::default() };
    let needed = declarer.needed();
    for prop in &script.props {
        let Some(item) = items.prop(&blocktree_compiler::shared::camelize(&prop.name)) else {
            continue;
        };
        if needed.contains(&item) || needed.iter().any(|&it| declarer.is_all_props(it)) {
            summary.declarations.extend(declarer.prop_options(item, prop));
            summary.types.insert(items.all[item].name.clone(), prop_type(prop, loader));
        }
    }
    // Functions and computed values can be used before their declarations.
    let is_hoisted = |item: &usize| {
        !matches!(items.all[*item].kind, Kind::Variable(_))
            && !items.all[*item].name.is_empty()
            && !matches!(items.all[*item].kind, Kind::Input(_))
    };
    for &item in
        needed.iter().filter(|it| is_hoisted(it)).chain(needed.iter().filter(|it| !is_hoisted(it)))
    {
        summary.declarations.extend(declarer.declaration(item));
        if let Item { name, kind: Kind::Variable(variable), .. } = &items.all[item]
            && !declarer.inputs.contains(&item)
        {
            summary
                .types
                .extend(declarer.variable_type(item, variable).map(|it| (name.clone(), it)));
            let changes_in_place = declarer.writes[item].iter().any(|write| write.value.is_none());
            summary.changes_in_place |= changes_in_place;
            summary.has_list |= matches!(variable.value, Some(js::Expression::ArrayExpression(it)) if changes_in_place || !it.elements.is_empty());
            summary.holds_state |=
                !declarer.writes[item].is_empty() || !declarer.sources(item).is_empty();
        }
    }
    let is_reset = |write: &Write| {
        let falsy = [Literal::Boolean(false), Literal::String(String::new()), Literal::Number(0.0)]
            .map(ValueType::Literal);
        write.value.as_ref().is_some_and(|it| {
            matches!(it, ValueType::Null | ValueType::Undefined) || falsy.contains(it)
        })
    };
    let reset = declarer.writes.iter().flatten().filter(|it| is_reset(it));
    summary.resettable.extend(reset.map(|write| items.all[write.item].name.clone()));
    summary
}

impl<'d, 'a> Declarer<'d, 'a> {
    fn new(items: &'d Items<'a>, markup: &'d Markup<'a>) -> Self {
        let analysis = Analysis::new(items);
        let whole = Vec::from_iter((0..items.all.len()).map(|item| analysis.whole(item)));
        let handlers = Vec::from_iter(
            markup.handlers.iter().map(|&(code, is_model)| Uses::of_handler(items, code, is_model)),
        );
        let mut writes = vec![Vec::new(); items.all.len()];
        for write in analysis.own.iter().chain(&handlers).flat_map(|it| &it.writes) {
            writes[write.item].push(write.clone());
        }
        let mentioned_by = |accept: fn(&Kind) -> bool| {
            let all = items.all.iter().zip(&whole).filter(|(item, _)| accept(&item.kind));
            all.flat_map(|(_, uses)| uses.items.iter().copied()).collect()
        };
        let mut declarer = Self {
            items,
            markup,
            writes,
            escaping: analysis.own.iter().flat_map(|it| &it.escaping).copied().collect(),
            watched: mentioned_by(|kind| matches!(kind, Kind::Watcher { .. })),
            watched_elsewhere: items
                .all
                .iter()
                .zip(&whole)
                .filter(|(it, _)| matches!(it.kind, Kind::Other(_)))
                .flat_map(|(_, uses)| uses.writes.iter().map(|it| it.item))
                .collect(),
            shown: Set::new(),
            inputs: Set::new(),
            constants: Set::new(),
            copies: Set::new(),
            analysis,
            whole,
        };
        declarer.shown =
            declarer.reachable(markup.shown.iter().filter_map(|name| items.in_template(name)));
        declarer
    }

    /// `items`, and all that their code mentions.
    fn reachable(&self, items: impl IntoIterator<Item = usize>) -> Set {
        let (mut found, mut pending) = (Set::new(), Vec::from_iter(items));
        while let Some(item) = pending.pop() {
            if found.insert(item) && (!self.inputs.contains(&item) || self.whole[item].has_effects)
            {
                pending.extend(&self.analysis.own[item].items);
            }
        }
        found
    }

    /// What the template mentions, and the watchers, hooks and callbacks that change any of it.
    fn needed(&self) -> Set {
        let mut needed = self.reachable(
            self.markup.mentioned.iter().filter_map(|name| self.items.in_template(name)),
        );
        loop {
            let acts = |item: &usize| {
                let (own, uses) = (&self.items.all[*item], &self.whole[*item]);
                let emits = uses.has_effects && uses.writes.is_empty();
                let runs =
                    own.name.is_empty() || matches!(own.kind, Kind::Input(_) | Kind::Variable(_));
                runs && !matches!(own.kind, Kind::Other(_))
                    && !needed.contains(item)
                    && (emits || uses.writes.iter().any(|write| needed.contains(&write.item)))
            };
            let more = self.reachable((0..self.items.all.len()).filter(acts));
            if more.is_empty() {
                return needed;
            }
            needed.extend(more);
        }
    }

    fn is_slots(&self, item: usize) -> bool {
        matches!(&self.items.all[item].kind, Kind::Alias(target) if target == "$slots")
    }

    fn is_all_props(&self, item: usize) -> bool {
        matches!(&self.items.all[item].kind, Kind::Alias(target) if target == "$props")
    }

    /// What can change among all that the value of a variable is computed from.
    fn sources(&self, item: usize) -> Set {
        let uses = &self.whole[item];
        let can_change = |source: &usize| match &self.items.all[*source].kind {
            Kind::Alias(target) => target != "$emit",
            Kind::Function(_) => false,
            Kind::Variable(Variable { reactivity: Reactivity::Const, .. }) => {
                self.inputs.contains(source) || self.copies.contains(source)
            }
            _ => true,
        };
        uses.now
            .difference(&uses.later)
            .copied()
            .filter(|it| *it != item)
            .filter(can_change)
            .collect()
    }

    fn classify(&mut self, item: usize) {
        let (own, uses) = (&self.items.all[item], &self.whole[item]);
        let is_input = match &own.kind {
            Kind::Input(_) => true,
            Kind::Variable(variable) => {
                let (sources, is_written) = (self.sources(item), !self.writes[item].is_empty());
                let is_state = !matches!(variable.reactivity, Reactivity::Const);
                let is_foreign =
                    own.holder == Holder::Unknown && variable.reactivity == Reactivity::Const;
                // It may be kept in step in a way that is not simulated.
                let may_follow = self.watched_elsewhere.contains(&item)
                    || self.escaping.contains(&item)
                    || (uses.is_open && self.watched.contains(&item));
                (own.is_shared && (is_state || is_written))
                    || !uses.escaping.is_empty()
                    || (is_foreign && sources.is_empty() && uses.is_open)
                    || (may_follow && !sources.is_empty())
                    || variable.value.is_some_and(|it| {
                        Node::Expression(it).span().size() as usize > MAX_CONSTANT_BYTES
                    })
            }
            _ => false,
        };
        self.whole[item].is_open |= !self.whole[item].items.is_disjoint(&self.inputs);
        let uses = &self.whole[item];
        if is_input {
            self.inputs.insert(item);
        } else if let Kind::Variable(variable) = &own.kind {
            let is_fixed = |it: &usize| {
                self.constants.contains(it) || matches!(self.items.all[*it].kind, Kind::Function(_))
            };
            if variable.reactivity == Reactivity::Const
                && !uses.is_open
                && !uses.has_effects
                && !uses.awaits
                && uses.items.iter().all(is_fixed)
            {
                self.constants.insert(item);
            } else if self.is_copy(item) {
                self.copies.insert(item);
            }
        }
    }

    /// Whether a variable is computed once from something that can change, and the source shows no other intent.
    fn is_copy(&self, item: usize) -> bool {
        let sources = self.sources(item);
        let is_first_value = |item: &usize| {
            let words = hyphenate(&self.items.all[*item].name).to_lowercase();
            words
                .split(['-', '_'])
                .any(|word| FIRST_VALUE_WORDS.split_ascii_whitespace().any(|it| it == word))
        };
        let origins = self.reachable(sources.iter().copied());
        let is_taken_again = |write: &Write| {
            !self
                .reachable(
                    write
                        .sources
                        .iter()
                        .copied()
                        .filter(|it| *it != item && !self.reachable([*it]).contains(&item)),
                )
                .is_disjoint(&origins)
        };
        let is_watched = |(own, uses): (&Item, &Uses)| {
            matches!(own.kind, Kind::Watcher { .. })
                && uses.writes.iter().any(|write| write.item == item)
        };
        !sources.is_empty()
            && !self.whole[item].has_effects
            && !is_first_value(&item)
            && !sources.iter().any(is_first_value)
            && !self.writes[item].iter().any(is_taken_again)
            && !self.items.all.iter().zip(&self.whole).any(is_watched)
    }

    fn print(&self, write: impl FnOnce(&mut Printer<'_, 'd, 'a>)) -> Code {
        let mut printer = Printer::new(&self.analysis);
        write(&mut printer);
        printer.code
    }

    /// How the reduced script reads an item.
    fn spelling(&self, item: usize) -> String {
        match &self.items.all[item] {
            Item { kind: Kind::Prop, name, .. } => format!("$props.{name}"),
            Item { kind: Kind::Alias(target), .. } => target.clone(),
            Item { name, .. } => name.clone(),
        }
    }

    fn spell_all(&self, items: impl IntoIterator<Item = usize>) -> String {
        Vec::from_iter(items.into_iter().map(|it| self.spelling(it))).join(", ")
    }

    fn declaration(&self, item: usize) -> Option<Declaration> {
        let (Item { name, span, kind, .. }, uses) = (&self.items.all[item], &self.whole[item]);
        let invented = format!("{name}$of({}", self.spell_all(self.sources(item)));
        let is_simple = |node| {
            let parts =
                if let Node::Expression(function) = node { function_parts(function) } else { None };
            let is_short = parts
                .is_some_and(|(_, statements, result)| statements.is_empty() && result.is_some());
            is_short
                && !uses.is_open
                && !uses.has_effects
                && !uses.awaits
                && !uses.items.iter().any(|&it| self.is_slots(it))
        };
        let (mut fallback, mut is_timeless, mut suspect) = (String::new(), false, None);
        // What waits for something must not end before the first render.
        let after_mount = |write: &dyn Fn(&mut Printer<'_, 'd, 'a>), waits: bool| {
            self.print(|it| {
                it.text(if waits { "$onMounted(() => { " } else { "" });
                write(it);
                it.text(if waits { " })" } else { "" });
            })
        };
        let code = match *kind {
            Kind::Input(value) | Kind::Variable(Variable { value, .. })
                if self.inputs.contains(&item) =>
            {
                let value = value.filter(|_| uses.has_effects)?;
                self.print(|it| _ = it.text("void (").expression(value).text(")"))
            }
            Kind::Input(_) | Kind::Prop | Kind::Other(_) => return None,
            Kind::Alias(ref target)
                if name == target || !self.markup.mentioned.contains(name.as_str()) =>
            {
                return None;
            }
            Kind::Alias(ref target) if target.strip_prefix("$props.") == Some(name) => return None,
            Kind::Alias(ref target) => {
                is_timeless = true;
                let is_fixed = matches!(target.as_str(), "$emit" | "$slots");
                let value =
                    if is_fixed { target.clone() } else { format!("$computed(() => {target})") };
                self.print(|it| _ = it.text(&format!("{name} = {value}")))
            }
            Kind::Accessor(ref path) => {
                is_timeless = path.starts_with("$props.");
                let set = path.strip_prefix("$props.").map_or(format!("{path} = $event"), |prop| {
                    format!("$emit('update:{prop}', $event)")
                });
                self.print(|it| {
                    _ = it.text(&format!("{name} = $computed(() => {path}, $event => {{ {set} }})"))
                })
            }
            Kind::Function(function) => {
                // A listener that changes nothing is as good as an invented one.
                if !uses.has_effects
                    && !self.shown.contains(&item)
                    && self.analysis.own.iter().all(|it| !it.items.contains(&item))
                {
                    return None;
                }
                is_timeless = self.shown.contains(&item) && is_simple(function);
                fallback = format!(
                    "{name} = (...all) => {invented}{}...all)",
                    if invented.ends_with('(') { "" } else { ", " }
                );
                self.print(|it| _ = it.text(&format!("{name} = ")).node(function))
            }
            Kind::Computed { getter, setter } => {
                (is_timeless, fallback) =
                    (is_simple(getter), format!("{name} = $computed(() => {invented}))"));
                // Vue does not track slots, so what reads nothing else is computed once.
                let sources = self.sources(item);
                if !sources.is_empty()
                    && sources.iter().all(|&it| self.is_slots(it))
                    && !uses.is_open
                    && self.shown.contains(&item)
                {
                    let code = self.print(|it| {
                        it.text(&format!("{name} = $ref(("))
                            .node(getter)
                            .text(&format!(")()); $copy('{name}', "))
                            .node(getter)
                            .text(")");
                    });
                    suspect = Some(Suspect {
                        code,
                        is_secondary: false,
                        is_written: false,
                        is_foreign: false,
                        value_start: None,
                        sources: self.origins(sources),
                    });
                }
                self.print(|it| {
                    it.text(&format!("{name} = $computed(")).node(getter);
                    setter.inspect(|&setter| _ = it.text(", ").node(setter));
                    it.text(")");
                })
            }
            Kind::Variable(variable) => {
                fallback = format!("{name} = $ref({invented}))");
                let is_element = self.markup.refs.contains(name.as_str())
                    && self.items.variable(name) == Some(item)
                    && self.items.all[item].holder == Holder::Ref;
                is_timeless = self.constants.contains(&item);
                suspect = self.suspect(item, variable).filter(|_| !is_element);
                let is_fixed =
                    variable.reactivity == Reactivity::Const && self.writes[item].is_empty();
                let wrapper = if is_element {
                    "$templateRef"
                } else if is_fixed {
                    ""
                } else {
                    "$ref"
                };
                self.print(|it| {
                    _ = self
                        .value(it.text(&format!("{name} = {wrapper}(")), name, variable)
                        .text(")")
                })
            }
            Kind::Watcher { source, callback: None, .. } => {
                after_mount(&|it| _ = it.text("$watchEffect(").node(source).text(")"), uses.awaits)
            }
            Kind::Watcher { source, callback: Some(callback), options } => {
                let is_on = |name| matches!(options.and_then(|it| property(it, name)), Some(js::Expression::BooleanLiteral(it)) if it.value);
                let sources = match source {
                    Node::Expression(js::Expression::ArrayExpression(all)) => all
                        .elements
                        .iter()
                        .filter_map(|it| it.as_expression().map(Node::Expression))
                        .collect(),
                    single => vec![single],
                };
                let is_object = |node: &Node| matches!(node, Node::Expression(it) if self.items.resolve(it).is_some_and(|it| self.items.all[it.item].holder == Holder::Reactive));
                let options = format!(
                    "{{ deep: {}, immediate: {} }}",
                    is_on("deep") || sources.iter().any(is_object),
                    is_on("immediate")
                );
                let brackets =
                    if matches!(source, Node::Expression(js::Expression::ArrayExpression(_))) {
                        ["[", "]"]
                    } else {
                        ["(", ")"]
                    };
                let write = |it: &mut Printer<'_, 'd, 'a>| {
                    it.text("$watch(() => ").text(brackets[0]);
                    for (position, &source) in sources.iter().enumerate() {
                        let is_getter = matches!(source, Node::Expression(it) if it.is_function());
                        it.text(if position > 0 { ", (" } else { "(" })
                            .node(source)
                            .text(if is_getter { ")()" } else { ")" });
                    }
                    // With several sources, the old values start as an empty list.
                    let around = if brackets[0] == "[" {
                        [", (now, old = []) => (", ")(now, old)"]
                    } else {
                        [", ", ""]
                    };
                    it.text(brackets[1])
                        .text(around[0])
                        .node(callback)
                        .text(around[1])
                        .text(&format!(", {options})"));
                };
                after_mount(&write, uses.awaits && is_on("immediate"))
            }
            Kind::Hook { function, is_mounted } => after_mount(
                &|it| _ = it.text("(").node(function).text(")()"),
                is_mounted || uses.awaits,
            ),
            Kind::Statement(statement) => after_mount(
                &|it| _ = it.node(statement),
                uses.awaits && !self.items.source(*span).contains("await"),
            ),
        };
        Some(Declaration {
            name: name.clone(),
            span: span.start as usize..span.end as usize,
            code,
            fallback,
            is_timeless,
            is_computed: matches!(kind, Kind::Computed { .. } | Kind::Function(_)),
            is_watcher: matches!(kind, Kind::Watcher { .. }),
            suspect,
        })
    }

    fn value<'p, 'q>(
        &self,
        printer: &'p mut Printer<'q, 'd, 'a>,
        name: &str,
        variable: Variable<'a>,
    ) -> &'p mut Printer<'q, 'd, 'a> {
        match (variable.value, variable.pattern) {
            (None, _) => printer.text("undefined"),
            (Some(value), None) => printer.expression(value),
            (Some(value), Some(pattern)) => printer
                .text("((")
                .pattern(pattern)
                .text(&format!(") => {name})("))
                .expression(value)
                .text(")"),
        }
    }

    /// A variable that is shown, and is a copy or is not reactive.
    fn suspect(&self, item: usize, variable: Variable<'a>) -> Option<Suspect> {
        let (name, is_copy) = (&self.items.all[item].name, self.copies.contains(&item));
        // What other code gives may be reactive, or hold refs.
        let is_object = !self.whole[item].is_open
            && !variable.value.is_some_and(|it| it.is_literal() || it.is_function());
        let forces_updates =
            ["forceUpdate", "triggerRef"].iter().any(|it| self.items.text.contains(it));
        let wrapper = match variable.reactivity {
            _ if forces_updates || self.items.all[item].holder == Holder::Unknown => "$ref",
            Reactivity::Let if !self.writes[item].is_empty() => "$plain",
            Reactivity::Const | Reactivity::Let
                if is_object && (!is_copy || !self.writes[item].is_empty()) =>
            {
                "$plain"
            }
            Reactivity::Shallow => "$shallowRef",
            _ => "$ref",
        };
        if !self.shown.contains(&item) || (!is_copy && wrapper == "$ref") {
            return None;
        }
        let sources = if is_copy { self.sources(item) } else { Set::new() };
        let code = self.print(|it| {
            self.value(it.text(&format!("{name} = {wrapper}(")), name, variable).text(")");
            if is_copy {
                self.value(it.text(&format!("; $copy('{name}', () => (")), name, variable)
                    .text(")");
                // Only these can make an invented function give something else.
                let sources = format!(", () => [{}]", self.spell_all(sources.iter().copied()));
                it.text(if self.whole[item].is_open { &sources } else { "" }).text(")");
            }
        });
        let is_secondary = is_copy
            && sources.iter().all(|it| self.copies.contains(it) && self.writes[*it].is_empty());
        Some(Suspect {
            code,
            is_secondary,
            is_written: !self.writes[item].is_empty(),
            is_foreign: self.whole[item].is_open,
            value_start: variable
                .pattern
                .and(variable.value)
                .map(|it| Node::Expression(it).span().start as usize),
            sources: self.origins(sources),
        })
    }

    /// The names of `sources`, and of all the values that those are computed from.
    fn origins(&self, sources: Set) -> Vec<String> {
        let (mut found, mut pending) = (Set::new(), Vec::from_iter(sources));
        while let Some(item) = pending.pop() {
            pending
                .extend(found.insert(item).then_some(&self.whole[item].now).into_iter().flatten());
        }
        found
            .into_iter()
            .flat_map(|it| [self.items.all[it].name.clone(), self.spelling(it)])
            .collect()
    }

    /// `$props.name = { default, type }`, if either changes what the prop gets.
    fn prop_options(&self, item: usize, prop: &Prop<'a>) -> Option<Declaration> {
        let default = match prop.default {
            PropDefault::Value(value) => Some((value, ")")),
            PropDefault::Factory(function) => Some((function, ")($props)")),
            PropDefault::None | PropDefault::Unknown => None,
        };
        let is_cast = prop.types.contains(&"Boolean");
        let (Item { name, span, .. }, types) =
            (&self.items.all[item], format!("type: {:?}", prop.types));
        let default = default.map(|(value, end)| {
            let takes_props =
                function_parts(value).is_some_and(|(parameters, ..)| !parameters.items.is_empty());
            (
                value,
                if takes_props {
                    end
                } else if end == ")" {
                    ")"
                } else {
                    ")()"
                },
            )
        });
        let start = format!("$props.{name} = {{ {types}");
        let code = self.print(|it| {
            it.text(&start);
            default.inspect(|(value, end)| _ = it.text(", default: (").expression(value).text(end));
            it.text(" }");
        });
        (is_cast || default.is_some()).then(|| Declaration {
            name: String::new(),
            span: span.start as usize..span.end as usize,
            code,
            fallback: format!("{start}, default: {name}$default }}"),
            is_timeless: true,
            is_watcher: false,
            is_computed: false,
            suspect: None,
        })
    }

    /// The values of a variable that starts with a literal.
    fn variable_type(&self, item: usize, variable: &Variable<'a>) -> Option<ValueType> {
        let first = type_of(variable.value.filter(|_| variable.pattern.is_none())?);
        let ValueType::Literal(literal) = &first else { return None };
        // Other code can assign to a member of `this`.
        let is_private = !self.escaping.contains(&item)
            && self.items.member(&self.items.all[item].name).is_none();
        let assigned = self.writes[item]
            .iter()
            .map(|write| write.value.clone().filter(|it| *it != ValueType::Unknown));
        let mut all = vec![first.clone()];
        match assigned.collect::<Option<Vec<_>>>().filter(|_| is_private) {
            Some(assigned) => all.extend(assigned),
            None => all.extend([
                ValueType::Null,
                match literal {
                    Literal::Boolean(_) => ValueType::Boolean,
                    Literal::Number(_) => ValueType::Number,
                    Literal::String(_) => ValueType::String,
                },
            ]),
        }
        Some(ValueType::Union(all))
    }
}

/// What a caller can pass.
fn prop_type(prop: &Prop<'_>, loader: &dyn Loader) -> ValueType {
    let mut all = match prop.value_type(loader) {
        ValueType::Union(all) => all,
        single => vec![single],
    };
    if !prop.is_required && !matches!(prop.default, PropDefault::Unknown) {
        all.push(ValueType::Undefined);
    }
    ValueType::Union(all)
}
