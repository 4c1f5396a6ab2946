//! Lowers slots and their outlets.

use blocktree_compiler::ir;

use super::Module;
use crate::lower::Lowerer;
use crate::program::{Expr, ExprKind, Helper};

impl<'a> Lowerer<'a> {
    pub(super) fn slots(&mut self, slots: &ir::Slots<'_>, module: &Module<'_>) -> Expr<'a> {
        let mut entries = Vec::with_capacity(slots.fixed.len() + 1);
        for slot in &slots.fixed {
            entries.push(self.at(slot.span, |this| {
                (Some(this.key(slot.name)), this.ir(&slot.function, module))
            }));
        }
        entries.extend(slots.flag.map(|flag| {
            (Some(self.string("_")), self.expr(ExprKind::Number((flag as u8).into())))
        }));
        let fixed = self.object(&entries);
        if slots.dynamic.is_empty() {
            return fixed;
        }
        let dynamic = self.ir_each(&slots.dynamic, module);
        self.helper(Helper::CreateSlots, &[fixed, self.expr(ExprKind::Array(dynamic))])
    }

    pub(super) fn dynamic_slot(&mut self, slot: &ir::Slot<'_>, module: &Module<'_>) -> Expr<'a> {
        let mut fields =
            vec![("name", self.key(slot.name)), ("fn", self.ir(&slot.function, module))];
        fields.extend(slot.branch_key.map(|key| ("key", self.string(&key.to_string()))));
        self.expr(self.record(fields.into_iter()))
    }

    pub(super) fn slot_outlet(
        &mut self,
        outlet: &ir::SlotOutlet<'_>,
        module: &Module<'_>,
    ) -> Expr<'a> {
        let undefined = self.expr(ExprKind::Undefined);
        let arguments = [
            self.context("$slots"),
            self.ir(&outlet.name, module),
            self.optional(outlet.props.as_ref(), module),
            outlet
                .fallback
                .as_ref()
                .map_or(undefined, |fallback| self.arrow(|this| (&[], this.ir(fallback, module)))),
            undefined,
            self.optional(outlet.key.as_ref(), module),
        ];
        self.helper(Helper::RenderSlot, &arguments)
    }
}
