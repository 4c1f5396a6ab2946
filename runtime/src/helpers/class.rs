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
    fn add(&mut self, name: Text<'a>) {
        match self.first {
            None => self.first = Some(name),
            Some(first) if self.parts.is_empty() => self.parts.extend([*first, " ", name]),
            Some(_) => self.parts.extend([" ", name]),
        }
    }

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
    pub(crate) fn eval_class(&self, class: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<Text<'a>> {
        match class.kind {
            ExprKind::Record(record) => {
                let mut names = Names::default();
                for (key, test) in record.fields {
                    if self.eval_test(test, frame)? {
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

    fn trim(&self, text: Text<'a>) -> Text<'a> {
        let ends = [text.as_bytes().first(), text.as_bytes().last()];
        if ends.iter().all(|end| end.is_none_or(u8::is_ascii_graphic)) {
            text
        } else {
            self.text(js_trim(text))
        }
    }
}
