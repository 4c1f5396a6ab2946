//! `v-show`. Transitions end at once, so it never has to wait for one.

use super::css::Declarations;
use super::style::apply_style;
use super::{Dom, NodeKind};
use crate::js::{Object, Value, Vm};
use crate::vnode::DirectiveBinding;
use crate::{DirectiveHook, Eval, Failure, NodeId, VNode};

/// What `v-show` remembers of an element.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    /// The `display` that the element has when it is not hidden.
    pub own_display: &'a str,
    pub is_hidden: bool,
}

impl<'a> Dom<'a> {
    pub(super) fn v_show(
        &mut self,
        vm: &Vm<'a>,
        element: NodeId,
        hook: DirectiveHook,
        binding: &DirectiveBinding<'a>,
        vnode: &VNode<'a>,
    ) -> Eval<()> {
        let is_hidden = !binding.value.is_truthy();
        if !matches!(self.kind(element), NodeKind::Element { .. }) {
            return Err(Failure::type_error("v-show found no style on a node that is no element"));
        }
        let mut style = self.style(element);
        let shown = &self.extras(element).shown;
        let has_transition = vnode.extra(|extras| extras.transition).is_some();
        let own_display = match hook {
            DirectiveHook::BeforeMount => Some(own_display(vm, &style, vnode.props())?),
            _ => shown.get().map(|shown| shown.own_display),
        };
        // An element that enters through a transition is left as it is. One that was mounted without the directive
        // has nothing remembered.
        if is_hidden || !has_transition || hook != DirectiveHook::BeforeMount {
            style.set(
                "display".into(),
                if is_hidden { "none" } else { own_display.unwrap_or("undefined") },
            );
        }
        shown.set(own_display.map(|own_display| Shown { own_display, is_hidden }));
        self.store_style(element, &style);
        Ok(())
    }
}

/// A `none` may come from another `v-show` on the same element, so the `style` prop is asked instead.
fn own_display<'a>(
    vm: &Vm<'a>,
    style: &Declarations<'a>,
    props: Option<&'a Object<'a>>,
) -> Eval<&'a str> {
    let mut display = style.get("display");
    if let (Some(props), "none") = (props, display) {
        let mut own = Declarations::default();
        apply_style(vm, &mut own, Value::Null, props.get("style"))?;
        display = own.get("display");
    }
    Ok(if display == "none" { "" } else { display })
}
