format: functions
x-data: 010201
functions:
  forever: 'n => forever(n + 1)'
types:
  Root:
    fields:
      next: u8[3]
      loop: { value: 'chain(0, n => next[n])' }
      large: { value: 'pow(next[1], 200)' }
      not_a_number: { value: floor(sqrt(-1)) }
      empty: { value: 'next._bytes.split("")' }
      nested: { value: '(0..1000).fold([], (list, n) => [list])' }
      endless: { value: forever(0) }
x-args: --max-depth 500
