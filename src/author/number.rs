//! The ways in which a number is stored, for reading one that no schema describes.

use std::fmt;

use half::f16;

use crate::bytes::{Endian, unsigned};
use crate::value::Kind;
use crate::value::text::push_scalar;

#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Class {
    Unsigned,
    Signed,
    Float,
}

/// It prints as its name in the language: `u32be`.
#[derive(Copy, Clone)]
pub(super) struct NumberType {
    pub(super) class: Class,
    pub(super) size: usize,
    pub(super) order: Endian,
}

impl NumberType {
    /// The bits of the number that `bytes` start with.
    #[inline]
    pub(super) fn bits(self, bytes: &[u8]) -> u64 {
        unsigned(&bytes[..self.size], self.order)
    }

    pub(super) fn bytes(self, bits: u64) -> Vec<u8> {
        match self.order {
            Endian::Big => bits.to_be_bytes()[8 - self.size..].to_vec(),
            Endian::Little => bits.to_le_bytes()[..self.size].to_vec(),
        }
    }

    #[inline]
    pub(super) fn integer(self, bits: u64) -> i128 {
        let spare = 64 - 8 * self.size;
        if self.class == Class::Signed { i128::from((bits << spare) as i64 >> spare) } else { bits.into() }
    }

    #[inline]
    pub(super) fn float(self, bits: u64) -> f64 {
        match (self.class, self.size) {
            (Class::Float, 2) => f16::from_bits(bits as u16).to_f64(),
            (Class::Float, 4) => f32::from_bits(bits as u32).into(),
            (Class::Float, _) => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// The bits of the nearest float of this size.
    pub(super) fn nearest(self, number: f64) -> u64 {
        match self.size {
            2 => f16::from_f64(number).to_bits().into(),
            4 => (number as f32).to_bits().into(),
            _ => number.to_bits(),
        }
    }

    pub(super) fn show(self, bytes: &[u8]) -> String {
        let (bits, mut text) = (self.bits(bytes), String::new());
        let kind = match (self.class, self.size) {
            (Class::Float, 8) => Kind::F64(self.float(bits)),
            (Class::Float, _) => Kind::F32(self.float(bits) as f32),
            _ => Kind::Int(self.integer(bits)),
        };
        push_scalar(&mut text, &kind);
        text
    }
}

impl fmt::Display for NumberType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = match self.class {
            Class::Unsigned => 'u',
            Class::Signed => 's',
            Class::Float => 'f',
        };
        let order = match self.order {
            _ if self.size == 1 => "",
            Endian::Big => "be",
            Endian::Little => "le",
        };
        write!(f, "{letter}{}{order}", 8 * self.size)
    }
}
