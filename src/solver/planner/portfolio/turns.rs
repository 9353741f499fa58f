//! Whose turn it is: each member of the portfolio gets its share of the work, counted in steps.

use crate::engine::sparse::State;
use crate::solver::Tuning;

const CROWDED_ITEMS: usize = 256;

/// The members, in the order in which they go when equally due.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Member {
    /// The search in the order of declaration, ever longer. It takes one cube of each class, once there are any.
    Declared,
    /// Plain backtracking, which suits options that are listed in a good order.
    FileOrder,
    Weights,
    Repair,
    /// Short searches in shuffled orders, of the items that have had conflicts first.
    Weighted,
    /// Longer ones that end in the dense search, and try first what the earlier ones left over.
    Urgent,
    Learning,
    Symmetry,
    /// A count along a narrow frontier, which may come to 0.
    Sweep,
}

/// The sparse search counts no steps for weighing items, which takes about as long as this.
const STEPS_PER_SPARSE_NODE: u64 = 150;

/// What decides the shares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Few items with many options each, so that nodes are cheap and clauses long.
    Crowded,
    Sparse,
    WithSums,
}

impl Kind {
    pub fn of(root: &State, tuning: &Tuning) -> Self {
        let (trail, open) = (&root.trail, root.trail.open_count());
        let covers = || trail.live_options().map(|option| trail.index.primaries(option).len()).sum::<usize>();
        match () {
            _ if !root.are_sums_settled() => Self::WithSums,
            _ if open <= CROWDED_ITEMS && covers() >= tuning.crowded_options * open => Self::Crowded,
            _ => Self::Sparse,
        }
    }
}

/// What a member is due.
#[derive(Clone, Copy)]
struct Terms {
    member: Member,
    /// In the order of [`Kind`].
    shares: [f64; 3],
    /// Some methods succeed early or never. The share halves within so many shortest turns, and falls on to this part.
    patience: f64,
    last_part: f64,
    /// The passes over the matrix that its first turn needs on top.
    passes: u64,
}

const fn terms(member: Member, shares: [f64; 3], patience: f64, last_part: f64, passes: u64) -> Terms {
    Terms { member, shares, patience, last_part, passes }
}

/// Member, shares, patience, last part, passes.
const TERMS: [Terms; 9] = [
    terms(Member::Declared, [3.0, 6.0, 1.0], 32.0, 0.35, 0),
    terms(Member::FileOrder, [16.0, 16.0, 2.0], 0.25, 0.002, 4),
    terms(Member::Weights, [12.0, 16.0, 4.0], 8.0, 0.01, 16),
    terms(Member::Repair, [2.0, 8.0, 0.0], 48.0, 0.02, 8),
    terms(Member::Weighted, [2.5, 6.0, 40.0], 32.0, 0.25, 4),
    terms(Member::Urgent, [8.0, 1.5, 0.0], 256.0, 0.5, 4),
    terms(Member::Learning, [1.0, 12.0, 1.5], f64::INFINITY, 1.0, 48),
    terms(Member::Symmetry, [4.0, 3.0, 0.5], 32.0, 0.02, 256),
    terms(Member::Sweep, [0.5, 0.5, 0.5], 512.0, 0.1, 128),
];

struct Account {
    terms: Terms,
    share: f64,
    spent: u64,
    next_turn: u64,
}

pub struct Turns {
    accounts: Vec<Account>,
    kind: Kind,
    shortest_turn: f64,
    /// By all members together.
    pub spent: u64,
}

impl Turns {
    /// A pass over the matrix takes `pass` steps.
    pub fn new(kind: Kind, shortest_turn: u64, pass: u64) -> Self {
        let account = |terms: Terms| Account {
            terms,
            share: terms.shares[kind as usize],
            spent: 0,
            next_turn: shortest_turn + terms.passes * pass,
        };
        let accounts = TERMS.into_iter().map(account).filter(|account| account.share > 0.0).collect();
        Self { accounts, kind, shortest_turn: shortest_turn as f64, spent: 0 }
    }

    /// The member that would be least ahead of its share after its turn, and the steps of that turn.
    pub fn next(&self) -> Option<(Member, u64)> {
        let lead = |&&Account { terms, share, spent, next_turn }: &&Account| {
            let part = 1.0 / (1.0 + spent as f64 / (terms.patience * self.shortest_turn));
            (spent + next_turn) as f64 / (share * part.max(terms.last_part))
        };
        let next = self.accounts.iter().min_by(|one, other| lead(one).total_cmp(&lead(other)))?;
        Some((next.terms.member, next.next_turn))
    }

    /// Books a turn. One that must begin anew each time gets as long again as all its turns so far.
    pub fn book(&mut self, member: Member, steps: u64, nodes: u64) {
        let is_tree = matches!(member, Member::Declared | Member::Weighted | Member::Urgent);
        let steps =
            steps + if is_tree && self.kind == Kind::Sparse { STEPS_PER_SPARSE_NODE * nodes } else { 0 };
        self.spent += steps;
        let Some(account) = self.accounts.iter_mut().find(|account| account.terms.member == member) else {
            return;
        };
        let goes_on = matches!(member, Member::Repair | Member::Weighted | Member::Urgent | Member::Learning);
        account.spent += steps.max(account.next_turn);
        let growth = if goes_on { account.spent / 16 } else { account.spent };
        account.next_turn =
            account.next_turn.max(if member == Member::Declared { account.spent / 4 } else { growth });
    }

    /// Multiplies a member's share. With 0 it retires.
    pub fn scale(&mut self, member: Member, factor: f64) {
        self.accounts
            .iter_mut()
            .filter(|account| account.terms.member == member)
            .for_each(|account| account.share *= factor);
        self.accounts.retain(|account| account.share > 0.0);
    }
}
