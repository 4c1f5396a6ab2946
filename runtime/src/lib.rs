//! Runs render functions against an in-memory DOM.
