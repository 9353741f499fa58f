//! VSIDS (Moskewicz and others, 2001): the variables of recent conflicts are the most active, and are decided first.

const ABSENT: u32 = u32::MAX;
/// Past this, all activities are scaled down.
const HIGHEST: f64 = 1e100;

/// A binary heap that can raise any of its members.
#[derive(Clone)]
pub struct Vsids {
    activities: Vec<f64>,
    heap: Vec<u32>,
    places: Vec<u32>,
    /// What the next bump adds. It grows, so that old bumps fade.
    increment: f64,
}

impl Vsids {
    /// At first the variables come in this order.
    pub fn new(order: &[u32]) -> Self {
        let (mut activities, mut places) = (vec![0.0; order.len()], vec![0; order.len()]);
        for (place, &variable) in (0..).zip(order) {
            activities[variable as usize] = 1.0 / (1e3 + f64::from(place));
            places[variable as usize] = place;
        }
        Self { activities, heap: order.to_vec(), places, increment: 1.0 }
    }

    /// The most active variable that is open. Those above it leave the heap.
    #[inline]
    pub fn first(&mut self, mut is_open: impl FnMut(usize) -> bool) -> Option<usize> {
        while !is_open(*self.heap.first()? as usize) {
            self.pop();
        }
        Some(self.heap[0] as usize)
    }

    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.raise(self.places[variable] as usize, variable as u32);
        }
    }

    /// Makes the bumps so far count for this share of what they did.
    pub fn fade(&mut self, share: f64) {
        self.increment /= share;
        if self.increment > HIGHEST {
            self.activities.iter_mut().for_each(|activity| *activity /= HIGHEST);
            self.increment /= HIGHEST;
        }
    }

    #[inline]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push(0);
            self.raise(self.heap.len() - 1, variable as u32);
        }
    }

    fn pop(&mut self) {
        let (Some(&top), Some(last)) = (self.heap.first(), self.heap.last().copied()) else { return };
        self.heap.pop();
        if top != last {
            self.lower(last);
        }
        self.places[top as usize] = ABSENT;
    }

    #[inline]
    fn activity_at(&self, place: usize) -> f64 {
        self.activities[self.heap[place] as usize]
    }

    #[inline]
    fn put(&mut self, place: usize, variable: u32) {
        (self.heap[place], self.places[variable as usize]) = (variable, place as u32);
    }

    fn raise(&mut self, mut place: usize, variable: u32) {
        while place > 0 && self.activity_at((place - 1) / 2) < self.activities[variable as usize] {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, variable);
    }

    /// Fills the top, which is vacant.
    fn lower(&mut self, variable: u32) {
        let mut place = 0;
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.activity_at(right) > self.activity_at(left) { right } else { left };
            if self.activity_at(child) <= self.activities[variable as usize] {
                break;
            }
            self.put(place, self.heap[child]);
            place = child;
        }
        self.put(place, variable);
    }
}
