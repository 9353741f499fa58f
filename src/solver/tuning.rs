//! The solver's budgets and thresholds. No value changes a finished count or the set of solutions, so tests draw
//! them at random, and reach every method on small problems.
//!
//! Work is counted in steps, each about one memory update: a nanosecond or two.

use super::portfolio::Shares;
use crate::problem::Problem;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "fit", derive(serde::Serialize, serde::Deserialize))]
pub struct Tuning {
    /// What a small matrix under assumptions gets in its bit fields, before anything is set up.
    pub steps_in_fields: u64,
    /// The quick try gets these steps, and some more for each entry of the matrix.
    pub quick_steps: u64,
    pub quick_steps_per_entry: u64,
    /// The dense search takes no more open items than this.
    pub dense_items: usize,
    /// With sums that can still fail, it waits until about this many options are left to choose.
    pub knapsack_depth: usize,
    /// Whether short sums of distinct amounts become tables.
    pub tabulates: bool,
    /// Probing gives up after this long without ruling anything out.
    pub probing_steps: u64,
    /// To list its solutions, a problem with fewer entries is not worth rebuilding.
    pub entries_to_reduce: usize,

    /// Whether to look for independent parts and for copies of options.
    pub takes_shortcuts: bool,
    /// What each part gets in the first round of looking for a solution.
    pub first_round: u64,
    /// A question looks for a few options that part the rest after this long, and some passes over the matrix.
    pub steps_before_separating: u64,

    /// A sweep must promise this many times fewer residual problems than a plain search has nodes, since
    /// each has several branches and each branch costs a look-up.
    pub sweep_lead: f64,
    /// With so few residual problems for each item, a sweep takes about as long as reading the problem.
    pub thin_states_per_item: f64,
    /// The least and the most that a trial of the cache gets.
    pub shortest_trial: u64,
    pub longest_trial: u64,
    /// The least that it gets if the problem is too large for the dense search.
    pub shortest_sparse_trial: u64,
    /// What such a problem gets for ruling out the options that are in no solution, before a long trial.
    pub steps_for_backbone: u64,

    /// Looking for symmetries may take this share of the work that it could shorten.
    pub share_for_symmetry: f64,
    /// Classes need the whole group. If finding that takes longer than this, the search stops without a result.
    pub steps_for_whole_group: u64,
    /// Up to this many symmetries are listed, and dealt with one by one. With more, cubes are merged.
    pub listed_symmetries: usize,
    /// What a listing of classes spends on telling them apart before it is cut.
    pub steps_before_classifying: u64,
    /// What cutting it by a listed group may take for each share.
    pub steps_for_cutting_classes: f64,
    /// Merging its cubes under a large group may take this share of the work that is left.
    pub share_for_rejection: f64,
    /// A count of classes looks for conjugacy classes for so many times as long as that.
    pub share_for_conjugacy: f64,
    /// If Burnside's lemma would turn items into sums, the classes are listed unless that takes more steps than this.
    pub rejection_before_sums: f64,

    /// Restarts get multiples of this many nodes, and so many more for each option of a solution.
    pub restart_nodes: u64,
    pub restart_nodes_per_option: u64,
    /// With sums, `bits` and `links` restart for this long in all.
    pub restart_steps_with_sums: u64,
    /// CDCL restarts after multiples of this many conflicts.
    pub conflicts_before_restarting: u64,

    /// The first turn of the portfolio, which is all that most puzzles need, and the shortest of the others. Each is
    /// longer by some passes over the matrix, of so many steps for each entry.
    pub first_turn: u64,
    pub shortest_turn: u64,
    pub turn_steps_per_entry: u64,
    pub shares: Shares,
    /// The portfolio starts no thread for so long. CDCL gets a twin once it has itself worked for so long.
    pub steps_before_helpers: u64,
    pub steps_before_twins: u64,
    /// With so many options for each of a few items, a problem is crowded, which changes the shares of the turns.
    pub crowded_options: usize,
    /// The portfolio may take this share of what a plain search is expected to, and at least so long. An estimate
    /// of a sparse search is often far too low.
    pub share_for_hunting: f64,
    pub hunting_steps_when_dense: u64,
    pub hunting_steps_when_sparse: u64,
    pub hunting_steps_before_counting: u64,
    /// A walk has a head start. Once it has also taken longer than expected, the portfolio gets a share of all that it
    /// takes more.
    pub steps_before_racing: u64,
    pub share_beyond_estimate: f64,
    /// With so many solutions found, the rest are left to cubes.
    pub few_solutions: usize,
    /// How long the search that finds the first solution goes on before the rest is cut into cubes. A sparse search
    /// gets longer, since cubes would not have the weights that it has learnt.
    pub steps_before_cutting: u64,
    pub steps_before_cutting_when_sparse: u64,

