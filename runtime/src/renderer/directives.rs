//! Calls the hooks of an element's directives.

use super::{PostJob, Renderer, node_of};
use crate::DirectiveHook;
use crate::js::Value;
use crate::program::Helper;
use crate::vnode::{DirectiveBinding, VNode};
use crate::{Eval, Event, Failure};

impl<'a> Renderer<'a> {
    pub(super) fn queue_directives(
        &mut self,
        vnode: &'a VNode<'a>,
        previous: Option<&'a VNode<'a>>,
        hook: DirectiveHook,
    ) {
        if vnode.extra(|extras| extras.directives).is_some() {
            self.post_jobs.push(PostJob::Directives { vnode, previous, hook });
        }
    }

    pub(super) fn invoke_directives(
        &mut self,
        vnode: &'a VNode<'a>,
        previous: Option<&VNode<'a>>,
        hook: DirectiveHook,
    ) -> Eval<()> {
        let Some(bindings) = vnode.extra(|extras| extras.directives) else { return Ok(()) };
        let old_bindings = previous.and_then(|previous| previous.extra(|extras| extras.directives));
        for (index, binding) in bindings.iter().enumerate() {
            if let Some(old_bindings) = old_bindings {
                let old = old_bindings.get(index);
                let old = old.ok_or_else(|| {
                    Failure::type_error(
                        "an element has more directives than the one that it replaces",
                    )
                })?;
                binding.old_value.set(old.value);
            }
            if touches_element(binding, hook) {
                self.dom.run_directive(
                    &self.vm,
                    node_of(vnode.el(), vnode)?,
                    hook,
                    binding,
                    vnode,
                )?;
            }
        }
        self.vm.notify(|| Event::Directives { vnode, hook });
        Ok(())
    }
}

/// Whether `v-show` or `v-model` uses its element in this hook, and so throws if it has none.
fn touches_element(binding: &DirectiveBinding<'_>, hook: DirectiveHook) -> bool {
    use DirectiveHook::{BeforeMount, BeforeUnmount, BeforeUpdate, Created, Mounted, Updated};
    match (binding.dir, hook) {
        (Value::Symbol(Helper::VShow), Updated) => {
            binding.value.is_truthy() != binding.old_value.get().is_truthy()
        }
        (Value::Symbol(Helper::VShow), _) => matches!(hook, BeforeMount | BeforeUnmount),
        (Value::Symbol(_), _) => matches!(hook, Created | Mounted | BeforeUpdate | Updated),
        _ => false,
    }
}
