//! LZMA, with the header of a `.lzma` file or bare; bare LZMA2; and xz.

use std::io::{self, Write};

use lzma_rust2::{
    Action, CheckType, FilterConfig, FilterType, Lzma2Options, Lzma2Stream, Lzma2Writer, LzmaOptions, LzmaReader,
    LzmaStream, LzmaWriter, Status, StreamResult, XzOptions, XzReader, XzStream, XzWriter,
};

use super::members::Member;
use super::stream::{Input, Output, Progress, Stop, damaged};
use super::{Arguments, Packing, Param, UNPACKED_SIZE};

/// The five bytes that start a `.lzma` file, which ZIP, 7z and others keep apart from the stream.
const PROPERTIES: Param = Param::sized("properties", &[5]);
const LC: Param = Param::number("lc", 0, 8);
const LP: Param = Param::number("lp", 0, 4);
const PB: Param = Param::number("pb", 0, 4);
pub(super) const DICTIONARY: Param = Param::number("dictionary", SMALLEST_DICTIONARY as u64, 3 << 29);
pub(super) const PARAMS: &[Param] = &[PROPERTIES, UNPACKED_SIZE, LC, LP, PB, DICTIONARY];

const SMALLEST_DICTIONARY: u32 = 1 << 12;
const USUAL_DICTIONARY: u32 = 8 << 20;
const UNKNOWN_SIZE: u64 = u64::MAX;

/// What a decoder must know before the stream.
#[derive(Copy, Clone)]
struct Header {
    /// `(pb * 5 + lp) * 9 + lc`
    model: u8,
    dictionary: u32,
    size: u64,
}

impl Header {
    const LENGTH: usize = 13;

    fn read(bytes: &[u8]) -> Option<Header> {
        let [model, a, b, c, d, size @ ..] = *bytes.first_chunk::<{ Header::LENGTH }>()?;
        Some(Header { model, dictionary: u32::from_le_bytes([a, b, c, d]), size: u64::from_le_bytes(size) })
    }

    /// Any argument makes the stream a bare one. A single number goes before what `properties` says of it.
    fn given(arguments: &Arguments) -> Option<Header> {
        let (model, dictionary) = match *arguments.bytes(&PROPERTIES) {
            [model, a, b, c, d] => (usize::from(model), u32::from_le_bytes([a, b, c, d])),
            _ if arguments.0.is_empty() => return None,
            _ => (0x5D, USUAL_DICTIONARY),
        };
        let [lc, lp, pb] = [(LC, model % 9), (LP, model / 9 % 5), (PB, model / 45)]
            .map(|(param, otherwise)| arguments.number(&param).unwrap_or(otherwise));
        Some(Header {
            model: ((pb * 5 + lp) * 9 + lc).min(0xFF) as u8,
            dictionary: arguments.number(&DICTIONARY).map_or(dictionary, |size| size as u32),
            size: arguments.number(&UNPACKED_SIZE).map_or(UNKNOWN_SIZE, |size| size as u64),
        })
    }

    fn unpack(self, stream: &[u8], out: &mut Output) -> Result<usize, Stop> {
        let mut reader = LzmaReader::new_with_props(stream, self.size, self.model, self.dictionary, None)?;
        reader.set_relaxed_end_condition(false);
        let result = out.read_from(&mut reader);
        if result == Err(Stop::Cut) {
            // `LzmaReader` alone takes an end mark after a known size, but it decodes on past a cut, as if from zeros.
            let mut decoder = LzmaStream::new_with_props(self.size, self.model, self.dictionary, None)?;
            out.bytes.clear();
            _ = out.pump(stream, |input, buffer| progress(decoder.process(input, buffer, Action::Run)));
        }
        result?;
        let (rest, read_ahead) = reader.into_parts();
        Ok(stream.len() - rest.len() - read_ahead.len())
    }

    /// A stream of a known size has a mark for its end only if the old one had.
    fn pack(self, plain: &[u8], old: &[u8]) -> Packing {
        let open_ended = Header { size: UNKNOWN_SIZE, ..self };
        let marks_end = self.size == UNKNOWN_SIZE || open_ended.unpack(old, &mut Output::new(usize::MAX)).is_ok();
        let model = u32::from(self.model);
        if model >= 9 * 5 * 5 {
            return Err(format!("its first property, {model:#X}, is not a valid one"));
        }
        let options =
            LzmaOptions { lc: model % 9, lp: model / 9 % 5, pb: model / 45, ..options(self.dictionary, plain) };
        write_all(LzmaWriter::new_no_header(Vec::new(), &options, marks_end), plain, LzmaWriter::finish)
    }
}

/// The encoder's memory grows with its dictionary, and one larger than the content is of no use.
fn options(dictionary: u32, plain: &[u8]) -> LzmaOptions {
    let useful = plain.len().min(64 << 20) as u32;
    LzmaOptions { dict_size: dictionary.min(useful).max(SMALLEST_DICTIONARY), ..LzmaOptions::with_preset(6) }
}

fn progress(step: io::Result<StreamResult>) -> Result<Progress, Stop> {
    let StreamResult { bytes_consumed, bytes_produced, status } = step.map_err(damaged)?;
    Ok(Progress { read: bytes_consumed, written: bytes_produced, is_finished: status == Status::StreamEnd })
}

