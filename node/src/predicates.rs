//! Lets the compiler call options such as `isCustomElement`, which are functions of JavaScript.

use std::cell::RefCell;
use std::sync::Arc;

use blocktree_compiler::TagPredicate;
use napi::bindgen_prelude::{Env, FnArgs, FunctionRef};

/// Answers for the option with this name whether it holds for a tag.
pub type Ask = FunctionRef<FnArgs<(&'static str, String)>, bool>;

struct Caller {
    env: Env,
    ask: Ask,
    /// The first exception, after which nothing more is asked.
    thrown: Option<napi::Error>,
}

thread_local! {
    /// A predicate has to be `Send`, and a function of JavaScript is not.
    static CALLER: RefCell<Option<Caller>> = const { RefCell::new(None) };
}

/// Runs `work`, in which each [`predicate`] goes to `ask`.
pub fn asking<T>(env: Env, ask: Option<Ask>, work: impl FnOnce() -> T) -> napi::Result<T> {
    CALLER.set(ask.map(|ask| Caller { env, ask, thrown: None }));
    let result = work();
    CALLER.take().and_then(|caller| caller.thrown).map_or(Ok(result), Err)
}

pub fn predicate(option: &'static str) -> TagPredicate {
    Arc::new(move |tag| {
        let Some(mut caller) = CALLER.take() else { return false };
        let call = || caller.ask.borrow_back(&caller.env)?.call((option, tag.to_owned()).into());
        let answer = caller.thrown.take().map_or_else(call, Err);
        let answer = answer.map_err(|error| caller.thrown = Some(error)).unwrap_or_default();
        CALLER.set(Some(caller));
        answer
    })
}
