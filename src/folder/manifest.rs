//! `decode.yaml`: a folder's version, and how its file is read.

use crc::{CRC_32_ISO_HDLC, Crc};

use crate::bytes::text_file;
use crate::error::source::{Diagnostic, SourceFile, Sources};
use crate::error::{Error, SchemaError};
use crate::interp::Opening;
use crate::output::owned;
use crate::value::{Content, Tree, TreeBuf};

const VERSION_KEY: &str = "decode-folder";
const VERSION: u64 = 1;
const HEADING: &str = "# Edit the tree and the files that it names. `decode pack` makes one file of them again.\n";
#[rustfmt::skip]
const KEYS: [&str; 16] = [
    VERSION_KEY, "schema", "layout", "tree", "name", "holds", "type", "offset", "base", "include", "library", "configs",
    "inputs", "enums", "as", "original",
];
const OPENINGS: [(&str, Opening); 3] = [("none", Opening::Closed), ("named", Opening::Named), ("all", Opening::Deep)];

/// Paths count from the folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Manifest {
    /// A bundled schema's name, or a path.
    pub(crate) schema: Option<String>,
    /// The layout to write.
    pub(crate) layout: Option<String>,
    pub(crate) tree: Option<String>,
    /// The file's name, which a schema may go by. Nothing is read or written under it.
    pub(crate) name: Option<String>,
    /// Which contents the tree shows in place of their bytes.
    pub(crate) opening: Option<Opening>,
    pub(crate) root_type: Option<String>,
    pub(crate) offset: Option<u64>,
    pub(crate) base: Option<u64>,
    pub(crate) include: Vec<String>,
    /// The schemas that are known by their names and their `detect`.
    pub(crate) library: Vec<String>,
    /// The files under `schema`, where that is a folder of Torch configs.
    pub(crate) configs: Vec<String>,
    /// Each is a name and a path.
    pub(crate) inputs: Vec<(String, String)>,
    pub(crate) enums: Vec<(String, String)>,
    /// Each is a path in the data, and a schema as in `schema`.
    pub(crate) overlays: Vec<(String, String)>,
    /// Without one, the tree is laid out afresh.
    pub(crate) original: Option<Original>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Original {
    pub(crate) layout: Option<String>,
    crc32: Option<u64>,
}

impl Original {
    pub(crate) fn of(bytes: &[u8], layout: Option<String>) -> Original {
        Original { layout, crc32: Some(crc32(bytes)) }
    }

    pub(super) fn is(&self, bytes: &[u8]) -> bool {
        self.crc32.is_none_or(|sum| sum == crc32(bytes))
    }
}

fn crc32(bytes: &[u8]) -> u64 {
    Crc::<u32, crc::Table<16>>::new(&CRC_32_ISO_HDLC).checksum(bytes).into()
}

impl Manifest {
    /// The original that the result is to be like. In another `layout` than its own, there is none.
    pub(crate) fn original_for(&self, layout: Option<&str>) -> Option<&Original> {
        let fits = |original: &&Original| layout.zip(original.layout.as_deref()).is_none_or(|(new, old)| new == old);
        self.original.as_ref().filter(fits)
    }

    pub(crate) fn text(&self) -> Vec<u8> {
        let tree = TreeBuf::build(|buf| {
            let text = |buf: &mut TreeBuf, text: Option<&str>| text.map(|text| buf.add_text(text));
            let hex = |buf: &mut TreeBuf, number: Option<u64>| number.map(|number| buf.add_hex(number.into()));
            let list = |buf: &mut TreeBuf, texts: &[String]| {
                let items = Vec::from_iter(texts.iter().map(|text| buf.add_text(text)));
                (!items.is_empty()).then(|| buf.add_list(items))
            };
            let pairs = |pairs: &[(String, String)]| Vec::from_iter(pairs.iter().map(|(a, b)| format!("{a}={b}")));
            let map = |buf: &mut TreeBuf, keys: &[&str], values: &[Option<Content>]| {
                buf.add_map(keys.iter().zip(values).filter_map(|(&key, &value)| Some((key, value?))))
            };
            let values: [_; KEYS.len()] = [
                Some(Content::Natural(VERSION)),
                text(buf, self.schema.as_deref()),
                text(buf, self.layout.as_deref()),
                text(buf, self.tree.as_deref()),
                text(buf, self.name.as_deref()),
                text(buf, OPENINGS.iter().find(|(_, opening)| Some(*opening) == self.opening).map(|(word, _)| *word)),
                text(buf, self.root_type.as_deref()),
                hex(buf, self.offset),
                hex(buf, self.base),
                list(buf, &self.include),
                list(buf, &self.library),
                list(buf, &self.configs),
                list(buf, &pairs(&self.inputs)),
                list(buf, &pairs(&self.enums)),
                list(buf, &pairs(&self.overlays)),
                self.original.as_ref().map(|original| {
                    let values = [text(buf, original.layout.as_deref()), hex(buf, original.crc32)];
                    map(buf, &["layout", "crc32"], &values)
                }),
            ];
            map(buf, &KEYS, &values)
        });
        [HEADING.as_bytes(), &owned::yaml(tree.root())].concat()
    }

