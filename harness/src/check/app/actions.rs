//! What can happen to a page next, and the step of a scenario that says so.

use blocktree_runtime::dom::{Dom, NodeKind, event_type};
use blocktree_runtime::{Location, NodeId};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use crate::invent::{STAND_IN, Start, payload_key};
use crate::lanes::CheckedPage;
use crate::scenario::{EVENT, State};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Action {
    /// An event of this type, on an element or a stand-in that is written at this place.
    Event { tag: Location, kind: String },
    /// Other code calls the callbacks with this label, which the component of this name has registered.
    Callback { label: String, owner: String },
    /// One of [`Start::changes`]. Nothing in the source shows that it happens.
    Change(usize),
}

/// An action with its details.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub action: Action,
    /// Which of the elements it happens to, or else the last. It also picks what a stand-in emits.
    pub row: usize,
    /// What is typed, if anything is.
    pub text: String,
}

/// An action that a page offers.
pub(super) struct Offer {
    pub action: Action,
    /// Each with its position among the page's elements.
    elements: Vec<(usize, NodeId)>,
    /// Whether it only leaves something in a control, which no code hears of.
    pub is_unheard: bool,
}

impl Offer {
    pub fn is_in_rows(&self) -> bool {
        self.elements.len() > 1
    }

    /// Whether it leaves a trace in the DOM, whatever its listeners do.
    pub fn enters(&self, page: &CheckedPage<'_>) -> bool {
        let Action::Event { kind, .. } = &self.action else { return false };
        entry(page.dom(), self.elements[0].1, kind, "").is_some()
    }
}

/// All that a user or other code can do to `page`, in the order of the document.
pub(super) fn offers(page: &CheckedPage<'_>) -> Vec<Offer> {
    let (dom, mut offers) = (page.dom(), Vec::<Offer>::new());
    let mut positions = FxHashMap::default();
    for (position, element) in dom.elements().enumerate() {
        let own_event = match dom.tag(element) {
            "details" => Some("toggle"),
            "select" => Some("change"),
            "input" if matches!(dom.attribute(element, "type"), Some("checkbox" | "radio")) => {
                Some("change")
            }
            "input" | "textarea" if dom.attribute(element, "value").is_none() => Some("input"),
            _ => None,
        };
        if (own_event.is_none() && !dom.may_have_listeners(element))
            || !is_within_reach(dom, element)
        {
            continue;
        }
        let listeners = dom.listeners(element).filter(|(key, _)| !key.contains(':'));
        let mut kinds = Vec::from_iter(dom.model_event(element).map(String::from));
        kinds.extend(listeners.map(|(key, _)| event_type(key)));
        let is_passive =
            |kind: &String| kind.starts_with("key") || matches!(&**kind, "focus" | "blur");
        let unheard = own_event.filter(|_| kinds.iter().all(is_passive));
        let Some(tag) =
            page.info(element).locations().nth(usize::from(dom.tag(element) == STAND_IN))
        else {
            continue;
        };
        for (kind, is_unheard) in unheard
            .map(|it| (it.into(), true))
            .into_iter()
            .chain(kinds.into_iter().map(|it| (it, false)))
        {
            let action = Action::Event { tag, kind };
            let at = *positions.entry(action.clone()).or_insert(offers.len());
            offers.extend((at == offers.len()).then(|| Offer {
                action,
                elements: Vec::new(),
                is_unheard,
            }));
            offers[at].elements.push((position, element));
        }
    }
    for callback in page.registry.callbacks() {
        let owner = callback.function.owner().map_or("", |it| it.definition().name());
        let action = Action::Callback { label: callback.label.into(), owner: owner.into() };
        if positions.insert(action.clone(), offers.len()).is_none() {
            offers.push(Offer { action, elements: Vec::new(), is_unheard: false });
        }
    }
    offers
}

