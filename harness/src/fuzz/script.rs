//! Gives a generated scenario's components scripts: constants, own state, computed values and options for their props.

use proptest::prelude::RngExt;
use serde_json::json;

use super::generate::{Generator, binding_options, state_keys};
use super::grammar::{GRAMMAR, Symbol};
use crate::scenario::{Component, EVENT, State};
use crate::{Scenario, TemplateOptions};

/// What a script can make of a name that its template reads.
#[derive(Clone, Copy)]
enum Kind {
    Input,
    Constant,
    State,
    Plain,
    Computed,
    Copy,
    WatchedCopy,
}

/// Those that can be assigned come first.
const KINDS: [Kind; 9] = {
    use Kind::*;
    [Input, State, State, Plain, Copy, WatchedCopy, Computed, Constant, Constant]
};
const ASSIGNABLE: usize = 6;

const PROP_TYPES: [&str; 5] =
    ["[]", "['String']", "['Boolean']", "['Boolean', 'String']", "['String', 'Boolean']"];

/// Every script has the flag `on`, and these change it. The last two need the prop `p`.
const EFFECTS: [&str; 4] = [
    "",
    "$onMounted(() => { on = !on })",
    "$watch(() => $props.p, () => { on = !on })",
    "$watchEffect(() => { on = !$props.p })",
];

/// The changes in place that suit a key of the state.
fn mutations(key: &str) -> &'static [&'static str] {
    match key {
        "xs" | "ys" => {
            &[".push(Math.max(4, ...§) + 1)", ".reverse()", ".splice(1, 1)", ".sort()", ".shift()"]
        }
        "rows" => &[".reverse()", ".pop()", ".forEach(row => { row.on = !row.on })"],
        "map" => &[".k9 = 9"],
        _ => &[],
    }
}

impl Generator<'_> {
    /// Also gives the root a first button, and replaces the states with some that have events.
    pub(super) fn add_scripts(&mut self, scenario: &mut Scenario) {
        let mut inputs = Vec::new();
        let template = format!("<button @click=\"act\"></button>{}", scenario.template);
        let mut root = Component { template, ..Component::default() };
        self.add_script("", &mut root, &mut inputs);
        (scenario.template, scenario.script, scenario.options) =
            (root.template, root.script, root.options);
        for (name, component) in &mut scenario.components {
            self.add_script(&format!("{name}."), component, &mut inputs);
        }
        inputs.sort_unstable();
        inputs.dedup();
        let keys = Vec::from_iter(inputs.iter().map(|(key, values)| (key.as_str(), *values)));
        scenario.states = self.states(&keys);
        for _ in 0..self.rng.random_range(1..=3) {
            let at = self.rng.random_range(1..=scenario.states.len());
            if at == scenario.states.len() || self.rng.random_bool(0.7) {
                scenario.states.insert(at, State::new());
            }
            // The button is element 1. Two more always follow it, if only the Teleport targets.
            let element = self.rng.random_range(2..=3);
            let event = match self.rng.random_range(0..6) {
                0 | 1 => json!({ "call": "act" }),
                2 | 3 => json!({ "type": "click", "element": 1 }),
                4 => json!({ "type": "click", "element": element }),
                _ => json!({ "type": "input", "element": element, "set": { "value": "2" } }),
            };
            scenario.states[at].insert(EVENT.into(), event);
        }
    }

    /// Adds the keys of the state that the component then reads to `inputs`. Those of its own start with `prefix`.
    fn add_script(
        &mut self,
        prefix: &str,
        component: &mut Component,
        inputs: &mut Vec<(String, Symbol)>,
    ) {
        // A prop with no value is what a Boolean one casts.
        component.template = component.template.replace(" p=\"one\"", " p");
        let (mut lines, mut actions) = (Vec::new(), vec!["on = !on".to_owned()]);
        let mut bindings = State::from_iter([("act".into(), "setup-const".into())]);
        for prop in &component.props {
            bindings.insert(prop.clone(), "props".into());
            let default = format!(", default: {}", self.literal(GRAMMAR.symbol("text")));
            let (types, default) = (self.pick(&PROP_TYPES), self.pick(&["", &default]));
            lines.push(format!("$props.{prop} = {{ type: {types}{default} }}"));
        }
        lines.push("on = $ref(true)".into());
        let may_assign = [" v-model", " @"].iter().any(|it| component.template.contains(it));
        for (key, values) in state_keys(&component.template) {
            let (value, other) = (self.literal(values), self.literal(values));
            let is_assigned = may_assign && matches!(key, "a" | "n" | "s" | "t" | "xs" | "rows");
            let kind = match [&value, &other].iter().any(|it| it.contains("$function")) {
                true => Kind::Input,
                false => self.pick(&KINDS[..if is_assigned { ASSIGNABLE } else { KINDS.len() }]),
            };
            let source = format!("{key}Source");
            let (code, binding) = match kind {
                Kind::Input => {
                    let scoped = format!("{prefix}{key}");
                    inputs.push((self.pick(&[key, key, &scoped]).into(), values));
                    bindings.insert(key.into(), "setup-maybe-ref".into());
                    continue;
                }
                Kind::Constant if value.starts_with(['[', '{']) => (value, "setup-const"),
                Kind::Constant => (value, self.pick(&["setup-const", "literal-const"])),
                Kind::State => (format!("$ref({value})"), "setup-ref"),
                Kind::Plain => (value, "setup-let"),
                Kind::Computed => {
                    (format!("$computed(() => on ? {source} : {value})"), "setup-ref")
                }
                Kind::Copy => (format!("$ref({source})"), "setup-ref"),
                Kind::WatchedCopy => (
                    format!("$ref({source}); $watch(() => {source}, now => {{ {key} = now }})"),
                    "setup-ref",
                ),
            };
            lines.push(format!("{key} = {code}"));
            bindings.insert(key.into(), binding.into());
            match (kind, mutations(key)) {
                (Kind::Constant, _) => {}
                (Kind::State, all @ [_, ..]) if self.rng.random_bool(0.7) => {
                    actions.push(format!("{key}{}", self.pick(all).replace('§', key)));
                }
                (Kind::State | Kind::Plain, _) => {
                    actions.push(format!("{key} = on ? {} : {other}", self.literal(values)));
                }
                _ => inputs.push((source, values)),
            }
        }
        lines.push(format!("act = () => {{ {} }}; $later('act', act)", actions.join("; ")));
        let effects =
            if component.props.iter().any(|it| it == "p") { &EFFECTS } else { &EFFECTS[..2] };
        lines.extend(Some(self.pick(effects).to_owned()).filter(|it| !it.is_empty()));
        component.script = Some(lines.join(";\n"));
        let inline = self.rng.random_bool(0.7);
        component.options = Some(TemplateOptions { inline, ..binding_options(bindings) }.into());
    }

    fn literal(&mut self, values: Symbol) -> String {
        self.json::<serde_json::Value>(values).to_string()
    }
}
