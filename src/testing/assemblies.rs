//! Problems with independent parts, separators and copies.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{Drawn, problems};
use crate::problem::{Problem, Term};

/// Small problems side by side, perhaps with some options that reach into several, and with copies of some options.
pub fn assemblies() -> impl Strategy<Value = Drawn> {
    let parts = vec(problems(1..5, 2..9, 3), 1..4);
    (parts, vec(vec(any::<usize>(), 2..4), 0..4), vec(any::<usize>(), 0..4), 1..4_usize).prop_map(
        |(parts, bridges, copied, names)| {
            let mut builder = Problem::builder();
            let mut options: Vec<Vec<Term>> = Vec::new();
            for Drawn(part) in &parts {
                let mut item = |item| match part.is_primary(item) {
                    true => builder.unnamed_primary_between(part.bounds(item)).unwrap(),
                    false => builder.unnamed_secondary().unwrap(),
                };
                let items = part.items().map(&mut item).collect_vec();
                let sums =
                    part.sums().map(|sum| builder.unnamed_sum(part.sum_range(sum)).unwrap()).collect_vec();
                // Each colour has several names, and each option comes in all of them.
                let colours = part
                    .colours()
                    .map(|_| (0..names).map(|_| builder.unnamed_colour().unwrap()).collect_vec())
                    .collect_vec();
                for option in part.options() {
                    let coloured = part.colours_of(option).count() as u32;
                    for mut choice in 0..names.pow(coloured).min(9) {
                        let entries = part.entries(option).iter().map(|entry| match entry.colour() {
                            None => items[entry.item.index()].into(),
                            Some(colour) => {
                                let name = choice % names;
                                choice /= names;
                                items[entry.item.index()].coloured(colours[colour.index()][name])
                            }
                        });
                        let amounts =
                            part.amounts_of(option).map(|(sum, amount)| sums[sum.index()].adding(amount));
                        options.push(entries.chain(amounts).collect());
                    }
                }
            }
            let pick = |draw: &usize| options[draw % options.len()].clone();
            let bridges = bridges.iter().map(|draws| draws.iter().flat_map(pick).collect_vec());
            // Copies of some options, or of all those that begin as one does, or of all.
            let copies = match copied[..] {
                [draw] => {
                    options.iter().filter(|option| option.first() == pick(&draw).first()).cloned().collect()
                }
                [_, _] if options.len() < 8 => options.clone(),
                _ => copied.iter().map(pick).collect_vec(),
            };
            for terms in options.iter().cloned().chain(copies).chain(bridges) {
                // A bridge may name an item twice, and is then left out.
                let _ = builder.option_or_ignored(terms);
            }
            Drawn(builder.build())
        },
    )
}
