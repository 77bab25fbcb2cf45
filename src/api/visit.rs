//! Streaming through a value, to a visitor or to text.

use std::io::Write;
use std::ops::Range;

use super::Value;
use crate::error::Error;
use crate::interp::Flow;
use crate::output::tape::Tape;
use crate::output::{Format, Style, Subject, Title, WriteError};
use crate::value::{self, Key, Kind, Problems, Walk};

/// What [`Value::visit`] tells of each value, depth first.
pub trait Visitor {
    /// Takes a value, before those inside it. The one that is visited has no key, and a computed one has no range.
    fn enter(&mut self, key: Option<Key>, kind: &Kind, range: Option<Range<u64>>) -> Flow;

    /// Comes after the last value in a struct, an array or a map for which [`Visitor::enter`] gave [`Flow::Continue`].
    fn leave(&mut self) {}
}

impl Value<'_> {
    /// Streams all that the JSON form shows to `visitor`, in constant memory. A cycle ends in a [`Kind::Ref`].
    pub fn visit(&self, visitor: &mut impl Visitor) -> Problems {
        self.with(|value| {
            let mut walk = Walk::new(value);
            _ = visit(&mut walk, None, value, visitor);
            walk.finish()
        })
    }

    /// Reads all that the JSON form shows into memory. It takes the quick way that JSON is written by, so it suits a
    /// whole file better than [`Value::visit`].
    pub fn tape(&self) -> Tape {
        self.with(Tape::of)
    }

    /// Streams it to `out`, which needs no buffer. The values that could not be read are in the text, and in the result.
    pub fn write(&self, format: Format, style: Style, out: &mut dyn Write) -> Result<Problems, Error> {
        self.with(|value| {
            let title = self.handle.route.is_root().then(|| Title::of(value.document, value.file_name()));
            let mut walk = if style.refs { Walk::sharing(value) } else { Walk::new(value) };
            match format.write(Subject { value, title: title.as_ref(), among_others: None }, style, &mut walk, out) {
                Ok(()) => Ok(walk.finish()),
                Err(WriteError::Io(error)) => Err(Error::Write(error)),
                Err(WriteError::Unfit(error)) => Err(error),
            }
        })
    }
}

struct Stopped;

fn visit<'d>(
    walk: &mut Walk<'d>,
    key: Option<Key>,
    value: value::Value<'d>,
    visitor: &mut impl Visitor,
) -> Result<(), Stopped> {
    let kind = value.kind();
    match (visitor.enter(key, &kind, value.range()), kind) {
        (Flow::Stop, _) => return Err(Stopped),
        (Flow::Continue, Kind::Struct | Kind::Array | Kind::Map) => {
            walk.children(value, |walk, key, child| visit(walk, Some(key), child, visitor))?;
            visitor.leave();
        }
        _ => {}
    }
    Ok(())
}
