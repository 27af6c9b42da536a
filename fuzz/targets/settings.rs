#![no_main]
libfuzzer_sys::fuzz_target!(|text: &str| gresbook_fuzz::settings(text));
