#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| stich_fuzz::folder(input));
