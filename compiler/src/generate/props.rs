//! Objects, their keys, and listeners.

use super::Printer;
use crate::expression::Expression;
use crate::ir::{BindKey, Expr, Handler, Key, Object, OnKey};
use crate::search::holds;
use crate::shared::{is_simple_identifier, js_trim};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn object(&mut self, object: &Object<'_>) {
        let is_multiline = match &*object.properties {
            [] => return self.push("{}"),
            [only] => !only.value.is_simple(),
            _ => true,
        };
        self.object_braces(is_multiline, |this| {
            for (index, property) in object.properties.iter().enumerate() {
                if index > 0 {
                    this.comma(true);
                }
                this.map(property.span, false);
                this.property(property.key, &property.value);
            }
        });
    }

    pub(super) fn object_braces(&mut self, is_multiline: bool, properties: impl FnOnce(&mut Self)) {
        self.push_either(is_multiline, "{", "{ ");
        self.lines(is_multiline, properties);
        self.push_either(is_multiline, "}", " }");
    }

    /// `{ name: true }`
    pub(super) fn modifiers(&mut self, names: &[&str], is_multiline: bool) {
        self.object_braces(is_multiline, |this| {
            for (index, name) in names.iter().enumerate() {
                if index > 0 {
                    this.comma(is_multiline);
                }
                this.property(Key::Static(name), &Expr::Bool(true));
            }
        });
    }

    pub(super) fn property(&mut self, key: Key<'_>, value: &Expr<'_>) {
        match key {
            Key::Static(name) if is_simple_identifier(name) => self.push(name),
            Key::Static(name) => self.string(name),
            computed => {
                self.push("[");
                self.key_value(computed);
                self.push("]");
            }
        }
        self.push(": ");
        self.expression(value);
    }

    /// The expression that gives a key.
    pub(super) fn key_value(&mut self, key: Key<'_>) {
        match key {
            Key::Static(name) => self.string(name),
            Key::Computed(name) => self.user(name),
            Key::Update(name) => self.wrapped("\"onUpdate:\" + ", name, ""),
            Key::Modifiers(name) => self.wrapped("", name, " + \"Modifiers\""),
            Key::Bind(key) => self.bind_key(key),
            Key::On(key) => self.on_key(*key),
        }
    }

    #[inline(always)]
    fn wrapped(&mut self, before: &str, code: &Expression<'_>, after: &str) {
        self.push(before);
        self.user(code);
        self.push(after);
    }

    fn bind_key(&mut self, key: &BindKey<'_>) {
        let is_compound = key.name.is_compound();
        let (attr, prop, close) = match is_compound {
            true => ("'^' + (", "'.' + (", ")"),
            false => ("`^${", "`.${", "}`"),
        };
        self.push_if(key.attr, attr);
        self.push_if(key.prop, prop);
        self.push_if(key.camel, "_camelize(");
        match is_compound {
            true => self.wrapped("(", key.name, ") || \"\""),
            false if key.name.text.is_empty() => self.push("\"\""),
            false => self.wrapped("", key.name, " || \"\""),
        }
        self.push_if(key.camel, ")");
        self.push_if(key.prop, close);
        self.push_if(key.attr, close);
    }

    /// Prints the last step of the key, around the earlier ones.
    fn on_key(&mut self, key: OnKey<'_>) {
        let (inner, event) = match key {
            _ if !key.suffix.is_empty() => {
                self.push("(");
                self.on_key(OnKey { suffix: "", ..key });
                return self.out.extend([") + \"", key.suffix, "\""]);
            }
            OnKey { middle: true, .. } => (OnKey { middle: false, ..key }, "onMouseup"),
            OnKey { right: true, .. } => (OnKey { right: false, ..key }, "onContextmenu"),
            _ => return self.wrapped("_toHandlerKey(", key.name, ")"),
        };
        self.push("(");
        self.on_key(inner);
        self.out.extend([") === \"onClick\" ? \"", event, "\" : ("]);
        self.on_key(inner);
        self.push(")");
    }

    #[inline(never)]
    pub(super) fn handler(&mut self, handler: Handler<'_>) {
        let is_ts = self.options.is_ts;
        if !matches!(handler, Handler::Empty | Handler::Forward(_)) {
            self.push_either(is_ts, "($event: any) => ", "$event => ");
        }
        match handler {
            Handler::Empty => self.push("() => {}"),
            Handler::Inline(code) if holds(code.text, b';') => self.wrapped("{", code, "}"),
            Handler::Inline(code) => self.wrapped("(", code, ")"),
            Handler::Forward(method) => {
                self.push_if(is_ts, "\n//@ts-ignore\n");
                self.wrapped("(...args) => (", method, " && ");
                self.wrapped("", method, "(...args))");
            }
            Handler::Assign(target) => self.wrapped("((", target, ") = $event)"),
            Handler::AssignRef(target) => {
                self.out.extend(["((", js_trim(target.text), ").value = $event)"])
            }
            Handler::AssignMaybeRef(target) | Handler::AssignLet(target) => {
                let name = js_trim(target.text);
                self.out.extend(["(_isRef(", name, ") ? (", name, ").value = $event : "]);
                match handler {
                    Handler::AssignLet(_) => self.out.extend([name, " = $event)"]),
                    _ => self.push("null)"),
                }
            }
        }
    }
}
