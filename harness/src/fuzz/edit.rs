//! The ways to make a scenario smaller.

use std::ops::Range;

use blocktree_compiler::ast::{Element, ElementKind, Node, Prop};
use blocktree_compiler::{Arena, Options, limits};
use serde_json::Value as Json;

use crate::{Scenario, TemplateOptions};

/// How large a scenario is. The fields count in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// The elements, texts, interpolations and comments in all its templates.
    pub nodes: usize,
    /// Its states.
    pub states: usize,
    /// The length of its JSON, without compiled code.
    pub bytes: usize,
}

impl Size {
    /// The size of `scenario`.
    pub fn of(scenario: &Scenario) -> Self {
        let mut nodes = 0;
        templates(scenario).for_each(|template| visit_nodes(template, &mut |_| nodes += 1));
        let bytes = serde_json::to_string(&scenario.without_code()).map_or(0, |json| json.len());
        Self { nodes, states: scenario.states.len(), bytes }
    }
}

/// One change. Templates are numbered as in a [`Location`](crate::Location).
#[derive(Clone, Debug)]
pub(super) enum Edit {
    DropStep(usize),
    /// From one step, or from all.
    DropKey(Option<usize>, String),
    /// Drops this item of the array or entry of the object in a key of one step.
    DropPart(usize, String, usize),
    /// Drops an item from every array that holds it.
    DropItem(Json),
    DropComponent(String),
    DropOptions(String),
    /// Drops this name from the binding metadata of every template.
    DropBinding(String),
    Replace {
        template: usize,
        range: Range<usize>,
        with: String,
    },
}

/// Every edit that may apply, those that remove the most first.
pub(super) fn edits(scenario: &Scenario) -> Vec<Edit> {
    let mut edits = Vec::from_iter((0..scenario.states.len() - 1).rev().map(Edit::DropStep));
    edits.extend(scenario.components.keys().cloned().map(Edit::DropComponent));
    let mut details = Vec::new();
    for (template, text) in templates(scenario).enumerate() {
        if template > 0 {
            edits.push(Edit::Replace {
                template: 0,
                range: 0..scenario.template.len(),
                with: text.into(),
            });
        }
        let replace = |(range, with)| Edit::Replace { template, range, with };
        visit_nodes(text, &mut |node| {
            edits.extend(node_replacements(scenario, text, node).into_iter().map(replace));
            details.extend(detail_replacements(text, node).into_iter().map(replace));
        });
    }
    edits.append(&mut details);
    edits.extend(scenario.components.keys().cloned().map(Edit::DropOptions));
    let bound = scenario.units().filter_map(|unit| unit.options).flat_map(|it| bindings(it));
    edits.extend(bound.map(|(name, _)| Edit::DropBinding(name)));
    for (step, state) in scenario.states.iter().enumerate() {
        for (key, value) in state {
            edits.extend(
                (step > 0 || !is_named(scenario, key))
                    .then(|| Edit::DropKey((step > 0).then_some(step), key.clone())),
            );
            let items = value.as_array().into_iter().flatten();
            edits.extend(items.clone().cloned().map(Edit::DropItem));
            let parts = value
                .as_object()
                .filter(|object| !object.contains_key("$function"))
                .map_or(items.count(), |object| object.len());
            edits.extend((0..parts).map(|part| Edit::DropPart(step, key.clone(), part)));
        }
    }
    edits
}

impl Edit {
    pub fn apply(&self, scenario: &Scenario) -> Scenario {
        let mut edited = scenario.clone();
        match self {
            Self::DropStep(dropped) => return scenario.keep_steps(|step| step != *dropped),
            Self::DropKey(Some(step), key) => drop(edited.states[*step].shift_remove(key)),
            Self::DropKey(None, key) => {
                edited.states.iter_mut().for_each(|state| drop(state.shift_remove(key)))
            }
            Self::DropPart(step, key, part) => match &mut edited.states[*step][key] {
                Json::Array(items) => drop(items.remove(*part)),
                Json::Object(entries) => {
                    let mut positions = 0..;
                    entries.retain(|_, _| positions.next() != Some(*part));
                }
                _ => {}
            },
            Self::DropItem(dropped) => {
                let arrays = edited
                    .states
                    .iter_mut()
                    .flat_map(|state| state.values_mut())
                    .filter_map(Json::as_array_mut);
                arrays.for_each(|items| items.retain(|item| item != dropped));
            }
            Self::DropComponent(name) => drop(edited.components.remove(name)),
            Self::DropOptions(name) => {
                let template = scenario.components[name].template.clone();
                edited.components.insert(
                    name.clone(),
                    crate::scenario::Component { template, ..Default::default() },
                );
            }
            Self::DropBinding(name) => {
                let others = edited.components.values_mut().map(|it| &mut it.options);
                for options in others.chain([&mut edited.options]) {
                    let mut rest = options.as_deref().map(bindings).unwrap_or_default();
                    if rest.shift_remove(name).is_some() {
                        *options = super::generate::with_bindings(rest);
                    }
                }
            }
            Self::Replace { template, range, with } => {
                let components =
                    edited.components.values_mut().map(|component| &mut component.template);
                let text = [&mut edited.template].into_iter().chain(components).nth(*template);
                text.expect("the edit was made for this scenario")
                    .replace_range(range.clone(), with);
            }
        }
        edited
    }
}

