//! Reads what was pasted or opened, as the command does.

use std::ops::ControlFlow;

use gavotte::{Format, Found, Puzzle, Reader};
use serde::Deserialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use crate::fault::Fault;

/// The command's flags for input.
#[derive(Deserialize, Tsify)]
pub struct Reading {
    /// That of the file, if one was opened.
    name: Option<String>,
    input: Option<String>,
    cover: Option<String>,
    leave: Option<String>,
    size: Option<(usize, usize)>,
    set: Option<u8>,
    secondary: Option<usize>,
}

/// The name and the description of each format. The build writes them out for the page to offer.
#[wasm_bindgen(unchecked_return_type = "[string, string][]")]
pub fn formats() -> Result<JsValue, JsValue> {
    let formats: Vec<_> = Format::ALL.iter().map(|format| (format.name(), format.description())).collect();
    Ok(serde_wasm_bindgen::to_value(&formats)?)
}

impl Reading {
    /// The first puzzle, with warnings: the reader's, and one if anything follows it.
    pub fn first(&self, text: &str) -> Result<(Puzzle, Vec<String>), Fault> {
        let (mut first, mut warnings, mut has_more) = (None, Vec::new(), false);
        let read = self.visit(text, |found| {
            match found {
                Found::Puzzle(_) if first.is_some() => has_more = true,
                Found::Puzzle(puzzle) => first = Some(puzzle),
                Found::Note(warning) => warnings.push(warning),
                _ => {}
            }
            Ok(if has_more { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        let Some(first) = first else { return Err(read.expect_err("input without a puzzle is an error")) };
        if has_more {
            warnings.push("there are several puzzles, and only the first is shown".to_owned());
        } else if read.is_err() {
            warnings.push("what follows the first puzzle cannot be read; Solve says why".to_owned());
        }
        Ok((first, warnings))
    }

    /// Hands over each puzzle and warning, until the visitor breaks or fails.
    pub fn visit(
        &self,
        text: &str,
        mut visitor: impl FnMut(Found) -> Result<ControlFlow<()>, Fault>,
    ) -> Result<(), Fault> {
        let format = self.input.as_deref().map(str::parse).transpose()?;
        let format = format.or_else(|| Format::of_extension(self.name.as_ref()?));
        let reader = format.into_iter().fold(Reader::new(), Reader::format);
        let reader = self.size.into_iter().fold(reader, |reader, (rows, columns)| reader.size(rows, columns));
        let reader = self.set.into_iter().fold(reader, Reader::set).secondary(self.secondary.unwrap_or(0));
        let reader =
            self.cover.as_deref().map(str::parse).transpose()?.into_iter().fold(reader, Reader::cover);
        let reader = self.leave.as_deref().into_iter().fold(reader, Reader::leave);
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
