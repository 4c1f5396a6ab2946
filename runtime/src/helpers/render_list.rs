//! The helper of `v-for`.

use std::cell::Cell;

use crate::js::{Array, Function, FunctionKind, Text, Value, Vm};
use crate::{Eval, Event};

/// A value to render a row for, with its key if it is a property.
type Item<'a> = (Value<'a>, Option<Text<'a>>);

#[derive(Clone, Copy)]
struct Loop<'a> {
    render: Value<'a>,
    /// The rows of the last render, for `v-memo`.
    cached: Option<&'a Array<'a>>,
}

impl<'a> Vm<'a> {
    /// `renderList`. With `v-memo`, `cache[index]` holds the rows of the last render.
    pub(super) fn render_list(
        &self,
        source: Value<'a>,
        render: Value<'a>,
        cache: Value<'a>,
        index: Value<'a>,
    ) -> Eval<Value<'a>> {
        let cached =
            if cache.is_truthy() { self.get_computed(cache, index)?.as_array() } else { None };
        let list = Loop { render, cached };
        let rows = match source {
            Value::Array(items) => {
                let items = items.cells();
                self.rows(list, items.len(), |position| (items[position].get(), None))?
            }
            Value::Number(count) if count.get().fract() == 0.0 => {
                let number = |position| (Value::from(position as f64 + 1.0), None);
                self.rows(list, count.get() as usize, number)?
            }
            _ => {
                let items = self.items_of(source)?;
                self.rows(list, items.len(), |position| items[position])?
            }
        };
        let code = match render {
            Value::Function(&Function { kind: FunctionKind::Closure(code, _), .. }) => Some(code),
            _ => None,
        };
        self.notify(|| Event::List { render: code, rows });
        let rows = Value::Array(Array::new(self.arena, rows));
        if cache.is_truthy() {
            self.set(cache, self.to_string(index)?, rows)?;
        }
        Ok(rows)
    }

    /// The items of a source that is neither an array nor a count.
    fn items_of(&self, source: Value<'a>) -> Eval<Vec<Item<'a>>> {
        let mut items = Vec::new();
        match source {
            Value::Object(object) => {
                items.extend(object.entries().map(|(key, it)| (it, Some(&key.name.text))))
            }
            Value::String(text) => items.extend(self.code_units(text)?.map(|unit| (unit, None))),
            Value::RegExp(_) => {}
            _ if source.is_object() => self.iterate(source, |item| {
                items.push((item, None));
                Ok(())
            })?,
            _ => {}
        }
        Ok(items)
    }

    fn rows(
        &self,
        list: Loop<'a>,
        count: usize,
        item_at: impl Fn(usize) -> Item<'a>,
    ) -> Eval<&'a [Cell<Value<'a>>]> {
        self.check_array_length(count)?;
        let rows = self.new_values(count);
        for (position, row) in rows.iter().enumerate() {
            row.set(self.row(list, position, item_at(position))?);
        }
        Ok(rows)
    }

    fn row(&self, list: Loop<'a>, position: usize, (item, key): Item<'a>) -> Eval<Value<'a>> {
        let number = Value::from(position);
        let (second, third) =
            key.map_or((number, Value::Undefined), |key| (Value::String(key), number));
        let cached = list.cached.and_then(|rows| rows.get(position)).unwrap_or_default();
        self.notify(|| Event::BeforeRow { item });
        let row = self.call(list.render, Value::Undefined, &[item, second, third, cached])?;
        self.notify(|| Event::Row { item, row });
        Ok(row)
    }
}
