# Edit the tree and the files that it names. `decode pack` makes one file of them again.
decode-folder: 1
schema: bnd2
layout: v2-be
tree: tree.yaml
name: particles-ps3.bundle
holds: named
original:
  layout: v2-be
  crc32: 0x17E4037B
