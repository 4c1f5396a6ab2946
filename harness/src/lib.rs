//! Checks Vue templates.

pub mod message;
