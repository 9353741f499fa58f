//! The filter worked out afresh each time, as the tests' oracle for the one that follows changes.

use super::bounds::Reach;
use super::decomposition::{Decomposition, SCALE};
use super::{Filter, SumIndex};
use crate::engine::sets::Word;

/// What is left of `live` after the options that a filter has chosen; `None` if some sum cannot hold.
pub fn pruned(filter: &Filter, mut live: Vec<u64>) -> Option<Vec<u64>> {
    let (SumIndex { decompositions, .. }, mut pass) = (filter.sums, BoundsPass::default());
    loop {
        let mut pruned = Vec::new();
        for decomposition in decompositions {
            let reach = pass.reach(decomposition, &live, &filter.covers)?;
            let (low, high) = filter.wanted(decomposition.sum);
            let headroom = i128::from(high) * i128::from(SCALE) - reach.least;
            let surplus = reach.most - i128::from(low) * i128::from(SCALE);
            (headroom >= 0 && surplus >= 0).then_some(())?;
            pass.prune(decomposition, headroom, surplus, &mut live, &mut pruned);
        }
        if pruned.is_empty() {
            return Some(live);
        }
    }
}

/// What one more cover of a carrier adds, at least and at most.
#[derive(Clone, Copy, Debug)]
struct Share {
    least: i64,
    most: i64,
}

/// A group with live options, and the first and last of its classes that have some.
#[derive(Clone, Copy, Debug)]
struct Span {
    group: usize,
    first: usize,
    last: usize,
}

/// The working of [`Self::reach`], which [`Self::prune`] goes on from.
#[derive(Clone, Debug, Default)]
struct BoundsPass {
    shares: Vec<Share>,
    spans: Vec<Span>,
}

impl BoundsPass {
    /// `None` if a carrier that must still be covered has no live option.
    fn reach(&mut self, decomposition: &Decomposition, live: &[u64], covers: &[u32]) -> Option<Reach> {
        let is_full = |place: u32| {
            let carrier = decomposition.carriers[place as usize];
            covers[carrier.item.index()] >= carrier.high
        };
        self.shares.clear();
        self.shares.extend(decomposition.carriers.iter().map(|carrier| match carrier.loose {
            true => Share { least: 0, most: 0 },
            false => Share { least: i64::MAX, most: i64::MIN },
        }));
        self.spans.clear();
        for (group, members) in decomposition.members.rows().enumerate() {
            if members.iter().any(|&place| is_full(place)) {
                continue;
            }
            let is_live =
                |class: &usize| decomposition.options[*class].iter().any(|word| word.within(live).bits != 0);
            let (words, owners) = (&decomposition.groups[group].words, &decomposition.owners);
            let mut classes = owners[words.start] as usize..owners[words.end - 1] as usize + 1;
            let Some(first) = classes.find(is_live) else { continue };
            let last = classes.rfind(is_live).unwrap_or(first);
            self.spans.push(Span { group, first, last });
            for &place in members {
                let share = &mut self.shares[place as usize];
                share.least = share.least.min(decomposition.classes[first].share_down);
                share.most = share.most.max(decomposition.classes[last].share_up);
            }
        }

        let mut reach = Reach::default();
        for (carrier, share) in decomposition.carriers.iter().zip(&mut self.shares) {
            let covered = covers[carrier.item.index()];
            let (need, room) = (carrier.low.saturating_sub(covered), carrier.high.saturating_sub(covered));
            if share.least > share.most {
                if need > 0 {
                    return None;
                }
                continue;
            }
            reach.least += i128::from(share.least) * i128::from(if share.least < 0 { room } else { need });
            reach.most += i128::from(share.most) * i128::from(if share.most > 0 { room } else { need });
            reach.covers += u64::from(need);
            if need == 0 {
                *share = Share { least: share.least.min(0), most: share.most.max(0) };
            }
        }
        Some(reach)
    }

    /// Removes from `live`, and lists in `pruned`, the options that would raise the least reach by more
    /// than `headroom` or lower the most by more than `surplus`.
    fn prune(
        &self,
        decomposition: &Decomposition,
        headroom: i128,
        surplus: i128,
        live: &mut [u64],
        pruned: &mut Vec<Word>,
    ) {
        for span in &self.spans {
            let shares = decomposition.members[span.group].iter().map(|&place| self.shares[place as usize]);
            let (lowest, highest) = shares.fold((-surplus, headroom), |(lowest, highest), share| {
                (lowest + i128::from(share.most), highest + i128::from(share.least))
            });
            let amount = |class: usize| i128::from(decomposition.classes[class].amount);
            let classes = span.first..span.last + 1;
            let too_small = classes.clone().take_while(|&class| amount(class) < lowest);
            let too_large = classes.rev().take_while(|&class| amount(class) > highest);
            for word in too_small.chain(too_large).flat_map(|class| &decomposition.options[class]) {
                let word = word.within(live);
                if word.bits != 0 {
                    live[word.at] &= !word.bits;
                    pruned.push(word);
                }
            }
        }
    }
}
