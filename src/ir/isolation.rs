//! Escape analysis for an array's items: whether each is decided by its own bytes and by a few values outside it.
//!
//! A packet whose type depends on `_root.header.network` is isolated, with that one input. Where the input has the
//! same value, a packet with the same bytes is the same packet, wherever it lies. An edit need not read it again.

use rustc_hash::FxHashSet;

use super::dependencies::take_apart;
use super::{Expr, Holds, Method, Parent, Program, Root, ShapeId, ShapeKind, StructKind};

/// Structs that lie deeper in an item count as lying this deep, which only makes `_parent` seem to reach further.
const DEEPEST: u8 = 6;

#[derive(Default)]
pub(crate) struct Isolation {
    /// Paths from `_root`, or from the struct that holds the array. They are evaluated where the array is.
    pub(crate) inputs: Vec<Expr>,
    pub(crate) uses_index: bool,
}

/// Where in an item a shape is read.
#[derive(Copy, Clone, Default, PartialEq, Eq, Hash)]
struct Context {
    /// How many structs are around it, up to the array's holder. A typedef is no level for those inside it.
    level: u8,
    in_typedef: bool,
    /// The data is a window of the item's own, so offsets and pointers stay inside the item.
    in_window: bool,
    has_own_root: bool,
}

impl Isolation {
    /// None where an item may read other bytes, or depend on where it lies.
    pub(super) fn of(program: &Program, item: ShapeId) -> Option<Isolation> {
        let (mut found, mut seen) = (Isolation::default(), FxHashSet::default());
        let mut waiting = vec![(item, Context::default())];
        while let Some((id, context)) = waiting.pop() {
            if !seen.insert((id, context)) {
                continue;
            }
            let (mut exprs, mut shapes, mut inner) = (Vec::new(), Vec::new(), context);
            take_apart(&program[id].kind, &mut exprs, &mut shapes);
            match &program[id].kind {
                ShapeKind::Pointer(_) | ShapeKind::At { .. } if !context.in_window => return None,
                ShapeKind::Aligned { .. } | ShapeKind::Offset { .. } if context.level == 0 => return None,
                ShapeKind::Struct { parent: Parent::Given(_), .. } => return None,
                ShapeKind::Window(_) => inner.in_window = true,
                ShapeKind::Unit { id, .. } => {
                    shapes.extend(program[*id].layouts.iter().map(|layout| layout.root));
                    inner.has_own_root = true;
                }
                ShapeKind::Struct { id, root, .. } => {
                    let def = &program[*id];
                    inner.in_typedef = def.kind == StructKind::Alias;
                    inner.level = DEEPEST.min(context.level + u8::from(!inner.in_typedef));
                    inner.has_own_root |= *root != Root::Outer;
                    def.stride.iter().chain(&def.endian).try_for_each(|expr| found.add(expr, inner))?;
                    shapes.extend(def.fields.iter().map(|field| field.shape));
                }
                _ => {}
            }
            match program[id].holds.as_deref() {
                Some(Holds::Type(content)) => waiting.push((*content, Context { in_window: true, ..context })),
                Some(Holds::Switch(_)) => return None,
                Some(Holds::Auto | Holds::Nothing) | None => {}
            }
            exprs.into_iter().try_for_each(|expr| found.add(expr, context))?;
            waiting.extend(shapes.into_iter().map(|shape| (shape, inner)));
        }
        Some(found)
    }

    /// Takes note of an expression's inputs. None if it reaches outside the item in any other way.
    fn add(&mut self, expr: &Expr, context: Context) -> Option<()> {
        let mut covered: FxHashSet<*const Expr> = FxHashSet::default();
        let escapes = expr.any(&mut |expr| {
            if covered.contains(&std::ptr::from_ref(expr)) {
                return false;
            }
            let input = as_input(expr, context);
            let is_inner_struct = level_of(expr, context).is_some_and(|level| level > 0);
            if input.is_some() || is_inner_struct {
                expr.any(&mut |part| {
                    covered.insert(part);
                    false
                });
                self.inputs.extend(input);
                return false;
            }
            self.uses_index |= matches!(expr, Expr::ItemIndex);
            !stays_inside(expr, context)
        });
        (!escapes).then_some(())
    }
}

/// For `This` and its parents: how many levels below the array's holder that struct is.
fn level_of(expr: &Expr, context: Context) -> Option<u8> {
    match expr {
        Expr::This => Some(context.level + u8::from(context.in_typedef)),
        Expr::Method(Method::Parent, args) => level_of(args.first()?, context)?.checked_sub(1),
        _ => None,
    }
}

/// A path that starts outside the item, as it is written where the array is.
fn as_input(expr: &Expr, context: Context) -> Option<Expr> {
    match expr {
        Expr::Root if !context.has_own_root => Some(Expr::Root),
        Expr::Slot(_) if context.level == 0 && !context.in_typedef => Some(expr.clone()),
        Expr::Member { of, name, fallback } => {
            Some(Expr::Member { of: Box::new(as_input(of, context)?), name: name.clone(), fallback: *fallback })
        }
        _ => (level_of(expr, context) == Some(0)).then_some(Expr::This),
    }
}

/// Whether one operation, apart from its operands, sees only the item.
fn stays_inside(expr: &Expr, context: Context) -> bool {
    use Expr::*;
    let allows = |method: &super::Method, receiver: Option<&Expr>| match method {
        super::Method::Parent | super::Method::Root => false,
        super::Method::Io | super::Method::Offset | super::Method::End => {
            context.in_window && matches!(receiver, None | Some(This | Slot(_)))
        }
        _ => true,
    };
    match expr {
        Start | SlotOffset => context.in_window,
        Method(method, args) => allows(method, args.first()),
        Member { of, fallback, .. } => fallback.as_ref().is_none_or(|method| allows(method, Some(of))),
        Each(_) => context.level > 0,
        Const(_) | Slot(_) | Local(_) | ItemIndex | Root | FileName | Index(..) | Lookup { .. } | Match(..) => true,
        Hash(..) | Chain(..) | ToEnum(..) | Unary(..) | Binary(..) | Conditional(..) | Range(..) => true,
        List(_) | Format(_) => true,
        _ => false,
    }
}
