//! Weights that show a problem to have no solution, and their checker. The finders share none of this code.

use num_bigint::{BigInt, Sign};

use super::{Assumptions, ItemId, OptionId, Problem, SumId};
use crate::error::{Error, Result};

/// Whole numbers on items and sums that show that a problem has no solution, as a colouring shows that
/// dominoes cannot cover a chessboard without two opposite corners.
///
/// An option weighs what its items weigh, plus each sum's weight times its amount. So a solution would weigh the
/// total of each weight times how often its item is covered, or times the value of its sum.
/// - With a modulus above 1, only items and sums with equal bounds have weight. Every option weighs a multiple of
///   the modulus, and that total does not.
/// - With the modulus 0, all the options of negative weight together still weigh more than the bounds allow.
///
/// An item that some option colours has no weight, and options without a primary item do not count. A proof that was
/// found under [assumptions](Self::assumptions) holds under those: an option that is out does not count either, and the
/// weight of one that is in is taken off the total.
///
/// ```
/// use gavotte::{Problem, Solver};
///
/// // Three people cannot all be in pairs.
/// let problem: Problem = "A B C \n A B \n B C \n A C".parse()?;
/// let report = Solver::new(&problem).prove(true).count();
/// let proof = report.proof().expect("weights show it");
/// assert_eq!(proof.modulus(), 2);
/// assert!(proof.item_weights().all(|(_item, weight)| weight == 1));
/// problem.check_proof(proof)?;
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub(crate) modulus: u64,
    pub(crate) items: Vec<(ItemId, i64)>,
    pub(crate) sums: Vec<(SumId, i64)>,
    pub(crate) assumptions: Assumptions,
}

impl Proof {
    /// What it takes for granted.
    pub fn assumptions(&self) -> &Assumptions {
        &self.assumptions
    }

    /// Makes a proof for the problem [under assumptions](Problem::assuming) one for the problem itself.
    pub(crate) fn under(mut self, assumptions: &Assumptions, problem: &Problem) -> Option<Self> {
        let may_be_in =
            |option: &OptionId| problem.is_usable(*option) && !assumptions.without.contains(option);
        self.items.retain(|(item, _)| item.index() < problem.items.len());
        assumptions.with.iter().all(may_be_in).then(|| Self { assumptions: assumptions.clone(), ..self })
    }

    /// 0 if the weights themselves are compared, and not their remainders.
    pub fn modulus(&self) -> u64 {
        self.modulus
    }

    /// The items whose weight is not 0, in the order of declaration.
    pub fn item_weights(&self) -> impl ExactSizeIterator<Item = (ItemId, i64)> + Clone {
        self.items.iter().copied()
    }

    /// The sums whose weight is not 0, in the order of declaration. A weight multiplies amounts as
    /// [`Problem::amounts_of`] gives them, which is in their last decimal place.
    pub fn sum_weights(&self) -> impl ExactSizeIterator<Item = (SumId, i64)> + Clone {
        self.sums.iter().copied()
    }
}

/// An item or a sum in a proof.
pub(crate) struct Weighed<'a> {
    pub name: &'a str,
    pub weight: i64,
    pub low: i64,
    pub high: i64,
    /// The weight and the bounds go by the last of these decimal places.
    pub places: u32,
}

impl Weighed<'_> {
    /// The weight of one of the user's own units, if all totals are read with this many places. Those are at most its own.
    pub fn weight_at(&self, places: u32) -> i128 {
        i128::from(self.weight) * 10_i128.pow(self.places - places)
    }

    /// The most that it can add to the weight of a solution.
    pub fn most(&self) -> BigInt {
        BigInt::from(self.weight) * if self.weight < 0 { self.low } else { self.high }
    }
}

