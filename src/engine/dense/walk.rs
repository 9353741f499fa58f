//! The depth-first walk, written once and compiled for each kernel and each width of bitset.

use super::batch::{self, Start};
use super::frame::{Frame, MOST_ITEM_WORDS, Origin, Tables, members, population, shape};
use super::kernel::{Kernel, Pick, Scan};
use super::method::{Chooser, Method};
use crate::engine::sets::{lowest, ones};
use crate::engine::sparse::Trail;
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;

/// A set that lives in registers if its size is known when compiling.
trait Bits: Clone + AsRef<[u64]> + AsMut<[u64]> {
    fn zeroed(words: usize) -> Self;

    #[inline(always)]
    fn first(members: usize, words: usize) -> Self {
        let mut set = Self::zeroed(words);
        for (at, word) in set.as_mut().iter_mut().enumerate() {
            *word = lowest(members, at);
        }
        set
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.as_ref().iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    fn subtract(&mut self, other: &[u64]) {
        self.as_mut().iter_mut().zip(other).for_each(|(word, other)| *word &= !other);
    }

    #[inline(always)]
    fn remove(&mut self, member: usize) {
        let words = self.as_mut();
        words[if words.len() == 1 { 0 } else { member / 64 }] &= !(1 << (member % 64));
    }
}

impl<const WORDS: usize> Bits for [u64; WORDS] {
    #[inline(always)]
    fn zeroed(_: usize) -> Self {
        [0; WORDS]
    }
}

impl Bits for Vec<u64> {
    fn zeroed(words: usize) -> Self {
        vec![0; words]
    }
}

/// The live options, and the items that need covering.
#[derive(Clone)]
struct Node<Options, Items> {
    live: Options,
    needy: Items,
    depth: usize,
}

/// With this few words, taking the first forced option is cheaper than looking on for a dead end.
const HASTY_WORDS: usize = 2;

/// `BOUNDED` walks keep count of each item's covers; the others know that one cover closes an item.
struct Walk<'w, 's, 'r, K, const BOUNDED: bool> {
    kernel: K,
    tables: &'w mut Tables,
    trail: &'w Trail<'s>,
    run: &'w mut Run<'r>,
    path: &'w mut [OptionId],
    chooser: &'w mut Chooser,
}

/// Searches a frame from its top, or from some live options and needy items.
pub fn walk<K: Kernel, const BOUNDED: bool>(
    kernel: K,
    tables: &mut Tables,
    chooser: &mut Chooser,
    trail: &mut Trail,
    frame: &Frame,
    sets: Option<[Vec<u64>; 2]>,
    run: &mut Run,
) -> Budgeted {
    let mut path = std::mem::take(&mut trail.chosen);
    let depth = path.len();
    path.resize(depth + trail.depth_left(), OptionId::new(0));
    let flow = Walk::<K, BOUNDED> { kernel, tables, trail, run, path: &mut path, chooser }.start(
        frame,
        sets.as_ref(),
        depth,
    );
    path.truncate(depth);
    trail.chosen = path;
    flow
}