    /// A search for the cheapest tries the dense search on up to so many options at first, and has no primal heuristics
    /// beside it for so long.
    pub priced_options: usize,
    pub steps_before_heuristics: u64,
    /// If the simplex has not solved the root by then, PDHG joins it.
    pub steps_before_sifting: u64,
    /// The most that its proof works before it hears what the heuristics have found.
    pub longest_round: u64,

    /// Samples are drawn in batches that fit in memory, of which they assume at least this much.
    pub least_bytes_for_draws: usize,
    /// A dive of an estimate ends by counting its cube, and gives that at least so many steps.
    pub steps_to_end_a_dive: u64,

    /// About how many cubes a listing is cut into.
    pub listing_cubes: usize,
    /// The work that a cube of a count should take, and so much more for each entry of the matrix.
    pub cube_steps: u64,
    pub cube_steps_per_entry: u64,
    /// A cube that takes this many times as long is given up, and split.
    pub cube_overrun: u64,
    /// A wider fork is split a part at a time.
    pub widest_fork: usize,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        steps_in_fields: 1 << 21,
        quick_steps: 1 << 17,
        quick_steps_per_entry: 12,
        dense_items: usize::MAX,
        knapsack_depth: 8,
        tabulates: true,
        probing_steps: 1 << 19,
        entries_to_reduce: 1 << 16,
        takes_shortcuts: true,
        first_round: 1 << 24,
        steps_before_separating: 1 << 24,
        sweep_lead: 30.0,
        thin_states_per_item: 16.0,
        shortest_trial: 400_000,
        longest_trial: 100_000_000,
        shortest_sparse_trial: 1 << 24,
        steps_for_backbone: 1 << 26,
        share_for_symmetry: 1.0 / 16.0,
        steps_for_whole_group: 1 << 32,
        listed_symmetries: 256,
        steps_before_classifying: 1 << 24,
        steps_for_cutting_classes: f64::MAX,
        share_for_rejection: 1.0,
        share_for_conjugacy: 2.0,
        rejection_before_sums: 1e12,
        restart_nodes: 64,
        restart_nodes_per_option: 1,
        restart_steps_with_sums: 1 << 34,
        conflicts_before_restarting: 100,
        first_turn: 1 << 20,
        shortest_turn: 1 << 18,
        turn_steps_per_entry: 1,
        shares: Shares::DEFAULT,
        steps_before_helpers: 1 << 22,
        steps_before_twins: 1 << 24,
        crowded_options: 12,
        share_for_hunting: 1.0 / 64.0,
        hunting_steps_when_dense: 1 << 25,
        hunting_steps_when_sparse: 1 << 32,
        hunting_steps_before_counting: 1 << 28,
        steps_before_racing: 1 << 27,
        share_beyond_estimate: 0.5,
        few_solutions: 64,
        steps_before_cutting: 1 << 20,
        steps_before_cutting_when_sparse: 1 << 22,
        priced_options: 300,
        steps_before_heuristics: 1 << 22,
        steps_before_sifting: 1 << 26,
        longest_round: 1 << 28,
        least_bytes_for_draws: 1 << 26,
        steps_to_end_a_dive: 1 << 14,
        listing_cubes: 512,
        cube_steps: 1 << 24,
        cube_steps_per_entry: 64,
        cube_overrun: 32,
        widest_fork: 1024,
    };

    #[cfg(not(feature = "fit"))]
    pub fn in_force() -> &'static Self {
        &Self::DEFAULT
    }

    /// For `benches/measure/fit.py`. `GAVOTTE_TUNING` lists pairs of a value's JSON pointer and a factor for it.
    #[cfg(feature = "fit")]
    pub fn in_force() -> &'static Self {
        static TUNING: std::sync::LazyLock<Tuning> = std::sync::LazyLock::new(|| {
            let factors = std::env::var("GAVOTTE_TUNING").unwrap_or_else(|_| "[]".to_owned());
            let factors: Vec<(String, f64)> =
                serde_json::from_str(&factors).expect("pairs of a pointer and a factor");
            let mut tuning = serde_json::to_value(Tuning::DEFAULT).expect("it has only numbers");
            for (pointer, factor) in factors {
                let value = tuning.pointer_mut(&pointer).expect("the name of a value");
                let scaled = factor * value.as_f64().expect("a number");
                *value = if value.is_u64() { (scaled as u64).into() } else { scaled.into() };
            }
            serde_json::from_value(tuning).expect("every value has kept its type")
        });
        &TUNING
    }

    /// What the quick try of a count gets.
    pub fn quick_steps_for(&self, problem: &Problem) -> u64 {
        self.quick_steps + self.quick_steps_per_entry * problem.entry_count() as u64
    }
}
