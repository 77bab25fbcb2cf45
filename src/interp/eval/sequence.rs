//! Methods on values that have items: arrays, lists, ranges and bytes.

use std::cmp::Ordering;
use std::ops::{ControlFlow, Range};

use super::{Datum, Evaluated};
use crate::interp::arena::Site;
use crate::interp::{Keep, Machine, Node, Val};
use crate::ir::{BinaryOp, Expr, Method};

impl Machine<'_, '_> {
    pub(super) fn on_sequence(&mut self, method: Method, of: Datum, args: &[Expr], site: &Site) -> Evaluated {
        let lambda = args.last();
        let index = |index: Option<u64>| index.map_or(Datum::Null, Datum::count);
        match method {
            Method::Size => self.whole_length(&of, site).map(Datum::count),
            Method::First | Method::Last => {
                let selected = self.select_end(method, of, site)?;
                self.settle(selected.into_datum())
            }
            Method::Reverse | Method::Slice => self.rearrange(method, &of, args, site),
            Method::Contains | Method::IndexOf | Method::StartsWith | Method::EndsWith => {
                let part = lambda.map_or(Ok(Datum::Null), |part| self.eval_plain(part, site))?;
                let found = self.search(method, &of, &part, site)?;
                Ok(if method == Method::IndexOf { index(found) } else { Datum::Bool(found.is_some()) })
            }
            Method::Min | Method::Max => self.extreme(method, &of, lambda, site),
            Method::Sum => self.sum(&of, lambda, site),
            Method::Join => self.join(&of, lambda, site),
            Method::Map => Ok(Datum::List(self.projections(&of, lambda, site)?.into())),
            Method::FlatMap => self.flat_map(&of, lambda, site),
            Method::Filter => {
                let indexes = self.passing(&of, lambda, site)?;
                Ok(Datum::List(self.pick(&of, indexes, site)?.into()))
            }
            Method::Find => {
                self.position(&of, lambda, true, site)?.map_or(Ok(Datum::Null), |at| self.item_of(&of, at, Keep::Yes))
            }
            Method::FindIndex => self.position(&of, lambda, true, site).map(index),
            Method::TakeWhile => match self.position(&of, lambda, false, site)? {
                Some(end) => Ok(Datum::List(self.pick(&of, 0..end, site)?.into())),
                None => Ok(of),
            },
            Method::Any => Ok(Datum::Bool(self.position(&of, lambda, true, site)?.is_some())),
            Method::All => Ok(Datum::Bool(self.position(&of, lambda, false, site)?.is_none())),
            Method::Count if lambda.is_none() => self.whole_length(&of, site).map(Datum::count),
            Method::Count => self.count_passing(&of, lambda, site),
            Method::Fold => self.fold(&of, args, site),
            Method::SortBy => self.sorted(&of, lambda, site),
            _ => Err(self.mismatch(site, "a value that has this method", &of)),
        }
    }

    /// The first item for which the condition is `wanted`.
    fn position(&mut self, datum: &Datum, lambda: Option<&Expr>, wanted: bool, site: &Site) -> Evaluated<Option<u64>> {
        self.scan(datum, lambda, site, |this, _, value| Ok(stop_if(this.truth(&value, site)? == wanted)))
    }

