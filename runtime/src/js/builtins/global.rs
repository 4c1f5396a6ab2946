//! The globals that Vue lets a template use.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Call, Members, array, collection, json, math, number, object, regexp, string};
use crate::js::{Native, Value, describe};
use crate::{Eval, Failure};

pub(super) static BOOLEAN: Native = native!("Boolean", |call| Ok(call.argument(0).is_truthy()));
static CONSOLE: Native = Native { name: "console", call: None };

static OBJECTS: [&Native; 11] = [
    &math::MATH,
    &object::OBJECT,
    &array::ARRAY,
    &string::STRING,
    &number::NUMBER,
    &BOOLEAN,
    &json::JSON,
    &regexp::REGEXP,
    &collection::SET,
    &collection::MAP,
    &CONSOLE,
];

static GLOBALS: Members = Members {
    owner: "globalThis",
    methods: &[
        native!("isNaN", |call| call.number(0).map(f64::is_nan)),
        native!("isFinite", |call| call.number(0).map(f64::is_finite)),
        native!("encodeURIComponent", |call| encode(call, COMPONENT)),
        native!("encodeURI", |call| encode(call, URI)),
        native!("decodeURIComponent", decode),
        native!("decodeURI", decode_uri),
    ],
    constants: &[("NaN", f64::NAN), ("Infinity", f64::INFINITY)],
    // The later ones are reached only by code that a compiler failed to prefix.
    unsupported: "BigInt Date Error Intl Symbol Function Promise Proxy Reflect WeakMap WeakSet document globalThis window",
};

static CONSOLE_METHODS: Members = Members {
    owner: "console",
    methods: &[
        native!("log", |call| print(call, "log")),
        native!("info", |call| print(call, "info")),
        native!("debug", |call| print(call, "debug")),
        native!("warn", |call| print(call, "warn")),
        native!("error", |call| print(call, "error")),
        native!("dir", |call| print(call, "dir")),
        native!("table", |call| print(call, "table")),
        native!("trace", |call| print(call, "trace")),
    ],
    constants: &[],
    unsupported: "assert clear count countReset dirxml group groupCollapsed groupEnd time timeEnd timeLog",
};

/// Whether only the host can give this global, as a key of the state: the clock, the locale, chance, `Error`, or a
/// bundler's `require`.
pub fn is_host_global(name: &str) -> bool {
    matches!(name, "Date" | "Intl" | "Math.random" | "Error" | "require")
}

/// The global of this name, or `None` if JavaScript has none.
pub(crate) fn global<'a>(name: &str) -> Eval<Option<Value<'a>>> {
    match name {
        "undefined" => Ok(Some(Value::Undefined)),
        "parseInt" | "parseFloat" => number::STATICS.find(name),
        _ if let Some(object) = OBJECTS.iter().find(|object| object.name == name) => {
            Ok(Some(Value::Native(object)))
        }
        _ => GLOBALS.find(name),
    }
}

/// A member of a global, such as `Math.max`.
pub(super) fn member<'a>(global: &Native, name: &str) -> Eval<Option<Value<'a>>> {
    match global.name {
        "Math" => math::STATICS.find(name),
        "Object" => object::STATICS.find(name),
        "Array" => array::STATICS.find(name),
        "String" => string::STATICS.find(name),
        "Number" => number::STATICS.find(name),
        "JSON" => json::STATICS.find(name),
        "console" => CONSOLE_METHODS.find(name),
        "RegExp" | "Map" => Err(Failure::unsupported(format_args!("`{}.{name}`", global.name))),
        _ => Ok(None),
    }
}

/// Nothing is printed, but it counts as something that a listener does.
fn print(call: Call<'_, '_>, method: &str) -> Eval<()> {
    if call.vm.is_probing() {
        let arguments = Vec::from_iter(call.arguments.iter().copied().map(describe)).join(", ");
        call.vm.check_string_length(arguments.len())?;
        call.vm.log(format_args!("calls console.{method}({arguments})"));
    }
    Ok(())
}

const fn keeping(set: &AsciiSet, kept: &[u8]) -> AsciiSet {
    match kept {
        [first, rest @ ..] => keeping(&set.remove(*first), rest),
        [] => set.add(b'%'),
    }
}

const RESERVED: &str = "#$&+,/:;=?@";
const COMPONENT: &AsciiSet = &keeping(NON_ALPHANUMERIC, b"-_.!~*'()");
const URI: &AsciiSet = &keeping(COMPONENT, RESERVED.as_bytes());

fn encode<'a>(call: Call<'_, 'a>, escaped: &'static AsciiSet) -> Eval<&'a str> {
    call.string(&utf8_percent_encode(call.text(0)?, escaped).to_string())
}

fn decode<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let text = call.text(0)?;
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    match percent_decode_str(text).decode_utf8() {
        Ok(decoded) if text.split('%').skip(1).all(is_escape) => call.string(&decoded),
        _ => Err(Failure::throw("URIError", "URI malformed")),
    }
}

fn decode_uri<'a>(call: Call<'_, 'a>) -> Eval<&'a str> {
    let (text, decoded) = (call.text(0)?, decode(call)?);
    let reserved = |text: &str| text.matches(|c| RESERVED.contains(c)).count();
    if reserved(text) != reserved(decoded) {
        return Err(Failure::unsupported("`decodeURI` of an escaped reserved character"));
    }
    Ok(decoded)
}
