//! `RegExp`, and the string methods that take one.

mod characters;
mod compile;
mod matcher;

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::compile::{Pattern, compile};
use self::matcher::Matcher;
use super::collection::iterator;
use super::{Call, Members, ToValue, string, utf16};
use crate::js::{Array, Native, Object, Value, Vm};
use crate::{Eval, Failure, limits};

/// More stack than one byte of an expression can need.
const STACK_PER_BYTE: usize = 4 << 10;

/// A regular expression.
pub struct RegExp<'a> {
    source: &'a str,
    flags: &'a str,
    /// `lastIndex`.
    next_unit: Cell<usize>,
}

/// Compiled expressions own heap memory, so the page keeps them outside its arena.
pub(crate) type CompiledRegExps<'a> = RefCell<FxHashMap<(&'a str, &'a str), Rc<Pattern>>>;

/// One match.
#[derive(Default)]
pub(super) struct Found<'a> {
    pub range: Range<usize>,
    pub captures: Vec<Option<&'a str>>,
    pub groups: Option<&'a Object<'a>>,
}

pub(super) static REGEXP: Native = native!("RegExp", |call| match call.argument(0) {
    Value::RegExp(original) => regexp(call.vm, original.source, call.text_or(1, original.flags)?),
    _ => regexp(call.vm, call.text_or(0, "")?, call.text_or(1, "")?),
});

static PROTOTYPE: Members = Members {
    owner: "RegExp.prototype",
    methods: &[
        native!("test", |call| Ok(this(call)?.find_next(call.vm, call.text(0)?)?.is_some())),
        native!("exec", |call| this(call)?.exec(call, call.text(0)?)),
        native!("toString", |call| this(call)?.text(call.vm)),
    ],
    constants: &[],
    unsupported: "compile dotAll hasIndices ignoreCase multiline sticky unicode unicodeSets",
};

/// A regular expression literal.
pub(crate) fn regexp<'a>(vm: &Vm<'a>, source: &'a str, given_flags: &'a str) -> Eval<Value<'a>> {
    let flags = String::from_iter("dgimsuvy".chars().filter(|&flag| given_flags.contains(flag)));
    if flags.len() != given_flags.len() {
        return Err(Failure::throw("SyntaxError", format_args!("Invalid flags '{given_flags}'")));
    }
    if flags.contains(['d', 'y']) {
        return Err(Failure::unsupported("a regular expression with the flag `d` or `y`"));
    }
    let regexp = vm.arena.alloc(RegExp {
        source,
        flags: vm.arena.alloc_str(&flags),
        next_unit: Cell::new(0),
    });
    regexp.compiled(vm).map(|_| Value::RegExp(regexp))
}

fn this<'a>(call: Call<'_, 'a>) -> Eval<&'a RegExp<'a>> {
    if let Value::RegExp(regexp) = call.this { Ok(regexp) } else { Err(call.wrong_receiver()) }
}

impl<'a> RegExp<'a> {
    pub(super) fn is_global(&self) -> bool {
        self.flags.contains('g')
    }

    /// What `toString` gives.
    pub(crate) fn text(&self, vm: &Vm<'a>) -> Eval<&'a str> {
        vm.concat(&["/", self.escaped_source()?, "/", self.flags])
    }

    fn escaped_source(&self) -> Eval<&'a str> {
        match self.source {
            "" => Ok("(?:)"),
            source
                if source
                    .replace("\\/", "")
                    .contains(['/', '\n', '\r', '\u{2028}', '\u{2029}']) =>
            {
                Err(Failure::unsupported("the source text of this regular expression"))
            }
            source => Ok(source),
        }
    }

