//! Finds out how a template uses its state, by following values through its program without running it.

mod calls;
mod comparisons;
mod flow;
mod functions;
mod members;
mod scopes;
mod vnodes;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use blocktree_compiler::limits::with_stack;
use blocktree_runtime::js::is_host_global;
use blocktree_runtime::program::{
    Change, Expr, ExprKind, FunctionCode, Helper, LogicalOperator, Pattern, Program, UnaryOperator,
};
use blocktree_runtime::{Bump, Location};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use self::flow::{
    Flow, Followed, Source, either, list_of, literal, own_truth, places_of, single_place,
};
use self::scopes::{Given, Scope};
use super::condition::{Condition, Guard, Test};
use super::place::{PlaceId, Places, STATE, Sample, Uses, number};
use super::regions::{Region, RegionKind};
use crate::scenario::IN_SCRIPT;

/// After this many expressions, no further function or child is entered.
const FUEL: usize = 200_000;

/// A component that is not invented.
pub(super) struct Compiled<'p> {
    pub name: &'p str,
    pub props: Vec<&'p str>,
    pub program: Program<'p>,
}

impl Compiled<'_> {
    fn has_prop(&self, name: &str) -> bool {
        self.props.contains(&name)
    }
}

/// All that a template does with its surroundings.
pub(super) struct Usage<'p> {
    pub places: Places<'p>,
    /// The first always holds, and a parent comes before its children.
    pub guards: Vec<Guard>,
    /// The guards of the branches of each `v-if` that has at least three.
    pub chains: Vec<Vec<usize>>,
    /// The first is the whole template.
    pub regions: Vec<Region>,
    pub components: BTreeMap<Callee, Interface<'p>>,
    /// The names that it reads from `$props`.
    pub props: BTreeSet<&'p str>,
    /// What has to hold for a search to find the item that the template counts on.
    pub requirements: Vec<Condition>,
    pub has_teleport: bool,
    /// Whether it reads `$parent`.
    pub needs_parent: bool,
    /// For the offset of each vnode of the subject, whether its key is invented, or the presence of a Teleport.
    pub assumed: FxHashMap<u32, bool>,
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

struct Walker<'p> {
    usage: Usage<'p>,
    arena: &'p Bump,
    members: Vec<Rc<Compiled<'p>>>,
    /// The member that is under check in an app that runs by itself.
    subject: Option<usize>,
    scopes: Vec<Scope<'p>>,
    /// By the scope of the parent and the address of the tag.
    scope_at: FxHashMap<(usize, usize), usize>,
    scope: usize,
    guard: usize,
    region: usize,
    /// Where each open frame starts among the `slots`.
    frames: Vec<usize>,
    slots: Vec<Flow<'p>>,
    /// The closures and the children that are being followed.
    running: Vec<&'p FunctionCode<'p>>,
    fuel: usize,
    /// How many values that come from the state have been met.
    invented_count: usize,
    /// The props and the slots of the vnode that is being followed.
    given: Given<'p>,
    /// See [`Uses::FOLLOWED`].
    is_followed: bool,
    /// Whether the code lies in a slot of a component that has listeners.
    is_captured: bool,
    /// Whether the code lies in a function that is handed on, such as a listener.
    is_deferred: bool,
    /// When the last `find` or `filter` finds something.
    last_search: Option<Condition>,
}

pub(super) fn infer<'p>(
    arena: &'p Bump,
    members: Vec<Compiled<'p>>,
    subject: Option<usize>,
) -> Usage<'p> {
    let usage = Usage {
        places: Places::new(),
        guards: vec![Guard::new(None, Condition::Unknown, None)],
        chains: Vec::new(),
        regions: vec![Region {
            location: Location::NOWHERE,
            kind: RegionKind::Other,
            parent: None,
            end: 1,
        }],
        components: BTreeMap::new(),
        props: BTreeSet::new(),
        requirements: Vec::new(),
        has_teleport: false,
        needs_parent: false,
        assumed: FxHashMap::default(),
    };
    let mut walker = Walker {
        usage,
        arena,
        members: members.into_iter().map(Rc::new).collect(),
        subject,
        scopes: vec![Scope::default()],
        scope_at: FxHashMap::default(),
        scope: 0,
        guard: 0,
        region: 0,
        frames: Vec::new(),
        slots: Vec::new(),
        running: Vec::new(),
        fuel: FUEL,
        invented_count: 0,
        given: Given::default(),
        is_followed: false,
        is_captured: false,
        is_deferred: false,
        last_search: None,
    };
    if subject.is_some() {
        // A variable is read before the code is met that assigns to it.
        walker.component();
        walker.usage.guards.truncate(1);
        walker.usage.chains.clear();
        walker.fuel = FUEL;
    }
    walker.component();
    walker.usage.places.add_details();
    walker.usage
}

