//! The lines of an MPS file: those that open a section, and the fields and numbers of the others.

use std::ops::Range;

use crate::error::Result;
use crate::problem::Decimal;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Spaces part the fields.
    Free,
    /// Each field has its columns.
    Fixed,
}

const FIXED_FIELDS: [Range<usize>; 6] = [1..3, 4..12, 14..22, 24..36, 39..47, 49..61];

impl Layout {
    /// Those that are not empty. A line that does not keep to the fixed columns is read freely.
    pub fn fields(self, line: &str) -> Vec<&str> {
        let is_in_field = |(column, byte): (usize, u8)| {
            byte == b' '
                || (byte.is_ascii_graphic() && FIXED_FIELDS.iter().any(|field| field.contains(&column)))
        };
        if self == Self::Free || !line.bytes().enumerate().all(is_in_field) {
            return line.split_whitespace().collect();
        }
        let fields = FIXED_FIELDS.iter().filter_map(|field| line.get(field.start..field.end.min(line.len())));
        fields.map(str::trim).filter(|field| !field.is_empty()).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Name,
    Sense,
    ObjectiveName,
    Rows,
    Columns,
    RightSides,
    Ranges,
    Bounds,
    End,
    /// One with something that a 0/1 linear model cannot have, which this names.
    Foreign(&'static str),
}

impl Section {
    /// The section that a line opens, and what follows its name. Data need not be indented, so most names must stand alone.
    pub fn opened_by(line: &str) -> Option<(Self, &str)> {
        let (name, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        if !rest.is_empty() && line.starts_with(char::is_whitespace) {
            return None;
        }
        let (section, takes_more) = match name.to_ascii_uppercase().as_str() {
            "NAME" => (Self::Name, true),
            "OBJSENSE" => (Self::Sense, true),
            "OBJNAME" => (Self::ObjectiveName, true),
            // Lazy constraints must hold like any other.
            "ROWS" | "LAZYCONS" => (Self::Rows, false),
            "COLUMNS" => (Self::Columns, false),
            "RHS" => (Self::RightSides, false),
            "RANGES" => (Self::Ranges, false),
            "BOUNDS" => (Self::Bounds, false),
            "ENDATA" => (Self::End, false),
            "QUADOBJ" | "QMATRIX" | "QSECTION" | "QCMATRIX" => (Self::Foreign("quadratic terms"), true),
            "SOS" | "SETS" => (Self::Foreign("special ordered sets"), false),
            "CSECTION" => (Self::Foreign("a cone"), true),
            "INDICATORS" => (Self::Foreign("indicator constraints"), false),
            "GENCONS" | "PWLOBJ" => (Self::Foreign("functions that are not linear"), false),
            "USERCUTS" => (Self::Foreign("cuts that need not hold"), false),
            _ => return None,
        };
        (rest.is_empty() || takes_more).then_some((section, rest.trim_start()))
    }
}

/// Solvers print their floats with 17 digits, and so 159.4 as 159.40000000000001. A decimal that long is read as the short
/// one that gives the same float, if there is one.
pub fn number(word: &str) -> Result<Decimal> {
    const FLOAT_DIGITS: usize = f64::DIGITS as usize;
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.trim_matches(['+', '-', '.', '0']).bytes().filter(u8::is_ascii_digit).count()
    };
    let exact = word.parse::<Decimal>();
    if digits(word) <= FLOAT_DIGITS || exact.as_ref().is_ok_and(|exact| exact.places() == 0) {
        return exact;
    }
    let shortest = word.parse::<f64>().map(|float| format!("{float:e}"));
    shortest
        .ok()
        .filter(|short| digits(short) <= FLOAT_DIGITS)
        .and_then(|short| short.parse().ok())
        .map_or(exact, Ok)
}

/// A number that may be infinite.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extended {
    MinusInfinity,
    Finite(Decimal),
    Infinity,
}

impl Extended {
    /// By custom, 10²⁰ and more is infinite.
    pub fn parse(word: &str) -> Result<Self> {
        number(word).map(Self::Finite).or_else(|error| match word.parse::<f64>() {
            Ok(1e20..) => Ok(Self::Infinity),
            Ok(..=-1e20) => Ok(Self::MinusInfinity),
            _ => Err(error),
        })
    }

    pub fn finite(self) -> Option<Decimal> {
        if let Self::Finite(number) = self { Some(number) } else { None }
    }
}
