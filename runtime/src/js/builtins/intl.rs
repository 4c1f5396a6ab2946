//! The methods that depend on the locale. As in the specification, they ask `Intl`, which only the host has.

use super::Call;
use crate::js::Value;
use crate::{Eval, Failure};

/// `new Intl[class](...options)[method](...values)`.
pub(super) fn delegate<'a>(
    call: Call<'_, 'a>,
    [class, method]: [&'static str; 2],
    options: &[Value<'a>],
    values: &[Value<'a>],
) -> Eval<Value<'a>> {
    let vm = call.vm;
    let member = |object: Value<'a>, name: &'static str| {
        let member = vm.get(object, name).ok().filter(|member| member.is_function());
        member.ok_or_else(|| Failure::unsupported(format_args!("`Intl.{class}`")))
    };
    let intl = vm.global("Intl").ok().flatten().unwrap_or_default();
    let instance = vm.construct(member(intl, class)?, options)?;
    vm.call(member(instance, method)?, instance, values)
}
