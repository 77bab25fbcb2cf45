//! Methods: which part runs each, and those on places, streams and numbers.

use std::ops::Range;

use super::{Datum, Evaluated};
use crate::bytes::encoding::Encoding;
use crate::bytes::hash::Hash;
use crate::interp::arena::{FrameId, Site, Stream};
use crate::interp::{Machine, Node, Val};
use crate::ir::{Const, Expr, Method, in_range};

impl Machine<'_, '_> {
    pub(super) fn eval_method(&mut self, method: Method, args: &[Expr], site: &Site) -> Evaluated {
        let Some((receiver, args)) = args.split_first() else { return Ok(Datum::Stream(site.stream)) };
        let receiver = match method {
            Method::Offset | Method::End | Method::RawBytes | Method::SizeOf => self.eval_place(receiver, site)?,
            Method::Content | Method::ShownContent => {
                let content = self.select_content(receiver, method == Method::ShownContent, site)?;
                return self.settle(content.into_datum());
            }
            _ => self.eval(receiver, site)?,
        };
        self.apply(method, receiver, args, site)
    }

    /// A value whose place is wanted. A window stands for its bytes as stored, and is not opened.
    fn eval_place(&mut self, expr: &Expr, site: &Site) -> Evaluated {
        match self.select(expr, site)?.into_datum() {
            Datum::Node(node @ Node { val: Val::Link(_), .. }) if self.pointer_in(&node).is_none() => {
                Ok(Datum::Node(node))
            }
            Datum::Node(node @ Node { val: Val::Fault(fault), .. }) if self.arena[fault].found.is_some() => {
                Ok(Datum::Node(node))
            }
            other => self.settle(other),
        }
    }

    pub(super) fn apply(&mut self, method: Method, receiver: Datum, args: &[Expr], site: &Site) -> Evaluated {
        use Method::*;
        match (method, &receiver) {
            (Offset | End | RawBytes | SizeOf, Datum::Node(node @ Node { val: Val::Absent, .. }))
                if node.has_bytes() => {}
            _ if receiver.is_null() => return Ok(Datum::Null),
            _ => {}
        }
        match method {
            Offset | End | RawBytes | SizeOf => self.about_place(method, &receiver, site),
            Parent | Root | Io => self.about_struct(method, &receiver, site),
            Fail => Err(self.fault(site, self.display(&receiver))),
            ToText => self.text_of(receiver, args, site),
            _ => match (method, self.plain_counted(receiver, site)?) {
                (Position | Eof | Size, Datum::Stream(stream)) => Ok(about_stream(method, &self.arena[stream])),
                (Peek, Datum::Stream(stream)) => self.look_ahead(stream, args.first(), site),
                (Math(math), receiver) => self.eval_math(math, &receiver, args.first(), site),
                (IndexesOf, receiver) => self.indexes_of(&receiver, args.first(), site),
                (Split, receiver) if self.bytes_in(&receiver).is_some() => {
                    self.split_bytes(&receiver, args.first(), site)
                }
                (Position | Eof | Peek, other) => Err(self.mismatch(site, "a stream", &other)),
                (ToInt, receiver) => self.int_of(receiver, args, site),
                (ToFloat, receiver) => self.float_of(receiver, site),
                (ToBytes, receiver) => {
                    let bytes = self.bytes_of(&receiver, site)?;
                    self.afford(bytes.len(), site)?;
                    Ok(Datum::Bytes(bytes.into()))
                }
                (Name, Datum::Enum(id, value)) => {
                    Ok(self.program[id].name_of(value).map_or(Datum::Null, |name| Datum::Text(name.into())))
                }
                (Name, other) => Err(self.mismatch(site, "a value of an enum", &other)),
                (Abs, Datum::Float(number)) => Ok(Datum::Float(number.abs())),
                (Abs, other) => Ok(Datum::Int(self.integer(&other, site)?.abs())),
                (_, Datum::Text(text)) => self.on_text(method, &text, args, site),
                (Lower | Upper | Trim | Split | Replace, other) => Err(self.mismatch(site, "text", &other)),
                (_, receiver) => self.on_sequence(method, receiver, args, site),
            },
        }
    }

    fn about_place(&mut self, method: Method, receiver: &Datum, site: &Site) -> Evaluated {
        let node = self.placed(receiver, site)?;
        let length = node.end.saturating_sub(node.start);
        Ok(match method {
            Method::Offset => self.offset_from(self.range_seen(&node, site).start, site),
            Method::End => self.offset_from(self.range_seen(&node, site).end, site),
            Method::SizeOf => Datum::count(length),
            _ => Datum::Node(Node {
                buffer: node.buffer,
                start: node.start,
                end: node.end,
                ..Node::bare(Val::Bytes { length })
            }),
        })
    }

    /// A value in pieces is where those lie, for a struct that is not in them itself.
    fn range_seen(&self, node: &Node, site: &Site) -> Range<u64> {
        let asker = if site.frame == FrameId::NONE { site.stream } else { self.arena[site.frame].site.stream };
        if self.arena[asker].buffer == node.buffer {
            return node.start..node.end;
        }
        let pieces = self.memory.locate(node.buffer, node.start..node.end).map(|piece| piece.range);
        pieces.reduce(|first, last| first.start..last.end).unwrap_or(node.start..node.end)
    }

