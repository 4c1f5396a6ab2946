//! Keeps a component's `$slots` in step with the children that its parent passes.

use std::cell::Cell;

use super::Instance;
use crate::Eval;
use crate::helpers::{STABLE, as_slot, slot_flag};
use crate::js::{FunctionKind, ObjectKind, SlotFunction, Value, Vm};
use crate::vnode::{Children, VNode};

impl<'a> Vm<'a> {
    /// Returns whether the slots were taken anew. Stable ones stay the functions of the first render.
    pub(crate) fn update_slots(&self, instance: &Instance<'a>, vnode: &VNode<'a>) -> Eval<bool> {
        let children = vnode.children.get();
        if matches!(children, Children::Slots(slots) if instance.optimized && slot_flag(slots) == STABLE)
        {
            return Ok(false);
        }
        self.assign_slots(instance, vnode)?;
        for (name, _) in instance.slots.entries().rev() {
            let stays = match children {
                Children::Slots(slots) => {
                    !slots.get(name).is_nullish()
                        || (slot_flag(slots) == 0 && slots.get("$stable").is_truthy())
                }
                _ => name.text() == "default" && children.value().is_truthy(),
            };
            if !stays {
                instance.slots.remove(name);
            }
        }
        Ok(true)
    }

    pub(crate) fn assign_slots(&self, instance: &Instance<'a>, vnode: &VNode<'a>) -> Eval<()> {
        let slots = match vnode.children.get() {
            Children::Slots(slots) => slots,
            children if children.value().is_truthy() => {
                instance.slots.set(self.arena, "default", self.constant_slot(children.value())?);
                return Ok(());
            }
            _ => return Ok(()),
        };
        let flag = slot_flag(slots);
        if flag != 0 && instance.optimized {
            instance.slots.kind.set(ObjectKind::Slots(flag));
        }
        for (name, slot) in
            slots.entries().filter(|(name, _)| !matches!(name.text(), "_" | "_ctx" | "$stable"))
        {
            let slot = match (slot, vnode.ctx) {
                _ if flag != 0 || as_slot(slot).is_some() => slot,
                (Value::Function(render), Some(owner)) => {
                    let slot = SlotFunction {
                        render,
                        owner,
                        is_compiled: false,
                        tracks_blocks: Cell::new(false),
                    };
                    self.function(FunctionKind::Slot(slot))
                }
                _ if slot.is_nullish() => continue,
                _ => self.constant_slot(slot)?,
            };
            instance.slots.set(self.arena, name, slot);
        }
        Ok(())
    }

    fn constant_slot(&self, content: Value<'a>) -> Eval<Value<'a>> {
        Ok(self.function(FunctionKind::Constant(self.normalize_slot_content(content)?)))
    }
}