impl<K: Kernel, const BOUNDED: bool> Walk<'_, '_, '_, K, BOUNDED> {
    /// Searches a fresh frame with the code for its shape.
    fn start(&mut self, frame: &Frame, sets: Option<&[Vec<u64>; 2]>, depth: usize) -> Budgeted {
        type Many = [u64; MOST_ITEM_WORDS];
        match (frame.words, frame.item_words) {
            (1, 1) => self.start_as::<[u64; 1], [u64; 1]>(frame, sets, depth),
            (2, 1) => self.start_as::<[u64; 2], [u64; 1]>(frame, sets, depth),
            (4, 1) => self.start_as::<[u64; 4], [u64; 1]>(frame, sets, depth),
            (8, 1) => self.start_as::<[u64; 8], [u64; 1]>(frame, sets, depth),
            (_, 1) => self.start_as::<Vec<u64>, [u64; 1]>(frame, sets, depth),
            (2, _) => self.start_as::<[u64; 2], Many>(frame, sets, depth),
            (4, _) => self.start_as::<[u64; 4], Many>(frame, sets, depth),
            (8, _) => self.start_as::<[u64; 8], Many>(frame, sets, depth),
            _ => self.start_as::<Vec<u64>, Many>(frame, sets, depth),
        }
    }

    fn start_as<O: Bits, I: Bits>(
        &mut self,
        frame: &Frame,
        sets: Option<&[Vec<u64>; 2]>,
        depth: usize,
    ) -> Budgeted {
        let mut needy = I::first(frame.items, frame.item_words);
        if BOUNDED {
            (0..frame.items).filter(|&item| self.need(frame, item) <= 0).for_each(|item| needy.remove(item));
        }
        let mut node = Node { live: O::first(frame.options, frame.words), needy, depth };
        if let Some([live, needy]) = sets {
            node.live.as_mut().copy_from_slice(live);
            node.needy.as_mut().copy_from_slice(needy);
        }
        self.kernel.enter(
            #[inline(always)]
            || self.descend(frame, node),
        )
    }

    /// Follows forced options, then forks.
    #[inline(always)]
    fn descend<O: Bits, I: Bits>(&mut self, frame: &Frame, mut node: Node<O, I>) -> Budgeted {
        loop {
            if node.needy.is_empty() {
                if !BOUNDED || node.live.is_empty() {
                    self.chooser.record_leaves(0, 1);
                    return self.run.solution(&self.path[..node.depth]);
                }
                let pick = self.first_optional(frame, &node.live);
                return self.fork(frame, node, pick);
            }
            let pick = self.fewest(frame, &node);
            match pick.branches() {
                0 => {
                    self.chooser.record_leaves(1, 0);
                    return Ok(());
                }
                1 if !BOUNDED => {
                    let options = self.options_of(frame, &node.live, pick.item());
                    let words = options.as_ref().iter().enumerate();
                    let only =
                        words.map(
                            |(at, &bits)| {
                                if bits == 0 { 0 } else { at * 64 + bits.trailing_zeros() as usize }
                            },
                        );
                    self.take(frame, &mut node, only.sum());
                }
                _ => return self.fork(frame, node, pick),
            }
        }
    }

    #[inline(always)]
    fn fork<O: Bits, I: Bits>(&mut self, frame: &Frame, node: Node<O, I>, pick: Pick) -> Budgeted {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let (words, needy) = (node.live.as_ref().len(), population(node.needy.as_ref()));
                self.run.pace((pick.branches() as usize * (8 + needy * words / 2)) as u64)?;
                let is_plain_count = !BOUNDED && !self.run.keeps_profile && !self.run.is_visiting();
                if words == 1 && !(is_plain_count && self.chooser.favours_batches::<K>(1)) {
                    return self.try_each(frame, node, pick);
                }
                let (live, before) = (node.live.as_ref(), self.run.work.nodes);
                let (method, may_pack) = self.chooser.choose::<K>(frame, live, needy, is_plain_count);
                match (may_pack.then(|| self.selection(frame, &node)).flatten(), method) {
                    (Some(items), _) => self.pack(frame, &node, &items),
                    (None, Method::Walk) => self.try_each(frame, node, pick),
                    (None, Method::Batch) => {
                        let start = Start { frame, live, needy: node.needy.as_ref()[0], item: pick.item() };
                        let found = self.run.found;
                        batch::count(self.kernel, self.tables, self.trail, start, self.run)
                            .map(|dead_ends| self.chooser.record_leaves(dead_ends, self.run.found - found))
                    }
                    (None, Method::Sieve) => {
                        let (options, items) = self.tables.as_words(self.trail, frame, live);
                        self.tables.sieve.count(&options, &items, self.run)
                    }
                }?;
                self.chooser.record(needy, self.run.work.nodes - before);
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn try_each<O: Bits, I: Bits>(&mut self, frame: &Frame, mut node: Node<O, I>, pick: Pick) -> Budgeted {
        let options = self.options_of(frame, &node.live, pick.item());
        let mut branches = pick.branches();
        for (at, &bits) in options.as_ref().iter().enumerate() {
            for option in ones(bits).map(|bit| at * 64 + bit) {
                let mut child = node.clone();
                self.take(frame, &mut child, option);
                self.descend(frame, child)?;
                if BOUNDED {
                    self.give_back::<O, I>(frame, &node, option);
                    node.live.remove(option);
                    branches -= 1;
                    if branches == 0 {
                        return Ok(());
                    }
                }
            }
        }
        // A branch is left over only for an item that needs no more covering.
        if BOUNDED { self.descend(frame, node) } else { Ok(()) }
    }

    /// The items to keep, if packing now is likely to pay.
    #[inline(always)]
    fn selection<O: Bits, I: Bits>(&self, frame: &Frame, node: &Node<O, I>) -> Option<I> {
        let options = population(node.live.as_ref());
        let halves = shape(options, 0).0 * 2 <= frame.words;
        if !halves && frame.item_words == 1 {
            return None;
        }
        let mut items = node.needy.clone();
        if BOUNDED {
            items = I::first(frame.items, frame.item_words);
            (0..frame.items).filter(|&item| self.is_full(frame, item)).for_each(|item| items.remove(item));
        }
        let (words, item_words) = shape(options, population(items.as_ref()));
        (words * 2 <= frame.words || item_words < frame.item_words).then_some(items)
    }

    #[inline(always)]
    fn pack<O: Bits, I: Bits>(&mut self, frame: &Frame, node: &Node<O, I>, items: &I) -> Budgeted {
        let origin = Origin { frame, options: node.live.as_ref(), items: items.as_ref() };
        let packed = self.tables.pack(self.kernel, origin, BOUNDED);
        self.start(&packed, None, node.depth)
    }

    #[inline(always)]
    fn fewest<O: Bits, I: Bits>(&self, frame: &Frame, node: &Node<O, I>) -> Pick {
        let live = node.live.as_ref();
        let mut best = Pick::NONE;
        for (block, &needy) in node.needy.as_ref().iter().enumerate() {
            let columns = &self.tables.columns[frame.columns + block * live.len()..][..live.len()];
            let needs = BOUNDED.then(|| &self.tables.needs[frame.bounds + block]);
            let scan = Scan { columns, live, open: needy, needs };
            let hasty = live.len() <= HASTY_WORDS;
            best = best.min(
                if hasty { scan.first_with_at_most(1) } else { self.kernel.fewest(scan) }.offset(block * 64),
            );
            if best.branches() <= u32::from(hasty) {
                break;
            }
        }
        best
    }

    /// Once no item needs covering: the first item that has live options.
    #[inline(always)]
    fn first_optional<O: Bits>(&self, frame: &Frame, live: &O) -> Pick {
        let sizes =
            (0..frame.items).map(|item| (item, population(self.options_of(frame, live, item).as_ref())));
        let (item, options) = { sizes }.find(|&(_, options)| options > 0).expect("a live option has an item");
        Pick::new(options as u32 + 1, item)
    }

    #[inline(always)]
    fn options_of<O: Bits>(&self, frame: &Frame, live: &O, item: usize) -> O {
        let mut options = live.clone();
        let words = live.as_ref().len();
        let column = &self.tables.columns[frame.columns + item / 64 * words..][..words];
        options.as_mut().iter_mut().zip(column).for_each(|(bits, word)| *bits &= word.0[item % 64]);
        options
    }

    #[inline(always)]
    fn take<O: Bits, I: Bits>(&mut self, frame: &Frame, node: &mut Node<O, I>, option: usize) {
        let slot = self.tables.slots[frame.slots + option];
        if !slot.has_row {
            self.tables.fill_row(self.kernel, self.trail, frame, option);
        }
        self.run.node(node.depth);
        if self.run.is_visiting() {
            self.path[node.depth] = slot.id;
        }
        node.depth += 1;

        let (clashes, covers) = row(&self.tables.rows, frame, node, option);
        node.live.subtract(clashes);
        if !BOUNDED {
            return node.needy.subtract(covers);
        }
        let words = node.live.as_ref().len();
        for (block, (&covers, needy)) in covers.iter().zip(node.needy.as_mut()).enumerate() {
            let (needs, floors) =
                (&mut self.tables.needs[frame.bounds + block], &self.tables.floors[frame.bounds + block]);
            let column = &self.tables.columns[frame.columns + block * words..][..words];
            for item in ones(covers).map(|item| item % 64) {
                let need = needs.0[item].wrapping_sub(1);
                needs.0[item] = need;
                *needy &= !(u64::from(need == 0) << item);
                let full = u64::from(need == floors.0[item]).wrapping_neg();
                node.live
                    .as_mut()
                    .iter_mut()
                    .zip(column)
                    .for_each(|(live, word)| *live &= !(word.0[item] & full));
            }
        }
    }

    #[inline(always)]
    fn give_back<O: Bits, I: Bits>(&mut self, frame: &Frame, node: &Node<O, I>, option: usize) {
        for item in members(row(&self.tables.rows, frame, node, option).1) {
            let need = &mut self.tables.needs[frame.bounds + item / 64].0[item % 64];
            *need = need.wrapping_add(1);
        }
    }

    fn need(&self, frame: &Frame, item: usize) -> i64 {
        self.tables.needs[frame.bounds + item / 64].0[item % 64] as i64
    }

    fn is_full(&self, frame: &Frame, item: usize) -> bool {
        self.need(frame, item) == self.tables.floors[frame.bounds + item / 64].0[item % 64] as i64
    }
}

/// The options that clash with an option, and the items that it covers.
#[inline(always)]
fn row<'t, O: Bits, I: Bits>(
    rows: &'t [u64],
    frame: &Frame,
    node: &Node<O, I>,
    option: usize,
) -> (&'t [u64], &'t [u64]) {
    let (words, item_words) = (node.live.as_ref().len(), node.needy.as_ref().len());
    rows[frame.rows + option * (words + item_words)..][..words + item_words].split_at(words)
}
