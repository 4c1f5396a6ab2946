//! Follows values through scripts, and from one real component to the next. A function or a child is followed anew at
//! each use, so that what it reads lies under the conditions of that use.

use std::rc::Rc;

use blocktree_compiler::shared::{camelize, to_handler_key};
use blocktree_runtime::PROPS_PREFIX;
use blocktree_runtime::program::{Expr, ExprKind, FunctionCode, VNodeCall};
use rustc_hash::{FxHashMap, FxHashSet};

use super::flow::{Closure, is_invented};
use super::{Flow, Followed, SlotName, Source, Walker, either, list_of, places_of};
use crate::invent::place::{Sample, Uses, add_sample};
use crate::scenario::IN_SCRIPT;

/// How deep functions and children are followed into each other.
const MAX_NESTING: usize = 24;

/// One use of a component.
#[derive(Default)]
pub(super) struct Scope<'p> {
    pub member: usize,
    /// What its parent passes, unless that parent is invented.
    pub given: Option<Given<'p>>,
    variables: FxHashMap<&'p str, Flow<'p>>,
    /// What each assignment gives a variable, by the address of its target.
    assigned: FxHashMap<&'p str, Vec<(usize, Flow<'p>)>>,
    /// The variables that may leave the page stale.
    suspects: FxHashSet<&'p str>,
}

#[derive(Default)]
pub(super) struct Given<'p> {
    /// An object that is spread has no name.
    pub props: Vec<(Option<&'p str>, Flow<'p>)>,
    pub slots: Vec<(SlotName<'p>, Flow<'p>)>,
}

impl<'p> Walker<'p> {
    /// Follows the script and the template of the current scope.
    pub(super) fn component(&mut self) {
        let program = self.member_here().program;
        let frames = std::mem::take(&mut self.frames);
        self.want();
        if let Some(setup) = program.setup {
            let outer = std::mem::replace(&mut self.is_deferred, true);
            self.function(setup.code, &[]);
            self.is_deferred = outer;
        }
        self.function(program.module, &[]);
        self.frames = frames;
    }

    /// Follows a real child.
    pub(super) fn child(&mut self, call: &'p VNodeCall<'p>, member: usize, given: Given<'p>) {
        let site = (self.scope, std::ptr::from_ref(call).addr());
        let scope = *self.scope_at.entry(site).or_insert_with(|| {
            self.scopes.push(Scope { member, ..Scope::default() });
            self.scopes.len() - 1
        });
        self.scopes[scope].given = Some(given);
        let code = self.members[member].program.module;
        self.nested(code, scope, Self::component);
    }

    fn nested<T: Default>(
        &mut self,
        code: &'p FunctionCode<'p>,
        scope: usize,
        follow: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let is_recursive = self.running.iter().any(|&running| std::ptr::eq(running, code));
        if is_recursive || self.running.len() == MAX_NESTING || self.fuel == 0 {
            return T::default();
        }
        self.running.push(code);
        let result = self.in_scope(scope, follow);
        self.running.pop();
        result
    }

    pub(super) fn in_scope<T>(&mut self, scope: usize, follow: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = follow(self);
        self.scope = outer;
        result
    }

