# data: 01 41 00 20 41 20 40 05 06 07 08 50 4b
meta:
  id: switch_corners
  endian: be
  encoding: ASCII
seq:
  - { id: kind, type: u1 }
  - { id: terminated, size: 3, terminator: 0, type: { switch-on: kind, cases: { 2: part } } }
  - { id: padded, size: 2, pad-right: 0x20, type: { switch-on: kind, cases: {} } }
  - { id: text, size: 1, process: xor(1), type: { switch-on: kind, cases: { 1: str } } }
  - { id: last_wins, type: { switch-on: kind, cases: { '1': u1, '0x01': u2 } } }
  - { id: other, type: { switch-on: kind, cases: { (_): u2 } } }
  - { id: magic, contents: !!binary UEs= }
types:
  part: {}
