//! The words of an OPB file. Relations and semicolons need no spaces around them.

use crate::text::line::lines;

fn is_relation(c: char) -> bool {
    matches!(c, '<' | '>' | '=')
}

/// Slices of the text, outside its comments. The first competition wrote `3*x1`, so a star parts words too.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = lines(text).filter(|line| !line.text.trim_start().starts_with('*'));
    lines.flat_map(|line| line.text.split(|c: char| c.is_whitespace() || c == '*')).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let length = match rest.chars().next()? {
                ';' => 1,
                first if is_relation(first) => rest.find(|c| !is_relation(c)).unwrap_or(rest.len()),
                _ => match rest.find(|c| is_relation(c) || c == ';' || c == ':') {
                    Some(end) => end + usize::from(rest[end..].starts_with(':')),
                    None => rest.len(),
                },
            };
            let (token, later) = rest.split_at(length);
            rest = later;
            Some(token)
        })
    })
}

/// The variable in a literal such as `x1` or `~x1`, and whether it is negated.
pub fn literal(token: &str) -> Option<(&str, bool)> {
    let name = token.strip_prefix('~').unwrap_or(token);
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !name.ends_with(':');
    is_name.then_some((name, name.len() < token.len()))
}

/// The N of a variable `xN`, from 1.
pub fn number_of(name: &str) -> Option<usize> {
    let digits = name.strip_prefix('x').filter(|digits| digits.starts_with(|c| matches!(c, '1'..='9')))?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().unwrap_or(usize::MAX))
}
