//! JSON values one after another, with errors that point into the text.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::format::text::{lines, locate_in};

/// Each value with the byte at which it starts.
pub fn values<T: DeserializeOwned>(text: &str, remedy: &str) -> impl Iterator<Item = Result<(usize, T)>> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    std::iter::from_fn(move || {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        Some(stream.next()?.map(|value| (start, value)).map_err(|error| located(text, &error, remedy)))
    })
}

fn located(text: &str, error: &serde_json::Error, remedy: &str) -> Error {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let line = lines(text)
        .take(error.line())
        .last()
        .map_or(0, |line| line.text.as_ptr().addr() - text.as_ptr().addr());
    let byte = line + error.column().saturating_sub(1);
    locate_in(text, Error::invalid(message, remedy), byte..byte + 1)
}
