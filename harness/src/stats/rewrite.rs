//! The rewrites that advice gives, as changes to a scenario. Each leaves every listener and directive on its element.

use std::collections::BTreeSet;
use std::ops::Range;

use blocktree_compiler::ast::{Directive, DirectiveKind, Element, ElementKind, Node};
use blocktree_compiler::limits::with_stack;
use blocktree_compiler::shared::{camelize, escape_html, is_simple_identifier};
use blocktree_compiler::{Arena, Options};

use super::WasteKind;
use super::culprit::{Culprit, declared_names, free_names, prop_of};
use crate::invent::component_name;
use crate::scenario::Component;
use crate::{Scenario, TemplateOptions};

/// The component that a row is moved into.
const ROW: &str = "RewrittenRow";

/// The events that reach a listener on a component's root element by themselves.
const DOM_EVENTS: &str = "animation auxclick before blur cancel change click close composition contextmenu copy cut dblclick \
    drag drop ended error focus input invalid key load mouse paste pause play pointer reset resize scroll select submit \
    toggle touch transition wheel";

/// A scenario, and the changes to make to one of its templates.
pub(super) struct Rewrite<'r> {
    scenario: Scenario,
    /// The name of the component that has the template, unless that is the root.
    owner: Option<&'r str>,
    template: &'r str,
    edits: Vec<(Range<usize>, String)>,
    /// What the developer is to do, a clause for each change.
    pub steps: Vec<String>,
}

impl<'r> Rewrite<'r> {
    pub fn new(scenario: &'r Scenario, number: u32) -> Self {
        let owner = scenario.component_name(number);
        let template = owner.map_or(&scenario.template, |name| &scenario.components[name].template);
        Self { scenario: scenario.clone(), owner, template, edits: Vec::new(), steps: Vec::new() }
    }

    /// The rewritten scenario.
    pub fn finish(mut self) -> Scenario {
        self.edits.sort_by_key(|(range, _)| std::cmp::Reverse((range.start, range.end)));
        // Two reasons may ask for the same edit.
        self.edits
            .dedup_by(|(earlier, _), (later, _)| earlier.end > later.start || earlier == later);
        let mut template = self.template.to_owned();
        self.edits.iter().for_each(|(range, text)| template.replace_range(range.clone(), text));
        *self.parts().0 = template;
        self.scenario
    }

    /// The template and the script of the owner.
    fn parts(&mut self) -> (&mut String, &mut Option<String>) {
        match self.owner.and_then(|name| self.scenario.components.get_mut(name)) {
            Some(it) => (&mut it.template, &mut it.script),
            None => (&mut self.scenario.template, &mut self.scenario.script),
        }
    }

    /// The name in the scenario of the component that a tag stands for.
    pub fn child_name(&mut self, tag: &str) -> String {
        let start = format!("{} = $component('", component_name(tag));
        let declared = self
            .parts()
            .1
            .iter()
            .flat_map(|it| it.lines())
            .find_map(|it| it.strip_prefix(&start)?.split('\'').next());
        let declared = declared.map(String::from);
        declared.unwrap_or_else(|| {
            if self.scenario.components.contains_key(tag) {
                tag.into()
            } else {
                component_name(tag)
            }
        })
    }

    /// Mends one culprit where it stands, if there is a way. `source_of` gives all the text of a real component.
    pub fn mend(
        &mut self,
        culprit: &Culprit<'_, '_>,
        source_of: impl Fn(&str) -> Option<&'r str>,
    ) -> bool {
        let step = match (culprit.kind, &culprit.directives[..]) {
            (WasteKind::UnstableProp, [binding]) => self.compute_once(culprit, binding),
            (WasteKind::UncachedHandler, [listener]) if listener.kind == DirectiveKind::On => {
                let name = self.child_name(culprit.element().tag);
                source_of(&name).and_then(|source| self.declare(culprit, listener, &name, source))
            }
            (WasteKind::MergedListeners, [_, rest @ ..]) if !rest.is_empty() => {
                // One method costs what one listener does, unless it has to be given a variable.
                let uses_variable =
                    culprit.directives.iter().any(|it| !scopes_used(culprit, it).is_empty());
                (!uses_variable).then(|| {
                    self.edits.extend(rest.iter().map(|it| (it.span.range(), String::new())));
                    format!(
                        "listen to `{}` once, with one method that does the work of both",
                        culprit.event()
                    )
                })
            }
            (WasteKind::MissingKey | WasteKind::IndexKey, _) => self.key_by_item(culprit.element()),
            _ => None,
        };
        let is_mended = step.is_some();
        self.steps.extend(step.filter(|step| !self.steps.contains(step)));
        is_mended
    }

