//! Results as text and pictures. Nothing here prints: each function returns or appends to a string.

pub mod board;
pub mod comparison;
pub mod explanation;
pub mod json;
mod legend;
pub mod matrix;
pub mod stages;
pub mod svg;
pub mod uva;

/// "1 bone", "2 bones".
pub fn counted(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A share of an unfinished whole, so never rounded to 100%, nor to 0 if there is any.
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        small if 0.0 < small && small < 0.1 => format!("{small:.1e}%"),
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

fn three_digits(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 99.95) + usize::from(value < 9.995))
}
