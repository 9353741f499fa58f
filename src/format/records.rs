//! What a long count stores: checkpoints, and the results of shards.
//!
//! Every later release must read what is written here; `tests/fixtures` holds one of each version.

use std::fmt::{self, Write};
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::json;
use crate::count::Count;
use crate::error::{Error, Result};
use crate::format::text::locate_in;
use crate::limits;
use crate::problem::Problem;
use crate::scramble::scramble;
use crate::solver::STORED_CUT_VERSION;

const VERSION: u64 = 1;

/// One of several equal shares of a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Shard {
    /// From 1.
    #[serde(rename = "shard")]
    pub number: u64,
    #[serde(rename = "shards")]
    pub of: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    fn is_valid(self) -> bool {
        (1..=self.of).contains(&self.number) && self.of <= limits::SHARDS
    }

    /// Each run of `of` pieces is dealt round from a different shard, so that patterns in the tree even out.
    pub fn has(self, piece: u64) -> bool {
        (piece % self.of + scramble(piece / self.of) % self.of) % self.of + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let shard = text.split_once('/').and_then(|(number, of)| {
            Some(Self { number: number.trim().parse().ok()?, of: of.trim().parse().ok()? })
        });
        shard
            .filter(|shard| shard.is_valid())
            .ok_or_else(|| format!("write I/N, with I from 1 to N and N up to {}", limits::SHARDS))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.of)
    }
}

/// What is being counted.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Job {
    /// A hash of the problem's structure, without its names.
    pub problem: String,
    /// The version of the cut into pieces.
    pub split: u32,
    #[serde(flatten)]
    pub shard: Shard,
}

impl Job {
    pub fn new(problem: &Problem, shard: Shard) -> Self {
        let mut hash = Sha256::new();
        let mut feed = |numbers: &[i64]| numbers.iter().for_each(|number| hash.update(number.to_le_bytes()));
        feed(
            &[problem.items().len(), problem.sums().len(), problem.options().len()]
                .map(|length| length as i64),
        );
        problem
            .items()
            .map(|item| problem.item(item))
            .for_each(|item| feed(&[item.primary.into(), item.low.into(), item.high.into()]));
        problem.sums().map(|sum| problem.range(sum)).for_each(|range| feed(&[range.low, range.high]));
        for option in problem.options() {
            let (entries, amounts) = (problem.entries(option), problem.amounts(option));
            feed(&[entries.len() as i64, amounts.len() as i64]);
            entries.iter().for_each(|entry| feed(&[entry.item.index() as i64, entry.colour_code.into()]));
            amounts.iter().for_each(|amount| feed(&[amount.sum.index() as i64, amount.value]));
        }
        Self { problem: hexadecimal(&hash.finalize()[..16]), split: STORED_CUT_VERSION, shard }
    }
}

fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ShardResult {
    #[serde(flatten)]
    pub job: Job,
    pub complete: bool,
    #[serde(with = "decimal")]
    pub count: Count,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    pub job: Job,
    /// The pieces of the whole cut, this shard's or not.
    pub pieces: u64,
    /// Ascending, disjoint ranges of pieces, each without its end, of which this shard's are all counted.
    pub finished: Vec<[u64; 2]>,
    /// The solutions in those.
    #[serde(with = "decimal")]
    pub count: Count,
}

/// A kind of stored record: a JSON object with its kind, its version and a checksum of its own fields.
pub trait Record: Serialize + DeserializeOwned {
    const FORMAT: &str;
    const REMEDY: &str;

    fn job(&self) -> &Job;

    /// One line. `done` is for people and scripts to read, and is never read back.
    fn write(&self, done: Option<f64>) -> String {
        let stored = Stored {
            format: Self::FORMAT.to_owned(),
            version: VERSION,
            record: self,
            done,
            checksum: checksum(self),
        };
        serde_json::to_string(&stored).unwrap_or_default() + "\n"
    }

    /// All the records in a text: at least one.
    fn read_all(text: &str) -> Result<Vec<Self>> {
        let refusal = |start: usize, message: String, remedy| {
            locate_in(text, Error::invalid(message, remedy), start..start + 1)
        };
        for heading in json::values::<Heading>(text, Self::REMEDY) {
            match heading? {
                (start, heading) if heading.format != Self::FORMAT => {
                    return Err(refusal(start, format!("this is not a {}", Self::FORMAT), Self::REMEDY));
                }
                (start, Heading { version, split, .. })
                    if (version, split) != (VERSION, STORED_CUT_VERSION) =>
                {
                    return Err(refusal(
                        start,
                        format!("this has format version {version} and split version {split}"),
                        "use a newer gavotte",
                    ));
                }
                _ => {}
            }
        }
        let records = json::values::<Stored<Self>>(text, Self::REMEDY).map(|stored| {
            let (start, stored) = stored?;
            let is_whole =
                stored.checksum == checksum(&stored.record) && stored.record.job().shard.is_valid();
            is_whole.then_some(stored.record).ok_or_else(|| {
                refusal(start, "this is damaged: its checksum is wrong".to_owned(), Self::REMEDY)
            })
        });
        let records = records.collect::<Result<Vec<_>>>()?;
        if records.is_empty() {
            Err(refusal(0, "the file is empty".to_owned(), Self::REMEDY))
        } else {
            Ok(records)
        }
    }
}

impl Record for ShardResult {
    const FORMAT: &str = "gavotte-shard";
    const REMEDY: &str = "run that shard again, and keep exactly what `count --shard` prints";

    fn job(&self) -> &Job {
        &self.job
    }
}

impl Record for Checkpoint {
    const FORMAT: &str = "gavotte-checkpoint";
    const REMEDY: &str = "restore the checkpoint from a copy, or name a new file to start afresh";

    fn job(&self) -> &Job {
        &self.job
    }
}

/// What every version has.
#[derive(Deserialize)]
struct Heading {
    #[serde(default)]
    format: String,
    #[serde(default)]
    version: u64,
    #[serde(default)]
    split: u32,
}

#[derive(Deserialize, Serialize)]
struct Stored<T> {
    format: String,
    version: u64,
    #[serde(flatten)]
    record: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<f64>,
    checksum: String,
}

fn checksum(record: &impl Serialize) -> String {
    hexadecimal(&Sha256::digest(serde_json::to_vec(record).unwrap_or_default())[..8])
}

/// Counts as strings, since JSON readers round large numbers.
mod decimal {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::count::Count;

    pub fn serialize<S: Serializer>(count: &Count, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(count)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Count, D::Error> {
        Count::from_decimal(&String::deserialize(deserializer)?)
            .ok_or_else(|| D::Error::custom("the count is not a decimal number"))
    }
}
