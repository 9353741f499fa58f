//! The one encoder, and the decoder back.
//!
//! An item per cell and per kind of bone, and an option per placement. A rule on a total becomes a sum,
//! "all equal" a coloured item, and "all different" a secondary item per number of pips. Regions that
//! share a sum get one more item, whose options each name a value and take it off all their sums. If ends
//! must match, each two neighbours are a coloured item too.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::totals::Totals;
use super::{Board, Bone, Cell, Placement, Region, Rule};
use crate::error::Result;
use crate::problem::{ColourId, ItemId, OptionId, Problem, ProblemBuilder, SumId, Term};

/// A board as an exact-cover problem.
#[derive(Clone, Debug)]
pub struct Encoding {
    problem: Problem,
    /// The first options. The rest choose shared sums: group by group in ascending order, each from 0 up.
    placements: Vec<Placement>,
    shared_values: Vec<i64>,
    /// The first items.
    cells: Vec<Cell>,
}

impl Encoding {
    /// The problem. Its solutions and the board's correspond one to one.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The bones that these options lay, in reading order.
    pub fn decode(&self, options: &[OptionId]) -> Vec<Placement> {
        options.iter().filter_map(|&option| self.placement(option)).sorted_unstable().collect()
    }

    /// The option that lays a bone; `None` if it breaks a rule by itself, or is not for this board.
    pub fn option_of(&self, bone: Placement) -> Option<OptionId> {
        let first = self.placements.partition_point(|other| other.cells()[0] < bone.cells()[0]);
        let place = self.placements[first..].iter().position(|&other| other == bone)?;
        Some(OptionId::new(first + place))
    }

    /// Those that lay the bones of a solution, and those that name the sums which they share.
    pub(crate) fn options_of_solution(&self, bones: &[Placement]) -> Vec<OptionId> {
        let (mut options, mut totals) = (
            bones.iter().filter_map(|&bone| self.option_of(bone)).collect_vec(),
            vec![0; self.problem.sums().len()],
        );
        for (sum, amount) in options.iter().flat_map(|&option| self.problem.amounts_of(option)) {
            totals[sum.index()] += amount;
        }
        let is_shared = |&option: &OptionId| {
            self.problem
                .amounts_of(option)
                .next()
                .is_some_and(|(sum, amount)| totals[sum.index()] + amount == 0)
        };
        options.extend(self.problem.options().skip(self.placements.len()).filter(is_shared));
        options
    }

    pub(crate) fn placement(&self, option: OptionId) -> Option<Placement> {
        self.placements.get(option.index()).copied()
    }

    /// The value that an option gives to a shared sum.
    pub(crate) fn shared_value(&self, option: OptionId) -> Option<i64> {
        self.shared_values.get(option.index().checked_sub(self.placements.len())?).copied()
    }

    pub(crate) fn cell(&self, item: ItemId) -> Option<Cell> {
        self.cells.get(item.index()).copied()
    }
}

impl Board {
    /// This board as a problem, with items named like `r1c1` and `3-5`.
    pub fn encode(&self) -> Encoding {
        self.encode_with(Problem::builder())
    }

    /// The same without names, which cost more than the search on a small board.
    pub(crate) fn encode_nameless(&self) -> Encoding {
        self.encode_with(ProblemBuilder::nameless())
    }

    fn encode_with(&self, builder: ProblemBuilder) -> Encoding {
        let encoder = Encoder { board: self, builder, highest: self.highest_pips() };
        encoder.encode().expect("a valid board is within the limits of a problem")
    }
}

struct Encoder<'a> {
    board: &'a Board,
    builder: ProblemBuilder,
    highest: u8,
}

/// How a region's rule appears in the options.
enum Tracker {
    /// One cell needs no sum: placements that break its rule are left out.
    Total {
        sum: Option<SumId>,
        low: i64,
        high: i64,
    },
    Equal(ItemId),
    /// By pips.
    Different(Vec<ItemId>),
}

/// A sum that the rules imply.
enum Implied {
    /// By cell: whether it counts.
    Rest(SumId, Vec<bool>),
    /// Each bone adds its weight less this.
    Weight(SumId, i64),
}

