use super::clip::Clip;
use super::voices::{MAX_STOPPING, MAX_VOICES};
use super::{AudioStream, Faders, RATE};
use crate::audio::{AudioPlayer, Volumes, cue::Cue};
use crate::platform::AudioSource;
use cinderkeep_assets::sound::Sound;
use cinderkeep_engine::{Random, Vec2};

const FULL: Volumes = Volumes { master: 1.0, effects: 1.0, ambience: 1.0 };
const NO_AMBIENCE: Volumes = Volumes { ambience: 0.0, ..FULL };

fn audio(volumes: Volumes) -> (AudioPlayer, AudioStream) {
    let audio = AudioPlayer::default();
    audio.set_volumes(volumes);
    let output = audio.connect();
    (audio, output)
}

fn record(output: &mut AudioStream, seconds: f32) -> Vec<f32> {
    output.take((seconds * RATE.get() as f32) as usize * 2).collect()
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample.abs()).max_by(f32::total_cmp).unwrap()
}

/// The RMS on the left and on the right.
fn levels(samples: &[f32]) -> [f32; 2] {
    let energy = |side| samples.iter().skip(side).step_by(2).map(|sample| sample * sample).sum::<f32>();
    [0, 1].map(|side| (energy(side) * 2.0 / samples.len() as f32).sqrt())
}

fn at(sound: Sound, x: f32, y: f32) -> Cue {
    Cue { sound, offset: Vec2::new(x, y), volume: 1.0 }
}

fn alone(cue: Cue) -> Vec<f32> {
    let (audio, mut output) = audio(NO_AMBIENCE);
    audio.play([cue]);
    record(&mut output, 0.5)
}

#[test]
fn every_file_is_embedded_and_mono_with_headroom_and_without_an_offset_or_a_click() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/sound")).unwrap();
    assert_eq!(files.count(), Sound::ALL.len());
    for &sound in Sound::ALL {
        assert_eq!(hound::WavReader::new(sound.wav()).unwrap().spec().channels, 1, "{sound:?}");
        let Clip { samples, peak, .. } = Clip::of(sound);
        let offset = samples.iter().sum::<f32>() / samples.len() as f32;
        assert!((0.05..0.95).contains(peak) && offset.abs() < 0.001, "{sound:?}: {peak}, {offset}");
        let (first, last) = (samples[0], samples[samples.len() - 1]);
        if sound == Sound::Ambience {
            assert!((first - last).abs() < 0.003, "the loop jumps from {last} to {first}");
        } else {
            assert_eq!((first, last), (0.0, 0.0), "{sound:?}");
        }
    }
}

#[test]
fn a_sound_comes_from_its_side_and_the_more_so_the_further_out() {
    let right_over_left = |x| {
        let [left, right] = levels(&alone(at(Sound::Rifle, x, 0.0)));
        right / left
    };
    let ratios = [-15.0, -5.0, 0.0, 5.0, 15.0].map(right_over_left);
    assert!(ratios.is_sorted_by(|a, b| a * 1.3 < *b), "{ratios:?}");
    assert!(ratios[0] < 0.25 && ratios[2] == 1.0 && ratios[4] > 4.0, "{ratios:?}");
}

#[test]
fn a_sound_falls_off_with_distance_to_nothing() {
    let heard = [0.0, 10.0, 20.0, 40.0, 50.0].map(|y| levels(&alone(at(Sound::Rifle, 0.0, y)))[0]);
    assert!(heard.is_sorted_by(|near, far| near * 0.8 > *far) && heard[4] == 0.0, "{heard:?}");
    for absurd in [f32::MAX, f32::NEG_INFINITY, f32::NAN] {
        assert_eq!(peak(&alone(at(Sound::Blast, absurd, absurd))), 0.0);
    }
}

