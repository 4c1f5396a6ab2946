//! Calls: of unknown functions, and of JavaScript's own, which say what their receivers and arguments are.

use blocktree_runtime::js::is_host_global;
use blocktree_runtime::program::{Expr, ExprKind};

use super::{Flow, Followed, Source, Walker, either, list_of, places_of, single_place};
use crate::invent::condition::{Condition, Test};
use crate::invent::place::{RANDOM, STATE, Uses, add_sample};

/// What the receiver of a well-known method must be.
fn receiver_of(method: &str) -> Option<Uses> {
    Some(match method {
        "map" | "flatMap" | "filter" | "find" | "findLast" | "findIndex" | "findLastIndex"
        | "some" | "every" | "forEach" | "reduce" | "reduceRight" | "join" | "flat" | "sort"
        | "reverse" | "toSorted" | "toReversed" | "splice" | "pop" | "shift" | "unshift" => {
            Uses::LIST
        }
        "trim" | "trimStart" | "trimEnd" | "toUpperCase" | "toLowerCase" | "toLocaleUpperCase"
        | "toLocaleLowerCase" | "localeCompare" | "normalize" | "trimLeft" | "trimRight"
        | "matchAll" | "codePointAt" | "charAt" | "charCodeAt" | "split" | "replace"
        | "replaceAll" | "substring" | "substr" | "padStart" | "padEnd" | "startsWith"
        | "endsWith" | "repeat" | "match" => Uses::TEXT,
        "slice" | "concat" | "includes" | "indexOf" | "lastIndexOf" | "at" => Uses::SEQUENCE,
        "toFixed" | "toPrecision" | "toExponential" | "toLocaleString" => Uses::NUMBER,
        "toString" => Uses::JOINED | Uses::SHOWN,
        "hasOwnProperty" => Uses::OBJECT,
        "bind" | "call" | "apply" => Uses::FUNCTION,
        _ => return None,
    })
}

