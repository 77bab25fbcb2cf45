//! From a scalar's value back to the characters that were written for it.

/// For each byte of a scalar's `value`, and for its end, the offset in what was `written`.
/// Empty where the two are the same.
///
/// Quoting and folding only add characters or change white space, so the value's other
/// characters occur in order in what was written, unless they come from an escape.
pub(crate) fn places(value: &str, written: &str, plain: bool) -> Vec<u32> {
    if value == written {
        return Vec::new();
    }
    let opener = written.chars().next().filter(|_| !plain);
    let mut at = match opener {
        Some('|' | '>') => written.find('\n').unwrap_or(written.len()),
        Some('"' | '\'') => 1,
        _ => 0,
    };
    let mut places = Vec::with_capacity(value.len() + 1);
    for c in value.chars() {
        if !c.is_whitespace() {
            at = written.len() - written[at..].trim_start().len();
        }
        places.extend(std::iter::repeat_n(at as u32, c.len_utf8()));
        let mut rest = written[at..].chars();
        let length = match (opener, rest.next(), rest.next()) {
            (Some('\''), Some('\''), _) => 2,
            (Some('"'), Some('\\'), Some('x')) => 4,
            (Some('"'), Some('\\'), Some('u')) => 6,
            (Some('"'), Some('\\'), Some('U')) => 10,
            (Some('"'), Some('\\'), _) => 2,
            (_, Some(next), _) if next == c || next.is_whitespace() => 1,
            _ => 0,
        };
        at += written[at..].chars().take(length).map(char::len_utf8).sum::<usize>();
    }
    places.push(at as u32);
    places
}
