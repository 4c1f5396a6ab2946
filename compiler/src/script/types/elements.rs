//! The members of an object type, and the strings of a type of keys.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Interface, Literal, Mapped, Member, Reference, Resolver, Scoped, Type};
use crate::Span;
use crate::script::Module;
use crate::shared::capitalize;

/// What an object type holds.
#[derive(Clone, Default)]
pub(in crate::script) struct Elements {
    pub members: IndexMap<Arc<str>, Property, FxBuildHasher>,
    /// The first parameter of each call signature.
    pub calls: Vec<Scoped>,
    /// Why there may be more.
    pub unresolved: Option<String>,
}

#[derive(Clone)]
pub(in crate::script) struct Property {
    pub value: Scoped,
    pub is_optional: bool,
    /// Its name, in the file of its value.
    span: Option<Span>,
}

impl Property {
    pub fn span_in(&self, module: &Module) -> Option<Span> {
        self.span.filter(|_| self.value.module.path == module.path)
    }
}

impl Elements {
    fn unresolved(reason: impl Into<String>) -> Self {
        Self { unresolved: Some(reason.into()), ..Self::default() }
    }

    /// Takes in `other`. `both` makes one property of two with the same name.
    fn merge(&mut self, other: &Self, both: impl Fn(&mut Property, &Property)) {
        for (name, property) in &other.members {
            let entry = self.members.entry(name.clone());
            entry.and_modify(|own| both(own, property)).or_insert_with(|| property.clone());
        }
        self.calls.extend_from_slice(&other.calls);
        self.unresolved = self.unresolved.take().or_else(|| other.unresolved.clone());
    }
}

const TOO_COMPLEX: &str = "it refers to itself, or is too large";
const NO_KEYS: &str = "its keys cannot be listed";

