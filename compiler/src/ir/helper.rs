//! The functions and components that generated code imports from Vue.

macro_rules! helpers {
    ($($variant:ident = $name:literal,)*) => {
        /// An export of `vue` or `vue/server-renderer`. Generated code calls it `_` plus its name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Helper {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Helper {
            /// Every helper.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that Vue exports it under.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// `_name(`
            pub(crate) const fn call_opening(self) -> &'static str {
                const OPENINGS: &[&str] = &[$(concat!("_", $name, "(")),*];
                OPENINGS[self as usize]
            }

            /// `name as _name`
            pub(crate) const fn import(self) -> &'static str {
                const IMPORTS: &[&str] = &[$(concat!($name, " as _", $name)),*];
                IMPORTS[self as usize]
            }
        }
    };
}

helpers! {
    Fragment = "Fragment",
    Teleport = "Teleport",
    Suspense = "Suspense",
    KeepAlive = "KeepAlive",
    BaseTransition = "BaseTransition",
    Transition = "Transition",
    TransitionGroup = "TransitionGroup",
    OpenBlock = "openBlock",
    CreateBlock = "createBlock",
    CreateElementBlock = "createElementBlock",
    CreateVNode = "createVNode",
    CreateElementVNode = "createElementVNode",
    CreateCommentVNode = "createCommentVNode",
    CreateTextVNode = "createTextVNode",
    CreateStaticVNode = "createStaticVNode",
    ResolveComponent = "resolveComponent",
    ResolveDynamicComponent = "resolveDynamicComponent",
    ResolveDirective = "resolveDirective",
    ResolveFilter = "resolveFilter",
    WithDirectives = "withDirectives",
    RenderList = "renderList",
    RenderSlot = "renderSlot",
    CreateSlots = "createSlots",
    ToDisplayString = "toDisplayString",
    MergeProps = "mergeProps",
    NormalizeClass = "normalizeClass",
    NormalizeStyle = "normalizeStyle",
    NormalizeProps = "normalizeProps",
    GuardReactiveProps = "guardReactiveProps",
    ToHandlers = "toHandlers",
    Camelize = "camelize",
    Capitalize = "capitalize",
    ToHandlerKey = "toHandlerKey",
    SetBlockTracking = "setBlockTracking",
    WithCtx = "withCtx",
    Unref = "unref",
    IsRef = "isRef",
    WithMemo = "withMemo",
    IsMemoSame = "isMemoSame",
    VModelRadio = "vModelRadio",
    VModelCheckbox = "vModelCheckbox",
    VModelText = "vModelText",
    VModelSelect = "vModelSelect",
    VModelDynamic = "vModelDynamic",
    WithModifiers = "withModifiers",
    WithKeys = "withKeys",
    VShow = "vShow",
    SsrInterpolate = "ssrInterpolate",
    SsrRenderVNode = "ssrRenderVNode",
    SsrRenderComponent = "ssrRenderComponent",
    SsrRenderSlot = "ssrRenderSlot",
    SsrRenderSlotInner = "ssrRenderSlotInner",
    SsrRenderClass = "ssrRenderClass",
    SsrRenderStyle = "ssrRenderStyle",
    SsrRenderAttrs = "ssrRenderAttrs",
    SsrRenderAttr = "ssrRenderAttr",
    SsrRenderDynamicAttr = "ssrRenderDynamicAttr",
    SsrRenderList = "ssrRenderList",
    SsrIncludeBooleanAttr = "ssrIncludeBooleanAttr",
    SsrLooseEqual = "ssrLooseEqual",
    SsrLooseContain = "ssrLooseContain",
    SsrRenderDynamicModel = "ssrRenderDynamicModel",
    SsrGetDynamicModelProps = "ssrGetDynamicModelProps",
    SsrRenderTeleport = "ssrRenderTeleport",
    SsrRenderSuspense = "ssrRenderSuspense",
    SsrGetDirectiveProps = "ssrGetDirectiveProps",
}

impl Helper {
    /// The helper that Vue exports as `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|helper| helper.name() == name)
    }

    /// Whether it comes from `vue/server-renderer`.
    pub const fn is_server(self) -> bool {
        self as u8 >= Self::SsrInterpolate as u8
    }

    /// The helper that creates a vnode. `any_type` asks for the one that also takes components.
    pub const fn creating(is_block: bool, any_type: bool) -> Self {
        match (is_block, any_type) {
            (true, true) => Self::CreateBlock,
            (true, false) => Self::CreateElementBlock,
            (false, true) => Self::CreateVNode,
            (false, false) => Self::CreateElementVNode,
        }
    }
}
