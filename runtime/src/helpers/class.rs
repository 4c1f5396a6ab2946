//! `normalizeClass`, which makes any value of `class` into a string.

use blocktree_compiler::shared::js_trim;
use smallvec::SmallVec;

use crate::Eval;
use crate::js::{Frame, Text, Value, Vm};
use crate::program::{Expr, ExprKind};

/// The names so far.
#[derive(Default)]
struct Names<'a> {
    first: Option<Text<'a>>,
    /// All of them with a space between each two, once there are two.
    parts: SmallVec<[&'a str; 16]>,
}

impl<'a> Names<'a> {
    #[inline(always)]
    fn add(&mut self, name: Text<'a>) {
        match self.first {
            None => self.first = Some(name),
            Some(first) => self.add_more(first, name),
        }
    }

    #[inline(never)]
    fn add_more(&mut self, first: &'a str, name: &'a str) {
        if self.parts.is_empty() {
            self.parts.push(first);
        }
        self.parts.push(" ");
        self.parts.push(name);
    }

    #[inline(always)]
    fn join(&self, vm: &Vm<'a>) -> Eval<Text<'a>> {
        match self.first {
            None => Ok(&""),
            Some(only) if self.parts.is_empty() => Ok(vm.trim(only)),
            Some(_) => Ok(vm.trim(vm.text(vm.concat(&self.parts)?))),
        }
    }
}

impl<'a> Vm<'a> {
    /// `normalizeClass(class)`. Nothing else can see a literal there, so none is built.
    #[inline(never)]
    pub(crate) fn eval_class(&self, class: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Text<'a>> {
        match class.kind {
            ExprKind::Record(record) => {
                let mut names = Names::default();
                for (key, test) in record.fields {
                    if self.eval_test_inline(test, frame)? {
                        names.add(&key.name.text);
                    }
                }
                names.join(self)
            }
            ExprKind::Array(items)
                if !items.iter().any(|item| matches!(item.kind, ExprKind::Spread(_))) =>
            {
                self.eval_class_list(items, frame)
            }
            _ => self.normalize_class(self.eval(class, frame)?),
        }
    }

    /// An item that is no literal is read only at the end, since a later one may change it.
    #[inline(never)]
    fn eval_class_list(&self, items: &'a [Expr<'a>], frame: &'a Frame<'a>) -> Eval<Text<'a>> {
        let mut values = SmallVec::<[Value; 8]>::new();
        for item in items {
            values.push(match item.kind {
                ExprKind::Record(_) => Value::String(self.eval_class(item, frame)?),
                _ => self.eval(item, frame)?,
            });
        }
        self.join_classes(values.iter().copied())
    }

    #[inline(never)]
    pub(crate) fn normalize_class(&self, value: Value<'a>) -> Eval<Text<'a>> {
        match value {
            Value::String(text) => Ok(self.trim(text)),
            Value::Array(items) => self.join_classes(items.iter()),
            Value::Object(object) => {
                let mut names = Names::default();
                for (key, _) in object.entries().filter(|(_, on)| on.is_truthy()) {
                    names.add(&key.name.text);
                }
                names.join(self)
            }
            _ => Ok(&""),
        }
    }

    fn join_classes(&self, items: impl Iterator<Item = Value<'a>>) -> Eval<Text<'a>> {
        let mut names = Names::default();
        for item in items {
            let name = match item {
                Value::String(text) => self.spend(1).map(|()| self.trim(text))?,
                _ => self.nested(|| self.normalize_class(item))?,
            };
            if !name.is_empty() {
                names.add(name);
            }
        }
        names.join(self)
    }

    #[inline]
    fn trim(&self, text: Text<'a>) -> Text<'a> {
        let ends = [text.as_bytes().first(), text.as_bytes().last()];
        if ends.iter().all(|end| end.is_none_or(u8::is_ascii_graphic)) {
            text
        } else {
            self.text(js_trim(text))
        }
    }
}
