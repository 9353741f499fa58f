//! A puzzle file with `digits`.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::digits::builder::foreign_digit;
use crate::digits::grid::Frame;
use crate::digits::{Cell, Grid, GridBuilder, Rule};
use crate::error::{Error, Result};
use crate::kinds::Heading;
use crate::kinds::rules::RegionName;
use crate::kinds::rules::read::{self, Atlas, Named, Statement};
use crate::sorting::InOrder;
use crate::text::toml::{Reading, at, unparsed};
use crate::text::{Size, drawn};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    title: String,
    digits: Spanned<String>,
    board: Option<Spanned<String>>,
    regions: Option<Spanned<String>>,
    cages: Option<Spanned<String>>,
    #[serde(default)]
    rules: read::Table,
}

/// The cells with one label in a drawing of regions.
struct Patch<'a> {
    /// "region" or "cage".
    noun: &'static str,
    label: &'a str,
    cells: Vec<Cell>,
    /// Where it first stands.
    bytes: Range<usize>,
    rules: Vec<Rule>,
}

impl Patch<'_> {
    fn name(&self) -> String {
        format!("{} {}", self.noun, self.label)
    }

    fn named(&self) -> Named {
        (Some(RegionName::Lettered(self.name())), self.cells.clone())
    }
}

struct Drawings<'a> {
    frame: Frame,
    /// By label in lower case, and noun.
    patches: FxHashMap<(String, &'static str), Patch<'a>>,
}

pub fn read(text: &str) -> Reading<Grid> {
    let file: File = toml::from_str(text).map_err(unparsed)?;
    let digits = digits(file.digits.get_ref()).map_err(at(&file.digits))?;
    let drawn = [("region", &file.regions), ("cage", &file.cages)];
    let drawn = drawn.into_iter().filter_map(|(noun, drawing)| Some((noun, drawing.as_ref()?))).collect_vec();
    let outline = file.board.as_ref().or(drawn.first().map(|&(_, drawing)| drawing)).ok_or_else(|| {
        (
            Error::invalid(
                "the grid is not drawn",
                "add `board`, with `?` for each empty cell, or `regions`",
            ),
            file.digits.span(),
        )
    })?;
    let mut builder = cells(outline, file.board.is_some(), digits, text)?;
    let mut drawings =
        Drawings { frame: builder.bare_frame().map_err(at(outline))?, patches: FxHashMap::default() };
    drawn.into_iter().try_for_each(|(noun, drawing)| drawings.add(noun, drawing, text))?;

    let mut ruled = FxHashSet::default();
    for Statement { regions, rules, bytes } in read::statements(&file.rules, &drawings)? {
        for (name, cells) in regions {
            if let Some(cell) = cells.iter().duplicates().next() {
                return Err((
                    Error::invalid(format!("{cell} is twice in one region"), "name it once"),
                    bytes,
                ));
            }
            let label = if let Some(RegionName::Lettered(label)) = name { Some(label) } else { None };
            for &rule in &rules {
                builder = builder.labelled(label.clone(), cells.clone(), rule);
            }
            ruled.extend(label);
        }
    }
    for patch in drawings.patches() {
        if patch.rules.is_empty() && !ruled.contains(&patch.name()) {
            let remedy = format!("add one under [rules], for `{}` or for all `{}s`", patch.label, patch.noun);
            return Err((
                Error::invalid(format!("{} has no rule", patch.name()), remedy),
                patch.bytes.clone(),
            ));
        }
        for &rule in &patch.rules {
            builder = builder.labelled(Some(patch.name()), patch.cells.clone(), rule);
        }
    }
    Ok(Grid { heading: Heading::titled(&file.title), ..builder.build().map_err(at(outline))? })
}

fn digits(text: &str) -> Result<RangeInclusive<u8>> {
    let ends = ["-", "–", "..", ":", "to"].into_iter().find_map(|mark| text.split_once(mark));
    match ends.map(|(low, high)| [low, high].map(|end| end.trim().parse::<u8>())) {
        Some([Ok(low), Ok(high)]) if low <= high => Ok(low..=high),
        _ => Err(Error::invalid(
            format!("`{text}` is no range of digits"),
            r#"write the lowest and the highest, as in "1-9", from 0 to 255"#,
        )),
    }
}

/// The holes, and on a board the givens.
fn cells(
    drawing: &Spanned<String>,
    is_board: bool,
    digits: RangeInclusive<u8>,
    file: &str,
) -> Reading<GridBuilder> {
    let (Size { rows, columns }, words) = drawn::read(drawing, file, is_board && *digits.end() > 9)?;
    let (mut builder, mut has_blank, mut hole) =
        (Grid::builder(rows, columns, digits.clone()), !is_board, None);
    for (cell, word, bytes) in words {
        match (word, word.parse::<u64>().map(u8::try_from)) {
            (".", _) => (builder, hole) = (builder.hole(cell), hole.or(Some(bytes))),
            _ if !is_board => {}
            (_, Ok(Ok(digit))) if digits.contains(&digit) => builder = builder.given(cell, digit),
            ("?" | "_" | "0", _) => has_blank = true,
            (_, Ok(_)) => return Err((foreign_digit(word, &digits), bytes)),
            _ => {
                let remedy =
                    "write `?` for an empty cell, `.` for a hole, or a digit; draw regions under `regions`";
                return Err((Error::invalid(format!("`{word}` is not a cell"), remedy), bytes));
            }
        }
    }
    // Read as holes, a Sudoku's dots would leave a grid that is solved already.
    let remedy = "here `.` is a hole, which takes no digit; write `?` for an empty cell";
    hole.filter(|_| !has_blank)
        .map_or(Ok(builder), |bytes| Err((Error::invalid("the board has no empty cell", remedy), bytes)))
}

