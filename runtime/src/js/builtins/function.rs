//! The methods of functions.

use super::{Call, Members};
use crate::js::{FunctionKind, Value};
use crate::{Eval, Failure};

pub(super) static PROTOTYPE: Members = Members {
    owner: "Function.prototype",
    methods: &[
        native!("call", |call| call.vm.call(call.this, call.argument(0), call.arguments_from(1))),
        native!("apply", apply),
        native!("bind", bind),
        native!("toString", |call| call.vm.to_string(call.this)),
    ],
    constants: &[],
    unsupported: "arguments caller length name prototype",
};

fn apply<'a>(call: Call<'_, 'a>) -> Eval<Value<'a>> {
    let arguments = match call.argument(1) {
        Value::Undefined | Value::Null => Vec::new(),
        Value::Array(array) => array.iter().collect(),
        list if list.is_primitive() => {
            return Err(Failure::type_error("`apply` needs a list of arguments"));
        }
        _ => return Err(Failure::unsupported("`apply` with something other than an array")),
    };
    call.vm.check_array_length(arguments.len())?;
    call.vm.call(call.this, call.argument(0), &arguments)
}

fn bind<'a>(call: Call<'_, 'a>) -> Eval<Value<'a>> {
    if !call.this.is_function() {
        return Err(Failure::type_error("Bind must be called on a function"));
    }
    let parts = [&[call.this, call.argument(0)], call.arguments_from(1)].concat();
    Ok(call.vm.function(FunctionKind::Bound(call.vm.arena.alloc_slice_copy(&parts))))
}
