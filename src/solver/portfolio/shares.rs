//! The share of the work that each member is due. `benches/measure/fit.py` chooses the numbers.

use crate::engine::sparse::State;
use crate::solver::Tuning;

const CROWDED_ITEMS: usize = 256;

/// What decides the shares.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Few items with many options each, so that nodes are cheap and clauses long.
    Crowded,
    Sparse,
    Coloured,
    WithSums,
}

impl Kind {
    /// Whether the sparse search and CDCL are at home in it.
    pub fn is_sparse(self, is_dense: bool) -> bool {
        self == Self::Sparse || (self == Self::Coloured && !is_dense)
    }

    pub fn of(root: &State, tuning: &Tuning) -> Self {
        let trail = &root.trail;
        let covers = || trail.live_options().map(|option| trail.index.primaries(option).len()).sum::<usize>();
        if !root.are_sums_settled() {
            Self::WithSums
        } else if trail.index.problem.has_colours() {
            Self::Coloured
        } else if trail.open_count() <= CROWDED_ITEMS
            && covers() >= tuning.crowded_options * trail.open_count()
        {
            Self::Crowded
        } else {
            Self::Sparse
        }
    }
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "fit", derive(serde::Serialize, serde::Deserialize))]
pub struct Share {
    /// In the order of [`Kind`].
    pub by_kind: [f64; 4],
    /// Some methods succeed early or never. The share has halved after so many of the shortest turns.
    pub patience: f64,
    /// It never falls below this part of what it was.
    pub least_part: f64,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "fit", derive(serde::Serialize, serde::Deserialize))]
pub struct Shares {
    pub declared: Share,
    pub file_order: Share,
    pub weights: Share,
    pub local_search: Share,
    pub weighted_restarts: Share,
    pub urgent_restarts: Share,
    pub cdcl: Share,
    pub symmetry: Share,
    pub branch_and_cut: Share,
}

impl Shares {
    pub const DEFAULT: Self = Self {
        declared: Share { by_kind: [3.0, 6.0, 4.0, 1.0], patience: 32.0, least_part: 0.1 },
        file_order: Share { by_kind: [16.0, 16.0, 4.0, 2.0], patience: 0.25, least_part: 0.002 },
        weights: Share { by_kind: [12.0, 16.0, 4.0, 4.0], patience: 8.0, least_part: 0.01 },
        local_search: Share { by_kind: [2.0, 8.0, 2.0, 0.0], patience: 48.0, least_part: 0.02 },
        weighted_restarts: Share { by_kind: [2.5, 6.0, 4.0, 40.0], patience: 32.0, least_part: 0.1 },
        urgent_restarts: Share { by_kind: [8.0, 1.5, 1.5, 0.0], patience: 256.0, least_part: 0.5 },
        cdcl: Share { by_kind: [1.0, 12.0, 36.0, 1.5], patience: 1.0, least_part: 1.0 },
        symmetry: Share { by_kind: [4.0, 3.0, 3.0, 0.5], patience: 32.0, least_part: 0.02 },
        branch_and_cut: Share { by_kind: [0.5, 2.0, 0.0, 8.0], patience: 1024.0, least_part: 0.1 },
    };
}
