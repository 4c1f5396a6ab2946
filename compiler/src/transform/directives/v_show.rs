//! `v-show`, which is all done at run time.

use crate::Code;
use crate::ir::Helper;
use crate::transform::{Context, DirectiveTransform, DirectiveUse, Runtime};

pub struct VShow;

impl DirectiveTransform for VShow {
    fn transform<'a>(&self, usage: &mut DirectiveUse<'_, 'a>, context: &mut Context<'a>) {
        if usage.directive.expression.is_none() {
            context.error(Code::VShowNoExpression, usage.directive.span);
        }
        context.helper(Helper::VShow);
        usage.runtime = Runtime::Helper(Helper::VShow);
    }
}
