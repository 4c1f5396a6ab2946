//! Puts runtime directives on a vnode.

use crate::js::{Value, Vm};
use crate::program::Helper;
use crate::vnode::{DirectiveBinding, VNode};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// `withDirectives`. Each directive is given as `[dir, value, arg, modifiers]`.
    pub(super) fn with_directives(
        &self,
        target: Value<'a>,
        directives: Value<'a>,
    ) -> Eval<Value<'a>> {
        let (Value::VNode(vnode), Value::Array(directives)) = (target, directives) else {
            return Err(Failure::unsupported(
                "`withDirectives` on anything but a vnode and an array",
            ));
        };
        let mut bindings = smallvec::SmallVec::<[DirectiveBinding; 2]>::new();
        for parts in directives.iter().filter_map(Value::as_array) {
            let [dir, value, arg, modifiers] =
                [0, 1, 2, 3].map(|index| parts.get(index).unwrap_or_default());
            if matches!(dir, Value::Symbol(Helper::VModelCheckbox | Helper::VModelSelect))
                && value.proxy().is_some()
            {
                self.reactivity.traverse(value);
            }
            if dir.is_truthy() {
                bindings.push(DirectiveBinding {
                    dir,
                    value,
                    old_value: Value::Undefined.into(),
                    arg,
                    modifiers,
                });
            }
        }
        if self.rendering.get().is_some() {
            self.add_directives(vnode, &bindings);
        }
        Ok(target)
    }

    pub(crate) fn add_directives(&self, vnode: &VNode<'a>, added: &'_ [DirectiveBinding<'a>]) {
        vnode.change_extras(self.arena, |extras| {
            let own = extras.directives.unwrap_or_default();
            let all = self.arena.alloc_slice_fill_with(own.len() + added.len(), |index| {
                own.get(index).unwrap_or_else(|| &added[index - own.len()]).clone()
            });
            extras.directives = Some(all);
        });
    }
}
