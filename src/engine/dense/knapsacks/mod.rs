//! Searches the last levels of a problem with sums, over bitsets.
//!
//! Measured from the least that its items must add, a sum is a knapsack that every option puts something in, and
//! measured from the most it is another. The options that still fit in each room are a mask made in advance, so a
//! node costs a few ANDs. The masks only prune: each solution is tested against the sums themselves.

mod walk;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::sets::{Word, lowest, ones};
use crate::engine::sparse::State;
use crate::jagged::Jagged;
use crate::problem::{Entry, ItemId, OptionId, Problem};

const MOST_ITEMS: usize = 64;
/// The numbers of words that the walk is compiled for.
const WIDTHS: [usize; 6] = [4, 8, 12, 20, 32, 64];
const MOST_KNAPSACKS: usize = 128;
/// Heavier weights are rounded down to this many levels.
const LEVELS: i128 = 64;

/// What an option puts in a knapsack.
#[derive(Clone, Copy)]
struct Load {
    knapsack: u8,
    weight: u8,
    /// The knapsack's heaviest weight, and its mask for a room of 0. Those for more room follow.
    heaviest: u8,
    first_mask: u32,
}

/// The live options and the open items of a state, numbered afresh.
pub struct Knapsacks<'a> {
    problem: &'a Problem,
    options: Vec<OptionId>,
    words: usize,
    /// Sets of options, end to end.
    masks: Vec<u64>,
    /// By item: the words that hold its options.
    columns: Vec<Vec<Word>>,
    /// By option: its items, the masks of the options that agree with it, and its loads.
    items: Vec<u64>,
    agreements: Jagged<u32>,
    loads: Jagged<Load>,
    rooms: [i32; MOST_KNAPSACKS],
    /// The unsettled sums, with what each still wants; and by sum, what the path has added.
    wanted: Vec<(usize, i64, i64)>,
    totals: Vec<i64>,
    /// The options chosen, of which so many were chosen above.
    path: Vec<OptionId>,
    above: usize,
}

impl<'a> Knapsacks<'a> {
    /// `None` unless the state, which has propagated as open, has sums and at most `depth` options to go, and
    /// every open item needs one cover.
    pub fn of(state: &mut State<'a>, depth: usize) -> Option<Self> {
        let (open_count, live_count) = (state.trail.open_count(), state.trail.live_count());
        let is_small = depth > 0 && open_count <= MOST_ITEMS && width(live_count).is_some();
        (is_small && state.trail.depth_left() == open_count).then_some(())?;
        let entries: usize =
            state.trail.live_options().map(|option| state.trail.index.primaries(option).len()).sum();
        (open_count * live_count <= depth * entries).then_some(())?;
        let (open, trail, filter) = (state.open_items(), &state.trail, state.sums.as_ref()?);
        open.iter().all(|&item| (trail.need(item), trail.room(item)) == (1, 1)).then_some(())?;

        let (problem, words) = (trail.index.problem, width(live_count)?);
        let unsettled = problem.sums().filter(|&sum| !filter.is_settled(sum));
        let mut knapsacks = Self {
            problem,
            options: trail.live_options().collect(),
            words,
            masks: Vec::new(),
            columns: Vec::new(),
            items: Vec::new(),
            agreements: Jagged::default(),
            loads: Jagged::default(),
            rooms: [0; MOST_KNAPSACKS],
            wanted: unsettled.map(|sum| (sum.index(), filter.wanted(sum).0, filter.wanted(sum).1)).collect(),
            totals: vec![0; problem.sums().len()],
            path: trail.chosen.clone(),
            above: trail.chosen.len(),
        };
        knapsacks.add_items(&open);
        knapsacks.columns = columns(&knapsacks.items, open_count);
        knapsacks.add_knapsacks(state);
        Some(knapsacks)
    }

    /// Adds a mask of every option, or of none.
    fn new_mask(&mut self, is_full: bool) -> usize {
        let members = if is_full { self.options.len() } else { 0 };
        self.masks.extend((0..self.words).map(|at| lowest(members, at)));
        self.masks.len() - self.words
    }

