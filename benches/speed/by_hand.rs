//! The workloads as JSON, by code written for each alone: one thread, no tree, and no checks
//! beyond those of slices.

use std::io::{self, Write};

pub fn write(workload: &str, data: &[u8], out: &mut impl Write) -> io::Result<()> {
    match workload {
        "records" => counted(data, ",\"records\":", 32, out, record),
        "graph" => counted(data, ",\"nodes\":", 12, out, |bytes, out| node(data, bytes, out)),
        "floats" => counted(data, ",\"values\":", 4, out, |bytes, out| float("", bytes, out)),
        _ => group(data, out),
    }
}

pub fn number(bytes: &[u8]) -> u32 {
    u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
}

#[inline(always)]
pub fn int(before: &str, value: impl itoa::Integer, out: &mut impl Write) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    out.write_all(itoa::Buffer::new().format(value).as_bytes())
}

#[inline(always)]
fn float(before: &str, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    out.write_all(zmij::Buffer::new().format(f32::from_bits(number(bytes))).as_bytes())
}

pub fn text(before: &str, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    out.write_all(before.as_bytes())?;
    Ok(serde_json::to_writer(out, str::from_utf8(bytes).map_err(io::Error::other)?)?)
}

pub fn list<T, W: Write>(
    items: impl Iterator<Item = T>,
    out: &mut W,
    item: impl Fn(T, &mut W) -> io::Result<()>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    for (index, next) in items.enumerate() {
        if index > 0 {
            out.write_all(b",")?;
        }
        item(next, out)?;
    }
    out.write_all(b"]")
}

/// A count, and so many items of one size.
fn counted<W: Write>(
    data: &[u8],
    key: &str,
    size: usize,
    out: &mut W,
    item: impl Fn(&[u8], &mut W) -> io::Result<()>,
) -> io::Result<()> {
    int("{\"count\":", number(data), out)?;
    out.write_all(key.as_bytes())?;
    list(data[4..].chunks_exact(size).take(number(data) as usize), out, item)?;
    out.write_all(b"}")
}

fn record(bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    int("{\"id\":", number(bytes) as u16, out)?;
    for (key, at) in [(",\"pitch\":", 2), (",\"yaw\":", 4), (",\"roll\":", 6)] {
        int(key, number(&bytes[at..]) as i16, out)?;
    }
    let keys = [",\"x\":", ",\"y\":", ",\"z\":", ",\"scale_x\":", ",\"scale_y\":", ",\"scale_z\":"];
    keys.iter().zip(bytes[8..].chunks_exact(4)).try_for_each(|(key, bytes)| float(key, bytes, out))?;
    out.write_all(b"}")
}

fn node(data: &[u8], bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
    let (offset, count) = (number(&bytes[4..]), number(&bytes[8..]));
    int("{\"id\":", number(bytes), out)?;
    out.write_all(b",\"leaves\":")?;
    list(data[offset as usize..].chunks_exact(32).take(count as usize), out, |leaf, out| {
        let keys = ["{\"x\":", ",\"y\":", ",\"z\":", ",\"w\":"];
        keys.iter().zip(leaf.chunks_exact(4)).try_for_each(|(key, bytes)| float(key, bytes, out))?;
        text(",\"name\":", leaf[16..].split(|&byte| byte == 0).next().unwrap_or_default(), out)?;
        out.write_all(b"}")
    })?;
    int(",\"leaf_count\":", count, out)?;
    out.write_all(b"}")
}

fn group<W: Write>(mut data: &[u8], out: &mut W) -> io::Result<()> {
    let chunks = std::iter::from_fn(|| {
        let (&[kind, low, high], rest) = data.split_first_chunk()?;
        let body;
        (body, data) = rest.split_at(u16::from_le_bytes([low, high]).into());
        Some((kind, body))
    });
    out.write_all(b"{\"chunks\":")?;
    list(chunks, out, chunk)?;
    out.write_all(b"}")
}

fn chunk<W: Write>((kind, body): (u8, &[u8]), out: &mut W) -> io::Result<()> {
    out.write_all(b"{\"kind\":\"")?;
    out.write_all(["text", "numbers", "flags", "group"][usize::from(kind) - 1].as_bytes())?;
    int("\",\"length\":", body.len(), out)?;
    out.write_all(b",\"body\":")?;
    match kind {
        1 => text("{\"value\":", body, out)?,
        2 => {
            out.write_all(b"{\"values\":")?;
            list(body.chunks_exact(4), out, |bytes, out| int("", number(bytes), out))?;
        }
        3 => {
            let bits = u16::from_be_bytes([body[0], body[1]]);
            int("{\"visible\":", bits >> 15, out)?;
            int(",\"mode\":", bits >> 12 & 7, out)?;
            int(",\"level\":", bits & 0xFFF, out)?;
            int(",\"value\":", number(&body[2..]), out)?;
        }
        _ => return group(body, out).and_then(|()| out.write_all(b"}")),
    }
    out.write_all(b"}}")
}