/// The kind of region that `expr` makes, if it makes vnodes.
fn region_kind(expr: &Expr<'_>) -> Option<RegionKind> {
    Some(match expr.kind {
        ExprKind::VNode(call) => match call.tag.kind {
            ExprKind::String(_) => RegionKind::Element,
            ExprKind::Symbol(_) => RegionKind::Other,
            _ => RegionKind::Component,
        },
        ExprKind::Helper { helper: Helper::CreateTextVNode, .. } => RegionKind::Other,
        ExprKind::Helper {
            helper: Helper::RenderList | Helper::RenderSlot | Helper::WithDirectives,
            ..
        }
        | ExprKind::Memo(_)
        | ExprKind::Once { .. } => RegionKind::Structure,
        ExprKind::Conditional { consequent, .. } => {
            with_stack(|| region_kind(consequent)).and(Some(RegionKind::Structure))?
        }
        _ => return None,
    })
}

impl<'p> Walker<'p> {
    fn member_here(&self) -> Rc<Compiled<'p>> {
        self.members[self.scopes[self.scope].member].clone()
    }

    fn name_at(&self, index: u32) -> &'p str {
        self.members[self.scopes[self.scope].member].program.names[index as usize]
    }

    fn has_scripts(&self) -> bool {
        self.subject.is_some()
    }

    fn flow(&mut self, expr: &'p Expr<'p>) -> Flow<'p> {
        self.follow(expr).flow
    }

    /// Follows a value that is then used in the given way.
    fn used(&mut self, expr: &'p Expr<'p>, uses: Uses) -> Flow<'p> {
        let flow = self.flow(expr);
        self.note(&flow, uses);
        flow
    }

    /// Follows a value whose member is read. If a search gives it, that has to succeed.
    fn receiver(&mut self, expr: &'p Expr<'p>, may_fail: bool) -> Flow<'p> {
        self.last_search = None;
        let flow = self.flow(expr);
        self.usage.requirements.extend(self.last_search.take().filter(|_| !may_fail));
        flow
    }

    fn note(&mut self, flow: &Flow<'p>, uses: Uses) {
        self.fuel = self.fuel.saturating_sub(1);
        for source in flow {
            match source {
                Source::Place(place) => self.usage.places[*place].uses |= uses,
                // What a script builds can hold the same parts any number of times.
                _ if self.fuel == 0 && self.member_here().program.setup.is_some() => {}
                Source::Closure(closure)
                    if closure.is_in_script && uses.intersects(Uses::FUNCTION | Uses::SHOWN) =>
                {
                    self.call_later(&vec![source.clone()], &[]);
                }
                Source::RowIndex(Some(list)) if uses.contains(Uses::TEXT) => {
                    self.usage.places[*list].uses |= Uses::DICTIONARY
                }
                Source::List(items) => {
                    self.note(items, uses & (Uses::STYLE | Uses::SHOWN | Uses::FUNCTION))
                }
                Source::Record(fields) if uses.contains(Uses::TAG) => {
                    fields.iter().for_each(|(_, render)| self.note(render, Uses::FUNCTION));
                }
                Source::Record(fields) if uses.intersects(Uses::STYLE | Uses::SHOWN) => {
                    let joined =
                        if uses.contains(Uses::STYLE) { Uses::JOINED } else { Uses::empty() };
                    fields.iter().for_each(|(_, field)| self.note(field, Uses::SHOWN | joined));
                }
                _ => {}
            }
        }
    }

    /// Notes that a place is read under the current guard.
    fn read(&mut self, place: Option<PlaceId>) -> Option<Source<'p>> {
        self.usage.guards[self.guard].reads.extend(place);
        if let Some(regions) = place.map(|it| &mut self.usage.places[it].regions)
            && regions.last() != Some(&self.region)
        {
            regions.push(self.region);
        }
        if let Some(place) = place.filter(|_| self.is_captured) {
            self.usage.places[place].uses |= Uses::CAPTURED;
        }
        if let Some(place) = place.filter(|_| self.is_followed) {
            self.usage.places[place].uses |= Uses::FOLLOWED;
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
        let is_in_child = self.scopes[self.scope].member > 0;
        self.usage
            .guards
            .push(Guard { is_in_child, ..Guard::new(Some(self.guard), condition, list) });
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
        let before = self.invented_count;
        self.fuel = self.fuel.saturating_sub(1);
        let mut followed = match region_kind(expr) {
            Some(kind) => self.in_region(expr, kind),
            None => self.follow_kind(expr),
        };
        let is_invented =
            |it: &Source| matches!(it, Source::Place(_) | Source::Length(_) | Source::Derived);
        if followed.flow.iter().any(is_invented) {
            self.invented_count += 1;
        } else if self.has_scripts()
            && self.invented_count > before
            && matches!(followed.flow[..], [] | [Source::Sample(Sample::Joined(_))])
        {
            followed.flow.push(Source::Derived);
        }
        followed
    }

    fn in_region(&mut self, expr: &'p Expr<'p>, kind: RegionKind) -> Followed<'p> {
        let (at, guard) = (self.usage.regions.len(), &mut self.usage.guards[self.guard]);
        let site = if let ExprKind::VNode(call) = expr.kind { Some(&call.site) } else { None };
        guard.has_vnodes = true;
        guard.has_own_key |= site.is_none_or(|site| site.has_own_key);
        let (location, parent) =
            (site.map_or(expr.location, |it| it.location), std::mem::replace(&mut self.region, at));
        self.usage.regions.push(Region { location, kind, parent: Some(parent), end: at });
        let followed = self.follow_kind(expr);
        (self.region, self.usage.regions[at].end) = (parent, self.usage.regions.len());
        followed
    }

    fn follow_kind(&mut self, expr: &'p Expr<'p>) -> Followed<'p> {
        with_stack(|| match expr.kind {
            ExprKind::Context(name) if let Some(own) = self.own_name(self.name_at(name)) => own,
            ExprKind::Logical { operator, left, right } => self.logical(operator, left, right),
            ExprKind::Unary { operator: UnaryOperator::LogicalNot, argument } => {
                self.tested(argument).1.not().into()
            }
            ExprKind::Binary { operator, left, right } => self.binary(operator, left, right),
            ExprKind::Call { callee, arguments, optional } => {
                self.call(callee, arguments, optional)
            }
            ExprKind::New { callee, arguments } => self.call(callee, arguments, false),
            ExprKind::Chain(inner) | ExprKind::Async(inner) | ExprKind::Await(inner) => {
                self.follow(inner)
            }
            _ => self.sources(expr).into(),
        })
    }

    fn sources(&mut self, expr: &'p Expr<'p>) -> Flow<'p> {
        match expr.kind {
            ExprKind::Undefined => return vec![Source::Sample(Sample::Undefined)],
            ExprKind::Null => return literal(Json::Null),
            ExprKind::Boolean(boolean) => return literal(boolean),
            ExprKind::Number(value) => return literal(number(value)),
            ExprKind::String(text) => return literal(text),
            ExprKind::Local(local) => return self.local(local).clone(),
            ExprKind::Context(name) => return self.context(self.name_at(name)),
            ExprKind::Declare { name, value } => self.declare(self.name_at(name), value),
            ExprKind::Global(name) if is_host_global(name) => {
                return vec![Source::Place(self.usage.places.key(name))];
            }
            ExprKind::This => return vec![Source::Place(STATE)],
            ExprKind::Member { object, name, optional, .. } => {
                let object = self.receiver(object, optional || name.text == "length");
                self.note(&object, if optional { Uses::OPTIONAL } else { Uses::empty() });
                return self.member(&object, name.text);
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
                    fields.iter().map(|(name, value)| (name, self.flow(value))).collect(),
                ))];
            }
            ExprKind::Conditional { .. } => return self.branches(expr, Self::flow),
            ExprKind::Unary { operator: UnaryOperator::Typeof, argument } => {
                return places_of(&self.flow(argument)).map(Source::TypeOf).collect();
            }
            ExprKind::Unary {
                operator: UnaryOperator::UnaryNegation,
                argument: Expr { kind: ExprKind::Number(value), .. },
            } => {
                return literal(number(-value));
            }
            ExprKind::Sequence(parts) => {
                return parts.iter().fold(Flow::new(), |_, part| self.flow(part));
            }
            ExprKind::Display(value) => {
                return self.helper(Helper::ToDisplayString, std::slice::from_ref(value));
            }
            ExprKind::Class(value) => {
                return self.helper(Helper::NormalizeClass, std::slice::from_ref(value));
            }
            ExprKind::Helper { helper, arguments, .. } => return self.helper(helper, arguments),
            ExprKind::Object(entries) => {
                let parts = entries.iter().map(|(key, value)| self.entry(key.as_ref(), value));
                let all = parts.fold(Flow::new(), either);
                return if expr.location.template & IN_SCRIPT == 0 { Flow::new() } else { all };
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
            // A name that a render only writes is no part of the state.
            ExprKind::Assign {
                target: Pattern::Reference(Expr { kind: ExprKind::Context(_), .. }),
                value,
            } if !self.is_deferred => return self.flow(value),
            ExprKind::Assign { target, value } => {
                let is_in_script = expr.location.template & IN_SCRIPT != 0;
                let value =
                    self.used(value, if is_in_script { Uses::empty() } else { Uses::SHOWN });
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
            ExprKind::Function(code) => {
                let is_in_script = expr.location.template & IN_SCRIPT != 0;
                if !is_in_script {
                    // The module's own function is the render function.
                    let outer = (self.is_deferred, self.is_followed);
                    self.is_deferred = self.frames.len() > 1;
                    self.is_followed &= !self.is_deferred;
                    self.function(code, &[]);
                    (self.is_deferred, self.is_followed) = outer;
                }
                return self.closure(code, is_in_script);
            }
            ExprKind::VNode(call) => self.vnode(call),
            ExprKind::Cached { value, .. } => drop(self.flow(value)),
            ExprKind::Once { value, .. } => {
                self.want();
                self.flow(value);
            }
            ExprKind::Memo(memo) => {
                self.used(&memo.values, Uses::SHOWN);
                self.want();
                self.following(|this| this.flow(&memo.value));
            }
            _ => {}
        }
        Flow::new()
    }

    /// An entry of an object literal with computed keys or spreads.
    fn entry(&mut self, key: Option<&'p Expr<'p>>, value: &'p Expr<'p>) -> Flow<'p> {
        let Some(key) = key else { return self.spread(value) };
        let [_, value] = [key, value].map(|part| self.used(part, Uses::SHOWN));
        let name = if let ExprKind::String(name) = key.kind { name } else { "" };
        vec![Source::Record(vec![(name, value)].into())]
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
        let (mut all, mut chain) = (Flow::new(), Vec::new());
        while let ExprKind::Conditional { test, consequent, alternate } = expr.kind {
            let (_, truth) = self.tested(test);
            chain.push(self.usage.guards.len());
            all = either(all, self.within(truth.clone(), |this| follow(this, consequent)));
            self.enter(truth.not());
            expr = alternate;
        }
        all = either(all, follow(self, expr));
        chain.push(std::mem::replace(&mut self.guard, outer));
        chain.retain(|&branch| self.usage.guards[branch].has_vnodes);
        self.usage.chains.extend((chain.len() > 2).then_some(chain));
        all
    }
}
