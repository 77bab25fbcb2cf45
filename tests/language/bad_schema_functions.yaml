format: functions
functions:
  twice: '(a, a) => a'
  placed: 'n => n + _index'
  field: 'n => n + count'
types:
  Root:
    fields:
      count: u8
      xs: u8[count]
      a: { value: twice(1) }
      b: { value: twice }
      c: { value: 'xs.fold(0, _ + 1)' }
      d: { value: 'xs.map((a, b) => a)' }
      e: { value: 'sqrt("nine")' }
      f: { value: twise(1) }
