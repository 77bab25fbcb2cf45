//! Random edits, several at once, judged by a plain model that writes and reads the bytes itself.

use schema_decode::Schema;
use serde_json::{Value as Json, json};

use super::random::Dice;
use super::{encode, set};

/// The tree never shows `secret`, which is padding. `tag` stands for the item's identity in the model alone.
#[derive(Clone, Debug)]
struct Item {
    tag: usize,
    id: u16,
    x: u8,
    hp: u8,
    secret: u16,
    name: String,
}

#[derive(Clone, Debug)]
struct Model {
    items: Vec<Item>,
    /// The tags of the items that the pointers lead to.
    chosen: [Option<usize>; 3],
    tags: usize,
}

fn schema(is_keyed: bool) -> Schema {
    let key = if is_keyed { ", key: id" } else { "" };
    let text = format!(
        "format: t\ntypes:
  Root: {{ fields: {{ count: u16, chosen: 'Item*[3]', items: {{ type: 'Item[count]'{key} }}, last: u8 }} }}
  Item: {{ fields: {{ id: u16, x: u8, hp: u8, _: 'pad[2]', name: 'char[u8]' }} }}"
    );
    Schema::parse(&text).unwrap()
}

impl Model {
    fn random(dice: &mut Dice, length: usize) -> Model {
        let mut model = Model { items: Vec::new(), chosen: [None; 3], tags: 0 };
        for _ in 0..length {
            let item = Item { secret: 1 + dice.below(0xFFFF) as u16, ..model.new_item(dice) };
            model.items.push(item);
        }
        (0..3).for_each(|slot| model.aim(dice, slot));
        model
    }

    fn new_item(&mut self, dice: &mut Dice) -> Item {
        self.tags += 1;
        let name = format!("{}{}", self.tags, dice.text(3));
        Item {
            tag: self.tags,
            id: self.tags as u16,
            x: dice.below(256) as u8,
            hp: dice.below(3) as u8,
            secret: 0,
            name,
        }
    }

    fn aim(&mut self, dice: &mut Dice, slot: usize) {
        self.chosen[slot] = self.items.get(dice.below(self.items.len() + 1)).map(|item| item.tag);
    }

    fn place(&self, tag: usize) -> usize {
        self.items.iter().position(|item| item.tag == tag).unwrap()
    }

    fn bytes(&self) -> Vec<u8> {
        let stored = |item: &Item| {
            let numbers = [item.id.to_le_bytes(), [item.x, item.hp], item.secret.to_le_bytes()].concat();
            [&numbers[..], &[item.name.len() as u8], item.name.as_bytes()].concat()
        };
        let offset =
            |tag| 14 + self.items[..self.place(tag)].iter().map(|item| 7 + item.name.len() as u32).sum::<u32>();
        let pointers = self.chosen.iter().flat_map(|tag| tag.map_or(0, offset).to_le_bytes());
        let count = (self.items.len() as u16).to_le_bytes();
        count.into_iter().chain(pointers).chain(self.items.iter().flat_map(stored)).chain([0xEE]).collect()
    }

    fn tree(&self) -> Json {
        let item = |item: &Item| json!({ "id": item.id, "x": item.x, "hp": item.hp, "name": item.name });
        let chosen = self.chosen.map(|tag| tag.map(|tag| json!({ "$ref": format!("items[{}]", self.place(tag)) })));
        json!({ "chosen": chosen, "items": Vec::from_iter(self.items.iter().map(item)), "last": 0xEE })
    }

    /// A new item comes only where none has gone, since one that takes another's place is that one, edited.
    fn edit(&mut self, dice: &mut Dice, may_remove: bool) {
        let length = self.items.len();
        let (one, other) = (dice.below(length.max(1)), dice.below(length.max(1)));
        match dice.below(9) {
            0 | 1 if !may_remove => {
                let item = self.new_item(dice);
                self.items.insert(dice.below(length + 1), item);
            }
            _ if length == 0 => {}
            0 | 1 => {
                let gone = Some(self.items.remove(one).tag);
                self.chosen = self.chosen.map(|tag| tag.filter(|_| tag != gone));
            }
            2 => {
                let item = self.items.remove(one);
                self.items.insert(other, item);
            }
            3 => self.items[one.min(other)..=one.max(other)].reverse(),
            4 => self.items[one].name = format!("{}{}", self.items[one].tag, dice.text(9)),
            5 => self.items[one].x = dice.below(256) as u8,
            6 => self.items.iter_mut().for_each(|item| item.hp = 50),
            7 => self.items.swap(one, other),
            _ => {
                let slot = dice.below(3);
                self.aim(dice, slot);
            }
        }
    }
}

/// Gives how many of the edits were refused.
fn edit_at_random(is_keyed: bool, length: usize, rounds: u64) -> u64 {
    let (schema, mut refused) = (schema(is_keyed), 0);
    for round in 0..rounds {
        let mut dice = Dice::seeded([12, length as u64, round, is_keyed.into()]);
        let old = Model::random(&mut dice, length);
        let (mut new, may_remove) = (old.clone(), dice.below(2) == 0);
        (0..1 + dice.below(6)).for_each(|_| new.edit(&mut dice, may_remove));
        let shown = || if length < 20 { format!("{old:#?} to {new:#?}") } else { String::new() };
        match encode(&schema, &new.tree(), Some(&old.bytes())) {
            Ok(bytes) => {
                assert!(bytes == new.bytes(), "round {round} of {length}: {}\n{bytes:?}\n{:?}", shown(), new.bytes())
            }
            Err(refusal) => {
                assert!(
                    !is_keyed && refusal.contains("cannot tell"),
                    "round {round} of {length}: {refusal} {}",
                    shown()
                );
                refused += 1;
            }
        }
    }
    refused
}

