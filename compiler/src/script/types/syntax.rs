//! Copies types out of oxc's tree.

use std::sync::Arc;

use oxc_ast::ast as js;
use oxc_span::GetSpan;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Interface, Literal, Mapped, Member, Reference, Signature, Type};
use crate::limits::{MAX_TYPE_DEPTH, with_stack};

/// The types that a file declares. A name inside a namespace has that before it, with a dot.
#[derive(Debug, Default)]
pub(in crate::script) struct Declarations {
    pub(super) types: FxHashMap<String, Declaration>,
    /// The types of `declare const` and `declare function`, for `typeof`.
    pub(super) values: FxHashMap<String, Declaration>,
    /// Where the tokens start that follow `@vue-ignore`.
    ignored: FxHashSet<u32>,
}

#[derive(Debug)]
pub(super) struct Declaration {
    /// The type parameters, with their defaults.
    pub parameters: Vec<(Arc<str>, Option<Arc<Type>>)>,
    pub value: Arc<Type>,
    /// The namespaces around it, each followed by a dot.
    pub namespace: Option<Arc<str>>,
}

/// The names of `A.B.C`.
pub(in crate::script) fn path(mut name: &js::TSTypeName<'_>) -> Vec<String> {
    let mut names = Vec::new();
    while let js::TSTypeName::QualifiedName(it) = name {
        names.push(it.right.name.to_string());
        name = &it.left;
    }
    names.push(name.to_string());
    names.reverse();
    names
}

/// The names after `import('source')`.
pub(in crate::script) fn qualifier(import: &js::TSImportType<'_>) -> Vec<String> {
    let parts = std::iter::successors(import.qualifier.as_ref(), |part| match part {
        js::TSImportTypeQualifier::QualifiedName(it) => Some(&it.left),
        js::TSImportTypeQualifier::Identifier(_) => None,
    });
    let mut names = Vec::from_iter(parts.map(|part| match part {
        js::TSImportTypeQualifier::QualifiedName(it) => it.right.name.to_string(),
        js::TSImportTypeQualifier::Identifier(it) => it.name.to_string(),
    }));
    names.reverse();
    names
}

impl Declarations {
    pub fn add_program(&mut self, program: &js::Program<'_>) {
        if !program.source_type.is_typescript() {
            return;
        }
        for comment in &program.comments {
            if comment.span.source_text(program.source_text).contains("@vue-ignore") {
                let mut end = comment.span.end;
                // More comments may lie between this one and the token.
                loop {
                    let rest = &program.source_text[end as usize..];
                    end += (rest.len() - rest.trim_start().len()) as u32;
                    let next = program.comments.binary_search_by_key(&end, |it| it.span.start);
                    match next {
                        Ok(next) if self.ignored.insert(end) => {
                            end = program.comments[next].span.end
                        }
                        _ => break,
                    }
                }
                self.ignored.insert(end);
            }
        }
        self.add_statements(&program.body, None);
    }

    pub(super) fn copy(&self, written: &js::TSType<'_>) -> Arc<Type> {
        self.copier().copy(written)
    }

