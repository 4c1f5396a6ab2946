//! The distinctions of Vue's own IR that show in its output.

use super::{ConstantType, Expr, Handler};

impl Expr<'_> {
    /// Whether Vue holds it as one string of code.
    pub(crate) fn is_simple(&self) -> bool {
        match self {
            Self::User(expression) => !expression.is_compound(),
            Self::Null
            | Self::Undefined
            | Self::Bool(_)
            | Self::Number(_)
            | Self::String(_)
            | Self::BranchKey(_)
            | Self::PropNames(_)
            | Self::EventModifiers(_)
            | Self::ModelModifiers(_)
            | Self::Helper(_)
            | Self::Asset(_)
            | Self::Setup(_)
            | Self::Hoisted(_)
            | Self::Handler(Handler::Empty) => true,
            Self::Server(code) => matches!(code, super::server::Code::Verbatim(_)),
            _ => false,
        }
    }

    /// Whether Vue holds it as strings of code, perhaps with expressions between them.
    pub(crate) fn is_textual(&self) -> bool {
        self.is_simple()
            || matches!(
                self,
                Self::User(_) | Self::Interpolation(_) | Self::Concat(_) | Self::Handler(_)
            )
    }

    /// How constant Vue takes it to be. Calls, arrays and objects count as dynamic, and so does
    /// `true`, which keeps the props of a `ref` in a loop from being hoisted.
    pub fn constant_type(&self) -> ConstantType {
        match self {
            Self::String(_) | Self::Number(_) | Self::Null => ConstantType::CanStringify,
            Self::BranchKey(_) | Self::ModelModifiers(_) | Self::Hoisted(_) | Self::Cache(_) => {
                ConstantType::CanCache
            }
            Self::User(expression)
            | Self::Interpolation(expression)
            | Self::Handler(
                Handler::Inline(expression)
                | Handler::Forward(expression)
                | Handler::Assign(expression),
            ) => expression.constant_type(),
            Self::Concat(parts) => parts.iter().map(Self::constant_type).min().unwrap_or_default(),
            _ => ConstantType::NotConstant,
        }
    }
}
