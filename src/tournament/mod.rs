//! The tournament module.
