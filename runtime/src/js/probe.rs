//! Tries a listener: runs it, writes down what it does, and undoes it.

use std::cell::Cell;
use std::fmt::{self, Write};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Function, FunctionKind, Guard, Object, ObjectKind, Value, Vm, describe, write_descriptions,
};
use crate::component::{Instance, Signal};
use crate::program::{Expr, ExprKind, Statement};
use crate::{Eval, Event, Failure, FailureKind};

/// What the listener under trial has done so far.
#[derive(Default)]
pub(crate) struct Probe<'a> {
    pub log: String,
    /// Whether it has changed a part of the state that a render may have read.
    pub changes_page: bool,
    /// Each changed object or array, with a copy from before its first change.
    objects: Vec<(Value<'a>, Value<'a>)>,
    /// Each assigned property with its earlier value. A copy for each field of a large form would cost its square.
    properties: Vec<(&'a Object<'a>, &'a str, Value<'a>)>,
    variables: Vec<(&'a Cell<Value<'a>>, Value<'a>)>,
    seen: rustc_hash::FxHashSet<usize>,
}

/// The short descriptions of the objects that listeners assign to, by their addresses. They hold until the page changes.
pub(crate) type Descriptions = FxHashMap<usize, String>;

/// Past this many bytes, a hash stands for the rest of such a description.
const MAX_DESCRIPTION: usize = 200;

/// A component's event may have several arguments.
const ARGUMENTS: [&&str; 3] = [&"$event", &"$second", &"$third"];

