//! Searching in bytes: `indexes_of`, `split` and `_io.peek`.

use std::ops::{ControlFlow, Range};

use memchr::memmem::Finder;

use super::{Datum, Evaluated};
use crate::interp::arena::{Site, StreamId};
use crate::interp::{BufferId, Machine, Node, Val};
use crate::ir::Expr;

impl Machine<'_, '_> {
    pub(super) fn look_ahead(&mut self, stream: StreamId, count: Option<&Expr>, site: &Site) -> Evaluated {
        let most = count.map_or(Ok(u64::MAX), |count| self.eval_size(count, site, "count"))?;
        let stream = self.arena[stream];
        let start = stream.position.min(stream.end);
        Ok(bytes_at(stream.buffer, start..start + most.min(stream.end - start)))
    }

    /// Runs that overlap all count. In text, places are counted in characters.
    pub(super) fn indexes_of(&mut self, of: &Datum, part: Option<&Expr>, site: &Site) -> Evaluated {
        let part = part.map_or(Ok(Datum::Null), |part| self.eval_plain(part, site))?;
        let (mut found, mut size) = (Vec::new(), 0);
        if self.bytes_in(of).is_none() && !matches!(of, Datum::Text(_)) {
            self.scan(of, None, site, |this, index, item| {
                if this.equal(&this.plain(item), &part, site)? {
                    found.push(this.gather(Datum::count(index), &mut size, site)?);
                }
                Ok(ControlFlow::Continue(()))
            })?;
            return Ok(Datum::List(found.into()));
        }
        let (bytes, run) = (self.bytes_of(of, site)?, self.run_of(&part, site)?);
        let finder = Finder::new(&run);
        let (mut from, mut counted, mut letters) = (0, 0, 0);
        while let Some(at) = finder.find(&bytes[from..]).map(|distance| from + distance) {
            self.spend(1 + run.len() as u64 / 256, site)?;
            let index = if let Datum::Text(text) = of {
                letters += text.get(counted..at).map_or(0, |passed| passed.chars().count());
                counted = at;
                letters
            } else {
                at
            };
            found.push(self.gather(Datum::count(index as u64), &mut size, site)?);
            from = at + 1;
        }
        Ok(Datum::List(found.into()))
    }

    /// The parts of bytes that were read keep their places in the data.
    pub(super) fn split_bytes(&mut self, of: &Datum, separator: Option<&Expr>, site: &Site) -> Evaluated {
        let separator = separator.map_or(Ok(Datum::Null), |separator| self.eval_plain(separator, site))?;
        let (bytes, run) = (self.bytes_of(of, site)?, self.run_of(&separator, site)?);
        let (mut parts, mut size, mut start) = (Vec::new(), 0, 0);
        for end in Finder::new(&run).find_iter(&bytes).chain([bytes.len()]) {
            self.spend(1, site)?;
            let part = match of {
                Datum::Node(node) => bytes_at(node.buffer, node.start + start as u64..node.start + end as u64),
                _ => Datum::Bytes(bytes[start..end].into()),
            };
            parts.push(self.gather(part, &mut size, site)?);
            start = end + run.len();
        }
        Ok(Datum::List(parts.into()))
    }

    /// What to look for: one byte, or a run of them.
    fn run_of(&mut self, part: &Datum, site: &Site) -> Evaluated<Vec<u8>> {
        let run = match part.number().map(u8::try_from) {
            Some(Ok(byte)) => vec![byte],
            Some(Err(_)) => return Err(self.mismatch(site, "a number from 0 to 255", part)),
            None => self.bytes_of(part, site)?.into_owned(),
        };
        if run.is_empty() { Err(self.fault(site, "the run to look for is empty")) } else { Ok(run) }
    }
}

fn bytes_at(buffer: BufferId, Range { start, end }: Range<u64>) -> Datum {
    Datum::Node(Node { buffer, start, end, ..Node::bare(Val::Bytes { length: end - start }) })
}
