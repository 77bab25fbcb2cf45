//! Code lengths of bytes: with no structure assumed, and as the rows of a table.

/// The baseline's costs are kept in steps of this many bits.
const STEP: f32 = 1.0 / 8.0;
/// Taken off each byte's baseline cost. An adaptive code never quite reaches its source's entropy, and a table must not
/// be believed for that difference alone.
const MARGIN: f32 = 0.25;
/// How many values each class of bytes has: zero, control codes, printable letters and the rest.
const CLASS_SIZES: [f32; 4] = [1.0, 31.0, 95.0, 129.0];
/// The concentrations to choose from for a column: from one that repeats itself to noise.
const CONCENTRATIONS: [f32; 5] = [0.5, 4.0, 32.0, 256.0, 4096.0];

pub(super) fn class(byte: u8) -> usize {
    usize::from(byte > 0) + usize::from(byte >= 0x20) + usize::from(byte >= 0x7F)
}

/// The bits that a sequence takes in an adaptive code (a Dirichlet process), whose first guess is `prior`.
pub(super) fn adaptive(symbols: impl IntoIterator<Item = u8>, prior: impl Fn(u8) -> f32) -> f32 {
    const CONCENTRATION: f32 = 2.0;
    let (mut counts, mut total, mut bits) = ([0.0; 256], 0.0, 0.0);
    for symbol in symbols {
        let count = &mut counts[usize::from(symbol)];
        bits -= ((*count + CONCENTRATION * prior(symbol)) / (total + CONCENTRATION)).log2();
        (*count, total) = (*count + 1.0, total + 1.0);
    }
    bits
}

/// What each byte costs in a code that follows the local statistics, and knows of no records.
pub(super) struct Baseline(Vec<u8>);

impl Baseline {
    pub(super) fn of(bytes: &[u8]) -> Baseline {
        let mut classes = [[0.25_f32; 4]; 4];
        let (mut counts, mut totals, mut previous) = ([0.5_f32; 256], CLASS_SIZES.map(|size| size / 2.0), 0);
        let cost = |&byte: &u8| {
            let (own, count) = (class(byte), &mut counts[usize::from(byte)]);
            let after = &mut classes[previous];
            let chance = after[own] * *count / totals[own];
            (0..4).for_each(|other| after[other] += (if other == own { 0.994 } else { 0.002 } - after[other]) / 24.0);
            (*count, totals[own], previous) = (*count + 1.0, totals[own] + 1.0, own);
            if totals[own] > 16.0 * CLASS_SIZES[own] {
                let members = (0..=u8::MAX).zip(&mut counts).filter(|(byte, _)| class(*byte) == own);
                members.for_each(|(_, count)| *count = *count / 2.0 + 0.25);
                totals[own] = totals[own] / 2.0 + CLASS_SIZES[own] / 4.0;
            }
            (-chance.log2() / STEP).round() as u8
        };
        Baseline(bytes.iter().map(cost).collect())
    }

    pub(super) fn at(&self, offset: usize) -> f32 {
        f32::from(self.0[offset]) * STEP - MARGIN
    }

    pub(super) fn over(&self, start: usize, end: usize) -> f32 {
        self.0[start..end].iter().map(|&cost| u64::from(cost)).sum::<u64>() as f32 * STEP
            - (end - start) as f32 * MARGIN
    }
}

/// The distribution of one byte of a table's rows.
struct Column {
    counts: [u32; 256],
    classes: [u32; 4],
    total: u32,
    concentration: f32,
}

impl Column {
    /// Also gives the bits that its bytes take, each predicted from all the others (leave-one-out).
    fn fit(bytes: impl Iterator<Item = u8>) -> (Column, f32) {
        let mut column = Column { counts: [0; 256], classes: [0; 4], total: 0, concentration: 0.0 };
        let mut seen = Vec::new();
        for byte in bytes {
            if column.counts[usize::from(byte)] == 0 {
                seen.push(byte);
            }
            column.counts[usize::from(byte)] += 1;
            column.classes[class(byte)] += 1;
            column.total += 1;
        }
        let mut best = (f32::INFINITY, 0.0);
        for concentration in CONCENTRATIONS {
            column.concentration = concentration;
            let bits = seen.iter().map(|&byte| column.counts[usize::from(byte)] as f32 * column.cost(byte, 1)).sum();
            if bits >= best.0 {
                break;
            }
            best = (bits, concentration);
        }
        (Column { concentration: best.1, ..column }, best.0)
    }

    /// `left_out` is 1 for a byte that was counted.
    fn cost(&self, byte: u8, left_out: u32) -> f32 {
        let others = |count: u32| count.saturating_sub(left_out) as f32;
        let (own, total) = (class(byte), others(self.total));
        let prior = (others(self.classes[own]) + 0.25) / (total + 1.0) / CLASS_SIZES[own];
        -((others(self.counts[usize::from(byte)]) + self.concentration * prior) / (total + self.concentration)).log2()
    }
}

fn columns(rows: &[u8], stride: usize) -> impl Iterator<Item = (Column, f32)> {
    (0..stride).map(move |column| Column::fit(rows.iter().skip(column).step_by(stride).copied()))
}

/// The bits that are saved by coding `bytes[start..end]` column by column, as rows of `stride` bytes.
pub(super) fn saved_as_table(bytes: &[u8], baseline: &Baseline, start: usize, end: usize, stride: usize) -> f32 {
    let bits = |stride| columns(&bytes[start..end], stride).map(|(_, bits)| bits).sum::<f32>();
    // The baseline is slow to learn, so any even stretch, such as text, beats it without having columns.
    let saved = baseline.over(start, end).min(bits(1) - MARGIN * (end - start) as f32) - bits(stride);
    // Something has to tell what the rows are like, and one row is the least that can.
    if saved > 0.0 { saved * (1.0 - stride as f32 / (end - start) as f32).max(0.0) } else { saved }
}

/// What any byte would cost in the table that lies at `start..end`, if that went on in both directions.
pub(super) struct RowModel {
    start: usize,
    end: usize,
    /// For each column and byte, its cost outside the table and inside it.
    costs: Vec<[[f32; 2]; 256]>,
}

impl RowModel {
    pub(super) fn fit(bytes: &[u8], start: usize, end: usize, stride: usize) -> RowModel {
        let table = |column: Column| std::array::from_fn(|byte| [0, 1].map(|out| column.cost(byte as u8, out)));
        let mut costs = Vec::from_iter(columns(&bytes[start..end], stride).map(|(column, _)| table(column)));
        costs.rotate_right(start % stride);
        RowModel { start, end, costs }
    }

    pub(super) fn cost(&self, offset: usize, byte: u8) -> f32 {
        self.costs[offset % self.costs.len()][usize::from(byte)][usize::from((self.start..self.end).contains(&offset))]
    }
}