    pub(super) fn closure(&self, code: &'p FunctionCode<'p>, is_in_script: bool) -> Flow<'p> {
        let (frames, scope) = (self.frames.clone(), self.scope);
        vec![Source::Closure(Rc::new(Closure { code, frames, scope, is_in_script }))]
    }

    /// Follows a call of each function in `callee` that is not invented.
    pub(super) fn call_own(&mut self, callee: &Flow<'p>, arguments: &[Flow<'p>]) -> Followed<'p> {
        callee.iter().fold(Followed::default(), |all, source| {
            let result = match source {
                Source::Closure(closure) => self.nested(closure.code, closure.scope, |this| {
                    let frames = std::mem::replace(&mut this.frames, closure.frames.clone());
                    let result = this.function(closure.code, arguments);
                    this.frames = frames;
                    result
                }),
                &Source::Emit(scope) => self.emit(scope, arguments),
                _ => return all,
            };
            Followed { flow: either(all.flow, result.flow), truth: all.truth.or(result.truth) }
        })
    }

    /// The same for functions that are called at some later time.
    pub(super) fn call_later(&mut self, callee: &Flow<'p>, arguments: &[Flow<'p>]) {
        let outer = (self.is_deferred, self.is_followed);
        (self.is_deferred, self.is_followed) = (true, false);
        self.call_own(callee, arguments);
        (self.is_deferred, self.is_followed) = outer;
    }

    fn emit(&mut self, scope: usize, arguments: &[Flow<'p>]) -> Followed<'p> {
        if let [event, payload @ ..] = arguments
            && let [Source::Sample(Sample::Literal(serde_json::Value::String(event)))] = &event[..]
        {
            let key = self.arena.alloc_str(&to_handler_key(&camelize(event)));
            let listeners = self.passed(scope, key);
            self.call_later(&listeners, payload);
        }
        Followed::default()
    }

    fn passed(&mut self, scope: usize, name: &'p str) -> Flow<'p> {
        let props = self.scopes[scope].given.iter().flat_map(|given| &given.props);
        let fitting = props.filter(|(own, _)| own.is_none_or(|own| camelize(own) == name));
        Vec::from_iter(fitting.cloned()).into_iter().fold(Flow::new(), |all, (own, flow)| {
            either(all, if own.is_some() { flow } else { self.member(&flow, name) })
        })
    }

    /// The value of a name that the script or a real parent decides.
    pub(super) fn own_name(&mut self, name: &'p str) -> Option<Followed<'p>> {
        let (scope, prop) = (&self.scopes[self.scope], name.trim_start_matches(PROPS_PREFIX));
        let flow = if let Some(first) = scope.variables.get(name) {
            let assigned = scope.assigned.get(name).into_iter().flatten();
            let flow = assigned.fold(first.clone(), |all, (_, flow)| either(all, flow.clone()));
            if scope.suspects.contains(name) && !self.is_deferred {
                self.want();
            }
            flow
        } else if scope.given.is_some() && self.member_here().has_prop(prop) {
            self.passed(self.scope, prop)
        } else if let (Some(given), "$slots") = (&scope.given, name) {
            let slots = given.slots.iter().map(|(name, slot)| (name.unwrap_or(""), slot.clone()));
            vec![Source::Record(Rc::new(slots.collect()))]
        } else if scope.given.is_some() && name == "$attrs" {
            Flow::new()
        } else {
            return None;
        };
        if let [Source::Computed(getter), ..] = &flow[..] {
            return Some(self.call_own(&getter.clone(), &[]));
        }
        places_of(&flow).for_each(|place| drop(self.read(Some(place))));
        Some(flow.into())
    }

    /// The real component that the script declares under `name`.
    pub(super) fn own_component(&self, name: &str) -> Option<Flow<'p>> {
        let flow = self.scopes[self.scope].variables.get(name)?;
        matches!(flow[..], [Source::Member(_)]).then(|| flow.clone())
    }

    pub(super) fn declare(&mut self, name: &'p str, value: &'p Expr<'p>) {
        let first_read = self.usage.guards[self.guard].reads.len();
        let flow = self.flow(value);
        // A prop's default is worked out once.
        for &place in self.usage.guards[self.guard].reads[first_read..]
            .iter()
            .filter(|_| name.starts_with(PROPS_PREFIX))
        {
            let key = self.usage.places.key_of(place);
            self.usage.places[key].is_fixed = true;
        }
        let may_go_stale = matches!(value.kind, ExprKind::Call { callee, .. }
            if matches!(self.name_of(callee), Some("$plain" | "$shallowRef")));
        let scope = &mut self.scopes[self.scope];
        scope.suspects.extend(may_go_stale.then_some(name));
        if !name.starts_with(PROPS_PREFIX) {
            scope.variables.insert(name, flow);
        }
    }

    /// Lets later reads of the variable that `target` lies in find `value` there.
    pub(super) fn assign(&mut self, target: &'p Expr<'p>, value: Flow<'p>) {
        let name = match target.kind {
            _ if value.is_empty() => return,
            ExprKind::Context(name) => self.name_at(name),
            ExprKind::Member { object: Expr { kind: ExprKind::This, .. }, name, .. } => name.text,
            ExprKind::Member { object, name, .. } => {
                return self.assign(object, vec![Source::Record(vec![(name.text, value)].into())]);
            }
            ExprKind::Index { object, .. } => return self.assign(object, list_of(value)),
            ExprKind::Local(local) => {
                let slot = self.local(local);
                return *slot = either(std::mem::take(slot), value);
            }
            _ => return,
        };
        let scope = &mut self.scopes[self.scope];
        let Some(first) = scope.variables.get(name) else { return };
        if let [Source::Computed(_), setter @ ..] = &first[..] {
            let setter = setter.to_vec();
            return self.call_later(&setter, &[value]);
        }
        // What is invented for a variable has the type of its first value.
        for place in places_of(&value) {
            match first.first() {
                Some(Source::Sample(Sample::Literal(first))) if first.is_number() => {
                    self.usage.places[place].uses |= Uses::NUMBER;
                }
                Some(Source::Sample(Sample::Literal(first))) if first.is_boolean() => {
                    add_sample(&mut self.usage.places[place].samples, Sample::Literal(true.into()));
                }
                Some(Source::List(_)) => self.usage.places[place].uses |= Uses::LIST,
                _ => {}
            }
        }
        if is_invented(&value) {
            let (all, address) =
                (scope.assigned.entry(name).or_default(), std::ptr::from_ref(target).addr());
            all.retain(|(own, _)| *own != address);
            all.push((address, value));
        }
    }

    fn name_of(&self, expr: &Expr<'p>) -> Option<&'p str> {
        if let ExprKind::Context(name) = expr.kind { Some(self.name_at(name)) } else { None }
    }

    /// Follows a call of one of the functions that `docs/scenarios.md` gives scripts.
    pub(super) fn script_call(
        &mut self,
        callee: &Expr<'p>,
        arguments: &'p [Expr<'p>],
    ) -> Option<Flow<'p>> {
        let name = self.name_of(callee).filter(|_| callee.location.template & IN_SCRIPT != 0)?;
        Some(match (name, arguments) {
            ("$ref" | "$templateRef" | "$plain" | "$shallowRef" | "$await", [value]) => {
                self.flow(value)
            }
            ("$await", []) => Flow::new(),
            ("$computed", [getter, setter @ ..]) => {
                let getter = vec![Source::Computed(self.flow(getter).into())];
                setter.iter().fold(getter, |all, setter| either(all, self.flow(setter)))
            }
            ("$watch" | "$watchEffect" | "$onMounted", [first, rest @ ..]) => {
                let first = self.flow(first);
                let value = self.call_own(&first, &[]).flow;
                let callback = rest.first().map(|callback| self.flow(callback)).unwrap_or_default();
                self.call_later(&callback, &[value.clone(), value]);
                Flow::new()
            }
            ("$later", [_, function, rest @ ..]) => {
                let (function, rest) = (self.flow(function), self.flows(rest));
                self.call_later(&function, &rest);
                Flow::new()
            }
            ("$copy", [Expr { kind: ExprKind::String(name), .. }, getter, ..]) => {
                self.scopes[self.scope].suspects.insert(name);
                let getter = self.flow(getter);
                self.following(|this| this.call_own(&getter, &[]));
                Flow::new()
            }
            ("$component", [Expr { kind: ExprKind::String(name), .. }]) => Flow::from_iter(
                self.members.iter().position(|it| it.name == *name).map(Source::Member),
            ),
            _ => return None,
        })
    }

    pub(super) fn is_in_subject(&self) -> bool {
        self.subject == Some(self.scopes[self.scope].member)
    }

    /// Asks for a state that shows the current guard, if that lies in the subject.
    pub(super) fn want(&mut self) {
        self.usage.guards[self.guard].is_wanted |= self.is_in_subject() && !self.is_deferred;
    }

    /// Follows code of which the subject may miss a change.
    pub(super) fn following<T>(&mut self, follow: impl FnOnce(&mut Self) -> T) -> T {
        let is_followed = self.is_followed || self.is_in_subject();
        let outer = std::mem::replace(&mut self.is_followed, is_followed);
        let result = follow(self);
        self.is_followed = outer;
        result
    }
}
