//! Finishing the code: dead code elimination, peephole fusion, linear-scan register allocation and linking.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::assembler::{Assembler, NOWHERE};
use super::op::{Instruction, Op};

type Draft = Instruction<u32>;

/// The code, and how many registers a frame has; none where it needs too many.
pub(super) fn finish(assembler: Assembler) -> Option<(Box<[Instruction<u8>]>, usize)> {
    let Assembler { code, registers, labels, .. } = assembler;
    let mut uses = vec![0u32; registers as usize + 1];
    for instruction in &code {
        uses[instruction.a as usize] += 1;
        uses[instruction.b as usize] += 1;
    }
    let code = without_dead_code(code, &mut uses);
    let code = linked(fused(code, &uses), labels.len());
    let physical = allocate(&code, uses.len())?;
    let place = |register: u32| physical[register as usize];
    let renamed = |Draft { op, dst, a, b, target }| Instruction {
        op: specialised(op),
        dst: place(dst),
        a: place(a),
        b: place(b),
        target,
    };
    Some((code.into_iter().map(renamed).collect(), usize::from(*physical.iter().max()?) + 1))
}

fn without_dead_code(code: Vec<Draft>, uses: &mut [u32]) -> Vec<Draft> {
    let mut kept = Vec::new();
    for mut instruction in code.into_iter().rev() {
        if uses[instruction.dst as usize] == 0 {
            if instruction.op.is_pure() {
                uses[instruction.a as usize] -= 1;
                uses[instruction.b as usize] -= 1;
                continue;
            }
            if let Op::Read(number) = &instruction.op
                && let Some(size) = number.whole_size()
            {
                instruction.op = Op::Skip(size);
            }
            instruction.dst = 0;
        }
        kept.push(instruction);
    }
    kept.reverse();
    kept
}

fn fused(code: Vec<Draft>, uses: &[u32]) -> Vec<Draft> {
    let mut done: Vec<Draft> = Vec::new();
    for mut next in code {
        if let Some(last) = done.pop() {
            // `next` alone uses the result of `last`.
            let feeds = last.dst != 0 && last.dst == next.a && uses[last.dst as usize] == 1;
            next = match (&last.op, &next.op) {
                (Op::Jump, Op::Label) if last.target == next.target => next,
                (&Op::Skip(a), &Op::Skip(b)) if last.dst == 0 && next.dst == 0 => {
                    Draft { op: Op::Skip(a.saturating_add(b)), ..next }
                }
                (&Op::With(op, with), Op::Unless) if feeds && op.is_comparison() => {
                    Draft { op: Op::UnlessIs(op, with), a: last.a, ..next }
                }
                (&Op::Read(number), &Op::Show(name)) if last.dst == next.a => {
                    Draft { op: Op::ShowRead(name, number), ..last }
                }
                _ => {
                    done.push(last);
                    next
                }
            };
        }
        done.push(next);
    }
    done
}

/// The same op in its quickest form.
fn specialised(op: Op) -> Op {
    let (Op::Read(number) | Op::ShowRead(_, number)) = &op else { return op };
    match (&op, number.as_whole()) {
        (Op::Read(_), Some((whole, false))) => Op::ReadUnsigned(whole),
        (&Op::ShowRead(name, _), Some((whole, false))) => Op::ShowUnsigned(name, whole),
        (&Op::ShowRead(name, _), Some((whole, true))) => Op::ShowSingle(name, whole),
        _ => op,
    }
}

/// Puts places in the stead of labels. A jump to a jump goes straight on.
fn linked(mut code: Vec<Draft>, labels: usize) -> Vec<Draft> {
    let (mut places, mut count) = (vec![NOWHERE; labels], 0);
    code.retain(|instruction| {
        let is_label = matches!(instruction.op, Op::Label);
        if is_label {
            places[instruction.target as usize] = count;
        }
        count += u32::from(!is_label);
        !is_label
    });
    let jump_at = |place: u32| code.get(place as usize).filter(|there| matches!(there.op, Op::Jump));
    // `Jump` only goes forwards, so this ends.
    let followed = |&place: &u32| {
        let onward = |&place: &u32| Some(places[jump_at(place)?.target as usize]);
        std::iter::successors(Some(place), onward).last().unwrap_or(place)
    };
    let places = Vec::from_iter(places.iter().map(followed));
    for instruction in &mut code {
        if let Op::Switch(cases) = &mut instruction.op {
            **cases = cases.map(|label| places[label as usize]);
        }
        instruction.target = places.get(instruction.target as usize).copied().unwrap_or(NOWHERE);
    }
    code
}

/// The physical register for each virtual one. One that is live at the start of a loop is live to its end.
fn allocate(code: &[Draft], registers: usize) -> Option<Vec<u8>> {
    let mut ranges = vec![(usize::MAX, 0); registers];
    for (place, instruction) in code.iter().enumerate() {
        for register in [instruction.dst, instruction.a, instruction.b] {
            let (first, last) = &mut ranges[register as usize];
            (*first, *last) = (place.min(*first), place);
        }
        let start = instruction.target as usize;
        if start <= place && !matches!(instruction.op, Op::Call) {
            for register in code[start..place].iter().flat_map(|inside| [inside.dst, inside.a, inside.b]) {
                let (first, last) = &mut ranges[register as usize];
                *last = if *first < start { place } else { *last };
            }
        }
    }
    let mut order = Vec::from_iter((1..registers).filter(|&register| ranges[register].0 != usize::MAX));
    order.sort_by_key(|&register| ranges[register].0);
    let (mut physical, mut live, mut count) = (vec![0; registers], BinaryHeap::new(), 0u8);
    for register in order {
        let (first, last) = ranges[register];
        physical[register] = match live.peek() {
            Some(&Reverse((end, free))) if end < first => live.pop().map(|_| free)?,
            _ => count.checked_add(1).inspect(|&more| count = more)?,
        };
        live.push(Reverse((last, physical[register])));
    }
    Some(physical)
}
