//! Colours as variables, tied to the options by the *support encoding* (Gent, 2002; Bacchus, 2007).
//!
//! An option implies its colours, and a colour implies that each primary item near it has an option that agrees. So a
//! colour that one primary item can no longer take is lost to all the others at once, and learnt clauses speak of colours.

use itertools::Itertools;

use super::formula::Formula;
use super::literal::Literal;
use crate::jagged::Jagged;
use crate::problem::{ItemId, OptionId, Problem};

/// A primary item gets no support clauses that would have more literals than this for each of its options that use the item.
const LITERALS_PER_USE: usize = 4;

/// An option in a column, after its colour code there.
pub type Use = (u32, OptionId);

/// Adds the constraints of a secondary item. Each column ascends.
pub fn encode(item: ItemId, problem: &Problem, columns: &Jagged<Use>, formula: &mut Formula) {
    let column = &columns[item.index()];
    // A use without a colour is like a colour of its own.
    let colours = column.chunk_by(|one, other| one.0 != 0 && one.0 == other.0).collect_vec();
    let options_of = |uses: &[Use]| uses.iter().map(|&(_, option)| Literal::of(option)).collect_vec();
    if colours.len() == column.len() {
        return formula.count_between(&options_of(column), 0, 1);
    }
    let literals = match colours.len() {
        1 => return,
        // If no option uses the item, either value will do.
        2 => {
            let switch = formula.new_colour(item, colours[0][0].1);
            vec![switch, !switch]
        }
        _ => colours.iter().map(|uses| formula.new_colour(item, uses[0].1)).collect(),
    };
    for (uses, &colour) in colours.iter().zip(&literals) {
        options_of(uses).into_iter().for_each(|option| formula.clauses.push([!option, colour]));
    }
    let is_always_used = add_supports(&colours, &literals, problem, columns, formula);
    if colours.len() > 2 {
        formula.count_between(&literals, usize::from(is_always_used), 1);
        for (uses, &colour) in colours.iter().zip(&literals).filter(|_| !is_always_used) {
            formula.clauses.push(options_of(uses).into_iter().chain([!colour]));
        }
    }
}

/// Takes the uses of an item by colour, and a literal for each colour. True if every option of some supporting item uses it.
fn add_supports(
    colours: &[&[Use]],
    literals: &[Literal],
    problem: &Problem,
    columns: &Jagged<Use>,
    formula: &mut Formula,
) -> bool {
    let mut neighbours = Vec::new();
    for (colour, uses) in colours.iter().enumerate() {
        for &(_, option) in *uses {
            let needy = problem.items_of(option).filter(|&item| problem.item(item).low > 0);
            neighbours.extend(needy.map(|item| (item, colour, option)));
        }
    }
    neighbours.sort_unstable();
    let mut is_always_used = false;
    for uses in neighbours.chunk_by(|one, other| one.0 == other.0) {
        let options = &columns[uses[0].0.index()];
        // Every clause has its colour, and each option that agrees with all colours because it does not use the item.
        if colours.len() * (1 + options.len() - uses.len()) > (LITERALS_PER_USE - 1) * uses.len() {
            continue;
        }
        let users = uses.iter().map(|&(.., option)| option).sorted_unstable().collect_vec();
        let others =
            options.iter().map(|&(_, option)| option).filter(|option| users.binary_search(option).is_err());
        let others = others.collect_vec();
        is_always_used |= others.is_empty();
        let mut uses = uses.iter().peekable();
        for (colour, &literal) in literals.iter().enumerate() {
            let agreeing = uses.peeking_take_while(|used| used.1 == colour).map(|&(.., option)| option);
            formula.clauses.push(agreeing.chain(others.iter().copied()).map(Literal::of).chain([!literal]));
        }
    }
    is_always_used
}
