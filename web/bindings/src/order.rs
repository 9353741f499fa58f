//! An order of a module's functions that packs well. A repeat takes fewer bits the closer it lies, so each
//! function is followed by the one that is most like those just before.

use std::collections::{HashMap, VecDeque};

/// Functions are compared by the runs of so many bytes that they share.
const RUN: usize = 6;
/// A run that more functions have is always within reach.
const MOST_SHARERS: usize = 400;
/// The bytes before a function that it is compared with.
const WINDOW: usize = 20_000;

/// The places of these bodies, in their new order.
pub fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let (sharers, runs) = shared_runs(bodies);
    let mut likeness = vec![0.0; bodies.len()];
    let mut in_window = vec![0_u32; sharers.len()];
    let weights: Vec<f64> = bodies.iter().map(|body| (body.len() as f64 + 30.0).powf(-0.8)).collect();
    let (mut left, mut order) = (Vec::from_iter(0..bodies.len()), Vec::new());
    let (mut window, mut bytes) = (VecDeque::new(), 0);
    loop {
        let merit = |place: usize| likeness[left[place]] * weights[left[place]];
        let Some(place) = (0..left.len()).max_by(|&one, &other| merit(one).total_cmp(&merit(other))) else {
            return order;
        };
        let mut shift = |function: usize, change: i32| {
            for &run in &runs[function] {
                let was_in = in_window[run] > 0;
                in_window[run] = in_window[run].strict_add_signed(change);
                if was_in != (in_window[run] > 0) {
                    let worth = f64::from(change) / (sharers[run].len() as f64).sqrt();
                    sharers[run].iter().for_each(|&sharer| likeness[sharer] += worth);
                }
            }
        };
        let next = left.remove(place);
        shift(next, 1);
        bytes += bodies[next].len();
        while let Some(oldest) = window.pop_front_if(|_| bytes > WINDOW) {
            shift(oldest, -1);
            bytes -= bodies[oldest].len();
        }
        window.push_back(next);
        order.push(next);
    }
}

/// For each run of bytes the functions that have it, and for each function the runs that tell something.
fn shared_runs(bodies: &[&[u8]]) -> (Vec<Vec<usize>>, Vec<Vec<usize>>) {
    let (mut numbers, mut sharers) = (HashMap::new(), Vec::<Vec<usize>>::new());
    for (function, body) in bodies.iter().enumerate() {
        for run in body.windows(RUN) {
            let number = *numbers.entry(run).or_insert(sharers.len());
            sharers.resize(sharers.len().max(number + 1), Vec::new());
            if sharers[number].last() != Some(&function) {
                sharers[number].push(function);
            }
        }
    }
    let mut runs = vec![Vec::new(); bodies.len()];
    for (run, functions) in
        sharers.iter().enumerate().filter(|(_, all)| (2..=MOST_SHARERS).contains(&all.len()))
    {
        functions.iter().for_each(|&function| runs[function].push(run));
    }
    (sharers, runs)
}
