//! Reduces a component's scripts to what decides its page, in the form of a scenario's `script`.
//!
//! 1. [`setup`] and [`options`] list the [`items`] of either API: each name with its kind, and each watcher and hook.
//! 2. [`uses`] finds what each item reads and writes.
//! 3. [`declare`] decides what each becomes, and [`print`] writes its code.
//!
//! Whatever cannot be followed is left undeclared. It is then an input, whose value is invented.

mod activity;
mod declare;
mod items;
mod options;
mod print;
mod setup;
mod uses;

use std::ops::Range;

use blocktree_compiler::script::{Loader, Script, ValueType};
use rustc_hash::{FxHashMap, FxHashSet};

use self::items::Items;
use self::print::Code;

use crate::workspace::Markup;

/// A script with more names, watchers and hooks than this is not read.
const MAX_ITEMS: usize = 2_000;

/// What a component's scripts declare and do.
#[derive(Default)]
pub(crate) struct Summary {
    /// In the order in which they run.
    pub declarations: Vec<Declaration>,
    /// The values that a prop or a variable can take, where that is known.
    pub types: FxHashMap<String, ValueType>,
    /// The names that something sets back to `false`, `null` or the like, or that a `v-model` binds.
    pub resettable: FxHashSet<String>,
    /// Whether an instance remembers anything: state that is changed, or a value that it has computed once.
    pub holds_state: bool,
    /// Whether it declares a list of its own that has items, or gets some.
    pub has_list: bool,
    /// Whether it changes anything inside a variable.
    pub changes_in_place: bool,
    pub activity: activity::Activity,
}

/// One statement of the reduced script.
pub(crate) struct Declaration {
    /// The name that it declares, if any.
    pub name: String,
    /// Its place in the file.
    pub span: Range<usize>,
    code: Code,
    /// What stands in for it if it cannot be evaluated: an invented function of what it reads.
    fallback: String,
    /// Whether it holds in every state, so that a tour of invented states can use it.
    pub is_timeless: bool,
    /// Whether it keeps something in step.
    pub is_watcher: bool,
    /// Whether it is a computed value or a function.
    pub is_computed: bool,
    /// What it looks like where it is held to its author's meaning.
    pub suspect: Option<Suspect>,
}

/// A declaration that may leave the page stale.
pub(crate) struct Suspect {
    code: Code,
    /// Whether it is only a copy of other copies, which goes stale with them.
    pub is_secondary: bool,
    /// Whether the component changes it, as it does the draft of a form.
    pub is_written: bool,
    /// Whether other code has made it, and may change it.
    pub is_foreign: bool,
    /// The offset of what it is taken out of, which the other names of one pattern share.
    pub value_start: Option<usize>,
    /// The names that it is computed from.
    pub sources: Vec<String>,
}

/// What a [`Summary`] writes for one of its declarations.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Omitted,
    Usual,
    Suspect,
    Fallback,
}

/// The text of a script, with where each of its declarations starts.
#[derive(Clone, Default)]
pub(crate) struct ScriptText {
    pub text: String,
    starts: Vec<(usize, Form)>,
}

impl Summary {
    pub fn new<'a>(
        script: &'a Script<'a>,
        text: &'a str,
        markup: &Markup<'a>,
        loader: &dyn Loader,
    ) -> Self {
        script.with_stack(|| {
            let items = Items::of(script, text);
            if items.all.len() > MAX_ITEMS {
                return Self::default();
            }
            declare::summarize(&items, script, markup, loader)
        })
    }

    /// The script, with each declaration in the form that `form` gives for its position.
    pub fn script(&self, form: impl Fn(usize, &Declaration) -> Form) -> ScriptText {
        let mut script = ScriptText::default();
        for (index, declaration) in self.declarations.iter().enumerate() {
            let form = form(index, declaration);
            script.starts.push((script.text.len(), form));
            let text = match form {
                Form::Omitted => "",
                Form::Fallback => &declaration.fallback,
                _ => &declaration.code_in(form).text,
            };
            script.text.extend([text, if text.is_empty() { "" } else { ";\n" }]);
        }
        script
    }

    /// The bytes of the file that a range of `script` comes from.
    pub fn locate(&self, script: &ScriptText, range: Range<usize>) -> Option<Range<usize>> {
        let index = script.declaration_at(range.start)?;
        let (declaration, (start, form)) = (&self.declarations[index], script.starts[index]);
        let inner = range.start - start..range.end - start;
        let located = (inner.start > 0 && form != Form::Fallback)
            .then(|| declaration.code_in(form).locate(inner));
        Some(located.flatten().unwrap_or(declaration.span.clone()))
    }
}

impl Declaration {
    fn code_in(&self, form: Form) -> &Code {
        self.suspect.as_ref().filter(|_| form == Form::Suspect).map_or(&self.code, |it| &it.code)
    }
}

impl ScriptText {
    /// The position of the declaration that holds a byte.
    pub fn declaration_at(&self, offset: usize) -> Option<usize> {
        self.starts.partition_point(|&(start, _)| start <= offset).checked_sub(1)
    }
}
