//! One of the targets under libFuzzer. Start it with the script `run`.
#![no_main]

use cinderkeep_engine::Random;
use cinderkeep_fuzz::{Target, mutate};
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let target = Target::ALL.into_iter().find(|it| it.name == name);
    target.unwrap_or_else(|| panic!("set FUZZ_TARGET to one of {:?}", Target::ALL.map(|it| it.name)))
});

fn write_seeds() {
    let Some(folder) = env::var_os("FUZZ_SEEDS") else { return };
    for (index, seed) in TARGET.seeds().iter().enumerate() {
        fs::write(Path::new(&folder).join(format!("seed-{index}")), seed).expect("FUZZ_SEEDS is a folder");
    }
}

fn mutate_as_libfuzzer(bytes: &mut Vec<u8>) {
    let (size, most) = (bytes.len(), bytes.len() + 64);
    bytes.resize(most, 0);
    let size = libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    bytes.truncate(size);
}

libfuzzer_sys::fuzz_target!(init: write_seeds(), |bytes: &[u8]| {
    TARGET.run(bytes);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let mutant = mutate(&TARGET, &data[..size], &mut Random::new(seed.into()), Some(mutate_as_libfuzzer));
    let size = mutant.len().min(most);
    data[..size].copy_from_slice(&mutant[..size]);
    size
});