    fn key_by_item(&mut self, row: &Element<'_>) -> Option<String> {
        let (range, key) = (row.prop("key").map(|it| it.span().range()), key_of_item(row)?);
        let end = row.directive(DirectiveKind::For)?.span.end as usize;
        self.edits.push((range.unwrap_or(end..end), format!(" {key}")));
        Some("key each row by what identifies its item, such as its id".into())
    }

    /// Moves the value of a prop into a `computed`, which for a value of each row maps the list.
    fn compute_once(
        &mut self,
        culprit: &Culprit<'_, '_>,
        binding: &Directive<'_>,
    ) -> Option<String> {
        let (prop, code) = (binding.static_argument()?, binding.expression?.text);
        let name = format!("computed{}", binding.span.start);
        let (value, read, step) = match scopes_used(culprit, binding)[..] {
            [] => (
                code.into(),
                name.clone(),
                format!(
                    "make the value of `{prop}` once, in the script: as a `computed`, a constant or a method"
                ),
            ),
            [(at, directive)] => {
                let list = directive.for_expression?;
                let ([Some(item), index, None], source) = (list.aliases, list.source.text) else {
                    return None;
                };
                // The `computed` would also run for the rows that a condition leaves out.
                let is_guarded = culprit.path[at + 1..]
                    .iter()
                    .any(|it| it.directives().any(|it| it.kind.is_branch()));
                let outer = Vec::from_iter(
                    culprit.path[..at]
                        .iter()
                        .flat_map(|it| it.directives())
                        .flat_map(declared_names),
                );
                if is_guarded || free_names(list.source).any(|it| outer.contains(&it)) {
                    return None;
                }
                let aliases =
                    format!("({}, {})", item.text, index.map_or("rowIndex", |it| it.text));
                self.edits.push((
                    directive.span.range(),
                    attribute("v-for", &format!("{aliases} in {source}")),
                ));
                let step = match code.trim() == item.text.trim() {
                    true => "make the list once, in a `computed`".into(),
                    false => format!(
                        "make the values of `{prop}` once, in a `computed` that maps the list, and pass each row its own"
                    ),
                };
                (
                    format!("({source}).map({aliases} => ({code}))"),
                    format!("{name}[{}]", index.map_or("rowIndex", |it| it.text)),
                    step,
                )
            }
            _ => return None,
        };
        *self.parts().1.get_or_insert_default() +=
            &format!("\n;{name} = $computed(() => ({value}));\n");
        self.edits.push((binding.span.range(), attribute(binding.raw_name, &read)));
        Some(step)
    }

