//! The helper of `v-for`.

use std::cell::Cell;

use crate::js::{Function, FunctionKind, List, Value, Vm, code_units};
use crate::program::{Expr, ExprKind, Helper, Site, Statement, VNodeCall};
use crate::vnode::VNode;
use crate::{Eval, IncidentKind};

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
        let rows = |items: &mut dyn ExactSizeIterator<Item = (Value<'a>, Option<&'a str>)>| {
            self.check_array_length(items.len())?;
            self.arena.alloc_slice_try_fill_iter(items.enumerate().map(
                |(position, (item, key))| {
                    let number = Value::Number(position as f64);
                    let (second, third) =
                        key.map_or((number, Value::Undefined), |key| (Value::String(key), number));
                    let cached = cached.and_then(|rows| rows.get(position)).unwrap_or_default();
                    let row = self.keeper.for_item(item, || {
                        self.call(render, Value::Undefined, &[item, second, third, cached])
                    })?;
                    if let (Some(items), Value::VNode(row)) = (&self.row_items, row) {
                        items.borrow_mut().insert(row, item);
                    }
                    Eval::Ok(Cell::new(row))
                },
            ))
        };
        let rows: &[Cell<Value>] = match source {
            Value::Array(items) => rows(&mut items.iter().map(|item| (item, None)))?,
            Value::Object(object) => rows(&mut object.iter().map(|(key, item)| (item, Some(key))))?,
            Value::Number(count) if count.fract() == 0.0 => rows(
                &mut (0..count as usize).map(|index| (Value::Number(index as f64 + 1.0), None)),
            )?,
            Value::String(text) => {
                rows(&mut Vec::from_iter(code_units(text)?).into_iter().map(|item| (item, None)))?
            }
            Value::RegExp(_) => &[],
            _ if source.is_object() => {
                let mut items = Vec::new();
                self.iterate(source, |item| {
                    items.push((item, None));
                    Ok(())
                })?;
                rows(&mut items.into_iter())?
            }
            _ => &[],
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
        let rows = Value::Array(self.array_of(List::from_cells(rows)));
        if cache.is_truthy() {
            self.set(cache, self.to_string(index)?, rows)?;
        }
        Ok(rows)
    }
}

/// A row whose key an earlier row has too.
fn repeated_key<'a>(rows: &[Cell<Value<'a>>]) -> Option<&'a VNode<'a>> {
    let mut keys = rustc_hash::FxHashSet::default();
    rows.iter()
        .filter_map(|row| row.get().as_vnode())
        .find(|row| row.has_key() && !keys.insert(row.key))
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
