//! The stages before JavaScript, as indented lists for people to read.

use std::fmt::{Display, Write};

use blocktree_compiler::ast::{Argument, Element, ElementKind, Namespace, Node, Prop};
use blocktree_compiler::expression::{Access, Expression};
use blocktree_compiler::ir::{Expr, Handler, Js, Key, PatchFlag, Program, Slot, Tag, VNodeCall};
use blocktree_compiler::limits::with_stack;
use blocktree_compiler::{Span, Token};

/// Lines that each begin with where their subject starts in the file.
pub struct Outline {
    text: String,
    depth: usize,
    /// Where the template starts in the file, and where each line of the file does.
    offset: usize,
    line_starts: Vec<usize>,
}

impl Outline {
    pub fn new(file: &str, offset: u32) -> Self {
        let line_starts =
            [0].into_iter().chain(file.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text: String::new(), depth: 0, offset: offset as usize, line_starts }
    }

    fn line(&mut self, span: Option<Span>, content: impl Display) {
        let number = |span: Span| {
            self.line_starts.partition_point(|&it| it <= self.offset + span.range().start)
        };
        let number = span.map(|span| number(span).to_string()).unwrap_or_default();
        let separator = if self.text.is_empty() { "" } else { "\n" };
        write!(self.text, "{separator}{number:>4} | {:1$}{content}", "", self.depth * 2)
            .expect("a string takes any text");
    }

    fn nested(&mut self, content: impl FnOnce(&mut Self)) {
        self.depth += 1;
        with_stack(|| content(self));
        self.depth -= 1;
    }

    pub fn tokens(mut self, tokens: &[Token], template: &str) -> String {
        for token in tokens {
            let kind = format!("{:?}", token.kind);
            self.line(
                Some(token.span),
                format_args!("{kind:<14} {:?}", &template[token.span.range()]),
            );
        }
        self.text
    }

