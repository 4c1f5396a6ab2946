//! `JSON`, and the JSON that Vue shows for an object.

use blocktree_compiler::shared::push_json_string;
use serde_json::Value as Json;

use super::{Call, Collection, CollectionKind, Members, utf16};
use crate::js::{Native, Value, Vm};
use crate::{Eval, Failure};

pub(super) static JSON: Native = Native { name: "JSON", call: None };

pub(super) static STATICS: Members = Members {
    owner: "JSON",
    methods: &[native!("stringify", stringify), native!("parse", parse)],
    constants: &[],
    unsupported: "isRawJSON rawJSON",
};

/// Vue's `toDisplayString` for an array or an object: indented JSON.
pub(crate) fn display_json<'a>(vm: &Vm<'a>, value: Value<'a>) -> Eval<&'a str> {
    Ok(Writer::new(vm, Replacer::Vue, "  ").finish(value)?.unwrap_or("undefined"))
}

fn stringify<'a>(call: Call<'_, 'a>) -> Eval<Option<&'a str>> {
    let replacer = match call.argument(1) {
        function if function.is_function() => Replacer::Function(function),
        Value::Array(list) => {
            let keys = list.iter().filter(|key| matches!(key, Value::String(_) | Value::Number(_)));
            let mut keys = keys.map(|key| call.vm.to_string(key)).collect::<Eval<Vec<_>>>()?;
            let mut seen = rustc_hash::FxHashSet::default();
            keys.retain(|&key| seen.insert(key));
            Replacer::Keys(keys)
        }
        _ => Replacer::None,
    };
    let indent = match call.argument(2) {
        Value::Number(count) => &"          "[..(count.get() as usize).min(10)],
        Value::String(text) => utf16::slice(text, 0..10)?,
        _ => "",
    };
    Writer::new(call.vm, replacer, indent).finish(call.argument(0))
}

