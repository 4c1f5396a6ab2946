//! Regular expressions, matched by `regress`.

use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::collection::iterator;
use super::{Call, Members, ToValue, string, utf16};
use crate::js::{Array, Native, Object, Value, Vm};
use crate::{Eval, Failure, limits};

/// More stack than one byte of an expression can make `regress` use.
const STACK_PER_BYTE: usize = 4 << 10;

/// A regular expression.
pub struct RegExp<'a> {
    source: &'a str,
    flags: &'a str,
    /// `lastIndex`.
    next_unit: Cell<usize>,
}

/// Compiled expressions own heap memory, so the page keeps them outside its arena.
pub(crate) type CompiledRegExps<'a> = RefCell<FxHashMap<(&'a str, &'a str), Rc<regress::Regex>>>;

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

    /// `regress` recurses into groups and alternatives, and never looks at the stack.
    fn with_room<T>(&self, work: impl FnOnce() -> T) -> T {
        let room = (self.source.len() + 16) * STACK_PER_BYTE;
        stacker::maybe_grow(room, room, work)
    }

    fn compiled(&self, vm: &Vm<'a>) -> Eval<Rc<regress::Regex>> {
        if let Some(compiled) = vm.regexps.borrow().get(&(self.source, self.flags)) {
            return Ok(compiled.clone());
        }
        if self.source.len() > limits::REGEXP_LENGTH {
            return Err(Failure::limit(limits::REGEXP_LENGTH, "bytes in a regular expression"));
        }
        vm.spend(100 + self.source.len())?;
        let compiled = self.with_room(|| regress::Regex::with_flags(self.source, self.flags));
        let compiled = compiled.map_err(|error| {
            Failure::throw("SyntaxError", format_args!("Invalid regular expression: {error}"))
        })?;
        Ok(vm
            .regexps
            .borrow_mut()
            .entry((self.source, self.flags))
            .or_insert(Rc::new(compiled))
            .clone())
    }

    /// At most `count` matches, from the byte `start` on.
    fn find(&self, vm: &Vm<'a>, text: &'a str, start: usize, count: usize) -> Eval<Vec<Found<'a>>> {
        if !self.flags.contains(['u', 'v']) {
            utf16::require_single_units(text)?;
        }
        // A match cannot be interrupted, so its worst case is paid for in advance.
        vm.spend((worst_case_steps(self.source, text.len()) / 64.0) as usize)?;
        let part = |range: Option<Range<usize>>| range.map(|range| &text[range]);
        let convert = |found: regress::Match| {
            let groups = found.named_groups().next().map(|_| vm.object());
            for (groups, (name, range)) in groups.iter().cycle().zip(found.named_groups()) {
                groups.set(vm.arena, &*vm.arena.alloc_str(name), part(range).to_value(vm));
            }
            vm.spend(8)?;
            Ok(Found {
                range: found.range,
                captures: found.captures.into_iter().map(part).collect(),
                groups,
            })
        };
        let compiled = self.compiled(vm)?;
        self.with_room(|| compiled.find_from(text, start).take(count).map(convert).collect())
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

/// A bound on the backtracking of `source` over `length` bytes, from the choices that the pattern leaves open.
fn worst_case_steps(source: &str, length: usize) -> f64 {
    let length = length as f64 + 1.0;
    // For each open group: the ways through its earlier alternatives, and through the present one.
    let mut groups = vec![(0.0, 1.0)];
    let mut atom_ways = 1.0_f64;
    let mut bytes = source.bytes();
    let mut previous = b'(';
    while let Some(byte) = bytes.next() {
        let factor = match byte {
            b'?' if matches!(previous, b'(' | b'*' | b'+' | b'?' | b'{') => 1.0,
            b'?' => 2.0,
            b'*' | b'+' => length * atom_ways.powf(length - 1.0),
            b'{' => {
                let is_range = bytes
                    .by_ref()
                    .take_while(|&byte| byte != b'}')
                    .filter(|&byte| byte == b',')
                    .count()
                    > 0;
                atom_ways.powf(length - 1.0) * if is_range { length } else { 1.0 }
            }
            b')' if groups.len() > 1 => {
                groups.pop().map_or(1.0, |(earlier, present)| earlier + present)
            }
            _ => 1.0,
        };
        atom_ways = if byte == b')' { factor } else { 1.0 };
        let (earlier, present) = groups.last_mut().expect("the outermost group is never closed");
        *present *= factor;
        match byte {
            b'|' => *earlier += std::mem::replace(present, 1.0),
            b'(' => groups.push((0.0, 1.0)),
            b'\\' => drop(bytes.next()),
            b'[' => {
                while let Some(inner) = bytes.next().filter(|&inner| inner != b']') {
                    (inner == b'\\').then(|| bytes.next());
                }
            }
            _ => {}
        }
        previous = byte;
    }
    length * groups.iter().map(|(earlier, present)| earlier + present).product::<f64>()
}
