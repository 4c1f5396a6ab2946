//! Checks Vue templates.
