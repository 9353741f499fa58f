//! The rules of a puzzle file, on a board for bones.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::drawing::Drawing;
use crate::domino::{BoardBuilder, Cell, RegionName, Rule};
use crate::error::Error;
use crate::kinds::rules::{self, read};
use crate::text::Size;
use crate::text::toml::Reading;

impl read::Atlas for Drawing {
    const NAMES: &str = "letters of the board";
    const RULES: &str =
        r#"write a sum such as 12, or "< 5", "> 5", "equal", "different", "same sum" or "any""#;

    fn size(&self) -> Size {
        Size { rows: self.rows, columns: self.columns }
    }

    fn has(&self, cell: Cell) -> bool {
        Self::has(self, cell)
    }

    fn regions(&self, name: &str) -> Option<Result<Vec<read::Named>, &'static str>> {
        let letter = name.chars().exactly_one().ok()?.to_ascii_uppercase();
        let drawn = self.regions.get(&letter).ok_or("is not drawn on the board");
        Some(drawn.map(|(cells, _)| vec![(Some(lettered(letter)), cells.clone())]))
    }

    fn takes(rule: rules::Rule) -> bool {
        for_pips(rule).is_some()
    }
}

fn for_pips(rule: rules::Rule) -> Option<Rule> {
    Some(match rule {
        rules::Rule::Sum(target) => Rule::Sum(target),
        rules::Rule::Less(target) => Rule::Less(target),
        rules::Rule::Greater(target) => Rule::Greater(target),
        rules::Rule::Equal => Rule::Equal,
        rules::Rule::Different => Rule::Different,
        rules::Rule::SharedSum(group) => Rule::SharedSum(group),
        _ => return None,
    })
}

fn lettered(letter: char) -> RegionName {
    RegionName::Lettered(letter.to_string())
}

pub fn apply(table: &read::Table, drawing: &Drawing, mut builder: BoardBuilder) -> Reading<BoardBuilder> {
    let mut spare_names = (0..)
        .map(RegionName::nth_lettered)
        .filter(|name| !drawing.regions.keys().any(|&letter| *name == lettered(letter)));
    let mut ruled = FxHashSet::default();
    for read::Statement { regions, rules, .. } in read::statements(table, drawing)? {
        let named = |(name, cells): read::Named| Some((name.or_else(|| spare_names.next())?, cells));
        let regions = regions.into_iter().filter_map(named).collect_vec();
        ruled.extend(regions.iter().map(|(name, _)| name.to_string()));
        for (rule, (name, cells)) in rules.into_iter().filter_map(for_pips).cartesian_product(&regions) {
            builder = builder.named_region(name.clone(), cells.iter().copied(), rule);
        }
    }
    match drawing.regions.iter().find(|&(&letter, _)| !ruled.contains(&lettered(letter).to_string())) {
        Some((letter, (_, bytes))) => {
            let remedy = format!(r#"add one under [rules], or `{letter} = "any"` if it has none"#);
            Err((Error::invalid(format!("region {letter} has no rule"), remedy), bytes.clone()))
        }
        None => Ok(builder),
    }
}
