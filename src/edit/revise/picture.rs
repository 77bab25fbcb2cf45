//! Drafts a picture's new pixels, and at a new size the fields that describe it.

use super::{Claim, Reviser};
use crate::bytes::picture::{Picture, PictureFile};
use crate::edit::area::Area;
use crate::edit::pictures::{Digest, Image};
use crate::edit::refusal::{Refusal, Result};
use crate::edit::set::counterpart;
use crate::edit::solve::Term;
use crate::edit::variable::Variable;
use crate::interp::{Keep, Node, Val};
use crate::ir::PICTURE_PARAMS;
use crate::value::{Document, Value};

/// Where an expression cannot be undone, as `1 << n`, the numbers below this are tried.
const MOST_TRIED: i128 = 64;

/// What a picture must be in the result.
pub(super) struct Painted<'a> {
    image: Image<'a>,
    layout: u64,
    before: &'a [u8],
    after: Vec<u8>,
    is_resized: bool,
}

impl<'a> Reviser<'a> {
    /// With `is_stale`, the mip levels are made again even if the largest stays.
    pub(in crate::edit) fn paint(&mut self, image: Image<'a>, file: &PictureFile, is_stale: bool) -> Result<()> {
        self.note_fixed_data(image.value);
        let (width, height, old) = (file.width, file.height, image.with(|picture| Ok(Digest::of(picture)))?);
        let is_resized = old.size != (width, height);
        let with_sizes = |refusal: Refusal| {
            let (old_width, old_height) = old.size;
            refusal.with_help(format!("the file is {width}x{height}; at {old_width}x{old_height} it would fit"))
        };
        let (painting, layout) = if is_resized {
            if self.writer.document.memory.view(self.pixels_of(image)?.0.buffer).is_some() {
                let refusal = Refusal::new("its pixels lie in pieces, which cannot follow a new size");
                return Err(with_sizes(refusal));
            }
            let (pitch, levels) = self.resize(image, file).map_err(with_sizes)?;
            image.with(|picture| {
                let resized = Picture { width, height, pitch, levels, ..*picture };
                Ok((picture.painted_as(&resized, file)?, Digest::of(&resized).layout))
            })?
        } else {
            (image.with(|picture| picture.painted(file, is_stale))?, old.layout)
        };
        let path = image.value.path();
        let losses = painting.losses.iter().map(|loss| format!("{path}: {loss}"));
        if !is_resized && image.with(|picture| Ok(picture.data == painting.data))? {
            self.losses.extend(losses);
            return Ok(());
        }
        let (node, before) = self.pixels_of(image)?;
        let area = Area::new(node.buffer, node.start, node.start + before.len() as u64);
        let claim =
            Claim { bytes: painting.data.clone(), owner: area, old: node, site: image.value.child.site, splice: None };
        if self.claim((area, 0), claim, None)?.is_none() {
            self.replace(area, before, &painting.data)?;
            self.losses.extend(losses);
        }
        self.painted.push(Painted { image, layout, before, after: painting.data, is_resized });
        Ok(())
    }

    pub(in crate::edit) fn pictures_painted(&self) -> usize {
        self.painted.len()
    }

    /// The stored value that a picture's `data` is, and its bytes.
    fn pixels_of(&self, image: Image<'a>) -> Result<(Node, &'a [u8])> {
        let node = self.writer.run(|machine| {
            let node = machine.field(image.frame, slot("data") as u32, Keep::Yes);
            machine.follow(node, Keep::Yes)
        });
        let memory = &self.writer.document.memory;
        let stored = match node.val {
            Val::Bytes { .. } => memory.content(&node),
            _ if node.has_bytes() => memory.slice(node.buffer, node.start, node.end),
            _ => &[],
        };
        match image.with(|picture| Ok((picture.data.is_empty(), picture.data == stored)))? {
            (true, _) => Err(Refusal::new("its `data` is empty, and so has no place to grow at")
                .with_help("give that field some bytes, such as `00`")),
            (_, true) => Ok((node, stored)),
            _ => Err(Refusal::new("its `data` is computed, so there are no bytes to write the pixels to")),
        }
    }

