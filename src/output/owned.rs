//! Writes an owned tree as JSON or YAML, for people to edit.

use std::io::{self, Write};

use super::yaml::{Position, Yaml};
use super::{Out, buffered};
use crate::interp::with_stack;
use crate::value::text::escaped;
use crate::value::text::json::Json;
use crate::value::{Content, Kind, Tree};

/// So many numbers go on one line in YAML: as a list, and as a map with names such as `x`.
const MOST_IN_A_ROW: [usize; 2] = [16, 4];

pub(crate) fn json(tree: Tree) -> Vec<u8> {
    text_of(|out| write_json(&mut Json { out, compact: false, depth: 0 }, tree))
}

/// The tree must nest less than `DEEPEST_INDENT` levels.
pub(crate) fn yaml(tree: Tree) -> Vec<u8> {
    commented_yaml(tree, &|_, _| None)
}

/// Gives the comment for a map's scalar, by the map and the scalar's name.
pub(crate) type Comments<'c> = &'c dyn Fn(Tree, &str) -> Option<&'c str>;

/// A map that fits one line has no comments.
pub(crate) fn commented_yaml(tree: Tree, comments: Comments) -> Vec<u8> {
    text_of(|out| write_yaml(&mut Yaml::new(out), tree, Position::LineStart, comments))
}

fn text_of(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Vec<u8> {
    let mut text = Vec::new();
    let mut out = buffered(&mut text);
    write(&mut out).and_then(|()| out.write_all(b"\n")).and_then(|()| out.flush()).expect("memory takes any text");
    drop(out);
    text
}

fn write_json(json: &mut Json<&mut Out>, tree: Tree) -> io::Result<()> {
    match (tree.content(), tree.as_int()) {
        (Content::Group(_), _) => {}
        (Content::BigInt(_), Some(number)) => return write!(json.out, "{number}"),
        _ => return json.scalar(&tree.kind()),
    }
    json.open(tree.is_list())?;
    for (index, part) in tree.parts().enumerate() {
        json.separate(index == 0)?;
        part.name().map_or(Ok(()), |name| json.key(name))?;
        with_stack(json.depth as u64, || write_json(json, part))?;
    }
    json.close(tree.is_list(), tree.len() == 0)
}

fn write_yaml(yaml: &mut Yaml, tree: Tree, place: Position, comments: Comments) -> io::Result<()> {
    if tree.is_scalar() {
        return yaml.stay_on_line(place).and_then(|()| yaml.scalar(&tree.kind()));
    }
    if fits_one_line(tree) {
        yaml.stay_on_line(place)?;
        yaml.out.write_all(if tree.is_list() { b"[" } else { b"{" })?;
        for (index, part) in tree.parts().enumerate() {
            yaml.out.write_all(if index == 0 { b"" } else { b", " })?;
            let place = part.name().map_or(Ok(Position::LineStart), |name| write_key(yaml, name))?;
            write_yaml(yaml, part, place, comments)?;
        }
        return yaml.out.write_all(if tree.is_list() { b"]" } else { b"}" });
    }
    for (index, part) in tree.parts().enumerate() {
        yaml.start_entry(if index == 0 { place } else { Position::AfterKey })?;
        let place = match part.name() {
            Some(name) => write_key(yaml, name)?,
            None => yaml.out.write_all(b"- ").map(|()| Position::LineStart)?,
        };
        yaml.depth += 1;
        write_yaml(yaml, part, place, comments)?;
        if let Some(comment) = part.name().filter(|_| part.is_scalar()).and_then(|name| comments(tree, name)) {
            write!(yaml.out, " # {}", escaped(comment))?;
        }
        yaml.depth -= 1;
    }
    Ok(())
}

fn write_key(yaml: &mut Yaml, name: &str) -> io::Result<Position> {
    if is_marker(name) { write!(yaml.out, "{name}:") } else { yaml.key(name) }.map(|()| Position::AfterKey)
}

fn is_marker(name: &str) -> bool {
    ["$file", "$ref", "$error", crate::value::LABEL].contains(&name)
}

fn fits_one_line(tree: Tree) -> bool {
    let is_short = |part: Tree| {
        matches!(part.kind(), Kind::Int(_) | Kind::BigInt(_) | Kind::F32(_) | Kind::F64(_))
            && part.name().is_none_or(|name| name.len() == 1)
    };
    let is_link = |part: Tree| part.is_scalar() && part.name().is_some_and(is_marker);
    (tree.len() <= MOST_IN_A_ROW[usize::from(tree.is_map())] && tree.parts().all(is_short))
        || (tree.len() == 1 && tree.parts().all(is_link))
}
