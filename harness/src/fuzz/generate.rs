//! Makes random scenarios from the grammar.

use std::sync::Arc;

use proptest::prelude::{RngExt, Strategy};
use proptest::strategy::NewTree;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::grammar::{Condition, Features, GRAMMAR, Kind, Piece, Rule, Symbol};
use super::{FeatureSet, Reducer};
use crate::scenario::{Component, State};
use crate::{Scenario, TemplateOptions};

/// Each may use those after it.
const COMPONENTS: [&str; 3] = ["Foo", "Bar", "Baz"];

const MOST_LOOPS: usize = 6;

/// The first four may change.
const BINDING_TYPES: [&str; 6] =
    ["setup-ref", "setup-maybe-ref", "setup-let", "data", "setup-const", "setup-reactive-const"];

/// The strategy that gives valid scenarios, and shrinks them with a [`Reducer`].
#[derive(Clone, Copy, Debug)]
pub struct Cases;

impl Strategy for Cases {
    type Tree = Reducer;
    type Value = Scenario;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        Ok(Reducer::new(Generator::new(runner.rng(), FeatureSet::default()).scenario()))
    }
}

/// The case with this number in the campaign with this seed.
pub fn case(seed: u64, number: u64) -> Scenario {
    case_with_features(seed, number, FeatureSet::default()).0
}

/// Also gives the features that the case uses.
pub(super) fn case_with_features(
    seed: u64,
    number: u64,
    allowed: FeatureSet,
) -> (Scenario, Features) {
    let key = [seed, number, 0, 0].map(u64::to_le_bytes);
    let mut rng = TestRng::from_seed(RngAlgorithm::ChaCha, key.as_flattened());
    let mut generator = Generator::new(&mut rng, allowed);
    (generator.scenario(), generator.used)
}

pub(super) struct Generator<'r> {
    pub rng: &'r mut TestRng,
    allowed: FeatureSet,
    enabled: Features,
    used: Features,
    text: String,
    /// How many more elements the template should get.
    room: i32,
    loops: usize,
    is_component: bool,
    /// The components that the template may use.
    callees: &'static [&'static str],
    variables: Vec<Kind>,
    open_tags: Vec<String>,
    directives: Symbol,
    is_keyless: bool,
    id: u32,
}

impl<'r> Generator<'r> {
    /// A case with few features meets each of their combinations often, and one fault does not hide the others.
    fn new(rng: &'r mut TestRng, allowed: FeatureSet) -> Self {
        let share = rng.random_range(0.2..0.7);
        let enabled = (0..GRAMMAR.features.len())
            .fold(0, |set, bit| set | Features::from(rng.random_bool(share)) << bit);
        Self {
            rng,
            allowed,
            enabled: enabled & allowed.0,
            used: 0,
            text: String::new(),
            room: 0,
            loops: 0,
            is_component: false,
            callees: &[],
            variables: Vec::new(),
            open_tags: Vec::new(),
            directives: GRAMMAR.symbol("plain"),
            is_keyless: false,
            id: 0,
        }
    }

    fn scenario(&mut self) -> Scenario {
        let most = if self.allowed.has("component") { COMPONENTS.len() } else { 0 };
        let components = &COMPONENTS[..self.rng.random_range(0..=most)];
        let mut scenario =
            Scenario { template: self.template("root", components, 7), ..Scenario::default() };
        self.is_component = true;
        let mut all_text = scenario.template.clone();
        for (index, name) in components.iter().enumerate() {
            if all_text.contains(name) || all_text.contains("\"view\"") {
                let options: Component = self.json(GRAMMAR.symbol("options_of_component"));
                let template = self.template("component_root", &components[index + 1..], 3);
                all_text += &template;
                scenario.components.insert((*name).into(), Component { template, ..options });
            }
        }
        // Only the root uses `view`, so no component renders itself.
        self.callees = components;
        if self.allowed.has_scripts() {
            self.add_scripts(&mut scenario);
            return scenario;
        }
        scenario.states = self.states(&state_keys(&all_text));
        if self.allowed.has("bindings") && self.rng.random_bool(0.5) {
            let may_write = all_text.contains(" v-model") || all_text.contains(" @");
            let is_constant = |key: &str| {
                !may_write && scenario.states[1..].iter().all(|it| !it.contains_key(key))
            };
            scenario.options = self.bindings(&scenario.template, &[], is_constant);
            for component in scenario.components.values_mut() {
                component.options =
                    self.bindings(&component.template, &component.props, is_constant);
            }
        }
        scenario
    }

