//! Packed matrices, each a selection from the one before, stacked in shared tables.
//!
//! Packing keeps the order of items and of options, so it never changes the search tree.

use super::kernel::{Kernel, Lanes};
use super::sieve::Sieve;
use super::source::Source;
use crate::engine::sets::{Word, lowest, ones};
use crate::engine::sparse::Trail;
use crate::problem::{ItemId, OptionId};

pub const MOST_ITEMS: usize = 256;
pub const MOST_ITEM_WORDS: usize = MOST_ITEMS / 64;

/// The words in a set of options and in a set of items: sizes that the walk is compiled for.
pub fn shape(options: usize, items: usize) -> (usize, usize) {
    let words = options.div_ceil(64).max(if items <= 64 { 1 } else { 2 });
    (
        if words <= 8 { words.next_power_of_two() } else { words },
        if items <= 64 { 1 } else { MOST_ITEM_WORDS },
    )
}

/// One packed matrix: its sizes, and where it starts in each of the tables.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frame<'a> {
    pub options: usize,
    pub items: usize,
    pub words: usize,
    pub item_words: usize,
    pub slots: usize,
    pub rows: usize,
    pub columns: usize,
    pub bounds: usize,
    origin: Option<Origin<'a>>,
}

/// The frame that another was packed from, and the options and items selected.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    pub frame: &'a Frame<'a>,
    pub options: &'a [u64],
    pub items: &'a [u64],
}

impl<'a> Frame<'a> {
    fn new(options: usize, items: usize, origin: Option<Origin<'a>>) -> Self {
        let (words, item_words) = shape(options, items);
        let below = origin.map_or_else(Frame::default, |origin| *origin.frame);
        Self {
            options,
            items,
            words,
            item_words,
            slots: below.slots + below.options,
            rows: below.row(below.options),
            columns: below.columns + below.words * below.item_words,
            bounds: below.bounds + below.item_words,
            origin,
        }
    }

    fn row(&self, option: usize) -> usize {
        self.rows + option * (self.words + self.item_words)
    }
}

/// An option in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub id: OptionId,
    /// Its number in the frame's origin.
    before: u16,
    /// Rows are filled at first use: most never are.
    pub has_row: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Tables {
    pub slots: Vec<Slot>,
    /// For each option: the options that clash with it, then the items that it covers.
    pub rows: Vec<u64>,
    /// For each 64 items and each word of options: that word of each item's options.
    pub columns: Vec<Lanes>,
    /// How many more covers each item needs, as a signed number, and the value at which it is full.
    pub needs: Vec<Lanes>,
    pub floors: Vec<Lanes>,
    /// The stack of a count in batches.
    pub forks: Vec<u64>,
    pub sieve: Sieve,
    source: Source,
}