fn write_all<W: Write>(writer: io::Result<W>, plain: &[u8], finish: fn(W) -> io::Result<Vec<u8>>) -> Packing {
    writer
        .and_then(|mut writer| writer.write_all(plain).and_then(|()| finish(writer)))
        .map_err(|error| error.to_string())
}

pub(super) fn unpack(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    match Header::given(arguments) {
        Some(header) => header.unpack(packed, out),
        None => Ok(Header::LENGTH + Header::read(packed).ok_or(Stop::Cut)?.unpack(&packed[Header::LENGTH..], out)?),
    }
}

pub(super) fn pack(arguments: &Arguments, plain: &[u8], old: &[u8]) -> Packing {
    if let Some(header) = Header::given(arguments) {
        return header.pack(plain, old);
    }
    let header = Header::read(old).unwrap_or(Header { model: 0x5D, dictionary: USUAL_DICTIONARY, size: 0 });
    let size = if header.size == UNKNOWN_SIZE { UNKNOWN_SIZE } else { plain.len() as u64 };
    let stream = header.pack(plain, old.get(Header::LENGTH..).unwrap_or_default())?;
    Ok([&[header.model][..], &header.dictionary.to_le_bytes(), &size.to_le_bytes(), &stream].concat())
}

pub(super) fn unpack_lzma2(arguments: &Arguments, packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
    // This is the largest that xz's levels use. The decoder's memory grows only with what it gives.
    let dictionary = arguments.number(&DICTIONARY).map_or(64 << 20, |size| size as u32);
    let mut decoder = Lzma2Stream::new(dictionary);
    out.pump(packed, |input, buffer| progress(decoder.process(input, buffer, Action::Run)))
}

pub(super) fn pack_lzma2(arguments: &Arguments, plain: &[u8], _: &[u8]) -> Packing {
    let dictionary = arguments.number(&DICTIONARY).map_or(USUAL_DICTIONARY, |size| size as u32);
    let options = Lzma2Options { lzma_options: options(dictionary, plain), ..Lzma2Options::default() };
    write_all(Ok(Lzma2Writer::new(Vec::new(), options)), plain, Lzma2Writer::finish)
}

pub(super) struct Xz;

impl Member for Xz {
    fn starts(rest: &[u8]) -> bool {
        rest.starts_with(b"\xFD7zXZ\0")
    }

    /// Zeros between streams. Those after the last may be another field's.
    fn filler(rest: &[u8]) -> Option<Result<usize, Stop>> {
        let zeros = rest.iter().take_while(|&&byte| byte == 0).count();
        (zeros > 0 && zeros.is_multiple_of(4) && Xz::starts(&rest[zeros..])).then_some(Ok(zeros))
    }

    fn unpack(packed: &[u8], out: &mut Output) -> Result<usize, Stop> {
        // Only `XzReader` runs several filters. `XzStream` keeps more of a stream that is cut short.
        if first_filters(packed).is_some_and(|(filters, _)| filters.len() > 1) {
            let mut input = Input::new(packed);
            return out.read_from(XzReader::new(&mut input, false)).map(|()| input.position);
        }
        let mut stream = XzStream::new(false);
        out.pump(packed, |input, buffer| progress(stream.process(input, buffer, Action::Run)))
    }

    /// Keeps the kind of check and the filters, and asks for no larger a dictionary.
    fn pack(plain: &[u8], old: &[u8]) -> Packing {
        let check_type = match old.get(7) {
            Some(0x00) => CheckType::None,
            Some(0x01) => CheckType::Crc32,
            Some(0x0A) => CheckType::Sha256,
            _ => CheckType::Crc64,
        };
        let (filters, dictionary) = first_filters(old).unwrap_or((Vec::new(), USUAL_DICTIONARY));
        let mut lzma_options = options(dictionary, plain);
        lzma_options.dict_size = lzma_options.dict_size.max(dictionary.min(USUAL_DICTIONARY));
        let options = XzOptions { lzma_options, check_type, block_size: None, filters };
        write_all(XzWriter::new(Vec::new(), options), plain, XzWriter::finish)
    }
}

/// From the header of an xz stream's first block: the filters before LZMA2, and the size of its dictionary.
fn first_filters(stream: &[u8]) -> Option<(Vec<FilterConfig>, u32)> {
    let [1..=0xFF, flags, header @ ..] = stream.get(12..)? else { return None };
    let mut input = Input::new(header);
    // Each of the top two flags stands for a size, in groups of seven bits.
    for _ in 0..(flags >> 6).count_ones() {
        while input.byte().ok()? & 0x80 != 0 {}
    }
    let mut filters = Vec::new();
    loop {
        let filter_type = FilterType::try_from(u64::from(input.byte().ok()?)).ok()?;
        let size = input.byte().ok()?;
        let property = input.little_endian(size.min(4).into()).ok()? as u32;
        filters.push(match filter_type {
            FilterType::Lzma2 => return Some((filters, (2 | property & 1) << (property.min(39) / 2 + 11))),
            FilterType::Delta => FilterConfig::new_delta(property % 256 + 1),
            _ => FilterConfig { filter_type, property },
        });
    }
}