    fn add_items(&mut self, open: &[ItemId]) {
        // An entry's mask first holds the options that have it, and an item's those that cover it.
        let (mut of_entries, mut of_items) = (FxHashMap::<Entry, usize>::default(), FxHashMap::default());
        for (place, option) in self.options.clone().into_iter().enumerate() {
            let (at, bit, mut items) = (place / 64, 1 << (place % 64), 0);
            let masks = self.problem.entries(option).iter().map(|&entry| {
                if let Ok(item) = open.binary_search(&entry.item) {
                    items |= 1 << item;
                }
                let own = *of_entries.entry(entry).or_insert_with(|| self.new_mask(false));
                let column = *of_items.entry(entry.item).or_insert_with(|| self.new_mask(false));
                self.masks[own + at] |= if entry.colour_code == 0 { 0 } else { bit };
                self.masks[column + at] |= bit;
                (own / self.words) as u32
            });
            let masks = masks.collect_vec();
            self.agreements.push(masks);
            self.items.push(items);
        }
        for (entry, own) in of_entries {
            (0..self.words).for_each(|at| self.masks[own + at] |= !self.masks[of_items[&entry.item] + at]);
        }
    }

    fn add_knapsacks(&mut self, state: &State) {
        let (live, mut loads) = (state.trail.live(), Vec::new());
        let pairs = state.sums.iter().flat_map(|filter| filter.knapsacks()).take(MOST_KNAPSACKS / 2);
        for (number, (margin, uses)) in pairs.enumerate() {
            let uses = uses.flat_map(|(words, used)| {
                words.iter().flat_map(|word| word.within(live).options()).map(move |option| (option, used))
            });
            let uses =
                uses.filter_map(|(option, used)| Some((self.options.binary_search(&option).ok()?, used)));
            let (ups, downs): (Vec<_>, Vec<_>) =
                uses.map(|(at, used)| ((at, used.up), (at, used.down))).unzip();
            self.add_knapsack(2 * number, margin.up, &ups, &mut loads);
            self.add_knapsack(2 * number + 1, margin.down, &downs, &mut loads);
        }
        self.loads = Jagged::grouped(self.options.len(), loads.iter().copied());
    }

    fn add_knapsack(
        &mut self,
        knapsack: usize,
        room: i128,
        weights: &[(usize, i128)],
        loads: &mut Vec<(usize, Load)>,
    ) {
        let distinct = weights.iter().map(|&(_, weight)| weight).dedup();
        let (unit, heaviest) =
            distinct.fold((0, 0), |(unit, top), weight| (num_integer::gcd(unit, weight), weight.max(top)));
        if heaviest * MOST_ITEMS as i128 <= room {
            return;
        }
        let unit = unit * (1 + heaviest / unit / LEVELS);
        let (heaviest, first_mask) = ((heaviest / unit) as u8, self.masks.len());
        self.rooms[knapsack] = (room / unit) as i32;
        (0..=heaviest).for_each(|_| _ = self.new_mask(true));
        for &(option, weight) in weights.iter().filter(|&&(_, weight)| weight >= unit) {
            let weight = (weight / unit) as u8;
            self.masks[first_mask + usize::from(weight - 1) * self.words + option / 64] &=
                !(1 << (option % 64));
            loads.push((
                option,
                Load {
                    knapsack: knapsack as u8,
                    weight,
                    heaviest,
                    first_mask: (first_mask / self.words) as u32,
                },
            ));
        }
        // What does not fit in one room fits in no smaller one.
        for at in (first_mask..self.masks.len() - self.words).rev() {
            self.masks[at] &= self.masks[at + self.words];
        }
    }
}

/// For each item, the words that hold its options.
fn columns(items_of_options: &[u64], items: usize) -> Vec<Vec<Word>> {
    let mut columns = vec![Vec::new(); items];
    for (at, options) in items_of_options.chunks(64).enumerate() {
        let mut words = [0; MOST_ITEMS];
        for (bit, &items) in options.iter().enumerate() {
            ones(items).for_each(|item| words[item] |= 1 << bit);
        }
        let occupied = columns.iter_mut().zip(words).filter(|&(_, bits)| bits != 0);
        occupied.for_each(|(column, bits)| column.push(Word { at, bits }));
    }
    columns
}

/// The fewest words that the walk is compiled for and that hold so many options.
fn width(options: usize) -> Option<usize> {
    WIDTHS.into_iter().find(|words| 64 * words >= options)
}
