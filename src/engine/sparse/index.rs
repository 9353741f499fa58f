//! The matrix by columns, built once and shared by all threads.

use rustc_hash::FxHashMap;

use crate::engine::sets::{Word, sparse};
use crate::engine::sums::SumIndex;
use crate::jagged::Jagged;
use crate::problem::{Entry, ItemId, OptionId, Problem};

/// A problem arranged for searching. Options that can never be chosen are in no column.
#[derive(Debug)]
pub struct Index<'a> {
    pub problem: &'a Problem,
    pub sums: SumIndex,
    columns: Jagged<Word>,
    lengths: Vec<u32>,
    primaries: Jagged<ItemId>,
    /// For each item in each colour, the options that agree with it.
    same_colour: Jagged<Word>,
    colour_rows: FxHashMap<Entry, usize>,
}

impl<'a> Index<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let entries = problem.usable_options().flat_map(|o| problem.entries(o).iter().map(move |&e| (e, o)));
        let by_item = entries.clone().map(|(entry, option)| (entry.item.index(), option));
        let by_item = Jagged::grouped(problem.items().len(), by_item);

        let mut colour_rows = FxHashMap::default();
        let coloured = entries.filter(|(entry, _)| entry.colour_code != 0);
        coloured.clone().for_each(|(entry, _)| {
            let next = colour_rows.len();
            colour_rows.entry(entry).or_insert(next);
        });
        let by_colour =
            Jagged::grouped(colour_rows.len(), coloured.map(|(entry, option)| (colour_rows[&entry], option)));

        let mut primaries = Jagged::with_capacity(problem.options().len(), problem.entry_count());
        for option in problem.options() {
            primaries.push(problem.items_of(option).filter(|&item| problem.item(item).primary));
        }
        Self {
            problem,
            sums: SumIndex::new(problem, &by_item),
            columns: as_sets(&by_item),
            lengths: by_item.rows().map(|options| options.len() as u32).collect(),
            primaries,
            same_colour: as_sets(&by_colour),
            colour_rows,
        }
    }

    #[inline]
    pub fn column(&self, item: ItemId) -> &[Word] {
        &self.columns[item.index()]
    }

    /// The number of options in an item's column.
    pub fn length(&self, item: ItemId) -> u32 {
        self.lengths[item.index()]
    }

    #[inline]
    pub fn primaries(&self, option: OptionId) -> &[ItemId] {
        &self.primaries[option.index()]
    }

    pub fn has_colours(&self) -> bool {
        !self.colour_rows.is_empty()
    }

    /// The primary items of an option, on average.
    pub fn mean_primaries(&self) -> f64 {
        self.primaries.values().len() as f64 / self.primaries.len().max(1) as f64
    }

    /// The options that cannot share an entry's item with it: all of the column, less those in its colour.
    #[inline]
    pub fn conflicting(&self, entry: Entry) -> impl Iterator<Item = Word> {
        let mut same_colour =
            if entry.colour_code == 0 { &[][..] } else { &self.same_colour[self.colour_rows[&entry]] };
        self.column(entry.item).iter().map(move |&word| match same_colour {
            [same, rest @ ..] if same.at == word.at => {
                same_colour = rest;
                Word { bits: word.bits & !same.bits, ..word }
            }
            _ => word,
        })
    }
}

fn as_sets(lists: &Jagged<OptionId>) -> Jagged<Word> {
    let mut sets = Jagged::with_capacity(lists.len(), lists.values().len() / 2);
    lists.rows().for_each(|options| sets.push(sparse(options.iter().copied())));
    sets
}
