//! Tells whether a new object or function could have been the old one.

use std::ptr;

use super::{Frame, FunctionKind, Value};

/// Deeper values, and larger ones, count as different.
const MAX_DEPTH: usize = 8;
const MAX_PARTS: usize = 10_000;

/// Whether two values have the same content. Functions are alike if they have the same code and captured values.
pub fn is_alike<'a>(a: Value<'a>, b: Value<'a>) -> bool {
    Search { parts: 0 }.values(a, b, 0)
}

struct Search {
    parts: usize,
}

impl Search {
    fn values<'a>(&mut self, a: Value<'a>, b: Value<'a>, depth: usize) -> bool {
        self.parts += 1;
        match (a, b) {
            _ if a.same_value(b) => true,
            _ if depth == MAX_DEPTH || self.parts > MAX_PARTS => false,
            (Value::Array(a), Value::Array(b)) => {
                a.len() == b.len()
                    && a.iter().zip(b.iter()).all(|(a, b)| self.values(a, b, depth + 1))
            }
            (Value::Object(a), Value::Object(b)) => {
                a.len() == b.len()
                    && a.entries()
                        .all(|(key, a)| b.own(key).is_some_and(|b| self.values(a, b, depth + 1)))
            }
            (Value::Function(a), Value::Function(b)) => match (&a.kind, &b.kind) {
                (FunctionKind::Closure(a, a_frame), FunctionKind::Closure(b, b_frame)) => {
                    ptr::eq(*a, *b) && self.frames(a_frame, b_frame, depth + 1)
                }
                (FunctionKind::Guarded(a), FunctionKind::Guarded(b)) => {
                    a.names == b.names && self.values(a.handler, b.handler, depth + 1)
                }
                _ => false,
            },
            _ => false,
        }
    }

    fn frames<'a>(&mut self, a: &'a Frame<'a>, b: &'a Frame<'a>, depth: usize) -> bool {
        let chain = |frame: &'a Frame<'a>| std::iter::successors(Some(frame), |frame| frame.parent);
        let mut distinct = chain(a).zip(chain(b)).take_while(|(a, b)| !ptr::eq(*a, *b));
        distinct.all(|(a, b)| {
            a.slots.iter().zip(b.slots).all(|(a, b)| self.values(a.get(), b.get(), depth))
        })
    }
}
