//! `gavotte._core`: the private half of the Python package. It speaks in options' indices, and never calls Python
//! from a search. `package/gavotte/_core.pyi` describes it.

mod batches;
mod matrix;
mod model;
mod question;
mod search;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{matrix::build, model::Model, model::read, question::Outcome, search::Search};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
