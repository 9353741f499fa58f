//! What the live options can still add to one sum, and which of them no longer fit.
//!
//! The bounds are told which groups and carriers may have changed, and work out only those again. Along a path
//! they only narrow, so no dead option is looked at twice; a trail of [`Change`]s leads back.

use std::ops::Range;

use super::agenda::Agenda;
use super::decomposition::{Decomposition, SCALE};
use crate::engine::sets::Word;

/// The least and the most that a sum can still gain, scaled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    pub least: i128,
    pub most: i128,
    /// How many more times its carriers must be covered.
    pub covers: u64,
}

impl Reach {
    /// The whole numbers in this reach.
    pub fn whole(self) -> (i128, i128) {
        let scale = i128::from(SCALE);
        (-(-self.least).div_euclid(scale), self.most.div_euclid(scale))
    }
}

/// How far a sum may rise above its least reach and fall below its most, scaled; or how far an option takes it.
#[derive(Clone, Copy, Debug)]
pub struct Margin {
    pub up: i128,
    pub down: i128,
}

/// What one more cover of a carrier adds, at least and at most, and how often it must and may still be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    least: i64,
    most: i64,
    need: u32,
    room: u32,
}

impl Share {
    const NONE: Self = Self { least: i64::MAX, most: i64::MIN, need: 0, room: 0 };

    fn has_options(self) -> bool {
        self.least <= self.most
    }

    fn is_starved(self) -> bool {
        self.need > 0 && !self.has_options()
    }

    fn reach(self) -> Reach {
        if !self.has_options() {
            return Reach::default();
        }
        let times = |is_wide: bool| i128::from(if is_wide { self.room } else { self.need });
        Reach {
            least: i128::from(self.least) * times(self.least < 0),
            most: i128::from(self.most) * times(self.most > 0),
            covers: self.need.into(),
        }
    }
}

/// What is known of a sum as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub reach: Reach,
    /// Whether the sum holds wherever in its reach it ends. Then the bounds are left as they are.
    pub is_safe: bool,
    /// The carriers that must still be covered, and have no live option.
    starved: u32,
    /// Every live option is known to fit in this.
    fitted: Margin,
}

/// A part of some bounds, as it was before.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    Span(u32, (u32, u32)),
    Share(u32, Share),
}

#[derive(Clone, Debug)]
pub struct Bounds<'a> {
    pub decomposition: &'a Decomposition,
    /// As of the last update.
    pub summary: Summary,
    pub changed_groups: Agenda,
    pub changed_carriers: Agenda,
    /// By group: its words from the first that has a live option until after the last.
    spans: Vec<(u32, u32)>,
    shares: Vec<Share>,
    /// No option takes the sum further than this, either way.
    widest: i128,
}

impl<'a> Bounds<'a> {
    pub fn new(decomposition: &'a Decomposition) -> Self {
        let (groups, carriers) = (&decomposition.groups, decomposition.carriers.len());
        let amount = decomposition.classes.iter().map(|class| class.amount.abs()).max().unwrap_or(0);
        let sharers = decomposition.members.rows().map(<[_]>::len).max().unwrap_or(0);
        let widest = i128::from(amount) * (1 + sharers as i128);
        let fitted = Margin { up: widest, down: widest };
        Self {
            decomposition,
            summary: Summary { reach: Reach::default(), is_safe: false, starved: 0, fitted },
            changed_groups: Agenda::of_all(groups.len()),
            changed_carriers: Agenda::of_all(carriers),
            spans: groups.iter().map(|group| (group.words.start as u32, group.words.end as u32)).collect(),
            shares: vec![Share::NONE; carriers],
            widest,
        }
    }

    pub fn revert(&mut self, change: Change) {
        match change {
            Change::Span(group, span) => self.spans[group as usize] = span,
            Change::Share(carrier, share) => self.shares[carrier as usize] = share,
        }
    }

    /// Catches up with the changes. False if a carrier that must still be covered has no live option.
    pub fn update(&mut self, live: &[u64], covers: &[u32], trail: &mut Vec<Change>, steps: &mut u64) -> bool {
        let (words, first) = (self.decomposition.options.values(), trail.len());
        let is_dead = |place: u32| words[place as usize].within(live).bits == 0;
        while let Some(groups) = self.changed_groups.take_word() {
            *steps += 2 * u64::from(groups.bits.count_ones());
            for group in groups.members() {
                let (start, end) = self.spans[group];
                if start < end && (is_dead(start) | is_dead(end - 1)) {
                    self.narrow(group, is_dead, covers, trail);
                }
            }
        }
        while let Some(carriers) = self.changed_carriers.take_word() {
            for carrier in carriers.members() {
                *steps += 8 + self.decomposition.memberships[carrier].len() as u64;
                self.update_share(carrier, covers, trail);
            }
        }
        *steps += 12 * (trail.len() - first) as u64;
        self.summary.starved == 0
    }

