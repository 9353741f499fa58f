//! How much searching was done, and by which techniques.

/// Something that prunes, multiplies or divides a search. Tests assert that they reach each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Dense,
    /// The dense search counted many nodes at a time.
    Batch,
    /// It counted in lists of options.
    Sieve,
    /// It remembered the count of such a list.
    Memo,
    /// It began in the frame that it keeps for the root.
    PinnedFrame,
    /// A small matrix was searched in its bit fields.
    Fields,
    /// Probing ruled an option out.
    Probing,
    /// The problem was rebuilt smaller.
    Reduction,
    /// A question was put to each of its independent parts.
    Parts,
    /// A few options were decided first, so that it fell into parts.
    Separator,
    /// A part had too many solutions to remember, and was searched again.
    Relisting,
    /// One option stood for its copies.
    Copies,
    /// Every solution of those stood for as many, so they were not visited.
    CommonWeight,
    Restart,
    ModularProof,
    LinearProof,
    /// A clause was learnt from a conflict.
    Learning,
    /// Idle clauses were forgotten.
    Forgetting,
    /// CDCL showed that there is no further solution.
    Exhaustion,
    /// It was copied, and the copies share what they learn.
    Twin,
    /// Other threads took turns of the portfolio.
    Helpers,
    /// The portfolio finished before the walk that it raced.
    Overtaking,
    /// CDCL ruled out the options that are in no solution.
    Backbone,
    /// The local search found a solution.
    LocalSearch,
    /// Plain backtracking found one for the portfolio.
    FileOrder,
    /// One cube of each class was refuted.
    SymmetricRefutation,
    /// A sum was replaced by the table of its combinations.
    Tabulation,
    /// The dense search went on below sums that could no longer fail.
    SettledSums,
    /// A count went on in bitsets with the sums as knapsacks.
    Knapsacks,
    /// The frontier held running totals.
    RunningTotals,
    /// A component with sums of its own was counted apart.
    SummedComponents,
    Frontier,
    CacheHit,
    Components,
    Cubes,
    /// A cube ran out of its budget, and was split again.
    Resplit,
    /// A wide fork left some of its branches in one cube.
    WideFork,
    /// Small branches were grouped into cubes.
    Grouping,
    /// One branch of an item stood for its orbit.
    Symmetry,
    /// The same for the ways to settle a whole orbit of items.
    WholeOrbit,
    /// The frontier swept one cube of each class.
    SymmetricSweep,
    /// The solutions that one symmetry fixes were counted.
    Quotient,
    /// Classes were counted by the symmetries of each solution.
    Stabiliser,
    /// Two cubes with one canonical form became one.
    Merging,
    /// A count was cut anew, by cubes that leave isomorphic problems.
    MergedCount,
    /// One symmetry stood for its conjugacy class.
    Conjugacy,
    /// There were too many classes to remember, and the solutions were searched again.
    SecondPass,
    /// A bound on the cost ended a branch.
    CostBound,
    /// An option was ruled in or out by its reduced cost.
    CostFixing,
    /// PDHG looked for prices beside the simplex.
    Sifting,
    /// A few pivots were tried in the branches of a fork.
    StrongBranching,
    /// The relaxation was tightened by options that clash with one another.
    CliqueCut,
    /// It was tightened by rounding a combination of constraints.
    RoundingCut,
    /// It was tightened by the convex hull of a sum.
    HullCut,
    /// Branch and cut showed the portfolio that there is no solution.
    RefutationByBounds,
    /// Several searchers shared the tree of branch and bound.
    SharedTree,
    /// The local search for cheap solutions found a better one.
    Weighting,
    /// A dive found a better solution.
    Dive,
    /// The dense search went on within a budget of cost.
    PricedWalk,
    /// A search near the best solution found a better one.
    Neighbourhood,
    /// The frontier's circuit was made again from a stored table.
    Recompilation,
    /// A circuit did not fit in memory, and its cubes were parted.
    Overflow,
    /// A draw from one cube of each class was moved by a symmetry.
    RandomSymmetry,
    /// A population of dives was thinned.
    Resampling,
}

#[derive(Clone, Debug, Default)]
pub struct Work {
    /// Options tried.
    pub nodes: u64,
    /// The nodes at each depth, if the run keeps a profile.
    pub profile: Vec<u64>,
    /// A bit for each technique that was reached.
    techniques: u128,
}

impl Work {
    #[inline]
    pub fn note(&mut self, technique: Technique) {
        self.techniques |= 1 << technique as u32;
    }

    #[cfg(test)]
    pub fn reached(&self, technique: Technique) -> bool {
        self.techniques >> technique as u32 & 1 == 1
    }

    pub fn absorb(&mut self, other: &Work) {
        self.absorb_below(0, other);
    }

    /// Adds the work of a search that began on top of `depth` options.
    pub fn absorb_below(&mut self, depth: usize, other: &Work) {
        self.nodes += other.nodes;
        self.techniques |= other.techniques;
        if !other.profile.is_empty() {
            self.profile.resize(self.profile.len().max(depth + other.profile.len()), 0);
            self.profile[depth..].iter_mut().zip(&other.profile).for_each(|(own, added)| *own += added);
        }
    }
}