impl Encoder<'_> {
    fn encode(mut self) -> Result<Encoding> {
        let board = self.board;
        let mut cells = vec![ItemId::new(0); board.spots.len()];
        for cell in board.cells() {
            cells[board.index(cell)] = self.builder.primary(cell)?;
        }
        let bones: Vec<_> =
            board.bones.iter().map(|&(bone, copies)| self.bone(bone, copies)).try_collect()?;
        let mut repeats = FxHashMap::default();
        let trackers: Vec<_> =
            (0..board.regions.len()).map(|place| self.tracker(place, &mut repeats)).try_collect()?;
        let joint = |pair @ [one, other]: [Cell; 2]| {
            Ok((pair, self.builder.secondary(format_args!("{one}={other}"))?))
        };
        let joints: FxHashMap<_, _> = board.joints().map(joint).collect::<Result<_>>()?;
        let has_colours =
            board.ends_match || trackers.iter().any(|tracker| matches!(tracker, Tracker::Equal(_)));
        let colours: Vec<_> =
            (0..=self.highest).filter(|_| has_colours).map(|pips| self.builder.colour(pips)).try_collect()?;
        let totals = Totals::of(board);
        let implied = totals.as_ref().map_or(Ok(Vec::new()), |totals| self.implied(totals))?;

        let regions = board.regions_by_cell();
        let (mut placements, mut terms) = (Vec::with_capacity(2 * cells.len()), Vec::new());
        for step in board.moves() {
            let ends = step.placement.ends().map(|(cell, pips)| (board.index(cell), pips));
            terms.clear();
            terms.extend([cells[ends[0].0], cells[ends[1].0], bones[step.kind]].map(Term::from));
            let [first, second] =
                ends.map(|(cell, pips)| regions[cell].iter().map(move |&place| (place, pips)));
            let obeys = first.merge_join_by(second, |a, b| a.0.cmp(&b.0)).all(|ends| {
                let ((place, pips), other) = (ends.into_left(), ends.both().map(|(_, (_, pips))| pips));
                trackers[place].add_terms(&board.regions[place], pips, other, &colours, &mut terms)
            });
            if obeys {
                if board.ends_match {
                    let facing = |(pair, pips)| Some(joints.get(&pair)?.coloured(colours[usize::from(pips)]));
                    terms.extend(step.placement.rim().filter_map(facing));
                }
                terms.extend(implied.iter().filter_map(|implied| implied.term(ends)));
                self.builder.option(terms.iter().copied())?;
                placements.push(step.placement);
            }
        }
        let shared_values = self.shared_sums(&trackers, totals.as_ref(), &implied)?;
        Ok(Encoding {
            problem: self.builder.build(),
            placements,
            shared_values,
            cells: board.cells().collect(),
        })
    }

    fn bone(&mut self, bone: Bone, copies: u32) -> Result<ItemId> {
        match (self.board.uses_all_bones, copies) {
            (true, _) => self.builder.primary_between(bone, copies..=copies),
            (false, 1) => self.builder.secondary(bone),
            (false, _) => self.builder.primary_between(bone, 0..=copies),
        }
    }

    /// `repeats` counts the rules so far on each region, to keep the names of their items apart.
    fn tracker(&mut self, place: usize, repeats: &mut FxHashMap<String, usize>) -> Result<Tracker> {
        let region = &self.board.regions[place];
        let name = region.name.to_string().replace(' ', "");
        let name = match *repeats.entry(name.clone()).and_modify(|rules| *rules += 1).or_insert(1) {
            1 => name,
            rules => format!("{name}.{rules}"),
        };
        Ok(match (region.rule, region.totals(self.highest)) {
            (_, Some((low, high))) => {
                let sum = (region.cells.len() > 1).then(|| self.builder.sum(name, low..=high));
                Tracker::Total { sum: sum.transpose()?, low, high }
            }
            (Rule::Equal, _) => Tracker::Equal(self.builder.secondary(name)?),
            (Rule::Different, _) => Tracker::Different(
                (0..=self.highest)
                    .map(|pips| self.builder.secondary(format_args!("{name}={pips}")))
                    .try_collect()?,
            ),
            _ => Tracker::Total { sum: Some(self.builder.sum(name, 0..=0)?), low: 0, high: i64::MAX },
        })
    }

    fn implied(&mut self, totals: &Totals) -> Result<Vec<Implied>> {
        let (weights, used) = (self.board.weights(), self.board.cell_count() / 2);
        if used >= weights.len() || used == 0 {
            let all: i64 = weights.iter().sum();
            let mut counts = vec![false; self.board.spots.len()];
            totals.rest.iter().for_each(|&cell| counts[self.board.index(cell)] = true);
            let sum = self.builder.sum("rest", all - totals.ruled.1..=all - totals.ruled.0)?;
            return Ok(vec![Implied::Rest(sum, counts)]);
        }
        // The filter bounds a sum item by item, and cannot know how many bones are used. Measured from the
        // heaviest of the lightest bones, the least sum takes exactly those; likewise from the other end.
        let (low, high) = totals.whole();
        let pivots = [("light", weights[used - 1]), ("heavy", weights[weights.len() - used])];
        let sums = pivots.into_iter().dedup_by(|a, b| a.1 == b.1).map(|(name, pivot)| {
            let offset = pivot * used as i64;
            Ok(Implied::Weight(self.builder.sum(name, low - offset..=high - offset)?, pivot))
        });
        sums.collect()
    }

    fn shared_sums(
        &mut self,
        trackers: &[Tracker],
        totals: Option<&Totals>,
        implied: &[Implied],
    ) -> Result<Vec<i64>> {
        let mut groups = BTreeMap::<u32, (i64, Vec<SumId>)>::new();
        for (region, tracker) in self.board.regions.iter().zip(trackers) {
            if let (Rule::SharedSum(group), &Tracker::Total { sum: Some(sum), .. }) = (region.rule, tracker) {
                let (most, sums) = groups.entry(group).or_insert((i64::MAX, Vec::new()));
                *most = region.most(self.highest).min(*most);
                sums.push(sum);
            }
        }
        let mut values = Vec::new();
        for (group, (most, sums)) in groups {
            let item = self.builder.primary(format_args!("shared{}", u64::from(group) + 1))?;
            let counted = totals
                .map_or(0, |totals| totals.shared.iter().filter(|&&other| other == group).count())
                as i64;
            for value in 0..=most {
                let own = sums.iter().map(|sum| sum.adding(-value));
                let in_totals = implied.iter().map(|implied| match *implied {
                    Implied::Rest(sum, _) => sum.adding(counted * value),
                    Implied::Weight(sum, _) => sum.adding(-counted * value),
                });
                self.builder.option([item.into()].into_iter().chain(own).chain(in_totals))?;
                values.push(value);
            }
        }
        Ok(values)
    }
}

