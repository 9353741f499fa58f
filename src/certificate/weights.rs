//! A proof by weights as steps of cutting planes: a sum of rows, and for a modulus two such sums, divided and rounded.

use num_bigint::{BigInt, Sign};

use super::combination::Combination;
use super::log::Log;
use super::rows::Rows;
use crate::engine::sparse::Trail;
use crate::jagged::Jagged;
use crate::limits;
use crate::problem::{ItemId, OptionId, Problem, ProblemBuilder, Proof, SumId, Term};

/// The problem to look for weights in: what propagation has left, without the items that take colours. After its items comes one
/// for each option that is taken, and after its sums one for each cut. `None` if it is past a limit.
pub fn strengthened(root: &Trail, cuts: &[Combination]) -> Option<Problem> {
    let (problem, mut builder) = (root.index.problem, ProblemBuilder::nameless());
    for item in problem.items() {
        builder.unnamed_primary_between(problem.bounds(item)).ok()?;
    }
    for sum in problem.sums() {
        builder.unnamed_sum(problem.sum_range(sum)).ok()?;
    }
    let mut in_cuts = Vec::new();
    for cut in cuts {
        let (terms, most) = cut.narrow()?;
        let sum = builder.unnamed_sum(-limits::SUM..=most).ok()?;
        in_cuts.extend(terms.into_iter().map(|(option, amount)| (option.index(), (sum.index(), amount))));
    }
    let in_cuts = Jagged::grouped(problem.options().len(), in_cuts.iter().copied());
    let is_coloured = problem.coloured_by(problem.options());
    for option in root.chosen.iter().copied().chain(root.live_options()) {
        let own = (!root.is_live(option)).then(|| builder.unnamed_primary()).transpose().ok()?;
        let items = problem.items_of(option).filter(|item| !is_coloured[item.index()]).chain(own);
        let in_cuts = in_cuts[option.index()].iter().map(|&(sum, amount)| (SumId::new(sum), amount));
        let amounts = problem.amounts_of(option).chain(in_cuts).map(|(sum, amount)| sum.adding(amount));
        builder.option(items.map(Term::from).chain(amounts)).ok()?;
    }
    Some(builder.build())
}

/// Logs what makes the propagated root a contradiction. The weights are for the problem, or for the one that these cuts have
/// [`strengthened`]. False if they do not refute it.
pub fn derive(proof: &Proof, cuts: &[Combination], rows: &Rows, root: &Trail, log: &mut Log) -> bool {
    let problem = rows.problem;
    let is_coloured = problem.coloured_by(problem.options());
    let is_row = |&(item, _): &(ItemId, i64)| is_coloured.get(item.index()) == Some(&false);
    let (sums, of_cuts): (Vec<_>, Vec<_>) =
        proof.sum_weights().partition(|(sum, _)| sum.index() < problem.sums().len());
    let mut is_taken = vec![false; problem.options().len()];
    root.chosen.iter().for_each(|option| is_taken[option.index()] = true);

    let signs: &[i128] = if proof.modulus() == 0 { &[1] } else { &[1, -1] };
    let mut total = Combination::default();
    for &sign in signs {
        let items =
            proof.item_weights().filter(is_row).map(|(item, weight)| (item, sign * i128::from(weight)));
        let mut half =
            rows.combine(items, sums.iter().map(|&(sum, weight)| (sum, sign * i128::from(weight))));
        for &(sum, weight) in of_cuts.iter().filter(|&&(_, weight)| weight > 0) {
            add(&mut half, weight as u128, &cuts[sum.index() - problem.sums().len()], log);
        }
        if half.inequalities() > 0 {
            add(&mut total, 1, &half.divided(proof.modulus().max(1), |option| is_taken[option.index()]), log);
        }
    }
    if total.inequalities() > 1 {
        total.log(log);
    }
    let adds_to_least = |&(option, weight): &(&OptionId, &BigInt)| {
        is_taken[option.index()] || (root.is_live(*option) && weight.sign() == Sign::Minus)
    };
    total.terms.iter().filter(adds_to_least).map(|(_, weight)| weight).sum::<BigInt>() > total.most
}

/// Logs a combination, and adds a multiple of it to another.
fn add(total: &mut Combination, factor: u128, part: &Combination, log: &mut Log) {
    let terms = part.terms.iter().map(|(&option, weight)| (option, weight.clone()));
    total.add(factor, part.log(log), terms, part.most.clone());
}
