//! The gomoku module.