#[test]
fn repeats_of_a_shot_differ_and_those_of_a_tune_do_not() {
    for (sound, differs) in [(Sound::Rifle, true), (Sound::Chat, false)] {
        let (audio, mut output) = audio(NO_AMBIENCE);
        let [first, second] = [(); 2].map(|()| {
            audio.play([Cue::centred(sound)]);
            record(&mut output, 1.0)
        });
        assert_eq!(first != second, differs, "{sound:?}");
    }
}

#[test]
fn a_volume_of_zero_or_nonsense_silences_what_is_already_playing_within_20_ms() {
    let no_master = [0.0, -3.0, f32::NAN].map(|master| Volumes { master, ..FULL });
    for volumes in no_master.into_iter().chain([Volumes { effects: 0.0, ..NO_AMBIENCE }]) {
        let (audio, mut output) = audio(FULL);
        audio.play([Cue::centred(Sound::Victory)]);
        assert!(peak(&record(&mut output, 0.2)) > 0.1);
        audio.set_volumes(volumes);
        record(&mut output, 0.02);
        assert_eq!(peak(&record(&mut output, 0.2)), 0.0, "{volumes:?}");
    }
}

#[test]
fn the_ambience_loops_quietly_while_frames_come_and_ends_after_the_last() {
    let (audio, mut output) = audio(Volumes { effects: 0.0, ..FULL });
    assert_eq!(peak(&record(&mut output, 0.5)), 0.0);
    for frame in 0..100 {
        audio.play([]);
        let heard = levels(&record(&mut output, 0.25));
        assert!(frame == 0 || heard.iter().all(|level| (0.005..0.04).contains(level)), "{frame}: {heard:?}");
    }
    record(&mut output, 0.7);
    assert_eq!(peak(&record(&mut output, 0.5)), 0.0);
    audio.set_volumes(Volumes { ambience: 0.9, ..FULL });
    assert!(peak(&record(&mut output, 0.5)) > 0.005, "moving its slider plays it");
}

#[test]
fn sixteen_players_blasts_and_every_other_sound_at_once_stay_under_full_scale() {
    let (audio, mut output) = audio(Volumes { master: 1e9, ..FULL });
    let (mut random, mut heard) = (Random::new(1), Vec::new());
    for _ in 0..30 {
        audio.play([Cue::centred(Sound::Blast); 16]);
        audio.play(Sound::ALL.iter().map(|&sound| at(sound, random.range(-6.0..6.0), 0.0)));
        heard.extend(record(&mut output, random.range(0.01..0.4)));
    }
    assert!((0.7..0.85).contains(&peak(&heard)), "{}", peak(&heard));
    let (left, top) = (heard.iter().step_by(2).collect::<Vec<_>>(), peak(&heard) - 0.0001);
    assert!(
        !left.windows(3).any(|run| run.iter().all(|sample| sample.abs() > top)),
        "a peak was shaved flat"
    );
}

#[test]
fn with_every_voice_taken_a_near_sound_replaces_a_far_one() {
    let (audio, mut output) = audio(NO_AMBIENCE);
    audio.play([at(Sound::Rifle, -46.0, 0.0); 200]);
    audio.play([at(Sound::Scattergun, 10.0, 0.0)]);
    let [left, right] = levels(&record(&mut output, 0.3));
    assert!(right > left, "{left} and {right}");
}

#[test]
fn nothing_piles_up_while_the_device_is_missing_or_stalled() {
    let audio = AudioPlayer::default();
    audio.click();
    assert_eq!(peak(&record(&mut audio.connect(), 0.2)), 0.0);

    let (mut voices, mut output) = super::start(&Faders::default());
    (0..4000).rev().for_each(|step| voices.start(at(Sound::Rifle, 0.0, step as f32 / 100.0)));
    assert_eq!(voices.count(), MAX_VOICES + MAX_STOPPING);
    record(&mut output, 1.0);
    voices.start(Cue::centred(Sound::Click));
    assert_eq!(voices.count(), 1);
}
