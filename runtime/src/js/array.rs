//! Arrays.

use std::cell::Cell;

use bumpalo::Bump;

use super::{List, Object, Value};
use crate::{Eval, Failure};

/// A JavaScript array.
pub struct Array<'a> {
    items: List<'a, Value<'a>>,
    traits: Cell<Option<&'a Traits<'a>>>,
}

/// What few arrays have. A change copies it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits<'a> {
    /// Whether it is part of a state, which rendering must not change.
    pub is_state: bool,
    /// Whether some of its `undefined`s may stand for holes, as in `Array(3)`.
    pub has_holes: bool,
    /// The `key` property that a conditional slot puts on its content.
    pub key: Option<&'a Value<'a>>,
    /// The `index`, `input` and `groups` of a regular expression's match.
    pub properties: Option<&'a Object<'a>>,
    pub proxy: Option<&'a crate::component::Proxy<'a>>,
}

impl<'a> Array<'a> {
    /// An array that takes over `items`.
    pub(crate) fn new(arena: &'a Bump, items: &'a [Cell<Value<'a>>]) -> &'a Self {
        arena.alloc_with(|| Self { items: List::from_cells(items), traits: Cell::new(None) })
    }

    /// An array that is part of a state.
    pub fn of_state(arena: &'a Bump, items: impl ExactSizeIterator<Item = Value<'a>>) -> &'a Self {
        let array = Self::new(arena, arena.alloc_slice_fill_iter(items.map(Cell::new)));
        array.change_traits(arena, |traits| traits.is_state = true);
        array
    }

    pub(crate) fn traits(&self) -> Traits<'a> {
        self.traits.get().copied().unwrap_or_default()
    }

    pub(crate) fn change_traits(&self, arena: &'a Bump, change: impl FnOnce(&mut Traits<'a>)) {
        let traits = arena.alloc(self.traits());
        change(traits);
        self.traits.set(Some(traits));
    }

    pub(crate) fn set_has_holes(&self, arena: &'a Bump, has_holes: bool) {
        if self.traits().has_holes != has_holes {
            self.change_traits(arena, |traits| traits.has_holes = has_holes);
        }
    }

    /// Refuses an array with holes, on behalf of an operation that treats them apart.
    pub(crate) fn dense(&self) -> Eval<&Self> {
        if self.traits().has_holes {
            Err(Failure::unsupported("the holes of an array"))
        } else {
            Ok(self)
        }
    }
}

impl<'a> std::ops::Deref for Array<'a> {
    type Target = List<'a, Value<'a>>;

    fn deref(&self) -> &Self::Target {
        self.traits.get().and_then(|traits| traits.proxy).inspect(|proxy| proxy.track());
        &self.items
    }
}
