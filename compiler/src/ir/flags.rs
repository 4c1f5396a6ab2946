//! The hints that the compiler gives the renderer.

bitflags::bitflags! {
    /// What may differ between two renders of a vnode. The renderer looks at nothing else.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PatchFlags: u16 {
        /// The children are one string, which may change.
        const TEXT = 1;
        /// `class` may change.
        const CLASS = 1 << 1;
        /// `style` may change.
        const STYLE = 1 << 2;
        /// The props named in `dynamic_props` may change.
        const PROPS = 1 << 3;
        /// The set of props itself may change. Excludes `CLASS`, `STYLE` and `PROPS`.
        const FULL_PROPS = 1 << 4;
        /// Hydration has to set a listener or a DOM property. Alone, it does not join a block.
        const NEED_HYDRATION = 1 << 5;
        /// A fragment whose children keep their order.
        const STABLE_FRAGMENT = 1 << 6;
        /// A fragment whose children have keys.
        const KEYED_FRAGMENT = 1 << 7;
        /// A fragment whose children have no keys.
        const UNKEYED_FRAGMENT = 1 << 8;
        /// No prop changes, but a ref, a directive or a vnode hook needs the visit.
        const NEED_PATCH = 1 << 9;
        /// A component that has to render whenever its parent does.
        const DYNAMIC_SLOTS = 1 << 10;
        /// A fragment that exists only because of comments beside a single root.
        const DEV_ROOT_FRAGMENT = 1 << 11;
    }
}

/// The `patchFlag` argument of a vnode: a set of bits, or one of two states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PatchFlag {
    /// The bits. An empty set is not printed.
    Bits(PatchFlags),
    /// `-1`: the vnode is static and comes from the cache.
    Cached,
    /// `-2`: leave the optimised mode. Vue's compiler never sets it.
    Bail,
}

impl PatchFlag {
    /// No hint.
    pub const NONE: Self = Self::Bits(PatchFlags::empty());

    /// The bits, of which the two states have none.
    pub const fn bits(self) -> PatchFlags {
        match self {
            Self::Bits(bits) => bits,
            Self::Cached | Self::Bail => PatchFlags::empty(),
        }
    }

    /// The names of its bits, or that of its state.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let state = match self {
            Self::Bits(_) => None,
            Self::Cached => Some("CACHED"),
            Self::Bail => Some("BAIL"),
        };
        self.bits().iter_names().map(|(name, _)| name).chain(state)
    }

    /// The number that the JavaScript holds.
    pub const fn number(self) -> i32 {
        match self {
            Self::Bits(bits) => bits.bits() as i32,
            Self::Cached => -1,
            Self::Bail => -2,
        }
    }
}

impl From<PatchFlags> for PatchFlag {
    fn from(bits: PatchFlags) -> Self {
        Self::Bits(bits)
    }
}

/// The `_` property of a slots object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlotFlag {
    /// The slots read nothing from the parent's scope, so the child tracks all that they need.
    Stable = 1,
    /// The slots or their names depend on the parent's render.
    Dynamic = 2,
    /// The slots hold a `<slot>`, so they are as stable as the parent's own.
    Forwarded = 3,
}

impl SlotFlag {
    /// The name that development builds print beside the number.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Stable => "STABLE",
            Self::Dynamic => "DYNAMIC",
            Self::Forwarded => "FORWARDED",
        }
    }
}

/// How constant a value is. Each level allows all that the lower ones do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ConstantType {
    /// It may differ from render to render.
    #[default]
    NotConstant,
    /// It is fixed for one component instance, so it needs no patching.
    CanSkipPatch,
    /// It is fixed for the module, so it can be cached or hoisted.
    CanCache,
    /// It is known now, so it can be written into HTML.
    CanStringify,
}