fn is_within_reach(dom: &Dom<'_>, element: NodeId) -> bool {
    let is_off = |node| {
        let has = |name, part| dom.attribute(node, name).is_some_and(|value| value.contains(part));
        has("disabled", "")
            || has("readonly", "")
            || has("style", "display: none")
            || has("props", "disabled: true")
    };
    !dom.ancestry(element).any(is_off)
}

/// The property that a user sets before an event of this type, with its value.
fn entry(dom: &Dom<'_>, element: NodeId, kind: &str, text: &str) -> Option<Json> {
    let is_on = |name| dom.user_property(element, name).is_truthy();
    Some(match (dom.tag(element), dom.attribute(element, "type").unwrap_or("text"), kind) {
        ("details", _, "toggle") => json!({ "open": !is_on("open") }),
        ("select", _, "change" | "input") => {
            let count = dom.children(element).filter(|&child| dom.tag(child) == "option").count();
            let chosen = dom.user_property(element, "selectedIndex").as_number();
            json!({ "selectedIndex": chosen.map_or(0, |it| it as usize + 1).checked_rem(count)? })
        }
        ("input", "checkbox", "change" | "input") => json!({ "checked": !is_on("checked") }),
        ("input", "radio", "change" | "input") => json!({ "checked": true }),
        ("input", "number" | "range", "change" | "input") => {
            json!({ "value": (text.len() % 7 + 2).to_string() })
        }
        (
            "input" | "textarea",
            "text" | "search" | "email" | "url" | "tel" | "password",
            "change" | "input",
        ) => {
            json!({ "value": text })
        }
        _ => return None,
    })
}

/// A text that finds only some rows of the page, if it is searched for. `turn` picks one.
pub(super) fn search_text(page: &CheckedPage<'_>, turn: usize) -> Option<String> {
    let (dom, mut lists) = (page.dom(), Vec::<(Location, Vec<&str>)>::new());
    for element in dom.elements() {
        let Some(NodeKind::Text(text)) = dom.first_child(element).map(|it| dom.kind(it)) else {
            continue;
        };
        match lists.iter_mut().rev().take(16).find(|(own, _)| *own == page.location(element)) {
            Some((_, texts)) => texts.push(text),
            None => lists.push((page.location(element), vec![text])),
        }
    }
    let (_, texts) = lists.iter().find(|(_, texts)| texts.iter().any(|it| *it != texts[0]))?;
    let text = if turn.is_multiple_of(2) { texts[1] } else { texts[texts.len() - 1] }.trim();
    // Without its capital, it is found whether or not the search ignores case.
    Some(text.strip_prefix(char::is_uppercase).unwrap_or(text).into())
}

impl Step {
    /// What a scenario has for it, if `page` offers it.
    pub fn state(&self, page: &CheckedPage<'_>, offers: &[Offer], start: &Start) -> Option<State> {
        let (dom, mut state) = (page.dom(), State::new());
        let offer = offers.iter().find(|offer| offer.action == self.action);
        let event = match &self.action {
            &Action::Change(index) => {
                return Some(State::from_iter([start.changes[index].clone()]));
            }
            Action::Callback { label, .. } => offer.map(|_| json!({ "call": label }))?,
            Action::Event { kind, .. } => {
                let elements = &offer?.elements;
                let (position, element) = elements[self.row.min(elements.len() - 1)];
                let mut event = json!({ "type": kind, "element": position });
                if dom.tag(element) == STAND_IN {
                    let key = payload_key(dom.attribute(element, "of")?, kind);
                    let second =
                        start.payloads.iter().find(|(own, _)| *own == key && self.row == 1);
                    let payload =
                        second.map(|(_, value)| value).or(start.scenario.states[0].get(&key));
                    event["arguments"] = Json::from_iter(payload.map(|_| key.as_str()));
                    state.extend(payload.map(|payload| (key, payload.clone())));
                } else if let Some(entry) = entry(dom, element, kind, &self.text) {
                    event["set"] = entry;
                }
                event
            }
        };
        state.insert(EVENT.into(), event);
        Some(state)
    }
}
