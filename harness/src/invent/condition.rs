//! The conditions under which a part of a template is rendered, and states that meet them.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use blocktree_compiler::limits::with_stack;

use super::place::{PlaceId, Places, Sample};
use super::variants::{Choices, Variants};

/// How many tests the search for one guard's state may try.
const MAX_ATTEMPTS: usize = 2_000;

#[derive(Clone)]
pub(super) enum Condition {
    /// It cannot be steered. It may hold anyway.
    Unknown,
    Test(PlaceId, Test),
    Not(Rc<Condition>),
    And(Rc<[Condition; 2]>),
}

/// A question about the value at one place.
#[derive(Clone)]
pub(super) enum Test {
    Truthy,
    Present,
    Equals(Sample),
    Contains(Sample),
    Compare(Ordering, f64),
    Length(Ordering, f64),
    /// `typeof`, or `"array"`.
    Type(&'static str),
}

impl Condition {
    pub fn not(self) -> Self {
        if let Self::Not(inner) = self { Self::clone(&inner) } else { Self::Not(self.into()) }
    }

    pub fn and(self, other: Self) -> Self {
        Self::And([self, other].into())
    }

    /// Whether it depends on the state.
    pub fn is_steered(&self) -> bool {
        with_stack(|| match self {
            Self::Unknown => false,
            Self::Test(..) => true,
            Self::Not(inner) => inner.is_steered(),
            Self::And(both) => both.iter().any(Self::is_steered),
        })
    }

    pub fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }
}

/// A part of the template that is rendered when `condition` holds inside the parent guard.
pub(super) struct Guard {
    pub parent: Option<usize>,
    pub condition: Condition,
    /// The places that are read there.
    pub reads: Vec<PlaceId>,
    /// The list of the innermost loop around it.
    pub list: Option<PlaceId>,
    /// Whether it only repeats reads in another setting, so that they may all change in one step.
    pub is_repeat: bool,
    /// Whether it shows a part of an app that may go stale.
    pub is_wanted: bool,
    /// Whether it holds vnodes, and not just a value.
    pub has_vnodes: bool,
    /// Whether one of those has a key from the author, or is an outlet.
    pub has_own_key: bool,
    /// Whether it lies in a real child.
    pub is_in_child: bool,
}

impl Guard {
    pub fn new(parent: Option<usize>, condition: Condition, list: Option<PlaceId>) -> Self {
        Self {
            parent,
            condition,
            reads: Vec::new(),
            list,
            is_repeat: false,
            is_wanted: false,
            has_vnodes: false,
            has_own_key: false,
            is_in_child: false,
        }
    }
}

/// The variants that each constrained place may take.
pub(super) type Domains = BTreeMap<PlaceId, Choices>;

/// Narrows `outer`, which meets the `enclosing` conditions, so that `condition` holds too.
///
/// If that seems impossible, it stays as it is.
pub(super) fn narrow<'c>(
    outer: &Domains,
    enclosing: impl ExactSizeIterator<Item = &'c Condition>,
    condition: &'c Condition,
    places: &Places<'_>,
    variants: &Variants,
) -> Domains {
    let search = |goals, domains| Search { places, variants, attempts: 0 }.meet(goals, domains);
    // An enclosing condition may have been met in a way that rules this one out.
    let afresh = || {
        let all = (enclosing.len() < MAX_ATTEMPTS).then(|| enclosing.chain([condition]))?;
        search(all.map(|condition| (condition, true)).collect(), Domains::new())
    };
    search(vec![(condition, true)], outer.clone()).or_else(afresh).unwrap_or_else(|| outer.clone())
}

struct Search<'s, 'p> {
    places: &'s Places<'p>,
    variants: &'s Variants,
    attempts: usize,
}

impl Search<'_, '_> {
    fn meet(
        &mut self,
        mut goals: Vec<(&Condition, bool)>,
        mut domains: Domains,
    ) -> Option<Domains> {
        while let Some((condition, wanted)) = goals.pop() {
            self.attempts += 1;
            match condition {
                _ if self.attempts > MAX_ATTEMPTS => return None,
                Condition::Unknown => {}
                Condition::Not(inner) => goals.push((inner, !wanted)),
                Condition::And(both) if wanted => {
                    goals.extend([(&both[1], true), (&both[0], true)])
                }
                Condition::And(both) => {
                    // A side that can be steered goes first, since an unknown one only seems to be met.
                    let [first, second] = &**both;
                    let (first, second) =
                        if is_unknown(first) { (second, first) } else { (first, second) };
                    let with_first = [&goals[..], &[(first, false)]].concat();
                    if let found @ Some(_) = with_stack(|| self.meet(with_first, domains.clone())) {
                        return found;
                    }
                    goals.push((second, false));
                }
                Condition::Test(place, test) => {
                    self.restrict(&mut domains, *place, test, wanted)?;
                    for container in self.places.ancestors(*place) {
                        self.restrict(&mut domains, container, &Test::Truthy, true)?;
                    }
                }
            }
        }
        Some(domains)
    }

    fn restrict(
        &self,
        domains: &mut Domains,
        place: PlaceId,
        test: &Test,
        wanted: bool,
    ) -> Option<()> {
        let passing = self.variants.passing(place, test);
        let choices = domains.entry(place).or_insert_with(|| self.variants.all(place));
        *choices &= if wanted { passing } else { !passing };
        (*choices != 0).then_some(())
    }
}

fn is_unknown(condition: &Condition) -> bool {
    match condition {
        Condition::Not(inner) => matches!(**inner, Condition::Unknown),
        other => matches!(other, Condition::Unknown),
    }
}