impl<'a> Vm<'a> {
    /// What a listener does when it is called. `handler` is a function or an array of them.
    pub(crate) fn probe(
        &self,
        handler: Value<'a>,
        described: &mut Descriptions,
    ) -> Eval<Probe<'a>> {
        self.probe.replace(Some(Probe { log: String::with_capacity(128), ..Probe::default() }));
        let result = self.call_handlers(handler, &ARGUMENTS.map(Value::Opaque));
        let mut probe = self.probe.take().unwrap_or_default();
        for &(object, before) in &probe.objects {
            probe.log += &format!("changes {before:?} to {object:?}; ");
        }
        for (object, before) in probe.objects.drain(..) {
            match (object, before) {
                (Value::Object(object), Value::Object(before)) => {
                    object.restore(self.arena, before)
                }
                (Value::Array(array), Value::Array(before)) => {
                    array.replace(self.arena, &Vec::from_iter(before.iter()))
                }
                _ => {}
            }
        }
        probe
            .properties
            .iter()
            .rev()
            .for_each(|&(object, name, before)| object.set(self.arena, name, before));
        probe.variables.drain(..).for_each(|(variable, before)| variable.set(before));
        for (object, ..) in probe.properties.drain(..) {
            let address = std::ptr::from_ref(object).addr();
            let description = described.entry(address).or_insert_with(|| describe_briefly(object));
            probe.log += &format!("changes {description}; ");
        }
        match result {
            Ok(()) => probe.log.truncate(probe.log.len().saturating_sub("; ".len())),
            Err(failure) if failure.is_exception() => probe.log += "throws",
            Err(failure) => return Err(failure),
        }
        Ok(probe)
    }

    /// Calls a function, or each function in an array. Anything else is ignored, as in Vue.
    pub(crate) fn call_handlers(&self, handler: Value<'a>, arguments: &[Value<'a>]) -> Eval<()> {
        match handler {
            Value::Array(all) => {
                all.iter().try_for_each(|one| self.nested(|| self.call_handlers(one, arguments)))
            }
            _ if handler.is_function() => self.call(handler, Value::Undefined, arguments).map(drop),
            _ => Ok(()),
        }
    }

    pub(crate) fn is_probing(&self) -> bool {
        self.probe.borrow().is_some()
    }

    /// Whether the running code is no render.
    pub(crate) fn may_write(&self) -> bool {
        self.is_acting.get() || self.is_probing()
    }

    pub(crate) fn notify_write(
        &self,
        is_reactive: bool,
        variable: Option<(&'a Instance<'a>, &'a str)>,
    ) {
        if !self.is_probing() {
            self.notify(|| Event::Write { location: self.writer(), is_reactive, variable });
        }
    }

    /// Writes down one thing that the listener under trial does.
    pub fn log(&self, action: fmt::Arguments<'_>) {
        if let Some(probe) = self.probe.borrow_mut().as_mut()
            && probe.log.len() < crate::limits::STRING_LENGTH
        {
            write!(probe.log, "{action}; ").expect("a String takes any text");
        }
    }

    /// Runs `work` without writing down its calls. That is for finding a property, which a cached handler does
    /// when it is called and any other while rendering. What is done with the property shows which one it was.
    pub(crate) fn unlogged<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.log_length();
        let result = work();
        self.shorten_log(before);
        result
    }

    fn log_length(&self) -> usize {
        self.probe.borrow().as_ref().map_or(0, |probe| probe.log.len())
    }

    fn shorten_log(&self, length: usize) {
        if let Some(probe) = self.probe.borrow_mut().as_mut() {
            probe.log.truncate(length);
        }
    }

    /// Writes down an assignment to something that outlives a render.
    pub(crate) fn log_assignment(&self, target: &str, value: Value<'a>) -> Eval<()> {
        if !self.may_write() {
            return Err(self.changes_state());
        }
        self.log(format_args!("sets {target} = {value:?}"));
        Ok(())
    }

    /// To be called before a variable changes.
    pub(crate) fn remember(&self, variable: &'a Cell<Value<'a>>) {
        if let Some(probe) = self.probe.borrow_mut().as_mut()
            && probe.seen.insert(variable.as_ptr().addr())
        {
            probe.variables.push((variable, variable.get()));
        }
    }

    /// Assigns to a key of the state or a variable, until the trial ends.
    pub(crate) fn write_on_trial(&self, signal: &'a Signal<'a>, value: Value<'a>) {
        self.remember(&signal.value);
        let old = signal.value.replace(value);
        if let Some(probe) = self.probe.borrow_mut().as_mut() {
            probe.changes_page |= !old.same_value(value) && signal.dep.readers().next().is_some();
        }
    }

    /// The page would then depend on how often it was rendered.
    fn changes_state(&self) -> Box<Failure> {
        Failure::new(FailureKind::ChangesState, "the template changes its state while it renders")
            .at(self.writer())
    }

    /// To be called before a property of `object` is assigned.
    pub(crate) fn before_assignment(
        &self,
        object: &'a Object<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        if let Some(probe) = self.probe.borrow_mut().as_mut()
            && !probe.seen.contains(&std::ptr::from_ref(object).addr())
            && let Some(before) = object.own(name)
        {
            probe.changes_page |= object.kind.get() == ObjectKind::State
                && !self.reactivity.is_unread_state(object.into());
            probe.properties.push((object, name, before));
        } else {
            return self.before_change(object.into(), &[value]);
        }
        self.log(format_args!("sets .{name} = {value:?}"));
        Ok(())
    }

    /// To be called before an object, an array or a collection changes. `added` is what it is given.
    pub(crate) fn before_change(&self, target: Value<'a>, added: &[Value<'a>]) -> Eval<()> {
        let proxy = target.proxy();
        if self.is_acting.get() && !self.is_probing() {
            self.notify_write(proxy.is_some(), None);
            if let Some(proxy) = proxy.filter(|proxy| self.reactivity.owns(proxy)) {
                added.iter().for_each(|&value| self.reactivity.make_reactive(value));
                self.reactivity.trigger(&proxy.dep);
            }
            return Ok(());
        }
        let (address, is_state) = match target {
            Value::Object(object) => {
                (std::ptr::from_ref(object).addr(), object.kind.get() == ObjectKind::State)
            }
            Value::Array(array) => (std::ptr::from_ref(array).addr(), array.traits().is_state),
            _ => return Ok(()),
        };
        match self.probe.borrow_mut().as_mut() {
            None if is_state || proxy.is_some() => return Err(self.changes_state()),
            Some(probe) if !probe.seen.contains(&address) => {
                probe.seen.insert(address);
                probe.changes_page |= is_state && !self.reactivity.is_unread_state(target);
                let copy = match target {
                    Value::Object(object) => Value::Object(object.copy(self.arena)),
                    Value::Array(array) => Value::Array(self.copy_array(array)),
                    _ => target,
                };
                probe.objects.push((target, copy));
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn call_opaque(&self, path: &'a str, arguments: &[Value<'a>]) -> Eval<Value<'a>> {
        let mut call = format!("{path}(");
        write_descriptions(&mut call, arguments.iter().copied());
        call.push(')');
        self.check_string_length(call.len())?;
        self.log(format_args!("calls {call}"));
        Ok(Value::Opaque(self.text(self.arena.alloc_str(&call))))
    }

    /// No real event is at hand, so the guard is written down and taken as passed.
    pub(super) fn call_guarded(
        &self,
        guard: &Guard<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        if !self.may_write() {
            return Err(Failure::unsupported(
                "a listener with modifiers that is called while rendering",
            ));
        }
        for modifier in guard.names.split('.').filter(|_| !guard.on_keys && !self.is_probing()) {
            match modifier {
                "stop" => self.is_propagation_stopped.set(true),
                "self" if self.is_bubbling.get() => return Ok(Value::Undefined),
                _ => {}
            }
        }
        let before = self.log_length();
        self.log(format_args!(
            "{} .{}",
            if guard.on_keys { "on key" } else { "with" },
            guard.names
        ));
        let guarded = self.log_length();
        let arguments =
            if guard.on_keys { &arguments[..arguments.len().min(1)] } else { arguments };
        let result = self.call(guard.handler, Value::Undefined, arguments)?;
        // With a method that is missing, Vue has a guard only where it caches the handler.
        if self.log_length() == guarded && !is_empty_handler(guard.handler) {
            self.shorten_log(before);
        }
        Ok(result)
    }
}

fn describe_briefly<'a>(object: &'a Object<'a>) -> String {
    let text = describe(object.into());
    match text.split_at(text.floor_char_boundary(MAX_DESCRIPTION)) {
        (_, "") => text,
        (start, rest) => format!("{start}… #{:016x}", FxBuildHasher.hash_one(rest)),
    }
}

/// Whether it is the handler of a listener that has only modifiers.
fn is_empty_handler(handler: Value<'_>) -> bool {
    let Value::Function(Function { kind: FunctionKind::Closure(code, _), .. }) = handler else {
        return false;
    };
    matches!(code.body, [] | [Statement::Return(Expr { kind: ExprKind::Undefined, .. })])
}
