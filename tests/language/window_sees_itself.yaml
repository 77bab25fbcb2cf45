format: windows
x-data: 010203 0405 06000000 0701 0802 0e 0903 0a04 0b05 0c
pointer: 1
types:
  Root:
    fields:
      until: { type: 'u8[]', size: 3, until: _io.eof }
      counted: { type: 'u8[_io.size]', size: 2 }
      padded: { type: Padded, size: 4 }
      sized: { type: 'Sized[]', size: 4 }
      pointed: Pointed[1]*
      _: pad[2]
      checked: { type: 'Checked[]', size: 4, valid: _.size == last - 10 }
      last: u8
      raw: { type: 'u8[]', in: until._bytes, while: not _io.eof }
  Padded:
    fields: { n: u8, _: { type: 'pad[]', size: 3 } }
  Sized:
    fields:
      n: u8
      m: { type: u8, if: '_index == 0 or _parent.sized[_index - 1].n == 7' }
  Pointed:
    fields: { n: u8 }
  Checked:
    fields:
      n: u8
      m: { type: u8, if: '_index == 0 or _parent.checked[_index - 1].n == 10' }
