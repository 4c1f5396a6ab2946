//! The helpers that make slots and render them.

use std::cell::Cell;

use blocktree_compiler::ir::SlotFlag;

use crate::js::{
    Array, Function, FunctionKind, Key, Object, ObjectKind, Roles, SlotFunction, Value, Vm,
};
use crate::program::Site;
use crate::vnode::{Children, Flags, PatchFlag, VNode, VNodeType};
use crate::{Eval, Event, Failure};

pub(crate) const STABLE: u8 = SlotFlag::Stable as u8;

/// The `_` of a slots object, or 0.
pub(crate) fn slot_flag(slots: &Object<'_>) -> u8 {
    match (slots.own("_"), slots.kind.get()) {
        (Some(Value::Number(flag)), _) => flag.get() as u8,
        (_, ObjectKind::Slots(flag)) => flag,
        _ => 0,
    }
}

pub(crate) fn as_slot<'a>(value: Value<'a>) -> Option<&'a SlotFunction<'a>> {
    if let Value::Function(Function { kind: FunctionKind::Slot(slot), .. }) = value {
        Some(slot)
    } else {
        None
    }
}

impl<'a> Vm<'a> {
    pub(super) fn with_ctx(&self, render: Value<'a>) -> Value<'a> {
        match (render, self.rendering.get()) {
            (Value::Function(function), Some(owner)) if as_slot(render).is_none() => {
                let slot = SlotFunction {
                    render: function,
                    owner,
                    is_compiled: true,
                    tracks_blocks: Cell::new(false),
                };
                self.function(FunctionKind::Slot(slot))
            }
            _ => render,
        }
    }

    pub(crate) fn call_slot(
        &self,
        slot: &SlotFunction<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        if !slot.tracks_blocks.get() {
            self.blocks.set_tracking(-1, false);
        }
        let caller = self.rendering.replace(Some(slot.owner));
        let depth = self.blocks.depth();
        let content = self.call_function(slot.render, arguments).and_then(|content| {
            if slot.is_compiled {
                Ok(content)
            } else {
                self.normalize_slot_content(content).map(Value::Array)
            }
        });
        self.blocks.unwind_to(depth);
        self.rendering.set(caller);
        if !slot.tracks_blocks.get() {
            self.blocks.set_tracking(1, false);
        }
        content
    }

    /// Calls a slot so that, if it is compiled, its dynamic nodes join the open block.
    pub(crate) fn call_with_tracking(
        &self,
        slot: Value<'a>,
        arguments: &[Value<'a>],
    ) -> Eval<Value<'a>> {
        with_tracking(slot, || self.call(slot, Value::Undefined, arguments))
    }

    pub(crate) fn normalize_slot_content(&self, content: Value<'a>) -> Eval<&'a Array<'a>> {
        let single = [Cell::new(content)];
        let items = content.as_array().map_or(&single[..], |array| array.cells());
        let vnodes = items.iter().map(|item| {
            self.normalize_vnode(item.get()).map(|vnode| Cell::new(Value::VNode(vnode)))
        });
        let normalized = Array::new(self.arena, self.arena.alloc_slice_try_fill_iter(vnodes)?);
        // Only code without hints gets here with a conditional slot, and its branches must stay apart too.
        if let key @ Some(_) = content.as_array().and_then(|content| content.traits().key) {
            normalized.change_traits(self.arena, |traits| traits.key = key);
        }
        Ok(normalized)
    }

    /// Slots that forward another's are stable exactly if the owner's own slots are.
    pub(super) fn resolve_forwarded_slots(&self, vnode: &VNode<'a>, slots: &Object<'a>) {
        let Some(owner) =
            self.rendering.get().filter(|_| slot_flag(slots) == SlotFlag::Forwarded as u8)
        else {
            return;
        };
        let is_stable = slot_flag(owner.slots) == STABLE;
        slots.set(
            self.arena,
            "_",
            Value::from(f64::from(if is_stable { STABLE } else { SlotFlag::Dynamic as u8 })),
        );
        if !is_stable {
            vnode.patch_flag.set(vnode.patch_flag.get().with(Flags::DYNAMIC_SLOTS));
        }
    }

    pub(super) fn create_slots(&self, slots: Value<'a>, dynamic: Value<'a>) -> Eval<Value<'a>> {
        let (Value::Object(all), Value::Array(dynamic)) = (slots, dynamic) else {
            return Err(Failure::unsupported(
                "`createSlots` on anything but an object and an array",
            ));
        };
        let add = |slot: Value<'a>, key: Value<'a>| -> Eval<()> {
            let render = self.get(slot, "fn")?;
            let render = if key.is_truthy() {
                self.function(FunctionKind::KeyedSlot(self.arena.alloc([render, key])))
            } else {
                render
            };
            all.set(self.arena, self.to_string(self.get(slot, "name")?)?, render);
            Ok(())
        };
        for slot in dynamic.iter().filter(|slot| slot.is_truthy()) {
            match slot {
                Value::Array(looped) => {
                    looped.iter().try_for_each(|slot| add(slot, Value::Undefined))?
                }
                _ => add(slot, self.get(slot, "key")?)?,
            }
        }
        Ok(slots)
    }

