//! Which item to branch on: a tournament tree that replays only the matches whose players changed.

use super::state::{CLOSED, OPTIONAL};
use crate::engine::sets::ones;
use crate::problem::ItemId;

/// How a search picks items and orders options. The default is the tree that all engines share.
#[derive(Clone, Debug, Default)]
pub struct Tactic {
    /// Every item, earliest first, for breaking ties. Empty for the order of declaration.
    pub order: Vec<ItemId>,
    /// Follow `order` whatever the numbers of branches, so that residual problems recur.
    pub sweeps: bool,
    /// Prefer the items that have most often been part of a failure.
    pub learns: bool,
    /// Try first the options that suit their sums best.
    pub balances: bool,
    /// Shuffles the options, unless 0.
    pub seed: u64,
}

const FAN: usize = 16;
const NOBODY: u64 = u64::MAX;
// A key is, from the top: 8 bits of nesting (deepest lowest), the score as an f32, 24 bits of order.
const SCORE_SHIFT: u32 = 24;
const NESTING_SHIFT: u32 = 56;
const OUTERMOST: u64 = 0xfe << NESTING_SHIFT;

/// The winners of one round, each of [`FAN`] players of the round before.
#[derive(Clone, Debug)]
struct Round {
    winners: Vec<u64>,
    /// A bit for each match that must be replayed, and a bit for each word of those that has any.
    stale: Vec<u64>,
    stale_words: Vec<u64>,
}

impl Round {
    fn new(players: usize) -> Self {
        let matches = players.div_ceil(FAN).max(1);
        let (stale, stale_words) = (vec![0; matches.div_ceil(64)], vec![0; matches.div_ceil(64 * 64)]);
        let mut round = Self { winners: vec![NOBODY; matches], stale, stale_words };
        (0..players).step_by(FAN).for_each(|player| round.touch(player));
        round
    }

    #[inline]
    fn touch(&mut self, player: usize) {
        let game = player / FAN;
        self.stale[game / 64] |= 1 << (game % 64);
        self.stale_words[game / (64 * 64)] |= 1 << (game / 64 % 64);
    }

    /// Replays the stale matches, and marks them for the next round.
    fn replay(&mut self, mut next: Option<&mut Round>, winner: impl Fn(usize) -> u64) {
        for (group, words) in self.stale_words.iter_mut().enumerate() {
            for word in ones(std::mem::take(words)).map(|word| 64 * group + word) {
                for game in ones(std::mem::take(&mut self.stale[word])).map(|game| 64 * word + game) {
                    self.winners[game] = winner(game);
                    next.iter_mut().for_each(|next| next.touch(game));
                }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Ranking {
    first: Round,
    later: Vec<Round>,
    /// The parts of each item's key that do not depend on its branches.
    standing: Vec<u64>,
    /// An item's score is its number of branches times this: 1 over its failures, or 0 in a sweep.
    ease: Vec<f32>,
}

fn players(game: usize, total: usize) -> std::ops::Range<usize> {
    game * FAN..total.min((game + 1) * FAN)
}

impl Ranking {
    pub fn new(items: usize) -> Self {
        let first = Round::new(items);
        let next = |round: &Round| (round.winners.len() > 1).then(|| Round::new(round.winners.len()));
        let later = std::iter::successors(next(&first), next).collect();
        Self {
            first,
            later,
            standing: (0..items as u64).map(|rank| OUTERMOST | rank).collect(),
            ease: vec![1.0; items],
        }
    }

    /// Switches to a tactic's order. What was learnt is kept if the tactic learns.
    pub fn adopt(&mut self, tactic: &Tactic) {
        for rank in 0..self.standing.len() {
            let item = tactic.order.get(rank).map_or(rank, |item| item.index());
            self.standing[item] = OUTERMOST | rank as u64;
            self.first.touch(item);
        }
        if !tactic.learns {
            self.ease.fill(if tactic.sweeps { 0.0 } else { 1.0 });
        }
    }

    /// Notes that an item's number of branches changed.
    #[inline]
    pub fn touch(&mut self, item: ItemId) {
        self.first.touch(item.index());
    }

    pub fn blame(&mut self, item: ItemId) {
        let ease = &mut self.ease[item.index()];
        *ease /= 1.0 + *ease;
        self.touch(item);
    }

    /// Puts an item ahead of all that are nested less deeply.
    pub fn nest(&mut self, item: ItemId) {
        self.standing[item.index()] -= 1 << NESTING_SHIFT;
        self.touch(item);
    }

    pub fn unnest(&mut self, item: ItemId) {
        self.standing[item.index()] += 1 << NESTING_SHIFT;
        self.touch(item);
    }

    /// The place in the tactic's order of the best open item.
    pub fn best(&mut self, branches: &[i32]) -> Option<usize> {
        let key = self.winner(branches);
        (key != NOBODY).then_some(key as usize & ((1 << SCORE_SHIFT) - 1))
    }

    /// The open items that are nested most deeply, ascending.
    pub fn contenders(&mut self, branches: &[i32]) -> Vec<ItemId> {
        let nesting = self.winner(branches) >> NESTING_SHIFT;
        let contends = |key: u64| key != NOBODY && key >> NESTING_SHIFT == nesting;
        let mut games = vec![0];
        for round in self.later.iter().rev().chain([&self.first]).skip(1) {
            let below = games.into_iter().flat_map(|game| players(game, round.winners.len()));
            games = below.filter(|&game| contends(round.winners[game])).collect();
        }
        let items = games.into_iter().flat_map(|game| players(game, branches.len()));
        items
            .filter(|&item| contends(key(branches[item], self.ease[item], self.standing[item])))
            .map(ItemId::new)
            .collect()
    }

    fn winner(&mut self, branches: &[i32]) -> u64 {
        self.first.replay(self.later.first_mut(), |game| {
            let span = players(game, branches.len());
            let players =
                itertools::izip!(&branches[span.clone()], &self.ease[span.clone()], &self.standing[span]);
            players.map(|(&branches, &ease, &standing)| key(branches, ease, standing)).min().unwrap_or(NOBODY)
        });
        let mut below = &self.first.winners;
        let mut rounds = &mut self.later[..];
        while let [round, rest @ ..] = rounds {
            round.replay(rest.first_mut(), |game| {
                below[players(game, below.len())].iter().copied().min().unwrap_or(NOBODY)
            });
            (below, rounds) = (&round.winners, rest);
        }
        below[0]
    }
}

/// Items that need no more covering come after all that do, and tie among themselves.
#[inline]
fn key(branches: i32, ease: f32, standing: u64) -> u64 {
    let score = branches.clamp(0, OPTIONAL) as f32 * ease;
    if branches >= CLOSED { NOBODY } else { standing | u64::from(score.to_bits()) << SCORE_SHIFT }
}