    #[inline]
    fn narrow(
        &mut self,
        group: usize,
        is_dead: impl Fn(u32) -> bool,
        covers: &[u32],
        trail: &mut Vec<Change>,
    ) {
        let Decomposition { carriers, members, owners, .. } = self.decomposition;
        let (members, old @ (start, end)) = (&members[group], self.spans[group]);
        let is_full =
            |&place: &u32| covers[carriers[place as usize].item.index()] >= carriers[place as usize].high;
        let first =
            if members.iter().any(is_full) { None } else { (start..end).find(|&place| !is_dead(place)) };
        let ends = first.map(|first| (first, (first..end).rfind(|&place| !is_dead(place)).unwrap_or(first)));
        self.spans[group] = ends.map_or((0, 0), |(first, last)| (first, last + 1));
        trail.push(Change::Span(group as u32, old));
        let classes = |(first, last): (u32, u32)| (owners[first as usize], owners[last as usize]);
        if ends.map(classes) != Some(classes((start, end - 1))) {
            members.iter().for_each(|&carrier| self.changed_carriers.add(carrier));
        }
    }

    /// A group's classes from the first to the last that has live options.
    #[inline]
    fn classes(&self, group: usize) -> Option<Range<usize>> {
        let ((start, end), owners) = (self.spans[group], &self.decomposition.owners);
        (start < end).then(|| owners[start as usize] as usize..owners[end as usize - 1] as usize + 1)
    }

    #[inline]
    fn update_share(&mut self, place: usize, covers: &[u32], trail: &mut Vec<Change>) {
        let Decomposition { carriers, memberships, classes, .. } = self.decomposition;
        let (carrier, old, mut new) = (carriers[place], self.shares[place], Share::NONE);
        let covered = covers[carrier.item.index()];
        (new.need, new.room) = (carrier.low.saturating_sub(covered), carrier.high.saturating_sub(covered));
        for span in memberships[place].iter().filter_map(|&group| self.classes(group as usize)) {
            new.least = new.least.min(classes[span.start].share_down);
            new.most = new.most.max(classes[span.end - 1].share_up);
        }
        if carrier.loose || (new.need == 0 && new.has_options()) {
            (new.least, new.most) = (new.least.min(0), new.most.max(0));
        }
        if new == old {
            return;
        }
        self.shares[place] = new;
        trail.push(Change::Share(place as u32, old));
        let (Summary { reach, starved, fitted, .. }, before, after) =
            (&mut self.summary, old.reach(), new.reach());
        *starved = *starved + u32::from(new.is_starved()) - u32::from(old.is_starved());
        reach.least += after.least - before.least;
        reach.most += after.most - before.most;
        reach.covers = reach.covers + after.covers - before.covers;
        if new.least < old.least || new.most > old.most {
            *fitted = Margin { up: self.widest, down: self.widest };
        }
    }

    /// The groups with live options: their classes, and what their carriers add at least and at most.
    fn live_groups(&self) -> impl Iterator<Item = (Range<usize>, i128, i128)> {
        (0..self.spans.len()).filter_map(|group| {
            let classes = self.classes(group)?;
            let shares = self.decomposition.members[group].iter().map(|&place| self.shares[place as usize]);
            let (least, most) = shares.fold((0, 0), |(least, most), share| {
                (least + i128::from(share.least), most + i128::from(share.most))
            });
            Some((classes, least, most))
        })
    }

    /// Sets of options, live or not, each with the margin that taking one uses up. Any others use none.
    pub fn uses(&self) -> impl Iterator<Item = (&'a [Word], Margin)> {
        let Decomposition { classes, options, .. } = self.decomposition;
        self.live_groups().flat_map(move |(span, least, most)| {
            span.map(move |class| {
                let amount = i128::from(classes[class].amount);
                (&options[class], Margin { up: amount - least, down: most - amount })
            })
        })
    }

    /// Removes from `live`, and lists in `pruned`, the options that do not fit in a margin.
    pub fn prune(&mut self, margin: Margin, live: &mut [u64], pruned: &mut Vec<Word>, steps: &mut u64) {
        let margin = Margin { up: margin.up.min(self.widest), down: margin.down.min(self.widest) };
        let fitted = std::mem::replace(&mut self.summary.fitted, margin);
        if margin.up >= fitted.up && margin.down >= fitted.down {
            return;
        }
        *steps += 4 * self.spans.len() as u64;
        for (classes, least, most) in self.live_groups() {
            let amount = |class: usize| i128::from(self.decomposition.classes[class].amount);
            let too_small = classes.clone().take_while(|&class| amount(class) < most - margin.down);
            let too_large = classes.rev().take_while(|&class| amount(class) > least + margin.up);
            for word in too_small.chain(too_large).flat_map(|class| &self.decomposition.options[class]) {
                let word = word.within(live);
                if word.bits != 0 {
                    live[word.at] &= !word.bits;
                    pruned.push(word);
                }
            }
        }
    }
}
