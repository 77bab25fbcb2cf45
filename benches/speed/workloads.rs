//! Seeded files in four shapes. `schemas/` describes each.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub struct Workload {
    pub name: &'static str,
    /// Its main array, and one value near its end.
    pub array: &'static str,
    pub last: &'static str,
    pub generate: fn(&mut Generator, f64) -> io::Result<()>,
}

pub const WORKLOADS: [Workload; 4] = [
    Workload { name: "records", array: "records", last: "records.last.x", generate: records },
    Workload { name: "tlv", array: "chunks", last: "chunks.last.body.level", generate: tlv },
    Workload { name: "graph", array: "nodes", last: "nodes.last.leaves.last.x", generate: graph },
    Workload { name: "floats", array: "values", last: "values.last", generate: floats },
];

impl Workload {
    /// At scale 1, the file has 9 to 32 MB.
    pub fn write(&self, path: &Path, scale: f64) -> io::Result<()> {
        let mut generator = Generator { state: 1, out: BufWriter::new(File::create(path)?) };
        (self.generate)(&mut generator, scale)?;
        generator.out.flush()
    }
}

pub struct Generator {
    state: u64,
    pub out: BufWriter<File>,
}

impl Generator {
    pub fn bits(&mut self) -> u32 {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 32) as u32
    }

    pub fn up_to(&mut self, most: u32) -> u32 {
        1 + self.bits() % most
    }

    pub fn put(&mut self, number: u32) -> io::Result<()> {
        self.out.write_all(&number.to_le_bytes())
    }

    fn put_floats(&mut self, count: u32) -> io::Result<()> {
        (0..count).try_for_each(|_| {
            let number = self.bits() as i32 as f32 / 2e6;
            self.put(number.to_bits())
        })
    }

    fn chunk(&mut self, kind: u8, depth: u32) -> Vec<u8> {
        const WORDS: [&str; 6] = ["mesh ", "bone ", "light ", "crème ", "地図 ", "\"hi\" "];
        let body: Vec<u8> = match kind {
            1 => (0..self.up_to(12)).flat_map(|_| WORDS[self.bits() as usize % WORDS.len()].bytes()).collect(),
            2 => (0..self.up_to(24)).flat_map(|_| (self.bits() >> (self.bits() % 4 * 8)).to_le_bytes()).collect(),
            3 => (0..6).map(|_| self.bits() as u8).collect(),
            _ => (0..self.up_to(6)).flat_map(|_| self.any_chunk(depth + 1)).collect(),
        };
        [&[kind][..], &(body.len() as u16).to_le_bytes(), &body].concat()
    }

    fn any_chunk(&mut self, depth: u32) -> Vec<u8> {
        let roll = self.bits() % if depth < 3 { 10 } else { 9 };
        self.chunk(1 + roll as u8 / 3, depth)
    }
}

fn records(generator: &mut Generator, scale: f64) -> io::Result<()> {
    let count = (1e6 * scale) as u32;
    generator.put(count)?;
    for _ in 0..count {
        [generator.bits(), generator.bits()].into_iter().try_for_each(|two_numbers| generator.put(two_numbers))?;
        generator.put_floats(6)?;
    }
    Ok(())
}

fn tlv(generator: &mut Generator, scale: f64) -> io::Result<()> {
    let mut size = 0;
    while size < (32e6 * scale) as usize {
        let chunk = generator.any_chunk(0);
        generator.out.write_all(&chunk)?;
        size += chunk.len();
    }
    let last = generator.chunk(3, 0);
    generator.out.write_all(&last)
}

/// Nodes that each point to a few leaves, anywhere among them all.
fn graph(generator: &mut Generator, scale: f64) -> io::Result<()> {
    let (nodes, leaves) = ((2e5 * scale) as u32, (5e5 * scale) as u32);
    generator.put(nodes)?;
    for id in 0..nodes {
        let (first, count) = (generator.bits() % (leaves - 4), generator.up_to(4));
        [id, 4 + 12 * nodes + 32 * first, count].into_iter().try_for_each(|number| generator.put(number))?;
    }
    for _ in 0..leaves {
        generator.put_floats(4)?;
        let number = generator.bits() >> generator.up_to(28);
        write!(generator.out, "{:\0<16}", format!("leaf_{number}"))?;
    }
    Ok(())
}

fn floats(generator: &mut Generator, scale: f64) -> io::Result<()> {
    let count = (8e6 * scale) as u32;
    generator.put(count)?;
    generator.put_floats(count)
}
