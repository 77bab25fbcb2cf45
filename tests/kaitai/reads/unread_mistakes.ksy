# data: 01 07
meta:
  id: unread_mistakes
  imports: ../imports/short_text
seq:
  - { id: kind, type: u1 }
  - id: body
    type:
      switch-on: kind
      cases: { 1: u1, 2: endless, 3: indexed }
instances:
  spare: { value: 'kind == 1 ? 5 : gone.as<u4>' }
  masked: { value: '2.5 & kind', if: kind == 4 }
  huge: { value: '0x1_0000_0000_0000_0000', if: kind == 5 }
types:
  endless:
    seq:
      - { id: next, type: endless }
  indexed:
    seq:
      - { id: data, size: _index }
