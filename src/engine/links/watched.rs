//! A problem of the `dlx` crate, wrapped so that its solver reports each step.

use dlx::choose::{Choose, mrv_chooser, no_tiebreak, prefer_any};
use dlx::{Dance, Int, Solve, Uint};

use super::filter::LinkedFilter;
use super::tracer::Tracer;
use crate::engine::costs::Cutoff;
use crate::engine::trace::Step;
use crate::engine::{Budgeted, Run};
use crate::problem::OptionId;

pub struct Watched<'a, 'r, P> {
    links: P,
    owners: &'a [Option<OptionId>],
    sums: Option<LinkedFilter<'a>>,
    cutoff: Option<&'a Cutoff<'a>>,
    tracer: Option<Tracer<'a>>,
    run: &'a mut Run<'r>,
    chosen: Vec<OptionId>,
    /// A sum cannot hold at the current node, or it costs too much, so no item has a branch.
    is_dead: bool,
    /// Once this is an error, every step is refused and the solver unwinds.
    flow: Budgeted,
}

/// Takes the item with the fewest branches, and lets the sum filter order its options.
struct Chooser<C>(C);

impl<'a, 'r, P: Solve, C: Choose<P>> Choose<Watched<'a, 'r, P>> for Chooser<C> {
    fn choose(&mut self, watched: &mut Watched<'a, 'r, P>) -> Uint {
        let item = self.0.choose(&mut watched.links);
        if let Some(tracer) = watched.tracer.as_mut().filter(|_| !watched.is_dead && watched.flow.is_ok()) {
            tracer.choose(&mut watched.links, item);
        }
        if watched.branch_degree(item) != 0
            && let Some(sums) = &mut watched.sums
        {
            sums.reorder(&mut watched.links, item);
        }
        item
    }
}

impl<'a, 'r, P: Solve> Watched<'a, 'r, P> {
    pub fn new(
        links: P,
        owners: &'a [Option<OptionId>],
        sums: Option<LinkedFilter<'a>>,
        cutoff: Option<&'a Cutoff<'a>>,
        tracer: Option<Tracer<'a>>,
        run: &'a mut Run<'r>,
    ) -> Self {
        Self { links, owners, sums, cutoff, tracer, run, chosen: Vec::new(), is_dead: false, flow: Ok(()) }
    }

    pub fn solve(mut self) -> Budgeted {
        self.arrive(0);
        let mut chooser = Chooser(mrv_chooser(prefer_any(), no_tiebreak()));
        let mut solver = dlx::Solver::new(&mut self);
        // `arrive` reports the solutions, since only it knows whether the sums hold.
        while solver.next_solution(&mut chooser) {}
        self.flow
    }

    /// Called at the root with 0, and after the links have taken a node's option, or closed the item whose node it is.
    #[inline]
    fn arrive(&mut self, node: Uint) {
        let option = self.owners[node as usize];
        if let Some(option) = option {
            self.run.node(self.chosen.len());
            self.chosen.push(option);
        }
        // Choosing an item looks at every open one, which the crate does not count as updates.
        let mut steps =
            std::mem::take(self.links.updates()) as u64 + u64::from(dlx::Items::primary(self.links.items()));
        self.is_dead = self.cutoff.is_some_and(|cutoff| cutoff.ends(&self.chosen));
        if let Some(tracer) = &mut self.tracer {
            let admitted = option.map_or(Ok(true), |_| tracer.recorder.admits(&self.chosen));
            (self.is_dead, self.flow) = (admitted != Ok(true), admitted.map(drop).map_err(Into::into));
            tracer.arrive(&mut self.links, node);
        }
        if let Some(sums) = &mut self.sums {
            let holds = sums.prune(&mut self.links, option);
            self.is_dead |= !holds;
            steps += sums.take_steps();
            if let Some(tracer) = &mut self.tracer {
                tracer.filter(&mut self.links, holds);
            }
        }
        self.flow = self.flow.and_then(|()| self.run.pace(steps));
        if self.flow.is_ok() && !self.is_dead && *self.links.rlink(0) == 0 {
            if let Some(tracer) = &mut self.tracer {
                tracer.recorder.note(|| Step::Solution);
            }
            self.flow = self.run.solution(&self.chosen);
        }
    }

    fn restore_order(&mut self) {
        if let Some(sums) = &mut self.sums {
            sums.restore_order(&mut self.links);
        }
    }
}

/// Hands methods to the wrapped problem unchanged.
macro_rules! delegate {
    ($($method:ident($($argument:ident),*) $(-> $result:ty)?;)+) => {$(
        #[inline]
        fn $method(&mut self, $($argument: Uint),*) $(-> $result)? {
            self.links.$method($($argument),*)
        }
    )+};
}

impl<P: Solve> Dance for Watched<'_, '_, P> {
    type I = P::I;
    type O = P::O;

    delegate! {
        items() -> &mut P::I;
        opts() -> &mut P::O;
        updates() -> &mut isize;
        cover(item);
        uncover(item);
        commit(node, item);
        uncommit(node, item);
        hide(node);
        unhide(node);
    }

    #[inline]
    fn branch_degree(&mut self, item: Uint) -> Int {
        if self.is_dead || self.flow.is_err() { 0 } else { self.links.branch_degree(item).max(0) }
    }
}

impl<P: Solve> Solve for Watched<'_, '_, P> {
    delegate! {
        enter_level(item, level, node);
        prepare_to_branch(item, level, node);
    }

    #[inline]
    fn try_item(&mut self, item: Uint, level: Uint, node: Uint) -> bool {
        let taken = self.links.try_item(item, level, node);
        if taken {
            self.arrive(node);
        }
        taken
    }

    #[inline]
    fn try_again(&mut self, item: Uint, level: Uint, node: &mut Uint) -> bool {
        if self.flow.is_err() {
            return false;
        }
        let option = self.owners[*node as usize].and_then(|_| self.chosen.pop());
        if let Some(tracer) = &mut self.tracer {
            tracer.leave(option);
        }
        if let Some(sums) = &mut self.sums {
            sums.unprune(&mut self.links);
        }
        let taken = self.links.try_again(item, level, node);
        match taken {
            true => self.arrive(*node),
            false => self.restore_order(),
        }
        taken
    }

    fn restore_item(&mut self, item: Uint, level: Uint, node: Uint) {
        self.links.restore_item(item, level, node);
        self.restore_order();
    }
}
