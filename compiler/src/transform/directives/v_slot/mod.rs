//! `v-slot`: which children of a component make which slot, and how stable the slots are.
//!
//! The slots are planned when the component exits, and built once their content has been cached.

mod build;
mod plan;
mod scope;
mod stability;

pub use build::{SlotContent, build_slots};
pub use plan::{ImplicitSlot, SlotPlan, SlotRole, SlotSource, is_in_implicit_slot, plan_slots};
pub use scope::{SlotLoopScope, SlotScope};
