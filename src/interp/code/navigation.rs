//! Terms that find something: a field, a member, an item, a parent, a stream.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::term::{Context, Picks, Term};
use super::word::Word;
use crate::interp::{ArrayId, FrameId, Keep, Machine, Node, Site, Val};
use crate::ir::{Expr, Method, StructId};

/// The slot of a name in the struct where it was last found: a monomorphic inline cache.
struct MemberCache {
    hash: u64,
    /// The struct's id in the high half, and the slot in the low.
    last: AtomicU64,
}

impl MemberCache {
    #[inline(always)]
    fn slot_in(&self, machine: &Machine, id: StructId) -> Option<u32> {
        let last = self.last.load(Relaxed);
        if (last >> 32) as u32 == id.0 { Some(last as u32) } else { self.look_up(machine, id) }
    }

    #[inline(never)]
    fn look_up(&self, machine: &Machine, id: StructId) -> Option<u32> {
        let slot = *machine.program[id].slots.get(&self.hash)?;
        self.last.store(u64::from(id.0) << 32 | u64::from(slot), Relaxed);
        Some(slot)
    }
}

impl Context<'_> {
    pub(super) fn navigation(self, expr: &Expr) -> Option<Term> {
        let picks = self.picks;
        Some(match expr {
            &Expr::Slot(field) if picks != Picks::None => {
                Term::call(move |machine, site, slots| machine.pick_in(site.frame, slots, field, picks))
            }
            &Expr::Slot(field) => Term::Slot(field),
            Expr::This => Term::call(|_, site, _| Word::of_frame(site.frame)),
            Expr::Root => Term::call(|machine, site, _| Word::of_frame(machine.arena[site.scope].root)),
            Expr::ItemIndex => Term::call(|machine, site, _| machine.index_at(site).map_or(Word::MISS, Word::unsigned)),
            Expr::Start => Term::call(|machine, site, _| {
                Word::of_number(machine.offset_from(machine.struct_start(site), site).number().unwrap_or(i128::MAX))
            }),
            Expr::Member { of, name, .. } => match &**of {
                Expr::Root => {
                    member(|machine, site, _| Word::of_frame(machine.arena[site.scope].root), name.hash, picks)
                }
                Expr::Local(0) if self.has_subject => member(|machine, _, _| machine.subject, name.hash, picks),
                of => {
                    let of = self.operand(of)?;
                    member(move |machine, site, slots| of.run(machine, site, slots), name.hash, picks)
                }
            },
            Expr::Method(Method::Parent, args) if matches!(**args, [Expr::This]) => Term::call(|machine, site, _| {
                machine.arena.frames.get(site.frame.0 as usize).map_or(Word::MISS, |frame| Word::of_frame(frame.parent))
            }),
            Expr::Index(of, index) => {
                let (of, index) = (self.operand(of)?, self.operand(index)?);
                Term::call(move |machine, site, slots| {
                    let Some(array) = of.run(machine, site, slots).array() else { return Word::MISS };
                    let index = index.run(machine, site, slots).size();
                    machine.item_word(array, index.filter(|&index| index < machine.arena[array].length), picks)
                })
            }
            Expr::Method(method, args) if args.len() == 1 => method_of(*method, self.operand(&args[0])?, picks)?,
            _ => return None,
        })
    }
}

fn member(of: impl Fn(&mut Machine, &Site, usize) -> Word + Send + Sync + 'static, hash: u64, picks: Picks) -> Term {
    let cache = MemberCache { hash, last: AtomicU64::new(u64::MAX) };
    Term::call(move |machine, site, slots| {
        let of = of(machine, site, slots);
        let Some(frame) = of.frame() else { return if of.is_null() { of } else { Word::MISS } };
        let record = &machine.arena[frame];
        match cache.slot_in(machine, record.id) {
            Some(field) if picks != Picks::None => machine.pick_in(frame, record.slots.0 as usize, field, picks),
            Some(field) => machine.word_in(frame, record.slots.0 as usize, field),
            None => Word::MISS,
        }
    })
}

fn method_of(method: Method, of: Term, picks: Picks) -> Option<Term> {
    fn term(of: Term, work: impl Fn(&mut Machine, &Site, Word) -> Option<Word> + Send + Sync + 'static) -> Term {
        Term::call(move |machine, site, slots| {
            let of = of.run(machine, site, slots);
            work(machine, site, of).unwrap_or(Word::MISS)
        })
    }
    Some(match method {
        Method::Parent => term(of, |machine, _, of| Some(Word::of_frame(machine.arena[of.frame()?].parent))),
        Method::Root => {
            term(of, |machine, _, of| Some(Word::of_frame(machine.arena[machine.arena[of.frame()?].site.scope].root)))
        }
        Method::Io => term(of, |machine, _, of| Some(Word::of_stream(machine.arena[of.frame()?].site.stream))),
        Method::Eof => term(of, |machine, _, of| Some(Word::bool(machine.arena[of.stream()?].is_at_end()))),
        Method::Position => term(of, |machine, _, of| {
            let stream = &machine.arena[of.stream()?];
            Some(Word::unsigned(stream.position.saturating_sub(stream.start)))
        }),
        Method::Size => term(of, |machine, site, of| {
            let of_stream = || of.stream().map(|id| machine.arena[id].end - machine.arena[id].start);
            of.array().map_or_else(of_stream, |array| machine.sound_length(array, site)).map(Word::unsigned)
        }),
        Method::First | Method::Last => term(of, move |machine, site, of| {
            let array = of.array()?;
            let last = machine.sound_length(array, site)?.checked_sub(1)?;
            Some(machine.item_word(array, Some(if method == Method::First { 0 } else { last }), picks))
        }),
        _ => return None,
    })
}

