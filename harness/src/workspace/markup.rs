//! What a template says of its names and its children, before it is compiled.

use std::ops::Range;
use std::path::PathBuf;

use blocktree_compiler::Arena;
use blocktree_compiler::ast::{Directive, DirectiveKind, Element, ElementKind, Node, Prop};
use blocktree_compiler::expression::Expression;
use blocktree_compiler::ir::Helper;
use blocktree_compiler::limits::with_stack;
use blocktree_compiler::shared::camelize;
use rustc_hash::FxHashSet;

/// The names in a template's expressions. Any word counts, so there may be too many.
pub(crate) struct Markup<'a> {
    arena: &'a Arena,
    pub mentioned: FxHashSet<&'a str>,
    /// Those outside listeners.
    pub shown: FxHashSet<&'a str>,
    /// The names that `ref` attributes may have.
    pub refs: FxHashSet<&'a str>,
    /// The code that may write, and whether it is the target of a `v-model`.
    pub handlers: Vec<(&'a Expression<'a>, bool)>,
    pub structure: Structure,
}

/// The parts of a template that concern other components. Each range counts from the start of the template.
#[derive(Default)]
pub(crate) struct Structure {
    /// In the order of the source.
    pub tags: Vec<Tag>,
    pub lists: Vec<List>,
    /// Each `v-memo` and `v-once`, after the range of its element.
    pub caches: Vec<(Range<usize>, Range<usize>)>,
    /// The targets of its Teleports that are written out.
    pub teleport_targets: Vec<String>,
    /// The names that a `v-model` binds.
    pub models: FxHashSet<String>,
    /// Whether it has an element that keeps what the user enters.
    pub has_controls: bool,
    pub has_bound_ref: bool,
    /// Whether an element has a `v-bind` object.
    pub has_spread: bool,
}

/// One use of a component.
pub(crate) struct Tag {
    pub name: String,
    pub range: Range<usize>,
    /// Its start tag.
    pub start_tag: Range<usize>,
    /// The component's file, if the project has it.
    pub file: Option<PathBuf>,
    /// The position of the tag whose slot it stands in.
    pub parent: Option<usize>,

    /// Whether it is given anything that can change.
    pub is_dynamic: bool,
    /// The names that decide whether it is mounted: those of each `v-if` around it, and of the components around it.
    pub guards: Vec<String>,
}

/// One `v-for`.
pub(crate) struct List {
    pub range: Range<usize>,
    /// Its `:key`, or else the directive.
    pub key: Range<usize>,
    /// Whether it has no key, or one that is made of the index alone.
    pub is_positional: bool,
    /// Whether its key is one that its name calls distinct.
    pub has_id: bool,
    /// Whether a row has a `v-model` or the like that may change its key. One that is called an id has to be named there.
    pub may_edit_key: bool,
    pub has_outlet: bool,
    pub has_controls: bool,
    /// The names in its source.
    pub source: Vec<String>,
}

/// The words of some code that are no property.
pub(crate) fn names_in(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '.'));
    let heads = words.flat_map(|word| word.split("..."));
    let heads = heads
        .map(|word| word.strip_prefix("this.").or(word.strip_prefix("$props.")).unwrap_or(word));
    // `props.title` is a mention of both names.
    let heads =
        heads.flat_map(|word| word.split('.').take(if word.starts_with("props.") { 2 } else { 1 }));
    heads.filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}

/// Goes by the text of the first part of a row.
fn may_edit(row: &str, key: &str) -> bool {
    const MAX_BYTES: usize = 16 << 10;
    let row = &row[..row.floor_char_boundary(MAX_BYTES)];
    let is_id = key.trim_end().to_lowercase().ends_with("id");
    let writers =
        ["v-model", "@input", "@update:"].into_iter().flat_map(|it| row.split(it).skip(1));
    writers
        .filter_map(|rest| rest.split('"').nth(1))
        .any(|code| !is_id || code.contains(key.trim()))
}

