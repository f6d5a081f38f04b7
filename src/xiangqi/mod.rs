//! The xiangqi module.
