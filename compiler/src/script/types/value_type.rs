//! The values that a type allows, in a form that is simple enough to make examples from.

use super::runtime::copied_by;
use super::{Literal, Member, Reference, Resolver, Scoped, Type};

/// How many objects and arrays deep a type is described. Types often refer to themselves.
const MAX_LEVELS: usize = 4;

/// The most steps in describing one type, after which the rest of it is unknown.
const MAX_STEPS: usize = 4096;

/// The values that a type allows. It errs towards [`Self::Unknown`], which is also what lies more than
/// four objects or arrays deep.
#[derive(Clone, Debug, PartialEq)]
pub enum ValueType {
    /// Any value, for all that is known. A `Date`, a `Map` or a class is unknown too.
    Unknown,
    /// `null`
    Null,
    /// `undefined`
    Undefined,
    /// Any string.
    String,
    /// Any number.
    Number,
    /// `true` or `false`.
    Boolean,
    /// This one value.
    Literal(Literal),
    /// Any function.
    Function,
    /// An array of such items.
    Array(Box<ValueType>),
    /// An object with these fields. It may have more, as `Object` and `Record` do.
    Object(Vec<Field>),
    /// Any of at least two types, none of which is a union.
    Union(Vec<ValueType>),
}

/// A field of a [`ValueType::Object`].
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// It may be absent.
    pub is_optional: bool,
    /// Its values.
    pub value: ValueType,
}

impl ValueType {
    pub(in crate::script) fn of_constructor(name: &str) -> Self {
        match name {
            "String" => Self::String,
            "Number" => Self::Number,
            "Boolean" => Self::Boolean,
            "Function" => Self::Function,
            "Array" => Self::Array(Self::Unknown.into()),
            "Object" => Self::Object(Vec::new()),
            "null" => Self::Null,
            _ => Self::Unknown,
        }
    }

    pub(in crate::script) fn union(parts: impl Iterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for part in parts.flat_map(Self::into_parts) {
            if all.len() >= MAX_STEPS {
                return Self::Unknown;
            } else if !all.contains(&part) {
                all.push(part);
            }
        }
        if all.len() > 1 { Self::Union(all) } else { all.pop().unwrap_or(Self::Unknown) }
    }

    fn into_parts(self) -> Vec<Self> {
        if let Self::Union(parts) = self { parts } else { vec![self] }
    }

    fn filter(self, keep: impl Fn(&Self) -> bool) -> Self {
        Self::union(self.into_parts().into_iter().filter(keep))
    }
}

impl Resolver<'_> {
    pub fn value_type(mut self, of: &Scoped) -> ValueType {
        self.steps_left = MAX_STEPS;
        self.describe(of, MAX_LEVELS)
    }

    fn describe(&mut self, of: &Scoped, levels: usize) -> ValueType {
        self.nested(|this| this.try_describe(of, levels)).unwrap_or(ValueType::Unknown)
    }

    fn describe_all(&mut self, all: impl Iterator<Item = Scoped>, levels: usize) -> ValueType {
        ValueType::union(all.map(|it| self.describe(&it, levels)))
    }

    fn try_describe(&mut self, of: &Scoped, levels: usize) -> Option<ValueType> {
        let text = |text: String| ValueType::Literal(Literal::String(text));
        Some(match &*of.node {
            Type::Constructor(name) => ValueType::of_constructor(name),
            Type::Undefined => ValueType::Undefined,
            Type::Literal(literal) => ValueType::Literal(literal.clone()),
            Type::Negative(number) => ValueType::Literal(Literal::Number(*number)),
            Type::Template(..) => match self.strings(of) {
                Some(strings) => ValueType::union(strings.into_iter().map(text)),
                None => ValueType::String,
            },
            Type::Enum(values) => ValueType::union(
                values.iter().map(|it| it.clone().map_or(ValueType::Unknown, ValueType::Literal)),
            ),
            Type::Function(_) => ValueType::Function,
            Type::Array(item) => self.array(&of.with(item), levels)?,
            Type::Tuple(items) => {
                let items = items.iter().map(|item| of.with(item));
                ValueType::Array(self.describe_all(items, levels.checked_sub(1)?).into())
            }
            Type::Union(parts) => self.describe_all(parts.iter().map(|it| of.with(it)), levels),
            Type::Intersection(parts) => {
                // `string & {}` is a string.
                let mut parts = parts.iter().map(|part| self.describe(&of.with(part), 0));
                match parts.find(|part| !matches!(part, ValueType::Unknown | ValueType::Object(_)))
                {
                    Some(primitive) => primitive,
                    None => self.object(of, levels)?,
                }
            }
            Type::Object(it) if it.members.iter().any(|it| matches!(it, Member::Call(_))) => {
                ValueType::Function
            }
            Type::Mapped(mapped)
                if let Some(source) = copied_by(mapped).and_then(|it| of.argument(it)) =>
            {
                self.describe(source, levels)
            }
            Type::Object(_) | Type::Mapped(_) => self.object(of, levels)?,
            Type::Indexed(object, index) => {
                let values = self.indexed(&of.with(object), &of.with(index))?;
                self.describe_all(values.into_iter(), levels)
            }
            Type::KeyOf(object) => {
                let all =
                    Some(self.elements(&of.with(object))).filter(|it| it.unresolved.is_none())?;
                ValueType::union(all.members.keys().map(|key| text(key.to_string())))
            }
            Type::Ignored(inner) => self.describe(&of.with(inner), levels),
            Type::Reference(reference) => match self.resolve(reference, of) {
                Some(target) => self.describe(&target, levels),
                None => self.describe_utility(reference, of, levels)?,
            },
            Type::Any | Type::Unknown => return None,
        })
    }

    fn array(&mut self, item: &Scoped, levels: usize) -> Option<ValueType> {
        Some(ValueType::Array(self.describe(item, levels.checked_sub(1)?).into()))
    }

    fn object(&mut self, of: &Scoped, levels: usize) -> Option<ValueType> {
        let levels = levels.checked_sub(1)?;
        let all = self.elements(of);
        if all.members.is_empty() && all.unresolved.is_some() {
            return None;
        }
        let fields = all.members.iter().map(|(name, member)| Field {
            name: name.to_string(),
            is_optional: member.is_optional,
            value: self.describe(&member.value, levels),
        });
        Some(ValueType::Object(fields.collect()))
    }

    fn describe_utility(
        &mut self,
        reference: &Reference,
        of: &Scoped,
        levels: usize,
    ) -> Option<ValueType> {
        let mut argument = |index| Some(self.describe(&of.nth(reference, index)?, levels));
        match reference.name() {
            "Array" | "ReadonlyArray" => self.array(&of.nth(reference, 0)?, levels),
            "Readonly" => argument(0),
            "NonNullable" => Some(
                argument(0)?.filter(|it| !matches!(it, ValueType::Null | ValueType::Undefined)),
            ),
            "Exclude" => {
                let excluded = argument(1)?.into_parts();
                Some(argument(0)?.filter(|it| *it == ValueType::Unknown || !excluded.contains(it)))
            }
            "Partial" | "Required" | "Pick" | "Omit" => self.object(of, levels),
            "Record" => Some(ValueType::Object(Vec::new())),
            name => Some(ValueType::of_constructor(name)),
        }
    }
}
