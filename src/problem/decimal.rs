//! Exact decimal numbers, in which users give costs and amounts. Engines see only whole multiples of a last place.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::limits;

/// An exact number with up to 18 digits, of which any may come after the point.
///
/// It is displayed without needless zeros, and serialised by `serde_json` as a number with those same digits.
///
/// ```
/// use gavotte::Decimal;
///
/// let price: Decimal = "12.50".parse()?;
/// assert_eq!((price.to_string(), price.places(), price.to_i64()), ("12.5".to_owned(), 1, None));
/// assert_eq!("1.2e1".parse::<Decimal>()?, Decimal::from(12));
/// # Ok::<(), gavotte::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    /// It does not end in 0 unless `places` is 0, so equal numbers have equal fields.
    pub(super) digits: i64,
    pub(super) places: u8,
}

impl Decimal {
    pub(crate) const ZERO: Self = Self { digits: 0, places: 0 };
    pub(crate) const ONE: Self = Self { digits: 1, places: 0 };

    /// The number `digits` × 10<sup>−`places`</sup>.
    ///
    /// # Panics
    /// If `places` is above 18.
    pub fn new(mut digits: i64, mut places: u32) -> Self {
        assert!(places <= limits::PLACES, "a decimal has at most {} places", limits::PLACES);
        while places > 0 && digits % 10 == 0 {
            digits /= 10;
            places -= 1;
        }
        Self { digits, places: places as u8 }
    }

    /// How many digits it needs after the point.
    pub fn places(self) -> u32 {
        self.places.into()
    }

    /// `None` unless it is whole.
    pub fn to_i64(self) -> Option<i64> {
        (self.places == 0).then_some(self.digits)
    }

    /// The nearest float, if it has up to 15 digits, and else one close to that.
    pub fn to_f64(self) -> f64 {
        self.digits as f64 / 10_i64.pow(self.places()) as f64
    }

    /// Exact for any number that was read from text.
    pub(crate) fn negated(self) -> Self {
        Self { digits: self.digits.saturating_neg(), ..self }
    }

    /// `None` if the total has too many digits.
    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let places = self.places().max(other.places());
        let digits = i64::try_from(self.scaled(places) + other.scaled(places)).ok()?;
        (digits > i64::MIN).then(|| Self::new(digits, places))
    }

    /// It times 10 to the power of `places`, which is at least its own and at most 18.
    #[inline]
    pub(crate) fn scaled(self, places: u32) -> i128 {
        i128::from(self.digits) * i128::from(10_i64.pow(places - self.places()))
    }
}

/// Writes a whole number of any length with a point before its last `places` digits, and no needless zeros.
pub(crate) fn with_point(whole: &dyn fmt::Display, places: u32) -> String {
    let (text, places) = (whole.to_string(), places as usize);
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let digits = format!("{digits:0>0$}", places + 1);
    let (before, after) = digits.split_at(digits.len() - places);
    match after.trim_end_matches('0') {
        "" => format!("{sign}{before}"),
        after => format!("{sign}{before}.{after}"),
    }
}

impl From<i64> for Decimal {
    fn from(digits: i64) -> Self {
        Self { digits, places: 0 }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let places = self.places().max(other.places());
        self.scaled(places).cmp(&other.scaled(places))
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.to_i64() {
            Some(whole) => whole.fmt(out),
            None => {
                out.pad_integral(self.digits > 0, "", &with_point(&self.digits.unsigned_abs(), self.places()))
            }
        }
    }
}

impl fmt::Debug for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        match self.to_i64() {
            Some(whole) => serializer.serialize_i64(whole),
            None => RawValue::from_string(self.to_string()).map_err(S::Error::custom)?.serialize(serializer),
        }
    }
}

/// Reads `12`, `-12.5`, `.5` or `1.25e+1`. Nothing is rounded: a number with too many digits is refused.
impl FromStr for Decimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Ok(whole) = text.parse::<i64>()
            && whole > i64::MIN
        {
            return Ok(whole.into());
        }
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix(['+', '-']).unwrap_or(mantissa);
        let (before, after) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = [before, after].concat();
        let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        let Some(exponent) = exponent.parse::<i32>().ok().filter(|_| is_number) else {
            return Err(Error::invalid(
                format!("`{text}` is not a number"),
                "write it as in `12` or `-0.25`",
            ));
        };
        let significant = digits.trim_end_matches('0');
        if significant.is_empty() {
            return Ok(Self::ZERO);
        }
        let power = i64::from(exponent) + before.len() as i64 - significant.len() as i64;
        let places = u32::try_from((-power).max(0)).ok().filter(|&places| places <= limits::PLACES);
        let zeros = u32::try_from(power.max(0)).ok().and_then(|power| 10_i64.checked_pow(power));
        let digits =
            significant.parse::<i64>().ok().zip(zeros).and_then(|(digits, by)| digits.checked_mul(by));
        let sign = if mantissa.starts_with('-') { -1 } else { 1 };
        digits.zip(places).map(|(digits, places)| Self::new(sign * digits, places)).ok_or_else(|| {
            let error = Error::too_large(format!("the number of digits in `{text}`"), limits::PLACES);
            if power < 0 { error.advising("round it to fewer places") } else { error }
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ErrorKind;

    #[test]
    fn every_spelling_is_read_exactly() {
        let spellings =
            [("12.0", "12"), ("-.50", "-0.5"), ("+3.", "3"), ("1.25E+1", "12.5"), ("5e-3", "0.005")];
        for (text, shown) in spellings.into_iter().chain([("-0.0", "0"), ("0e999", "0"), ("1200e-2", "12")]) {
            assert_eq!(text.parse::<Decimal>().unwrap().to_string(), shown);
        }
        for text in ["", ".", "-", "1e", "e1", "1.2.3", "1,5", "nan", "inf", "--1", "1 "] {
            assert_eq!(text.parse::<Decimal>().unwrap_err().kind(), ErrorKind::Invalid, "{text}");
        }
        for text in ["1e19", "1e-19", "0.12345678901234567891", "1e2000000000"] {
            assert_eq!(text.parse::<Decimal>().unwrap_err().kind(), ErrorKind::TooLarge, "{text}");
        }
    }

    proptest! {
        #[test]
        fn it_reads_back_what_it_shows(digits in -i64::MAX..=i64::MAX, places in 0..=18_u32) {
            let number = Decimal::new(digits, places);
            prop_assert_eq!(number.to_string().parse(), Ok(number));
            prop_assert_eq!(serde_json::to_string(&number).unwrap(), number.to_string());
            prop_assert_eq!(number.scaled(places), digits.into());
        }
    }
}