    fn about_struct(&mut self, method: Method, receiver: &Datum, site: &Site) -> Evaluated {
        match (method, receiver) {
            (_, Datum::Node(Node { val: Val::Struct(frame), .. })) => {
                let record = &self.arena[*frame];
                Ok(match method {
                    Method::Parent => self.struct_value(record.parent),
                    Method::Root => self.struct_value(self.arena[record.site.scope].root),
                    _ => Datum::Stream(record.site.stream),
                })
            }
            (Method::Io, &Datum::Node(Node { val: Val::Bytes { length }, buffer, start, .. })) => {
                Ok(Datum::Stream(self.arena.add(Stream::over(buffer, start, start + length))))
            }
            _ => Err(self.mismatch(site, "a struct", receiver)),
        }
    }

    fn int_of(&mut self, receiver: Datum, args: &[Expr], site: &Site) -> Evaluated {
        let number = match &receiver {
            Datum::Bool(truth) => Some(i128::from(*truth)),
            Datum::Float(number) => number.is_finite().then_some(*number as i128),
            Datum::Text(text) => match args.first().map_or(Ok(10), |radix| self.eval_int(radix, site))? {
                16 => {
                    i128::from_str_radix(text.trim_ascii().trim_start_matches("0x").trim_start_matches("0X"), 16).ok()
                }
                radix @ 2..=36 => i128::from_str_radix(text.trim_ascii(), radix as u32).ok(),
                radix => return Err(self.mismatch(site, "a radix from 2 to 36", &Datum::Int(radix))),
            },
            other => other.number(),
        };
        let number = number.filter(|&number| in_range(number));
        number
            .map(Datum::Int)
            .ok_or_else(|| self.fault(site, format!("cannot convert {} to an integer", self.quote(&receiver))))
    }

    fn float_of(&mut self, receiver: Datum, site: &Site) -> Evaluated {
        let number = if let Datum::Text(text) = &receiver { text.trim_ascii().parse().ok() } else { receiver.float() };
        number
            .map(Datum::Float)
            .ok_or_else(|| self.fault(site, format!("cannot convert {} to a float", self.quote(&receiver))))
    }

    fn text_of(&mut self, receiver: Datum, args: &[Expr], site: &Site) -> Evaluated {
        let plain = self.plain_counted(receiver.clone(), site)?;
        let encoding = match args.first() {
            Some(name) => {
                let name = self.eval_plain(name, site)?;
                Encoding::named(&self.display(&name))
                    .ok_or_else(|| self.mismatch(site, "the name of an encoding", &name))?
            }
            None if self.bytes_in(&plain).is_some() => Encoding::Utf8,
            None => return Ok(Datum::Text(self.display_whole(&receiver, site)?.into())),
        };
        let bytes = self.bytes_of(&plain, site)?;
        self.afford(bytes.len(), site)?;
        match encoding.decode(&bytes) {
            Some(text) => self.make_text(text.into_owned(), site),
            None => Err(self.fault(site, format!("{} is not {} text", self.quote(&plain), encoding.name()))),
        }
    }

    /// What a hash takes of an argument: the content of text and bytes, and any other field as it is stored.
    fn hashed(&mut self, arg: &Expr, site: &Site) -> Evaluated {
        let value = self.eval(arg, site)?;
        let plain = self.plain_counted(value.clone(), site)?;
        let is_content = matches!(plain, Datum::Text(_) | Datum::Null) || self.bytes_in(&plain).is_some();
        match &value {
            Datum::Node(node) if !is_content && node.has_bytes() && node.start < node.end => {
                self.about_place(Method::RawBytes, &value, site)
            }
            _ => Ok(plain),
        }
    }

    pub(super) fn eval_hash(&mut self, hash: Hash, args: &[Expr], site: &Site) -> Evaluated {
        let args = args.iter().map(|arg| self.hashed(arg, site)).collect::<Evaluated<Vec<_>>>()?;
        let parts = args
            .iter()
            .filter(|arg| !arg.is_null())
            .map(|arg| self.bytes_of(arg, site))
            .collect::<Evaluated<Vec<_>>>()?;
        self.spend(parts.iter().map(|part| part.len() as u64 / 16).sum(), site)?;
        match parts.as_slice() {
            [] if !args.is_empty() => Ok(Datum::Null),
            [only] => Ok(Datum::from(&Const::from(hash.of(only)))),
            _ => {
                self.afford(parts.iter().map(|part| part.len()).sum(), site)?;
                Ok(Datum::from(&Const::from(hash.of(&parts.concat()))))
            }
        }
    }
}

fn about_stream(method: Method, stream: &Stream) -> Datum {
    match method {
        Method::Position => Datum::count(stream.position.saturating_sub(stream.start)),
        Method::Eof => Datum::Bool(stream.is_at_end()),
        _ => Datum::count(stream.end - stream.start),
    }
}
