//! Text, bytes, and windows with other values inside.

use super::{Wanted, Writer, placed};
use crate::bytes::codec::Pipeline;
use crate::bytes::encoding::Encoding;
use crate::edit::area::Area;
use crate::edit::draft::{Packing, Part};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::shapes::{can_pad, content_of, own_fill};
use crate::edit::solve::{Term, codec_given};
use crate::edit::tree;
use crate::edit::variable::Variable;
use crate::interp::{ArrayId, Datum, Fact, Node, Reading, Site, Val};
use crate::ir::{Expr, Extent, ShapeId, Trim, Unpack, Window};

/// Fills up `content` to be a window of `size` bytes that reads as it.
pub(in crate::edit) fn fit(mut content: Vec<u8>, window: &Window, size: u64, label: &str, fill: u8) -> Result<Vec<u8>> {
    let length = content.len() as u64;
    if length > size || (length < size && !can_pad(window)) {
        return Err(Refusal::new(format!("this takes {length} bytes, and `{label}` holds {size}")));
    }
    content.extend(filler(window, size - length, fill));
    Ok(content)
}

fn filler(window: &Window, length: u64, fill: u8) -> impl Iterator<Item = u8> {
    let terminator = window.trim.terminator.iter().filter(|end| !end.include).flat_map(|end| end.bytes.iter().copied());
    terminator.chain(std::iter::repeat(window.trim.padding.unwrap_or(fill))).take(length as usize)
}

impl<'a> Writer<'a> {
    pub(super) fn window(&mut self, id: ShapeId, window: &Window, site: &Site, wanted: Wanted<'a>) -> Result<Node> {
        if let Extent::Prefix(prefix) = window.extent {
            self.put_number(prefix, site, Val::int(0), 0)?;
        }
        let held = self.content_shape(window.inner, site, wanted)?;
        if let Some(encoding) = content_of(self.program, window).filter(|_| held.is_none()) {
            return self.content(id, Some(window), encoding, site, wanted);
        }
        let start = self.cursor(site);
        let size = self.size_of(window, site);
        let (codec, omits_empty) = match &window.unpack {
            Some(unpack) => self.codec(unpack, size.as_ref(), site, wanted)?,
            None => (None, false),
        };
        let inside = if codec.is_some() { Area::new(self.draft.new_fragment(), 0, 0) } else { start };
        let mut inner = None;
        let (value, area) = self.enclose(inside, |this, stream| {
            let value = this.write(held.unwrap_or(window.inner), &Site { stream, ..*site }, wanted)?;
            inner = this.journal.last;
            Ok(value)
        })?;
        // Packed bytes have a stand-in until the draft is rendered. Hidden ones get their content later.
        let is_filled_later = codec.is_some() && matches!(wanted, Wanted::Hidden(_));
        // With no size to say that it is empty, even an empty stream is written.
        let marks_end = matches!(window.extent, Extent::Stream) && codec.as_ref().is_some_and(|it| !it.keeps_length());
        let used = self.skip(site, area.len().max((is_filled_later || marks_end).into()))?;
        if let Some(pipeline) = codec.filter(|_| !used.is_empty()) {
            let packing = Packing { omits_empty, ..Packing::new(area.buffer, pipeline) };
            self.draft.splice(used, used, vec![Part::Packed(packing)])?;
        } else if let Some(size) = size.and_then(|size| self.kept_size(&size, window, site, used.len())) {
            let rest = size.saturating_sub(used.len());
            match window.trim == Trim::default() {
                true => self.pad_to(site, used.end.saturating_add(rest))?,
                false => {
                    let rest = self.skip(site, rest)?;
                    self.lay(rest, &filler(window, rest.len(), 0).collect::<Vec<_>>())?;
                }
            }
        }
        self.terminate(window, site)?;
        let place = placed(Val::Null, id, site, start.part(start.start, self.cursor(site).start));
        let outer =
            Reading { shape: id, site: *site, node: place, buffer: place.buffer, start: place.start, end: place.end };
        // What follows the value in the window is not slack: its pointers' targets lie there.
        let inner = inner.map(|inner| Reading { buffer: used.buffer, start: used.start, end: used.end, ..inner });
        self.journal.facts.push(Fact { outer, inner, opened: true });
        Ok(self.run(|machine| {
            let link = machine.promise(id, place, site);
            machine.fulfil(&link, value);
            link
        }))
    }

