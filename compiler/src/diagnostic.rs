//! Errors and warnings: one catalogue of codes, messages and hints.

use std::borrow::Cow;
use std::fmt;

use crate::limits::{Exceeded, MAX_DIAGNOSTICS};
use crate::{Compat, Options, Span};

/// Something that is wrong with a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Its kind.
    pub code: Code,
    /// Whether the output can be trusted.
    pub severity: Severity,
    /// What is wrong.
    pub message: Cow<'static, str>,
    /// What to do about it.
    pub hint: Option<&'static str>,
    /// Where. It starts where Vue's own error does.
    pub span: Span,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Vue would refuse the template. The output is only a best effort.
    Error,
    /// The output is right.
    Warning,
}

impl Diagnostic {
    /// A diagnostic with the usual words for `code`.
    #[cold]
    pub fn new(code: Code, span: Span) -> Self {
        let (_, severity, message, hint) = code.entry();
        Self { code, severity, message: message.into(), hint, span }
    }

    /// The same, with `detail` after a colon.
    #[must_use]
    pub fn with_detail(self, detail: impl fmt::Display) -> Self {
        Self { message: format!("{}: {detail}", self.message).into(), ..self }
    }

    /// The same, in a file whose template begins at `offset`.
    #[must_use]
    pub fn shifted(self, offset: u32) -> Self {
        Self { span: self.span.shifted(offset), ..self }
    }

    /// Whether it is an error.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub(crate) fn exceeded(limit: Exceeded, span: Span) -> Self {
        Self::new(Code::LimitExceeded, span).with_detail(limit)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// The diagnostics of one compile, which end with the first limit that is exceeded.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    #[cold]
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.is_past_limit() {
            return;
        }
        let room = Exceeded::check(self.0.len() + 1, MAX_DIAGNOSTICS, "errors and warnings");
        match room {
            Ok(()) => self.0.push(diagnostic),
            Err(limit) if diagnostic.is_error() => {
                self.0.push(Diagnostic::exceeded(limit, diagnostic.span));
            }
            Err(_) => {}
        }
    }

    #[cold]
    pub fn report(&mut self, code: Code, span: Span) {
        self.push(Diagnostic::new(code, span));
    }

    /// Tells whether a Vue 2 behaviour is kept, and warns of it in development.
    pub fn uses_compat(&mut self, options: &Options, behavior: Compat, span: Span) -> bool {
        const WARNINGS: [Code; 8] = [
            Code::CompatIsOnElement,
            Code::CompatVBindSync,
            Code::CompatVBindObjectOrder,
            Code::CompatVOnNative,
            Code::CompatVIfVForPrecedence,
            Code::CompatNativeTemplate,
            Code::CompatInlineTemplate,
            Code::CompatFilters,
        ];
        if options.keeps(behavior) && options.development {
            self.report(WARNINGS[behavior.bits().trailing_zeros() as usize], span);
        }
        options.keeps(behavior)
    }

    pub fn is_past_limit(&self) -> bool {
        is_past_limit(&self.0)
    }
}

pub(crate) fn is_past_limit(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.last().is_some_and(|last| last.code == Code::LimitExceeded)
}

macro_rules! catalogue {
    ($($severity:ident $variant:ident $name:literal: $message:literal $(, $hint:literal)?;)*) => {
        /// The kind of a [`Diagnostic`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Code {
            /// Its name, which is Vue's wherever Vue has one.
            pub fn name(self) -> &'static str {
                self.entry().0
            }

            fn entry(self) -> (&'static str, Severity, &'static str, Option<&'static str>) {
                match self {
                    $(Self::$variant => ($name, Severity::$severity, $message, None$(.or(Some($hint)))?),)*
                }
            }
        }
    };
}

