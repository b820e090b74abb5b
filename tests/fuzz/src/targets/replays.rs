//! A replay's file: listed, opened, played and sought in, as the game does it.

use super::Target;
use crate::parts::{self, Part, PartKind};
use crate::peers::{Scenario, add_bots, arm};
use crate::view::View;
use cinderkeep_engine::Server;
use cinderkeep_engine::replay::Encoder;
use cinderkeep_native::recording::{EXTENSION, list, open_replay};
use cinderkeep_sim::{ChatLine, Cinderkeep, DrawingTuning};
use std::hint::black_box;
use std::sync::mpsc;
use std::time::Duration;

pub(super) const REPLAYS: Target = Target {
    name: "replays",
    focus: &[PartKind::Header, PartKind::Block, PartKind::End, PartKind::Raw],
    run,
    seeds: || [(0, 12), (1, 30), (2, 45)].map(|(number, ticks)| record(number, ticks)).into(),
};

/// As docs/formats.md describes the container.
const PREAMBLE_BYTES: usize = 12;
const HEAD_BYTES: usize = 13;
const TAGS: [(PartKind, u8); 4] =
    [(PartKind::Header, b'H'), (PartKind::Package, b'A'), (PartKind::Block, b'B'), (PartKind::End, b'E')];

fn run(parts: Vec<Part>) -> bool {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let path = folder.path().join("match").with_extension(EXTENSION);
    std::fs::write(&path, parts.iter().flat_map(chunk).collect::<Vec<_>>()).expect("it is writable");
    black_box(list(folder.path()));
    let Ok(mut replay) = open_replay(&path) else { return false };

    let (game, mut view) = (replay.game().clone(), View::new());
    (0..12).for_each(|_| view.show(replay.advance(Duration::from_millis(190)), &game));
    let has_no_fault = replay.fault().is_none();
    let first_kill = replay.kills().first().map(|kill| kill.time);
    for time in [Duration::MAX, replay.duration() / 2, Duration::ZERO].into_iter().chain(first_kill) {
        replay.seek(time);
        view.show(replay.advance(Duration::ZERO), &game);
    }
    view.show(replay.advance(Duration::MAX), &game);
    has_no_fault
}

/// With the right checksums.
fn chunk(Part { kind, bytes }: &Part) -> Vec<u8> {
    let Some((_, tag)) = TAGS.iter().find(|(it, _)| it == kind) else {
        return if *kind == PartKind::Raw { bytes.clone() } else { Vec::new() };
    };
    let numbers = [bytes.len() as u32, crc32fast::hash(bytes)].map(u32::to_le_bytes);
    let head = [&[*tag], numbers.as_flattened()].concat();
    [&head[..], &crc32fast::hash(&head).to_le_bytes(), bytes].concat()
}

fn record(number: u8, ticks: u32) -> Vec<u8> {
    let scenario = Scenario { map: number % 2, mode: number, ..Scenario::default() };
    let (game, config) = (scenario.game(), scenario.config());
    let about = serde_json::json!({
        "map": "pit", "started_ms": 1, "terms": game.rules(), "next_map": "pit", "tuning": DrawingTuning::current(),
    });
    let mut encoder =
        Encoder::new::<Cinderkeep>(config.tick_rate, &about, game.map().package()).expect("it is small");
    let (mut server, (sender, frames)) =
        (Server::new(game, config).expect("the settings are valid"), mpsc::channel());
    server.observe(move |_, _, frame| sender.send(frame).expect("the frames are read afterwards"));
    add_bots(&mut server, 3);
    for tick in 0..ticks {
        if tick % 20 == 5 {
            arm(&mut server);
            server.broadcast(&ChatLine::from_server("Fight").expect("it is short")).expect("it fits");
        }
        server.advance(server.deadline());
    }
    frames.try_iter().for_each(|frame| encoder.push(&frame).expect("it is small"));

    let file = encoder.finish();
    let (preamble, mut rest) = file.split_at(PREAMBLE_BYTES);
    let mut parts = vec![PartKind::Raw.with(preamble)];
    while let [tag, a, b, c, d, ..] = *rest {
        let chunk;
        (chunk, rest) = rest.split_at(HEAD_BYTES + u32::from_le_bytes([a, b, c, d]) as usize);
        let (kind, _) = TAGS.iter().find(|(_, it)| *it == tag).expect("every kind of chunk is listed");
        parts.push(kind.with(&chunk[HEAD_BYTES..]));
    }
    parts::join(&parts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutate;
    use cinderkeep_engine::Random;
    use cinderkeep_engine::replay::{ReplayError, Summary};

    /// A mutant that a check refuses has passed the earlier ones, so the fuzzer would find a bug there.
    #[test]
    fn the_quick_run_reaches_a_fault_behind_any_check_of_the_header() {
        let (seeds, mut random, mut reasons) = (REPLAYS.seeds(), Random::new(8), Vec::new());
        for seed in seeds.iter().cycle().take(800) {
            let parts = parts::split(&mutate(&REPLAYS, seed, &mut random, None));
            let file = std::io::Cursor::new(parts.iter().flat_map(chunk).collect::<Vec<_>>());
            match Summary::<serde_json::Value>::read::<Cinderkeep>(file) {
                Err(ReplayError::Damaged { reason, .. }) => reasons.push(reason),
                Err(ReplayError::OtherGame(_)) => reasons.push("another game"),
                _ => {}
            }
        }
        for check in [
            "its header makes no sense",
            "another game",
            "its tick rate is out of range",
            "its types are too many or too large",
            "two of its types have one name",
        ] {
            let count = reasons.iter().filter(|reason| **reason == check).count();
            assert!(count >= 5, "{count} mutants were refused with {check:?}");
        }
    }
}
