# data: 9d a5 b0 a1 c1 41 00 80 a4 e9 c3 a9
meta:
  id: encoding_names
seq:
  - { id: western, type: str, size: 1, encoding: cp850 }
  - { id: central, type: str, size: 1, encoding: IBM852 }
  - { id: korean, type: str, size: 2, encoding: euc_kr }
  - { id: russian, type: str, size: 1, encoding: koi8_r }
  - { id: wide, type: str, size: 2, encoding: Unicode }
  - { id: control, type: str, size: 1, encoding: IBM819 }
  - { id: euro, type: str, size: 1, encoding: latin-9 }
  - { id: cyrillic, type: str, size: 1, encoding: 8859_5 }
  - { id: utf, type: str, size: 2, encoding: cp65001 }
