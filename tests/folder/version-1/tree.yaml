weather: rain
start: {$ref: "#rooms-1"}
icon:
  image: {$file: icon.image.png}
room_count: 2
rooms:
  - $label: rooms-1
    size: 30
  - size: 40
script: {$file: script.bin}
