//! Pictures that an edit takes from files. They are painted in a pass of their own, on the file that the rest of the
//! edit has made, so each is stored as its other fields say by then.

use std::convert::Infallible;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use rustc_hash::FxHashMap;

use super::check::compare::beside;
use super::fixup::Sealed;
use super::guess::Attempt;
use super::refusal::{Refusal, Result};
use super::revise::Reviser;
use super::set::{complete, counterpart};
use super::shapes::layers;
use super::tree::{Tree, TreeId};
use crate::bytes::picture::{Picture, PictureError, PictureFile};
use crate::interp::{FrameId, Val};
use crate::ir::{Expr, ShapeKind, StructKind};
use crate::value::{Document, Options, Value, Walk};

/// An `image` field, also one whose bytes do not fit it.
#[derive(Copy, Clone)]
pub(super) struct Image<'d> {
    pub(super) value: Value<'d>,
    pub(super) frame: FrameId,
    /// The expression for each of its keys.
    pub(super) args: &'d [Expr],
}

impl<'d> Image<'d> {
    pub(super) fn of(value: Value<'d>) -> Option<Self> {
        let (node, site) = (value.child.node, value.child.site);
        value.document.run(|machine| {
            let program = machine.program;
            let kind = match node.val {
                Val::Struct(_) => &program.shape(node.shape)?.kind,
                Val::Fault(_) | Val::Null => layers(machine, &site).pop()?,
                _ => return None,
            };
            let ShapeKind::Struct { id, args, parent, root } = kind else { return None };
            let frame = match node.val {
                _ if program[*id].kind != StructKind::Picture => return None,
                Val::Struct(frame) => frame,
                _ => machine.new_frame(*id, args, parent, *root, &site),
            };
            Some(Image { value, frame, args })
        })
    }

    /// `work` must not use the document.
    pub(super) fn with<R>(&self, work: impl FnOnce(&Picture) -> Result<R, PictureError>) -> Result<R> {
        match self.value.document.try_run(|machine| machine.with_picture(self.frame, &self.value.child.site, work)) {
            Ok(Some(result)) => result.map_err(Refusal::from),
            Ok(None) => Err(Refusal::new("it has no bytes for its pixels")),
            Err(error) => Err(Refusal::new(error.message.clone())),
        }
    }

    fn digest(&self) -> Result<Digest> {
        self.with(|picture| Ok(Digest::of(picture)))
    }
}

impl From<PictureError> for Refusal {
    fn from(error: PictureError) -> Refusal {
        let refusal = Refusal::new(error.to_string());
        match error {
            PictureError::TooLarge { .. } => refusal.with_help("raise it with `Limits::pixels`"),
            _ => refusal,
        }
    }
}

/// Tells which parts of a picture have changed.
#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) struct Digest {
    pub(super) size: (u32, u32),
    /// All but the bytes of its pixels and its palette.
    pub(super) layout: u64,
    data: u64,
    palette: u64,
}

impl Digest {
    pub(super) fn of(picture: &Picture) -> Digest {
        let hasher = FixedState::default();
        Digest {
            size: (picture.width, picture.height),
            layout: hasher.hash_one(Picture { data: &[], palette: None, ..*picture }),
            data: hasher.hash_one(picture.data),
            palette: hasher.hash_one(picture.palette),
        }
    }
}

/// Whether a tree is a file for a picture. The first pass leaves those alone.
pub(super) fn is_painting(value: Value, tree: Tree) -> bool {
    tree.as_bytes().is_some() && Image::of(value).is_some()
}

/// The pictures in some values for which their trees have files.
pub(super) fn paintings<'d, 't>(pairs: impl IntoIterator<Item = (Value<'d>, Tree<'t>)>) -> Vec<(Image<'d>, Tree<'t>)> {
    fn visit<'d, 't>(walk: &mut Walk<'d>, value: Value<'d>, tree: Tree<'t>, found: &mut Vec<(Image<'d>, Tree<'t>)>) {
        if tree.as_bytes().is_some() {
            found.extend(Image::of(value).map(|image| (image, tree)));
        } else if tree.holds_files() {
            let Ok(_) = beside::<Infallible>(walk, value, tree, |walk, child, part| {
                part.into_iter().for_each(|part| visit(walk, child, part, found));
                Ok(())
            });
        }
    }
    let mut found = Vec::new();
    for (value, tree) in pairs.into_iter().filter(|(_, tree)| tree.holds_files()) {
        visit(&mut Walk::keeping(value), value, tree, &mut found);
    }
    found
}

