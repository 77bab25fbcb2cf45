//! Warns where the extension of `-o` promises something other than what is written.

use std::path::Path;

use clap::ValueEnum;

use crate::cli::console::Console;

/// Extensions that name a text format. Others, such as `txt`, may hold any text.
const TEXT: &[&str] = &["json", "jsonl", "yaml", "csv", "html", "tsv", "xml", "toml", "ksy", "svg"];
const PICTURES: &[&str] = &["png", "dds", "jpg", "jpeg", "gif", "bmp", "tga", "tif", "tiff", "webp", "ico", "ktx"];
const OTHER_BINARY: &[&str] = &[
    "bin", "raw", "zip", "gz", "xz", "zst", "bz2", "7z", "tar", "pdf", "xls", "xlsx", "ods", "docx", "wav", "ogg",
    "mp3", "mp4", "glb", "sqlite", "parquet", "npy", "cbor", "msgpack", "exe", "rom", "z64",
];

#[derive(Copy, Clone)]
pub(in crate::cli) enum Content<'a> {
    /// Text in the format of this name.
    Text(&'a str),
    /// A picture in the format of this name.
    Picture(&'a str),
    /// Bytes from or for a data file, which may be in any format.
    Bytes(&'a [u8]),
}

/// The extension in lower case, and in its usual spelling.
fn of(path: &Path) -> Option<String> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    Some(match extension.as_str() {
        "yml" => "yaml".into(),
        "htm" => "html".into(),
        "ndjson" => "jsonl".into(),
        _ => extension,
    })
}

/// The value of `--format` that the extension names.
pub(in crate::cli) fn format<F: ValueEnum>(path: Option<&Path>) -> Option<F> {
    F::from_str(&of(path?)?, true).ok()
}

/// The name of a value of `--format`.
pub(in crate::cli) fn name(format: &impl ValueEnum) -> String {
    format.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

pub(in crate::cli) fn is_table(path: &Path) -> bool {
    matches!(of(path).as_deref(), Some("csv" | "tsv" | "tab"))
}

pub(in crate::cli) fn is_workbook(path: &Path) -> bool {
    matches!(of(path).as_deref(), Some("xls" | "xlsx" | "ods" | "numbers"))
}

pub(in crate::cli) fn is_text(path: Option<&Path>) -> bool {
    path.and_then(of).is_some_and(|extension| TEXT.contains(&extension.as_str()))
}

pub(in crate::cli) fn check(path: Option<&Path>, content: Content, console: Console) {
    let Some((path, extension)) = path.and_then(|path| Some((path.display(), of(path)?))) else { return };
    let extension = extension.as_str();
    let (is_text, is_picture) = (TEXT.contains(&extension), PICTURES.contains(&extension));
    let is_binary = is_picture || OTHER_BINARY.contains(&extension);
    let text = |format: &str| if format == "text" { format.to_owned() } else { format!("text ({format})") };
    let (written, help) = match content {
        Content::Text(format) if is_binary => (text(format), Some("`decode extract` writes pictures and bytes")),
        Content::Text(format) if is_text && format != extension => (text(format), None),
        Content::Picture(format) if (is_text || is_picture) && format != extension => {
            (format!("a picture ({format})"), Some("pictures are written as png or dds"))
        }
        Content::Bytes(bytes) if is_text && bytes.contains(&0) && encoding_rs::Encoding::for_bom(bytes).is_none() => {
            ("binary data".to_owned(), None)
        }
        Content::Bytes(bytes) if magic(extension).is_some_and(|magic| !bytes.starts_with(magic)) => {
            ("raw bytes".to_owned(), None)
        }
        _ => return,
    };
    console.warn_with(format!("{path} gets {written}, not the {extension} that its name promises"), help);
}

fn magic(extension: &str) -> Option<&'static [u8]> {
    Some(match extension {
        "png" => b"\x89PNG",
        "dds" => b"DDS ",
        "jpg" | "jpeg" => b"\xFF\xD8",
        "gif" => b"GIF8",
        "bmp" => b"BM",
        _ => return None,
    })
}
