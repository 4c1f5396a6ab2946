//! A Vue 3 template compiler.