catalogue! {
    Error CdataInHtmlContent "CDATA_IN_HTML_CONTENT":
        "a CDATA section can only stand inside SVG or MathML";
    Error DuplicateAttribute "DUPLICATE_ATTRIBUTE": "this attribute is given twice";
    Error EofBeforeTagName "EOF_BEFORE_TAG_NAME":
        "the template ends where a tag name should begin", "write `&lt;` to show a `<`";
    Error EofInCdata "EOF_IN_CDATA": "the template ends inside a CDATA section", "close it with `]]>`";
    Error EofInComment "EOF_IN_COMMENT": "the template ends inside a comment", "close it with `-->`";
    Error EofInTag "EOF_IN_TAG": "the template ends inside a tag", "look for a missing `>` or quote";
    Error MissingAttributeValue "MISSING_ATTRIBUTE_VALUE": "no value follows the `=`";
    Error MissingEndTagName "MISSING_END_TAG_NAME": "this end tag has no name";
    Error UnexpectedCharacterInAttributeName "UNEXPECTED_CHARACTER_IN_ATTRIBUTE_NAME":
        "a quote or `<` cannot be part of an attribute name", "look for a missing `=` or `>` before it";
    Error UnexpectedCharacterInUnquotedAttributeValue "UNEXPECTED_CHARACTER_IN_UNQUOTED_ATTRIBUTE_VALUE":
        "this character cannot be part of a value without quotes", "put the value in quotes";
    Error UnexpectedEqualsSignBeforeAttributeName "UNEXPECTED_EQUALS_SIGN_BEFORE_ATTRIBUTE_NAME":
        "this `=` has no attribute name before it";
    Error UnexpectedQuestionMarkInsteadOfTagName "UNEXPECTED_QUESTION_MARK_INSTEAD_OF_TAG_NAME":
        "`<?` can only stand inside SVG or MathML";
    Error UnexpectedSolidusInTag "UNEXPECTED_SOLIDUS_IN_TAG": "a `/` in a tag has to be followed by `>`";
    Error InvalidEndTag "X_INVALID_END_TAG": "this end tag closes no open element";
    Error MissingEndTag "X_MISSING_END_TAG":
        "this element is never closed", "add its end tag, or end this tag with `/>`";
    Error MissingInterpolationEnd "X_MISSING_INTERPOLATION_END": "this interpolation is never closed";
    Error MissingDirectiveName "X_MISSING_DIRECTIVE_NAME": "no directive name follows `v-`";
    Error MissingDynamicDirectiveArgumentEnd "X_MISSING_DYNAMIC_DIRECTIVE_ARGUMENT_END":
        "the `[` of this dynamic argument is never closed",
        "an argument cannot hold a space, `/`, `=` or `>`: move it to a computed value";
    Error VIfNoExpression "X_V_IF_NO_EXPRESSION": "this branch has no condition";
    Error VIfSameKey "X_V_IF_SAME_KEY":
        "another branch of this `v-if` has the same key", "remove the keys: Vue gives each branch its own";
    Error VElseNoAdjacentIf "X_V_ELSE_NO_ADJACENT_IF":
        "this branch does not directly follow a `v-if` or `v-else-if`";
    Error VForNoExpression "X_V_FOR_NO_EXPRESSION":
        "`v-for` has nothing to loop over", "write `v-for=\"item in items\"`";
    Error VForMalformedExpression "X_V_FOR_MALFORMED_EXPRESSION":
        "`v-for` needs an alias, then `in` or `of`, then a source", "write `v-for=\"item in items\"`";
    Error VForTemplateKeyPlacement "X_V_FOR_TEMPLATE_KEY_PLACEMENT":
        "this key is on a child of `<template v-for>`", "move it to the `<template>`";
    Error VBindNoExpression "X_V_BIND_NO_EXPRESSION": "`v-bind` has no value";
    Error VOnNoExpression "X_V_ON_NO_EXPRESSION": "`v-on` has no listener";
    Error VSlotUnexpectedDirectiveOnSlotOutlet "X_V_SLOT_UNEXPECTED_DIRECTIVE_ON_SLOT_OUTLET":
        "`<slot>` renders no element that this directive could act on", "put it on an element around the slot";
    Error VSlotMixedSlotUsage "X_V_SLOT_MIXED_SLOT_USAGE":
        "the component around this slot has a `v-slot` of its own", "give every slot its own `<template>`";
    Error VSlotDuplicateSlotNames "X_V_SLOT_DUPLICATE_SLOT_NAMES": "a slot with this name is already given";
    Error VSlotExtraneousDefaultSlotChildren "X_V_SLOT_EXTRANEOUS_DEFAULT_SLOT_CHILDREN":
        "this content belongs to no slot, because the default slot has a `<template>`",
        "move it into that `<template>`";
    Error VSlotMisplaced "X_V_SLOT_MISPLACED":
        "`v-slot` belongs on a component, or on a `<template>` directly inside one";
    Error VModelNoExpression "X_V_MODEL_NO_EXPRESSION": "`v-model` has nothing to bind";
    Error VModelMalformedExpression "X_V_MODEL_MALFORMED_EXPRESSION":
        "`v-model` needs a name or a property that it can assign to";
    Error VModelOnScopeVariable "X_V_MODEL_ON_SCOPE_VARIABLE":
        "`v-model` cannot assign to a loop alias or a slot prop", "bind the place it comes from, such as `items[index]`";
    Error VModelOnProps "X_V_MODEL_ON_PROPS":
        "`v-model` cannot assign to a prop", "use `defineModel()`, or bind the value and emit an update";
    Error VModelOnConst "X_V_MODEL_ON_CONST": "`v-model` cannot assign to a constant", "make it a `ref`";
    Error InvalidExpression "X_INVALID_EXPRESSION": "this is not valid JavaScript";
    Error KeepAliveInvalidChildren "X_KEEP_ALIVE_INVALID_CHILDREN": "`<KeepAlive>` can only have one child";
    Error CacheHandlerNotSupported "X_CACHE_HANDLER_NOT_SUPPORTED":
        "handlers can only be cached when identifiers are prefixed";
    Error ScopeIdNotSupported "X_SCOPE_ID_NOT_SUPPORTED": "a scope id needs module mode";
    Error VnodeHooks "X_VNODE_HOOKS": "`@vnode-*` hooks no longer exist", "write `@vue:mounted` for `@vnode-mounted`";
    Error VBindInvalidSameNameArgument "X_V_BIND_INVALID_SAME_NAME_ARGUMENT":
        "a dynamic argument needs a value", "only a fixed name such as `:id` can stand alone";
    Error VHtmlNoExpression "X_V_HTML_NO_EXPRESSION": "`v-html` has no value";
    Error VHtmlWithChildren "X_V_HTML_WITH_CHILDREN":
        "`v-html` replaces this element's children", "leave the element empty";
    Error VTextNoExpression "X_V_TEXT_NO_EXPRESSION": "`v-text` has no value";
    Error VTextWithChildren "X_V_TEXT_WITH_CHILDREN":
        "`v-text` replaces this element's children", "leave the element empty";
    Error VModelOnInvalidElement "X_V_MODEL_ON_INVALID_ELEMENT":
        "`v-model` works on `<input>`, `<textarea>`, `<select>` and components, not on this element";
    Error VModelArgOnElement "X_V_MODEL_ARG_ON_ELEMENT": "`v-model` takes an argument only on a component";
    Error VModelOnFileInputElement "X_V_MODEL_ON_FILE_INPUT_ELEMENT":
        "`v-model` cannot set the value of a file input", "listen with `@change`";
    Error VModelUnnecessaryValue "X_V_MODEL_UNNECESSARY_VALUE":
        "this value competes with `v-model`", "remove it";
    Error VShowNoExpression "X_V_SHOW_NO_EXPRESSION": "`v-show` has no condition";
    Error TransitionInvalidChildren "X_TRANSITION_INVALID_CHILDREN":
        "`<Transition>` can only have one child", "use `<TransitionGroup>` for several";
    Error IgnoredSideEffectTag "X_IGNORED_SIDE_EFFECT_TAG":
        "`<script>` and `<style>` are left out of a template", "move it to the top level of the file";
    Error SsrUnsafeAttrName "X_SSR_UNSAFE_ATTR_NAME": "this attribute name cannot be written into HTML";
    Error SsrNoTeleportTarget "X_SSR_NO_TELEPORT_TARGET": "`<Teleport>` has no `to`";

    Warning CompatIsOnElement "COMPILER_IS_ON_ELEMENT":
        "in Vue 3, `is` does not make an element a component", "write `is=\"vue:name\"` or use `<component>`";
    Warning CompatVBindSync "COMPILER_V_BIND_SYNC": "Vue 3 has no `.sync`", "write `v-model:name`";
    Warning CompatVBindObjectOrder "COMPILER_V_BIND_OBJECT_ORDER":
        "in Vue 3, this object overrides the attributes before it", "put `v-bind` first";
    Warning CompatVOnNative "COMPILER_V_ON_NATIVE": "Vue 3 has no `.native`", "remove it";
    Warning CompatVIfVForPrecedence "COMPILER_V_IF_V_FOR_PRECEDENCE":
        "in Vue 3, `v-if` cannot see the aliases of a `v-for` beside it", "move one of them to a `<template>`";
    Warning CompatNativeTemplate "COMPILER_NATIVE_TEMPLATE":
        "in Vue 3, a `<template>` with no directive is rendered as an element";
    Warning CompatInlineTemplate "COMPILER_INLINE_TEMPLATE": "Vue 3 has no `inline-template`";
    Warning CompatFilters "COMPILER_FILTERS": "Vue 3 has no filters", "call a method instead";

    // Vue has no code for the rest.
    Warning InvalidHtmlNesting "INVALID_HTML_NESTING":
        "HTML does not allow this nesting", "a browser moves the element when it parses a server's HTML, and hydration fails";
    Error VueCannotCompile "VUE_CANNOT_COMPILE": "Vue's compiler throws on this";
    Error LimitExceeded "LIMIT_EXCEEDED": "the template is too large to compile";
    Error DuplicateBlock "DUPLICATE_BLOCK": "the file already has a block of this kind";
    Error MissingBlock "MISSING_BLOCK":
        "a `.vue` file needs a `<template>` or a `<script>`", "put the markup inside `<template>`";
    Error FunctionalTemplate "FUNCTIONAL_TEMPLATE":
        "Vue 3 has no `<template functional>`", "remove `functional`, and read props without `props.`";
    Error StyleVars "STYLE_VARS": "Vue has no `<style vars>`", "write `v-bind(name)` in the CSS";
    Error ScriptSetupSrc "SCRIPT_SETUP_SRC":
        "a file with `<script setup>` cannot take a script from `src`", "move the code into this file";
    Error InvalidScript "INVALID_SCRIPT": "Vue cannot compile this script";
    Warning UnresolvedType "UNRESOLVED_TYPE":
        "some of what this type declares is unknown", "if the type comes from a package, install the project's dependencies";
    Error UnsupportedTemplate "UNSUPPORTED_TEMPLATE": "only HTML inside the file can be compiled";
    Error Plugin "PLUGIN": "a plugin refused this";
}
