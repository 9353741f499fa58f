//! What is left of a count, as a checkpoint has it. The checksum depends on the order of these fields.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::decimal;
use crate::count::Count;
use crate::problem::{ItemId, OptionId};
use crate::split::{Cube, Decision, Snapshot, Summand, Term};

/// The default is a count that has not been cut yet.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct StoredSnapshot {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cubes: Option<Vec<StoredCube>>,
    #[serde(with = "decimal")]
    count: Count,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    remainder: Option<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    asides: Vec<Aside>,
    #[serde(default, with = "decimal::divisor", skip_serializing_if = "Option::is_none")]
    symmetries: Option<Count>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    terms: Vec<StoredTerm>,
}

impl StoredSnapshot {
    pub fn new(snapshot: &Snapshot) -> Self {
        Self {
            cubes: Some(snapshot.cubes.iter().map(StoredCube::new).collect()),
            count: snapshot.count.clone(),
            remainder: Some(snapshot.remainder).filter(|&remainder| remainder > 0),
            asides: snapshot.asides.iter().map(|(&key, aside)| Aside::new(key, aside)).collect(),
            symmetries: snapshot.symmetries.clone(),
            terms: snapshot.terms.iter().map(StoredTerm::new).collect(),
        }
    }

    pub fn is_cut(&self) -> bool {
        self.cubes.is_some()
    }

    /// `None` if no count could have written this.
    pub fn snapshot(&self) -> Option<Snapshot> {
        let terms: Vec<Term> = self.terms.iter().map(StoredTerm::term).collect::<Option<_>>()?;
        (Count::sum(terms.iter().map(|term| term.left.count.times(&term.weight))) <= self.count)
            .then_some(())?;
        Some(Snapshot {
            cubes: self.cubes.iter().flatten().map(StoredCube::cube).collect::<Option<_>>()?,
            count: self.count.clone(),
            remainder: self.remainder.unwrap_or(0),
            done: 0.0,
            asides: self.asides.iter().map(Aside::snapshot).collect::<Option<_>>()?,
            symmetries: self.symmetries.clone(),
            terms,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct StoredTerm {
    of: StoredSummand,
    #[serde(with = "decimal")]
    weight: Count,
    left: StoredSnapshot,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum StoredSummand {
    Solutions,
    /// The image of each option.
    FixedBy(Vec<Option<u32>>),
    Stabilisers,
}

impl StoredTerm {
    fn new(Term { summand, weight, left }: &Term) -> Self {
        let of = match summand {
            Summand::Solutions => StoredSummand::Solutions,
            Summand::FixedBy(images) => StoredSummand::FixedBy(
                images.iter().map(|image| image.map(|image| image.index() as u32)).collect(),
            ),
            Summand::Stabilisers => StoredSummand::Stabilisers,
        };
        Self { of, weight: weight.clone(), left: StoredSnapshot::new(left) }
    }

    fn term(&self) -> Option<Term> {
        let summand = match &self.of {
            StoredSummand::Solutions => Summand::Solutions,
            StoredSummand::FixedBy(images) => Summand::FixedBy(Arc::new(
                images.iter().map(|image| image.map(|image| OptionId::new(image as usize))).collect(),
            )),
            StoredSummand::Stabilisers => Summand::Stabilisers,
        };
        let mut left = self.left.snapshot()?;
        // The shares of a term's cubes began as 1.
        left.done = (1.0 - left.cubes.iter().map(|cube| cube.share).sum::<f64>()).max(0.0);
        Some(Term { summand, weight: self.weight.clone(), left })
    }
}

/// How far the count of an independent part has come.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct Aside {
    /// A hash of its options, in hexadecimal.
    part: String,
    cubes: Vec<StoredCube>,
    #[serde(with = "decimal")]
    count: Count,
}

impl Aside {
    fn new(key: u64, Snapshot { cubes, count, .. }: &Snapshot) -> Self {
        Self {
            part: format!("{key:016x}"),
            cubes: cubes.iter().map(StoredCube::new).collect(),
            count: count.clone(),
        }
    }

    fn snapshot(&self) -> Option<(u64, Snapshot)> {
        let cubes = self.cubes.iter().map(StoredCube::cube).collect::<Option<_>>()?;
        Some((
            u64::from_str_radix(&self.part, 16).ok()?,
            Snapshot { cubes, count: self.count.clone(), ..Snapshot::default() },
        ))
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct StoredCube {
    /// An item and the option taken, or an item and the range of its options left out.
    decisions: Vec<Vec<usize>>,
    #[serde(with = "decimal")]
    weight: Count,
    /// As text, since the checksum must not hang on how a library writes fractions.
    share: String,
}

impl StoredCube {
    fn new(cube: &Cube) -> Self {
        Self {
            decisions: cube.decisions.iter().map(Decision::numbers).collect(),
            weight: cube.weight.clone(),
            share: format!("{:e}", cube.share),
        }
    }

    fn cube(&self) -> Option<Cube> {
        let (item, option) = (ItemId::new, OptionId::new);
        let decisions = self.decisions.iter().map(|numbers| match numbers[..] {
            _ if numbers.iter().any(|&number| u32::try_from(number).is_err()) => None,
            [own, taken] => Some(Decision::Take { item: item(own), option: option(taken) }),
            [own, start, end] => {
                Some(Decision::LeaveOut { item: item(own), options: option(start)..option(end) })
            }
            _ => None,
        });
        let share = self.share.parse().ok().filter(|share| (0.0..=1.0).contains(share))?;
        Some(Cube { decisions: decisions.collect::<Option<_>>()?, weight: self.weight.clone(), share })
    }
}
