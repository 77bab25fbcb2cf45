//! Codecs that keep the length: ciphers, bit rotation and byte swaps. They add and remove no padding; `pkcs7` does.

use aes::cipher::consts::U16;
use aes::cipher::{
    Array, BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, KeyInit,
    StreamCipher,
};
use aes::{Aes128, Aes192, Aes256};

use super::stream::{Output, Stop};
use super::{Arguments, Packing, Param};

const ACCEPTED: &str = "the parameter accepts only lengths that the cipher takes";

#[derive(Copy, Clone, PartialEq, Eq)]
pub(super) enum Direction {
    Unpack,
    Pack,
}

pub(super) trait Cipher {
    const PARAMS: &[Param] = &[];
    /// It takes only whole blocks of this size.
    const BLOCK: usize = 1;

    fn apply(arguments: &Arguments, direction: Direction, bytes: &mut [u8]);
}

fn whole_blocks<C: Cipher>(bytes: &[u8]) -> Result<(), String> {
    match bytes.len() {
        length if length.is_multiple_of(C::BLOCK) => Ok(()),
        length => Err(format!("its size, {length}, is not a multiple of {}", C::BLOCK)),
    }
}

pub(super) fn unpack<C: Cipher>(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    whole_blocks::<C>(packed).map_err(Stop::Damaged)?;
    out.extend(packed)?;
    C::apply(arguments, Direction::Unpack, &mut out.bytes);
    Ok(packed.len())
}

pub(super) fn pack<C: Cipher>(arguments: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    whole_blocks::<C>(plain)?;
    let mut packed = plain.to_vec();
    C::apply(arguments, Direction::Pack, &mut packed);
    Ok(packed)
}

pub(super) struct Unchanged;

impl Cipher for Unchanged {
    fn apply(_: &Arguments, _: Direction, _: &mut [u8]) {}
}

pub(super) struct Xor;

impl Cipher for Xor {
    const PARAMS: &[Param] = &[Param::pattern("key", usize::MAX).required()];

    fn apply(arguments: &Arguments, _: Direction, bytes: &mut [u8]) {
        bytes.iter_mut().zip(arguments.bytes(&Self::PARAMS[0]).iter().cycle()).for_each(|(byte, key)| *byte ^= key);
    }
}

/// `LEFT` is the way that unpacking rotates each byte.
pub(super) struct Rotate<const LEFT: bool>;

impl<const LEFT: bool> Cipher for Rotate<LEFT> {
    const PARAMS: &[Param] = &[Param::pattern("count", 1).required()];

    fn apply(arguments: &Arguments, direction: Direction, bytes: &mut [u8]) {
        let count = arguments.bytes(&Self::PARAMS[0])[0];
        let left = if LEFT == (direction == Direction::Unpack) { count } else { count.wrapping_neg() };
        bytes.iter_mut().for_each(|byte| *byte = byte.rotate_left(left.into()));
    }
}

pub(super) struct Swap<const WORD: usize>;

impl<const WORD: usize> Cipher for Swap<WORD> {
    const BLOCK: usize = WORD;

    fn apply(_: &Arguments, _: Direction, bytes: &mut [u8]) {
        reverse_words::<WORD>(bytes);
    }
}

fn reverse_words<const WORD: usize>(bytes: &mut [u8]) {
    bytes.chunks_exact_mut(WORD).for_each(<[u8]>::reverse);
}

/// Each block by itself.
fn ecb<C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt>(key: &[u8], direction: Direction, bytes: &mut [u8]) {
    let (cipher, blocks) = (C::new_from_slice(key).expect(ACCEPTED), Array::slice_as_chunks_mut(bytes).0);
    match direction {
        Direction::Unpack => cipher.decrypt_blocks(blocks),
        Direction::Pack => cipher.encrypt_blocks(blocks),
    }
}

const AES_KEY: Param = Param::sized("key", &[16, 24, 32]).required();
const AES_IV: Param = Param::sized("iv", &[16]).required();

/// Calls a mode's function with the AES of the key's length.
macro_rules! with_aes {
    ($mode:ident($key:expr, $($argument:expr),*)) => {
        match $key {
            key if key.len() == 16 => $mode::<Aes128>(key, $($argument),*),
            key if key.len() == 24 => $mode::<Aes192>(key, $($argument),*),
            key => $mode::<Aes256>(key, $($argument),*),
        }
    };
}

