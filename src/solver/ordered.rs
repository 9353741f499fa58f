//! Shows the solutions of a cut's pieces in the order of the pieces, while threads search ahead.

use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};

use super::Settings;
use super::cut::{Cut, Dealer, Piece};
use crate::engine::dense::Dense;
use crate::engine::search::search;
use crate::engine::sparse::Tactic;
use crate::engine::{Flow, Halt, Run, Signals, Visitor, Work};
use crate::problem::OptionId;

/// The options that one piece may hold back while earlier pieces are shown.
const OPTIONS_AHEAD: usize = 1 << 17;
const PIECES_AHEAD_PER_THREAD: usize = 16;

/// One very wide fork can make millions of tiny pieces, which then share channels.
const MOST_CHANNELS: u64 = if cfg!(test) { 3 } else { 4096 };

type Solution = Vec<OptionId>;

/// Calls the other threads off when the visitor is done, also if it panics.
struct Dismissal<'a>(&'a Signals<'a>);

impl Drop for Dismissal<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// A cut, and how each piece is searched.
pub struct Pieces<'a> {
    pub cut: Cut<'a>,
    pub dense: Dense,
    pub tactic: Tactic,
    pub settings: &'a Settings<'a>,
    pub signals: &'a Signals<'a>,
}

impl Pieces<'_> {
    pub fn show_in_order(&self, visitor: Visitor, work: &mut Work) -> Flow {
        if self.settings.threads == 1 {
            let (mut run, mut dense) = (Run::new(self.signals, Some(visitor)), self.dense.clone());
            let flow = self.cut.walk(&mut run, |piece, run| self.search(piece, &mut dense, run));
            work.absorb(&run.work);
            return flow;
        }
        let capacity = (OPTIONS_AHEAD / self.cut.problem().longest_solution().max(32)).max(1);
        let (queue, streams) = sync_channel(PIECES_AHEAD_PER_THREAD * self.settings.threads);
        let dealer = Dealer::default();
        std::thread::scope(|scope| {
            let queue = std::sync::Arc::new(Mutex::new(queue));
            let producers = std::iter::repeat_n(queue, self.settings.threads).map(|queue| {
                let dealer = &dealer;
                scope.spawn(move || self.produce(dealer, &queue, capacity))
            });
            let producers: Vec<_> = producers.collect();
            let dismissal = Dismissal(self.signals);
            let flow = streams.into_iter().flatten().try_for_each(|solution: Flow<Solution>| {
                self.signals.check()?;
                visitor(&solution?)
            });
            drop(dismissal);
            producers.into_iter().fold(flow, |flow, producer| {
                let (halt, done) = producer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                work.absorb(&done);
                flow.and(halt.or_else(|halt| if halt == Halt::Enough { Ok(()) } else { Err(halt) }))
            })
        })
    }

    /// Claims pieces, and sends each one's solutions down a channel of its own. A halt is sent too, so
    /// that nothing after a gap is shown.
    fn produce(
        &self,
        dealer: &Dealer,
        queue: &Mutex<SyncSender<Receiver<Flow<Solution>>>>,
        capacity: usize,
    ) -> (Flow, Work) {
        let (mut run, mut dense, mut work) =
            (Run::new(self.signals, None), self.dense.clone(), Work::default());
        let (pieces_per_channel, mut claimed) = (self.cut.pieces.div_ceil(MOST_CHANNELS), None);
        let flow = self.cut.walk(&mut run, |piece, _| {
            if piece.number.is_multiple_of(pieces_per_channel) {
                claimed = None;
                // Claiming and queueing under one lock keeps the channels in the order of the pieces.
                let queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                if dealer.claim(piece.number / pieces_per_channel) {
                    let (sender, receiver) = sync_channel(capacity);
                    queue.send(receiver).map_err(|_| Halt::Enough)?;
                    claimed = Some(sender);
                }
            }
            let Some(sender) = &claimed else { return Ok(()) };
            let mut send = |options: &[OptionId]| sender.send(Ok(options.to_vec())).map_err(|_| Halt::Enough);
            let mut run = Run::new(self.signals, Some(&mut send));
            let flow = self.search(piece, &mut dense, &mut run);
            work.absorb(&run.work);
            flow
        });
        if let (Err(halt), Some(sender)) = (flow, claimed) {
            let _ = sender.send(Err(halt));
        }
        work.absorb(&run.work);
        (flow, work)
    }

    fn search(&self, piece: Piece, dense: &mut Dense, run: &mut Run) -> Flow {
        piece.search(&self.tactic, run, |state, run| search(state, dense, run))?;
        self.settings.progress.inspect(|progress| progress.advance(None));
        Ok(())
    }
}
