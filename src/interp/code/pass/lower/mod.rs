//! Lowering an item by partial evaluation.

mod arrays;
mod exprs;
mod joins;
mod outers;
mod records;
mod shapes;
mod value;

use rustc_hash::{FxHashMap, FxHashSet};

use self::joins::{JoinSite, Joined};
use self::outers::Outers;
use self::records::{Record, Routine};
use self::value::{List, Stream, Value};
use super::assembler::{Assembler, NONE};
use super::finish::finish;
use super::op::{Op, Unary};
use super::{Pass, Purpose};
use crate::interp::code::{Code, Step};
use crate::ir::{self, Endian, Length, Program, ShapeId, StructId, Symbol, UnaryOp};

/// A pass is made of no more shapes and terms than this, and of none nested deeper.
const MOST_PARTS: u32 = 1 << 17;
pub(super) const DEEPEST: u32 = 64;
/// How often an item is lowered for what the round before found to be wanted.
const MOST_ROUNDS: usize = 5;

/// What becomes of a value that is read.
#[derive(Copy, Clone, PartialEq, Eq, Hash)]
enum Output {
    None,
    /// It is not shown, but must have no errors.
    Check,
    /// Under this name, or as [`Step::ITEM`].
    Show(u32),
    /// Its fields are shown among those of its parent.
    Inline,
}

/// What a [`Site`](crate::interp::Site) is to the general code.
#[derive(Copy, Clone)]
struct Place {
    this: Value,
    root: Value,
    index: Value,
    stream: Stream,
    endian: Endian,
    /// The cursor stands here. It does not for a field that is worked out when asked for.
    is_live: bool,
    /// A pointer or a lazy field leads here, so a struct may be met again inside itself.
    is_jumped: bool,
    /// A null would make the field absent.
    is_optional: bool,
}

/// What is needed of code that has been lowered by the time that the need shows.
#[derive(Clone, Default)]
struct Wants {
    members: FxHashMap<JoinSite, Vec<Symbol>>,
    /// The arrays whose items are picked by index.
    unrolled: FxHashSet<ShapeId>,
}

struct Lowering<'p> {
    code: &'p Code,
    program: &'p Program,
    purpose: Purpose,
    asm: Assembler,
    /// What earlier rounds have found, and the same with this one's finds, if it has any.
    wants: &'p Wants,
    more_wants: Option<Wants>,

    records: Vec<Record>,
    lists: Vec<List>,
    joined: Vec<Joined>,
    outers: Outers,
    routines: Vec<Routine>,
    /// The old contents of the slots that were filled, to undo at the end of a branch.
    filled: Vec<(usize, usize, Option<Value>)>,

    /// The values of `_` and of a function's params, the innermost last.
    locals: Vec<Value>,
    /// The structs that are being inlined.
    open: Vec<StructId>,
    is_in_routine: bool,
    /// The general code might not evaluate what is being lowered.
    is_speculative: bool,
    parts: u32,
    depth: u32,

    has_pointers: bool,
    structs: FxHashSet<(StructId, bool)>,
}

impl Pass {
    /// None where it would give up on every item.
    pub(in crate::interp::code) fn of(
        code: &Code,
        program: &Program,
        array: &ir::Array,
        endian: Endian,
        purpose: Purpose,
    ) -> Option<Pass> {
        let mut wants = Wants::default();
        for round in 1.. {
            let mut lowering = Lowering::new(code, program, purpose, &wants);
            let can_end = lowering.item(array, endian);
            match lowering.more_wants.take() {
                Some(more) if round < MOST_ROUNDS && lowering.parts < MOST_PARTS => wants = more,
                _ => return can_end.then(|| lowering.into_pass())?,
            }
        }
        None
    }
}

impl<'p> Lowering<'p> {
    fn new(code: &'p Code, program: &'p Program, purpose: Purpose, wants: &'p Wants) -> Self {
        Lowering {
            code,
            program,
            purpose,
            asm: Assembler::default(),
            wants,
            more_wants: None,
            records: Vec::new(),
            lists: Vec::new(),
            joined: Vec::new(),
            outers: Outers::default(),
            routines: Vec::new(),
            filled: Vec::new(),
            locals: Vec::new(),
            open: Vec::new(),
            is_in_routine: false,
            is_speculative: false,
            parts: 0,
            depth: 0,
            has_pointers: false,
            structs: FxHashSet::default(),
        }
    }

    /// Lowers the item and the routines that it calls, and says whether its end can be reached.
    fn item(&mut self, array: &ir::Array, endian: Endian) -> bool {
        let place = Place {
            this: Outers::HOLDER,
            root: Outers::ROOT,
            index: Value::Int(self.asm.result(Op::Index, NONE, NONE)),
            stream: Stream { start: Some(value::Start::OfArray), end: self.asm.result(Op::End, NONE, NONE) },
            endian,
            is_live: true,
            is_jumped: false,
            is_optional: false,
        };
        let output = if self.purpose == Purpose::Show { Output::Show(Step::ITEM) } else { Output::None };
        let item = self.shape(array.item, place, output);
        // The item that ends the array is left to the general code.
        if let (Length::Until(condition), Purpose::Skim) = (&array.length, self.purpose) {
            let is_last = self.until(condition, item, place);
            let goes_on = self.unary(Unary::Operator(UnaryOp::Not), is_last);
            let kept = self.keep(goes_on, goes_on);
            self.require(kept);
        }
        let can_end = self.asm.is_reachable();
        self.asm.plain(Op::Done);
        self.lower_routines();
        can_end
    }

    fn into_pass(self) -> Option<Pass> {
        let (code, frame) = finish(self.asm)?;
        Some(Pass {
            is_uniform: code.iter().all(|instruction| instruction.op.is_invariant()),
            code,
            frame,
            outers: self.outers.loaded.into(),
            has_pointers: self.has_pointers,
            structs: self.structs.into_iter().collect(),
        })
    }

    /// Lowers one more part, unless it cannot be reached or there are too many.
    fn part(&mut self, lower: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        (self.asm.is_reachable() && self.parts < MOST_PARTS && self.depth < DEEPEST).then_some(())?;
        (self.parts, self.depth) = (self.parts + 1, self.depth + 1);
        let value = crate::stack::with_stack(self.depth.into(), || lower(self));
        self.depth -= 1;
        value
    }

    fn give_up(&mut self) -> Value {
        self.asm.plain(Op::GiveUp);
        Value::UNKNOWN
    }

    fn more_wants(&mut self) -> &mut Wants {
        self.more_wants.get_or_insert_with(|| self.wants.clone())
    }
}
