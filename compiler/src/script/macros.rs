//! The compiler macros of `<script setup>`.

use oxc_ast::ast as js;
use oxc_span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings::keys;
use super::types::Elements;
use super::{Analyzer, Model, Prop, PropDefault, argument, named_call, string};
use crate::{BindingType, Code};

/// What the macros add to the binding metadata.
#[derive(Default)]
pub(super) struct Macros<'a> {
    pub bindings: FxHashMap<String, BindingType>,
    /// The props that a type declares, which give way to any other binding.
    pub typed_props: Vec<String>,
    /// The `rest` of `const { a, ...rest } = defineProps()`.
    pub props_rest: Option<&'a str>,
    /// The macros so far, each model with its name.
    seen: FxHashSet<(&'a str, &'a str)>,
}

type Call<'a> = &'a js::CallExpression<'a>;
/// What the result of a macro is assigned to.
type Target<'a> = Option<&'a js::BindingPattern<'a>>;

pub(super) fn is_macro(name: &str) -> bool {
    let defined = name.strip_prefix("define").unwrap_or_default();
    matches!(defined, "Props" | "Emits" | "Expose" | "Options" | "Slots" | "Model")
        || name == "withDefaults"
}

fn variable(target: Target<'_>) -> Option<&str> {
    Some(target?.get_binding_identifier()?.name.as_str())
}

