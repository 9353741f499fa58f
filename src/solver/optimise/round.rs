//! A round: some turns that all begin from what was known before it, and are booked in a fixed order after it. Their
//! lengths are counted in steps, so threads may take them side by side and change nothing.

use std::cmp::Reverse;
use std::sync::Mutex;

use itertools::Itertools;

use crate::engine::costs::Shortlist;
use crate::engine::{Budgeted, Flow, Run, Technique};
use crate::solver::context::Context;
use crate::sorting::InOrder;
use crate::split::threads::{self, lock};

type Task<'t> = Box<dyn FnOnce(&mut Shortlist, u64, &mut Run) -> Budgeted + Send + 't>;

pub struct Turn<'t> {
    /// Works until its run has taken about so many steps.
    task: Task<'t>,
    steps: u64,
    /// It wants only solutions that cost less.
    ceiling: i64,
}

impl<'t> Turn<'t> {
    pub fn new(
        steps: u64,
        ceiling: i64,
        task: impl FnOnce(&mut Shortlist, u64, &mut Run) -> Budgeted + Send + 't,
    ) -> Self {
        Self { task: Box::new(task), steps, ceiling }
    }
}

/// What came of a turn.
#[derive(Clone, Copy)]
pub struct Receipt {
    pub steps: u64,
    /// That of the cheapest solution that it found, if that could get on the list.
    pub best_cost: Option<i64>,
}

/// Takes the turns, and returns their receipts in order. Even after a halt, the shortlist has what they found.
pub fn take(
    context: &mut Context,
    turns: Vec<Turn>,
    shortlist: &mut Shortlist,
    threads: usize,
) -> Flow<Vec<Receipt>> {
    let (signals, threads) = (context.signals, threads.min(turns.len()));
    let longest_first =
        Mutex::new(turns.into_iter().enumerate().in_order_by(|(_, turn)| Reverse(turn.steps)));
    let before = &*shortlist;
    let outcomes = threads::together(threads, || {
        let next = || lock(&longest_first).next();
        let outcomes = std::iter::from_fn(next).map(|(place, Turn { task, steps, ceiling })| {
            let (mut found, mut run) = (before.fork(ceiling), Run::new(signals, None));
            let flow = run.unlimited(|run| task(&mut found, steps, run));
            (place, found, run.steps(), run.work, flow)
        });
        outcomes.collect_vec()
    });
    if outcomes.len() > 1 {
        context.work.note(Technique::Helpers);
    }
    let (mut receipts, mut end) = (Vec::new(), Ok(()));
    for (_, found, steps, work, flow) in outcomes.into_iter().flatten().in_order_by(|outcome| outcome.0) {
        receipts.push(Receipt { steps, best_cost: found.best_cost() });
        shortlist.absorb(found);
        context.work.absorb(&work);
        end = end.and(flow);
    }
    end.map(|()| receipts)
}