    const fn copier(&self) -> Copier<'_> {
        Copier { ignored: &self.ignored, depth: 0 }
    }

    fn add_statements(&mut self, statements: &[js::Statement<'_>], namespace: Option<&Arc<str>>) {
        for statement in statements {
            match statement {
                js::Statement::ExportDeclaration(it) => self.add(&it.declaration, namespace),
                js::Statement::ExportDefaultDeclaration(it) => match &it.declaration {
                    js::ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                        self.add_interface(&it.id.name, it, None);
                        self.add_interface("default", it, None);
                    }
                    js::ExportDefaultDeclarationKind::ClassDeclaration(_) => {
                        self.add_type("default", None, Type::Constructor("Object").into(), None);
                    }
                    _ => {}
                },
                _ => statement.as_declaration().into_iter().for_each(|it| self.add(it, namespace)),
            }
        }
    }

    fn add(&mut self, declaration: &js::Declaration<'_>, namespace: Option<&Arc<str>>) {
        let name = declaration.id().map_or("", |id| id.name.as_str());
        match declaration {
            js::Declaration::TSInterfaceDeclaration(it) => self.add_interface(name, it, namespace),
            js::Declaration::TSTypeAliasDeclaration(it) => {
                let value = self.copy(&it.type_annotation);
                self.add_type(name, it.type_parameters.as_deref(), value, namespace);
            }
            js::Declaration::TSEnumDeclaration(it) => {
                self.add_type(name, None, Type::Enum(enum_values(it)).into(), namespace);
            }
            js::Declaration::ClassDeclaration(_) => {
                self.add_type(name, None, Type::Constructor("Object").into(), namespace);
            }
            js::Declaration::TSNamespaceDeclaration(it) => self.add_namespace(it, namespace),
            js::Declaration::TSGlobalDeclaration(it) => {
                self.add_statements(&it.body.body, namespace)
            }
            js::Declaration::FunctionDeclaration(it) if it.body.is_none() => {
                let signature = self.copier().signature(&it.params, it.return_type.as_deref());
                self.add_value(name, Type::Function(signature).into(), namespace);
            }
            js::Declaration::VariableDeclaration(it) if it.declare => {
                for js::VariableDeclarator { id, type_annotation, .. } in &it.declarations {
                    if let (Some(id), Some(written)) =
                        (id.get_binding_identifier(), type_annotation)
                    {
                        self.add_value(&id.name, self.copy(&written.type_annotation), namespace);
                    }
                }
            }
            _ => {}
        }
    }

    fn add_namespace(&mut self, it: &js::TSNamespaceDeclaration<'_>, outer: Option<&Arc<str>>) {
        const MAX_NAME_BYTES: usize = 1024;
        let inner = Arc::from(qualified(outer, &it.id.name) + ".");
        match &it.body {
            _ if str::len(&inner) > MAX_NAME_BYTES => {}
            js::TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                self.add_statements(&block.body, Some(&inner));
            }
            js::TSNamespaceDeclarationBody::TSNamespaceDeclaration(it) => {
                self.add_namespace(it, Some(&inner));
            }
        }
    }

    fn add_interface(
        &mut self,
        name: &str,
        interface: &js::TSInterfaceDeclaration<'_>,
        namespace: Option<&Arc<str>>,
    ) {
        let copier = self.copier();
        let members = copier.members(&interface.body.body);
        let base = |it: &js::TSInterfaceHeritage<'_>| {
            let base = copier.reference(None, path(&it.type_name), it.type_arguments.as_deref());
            copier.marked(Type::Reference(base), it.span)
        };
        let extends = interface.extends.iter().map(base).collect();
        let earlier = self.types.get_mut(&qualified(namespace, name));
        if let Some(Type::Object(earlier)) = earlier.and_then(|it| Arc::get_mut(&mut it.value)) {
            return earlier.members.extend(members);
        }
        let value = Type::Object(Interface { members, extends }).into();
        self.add_type(name, interface.type_parameters.as_deref(), value, namespace);
    }

    fn add_type(
        &mut self,
        name: &str,
        parameters: Option<&js::TSTypeParameterDeclaration<'_>>,
        value: Arc<Type>,
        namespace: Option<&Arc<str>>,
    ) {
        const MAX_PARAMETERS: usize = 32;
        let parameters = parameters.iter().flat_map(|it| &it.params).take(MAX_PARAMETERS);
        let parameters = parameters
            .map(|it| (it.name.name.as_str().into(), it.default.as_ref().map(|it| self.copy(it))))
            .collect();
        let declaration = Declaration { parameters, value, namespace: namespace.cloned() };
        self.types.insert(qualified(namespace, name), declaration);
    }

    fn add_value(&mut self, name: &str, value: Arc<Type>, namespace: Option<&Arc<str>>) {
        let declaration =
            Declaration { parameters: Vec::new(), value, namespace: namespace.cloned() };
        self.values.insert(qualified(namespace, name), declaration);
    }
}

fn qualified(namespace: Option<&Arc<str>>, name: &str) -> String {
    [namespace.map_or("", |it| it), name].concat()
}

