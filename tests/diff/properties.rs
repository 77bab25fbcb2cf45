//! Random trees and random edits, as files, snapshots, patches and merges.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{Folder, object, set_file};

const SCHEMA: &str = "
format: shelves
types:
  Root:
    fields: { shelves: 'Shelf[u8]' }
  Shelf:
    fields: { name: cstring, boxes: 'Box[u8]', marks: 'u8[u8]' }
  Box:
    fields: { size: u8, weight: f32 }
";

/// Values come from small ranges, so that equal items are common.
#[derive(Clone, Debug, PartialEq)]
struct Shelf {
    name: String,
    boxes: Vec<(u8, u8)>,
    marks: Vec<u8>,
}

const WEIGHTS: [f32; 4] = [0.0, -0.0, 0.1, f32::NAN];

fn shelf() -> impl Strategy<Value = Shelf> {
    ("[a\n]{0,1}", prop::collection::vec((0..3u8, 0..4u8), 0..7), prop::collection::vec(0..3u8, 0..7))
        .prop_map(|(name, boxes, marks)| Shelf { name, boxes, marks })
}

fn encode(shelves: &[Shelf]) -> Vec<u8> {
    let mut bytes = vec![shelves.len() as u8];
    for Shelf { name, boxes, marks } in shelves {
        bytes.extend(name.bytes().chain([0, boxes.len() as u8]));
        for &(size, weight) in boxes {
            bytes.extend([size].into_iter().chain(WEIGHTS[usize::from(weight)].to_le_bytes()));
        }
        bytes.extend([marks.len() as u8].iter().chain(marks));
    }
    bytes
}

/// The changes, which must be the same from the old file and from its snapshot.
fn changes(old: &[Shelf], new: &[Shelf]) -> Vec<serde_json::Value> {
    let folder = Folder::with(&[("s.yaml", SCHEMA.as_bytes()), ("old", &encode(old)), ("new", &encode(new))]);
    folder.expect(0, "snapshot -s s.yaml old");
    let changes = folder.changes("-s s.yaml old new");
    assert_eq!(changes, folder.changes("old.snap new"));
    changes.as_array().unwrap().clone()
}

/// Inserts, removes or moves an item, and gives the name of that.
fn rearrange<T>(items: &mut Vec<T>, how: u8, places: [Index; 2], fresh: T) -> &'static str {
    if how == 0 || items.is_empty() {
        items.insert(places[0].index(items.len() + 1), fresh);
        return "added";
    }
    let item = items.remove(places[0].index(items.len()));
    if how == 1 {
        return "removed";
    }
    items.insert(places[1].index(items.len() + 1), item);
    "moved"
}

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn a_diff_is_empty_only_for_equal_trees(
        pool in prop::collection::vec(shelf(), 3),
        picks in prop::array::uniform2(prop::collection::vec(0..3usize, 0..3)),
    ) {
        let [old, new] = picks.map(|picks| Vec::from_iter(picks.into_iter().map(|pick| pool[pick].clone())));
        prop_assert_eq!(changes(&old, &new).is_empty(), old == new);
    }

    #[test]
    fn one_edit_is_one_change(
        old in prop::collection::vec(shelf(), 1..6),
        (what, how, at, places, fresh) in (0..6u8, 0..3u8, any::<Index>(), any::<[Index; 2]>(), shelf()),
    ) {
        let (mut new, at) = (old.clone(), at.index(old.len()));
        let Shelf { name, boxes, marks } = &mut new[at];
        let (op, path) = match what {
            0 => (rearrange(boxes, how, places, (1, 1)), format!("shelves[{at}].boxes[")),
            1 => (rearrange(marks, how, places, 1), format!("shelves[{at}].marks[")),
            2 => (rearrange(&mut new, how, places, fresh), "shelves[".to_owned()),
            3 if !boxes.is_empty() => {
                let item = places[0].index(boxes.len());
                boxes[item].1 = (boxes[item].1 + 1 + how) % 4;
                ("changed", format!("shelves[{at}].boxes[{item}].weight"))
            }
            4 if !marks.is_empty() => {
                let item = places[0].index(marks.len());
                marks[item] += 1;
                ("changed", format!("shelves[{at}].marks[{item}]"))
            }
            _ => {
                name.push('b');
                ("changed", format!("shelves[{at}].name"))
            }
        };
        let changes = changes(&old, &new);
        prop_assert_eq!(changes.len(), usize::from(old != new), "{:?}", changes);
        for change in changes {
            prop_assert_eq!(&change["op"], &json!(op));
            prop_assert!(change["path"].as_str().unwrap().starts_with(&path), "{} is not in {}", change, path);
        }
    }
}

