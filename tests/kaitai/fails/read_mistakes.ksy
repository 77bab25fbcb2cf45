# data: 01 07 08
meta:
  id: read_mistakes
seq:
  - { id: raw, size: 1 }
  - { id: chain, type: link }
instances:
  missing: { value: gone.as<u4> }
  number: { value: raw.as<u1> }
  named: { value: 1.5, enum: kind }
types:
  link:
    seq:
      - { id: value, type: u1 }
      - { id: next, type: link }
enums:
  kind: { 1: one }
