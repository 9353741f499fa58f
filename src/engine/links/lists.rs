//! Reads the crate's linked lists as they stand.

use dlx::{Dance, Uint};

/// The nodes under an item, from the top.
pub fn list(links: &mut impl Dance, item: Uint) -> impl Iterator<Item = Uint> {
    let first = *links.dlink(item);
    std::iter::successors(Some(first), |&node| Some(*links.dlink(node))).take_while(move |&node| node != item)
}

/// Visits the nodes under every open primary item. Each live option has at least one of them.
pub fn for_each_live_node(links: &mut impl Dance, mut visit: impl FnMut(Uint)) {
    let mut item = *links.rlink(0);
    while item != 0 {
        list(links, item).for_each(&mut visit);
        item = *links.rlink(item);
    }
}
