//! What a cell of a spreadsheet means: yes, no, or a number in the notation of any country.
//!
//! `1,234` is read only if the rest of the table shows whether its comma is a decimal mark.

use crate::error::{Error, Result};
use crate::problem::Decimal;

const YES: [&str; 7] = ["1", "x", "yes", "true", "×", "✓", "✔"];
const NO: [&str; 5] = ["", "0", "no", "false", "-"];
const CURRENCIES: [char; 4] = ['$', '€', '£', '¥'];
/// They group thousands, and are never a decimal mark.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// `None` unless the cell says yes or no.
pub fn tick(cell: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    match cell.strip_suffix(".0").or(cell.strip_suffix(",0")) {
        Some(digit @ ("0" | "1")) => Some(digit == "1"),
        _ => is_among(&YES).then_some(true).or(is_among(&NO).then_some(false)),
    }
}

/// Whether it looks like a tick or a number, and not like a name.
pub fn is_value(cell: &str) -> bool {
    tick(cell).is_some() || Written::of(cell).is_some()
}

/// A number, taken apart.
struct Written<'a> {
    is_negative: bool,
    currency: Option<char>,
    /// With any marks between them.
    digits: &'a str,
    /// From the `e` on.
    exponent: &'a str,
}

impl<'a> Written<'a> {
    fn of(cell: &'a str) -> Option<Self> {
        let is_affix = |c: char| matches!(c, '+' | '-' | '−') || CURRENCIES.contains(&c) || c.is_whitespace();
        let (prefix, rest) = cell.split_at(cell.find(|c| !is_affix(c))?);
        let rest = rest.trim_end_matches(CURRENCIES).trim_end();
        let (digits, exponent) = rest.split_at(rest.find(['e', 'E']).unwrap_or(rest.len()));
        let is_number = digits.contains(|c: char| c.is_ascii_digit())
            && digits.chars().all(|c| c.is_ascii_digit() || matches!(c, '.' | ',') || SPACERS.contains(&c))
            && exponent.get(1..).is_none_or(|power| power.parse::<i32>().is_ok())
            && prefix.matches(['+', '-', '−']).count() <= 1;
        let currency = cell.chars().find(|c| CURRENCIES.contains(c));
        is_number.then(|| Self { is_negative: prefix.contains(['-', '−']), currency, digits, exponent })
    }

    /// Its value, if it can be read with this decimal mark.
    fn with_mark(&self, mark: char) -> Option<Result<Decimal>> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((self.digits, ""));
        let mut groups = whole.split(|c: char| !c.is_ascii_digit());
        let first = groups.next().unwrap_or_default();
        let is_grouped =
            (1..=3).contains(&first.len()) && !first.starts_with('0') && groups.all(|group| group.len() == 3);
        ((first == whole || is_grouped) && fraction.bytes().all(|byte| byte.is_ascii_digit())).then(|| {
            let (sign, whole) = (if self.is_negative { "-" } else { "" }, whole.matches(char::is_numeric));
            format!("{sign}{}.{fraction}{}", whole.collect::<String>(), self.exponent).parse()
        })
    }
}

/// How one table writes its numbers.
#[derive(Default)]
pub struct Notation {
    /// Whether some number can be read only with a decimal point, and whether some only with a decimal comma.
    has_points: bool,
    has_commas: bool,
    /// Commas between cells mean a decimal point, unless a number shows otherwise.
    expects_points: bool,
    currency: Option<char>,
}

impl Notation {
    pub fn new(delimiter: u8) -> Self {
        Self { expects_points: delimiter == b',', ..Self::default() }
    }

    /// Takes note of one of the table's cells, before any is read.
    pub fn observe(&mut self, cell: &str) {
        let Some(written) = Written::of(cell).filter(|_| tick(cell).is_none()) else { return };
        let [by_point, by_comma] = ['.', ','].map(|mark| written.with_mark(mark).is_some());
        self.has_points |= by_point && !by_comma;
        self.has_commas |= by_comma && !by_point;
        self.currency = self.currency.or(written.currency);
    }

    /// Yes is 1, and no is 0.
    pub fn number(&self, cell: &str) -> Result<Decimal> {
        if let Some(is_yes) = tick(cell) {
            return Ok(i64::from(is_yes).into());
        }
        let unreadable = || {
            Error::invalid(
                format!("`{cell}` is neither a tick nor a number"),
                "write `x` or 1 for yes, 0 or nothing for no, or an amount; a column whose name starts with `#` is passed over",
            )
        };
        let written = Written::of(cell).ok_or_else(unreadable)?;
        if let Some((own, other)) = written.currency.zip(self.currency).filter(|(own, other)| own != other) {
            return Err(Error::invalid(format!("the table has both {other} and {own}"), "use one currency"));
        }
        match (written.with_mark('.'), written.with_mark(',')) {
            (Some(by_point), Some(by_comma)) => match (self.has_points, self.has_commas) {
                _ if by_point == by_comma => by_point,
                (true, false) => by_point,
                (false, true) => by_comma,
                (false, false) if self.expects_points && cell.contains('.') => by_point,
                _ => {
                    let (one, other) = (by_point?, by_comma?);
                    Err(Error::invalid(
                        format!("`{cell}` could be {one} or {other}"),
                        "leave out marks between thousands, and add a 0 after three decimal places",
                    ))
                }
            },
            (by_point, by_comma) => by_point.or(by_comma).ok_or_else(unreadable)?,
        }
    }
}