    pub(super) fn parse(name: &str, bytes: &[u8]) -> Result<Manifest, Error> {
        let text = text_file::decode(bytes).map_err(|why| Error::usage(format!("{name} is not text: {why}"), None))?;
        TreeBuf::from_yaml(&text).and_then(|tree| Manifest::read(tree.root())).map_err(|mistake| {
            let mut sources = Sources::default();
            sources.add(SourceFile { name: name.into(), path: None, text: text.as_str().into() });
            Error::Schema(SchemaError { sources, diagnostics: vec![mistake] })
        })
    }

    fn read(root: Tree) -> Result<Manifest, Diagnostic> {
        let missing = || Diagnostic::new(root.span(), format!("it must start with `{VERSION_KEY}: {VERSION}`"));
        let version = root.get(VERSION_KEY).ok_or_else(missing)?;
        let found = number(version)?;
        if found != VERSION {
            let message = format!("its format is version {found}, and this program reads version {VERSION}");
            return Err(Diagnostic::new(version.span(), message));
        }
        check_keys(root, &KEYS)?;
        let original = |tree: Tree| {
            check_keys(tree, &["layout", "crc32"])?;
            Ok(Original { layout: field(tree, "layout", text)?, crc32: field(tree, "crc32", number)? })
        };
        let opening = |tree: Tree| {
            let found = OPENINGS.iter().find(|(word, _)| tree.as_text() == Some(word));
            found.map(|&(_, opening)| opening).ok_or_else(|| expected("`named`, `all` or `none`", tree))
        };
        let named = |tree: Tree| pair(tree, tree.as_text().and_then(|text| text.split_once('=')), "NAME=FILE");
        let overlay = |tree: Tree| pair(tree, tree.as_text().and_then(|text| text.rsplit_once('=')), "PATH=SCHEMA");
        Ok(Manifest {
            schema: field(root, "schema", text)?,
            layout: field(root, "layout", text)?,
            tree: field(root, "tree", text)?,
            name: field(root, "name", text)?,
            opening: field(root, "holds", opening)?,
            root_type: field(root, "type", text)?,
            offset: field(root, "offset", number)?,
            base: field(root, "base", number)?,
            include: list(root, "include", text)?,
            library: list(root, "library", text)?,
            configs: list(root, "configs", text)?,
            inputs: list(root, "inputs", named)?,
            enums: list(root, "enums", named)?,
            overlays: list(root, "as", overlay)?,
            original: field(root, "original", original)?,
        })
    }
}

type Read<T> = Result<T, Diagnostic>;

fn expected(what: &str, tree: Tree) -> Diagnostic {
    Diagnostic::new(tree.span(), format!("expected {what}, found {}", tree.describe()))
}

fn check_keys(map: Tree, keys: &[&str]) -> Read<()> {
    if !map.is_map() {
        return Err(expected("a map", map));
    }
    map.parts().try_for_each(|part| match part.name().unwrap_or_default() {
        key if keys.contains(&key) => Ok(()),
        key => Err(Diagnostic::new(part.key_span(), format!("unknown key `{key}`")).suggesting(key, keys.to_vec())),
    })
}

fn field<T>(map: Tree, key: &str, read: impl Fn(Tree) -> Read<T>) -> Read<Option<T>> {
    map.get(key).filter(|value| !value.is_null()).map(read).transpose()
}

fn list<T>(map: Tree, key: &str, read: impl Fn(Tree) -> Read<T>) -> Read<Vec<T>> {
    let items =
        |list: Tree| if list.is_list() { list.parts().map(&read).collect() } else { Err(expected("a list", list)) };
    Ok(field(map, key, items)?.unwrap_or_default())
}

fn text(tree: Tree) -> Read<String> {
    tree.spelling().map(String::from).ok_or_else(|| expected("text", tree))
}

fn number(tree: Tree) -> Read<u64> {
    tree.as_int().and_then(|number| number.try_into().ok()).ok_or_else(|| expected("a number", tree))
}

fn pair(tree: Tree, halves: Option<(&str, &str)>, form: &str) -> Read<(String, String)> {
    halves.map(|(first, second)| (first.into(), second.into())).ok_or_else(|| expected(form, tree))
}
