//! `Array`.

use super::call::{index_or_minus_one, range_error};
use super::collection::iterator;
use super::{Call, Members, sort};
use crate::js::{Array, Native, Value};
use crate::{Eval, Failure};

pub(super) static ARRAY: Native = native!("Array", |call| match *call.arguments {
    [Value::Number(_)] => {
        let array = call.vm.array(&[]);
        call.vm.set(array.into(), "length", call.argument(0)).map(|()| array)
    }
    _ => Ok(call.vm.array(call.arguments)),
});

pub(super) static STATICS: Members = Members {
    owner: "Array",
    methods: &[
        native!("from", from),
        native!("isArray", |call| Ok(call.argument(0).as_array().is_some())),
        native!("of", |call| Ok(call.vm.array(call.arguments))),
    ],
    constants: &[],
    unsupported: "fromAsync",
};

pub(super) static PROTOTYPE: Members = Members {
    owner: "Array.prototype",
    methods: &[
        native!("includes", includes),
        native!("join", |call| call.vm.join(this(call)?.iter(), call.text_or(0, ",")?)),
        native!("map", map),
        native!("filter", filter),
        native!("slice", slice),
        native!("indexOf", index_of),
        native!("lastIndexOf", last_index_of),
        native!("some", |call| Ok(search(call, 0..dense(call)?.len(), true)?.is_some())),
        native!("every", |call| Ok(search(call, 0..dense(call)?.len(), false)?.is_none())),
        native!("find", |call| Ok(find(call)?.map(|(_, item)| item))),
        native!("findIndex", |call| Ok(index_or_minus_one(find(call)?.map(|(index, _)| index)))),
        native!("findLast", |call| Ok(find_last(call)?.map(|(_, item)| item))),
        native!("findLastIndex", |call| Ok(index_or_minus_one(
            find_last(call)?.map(|(index, _)| index)
        ))),
        native!("at", |call| Ok(call
            .item_index(receiver(call)?.len())?
            .and_then(|index| call.this.as_array()?.get(index)))),
        native!("concat", concat),
        native!("forEach", |call| each(call, |_, _| Ok(()))),
        native!("flat", flat),
        native!("flatMap", flat_map),
        native!("reduce", |call| reduce(call, 0..dense(call)?.len())),
        native!("reduceRight", |call| reduce(call, (0..dense(call)?.len()).rev())),
        native!("keys", |call| iterator(call, (0..this(call)?.len()).map(Value::from))),
        native!("values", |call| iterator(call, this(call)?.iter())),
        native!("entries", |call| iterator(
            call,
            this(call)?.iter().enumerate().map(|(i, item)| call.pair(i, item))
        )),
        native!("push", push),
        native!("pop", pop),
        native!("shift", |call| change(call, |items| Ok(
            (!items.is_empty()).then(|| items.remove(0))
        ))),
        native!("unshift", unshift),
        native!("splice", |call| change(call, |items| splice(call, items))),
        native!("fill", fill),
        native!("reverse", |call| reorder(call, this(call)?.iter().rev().collect())),
        native!("sort", |call| {
            let (vm, array) = (call.vm, this(call)?);
            let is_state = array.traits().is_state || array.traits().proxy.is_some();
            match sort::sorted(call, array)? {
                sorted if is_state && vm.ignores_hooks && !vm.may_write() => call.array(sorted),
                sorted => reorder(call, sorted),
            }
        }),
        native!("toReversed", |call| call.array(this(call)?.iter().rev())),
        native!("toSorted", |call| call.array(sort::sorted(call, this(call)?)?)),
        native!("toSpliced", to_spliced),
        native!("with", with),
        native!("toString", |call| call.vm.join(this(call)?.iter(), ",")),
    ],
    constants: &[],
    unsupported: "copyWithin",
};

fn receiver<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    call.this.as_array().ok_or_else(|| call.wrong_receiver())
}

/// The receiver of a method that goes through all its items.
fn this<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let array = receiver(call)?;
    call.vm.check_array_length(array.len()).map(|()| array)
}

/// The receiver of a method that would skip or keep a hole.
fn dense<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    this(call)?.dense()
}

