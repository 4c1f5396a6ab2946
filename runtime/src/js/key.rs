//! The names of properties, with what can be worked out about each one once.

use blocktree_compiler::shared::{is_model_listener, is_on, is_reserved_prop};
use bumpalo::Bump;

use super::same_text;

/// A name to look for. Two are mostly told apart, or found equal, by comparing one word.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    /// How it is spelled.
    pub text: &'a str,
    /// The length in the highest byte, over the first [`WHOLE`] bytes.
    head: u64,
}

/// Up to this many bytes, a name's head is all of it.
const WHOLE: usize = 7;

impl<'a> Name<'a> {
    /// The name that `text` spells.
    pub const fn new(text: &'a str) -> Self {
        let (bytes, length) = (text.as_bytes(), text.len());
        // Pieces that overlap need no loop.
        let start = if let Some(first) = bytes.first_chunk() {
            u64::from_le_bytes(*first) << 8 >> 8
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            u32::from_le_bytes(*first) as u64
                | (u32::from_le_bytes(*last) as u64) << (8 * (length - 4))
        } else if length > 0 {
            u32::from_le_bytes([bytes[0], bytes[length / 2], bytes[length - 1], 0]) as u64
        } else {
            0
        };
        let length = if length < 255 { length } else { 255 };
        Self { text, head: (length as u64) << 56 | start }
    }

    /// The names that `texts` spell, for a constant.
    pub(crate) const fn each<const N: usize>(texts: [&'a str; N]) -> [Self; N] {
        let (mut names, mut index) = ([Self::new(""); N], 0);
        while index < N {
            names[index] = Self::new(texts[index]);
            index += 1;
        }
        names
    }

    /// Whether both are spelled alike.
    pub fn is(&self, other: &Name<'_>) -> bool {
        self.head == other.head && (other.text.len() <= WHOLE || self.has_same_text(other))
    }

    fn has_same_text(&self, other: &Name<'_>) -> bool {
        same_text(self.text, other.text)
    }
}

/// The name of a property that an object has.
#[derive(Clone, Copy, Debug)]
pub struct Key<'a> {
    /// How it is spelled.
    pub name: Name<'a>,
    pub(crate) roles: Roles,
}

bitflags::bitflags! {
    /// What a key means to Vue, if it is among the props of a vnode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Roles: u16 {
        /// `key`.
        const KEY = 1;
        /// `ref`.
        const REF = 1 << 1;
        /// `class`.
        const CLASS = 1 << 2;
        /// `style`.
        const STYLE = 1 << 3;
        /// `value`.
        const VALUE = 1 << 4;
        /// `innerHTML` or `textContent`.
        const CONTENT = 1 << 5;
        /// It starts with the `.` of `.prop` or the `^` of `.attr`.
        const PREFIXED = 1 << 6;
        /// It is for Vue itself, and reaches no element or component.
        const RESERVED = 1 << 7;
        /// A listener.
        const LISTENER = 1 << 8;
        /// The listener of a `v-model`.
        const MODEL_LISTENER = 1 << 9;
        /// A hook such as `onVnodeMounted`.
        const VNODE_HOOK = 1 << 10;
    }
}

impl<'a> Key<'a> {
    pub(crate) const EMPTY: &'static Key<'static> = &Key::with_roles("", Roles::RESERVED);
    pub(crate) const KEY: &'static Key<'static> =
        &Key::with_roles("key", Roles::KEY.union(Roles::RESERVED));
    pub(crate) const ID: &'static Key<'static> = &Key::with_roles("id", Roles::empty());
    pub(crate) const CLASS: &'static Key<'static> = &Key::with_roles("class", Roles::CLASS);
    pub(crate) const STYLE: &'static Key<'static> = &Key::with_roles("style", Roles::STYLE);

    /// The key that `text` spells.
    pub fn new(text: &'a str) -> Self {
        let mut roles = match text.as_bytes() {
            b"key" => Roles::KEY,
            b"ref" => Roles::REF,
            b"class" => Roles::CLASS,
            b"style" => Roles::STYLE,
            b"value" => Roles::VALUE,
            b"innerHTML" | b"textContent" => Roles::CONTENT,
            [b'.' | b'^', ..] => Roles::PREFIXED,
            _ if is_model_listener(text) => Roles::LISTENER | Roles::MODEL_LISTENER,
            _ if text.starts_with("onVnode") && is_reserved_prop(text) => {
                Roles::LISTENER | Roles::VNODE_HOOK
            }
            _ if is_on(text) => Roles::LISTENER,
            _ => Roles::empty(),
        };
        roles.set(Roles::RESERVED, is_reserved_prop(text));
        Self::with_roles(text, roles)
    }

    const fn with_roles(text: &'a str, roles: Roles) -> Self {
        Self { name: Name::new(text), roles }
    }

    /// How it is spelled.
    pub fn text(&self) -> &'a str {
        self.name.text
    }

    /// Whether it has any of `roles`.
    pub fn is(&self, roles: Roles) -> bool {
        self.roles.intersects(roles)
    }
}

/// Any form of a property's name. The more is known about it, the less is left to work out.
pub trait AsName<'a>: Copy {
    /// Gives the name to `look_for`.
    fn with_name<T>(self, look_for: impl FnOnce(&Name<'a>) -> T) -> T;

    /// How it is spelled.
    fn text(self) -> &'a str {
        self.with_name(|name| name.text)
    }

    /// The key for an object that is given this property.
    fn to_key(self, arena: &'a Bump) -> &'a Key<'a> {
        arena.alloc(Key::new(self.text()))
    }
}

impl<'a> AsName<'a> for &'a str {
    fn with_name<T>(self, look_for: impl FnOnce(&Name<'a>) -> T) -> T {
        look_for(&Name::new(self))
    }
}

impl<'a> AsName<'a> for &Name<'a> {
    fn with_name<T>(self, look_for: impl FnOnce(&Name<'a>) -> T) -> T {
        look_for(self)
    }
}

impl<'a> AsName<'a> for &'a Key<'a> {
    fn with_name<T>(self, look_for: impl FnOnce(&Name<'a>) -> T) -> T {
        look_for(&self.name)
    }

    fn to_key(self, _: &'a Bump) -> &'a Key<'a> {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_differ_in_any_one_byte_and_in_length() {
        for length in (0..20).chain(254..258) {
            let text = "a".repeat(length);
            let name = Name::new(&text);
            assert!(name.is(&Name::new(&text.clone())));
            assert!(!name.is(&Name::new(&format!("{text}a"))));
            assert!(!name.is(&Name::new(&format!("{text}\0"))));
            for index in 0..length {
                let other = format!("{}b{}", &text[..index], &text[index + 1..]);
                assert!(!name.is(&Name::new(&other)));
            }
        }
    }

    #[test]
    fn constant_keys_have_the_roles_of_their_names() {
        for key in [Key::EMPTY, Key::KEY, Key::ID, Key::CLASS, Key::STYLE] {
            assert_eq!(key.roles, Key::new(key.text()).roles);
        }
    }
}