/// The shelves, then a byte that no shelf's edit touches.
fn stamped(shelves: &[Shelf], stamp: u8) -> Vec<u8> {
    [encode(shelves), vec![stamp]].concat()
}

fn with_stamps(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::with(files);
    folder.write("s.yaml", SCHEMA.replace("'Shelf[u8]'", "'Shelf[u8]', stamp: u8"));
    folder
}

/// What one of two people does to an object of a level.
#[derive(Clone, Copy, Debug)]
enum Edit {
    Set { field: usize },
    Remove,
    AddAfter,
}

/// For each object, its edit if it has one, and whose that is.
fn edits() -> impl Strategy<Value = Vec<Option<(usize, Edit)>>> {
    let edit = prop_oneof![(0..6usize).prop_map(|field| Edit::Set { field }), Just(Edit::Remove), Just(Edit::AddAfter)];
    prop::collection::vec(prop::option::weighted(0.6, (0..2usize, edit)), 1..8)
}

/// The level with the edits of these people. An object that nobody edits lies between any two others.
fn edited(edits: &[Option<(usize, Edit)>], people: &[usize]) -> Vec<u8> {
    let mut objects = vec![object(100)];
    for (number, edit) in edits.iter().enumerate() {
        let mut own = object(number);
        match edit.filter(|(person, _)| people.contains(person)).map(|(_, edit)| edit) {
            None => objects.push(own),
            Some(Edit::Set { field }) => {
                own[field] = -own[field];
                objects.push(own);
            }
            Some(Edit::Remove) => {}
            Some(Edit::AddAfter) => objects.extend([own, object(200 + number)]),
        }
        objects.push(object(101 + number));
    }
    set_file(&objects)
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn applying_a_diff_gives_the_new_values(
        pool in prop::collection::vec(shelf(), 5),
        picks in prop::array::uniform2(prop::collection::vec(0..5usize, 0..5)),
    ) {
        let [old, new] = picks.map(|picks| encode(&Vec::from_iter(picks.into_iter().map(|pick| pool[pick].clone()))));
        let folder = Folder::with(&[("s.yaml", SCHEMA.as_bytes()), ("old", &old), ("new", &new)]);
        folder.expect(i32::from(old != new), "diff -s s.yaml old new -o p.patch");
        for (line, wanted) in [("old", &new), ("new", &new), ("new --reverse", &old)] {
            folder.expect(0, &format!("apply -s s.yaml p.patch {line} -o out"));
            prop_assert_eq!(&folder.read("out"), wanted, "{}\n{}", line, folder.text("p.patch"));
        }
    }

    /// With the stamp changed too, no file can be taken whole.
    #[test]
    fn merging_with_an_unchanged_side_gives_the_other(
        pool in prop::collection::vec(shelf(), 5),
        picks in prop::array::uniform2(prop::collection::vec(0..5usize, 0..5)),
        stamp in prop::bool::weighted(0.8),
    ) {
        let [old, new] = picks.map(|picks| Vec::from_iter(picks.into_iter().map(|pick| pool[pick].clone())));
        let (base, same, other) = (stamped(&old, 0), stamped(&old, stamp.into()), stamped(&new, 0));
        let folder = with_stamps(&[("base", &base), ("same", &same), ("other", &other)]);
        for sides in ["same other", "other same"] {
            folder.expect(0, &format!("merge -s s.yaml base {sides} -o out"));
            prop_assert_eq!(folder.read("out"), stamped(&new, stamp.into()));
        }
    }

    #[test]
    fn edits_that_do_not_touch_commute(edits in edits()) {
        let [base, one, other, both] = [&[][..], &[0], &[1], &[0, 1]].map(|people| edited(&edits, people));
        let folder = Folder::with(&[("base", &base), ("one", &one), ("other", &other)]);
        for (first, second) in [("one", "other"), ("other", "one")] {
            folder.expect(0, &format!("merge -s sadx_set base {first} {second} -o out"));
            prop_assert_eq!(&folder.read("out"), &both);
            folder.expect(i32::from(folder.read(second) != base), &format!("diff -s sadx_set base {second} -o p.patch"));
            folder.expect(0, &format!("apply p.patch {first} -o out"));
            prop_assert_eq!(&folder.read("out"), &both, "{}", folder.text("p.patch"));
        }
    }
}
