//! Expressions, and the control flow around vnodes.

use super::Printer;
use crate::expression::Expression;
use crate::ir::{
    CACHE, Cache, CacheReason, Conditional, Expr, Helper, Js, Memo, RenderList, SetupReference,
};
use crate::limits::{MAX_INDENTED_BRANCHES, with_stack};

impl Printer<'_> {
    /// The larger cases are kept out of line, or each string and name would pay for their frame.
    pub(super) fn expression(&mut self, expression: &Expr<'_>) {
        match expression {
            Expr::Null => self.push("null"),
            Expr::Undefined => self.push("undefined"),
            Expr::Bool(value) => self.push_either(*value, "true", "false"),
            Expr::Number(number) => self.number(*number),
            Expr::String(text) => self.string(text),
            Expr::BranchKey(key) => self.number(*key),
            Expr::User(code) => self.user(code),
            Expr::Interpolation(code) => {
                self.open_call(Helper::ToDisplayString);
                self.user(code);
                self.push(")");
            }
            Expr::Concat(parts) => self.separated(parts.iter(), " + ", Self::expression),
            Expr::Array(items) => with_stack(|| self.array(items)),
            Expr::Object(object) => self.object(object),
            Expr::PropNames(names) => self.strings(names, true),
            Expr::EventModifiers(names) => self.strings(names, false),
            Expr::ModelModifiers(names) => self.modifiers(names, false),
            Expr::Helper(helper) => self.helper(*helper),
            Expr::Call(call) => {
                self.open_call(call.helper);
                self.close_call(&call.arguments);
            }
            Expr::Asset(asset) => asset.push_variable(&mut self.out),
            Expr::Setup(reference) => self.setup_reference(reference),
            Expr::Hoisted(index) => {
                self.push("_hoisted_");
                self.number(index + 1);
            }
            Expr::Handler(handler) => self.handler(*handler),
            Expr::Cache(cache) => self.cache(cache),
            Expr::Memo(memo) => self.memo(memo),
            Expr::Conditional(conditional) => with_stack(|| self.conditional(conditional)),
            Expr::RenderList(list) => with_stack(|| self.render_list(list)),
            Expr::VNode(vnode) => self.vnode(vnode),
            Expr::Text(text) => self.text_vnode(text),
            Expr::Comment(comment) => self.comment_vnode(comment),
            Expr::Static(run) => self.static_vnode(run),
            Expr::SlotOutlet(outlet) => self.slot_outlet(outlet),
            Expr::Slots(slots) => self.slots(slots),
            Expr::DynamicSlot(slot) => self.dynamic_slot(slot),
            Expr::SlotFunction(function) => self.slot_function(function),
            Expr::Server(code) => with_stack(|| self.server(code)),
            Expr::Js(code) => with_stack(|| self.js(code)),
        }
    }

    #[inline(never)]
    fn js(&mut self, code: &Js<'_>) {
        match code {
            Js::Cache => self.push(CACHE),
            Js::Call(callee, arguments) => {
                self.expression(callee);
                self.push("(");
                self.close_call(arguments);
            }
            // The brackets keep an object from being read as a block.
            Js::Function(name, body) => {
                self.out.extend(["(", name, " => ("]);
                self.expression(body);
                self.push("))");
            }
            Js::Assign(name, value) => {
                self.out.extend([name, " = "]);
                self.expression(value);
            }
        }
    }

    /// The arguments of a call, and its `)`.
    pub(super) fn close_call(&mut self, arguments: &[Expr<'_>]) {
        self.separated(arguments, ", ", Self::expression);
        self.push(")");
    }

    #[inline(never)]
    pub(super) fn array(&mut self, items: &[Expr<'_>]) {
        let is_multiline = items.len() > 3 || !items.iter().all(Expr::is_textual);
        self.list(items, is_multiline, Self::expression);
    }

    /// `[items]`, on one line or on one each.
    pub(super) fn list<T>(
        &mut self,
        items: &[T],
        is_multiline: bool,
        print: impl Fn(&mut Self, &T),
    ) {
        self.push("[");
        self.lines(is_multiline, |this| {
            for (index, item) in items.iter().enumerate() {
                if index > 0 {
                    this.comma(is_multiline);
                }
                print(this, item);
            }
        });
        self.push("]");
    }

    /// Prints `content`, on indented lines of its own if `is_multiline`.
    pub(super) fn lines(&mut self, is_multiline: bool, content: impl FnOnce(&mut Self)) {
        if is_multiline {
            self.indent();
        }
        content(self);
        if is_multiline {
            self.dedent();
        }
    }

    #[inline(never)]
    fn strings(&mut self, strings: &[&str], is_spaced: bool) {
        self.push("[");
        for (index, text) in strings.iter().enumerate() {
            if index > 0 {
                self.push_either(is_spaced, ", ", ",");
            }
            self.string(text);
        }
        self.push("]");
    }

    #[inline(never)]
    fn setup_reference(&mut self, reference: &SetupReference<'_>) {
        self.push_if(reference.unref, "_unref(");
        let owner = match (reference.is_prop, self.options.inline) {
            (true, true) => Some("__props["),
            (true, false) => Some("$props["),
            (false, false) => Some("$setup["),
            (false, true) => None,
        };
        if let Some(owner) = owner {
            self.push(owner);
            self.string(reference.name);
            self.push("]");
        } else {
            self.push(reference.name);
        }
        self.push_if(reference.unref, ")");
        self.push(reference.member);
    }

    fn cache_entry(&mut self, index: u32) {
        self.push("_cache[");
        self.number(index);
        self.push("]");
    }

    #[inline(never)]
    fn cache(&mut self, cache: &Cache<'_>) {
        let assign = |this: &mut Self| {
            this.cache_entry(cache.index);
            this.push(" = ");
            this.expression(&cache.value);
        };
        let is_spread = cache.reason == CacheReason::StaticChildren;
        self.push_if(is_spread, "[...(");
        self.cache_entry(cache.index);
        self.push(" || (");
        if cache.reason == CacheReason::Once {
            self.lines(true, |this| {
                this.push("_setBlockTracking(-1, true)");
                this.comma(true);
                this.push("(");
                assign(this);
                this.push(").cacheIndex = ");
                this.number(cache.index);
                this.comma(true);
                this.push("_setBlockTracking(1)");
                this.comma(true);
                this.cache_entry(cache.index);
            });
        } else {
            assign(self);
        }
        self.push_either(is_spread, "))]", ")");
    }

    #[inline(never)]
    fn memo(&mut self, memo: &Memo<'_>) {
        self.open_call(Helper::WithMemo);
        self.user(memo.dependencies);
        self.push(", () => ");
        self.expression(&memo.vnode);
        self.push(", _cache, ");
        self.number(memo.index);
        if let Some(key) = &memo.ignored_key {
            self.push(", undefined, ");
            self.expression(key);
        }
        self.push(")");
    }

    #[inline(never)]
    fn conditional(&mut self, conditional: &Conditional<'_>) {
        let outer = self.depth;
        let grows = conditional.branches.len() <= MAX_INDENTED_BRANCHES;
        for branch in &conditional.branches {
            self.test(&Expr::User(branch.condition));
            self.depth = if grows { self.depth + 1 } else { outer + 1 };
            self.operand("? ", &branch.value, true);
            self.newline();
            self.push(": ");
        }
        self.depth += 1;
        self.expression(&conditional.otherwise);
        self.depth = outer;
    }

    /// The test of a conditional, in brackets unless it is one name.
    pub(super) fn test(&mut self, test: &Expr<'_>) {
        let needs_brackets = !matches!(test, Expr::User(code) if code.is_bare_name());
        self.push_if(needs_brackets, "(");
        self.expression(test);
        self.push_if(needs_brackets, ")");
    }

    /// `? value` or `: value`.
    #[inline]
    pub(super) fn operand(&mut self, sign: &str, value: &Expr<'_>, on_new_line: bool) {
        if on_new_line {
            self.newline()
        } else {
            self.push(" ")
        }
        self.push(sign);
        self.depth += 1;
        self.expression(value);
        self.depth -= 1;
    }

    /// The parameters of a loop, with placeholders for unnamed ones up to `at_least`.
    pub(super) fn loop_params(&mut self, aliases: &[Option<&Expression<'_>>; 3], at_least: usize) {
        let count = aliases.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        self.separated(0..count.max(at_least), ", ", |this, index| match aliases[index] {
            Some(alias) => this.user(alias),
            None => this.push(&"___"[..=index]),
        });
    }

    #[inline(never)]
    fn render_list(&mut self, list: &RenderList<'_>) {
        self.map(list.span, false);
        self.open_call(Helper::RenderList);
        self.user(list.source);
        self.push(", (");
        let Some(memo) = &list.memo else {
            self.loop_params(&list.aliases, 0);
            self.push(") => ");
            self.braces(|this| {
                this.push("return ");
                this.expression(&list.body);
            });
            return self.push(")");
        };
        self.loop_params(&list.aliases, 3);
        self.push(", _cached) => ");
        self.braces(|this| {
            this.push("const _memo = (");
            this.user(memo.dependencies);
            this.push(")");
            this.newline();
            this.push("if (_cached && _cached.el");
            if let Some(key) = &memo.key {
                this.push(" && _cached.key === (");
                this.expression(key);
                this.push(")");
            }
            this.push(" && _isMemoSame(_cached, _memo)) return _cached");
            this.newline();
            this.push("const _item = ");
            this.expression(&list.body);
            for line in ["_item.memo = _memo", "return _item"] {
                this.newline();
                this.push(line);
            }
        });
        self.push(", _cache, ");
        self.number(memo.index);
        self.push(")");
    }
}
