format: protobuf
doc: |
  A Protocol Buffers message, read without its .proto.
  Nothing says what a LEN record holds: it is text if it is printable, else a message if it reads as one, else bytes.
detect:
  names: ['*.pb', '*.binpb', '*.protobuf', '*.onnx']

types:
  Message:
    fields:
      records: Record[]

  Record:
    fields:
      field: { value: tag >> 3 }
      wire_type: { value: WireType(tag & 7) }
      tag: { type: uleb128, valid: 8..=0xFFFFFFFF }
      size: { if: tag & 7 == 2, type: uleb128, hidden: true }
      value:
        if: tag & 7 != 3 and tag & 7 != 4
        switch: tag & 7
        cases:
          0: uleb128
          1: { type: u64, show: as_double }
          2: { size: size, first_of: [Printable, 'Record[]', 'bytes[]'] }
          5: { type: u32, show: as_float }

      as_double: { hidden: true, type: f64, at: value._offset }
      as_float: { hidden: true, type: f32, at: value._offset }

  Printable:
    type: char[]
    valid: _.to_bytes.size == _io.size and not _.starts_with("\n") and _.to_bytes.all(byte => byte >= 0x20 or byte == 9 or byte == 10)

enums:
  WireType: { type: u8, values: [VARINT, I64, LEN, SGROUP, EGROUP, I32] }
