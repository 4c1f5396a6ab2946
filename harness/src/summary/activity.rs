//! What a script shows of how long its lists are, and of what changes. It only weighs advice, so it may guess.

use oxc_ast::ast as js;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::ScopeFlags;
use oxc_span::{GetSpan, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{Items, Kind, Node, Variable};
use super::uses::{Uses, Write, method_of};

/// Some of a script's names.
#[derive(Default)]
pub(crate) struct Activity {
    /// Those that the component changes itself.
    pub written: FxHashSet<String>,
    /// The lists whose items are written out or imported, as the entries of a menu are, or are cut to a few.
    pub short_lists: FxHashSet<String>,
    /// The lists whose items some code moves.
    pub reordered_lists: FxHashSet<String>,
    /// What each computed value, function and composable mentions.
    mentions: FxHashMap<String, Vec<String>>,
}

impl Activity {
    /// `uses` and `writes` have an entry for each item.
    pub(super) fn of(items: &Items<'_>, uses: &[Uses], writes: &[Vec<Write>]) -> Self {
        let mut activity = Self::default();
        activity.short_lists.extend(items.script.imports.iter().map(|it| it.local.to_owned()));
        for ((item, uses), writes) in items.all.iter().zip(uses).zip(writes) {
            let mut finder = Finder::default();
            match item.kind {
                Kind::Variable(Variable { value: Some(value), .. })
                    if writes.iter().all(|it| it.value.is_none()) =>
                {
                    finder.visit_expression(value)
                }
                Kind::Computed { getter: code, .. }
                | Kind::Function(code)
                | Kind::Watcher { callback: Some(code), .. } => match code {
                    Node::Expression(it) => finder.visit_expression(it),
                    Node::Function(it) => finder.visit_function(it, ScopeFlags::Function),
                    Node::Statement(_) | Node::Path(_) => {}
                },
                _ => {}
            }
            let name = |&item: &usize| items.all[item].name.clone();
            let is_data = |it: &&usize| {
                matches!(items.all[**it].kind, Kind::Variable(_) | Kind::Computed { .. })
            };
            if finder.writes_out
                || uses
                    .now
                    .iter()
                    .filter(is_data)
                    .any(|it| activity.short_lists.contains(&name(it)))
            {
                activity.short_lists.insert(item.name.clone());
            }
            activity.written.extend((!writes.is_empty()).then(|| item.name.clone()));
            let is_moved = |list: &String| {
                finder.moved.iter().any(|&it| items.source(it).split('.').any(|part| part == list))
            };
            activity
                .reordered_lists
                .extend(uses.writes.iter().map(|it| name(&it.item)).filter(is_moved));
            activity.mentions.insert(item.name.clone(), uses.items.iter().map(name).collect());
        }
        activity
    }

    /// Whether the value of `name` may depend on a name that is `wanted`.
    pub fn depends_on(&self, name: &str, wanted: impl Fn(&str) -> bool) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![name]);
        while let Some(name) = pending.pop() {
            pending.extend(
                self.mentions
                    .get(name)
                    .into_iter()
                    .flatten()
                    .map(String::as_str)
                    .filter(|&it| seen.insert(it)),
            );
        }
        seen.into_iter().any(wanted)
    }
}

#[derive(Default)]
struct Finder {
    writes_out: bool,
    /// What a method is called on that moves or drops items.
    moved: Vec<Span>,
}

impl<'a> Visit<'a> for Finder {
    fn visit_array_expression(&mut self, array: &js::ArrayExpression<'a>) {
        let count = array.elements.iter().filter(|it| !it.is_spread()).count();
        self.writes_out |= count > 1
            || matches!(array.elements[..], [js::ArrayExpressionElement::ObjectExpression(_)]);
    }

    fn visit_call_expression(&mut self, call: &js::CallExpression<'a>) {
        let method = method_of(call);
        let name = method.map_or("", |it| it.property.name.as_str());
        let moves = matches!(name, "splice" | "shift" | "unshift" | "sort" | "reverse" | "filter");
        self.moved.extend(method.filter(|_| moves).map(|it| it.object.span()));
        let takes_few = matches!(call.arguments[..], [_, js::Argument::NumericLiteral(ref count)] if count.value <= 10.0);
        self.writes_out |= takes_few && matches!(call.callee_name(), Some("slice" | "take"));
        // An array that is searched or passed is no result.
        if !matches!(name, "includes" | "some" | "every") {
            self.visit_expression(&call.callee);
        }
        if name.is_empty()
            && call.arguments.len() == 1
            && !matches!(call.arguments[0], js::Argument::ArrayExpression(_))
        {
            walk::walk_arguments(self, &call.arguments);
        }
    }
}