    pub fn ast(mut self, roots: &[Node<'_>]) -> String {
        self.nodes(roots);
        self.text
    }

    fn nodes(&mut self, nodes: &[Node<'_>]) {
        for node in nodes {
            let span = Some(node.span());
            match node {
                Node::Element(element) => self.element(element),
                Node::Text(text) => self.line(span, format_args!("text {:?}", text.content)),
                Node::Comment(text) => self.line(span, format_args!("comment {:?}", text.content)),
                Node::Interpolation(it) => {
                    self.line(span, format_args!("interpolation {:?}", it.expression.text))
                }
                _ => {}
            }
        }
    }

    fn element(&mut self, element: &Element<'_>) {
        let kind = match (element.kind, element.namespace) {
            (ElementKind::Element, Namespace::Html) => "element",
            (ElementKind::Element, Namespace::Svg) => "SVG element",
            (ElementKind::Element, Namespace::MathMl) => "MathML element",
            (ElementKind::Component, _) => "component",
            (ElementKind::Slot, _) => "slot outlet",
            (ElementKind::Template, _) => "template",
        };
        self.line(Some(element.span), format_args!("{kind} <{}>", element.tag));
        self.nested(|this| {
            element
                .props
                .iter()
                .for_each(|&prop| this.line(Some(prop.span()), describe_prop(prop)));
            this.nodes(&element.children);
        });
    }

    pub fn ir(mut self, program: &mut Program<'_>) -> String {
        for (index, hoist) in program.hoists.iter_mut().enumerate() {
            self.expression(&format!("hoist {} = ", index + 1), None, hoist);
        }
        self.expression("return ", None, &mut program.body);
        for &(span, repair) in &program.repairs {
            let (name, description) = (repair.name(), repair.description());
            self.line(
                Some(span),
                format_args!("differs from Vue [{name}]: the code {description}"),
            );
        }
        self.text
    }

    fn expression(&mut self, label: &str, span: Option<Span>, expression: &mut Expr<'_>) {
        let (own_span, title) = describe(expression);
        self.line(own_span.or(span), format_args!("{label}{title}"));
        self.nested(|this| match expression {
            Expr::Object(object) => {
                for property in &mut object.properties {
                    let label = format!("{}: ", describe_key(property.key));
                    this.expression(&label, Some(property.span), &mut property.value);
                }
            }
            Expr::VNode(vnode) => this.vnode(vnode),
            Expr::Conditional(chain) => {
                for branch in &mut chain.branches {
                    let label = format!("if {}: ", code(branch.condition));
                    this.expression(&label, Some(branch.span), &mut branch.value);
                }
                this.expression("else: ", None, &mut chain.otherwise);
            }
            Expr::Slots(slots) => {
                for Slot { name, function, span, .. } in &mut slots.fixed {
                    this.expression(&format!("{}: ", describe_key(*name)), Some(*span), function);
                }
                slots.dynamic.iter_mut().for_each(|slot| this.expression("", None, slot));
            }
            _ => expression.for_each_child(&mut |child| this.expression("", None, child)),
        });
    }

    fn vnode(&mut self, vnode: &mut VNodeCall<'_>) {
        if let Tag::Component(component) = &mut vnode.tag {
            self.expression("type: ", None, component);
        }
        let VNodeCall { props, dynamic_props, children, .. } = vnode;
        for (label, part) in
            [("props: ", props), ("dynamic props: ", dynamic_props), ("children: ", children)]
        {
            part.iter_mut().for_each(|part| self.expression(label, None, part));
        }
        for directive in vnode.directives.iter() {
            let (name, value) = (describe(&directive.directive).1, directive.value.map(code));
            self.line(
                Some(directive.span),
                format_args!("with {name} {}", value.unwrap_or_default()),
            );
        }
    }
}

fn describe_prop(prop: Prop<'_>) -> String {
    let (name, value) = match prop {
        Prop::Attribute(attribute) => (format!("attribute {}", attribute.name), attribute.value),
        Prop::Directive(directive) => {
            let argument = match directive.argument {
                Some(Argument::Static(name)) => format!(":{name}"),
                Some(Argument::Dynamic(name)) => format!(":[{}]", name.text),
                None => String::new(),
            };
            let modifiers: String =
                directive.modifiers.iter().flat_map(|&name| [".", name]).collect();
            (
                format!("directive v-{}{argument}{modifiers}", directive.name),
                directive.expression.map(|it| it.text),
            )
        }
    };
    value.map_or(name.clone(), |value| format!("{name} = {value:?}"))
}

/// The author's code on one line, with the names that it reads from the component.
fn code(expression: &Expression<'_>) -> String {
    let text = expression.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let state = expression.identifiers.iter().filter(|it| it.access() != Access::Unchanged);
    match &*state.map(|identifier| identifier.name).collect::<Vec<_>>() {
        [] => format!("`{text}`"),
        names => format!("`{text}` (reads {})", names.join(", ")),
    }
}

fn describe_key(key: Key<'_>) -> String {
    match key {
        Key::Static(name) => name.to_owned(),
        Key::Computed(name) => format!("[{}]", name.text),
        Key::Update(name) => format!("onUpdate:[{}]", name.text),
        Key::Modifiers(name) => format!("[{}]Modifiers", name.text),
        Key::Bind(key) => format!("[{}]", key.name.text),
        Key::On(key) => format!("on[{}]{}", key.name.text, key.suffix),
    }
}

fn flags(flag: PatchFlag) -> String {
    flag.names().flat_map(|name| [" ", name]).collect()
}

fn describe(expression: &Expr<'_>) -> (Option<Span>, String) {
    let at = |span, title| (Some(span), title);
    let title = match expression {
        Expr::User(it) => return at(it.span, code(it)),
        Expr::Interpolation(it) => return at(it.span, format!("display {}", code(it))),
        Expr::Cache(it) => return at(it.span, format!("cache {} ({:?})", it.index, it.reason)),
        Expr::Memo(it) => {
            return at(it.span, format!("memo {} on {}", it.index, code(it.dependencies)));
        }
        Expr::Text(it) => return at(it.span, format!("text{}", flags(it.patch_flag))),
        Expr::Comment(it) => return at(it.span, format!("comment {:?}", it.text)),
        Expr::Static(it) => {
            return at(it.span, format!("static run of {}: {:?}", it.count, it.html));
        }
        Expr::SlotOutlet(it) => return at(it.span, "slot outlet".into()),
        Expr::DynamicSlot(it) => return at(it.span, format!("slot {}", describe_key(it.name))),
        Expr::RenderList(list) => {
            let aliases: Vec<_> = list.aliases.iter().flatten().map(|alias| alias.text).collect();
            let memo = list
                .memo
                .as_ref()
                .map(|it| format!(", memo {} on {}", it.index, code(it.dependencies)));
            return at(
                list.span,
                format!(
                    "for ({}) in {}{}",
                    aliases.join(", "),
                    code(list.source),
                    memo.unwrap_or_default()
                ),
            );
        }
        Expr::VNode(vnode) => {
            let tag = match vnode.tag {
                Tag::Element(tag) => format!("<{tag}>"),
                Tag::Fragment => "fragment".into(),
                Tag::Component(_) => "component".into(),
            };
            let kind = if vnode.is_block { "block" } else { "vnode" };
            return at(vnode.span, format!("{kind} {tag}{}", flags(vnode.patch_flag)));
        }
        Expr::Null => "null".into(),
        Expr::Undefined => "undefined".into(),
        Expr::Bool(value) => value.to_string(),
        Expr::Number(number) => number.to_string(),
        Expr::String(text) => format!("{text:?}"),
        Expr::BranchKey(key) => format!("{key} (generated)"),
        Expr::Concat(_) => "concatenation".into(),
        Expr::Array(_) => "array".into(),
        Expr::Object(_) => "object".into(),
        Expr::PropNames(names) | Expr::EventModifiers(names) | Expr::ModelModifiers(names) => {
            format!("{names:?}")
        }
        Expr::Helper(helper) => helper.name().into(),
        Expr::Call(call) => format!("call {}", call.helper.name()),
        Expr::Asset(asset) => format!("{} (resolved by name)", asset.name),
        Expr::Setup(reference) => format!("{}{} (from setup)", reference.name, reference.member),
        Expr::Hoisted(index) => format!("hoist {}", index + 1),
        Expr::Handler(Handler::Empty) => "empty listener".into(),
        Expr::Handler(Handler::Inline(it)) => format!("listener that runs {}", code(it)),
        Expr::Handler(Handler::Forward(it)) => format!("listener that calls {}", code(it)),
        Expr::Handler(
            Handler::Assign(it)
            | Handler::AssignRef(it)
            | Handler::AssignMaybeRef(it)
            | Handler::AssignLet(it),
        ) => {
            format!("listener that sets {}", code(it))
        }
        Expr::Conditional(_) => "conditional".into(),
        Expr::Slots(slots) => {
            slots.flag.map_or("slots".into(), |flag| format!("slots {}", flag.name()))
        }
        Expr::SlotFunction(it) => {
            format!("function ({})", it.params.map_or("", |params| params.text))
        }
        Expr::Js(Js::Cache) => "the cache".into(),
        Expr::Js(Js::Call(..)) => "call".into(),
        Expr::Js(Js::Function(name, _)) => format!("function ({name})"),
        Expr::Js(Js::Assign(name, _)) => format!("assignment to {name}"),
        Expr::Server(_) => "server code".into(),
    };
    (None, title)
}
