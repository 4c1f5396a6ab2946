//! Reading and changing the key of a vnode or an outlet.

use std::mem::take;

use oxc_ast::ast as js;
use oxc_span::GetSpan;

use crate::Span;
use crate::expression::{Expression, Syntax};
use crate::ir::{
    ConstantType, Expr, Helper, Js, Key, PatchFlag, Repair, SlotOutlet, Tag, VNodeCall,
};
use crate::transform::Context;
use crate::transform::inject::inject_into_props;

/// What is known of a key at compile time.
#[derive(Clone, Copy)]
pub(super) enum KnownKey<'a> {
    None,
    /// The number of a `v-if` branch.
    Branch(u32),
    /// A string that no other place has.
    Unique,
    Text(&'a str),
    Code(&'a Expression<'a>),
    /// A `v-bind` object that mentions a key.
    Spread(&'a Expression<'a>),
}

const UNIQUE_PREFIX: &str = "_k";

/// The variable that holds a vnode while its key is made.
const VNODE: &str = "_vnode";

impl<'a> KnownKey<'a> {
    pub fn of_value(value: &Expr<'a>) -> Self {
        match *value {
            Expr::BranchKey(number) => Self::Branch(number),
            Expr::String(text) if !text.starts_with(UNIQUE_PREFIX) => Self::Text(text),
            Expr::User(code) => Self::Code(code),
            _ => Self::Unique,
        }
    }

    pub fn is_own(self) -> bool {
        matches!(self, Self::Text(_) | Self::Code(_) | Self::Spread(_))
    }

    pub fn can_change(self) -> bool {
        matches!(self, Self::Code(code) | Self::Spread(code) if code.constant_type() == ConstantType::NotConstant)
    }

    /// How the key starts if it is a string or a number that is written out, and whether that is all of it.
    fn start(self) -> Option<(&'a str, bool)> {
        let code = match self {
            Self::Text(text) => return Some((text, true)),
            Self::Code(code) => code,
            _ => return None,
        };
        let (text, is_whole) = match code.syntax() {
            Syntax::Expression(js::Expression::StringLiteral(it)) => (it.value.as_str(), true),
            Syntax::Expression(js::Expression::NumericLiteral(it)) => (it.raw?.as_str(), true),
            Syntax::Expression(js::Expression::TemplateLiteral(it)) => {
                (it.quasis.first()?.value.cooked?.as_str(), it.expressions.is_empty())
            }
            _ => return None,
        };
        Some((text, is_whole))
    }

    pub fn may_be_number(self) -> bool {
        match self {
            Self::Code(code) => self.start().is_none() || !code.text.starts_with(['\'', '"', '`']),
            other => matches!(other, Self::Spread(_)),
        }
    }

    pub fn may_be_nullish(self) -> bool {
        self.is_own() && self.start().is_none()
    }

    /// Whether two keys of the author's may turn out equal.
    pub fn may_equal(self, other: Self) -> bool {
        let (Some((left, left_ends)), Some((right, right_ends))) = (self.start(), other.start())
        else {
            return true;
        };
        left == right
            || (!left_ends && right.starts_with(left))
            || (!right_ends && left.starts_with(right))
    }
}

