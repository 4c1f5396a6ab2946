//! Binding metadata, with exactly the reach of Vue's own analysis: the template's code depends on it.

use oxc_ast::ast as js;
use rustc_hash::{FxHashMap, FxHashSet};

use super::macros::Macros;
use super::{Import, Script, named_call};
use crate::ast::{DirectiveKind, Node};
use crate::sfc::Sfc;
use crate::shared::js_trim;
use crate::{Arena, BindingMetadata, BindingType, Options};

type Bindings = FxHashMap<String, BindingType>;

pub(super) fn of<'a>(
    arena: &'a Arena,
    file: &Sfc<'a>,
    script: &Script<'a>,
    macros: &Macros<'a>,
) -> Option<BindingMetadata> {
    let options = script.plain.and_then(options_bindings);
    let Some(setup) = script.setup else {
        let is_plain_script = options.is_some();
        let bindings = options.unwrap_or_default();
        return script.plain.map(|_| BindingMetadata { bindings, is_plain_script });
    };

    // Each source of names wins over those before it.
    let mut bindings = macros.bindings.clone();
    bindings.extend(options.unwrap_or_default());
    bindings.extend(script.imports.iter().map(|it| (it.local.into(), import_binding(it))));
    let from_vue = script.imports.iter().filter(|import| import.source == "vue");
    let mut walker = Walker {
        vue: from_vue.map(|import| (import.local, import.imported)).collect(),
        has_literals: true,
        bindings: &mut bindings,
    };
    for statement in script.plain.iter().flat_map(|program| &program.body) {
        match statement {
            js::Statement::ExportDeclaration(export) => walker.declaration(&export.declaration),
            _ => statement.as_declaration().into_iter().for_each(|it| walker.declaration(it)),
        }
    }

    let mut own = Bindings::default();
    own.extend(macros.props_rest.map(|rest| (rest.into(), BindingType::SetupReactiveConst)));
    let mut walker = Walker { has_literals: script.plain.is_none(), bindings: &mut own, ..walker };
    setup.body.iter().filter_map(|it| it.as_declaration()).for_each(|it| walker.declaration(it));
    if own.values().any(|binding| *binding == BindingType::SetupReactiveConst) {
        // Vue turns the `const` into a `let`, so that `v-model` can assign to it.
        for name in model_names(arena, file).into_iter().filter(|&it| Some(it) != macros.props_rest)
        {
            if let Some(binding @ BindingType::SetupReactiveConst) = own.get_mut(name) {
                *binding = BindingType::SetupLet;
            }
        }
    }
    bindings.extend(own);
    for name in &macros.typed_props {
        bindings.entry(name.clone()).or_insert(BindingType::Props);
    }
    Some(BindingMetadata { bindings, is_plain_script: false })
}

fn import_binding(import: &Import<'_>) -> BindingType {
    let is_component = import.imported == "default" && import.source.ends_with(".vue");
    if is_component || import.imported == "*" || import.source == "vue" {
        BindingType::SetupConst
    } else {
        BindingType::SetupMaybeRef
    }
}

/// The values of the template's `v-model` directives.
fn model_names<'a>(arena: &'a Arena, file: &Sfc<'a>) -> FxHashSet<&'a str> {
    static UNPREFIXED: std::sync::LazyLock<Options> = std::sync::LazyLock::new(|| Options {
        prefix_identifiers: false,
        mode: crate::Mode::Function,
        ..Options::default()
    });
    let mut names = FxHashSet::default();
    let Some(template) = file.template.filter(|it| !it.is_v_pre && it.content.contains("v-model"))
    else {
        return names;
    };
    let root = crate::parse(arena, template.content, &UNPREFIXED);
    let mut elements = Vec::from_iter(root.children.iter().filter_map(Node::as_element));
    while let Some(element) = elements.pop() {
        let models = element.directives().filter(|it| it.kind == DirectiveKind::Model);
        names.extend(models.filter_map(|model| Some(js_trim(model.expression?.text))));
        elements.extend(element.children.iter().filter_map(Node::as_element));
    }
    names
}

