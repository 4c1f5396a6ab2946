//! The repairs of one vnode's props and patch flag.

use std::mem::take;

use super::may_be_element;
use crate::BindingType;
use crate::expression::Expression;
use crate::ir::{
    CacheReason, ConstantType, Expr, Handler, Helper, Key, PatchFlag, PatchFlags, Repair, Tag,
    VNodeCall,
};
use crate::shared::{is_reserved_prop, is_simple_identifier};
use crate::transform::Context;

impl<'a> Context<'a> {
    pub(super) fn repair_props(
        &mut self,
        vnode: &mut VNodeCall<'a>,
        is_root: bool,
        has_dynamic_content: bool,
    ) {
        let (flags, is_component) = (vnode.patch_flag.bits(), vnode.tag.is_component());
        if flags.contains(PatchFlags::FULL_PROPS) {
            if has_dynamic_content
                && (!is_component || may_be_element(vnode))
                && vnode.props.as_ref().is_some_and(may_set_key)
            {
                self.make_block(vnode, Repair::KeyInSpread);
            }
            if let Some(Expr::Call(normalize)) = vnode.props.as_mut().filter(|_| is_component)
                && let [guarded] = &mut *normalize.arguments
                && matches!(guarded, Expr::Call(it) if it.helper == Helper::GuardReactiveProps && it.arguments.iter().any(may_be_null))
            {
                *guarded = self
                    .invoke(Expr::User(self.snippet("(props => props || {})")), [take(guarded)]);
                self.repaired(Repair::NullProps, vnode.span);
            }
        }
        if is_root || flags.contains(PatchFlags::FULL_PROPS) {
            self.pass_methods(vnode, is_root);
        }
        match vnode.tag {
            Tag::Element("input") if flags.contains(PatchFlags::PROPS) => {
                self.set_value_last(vnode)
            }
            Tag::Element("select") if has_dynamic_content && self.has_bound_value(vnode) => {
                let is_new = self.add_dynamic_props(vnode, &["value"]);
                self.repairs.extend(is_new.then_some((vnode.span, Repair::SelectKeepsChoice)));
            }
            Tag::Component(Expr::Helper(Helper::Teleport | Helper::Suspense)) => {}
            Tag::Component(_) if is_root => self.compare_all_props(vnode),
            _ => {}
        }
        if is_component && !vnode.is_block && vnode.patch_flag.bits() == PatchFlags::NEED_HYDRATION
        {
            add_flags(vnode, PatchFlags::NEED_PATCH);
            self.repaired(Repair::UntrackedComponent, vnode.span);
        }
    }

    fn compare_all_props(&mut self, vnode: &mut VNodeCall<'a>) {
        if !add_flags(vnode, PatchFlags::FULL_PROPS) {
            return;
        }
        self.repaired(Repair::FallthroughEnded, vnode.span);
        // With that flag, Vue throws on a vnode that has no props.
        let Expr::Object(props) =
            vnode.props.get_or_insert_with(|| self.object(self.arena.list([])))
        else {
            return;
        };
        // A constant object is made anew by each render, and would now count as a change.
        for property in &mut props.properties {
            if let (Key::Static(name), Expr::User(code)) = (property.key, &property.value)
                && code.constant_type() != ConstantType::NotConstant
                && code.text.contains(['{', '[', '/', '>'])
                && !is_reserved_prop(name)
                && name != "class"
            {
                property.value =
                    self.cache(take(&mut property.value), CacheReason::Plugin, property.span);
            }
        }
    }

    /// Takes the cached wrapper off each method that may be merged with other listeners.
    fn pass_methods(&mut self, vnode: &mut VNodeCall<'a>, is_root: bool) {
        let objects = match &mut vnode.props {
            Some(Expr::Call(call)) if is_root || call.helper == Helper::MergeProps => {
                &mut call.arguments[..]
            }
            Some(object) if is_root => std::slice::from_mut(object),
            _ => return,
        };
        let mut names = self.arena.list([]);
        for object in objects {
            let Expr::Object(object) = object else { continue };
            for property in &mut object.properties {
                let Expr::Cache(cache) = &mut property.value else { continue };
                if let Some(listener) = unguarded(&mut cache.value)
                    && let Expr::Handler(Handler::Forward(method)) = *listener
                    && self.can_read_early(method)
                {
                    *listener = Expr::User(method);
                    property.value = take(&mut cache.value);
                    names.extend(property.key.as_static());
                    self.repaired(Repair::HandlerMerged, property.span);
                }
            }
        }
        if !names.is_empty() {
            self.add_dynamic_props(vnode, &names);
        }
    }

