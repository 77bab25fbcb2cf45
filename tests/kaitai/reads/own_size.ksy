# data: 01 02 03 04 05 06 07
meta:
  id: own_size
  endian: be
seq:
  - { id: rows, type: row, repeat: expr, repeat-expr: num_rows }
  - { id: none, type: u2, repeat: expr, repeat-expr: 0 }
instances:
  num_rows: { value: '(_io.size - footer._sizeof) / rows[0]._sizeof' }
  footer: { pos: _io.size - footer._sizeof, type: row, if: _io.size >= footer._sizeof }
  last: { pos: start, type: row, size: 1 + 1 }
  start: { value: _io.size - last.id._sizeof }
  of_no_item: { value: none.first._sizeof }
types:
  row:
    seq:
      - { id: id, type: u2 }
