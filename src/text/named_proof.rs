//! A proof by weights in JSON, with items and sums by their names. The weight of a sum multiplies its amounts as the user
//! wrote them, decimals and all.

use std::fmt;

use rustc_hash::FxHashMap;
use serde::de::{Error as _, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result, printable};
use crate::problem::{Assumptions, Named, Problem, Proof};

#[derive(Deserialize, Serialize)]
pub struct NamedProof {
    modulus: Whole<u64>,
    weights: Weights,
}

/// In their order, which a map would lose.
struct Weights(Vec<(String, Whole<i128>)>);

/// Is read from a number, or from its digits as a string. It is written as a string only past 64 bits.
#[derive(Clone, Copy)]
struct Whole<T>(T);

impl NamedProof {
    pub fn new(proof: &Proof, problem: &Problem) -> Self {
        let weights = problem.weighed(proof).map(|name| (name.name.to_owned(), Whole(name.weight_at(0))));
        Self { modulus: Whole(proof.modulus()), weights: Weights(weights.collect()) }
    }

    /// Asks the problem's checker. A name that the problem does not have makes the proof wrong.
    pub fn check(&self, problem: &Problem, assumptions: &Assumptions) -> Result<()> {
        let items = problem.items().map(|item| (problem.item_name(item), Named::Item(item)));
        let sums = problem.sums().map(|sum| (problem.sum_name(sum), Named::Sum(sum)));
        let mut unweighed: FxHashMap<_, _> =
            items.chain(sums).map(|(name, named)| (name, Some(named))).collect();
        let mut weights = Vec::new();
        for &(ref name, Whole(weight)) in self.weights.0.iter().filter(|(_, weight)| weight.0 != 0) {
            let wrong = |fault| Err(Error::wrong_answer(format!("`{}` {fault}", printable(name))));
            match unweighed.get_mut(name.as_str()).map(Option::take) {
                Some(Some(named)) => weights.push((named, weight)),
                Some(None) => return wrong("has two weights"),
                None => return wrong("has a weight, but is no item or sum of this puzzle"),
            }
        }
        let proof = in_last_places(problem, self.modulus.0, &weights, assumptions);
        problem.check_proof(&proof.ok_or_else(|| Error::wrong_answer("the weights have too many digits"))?)
    }
}

/// The same proof for amounts that are counted in their last decimal places. If a weight would not be whole then, all are
/// multiplied by a power of ten, and the modulus with them. `None` if one gets too large.
fn in_last_places(
    problem: &Problem,
    modulus: u64,
    weights: &[(Named, i128)],
    assumptions: &Assumptions,
) -> Option<Proof> {
    let unit = |named: Named| match named {
        Named::Item(_) => 1,
        Named::Sum(sum) => 10_i128.pow(problem.sum_places(sum)),
    };
    let uneven = weights.iter().filter(|&&(named, weight)| weight % unit(named) != 0);
    let factor = uneven.map(|&(named, _)| unit(named)).max().unwrap_or(1);
    let modulus = modulus.checked_mul(factor as u64)?;
    let mut proof = Proof { modulus, items: Vec::new(), sums: Vec::new(), assumptions: assumptions.clone() };
    for &(named, weight) in weights {
        let weight = i64::try_from(weight.checked_mul(factor)? / unit(named)).ok()?;
        match named {
            Named::Item(item) => proof.items.push((item, weight)),
            Named::Sum(sum) => proof.sums.push((sum, weight)),
        }
    }
    Some(proof)
}

impl<T: Copy + Into<i128>> Serialize for Whole<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let number: i128 = self.0.into();
        match i64::try_from(number) {
            Ok(number) => serializer.serialize_i64(number),
            Err(_) => serializer.collect_str(&number),
        }
    }
}

impl<'de, T: std::str::FromStr> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let digits = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let fault =
            |_| D::Error::custom("a weight is a whole number of up to 18 digits, and a modulus one from 0");
        digits.strip_suffix(".0").unwrap_or(&digits).parse().map(Self).map_err(fault)
    }
}

impl Serialize for Weights {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, weight)| (name, weight)))
    }
}

impl<'de> Deserialize<'de> for Weights {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Weights {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with a weight for each name")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> std::result::Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<std::result::Result<_, _>>().map(Self)
    }
}