/// The names of the Options API. Vue looks only at an object that is exported as it stands.
fn options_bindings(program: &js::Program<'_>) -> Option<Bindings> {
    let options = program.body.iter().find_map(|statement| match statement {
        js::Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            js::ExportDefaultDeclarationKind::ObjectExpression(options) => Some(options),
            _ => None,
        },
        _ => None,
    })?;
    let mut bindings = Bindings::default();
    let mut add = |value, binding: BindingType| {
        bindings.extend(keys(value).into_iter().map(|key| (key, binding.clone())));
    };
    for option in options.properties.iter().filter_map(|it| it.as_property()) {
        let js::PropertyKey::StaticIdentifier(key) = &option.key else { continue };
        match (key.name.as_str(), &option.value) {
            ("props", value) => add(value, BindingType::Props),
            ("inject", value)
            | ("computed" | "methods", value @ js::Expression::ObjectExpression(_)) => {
                add(value, BindingType::Options);
            }
            (name @ ("setup" | "data"), js::Expression::FunctionExpression(it))
                if option.method =>
            {
                let binding =
                    if name == "data" { BindingType::Data } else { BindingType::SetupMaybeRef };
                for statement in it.body.iter().flat_map(|body| &body.statements) {
                    if let js::Statement::ReturnStatement(it) = statement
                        && let Some(value @ js::Expression::ObjectExpression(_)) = &it.argument
                    {
                        add(value, binding.clone());
                    }
                }
            }
            _ => {}
        }
    }
    Some(bindings)
}

/// The strings of an array, or the keys of an object.
pub(super) fn keys(value: &js::Expression<'_>) -> Vec<String> {
    match value {
        js::Expression::ArrayExpression(array) => {
            let text = |element: &js::ArrayExpressionElement<'_>| match element {
                js::ArrayExpressionElement::StringLiteral(it) => Some(it.value.to_string()),
                _ => None,
            };
            array.elements.iter().filter_map(text).collect()
        }
        js::Expression::ObjectExpression(object) => {
            let keys =
                object.properties.iter().filter_map(|it| it.as_property()?.key.static_name());
            keys.filter(|key| !key.is_empty()).map(Into::into).collect()
        }
        _ => Vec::new(),
    }
}

/// Gives each top-level declaration its binding type.
struct Walker<'w, 'a> {
    /// Vue's name for each function that is imported from it. Vue does not know auto-imported ones.
    vue: FxHashMap<&'a str, &'a str>,
    /// Literal constants live outside `setup()`.
    has_literals: bool,
    bindings: &'w mut Bindings,
}

