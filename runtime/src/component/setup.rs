//! A component's script: the variables that it declares, and the functions of Vue that it calls.
//!
//! A script reads and writes its refs without `.value`, as a template does.

use std::cell::Cell;

use super::effect::{Effect, EffectKind};
use super::{Binding, Instance, Render, Signal};
use crate::js::{Function, FunctionKind, Native, Value, Vm};
use crate::program::{Expr, Location};
use crate::{Eval, Event, Failure, VNode};

/// One name that a script declares, in one instance.
#[derive(Default)]
pub struct Variable<'a> {
    signal: Signal<'a>,
    kind: Cell<VariableKind<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum VariableKind<'a> {
    /// Nothing notices when it changes.
    #[default]
    Plain,
    ShallowRef,
    Ref,
    /// A ref that the `ref` attribute of its name fills.
    TemplateRef,
    Computed(&'a Effect<'a>),
}

impl<'a> Variable<'a> {
    /// Its value, unless it is computed.
    pub fn value(&self) -> Option<Value<'a>> {
        (!matches!(self.kind.get(), VariableKind::Computed(_))).then(|| self.signal.peek())
    }

    /// Whether a change inside its value goes unnoticed.
    pub fn is_shallow(&self) -> bool {
        matches!(self.kind.get(), VariableKind::Plain | VariableKind::ShallowRef)
    }

    /// Whether even an assignment goes unnoticed.
    pub fn is_plain(&self) -> bool {
        matches!(self.kind.get(), VariableKind::Plain)
    }
}

macro_rules! api {
    ($($name:literal => |$vm:ident, $arguments:pat_param| $body:expr,)*) => {
        [$(Native {
            name: $name,
            call: Some(|$vm, _, given| {
                let $arguments = std::array::from_fn(|at| given.get(at).copied().unwrap_or_default());
                $body
            }),
        },)*]
    };
}

static API: [Native; 8] = api! {
    "$ref" => |vm, [value]| Ok(vm.new_ref(value, true)),
    "$templateRef" => |vm, [value]| Ok(vm.wrap(VariableKind::TemplateRef, value)),
    "$computed" => |vm, [getter, setter]| {
        let computed = vm.effect(owner(getter)?, getter, EffectKind::Computed { setter });
        Ok(vm.wrap(VariableKind::Computed(computed), Value::Undefined))
    },
    "$watch" => |vm, [getter, callback, options]| {
        let is_on = |name| options.as_object().is_some_and(|it| it.get(name).is_truthy());
        let kind = EffectKind::Watcher { callback, is_deep: is_on("deep") };
        vm.run_watcher(vm.effect(owner(getter)?, getter, kind), is_on("immediate")).map(Value::from)
    },
    "$watchEffect" => |vm, [getter]| {
        let kind = EffectKind::Watcher { callback: Value::Undefined, is_deep: false };
        vm.run_watcher(vm.effect(owner(getter)?, getter, kind), false).map(Value::from)
    },
    "$onMounted" => |vm, [hook]| {
        vm.reactivity.queue_effect(vm.effect(owner(hook)?, hook, EffectKind::Hook));
        Ok(Value::Undefined)
    },
    "$component" => |vm, [name]| Ok(vm.app.resolve_component(vm.to_text(name)?)),
    // What follows an `await` runs after the page has been updated.
    "$await" => |vm, [value]| vm.settle().map(|()| value),
};

/// The function of Vue that a script calls by this name.
pub(super) fn api<'a>(name: &str) -> Option<Value<'a>> {
    API.iter().find(|function| function.name == name).map(Value::Native)
}

