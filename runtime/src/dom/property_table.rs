//! Which properties each element has. `properties.tsv` holds what jsdom answered.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::Namespace;
use crate::js::{Key, Name};

/// A property of some elements.
pub(super) struct Property {
    owners: Owners,
    /// What `typeof` gives before it is set.
    pub type_of: &'static str,
    pub setter: Setter,
    /// The attribute that it reflects, if it reflects one.
    pub attribute: Key<'static>,
}

/// The elements that have a property.
#[derive(Clone, Copy)]
enum Owners {
    All,
    Namespace(Namespace),
    HtmlTags(&'static [Name<'static>]),
}

/// What an assignment to a property does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setter {
    /// Throws.
    ReadOnly,
    /// Keeps the value, and changes no attribute.
    Field,
    /// Keeps a function, as `onclick` does.
    Handler,
    /// Replaces the children.
    Text,
    /// Sets the attribute.
    String,
    /// Sets the attribute, or removes it for `null`.
    Nullable,
    /// Adds or removes the attribute.
    Boolean,
    /// Sets the attribute to a number.
    Number { is_integer: bool, zero: OutOfRange, negative: OutOfRange },
    /// Something that the table cannot say.
    Special,
}

/// What becomes of a number that a property may refuse.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutOfRange {
    Same,
    Skip,
    Becomes(&'static str),
}

/// The property `name` of an element, if `name in element`.
pub(super) fn find(tag: &str, namespace: Namespace, name: &str) -> Option<&'static Property> {
    let tag = Name::new(tag);
    // Later rows are for fewer elements, and override the earlier ones.
    TABLE.get(name)?.iter().rev().find(|property| match property.owners {
        Owners::All => true,
        Owners::Namespace(owner) => owner == namespace,
        Owners::HtmlTags(tags) => namespace == Namespace::Html && tags.iter().any(|it| it.is(&tag)),
    })
}

static TABLE: LazyLock<FxHashMap<&str, Vec<Property>>> = LazyLock::new(|| {
    let mut table = FxHashMap::<_, Vec<_>>::default();
    for row in include_str!("properties.tsv").lines().filter(|row| !row.starts_with('#')) {
        let [owners, type_of, setter, names] = Vec::from_iter(row.split('\t'))[..] else {
            unreachable!("a row has four columns")
        };
        let (owners, setter) = (parse_owners(owners), parse_setter(setter));
        for entry in names.split(' ') {
            let (name, attribute) = entry.split_once('=').unwrap_or((entry, entry));
            let attribute = Key::new(attribute.to_ascii_lowercase().leak());
            table.entry(name).or_default().push(Property { owners, type_of, setter, attribute });
        }
    }
    table
});

fn parse_owners(text: &'static str) -> Owners {
    match text {
        "*" => Owners::All,
        "*html" => Owners::Namespace(Namespace::Html),
        "*svg" => Owners::Namespace(Namespace::Svg),
        tags => Owners::HtmlTags(Vec::from_iter(tags.split(' ').map(Name::new)).leak()),
    }
}

fn parse_setter(text: &'static str) -> Setter {
    let out_of_range = |text| match text {
        "same" => OutOfRange::Same,
        "skip" => OutOfRange::Skip,
        number => OutOfRange::Becomes(number),
    };
    match Vec::from_iter(text.split(' '))[..] {
        ["readonly"] => Setter::ReadOnly,
        ["field"] => Setter::Field,
        ["handler"] => Setter::Handler,
        ["text"] => Setter::Text,
        ["string"] => Setter::String,
        ["nullable"] => Setter::Nullable,
        ["boolean"] => Setter::Boolean,
        [kind, zero, negative] => Setter::Number {
            is_integer: kind == "integer",
            zero: out_of_range(zero),
            negative: out_of_range(negative),
        },
        _ => Setter::Special,
    }
}
