//! Counts a subtree in which each option rules out most of the others, as in a packing.
//!
//! A bitset of options soon becomes mostly zeros there, faster than packing it again could repay. So an
//! option is one word, its items, and a node is the list of those that are live, sieved from its parent's.

use super::kernel::lists::{BLOCK, Block, ListKernel, ListProcessor};
use super::kernel::with_kernel;
use super::memo::{Key, Memo};
use crate::engine::sets::ones;
use crate::engine::{Budgeted, Run, Technique};

/// A shorter list is counted faster than it is looked up.
const SHORTEST_REMEMBERED: usize = 32;

#[derive(Clone, Debug)]
pub struct Sieve {
    pub processor: ListProcessor,
    /// Only for a pinned frame.
    pub memo: Option<Memo>,
    /// The lists of the nodes on the path, each followed by its branches, and padded with zeros to whole blocks.
    lists: Vec<u64>,
    /// By bit of an option: its item's key in the memo.
    keys: Vec<Key>,
}

/// A list of options, and the items that need covering. Each of those is in some option.
#[derive(Clone, Copy)]
struct Node {
    start: usize,
    length: usize,
    needy: u64,
}

impl Default for Sieve {
    fn default() -> Self {
        Self { processor: ListProcessor::best(), memo: None, lists: Vec::new(), keys: Vec::new() }
    }
}

impl Sieve {
    /// Counts the covers of the items in these options, of which there is at least one. `items` has the number that each
    /// bit's item has in the outermost frame.
    pub fn count(&mut self, options: &[u64], items: &[usize], run: &mut Run) -> Budgeted {
        run.work.note(Technique::Sieve);
        self.lists.clear();
        self.lists.extend(options);
        let node = Node {
            start: 0,
            length: options.len(),
            needy: options.iter().fold(0, |items, option| items | option),
        };
        self.keys.clear();
        if let Some(memo) = &self.memo {
            self.keys.extend(items.iter().map(|&item| memo.key_of(item)));
        }
        let key = self.memo.is_some().then(|| self.key_of(node.needy));
        with_kernel!(ListProcessor: self.processor, kernel => self.recall_or_fork(kernel, node, key, run))
    }

    #[inline(always)]
    fn key_of(&self, items: u64) -> Key {
        ones(items).fold(0, |key, item| key ^ self.keys[item])
    }

    /// The key is that of the needy items, if the node is worth remembering.
    #[inline(always)]
    fn recall_or_fork(
        &mut self,
        kernel: impl ListKernel,
        node: Node,
        key: Option<Key>,
        run: &mut Run,
    ) -> Budgeted {
        let Some((key, memo)) = key.zip(self.memo.as_mut()) else {
            return self.fork(kernel, node, &None, run);
        };
        if let Some(count) = memo.get(key) {
            run.work.note(Technique::Memo);
            run.found += count;
            return Ok(());
        }
        let before = run.found;
        self.fork(kernel, node, &Some(key), run)?;
        if let Some(memo) = &mut self.memo {
            memo.put(key, run.found - before);
        }
        Ok(())
    }

    /// Tries each option of the rarest item.
    fn fork(&mut self, kernel: impl ListKernel, node: Node, key: &Option<Key>, run: &mut Run) -> Budgeted {
        kernel.enter(
            #[inline(always)]
            || {
                let Node { start, length, needy } = node;
                let padded = length.next_multiple_of(BLOCK);
                let end = start + padded;
                if self.lists.len() < end + 2 * padded + BLOCK {
                    self.lists.resize(end + 2 * padded + BLOCK, 0);
                }
                self.lists[start + length..start + length + BLOCK].fill(0);
                let (live, rest) = split(&mut self.lists, start, end);
                let branches = kernel.sieve::<true>(live, 1 << kernel.rarest(live), rest);
                run.work.nodes += branches as u64;
                run.pace(((branches + 2) * (8 + length / 6)) as u64)?;

                let below = branches.next_multiple_of(BLOCK);
                for branch in 0..branches {
                    let (live, rest) = split(&mut self.lists, start, end);
                    let (option, left) = (rest[branch], needy & !rest[branch]);
                    if left == 0 {
                        run.found += 1;
                    } else if kernel.union_apart(live, option) == left {
                        let kept =
                            kernel.sieve::<false>(live, option, &mut rest[below..]) - (padded - length);
                        let key =
                            key.filter(|_| kept >= SHORTEST_REMEMBERED).map(|key| key ^ self.key_of(option));
                        self.recall_or_fork(
                            kernel,
                            Node { start: end + below, length: kept, needy: left },
                            key,
                            run,
                        )?;
                    }
                }
                Ok(())
            },
        )
    }
}

/// A list, and the room after it. In the page, `before[start..]` would be a call.
#[inline(always)]
fn split(lists: &mut [u64], start: usize, end: usize) -> (&[Block], &mut [u64]) {
    let (before, after) = lists.split_at_mut(end);
    (before.split_at(start).1.as_chunks().0, after)
}
