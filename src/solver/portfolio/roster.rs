//! The members of the portfolio, and the terms on which each works.

use super::Position;
use super::declared::Declared;
use super::members::{BranchAndCut, ClauseLearning, FileOrder, Symmetry};
use super::restarts::{Restarts, Style};
use super::shares::{Share, Shares};
use super::turn::{Brief, Member};
use crate::engine::local_search::LocalSearch;
use crate::presolve::Prover;
use crate::solver::Engine;
use crate::solver::plan::Method;

pub(super) type Start = for<'a> fn(&Position<'a>, &Brief) -> Box<dyn Member<'a> + 'a>;

#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub start: Start,
    /// What a report names if it wins.
    pub method: Method,
    pub share: fn(&Shares) -> Share,
    /// The part of its share that it keeps once there is a solution, when what is left is mostly to exhaust the tree.
    pub part_afterwards: f64,
    /// The passes over the matrix that its turns need on top of the shortest.
    pub passes: u64,
    /// A turn is as long as all its turns so far, divided by this. It is 1 for a member that begins anew each time.
    pub turn_divisor: u64,
    pub longest_turn: u64,
    /// Whether it runs the sparse search, whose nodes cost more than their steps say.
    pub is_sparse_search: bool,
    /// It searches only one cube of each class after a cut by symmetry into no more cubes than this.
    pub most_cubes: Option<usize>,
}

/// The first has the first turn, and members that are equally due go in this order.
pub(super) const ROSTER: [Terms; 9] = [
    DECLARED,
    FILE_ORDER,
    WEIGHTS,
    LOCAL_SEARCH,
    WEIGHTED_RESTARTS,
    URGENT_RESTARTS,
    CDCL,
    SYMMETRY,
    BRANCH_AND_CUT,
];

pub(super) const DECLARED: Terms = Terms {
    start: |position, brief| Box::new(Declared::new(position, &brief.cubes)),
    method: Method::BITS,
    share: |shares| shares.declared,
    part_afterwards: 1.0,
    passes: 0,
    turn_divisor: 4,
    longest_turn: u64::MAX,
    is_sparse_search: true,
    most_cubes: Some(usize::MAX),
};

const FILE_ORDER: Terms = Terms {
    start: |_, _| Box::new(FileOrder),
    method: Method::Search(Engine::Backtrack),
    share: |shares| shares.file_order,
    part_afterwards: 0.0,
    passes: 4,
    turn_divisor: 1,
    longest_turn: u64::MAX,
    is_sparse_search: false,
    most_cubes: None,
};

const WEIGHTS: Terms = Terms {
    start: |position, _| Box::new(Prover::new(position.presolved.provable())),
    method: Method::Weights,
    share: |shares| shares.weights,
    passes: 16,
    ..FILE_ORDER
};

const LOCAL_SEARCH: Terms = Terms {
    start: |position, _| Box::new(LocalSearch::new(&position.root.trail)),
    method: Method::LocalSearch,
    share: |shares| shares.local_search,
    passes: 8,
    ..RESUMING
};

/// For the members that go on where they stopped. Short turns keep the threads busy, and twins up to date.
const RESUMING: Terms = Terms { turn_divisor: 16, longest_turn: 1 << 22, ..FILE_ORDER };

const WEIGHTED_RESTARTS: Terms = Terms {
    start: |position, _| Box::new(Restarts::new(&position.root, &position.dense, Style::Weighted)),
    method: Method::BITS,
    share: |shares| shares.weighted_restarts,
    part_afterwards: 0.25,
    is_sparse_search: true,
    ..RESUMING
};

const URGENT_RESTARTS: Terms = Terms {
    start: |position, _| Box::new(Restarts::new(&position.root, &position.dense, Style::Urgent)),
    share: |shares| shares.urgent_restarts,
    ..WEIGHTED_RESTARTS
};

pub(super) const CDCL: Terms = Terms {
    start: |_, _| Box::new(ClauseLearning::default()),
    method: Method::Cdcl,
    share: |shares| shares.cdcl,
    part_afterwards: 1.0,
    passes: 48,
    most_cubes: Some(1024),
    ..RESUMING
};

pub(super) const SYMMETRY: Terms = Terms {
    start: |_, _| Box::new(Symmetry { gain: 1.0 }),
    method: Method::BITS,
    share: |shares| shares.symmetry,
    passes: 256,
    ..FILE_ORDER
};

pub(super) const BRANCH_AND_CUT: Terms = Terms {
    start: |_, _| Box::new(BranchAndCut::default()),
    method: Method::BranchAndBound,
    share: |shares| shares.branch_and_cut,
    passes: 128,
    ..RESUMING
};