fn enum_values(declaration: &js::TSEnumDeclaration<'_>) -> Vec<Option<Literal>> {
    let mut next = Some(0.0);
    let value = |member: &js::TSEnumMember<'_>| {
        let value = match &member.initializer {
            None => next.map(Literal::Number),
            Some(js::Expression::NumericLiteral(it)) => Some(Literal::Number(it.value)),
            Some(js::Expression::StringLiteral(it)) => Some(Literal::String(it.value.to_string())),
            Some(_) => None,
        };
        next = if let Some(Literal::Number(number)) = value { Some(number + 1.0) } else { None };
        value
    };
    declaration.body.members.iter().map(value).collect()
}

#[derive(Clone, Copy)]
struct Copier<'c> {
    ignored: &'c FxHashSet<u32>,
    depth: usize,
}

impl Copier<'_> {
    fn copy(self, written: &js::TSType<'_>) -> Arc<Type> {
        match written {
            _ if self.depth >= MAX_TYPE_DEPTH => Type::Unknown.into(),
            js::TSType::TSParenthesizedType(it) => self.deeper().copy(&it.type_annotation),
            js::TSType::TSTypeOperatorType(it)
                if it.operator != js::TSTypeOperatorOperator::Keyof =>
            {
                self.deeper().copy(&it.type_annotation)
            }
            js::TSType::TSNamedTupleMember(it) => self.deeper().tuple_element(&it.element_type),
            _ => self.marked(with_stack(|| self.deeper().node(written)), written.span()),
        }
    }

    const fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn marked(self, copy: Type, span: oxc_span::Span) -> Arc<Type> {
        Arc::new(if self.ignored.contains(&span.start) { Type::Ignored(copy.into()) } else { copy })
    }

    fn all(self, written: &[js::TSType<'_>]) -> Vec<Arc<Type>> {
        written.iter().map(|it| self.copy(it)).collect()
    }

    fn optional(self, written: Option<&js::TSType<'_>>) -> Arc<Type> {
        written.map_or_else(|| Type::Unknown.into(), |it| self.copy(it))
    }

    fn tuple_element(self, element: &js::TSTupleElement<'_>) -> Arc<Type> {
        self.optional(element.as_ts_type())
    }

    fn node(self, written: &js::TSType<'_>) -> Type {
        use js::TSType as Ts;
        match written {
            Ts::TSStringKeyword(_) => Type::Constructor("String"),
            Ts::TSNumberKeyword(_) => Type::Constructor("Number"),
            Ts::TSBooleanKeyword(_) => Type::Constructor("Boolean"),
            Ts::TSObjectKeyword(_) => Type::Constructor("Object"),
            Ts::TSSymbolKeyword(_) => Type::Constructor("Symbol"),
            Ts::TSNullKeyword(_) => Type::Constructor("null"),
            Ts::TSUndefinedKeyword(_) => Type::Undefined,
            Ts::TSAnyKeyword(_) => Type::Any,
            Ts::TSLiteralType(it) => literal(&it.literal),
            Ts::TSTemplateLiteralType(it) => Type::Template(texts(&it.quasis), self.all(&it.types)),
            Ts::TSArrayType(it) => Type::Array(self.copy(&it.element_type)),
            Ts::TSTupleType(it) => {
                Type::Tuple(it.element_types.iter().map(|it| self.tuple_element(it)).collect())
            }
            Ts::TSTypeLiteral(it) => {
                Type::Object(Interface { members: self.members(&it.members), extends: Vec::new() })
            }
            Ts::TSFunctionType(it) => {
                Type::Function(self.signature(&it.params, Some(&it.return_type)))
            }
            Ts::TSUnionType(it) => Type::Union(self.all(&it.types)),
            Ts::TSIntersectionType(it) => Type::Intersection(self.all(&it.types)),
            Ts::TSMappedType(it) => Type::Mapped(Mapped {
                key: it.key.name.as_str().into(),
                keys: self.copy(&it.constraint),
                renamed: it.name_type.as_ref().map(|it| self.copy(it)),
                is_optional: it.optional.is_some(),
                value: self.optional(it.type_annotation.as_ref()),
            }),
            Ts::TSIndexedAccessType(it) => {
                Type::Indexed(self.copy(&it.object_type), self.copy(&it.index_type))
            }
            Ts::TSTypeOperatorType(it) => Type::KeyOf(self.copy(&it.type_annotation)),
            Ts::TSTypeReference(it) => Type::Reference(self.reference(
                None,
                path(&it.type_name),
                it.type_arguments.as_deref(),
            )),
            Ts::TSImportType(it) => {
                let source = Some(it.source.value.to_string());
                Type::Reference(self.reference(source, qualifier(it), it.type_arguments.as_deref()))
            }
            Ts::TSTypeQuery(it) => it.expr_name.as_ts_type_name().map_or(Type::Unknown, |name| {
                Type::Reference(Reference {
                    is_query: true,
                    ..self.reference(None, path(name), None)
                })
            }),
            _ => Type::Unknown,
        }
    }

    fn reference(
        self,
        source: Option<String>,
        path: Vec<String>,
        arguments: Option<&js::TSTypeParameterInstantiation<'_>>,
    ) -> Reference {
        let arguments = arguments.map(|it| self.all(&it.params)).unwrap_or_default();
        Reference { source, path, arguments, is_query: false }
    }

    fn signature(
        self,
        parameters: &js::FormalParameters<'_>,
        result: Option<&js::TSTypeAnnotation<'_>>,
    ) -> Signature {
        let first = parameters.items.first().and_then(|it| it.type_annotation.as_deref());
        let [first_parameter, result] =
            [first, result].map(|it| Some(self.copy(&it?.type_annotation)));
        Signature { first_parameter, result }
    }

    fn members(self, members: &[js::TSSignature<'_>]) -> Vec<Member> {
        let property =
            |key: &js::PropertyKey<'_>, is_optional, value: Arc<Type>, span: oxc_span::Span| {
                let is_ignored = self.ignored.contains(&span.start);
                let value = if is_ignored { Type::Ignored(value).into() } else { value };
                let name = key.static_name().map(Arc::from);
                Member::Property { name, is_optional, value, span: key.span().into() }
            };
        let member = |member: &js::TSSignature<'_>| match member {
            js::TSSignature::TSPropertySignature(it) => {
                let value =
                    self.optional(it.type_annotation.as_ref().map(|it| &it.type_annotation));
                property(&it.key, it.optional, value, it.span)
            }
            js::TSSignature::TSMethodSignature(it) => {
                property(&it.key, it.optional, Type::Function(Signature::default()).into(), it.span)
            }
            js::TSSignature::TSCallSignatureDeclaration(it) => {
                Member::Call(self.signature(&it.params, None))
            }
            js::TSSignature::TSConstructSignatureDeclaration(_) => Member::Construct,
            js::TSSignature::TSIndexSignature(it) => {
                Member::Index(self.copy(&it.parameter.type_annotation.type_annotation))
            }
        };
        members.iter().map(member).collect()
    }
}

fn literal(literal: &js::TSLiteral<'_>) -> Type {
    match literal {
        js::TSLiteral::StringLiteral(it) => Type::Literal(Literal::String(it.value.to_string())),
        js::TSLiteral::NumericLiteral(it) => Type::Literal(Literal::Number(it.value)),
        js::TSLiteral::BooleanLiteral(it) => Type::Literal(Literal::Boolean(it.value)),
        js::TSLiteral::BigIntLiteral(_) => Type::Constructor("Number"),
        js::TSLiteral::TemplateLiteral(it) => Type::Template(texts(&it.quasis), Vec::new()),
        js::TSLiteral::UnaryExpression(it) => match &it.argument {
            js::Expression::NumericLiteral(number) => Type::Negative(-number.value),
            _ => Type::Unknown,
        },
    }
}

fn texts(quasis: &[js::TemplateElement<'_>]) -> Vec<String> {
    quasis.iter().map(|quasi| quasi.value.raw.to_string()).collect()
}