fn owner(function: Value<'_>) -> Eval<&Instance<'_>> {
    function.owner().ok_or_else(|| Failure::type_error("this needs a function of the script"))
}

impl<'a> Value<'a> {
    /// If it is a function of a template or a script, the component that made it.
    pub fn owner(self) -> Option<&'a Instance<'a>> {
        match self {
            Self::Function(Function { kind: FunctionKind::Closure(_, frame), .. }) => {
                frame.instance
            }
            _ => None,
        }
    }
}

impl<'a> Vm<'a> {
    /// A ref or a shallow ref, for a declaration to unwrap.
    pub fn new_ref(&self, value: Value<'a>, is_deep: bool) -> Value<'a> {
        self.wrap(if is_deep { VariableKind::Ref } else { VariableKind::ShallowRef }, value)
    }

    fn wrap(&self, kind: VariableKind<'a>, value: Value<'a>) -> Value<'a> {
        self.function(FunctionKind::Ref(self.arena.alloc((kind, value))))
    }

    /// Runs the script of a new instance.
    pub(crate) fn set_up(&self, instance: &'a Instance<'a>) -> Eval<()> {
        let Render::Template { program, .. } = instance.definition.render else { return Ok(()) };
        let Some(setup) = program.setup else { return Ok(()) };
        let donor = self
            .donors
            .borrow_mut()
            .next()
            .filter(|it| std::ptr::eq(it.definition, instance.definition));
        instance.donor.set(donor);
        let code = if donor.is_some() { setup.declarations } else { setup.code };
        self.acting(|| self.run(code, None, Some(instance), &[])).map(drop)
    }

    /// `name = value`, where that is the first mention of `name` at the top of a script.
    pub(crate) fn declare(
        &self,
        instance: &'a Instance<'a>,
        binding: Binding<'a>,
        evaluate: impl FnOnce() -> Eval<Value<'a>>,
    ) -> Eval<()> {
        let index = match binding {
            Binding::Variable(index) => index,
            Binding::Prop(index) => return self.declare_prop(instance, index, evaluate()?),
            _ => return Ok(()),
        };
        let donated = instance.donor.get().map(|donor| &donor.variables[index]);
        let (kind, value) = match donated.and_then(|it| Some((it.kind.get(), it.value()?))) {
            Some(donated) if !donated.1.is_function() => donated,
            _ => match evaluate()? {
                Value::Function(Function { kind: FunctionKind::Ref(parts), .. }) => **parts,
                plain => (VariableKind::Plain, plain),
            },
        };
        let variable = &instance.variables[index];
        variable.kind.set(kind);
        self.store_variable(variable, value);
        Ok(())
    }

    pub(super) fn read_variable(&self, variable: &Variable<'a>) -> Eval<Value<'a>> {
        match variable.kind.get() {
            VariableKind::Computed(computed) => return self.read_computed(computed),
            VariableKind::Plain => {}
            _ => self.reactivity.track(&variable.signal.dep),
        }
        Ok(variable.signal.peek())
    }

    pub(super) fn write_variable(&self, variable: &'a Variable<'a>, value: Value<'a>) -> Eval<()> {
        match variable.kind.get() {
            VariableKind::Computed(&Effect { kind: EffectKind::Computed { setter }, .. }) => {
                return self.call_handlers(setter, &[value]);
            }
            _ if self.is_probing() => self.write_on_trial(&variable.signal, value),
            _ => self.store_variable(variable, value),
        }
        Ok(())
    }

    fn store_variable(&self, variable: &Variable<'a>, value: Value<'a>) {
        if !variable.is_shallow() {
            self.reactivity.make_reactive(value);
        }
        self.reactivity.write(&variable.signal, value);
    }

    /// The component that the script of the running template has declared for `tag`.
    pub(crate) fn local_component(&self, tag: &str) -> Option<Value<'a>> {
        let owner = self.rendering.get().filter(|owner| !owner.variables.is_empty())?;
        let camelized = blocktree_compiler::shared::camelize(tag);
        let spellings = [tag, &camelized, &blocktree_compiler::shared::capitalize(&camelized)];
        let declared = spellings.into_iter().filter_map(|name| owner.variable(name)?.value());
        declared.into_iter().find(|value| matches!(value, Value::Component(_)))
    }

    /// Fills or empties the variable that the `ref` of `vnode` names. Tells whether the name reaches it, if it has one.
    pub(crate) fn fill_template_ref(&self, vnode: &'a VNode<'a>, is_set: bool) -> bool {
        let variable = vnode.owner().zip(vnode.reference().and_then(Value::as_str));
        let Some((owner, variable)) = variable
            .and_then(|(owner, name)| Some((owner, owner.variable(name)?)))
            .filter(|(_, it)| matches!(it.kind.get(), VariableKind::TemplateRef))
        else {
            return true;
        };
        // A render function that stands inside `setup` is not handed its variables.
        if owner.definition.setup().is_some_and(|it| it.is_inline)
            && !vnode.prop("ref_key").is_truthy()
        {
            self.notify(|| Event::RefUnreachable { vnode });
            return false;
        }
        self.store_variable(variable, if is_set { Value::Opaque(&"element") } else { Value::Null });
        true
    }

    /// Runs code that may change the state: a script, or a listener that is really called.
    pub(crate) fn acting<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.is_acting.replace(true);
        let result = work();
        self.is_acting.set(outer);
        result
    }

    /// Takes note of the code that is about to change something, for [`Event::Write`].
    pub(crate) fn note_writer(&self, code: &Expr<'a>) {
        self.writer.set(code.location);
    }

    pub(crate) fn writer(&self) -> Location {
        self.writer.get()
    }
}
