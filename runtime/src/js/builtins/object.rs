//! `Object`.

use super::{Call, Members};
use crate::js::{Array, Native, Object, Value, Vm};
use crate::{Eval, Failure};

pub(super) static OBJECT: Native = native!("Object", |call| match call.argument(0) {
    Value::Undefined | Value::Null => Ok(call.vm.object().into()),
    value => unwrapped(value),
});

pub(super) static STATICS: Members = Members {
    owner: "Object",
    methods: &[
        native!("keys", |call| list(call, |key, _| key)),
        native!("values", |call| list(call, |_, value| value)),
        native!("entries", |call| list(call, |key, value| call.pair(key, value))),
        native!("fromEntries", from_entries),
        native!("groupBy", group_by),
        native!("assign", assign),
        native!("is", |call| Ok(call.argument(0).same_value(call.argument(1)))),
        native!("hasOwn", |call| has_own(call.vm, call.argument(0), call.text(1)?)),
    ],
    constants: &[],
    unsupported: "create defineProperties defineProperty freeze getOwnPropertyDescriptor getOwnPropertyDescriptors \
        getOwnPropertyNames getOwnPropertySymbols getPrototypeOf isExtensible isFrozen isSealed \
        preventExtensions seal setPrototypeOf",
};

pub(super) static PROTOTYPE: Members = Members {
    owner: "Object.prototype",
    methods: &[
        native!("hasOwnProperty", |call| has_own(call.vm, call.this, call.text(0)?)),
        native!("toString", to_string),
        native!("valueOf", |call| require_object(call.this)),
    ],
    constants: &[],
    unsupported: "__proto__ isPrototypeOf propertyIsEnumerable toLocaleString",
};

fn require_object(value: Value<'_>) -> Eval<Value<'_>> {
    if value.is_nullish() {
        Err(Failure::type_error("Cannot convert undefined or null to object"))
    } else {
        Ok(value)
    }
}

fn unwrapped(value: Value<'_>) -> Eval<Value<'_>> {
    if value.is_primitive() {
        Err(Failure::unsupported("an object that wraps a primitive"))
    } else {
        Ok(value)
    }
}

fn to_string<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    match call.this {
        Value::Object(_) => Ok("[object Object]"),
        Value::Boolean(_) | Value::Collection(_) => call.vm.to_string(call.this),
        _ => Err(Failure::unsupported("a borrowed `toString`")),
    }
}

fn list<'a>(
    call: Call<'_, 'a>,
    item: impl Fn(Value<'a>, Value<'a>) -> Value<'a>,
) -> Eval<&'a Array<'a>> {
    let result = call.vm.array(&[]);
    call.vm.for_each_entry(require_object(call.argument(0))?, |key, value| {
        call.push(result, item(Value::String(&key.name.text), value))
    })?;
    Ok(result)
}

/// The key and the value in an item such as `["a", 1]`.
pub(super) fn entry<'a>(vm: &Vm<'a>, item: Value<'a>) -> Eval<(Value<'a>, Value<'a>)> {
    if item.is_primitive() {
        return Err(Failure::type_error(format_args!(
            "Iterator value {item:?} is not an entry object"
        )));
    }
    Ok((vm.get(item, "0")?, vm.get(item, "1")?))
}

fn from_entries<'a>(call: Call<'_, 'a>) -> Eval<&'a Object<'a>> {
    let (vm, object) = (call.vm, call.vm.object());
    vm.iterate(call.argument(0), |item| {
        let (key, value) = entry(vm, item)?;
        object.set(vm.arena, vm.to_string(key)?, value);
        vm.spend(1)
    })?;
    Ok(object)
}

fn group_by<'a>(call: Call<'_, 'a>) -> Eval<&'a Object<'a>> {
    let (vm, groups, key_of) = (call.vm, call.vm.object(), call.callback(1)?);
    let mut index = 0_usize;
    vm.iterate(call.argument(0), |item| {
        let key = vm.to_string(vm.call(key_of, Value::Undefined, &[item, index.into()])?)?;
        let group = groups.get(key).as_array().unwrap_or_else(|| vm.array(&[]));
        groups.set(vm.arena, key, group.into());
        index += 1;
        call.push(group, item)
    })?;
    Ok(groups)
}

fn assign<'a>(call: Call<'_, 'a>) -> Eval<Value<'a>> {
    let (vm, target) = (call.vm, unwrapped(require_object(call.argument(0))?)?);
    for &source in call.arguments_from(1) {
        vm.for_each_entry(source, |key, value| {
            vm.spend(1).and_then(|()| vm.set(target, key.text(), value))
        })?;
    }
    Ok(target)
}

fn has_own<'a>(vm: &Vm<'a>, object: Value<'a>, name: &str) -> Eval<bool> {
    let mut found = match require_object(object)? {
        Value::Object(object) => return Ok(object.has(name)),
        Value::Array(_) | Value::String(_) => name == "length",
        Value::Number(_) | Value::Boolean(_) | Value::Collection(_) | Value::Opaque(_) => false,
        _ => return Err(Failure::unsupported(format_args!("the own properties of {object:?}"))),
    };
    vm.for_each_entry(object, |key, _| {
        found |= key.text() == name;
        vm.spend(1)
    })?;
    Ok(found)
}
