//! How a question is answered, as a value, and the [choice](choose) of it for counts, samples, frequencies and estimates.
//!
//! Every choice goes by counted work, so the same question gets the same plan. Only an estimate cuts planning off by the clock.

mod choice;
mod prospects;
mod refuter;
mod sweep;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub use choice::{Choice, Scope, Timing, choose};
pub use prospects::{Extent, Prospects};
pub use sweep::are_few;

use super::Engine;
use crate::count::Count;
use crate::split::Cube;

#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The names of the steps of presolve, in their order.
    pub presolve: Vec<&'static str>,
    pub cut: Option<Cut>,
    pub method: Method,
}

/// A cut by symmetry: one cube for each class of branches, which weighs as much as its class.
#[derive(Clone, Debug, PartialEq)]
pub struct Cut {
    /// The order of the group.
    pub symmetries: Count,
    pub cubes: Arc<[Cube]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A search that reaches every solution.
    Search(Engine),
    /// A count of the puzzle's own, by its name.
    Own(&'static str),
    Fields,
    Frontier,
    Cache,
    Weights,
    LocalSearch,
    Cdcl,
    BranchAndBound,
    /// A plain count for each conjugacy class of a large group.
    Burnside {
        terms: usize,
    },
    /// Each has a plan of its own.
    Parts {
        parts: usize,
        cases: usize,
    },
}

impl Plan {
    pub fn new(method: Method) -> Self {
        Self { presolve: Vec::new(), cut: None, method }
    }

    /// Goes on, after a step of this name, with the plan of the problem that the step made.
    pub fn adopt(&mut self, step: &'static str, inner: Self) {
        let own = self.presolve.iter().copied().take_while(|&own| own != step);
        *self = Self { presolve: own.chain([step]).chain(inner.presolve).collect(), ..inner };
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.presolve.iter().try_for_each(|step| write!(out, "{step}, "))?;
        if let Some(Cut { symmetries, cubes }) = &self.cut {
            let plural = if cubes.len() == 1 { "" } else { "s" };
            write!(out, "{} cube{plural} under {symmetries} symmetries, ", cubes.len())?;
        }
        match self.method {
            Method::Parts { parts, cases: 1 } => write!(out, "{parts} parts"),
            Method::Parts { parts, cases } => write!(out, "{parts} parts in {cases} cases"),
            Method::Burnside { terms } => write!(out, "Burnside's lemma over {terms} conjugacy classes"),
            method => out.write_str(method.name()),
        }
    }
}

impl Method {
    pub const BITS: Self = Self::Search(Engine::Bits);

    /// The search that an engine uses where it knows nothing better.
    pub fn plain(engine: Engine) -> Self {
        if engine.is_on_bitsets() { Self::BITS } else { Self::Search(engine) }
    }

    /// What a report calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Search(engine) => engine.name(),
            Self::Own(name) => name,
            Self::Fields => "fields",
            Self::Frontier => "fronts",
            Self::Cache => "cache",
            Self::Weights => "weights",
            Self::LocalSearch => "repair",
            Self::Cdcl => "learning",
            Self::BranchAndBound => "bounds",
            Self::Burnside { .. } => "burnside",
            Self::Parts { .. } => "parts",
        }
    }
}
