//! Finds out how a template uses its state, by following values through its program without running it.

mod calls;
mod comparisons;
mod functions;
mod vnodes;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use blocktree_compiler::limits::with_stack;
use blocktree_runtime::Bump;
use blocktree_runtime::program::{Change, Expr, ExprKind, LogicalOperator, Program, UnaryOperator};
use serde_json::Value as Json;

use super::condition::{Condition, Guard, Test};
use super::place::{GIVEN_ATTRS, GIVEN_SLOTS, PlaceId, Places, STATE, Sample, Uses};

/// A value is followed to at most this many sources.
const MAX_SOURCES: usize = 16;

/// All that a template does with its surroundings.
pub(super) struct Usage<'p> {
    pub places: Places<'p>,
    /// The first always holds, and a parent comes before its children.
    pub guards: Vec<Guard>,
    pub components: BTreeMap<Callee, Interface<'p>>,
    /// The names that it reads from `$props`.
    pub props: BTreeSet<&'p str>,
    pub teleport_targets: BTreeSet<String>,
    /// Whether it reads `$parent`.
    pub needs_parent: bool,
}

/// A component that the template uses.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Callee {
    Named(String),
    /// Whichever component this place holds.
    At(PlaceId),
}

/// What the template expects of a component.
#[derive(Default)]
pub(super) struct Interface<'p> {
    /// The slots that it passes, with the place of each slot's props if it reads them.
    pub slots: BTreeMap<SlotName<'p>, Option<PlaceId>>,
    /// The props by which it listens, such as `onClick`.
    pub listeners: BTreeSet<&'p str>,
}

/// `None` stands for every name that is computed.
pub(super) type SlotName<'p> = Option<&'p str>;

/// Where a value may come from.
#[derive(Clone)]
enum Source<'p> {
    Place(PlaceId),
    Length(PlaceId),
    /// What `indexOf` gives: below 0 unless the condition holds.
    Position(Condition),
    TypeOf(PlaceId),
    /// The position of a row in its loop.
    RowIndex,
    Sample(Sample),
    List(Rc<Flow<'p>>),
    Record(Rc<Vec<(&'p str, Flow<'p>)>>),
    Component(&'p str),
    Props,
}

/// All the sources of a value that are known.
type Flow<'p> = Vec<Source<'p>>;

/// A value, and when it is true if that says more than its sources do.
#[derive(Default)]
struct Followed<'p> {
    flow: Flow<'p>,
    truth: Option<Condition>,
}

impl<'p> From<Flow<'p>> for Followed<'p> {
    fn from(flow: Flow<'p>) -> Self {
        Self { flow, truth: None }
    }
}

impl From<Condition> for Followed<'_> {
    fn from(truth: Condition) -> Self {
        Self { flow: Flow::new(), truth: Some(truth) }
    }
}

struct Walker<'p> {
    usage: Usage<'p>,
    arena: &'p Bump,
    names: &'p [&'p str],
    guard: usize,
    frames: Vec<Vec<Flow<'p>>>,
    /// The listeners among the props that are being followed.
    listeners: Vec<&'p str>,
    /// Whether the code lies in a slot of a component that has listeners.
    is_captured: bool,
}

pub(super) fn infer<'p>(arena: &'p Bump, program: Program<'p>) -> Usage<'p> {
    let usage = Usage {
        places: Places::new(),
        guards: vec![Guard::new(None, Condition::Unknown, None)],
        components: BTreeMap::new(),
        props: BTreeSet::new(),
        teleport_targets: BTreeSet::new(),
        needs_parent: false,
    };
    let mut walker = Walker {
        usage,
        arena,
        names: program.names,
        guard: 0,
        frames: Vec::new(),
        listeners: Vec::new(),
        is_captured: false,
    };
    walker.function(program.module, &[]);
    walker.usage.places.add_details();
    walker.usage
}

fn literal<'p>(value: impl Into<Json>) -> Flow<'p> {
    vec![Source::Sample(Sample::Literal(value.into()))]
}

