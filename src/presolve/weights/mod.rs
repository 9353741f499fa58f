//! Looks for a [`Proof`] that a problem has no solution, with weights as a person would choose them: few and small.

mod linear;
mod modular;
mod system;
#[cfg(test)]
mod tests;

use itertools::Itertools;
use linear::AcceleratedGradient;
use modular::{LARGEST_MODULUS, Schedule};
use system::System;

use crate::engine::{Budget, Budgeted, Run, Technique};
use crate::problem::{Problem, Proof};

/// A proof modulo a number is also one modulo its multiples, so these stand for all the lower powers of their primes.
const MODULI: [u16; 7] = [256, 243, 125, 49, 121, 169, 251];

/// A search for weights that can be stopped, and goes on where it was.
pub struct Prover<'a> {
    problem: &'a Problem,
    finders: Option<Finders>,
}

struct Finders {
    system: System,
    schedule: Schedule,
    /// Those that are still to be tried, the next last.
    moduli: Vec<u16>,
    descent: Option<AcceleratedGradient>,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, finders: None }
    }

    /// Whether there is nothing left to try.
    pub fn is_spent(&self) -> bool {
        self.finders.as_ref().is_some_and(|finders| finders.moduli.is_empty() && finders.descent.is_none())
    }

    /// Looks for about so many more steps. An elimination that they do not suffice for begins anew next time.
    pub fn look(&mut self, steps: u64, run: &mut Run) -> Budgeted<Option<Proof>> {
        let finders = self.finders.get_or_insert_with(|| Finders::new(self.problem));
        let last_step = run.steps().saturating_add(steps);
        if let Some(proof) = finders.modular(steps - steps / 3, run)? {
            return Ok(Some(proof));
        }
        finders.linear(last_step.saturating_sub(run.steps()), run)
    }
}

impl Finders {
    fn new(problem: &Problem) -> Self {
        let system = System::new(problem);
        let schedule = Schedule::new(&system);
        // Pieces of a larger prime size may fail to fill an area.
        let widths = system.options.rows().map(|terms| terms.len()).sorted_unstable().dedup();
        let sizes = widths
            .flat_map(|width| [width, width.saturating_sub(1)])
            .filter_map(|size| u16::try_from(size).ok());
        let large_primes =
            sizes.filter(|&size| (17..251).contains(&size) && least_factor(size) == size).take(3);
        let moduli =
            MODULI.into_iter().chain(large_primes).filter(|_| schedule.fits_in_memory()).collect_vec();
        Self {
            descent: Some(AcceleratedGradient::new(&system)),
            moduli: moduli.into_iter().rev().collect(),
            system,
            schedule,
        }
    }

    fn modular(&mut self, steps: u64, run: &mut Run) -> Budgeted<Option<Proof>> {
        let Self { system, schedule, moduli, .. } = self;
        let first_step = run.steps();
        let found = run.within(Budget::Steps(steps), |run| {
            while let Some(&modulus) = moduli.last() {
                if let Some(weights) = schedule.weights(system, modulus, run)? {
                    return Ok(Some((modulus, weights)));
                }
                moduli.pop();
            }
            Ok(None)
        })?;
        let Some((mut modulus, mut weights)) = found.flatten() else { return Ok(None) };

        // Now that there is a proof, a smaller modulus is worth several times the work.
        let is_prime_power =
            |number: u16| u64::from(least_factor(number)).pow(8).is_multiple_of(number.into());
        let smaller = (2..modulus.min(LARGEST_MODULUS)).filter(|&number| is_prime_power(number));
        let smaller = run.within(Budget::Steps(16 * (run.steps() - first_step)), |run| {
            let mut found =
                smaller.map(|modulus| Ok(schedule.weights(system, modulus, run)?.map(|w| (modulus, w))));
            found.find_map(Budgeted::transpose).transpose()
        });
        if let Ok(Some(Some(smaller))) = smaller {
            (modulus, weights) = smaller;
        }
        // Opposite weights on two colours are often a proof as they stand.
        for _ in 0..2 {
            if system.is_outweighed(&weights) {
                run.work.note(Technique::LinearProof);
                return Ok(Some(system.proof(0, &weights)));
            }
            weights.iter_mut().for_each(|weight| *weight = -*weight);
        }
        run.work.note(Technique::ModularProof);
        Ok(Some(system.proof(modulus.into(), &weights)))
    }

    fn linear(&mut self, steps: u64, run: &mut Run) -> Budgeted<Option<Proof>> {
        let Some(descent) = &mut self.descent else { return Ok(None) };
        let mut descend = |steps, descent: &mut AcceleratedGradient| {
            run.within(Budget::Steps(steps), |run| descent.run(&self.system, run))
        };
        let is_over = descend(steps, descent)?.is_some();
        if !is_over && descent.found.is_some() {
            // Whatever stops the look for smaller weights, these stand.
            let _ = descend(steps.saturating_mul(8), descent);
        }
        let proof = descent.found.take().map(|weights| self.system.proof(0, &weights));
        if is_over {
            self.descent = None;
        }
        Ok(proof.inspect(|_| run.work.note(Technique::LinearProof)))
    }
}

fn least_factor(number: u16) -> u16 {
    (2..number).find(|&factor| number.is_multiple_of(factor)).unwrap_or(number)
}