/// For the files in a tree, the pictures of the original that they stand for.
pub(super) type Origins<'d> = FxHashMap<TreeId, Image<'d>>;

/// Paints the pictures of `sealed`, which the first pass has made of `pairs`. Assignments have no `origins`.
pub(super) fn paint(
    pairs: &[(Value, Tree)],
    origins: Option<&Origins>,
    options: &Options,
    mut sealed: Sealed,
) -> Result<Sealed> {
    let Some((first, _)) = pairs.iter().find(|(_, tree)| tree.holds_files()) else { return Ok(sealed) };
    let schema = first.document.schema;
    if !schema.program().structs.iter().any(|def| def.kind == StructKind::Picture) {
        return Ok(sealed);
    }
    let edited = &mut sealed.edited;
    let document = Document::new(schema, &edited.bytes, options)?;
    let jobs = paintings(pairs.iter().filter_map(|&(value, tree)| Some((counterpart(value, &document)?, tree))));
    let attempt = Attempt::default();
    let mut reviser = Reviser::new(&document, &attempt, options.offset);
    for (image, tree) in jobs {
        let (origin, painted_before) = (origins.map(|origins| origins.get(&tree.id())), reviser.pictures_painted());
        let mut paint = || {
            let file = PictureFile::read(tree.as_bytes().unwrap_or_default(), options.limits.pixels)?;
            match need(image, origin.flatten(), &file)? {
                Need::Nothing => Ok(()),
                need => reviser.paint(image, &file, need == Need::AllLevels),
            }
        };
        paint().map_err(|refusal| refusal.about(&image.value.path()).at(tree.span()))?;
        if matches!(origin, Some(None)) && reviser.pictures_painted() > painted_before {
            let path = image.value.path();
            edited.notes.push(format!("{path} is painted over the bytes that the tree gives for its pixels"));
        }
    }
    let losses = std::mem::take(&mut reviser.losses);
    let is_untouched = reviser.writer.draft.is_untouched();
    let painted =
        Some(reviser).filter(|_| !is_untouched).map(|reviser| complete(reviser, &[], options, &mut |_, _| {}));
    drop(document);
    if let Some(painted) = painted.transpose()? {
        edited.bytes = painted.edited.bytes;
        edited.warnings.extend(painted.edited.warnings);
        sealed.remarks = painted.remarks;
    }
    edited.warnings.extend(losses);
    Ok(sealed)
}

#[derive(Copy, Clone, PartialEq, Eq)]
enum Need {
    /// The file is as it was, and the picture has been edited through its bytes or its palette.
    Nothing,
    Changes,
    /// The picture is stored in another way than before.
    AllLevels,
}

/// A tree may show one picture twice: as a file, and by its fields. Whichever has been edited counts.
fn need(image: Image, origin: Option<&Image>, file: &PictureFile) -> Result<Need> {
    let Some((origin, was)) = origin.and_then(|origin| Some((origin, origin.digest().ok()?))) else {
        return Ok(Need::Changes);
    };
    let (now, shows) = (image.digest()?, |image: &Image| image.with(|picture| Ok(picture.shows(file))));
    if (now.data, now.palette) != (was.data, was.palette) && (shows(origin)? || shows(&image)?) {
        Ok(Need::Nothing)
    } else if now.data != was.data {
        Err(Refusal::new("both its file and the bytes of its pixels have changed, and they disagree")
            .with_help("undo one of the two, or leave the picture out of the tree"))
    } else if ![was.size, (file.width, file.height)].contains(&now.size) {
        let ((width, height), PictureFile { width: own_width, height: own_height, .. }) = (now.size, file);
        Err(Refusal::new(format!("its fields say {width}x{height}, but its file is {own_width}x{own_height}"))
            .with_help("leave the fields as they were; they follow the file"))
    } else {
        Ok(if now.layout == was.layout { Need::Changes } else { Need::AllLevels })
    }
}
