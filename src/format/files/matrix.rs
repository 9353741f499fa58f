//! A matrix of 0 and 1: a column per item, a row per option.

use itertools::Itertools;

use super::{Found, Input, Puzzle, Sink, row};
use crate::error::{Error, Result};
use crate::problem::{ItemId, Problem, ProblemBuilder};

pub fn read(input: &mut Input, secondary: usize, sink: Sink) -> Result<()> {
    let (mut builder, mut items, mut first_line) = (Problem::builder(), Vec::new(), None);
    let mut gaps = Vec::new();
    while let Some(line) = input.next_line()? {
        if first_line.is_some() && row::rows(line.text).next().is_none() && row::has_words(line.text) {
            // A matrix may have any height, so nothing else would show that a row was lost.
            let error = Error::invalid(
                "this line among the rows is not a row",
                "use 0 and 1, or start a comment with `#`",
            );
            return Err(line.locate(error, line.text.trim()));
        }
        for text in row::rows(line.text) {
            let bit = |word| bit(word).map_err(|error| line.locate(error, word));
            let bits: Vec<_> = row::entries(text).map(bit).try_collect()?;
            match first_line {
                None => {
                    items = declare(&mut builder, bits.len(), secondary)
                        .map_err(|error| line.locate(error, text))?
                }
                Some(first_line) if bits.len() != items.len() => {
                    return Err(row::ragged(line, bits.len(), first_line, items.len()));
                }
                Some(first_line) if row::gaps(line.text) != gaps => {
                    return Err(row::uneven_gaps(line, first_line));
                }
                Some(_) => {}
            }
            if first_line.is_none() {
                (first_line, gaps) = (Some(line.number), row::gaps(line.text));
            }
            let covered = items.iter().zip(bits).filter(|&(_, bit)| bit).map(|(&item, _)| item);
            builder.option(covered).map_err(|error| line.locate(error, text))?;
        }
    }
    if first_line.is_some() {
        let _ = sink(Found::Puzzle(Puzzle::Matrix(Box::new(builder.build()))));
    }
    Ok(())
}

fn bit(word: &str) -> Result<bool> {
    match word {
        "0" => Ok(false),
        "1" => Ok(true),
        _ => row::truth(word).ok_or_else(|| {
            Error::invalid(format!("`{word}` is neither 0 nor 1"), "use 0 and 1, or False and True")
        }),
    }
}

fn declare(builder: &mut ProblemBuilder, columns: usize, secondary: usize) -> Result<Vec<ItemId>> {
    let primary = columns.checked_sub(secondary).ok_or_else(|| {
        Error::invalid(
            format!("the matrix has {columns} columns, fewer than --secondary {secondary}"),
            "lower --secondary",
        )
    })?;
    let mut declare = |column| match column <= primary {
        true => builder.primary(format_args!("c{column}")),
        false => builder.secondary(format_args!("c{column}")),
    };
    (1..=columns).map(&mut declare).collect()
}
