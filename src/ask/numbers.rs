//! Shares and times, as the command reports them.

use crate::solver::Magnitude;

/// A share of an unfinished whole, so never rounded to 100%, nor to 0 if there is any.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        tiny if 0.0 < tiny && tiny < 0.001 => format!("{tiny:.1e}%"),
        small if 0.0 < small && small < 0.1 => format!("{small:.3}%"),
        percent => format!("{:.1}%", percent.min(99.9)),
    }
}

/// Three significant digits, in the unit that suits.
pub fn duration(seconds: f64) -> String {
    let (value, unit) = match seconds {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds * 1e3, "ms"),
        _ => (seconds * 1e6, "µs"),
    };
    format!("{} {unit}", three_digits(value))
}

pub fn three_digits(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 99.95) + usize::from(value < 9.995))
}

/// A time that may be very long, given in seconds.
pub fn long_duration(seconds: Magnitude) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let (length, unit) =
        units.into_iter().find(|&(length, _)| seconds.0 >= f64::ln(2.0 * length)).unwrap_or((1.0, "s"));
    format!("{} {unit}", Magnitude(seconds.0 - length.ln()).to_digits(2, f64::round))
}