impl Machine<'_, '_> {
    /// Where the slots of a site's struct start; past all slots where it is in none.
    #[inline(always)]
    pub(in crate::interp) fn first_slot(&self, site: &Site) -> usize {
        self.arena.frames.get(site.frame.0 as usize).map_or(usize::MAX / 2, |frame| frame.slots.0 as usize)
    }

    #[inline(always)]
    pub(in crate::interp) fn word(&mut self, term: &Term, site: &Site) -> Word {
        term.run(self, site, self.first_slot(site))
    }

    /// The value of a term in which `_` is `subject`.
    #[inline(always)]
    pub(in crate::interp) fn word_about(&mut self, subject: Word, term: &Term, site: &Site) -> Word {
        if subject.is_miss() {
            return subject;
        }
        let outer = std::mem::replace(&mut self.subject, subject);
        let word = self.word(term, site);
        self.subject = outer;
        word
    }

    /// A field of the struct whose slots start at `slots`.
    #[inline(always)]
    pub(super) fn word_in(&mut self, frame: FrameId, slots: usize, field: u32) -> Word {
        let Some(node) = self.arena.slots.get(slots + field as usize) else { return Word::MISS };
        let word = Word::of(&node.val);
        if word.is_miss() { self.unread_word(frame, field) } else { word }
    }

    #[inline(never)]
    fn unread_word(&mut self, frame: FrameId, field: u32) -> Word {
        if frame == FrameId::NONE {
            return Word::MISS;
        }
        if self.compute(frame, field) {
            return Word::of(&self.arena[self.arena.slot(frame, field)].val);
        }
        self.read_word(frame, field)
    }

    #[inline(never)]
    fn read_word(&mut self, frame: FrameId, field: u32) -> Word {
        let slot = self.arena.slot(frame, field);
        let node = match self.arena[slot].val {
            Val::Unread | Val::Reading => self.read_field(frame, field, Keep::Yes),
            _ => self.arena[slot],
        };
        self.followed(node, Picks::None)
    }

    /// A field that has been read and is an integer or an enum's value; else a miss.
    #[inline(always)]
    pub(super) fn integer_in(&self, slots: usize, field: u32) -> Word {
        match self.arena.slots.get(slots + field as usize) {
            Some(Node { val: val @ (Val::Int { .. } | Val::Enum { .. }), .. }) => Word::of(val),
            _ => Word::MISS,
        }
    }

    #[inline(always)]
    fn pick_in(&mut self, frame: FrameId, slots: usize, field: u32, picks: Picks) -> Word {
        let Some(node) = self.arena.slots.get(slots + field as usize) else { return Word::MISS };
        match node.val {
            Val::Int { .. } if picks == Picks::Wide => Word::of(&node.val),
            Val::Int { .. } => {
                self.picked = *node;
                Word::PICKED
            }
            _ => self.pick_any(frame, field, picks),
        }
    }

    #[inline(never)]
    fn pick_any(&mut self, frame: FrameId, field: u32, picks: Picks) -> Word {
        let slot = self.arena.slot(frame, field);
        self.compute(frame, field);
        let word = Word::of(&self.arena[slot].val);
        if word.is_miss() {
            let node = self.field(frame, field, Keep::Yes);
            return self.followed(node, picks);
        }
        if picks == Picks::Wide && word.is_complete() {
            return word;
        }
        self.picked = self.arena[slot];
        Word::PICKED
    }

    #[inline(always)]
    fn item_word(&mut self, array: ArrayId, index: Option<u64>, picks: Picks) -> Word {
        let Some(index) = index else { return Word::MISS };
        let kept = self.arena[array].head.get(index as usize).filter(|_| picks == Picks::None);
        kept.map(|node| Word::of(&node.val))
            .filter(|word| !word.is_miss())
            .unwrap_or_else(|| self.any_item(array, index, picks))
    }

    #[inline(never)]
    fn any_item(&mut self, array: ArrayId, index: u64, picks: Picks) -> Word {
        let node = self.item(array, index, Keep::Yes);
        self.followed(node, picks)
    }

    #[inline(always)]
    fn followed(&mut self, node: Node, picks: Picks) -> Word {
        let Ok(node) = self.need(node) else { return Word::MISS };
        if picks != Picks::None {
            self.picked = node;
            return Word::PICKED;
        }
        Word::of(&node.val)
    }

    /// How many items an array has, unless an error has cut it short.
    #[inline(always)]
    fn sound_length(&self, array: ArrayId, site: &Site) -> Option<u64> {
        let record = &self.arena[array];
        let is_beside = site.array == ArrayId::NONE && site.frame == record.site.frame;
        record.fault.is_none().then(|| if is_beside { record.length } else { self.length_seen(array, site) })
    }
}
