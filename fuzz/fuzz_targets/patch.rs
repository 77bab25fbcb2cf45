#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| schema_decode::fuzz::patch(input));