    /// The codec, and whether the schema has none for an empty window. The window's size may take part in the
    /// choice, and is not known before the content is packed.
    fn codec(
        &mut self,
        unpack: &Unpack,
        size: Option<&Term>,
        site: &Site,
        wanted: Wanted,
    ) -> Result<(Option<Pipeline>, bool)> {
        let unknown = Expr::This;
        let on = if let Unpack::Switch(switch) = unpack { &switch.on } else { &unknown };
        let chosen = self.decide(on, site, wanted, |machine| machine.pipeline(unpack, site))?;
        let packing = |pipeline: Pipeline| (!pipeline.is_empty()).then_some(pipeline);
        let (Some(Term::Variable(size)), Wanted::Hidden(_)) = (size, wanted) else {
            return Ok((packing(chosen), false));
        };
        let [empty, other] = [0, 1].map(|length| {
            let value =
                |variable: &Variable| if variable.key() == size.key() { length } else { self.draft.load(variable) };
            self.run(|machine| codec_given(machine, unpack, site, value))
        });
        Ok((packing(other.unwrap_or(chosen)), empty.is_some_and(|empty| empty.is_empty())))
    }

    fn size_of(&self, window: &Window, site: &Site) -> Option<Term> {
        let Extent::Size(size) = &window.extent else { return None };
        self.term(size, site).filter(|size| !size.has_positions())
    }

    /// The size that a window keeps though its content has another length; none where the size follows.
    fn kept_size(&mut self, size: &Term, window: &Window, site: &Site, length: u64) -> Option<u64> {
        let (given, unknowns) = (u64::try_from(size.first_value()?).ok()?, size.unknowns());
        let is_shared =
            unknowns.iter().all(|variable| variable.site.frame != site.frame) || site.array != ArrayId::NONE;
        let just_ends = window.trim.terminator.as_ref().is_some_and(|end| length + end.bytes.len() as u64 == given);
        let may_pad = given > length && (can_pad(window) || content_of(self.program, window).is_none());
        self.had_choice |= may_pad && !unknowns.is_empty();
        let is_kept = may_pad && (self.attempt.keeps_sizes || (can_pad(window) && (is_shared || just_ends)));
        (matches!(size, Term::Constant(_)) || (unknowns.is_empty() && may_pad) || is_kept).then_some(given)
    }

    fn terminate(&mut self, window: &Window, site: &Site) -> Result<()> {
        match &window.extent {
            Extent::Until(end) if end.consume && !end.include => self.put(site, &end.bytes).map(drop),
            _ => Ok(()),
        }
    }

    /// Text in an encoding, or with none, bytes.
    pub(super) fn content(
        &mut self,
        id: ShapeId,
        window: Option<&Window>,
        encoding: Option<Encoding>,
        site: &Site,
        wanted: Wanted<'a>,
    ) -> Result<Node> {
        let size = window.and_then(|window| self.size_of(window, site));
        let (content, area) = match wanted {
            Wanted::Given(tree) => {
                let content = tree::content(tree, encoding).map_err(|refusal| self.refuse(site, wanted, refusal))?;
                let kept = window.zip(size).and_then(|(window, size)| {
                    Some((window, self.kept_size(&size, window, site, content.len() as u64)?))
                });
                let bytes = match kept {
                    Some((window, size)) => {
                        self.draft.extend(self.cursor(site).buffer, size)?;
                        fit(
                            content.clone(),
                            window,
                            size,
                            &self.program[id].label,
                            self.run(|machine| own_fill(machine, site)).unwrap_or(0),
                        )
                    }
                    None => Ok(content.clone()),
                };
                let bytes = bytes.map_err(|refusal| self.refuse(site, wanted, refusal))?;
                (content, self.put(site, &bytes)?)
            }
            Wanted::Missing(_) => return Err(self.lack(site, wanted)),
            Wanted::Hidden(_) | Wanted::Blank(_) => {
                let size = size.and_then(|size| u64::try_from(size.first_value()?).ok());
                let has_end = window.is_some_and(|window| !matches!(window.extent, Extent::Size(_) | Extent::Rest));
                if matches!(wanted, Wanted::Hidden(_)) && encoding.is_none() && !has_end && size.unwrap_or(0) == 0 {
                    let pool = self.open_pool(site, self.lack(site, wanted))?;
                    return Ok(self.owned(id, site, pool, &[], None));
                }
                let area = self.skip(site, size.unwrap_or(0))?;
                if let Wanted::Hidden(_) = wanted {
                    self.unsaid_bytes.insert(area, self.lack(site, wanted));
                }
                (Vec::new(), area)
            }
        };
        window.map_or(Ok(()), |window| self.terminate(window, site))?;
        Ok(self.owned(id, site, area.part(area.start, self.cursor(site).start), &content, encoding))
    }

    /// A node for text or bytes that the interpreter's memory does not hold.
    pub(in crate::edit) fn owned(
        &self,
        id: ShapeId,
        site: &Site,
        area: Area,
        content: &[u8],
        encoding: Option<Encoding>,
    ) -> Node {
        let datum = match encoding {
            Some(encoding) => Datum::Text(encoding.decode(content).unwrap_or_default().into()),
            None => Datum::Bytes(content.into()),
        };
        placed(Val::Owned(self.run(|machine| machine.own(datum))), id, site, area)
    }
}
