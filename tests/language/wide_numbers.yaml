format: wide
x-data: ffffffffffffffffffffffffffffffff 80000000000000000000000000000000 02000000000000000000000000000000 6869 400eac44000000000000 33221100554477668899aabbccddeeff 00112233445566778899aabbccddeeff
endian: big
types:
  Root:
    fields:
      most: { type: u128, show: hex }
      least: s128
      small: u128le
      text: char[small]
      rate: f80
      class: guid
      id: uuid
      ordered: { value: least < small and small < most and most == most }
      same_id: { value: class == id and id == "00112233-4455-6677-8899-aabbccddeeff" }
