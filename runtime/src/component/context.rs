//! `_ctx`: the names that a template can read.

use std::cell::Cell;

use super::Instance;
use crate::js::{FunctionKind, ObjectKind, SHOW, STAND_IN, Value, Vm};
use crate::{Eval, Failure};

/// What a name on `_ctx` means.
#[derive(Clone, Copy)]
pub(crate) enum Binding<'a> {
    Prop(usize),
    State(usize),
    /// One of Vue's own properties, or a name that nothing defines.
    Other(&'a str),
}

/// Vue's properties whose values depend on the DOM, on timing or on the script.
const OUTSIDE: [&str; 8] =
    ["$", "$el", "$refs", "$host", "$options", "$forceUpdate", "$nextTick", "$watch"];
const SIMULATED: [&str; 9] =
    ["$attrs", "$slots", "$props", "$emit", "$parent", "$root", "$data", "$show", "$standIn"];

/// Whether every instance has this property, so that the state cannot supply it.
pub fn is_public_property(name: &str) -> bool {
    // `$options` holds what the script exports, as the state does.
    name.starts_with('$')
        && name != "$options"
        && (OUTSIDE.contains(&name) || SIMULATED.contains(&name))
}

impl<'a> Vm<'a> {
    #[inline]
    pub(crate) fn read_context(
        &self,
        instance: &'a Instance<'a>,
        binding: Binding<'a>,
    ) -> Eval<Value<'a>> {
        match binding {
            Binding::Other(name) => self.read_public_property(instance, name),
            _ => Ok(self.track_binding(instance, binding).map(Cell::get).unwrap_or_default()),
        }
    }

    /// Tracks the name at an index of [`Program::names`](crate::program::Program::names), if it is a prop or a
    /// key of the state, and gives its value.
    #[inline(never)]
    pub(crate) fn tracked(
        &self,
        instance: &'a Instance<'a>,
        name: u32,
    ) -> Option<&'a Cell<Value<'a>>> {
        self.track_binding(instance, instance.definition.bindings[name as usize])
    }

    #[inline(always)]
    fn track_binding(
        &self,
        instance: &'a Instance<'a>,
        binding: Binding<'a>,
    ) -> Option<&'a Cell<Value<'a>>> {
        match binding {
            Binding::State(slot) => {
                let signal = self.reactivity.state(slot);
                self.reactivity.track(&signal.dep);
                Some(&signal.value)
            }
            Binding::Prop(index) => {
                self.reactivity.track_foreign(&instance.props[index].dep, instance);
                Some(&instance.props[index].value)
            }
            Binding::Other(_) => None,
        }
    }

    fn read_public_property(&self, instance: &'a Instance<'a>, name: &'a str) -> Eval<Value<'a>> {
        let ancestors = || std::iter::successors(instance.parent, |instance| instance.parent);
        Ok(match name {
            "$slots" => {
                self.reactivity.track_foreign(&instance.slots_readers, instance);
                Value::Object(instance.slots)
            }
            "$attrs" => {
                self.reactivity.track_foreign(&instance.attrs_dep, instance);
                Value::Object(instance.attrs)
            }
            "$props" => {
                let props =
                    instance.props_object.get_or_init(|| self.object_of_kind(ObjectKind::Internal));
                for (index, name) in instance.definition.props.iter().enumerate() {
                    props.set(self.arena, name, self.read_context(instance, Binding::Prop(index))?);
                }
                Value::Object(props)
            }
            "$emit" => *instance.emit.get_or_init(|| self.function(FunctionKind::Emit(instance))),
            "$parent" => {
                ancestors().find(|parent| parent.is_stateful()).map_or(Value::Null, Value::Instance)
            }
            "$root" => Value::Instance(ancestors().last().unwrap_or(instance)),
            "$data" => Value::Object(self.object()),
            "$show" => Value::Native(&SHOW),
            "$standIn" => Value::Native(&STAND_IN),
            _ if !OUTSIDE.contains(&name) => Value::Undefined,
            _ if self.is_probing() => Value::Opaque(self.text(name)),
            _ => return Err(Failure::unsupported(format_args!("`{name}` outside a listener"))),
        })
    }

    pub(crate) fn write_context(
        &self,
        instance: &'a Instance<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        self.log_assignment(name, value)?;
        match self.app.binding(instance.definition, name) {
            Binding::State(slot) => {
                let cell = &self.reactivity.state(slot).value;
                self.remember(cell);
                cell.set(value);
                Ok(())
            }
            Binding::Prop(_) => {
                Err(Failure::type_error(format_args!("the prop `{name}` is read-only")))
            }
            Binding::Other(_) => Ok(()),
        }
    }
}
