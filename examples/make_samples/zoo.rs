//! A table with a pool of names, in a format that no schema describes, for the tutorial.

use crate::Sample;
use crate::writer::{Order, Writer};

const ANIMALS: usize = 40;
const KINDS: [&str; 5] = ["otter", "heron", "badger", "lynx", "tortoise"];

pub fn samples() -> Vec<Sample> {
    let (mut file, mut names) = (Writer::new(Order::Little), Writer::new(Order::Little));
    file.bytes("ZOO1").u32(2).size(ANIMALS).u32(16);
    for number in 0..ANIMALS {
        let scattered = |factor: usize| (number * number * factor + factor) % 1009;
        file.size(16 + 16 * ANIMALS + names.position()).size(scattered(7) % 3);
        file.floats(&[31, 57].map(|factor| scattered(factor) as f32 / 4.0 - 100.0));
        names.text(&format!("{} {number}", KINDS[scattered(3) % KINDS.len()]));
    }
    vec![("zoo.dat", file.bytes(names.finish()).finish())]
}
