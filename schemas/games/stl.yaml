format: stl
doc: A mesh of triangles for 3D printing. The text form stays text.
detect:
  names: ['*.stl']
  fit: count > 0 and _io.size == 84 + 50 * count

types:
  File:
    fields:
      text: { if: is_text, type: 'char[]', encoding: latin1 }
      header: { if: not is_text, type: 'char[80]', encoding: latin1 }
      count: { if: not is_text, type: u32 }
      triangles: { if: not is_text, type: 'Triangle[count]' }
      trailing: { if: not _io.eof, type: 'bytes[]' }

      start: { hidden: true, type: 'bytes[min(_io.size, 84)]', at: 0 }
      is_text: { hidden: true, value: start.starts_with("solid") and start.last >= 9 }

  Triangle:
    fields: { normal: Vector, vertices: 'Vector[3]', attribute: u16 }

  Vector:
    fields: { x: f32, y: f32, z: f32 }