fn type_argument(call: Call<'_>) -> Option<&js::TSType<'_>> {
    call.type_arguments.as_ref()?.params.first()
}

impl<'a> Analyzer<'a, '_> {
    pub(super) fn read_macros(&mut self, program: &'a js::Program<'a>) {
        for statement in &program.body {
            let exports_value = match statement {
                js::Statement::ExpressionStatement(it) => {
                    self.read_macro(&it.expression, None);
                    false
                }
                js::Statement::VariableDeclaration(it) => {
                    for js::VariableDeclarator { id, init, .. } in &it.declarations {
                        init.iter().for_each(|value| self.read_macro(value, Some(id)));
                    }
                    false
                }
                js::Statement::ExportDeclaration(it) => {
                    !it.declaration.is_type() && !it.declaration.declare()
                }
                js::Statement::ExportNamedDeclaration(it) => it.export_kind.is_value(),
                js::Statement::ExportFromDeclaration(it) => it.export_kind.is_value(),
                js::Statement::ExportAllDeclaration(_)
                | js::Statement::ExportDefaultDeclaration(_) => true,
                _ => false,
            };
            if exports_value {
                self.refuse(statement.span(), "`<script setup>` can export only types");
            }
        }
        self.add_models();
    }

    fn read_macro(&mut self, value: &'a js::Expression<'a>, target: Target<'a>) {
        let Some((name, call)) = named_call(value).filter(|it| is_macro(it.0)) else { return };
        let model = argument(call, 0).and_then(string).unwrap_or("modelValue");
        if !self.macros.seen.insert((name, if name == "defineModel" { model } else { "" })) {
            return self.refuse(call.span, format_args!("this repeats an earlier `{name}`"));
        }
        match (name, argument(call, 0)) {
            ("defineProps" | "defineEmits", Some(_)) if type_argument(call).is_some() => {
                self.refuse(call.span, format_args!("`{name}` takes a type or a value, not both"));
            }
            ("defineProps", _) => self.define_props(call, target),
            ("withDefaults", _) => self.with_defaults(call, target),
            ("defineEmits", declared) => {
                self.script.emit_variable = variable(target);
                declared.inspect(|declared| self.add_emits(declared));
                type_argument(call).inspect(|written| self.add_typed_emits(written));
            }
            ("defineModel", _) => {
                let local = match target {
                    Some(js::BindingPattern::ArrayPattern(it)) => {
                        variable(it.elements.first().and_then(Option::as_ref))
                    }
                    _ => variable(target),
                };
                self.macros.bindings.insert(model.into(), BindingType::Props);
                self.script.models.push(Model { name: model, local, call });
            }
            ("defineOptions", _) if target.is_some() => {
                self.refuse(call.span, "`defineOptions` gives no value");
            }
            ("defineOptions", Some(options)) => self.read_options(options),
            ("defineSlots", Some(_)) => self.refuse(call.span, "`defineSlots` takes only a type"),
            _ => {}
        }
    }

    fn define_props(&mut self, call: Call<'a>, target: Target<'a>) {
        if let Some(declared) = argument(call, 0) {
            for key in keys(declared) {
                self.macros.bindings.entry(key).or_insert(BindingType::Props);
            }
            self.add_props(declared);
        } else if let Some(written) = type_argument(call) {
            let elements = self.elements(written);
            self.script.has_all_props &= elements.unresolved.is_none();
            for (name, member) in &elements.members {
                let span = member.span_in(&self.script.module).unwrap_or(written.span().into());
                let mut prop = Prop::new(name.to_string(), span);
                prop.is_required = !member.is_optional;
                prop.declare(member.value.clone(), &mut self.types);
                self.macros.typed_props.push(prop.name.clone());
                self.script.props.push(prop);
            }
        }
        match target {
            Some(js::BindingPattern::ObjectPattern(pattern)) => self.destructure_props(pattern),
            _ => self.script.props_variable = variable(target),
        }
    }

    fn elements(&mut self, written: &js::TSType<'_>) -> std::rc::Rc<Elements> {
        let elements = self.types.elements(&self.script.scoped(written));
        if let Some(reason) = &elements.unresolved {
            self.report(Code::UnresolvedType, written.span(), reason);
        }
        elements
    }

    fn destructure_props(&mut self, pattern: &'a js::ObjectPattern<'a>) {
        let mut parts = FxHashMap::default();
        for property in &pattern.properties {
            let (Some(key), Some(local)) =
                (property.key.static_name(), variable(Some(&property.value)))
            else {
                self.refuse(property.span, "props can be destructured only into plain names");
                continue;
            };
            if key != local {
                self.macros
                    .bindings
                    .insert(local.into(), BindingType::PropsAliased(key.to_string()));
            }
            parts.insert(key, (local, &property.value));
        }
        for prop in &mut self.script.props {
            let Some(&(local, part)) = parts.get(&*prop.name) else { continue };
            prop.local = Some(local);
            if let js::BindingPattern::AssignmentPattern(part) = part {
                prop.default = PropDefault::Value(&part.right);
            }
        }
        self.macros.props_rest = variable(pattern.rest.as_ref().map(|rest| &rest.argument));
        self.script.props_variable = self.macros.props_rest;
    }

    fn with_defaults(&mut self, call: Call<'a>, target: Target<'a>) {
        let is_typed = |props| {
            named_call(props).is_some_and(|it| it.0 == "defineProps" && it.1.arguments.is_empty())
        };
        let (Some(props), Some(defaults)) =
            (argument(call, 0).filter(|&it| is_typed(it)), argument(call, 1))
        else {
            return self.refuse(call.span, "`withDefaults` takes `defineProps<T>()` and an object");
        };
        // Here a pattern takes copies, which do not follow the props.
        self.read_macro(props, target.filter(|it| it.is_binding_identifier()));
        let (entries, is_whole) = self.entries(defaults);
        let values: FxHashMap<_, _> = entries.iter().map(|it| (&*it.name, it.value)).collect();
        for prop in &mut self.script.props {
            match values.get(&*prop.name) {
                Some(&Some(value)) => prop.set_default(value),
                _ if !is_whole => prop.default = PropDefault::Unknown,
                _ => {}
            }
        }
    }

    fn add_typed_emits(&mut self, written: &js::TSType<'_>) {
        let elements = self.elements(written);
        self.script.has_all_emits &= elements.unresolved.is_none();
        let mut names = Vec::from_iter(elements.members.keys().map(ToString::to_string));
        for event in &elements.calls {
            self.script.has_all_emits &= self.types.event_names(event, &mut names);
        }
        let mut seen = FxHashSet::default();
        self.script.emits.extend(names.into_iter().filter(|name| seen.insert(name.clone())));
    }

    fn add_models(&mut self) {
        for Model { name, local, call } in self.script.models.clone() {
            let mut prop = Prop { local, ..Prop::new(name.into(), call.span.into()) };
            if let Some(written) = type_argument(call) {
                prop.declare(self.script.scoped(written), &mut self.types);
            }
            let is_named = argument(call, 0).and_then(string).is_some();
            argument(call, is_named.into()).inspect(|it| self.read_prop_options(&mut prop, it));
            let modifiers =
                format!("{}Modifiers", if name == "modelValue" { "model" } else { name });
            self.script.props.extend([prop, Prop::new(modifiers, call.span.into())]);
            self.script.emits.push(format!("update:{name}"));
        }
        if !self.script.models.is_empty() {
            // A model replaces a prop of its name.
            let mut seen = FxHashSet::default();
            self.script.props.reverse();
            self.script.props.retain(|prop| seen.insert(prop.name.clone()));
            self.script.props.reverse();
        }
    }
}
