//! Packs the sounds for a browser.

#[allow(dead_code, reason = "the game unpacks")]
#[path = "src/platform/packed_sound.rs"]
mod packed_sound;

use cinderkeep_assets::sound::Sound;
use std::{env, error::Error, fs, path::PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|it| it == "wasm") {
        let (folder, mut list) = (PathBuf::from(env::var_os("OUT_DIR").ok_or("no OUT_DIR")?), String::new());
        for (index, sound) in Sound::ALL.iter().enumerate() {
            let mut wav = hound::WavReader::new(sound.wav())?;
            let samples = wav.samples().collect::<Result<Vec<_>, _>>()?;
            fs::write(
                folder.join(format!("{index}.sound")),
                packed_sound::pack(wav.spec().sample_rate, &samples),
            )?;
            list += &format!("include_bytes!(\"{index}.sound\"),");
        }
        fs::write(folder.join("sounds.rs"), format!("[{list}]"))?;
    }
    Ok(())
}
