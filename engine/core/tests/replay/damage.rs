//! Files that are cut off, damaged, of another game, or hostile.

use crate::helpers::{Flash, MothGame, game, hashes, open, record_moths, summary};
use cinderkeep_engine::replay::ReplayError;
use std::time::Duration;

type Chunk = (u8, Vec<u8>);

/// Takes a replay apart as docs/formats.md describes it.
fn split(bytes: &[u8]) -> Vec<Chunk> {
    let (mut rest, mut chunks) = (&bytes[12..], Vec::new());
    while !rest.is_empty() {
        let end = 13 + u32::from_le_bytes(rest[1..5].try_into().unwrap()) as usize;
        chunks.push((rest[0], rest[13..end].to_vec()));
        rest = &rest[end..];
    }
    chunks
}

/// Puts one together, with the right checksums.
fn join(chunks: &[Chunk]) -> Vec<u8> {
    let mut bytes = b"CKREPLAY\x01\0\0\0".to_vec();
    for (tag, payload) in chunks {
        let numbers = [payload.len() as u32, crc32fast::hash(payload)].map(u32::to_le_bytes);
        let head = [&[*tag], numbers.as_flattened()].concat();
        bytes.extend([&head[..], &crc32fast::hash(&head).to_le_bytes(), payload].concat());
    }
    bytes
}

fn refusal(bytes: &[u8]) -> String {
    open::<MothGame>(bytes).err().expect("it is refused").to_string()
}

/// Does all that a viewer can, within a bound on memory. Returns whether it played to the end.
fn survives(bytes: &[u8]) -> bool {
    let mut plays_to_end = false;
    let used = allocation_counter::measure(|| {
        let _ = summary(bytes);
        let Ok(mut player) = open::<MothGame>(bytes) else { return };
        let _ = player.scan(|_, _: Flash| ());
        (0..4).for_each(|_| _ = player.advance(Duration::from_millis(410)));
        plays_to_end = player.fault().is_none();
        player.seek(Duration::MAX);
        player.advance(Duration::MAX);
    });
    assert!(used.bytes_max < 64 << 20, "{} bytes", used.bytes_max);
    plays_to_end
}

#[test]
fn a_file_cut_off_anywhere_plays_its_whole_blocks_even_with_zeros_after_the_cut() {
    let (bytes, live) = record_moths(1, 150);
    let (chunks, mut lengths) = (split(&bytes), Vec::new());
    let ends = [3, 4, 5].map(|count| join(&chunks[..count]).len());
    for cut in (0..bytes.len()).filter(|cut| cut % 13 == 0 || ends.iter().any(|end| end.abs_diff(*cut) < 15))
    {
        let expected = [0, 60, 120, 150][ends.iter().filter(|end| **end <= cut).count()];
        let Ok(mut player) = open::<MothGame>(&bytes[..cut]) else {
            assert_eq!((expected, refusal(&bytes[..cut])), (0, ReplayError::Empty.to_string()));
            continue;
        };
        let summary = summary(&bytes[..cut]).unwrap();
        assert!(!player.is_complete() && !summary.is_complete && summary.duration == player.duration());
        assert_eq!(hashes(&mut player), live[..expected]);
        assert!(open::<MothGame>(&[&bytes[..cut], &[0; 4096]].concat()).unwrap().ticks() >= expected as u32);
        lengths.push(expected);
    }
    lengths.dedup();
    assert_eq!(lengths, [60, 120, 150]);
}

#[test]
fn no_flipped_bit_goes_unnoticed() {
    let (bytes, _) = record_moths(2, 70);
    for at in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1 << (at % 8);
        match open::<MothGame>(&damaged) {
            // The end chunk ends in zeros, as after a power cut.
            Ok(player) => assert!(
                !player.is_complete() && (player.damage().is_some() || at >= bytes.len() - 17),
                "byte {at}"
            ),
            Err(error) => {
                assert!(at < 12 || matches!(error, ReplayError::Damaged { .. }), "byte {at}: {error}")
            }
        }
    }
}

#[test]
fn foreign_newer_and_damaged_files_are_told_apart() {
    let (bytes, _) = record_moths(3, 150);
    assert_eq!(refusal(b"<?xml version=\"1.0\"?>"), "it is not a replay");
    assert_eq!(
        refusal(&[&bytes[..8], &[2], &bytes[9..]].concat()),
        "a newer version wrote it (format 2; this one reads up to 1): update to watch it"
    );
    game!(Chess, "chess/1", |_schema| {});
    assert_eq!(
        open::<Chess>(&bytes).err().unwrap().to_string(),
        "it is a replay of another game, \"lamp/1\""
    );
    for lost in [2, 3, 4] {
        let mut chunks = split(&bytes);
        chunks.remove(lost);
        let player = open::<MothGame>(&join(&chunks)).unwrap();
        assert!(player.damage().unwrap().to_string().ends_with(": a block is missing"));
    }
    let mut damaged = bytes.clone();
    damaged[40] ^= 1;
    assert_eq!(refusal(&damaged), "it is damaged at byte 12: a checksum is wrong");
}