impl Problem {
    /// Accepts a proof that this problem has no solution, or says where it fails. Messages number options from 1.
    pub fn check_proof(&self, proof: &Proof) -> Result<()> {
        let wrong = |message: String| Err(Error::wrong_answer(message));
        if proof.items.iter().any(|(item, _)| item.index() >= self.items.len())
            || proof.sums.iter().any(|(sum, _)| sum.index() >= self.sums.len())
        {
            return wrong("the weights are for another problem".to_owned());
        }
        if proof.modulus == 1 {
            return wrong("the modulus must be 0, or above 1".to_owned());
        }
        let mut is_coloured = vec![false; self.items.len()];
        self.options()
            .flat_map(|option| self.colours_of(option))
            .for_each(|(item, _)| is_coloured[item.index()] = true);
        if let Some(&(item, _)) = proof.items.iter().find(|(item, _)| is_coloured[item.index()]) {
            return wrong(format!("`{}` takes colours, so it can have no weight", self.item_name(item)));
        }
        let (most, modulus) = (self.most_weight(proof), proof.modulus);
        if modulus == 0 {
            let least = self.least_weight(proof);
            return match least > most {
                true => Ok(()),
                false => {
                    wrong(format!("the options can weigh as little as {least}, and the bounds allow {most}"))
                }
            };
        }
        if let Some(Weighed { name, .. }) = self.weighed(proof).find(|name| name.low != name.high) {
            return wrong(format!("the bounds of `{name}` differ, so with a modulus it can have no weight"));
        }
        let is_multiple = |weight: &BigInt| weight % modulus == BigInt::ZERO;
        if let Some((option, weight)) = self.option_weights(proof).find(|(_, weight)| !is_multiple(weight)) {
            return wrong(format!(
                "option {} weighs {weight}, which is no multiple of {modulus}",
                option.index() + 1
            ));
        }
        match is_multiple(&most) {
            true => wrong(format!("a solution would weigh {most}, and that is a multiple of {modulus} too")),
            false => Ok(()),
        }
    }

    /// The items of a proof, then its sums.
    pub(crate) fn weighed<'a>(&'a self, proof: &'a Proof) -> impl Iterator<Item = Weighed<'a>> {
        let items = proof.item_weights().map(|(item, weight)| {
            let (name, bounds) = (self.item_name(item), self.item(item));
            Weighed { name, weight, low: bounds.low.into(), high: bounds.high.into(), places: 0 }
        });
        items.chain(proof.sum_weights().map(|(sum, weight)| {
            let (name, range) = (self.sum_name(sum), self.range(sum));
            Weighed { name, weight, low: range.low, high: range.high, places: self.sum_places(sum) }
        }))
    }

    /// The most that a solution can weigh, less its assumed options.
    pub(crate) fn most_weight(&self, proof: &Proof) -> BigInt {
        let assumed = self.weights_of(proof, |option| proof.assumptions.with.contains(&option));
        self.weighed(proof).map(|name| name.most()).chain(assumed.map(|(_, weight)| -weight)).sum()
    }

    /// What the options of negative weight weigh together.
    pub(crate) fn least_weight(&self, proof: &Proof) -> BigInt {
        self.option_weights(proof)
            .map(|(_, weight)| weight)
            .filter(|weight| weight.sign() == Sign::Minus)
            .sum()
    }

    fn option_weights(&self, proof: &Proof) -> impl Iterator<Item = (OptionId, BigInt)> {
        self.weights_of(proof, |option| proof.assumptions.of(option) == [false; 2])
    }

    fn weights_of(
        &self,
        proof: &Proof,
        is_wanted: impl Fn(OptionId) -> bool,
    ) -> impl Iterator<Item = (OptionId, BigInt)> {
        let (mut items, mut sums) = (vec![0_i128; self.items.len()], vec![0; self.sums.len()]);
        proof.item_weights().for_each(|(item, weight)| items[item.index()] = weight.into());
        proof.sum_weights().for_each(|(sum, weight)| sums[sum.index()] = weight);
        let counted =
            self.options().filter(|&option| self.items_of(option).any(|item| self.is_primary(item)));
        counted.filter(move |&option| is_wanted(option)).map(move |option| {
            let of_items: i128 = self.items_of(option).map(|item| items[item.index()]).sum();
            let of_sums =
                self.amounts_of(option).map(|(sum, amount)| BigInt::from(sums[sum.index()]) * amount);
            (option, of_sums.sum::<BigInt>() + of_items)
        })
    }
}
