//! Reads what was pasted or opened, as the command does.

use std::ops::ControlFlow;

use gavotte::{Format, Found, Reader};
use serde::Deserialize;
use tsify::Tsify;

use crate::fault::Fault;

/// The command's flags for input.
#[derive(Deserialize, Tsify)]
pub struct Reading {
    /// That of the file, if one was opened.
    name: Option<String>,
    input: Option<Input>,
    size: Option<(usize, usize)>,
    set: Option<u8>,
    secondary: Option<usize>,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Input {
    Grid,
    Dlx,
    Matrix,
    Pips,
    Tatham,
    Toml,
    Orlib,
}

impl Reading {
    /// Hands over each puzzle and warning, until the visitor breaks or fails.
    pub fn visit(
        &self,
        text: &str,
        mut visitor: impl FnMut(Found) -> Result<ControlFlow<()>, Fault>,
    ) -> Result<(), Fault> {
        let format = self.input.map(Format::from).or_else(|| Format::of_extension(self.name.as_ref()?));
        let reader = format.into_iter().fold(Reader::new(), Reader::format);
        let reader = self.size.into_iter().fold(reader, |reader, (rows, columns)| reader.size(rows, columns));
        let reader = self.set.into_iter().fold(reader, Reader::set).secondary(self.secondary.unwrap_or(0));
        let mut failure = None;
        reader.visit_text(text, |found| {
            visitor(found).unwrap_or_else(|fault| {
                failure = Some(fault);
                ControlFlow::Break(())
            })
        })?;
        failure.map_or(Ok(()), Err)
    }
}

impl From<Input> for Format {
    fn from(input: Input) -> Self {
        match input {
            Input::Grid => Self::Grid,
            Input::Dlx => Self::Dlx,
            Input::Matrix => Self::Matrix,
            Input::Pips => Self::Pips,
            Input::Tatham => Self::Tatham,
            Input::Toml => Self::Toml,
            Input::Orlib => Self::Orlib,
        }
    }
}