impl<'a> Drawings<'a> {
    /// Each word is a label, perhaps with a rule as in `a:12`.
    fn add(&mut self, noun: &'static str, drawing: &'a Spanned<String>, file: &str) -> Reading<()> {
        let (size, words) = drawn::read(drawing, file, false)?;
        if size != self.size() {
            let (rows, columns) = (self.frame.rows, self.frame.columns);
            let message =
                format!("this drawing is {}×{}, but the grid is {rows}×{columns}", size.rows, size.columns);
            return Err((
                Error::invalid(message, format!("write `.` for a cell that is in no {noun}")),
                drawing.span(),
            ));
        }
        for (cell, word, bytes) in words.into_iter().filter(|(_, word, _)| *word != ".") {
            let (label, rule) =
                word.split_once(':').map_or((word, None), |(label, rule)| (label, Some(rule)));
            let mistake = |message: String, remedy: &str| (Error::invalid(message, remedy), bytes.clone());
            if label.is_empty() || !label.chars().all(char::is_alphanumeric) {
                return Err(mistake(
                    format!("`{word}` is not a label"),
                    "use letters or digits, and `:` before a rule, as in `a:12`",
                ));
            }
            if !self.frame.has(cell) {
                return Err(mistake(format!("{cell} is a hole"), "write `.` here too, or `?` on the board"));
            }
            let new = || Patch { noun, label, cells: Vec::new(), bytes: bytes.clone(), rules: Vec::new() };
            let patch = self.patches.entry((label.to_lowercase(), noun)).or_insert_with(new);
            if patch.label != label {
                let message = format!("`{label}` and `{}` differ only in letter case", patch.label);
                return Err(mistake(
                    message,
                    "spell one label one way; for more labels, use two letters or numbers",
                ));
            }
            patch.cells.push(cell);
            match rule.map(|rule| read::rule(rule, &mut (0..))) {
                None => {}
                Some(Ok(Some(rule)))
                    if patch.rules.iter().all(|&own| own == rule) && !matches!(rule, Rule::SharedSum(_)) =>
                {
                    patch.rules = vec![rule]
                }
                Some(_) if patch.rules.is_empty() => {
                    return Err(mistake(
                        format!("`{word}` has no rule after its label"),
                        "write 12 for a sum, or 24x, 3- or 2/",
                    ));
                }
                Some(_) => {
                    let remedy = "give each its own label, or put further rules under [rules]";
                    return Err(mistake(format!("{} has a rule already", patch.name()), remedy));
                }
            }
        }
        Ok(())
    }

    /// In the order of the file.
    fn patches(&self) -> impl Iterator<Item = &Patch<'a>> {
        self.patches.values().in_order_by(|patch| (patch.bytes.start, patch.cells[0]))
    }

    /// The stretches of two cells or more from hole to hole, across and then down.
    fn runs(&self) -> Vec<Vec<Cell>> {
        let lines =
            (0..self.frame.rows).map(RegionName::Row).chain((0..self.frame.columns).map(RegionName::Column));
        let runs = |line: Vec<Cell>| {
            line.chunk_by(|one, next| one.touches(*next))
                .filter(|run| run.len() > 1)
                .map(Vec::from)
                .collect_vec()
        };
        lines.flat_map(|line| runs(self.frame.line(&line))).collect()
    }
}

impl Atlas for Drawings<'_> {
    const NAMES: &'static str = "a label, `regions`, `cages`, `boxes`, `runs`, `all`";
    const RULES: &'static str = r#"write a sum such as 12, or "< 5", "product 12", "difference 3", "quotient 2", "equal", "different", "1 to n", "increasing", "apart", "same sum" or "any""#;

    fn size(&self) -> Size {
        Size { rows: self.frame.rows, columns: self.frame.columns }
    }

    fn has(&self, cell: Cell) -> bool {
        self.frame.has(cell)
    }

    fn regions(&self, name: &str) -> Option<std::result::Result<Vec<Named>, &'static str>> {
        let unlabelled =
            |regions: Vec<Vec<Cell>>| regions.into_iter().map(|cells| (None, cells)).collect_vec();
        let (noun, label) =
            name.split_once(' ').map_or((None, name), |(noun, label)| (Some(noun), label.trim()));
        let nouns = ["region", "cage"].into_iter().filter(|&own| noun.is_none_or(|noun| noun == own));
        let mut labelled = nouns.filter_map(|noun| self.patches.get(&(label.to_owned(), noun)));
        let (regions, lack) = match (labelled.next(), labelled.next(), name) {
            (Some(_), Some(_), _) => {
                (Vec::new(), "is both a region and a cage; put `region` or `cage` before it")
            }
            (Some(patch), ..) => (vec![patch.named()], ""),
            (.., "regions" | "cages") => {
                let drawn = self.patches().filter(|patch| name.starts_with(patch.noun));
                (drawn.map(Patch::named).collect(), "has no drawing of that name above [rules]")
            }
            (.., "boxes") => (
                unlabelled(self.frame.boxes()),
                "do not fit this grid and its digits; draw them under `regions`",
            ),
            (.., "runs") => (unlabelled(self.runs()), "are not on this grid"),
            (.., "all") => (unlabelled(vec![self.frame.cells().collect()]), ""),
            _ => return None,
        };
        Some(if regions.is_empty() { Err(lack) } else { Ok(regions) })
    }
}
