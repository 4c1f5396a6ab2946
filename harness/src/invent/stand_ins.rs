//! The components around a template: a stand-in for each that it uses, and a parent that fills its slots.

use std::collections::BTreeMap;

use blocktree_compiler::shared::{camelize, escape_html};

use super::Member;
use super::infer::{Callee, Interface, SlotName, Usage};
use super::place::{
    GIVEN_ATTRS, GIVEN_SLOTS, MOUNTED, PlaceId, Places, SLOT_TEXT, STATE, Uses,
    dynamic_component_names,
};
use crate::Scenario;
use crate::scenario::Component;

/// The name of the template under check, where it has a parent.
pub(crate) const SUBJECT: &str = "CheckedFile";
/// The tag of a stand-in's element. Its attribute `of` names the component.
pub(crate) const STAND_IN: &str = "stand-in";

/// The number that a [`Location`](crate::Location) gives the template under check.
pub(crate) fn subject_number(scenario: &Scenario) -> u32 {
    scenario.components.keys().position(|name| name == SUBJECT).map_or(0, |index| index as u32 + 1)
}

/// All of a scenario but its states and its parent's slots.
pub(super) struct Surroundings {
    shell: Scenario,
    subject: Component,
    needs_parent: bool,
    /// The attributes that the parent puts on the template.
    attributes: String,
    slot_names: Vec<String>,
    /// Whether the content of the slots renders nothing when its text is empty.
    slots_may_be_empty: bool,
    /// The events that the template listens to, for each stand-in.
    events: BTreeMap<String, Vec<String>>,
}