#[test]
fn damage_costs_only_the_blocks_that_it_touches() {
    let (bytes, live) = record_moths(8, 240);
    let [second, third, last] = [3, 4, 6].map(|count| join(&split(&bytes)[..count]).len());
    let zeroed = |from: usize, to: usize| [&bytes[..from], &vec![0; to - from], &bytes[to..]].concat();
    for (damaged, lost) in [
        (zeroed(second, second + 5), 60..120),
        (zeroed(second + 30, second + 60), 60..120),
        (zeroed(second + 30, third + 30), 60..180),
        ([&bytes[..second + 30], &[b'B'; 1_000], &bytes[second + 30..]].concat(), 60..120),
        (zeroed(second, second + 5)[..last].to_vec(), 60..120),
    ] {
        let mut player = open::<MothGame>(&damaged).unwrap();
        assert_eq!(
            player.damage().unwrap().to_string(),
            format!("it is damaged at byte {second}: a checksum is wrong")
        );
        let expected = Vec::from_iter((0..240).map(|at| live[if lost.contains(&at) { 59 } else { at }]));
        assert_eq!(hashes(&mut player), expected);
        for at in 0..240 {
            player.seek(player.time_of(at as u32));
            assert_eq!(player.is_in_gap(), lost.contains(&at));
        }
        assert_eq!(summary(&damaged).unwrap().duration, player.duration());
    }
}

#[test]
fn a_block_that_is_repeated_or_years_ahead_is_left_out() {
    let (bytes, live) = record_moths(9, 120);
    for first_tick in [1, u32::MAX / 2] {
        let mut chunks = split(&bytes);
        chunks.insert(3, chunks[2].clone());
        chunks[3].1[..4].copy_from_slice(&first_tick.to_le_bytes());
        let mut player = open::<MothGame>(&join(&chunks)).unwrap();
        assert!(player.damage().is_some() && hashes(&mut player) == live);
    }
}

#[test]
fn a_chunk_from_a_later_build_is_skipped() {
    let (bytes, live) = record_moths(4, 70);
    let mut chunks = split(&bytes);
    chunks.insert(3, (b'X', vec![1, 2, 3]));
    assert_eq!(hashes(&mut open::<MothGame>(&join(&chunks)).unwrap()), live);
}

#[test]
fn a_block_that_does_not_decode_freezes_the_scene_until_a_seek_past_it() {
    let (bytes, live) = record_moths(5, 180);
    let mut chunks = split(&bytes);
    chunks[3].1[16..].fill(0xff);
    let mut player = open::<MothGame>(&join(&chunks)).unwrap();
    assert_eq!(hashes(&mut player), live[..59]);
    assert!(matches!(player.fault(), Some(ReplayError::Damaged { .. })));
    assert_eq!(player.advance(Duration::from_secs(1)).world().hash(), live[58]);
    player.seek(player.time_of(120));
    assert_eq!(player.advance(Duration::ZERO).world().hash(), live[120]);
}

#[test]
fn a_schema_with_any_numbers_in_it_neither_panics_nor_takes_much_memory() {
    let original = split(&record_moths(7, 30).0);
    let header = String::from_utf8(original[0].1.clone()).unwrap();
    let huge = u64::MAX.to_string();
    let mut headers = Vec::new();
    for number in ["0", "1", "17", "255", "1000", "4294967296", &huge, "-1", "1e-320", "1e308"] {
        for was in
            ["\"capacity\":6", "\"capacity\":3", "\"length\":2", "\"bits\":6", "\"step\":0.25", "rate\":60"]
        {
            assert!(header.contains(was), "{was} in {header}");
            headers.push(header.replace(was, &format!("{}:{number}", was.split(':').next().unwrap())));
        }
        for (sort, size) in [("array", "length"), ("list", "capacity")] {
            let of = |count: &str, item: &str| format!(r#"{{"{sort}":{{"{size}":{count},"item":{item}}}}}"#);
            for shape in
                [of(number, r#"{"struct":[]}"#), of(number, &of(&huge, "\"whole\"")), r#"{"enum":[]}"#.into()]
            {
                headers.push(header.replace("\"whole\"", &shape));
            }
        }
    }
    headers.push(
        header.replace("\"whole\"", &format!("{}0{}", "{\"option\":".repeat(5_000), "}".repeat(5_000))),
    );
    let with = |header: String| join(&[&[(b'H', header.into_bytes())], &original[1..]].concat());
    assert!(headers.into_iter().map(with).filter(|bytes| survives(bytes)).count() > 5);
}