impl Tables {
    /// Packs the residual problem of a trail, whose open items these are.
    #[inline(always)]
    pub fn load(&mut self, kernel: impl Kernel, trail: &Trail, items: Vec<ItemId>) -> Frame<'static> {
        self.source.load(trail, items);
        let frame = Frame::new(trail.live_count(), self.source.items.len(), None);
        self.reserve(&frame);
        self.slots.extend(self.source.options().map(|id| Slot { id, before: 0, has_row: false }));
        for (number, &item) in self.source.items.iter().enumerate() {
            let (block, lane) = (number / 64, number % 64);
            let (words, column) = (&mut self.columns[block * frame.words..], trail.index.column(item));
            self.source.translate(kernel, column.iter().copied(), |at, bits| words[at].0[lane] |= bits);
            let need = u64::from(trail.need(item));
            self.needs[block].0[lane] = need;
            self.floors[block].0[lane] = need.wrapping_sub(trail.room(item).into());
        }
        frame
    }

    /// The live options and these open items of a trail below the one that was loaded, in its frame.
    #[inline(always)]
    pub fn locate(
        &self,
        kernel: impl Kernel,
        frame: &Frame,
        trail: &Trail,
        items: &[ItemId],
    ) -> [Vec<u64>; 2] {
        let (mut live, mut open) = (vec![0; frame.words], vec![0; frame.item_words]);
        let words = trail.live().iter().enumerate().map(|(at, &bits)| Word { at, bits });
        self.source.translate(kernel, words, |at, bits| live[at] |= bits);
        items
            .iter()
            .map(|&item| self.source.item_number(item))
            .for_each(|item| open[item / 64] |= 1 << (item % 64));
        [live, open]
    }

    /// Each of these options as the set of its items, of which there are at most 64 in all; and the number of each bit's item
    /// in the outermost frame.
    #[inline(never)] // Its array would be in every frame of the walk.
    pub fn as_words(&self, trail: &Trail, frame: &Frame, options: &[u64]) -> (Vec<u64>, Vec<usize>) {
        let items = |option: usize| {
            let items = trail.index.primaries(self.slots[frame.slots + option].id);
            items.iter().map(|&item| self.source.item_number(item))
        };
        let mut bits = [0; MOST_ITEMS];
        members(options).flat_map(items).for_each(|item| bits[item] = 1);
        let numbers: Vec<_> = (0..self.source.items.len()).filter(|&item| bits[item] == 1).collect();
        numbers.iter().zip(0..64).for_each(|(&item, place)| bits[item] <<= place);
        (
            members(options).map(|option| items(option).fold(0, |word, item| word | bits[item])).collect(),
            numbers,
        )
    }

    /// Some items of the outermost frame, such that each option that has only open items and is not live has one of them.
    pub fn items_of_missing(&self, frame: &Frame, [live, open]: &[Vec<u64>; 2]) -> Vec<usize> {
        let column = |item: usize| {
            self.columns[item / 64 * frame.words..][..frame.words].iter().map(move |word| word.0[item % 64])
        };
        let mut missing: Vec<_> =
            live.iter().enumerate().map(|(at, live)| lowest(frame.options, at) & !live).collect();
        for closed in (0..frame.items).filter(|item| open[item / 64] >> (item % 64) & 1 == 0) {
            missing.iter_mut().zip(column(closed)).for_each(|(missing, options)| *missing &= !options);
        }
        if population(&missing) == 0 {
            return Vec::new();
        }
        let has_all = |&item: &usize| {
            missing.iter().zip(column(item)).all(|(missing, options)| missing & !options == 0)
        };
        members(open).find(has_all).map_or_else(|| members(open).collect(), |item| vec![item])
    }

    /// Packs a selection from the topmost frame.
    #[inline(always)]
    pub fn pack<'a>(&mut self, kernel: impl Kernel, origin: Origin<'a>, is_bounded: bool) -> Frame<'a> {
        let (frame, old) =
            (Frame::new(population(origin.options), population(origin.items), Some(origin)), origin.frame);
        self.reserve(&frame);
        for before in members(origin.options) {
            self.slots.push(Slot {
                id: self.slots[old.slots + before].id,
                before: before as u16,
                has_row: false,
            });
        }
        let (old_columns, columns) = self.columns.split_at_mut(frame.columns);
        for (number, before) in members(origin.items).enumerate() {
            let words =
                old_columns[old.columns + before / 64 * old.words..].iter().map(|word| word.0[before % 64]);
            let column = &mut columns[number / 64 * frame.words..];
            squeeze_all(kernel, words, origin.options, |at, bits| column[at].0[number % 64] = bits);
            if is_bounded {
                for table in [&mut self.needs, &mut self.floors] {
                    table[frame.bounds + number / 64].0[number % 64] =
                        table[old.bounds + before / 64].0[before % 64];
                }
            }
        }
        frame
    }

    #[inline(always)]
    fn reserve(&mut self, frame: &Frame) {
        let blank = Lanes([0; 64]);
        self.slots.truncate(frame.slots);
        self.columns.truncate(frame.columns);
        self.columns.resize(frame.columns + frame.words * frame.item_words, blank);
        if self.rows.len() < frame.row(frame.options) {
            self.rows.resize(frame.row(frame.options), 0);
        }
        if self.needs.len() < frame.bounds + frame.item_words {
            self.needs.resize(frame.bounds + frame.item_words, blank);
            self.floors.resize(frame.bounds + frame.item_words, blank);
        }
    }

    /// Fills an option's row, from the frames below or from the problem itself.
    pub fn fill_row<K: Kernel>(&mut self, kernel: K, trail: &Trail, frame: &Frame, option: usize) {
        kernel.enter(
            #[inline(always)]
            || {
                let slot = &mut self.slots[frame.slots + option];
                slot.has_row = true;
                let (id, before) = (slot.id, usize::from(slot.before));
                let Some(Origin { frame: old, options, items }) = frame.origin else {
                    return self.fill_outermost_row(kernel, trail, frame, option, id);
                };
                if !self.slots[old.slots + before].has_row {
                    self.fill_row(kernel, trail, old, before);
                }
                let (old_rows, row) = self.rows[..frame.row(option + 1)].split_at_mut(frame.row(option));
                let (old_clashes, old_covers) = old_rows[old.row(before)..].split_at(old.words);
                let (clashes, covers) = row.split_at_mut(frame.words);
                // Words past the end of a selection keep stale bits, which match nothing that is live.
                squeeze_all(kernel, old_clashes.iter().copied(), options, |at, bits| clashes[at] = bits);
                if frame.item_words > 1 {
                    covers.fill(0);
                }
                squeeze_all(kernel, old_covers.iter().copied(), items, |at, bits| covers[at] = bits);
            },
        );
    }

    #[inline(always)]
    fn fill_outermost_row(
        &mut self,
        kernel: impl Kernel,
        trail: &Trail,
        frame: &Frame,
        option: usize,
        id: OptionId,
    ) {
        let row = &mut self.rows[frame.row(option)..frame.row(option + 1)];
        row.fill(0);
        let (clashes, covers) = row.split_at_mut(frame.words);
        clashes[option / 64] |= 1 << (option % 64);
        for &entry in trail.index.problem.entries(id) {
            if !trail.index.problem.item(entry.item).primary {
                let conflicting = trail.index.conflicting(entry);
                self.source.translate(kernel, conflicting, |at, bits| clashes[at] |= bits);
                continue;
            }
            let item = self.source.item_number(entry.item);
            covers[item / 64] |= 1 << (item % 64);
            // A pinned frame has no bounds, and may have been loaded before the item was closed.
            if trail.room(entry.item) <= 1 {
                let column = &self.columns[item / 64 * frame.words..];
                clashes.iter_mut().zip(column).for_each(|(clash, word)| *clash |= word.0[item % 64]);
            }
        }
    }
}

#[inline(always)]
pub fn population(set: &[u64]) -> usize {
    set.iter().map(|word| word.count_ones() as usize).sum()
}

/// The members of a set, ascending.
#[inline(always)]
pub fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(at, &bits)| ones(bits).map(move |bit| at * 64 + bit))
}

/// Packs the bits of `words` that `selection` marks, and hands each packed word to `put`.
#[inline(always)]
fn squeeze_all(
    kernel: impl Kernel,
    words: impl Iterator<Item = u64>,
    selection: &[u64],
    mut put: impl FnMut(usize, u64),
) {
    let (mut pending, mut filled, mut at) = (0, 0, 0);
    for (bits, &mask) in words.zip(selection) {
        let packed = kernel.squeeze(bits, mask);
        pending |= packed << filled;
        let before = filled;
        filled += mask.count_ones();
        if filled >= 64 {
            put(at, pending);
            (pending, filled, at) = (packed >> 1 >> (63 - before), filled - 64, at + 1);
        }
    }
    if filled > 0 {
        put(at, pending);
    }
}