enum Replacer<'a> {
    None,
    Function(Value<'a>),
    Keys(Vec<&'a str>),
    /// Shows what is in a set or a map.
    Vue,
}

struct Writer<'w, 'a> {
    vm: &'w Vm<'a>,
    replacer: Replacer<'a>,
    indent: &'a str,
    /// The arrays and objects that are being written.
    open: Vec<Value<'a>>,
    text: String,
}

impl<'w, 'a> Writer<'w, 'a> {
    fn new(vm: &'w Vm<'a>, replacer: Replacer<'a>, indent: &'a str) -> Self {
        Self { vm, replacer, indent, open: Vec::new(), text: String::new() }
    }

    fn finish(mut self, value: Value<'a>) -> Eval<Option<&'a str>> {
        let Some(value) = self.replace(Value::Undefined, Value::String(&""), value)? else {
            return Ok(None);
        };
        self.write(value)?;
        self.vm.check_string_length(self.text.len())?;
        Ok(Some(self.vm.arena.alloc_str(&self.text)))
    }

    /// What is written for a member, or `None` if JSON has no way to say it.
    fn replace(
        &self,
        holder: Value<'a>,
        key: Value<'a>,
        mut value: Value<'a>,
    ) -> Eval<Option<Value<'a>>> {
        let vm = self.vm;
        if let Some(method) =
            value.as_object().map(|object| object.get("toJSON")).filter(|own| own.is_function())
        {
            value = vm.call(method, value, &[Value::String(vm.to_text(key)?)])?;
        }
        let value = match (&self.replacer, value) {
            (&Replacer::Function(function), _) => {
                vm.call(function, holder, &[Value::String(vm.to_text(key)?), value])?
            }
            (Replacer::Vue, Value::Collection(collection)) => shown_collection(vm, collection)?,
            (Replacer::Vue, Value::RegExp(regexp)) => vm.string(regexp.text(vm)?),
            _ => value,
        };
        Ok(match value {
            Value::Opaque(path) => Some(Value::String(path)),
            Value::Undefined => None,
            _ => Some(value).filter(|value| !value.is_function()),
        })
    }

    fn write(&mut self, value: Value<'a>) -> Eval<()> {
        let before = self.text.len();
        match value {
            Value::String(text) => push_json_string(&mut self.text, text),
            Value::Number(number) if !number.get().is_finite() => self.text.push_str("null"),
            _ if value.is_primitive() => self.text.push_str(self.vm.to_string(value)?),
            Value::Array(array) => {
                let members = array.iter().enumerate().map(|(index, item)| (index.into(), item));
                return self.write_members(value, ['[', ']'], members.collect());
            }
            _ => return self.write_members(value, ['{', '}'], self.members(value)?),
        }
        self.vm.spend(1 + (self.text.len() - before) / 8)
    }

    fn members(&self, object: Value<'a>) -> Eval<Vec<(Value<'a>, Value<'a>)>> {
        if let Replacer::Keys(keys) = &self.replacer {
            return keys
                .iter()
                .map(|&key| Ok((self.vm.string(key), self.vm.get(object, key)?)))
                .collect();
        }
        let mut members = Vec::new();
        self.vm.for_each_entry(object, |key, value| {
            members.push((Value::String(&key.name.text), value));
            Ok(())
        })?;
        Ok(members)
    }

    fn write_members(
        &mut self,
        holder: Value<'a>,
        brackets: [char; 2],
        members: Vec<(Value<'a>, Value<'a>)>,
    ) -> Eval<()> {
        if self.open.contains(&holder) {
            return Err(Failure::type_error("Converting circular structure to JSON"));
        }
        self.vm.spend(members.len() * (1 + self.open.len() / 2))?;
        self.open.push(holder);
        self.text.push(brackets[0]);
        let mut is_empty = true;
        for (key, member) in members {
            let member = self.replace(holder, key, member)?;
            let Some(member) = member.or(holder.as_array().map(|_| Value::Null)) else { continue };
            self.text.push_str(if std::mem::take(&mut is_empty) { "" } else { "," });
            self.start_line();
            if let Value::String(_) = key {
                self.write(key)?;
                self.text.push_str(if self.indent.is_empty() { ":" } else { ": " });
            }
            self.vm.nested(|| self.write(member))?;
        }
        self.open.pop();
        if !is_empty {
            self.start_line();
        }
        self.text.push(brackets[1]);
        Ok(())
    }

    fn start_line(&mut self) {
        if !self.indent.is_empty() {
            self.text.push('\n');
            self.text.extend(std::iter::repeat_n(self.indent, self.open.len()));
        }
    }
}

fn shown_collection<'a>(vm: &Vm<'a>, collection: &Collection<'a>) -> Eval<Value<'a>> {
    let (name, content): (_, Value) = match collection.kind {
        CollectionKind::Set => {
            ("Set", vm.array(&Vec::from_iter(collection.entries().map(|(key, _)| key))).into())
        }
        CollectionKind::Map => {
            let entries = vm.object();
            for (key, value) in collection.entries() {
                entries.set(vm.arena, vm.concat(&[vm.to_string(key)?, " =>"])?, value);
            }
            ("Map", entries.into())
        }
        CollectionKind::Iterator => return Ok(vm.string(collection.text()?)),
    };
    let shown = vm.object();
    shown.set(vm.arena, &*vm.arena.alloc_str(&format!("{name}({})", collection.size())), content);
    Ok(shown.into())
}

fn parse<'a>(call: Call<'_, 'a>) -> Eval<Value<'a>> {
    if call.argument(1).is_function() {
        return Err(Failure::unsupported("`JSON.parse` with a reviver"));
    }
    let text = call.text(0)?;
    call.vm.spend(text.len() / 4)?;
    match serde_json::from_str(text) {
        Ok(json) => Ok(from_json(call.vm, &json)),
        // The grammar allows more than can be read into a value: deep nesting, `1e999`, lone surrogates.
        Err(error) if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() => {
            Err(Failure::unsupported(format_args!("this JSON text ({error})")))
        }
        Err(error) => Err(Failure::throw("SyntaxError", format_args!("invalid JSON: {error}"))),
    }
}

/// The parser's limit on nesting bounds the recursion.
fn from_json<'a>(vm: &Vm<'a>, json: &Json) -> Value<'a> {
    match json {
        Json::Null => Value::Null,
        Json::Bool(boolean) => Value::from(*boolean),
        Json::Number(number) => Value::from(number.as_f64().unwrap_or(f64::NAN)),
        Json::String(text) => vm.string(vm.arena.alloc_str(text)),
        Json::Array(items) => {
            vm.array(&Vec::from_iter(items.iter().map(|item| from_json(vm, item)))).into()
        }
        Json::Object(members) => {
            let object = vm.object();
            members.iter().for_each(|(key, value)| {
                object.set(vm.arena, &*vm.arena.alloc_str(key), from_json(vm, value))
            });
            object.into()
        }
    }
}
