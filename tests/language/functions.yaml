format: functions
x-data: 03 010203 0204 0204ff03ff 0a0d0a0b0c0d0a
functions:
  mix: '(hash, byte) => (hash * 31 + byte) & 0xFFFF'
  factorial: 'n => if n <= 1 then 1 else n * factorial(n - 1)'
  is_even: 'n => n == 0 or is_odd(n - 1)'
  is_odd: 'n => n != 0 and is_even(n - 1)'
  doubled: '() => _root.count * 2'
  round: 'x => "mine"'
types:
  Root:
    fields:
      count: u8
      body: bytes[count]
      sum: { type: 'u16', checksum: 'body.fold(0, (h, b) => mix(h, b))' }
      next: u8[5]
      ahead: { value: _io.peek(2) }
      lines: bytes[]
      past: { value: _io.peek(2).size }
      calls: { value: '[factorial(20), doubled(), is_even(10), round(1.5)]' }
      running: { value: 'body.fold([0], (sums, b) => sums + [sums.last + b])' }
      linked: { value: 'chain(0, n => if next[n] == 255 then null else next[n])' }
      nothing: { value: 'chain(null, _ + 1)' }
      powers: { value: '[pow(2, count), pow(2, -count), pow(-1, 1001), sqrt(9), log2(8), floor(-1.5), ceil(1.2)]' }
      found: { value: '[lines.indexes_of([13, 10]), next.indexes_of(255), "ééé".indexes_of("éé")]' }
      split: { value: 'lines.split("\r\n")' }
      places: { value: 'lines.split(13).map(_._offset)' }
