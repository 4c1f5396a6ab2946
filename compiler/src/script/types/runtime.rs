//! The constructors that Vue infers for a type. They decide whether a prop is cast to a Boolean.

use std::sync::Arc;

use super::{Interface, Literal, Mapped, Member, Reference, Resolver, Scoped, Type};

/// The constructors that Vue knows by name. The first three are no names of types.
pub(super) const CONSTRUCTORS: [&str; 13] = [
    "String", "Number", "Boolean", "Array", "Function", "Object", "Set", "Map", "WeakSet",
    "WeakMap", "Date", "Promise", "Error",
];

const UNKNOWN: &str = "Unknown";

type Constructors = Vec<&'static str>;

fn distinct(all: impl IntoIterator<Item = &'static str>) -> Constructors {
    let mut found = Vec::new();
    for name in all {
        if !found.contains(&name) {
            found.push(name);
        }
    }
    found
}

const fn constructor(literal: &Literal) -> &'static str {
    match literal {
        Literal::String(_) => "String",
        Literal::Number(_) => "Number",
        Literal::Boolean(_) => "Boolean",
    }
}

impl Resolver<'_> {
    /// The `type` that Vue gives a prop. It is empty where any value will do.
    pub fn prop_types(&mut self, of: &Scoped) -> Constructors {
        let mut types = self.infer(of, false);
        let changes_value = types.contains(&"Boolean") || types.contains(&"Function");
        if types == ["null"] || (types.contains(&UNKNOWN) && !changes_value) {
            types.clear();
        }
        types.retain(|&name| name != UNKNOWN);
        types
    }

    /// The constructors of the type's values, or of its keys.
    fn infer(&mut self, of: &Scoped, of_keys: bool) -> Constructors {
        self.nested(|this| this.try_infer(of, of_keys)).unwrap_or_else(|| vec![UNKNOWN])
    }

    fn infer_all(&mut self, all: impl Iterator<Item = Scoped>, of_keys: bool) -> Constructors {
        distinct(all.flat_map(|it| self.infer(&it, of_keys)))
    }

    fn try_infer(&mut self, of: &Scoped, of_keys: bool) -> Option<Constructors> {
        let mut infer_all =
            |parts: &[Arc<Type>]| self.infer_all(parts.iter().map(|it| of.with(it)), of_keys);
        Some(match &*of.node {
            Type::Constructor(name) => vec![name],
            Type::Literal(literal) => vec![constructor(literal)],
            Type::Function(_) => vec!["Function"],
            Type::Array(_) | Type::Tuple(_) => vec!["Array"],
            Type::Any if of_keys => vec!["String", "Number", "Symbol"],
            Type::Enum(values) => {
                let types = distinct(values.iter().flatten().map(constructor));
                if types.is_empty() { vec!["Number"] } else { types }
            }
            Type::Union(parts) => infer_all(parts),
            Type::Intersection(parts) => {
                infer_all(parts).into_iter().filter(|&name| name != UNKNOWN).collect()
            }
            Type::Object(interface) if of_keys => self.infer_keys(interface, of)?,
            Type::Object(Interface { members, .. }) if members.is_empty() => vec!["Object"],
            Type::Object(Interface { members, .. }) => {
                self.spend(members.len() / 16);
                distinct(members.iter().map(|member| match member {
                    Member::Call(_) | Member::Construct => "Function",
                    _ => "Object",
                }))
            }
            Type::Indexed(object, index) => {
                let values = self.indexed(&of.with(object), &of.with(index))?;
                self.infer_all(values.into_iter(), of_keys)
            }
            Type::KeyOf(object) => self.infer(&of.with(object), true),
            Type::Mapped(mapped) => self.infer(of.argument(copied_by(mapped)?)?, false),
            // Vue follows `typeof` only within a file.
            Type::Reference(it) if it.is_query && of.source_of(it).is_some() => return None,
            Type::Reference(reference) => match self.resolve(reference, of) {
                Some(target) => self.infer(&target, of_keys),
                None if of_keys => self.infer_utility_keys(reference, of)?,
                None => self.infer_utility(reference, of)?,
            },
            _ => return None,
        })
    }

    fn infer_keys(&mut self, interface: &Interface, of: &Scoped) -> Option<Constructors> {
        self.spend(interface.members.len() / 16);
        let types = distinct(interface.members.iter().map(|member| match member {
            Member::Index(key) => {
                self.infer(&of.with(key), false).first().copied().unwrap_or(UNKNOWN)
            }
            Member::Property { name: Some(name), .. } if name.parse::<u64>().is_ok() => "Number",
            _ => "String",
        }));
        (!types.is_empty() && !types.contains(&UNKNOWN)).then_some(types)
    }

    fn infer_utility(&mut self, reference: &Reference, of: &Scoped) -> Option<Constructors> {
        let mut argument = |index| Some(self.infer(&of.nth(reference, index)?, false));
        Some(match reference.name() {
            "Partial"
            | "Required"
            | "Readonly"
            | "Record"
            | "Pick"
            | "Omit"
            | "InstanceType"
            | "Ref"
            | "ShallowRef"
            | "ComputedRef"
            | "WritableComputedRef" => vec!["Object"],
            "Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize" => vec!["String"],
            "Parameters" | "ConstructorParameters" | "ReadonlyArray" => vec!["Array"],
            "ReadonlyMap" => vec!["Map"],
            "ReadonlySet" => vec!["Set"],
            "MaybeRef" => distinct([vec!["Object"], argument(0).unwrap_or_default()].concat()),
            "MaybeRefOrGetter" => {
                distinct([vec!["Object", "Function"], argument(0).unwrap_or_default()].concat())
            }
            "NonNullable" => argument(0)?.into_iter().filter(|&name| name != "null").collect(),
            "Extract" => argument(1)?,
            "Exclude" | "OmitThisParameter" => argument(0)?,
            name => vec![CONSTRUCTORS[3..].iter().find(|&&it| it == name)?],
        })
    }

    fn infer_utility_keys(&mut self, reference: &Reference, of: &Scoped) -> Option<Constructors> {
        Some(match reference.name() {
            "String"
            | "Array"
            | "ArrayLike"
            | "Parameters"
            | "ConstructorParameters"
            | "ReadonlyArray" => vec!["String", "Number"],
            "Record" | "Partial" | "Required" | "Readonly" => {
                self.infer(&of.nth(reference, 0)?, true)
            }
            "Pick" | "Extract" => self.infer(&of.nth(reference, 1)?, false),
            "Uppercase" | "Lowercase" | "Capitalize" | "Uncapitalize" | "ReadonlyMap"
            | "ReadonlySet" => vec!["String"],
            name => CONSTRUCTORS[3..].contains(&name).then(|| vec!["String"])?,
        })
    }
}

/// The `T` of `{ [K in keyof T]: T[K] }`.
pub(super) fn copied_by(mapped: &Mapped) -> Option<&str> {
    fn name(node: &Type) -> Option<&str> {
        if let Type::Reference(reference) = node { Some(reference.name()) } else { None }
    }
    let (Type::KeyOf(source), Type::Indexed(object, index)) = (&*mapped.keys, &*mapped.value)
    else {
        return None;
    };
    name(source).filter(|&it| name(object) == Some(it) && name(index) == Some(&mapped.key))
}
