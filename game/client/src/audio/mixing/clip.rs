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
        static CLIPS: LazyLock<Vec<Clip>> = LazyLock::new(|| {
            Sound::ALL
                .iter()
                .map(|sound| Clip::decode(sound.wav()).expect("a built-in sound is valid"))
                .collect()
        });
        &CLIPS[sound as usize]
    }

    fn decode(wav: &[u8]) -> hound::Result<Self> {
        let mut reader = hound::WavReader::new(wav)?;
        let samples = reader.samples::<i16>().map(|sample| Ok(f32::from(sample?) / 32_768.0));
        let samples = samples.collect::<hound::Result<Vec<f32>>>()?;
        let peak = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        Ok(Self { samples, rate: reader.spec().sample_rate, peak })
    }
}