    /// Has the fields follow a file's size, and gives the new pitch and number of levels.
    fn resize(&mut self, image: Image<'a>, file: &PictureFile) -> Result<(u32, u32)> {
        let (pitch, levels) = image.with(|picture| Ok((picture.pitch_for(file.width)?, picture.levels_for(file))))?;
        let site = self.writer.run(|machine| machine.frame_site(image.frame));
        let terms =
            ["width", "height", "pitch", "levels"].map(|key| (key, self.writer.term(&image.args[slot(key)], &site)));
        let mut settled: Vec<Variable> = Vec::new();
        let mut values = [file.width, file.height, pitch, levels];
        for (place, ((key, term), wanted)) in terms.into_iter().zip(&mut values).enumerate() {
            let is_side = place < 2;
            let Some(term) = term else { continue };
            let now = self.value_of(&term, None);
            let is_free = |variable: &Variable| settled.iter().all(|known| known.key() != variable.key());
            let mut variables = Vec::new();
            gather(&term, &mut variables);
            let follows = !is_side && (!variables.iter().all(is_free) || matches!(term, Term::Constant(_)));
            if follows {
                *wanted = now.and_then(|now| now.try_into().ok()).unwrap_or(*wanted);
            } else if now != Some((*wanted).into()) {
                match variables
                    .iter()
                    .filter(|variable| is_free(variable))
                    .find_map(|it| self.solution(&term, it, *wanted))
                {
                    Some((variable, number)) => self.writer.draft.store(variable, number)?,
                    None if is_side => return Err(Refusal::new(format!("no field can make its {key} {wanted}"))),
                    // It may follow in a way that a term does not show. The result tells.
                    None => {}
                }
            }
            settled.extend(variables);
        }
        Ok((values[2], values[3]))
    }

    /// A term's value in the draft, perhaps with another number in one variable.
    fn value_of(&self, term: &Term, tried: Option<(&Variable, i128)>) -> Option<i128> {
        term.value(&|leaf| match (leaf, tried) {
            (Term::Variable(variable), Some((other, number))) if variable.key() == other.key() => Some(number),
            (Term::Variable(variable), _) => Some(self.writer.draft.load(variable)),
            _ => leaf.first_value(),
        })
    }

    fn solution<'v>(&self, term: &Term, variable: &'v Variable, wanted: u32) -> Option<(&'v Variable, i128)> {
        let solved = term.solve(variable, wanted.into(), &|leaf| self.value_of(leaf, None));
        let gives_it = |&number: &i128| self.value_of(term, Some((variable, number))) == Some(wanted.into());
        let mut numbers = solved.into_iter().chain(0..MOST_TRIED).filter(|number| variable.range().contains(number));
        Some((variable, numbers.find(gives_it)?))
    }

    /// Checks that each picture reads back as it was painted. Another may have changed other pixels of its data.
    pub(in crate::edit) fn check_pictures(&self, result: &Document) -> Result<()> {
        self.painted.iter().try_for_each(|Painted { image, layout, before, after, is_resized }| {
            let is_right = |picture: &Picture| {
                let is_kept = |(at, (found, new)): (usize, (&u8, &u8))| {
                    found == new || (!is_resized && before.get(at) == Some(new))
                };
                Digest::of(picture).layout == *layout
                    && picture.data.len() == after.len()
                    && picture.data.iter().zip(after).enumerate().all(is_kept)
            };
            match counterpart(image.value, result).and_then(|value| value.picture(is_right)) {
                Some(true) => Ok(()),
                _ => Err(Refusal::new("it would not read back as it was painted")
                    .with_help("the schema's fields cannot follow; keep the picture's size")
                    .about(&image.value.path())),
            }
        })
    }

    /// Whether a value is a picture that was not painted, and has lost its size with one that was.
    pub(in crate::edit) fn spoils_picture(&self, old: Value, new: Option<Value>) -> bool {
        let size = |value: Value| value.picture(|picture| (picture.width, picture.height));
        let is_painted = || {
            old.picture(|picture| self.painted.iter().any(|painted| std::ptr::eq(painted.before, picture.data)))
                == Some(true)
        };
        self.painted.iter().any(|painted| painted.is_resized)
            && size(old).is_some_and(|was| new.and_then(size) != Some(was))
            && !is_painted()
    }
}

fn slot(key: &str) -> usize {
    PICTURE_PARAMS.iter().position(|&param| param == key).expect("a picture has this key")
}

fn gather(term: &Term, variables: &mut Vec<Variable>) {
    match term {
        Term::Variable(variable) => variables.push(**variable),
        Term::Binary(_, left, right) => [left, right].into_iter().for_each(|side| gather(side, variables)),
        _ => {}
    }
}
