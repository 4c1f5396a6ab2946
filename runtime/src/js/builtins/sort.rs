//! Sorting with a comparator that may throw, or contradict itself.

use super::Call;
use crate::Eval;
use crate::js::{Array, Value};

/// Below this length the comparisons are those that V8 makes, so even `(a, b) => a > b` gives its order.
const SHORT: usize = 64;

/// Whether the first value belongs before the second.
type IsBefore<'f, 'a> = &'f dyn Fn(Value<'a>, Value<'a>) -> Eval<bool>;

/// The items of `array`, in the order that the call's comparator gives.
pub(super) fn sorted<'a>(call: Call<'_, 'a>, array: &Array<'a>) -> Eval<Vec<Value<'a>>> {
    let (vm, comparator) = (call.vm, call.given(0).map(|_| call.callback(0)).transpose()?);
    let is_before = |a, b| match comparator {
        Some(comparator) => {
            Ok(vm.to_number(vm.call(comparator, Value::Undefined, &[a, b])?)? < 0.0)
        }
        None => {
            vm.nested(|| Ok(vm.to_string(a)?.encode_utf16().lt(vm.to_string(b)?.encode_utf16())))
        }
    };
    let length = array.len();
    let mut items = Vec::from_iter(array.iter().filter(|item| !matches!(item, Value::Undefined)));
    merge_sort(&mut items, &is_before)?;
    items.resize(length, Value::Undefined);
    Ok(items)
}

fn merge_sort<'a>(items: &mut [Value<'a>], is_before: IsBefore<'_, 'a>) -> Eval<()> {
    if items.len() < SHORT {
        return insertion_sort(items, is_before);
    }
    let middle = items.len() / 2;
    merge_sort(&mut items[..middle], is_before)?;
    merge_sort(&mut items[middle..], is_before)?;
    let (mut written, mut right) = (0, middle);
    let first_half = items[..middle].to_vec();
    for left in first_half {
        while right < items.len() && is_before(items[right], left)? {
            items[written] = items[right];
            (written, right) = (written + 1, right + 1);
        }
        items[written] = left;
        written += 1;
    }
    Ok(())
}

/// Takes the opening run as it is, or reversed, and inserts each other item by binary search.
fn insertion_sort<'a>(items: &mut [Value<'a>], is_before: IsBefore<'_, 'a>) -> Eval<()> {
    let [first, second, ..] = *items else { return Ok(()) };
    let descends = is_before(second, first)?;
    let mut run = 2;
    while run < items.len() && is_before(items[run], items[run - 1])? == descends {
        run += 1;
    }
    if descends {
        items[..run].reverse();
    }
    for next in run..items.len() {
        let (mut low, mut high) = (0, next);
        while low < high {
            let middle = low.midpoint(high);
            if is_before(items[next], items[middle])? { high = middle } else { low = middle + 1 }
        }
        items[low..=next].rotate_right(1);
    }
    Ok(())
}
