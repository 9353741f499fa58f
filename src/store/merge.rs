//! Adding up shards. A total is given only for one finished record of every shard of one count.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use itertools::Itertools;

use super::records::{Job, Record, ShardResult};
use super::{Split, Stored};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::problem::Assumptions;
use crate::solver::Model;
use crate::sorting::InOrder;
use crate::split::Shard;

/// So many missing shards are named.
const MOST_NAMED: usize = 12;

/// Collects the records of a [`LongCount`](crate::LongCount)'s shards, and adds them up.
#[derive(Clone, Debug, Default)]
pub struct Merge {
    /// Each with the name of its source.
    records: Vec<(String, ShardResult)>,
}

impl Merge {
    /// No records yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the records in a text: one or more, as they are displayed. Later errors name their `source`.
    pub fn add(&mut self, source: &str, text: &str) -> Result<()> {
        self.records
            .extend(ShardResult::read_all(text)?.into_iter().map(|record| (source.to_owned(), record)));
        Ok(())
    }

    /// Refuses records of any other puzzle, such as those from before its file was edited.
    pub fn check(&self, puzzle: &impl Model) -> Result<()> {
        self.check_assuming(puzzle, Assumptions::none())
    }

    /// The same for a count under assumptions, which are part of what a record names.
    pub fn check_assuming(&self, puzzle: &impl Model, assumptions: &Assumptions) -> Result<()> {
        let hash = |(split, is_distinct)| {
            let stored = Stored::of(puzzle, assumptions, split);
            (
                (split, is_distinct),
                if is_distinct { stored.hash_of_classes(puzzle, assumptions) } else { stored.hash() },
            )
        };
        let sorts = self.records.iter().map(|(_, record)| (record.job.split(), record.job.distinct));
        let hashes: HashMap<_, _> = sorts.unique().map(hash).collect();
        let is_foreign = |job: &Job| hashes[&(job.split(), job.distinct)] != job.problem;
        match self.records.iter().find(|(_, record)| is_foreign(&record.job)) {
            Some((source, record)) => Err(Error::invalid(
                format!("{source}: shard {} is of another problem", record.job.shard()),
                "give the assumptions that it was counted with; if the problem has changed, or this release encodes it in a new way, delete the old records and count every shard again",
            )),
            None => Ok(()),
        }
    }

    /// The shards, `of` so many, that have no finished record yet.
    pub fn missing(&self, of: u64) -> Result<Vec<Shard>> {
        Shard::new(1, of)?;
        let own = if self.records.is_empty() { of } else { self.common_shards()? };
        if own != of {
            let remedy = "keep to one number of shards, or delete the old records";
            return Err(Error::invalid(format!("the records are of {own} shards, not {of}"), remedy));
        }
        let finished = self.records.iter().filter(|(_, record)| record.complete);
        let finished: HashSet<_> = finished.map(|(_, record)| record.job.shard()).collect();
        Ok((1..=of).map(|number| Shard { number, of }).filter(|shard| !finished.contains(shard)).collect())
    }

    /// How the first record was cut; all the others must be cut the same way.
    pub fn split(&self) -> Option<Split> {
        self.records.first().map(|(_, record)| record.job.split())
    }