impl Surroundings {
    pub fn new(usage: &Usage<'_>, members: &[Member<'_>], is_ts: bool) -> Self {
        let (places, own) = (&usage.places, &members[0].component);
        let real = members[1..].iter().map(|it| (it.name.into(), it.component.clone()));
        let mut shell = Scenario { ts: is_ts, components: real.collect(), ..Scenario::default() };
        let mut events = BTreeMap::new();
        for (callee, Interface { slots, listeners }) in &usage.components {
            let names = match callee {
                Callee::Named(name) => vec![name.clone()],
                Callee::At(place) => dynamic_component_names(*place).into(),
            };
            for name in names {
                shell.components.insert(name.clone(), stand_in(&name, slots, places));
                events.insert(name, listeners.iter().map(|key| key["on".len()..].into()).collect());
            }
        }
        let slots = places.find(STATE, GIVEN_SLOTS);
        let slot_names = slots
            .iter()
            .flat_map(|&slots| &places[slots].members)
            .map(|&slot| places[slot].name.into())
            .collect();
        let reads_attrs = places.find(STATE, GIVEN_ATTRS).is_some();
        let needs_parent =
            slots.is_some() || reads_attrs || !usage.props.is_empty() || usage.needs_parent;
        let props =
            usage.props.iter().filter(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let props = Vec::from_iter(props.map(ToString::to_string));
        let mut attributes =
            String::from_iter(props.iter().map(|name| format!(" :{name}=\"this.{name}\"")));
        attributes.extend(reads_attrs.then(|| format!(" v-bind=\"{GIVEN_ATTRS}\"")));
        // A template that hands `$attrs` on does not also let them fall through.
        let mut subject = Component {
            inherit_attrs: own.inherit_attrs.or(reads_attrs.then_some(false)),
            ..own.clone()
        };
        subject.props.extend(
            props.into_iter().filter(|name| !own.props.iter().any(|it| camelize(it) == **name)),
        );
        let slots_may_be_empty = places
            .find(STATE, SLOT_TEXT)
            .is_some_and(|text| places[text].uses.contains(Uses::TESTED));
        Self { shell, subject, needs_parent, attributes, slot_names, slots_may_be_empty, events }
    }

    /// The scenario in which the parent always gives `fixed_slots`.
    ///
    /// Without them, all around the template is the other way: the parent gives the slots that the state names, from
    /// inside a loop, and the stand-ins declare their events, so that a new listener does not update them.
    pub fn scenario(&self, fixed_slots: Option<&[&str]>, unmounts: bool) -> Scenario {
        let mut scenario = self.shell.clone();
        if fixed_slots.is_none() {
            for (name, component) in &mut scenario.components {
                self.events.get(name).inspect(|events| component.emits.clone_from(events));
            }
        }
        if !self.needs_parent && !unmounts {
            let Component { template, script, options, props, emits, .. } = self.subject.clone();
            return Scenario { template, script, options, props, emits, ..scenario };
        }
        let is_given =
            |name: &&String| fixed_slots.is_none_or(|fixed| fixed.contains(&name.as_str()));
        let slots: String = self
            .slot_names
            .iter()
            .filter(is_given)
            .filter_map(|name| self.slot_content(name, fixed_slots.is_none()))
            .collect();
        let directive = match fixed_slots {
            _ if unmounts => format!(" v-if=\"{MOUNTED}\""),
            None if !slots.is_empty() => format!(" v-for=\"{SLOT_TEXT} in [{SLOT_TEXT}]\""),
            _ => String::new(),
        };
        scenario.template = format!("<{SUBJECT}{directive}{}>{slots}</{SUBJECT}>", self.attributes);
        scenario.components.insert(SUBJECT.into(), self.subject.clone());
        scenario
    }

    /// What the parent gives for one slot, unless no attribute can spell its name.
    fn slot_content(&self, name: &str, is_conditional: bool) -> Option<String> {
        if name.contains(|c: char| c.is_whitespace() || "\"'<>/=[]".contains(c)) {
            return None;
        }
        let condition = if is_conditional {
            format!(" v-if=\"{GIVEN_SLOTS}[{}]\"", quoted(name))
        } else {
            String::new()
        };
        let if_any =
            if self.slots_may_be_empty { format!(" v-if=\"{SLOT_TEXT}\"") } else { String::new() };
        // The ref tells whether the content is ever unmounted. Listeners are attached, to be compared by what they do.
        // They get an element of their own, since a spread would have the title patched, and hide a stale one.
        let content = format!(
            "<i{if_any} ref=\"given\" title={}><b v-bind=\"$standIn(props)\"/>{{{{ {SLOT_TEXT} }}}}</i>",
            attribute(name)
        );
        Some(format!("<template{condition} #{name}=\"props\">{content}</template>"))
    }
}

/// A component that shows every prop, listens to every event and renders every slot.
fn stand_in(
    name: &str,
    slots: &BTreeMap<SlotName<'_>, Option<PlaceId>>,
    places: &Places<'_>,
) -> Component {
    let outlets = slots.iter().map(|(slot, props)| {
        let props = props.map_or(String::new(), |props| format!(" v-bind=\"{}\"", places[props].name));
        if let Some(slot) = slot {
            return format!("<slot name={}{props}/>", attribute(slot));
        }
        let known = Vec::from_iter(slots.keys().flatten().chain(&["_"]).map(|name| quoted(name))).join(", ");
        let others = format!("Object.keys($slots).filter(name => ![{known}].includes(name)).sort()");
        format!("<stand-in-slot v-for=\"name in {others}\" :key=\"name\" :of=\"name\"><slot :name=\"name\"{props}/></stand-in-slot>")
    });
    Component {
        template: format!(
            "<{STAND_IN} of={} v-bind=\"$standIn($attrs)\">{}</{STAND_IN}>",
            attribute(name),
            String::from_iter(outlets)
        ),
        inherit_attrs: Some(false),
        ..Component::default()
    }
}

fn attribute(text: &str) -> String {
    format!("\"{}\"", escape_html(text))
}

/// A JavaScript string for use inside an attribute.
fn quoted(text: &str) -> String {
    format!("'{}'", escape_html(&text.replace('\\', "\\\\").replace('\'', "\\'")))
}
