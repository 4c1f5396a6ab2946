//! `v-on:event` and `@event`. The form without an argument is a spread of props.

use crate::ast::{Argument, Directive, ElementKind};
use crate::expression::{Expression, Form};
use crate::ir::{CacheReason, ConstantType, Expr, Handler, Helper, Key, OnKey};
use crate::transform::{Context, DirectiveTransform, DirectiveUse};
use crate::{Arena, Code, Compat, List, Optimizations};

pub struct VOn;

impl DirectiveTransform for VOn {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let directive = usage.directive;
        let Some(event) = directive.argument else { return };
        if directive.expression.is_none() && directive.modifiers.is_empty() {
            context.error(Code::VOnNoExpression, directive.span);
        }
        let mut key = match event {
            Argument::Static(event) => {
                if event.starts_with("vnode") && context.options.development {
                    context.error(Code::VnodeHooks, directive.argument_span);
                }
                Key::Static(prop_name(event, usage.element.kind, context.arena))
            }
            Argument::Dynamic(name) => {
                context.helper(Helper::ToHandlerKey);
                Key::On(context.arena.alloc(OnKey {
                    name,
                    right: false,
                    middle: false,
                    suffix: "",
                }))
            }
        };
        let (mut listener, is_cached) = match directive.expression.filter(|code| !code.is_blank()) {
            Some(code) => listener(code, usage, context),
            None => (Expr::Handler(Handler::Empty), context.caches_handlers()),
        };
        // On a server, only the vnodes of slots have modifiers.
        if !directive.modifiers.is_empty() && !context.writes_html {
            (key, listener) =
                Modifiers::sort(directive, key, context).apply(key, listener, context);
        }
        if is_cached {
            listener = context.cache(listener, CacheReason::Handler, directive.span);
        }
        usage.add_prop(key, listener);
    }
}

impl Context<'_> {
    /// Whether a listener here is worth caching. Inside `v-once` it is made only once anyway.
    pub(super) fn caches_handlers(&self) -> bool {
        let options = self.options;
        options.optimizations.contains(Optimizations::CACHE_HANDLERS)
            && !options.ssr
            && !self.in_v_once
    }
}

fn prop_name<'a>(event: &'a str, kind: ElementKind, arena: &'a Arena) -> &'a str {
    let event = event.strip_prefix("vue:").map_or(event, |hook| arena.concat(&["vnode-", hook]));
    // A custom element may have events with capitals, which `onX` would lose.
    let keeps_case = kind == ElementKind::Element
        && !event.starts_with("vnode")
        && event.bytes().any(|byte| byte.is_ascii_uppercase());
    match keeps_case {
        true => arena.concat(&["on:", event]),
        false => arena.pascal_case("on", event),
    }
}

/// The function for `code`, and whether it can be cached.
fn listener<'a>(
    code: &'a Expression<'a>,
    usage: &mut DirectiveUse<'_, 'a>,
    context: &mut Context<'a>,
) -> (Expr<'a>, bool) {
    let form = code.form();
    let outer_names = context.scope.len();
    if form == Form::Other {
        context.add_identifier("$event");
    }
    let (written, code) = (code, context.resolve(code));
    context.scope.truncate(outer_names);
    if !std::ptr::eq(written, code) {
        usage.directive =
            context.arena.alloc(Directive { expression: Some(code), ..*usage.directive });
    }

    let is_constant = !code.is_compound() && code.constant_type() > ConstantType::NotConstant;
    // A component may look at how many parameters a method takes, which a wrapper would hide.
    let shows_arity = form == Form::Member && usage.element.kind == ElementKind::Component;
    let is_cached = context.caches_handlers()
        && context.options.prefixes()
        && !is_constant
        && !shows_arity
        && !context.refers_to_scope(code);
    let listener = match form {
        Form::Other => Expr::Handler(Handler::Inline(code)),
        Form::Member if is_cached => Expr::Handler(Handler::Forward(code)),
        Form::Member | Form::Function => Expr::User(code),
    };
    (listener, is_cached)
}

/// The modifiers of a listener, by what they act on.
struct Modifiers<'a> {
    /// Those for `withModifiers`.
    guards: List<'a, &'a str>,
    /// Those for `withKeys`.
    keys: List<'a, &'a str>,
    /// The options of `addEventListener`, as the end of a prop name.
    suffix: &'a str,
}

impl<'a> Modifiers<'a> {
    fn sort(directive: &Directive<'a>, key: Key<'a>, context: &mut Context<'a>) -> Self {
        let arena = context.arena;
        let (mut guards, mut keys, mut suffix) = (arena.list([]), arena.list([]), arena.string(0));
        for &modifier in directive.modifiers {
            match modifier {
                "native" if context.uses_compat(Compat::V_ON_NATIVE, directive.span) => {
                    suffix.push_str("Native")
                }
                "passive" | "once" | "capture" => suffix.push_str(arena.pascal_case("", modifier)),
                "stop" | "prevent" | "self" | "ctrl" | "shift" | "alt" | "meta" | "exact"
                | "middle" => {
                    guards.push(modifier);
                }
                // These name both arrow keys and mouse buttons.
                "left" | "right" => {
                    keys.extend(may_be_keyboard(key).then_some(modifier));
                    guards.extend((!key.as_static().is_some_and(is_keyboard)).then_some(modifier));
                }
                _ => keys.push(modifier),
            }
        }
        Self { guards, keys, suffix: suffix.into_bump_str() }
    }

    fn apply(
        self,
        key: Key<'a>,
        mut listener: Expr<'a>,
        context: &mut Context<'a>,
    ) -> (Key<'a>, Expr<'a>) {
        let Self { guards, keys, suffix } = self;
        let (right, middle) = (guards.contains(&"right"), guards.contains(&"middle"));
        if !guards.is_empty() {
            let guards = Expr::EventModifiers(guards.into_bump_slice());
            listener = context.call(Helper::WithModifiers, [listener, guards]);
        }
        if !keys.is_empty() && may_be_keyboard(key) {
            let keys = Expr::EventModifiers(keys.into_bump_slice());
            listener = context.call(Helper::WithKeys, [listener, keys]);
        }
        // Browsers send no `click` for the other mouse buttons.
        let key = match key {
            Key::Static(name) => {
                let name = match name.eq_ignore_ascii_case("onclick") {
                    true if right => "onContextmenu",
                    true if middle => "onMouseup",
                    _ => name,
                };
                Key::Static(context.arena.concat(&[name, suffix]))
            }
            Key::On(&OnKey { name, .. }) => {
                Key::On(context.arena.alloc(OnKey { name, right, middle, suffix }))
            }
            other => other,
        };
        (key, listener)
    }
}

fn is_keyboard(name: &str) -> bool {
    ["onkeyup", "onkeydown", "onkeypress"].iter().any(|event| name.eq_ignore_ascii_case(event))
}

fn may_be_keyboard(key: Key<'_>) -> bool {
    key.as_static().is_none_or(is_keyboard)
}