impl Tracker {
    /// Adds the terms for a bone with one or both ends in the region. False if it breaks the rule by itself.
    fn add_terms(
        &self,
        region: &Region,
        pips: u8,
        other: Option<u8>,
        colours: &[ColourId],
        terms: &mut Vec<Term>,
    ) -> bool {
        match *self {
            Self::Total { sum, low, high } => {
                let amount = i64::from(pips) + i64::from(other.unwrap_or(0));
                let fills_region = region.cells.len() == 1 + usize::from(other.is_some());
                terms.extend(sum.map(|sum| sum.adding(amount)));
                amount <= high && (amount >= low || !fills_region)
            }
            Self::Equal(item) => {
                terms.push(item.coloured(colours[usize::from(pips)]));
                other.is_none_or(|other| other == pips)
            }
            Self::Different(ref items) => {
                terms
                    .extend([pips].into_iter().chain(other).map(|pips| Term::from(items[usize::from(pips)])));
                other != Some(pips)
            }
        }
    }
}

impl Implied {
    fn term(&self, ends: [(usize, u8); 2]) -> Option<Term> {
        match self {
            Self::Rest(sum, counts) => {
                let counted =
                    ends.iter().filter(|&&(cell, _)| counts[cell]).map(|&(_, pips)| i64::from(pips));
                counted.reduce(|a, b| a + b).map(|amount| sum.adding(amount))
            }
            Self::Weight(sum, pivot) => Some(sum.adding(i64::from(ends[0].1) + i64::from(ends[1].1) - pivot)),
        }
    }
}
