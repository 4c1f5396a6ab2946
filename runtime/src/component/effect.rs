//! Computed values, watchers and hooks.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::reactivity::Subscriber;
use super::{Instance, Signal};
use crate::js::{Value, Vm};
use crate::limits::RECURSIVE_UPDATES;
use crate::{Eval, Failure};

/// A function that runs again when what it read changes.
pub(crate) struct Effect<'a> {
    pub instance: &'a Instance<'a>,
    getter: Value<'a>,
    pub kind: EffectKind<'a>,
    /// What the getter last gave.
    pub result: Signal<'a>,
    pub version: Cell<u32>,
    pub is_dirty: Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) enum EffectKind<'a> {
    Computed {
        setter: Value<'a>,
    },
    /// With no callback, it is a `watchEffect`.
    Watcher {
        callback: Value<'a>,
        is_deep: bool,
    },
    /// It runs once.
    Hook,
}

impl Effect<'_> {
    pub fn is_computed(&self) -> bool {
        matches!(self.kind, EffectKind::Computed { .. })
    }
}

impl<'a> Vm<'a> {
    pub(super) fn effect(
        &self,
        instance: &'a Instance<'a>,
        getter: Value<'a>,
        kind: EffectKind<'a>,
    ) -> &'a Effect<'a> {
        let (result, version) = Default::default();
        let is_dirty = Cell::new(matches!(kind, EffectKind::Computed { .. }));
        self.arena.alloc(Effect { instance, getter, kind, result, version, is_dirty })
    }

    pub(super) fn read_computed(&self, computed: &'a Effect<'a>) -> Eval<Value<'a>> {
        // A trial leaves no trace, and does not depend on what has been read before.
        if self.is_probing() {
            return self.unlogged(|| self.call(computed.getter, Value::Undefined, &[]));
        }
        if computed.is_dirty.get() {
            let value = self.run_getter(computed).inspect_err(|_| computed.is_dirty.set(true))?;
            // Vue's own objects, such as `$props`, stay the same while their content changes.
            if value.as_object().is_some_and(|object| object.is_vues()) {
                computed.result.value.take();
            }
            self.reactivity.write(&computed.result, value);
        }
        self.reactivity.track(&computed.result.dep);
        Ok(computed.result.peek())
    }

    fn run_getter(&self, effect: &'a Effect<'a>) -> Eval<Value<'a>> {
        effect.version.set(effect.version.get() + 1);
        effect.is_dirty.set(false);
        let is_tracked = !matches!(effect.kind, EffectKind::Hook);
        let outer = self.reactivity.begin_run(is_tracked.then_some(Subscriber::Effect(effect)));
        let result = self.acting(|| self.call(effect.getter, Value::Undefined, &[]));
        if let (Ok(value), EffectKind::Watcher { is_deep: true, .. }) = (&result, effect.kind) {
            self.reactivity.traverse(*value);
        }
        self.reactivity.end_run(outer);
        result
    }

    /// Reads a watcher's source. Its callback is called if that has changed, or else if `is_forced`.
    pub(super) fn run_watcher(&self, watcher: &'a Effect<'a>, is_forced: bool) -> Eval<()> {
        let is_first = watcher.version.get() == 0;
        let new = self.run_getter(watcher)?;
        let old = watcher.result.value.replace(new);
        match watcher.kind {
            EffectKind::Watcher { callback, is_deep }
                if is_forced || (!is_first && (is_deep || !new.same_value(old))) =>
            {
                let outer = self.reactivity.begin_run(None);
                let result = self.acting(|| self.call_handlers(callback, &[new, old]));
                self.reactivity.end_run(outer);
                result
            }
            _ => Ok(()),
        }
    }

    /// `flushPreFlushCbs`: a component's watchers see its new props before it renders.
    pub(crate) fn run_watchers_of(&self, instance: &Instance<'a>) -> Eval<()> {
        self.run_effects(|it| {
            it.instance.uid == instance.uid && !matches!(it.kind, EffectKind::Hook)
        })
    }

    /// Runs those that are due and wanted.
    pub(crate) fn run_effects(&self, is_wanted: impl Fn(&Effect<'a>) -> bool) -> Eval<()> {
        let mut runs = FxHashMap::<_, usize>::default();
        while let Some(effect) = self.reactivity.next_effect(&is_wanted) {
            let runs = runs.entry(std::ptr::from_ref(effect)).or_default();
            *runs += 1;
            if *runs > RECURSIVE_UPDATES {
                return Err(Failure::limit(RECURSIVE_UPDATES, "runs of one watcher in one update"));
            }
            if !effect.is_dirty.get() || effect.instance.is_unmounted.get() {
                continue;
            }
            if !effect.is_computed() {
                self.run_watcher(effect, false)?;
            } else if effect.result.dep.readers().next().is_some()
                && let Err(failure) = self.read_computed(effect)
            {
                // It may throw only because its reader is about to stop reading it.
                if !failure.is_exception() {
                    return Err(failure);
                }
                self.reactivity.trigger(&effect.result.dep);
            }
        }
        Ok(())
    }
}
