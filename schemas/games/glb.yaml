format: glb
doc: A glTF 2.0 model in one file. Its JSON is text, and its buffer stays bytes.
detect:
  magic: glTF

types:
  File:
    fields:
      _: { magic: glTF }
      version: u32
      length: u32
      chunks: { if: version == 2, type: 'Chunk[]', size: length - 12 }
      trailing: { if: not _io.eof, type: 'bytes[]' }

  Chunk:
    fields:
      length: u32
      type: { type: 'char[4]', encoding: latin1 }
      json: { if: type == "JSON", type: 'char[length]', write: '_ + "   ".substring(0, (0 - _.to_bytes.size) % 4)' }
      data: { if: type != "JSON", type: 'bytes[length]', warn: 'if length % 4 == 0 then null else "a buffer''s length must be a multiple of 4"' }