impl Resolver<'_> {
    pub fn elements(&mut self, of: &Scoped) -> Rc<Elements> {
        let address = Arc::as_ptr(&of.node);
        if let Some((_, known)) = self.elements.get(&address).filter(|_| !of.is_generic()) {
            return known.clone();
        }
        let found = self.nested(|this| Some(this.find_elements(of)));
        let found = found.unwrap_or_else(|| Elements::unresolved(TOO_COMPLEX).into());
        if !of.is_generic() {
            self.elements.insert(address, (of.node.clone(), found.clone()));
        }
        found
    }

    /// The elements of a type, if there are steps left for copying them.
    fn elements_to_copy(&mut self, of: &Scoped) -> Rc<Elements> {
        let found = self.elements(of);
        let has_steps = self.spend(found.members.len() + found.calls.len());
        if has_steps { found } else { Elements::unresolved(TOO_COMPLEX).into() }
    }

    fn find_elements(&mut self, of: &Scoped) -> Rc<Elements> {
        let parts = |parts: &[Arc<Type>]| Vec::from_iter(parts.iter().map(|part| of.with(part)));
        Rc::new(match &*of.node {
            Type::Reference(reference) => return self.referenced_elements(reference, of),
            // The comment before `A & B` is about `A`.
            Type::Ignored(inner) if matches!(**inner, Type::Union(_) | Type::Intersection(_)) => {
                return self.elements(&of.with(inner));
            }
            Type::Ignored(_) => Elements::default(),
            Type::Object(interface) => self.interface(interface, of),
            Type::Function(signature) => {
                let calls = parts(signature.first_parameter.as_slice());
                Elements { calls, ..Elements::default() }
            }
            Type::Union(all) => self.merged(&parts(all), Type::Union),
            Type::Intersection(all) => self.merged(&parts(all), Type::Intersection),
            Type::Mapped(mapped) => self.mapped(mapped, of),
            Type::Indexed(object, index) => match self.indexed(&of.with(object), &of.with(index)) {
                Some(values) => self.merged(&values, Type::Union),
                None => Elements::unresolved(NO_KEYS),
            },
            _ => Elements::unresolved("Vue cannot list the members of such a type"),
        })
    }

    fn interface(&mut self, interface: &Interface, of: &Scoped) -> Elements {
        let mut all = Elements::default();
        self.spend(interface.members.len());
        for member in &interface.members {
            match member {
                Member::Property { name: Some(name), is_optional, value, span } => {
                    let (value, is_optional, span) = (of.with(value), *is_optional, Some(*span));
                    all.members.insert(name.clone(), Property { value, is_optional, span });
                }
                Member::Property { .. } => all.unresolved = Some("it has a computed key".into()),
                Member::Call(call) => {
                    all.calls.extend(call.first_parameter.iter().map(|it| of.with(it)))
                }
                Member::Construct | Member::Index(_) => {}
            }
        }
        for base in &interface.extends {
            all.merge(&self.elements_to_copy(&of.with(base)), |_, _| {});
        }
        all
    }

    fn merged(&mut self, parts: &[Scoped], join: fn(Vec<Arc<Type>>) -> Type) -> Elements {
        // The values stand in different scopes, so they become the arguments of `A | B`.
        let names = ["A", "B"].map(Arc::<str>::from);
        let parameter = |name: &Arc<str>| {
            let path = vec![name.to_string()];
            Type::Reference(Reference {
                source: None,
                path,
                arguments: Vec::new(),
                is_query: false,
            })
        };
        let joined = Arc::new(join(names.iter().map(|name| parameter(name).into()).collect()));
        let mut all = Elements::default();
        for part in parts {
            all.merge(&self.elements_to_copy(part), |own, other| {
                own.is_optional |= other.is_optional;
                let both = own.value.with(&joined).given(&names[0], own.value.clone());
                own.value = both.given(&names[1], other.value.clone());
            });
        }
        all
    }

    fn mapped(&mut self, mapped: &Mapped, of: &Scoped) -> Elements {
        let all_keys = of.with(&mapped.keys);
        let with_key = |node, key| of.with(node).given(&mapped.key, key);
        let listed = mapped.renamed.as_ref().map(|renamed| with_key(renamed, all_keys.clone()));
        let Some(keys) = self.strings(listed.as_ref().unwrap_or(&all_keys)) else {
            return Elements::unresolved(NO_KEYS);
        };
        let property = |name: String| {
            let one_key = || of.with(&Type::Literal(Literal::String(name.clone())).into());
            let key = if listed.is_some() { all_keys.clone() } else { one_key() };
            let value = with_key(&mapped.value, key);
            (name.into(), Property { value, is_optional: mapped.is_optional, span: None })
        };
        Elements { members: keys.into_iter().map(property).collect(), ..Elements::default() }
    }

    fn referenced_elements(&mut self, reference: &Reference, of: &Scoped) -> Rc<Elements> {
        let name = reference.path.join(".");
        let source = of.source_of(reference);
        let is_vues = matches!(&*name, "ExtractPropTypes" | "ExtractPublicPropTypes");
        if let Some(options) = of.nth(reference, 0).filter(|_| is_vues && source == Some("vue")) {
            let mut all = Elements::clone(&self.elements_to_copy(&options));
            all.members.values_mut().for_each(extract_prop_type);
            return all.into();
        }
        if let Some(target) = self.resolve(reference, of) {
            return self.elements(&target);
        }
        self.utility(reference, of).unwrap_or_else(|| {
            let origin = source.map(|source| format!(" of `{source}`")).unwrap_or_default();
            Elements::unresolved(format!("`{name}`{origin} cannot be resolved")).into()
        })
    }

    /// The elements of one of TypeScript's own generic types.
    fn utility(&mut self, reference: &Reference, of: &Scoped) -> Option<Rc<Elements>> {
        let first = of.nth(reference, 0)?;
        match reference.name() {
            "Readonly" => Some(self.elements(&first)),
            name @ ("Partial" | "Required") => {
                let mut all = Elements::clone(&self.elements_to_copy(&first));
                all.members.values_mut().for_each(|it| it.is_optional = name == "Partial");
                Some(all.into())
            }
            "Pick" => {
                let (all, keys) = (self.elements(&first), self.strings(&of.nth(reference, 1)?)?);
                // The names are certain even where the type that they are picked from is missing.
                let unknown = || Property {
                    value: of.with(&Type::Unknown.into()),
                    is_optional: true,
                    span: None,
                };
                let pick = |key: String| {
                    let property = all.members.get(&*key).cloned().unwrap_or_else(unknown);
                    (key.into(), property)
                };
                let members = keys.into_iter().map(pick).collect();
                self.spend(all.calls.len());
                Some(Elements { members, calls: all.calls.clone(), unresolved: None }.into())
            }
            "Omit" => {
                let keys = FxHashSet::from_iter(self.strings(&of.nth(reference, 1)?)?);
                let mut all = Elements::clone(&self.elements_to_copy(&first));
                all.members.retain(|name, _| !keys.contains(&**name));
                Some(all.into())
            }
            "ReturnType" => {
                let function = self.dealiased(first)?;
                let Type::Function(signature) = &*function.node else { return None };
                Some(self.elements(&function.with(signature.result.as_ref()?)))
            }
            _ => None,
        }
    }

    /// The type behind any names for it.
    fn dealiased(&mut self, of: Scoped) -> Option<Scoped> {
        let Type::Reference(reference) = &*of.node else { return Some(of) };
        match self.resolve(reference, &of) {
            Some(target) => self.nested(|this| this.dealiased(target)),
            None => Some(of),
        }
    }

    /// The types that `object[index]` may be.
    pub(super) fn indexed(&mut self, object: &Scoped, index: &Scoped) -> Option<Vec<Scoped>> {
        let values = match &*index.node {
            Type::Constructor("Number") => {
                let list = self.dealiased(object.clone())?;
                let items = match &*list.node {
                    Type::Array(item) => std::slice::from_ref(item),
                    Type::Tuple(items) => items,
                    Type::Reference(it) if it.name() == "Array" => &it.arguments,
                    _ => return None,
                };
                Vec::from_iter(items.iter().map(|item| list.with(item)))
            }
            Type::Constructor("String") => {
                self.elements(object).members.values().map(|it| it.value.clone()).collect()
            }
            _ => {
                let (keys, all) = (self.strings(index)?, self.elements(object));
                let values = keys.iter().filter_map(|key| all.members.get(&**key));
                values.map(|it| it.value.clone()).collect()
            }
        };
        (!values.is_empty() && self.spend(values.len())).then_some(values)
    }

    /// The strings that a type allows, if they can be listed.
    pub(super) fn strings(&mut self, of: &Scoped) -> Option<Vec<String>> {
        let strings = self.nested(|this| match &*of.node {
            Type::Literal(Literal::String(text)) => Some(vec![text.clone()]),
            Type::Union(parts) => {
                let lists = parts.iter().map(|part| this.strings(&of.with(part)));
                Some(lists.collect::<Option<Vec<_>>>()?.concat())
            }
            Type::Template(texts, parts) => {
                let mut all = vec![texts.first()?.clone()];
                for (part, text) in parts.iter().zip(&texts[1..]) {
                    let middles = this.strings(&of.with(part))?;
                    let mut longer = Vec::new();
                    for (start, middle) in
                        all.iter().flat_map(|it| middles.iter().map(move |m| (it, m)))
                    {
                        this.spend(1 + (start.len() + middle.len() + text.len()) / 16)
                            .then_some(())?;
                        longer.push([&**start, middle, text].concat());
                    }
                    all = longer;
                }
                Some(all)
            }
            Type::Reference(reference) => match this.resolve(reference, of) {
                Some(target) => this.strings(&target),
                None => this.utility_strings(reference, of),
            },
            _ => None,
        })?;
        self.spend(strings.iter().map(|it| 1 + it.len() / 16).sum()).then_some(strings)
    }

    fn utility_strings(&mut self, reference: &Reference, of: &Scoped) -> Option<Vec<String>> {
        let mut argument = |index| self.strings(&of.nth(reference, index)?);
        let change: fn(&str) -> String = match reference.name() {
            "Extract" => return argument(1),
            "Exclude" => {
                let excluded = FxHashSet::from_iter(argument(1)?);
                return Some(
                    argument(0)?.into_iter().filter(|it| !excluded.contains(it)).collect(),
                );
            }
            "Uppercase" => str::to_uppercase,
            "Lowercase" => str::to_lowercase,
            "Capitalize" => capitalize,
            "Uncapitalize" => |text| {
                let (first, rest) = text.split_at(text.ceil_char_boundary(1));
                first.to_lowercase() + rest
            },
            _ => return None,
        };
        Some(argument(0)?.iter().map(|text| change(text)).collect())
    }

    /// Adds the names in the first parameter of an event's signature. Tells whether those are all.
    pub fn event_names(&mut self, of: &Scoped, names: &mut Vec<String>) -> bool {
        let is_whole = self.nested(|this| {
            let of = this.dealiased(of.clone())?;
            match &*of.node {
                Type::Literal(Literal::String(name)) => names.push(name.clone()),
                Type::Union(parts) => {
                    let unknown = parts.iter().filter(|it| !this.event_names(&of.with(it), names));
                    return Some(unknown.count() == 0);
                }
                // Vue declares no event for `string` and the like, but a missing name may hide some.
                Type::Reference(_) => return None,
                _ => {}
            }
            Some(true)
        });
        is_whole == Some(true)
    }
}

/// Turns the type of a prop's options, such as `{ type: StringConstructor }`, into that of its value.
fn extract_prop_type(property: &mut Property) {
    let mut node = property.value.node.clone();
    property.is_optional = true;
    loop {
        let option = |wanted: &str| match &*node {
            Type::Object(options) => options.members.iter().find_map(|member| match member {
                Member::Property { name: Some(name), value, .. } if **name == *wanted => {
                    Some(value)
                }
                _ => None,
            }),
            _ => None,
        };
        if let Some(constructor) = option("type").cloned() {
            let required = option("required").map(|it| &**it);
            property.is_optional = !matches!(required, Some(Type::Literal(Literal::Boolean(true))));
            node = constructor;
        }
        let Type::Reference(reference) = &*node else { break };
        if let Some(name) = reference.name().strip_suffix("Constructor") {
            let known = super::runtime::CONSTRUCTORS.iter().find(|&&it| it == name);
            property.value.node = known.map_or(Type::Unknown, |it| Type::Constructor(it)).into();
            return;
        }
        let Some(first) = reference.arguments.first().cloned() else { break };
        if reference.name() == "PropType" {
            property.value.node = first;
            return;
        }
        node = first;
    }
    property.value.node = Type::Unknown.into();
}
