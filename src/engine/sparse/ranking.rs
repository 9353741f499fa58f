//! Which item to branch on: a tournament tree that replays only the matches whose players changed.

use super::state::{CLOSED, OPTIONAL};
use crate::problem::ItemId;

/// How a search picks items and orders options. The default is the tree that all engines share.
#[derive(Clone, Debug, Default)]
pub struct Tactic {
    /// Every item, earliest first, for breaking ties. Empty for the order of declaration.
    pub order: Vec<ItemId>,
    /// Follow `order` whatever the numbers of branches, so that residual problems recur.
    pub sweeps: bool,
    /// Prefer the items that have failed most often.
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
    is_stale: Vec<bool>,
    stale: Vec<u32>,
}

impl Round {
    fn new(players: usize) -> Self {
        let matches = players.div_ceil(FAN).max(1);
        Self {
            winners: vec![NOBODY; matches],
            is_stale: vec![true; matches],
            stale: (0..matches as u32).collect(),
        }
    }

    #[inline]
    fn touch(&mut self, player: usize) {
        if !std::mem::replace(&mut self.is_stale[player / FAN], true) {
            self.stale.push((player / FAN) as u32);
        }
    }

    /// Replays the stale matches, and marks the changes for the next round.
    fn replay(&mut self, mut next: Option<&mut Round>, winner: impl Fn(usize) -> u64) {
        for game in self.stale.drain(..).map(|game| game as usize) {
            self.is_stale[game] = false;
            let winner = winner(game);
            if let (true, Some(next)) =
                (std::mem::replace(&mut self.winners[game], winner) != winner, &mut next)
            {
                next.touch(game);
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
