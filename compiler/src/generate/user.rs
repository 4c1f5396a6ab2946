//! The author's own code, with each identifier rewritten to where its value comes from.

use super::Printer;
use crate::BindingType;
use crate::expression::{Access, Expression, Identifier, Role, Write};
use crate::shared::is_simple_identifier;

impl Printer<'_> {
    pub(super) fn user(&mut self, code: &Expression<'_>) {
        if !code.is_resolved() || code.identifiers.is_empty() {
            self.map(code.span, false);
            return self.push(code.text);
        }
        let mut copied = 0;
        for identifier in code.identifiers {
            let (start, end) = (identifier.start as usize, identifier.end as usize);
            // Most names are copied along with the code after them.
            let is_plain = end - start == identifier.name.len() && !self.options.source_map;
            match identifier.access() {
                Access::Unchanged if is_plain => {}
                Access::Context if is_plain && !identifier.role.contains(Role::SHORTHAND) => {
                    self.copy(code, copied, start);
                    self.push("_ctx.");
                    copied = start;
                }
                _ => copied = self.rewrite(code, copied, identifier),
            }
        }
        self.copy(code, copied, code.text.len());
    }

    #[inline(always)]
    fn copy(&mut self, code: &Expression<'_>, start: usize, end: usize) {
        if start < end {
            self.push(code.text.get(start..end).unwrap_or_default());
        }
    }

    /// Prints the code from `copied` to the end of `identifier`, and gives that end.
    #[inline(never)]
    fn rewrite(
        &mut self,
        code: &Expression<'_>,
        copied: usize,
        identifier: &Identifier<'_>,
    ) -> usize {
        let replaced = match (identifier.access(), identifier.write.get()) {
            (Access::InlineLet, Some(Write::Update { whole, .. })) => whole.range(),
            _ => identifier.start as usize..identifier.end as usize,
        };
        self.copy(code, copied, replaced.start);
        if identifier.role.contains(Role::SHORTHAND) && identifier.access() != Access::Unchanged {
            self.push(identifier.name);
            self.push(": ");
        }
        if self.options.source_map {
            let span =
                code.span_of(identifier.start, identifier.start + identifier.name.len() as u32);
            self.map(span, self.source.get(span.range()) == Some(identifier.name));
        }
        self.identifier(identifier);
        replaced.end
    }

    fn identifier(&mut self, identifier: &Identifier<'_>) {
        let name = identifier.name;
        let (before, after) = match identifier.access() {
            Access::Unchanged | Access::InlineConst => ("", ""),
            Access::Context => ("_ctx.", ""),
            Access::Setup => ("$setup.", ""),
            Access::Data => ("$data.", ""),
            Access::Options => ("$options.", ""),
            Access::InlineRef => ("", ".value"),
            Access::InlineUnref if identifier.role.contains(Role::IN_NEW) => ("(_unref(", "))"),
            Access::InlineUnref => ("_unref(", ")"),
            Access::InlineLet => return self.write_to_let(identifier),
            Access::Props | Access::InlineProps => return self.prop(name, identifier.access()),
        };
        self.push(before);
        self.push(name);
        self.push_if(!after.is_empty(), after);
    }

    fn prop(&mut self, name: &str, access: Access) {
        let alias = match self.options.binding(name) {
            Some(BindingType::PropsAliased(prop)) => Some(prop.as_str()),
            _ => None,
        };
        match (access, alias, alias.unwrap_or(name)) {
            (Access::Props, Some(prop), _) => self.out.extend(["$props['", prop, "']"]),
            (Access::Props, None, _) => self.out.extend(["$props.", name]),
            (_, _, prop) if is_simple_identifier(prop) => self.out.extend(["__props.", prop]),
            (_, _, prop) => {
                self.push("__props[");
                self.string(prop);
                self.push("]");
            }
        }
    }

    /// The write as it is for a ref, then the start of the write as it is for any other value.
    fn write_to_let(&mut self, identifier: &Identifier<'_>) {
        let name = identifier.name;
        let ignore = if self.options.is_ts { " //@ts-ignore\n" } else { "" };
        self.out.extend(["_isRef(", name, ")", ignore, " ? "]);
        match identifier.write.get() {
            Some(&Write::AssignLet { operator, right }) => {
                self.out.extend([name, ".value ", operator, " "]);
                self.user(right);
                self.out.extend([" : ", name]);
            }
            Some(&Write::Update { operator, is_prefix, .. }) => {
                let (before, after) = if is_prefix { (operator, "") } else { ("", operator) };
                self.out.extend([before, name, ".value", after, " : ", before, name, after]);
            }
            _ => {}
        }
    }
}