impl<'a> Walker<'_, 'a> {
    fn bind(&mut self, name: &js::BindingIdentifier<'_>, binding: BindingType) {
        self.bindings.insert(name.name.to_string(), binding);
    }

    fn declaration(&mut self, declaration: &'a js::Declaration<'a>) {
        match declaration {
            _ if declaration.declare() => {}
            js::Declaration::VariableDeclaration(variables) => {
                for variable in &variables.declarations {
                    self.variable(variable, variables.kind.is_const());
                }
            }
            js::Declaration::TSEnumDeclaration(it) => {
                let mut values = it.body.members.iter().filter_map(|it| it.initializer.as_ref());
                let is_literal = values.all(is_static);
                let binding =
                    if is_literal { BindingType::LiteralConst } else { BindingType::SetupConst };
                self.bind(&it.id, binding);
            }
            js::Declaration::FunctionDeclaration(it) if it.body.is_none() => {}
            js::Declaration::FunctionDeclaration(_) | js::Declaration::ClassDeclaration(_) => {
                declaration.id().inspect(|name| self.bind(name, BindingType::SetupConst));
            }
            _ => {}
        }
    }

    fn variable(&mut self, variable: &'a js::VariableDeclarator<'a>, is_const: bool) {
        let value = variable.init.as_ref().map(js::Expression::get_inner_expression);
        let callee = value.and_then(named_call).map(|(name, _)| name);
        let is_macro =
            matches!(callee, Some("defineProps" | "defineEmits" | "defineSlots" | "withDefaults"));
        let name = match &variable.id {
            js::BindingPattern::BindingIdentifier(name) => name,
            js::BindingPattern::ObjectPattern(_) if callee == Some("defineProps") => return,
            pattern => return self.pattern(pattern, is_const, is_macro),
        };
        let Some(value) = value.filter(|_| is_const) else {
            return self.bind(name, BindingType::SetupLet);
        };
        let binding = match self.vue_function(value) {
            _ if self.has_literals && is_static(value) => BindingType::LiteralConst,
            Some("reactive") => BindingType::SetupReactiveConst,
            _ if callee == Some("defineProps") => BindingType::SetupReactiveConst,
            _ if is_macro || self.is_never_ref(value) => BindingType::SetupConst,
            Some("ref" | "computed" | "shallowRef" | "customRef" | "toRef" | "useTemplateRef") => {
                BindingType::SetupRef
            }
            _ if callee == Some("defineModel") => BindingType::SetupRef,
            _ => BindingType::SetupMaybeRef,
        };
        self.bind(name, binding);
    }

    /// Binds the names of an object or array pattern. What a macro gives is no ref.
    fn pattern(&mut self, pattern: &js::BindingPattern<'_>, is_const: bool, is_macro: bool) {
        let binding = |is_never_ref| match (is_const, is_never_ref) {
            (false, _) => BindingType::SetupLet,
            (true, true) => BindingType::SetupConst,
            (true, false) => BindingType::SetupMaybeRef,
        };
        let (parts, rest): (Vec<_>, _) = match pattern {
            js::BindingPattern::ObjectPattern(it) => {
                (it.properties.iter().map(|property| &property.value).collect(), &it.rest)
            }
            js::BindingPattern::ArrayPattern(it) => {
                (it.elements.iter().flatten().collect(), &it.rest)
            }
            js::BindingPattern::AssignmentPattern(it) => (vec![&it.left], &None),
            js::BindingPattern::BindingIdentifier(_) => return,
        };
        for part in parts {
            match part.get_binding_identifier() {
                Some(name) => self.bind(name, binding(is_macro)),
                None => self.pattern(part, is_const, false),
            }
        }
        if let Some(name) = rest.as_ref().and_then(|rest| rest.argument.get_binding_identifier()) {
            self.bind(name, binding(true));
        }
    }

    fn vue_function(&self, value: &'a js::Expression<'a>) -> Option<&'a str> {
        self.vue.get(named_call(value)?.0).copied()
    }

    fn is_never_ref(&self, value: &'a js::Expression<'a>) -> bool {
        use js::Expression as Js;
        match value {
            Js::UnaryExpression(_)
            | Js::BinaryExpression(_)
            | Js::UpdateExpression(_)
            | Js::ArrayExpression(_)
            | Js::ObjectExpression(_)
            | Js::FunctionExpression(_)
            | Js::ArrowFunctionExpression(_)
            | Js::ClassExpression(_)
            | Js::TemplateLiteral(_)
            | Js::TaggedTemplateExpression(_) => true,
            Js::SequenceExpression(it) => {
                it.expressions.last().is_some_and(|it| self.is_never_ref(it))
            }
            _ => value.is_literal() || self.vue_function(value) == Some("reactive"),
        }
    }
}

/// Whether the value is made of literals alone.
fn is_static(value: &js::Expression<'_>) -> bool {
    use js::Expression as Js;
    match value.get_inner_expression() {
        Js::UnaryExpression(it) => is_static(&it.argument),
        Js::BinaryExpression(it) => is_static(&it.left) && is_static(&it.right),
        Js::LogicalExpression(it) => is_static(&it.left) && is_static(&it.right),
        Js::ConditionalExpression(it) => {
            [&it.test, &it.consequent, &it.alternate].into_iter().all(is_static)
        }
        Js::SequenceExpression(it) => it.expressions.iter().all(is_static),
        Js::TemplateLiteral(it) => it.expressions.iter().all(is_static),
        Js::RegExpLiteral(_) => false,
        other => other.is_literal(),
    }
}
