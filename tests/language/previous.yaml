format: previous
x-data: 0d 00903c40 053e40 81008040 00 00 010203 0204
types:
  Track:
    fields:
      size: u8
      events: { type: 'Event[]', size: size, while: _io.size - _io.pos > 1 }
      end: { value: _io.pos }
      sums: Sum[3]
      rows: { for: i in 0..2, type: 'u8[_previous.size ?? 1]' }
  Event:
    fields:
      delta: vlq
      time: { value: (_previous.time ?? 0) + delta }
      stored: { if: '_io.peek(1)[0] >= 0x80', type: u8 }
      status: { value: stored ?? _previous.status }
      body: { switch: status, cases: { 0x90: 'u8[2]', 0x80: 'u8[2]' } }
  Sum:
    fields:
      n: u8
      first: { value: _previous == null }
      all: { value: '(_previous.all ?? []) + [n]' }
      deep: Deep
  Deep:
    fields:
      place: { value: _index }
      before: { value: _previous.n }
