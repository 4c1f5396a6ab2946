//! `normalizeClass`, which makes any value of `class` into a string.

use blocktree_compiler::shared::js_trim;
use smallvec::SmallVec;

use crate::Eval;
use crate::js::{Frame, Value, Vm};
use crate::program::{Expr, ExprKind};

/// The names so far, with a space between each two.
#[derive(Default)]
struct Names<'a>(SmallVec<[&'a str; 16]>);

impl<'a> Names<'a> {
    #[inline]
    fn add(&mut self, name: &'a str) {
        if !self.0.is_empty() {
            self.0.push(" ");
        }
        self.0.push(name);
    }

    #[inline]
    fn join(&self, vm: &Vm<'a>) -> Eval<&'a str> {
        match self.0[..] {
            [] => Ok(""),
            [only] => Ok(js_trim(only)),
            ref parts => vm.concat(parts).map(js_trim),
        }
    }
}

impl<'a> Vm<'a> {
    /// `normalizeClass(class)`. Nothing else can see a literal there, so none is built.
    #[inline(never)]
    pub(crate) fn eval_class(&self, class: &'a Expr<'a>, frame: &'a Frame<'a>) -> Eval<&'a str> {
        match class.kind {
            ExprKind::Record(fields) => {
                let mut names = Names::default();
                for (name, test) in fields {
                    if self.eval_test(test, frame)? {
                        names.add(name);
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
    fn eval_class_list(&self, items: &'a [Expr<'a>], frame: &'a Frame<'a>) -> Eval<&'a str> {
        let mut values = SmallVec::<[Value; 8]>::new();
        for item in items {
            values.push(match item.kind {
                ExprKind::Record(_) => Value::String(self.eval_class(item, frame)?),
                _ => self.eval(item, frame)?,
            });
        }
        self.join_classes(values.iter().copied())
    }

    pub(crate) fn normalize_class(&self, value: Value<'a>) -> Eval<&'a str> {
        match value {
            Value::String(text) => Ok(js_trim(text)),
            Value::Array(items) => self.join_classes(items.iter()),
            Value::Object(object) => {
                let mut names = Names::default();
                object
                    .iter()
                    .filter(|(_, on)| on.is_truthy())
                    .for_each(|(name, _)| names.add(name));
                names.join(self)
            }
            _ => Ok(""),
        }
    }

    fn join_classes(&self, items: impl Iterator<Item = Value<'a>>) -> Eval<&'a str> {
        let mut names = Names::default();
        for item in items {
            let name = match item {
                Value::String(text) => self.spend(1).map(|()| js_trim(text))?,
                _ => self.nested(|| self.normalize_class(item))?,
            };
            if !name.is_empty() {
                names.add(name);
            }
        }
        names.join(self)
    }
}
