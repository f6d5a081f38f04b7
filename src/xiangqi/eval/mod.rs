//! Xiangqi's evaluation and policy.

mod evaluator;
pub(crate) mod features;
pub(crate) mod first_layout;
mod hand_crafted;
pub(crate) mod net;
pub(crate) mod policy;
pub(crate) mod relations;
pub(super) mod scale;

pub use evaluator::Evaluator;