pub(super) fn templates(scenario: &Scenario) -> impl Iterator<Item = &str> {
    let components = scenario.components.values().map(|component| component.template.as_str());
    [scenario.template.as_str()].into_iter().chain(components)
}

fn bindings(options: &TemplateOptions) -> serde_json::Map<String, Json> {
    serde_json::from_value(serde_json::json!(options.binding_metadata)).unwrap_or_default()
}

/// Whether an expression names a key of the state.
fn is_named(scenario: &Scenario, key: &str) -> bool {
    templates(scenario).any(|template| {
        super::generate::paths(template).any(|path| path.split('.').next() == Some(key))
    })
}

/// Visits each node of a template, parents first.
fn visit_nodes(template: &str, visit: &mut dyn FnMut(&Node<'_>)) {
    let arena = Arena::default();
    walk(&blocktree_compiler::parse(&arena, template, &Options::default()).children, visit);
}

fn walk(nodes: &[Node<'_>], visit: &mut dyn FnMut(&Node<'_>)) {
    for node in nodes {
        visit(node);
        if let Node::Element(element) = node {
            limits::with_stack(|| walk(&element.children, visit));
        }
    }
}

type Replacements = Vec<(Range<usize>, String)>;

/// Keeps only the node, deletes it, lifts its children, or inlines its component.
fn node_replacements(scenario: &Scenario, text: &str, node: &Node<'_>) -> Replacements {
    let range = node.span().range();
    let mut replacements =
        vec![(0..text.len(), text[range.clone()].into()), (range.clone(), String::new())];
    let Node::Element(element) = node else { return replacements };
    let children = &text[children_range(element)];
    replacements.extend([(range.clone(), children.into()), (range.clone(), "x".into())]);
    replacements.extend(
        ["", "x"]
            .map(|with| (children_range(element), with.into()))
            .into_iter()
            .filter(|_| !children.is_empty()),
    );
    if let Some(component) = scenario.components.get(element.tag) {
        replacements.push((range, fill_outlets(&component.template, children)));
    }
    replacements
}

fn children_range(element: &Element<'_>) -> Range<usize> {
    element
        .children
        .first()
        .zip(element.children.last())
        .map_or(0..0, |(first, last)| first.span().to(last.span()).range())
}

fn fill_outlets(template: &str, content: &str) -> String {
    let (mut filled, mut copied) = (String::new(), 0);
    visit_nodes(template, &mut |node| {
        let range = node.span().range();
        if range.start >= copied
            && node.as_element().is_some_and(|element| element.kind == ElementKind::Slot)
        {
            filled.extend([&template[copied..range.start], content]);
            copied = range.end;
        }
    });
    filled + &template[copied..]
}

/// Removes a prop, makes an element a plain one, or simplifies an expression.
fn detail_replacements(text: &str, node: &Node<'_>) -> Replacements {
    let mut replacements = Vec::new();
    let element = match node {
        Node::Element(element) => element,
        Node::Interpolation(interpolation) => {
            replacements.push((interpolation.span.range(), "x".into()));
            replacements.extend(simpler_expressions(text, interpolation.expression.span.range()));
            return replacements;
        }
        _ => return replacements,
    };
    let mut props_end = element.span.start as usize + "<".len() + element.tag.len();
    let props_start = props_end;
    for prop in element.props.iter() {
        let (span, expression) = match prop {
            Prop::Attribute(attribute) => (attribute.span, None),
            // Few values are a tag or a component.
            Prop::Directive(directive) if directive.binds("is") => (directive.span, None),
            Prop::Directive(directive) => (
                directive.span,
                directive.for_expression.map(|parts| parts.source).or(directive.expression),
            ),
        };
        replacements.push((props_end..span.range().end, String::new()));
        replacements.extend(
            expression
                .into_iter()
                .flat_map(|expression| simpler_expressions(text, expression.span.range())),
        );
        props_end = span.range().end;
    }
    let plain =
        format!("<i{}>{}</i>", &text[props_start..props_end], &text[children_range(element)]);
    replacements.push((element.span.range(), plain));
    replacements
}

/// Each path in an expression, and a constant.
fn simpler_expressions(text: &str, range: Range<usize>) -> Replacements {
    let parts = super::generate::paths(&text[range.clone()]).chain(["1"]);
    parts.map(|part| (range.clone(), part.into())).collect()
}
