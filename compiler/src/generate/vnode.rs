//! The calls that create vnodes, and slots.

use super::Printer;
use crate::ir::{
    CommentVNode, Expr, Helper, Key, PatchFlag, RuntimeDirective, Slot, SlotFunction, SlotOutlet,
    Slots, StaticVNode, Tag, TextVNode, VNodeCall,
};

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn vnode(&mut self, vnode: &VNodeCall<'_>) {
        self.push_if(!vnode.directives.is_empty(), "_withDirectives(");
        if vnode.is_block {
            self.push_either(vnode.disable_tracking, "(_openBlock(true), ", "(_openBlock(), ");
        }
        self.map(vnode.span, false);
        self.open_call(Helper::creating(
            vnode.is_block,
            vnode.tag.is_component() || self.options.ssr,
        ));
        match &vnode.tag {
            Tag::Element(tag) => {
                self.push("\"");
                self.push(tag);
                self.push("\"");
            }
            Tag::Fragment => self.helper(Helper::Fragment),
            Tag::Component(component) => self.expression(component),
        }
        let has_names = vnode.dynamic_props.is_some();
        let has_flag = vnode.patch_flag != PatchFlag::NONE || has_names;
        let has_children = vnode.children.is_some() || has_flag;
        self.argument(vnode.props.as_ref(), has_children, "null");
        self.argument(vnode.children.as_ref(), has_flag, "null");
        self.patch_flag(vnode.patch_flag);
        self.push_if(has_names && vnode.patch_flag == PatchFlag::NONE, ", null");
        self.argument(vnode.dynamic_props.as_ref(), false, "");
        self.push_either(vnode.is_block, "))", ")");
        if !vnode.directives.is_empty() {
            self.push(", ");
            self.list(vnode.directives, true, |this, directive| {
                let is_multiline = !directive.modifiers.is_empty();
                this.push("[");
                this.lines(is_multiline, |this| this.directive(directive, is_multiline));
                this.push("]");
            });
            self.push(")");
        }
    }

    /// A further argument. An absent one is `placeholder` if another follows it.
    #[inline(always)]
    fn argument(&mut self, value: Option<&Expr<'_>>, is_followed: bool, placeholder: &str) {
        self.push_if(value.is_some() || is_followed, ", ");
        match value {
            Some(value) => self.expression(value),
            None => self.push_if(is_followed, placeholder),
        }
    }

    /// The flag as a further argument, unless there is none.
    fn patch_flag(&mut self, flag: PatchFlag) {
        if flag == PatchFlag::NONE {
            return;
        }
        self.push(", ");
        self.number(flag.number());
        if self.options.development {
            self.push(" /* ");
            self.separated(flag.names(), ", ", Self::push);
            self.push(" */");
        }
    }

    /// The directive, its value, its argument and its modifiers, as far as it has them.
    pub(super) fn directive(&mut self, directive: &RuntimeDirective<'_>, is_multiline: bool) {
        let has_modifiers = !directive.modifiers.is_empty();
        let value = directive.value.map(Expr::User);
        let has_argument = directive.argument.is_some() || has_modifiers;
        self.expression(&directive.directive);
        for (item, is_followed) in [(&value, has_argument), (&directive.argument, has_modifiers)] {
            if item.is_some() || is_followed {
                self.comma(is_multiline);
                match item {
                    Some(item) => self.expression(item),
                    None => self.push("void 0"),
                }
            }
        }
        if has_modifiers {
            self.comma(is_multiline);
            self.modifiers(directive.modifiers, directive.modifiers.len() > 1);
        }
    }

    #[inline(never)]
    pub(super) fn text_vnode(&mut self, text: &TextVNode<'_>) {
        self.map(text.span, false);
        self.open_call(Helper::CreateTextVNode);
        // A single space is the default.
        if !matches!((&text.content, text.patch_flag), (Expr::String(" "), PatchFlag::NONE)) {
            self.expression(&text.content);
        }
        self.patch_flag(text.patch_flag);
        self.push(")");
    }

    #[inline(never)]
    pub(super) fn comment_vnode(&mut self, comment: &CommentVNode<'_>) {
        self.map(comment.span, false);
        self.open_call(Helper::CreateCommentVNode);
        self.string(comment.text);
        self.push_either(comment.is_block, ", true)", ")");
    }

    #[inline(never)]
    pub(super) fn static_vnode(&mut self, run: &StaticVNode<'_>) {
        self.map(run.span, false);
        self.open_call(Helper::CreateStaticVNode);
        let mut copied = 0;
        for url in run.urls.iter().map(|url| url.range()) {
            self.string(&run.html[copied..url.start]);
            copied = url.end;
            self.out.extend([" + ", &run.html[url], " + "]);
        }
        self.string(&run.html[copied..]);
        self.push(", ");
        self.number(run.count);
        self.push(")");
    }

    #[inline(never)]
    pub(super) fn slot_outlet(&mut self, outlet: &SlotOutlet<'_>) {
        self.map(outlet.span, false);
        self.open_call(Helper::RenderSlot);
        self.push_either(self.options.prefixes(), "_ctx.$slots, ", "$slots, ");
        self.expression(&outlet.name);
        let has_fifth = outlet.no_slotted || outlet.key.is_some();
        self.argument(outlet.props.as_ref(), outlet.fallback.is_some() || has_fifth, "{}");
        if let Some(fallback) = &outlet.fallback {
            self.push(", () => ");
            self.expression(fallback);
        } else {
            self.push_if(has_fifth, ", undefined");
        }
        self.argument(outlet.no_slotted.then_some(&Expr::Bool(true)), has_fifth, "undefined");
        self.argument(outlet.key.as_ref(), false, "");
        self.push(")");
    }

    #[inline(never)]
    pub(super) fn slots(&mut self, slots: &Slots<'_>) {
        self.push_if(!slots.dynamic.is_empty(), "_createSlots(");
        let properties = |this: &mut Self| {
            for (index, slot) in slots.fixed.iter().enumerate() {
                this.map(slot.span, false);
                this.property(slot.name, &slot.function);
                if index + 1 < slots.fixed.len() || slots.flag.is_some() {
                    this.comma(true);
                }
            }
            if let Some(flag) = slots.flag {
                this.push("_: ");
                this.number(flag as u8);
                if this.options.development {
                    this.out.extend([" /* ", flag.name(), " */"]);
                }
            }
        };
        self.object_braces(!slots.fixed.is_empty(), properties);
        if !slots.dynamic.is_empty() {
            self.push(", ");
            self.array(&slots.dynamic);
            self.push(")");
        }
    }

    #[inline(never)]
    pub(super) fn dynamic_slot(&mut self, slot: &Slot<'_>) {
        self.map(slot.span, false);
        self.braces(|this| {
            this.push("name: ");
            this.key_value(slot.name);
            this.comma(true);
            this.property(Key::Static("fn"), &slot.function);
            if let Some(key) = slot.branch_key {
                this.comma(true);
                this.push("key: \"");
                this.number(key);
                this.push("\"");
            }
        });
    }

    #[inline(never)]
    pub(super) fn slot_function(&mut self, function: &SlotFunction<'_>) {
        self.push_either(function.is_bare, "((", "_withCtx((");
        function.params.inspect(|params| self.user(params));
        self.push(") => ");
        self.expression(&function.body);
        self.close_slot(function.is_non_scoped && !function.is_bare);
    }

    pub(super) fn close_slot(&mut self, is_non_scoped: bool) {
        self.push_either(is_non_scoped, ", undefined, true)", ")");
    }
}
