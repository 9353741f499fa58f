//! Counts as strings, since JSON readers round large numbers.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use crate::count::Count;

pub fn serialize<S: Serializer>(count: &Count, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(count)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Count, D::Error> {
    Count::from_decimal(&String::deserialize(deserializer)?)
        .ok_or_else(|| D::Error::custom("the count is not a decimal number"))
}

/// For a count that may be absent, and is never 0.
pub mod divisor {
    use super::{Count, Deserializer, Error, Serializer};

    pub fn serialize<S: Serializer>(count: &Option<Count>, serializer: S) -> Result<S::Ok, S::Error> {
        super::serialize(count.as_ref().unwrap_or(&Count::ONE), serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Count>, D::Error> {
        let count = super::deserialize(deserializer)?;
        if count.is_zero() { Err(D::Error::custom("there cannot be 0 symmetries")) } else { Ok(Some(count)) }
    }
}
