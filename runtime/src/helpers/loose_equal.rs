//! Vue's `looseEqual`, with which `v-model` and `style` props compare values.

use crate::js::{Value, Vm};
use crate::{Eval, Failure};

impl<'a> Vm<'a> {
    /// Whether two values have the same structure, with leaves that are the same as text.
    pub(crate) fn loose_equal(&self, a: Value<'a>, b: Value<'a>) -> Eval<bool> {
        let pairs: Vec<_> = match (a, b) {
            _ if a.strict_equals(b) => return Ok(true),
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter().map(Some)).collect()
            }
            (Value::Object(a), Value::Object(b)) if a.len() == b.len() => {
                a.iter().map(|(key, value)| (value, b.own(key))).collect()
            }
            (Value::Collection(_), Value::Collection(_)) | (Value::RegExp(_), Value::RegExp(_)) => {
                return Err(Failure::unsupported(
                    "`v-model` comparing two sets, maps or regular expressions",
                ));
            }
            _ if a.is_object() || b.is_object() => return Ok(false),
            _ => return Ok(self.to_string(a)? == self.to_string(b)?),
        };
        for (ours, theirs) in pairs {
            let Some(theirs) = theirs else { return Ok(false) };
            if !self.nested(|| self.loose_equal(ours, theirs))? {
                return Ok(false);
            }
        }
        Ok(a.as_array().is_some() || self.to_string(a)? == self.to_string(b)?)
    }
}
