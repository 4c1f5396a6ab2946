//! The checker judges a compiler with plugins.

use std::sync::Arc;

use blocktree::{Checker, Verdict};
use blocktree_compiler::Options;
use blocktree_compiler::ir::{CacheReason, Expr, Key};
use blocktree_compiler::transform::{Context, DirectiveTransform, DirectiveUse};

/// Compiles `v-label="text"` to a `title`.
struct Label {
    caches: bool,
}

impl DirectiveTransform for Label {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let mut text = Expr::User(usage.directive.expression.unwrap());
        if self.caches {
            text = context.cache(text, CacheReason::Plugin, usage.directive.span);
        }
        usage.add_prop(Key::Static("title"), text);
    }
}

fn verdict(label: Label, template: &str) -> Verdict {
    let options = Options {
        directive_transforms: vec![("label".into(), Arc::new(label))],
        ..Options::default()
    };
    Checker::default().with_options(options).check_template(template, false).verdict()
}

#[test]
fn a_plugin_that_caches_something_dynamic_is_caught() {
    assert_eq!(verdict(Label { caches: false }, r#"<p v-label="text"/>"#), Verdict::Ok);
    assert_eq!(verdict(Label { caches: true }, r#"<p v-label="'fixed'"/>"#), Verdict::Ok);
    assert_eq!(verdict(Label { caches: true }, r#"<p v-label="text"/>"#), Verdict::Mismatch);
}
