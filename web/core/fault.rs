//! The library's errors, as values that the page can lay out.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::JsValue;

/// What every function here throws.
#[derive(Serialize, Tsify)]
pub struct Fault {
    message: String,
    remedy: Option<String>,
    /// The line and the column.
    position: Option<(usize, usize)>,
    /// That line: before the mistake, the mistake, and after it.
    excerpt: Option<(String, String, String)>,
}

impl Fault {
    pub fn new(message: impl ToString, remedy: Option<&str>) -> Self {
        Self { message: message.to_string(), remedy: remedy.map(Into::into), position: None, excerpt: None }
    }
}

impl From<gavotte::Error> for Fault {
    fn from(error: gavotte::Error) -> Self {
        let excerpt = error.excerpt().filter(|(line, _)| !line.is_empty()).map(|(line, wrong)| {
            (line[..wrong.start].into(), line[wrong.clone()].into(), line[wrong.end..].into())
        });
        Self { position: error.position(), excerpt, ..Self::new(error.message(), error.remedy()) }
    }
}

impl From<gavotte::Stop> for Fault {
    fn from(stop: gavotte::Stop) -> Self {
        Self::new(stop, None)
    }
}

impl From<tsify::Error> for Fault {
    fn from(error: tsify::Error) -> Self {
        Self::new(error, None)
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        serde_wasm_bindgen::to_value(&fault).unwrap_or_else(Into::into)
    }
}
