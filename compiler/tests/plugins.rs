//! What a plugin can do through its context.

use std::sync::Arc;

use blocktree_compiler::ast::{Element, Namespace, Node, Text};
use blocktree_compiler::ir::{CacheReason, Expr, Helper, Key};
use blocktree_compiler::transform::{
    Context, DirectiveTransform, DirectiveUse, NodeTransform, Place, Runtime, Step,
};
use blocktree_compiler::{Arena, Code, Diagnostic, Options, Output, compile, parse};

/// Gives a meaning to a few made-up tags.
struct Tags;

impl NodeTransform for Tags {
    fn enter<'a>(
        &self,
        node: &mut Node<'a>,
        place: &mut Place<'_, 'a>,
        context: &mut Context<'a>,
    ) -> Step {
        let span = node.span();
        match node.as_element().map(|element| element.tag) {
            Some("del") => return Step::Remove,
            Some("time") => *node = Node::Text(context.arena.alloc(Text { content: "noon", span })),
            Some("var") => {
                context.add_identifier("local");
                return Step::Exit;
            }
            Some("li") if place.parent.as_element().is_none_or(|parent| parent.tag != "ul") => {
                context.report(Diagnostic::new(Code::Plugin, span).with_detail("a stray item"));
            }
            _ => {}
        }
        Step::Continue
    }

    fn exit<'a>(&self, _: &mut Node<'a>, context: &mut Context<'a>) {
        context.remove_identifiers(1);
    }
}

/// Sets the prop `a` in the way that the argument names.
struct Set;

impl DirectiveTransform for Set {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let value = Expr::User(usage.directive.expression.unwrap());
        let value = match usage.directive.static_argument() {
            Some("hoisted") => context.hoist(value),
            Some("cached") => context.cache(value, CacheReason::Plugin, usage.directive.span),
            Some("capitalized") => context.call(Helper::Capitalize, [value]),
            _ => return usage.runtime = Runtime::Resolved,
        };
        usage.add_prop(Key::Static("a"), value);
    }
}

fn with_plugins(template: &str, ssr: bool) -> Output {
    let options = Options {
        ssr,
        node_transforms: vec![Arc::new(Tags)],
        directive_transforms: vec![("set".into(), Arc::new(Set)), ("show".into(), Arc::new(Set))],
        ..Options::default()
    };
    compile(&Arena::new(), template, &options)
}

fn plain(template: &str, ssr: bool) -> String {
    compile(&Arena::new(), template, &Options { ssr, ..Options::default() }).code
}

#[test]
fn removing_and_replacing_is_like_editing_the_template() {
    for ssr in [false, true] {
        let edited = with_plugins("<Foo><p><del>{{ a }}</del><time/></p></Foo>", ssr);
        assert_eq!(edited.code, plain("<Foo><p>noon</p></Foo>", ssr));
    }
}

#[test]
fn a_variable_is_in_scope_between_enter_and_exit() {
    let code = with_plugins("<var>{{ local + 1 }}</var>{{ local + 2 }}", false).code;
    assert!(code.contains("(local + 1)") && code.contains("(_ctx.local + 2)"), "{code}");
}

#[test]
fn an_error_keeps_its_place() {
    let errors = with_plugins("<ul><li/></ul><li/>", false).diagnostics;
    assert_eq!(
        errors.iter().map(|it| (it.code, it.span.range())).collect::<Vec<_>>(),
        [(Code::Plugin, 14..19)]
    );
}

#[test]
fn a_directive_can_hoist_cache_import_and_stay() {
    for (template, expected) in [
        ("<p v-set:hoisted='[1]'/>", "const _hoisted_1 = [1]"),
        ("<p v-set:cached='b'/>", "a: _cache[0] || (_cache[0] = _ctx.b)\n  }))"),
        ("<p v-set:capitalized='b'/>", "import { capitalize as _capitalize,"),
        ("<p v-set:capitalized='b'/>", "a: _capitalize(_ctx.b)\n  }, null, 8, _hoisted_1)"),
        ("<p v-set='b'/>", "[_directive_set, _ctx.b]"),
        ("<p v-show='b'/>", "[_directive_show, _ctx.b]"),
    ] {
        let code = with_plugins(template, false).code;
        assert!(code.contains(expected), "{expected} is not in {code}");
    }
}

#[test]
fn a_callback_decides_namespaces() {
    let by_name = |tag: &str, parent: Option<&Element<'_>>, root| match tag {
        "Chart" => Namespace::Svg,
        _ => parent.map_or(root, |parent| parent.namespace),
    };
    let options = Options { get_namespace: Some(Arc::new(by_name)), ..Options::default() };
    let arena = Arena::new();
    let root =
        parse(&arena, "<Chart><g><![CDATA[a]]></g></Chart><svg><![CDATA[b]]></svg>", &options);
    let errors: Vec<_> = root.diagnostics.iter().map(|it| (it.code, it.span.start)).collect();
    assert_eq!(errors, [(Code::CdataInHtmlContent, 40)]);
}
