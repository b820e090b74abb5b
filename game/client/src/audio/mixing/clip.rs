use cinderkeep_assets::sound::Sound;
use std::sync::LazyLock;

pub struct Clip {
    pub samples: Vec<f32>,
    pub rate: u32,
    pub peak: f32,
}

impl Clip {
    /// The first call decodes them all.
    pub fn of(sound: Sound) -> &'static Self {
        static CLIPS: LazyLock<Vec<Clip>> =
            LazyLock::new(|| Sound::ALL.iter().copied().map(Clip::decode).collect());
        &CLIPS[sound as usize]
    }

    fn decode(sound: Sound) -> Self {
        let (rate, samples) = crate::platform::decode_sound(sound);
        let samples: Vec<_> = samples.into_iter().map(|sample| f32::from(sample) / 32_768.0).collect();
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        Self { samples, rate, peak }
    }
}
