//! The tuned numbers of a search: constants, unless the `tune` feature makes them settable.

use std::ops::RangeInclusive;
#[cfg(feature = "tune")]
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use thiserror::Error;

/// One row of a game's table of parameters.
#[derive(Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub default: i32,
    /// The values with which the search stays sound.
    pub range: RangeInclusive<i32>,
    #[cfg(feature = "tune")]
    pub(crate) value: &'static AtomicI32,
}

/// Why a parameter keeps the value that it had.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum ParameterError {
    #[cfg(not(feature = "tune"))]
    #[error("{0} is a constant in this build; build with `--features tune` to set it")]
    Constant(&'static str),
    #[error("{name} must be a whole number from {} to {}", range.start(), range.end())]
    Value { name: &'static str, range: RangeInclusive<i32> },
}

impl Parameter {
    /// The parameter of this name, in any case.
    pub fn find<'a>(table: &'a [Self], name: &str) -> Option<&'a Self> {
        table.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(name))
    }

    /// Gives every search of this process the value in `text`.
    pub fn set(&self, text: &str) -> Result<(), ParameterError> {
        let value = text.parse().ok().filter(|value| self.range.contains(value));
        self.store(
            value.ok_or(ParameterError::Value { name: self.name, range: self.range.clone() })?,
        )
    }

    #[cfg(feature = "tune")]
    #[expect(clippy::unnecessary_wraps, reason = "it fails without the feature")]
    fn store(&self, value: i32) -> Result<(), ParameterError> {
        self.value.store(value, Relaxed);
        Ok(())
    }

    #[cfg(not(feature = "tune"))]
    const fn store(&self, _: i32) -> Result<(), ParameterError> {
        Err(ParameterError::Constant(self.name))
    }
}

/// Declares a game's parameters, each as `name = value in min..=max;`.
///
/// Each becomes a function that gives its value, and a row of `PARAMETERS`. `sanqi tune` prints
/// its results in this form. The clock's parameters must be among them, for `time_management`.
macro_rules! parameters {
    ($($(#[$doc:meta])* $name:ident = $value:literal in $min:literal..=$max:literal;)*) => {
        $(
            const _: () = assert!($min <= $value && $value <= $max, stringify!($name));

            $(#[$doc])*
            #[inline(always)]
            pub fn $name() -> i32 {
                cfg_select! {
                    feature = "tune" => values::$name.load(std::sync::atomic::Ordering::Relaxed),
                    _ => $value,
                }
            }
        )*

        #[cfg(feature = "tune")]
        #[expect(non_upper_case_globals, reason = "each is named after its function")]
        mod values {
            use std::sync::atomic::AtomicI32;

            $(pub static $name: AtomicI32 = AtomicI32::new($value);)*
        }

        pub static PARAMETERS: &[$crate::search::Parameter] = &[$($crate::search::Parameter {
            name: stringify!($name),
            default: $value,
            range: $min..=$max,
            #[cfg(feature = "tune")]
            value: &values::$name,
        }),*];

        /// The clock's parameters, for a side that saves time for this many moves.
        pub fn time_management(moves_to_plan_for: i32) -> $crate::search::TimeManagement {
            $crate::search::TimeManagement {
                moves_to_plan_for: moves_to_plan_for.unsigned_abs(),
                optimum: time_optimum(),
                maximum: time_maximum(),
                instability: time_instability(),
                node_fraction: time_node_fraction(),
                falling_eval: time_falling_eval(),
                setback: time_setback(),
            }
        }
    };
}

pub(crate) use parameters;

#[cfg(test)]
mod tests {
    use super::*;

    parameters! {
        margin = 40 in -10..=90;
        time_optimum = 75 in 1..=100;
        time_maximum = 400 in 100..=800;
        time_instability = 100 in 0..=200;
        time_node_fraction = 135 in 0..=180;
        time_falling_eval = 100 in 0..=200;
        time_setback = 0 in 0..=200;
    }

    #[test]
    fn a_parameter_is_settable_within_its_range_only_under_the_feature() {
        let parameter = Parameter::find(PARAMETERS, "Margin").unwrap();
        let refusal = parameter.set("91").unwrap_err().to_string();
        assert_eq!(refusal, "margin must be a whole number from -10 to 90");
        assert_eq!(parameter.set("-10").is_ok(), cfg!(feature = "tune"));
        assert_eq!(margin(), if cfg!(feature = "tune") { -10 } else { 40 });
        assert_eq!(time_management(9).optimum, 75);
    }
}
