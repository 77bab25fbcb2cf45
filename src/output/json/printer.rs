//! Emitted values as JSON, with their keys and the names of enums escaped once for all.

use std::io::Write;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::bytes::encoding::hex_digits;
use crate::ir::Enum;
use crate::value::text::buffer::{Buffer, Padded};
use crate::value::text::digits;
use crate::value::text::json::{self, Json, SHORT_TEXT, ascii_string, hex_string, short_string};
use crate::value::{Kind, Names, Number, Preview, Printer, Spot, Step};

#[derive(Clone)]
pub(in crate::output) struct JsonPrinter {
    /// Writing to a buffer cannot fail.
    json: Json<Buffer>,
    rendered: Arc<Rendered>,
    /// The depth of the items themselves.
    depth: usize,
    /// What goes before and after each item, where they are lines and not a list's.
    line: Option<Arc<[Vec<u8>; 2]>>,
    item_start: usize,
}

struct Rendered {
    /// `,"name":` for each field, padded and in full.
    keys: Vec<Padded>,
    long_keys: Vec<Vec<u8>>,
    /// For each enum, the text of each value whose name is short.
    enums: Vec<OnceLock<FxHashMap<i128, Padded>>>,
}

impl Rendered {
    fn of(names: &Names) -> Rendered {
        let key = |name: &String| [b",", json::quoted(name).as_bytes(), b":"].concat();
        let long_keys = Vec::from_iter(names.all.iter().map(key));
        let keys = long_keys.iter().map(|key| Padded::new(key)).collect();
        Rendered { keys, long_keys, enums: vec![OnceLock::new(); names.enums] }
    }
}

impl JsonPrinter {
    pub(super) fn for_list(preview: &Preview, compact: bool, depth: usize) -> Self {
        let (json, rendered) = (Json { out: Buffer::default(), compact, depth }, preview.names.rendered(Rendered::of));
        JsonPrinter { json, rendered, depth, line: None, item_start: 0 }
    }

    pub(in crate::output) fn for_lines(preview: &Preview, around: [Vec<u8>; 2]) -> Self {
        JsonPrinter { line: Some(Arc::new(around)), ..JsonPrinter::for_list(preview, true, 0) }
    }

    /// Writes what comes before a value, and then the value by `write`, which says how long it is.
    #[inline(always)]
    fn add(&mut self, step: Step, write: impl FnOnce(&mut [u8; 64]) -> usize) {
        let key = step.name().map(|name| &self.rendered.keys[name]);
        let is_short = self.json.compact && key.map_or(self.json.depth > 0, Padded::fits);
        if !is_short {
            Self::introduce(&mut self.json, &self.rendered, self.line.as_deref(), step);
        }
        self.json.out.add(
            #[inline(always)]
            |room| {
                let before = match key {
                    _ if !is_short => 0,
                    Some(key) => key.put(step.index == 0, room),
                    None => {
                        room[0] = b',';
                        usize::from(step.index > 0)
                    }
                };
                // A call through `Option::map_or` is not inlined.
                let Some(rest) = room[before % 64..].first_chunk_mut() else { return before };
                before + write(rest)
            },
        );
    }

    #[inline(never)]
    fn introduce(json: &mut Json<Buffer>, rendered: &Rendered, line: Option<&[Vec<u8>; 2]>, step: Step) {
        _ = match (step.name(), line) {
            (None, Some(line)) => json.out.write_all(&line[0]),
            _ => json.separate(step.index == 0),
        };
        match step.name() {
            Some(name) if rendered.keys[name].fits() => json.out.add(|room| rendered.keys[name].put(true, room)),
            Some(name) => _ = json.out.write_all(&rendered.long_keys[name][1..]),
            None => return,
        }
        if !json.compact {
            _ = json.out.write_all(b" ");
        }
    }
}

impl Printer for JsonPrinter {
    #[inline]
    fn begin_item(&mut self) {
        self.item_start = self.json.out.len();
    }

    #[inline(never)]
    fn scalar(&mut self, spot: Spot, kind: &Kind) {
        self.add(spot.step, |_| 0);
        _ = self.json.scalar(kind);
    }

    #[inline(always)]
    fn number(&mut self, spot: Spot, number: Number) {
        self.add(
            spot.step,
            #[inline(always)]
            |room| if let Some(room) = room.first_chunk_mut() { digits::put(room, number) } else { 0 },
        );
    }

    #[inline(always)]
    fn boolean(&mut self, spot: Spot, truth: bool) {
        self.add(spot.step, |room| {
            room[..8].copy_from_slice(if truth { b"true    " } else { b"false   " });
            5 - usize::from(truth)
        });
    }

    #[inline(never)]
    fn ascii(&mut self, spot: Spot, text: &[u8]) {
        self.add(spot.step, |_| 0);
        if text.len() > SHORT_TEXT {
            _ = ascii_string(&mut self.json.out, text);
            return;
        }
        self.json.out.add(|room| short_string(room, text));
    }

    #[inline(never)]
    fn bytes(&mut self, spot: Spot, bytes: &[u8]) {
        self.add(spot.step, |_| 0);
        if bytes.len() > SHORT_TEXT {
            _ = hex_string(&mut self.json.out, bytes);
            return;
        }
        self.json.out.add(|room| {
            room[1..].as_chunks_mut().0.iter_mut().zip(bytes).for_each(|(pair, &byte)| *pair = hex_digits(byte));
            (room[0], room[1 + 2 * bytes.len()]) = (b'"', b'"');
            2 + 2 * bytes.len()
        });
    }

    #[inline(always)]
    fn named(&mut self, spot: Spot, id: usize, names: &Enum, value: i128) {
        let texts = self.rendered.enums[id].get_or_init(|| {
            let text = |(_, value)| Some((value, Padded::new(json::quoted(names.name_of(value)?).as_bytes())));
            names.members().filter(|_| !names.flags).filter_map(text).filter(|(_, text)| text.fits()).collect()
        });
        match texts.get(&value).copied() {
            Some(text) => self.add(spot.step, |room| text.put(false, room)),
            None => self.scalar(spot, &Kind::named(names, value)),
        }
    }

    #[inline(always)]
    fn open(&mut self, spot: Spot, is_array: bool) {
        self.add(spot.step, |room| {
            room[0] = if is_array { b'[' } else { b'{' };
            1
        });
        self.json.depth += 1;
    }

    #[inline(always)]
    fn close(&mut self, is_array: bool, children: u64) {
        _ = self.json.close(is_array, children == 0);
    }

    #[inline]
    fn end_item(&mut self, is_whole: bool) -> bool {
        if !is_whole {
            self.json.out.truncate(self.item_start);
            self.json.depth = self.depth;
        } else if let Some(line) = &self.line {
            _ = self.json.out.write_all(&line[1]);
        }
        is_whole
    }

    fn text(&mut self) -> &mut Vec<u8> {
        self.json.out.text()
    }
}
