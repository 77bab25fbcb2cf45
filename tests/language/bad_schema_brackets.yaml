format: brackets
x-data: 010203
types:
  Root:
    fields:
      clusters: bits[12][]
