//! Damaged files are refused or played, and never panic.

use crate::packages::{body_of, package_of};
use crate::studio::*;
use cinderkeep_engine::Random;
use cinderkeep_sim::art::Content;
use cinderkeep_sim::{Map, MapError};

const ROUNDS: u32 = 600;
const WORDS: [&str; 14] = [
    "",
    "0",
    "1",
    "-1",
    "0.001",
    "2048",
    "65536",
    "4294967295",
    "-9999999999",
    "1e300",
    "NaN",
    "é",
    "\"",
    "[{",
];

/// Uses a map as the client would.
fn look_at(map: &Map) {
    assert!(!map.spawns().is_empty());
    let Some(art) = map.art() else { return };
    art.images.iter().for_each(|image| drop(image.decode()));
    for sprite in &art.sprites {
        assert!(
            (sprite.source_pixels + sprite.size_pixels).cmple(art.images[sprite.image].size_pixels).all()
        );
        assert!(sprite.frames.iter().all(|frame| frame.sprite < art.sprites.len()));
    }
    for layer in &art.layers {
        assert!(layer.offset.is_finite() && layer.parallax.is_finite());
        if let Content::Tiles { cells, .. } = &layer.content {
            assert!(cells.iter().all(|cell| cell.sprite() < Some(art.sprites.len())));
        }
    }
}

#[test]
fn damaged_maps_tilesets_and_templates_never_panic() {
    let (studio, mut random) = (Studio::new(), Random::new(4));
    for name in ["garden.tmx", "garden.tmj", "stones.tsx", "start.tx"] {
        let (good, mut refused) = (text_of(name), 0);
        for _ in 0..ROUNDS {
            let mut text = good.clone();
            for _ in 0..=random.below(3) {
                let starts: Vec<_> = text.match_indices(['"', ':', '<']).map(|(at, _)| at + 1).collect();
                let start = starts[random.below(starts.len() as u32) as usize];
                let end = text[start..].find(['"', ',', '\n', ' ']).map_or(start, |length| start + length);
                text.replace_range(start..end, WORDS[random.below(WORDS.len() as u32) as usize]);
            }
            studio.save(name, &text);
            match Map::open(studio.path(if name == "garden.tmj" { name } else { "garden.tmx" })) {
                Ok(map) => look_at(&map),
                Err(MapError::Unplayable { problems, .. }) if !problems.is_empty() => {
                    assert!(!problems.concat().contains(char::is_control));
                    refused += 1;
                }
                Err(error) => panic!("{error:?} for {text}"),
            }
        }
        assert!((ROUNDS / 10..ROUNDS).contains(&refused), "{name}: {refused}");
        studio.save(name, good);
    }
}

#[test]
fn damaged_packages_never_panic() {
    let (good, mut random, mut refused) =
        (body_of(&Map::open(fixture("garden.tmx")).unwrap()), Random::new(5), 0);
    for _ in 0..5 * ROUNDS {
        let mut body = good.clone();
        for _ in 0..=random.below(3) {
            let byte = [0, 1, 0x7f, 0xff, random.below(256) as u8][random.below(5) as usize];
            body[random.below(good.len() as u32) as usize] = byte;
        }
        Map::from_package(&package_of(&body)).map_or_else(|_| refused += 1, |map| look_at(&map));
    }
    assert!((ROUNDS..5 * ROUNDS).contains(&refused), "{refused}");
}
