//! A directive transform that compiles `v-label="text"` to two props, so that nothing of the
//! directive is left to run.
//!
//!     cargo run -p blocktree-compiler --example custom_directive

use std::sync::Arc;

use blocktree_compiler::ir::{Expr, Key};
use blocktree_compiler::transform::{Context, DirectiveTransform, DirectiveUse};
use blocktree_compiler::{Arena, Code, Diagnostic, Options, compile};

struct Label;

impl DirectiveTransform for Label {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        let Some(text) = usage.directive.expression else {
            let error = Diagnostic::new(Code::Plugin, usage.directive.span);
            return context.report(error.with_detail("`v-label` needs a text"));
        };
        usage.add_prop(Key::Static("title"), Expr::User(text));
        usage.add_prop(Key::Static("aria-label"), Expr::User(text));
    }
}

fn main() {
    let options = Options {
        directive_transforms: vec![("label".into(), Arc::new(Label))],
        ..Options::default()
    };
    let arena = Arena::new();
    println!("{}\n", compile(&arena, r#"<button v-label="t('close')">×</button>"#, &options).code);
    for error in compile(&arena, "<button v-label/>", &options).diagnostics {
        println!("{:?}: {error}", error.span);
    }
}
