//! The jiaqi module.