    /// The total, of solutions or of classes. It refuses missing, unfinished, foreign and differently cut shards, and counts a repeated one once.
    pub fn total(&self) -> Result<Count> {
        let (of, mut finished) = (self.common_shards()?, BTreeMap::new());
        for (source, record) in self.records.iter().in_order_by(|(_, record)| !record.complete) {
            let shard = record.job.shard();
            let refuse = |fault: String, remedy| {
                Err(Error::invalid(format!("{source}: shard {shard} {fault}"), remedy))
            };
            match finished.get(&shard.number) {
                None if !record.complete => return refuse("is unfinished".to_owned(), "run it to its end"),
                None => drop(finished.insert(shard.number, (source, &record.count))),
                Some(&(other, count)) if record.complete && *count != record.count => {
                    return refuse(
                        format!("has another count in {other}"),
                        "run it again, and keep the new record only",
                    );
                }
                Some(_) => {}
            }
        }
        let missing = self.missing(of)?;
        if !missing.is_empty() {
            let mut named = missing.iter().take(MOST_NAMED).join(", ");
            if missing.len() > MOST_NAMED {
                named += &format!(" and {} more", missing.len() - MOST_NAMED);
            }
            let remedy = "run each with `count --shard`, and merge all together";
            return Err(Error::invalid(format!("shards are missing: {named}"), remedy));
        }
        let mut total = Count::ZERO;
        finished.values().for_each(|(_, count)| total += count);
        // Shards of classes count fractions of them, which must make a whole number.
        let symmetries = self
            .records
            .iter()
            .filter(|(_, record)| record.complete)
            .find_map(|(_, record)| record.symmetries.as_ref());
        let (total, remainder) = total.div_rem_by(symmetries.unwrap_or(&Count::ONE));
        let remedy = "count every shard again; if this stays, it is a fault in gavotte: please report it with the puzzle";
        remainder
            .is_zero()
            .then_some(total)
            .ok_or_else(|| Error::invalid("the shards do not add up to a whole number of classes", remedy))
    }

    /// The number of shards of the one count that all the records are of. The odd one out is named.
    fn common_shards(&self) -> Result<u64> {
        let all = self.records.iter().map(|(source, record)| (source.as_str(), &record.job));
        let (_, first) = all
            .clone()
            .next()
            .ok_or_else(|| Error::invalid("there are no records", "add those of every shard"))?;
        let family = |job: &Job| (job.problem.clone(), job.split(), job.shard().of);
        if let Some([(source, odd), (usual_source, usual)]) = odd_and_usual(all, family) {
            let (shard, split, usual_split) = (odd.shard(), odd.split().version(), usual.split().version());
            if odd.distinct != usual.distinct {
                return Err(Error::invalid(
                    format!(
                        "{source}: shard {shard} is of {}, and {usual_source} of {}",
                        odd.things(),
                        usual.things()
                    ),
                    "count all the shards with `--distinct`, or all without",
                ));
            }
            if split != usual_split {
                return Err(Error::invalid(
                    format!(
                        "{source}: shard {shard} is of split {split}, and {usual_source} of split {usual_split}"
                    ),
                    format!("delete that record, and count its shard again with `--split {usual_split}`"),
                ));
            }
            let other = if odd.problem == usual.problem { "number of shards" } else { "problem" };
            let message = format!("{source}: shard {shard} is of another {other} than {usual_source}");
            return Err(Error::invalid(message, "merge the shards of one count only"));
        }
        // An unfinished record adds nothing to the total, and may be from before its count was cut.
        let finished = self.records.iter().filter(|(_, record)| record.complete);
        let finished = finished.map(|(source, record)| (source.as_str(), &record.job));
        if let Some([(source, odd), (usual_source, usual)]) = odd_and_usual(finished, |job| job.cut.clone()) {
            let (shard, usual_shard) = (odd.shard(), usual.shard());
            return Err(Error::invalid(
                format!(
                    "{source}: shard {shard} was cut differently from shard {usual_shard} in {usual_source}"
                ),
                "count every shard with one release of gavotte: delete that record, and count its shard again with the `release` that the others name",
            ));
        }
        Ok(first.shard().of)
    }
}

type Sourced<'a> = (&'a str, &'a Job);

/// Unless all the jobs have one key: the first whose key is not the commonest, and the first whose key is.
fn odd_and_usual<'a, Key: Eq + Hash>(
    mut jobs: impl DoubleEndedIterator<Item = Sourced<'a>> + Clone,
    key: impl Fn(&Job) -> Key,
) -> Option<[Sourced<'a>; 2]> {
    let sizes = jobs.clone().counts_by(|(_, job)| key(job));
    let usual = jobs.clone().rev().max_by_key(|(_, job)| sizes[&key(job)])?;
    Some([jobs.find(|(_, job)| key(job) != key(usual.1))?, usual])
}