fn from<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let (vm, source, result) = (call.vm, call.argument(0), call.vm.array(&[]));
    let map = call.given(1).map(|_| call.callback(1)).transpose()?;
    let add = |item| {
        call.push(
            result,
            map.map_or(Ok(item), |map| {
                vm.call(map, call.argument(2), &[item, result.len().into()])
            })?,
        )
    };
    if let Value::Array(_) | Value::String(_) | Value::Collection(_) | Value::Opaque(_) = source {
        vm.iterate(source, add)?;
    } else {
        let length = vm.to_number(vm.get(source, "length")?)? as usize;
        vm.check_array_length(length)?;
        (0..length).try_for_each(|index| add(vm.get_computed(source, index.into())?))?;
    }
    Ok(result)
}

/// Gives `visit` each item with what the callback makes of it.
fn each<'a>(
    call: Call<'_, 'a>,
    mut visit: impl FnMut(Value<'a>, Value<'a>) -> Eval<()>,
) -> Eval<()> {
    let (array, callback) = (dense(call)?, call.callback(0)?);
    (0..array.len()).filter_map(|index| Some((index, array.get(index)?))).try_for_each(
        |(index, item)| {
            visit(item, call.vm.call(callback, call.argument(1), &[item, index.into(), call.this])?)
        },
    )
}

fn map<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let result = call.vm.array(&[]);
    each(call, |_, mapped| call.push(result, mapped)).map(|()| result)
}

fn filter<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let result = call.vm.array(&[]);
    each(call, |item, keep| if keep.is_truthy() { call.push(result, item) } else { Ok(()) })
        .map(|()| result)
}

fn flat_map<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let result = call.vm.array(&[]);
    each(call, |_, mapped| flatten(call, result, mapped, 1)).map(|()| result)
}

fn flat<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let depth = call.given(0).map_or(Ok(1), |_| call.integer(0))?;
    let result = call.vm.array(&[]);
    this(call)?.iter().try_for_each(|item| flatten(call, result, item, depth))?;
    dense(call).map(|_| result)
}

fn concat<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let result = call.vm.copy_array(dense(call)?);
    call.arguments.iter().try_for_each(|&more| flatten(call, result, more, 1)).map(|()| result)
}

fn flatten<'a>(call: Call<'_, 'a>, result: &Array<'a>, value: Value<'a>, depth: i64) -> Eval<()> {
    match value {
        Value::Array(array) if depth > 0 => call.vm.nested(|| {
            array.dense()?.iter().try_for_each(|item| flatten(call, result, item, depth - 1))
        }),
        _ => call.push(result, value),
    }
}

/// The first item, in the order of `indices`, of which the callback says `wanted`.
fn search<'a>(
    call: Call<'_, 'a>,
    indices: impl Iterator<Item = usize>,
    wanted: bool,
) -> Eval<Option<(usize, Value<'a>)>> {
    let (array, callback) = (receiver(call)?, call.callback(0)?);
    for index in indices {
        let item = array.get(index).unwrap_or_default();
        if call.vm.call(callback, call.argument(1), &[item, index.into(), call.this])?.is_truthy()
            == wanted
        {
            return Ok(Some((index, item)));
        }
    }
    Ok(None)
}

fn find<'a>(call: Call<'_, 'a>) -> Eval<Option<(usize, Value<'a>)>> {
    search(call, 0..receiver(call)?.len(), true)
}

fn find_last<'a>(call: Call<'_, 'a>) -> Eval<Option<(usize, Value<'a>)>> {
    search(call, (0..receiver(call)?.len()).rev(), true)
}

fn reduce<'a>(call: Call<'_, 'a>, indices: impl Iterator<Item = usize>) -> Eval<Value<'a>> {
    let (array, callback) = (receiver(call)?, call.callback(0)?);
    let mut items = indices.filter_map(|index| Some((index, array.get(index)?)));
    let first = call.arguments.get(1).copied().or_else(|| items.next().map(|(_, item)| item));
    let first =
        first.ok_or_else(|| Failure::type_error("Reduce of empty array with no initial value"))?;
    items.try_fold(first, |sum, (index, item)| {
        call.vm.call(callback, Value::Undefined, &[sum, item, index.into(), call.this])
    })
}

fn includes(call: Call<'_, '_>) -> Eval<bool> {
    let array = this(call)?;
    Ok(array.iter().skip(call.relative(1, array.len(), 0)?).any(|item| item == call.argument(0)))
}

