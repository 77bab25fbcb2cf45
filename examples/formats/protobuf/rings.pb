
rings.proto"
Ring

count¬