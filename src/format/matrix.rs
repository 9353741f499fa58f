//! A matrix of 0 and 1: a column per item, a row per option.

use itertools::Itertools;

use super::{Found, Input, Puzzle, Sink, row};
use crate::error::{Error, Result};
use crate::problem::{ItemId, Problem, ProblemBuilder};

/// What the first row fixes for all the others.
struct Shape {
    line: usize,
    items: Vec<ItemId>,
    gaps: Vec<usize>,
}

pub fn read(input: &mut Input, secondary: usize, sink: Sink) -> Result<()> {
    let (mut builder, mut shape, mut titles) = (Problem::builder(), None::<Shape>, Vec::new());
    while let Some(line) = input.next_line()? {
        // A matrix may have any height, so nothing else would show that a damaged row was taken for a title.
        if row::rows(line.text).next().is_none() && row::has_words(line.text) {
            let error = Error::invalid("this line is not a row", "use 0 and 1, or start a comment with `# `");
            let error = line.locate(error, line.text.trim());
            if shape.is_some() {
                return Err(error);
            }
            titles.extend(
                row::words(line.text)
                    .any(|word| bit(word).is_ok())
                    .then(|| (row::words(line.text).count(), error)),
            );
        }
        for text in row::rows(line.text) {
            let bit = |word| bit(word).map_err(|error| line.locate(error, word));
            let (bits, gaps): (Vec<_>, _) =
                (row::entries(text).map(bit).try_collect()?, row::gaps(line.text));
            if let Some((_, error)) = titles.drain(..).find(|&(words, _)| words == bits.len()) {
                return Err(error);
            }
            let shape = match &mut shape {
                Some(shape) if bits.len() != shape.items.len() => {
                    return Err(row::ragged(line, bits.len(), shape.line, shape.items.len()));
                }
                Some(shape) if gaps != shape.gaps => return Err(row::uneven_gaps(line, shape.line)),
                Some(shape) => shape,
                None => {
                    let items = declare(&mut builder, bits.len(), secondary)
                        .map_err(|error| line.locate(error, text))?;
                    shape.insert(Shape { line: line.number, items, gaps })
                }
            };
            let covered = shape.items.iter().zip(bits).filter(|&(_, bit)| bit).map(|(&item, _)| item);
            builder.option(covered).map_err(|error| line.locate(error, text))?;
        }
    }
    if shape.is_some() {
        let _ = sink(Found::Puzzle(Puzzle::Matrix(Box::new(builder.build()))));
    }
    Ok(())
}

fn bit(word: &str) -> Result<bool> {
    match row::whole(word) {
        Some(0.0) => Ok(false),
        Some(1.0) => Ok(true),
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
