meta: { id: records, endian: le }
seq:
  - { id: count, type: u4 }
  - { id: records, type: record, repeat: expr, repeat-expr: count }
types:
  record:
    seq:
      - { id: id, type: u2 }
      - { id: pitch, type: s2 }
      - { id: yaw, type: s2 }
      - { id: roll, type: s2 }
      - { id: x, type: f4 }
      - { id: "y", type: f4 }
      - { id: z, type: f4 }
      - { id: scale_x, type: f4 }
      - { id: scale_y, type: f4 }
      - { id: scale_z, type: f4 }