    /// `renderSlot(slots, name, props, fallback, noSlotted, branchKey)`.
    pub(super) fn render_slot(
        &self,
        arguments: &[Value<'a>],
        site: &'a Site<'a>,
    ) -> Eval<&'a VNode<'a>> {
        let [slots, name, props, fallback, _, branch_key] =
            std::array::from_fn(|index| arguments.get(index).copied().unwrap_or_default());
        let props = if props.is_nullish() { Value::Object(self.object()) } else { props };
        let name = self.to_string(name)?;
        let slot = self.get(slots, name)?;
        with_tracking(slot, || {
            self.blocks.open(self.arena, false);
            self.notify(|| Event::BeforeOutlet { site });
            let given = self.slot_content(slot, props)?;
            let content = match given {
                Some(content) if self.shows_something(content.cells())? => Some(content),
                _ => None,
            };
            let content_key =
                content.and_then(|content| content.traits().key.copied()).unwrap_or_default();
            let fallback = (content.is_none() && fallback.is_truthy()).then_some(fallback);
            let key =
                self.outlet_key(name, props, [branch_key, content_key], fallback.is_some())?;
            let is_stable = content.is_some() && slots.as_object().map(slot_flag) == Some(STABLE);
            let children = content.map_or_else(|| self.fallback_content(fallback), Ok)?;
            let fragment = self.new_vnode(
                VNodeType::Fragment,
                Some(Object::from_entries(self.arena, [(Key::KEY, self.string(key))])),
                Children::Array(children),
                if is_stable { PatchFlag::of(Flags::STABLE_FRAGMENT) } else { PatchFlag::BAIL },
                site,
            );
            self.blocks.close_into(self.arena, fragment);
            self.notify(|| Event::Outlet { fragment, slot: content.map(|_| (name, content_key)) });
            if let Some(hidden) = given.filter(|_| content.is_none()) {
                self.notify(|| Event::Unwrap { result: fragment, sources: hidden.cells() });
            }
            Ok(fragment)
        })
    }

    /// The key of an outlet's fragment: the one in its props, or one of the `others`, or else the slot's name.
    fn outlet_key(
        &self,
        name: &'a str,
        props: Value<'a>,
        others: [Value<'a>; 2],
        is_fallback: bool,
    ) -> Eval<&'a str> {
        let own = match props {
            Value::Object(props) if props.fallback().is_none() => props.by_role(Roles::KEY),
            _ => self.get(props, Key::KEY)?,
        };
        let key = [own, others[0], others[1]].into_iter().find(|key| key.is_truthy());
        let suffix = if is_fallback { "_fb" } else { "" };
        match key {
            Some(key) => self.concat(&[self.to_string(key)?, suffix]),
            None if name == "default" && !is_fallback => Ok("_default"),
            None => self.concat(&["_", name, suffix]),
        }
    }

    fn fallback_content(&self, fallback: Option<Value<'a>>) -> Eval<&'a Array<'a>> {
        let Some(fallback) = fallback else { return Ok(self.array(&[])) };
        let content = self.call(fallback, Value::Undefined, &[])?.as_array();
        content.ok_or_else(|| Failure::unsupported("fallback content that is no array"))
    }

    fn slot_content(&self, slot: Value<'a>, props: Value<'a>) -> Eval<Option<&'a Array<'a>>> {
        if !slot.is_truthy() {
            return Ok(None);
        }
        let content = self.call(slot, Value::Undefined, &[props])?;
        content
            .as_array()
            .map(Some)
            .ok_or_else(|| Failure::type_error("a slot must return an array"))
    }

    /// Whether there is anything but comments.
    fn shows_something(&self, content: &[Cell<Value<'a>>]) -> Eval<bool> {
        for child in content {
            let shows = match child.get().as_vnode() {
                Some(vnode) if vnode.kind.is_fragment() => {
                    self.nested(|| self.shows_something(vnode.child_cells()))?
                }
                Some(vnode) => !vnode.kind.is_comment(),
                None => true,
            };
            if shows {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn with_tracking<T>(slot: Value<'_>, work: impl FnOnce() -> T) -> T {
    let compiled = as_slot(slot).filter(|slot| slot.is_compiled);
    compiled.inspect(|slot| slot.tracks_blocks.set(true));
    let result = work();
    compiled.inspect(|slot| slot.tracks_blocks.set(false));
    result
}
