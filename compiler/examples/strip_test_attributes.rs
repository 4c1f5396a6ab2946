//! A node transform that takes `data-testid` and its like out of production code.
//!
//!     cargo run -p blocktree-compiler --example strip_test_attributes

use std::sync::Arc;

use blocktree_compiler::ast::{DirectiveKind, Node, Prop};
use blocktree_compiler::transform::{Context, NodeTransform, Place, Step};
use blocktree_compiler::{Arena, Options, compile};

struct StripTestAttributes;

impl NodeTransform for StripTestAttributes {
    fn enter<'a>(&self, node: &mut Node<'a>, _: &mut Place<'_, 'a>, _: &mut Context<'a>) -> Step {
        if let Node::Element(element) = node {
            element
                .props
                .retain(|&prop| !name_of(prop).is_some_and(|it| it.starts_with("data-test")));
        }
        Step::Continue
    }
}

fn name_of(prop: Prop<'_>) -> Option<&str> {
    match prop {
        Prop::Attribute(attribute) => Some(attribute.name),
        Prop::Directive(it) => it.static_argument().filter(|_| it.kind == DirectiveKind::Bind),
    }
}

fn main() {
    let template = r#"<ul data-testid="cart"><li :data-test-row="id" class="row">Empty</li></ul>"#;
    let options =
        Options { node_transforms: vec![Arc::new(StripTestAttributes)], ..Options::default() };
    // Without its bound attribute the row is static, so it is cached too.
    println!("{}", compile(&Arena::new(), template, &options).code);
}