    /// Has the child declare the event. One that fell through to its root has to be emitted from there.
    fn declare(
        &mut self,
        culprit: &Culprit<'_, '_>,
        listener: &Directive<'_>,
        name: &str,
        source: &str,
    ) -> Option<String> {
        let (tag, event) = (culprit.element().tag, listener.static_argument()?);
        if listener.modifiers.iter().any(|it| matches!(*it, "once" | "capture" | "passive"))
            || ["$attrs", "useAttrs"].iter().any(|it| source.contains(it))
        {
            return None;
        }
        let emits = |event: &str| {
            ['\'', '"'].iter().any(|quote| {
                ["emit", "emits"]
                    .iter()
                    .any(|it| source.contains(&format!("{it}({quote}{event}{quote}")))
            })
        };
        let is_emitted = emits(event) || emits(&camelize(event));
        let child = self.scenario.components.get_mut(name)?;
        let (arena, template) = (Arena::new(), child.template.clone());
        let options = Options { is_ts: self.scenario.ts, ..Options::default() };
        let options = child.options.clone().unwrap_or_default().over(options);
        let root = blocktree_compiler::parse(&arena, &template, &options);
        let roots = Vec::from_iter(
            root.children.iter().filter(|it| it.is_significant()).map(Node::as_element),
        );
        let declare = format!("declare `{event}` in the `emits` of `{tag}`");
        let [Some(root)] = roots[..] else { return None };
        let is_component = root.kind == ElementKind::Component;
        let step = if is_emitted
            && !is_component
            && !DOM_EVENTS.split_ascii_whitespace().any(|it| event.starts_with(it))
        {
            declare
        } else {
            let is_taken = root
                .directives()
                .any(|it| it.kind == DirectiveKind::For || prop_of(it) == prop_of(listener));
            if is_taken
                || child.inherit_attrs == Some(false)
                || !(is_component || root.kind == ElementKind::Element)
            {
                return None;
            }
            let handler = if is_component {
                format!("(...all) => $emit('{event}', ...all)")
            } else {
                format!("$emit('{event}', $event)")
            };
            let forward = format!("@{event}=\"{handler}\"");
            child
                .template
                .insert_str(root.span.start as usize + 1 + root.tag.len(), &format!(" {forward}"));
            format!(
                "{declare}, and put `{forward}` on its root, which a declared event no longer reaches by itself"
            )
        };
        child.emits.push(event.into());
        Some(step)
    }

    /// Moves the last of `path` into a component, which is given all that it reads as props.
    pub fn extract(&mut self, path: &[&Element<'_>], has_bad_key: bool) -> Option<()> {
        let row = *path.last()?;
        let names = Names::of(path);
        let (globals, props): (Vec<&str>, Vec<&str>) =
            names.read.iter().partition(|it| it.starts_with('$'));
        // These mean something else in another component.
        if names.has_own_parts
            || globals
                .iter()
                .any(|it| matches!(*it, "$slots" | "$attrs" | "$props" | "$refs" | "$parent"))
        {
            return None;
        }

        let text = |range: Range<usize>| &self.template[range];
        let (mut template, mut tag) = (text(row.span.range()).to_owned(), Vec::new());
        for directive in Vec::from_iter(
            row.directives().filter(|it| stays(it) || it.kind == DirectiveKind::Memo),
        )
        .into_iter()
        .rev()
        {
            let range = directive.span.range();
            template.replace_range(
                range.start - row.span.start as usize..range.end - row.span.start as usize,
                "",
            );
            tag.extend(
                (stays(directive) && !(has_bad_key && directive.binds("key")))
                    .then(|| text(range).to_owned()),
            );
        }
        if row.kind == ElementKind::Template {
            template =
                text(row.children.first()?.span().to(row.children.last()?.span()).range()).into();
        }
        if has_bad_key {
            tag.push(key_of_item(row)?);
        }
        tag.extend(props.iter().map(|name| format!(":{name}=\"{name}\"")));
        self.edits.push((row.span.range(), format!("<{ROW} {}/>", tag.join(" "))));

        let tags = self
            .parts()
            .1
            .iter()
            .flat_map(|it| it.lines())
            .filter(|it| it.contains(" = $component('"));
        let script = Some(Vec::from_iter(tags).join("\n"));
        let options = self
            .owner
            .map_or(&self.scenario.options, |name| &self.scenario.components[name].options);
        let options = options.as_deref().map(|it| {
            TemplateOptions { binding_metadata: None, inline: false, ..it.clone() }.into()
        });
        let props = props.iter().map(|&it| it.into()).collect();
        self.scenario.components.insert(
            ROW.into(),
            Component { template, script, options, props, ..Component::default() },
        );
        for (state, owner) in
            self.scenario.states.iter_mut().filter_map(|state| Some((state, self.owner?)))
        {
            let own = globals.iter().filter_map(|name| {
                Some((format!("{ROW}.{name}"), state.get(&format!("{owner}.{name}"))?.clone()))
            });
            state.extend(Vec::from_iter(own));
        }
        let what = if row.directive(DirectiveKind::For).is_some() {
            "the row".into()
        } else {
            format!("this `{}`", row.tag)
        };
        let key = if has_bad_key { ", and key it by what identifies its item" } else { "" };
        self.steps.push(format!("move {what} into a component of its own, which takes what it reads as props and declares its events{key}"));
        Some(())
    }
}

/// Whether a directive decides where a row stands, and is no part of its content.
fn stays(directive: &Directive<'_>) -> bool {
    directive.kind.is_branch() || directive.kind == DirectiveKind::For || directive.binds("key")
}

/// The names that the content of the last of `path` reads.
pub(super) fn names_in_row<'a>(path: &[&Element<'a>]) -> BTreeSet<&'a str> {
    Names::of(path).read
}