impl<'a> Context<'a> {
    /// The key that `props` give. Of several, the last one wins.
    pub(super) fn known_key(&self, props: Option<&Expr<'a>>) -> KnownKey<'a> {
        match props {
            Some(Expr::Hoisted(index)) => self.known_key(self.hoists.get(*index as usize)),
            Some(Expr::Object(object)) => {
                let key = object.properties.iter().find(|it| matches!(it.key, Key::Static("key")));
                key.map_or(KnownKey::None, |key| KnownKey::of_value(&key.value))
            }
            Some(Expr::Call(call)) if call.helper != Helper::ToHandlers => {
                let mut keys = call.arguments.iter().rev().map(|it| self.known_key(Some(it)));
                keys.find(|key| !matches!(key, KnownKey::None)).unwrap_or(KnownKey::None)
            }
            Some(Expr::Js(Js::Call(_, arguments))) => self.known_key(arguments.first()),
            Some(Expr::User(code)) if has_key_property(code.text) => KnownKey::Spread(code),
            _ => KnownKey::None,
        }
    }

    pub(super) fn outlet_key(&self, outlet: &SlotOutlet<'a>) -> KnownKey<'a> {
        match (self.known_key(outlet.props.as_ref()), &outlet.key) {
            (KnownKey::None, Some(key)) => KnownKey::of_value(key),
            (key, _) => key,
        }
    }

    /// The value of a key of the author's.
    pub(super) fn own_key_value(&self, key: KnownKey<'a>) -> Option<Expr<'a>> {
        match key {
            KnownKey::Text(text) => Some(Expr::String(text)),
            KnownKey::Code(code) => Some(Expr::User(code)),
            KnownKey::Spread(code) => Some(
                self.invoke(Expr::User(self.snippet("(props => props?.key)")), [Expr::User(code)]),
            ),
            _ => None,
        }
    }

    pub(super) fn unique_key(&mut self) -> Expr<'a> {
        self.unique_keys += 1;
        Expr::String(
            self.arena.concat(&[UNIQUE_PREFIX, itoa::Buffer::new().format(self.unique_keys)]),
        )
    }

    /// A [unique](Self::unique_key) string that also changes with each of `values`.
    pub(super) fn key_of_values(&mut self, values: impl IntoIterator<Item = Expr<'a>>) -> Expr<'a> {
        let mut parts = vec![self.unique_key()];
        for value in values {
            // Unlike `+`, `String` takes a symbol.
            parts.extend([
                Expr::String(":"),
                self.invoke(Expr::User(self.snippet("globalThis.String")), [value]),
            ]);
        }
        Expr::Concat(self.arena.slice_of(parts.into_iter()))
    }

    /// Gives the vnode `key` in place of its own, or with `None` takes a generated one away.
    pub(super) fn set_key(&mut self, vnode: &mut VNodeCall<'a>, key: Option<Expr<'a>>) {
        if let Some(Expr::Hoisted(index)) = vnode.props {
            // No other vnode has these props, and a hoist cannot hold a key that changes.
            if key.as_ref().is_some_and(|key| !matches!(key, Expr::String(_))) {
                vnode.props = Some(take(&mut self.hoists[index as usize]));
                return self.set_key(vnode, key);
            }
            vnode.props = Some(take(&mut self.hoists[index as usize]));
            self.set_key(vnode, key);
            self.hoists[index as usize] =
                vnode.props.replace(Expr::Hoisted(index)).unwrap_or_default();
            return;
        }
        vnode.props.iter_mut().for_each(remove_key);
        match (&mut vnode.props, key) {
            (Some(props), Some(key)) => inject_into_props(props, key, vnode.span, self),
            (props, Some(key)) => *props = Some(self.key_object(key, vnode.span)),
            (_, None) => {}
        }
    }

    /// Replaces an outlet by a copy of its fragment that is diffed in full, and whose key changes with its name too,
    /// unless it shows the fallback.
    pub(super) fn copy_outlet(&mut self, expression: &mut Expr<'a>) {
        let Expr::SlotOutlet(outlet) = expression else { return };
        let name = changing_name(outlet).map(|name| {
            self.invoke(
                Expr::User(self.snippet(r#"(name => _vnode.key?.endsWith("_fb") || name)"#)),
                [name],
            )
        });
        let span = outlet.span;
        let key =
            self.key_of_values([Expr::User(self.snippet("_vnode.key"))].into_iter().chain(name));
        self.import_creator(true, true);
        *expression = Expr::VNode(self.arena.alloc(VNodeCall {
            tag: Tag::Component(self.js(Js::Assign(VNODE, take(expression)))),
            props: Some(self.key_object(key, span)),
            children: None,
            patch_flag: PatchFlag::NONE,
            dynamic_props: None,
            directives: &mut [],
            is_block: true,
            disable_tracking: false,
            span,
        }));
        self.bind(VNODE, None, expression);
    }

    /// The key of the vnode that `:is` gives, or else `otherwise`. A key on the `<component>` would hide it.
    pub(super) fn key_of_given(&self, is: &'a Expression<'a>, otherwise: Expr<'a>) -> Expr<'a> {
        self.invoke(
            Expr::User(self.snippet("((is, key) => is?.key ?? key)")),
            [Expr::User(is), otherwise],
        )
    }

    /// Keys a `<component>` by the position of the vnode that it `picks` from a slot.
    pub(super) fn key_picked(&mut self, vnode: &mut VNodeCall<'a>, picks: &'a Expression<'a>) {
        let Some(index) = index_of(picks) else { return };
        let given = self.key_of_given(picks, Expr::Null);
        let own = match self.known_key(vnode.props.as_ref()) {
            KnownKey::None => [Some(given), None],
            KnownKey::Code(position) if position.span == Span::default() => {
                [Some(given), Some(Expr::User(position))]
            }
            // A key of the author's may be an object, which no string can stand for.
            key if key.can_change() || matches!(key, KnownKey::Unique) => return,
            key => [self.own_key_value(key), None],
        };
        let key = self.key_of_values(own.into_iter().flatten().chain([Expr::User(index)]));
        self.set_key(vnode, Some(key));
        self.repaired(Repair::SharedChildren, vnode.span);
    }
}

/// The name of an outlet, unless it is fixed.
pub(super) fn changing_name<'a>(outlet: &SlotOutlet<'a>) -> Option<Expr<'a>> {
    if let Expr::User(name) = outlet.name { Some(Expr::User(name)) } else { None }
}

/// Whether code spells out a property `key`, as in `{ key: a }`, `{ 'key': a }` or `{ key }`.
fn has_key_property(code: &str) -> bool {
    let is_padding = |it: char| it.is_whitespace() || it == '\'' || it == '"';
    let starts = memchr::memchr_iter(b'k', code.as_bytes());
    code.trim_ascii_start().starts_with('{')
        && starts.filter(|&at| code[at..].starts_with("key")).any(|at| {
            code[..at].trim_end_matches(is_padding).ends_with(['{', ','])
                && code[at + 3..].trim_start_matches(is_padding).starts_with([':', ',', '}'])
        })
}

fn remove_key(props: &mut Expr<'_>) {
    match props {
        Expr::Object(object) => {
            object.properties.retain(|it| !matches!(it.key, Key::Static("key")))
        }
        Expr::Call(call) => call.arguments.iter_mut().for_each(remove_key),
        _ => {}
    }
}

/// The `index` of `list[index]`, unless it is a literal.
pub(super) fn index_of<'a>(code: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    let Syntax::Expression(tree) = code.syntax() else { return None };
    let member = match tree.get_inner_expression() {
        js::Expression::ChainExpression(chain) => chain.expression.as_member_expression()?,
        other => other.as_member_expression()?,
    };
    let js::MemberExpression::ComputedMemberExpression(access) = member else { return None };
    (!access.expression.is_literal()).then(|| code.part(access.expression.span()))?
}