    /// Options that say what a script might have declared each name of `template` as.
    fn bindings(
        &mut self,
        template: &str,
        props: &[String],
        is_constant: impl Fn(&str) -> bool,
    ) -> Option<Arc<TemplateOptions>> {
        let mut bindings =
            State::from_iter(props.iter().map(|prop| (prop.clone(), "props".into())));
        for (key, _) in state_keys(template) {
            let kinds = &BINDING_TYPES[..if is_constant(key) { BINDING_TYPES.len() } else { 4 }];
            bindings.entry(key).or_insert(self.pick(kinds).into());
        }
        with_bindings(bindings)
    }

    fn template(
        &mut self,
        symbol: &str,
        callees: &'static [&'static str],
        most_elements: i32,
    ) -> String {
        self.callees = callees;
        self.room = self.rng.random_range(1..=most_elements);
        self.expand(GRAMMAR.symbol(symbol));
        std::mem::take(&mut self.text)
    }

    pub fn states(&mut self, keys: &[(&str, Symbol)]) -> Vec<State> {
        let mut whole =
            State::from_iter(keys.iter().map(|&(key, values)| (key.into(), self.json(values))));
        let mut states = vec![whole.clone()];
        for _ in 0..if keys.is_empty() { 0 } else { self.rng.random_range(2..=5) } {
            let mut step = State::new();
            for _ in 0..self.rng.random_range(1..=keys.len().min(4) + 1) {
                let (key, values) = self.pick(keys);
                step.insert(key.into(), self.json(values));
            }
            step.retain(|key, value| {
                whole.insert(key.clone(), value.clone()).as_ref() != Some(value)
            });
            states.extend((!step.is_empty()).then_some(step));
        }
        states
    }

    pub fn json<T: serde::de::DeserializeOwned>(&mut self, symbol: Symbol) -> T {
        self.expand(symbol);
        let value = serde_json::from_str(&self.text).expect("the grammar gives valid JSON");
        self.text.clear();
        value
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.random_range(0..choices.len())]
    }

    fn weight(&self, rule: &Rule) -> u32 {
        let holds = |condition: &Condition| match *condition {
            Condition::Room => self.room > 0,
            Condition::FewLoops => self.loops < MOST_LOOPS,
            Condition::Component => self.is_component,
            Condition::Root => !self.is_component,
            Condition::Callee => !self.callees.is_empty(),
            Condition::Keyable => !self.is_keyless,
            Condition::Later => !self.is_first_in_template(),
            Condition::InScope(kind) => self.variables.contains(&kind),
        };
        if rule.features & !self.enabled == 0 && rule.conditions.iter().all(holds) {
            rule.weight
        } else {
            0
        }
    }

    fn is_first_in_template(&self) -> bool {
        self.text
            .rsplit('<')
            .nth(1)
            .is_some_and(|tag| tag.starts_with("template") && tag.ends_with('>'))
    }

    fn expand(&mut self, symbol: Symbol) {
        let rules = &GRAMMAR.symbols[symbol];
        let total = rules.iter().map(|rule| self.weight(rule)).sum();
        let mut left = if rules.len() == 1 { 0 } else { self.rng.random_range(0..total) };
        let is_drawn =
            |rule: &&Rule| left.checked_sub(self.weight(rule)).map(|rest| left = rest).is_none();
        let rule = rules.iter().find(is_drawn).expect("each symbol has a rule that needs nothing");
        self.used |= rule.features;
        let outer = (self.variables.len(), self.is_keyless);
        rule.pieces.iter().for_each(|&piece| self.write(piece));
        // An element ends the scope of what it declares.
        if matches!(rule.pieces.first(), Some(Piece::Text(text)) if text.starts_with('<')) {
            self.variables.truncate(outer.0);
            self.is_keyless = outer.1;
        }
    }

    fn write(&mut self, piece: Piece) {
        match piece {
            Piece::Text(text) => self.text += text,
            Piece::Symbol(symbol) => self.expand(symbol),
            Piece::Host { symbol, directives } => {
                self.directives = directives;
                self.expand(symbol);
            }
            Piece::Directives => {
                self.room -= 1;
                self.expand(self.directives);
                self.is_keyless = false;
            }
            Piece::List(symbol) => self.write_list(symbol),
            Piece::Id => self.text += &self.id.to_string(),
            Piece::Tag | Piece::Callee => {
                let start = self.text.len();
                self.write(if let Piece::Tag = piece {
                    Piece::Symbol(GRAMMAR.symbol("tag_name"))
                } else {
                    Piece::ComponentName
                });
                self.open_tags.push(self.text[start..].into());
            }
            Piece::ComponentName => {
                let name = self.pick(self.callees);
                self.text += name;
            }
            Piece::End => self.text.extend(["</", &self.open_tags.pop().unwrap_or_default(), ">"]),
            Piece::Keyless => self.is_keyless = true,
            Piece::Declare(kind) => {
                self.loops += usize::from(matches!(kind, Kind::Item | Kind::Row));
                self.variables.push(kind);
                self.write(Piece::Newest(kind));
            }
            Piece::Newest(kind) | Piece::Variable(kind) => {
                let count = self.variables.iter().filter(|&&other| other == kind).count();
                let number = if let Piece::Newest(_) = piece {
                    count
                } else {
                    self.rng.random_range(1..=count)
                };
                self.text.extend([
                    kind.name(),
                    &if number > 1 { number.to_string() } else { String::new() },
                ]);
            }
        }
    }

    /// Some of the numbers from 1 to 4 in any order, so that two lists mostly share a few.
    fn write_list(&mut self, symbol: Symbol) {
        let mut ids = [1, 2, 3, 4];
        for index in 0..self.pick(&[0, 1, 2, 2, 3, 3, 4]) {
            ids.swap(index, self.rng.random_range(index..4));
            self.id = ids[index];
            self.text += if index > 0 { ", " } else { "" };
            self.expand(symbol);
        }
    }
}

/// The options that give a template this binding metadata.
pub(super) fn with_bindings(bindings: State) -> Option<Arc<TemplateOptions>> {
    (!bindings.is_empty()).then(|| binding_options(bindings).into())
}

pub(super) fn binding_options(bindings: State) -> TemplateOptions {
    let binding_metadata = serde_json::Value::Object(bindings).try_into().ok();
    TemplateOptions { binding_metadata, ..TemplateOptions::default() }
}

/// The keys of the state that templates name, with the symbols for their values.
pub(super) fn state_keys(templates: &str) -> Vec<(&'static str, Symbol)> {
    let mut keys = Vec::from_iter(
        paths(templates).filter_map(|path| GRAMMAR.state_key(path.split('.').next()?)),
    );
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// The words of a template or an expression, such as `row.id`, without the tags, strings and selectors.
pub(super) fn paths(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| {
        c.is_ascii_alphanumeric() || matches!(c, '.' | '$' | '<' | '/' | '#' | '\'' | '-')
    };
    let words = text.split(move |c| !is_in_word(c)).map(|word| word.trim_start_matches("..."));
    words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
}
