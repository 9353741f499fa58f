//! Regions that tile the grid say what all its digits add up to. A sum that is mistyped makes two such totals differ.

use itertools::Itertools;

use super::grid::Frame;
use super::region::{Region, Shape};

type Belongs<'a> = &'a dyn Fn(&Region) -> bool;

/// Two totals that differ, in words.
pub fn imbalance(frame: &Frame) -> Option<String> {
    let has_label =
        |region: &Region, noun| region.label.as_ref().is_some_and(|label| label.starts_with(noun));
    let tilings: [(&str, Belongs); 7] = [
        ("cages", &|region| has_label(region, "cage")),
        ("regions", &|region| has_label(region, "region")),
        ("rows", &|region| region.is_run(frame, true)),
        ("columns", &|region| region.is_run(frame, false)),
        ("boxes", &|region| matches!(region.shape, Shape::Box(_))),
        ("other regions", &|region| region.shape == Shape::Other && region.label.is_none()),
        ("digits", &|region| region.shape == Shape::Whole),
    ];
    let known = frame.regions.iter().filter_map(|region| Some((region, region.total(frame)?))).collect_vec();
    let totals = tilings.into_iter().filter_map(|(name, belongs)| {
        let (mut is_covered, mut sum) = (frame.is_hole.clone(), 0_i128);
        for &(region, total) in known.iter().filter(|(region, _)| belongs(region)) {
            for &cell in &region.cells {
                if std::mem::replace(&mut is_covered[frame.position(cell)], true) {
                    return None;
                }
            }
            sum += i128::from(total);
        }
        (!is_covered.contains(&false)).then_some((name, sum))
    });
    let ((one, first), (other, second)) = totals.tuple_windows().find(|(one, other)| one.1 != other.1)?;
    Some(format!("the {one} add up to {first}, but the {other} to {second}"))
}