fn attribute(name: &str, code: &str) -> String {
    format!("{name}=\"{}\"", escape_html(code))
}

fn key_of_item(row: &Element<'_>) -> Option<String> {
    let item = row.directive(DirectiveKind::For)?.for_expression?.aliases[0]?.text;
    is_simple_identifier(item).then(|| format!(":key=\"{item}?.id ?? {item}\""))
}

/// Each `v-for` and `v-slot` whose variables `directive` uses, after the position of its element in the path.
fn scopes_used<'a>(
    culprit: &Culprit<'_, 'a>,
    directive: &Directive<'_>,
) -> Vec<(usize, &'a Directive<'a>)> {
    let names = Vec::from_iter(directive.expression.into_iter().flat_map(|it| free_names(it)));
    let all = culprit
        .path
        .iter()
        .enumerate()
        .flat_map(|(at, element)| element.directives().map(move |it| (at, it)));
    all.filter(|(_, it)| declared_names(it).any(|name| names.contains(&name))).collect()
}

/// What a part of a template takes from its component.
#[derive(Default)]
struct Names<'a> {
    /// Those of the loops and the slots around it.
    variables: BTreeSet<&'a str>,
    read: BTreeSet<&'a str>,
    /// Whether it has an outlet or a template ref.
    has_own_parts: bool,
}

impl<'a> Names<'a> {
    fn of(path: &[&Element<'a>]) -> Self {
        let variables =
            path.iter().flat_map(|it| it.directives()).flat_map(declared_names).collect();
        let mut names = Self { variables, ..Self::default() };
        path.last()
            .inspect(|row| names.read(row, &|it| !stays(it) && it.kind != DirectiveKind::Memo));
        names
    }
    fn read(&mut self, element: &Element<'a>, counts: &dyn Fn(&Directive<'_>) -> bool) {
        self.has_own_parts |= element.kind == ElementKind::Slot || element.prop("ref").is_some();
        for directive in element.directives().filter(|it| counts(it)) {
            let code = directive.for_expression.map(|it| it.source).or(directive.expression);
            let shorthand = directive
                .static_argument()
                .filter(|_| code.is_none() && directive.kind == DirectiveKind::Bind);
            let names = code
                .into_iter()
                .chain(directive.dynamic_argument())
                .flat_map(|it| free_names(it))
                .chain(shorthand.filter(|it| is_simple_identifier(it)));
            // A listener would emit to its old component for all else.
            self.read.extend(
                names.filter(|it| {
                    directive.kind != DirectiveKind::On || self.variables.contains(it)
                }),
            );
        }
        for child in element.children.iter() {
            match child {
                Node::Element(child) => with_stack(|| self.read(child, &|_| true)),
                Node::Interpolation(it) => self.read.extend(free_names(it.expression)),
                _ => {}
            }
        }
    }
}
