//! One sort for all the places where speed hardly matters.
//!
//! The standard sorts are compiled anew for each type and each closure, and all those copies took an eighth of the page's size.
//! This one sorts places, and so is compiled once. Inner loops, and lists of plain ids, keep the standard sorts.

use std::cmp::Ordering;
use std::vec;

/// Stable.
#[inline(never)]
fn ranking(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..length);
    places.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    places
}

/// Puts the element from `ranking[place]` at each place, one cycle after another.
#[inline(never)]
fn arrange(mut ranking: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..ranking.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut ranking[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

pub fn sort<T: Ord>(values: &mut [T]) {
    let ranking = ranking(values.len(), &|one, other| values[one].cmp(&values[other]));
    arrange(ranking, &mut |one, other| values.swap(one, other));
}

/// It works out each key once, and equal keys keep their order.
pub fn sort_by<T, K: Ord>(values: &mut [T], key: impl FnMut(&T) -> K) {
    let keys = Vec::from_iter(values.iter().map(key));
    arrange(ranking(keys.len(), &|one, other| keys[one].cmp(&keys[other])), &mut |one, other| {
        values.swap(one, other)
    });
}

/// A key that puts numbers which are not negative in descending order. Their bits are in the same order as they are.
pub fn largest_first(value: f64) -> u64 {
    !value.to_bits()
}

pub trait InOrder: Iterator + Sized {
    fn in_order(self) -> vec::IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        let mut values = Vec::from_iter(self);
        sort(&mut values);
        values.into_iter()
    }

    fn in_order_by<K: Ord>(self, key: impl FnMut(&Self::Item) -> K) -> vec::IntoIter<Self::Item> {
        let mut values = Vec::from_iter(self);
        sort_by(&mut values, key);
        values.into_iter()
    }
}

impl<I: Iterator> InOrder for I {}

#[test]
fn it_sorts_as_the_standard_stable_sort_does() {
    use itertools::Itertools;

    for length in 0..200 {
        let values = (0..length).map(|place| crate::scramble::noise(length as u64, place));
        assert!(values.clone().in_order().eq(values.clone().sorted()));
        assert!(values.clone().in_order_by(|value| value % 7).eq(values.sorted_by_key(|value| value % 7)));
    }
}
