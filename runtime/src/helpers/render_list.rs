//! The helper of `v-for`.

use std::cell::Cell;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::js::{Array, Function, FunctionKind, Text, Value, Vm};
use crate::program::{Expr, ExprKind, Helper, Site, Statement, VNodeCall};
use crate::vnode::VNode;
use crate::{Eval, IncidentKind};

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
        if self.observes
            && let Some(row) = repeated_key(rows)
        {
            self.report(IncidentKind::RepeatedKey, row.site.location, None);
        }
        if self.observes
            && self.has_hints()
            && let Some((kind, row)) = row_without_block(render, rows)
        {
            self.report(kind, row.location, None);
        }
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
        match list.render {
            // Most rows are given only their item, and most pages need not know which row is being rendered.
            Value::Function(&Function { kind: FunctionKind::Closure(code, frame), .. })
                if code.has_plain_parameters
                    && code.parameters.len() == 1
                    && !self.observes
                    && self.has_hints() =>
            {
                let items = (0..count).map(|position| item_at(position).0);
                self.nested(|| self.call_for_each(code, frame, items, rows))?;
            }
            _ => {
                for (position, row) in rows.iter().enumerate() {
                    row.set(self.row(list, position, item_at(position))?);
                }
            }
        }
        if let Some(items) = &self.row_items {
            let rows = rows.iter().enumerate();
            items.borrow_mut().extend(rows.filter_map(|(position, row)| {
                Some((std::ptr::from_ref(row.get().as_vnode()?), item_at(position).0))
            }));
        }
        Ok(rows)
    }

    fn row(&self, list: Loop<'a>, position: usize, (item, key): Item<'a>) -> Eval<Value<'a>> {
        let number = Value::from(position);
        let (second, third) =
            key.map_or((number, Value::Undefined), |key| (Value::String(key), number));
        let cached = list.cached.and_then(|rows| rows.get(position)).unwrap_or_default();
        let arguments = [item, second, third, cached];
        self.keeper.for_item(item, || self.call(list.render, Value::Undefined, &arguments))
    }
}

/// A row whose key an earlier row has too.
fn repeated_key<'a>(rows: &[Cell<Value<'a>>]) -> Option<&'a VNode<'a>> {
    let mut keyed = rows.iter().filter_map(|row| row.get().as_vnode()).filter(|row| row.has_key());
    let first = keyed.next()?;
    let mut keys = FxHashSet::with_capacity_and_hasher(rows.len(), FxBuildHasher);
    keys.insert(first.key);
    keyed.find(|row| !keys.insert(row.key))
}

/// The compiler takes the block away from the row of a constant `v-for`, whatever made it one.
fn row_without_block<'a>(
    render: Value<'a>,
    rows: &[Cell<Value<'a>>],
) -> Option<(IncidentKind, &'a Site<'a>)> {
    let Value::Function(Function { kind: FunctionKind::Closure(code, _), .. }) = render else {
        return None;
    };
    let [Statement::Return(result)] = code.body else { return None };
    let call = vnode_call(result).filter(|call| !call.is_block)?;
    let for_key = !matches!(
        call.tag.kind,
        ExprKind::Symbol(Helper::Teleport | Helper::Suspense | Helper::KeepAlive)
            | ExprKind::Helper { helper: Helper::ResolveDynamicComponent, .. }
    );
    let has_key = rows.first()?.get().as_vnode()?.has_key();
    (!for_key || has_key).then_some((IncidentKind::RowWithoutBlock { for_key }, &call.site))
}

fn vnode_call<'a>(expr: &'a Expr<'a>) -> Option<&'a VNodeCall<'a>> {
    match expr.kind {
        ExprKind::VNode(call) => Some(call),
        ExprKind::Memo(memo) => vnode_call(&memo.value),
        ExprKind::Helper { helper: Helper::WithDirectives, arguments: [vnode, ..], .. } => {
            vnode_call(vnode)
        }
        _ => None,
    }
}
