//! The pieces of a packing's file: a named set or some of one, or drawings.

use toml::de::{DeTable, DeValue};

use super::keys::{File, Value, check_keys, mistake, truth, words};
use super::labelled;
use crate::error::{Error, Result};
use crate::limits;
use crate::packing::board::MOST_NAMED;
use crate::packing::pieces::Copies;
use crate::packing::validate::check_pieces;
use crate::packing::{Cell, Lattice, Piece, PieceSet};
use crate::sorting::InOrder;
use crate::text::toml::{Reading, at};
use crate::text::words::{listed, named};

const KEYS_OF_PIECE: [&str; 3] = ["shape", "copies", "flip"];

/// What is said of all pieces, or of one.
#[derive(Clone, Copy)]
struct Handling {
    copies: Copies,
    flip: bool,
}

pub fn remedy() -> String {
    let sets = listed(PieceSet::ALL.map(|set| format!("\"{}\"", set.name())), "or");
    format!("write `pieces =` and {sets}, or draw them under [pieces]")
}

/// `None` if the pieces are drawn.
pub fn named_set(listed: &Value) -> Reading<Option<PieceSet>> {
    if listed.get_ref().is_table() {
        return Ok(None);
    }
    let name = listed.get_ref().as_str();
    let name =
        name.ok_or_else(|| mistake(listed, "`pieces` is neither the name of a set nor a table", &remedy()))?;
    let set = named(name, &PieceSet::ALL, PieceSet::name);
    set.map(Some).map_err(|_| mistake(listed, "unknown set of pieces", &remedy()))
}

/// In the order of the file. A piece has the `usual` copies unless the file says otherwise.
pub fn read(file: &File, table: &DeTable, listed: &Value, usual: Copies) -> Reading<Vec<Piece>> {
    let handling = Handling { copies: usual, flip: true }.amended(table)?;
    let mut pieces = Vec::new();
    for (name, value) in
        listed.get_ref().as_table().into_iter().flatten().in_order_by(|(name, _)| name.span().start)
    {
        let piece = drawn(file, name.get_ref(), value, handling)?;
        check_pieces(std::slice::from_ref(&piece), file.lattice).map_err(at(name))?;
        pieces.push(piece);
    }
    let of_set = named_set(listed)?.into_iter().flat_map(PieceSet::pieces);
    pieces.extend(of_set.map(|piece| handling.applied_to(piece)));
    if let Some(only) = table.get("only") {
        pieces = chosen(&pieces, only)?;
    }
    check_pieces(&pieces, file.lattice).map_err(at(listed))?;
    Ok(pieces)
}

/// Pieces in a solid turn every way, so `flip = true` there would promise mirror images.
pub fn check_no_flip(table: &DeTable, listed: &Value) -> Reading<()> {
    let own =
        listed.get_ref().as_table().into_iter().flatten().filter_map(|(_, piece)| piece.get_ref().as_table());
    let mut flips = [table].into_iter().chain(own).filter_map(|table| table.get("flip"));
    flips.find(|flip| flip.get_ref().as_bool() == Some(true)).map_or(Ok(()), |flip| {
        let remedy = "remove `flip`: pieces turn every way in space, but are never mirrored";
        Err(mistake(flip, "pieces in a solid cannot be flipped", remedy))
    })
}

fn chosen(pieces: &[Piece], only: &Value) -> Reading<Vec<Piece>> {
    let (find, mut chosen) = (labelled::finder(pieces), Vec::<Piece>::new());
    for name in words(only)?.into_iter().take(limits::PIECES + 1) {
        let some = || listed(pieces.iter().take(MOST_NAMED).map(Piece::name), "or");
        let piece = find(name).ok_or_else(|| {
            mistake(only, format!("there is no piece `{name}`"), &format!("use names such as {}", some()))
        })?;
        if chosen.iter().any(|other| other.name == piece.name) {
            return Err(mistake(only, format!("`{name}` is named twice"), "name it once, and use `copies`"));
        }
        chosen.push(piece.clone());
    }
    Ok(chosen)
}

fn drawn(file: &File, name: &str, value: &Value, handling: Handling) -> Reading<Piece> {
    let (shape, handling) = match value.get_ref().as_table() {
        Some(table) => {
            check_keys(table, &KEYS_OF_PIECE, "a piece")?;
            let missing =
                || mistake(value, "this piece has no `shape`", r###"add one, as in `shape = "##"`"###);
            (table.get("shape").ok_or_else(missing)?, handling.amended(table)?)
        }
        None => (value, handling),
    };
    let drawing = file.drawing(shape, &|_| false)?;
    if let Some(mark) = drawing.marks.iter().find(|mark| mark.text != "#" && file.colour(mark.text).is_none())
    {
        return Err(mark.mistake(format!("`{}` is not a cell", mark.text), cell_remedy(file, mark.text)));
    }
    // A `Piece` has no frame of its own, so its columns are moved until its triangles point as they are drawn.
    let shift = u32::from(file.lattice == Lattice::Triangles && drawing.frame.is_shifted);
    let cells =
        drawing.marks.iter().map(|mark| Cell([mark.cell.0[0], mark.cell.0[1], mark.cell.0[2] + shift]));
    let colours = drawing.marks.iter().map(|mark| file.colour(mark.text)).collect();
    Ok(handling.applied_to(Piece { colours, ..Piece::new(name, cells) }))
}

/// For a mark that means nothing.
pub fn cell_remedy(file: &File, mark: &str) -> &'static str {
    match mark {
        "^" | "v" | "▲" | "▼" if file.lattice != Lattice::Triangles => {
            r#"for triangles add `grid = "triangles"`"#
        }
        _ => {
            "draw `#` for a cell and `.` for a gap, with each row on a new line; a colour must be among the `colours`"
        }
    }
}

fn copies(value: &DeValue) -> Result<Copies> {
    let number = |digits: &str, radix| match u32::from_str_radix(digits.trim(), radix)
        .map_err(|error| *error.kind())
    {
        Ok(copies @ ..=limits::MULTIPLICITY) => Ok(copies),
        Ok(_) | Err(std::num::IntErrorKind::PosOverflow) => {
            Err(Error::too_large("the number of copies", limits::MULTIPLICITY))
        }
        Err(_) => {
            let remedy = r#"write a whole number, a range such as "0:1" or "2:", or "any""#;
            Err(Error::invalid("this is not a number of copies", remedy))
        }
    };
    let bound = |digits: &str| (!digits.trim().is_empty()).then(|| number(digits, 10)).transpose();
    let text = value.as_str().unwrap_or_default();
    match (value, text.split_once(':')) {
        (DeValue::Integer(digits), _) => number(digits.as_str(), digits.radix()).map(Copies::exactly),
        (_, Some((least, most))) => match (bound(least)?.unwrap_or(0), bound(most)?) {
            (least, Some(most)) if most < least => {
                Err(Error::invalid("this range is empty", "put the smaller number first"))
            }
            (least, most) => Ok(Copies { least, most }),
        },
        _ if text.trim().eq_ignore_ascii_case("any") => Ok(Copies::ANY),
        _ => number(text, 10).map(Copies::exactly),
    }
}

impl Handling {
    fn amended(self, table: &DeTable) -> Reading<Self> {
        let own = table.get("copies").map(|value| copies(value.get_ref()).map_err(at(value))).transpose()?;
        Ok(Self { copies: own.unwrap_or(self.copies), flip: truth(table, "flip")?.unwrap_or(self.flip) })
    }

    fn applied_to(self, piece: Piece) -> Piece {
        Piece { copies: self.copies, is_one_sided: !self.flip, ..piece }
    }
}
