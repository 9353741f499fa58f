//! The search in a matrix's [`Fields`]. It needs no set-up, so it suits a small matrix under ever new assumptions.
//!
//! One subtraction drops the lowest option of every field in a word, and a field that had none loses its flag instead. So a few
//! subtractions find all the items with no option, one or two, without counting any (SIMD within a register).

// Iterator adaptors are not reliably inlined into code compiled for other processor features.
#![allow(clippy::needless_range_loop)]

use super::kernel::{Kernel, Processor, with_kernel};
use crate::engine::sets::ones;
use crate::engine::{Budgeted, Run, Technique};
use crate::problem::OptionId;
use crate::problem::fields::{Block, Fields, WORDS_IN_BLOCK, word, word_of_bit};

const STEPS_PER_NODE: u64 = 24;
/// Few searches fork deeper, so the stack seldom grows.
const USUAL_DEPTH: usize = 16;

/// The options of one item that are still to be tried, as bits of a word.
#[derive(Clone, Copy)]
struct Fork {
    at: usize,
    options: u64,
    /// How many options were chosen above it.
    depth: usize,
}

/// Reports every solution that has all the options `with`, which must be distinct, and none `without`.
pub fn search(fields: &Fields, with: &[OptionId], without: &[OptionId], run: &mut Run) -> Budgeted {
    run.work.note(Technique::Fields);
    with_kernel!(Processor::best(), kernel => kernel.enter(#[inline(always)] || fields.search(with, without, run)))
}

#[inline(always)]
fn less_one(state: u64, flags: u64, lowest: u64) -> u64 {
    state & ((state | flags) - lowest)
}

impl Fields {
    #[inline(always)]
    fn search(&self, with: &[OptionId], without: &[OptionId], run: &mut Run) -> Budgeted {
        let blocks = self.flags.len();
        // The state at each fork, and last the present one.
        let mut stack = Vec::with_capacity(USUAL_DEPTH * blocks);
        stack.extend(self.flags.iter().zip(&self.lowest).map(|(flags, lowest)| {
            Block(std::array::from_fn(|at| flags.0[at] | (flags.0[at] - lowest.0[at])))
        }));
        let bits_of = |option: OptionId| {
            if option.index() < self.bits.len() { &self.bits[option.index()] } else { &[] }
        };
        for &bit in without.iter().flat_map(|&option| bits_of(option)) {
            *word_of_bit(&mut stack, bit) &= !(1 << (bit % 64));
        }
        for &option in with {
            if bits_of(option).first().is_none_or(|bit| word(&stack, bit / 64) >> (bit % 64) & 1 == 0) {
                return Ok(());
            }
            self.take(&mut stack, option);
        }
        let (mut chosen, mut forks) = (Vec::with_capacity(16 * blocks), Vec::with_capacity(USUAL_DEPTH));
        chosen.extend_from_slice(with);
        loop {
            let (state, before) = (&mut stack[forks.len() * blocks..], chosen.len());
            let is_alive = self.propagate(state, &mut chosen, run);
            run.pace(STEPS_PER_NODE * (1 + chosen.len() - before) as u64)?;
            if is_alive {
                match self.narrowest(state) {
                    Some((at, options)) => forks.push(Fork { at, options, depth: chosen.len() }),
                    None => run.solution(&chosen)?,
                }
            }
            stack.truncate(forks.len() * blocks);
            let Some(fork) = forks.last_mut() else { return Ok(()) };
            let option = self.option_at(fork.at, fork.options);
            fork.options &= fork.options - 1;
            chosen.truncate(fork.depth);
            // The last branch of a fork needs no copy to come back to.
            if fork.options == 0 {
                forks.pop();
            } else {
                stack.extend_from_within(stack.len() - blocks..);
            }
            run.node(chosen.len());
            chosen.push(option);
            self.take(&mut stack[forks.len() * blocks..], option);
        }
    }

    /// Takes the forced options, for as long as there are any. False at a dead end.
    #[inline(always)]
    fn propagate(&self, state: &mut [Block], chosen: &mut Vec<OptionId>, run: &mut Run) -> bool {
        while let Some(words) = self.words_with_at_most::<1>(state) {
            if words == 0 {
                return true;
            }
            for at in ones(words) {
                // What was taken since the scan may have covered the item, or left it nothing.
                match self.first_with_at_most::<1>(state, at) {
                    None => {}
                    Some(0) => return false,
                    Some(options) => {
                        let option = self.option_at(at, options);
                        run.node(chosen.len());
                        chosen.push(option);
                        self.take(state, option);
                    }
                }
            }
        }
        false
    }

    /// The word and the options of the first open item with the fewest, once none is forced.
    #[inline(always)]
    fn narrowest(&self, state: &[Block]) -> Option<(usize, u64)> {
        if let Some(at) = ones(self.words_with_at_most::<2>(state)?).next() {
            return Some((at, self.first_with_at_most::<2>(state, at)?));
        }
        let mut best = None;
        for at in 0..state.len() * WORDS_IN_BLOCK {
            for flag in ones(word(state, at) & word(&self.flags, at)) {
                let options = self.options_below(state, at, 1 << flag);
                if best.is_none_or(|(_, fewest): (_, u64)| options.count_ones() < fewest.count_ones()) {
                    best = Some((at, options));
                }
            }
        }
        best
    }

    /// A bit for each word in which an open item has so few options. `None` if one has none at all.
    #[inline(always)]
    fn words_with_at_most<const OPTIONS: usize>(&self, state: &[Block]) -> Option<u64> {
        let (all_flags, all_lowest) = (&self.flags[..state.len()], &self.lowest[..state.len()]);
        let (mut words, mut bare) = ([0; WORDS_IN_BLOCK], [0; WORDS_IN_BLOCK]);
        let mut bits: [u64; WORDS_IN_BLOCK] = std::array::from_fn(|at| 1 << at);
        for block in 0..state.len() {
            for at in 0..WORDS_IN_BLOCK {
                let (flags, lowest) = (all_flags[block].0[at], all_lowest[block].0[at]);
                let (open, mut rest) =
                    (state[block].0[at] & flags, less_one(state[block].0[at], flags, lowest));
                bare[at] |= open & !rest;
                for _ in 0..OPTIONS {
                    rest = less_one(rest, flags, lowest);
                }
                words[at] |= if open & !rest == 0 { 0 } else { bits[at] };
                bits[at] <<= WORDS_IN_BLOCK;
            }
        }
        let union = |words: [u64; WORDS_IN_BLOCK]| words.into_iter().fold(0, |all, word| all | word);
        (union(bare) == 0).then_some(union(words))
    }

    /// The options of the first open item in a word that has so few.
    #[inline(always)]
    fn first_with_at_most<const OPTIONS: usize>(&self, state: &[Block], at: usize) -> Option<u64> {
        let (flags, lowest, mut rest) = (word(&self.flags, at), word(&self.lowest, at), word(state, at));
        for _ in 0..=OPTIONS {
            rest = less_one(rest, flags, lowest);
        }
        let few = word(state, at) & flags & !rest;
        if few == 0 { None } else { Some(self.options_below(state, at, few & few.wrapping_neg())) }
    }

    #[inline(always)]
    fn options_below(&self, state: &[Block], at: usize, flag: u64) -> u64 {
        let earlier_fields = u64::MAX.unbounded_shr((word(&self.flags, at) & (flag - 1)).leading_zeros());
        word(state, at) & (flag - 1) & !earlier_fields
    }

    #[inline(always)]
    fn option_at(&self, at: usize, options: u64) -> OptionId {
        self.options[64 * at + options.trailing_zeros() as usize]
    }

    #[inline(always)]
    fn take(&self, state: &mut [Block], option: OptionId) {
        let survivors = &self.survivors(option)[..state.len()];
        for block in 0..state.len() {
            let (mut own, kept) = (state[block], survivors[block]);
            for at in 0..WORDS_IN_BLOCK {
                own.0[at] &= kept.0[at];
            }
            state[block] = own;
        }
    }
}
