# Edit the tree and the files that it names. `decode pack` makes one file of them again.
decode-folder: 1
schema: source/schema/map.yaml
tree: tree.yaml
name: level.map
holds: named
enums:
  - "Weather=source/input/weather.txt"
original:
  crc32: 0x7CEF6628
