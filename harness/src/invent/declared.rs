//! Holds the places of a component to what its script declares: their types, and that constants never change.

use blocktree_compiler::BindingType;
use blocktree_compiler::script::{Literal, ValueType};
use serde_json::Value as Json;

use super::Member;
use super::place::{PlaceId, Places, STATE, Sample, Uses, number};
use super::variants::{ROWS, Variant, literal};

/// The most members of a union that a place takes.
const MAX_ALTERNATIVES: usize = 12;

/// Gives the type of each place that has one. The keys of a member's state start with `prefix`.
pub(super) fn apply<'m>(
    member: &Member<'m>,
    prefix: &str,
    places: &mut Places<'_>,
) -> Vec<(PlaceId, &'m ValueType)> {
    let bindings = member.component.options.as_ref().and_then(|it| it.binding_metadata.as_ref());
    let (mut types, mut pending) = (Vec::new(), Vec::new());
    for &key in &places[STATE].members {
        let Some(name) = places[key].name.strip_prefix(prefix) else { continue };
        let binding = bindings.and_then(|it| it.value().bindings.get(name));
        let is_fixed = places[key].is_fixed
            || matches!(binding, Some(BindingType::SetupConst | BindingType::LiteralConst));
        pending.push((key, member.types.and_then(|types| types.get(name)), is_fixed));
    }
    while let Some((id, declared, is_fixed)) = pending.pop() {
        places[id].is_fixed |= is_fixed;
        let declared = declared.filter(|it| !alternatives(it).any(|it| *it == ValueType::Unknown));
        types.extend(declared.map(|declared| (id, declared)));
        let all = || declared.into_iter().flat_map(alternatives);
        let field = |name: &str| {
            all().find_map(|it| match it {
                ValueType::Object(fields) => fields.iter().find(|field| field.name == name),
                _ => None,
            })
        };
        let item =
            all().find_map(|it| if let ValueType::Array(item) = it { Some(&**item) } else { None });
        let place = &places[id];
        for &member in &place.members {
            // An optional field may be absent in ways that its type does not list.
            let declared = field(places[member].name).filter(|it| {
                !it.is_optional || !places[member].uses.intersects(Uses::TESTED | Uses::OPTIONAL)
            });
            pending.push((member, declared.map(|it| &it.value), is_fixed));
        }
        pending.extend(place.item.map(|id| (id, item, is_fixed)));
        pending.extend(place.result.map(|id| (id, None, is_fixed)));
    }
    types
}

fn alternatives(declared: &ValueType) -> Box<dyn Iterator<Item = &ValueType> + '_> {
    match declared {
        ValueType::Union(all) => Box::new(all.iter().flat_map(alternatives)),
        single => Box::new(std::iter::once(single)),
    }
}

/// Those of `variants` that are of the type. It supplies its own where they do not suit it, or say less.
pub(super) fn restrict(variants: &[Variant], declared: &ValueType, uses: Uses) -> Vec<Variant> {
    let is_allowed = |variant: &&Variant| alternatives(declared).any(|it| admits(it, variant));
    let is_suited = variants.first().is_some_and(|usual| is_allowed(&usual));
    let may_lack = uses.intersects(Uses::TESTED | Uses::OPTIONAL);
    let own = alternatives(declared).take(MAX_ALTERNATIVES).flat_map(|it| match it {
        ValueType::Literal(value) => vec![literal(json_of(value))],
        ValueType::Null if may_lack || !is_suited => vec![literal(Json::Null)],
        ValueType::Undefined if may_lack || !is_suited => vec![Variant::Sample(Sample::Undefined)],
        ValueType::Boolean => vec![literal(true), literal(false)],
        _ if is_suited => Vec::new(),
        ValueType::String => vec![Variant::Text('a'), Variant::Text('b')],
        ValueType::Number => vec![Variant::RowNumber, literal(9)],
        ValueType::Function => {
            [false, true].map(|is_second| Variant::Function { is_second }).into()
        }
        ValueType::Array(_) => ROWS.map(Variant::List).into(),
        _ => vec![Variant::Object],
    });
    let allowed = variants.iter().filter(is_allowed).cloned();
    if is_suited {
        return allowed.chain(own).collect();
    }
    let mut all = Vec::from_iter(own.chain(allowed));
    all.sort_by_key(|variant| !variant.is_truthy());
    all
}

fn json_of(value: &Literal) -> Json {
    match value {
        Literal::Boolean(value) => (*value).into(),
        Literal::Number(value) => number(*value),
        Literal::String(value) => value.as_str().into(),
    }
}

fn admits(declared: &ValueType, variant: &Variant) -> bool {
    let value =
        if let Variant::Sample(Sample::Literal(value)) = variant { Some(value) } else { None };
    let name = match (declared, variant) {
        (ValueType::Literal(own), _) => return value == Some(&json_of(own)),
        (ValueType::Null, _) => return value.is_some_and(Json::is_null),
        _ if value.is_some_and(Json::is_null) => return false,
        // It is compared with that other place, so both have one type.
        (
            ValueType::String | ValueType::Number,
            Variant::Sample(Sample::Of(_)) | Variant::SecondOf(_),
        ) => return true,
        (ValueType::Undefined, _) => "undefined",
        (ValueType::String, _) => "string",
        (ValueType::Number, _) => "number",
        (ValueType::Boolean, _) => "boolean",
        (ValueType::Function, _) => "function",
        (ValueType::Array(_), _) => "array",
        // `Object` is often declared for a list too.
        (ValueType::Object(fields), Variant::List(_)) if fields.is_empty() => "array",
        _ => "object",
    };
    variant.type_name() == name
}
