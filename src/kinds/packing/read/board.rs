//! What a packing's file says of its board: a box, a pyramid or a drawing, and the labels of the cells.

use rustc_hash::FxHashSet;
use toml::de::DeTable;

use super::drawing::Drawing;
use super::keys::{self, File, Value, mistake};
use super::{labelled, pieces};
use crate::error::{Error, Result};
use crate::packing::validate::check_name;
use crate::packing::{Cell, Packing, PackingBuilder, Piece};
use crate::sorting;
use crate::text::Size;
use crate::text::toml::{Reading, at};

/// The board, and the value that it comes from. `listed` is where the `pieces` are.
pub fn read<'a>(
    file: &File,
    table: &'a DeTable,
    listed: &Value,
    pieces: &[Piece],
) -> Reading<(PackingBuilder, &'a Value<'a>)> {
    let mut given = ["box", "pyramid", "board"].into_iter().filter_map(|key| Some((key, table.get(key)?)));
    let labels = table.get("labels");
    let Some((key, value)) = given.next().or(labels.map(|labels| ("labels", labels))) else {
        let remedy = r#"add `box = "6x10"`, or a `board` drawn with `#` and `.`, above the pieces"#;
        return Err(mistake(listed, "there is nothing to pack the pieces into", remedy));
    };
    if let Some((other, _)) = given.next() {
        return Err(mistake(value, format!("both `{key}` and `{other}` are given"), "keep one"));
    }
    let labels =
        labels.map(|labels| file.drawing(labels, &|_| true).map(|drawn| (drawn, labels))).transpose()?;
    let builder = match (key, &labels) {
        ("box", _) => of_box(value).map_err(at(value))?,
        ("pyramid", _) => {
            let side = keys::text(value).and_then(Size::side);
            let remedy = "write how many lie along a side of the base, as in `pyramid = 5`";
            Packing::pyramid(side.ok_or_else(|| mistake(value, "this is not a number of balls", remedy))?)
        }
        ("labels", Some((drawn, _))) => outlined(drawn)?,
        _ => drawn_board(file, value, pieces)?,
    };
    let builder = builder.lattice(file.lattice).pieces(pieces.iter().cloned());
    let Some((drawn, labels)) = labels else { return Ok((builder, value)) };
    check_no_piece_among(&drawn, pieces)?;
    let cells = builder.cells().map_err(at(value))?;
    Ok((labelled(builder, &cells, &drawn, labels)?, value))
}

fn of_box(size: &Value) -> Result<PackingBuilder> {
    let words = size.get_ref().as_str().unwrap_or_default().split(['x', 'X', '×', '*']);
    match words.map(Size::side).take(4).collect::<Option<Vec<_>>>().as_deref() {
        Some(&[rows, columns]) => Ok(Packing::builder(rows, columns)),
        Some(&[rows, columns, layers]) => Ok(Packing::builder(rows, columns).layers(layers)),
        _ => {
            let remedy = r#"write rows and columns as in "6x10", or with layers as in "3x4x5""#;
            Err(Error::invalid("this is not the size of a box", remedy))
        }
    }
}

/// A cell for every mark.
fn outlined(drawing: &Drawing) -> Reading<PackingBuilder> {
    drawing.unevenness.clone().map_or(Ok(()), Err)?;
    let mut builder = Packing::of_cells(drawing.marks.iter().map(|mark| mark.cell));
    (builder.sides, builder.is_shifted) = (drawing.sides, drawing.frame.is_shifted);
    Ok(builder.optional(drawing.marks.iter().filter(|mark| mark.text == "?").map(|mark| mark.cell)))
}

fn drawn_board(file: &File, value: &Value, pieces: &[Piece]) -> Reading<PackingBuilder> {
    let find = labelled::finder(pieces);
    let drawing = file.drawing(value, &|word| find(word).is_some())?;
    let (mut colours, mut placed) = (Vec::new(), Vec::new());
    for mark in drawing.marks.iter().filter(|mark| !["#", "?"].contains(&mark.text)) {
        match (file.colour(mark.text), find(mark.text)) {
            (Some(_), Some(piece)) if piece.name() == mark.text => {
                return Err(
                    mark.mistake(format!("`{}` is both a colour and a piece", mark.text), "rename one")
                );
            }
            (Some(colour), _) => colours.push((colour, mark.cell)),
            (None, Some(piece)) => placed.push((piece, mark)),
            (None, None) => {
                let message = format!("`{}` is not a cell, nor the name of a piece", mark.text);
                let remedy =
                    format!("{}; words on cells go in `labels`", pieces::cell_remedy(file, mark.text));
                return Err(mark.mistake(message, &remedy));
            }
        }
    }
    let mut builder = outlined(&drawing)?;
    sorting::sort_by(&mut placed, |(_, mark)| mark.text);
    for alike in placed.chunk_by(|one, other| one.1.text == other.1.text) {
        let ((piece, mark), cells) = (alike[0], alike.iter().map(|(_, mark)| mark.cell).collect());
        if !colours.is_empty() && piece.colours.iter().any(Option::is_some) {
            let message = format!("the name of `{}` hides the colours that it must match", piece.name());
            return Err(
                mark.mistake(message, "draw the board's colours there, and lay the piece with --placed")
            );
        }
        let copies = labelled::copies(drawing.frame, piece, mark.text, cells);
        builder = builder.placed(copies.map_err(|error| (error, mark.bytes.clone()))?);
    }
    Ok(colours.into_iter().fold(builder, |builder, (colour, cell)| builder.coloured(colour, [cell])))
}

/// A piece that is typed among the labels would otherwise be passed over.
fn check_no_piece_among(labels: &Drawing, pieces: &[Piece]) -> Reading<()> {
    let (find, mut seen) = (labelled::finder(pieces), FxHashSet::default());
    let mut named =
        labels.marks.iter().filter(|mark| !["#", "?"].contains(&mark.text) && find(mark.text).is_some());
    named.find(|mark| !seen.insert(mark.text.to_owned())).map_or(Ok(()), |mark| {
        let remedy = "keep the labels, and draw the piece in a `board` beside them, or use --placed";
        Err(mark.mistake(format!("the piece `{}` cannot be placed among the labels", mark.text), remedy))
    })
}

/// The labels go to the cells row by row, so their drawing need not line up with the board's.
fn labelled(
    mut builder: PackingBuilder,
    cells: &[Cell],
    drawing: &Drawing,
    labels: &Value,
) -> Reading<PackingBuilder> {
    let row = |cell: Cell| (cell.layer(), cell.row());
    let remedy = "give each cell a word, or `#` if it has none";
    let mut rows = cells.chunk_by(|&one, &other| row(one) == row(other));
    for marks in drawing.marks.chunk_by(|one, other| row(one.cell) == row(other.cell)) {
        let cells = rows.next().unwrap_or_default();
        if marks.len() != cells.len() {
            let message =
                format!("this row has labels for {} cells, and the board's has {}", marks.len(), cells.len());
            return Err(marks[0].mistake(message, remedy));
        }
        for (mark, &cell) in marks.iter().zip(cells).filter(|(mark, _)| !["#", "?"].contains(&mark.text)) {
            check_name(mark.text, "a label").map_err(|error| (error, mark.bytes.clone()))?;
            builder = builder.label(cell, mark.text);
        }
    }
    rows.next()
        .map_or(Ok(builder), |_| Err(mistake(labels, "the labels have fewer rows than the board", remedy)))
}
