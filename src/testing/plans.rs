//! Problems with costs whose relaxations have fractions, so that cuts, forks and heuristics all have work to do.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::Drawn;
use crate::problem::{Problem, Term};

/// Each option has two or three of a few items, and perhaps hours, a count of long shifts, and a colour.
pub fn plans() -> impl Strategy<Value = Drawn> {
    let bounds = select(vec![(1, 1), (1, 1), (0, 1), (0, 1), (1, 2), (1, 20)]);
    let option = (vec(0..64_usize, 1..=3), select(vec![0, 4, 4, 5, -3]), 0..12_usize, -9..30_i64);
    let hours = prop::option::weighted(0.5, (0..14_i64, 0..12_i64));
    let scale = select(vec![1, 1, 1, 6, 1_000_000_007]);
    (vec(bounds, 4..9), any::<bool>(), vec(option, 12..26), hours, any::<bool>(), scale).prop_map(
        |(bounds, are_alike, options, hours, has_colours, scale)| {
            let mut builder = Problem::builder();
            let declare = |&own: &(u32, u32)| {
                let (low, high) = if are_alike { bounds[0] } else { own };
                builder.unnamed_primary_between(low..=high).unwrap()
            };
            let items = bounds.iter().map(declare).collect_vec();
            let long_shifts = builder.unnamed_primary_between(0..=2).unwrap();
            let hours = hours.map(|(low, span)| builder.unnamed_sum(low..=low + span).unwrap());
            let shared = builder.unnamed_secondary().unwrap();
            let colours = [(); 2].map(|()| builder.unnamed_colour().unwrap());
            for (covered, length, colour, cost) in options {
                let covered = covered.iter().map(|number| Term::from(items[number % items.len()]));
                let mut terms = Vec::new();
                covered.for_each(|term| terms.extend((!terms.contains(&term)).then_some(term)));
                terms.extend(hours.map(|hours| hours.adding(length)));
                terms.extend((hours.is_some() && length == 5).then_some(Term::from(long_shifts)));
                terms.extend(
                    colours.get(colour).filter(|_| has_colours).map(|&colour| shared.coloured(colour)),
                );
                terms.push(Term::cost(scale * cost + i64::from(scale > 6) * length));
                builder.option(terms).unwrap();
            }
            Drawn(builder.build())
        },
    )
}