fn list_of(items: Flow<'_>) -> Flow<'_> {
    vec![Source::List(items.into())]
}

fn either<'p>(mut first: Flow<'p>, second: Flow<'p>) -> Flow<'p> {
    first.extend(second);
    first.truncate(MAX_SOURCES);
    first
}

fn places_of<'f>(flow: &'f Flow<'_>) -> impl Iterator<Item = PlaceId> + 'f {
    flow.iter()
        .filter_map(|source| if let Source::Place(place) = source { Some(*place) } else { None })
}

impl<'p> Walker<'p> {
    fn flow(&mut self, expr: &'p Expr<'p>) -> Flow<'p> {
        self.follow(expr).flow
    }

    /// Follows a value that is then used in the given way.
    fn used(&mut self, expr: &'p Expr<'p>, uses: Uses) -> Flow<'p> {
        let flow = self.flow(expr);
        self.note(&flow, uses);
        flow
    }

    fn note(&mut self, flow: &Flow<'p>, uses: Uses) {
        for source in flow {
            match source {
                Source::Place(place) => self.usage.places[*place].uses |= uses,
                Source::List(items) => {
                    self.note(items, uses & (Uses::STYLE | Uses::SHOWN | Uses::FUNCTION))
                }
                Source::Record(fields) if uses.intersects(Uses::STYLE | Uses::SHOWN) => {
                    fields.iter().for_each(|(_, field)| self.note(field, Uses::SHOWN));
                }
                _ => {}
            }
        }
    }

    /// Notes that a place is read under the current guard.
    fn read(&mut self, place: Option<PlaceId>) -> Option<Source<'p>> {
        self.usage.guards[self.guard].reads.extend(place);
        if let Some(place) = place.filter(|_| self.is_captured) {
            self.usage.places[place].uses |= Uses::CAPTURED;
        }
        place.map(Source::Place)
    }

    /// Follows code that runs only if `condition` holds.
    fn within<T>(&mut self, condition: Condition, follow: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enter(condition);
        let result = follow(self);
        self.guard = outer;
        result
    }

    fn enter(&mut self, condition: Condition) -> usize {
        let list = self.usage.guards[self.guard].list;
        self.usage.guards.push(Guard::new(Some(self.guard), condition, list));
        std::mem::replace(&mut self.guard, self.usage.guards.len() - 1)
    }

    /// Follows a value whose truth is tested.
    fn tested(&mut self, expr: &'p Expr<'p>) -> (Flow<'p>, Condition) {
        let followed = self.follow(expr);
        self.truth_of(followed)
    }

    fn truth_of(&mut self, Followed { flow, truth }: Followed<'p>) -> (Flow<'p>, Condition) {
        self.note(&flow, Uses::TESTED);
        let truth = truth.unwrap_or_else(|| own_truth(&flow));
        (flow, truth)
    }

    fn follow(&mut self, expr: &'p Expr<'p>) -> Followed<'p> {
        with_stack(|| match expr.kind {
            ExprKind::Logical { operator, left, right } => self.logical(operator, left, right),
            ExprKind::Unary { operator: UnaryOperator::LogicalNot, argument } => {
                self.tested(argument).1.not().into()
            }
            ExprKind::Binary { operator, left, right } => self.binary(operator, left, right),
            ExprKind::Call { callee, arguments, optional } => {
                self.call(callee, arguments, optional)
            }
            ExprKind::New { callee, arguments } => self.call(callee, arguments, false),
            ExprKind::Chain(inner) | ExprKind::Await(inner) => self.follow(inner),
            _ => self.sources(expr).into(),
        })
    }

    fn sources(&mut self, expr: &'p Expr<'p>) -> Flow<'p> {
        match expr.kind {
            ExprKind::Undefined => return vec![Source::Sample(Sample::Undefined)],
            ExprKind::Null => return literal(Json::Null),
            ExprKind::Boolean(boolean) => return literal(boolean),
            ExprKind::Number(number) => return literal(super::values::number(number)),
            ExprKind::String(text) => return literal(text),
            ExprKind::Local(local) => {
                return self.frames[self.frames.len() - 1 - local.depth as usize]
                    [local.slot as usize]
                    .clone();
            }
            ExprKind::Context(name) => return self.context(self.names[name as usize]),
            ExprKind::Global(name @ ("Date" | "Intl")) => {
                return vec![Source::Place(self.usage.places.key(name))];
            }
            ExprKind::This => return vec![Source::Place(STATE)],
            ExprKind::Member { object, name, optional } => {
                let object =
                    self.used(object, if optional { Uses::OPTIONAL } else { Uses::empty() });
                return self.member(&object, name);
            }
            ExprKind::Index { object, index, optional } => {
                let object =
                    self.used(object, if optional { Uses::OPTIONAL } else { Uses::empty() });
                let key = self.used(index, Uses::SHOWN);
                return self.lookup(&object, &key);
            }
            ExprKind::Array(items) => {
                return list_of(
                    items.iter().fold(Flow::new(), |all, item| either(all, self.flow(item))),
                );
            }
            ExprKind::Spread(list) => {
                let list = self.used(list, Uses::LIST);
                return self.items(&list);
            }
            ExprKind::Record(fields) => {
                return vec![Source::Record(Rc::new(
                    fields.iter().map(|(name, value)| (*name, self.flow(value))).collect(),
                ))];
            }
            ExprKind::Conditional { .. } => return self.branches(expr, Self::flow),
            ExprKind::Unary { operator: UnaryOperator::Typeof, argument } => {
                return places_of(&self.flow(argument)).map(Source::TypeOf).collect();
            }
            ExprKind::Unary {
                operator: UnaryOperator::UnaryNegation,
                argument: Expr { kind: ExprKind::Number(number), .. },
            } => {
                return literal(super::values::number(-number));
            }
            ExprKind::Sequence(parts) => {
                return parts.iter().fold(Flow::new(), |_, part| self.flow(part));
            }
            ExprKind::Helper { helper, arguments, .. } => return self.helper(helper, arguments),
            ExprKind::Object(entries) => {
                entries.iter().for_each(|(key, value)| self.entry(key.as_ref(), value))
            }
            ExprKind::Template(parts) | ExprKind::Concat(parts) => {
                let parts = Vec::from_iter(
                    parts.iter().map(|part| self.used(part, Uses::JOINED | Uses::SHOWN)),
                );
                return self.joined(&parts);
            }
            ExprKind::Unary { operator: UnaryOperator::Void | UnaryOperator::Delete, argument } => {
                drop(self.flow(argument))
            }
            ExprKind::Unary { argument, .. } => drop(self.used(argument, Uses::NUMBER)),
            ExprKind::Assign { target, value } => {
                let value = self.used(value, Uses::SHOWN);
                self.bind(target, &value);
            }
            ExprKind::Modify { target, change: Change::Step { .. } } => {
                drop(self.used(target, Uses::NUMBER))
            }
            ExprKind::Modify {
                target,
                change: Change::Binary(_, value) | Change::Logical(_, value),
            } => {
                [target, value].into_iter().for_each(|part| drop(self.used(part, Uses::SHOWN)));
            }
            ExprKind::Function(code) => drop(self.function(code, &[])),
            ExprKind::VNode(call) => self.vnode(call),
            ExprKind::Cached { value, .. } | ExprKind::Once { value, .. } => drop(self.flow(value)),
            ExprKind::Memo(memo) => {
                self.used(&memo.values, Uses::SHOWN);
                self.flow(&memo.value);
            }
            _ => {}
        }
        Flow::new()
    }

    /// An entry of an object literal with computed keys or spreads.
    fn entry(&mut self, key: Option<&'p Expr<'p>>, value: &'p Expr<'p>) {
        match key {
            Some(key) => {
                [key, value].into_iter().for_each(|part| drop(self.used(part, Uses::SHOWN)))
            }
            None => self.spread(value),
        }
    }

    fn context(&mut self, name: &'p str) -> Flow<'p> {
        let key = match name {
            "$slots" => GIVEN_SLOTS,
            "$attrs" => GIVEN_ATTRS,
            "$props" => return vec![Source::Props],
            "$parent" | "$root" => {
                self.usage.needs_parent = true;
                return vec![Source::Place(STATE)];
            }
            _ if blocktree_runtime::is_public_property(name) => return Flow::new(),
            _ => name,
        };
        let place = self.usage.places.key(key);
        self.usage.places[place].uses |= if key == name { Uses::empty() } else { Uses::OBJECT };
        self.read(Some(place)).into_iter().collect()
    }

    fn member(&mut self, object: &Flow<'p>, name: &'p str) -> Flow<'p> {
        object.iter().fold(Flow::new(), |all, source| {
            let found = match *source {
                Source::Place(STATE) => self.context(name),
                Source::Props => {
                    self.usage.props.insert(name);
                    self.context(name)
                }
                // A slot is a real function, so nothing in it is invented.
                Source::Place(place) if self.usage.places.is_slot(place) => Flow::new(),
                Source::Place(place) if name == "length" => {
                    self.usage.places[place].uses |= Uses::SEQUENCE;
                    vec![Source::Length(place)]
                }
                Source::Place(place) => {
                    let member = self.usage.places.member(place, name);
                    self.read(member).into_iter().collect()
                }
                Source::Record(ref fields) => fields
                    .iter()
                    .find(|field| field.0 == name)
                    .map(|field| field.1.clone())
                    .unwrap_or_default(),
                _ => Flow::new(),
            };
            either(all, found)
        })
    }

    /// `object[key]`.
    fn lookup(&mut self, object: &Flow<'p>, key: &Flow<'p>) -> Flow<'p> {
        for source in object {
            match source {
                Source::Place(container) if self.usage.places[*container].name == GIVEN_SLOTS => {
                    return self.any_slot(key);
                }
                Source::Place(container) => {
                    self.usage.places[*container].is_indexed = true;
                    places_of(key).for_each(|key| self.usage.places[key].indexes.push(*container));
                }
                Source::Record(fields) => {
                    fields.iter().for_each(|(name, _)| drop(self.equality(key, &literal(*name))))
                }
                Source::List(_) => self.note(key, Uses::NUMBER),
                _ => {}
            }
        }
        self.items(object)
    }

    fn items(&mut self, container: &Flow<'p>) -> Flow<'p> {
        container.iter().fold(Flow::new(), |all, source| match source {
            Source::Place(place)
                if *place != STATE && self.usage.places[*place].name != GIVEN_SLOTS =>
            {
                let item = self.usage.places.item(*place);
                either(all, self.read(item).into_iter().collect())
            }
            Source::List(items) => either(all, Flow::clone(items)),
            Source::Record(fields) => {
                fields.iter().fold(all, |all, (_, field)| either(all, field.clone()))
            }
            _ => all,
        })
    }

    fn logical(
        &mut self,
        operator: LogicalOperator,
        left: &'p Expr<'p>,
        right: &'p Expr<'p>,
    ) -> Followed<'p> {
        let (flow, decides) = if operator == LogicalOperator::Coalesce {
            let flow = self.used(left, Uses::OPTIONAL);
            let is_present = single_place(&flow)
                .map_or(Condition::Unknown, |place| Condition::Test(place, Test::Present));
            (flow, is_present)
        } else {
            let (flow, truth) = self.tested(left);
            (flow, if operator == LogicalOperator::And { truth.not() } else { truth })
        };
        let right = self.within(decides.clone().not(), |this| this.follow(right));
        let right_truth = right.truth.unwrap_or_else(|| own_truth(&right.flow));
        let truth = match operator {
            LogicalOperator::And => {
                return Followed { flow: right.flow, truth: Some(decides.not().and(right_truth)) };
            }
            LogicalOperator::Or => decides.or(right_truth),
            LogicalOperator::Coalesce => own_truth(&flow).or(decides.not().and(right_truth)),
        };
        Followed { flow: either(flow, right.flow), truth: Some(truth) }
    }

    /// Follows each branch of a chain of conditionals under its own guard.
    fn branches(
        &mut self,
        mut expr: &'p Expr<'p>,
        mut follow: impl FnMut(&mut Self, &'p Expr<'p>) -> Flow<'p>,
    ) -> Flow<'p> {
        let outer = self.guard;
        let mut all = Flow::new();
        while let ExprKind::Conditional { test, consequent, alternate } = expr.kind {
            let (_, truth) = self.tested(test);
            all = either(all, self.within(truth.clone(), |this| follow(this, consequent)));
            self.enter(truth.not());
            expr = alternate;
        }
        all = either(all, follow(self, expr));
        self.guard = outer;
        all
    }
}

fn single_place(flow: &Flow<'_>) -> Option<PlaceId> {
    places_of(flow).next().filter(|&place| place != STATE)
}

/// When a value is true, going by its first source.
fn own_truth(flow: &Flow<'_>) -> Condition {
    match flow.first() {
        Some(&Source::Place(place)) if place != STATE => Condition::Test(place, Test::Truthy),
        Some(&Source::Length(place)) => {
            Condition::Test(place, Test::Length(std::cmp::Ordering::Greater, 0.0))
        }
        _ => Condition::Unknown,
    }
}