    pub(super) fn property(&self, vm: &Vm<'a>, name: &str) -> Eval<Option<Value<'a>>> {
        Ok(Some(match name {
            "source" => vm.string(self.escaped_source()?),
            "flags" => vm.string(self.flags),
            "global" => self.is_global().into(),
            "lastIndex" => self.next_unit.get().into(),
            _ => return PROTOTYPE.find(name),
        }))
    }

    /// Parsing and matching recurse into groups, and never look at the stack.
    fn with_room<T>(&self, work: impl FnOnce() -> T) -> T {
        let room = (self.source.len() + 16) * STACK_PER_BYTE;
        stacker::maybe_grow(room, room, work)
    }

    fn compiled(&self, vm: &Vm<'a>) -> Eval<Rc<Pattern>> {
        if let Some(compiled) = vm.regexps.borrow().get(&(self.source, self.flags)) {
            return Ok(compiled.clone());
        }
        if self.source.len() > limits::REGEXP_LENGTH {
            return Err(Failure::limit(limits::REGEXP_LENGTH, "bytes in a regular expression"));
        }
        vm.spend(100 + self.source.len())?;
        let compiled = self.with_room(|| compile(self.source, self.flags))?;
        Ok(vm
            .regexps
            .borrow_mut()
            .entry((self.source, self.flags))
            .or_insert(Rc::new(compiled))
            .clone())
    }

    /// At most `count` matches, from the byte `start` on.
    fn find(&self, vm: &Vm<'a>, text: &'a str, start: usize, count: usize) -> Eval<Vec<Found<'a>>> {
        let pattern = self.compiled(vm)?;
        let mut matcher = Matcher::new(vm, &pattern, text);
        let (mut all, mut next) = (Vec::new(), Some(start));
        while let Some(start) = next.filter(|_| all.len() < count)
            && let Some(range) = self.with_room(|| matcher.find(start))?
        {
            vm.spend(8 + pattern.groups.len())?;
            let mut found = Found { range: range.clone(), ..Found::default() };
            for (number, name) in pattern.groups.iter().enumerate() {
                let part =
                    matcher.group(number).map(|it| text.get(it).ok_or_else(utf16::half_pair));
                let part = part.transpose()?;
                found.captures.extend((number > 0).then_some(part));
                if let Some(name) = name {
                    let groups = *found.groups.get_or_insert_with(|| vm.object());
                    if part.is_some() || !groups.has(name.as_str()) {
                        groups.set(vm.arena, &*vm.arena.alloc_str(name), part.to_value(vm));
                    }
                }
            }
            all.push(found);
            next = if range.is_empty() { matcher.after(range.end) } else { Some(range.end) };
        }
        Ok(all)
    }

    pub(super) fn find_all(&self, vm: &Vm<'a>, text: &'a str) -> Eval<Vec<Found<'a>>> {
        self.find(vm, text, 0, usize::MAX)
    }

    /// The first match. A global expression goes on from its last one.
    pub(super) fn find_next(&self, vm: &Vm<'a>, text: &'a str) -> Eval<Option<Found<'a>>> {
        let start = self.next_unit.take();
        if start > utf16::length(vm, text)? {
            return Ok(None);
        }
        let found = self.find(vm, text, utf16::offset(text, start)?, 1)?.pop();
        if let Some(found) = found.as_ref().filter(|_| self.is_global()) {
            self.next_unit.set(utf16::length(vm, &text[..found.range.end])?);
        }
        Ok(found)
    }

    fn exec(&self, call: Call<'_, 'a>, text: &'a str) -> Eval<Value<'a>> {
        self.find_next(call.vm, text)?
            .map_or(Ok(Value::Null), |found| found.to_array(call, text).map(Value::Array))
    }
}

impl<'a> Found<'a> {
    /// What matched, then each capture.
    pub fn texts(&self, text: &'a str) -> impl Iterator<Item = Option<&'a str>> {
        [Some(&text[self.range.clone()])].into_iter().chain(self.captures.iter().copied())
    }

    fn to_array(&self, call: Call<'_, 'a>, text: &'a str) -> Eval<&'a Array<'a>> {
        let (vm, array) = (call.vm, call.array(self.texts(text))?);
        let properties = vm.object();
        properties.set(vm.arena, "index", utf16::length(vm, &text[..self.range.start])?.into());
        properties.set(vm.arena, "input", vm.string(text));
        properties.set(vm.arena, "groups", self.groups.into());
        array.change_traits(vm.arena, |traits| traits.properties = Some(properties));
        Ok(array)
    }
}

/// The first argument of a string method, which becomes an expression with `flags` unless it is one.
fn argument<'a>(call: Call<'_, 'a>, flags: &'a str) -> Eval<&'a RegExp<'a>> {
    let pattern = match call.argument(0) {
        given @ Value::RegExp(_) => given,
        _ => regexp(call.vm, call.text_or(0, "")?, flags)?,
    };
    this(Call { this: pattern, ..call })
}

pub(super) fn string_match<'a>(call: Call<'_, 'a>) -> Eval<Value<'a>> {
    let (text, regexp) = (string::this(call)?, argument(call, "")?);
    if !regexp.is_global() {
        return regexp.exec(call, text);
    }
    let all =
        call.array(regexp.find_all(call.vm, text)?.into_iter().map(|found| &text[found.range]))?;
    Ok(if all.is_empty() { Value::Null } else { all.into() })
}

pub(super) fn string_match_all<'a>(call: Call<'_, 'a>) -> Eval<Value<'a>> {
    let (text, regexp) = (string::this(call)?, argument(call, "g")?);
    if !regexp.is_global() {
        return Err(Failure::type_error("matchAll needs a global regular expression"));
    }
    let all = regexp
        .find_all(call.vm, text)?
        .into_iter()
        .map(|found| found.to_array(call, text).map(Value::Array));
    iterator(call, all.collect::<Eval<Vec<_>>>()?)
}

pub(super) fn string_search(call: Call<'_, '_>) -> Eval<f64> {
    let first = argument(call, "")?.find(call.vm, string::this(call)?, 0, 1)?.pop();
    string::unit_index(call, first.map(|found| found.range.start))
}
