//! What a long count stores: checkpoints, and the results of shards.
//!
//! Every later release must read what is written here; `tests/fixtures` holds one of each version.

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::legacy::Drawn;
use super::snapshots::StoredSnapshot;
use super::{Split, decimal, hash};
use crate::count::Count;
use crate::error::{Error, Result};
use crate::split::{Shard, Snapshot};
use crate::text::json;
use crate::text::line::locate_in;

/// What is being counted.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Job {
    /// A hash of the problem's structure, without its names.
    pub problem: String,
    /// Whether it is the classes that are counted.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub distinct: bool,
    split: u32,
    shard: u64,
    shards: u64,
    /// A digest of all the shards' cubes, once they are known. Splits 1 and 2 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut: Option<String>,
}

impl Job {
    pub fn new(problem: String, split: Split, shard: Shard) -> Self {
        Self {
            problem,
            distinct: false,
            split: split.version(),
            shard: shard.number,
            shards: shard.of,
            cut: None,
        }
    }

    pub fn of_classes(problem: String, shard: Shard) -> Self {
        Self { distinct: true, ..Self::new(problem, Split::V3, shard) }
    }

    /// What it counts, for a message.
    pub fn things(&self) -> &'static str {
        if self.distinct { "classes" } else { "all solutions" }
    }

    pub fn split(&self) -> Split {
        Split::of_version(self.split).expect("records of other splits are refused")
    }

    pub fn shard(&self) -> Shard {
        Shard { number: self.shard, of: self.shards }
    }
}

/// What one shard of a [`LongCount`](crate::LongCount) found. It is displayed as a line of JSON, which a
/// [`Merge`](crate::Merge) reads.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardRecord(pub(crate) ShardResult);

impl fmt::Display for ShardRecord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.line())
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct ShardResult {
    #[serde(flatten)]
    pub job: Job,
    pub complete: bool,
    #[serde(with = "decimal")]
    pub count: Count,
    /// What the count of all the shards is to be divided by.
    #[serde(default, with = "decimal::divisor", skip_serializing_if = "Option::is_none")]
    pub symmetries: Option<Count>,
}

/// A [`Snapshot`] of a job.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    pub job: Job,
    /// Only in versions 1 and 2, whose `cubes` are not all that is left.
    #[serde(flatten)]
    pub drawn: Option<Drawn>,
    #[serde(flatten)]
    left: StoredSnapshot,
    #[serde(skip)]
    done: f64,
}

impl Checkpoint {
    /// For a count that has not been cut yet.
    pub fn uncut(job: Job) -> Self {
        Self { job, drawn: None, left: StoredSnapshot::default(), done: 0.0 }
    }

    pub fn new(job: Job, snapshot: &Snapshot) -> Self {
        Self { job, drawn: None, left: StoredSnapshot::new(snapshot), done: snapshot.done }
    }

    /// Whether its cubes are all that is left, so that it can be resumed without cutting the problem.
    pub fn lists_all_cubes(&self) -> bool {
        self.drawn.as_ref().map_or(self.left.is_cut(), Drawn::is_all)
    }

    /// `None` if no count could have written this.
    pub fn snapshot(&self) -> Option<Snapshot> {
        Some(Snapshot { done: self.done, ..self.left.snapshot()? })
    }
}

/// A kind of stored record: a JSON object with its kind, its version and a checksum of its own fields.
pub trait Record: Serialize + DeserializeOwned {
    const FORMAT: &str;
    /// The one that is written. All earlier ones are read.
    const VERSION: u64;
    const REMEDY: &str;

    fn job(&self) -> &Job;

    /// The share done is only ever shown, so it is outside the checksum.
    fn done(&self) -> Option<f64> {
        None
    }

    fn set_done(&mut self, _: f64) {}

    /// Without a line end.
    fn line(&self) -> String {
        let stored = Stored {
            format: Self::FORMAT.to_owned(),
            version: Self::VERSION,
            release: env!("CARGO_PKG_VERSION").to_owned(),
            record: self,
            done: self.done(),
            checksum: checksum(self),
        };
        serde_json::to_string(&stored).unwrap_or_default()
    }

    /// All the records in a text: at least one.
    fn read_all(text: &str) -> Result<Vec<Self>> {
        let refusal = |start: usize, message: String, remedy| {
            locate_in(text, Error::invalid(message, remedy), start..start + 1)
        };
        for heading in json::values::<Heading>(text, Self::REMEDY) {
            let (start, Heading { format, version, split }) = heading?;
            if format != Self::FORMAT {
                return Err(refusal(start, format!("this is not a {}", Self::FORMAT), Self::REMEDY));
            }
            if !(1..=Self::VERSION).contains(&version) || Split::of_version(split).is_none() {
                let message = format!("this has format version {version} and split version {split}");
                return Err(refusal(start, message, "use a newer gavotte"));
            }
        }
        let records = json::values::<Stored<Self>>(text, Self::REMEDY).map(|stored| {
            let (start, Stored { mut record, done, checksum: stated, .. }) = stored?;
            if stated != checksum(&record) || Shard::new(record.job().shard, record.job().shards).is_err() {
                return Err(refusal(
                    start,
                    "this is damaged: its checksum is wrong".to_owned(),
                    Self::REMEDY,
                ));
            }
            record.set_done(done.unwrap_or(0.0).clamp(0.0, 1.0));
            Ok(record)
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
    const VERSION: u64 = 3;
    const REMEDY: &str =
        "delete this line, run its shard again, and keep exactly what `count --shard` prints";

    fn job(&self) -> &Job {
        &self.job
    }
}

impl Record for Checkpoint {
    const FORMAT: &str = "gavotte-checkpoint";
    const VERSION: u64 = 4;
    const REMEDY: &str = "restore the checkpoint from a copy, or name a new file to start afresh";

    fn job(&self) -> &Job {
        &self.job
    }

    fn done(&self) -> Option<f64> {
        Some(self.done)
    }

    fn set_done(&mut self, done: f64) {
        self.done = done;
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
    /// The release that wrote it, for a user who needs that one to finish the count.
    #[serde(default)]
    release: String,
    #[serde(flatten)]
    record: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<f64>,
    checksum: String,
}

fn checksum(record: &impl Serialize) -> String {
    hash::of_bytes(&serde_json::to_vec(record).unwrap_or_default(), 8)
}