pub(super) struct AesEcb;

impl Cipher for AesEcb {
    const PARAMS: &[Param] = &[AES_KEY];
    const BLOCK: usize = 16;

    fn apply(arguments: &Arguments, direction: Direction, bytes: &mut [u8]) {
        with_aes!(ecb(arguments.bytes(&AES_KEY), direction, bytes));
    }
}

pub(super) struct AesCbc;

impl Cipher for AesCbc {
    const PARAMS: &[Param] = &[AES_KEY, AES_IV];
    const BLOCK: usize = 16;

    fn apply(arguments: &Arguments, direction: Direction, bytes: &mut [u8]) {
        fn chain<C>(key: &[u8], iv: &[u8], direction: Direction, bytes: &mut [u8])
        where
            C: KeyInit + BlockCipherEncrypt + BlockCipherDecrypt,
        {
            let (cipher, blocks) = (C::new_from_slice(key).expect(ACCEPTED), Array::slice_as_chunks_mut(bytes).0);
            let iv = iv.try_into().expect(ACCEPTED);
            match direction {
                Direction::Unpack => cbc::Decryptor::inner_iv_init(cipher, iv).decrypt_blocks(blocks),
                Direction::Pack => cbc::Encryptor::inner_iv_init(cipher, iv).encrypt_blocks(blocks),
            }
        }
        with_aes!(chain(arguments.bytes(&AES_KEY), arguments.bytes(&AES_IV), direction, bytes));
    }
}

/// The counter is the whole block, big-endian, and starts at `iv`.
pub(super) struct AesCtr;

impl Cipher for AesCtr {
    const PARAMS: &[Param] = &[AES_KEY, AES_IV];

    fn apply(arguments: &Arguments, _: Direction, bytes: &mut [u8]) {
        fn count<C: KeyInit + BlockCipherEncrypt<BlockSize = U16>>(key: &[u8], iv: &[u8], bytes: &mut [u8]) {
            let core = ctr::CtrCore::inner_iv_slice_init(C::new_from_slice(key).expect(ACCEPTED), iv);
            ctr::Ctr128BE::from_core(core.expect(ACCEPTED)).apply_keystream(bytes);
        }
        with_aes!(count(arguments.bytes(&AES_KEY), arguments.bytes(&AES_IV), bytes));
    }
}

pub(super) struct Rc4;

impl Cipher for Rc4 {
    const PARAMS: &[Param] = &[Param::bytes("key", 1, 256).required()];

    fn apply(arguments: &Arguments, _: Direction, bytes: &mut [u8]) {
        rc4::Rc4::new_from_slice(arguments.bytes(&Self::PARAMS[0])).expect(ACCEPTED).apply_keystream(bytes);
    }
}

/// Blowfish and XTEA work on 32-bit words, which many programs take in the order of their own machine.
const LITTLE_ENDIAN: Param = Param::flag("little_endian");

pub(super) struct BlowfishEcb;

impl Cipher for BlowfishEcb {
    const PARAMS: &[Param] = &[Param::bytes("key", 4, 56).required(), LITTLE_ENDIAN];
    const BLOCK: usize = 8;

    fn apply(arguments: &Arguments, direction: Direction, bytes: &mut [u8]) {
        let key = arguments.bytes(&Self::PARAMS[0]);
        match arguments.flag(&LITTLE_ENDIAN) {
            Some(true) => ecb::<blowfish::BlowfishLE>(key, direction, bytes),
            _ => ecb::<blowfish::Blowfish>(key, direction, bytes),
        }
    }
}

pub(super) struct Xtea;

impl Cipher for Xtea {
    const PARAMS: &[Param] = &[Param::sized("key", &[16]).required(), LITTLE_ENDIAN];
    const BLOCK: usize = 8;

    fn apply(arguments: &Arguments, direction: Direction, bytes: &mut [u8]) {
        // The crate's words are little-endian.
        let reorder = if arguments.flag(&LITTLE_ENDIAN) == Some(true) { |_: &mut [u8]| {} } else { reverse_words::<4> };
        let mut key = arguments.bytes(&Self::PARAMS[0]).to_vec();
        reorder(&mut key);
        reorder(bytes);
        ecb::<xtea::Xtea>(&key, direction, bytes);
        reorder(bytes);
    }
}