    /// Whether reading a method in the render is as good as reading it on each call. A name that an Options API
    /// component does not declare may be assigned in a hook, which renders nothing.
    fn can_read_early(&self, method: &Expression<'_>) -> bool {
        is_simple_identifier(method.text)
            && match self.options.binding(method.text) {
                Some(binding) => *binding != BindingType::SetupLet,
                None => {
                    !self.options.binding_metadata.as_ref().is_some_and(|it| it.is_plain_script)
                }
            }
    }

    /// Has each update compare `more` props, and tells whether it did not before.
    fn add_dynamic_props(&mut self, vnode: &mut VNodeCall<'a>, more: &[&'a str]) -> bool {
        let arena = self.arena;
        if !matches!(vnode.patch_flag, PatchFlag::Bits(bits) if !bits.contains(PatchFlags::FULL_PROPS))
        {
            return false;
        }
        add_flags(vnode, PatchFlags::PROPS);
        let Some(names) = self.dynamic_props(vnode).filter(|names| !names.contains(&more[0]))
        else {
            return false;
        };
        *names = arena.list(names.iter().chain(more).copied()).into_bump_slice();
        true
    }

    fn dynamic_props<'v>(
        &'v mut self,
        vnode: &'v mut VNodeCall<'a>,
    ) -> Option<&'v mut &'a [&'a str]> {
        let list = match vnode.dynamic_props.get_or_insert(Expr::PropNames(&[])) {
            Expr::Hoisted(index) => &mut self.hoists[*index as usize],
            list => list,
        };
        if let Expr::PropNames(names) = list { Some(names) } else { None }
    }

    fn has_bound_value(&self, vnode: &VNodeCall<'a>) -> bool {
        let props = match &vnode.props {
            Some(Expr::Hoisted(index)) => self.hoists.get(*index as usize),
            props => props.as_ref(),
        };
        let Some(Expr::Object(props)) = props else { return false };
        props
            .properties
            .iter()
            .any(|it| matches!((it.key, &it.value), (Key::Static("value"), Expr::User(_))))
    }

    /// The browser cuts a value to the type and the range that the input has at that moment.
    fn set_value_last(&mut self, vnode: &mut VNodeCall<'a>) {
        let (arena, has_value) = (self.arena, self.has_bound_value(vnode));
        let Some(names) = self.dynamic_props(vnode).filter(|_| has_value) else { return };
        let mut later = names.iter().rev().take_while(|&&name| name != "value");
        if later.any(|&name| matches!(name, "type" | "min" | "max" | "step")) {
            let others = names.iter().copied().filter(|&name| name != "value");
            *names = arena.list(others.chain(["value"])).into_bump_slice();
            self.repaired(Repair::InputTypeChanged, vnode.span);
        }
    }
}

/// Tells whether that changed the flag.
pub(super) fn add_flags(vnode: &mut VNodeCall<'_>, flags: PatchFlags) -> bool {
    let PatchFlag::Bits(bits) = &mut vnode.patch_flag else { return false };
    let is_new = !bits.contains(flags);
    *bits |= flags;
    is_new
}

/// The listener inside the calls that its modifiers have put around it.
fn unguarded<'e, 'a>(listener: &'e mut Expr<'a>) -> Option<&'e mut Expr<'a>> {
    match listener {
        Expr::Call(guard) => unguarded(guard.arguments.first_mut()?),
        bare => Some(bare),
    }
}

fn is_attrs(code: &Expression<'_>) -> bool {
    matches!(code.text, "$attrs" | "$props")
}

fn may_be_null(props: &Expr<'_>) -> bool {
    matches!(props, Expr::User(code) if !is_attrs(code) && !code.text.starts_with('{'))
}

fn may_set_key(props: &Expr<'_>) -> bool {
    match props {
        Expr::User(code) => !is_attrs(code),
        Expr::Call(call) => {
            call.helper != Helper::ToHandlers && call.arguments.iter().any(may_set_key)
        }
        Expr::Object(object) => object.properties.iter().any(|it| matches!(it.key, Key::Bind(_))),
        _ => false,
    }
}