#[test]
fn items_with_a_key_keep_their_padding_and_their_pointers() {
    for (length, rounds) in [(0, 20), (1, 100), (2, 300), (7, 300), (5000, 2)] {
        edit_at_random(true, length, rounds);
    }
}

#[test]
fn items_without_a_key_do_too_or_are_refused() {
    for (length, rounds) in [(1, 100), (2, 300), (7, 300), (300, 10), (5000, 2)] {
        assert!(edit_at_random(false, length, rounds) * 20 <= rounds, "too many of {length} items are refused");
    }
}

#[test]
fn assignments_in_turn_resize_and_aim() {
    let schema = schema(false);
    for (length, rounds) in [(2, 100), (5000, 1)] {
        for round in 0..rounds {
            let mut dice = Dice::seeded([13, length as u64, round, 0]);
            let mut model = Model::random(&mut dice, length);
            let mut bytes = model.bytes();
            for _ in 0..4 {
                let (at, slot) = (dice.below(length), dice.below(3));
                let assignment = if dice.below(2) == 0 {
                    model.items[at].name = "n".repeat(dice.below(9));
                    format!("items[{at}].name={}", model.items[at].name)
                } else {
                    model.chosen[slot] = Some(model.items[at].tag);
                    format!("chosen[{slot}]=&items[{at}]")
                };
                bytes = set(&schema, &bytes, &assignment).unwrap();
                assert!(bytes == model.bytes(), "round {round} of {length}: {assignment}");
            }
        }
    }
}

#[test]
fn a_tree_with_references_is_written_afresh() {
    for round in 0..100 {
        let mut model = Model::random(&mut Dice::seeded([14, round, 0, 0]), round as usize % 9);
        model.items.iter_mut().for_each(|item| item.secret = 0);
        assert_eq!(encode(&schema(false), &model.tree(), None).unwrap(), model.bytes());
    }
}

/// Records of a hidden byte and a variable-length number, each behind a pointer of a table, in data with a size.
mod scattered {
    use super::*;

    const SCHEMA: &str = "format: t\npointer: 2\ntypes:
  Root: { fields: { size: u16, body: { type: Body, size: size } } }
  Body: { fields: { count: uleb128, rows: 'Row*[count]' } }
  Row: { fields: { id: u16, secret: { type: u8, hidden: true }, amount: uleb128, notes: 'u8[u8]' } }";

    type Row = (u16, u8, u32, Vec<u8>);

    fn leb(number: u32) -> Vec<u8> {
        if number < 128 { vec![number as u8] } else { [vec![number as u8 | 0x80], leb(number >> 7)].concat() }
    }

    fn take_leb(bytes: &[u8]) -> (u32, &[u8]) {
        let (high, rest) = if bytes[0] < 128 { (0, &bytes[1..]) } else { take_leb(&bytes[1..]) };
        (high << 7 | u32::from(bytes[0] & 0x7F), rest)
    }

    fn write(rows: &[Row]) -> Vec<u8> {
        let (mut table, mut heap) = (leb(rows.len() as u32), Vec::new());
        let start = table.len() + 2 * rows.len();
        for (id, secret, amount, notes) in rows {
            table.extend(((start + heap.len()) as u16).to_le_bytes());
            heap.extend([&id.to_le_bytes()[..], &[*secret], &leb(*amount), &[notes.len() as u8], notes].concat());
        }
        [&((start + heap.len()) as u16).to_le_bytes()[..], &table, &heap].concat()
    }

    fn read(file: &[u8]) -> Vec<Row> {
        let word = |bytes: &[u8]| u16::from_le_bytes([bytes[0], bytes[1]]);
        let body = &file[2..];
        assert_eq!(usize::from(word(file)), body.len());
        let (count, table) = take_leb(body);
        let row = |pointer: &[u8]| {
            let row = &body[word(pointer).into()..];
            let (amount, rest) = take_leb(&row[3..]);
            (word(row), row[2], amount, rest[1..][..rest[0].into()].to_vec())
        };
        table.chunks(2).take(count as usize).map(row).collect()
    }

    #[test]
    fn targets_keep_their_hidden_fields_as_numbers_and_tables_change_their_length() {
        let schema = Schema::parse(SCHEMA).unwrap();
        for (length, rounds) in [(2, 200), (129, 20), (5000, 1)] {
            for round in 0..rounds {
                let mut dice = Dice::seeded([15, length as u64, round, 0]);
                let mut rows =
                    Vec::from_iter((0..length).map(|id| (id, dice.below(256) as u8, 100, vec![7; dice.below(3)])));
                let old = write(&rows);
                for _ in 0..1 + dice.below(5) {
                    let (one, other) = (dice.below(rows.len()), dice.below(rows.len()));
                    match dice.below(4) {
                        0 if rows.len() > 1 => _ = rows.remove(one),
                        1 => rows.swap(one, other),
                        2 => rows[one].2 = 1 << dice.below(30),
                        _ => rows[one].3 = vec![9; dice.below(5)],
                    }
                }
                let tree =
                    rows.iter().map(|(id, _, amount, notes)| json!({ "id": id, "amount": amount, "notes": notes }));
                match encode(&schema, &json!({ "body": { "rows": Vec::from_iter(tree) } }), Some(&old)) {
                    Ok(bytes) => assert!(read(&bytes) == rows, "round {round} of {length}"),
                    Err(refusal) => assert!(length == 2 && refusal.contains("cannot tell"), "round {round}: {refusal}"),
                }
            }
        }
    }
}
