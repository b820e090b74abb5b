//! The sounds as the browser's bundle holds them, where gzip makes them a third of the size of their WAV files.
//!
//! A sample is rounded to 1/512 of its clip's peak, and stored as its difference from the one before. The build script
//! packs them.

const LEVELS: u16 = 512;

/// The rate and the step, then the low byte of each difference, and then the high bytes, which are nearly all 0.
pub fn pack(rate: u32, samples: &[i16]) -> Vec<u8> {
    let step = samples.iter().map(|it| it.unsigned_abs() / LEVELS).max().unwrap_or(0).max(1);
    let levels: Vec<_> = samples.iter().map(|&it| (f32::from(it) / f32::from(step)).round() as i16).collect();
    // Biased, so that small differences of either sign have no high byte.
    let differences = || {
        levels.iter().zip([&0].into_iter().chain(&levels)).map(|(it, last)| (it - last + 128).to_le_bytes())
    };
    let planes = [0, 1].into_iter().flat_map(|plane| differences().map(move |it| it[plane]));
    rate.to_le_bytes().into_iter().chain(step.to_le_bytes()).chain(planes).collect()
}

/// The rate and the samples.
pub fn unpack(packed: &[u8]) -> Option<(u32, Vec<i16>)> {
    let (rate, rest) = packed.split_first_chunk()?;
    let (step, planes) = rest.split_first_chunk()?;
    let (low, high) = planes.split_at(planes.len() / 2);
    let samples = low.iter().zip(high).scan(0, |level, (&low, &high)| {
        *level += i16::from_le_bytes([low, high]) - 128;
        Some(level.saturating_mul(i16::from_le_bytes(*step)))
    });
    Some((u32::from_le_bytes(*rate), samples.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_assets::sound::Sound;

    #[test]
    fn every_sound_keeps_its_rate_and_length_and_no_sample_is_off_by_a_thousandth_of_its_peak() {
        for &sound in Sound::ALL {
            let (rate, samples) = crate::platform::decode_sound(sound);
            let (unpacked_rate, unpacked) = unpack(&pack(rate, &samples)).unwrap();
            assert_eq!((unpacked_rate, unpacked.len()), (rate, samples.len()));
            let peak = samples.iter().map(|it| it.unsigned_abs()).max().unwrap();
            assert!(samples.iter().zip(&unpacked).all(|(a, b)| a.abs_diff(*b) <= peak / 1000), "{sound:?}");
        }
    }
}