fn index_of(call: Call<'_, '_>) -> Eval<f64> {
    let array = dense(call)?;
    let mut items = array.iter().enumerate().skip(call.relative(1, array.len(), 0)?);
    Ok(index_or_minus_one(
        items.find(|(_, item)| item.strict_equals(call.argument(0))).map(|(index, _)| index),
    ))
}

fn last_index_of(call: Call<'_, '_>) -> Eval<f64> {
    let array = dense(call)?;
    let last = if call.arguments.len() > 1 { call.integer(1)? } else { -1 };
    let last = if last < 0 { last + array.len() as i64 } else { last };
    let count = usize::try_from(last).map_or(0, |last| last + 1);
    Ok(index_or_minus_one(
        array.iter().take(count).rposition(|item| item.strict_equals(call.argument(0))),
    ))
}

fn slice<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let array = receiver(call)?.dense()?;
    call.array(array.cells()[call.range(0, array.len())?].iter().map(std::cell::Cell::get))
}

fn with<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let copy = call.vm.copy_array(this(call)?);
    let index = call.item_index(copy.len())?.ok_or_else(|| range_error("Invalid index"))?;
    copy.cells()[index].set(call.argument(1));
    Ok(copy)
}

fn push(call: Call<'_, '_>) -> Eval<usize> {
    let array = receiver(call)?;
    call.vm.before_change(call.this, call.arguments)?;
    call.arguments.iter().try_for_each(|&item| call.push(array, item)).map(|()| array.len())
}

fn pop<'a>(call: Call<'_, 'a>) -> Eval<Option<Value<'a>>> {
    let array = receiver(call)?;
    let Some(last) = array.iter().next_back() else { return Ok(None) };
    call.vm.before_change(call.this, &[])?;
    array.truncate(array.len() - 1);
    Ok(Some(last))
}

/// Lets `edit` change a copy of the items, which then replaces them.
fn change<'a, T>(call: Call<'_, 'a>, edit: impl FnOnce(&mut Vec<Value<'a>>) -> Eval<T>) -> Eval<T> {
    let array = this(call)?;
    let mut items = Vec::from_iter(array.iter());
    let result = edit(&mut items)?;
    // Vue notices no edit that changes nothing, so a template may sort what is sorted.
    if array.len() == items.len() && array.iter().zip(&items).all(|(old, &new)| old.same_value(new))
    {
        return Ok(result);
    }
    call.vm.before_change(call.this, call.arguments)?;
    call.vm.check_array_length(items.len())?;
    array.truncate(0);
    items.into_iter().for_each(|item| array.push(call.vm.arena, item));
    Ok(result)
}

fn unshift(call: Call<'_, '_>) -> Eval<usize> {
    change(call, |items| {
        items.splice(..0, call.arguments.iter().copied());
        Ok(items.len())
    })
}

/// Returns what it took out of `items`.
fn splice<'a>(call: Call<'_, 'a>, items: &mut Vec<Value<'a>>) -> Eval<&'a Array<'a>> {
    let start = call.relative(0, items.len(), 0)?;
    let rest = items.len() - start;
    let count = call.clamped(1, rest, if call.arguments.len() == 1 { rest } else { 0 })?;
    let removed =
        call.array(items.splice(start..start + count, call.arguments_from(2).iter().copied()))?;
    removed.set_has_holes(call.vm.arena, receiver(call)?.traits().has_holes);
    Ok(removed)
}

fn to_spliced<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let mut items = Vec::from_iter(this(call)?.iter());
    splice(call, &mut items)?;
    call.array(items)
}

fn fill<'a>(call: Call<'_, 'a>) -> Eval<&'a Array<'a>> {
    let array = this(call)?;
    let range = call.range(1, array.len())?;
    array.set_has_holes(call.vm.arena, array.traits().has_holes && range.len() < array.len());
    change(call, |items| {
        items[range].fill(call.argument(0));
        Ok(array)
    })
}

fn reorder<'a>(call: Call<'_, 'a>, ordered: Vec<Value<'a>>) -> Eval<&'a Array<'a>> {
    change(call, |items| Ok(std::mem::replace(items, ordered)))?;
    this(call)
}