impl<'p> Walker<'p> {
    pub(super) fn call(
        &mut self,
        callee: &'p Expr<'p>,
        arguments: &'p [Expr<'p>],
        optional: bool,
    ) -> Followed<'p> {
        if let Some(flow) = self.script_call(callee, arguments) {
            return flow.into();
        }
        let function = match callee.kind {
            ExprKind::Member { object, name, .. }
                if matches!(name.text, "push" | "unshift" | "splice") && self.has_scripts() && let receiver = self.flow(object)
                    // A router has a `push` too.
                    && (name.text != "push" || !matches!(receiver[..], [Source::Place(_)])) =>
            {
                let (numbers, added) = arguments.split_at(if name.text == "splice" {
                    arguments.len().min(2)
                } else {
                    0
                });
                self.note(&receiver, Uses::LIST);
                self.arguments(numbers, Uses::NUMBER);
                let added = self.flows(added).into_iter().fold(Flow::new(), either);
                self.assign(object, list_of(added));
                return receiver.into();
            }
            ExprKind::Global(name) if !is_host_global(name) => {
                return self.global_call(name, "", arguments);
            }
            ExprKind::Member {
                object: &Expr { kind: ExprKind::Global(namespace), .. },
                name,
                ..
            } if !is_host_global(namespace) => {
                return self.global_call(namespace, name.text, arguments);
            }
            ExprKind::Member { object, name, optional, .. }
                if let Some(uses) = receiver_of(name.text) =>
            {
                let receiver = self.receiver(object, optional || uses.intersects(Uses::LIST));
                self.note(&receiver, if optional { uses | Uses::OPTIONAL } else { uses });
                return self.method_call(receiver, name.text, arguments);
            }
            _ => self.used(callee, if optional { Uses::OPTIONAL } else { Uses::empty() }),
        };
        if function.iter().any(|source| matches!(source, Source::Closure(_) | Source::Emit(_))) {
            let arguments = self.flows(arguments);
            // Whoever listens is told of the values.
            if matches!(function[0], Source::Emit(_)) {
                arguments.iter().for_each(|argument| self.note(argument, Uses::SHOWN));
            }
            return self.call_own(&function, &arguments);
        }
        let first = self.arguments(arguments, Uses::SHOWN);
        let takes_row = places_of(&first).any(|place| self.usage.places[place].row_depth > 0);
        let callable: Vec<_> = places_of(&function)
            .filter(|&place| place != STATE && !self.usage.places.is_slot(place))
            .collect();
        let literal = arguments.iter().find_map(|argument| {
            if let ExprKind::String(text) = argument.kind { Some(text) } else { None }
        });
        let results = callable.into_iter().filter_map(|mut place| {
            // `prop(item, 'icon')` and `prop(item, 'items')` are different things.
            if let Some(literal) = literal.filter(|literal| !literal.starts_with(['$', '_'])) {
                self.usage.places[place].uses |= Uses::FUNCTION;
                let cases = self.usage.places.member(place, "$for")?;
                place = self.usage.places.member(cases, literal)?;
                self.read(Some(place));
            }
            self.usage.places[place].uses |=
                if takes_row { Uses::TAKES_ROW } else { Uses::empty() };
            let result = self.usage.places.result(place);
            self.read(result)
        });
        Flow::from_iter(results).into()
    }

    pub(super) fn flows(&mut self, all: &'p [Expr<'p>]) -> Vec<Flow<'p>> {
        all.iter().map(|one| self.flow(one)).collect()
    }

    /// Follows all the arguments, and gives the first.
    fn arguments(&mut self, arguments: &'p [Expr<'p>], uses: Uses) -> Flow<'p> {
        Vec::from_iter(arguments.iter().map(|argument| self.used(argument, uses)))
            .into_iter()
            .next()
            .unwrap_or_default()
    }

    fn global_call(
        &mut self,
        namespace: &str,
        name: &str,
        arguments: &'p [Expr<'p>],
    ) -> Followed<'p> {
        let flow = match (namespace, name) {
            ("Array", "isArray") => {
                let place = single_place(&self.arguments(arguments, Uses::empty()));
                return place
                    .and_then(|place| self.has_type(place, "array"))
                    .unwrap_or(Condition::Unknown)
                    .into();
            }
            ("Boolean", "") if let [argument] = arguments => return self.tested(argument).1.into(),
            ("Array", "from") | ("Set", "") if let [list, rest @ ..] = arguments => {
                let list = self.used(list, Uses::LIST);
                if rest.is_empty() { list } else { return self.method_call(list, "map", rest) }
            }
            ("Object", "keys" | "values" | "entries") => {
                let dictionary = self.arguments(arguments, Uses::DICTIONARY);
                let items = self.items(&dictionary);
                list_of(match name {
                    "keys" => Flow::new(),
                    "values" => items,
                    _ => list_of(items),
                })
            }
            ("Object", "groupBy") if let [list, rest @ ..] = arguments => {
                let list = self.used(list, Uses::LIST);
                let keys = self.callback(&list, rest, false).flow;
                self.note(&keys, Uses::JOINED);
                list_of(list)
            }
            ("Object", "fromEntries") | ("Map", "") => {
                let entries = self.arguments(arguments, Uses::LIST);
                let entry = self.items(&entries);
                self.note(&entry, Uses::LIST);
                Flow::new()
            }
            ("Math", "random") => {
                let random = self.usage.places.key(RANDOM);
                self.usage.places.result(random);
                vec![Source::Derived]
            }
            ("JSON", "parse")
                if let [
                    Expr { kind: ExprKind::Call { callee, arguments: [original], .. }, .. },
                ] = arguments
                    && matches!(callee.kind, ExprKind::Member { name, .. } if name.text == "stringify") =>
            {
                self.used(original, Uses::SHOWN)
            }
            ("JSON", "parse") => {
                self.arguments(arguments, Uses::JSON);
                Flow::new()
            }
            ("Object", "assign") => {
                let all = arguments
                    .iter()
                    .fold(Flow::new(), |all, argument| either(all, self.spread(argument)));
                arguments.first().inspect(|target| self.assign(target, all.clone()));
                all
            }
            _ => {
                let takes_numbers = matches!(
                    namespace,
                    "Math" | "Number" | "Array" | "isNaN" | "isFinite" | "parseInt" | "parseFloat"
                );
                self.arguments(arguments, if takes_numbers { Uses::NUMBER } else { Uses::SHOWN });
                Flow::new()
            }
        };
        flow.into()
    }

    fn method_call(
        &mut self,
        receiver: Flow<'p>,
        method: &'p str,
        arguments: &'p [Expr<'p>],
    ) -> Followed<'p> {
        for place in places_of(&receiver) {
            let methods = &mut self.usage.places[place].methods;
            methods.extend(Some(method).filter(|method| !methods.contains(method)));
        }
        let flow = match method {
            "includes" | "startsWith" | "endsWith" => {
                return self.search(&receiver, arguments).into();
            }
            "indexOf" | "lastIndexOf" => vec![Source::Position(self.search(&receiver, arguments))],
            "map" => list_of(self.callback(&receiver, arguments, false).flow),
            "flatMap" => self.callback(&receiver, arguments, false).flow,
            "forEach" => self.callback(&receiver, arguments, false).flow,
            "reduce" | "reduceRight" => self.callback(&receiver, arguments, true).flow,
            "sort" | "toSorted" => {
                self.callback(&receiver, arguments, true);
                receiver
            }
            "filter" | "find" | "findLast" | "findIndex" | "findLastIndex" | "some" | "every" => {
                let passes = self.callback(&receiver, arguments, false);
                let (_, passes) = self.truth_of(passes);
                self.last_search = Some(passes.clone());
                match method {
                    "filter" => receiver,
                    "find" | "findLast" => {
                        return Followed { flow: self.items(&receiver), truth: Some(passes) };
                    }
                    "some" | "every" => return passes.into(),
                    _ => vec![Source::Position(passes)],
                }
            }
            "concat" => either(receiver, self.arguments(arguments, Uses::SHOWN)),
            "slice" | "flat" | "reverse" | "toReversed" => {
                self.arguments(arguments, Uses::NUMBER);
                receiver
            }
            "at" | "pop" | "shift" => {
                self.arguments(arguments, Uses::NUMBER);
                self.items(&receiver)
            }
            "trim" | "trimStart" | "trimEnd" | "toLowerCase" | "toLocaleLowerCase" => receiver,
            "toLocaleString" | "localeCompare" => {
                let compares = method == "localeCompare";
                self.arguments(arguments, if compares { Uses::TEXT } else { Uses::SHOWN });
                let (class, name) =
                    if compares { ("Collator", "compare") } else { ("NumberFormat", "format") };
                let places = &mut self.usage.places;
                let intl = places.key("Intl");
                let instance = places.member(intl, class).and_then(|class| places.result(class));
                if let Some(function) = instance.and_then(|instance| places.member(instance, name))
                {
                    places[function].uses |= Uses::FUNCTION;
                    if compares && let Some(order) = places.result(function) {
                        places[order].uses |= Uses::NUMBER;
                    }
                }
                Flow::new()
            }
            _ => {
                let takes_numbers = matches!(
                    method,
                    "toFixed" | "toPrecision" | "repeat" | "substring" | "substr" | "charAt"
                );
                self.arguments(arguments, if takes_numbers { Uses::NUMBER } else { Uses::SHOWN });
                Flow::new()
            }
        };
        flow.into()
    }

    /// Follows the function that an array method calls for each item. `in_pairs` says that it takes two items.
    fn callback(
        &mut self,
        list: &Flow<'p>,
        arguments: &'p [Expr<'p>],
        in_pairs: bool,
    ) -> Followed<'p> {
        let item = self.items(list);
        let Some((callback, rest)) = arguments.split_first() else { return Followed::default() };
        let start = self.arguments(rest, Uses::SHOWN);
        let parameters = match (in_pairs, rest) {
            (false, _) => [item, vec![Source::RowIndex(None)]],
            (true, []) => [item.clone(), item],
            (true, _) => [start, item],
        };
        match callback.kind {
            ExprKind::Function(code) => self.function(code, &parameters),
            ExprKind::Context(name) if let Some(own) = self.own_name(self.name_at(name)) => {
                self.call_own(&own.flow, &parameters)
            }
            _ => self.call(callback, &[], false),
        }
    }

    /// Says when `receiver` holds the first argument.
    fn search(&mut self, receiver: &Flow<'p>, arguments: &'p [Expr<'p>]) -> Condition {
        let sought = self.arguments(arguments, Uses::SHOWN);
        let Some(place) = single_place(receiver) else {
            let items = self.items(receiver);
            return self.equality(&sought, &items);
        };
        let Some(sample) = self.sample_of(&sought) else { return Condition::Unknown };
        add_sample(&mut self.usage.places[place].sought, sample.clone());
        Condition::Test(place, Test::Contains(sample))
    }
}
