//! Searches the last levels of a problem with sums, over bitsets.
//!
//! Measured from the least that its items must add, a sum is a knapsack that every option puts something in, and
//! measured from the most it is another. The options that still fit in each room are a mask made in advance, so a
//! node costs a few ANDs. The masks only prune: each solution is tested against the sums themselves.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::kernel::Kernel;
use crate::engine::sets::{Word, lowest, ones};
use crate::engine::sparse::State;
use crate::engine::{Flow, Run};
use crate::jagged::Jagged;
use crate::problem::{Entry, ItemId, OptionId, Problem};

const MOST_ITEMS: usize = 64;
const MOST_WORDS: usize = 64;
const MOST_KNAPSACKS: usize = 128;
/// An item with options in so many words is not worth a test of its own.
const LIFELINE: usize = 8;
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
    /// Sets of options, each known by where it starts.
    masks: Vec<u64>,
    /// By word, then by item: its options.
    columns: Vec<[u64; MOST_ITEMS]>,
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
    /// The masks that the last option asks for.
    asked: Vec<u32>,
}

impl<'a> Knapsacks<'a> {
    /// `None` unless the state, which has propagated as open, has sums and at most `depth` options to go, and
    /// every open item needs one cover.
    pub fn of(state: &mut State<'a>, depth: usize) -> Option<Self> {
        let (open_count, live_count) = (state.trail.open_count(), state.trail.live_count());
        let is_small = depth > 0 && open_count <= MOST_ITEMS && live_count <= 64 * MOST_WORDS;
        (is_small && state.trail.depth_left() == open_count).then_some(())?;
        let entries: usize =
            state.trail.live_options().map(|option| state.trail.index.primaries(option).len()).sum();
        (open_count * live_count <= depth * entries).then_some(())?;
        let (open, trail, filter) = (state.open_items(), &state.trail, state.sums.as_ref()?);
        open.iter().all(|&item| (trail.need(item), trail.room(item)) == (1, 1)).then_some(())?;

        let (problem, words) = (trail.index.problem, live_count.div_ceil(64));
        let unsettled = problem.sums().filter(|&sum| !filter.is_settled(sum));
        let mut knapsacks = Self {
            problem,
            options: trail.live_options().collect(),
            words,
            masks: Vec::new(),
            columns: vec![[0; MOST_ITEMS]; words],
            items: Vec::new(),
            agreements: Jagged::default(),
            loads: Jagged::default(),
            rooms: [0; MOST_KNAPSACKS],
            wanted: unsettled.map(|sum| (sum.index(), filter.wanted(sum).0, filter.wanted(sum).1)).collect(),
            totals: vec![0; problem.sums().len()],
            path: trail.chosen.clone(),
            above: trail.chosen.len(),
            asked: Vec::new(),
        };
        knapsacks.add_items(&open);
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
                    self.columns[at][item] |= bit;
                }
                let own = *of_entries.entry(entry).or_insert_with(|| self.new_mask(false));
                let column = *of_items.entry(entry.item).or_insert_with(|| self.new_mask(false));
                self.masks[own + at] |= if entry.colour_code == 0 { 0 } else { bit };
                self.masks[column + at] |= bit;
                own as u32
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
            distinct.fold((0, 0), |(unit, top), weight| (common_divisor(unit, weight), weight.max(top)));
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
                Load { knapsack: knapsack as u8, weight, heaviest, first_mask: first_mask as u32 },
            ));
        }
        // What does not fit in one room fits in no smaller one.
        for at in (first_mask..self.masks.len() - self.words).rev() {
            self.masks[at] &= self.masks[at + self.words];
        }
    }

    pub fn search(&mut self, kernel: impl Kernel, run: &mut Run) -> Flow {
        run.pace(8 * (self.loads.values().len() + self.agreements.values().len()) as u64)?;
        self.masks.resize(self.masks.len() + MOST_WORDS, 0);
        let mut stack = vec![Word { at: 0, bits: 0 }; self.words * (MOST_ITEMS + 1)];
        let (live, stack) = stack.split_at_mut(self.words);
        live.iter_mut()
            .enumerate()
            .for_each(|(at, word)| *word = Word { at, bits: lowest(self.options.len(), at) });
        let longest =
            self.loads.rows().zip(self.agreements.rows()).map(|(loads, own)| loads.len() + own.len()).max();
        self.asked.resize(longest.unwrap_or(0), 0);
        let open = self.items.iter().fold(0, |open, items| open | items);
        self.branch(kernel, live, stack, open, self.narrowest(live, open).0, run)
    }

    /// Tries each live option of an item. A set of options is its words that are not 0.
    fn branch<K: Kernel>(
        &mut self,
        kernel: K,
        live: &[Word],
        stack: &mut [Word],
        open: u64,
        item: usize,
        run: &mut Run,
    ) -> Flow {
        kernel.enter(
            #[inline(always)]
            || {
                let (below, stack) = stack.split_at_mut(live.len());
                // The item that the last branch left without options, and those options, for a first test.
                let (mut weakest, mut lifeline, mut lifeline_words) =
                    (0, [Word { at: 0, bits: 0 }; LIFELINE], 0);
                for word in live {
                    for bit in ones(word.bits & self.columns[word.at][item % MOST_ITEMS]) {
                        let (option, mut steps) = (64 * word.at + bit, 24);
                        let left = open & !self.items[option];
                        run.node(self.path.len());
                        self.path.push(self.options[option]);
                        let asked = self.load(option);
                        if left == 0 {
                            self.do_sums_hold().then(|| run.solution(&self.path)).transpose()?;
                        } else if left & weakest == 0
                            || self.restrict(&lifeline[..lifeline_words], asked, below) > 0
                        {
                            let words = self.restrict(live, asked, below);
                            steps += live.len() * (4 + asked);
                            match self.narrowest(&below[..words], left) {
                                (next, 0) if weakest != 1 << next => {
                                    lifeline_words = self.options_of(next, live, &mut lifeline);
                                    weakest = u64::from(lifeline_words < LIFELINE) << next;
                                }
                                (_, 0) => {}
                                (next, _) => self.branch(kernel, &below[..words], stack, left, next, run)?,
                            }
                        }
                        self.unload(option);
                        self.path.pop();
                        run.pace(steps as u64)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Writes an item's live options, as far as there is room, and returns the number of words.
    #[inline(always)]
    fn options_of(&self, item: usize, live: &[Word], options: &mut [Word]) -> usize {
        let words = live
            .iter()
            .map(|word| Word { bits: word.bits & self.columns[word.at][item % MOST_ITEMS], ..*word });
        options.iter_mut().zip(words.filter(|word| word.bits != 0)).map(|(place, word)| *place = word).count()
    }

    /// Puts an option in its knapsacks, and lists the masks that it asks for. Returns their number.
    #[inline(always)]
    fn load(&mut self, option: usize) -> usize {
        let mut count = 0;
        for &mask in &self.agreements[option] {
            (self.asked[count], count) = (mask, count + 1);
        }
        for load in &self.loads[option] {
            let room = &mut self.rooms[usize::from(load.knapsack) % MOST_KNAPSACKS];
            *room -= i32::from(load.weight);
            self.asked[count] =
                load.first_mask + (*room).min(load.heaviest.into()) as u32 * self.words as u32;
            count += usize::from(*room < i32::from(load.heaviest));
        }
        count
    }

    #[inline(always)]
    fn unload(&mut self, option: usize) {
        for load in &self.loads[option] {
            self.rooms[usize::from(load.knapsack) % MOST_KNAPSACKS] += i32::from(load.weight);
        }
    }

    /// Writes what is in all the masks asked for, and returns the number of words.
    #[inline(always)]
    fn restrict(&self, options: &[Word], asked: usize, left: &mut [Word]) -> usize {
        let left = &mut left[..options.len()];
        left.copy_from_slice(options);
        for &mask in &self.asked[..asked] {
            let mask: &[u64; MOST_WORDS] =
                self.masks[mask as usize..].first_chunk().expect("the masks are padded");
            left.iter_mut().for_each(|word| word.bits &= mask[word.at % MOST_WORDS]);
        }
        let mut words = 0;
        for place in 0..left.len() {
            let word = left[place];
            left[words] = word;
            words += usize::from(word.bits != 0);
        }
        words
    }

    /// The open item with the fewest options, and their number.
    #[inline(always)]
    fn narrowest(&self, live: &[Word], open: u64) -> (usize, u32) {
        let mut best = u32::MAX;
        for item in ones(open) {
            let mut options = 0;
            for word in live {
                options += (word.bits & self.columns[word.at][item % MOST_ITEMS]).count_ones();
            }
            best = best.min(options << 8 | item as u32);
            if options == 0 {
                break;
            }
        }
        (best as usize & 0xff, best >> 8)
    }

    fn do_sums_hold(&mut self) -> bool {
        self.wanted.iter().for_each(|&(sum, ..)| self.totals[sum] = 0);
        for amount in self.path[self.above..].iter().flat_map(|&option| self.problem.amounts(option)) {
            // Only the unsettled sums are cleared, and only they are read.
            self.totals[amount.sum.index()] = self.totals[amount.sum.index()].wrapping_add(amount.value);
        }
        self.wanted.iter().all(|&(sum, low, high)| (low..=high).contains(&self.totals[sum]))
    }
}

fn common_divisor(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { common_divisor(other, one % other) }
}
