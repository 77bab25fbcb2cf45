//! Numbers that count time, as dates.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use crate::ir::DateFormat;

const NANOSECONDS: i128 = 1_000_000_000;
const SECONDS_FROM_1601_TO_1970: i128 = 11_644_473_600;

/// The date that `count` stands for, in a field of `size` bytes.
pub(super) fn of_integer(count: i128, format: DateFormat, size: usize) -> Option<String> {
    match format {
        DateFormat::Unix => since_1970(count * NANOSECONDS),
        DateFormat::FileTime => since_1970(count * 100 - SECONDS_FROM_1601_TO_1970 * NANOSECONDS),
        DateFormat::Dos => dos(count.try_into().ok()?, size <= 2),
    }
}

/// The count that [`of_integer`] shows as `text`, which may lack its seconds, its time or its `UTC`.
pub(crate) fn to_integer(text: &str, format: DateFormat, size: usize) -> Option<i128> {
    let text = text.trim_end_matches("UTC").trim_end().replace('T', " ");
    let dos_time =
        |time: Time| i128::from(time.hour()) << 11 | i128::from(time.minute()) << 5 | i128::from(time.second() / 2);
    let nanoseconds = || Some(Offset::UTC.to_timestamp(text.parse().ok()?).ok()?.as_nanosecond());
    let count = match format {
        DateFormat::Unix => nanoseconds()?.div_euclid(NANOSECONDS),
        DateFormat::FileTime => (nanoseconds()? + SECONDS_FROM_1601_TO_1970 * NANOSECONDS) / 100,
        DateFormat::Dos if size <= 2 => dos_time(text.parse().ok()?),
        DateFormat::Dos => {
            let at: DateTime = text.parse().ok()?;
            i128::from(at.year() - 1980) << 25
                | i128::from(at.month()) << 21
                | i128::from(at.day()) << 16
                | dos_time(at.time())
        }
    };
    of_integer(count, format, size)?.starts_with(&text).then_some(count)
}

/// To the millisecond, since a float has few digits to spare.
pub(super) fn of_seconds(seconds: f64) -> Option<String> {
    since_1970(((seconds * 1e3).round() as i128).checked_mul(1_000_000).filter(|_| seconds.is_finite())?)
}

fn since_1970(nanoseconds: i128) -> Option<String> {
    let (whole, fraction) = (nanoseconds.div_euclid(NANOSECONDS), nanoseconds.rem_euclid(NANOSECONDS));
    let moment = Offset::UTC.to_datetime(Timestamp::new(whole.try_into().ok()?, fraction as i32).ok()?);
    Some(format!("{} {} UTC", moment.date(), moment.time()))
}

/// It has no time zone, and counts seconds in twos.
fn dos(bits: u32, is_time_only: bool) -> Option<String> {
    let part = |shift: u32, width: u32| (bits >> shift & ((1 << width) - 1)) as i8;
    let time = Time::new(part(11, 5), part(5, 6), part(0, 5) * 2, 0).ok()?;
    if is_time_only {
        return Some(time.to_string());
    }
    Some(format!("{} {time}", Date::new(1980 + i16::from(part(25, 7)), part(21, 4), part(16, 5)).ok()?))
}