impl<'a> Markup<'a> {
    pub fn new(arena: &'a Arena, source: &'a str, nodes: &[Node<'a>]) -> Self {
        let (mentioned, shown, refs, handlers, structure) = Default::default();
        let mut markup = Self { arena, mentioned, shown, refs, handlers, structure };
        markup.read(source, nodes, None, &mut Vec::new());
        markup
    }

    fn show(&mut self, code: &'a str) {
        self.shown.extend(names_in(code));
        self.mentioned.extend(names_in(code));
    }

    fn read(
        &mut self,
        source: &'a str,
        nodes: &[Node<'a>],
        parent: Option<usize>,
        guards: &mut Vec<&'a str>,
    ) {
        let outer = guards.len();
        for node in nodes {
            match node {
                Node::Interpolation(it) => self.show(it.expression.text),
                Node::Element(element) => {
                    // A later branch depends on the conditions before it.
                    let branch = element.directives().find(|it| it.kind.is_branch());
                    if branch.is_none_or(|it| it.kind == DirectiveKind::If) {
                        guards.truncate(outer);
                    }
                    guards.extend(
                        branch
                            .and_then(|it| it.expression)
                            .into_iter()
                            .flat_map(|it| names_in(it.text)),
                    );
                    with_stack(|| self.read_element(source, element, parent, guards));
                }
                _ => {}
            }
        }
        guards.truncate(outer);
    }

    fn read_element(
        &mut self,
        source: &'a str,
        element: &Element<'a>,
        mut parent: Option<usize>,
        guards: &mut Vec<&'a str>,
    ) {
        const MAX_GUARDS: usize = 64;
        let range = element.span.range();
        element.directives().for_each(|directive| self.read_directive(directive, element));
        self.refs.extend(element.prop("ref").and_then(|it| it.as_attribute()?.value));
        let structure = &mut self.structure;
        if let Some(directive) = element.directive(DirectiveKind::For)
            && let Some(list) = directive.for_expression
        {
            let key = element.prop("key");
            let text = key
                .and_then(|it| it.as_directive())
                .map_or("", |it| it.expression.map_or("key", |it| it.text));
            let item = Vec::from_iter(list.aliases[0].into_iter().flat_map(|it| names_in(it.text)));
            let lower = text.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();

            structure.lists.push(List {
                range: range.clone(),
                key: key.map_or(directive.span, Prop::span).range(),
                is_positional: !names_in(text).any(|name| item.contains(&name)),
                has_id: lower.ends_with("id") || lower.ends_with("key"),
                may_edit_key: may_edit(&source[range.clone()], text),
                has_outlet: false,
                has_controls: false,
                source: names_in(list.source.text).map(Into::into).collect(),
            });
        }
        let is_control = matches!(element.tag, "input" | "textarea" | "select" | "details");
        structure.has_controls |= is_control;
        if is_control || element.kind == ElementKind::Slot {
            let around = structure.lists.iter_mut().rev().take(MAX_GUARDS);
            for list in around.filter(|list| list.range.contains(&range.start)) {
                *(if is_control { &mut list.has_controls } else { &mut list.has_outlet }) = true;
            }
        }
        let outer = guards.len();
        match (element.kind, Helper::for_tag(element.tag)) {
            (_, Some(Helper::Teleport)) => {
                structure.teleport_targets.extend(
                    element.prop("to").and_then(|it| it.as_attribute()?.value).map(Into::into),
                );
            }
            (ElementKind::Component, None) if !element.tag.eq_ignore_ascii_case("component") => {
                let has = |kinds: &[DirectiveKind]| {
                    element.directives().any(|it| kinds.contains(&it.kind))
                };
                let end = element.props.last().map_or(range.start, |it| it.span().end as usize);
                let end = source[end..].find('>').map_or(end, |at| end + at + 1);
                structure.tags.push(Tag {
                    name: element.tag.into(),
                    start_tag: range.start..end,
                    range,
                    file: None,
                    parent: parent.replace(structure.tags.len()),

                    is_dynamic: has(&[DirectiveKind::Bind, DirectiveKind::Model])
                        || !element.children.is_empty(),
                    guards: guards.iter().rev().take(MAX_GUARDS).map(|&name| name.into()).collect(),
                });
                let opens = |it: &&Directive| {
                    it.kind == DirectiveKind::Model
                        || ["open", "show", "visible", "model-value", "modelValue"]
                            .iter()
                            .any(|name| it.binds(name))
                };
                guards.extend(
                    element
                        .directives()
                        .filter(opens)
                        .filter_map(|it| it.expression)
                        .flat_map(|it| names_in(it.text)),
                );
            }
            _ => {}
        }
        self.read(source, &element.children, parent, guards);
        guards.truncate(outer);
    }

    fn read_directive(&mut self, directive: &'a Directive<'a>, element: &Element<'a>) {
        directive.dynamic_argument().inspect(|argument| self.show(argument.text));
        if matches!(directive.kind, DirectiveKind::Memo | DirectiveKind::Once) {
            self.structure.caches.push((element.span.range(), directive.span.range()));
        }
        let Some(code) = directive.expression else {
            // `:title` is short for `:title="title"`.
            let name =
                directive.static_argument().map(|name| self.arena.concat(&[&camelize(name)]));
            return name.into_iter().for_each(|name| self.show(name));
        };
        match directive.kind {
            DirectiveKind::On => {
                self.mentioned.extend(names_in(code.text));
                self.handlers.push((code, false));
            }
            DirectiveKind::Model => {
                self.show(code.text);
                self.handlers.push((code, true));
                self.structure.models.extend(names_in(code.text).next().map(Into::into));
            }
            _ => self.show(code.text),
        }
        self.structure.has_spread |=
            directive.kind == DirectiveKind::Bind && directive.static_argument().is_none();
        if directive.binds("ref") {
            self.structure.has_bound_ref |=
                code.text.contains(['\'', '"', '`']) && !code.text.contains("=>");
            self.refs.extend(code.text.split(['\'', '"', '`']).skip(1).step_by(2));
        }
        // A function that is passed as a prop may write as well.
        if directive.kind == DirectiveKind::Bind && code.text.contains("=>") {
            self.handlers.push((code, false));
        }
    }
}
