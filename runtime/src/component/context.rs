//! `_ctx`: the names that a template can read.

use super::Instance;
use crate::js::{FunctionKind, ObjectKind, Value, Vm};
use crate::{Eval, Event, Failure};

/// What a name on `_ctx` means.
#[derive(Clone, Copy)]
pub(crate) enum Binding<'a> {
    Prop(usize),
    State(usize),
    Variable(usize),
    /// One of Vue's own properties, or a name that nothing defines.
    Other(&'a str),
}

/// Vue's properties whose values depend on the DOM, on timing or on the script.
const OUTSIDE: [&str; 8] =
    ["$", "$el", "$refs", "$host", "$options", "$forceUpdate", "$nextTick", "$watch"];
const SIMULATED: [&str; 7] = ["$attrs", "$slots", "$props", "$emit", "$parent", "$root", "$data"];

/// Whether every instance has this property, so that the state cannot supply it.
pub fn is_public_property(name: &str) -> bool {
    // `$options` holds what the script exports, as the state does.
    name.starts_with('$')
        && name != "$options"
        && (OUTSIDE.contains(&name) || SIMULATED.contains(&name))
}

impl<'a> Vm<'a> {
    pub(crate) fn read_context(
        &self,
        instance: &'a Instance<'a>,
        binding: Binding<'a>,
    ) -> Eval<Value<'a>> {
        match binding {
            Binding::State(slot) => {
                let signal = self.reactivity.state(slot);
                self.reactivity.track(&signal.dep);
                Ok(signal.peek())
            }
            Binding::Prop(index) => {
                self.reactivity.track_foreign(&instance.props[index].dep, instance);
                Ok(instance.props[index].peek())
            }
            Binding::Variable(index) => self.read_variable(&instance.variables[index]),
            Binding::Other(name) => self.read_public_property(instance, name),
        }
    }

    fn read_public_property(&self, instance: &'a Instance<'a>, name: &'a str) -> Eval<Value<'a>> {
        let ancestors = || std::iter::successors(instance.parent, |instance| instance.parent);
        Ok(match name {
            "$slots" => {
                self.notify(|| Event::ReadSlots { owner: instance });
                Value::Object(instance.slots)
            }
            "$attrs" => {
                self.reactivity.track_foreign(&instance.attrs_dep, instance);
                Value::Object(instance.attrs)
            }
            "$props" => {
                // Its keys stand in the order in which they were first passed.
                let props =
                    instance.props_object.get_or_init(|| self.object_of_kind(ObjectKind::Internal));
                let passed =
                    instance.first_props.get().into_iter().flat_map(|passed| passed.entries());
                let passed = passed.filter_map(|(key, _)| instance.declared_prop(key));
                for index in passed.chain(0..instance.props.len()) {
                    let value = self.read_context(instance, Binding::Prop(index))?;
                    props.set(self.arena, &instance.definition.props[index], value);
                }
                Value::Object(props)
            }
            "$emit" => *instance.emit.get_or_init(|| self.function(FunctionKind::Emit(instance))),
            "$parent" => {
                ancestors().find(|parent| parent.is_stateful()).map_or(Value::Null, Value::Instance)
            }
            "$root" => Value::Instance(ancestors().last().unwrap_or(instance)),
            "$data" => Value::Object(self.object()),
            _ if let Some(value) = instance.ctx.get().and_then(|ctx| ctx.own(name)) => value,
            _ if let Some(function) = super::setup::api(name) => function,
            _ if !OUTSIDE.contains(&name) => {
                self.global_properties.iter().find(|it| it.0 == name).map(|it| it.1).into()
            }
            _ if self.may_write() => Value::Opaque(self.text(name)),
            _ => return Err(Failure::unsupported(format_args!("`{name}` outside a listener"))),
        })
    }

    pub(crate) fn write_state(&self, slot: usize, value: Value<'a>) {
        if self.owns_state {
            self.reactivity.make_reactive(value);
        }
        self.reactivity.write(self.reactivity.state(slot), value);
    }

    pub(crate) fn write_context(
        &self,
        instance: &'a Instance<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Eval<()> {
        let binding = self.app.binding(instance.definition, name);
        // Nothing tracks such a name, so a render may write it, as `t('key', raw = true)` does.
        if matches!(binding, Binding::Other(_)) && !self.is_probing() && !name.starts_with('$') {
            instance.ctx.get_or_init(|| self.object()).set(self.arena, name, value);
            return Ok(());
        }
        self.log_assignment(name, value)?;
        let is_plain =
            matches!(binding, Binding::Variable(index) if instance.variables[index].is_plain());
        self.notify_write(!is_plain, Some((instance, name)));
        match binding {
            Binding::Variable(index) => self.write_variable(&instance.variables[index], value),
            Binding::State(slot) => {
                match self.is_probing() {
                    true => self.write_on_trial(self.reactivity.state(slot), value),
                    false => self.write_state(slot, value),
                }
                Ok(())
            }
            Binding::Prop(_) => {
                Err(Failure::type_error(format_args!("the prop `{name}` is read-only")))
            }
            Binding::Other(_) => Ok(()),
        }
    }
}