    fn passing(&mut self, datum: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated<Vec<u64>> {
        let mut indexes = Vec::new();
        self.scan(datum, lambda, site, |this, index, value| {
            indexes.extend(this.truth(&value, site)?.then_some(index));
            this.has_room(size_of_val(indexes.as_slice()), site)?;
            Ok(stop_if(false))
        })?;
        Ok(indexes)
    }

    fn projections(&mut self, datum: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated<Vec<Datum>> {
        let (mut values, mut size) = (Vec::new(), 0);
        self.scan(datum, lambda, site, |this, _, value| {
            values.push(this.gather(value, &mut size, site)?);
            Ok(stop_if(false))
        })?;
        Ok(values)
    }

    fn sum(&mut self, of: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated {
        let mut sum = Datum::Int(0);
        self.scan(of, lambda, site, |this, _, value| {
            sum = this.arithmetic(BinaryOp::Add, &sum, &this.plain(value), site)?;
            Ok(stop_if(false))
        })?;
        Ok(sum)
    }

    fn join(&mut self, of: &Datum, between: Option<&Expr>, site: &Site) -> Evaluated {
        let between = self.text_argument(between, site)?;
        let mut text = String::new();
        self.scan(of, None, site, |this, index, item| {
            text.push_str(if index == 0 { "" } else { &between });
            text.push_str(&this.display_whole(&item, site)?);
            this.has_room(text.len(), site).map(|()| stop_if(false))
        })?;
        self.make_text(text, site)
    }

    fn flat_map(&mut self, of: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated {
        let (mut items, mut size) = (Vec::new(), 0);
        for list in self.projections(of, lambda, site)?.iter().filter(|list| !list.is_null()) {
            for item in self.all_items(list, site)? {
                items.push(self.gather(item, &mut size, site)?);
            }
        }
        Ok(Datum::List(items.into()))
    }

    fn count_passing(&mut self, of: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated {
        let mut count = 0;
        self.scan(of, lambda, site, |this, _, value| {
            count += u64::from(this.truth(&value, site)?);
            Ok(stop_if(false))
        })?;
        Ok(Datum::count(count))
    }

    /// The range that `slice(from, to)` takes of so many items; it is cut to fit.
    pub(super) fn slice_bounds(&mut self, args: &[Expr], length: u64, site: &Site) -> Evaluated<Range<u64>> {
        let from = args.first().map_or(Ok(0), |from| self.eval_size(from, site, "start of the slice"))?;
        let to = args.get(1).map_or(Ok(length), |to| self.eval_size(to, site, "end of the slice"))?.min(length);
        Ok(from.min(to)..to)
    }

    fn rearrange(&mut self, method: Method, of: &Datum, args: &[Expr], site: &Site) -> Evaluated {
        let length = self.whole_length(of, site)?;
        let range = self.slice_bounds(args, length, site)?;
        match (method, of, self.bytes_in(of)) {
            (Method::Slice, Datum::Node(node), Some(_)) => {
                let (start, end) = (node.start + range.start, node.start + range.end);
                Ok(Datum::Node(Node {
                    buffer: node.buffer,
                    start,
                    end,
                    ..Node::bare(Val::Bytes { length: end - start })
                }))
            }
            (_, _, Some(bytes)) => {
                let bytes = &bytes[range.start as usize..range.end as usize];
                self.afford(bytes.len(), site)?;
                Ok(Datum::Bytes(if method == Method::Slice {
                    bytes.into()
                } else {
                    bytes.iter().rev().copied().collect()
                }))
            }
            (Method::Slice, ..) => Ok(Datum::List(self.pick(of, range, site)?.into())),
            _ => Ok(Datum::List(self.pick(of, range.rev(), site)?.into())),
        }
    }

    /// Where `part` is: a run of bytes in bytes, and else an item.
    fn search(&mut self, method: Method, of: &Datum, part: &Datum, site: &Site) -> Evaluated<Option<u64>> {
        let at_an_end = matches!(method, Method::StartsWith | Method::EndsWith);
        if !at_an_end && (self.bytes_in(of).is_none() || part.number().is_some()) {
            return self
                .scan(of, None, site, |this, _, item| Ok(stop_if(this.equal(&this.plain(item), part, site)?)));
        }
        let (bytes, part) = (self.bytes_of(of, site)?, self.bytes_of(part, site)?);
        Ok(match method {
            Method::StartsWith => bytes.starts_with(&part).then_some(0),
            Method::EndsWith => bytes.ends_with(&part).then_some(0),
            _ => memchr::memmem::find(&bytes, &part).map(|at| at as u64),
        })
    }

    fn extreme(&mut self, method: Method, of: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated {
        let (name, better) = if method == Method::Min { ("min", Ordering::Less) } else { ("max", Ordering::Greater) };
        let mut best: Option<Datum> = None;
        self.scan(of, lambda, site, |this, _, value| {
            let order = match &best {
                Some(best) => this.compare(&this.plain(value.clone()), &this.plain(best.clone()), site)?,
                None => Some(better),
            };
            if order == Some(better) {
                best = Some(value);
            }
            Ok(stop_if(false))
        })?;
        best.ok_or_else(|| self.fault(site, format!("there is no `{name}`: there are no items")))
    }

    fn sorted(&mut self, of: &Datum, lambda: Option<&Expr>, site: &Site) -> Evaluated {
        let keys: Vec<Datum> = self.projections(of, lambda, site)?.into_iter().map(|key| self.plain(key)).collect();
        for pair in keys.windows(2) {
            self.compare(&pair[0], &pair[1], site)?;
        }
        // Unlike `compare`, this order is total, as sorting needs.
        let rank = |key: &'_ Datum| {
            key.float().or(if let Datum::Bool(truth) = key { Some(u8::from(*truth).into()) } else { None })
        };
        let bytes = |index: u64| match &keys[index as usize] {
            Datum::Text(text) => Some(text.as_bytes()),
            other => self.bytes_in(other),
        };
        let mut indexes: Vec<u64> = (0..keys.len() as u64).collect();
        indexes.sort_by(|&a, &b| {
            let (x, y) = (&keys[a as usize], &keys[b as usize]);
            let by_size = rank(x).unwrap_or(0.0).total_cmp(&rank(y).unwrap_or(0.0));
            by_size.then(x.number().cmp(&y.number())).then_with(|| bytes(a).cmp(&bytes(b)))
        });
        Ok(Datum::List(self.pick(of, indexes, site)?.into()))
    }
}

fn stop_if(done: bool) -> ControlFlow<()> {
    if done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
}
