//! Each target on its seeds and on seeded mutations of them, without libFuzzer.

use cinderkeep_engine::Random;
use cinderkeep_fuzz::{Target, mutate};

const MAX_BYTES: u64 = 128 << 20;

fn survives(name: &str, rounds: usize) {
    let target = Target::ALL.into_iter().find(|it| it.name == name).unwrap();
    let (seeds, mut random, mut played) = (target.seeds(), Random::new(8), 0);
    for (index, seed) in seeds.iter().enumerate() {
        assert!(target.run(seed), "seed {index} was refused");
    }
    for (round, seed) in seeds.iter().cycle().take(rounds).enumerate() {
        let mutant = mutate(&target, seed, &mut random, None);
        let used = allocation_counter::measure(|| played += usize::from(target.run(&mutant)));
        assert!(used.bytes_max < MAX_BYTES, "round {round} took {} bytes", used.bytes_max);
    }
    // Otherwise the mutations are too destructive to pass the first check, or too mild to matter.
    assert!((rounds / 20..rounds).contains(&played), "{played} of {rounds} were played");
}

#[test]
fn a_client_survives_any_snapshots_turns_and_states() {
    survives("snapshots", 600);
}

#[test]
fn a_server_and_its_other_players_survive_any_inputs() {
    survives("inputs", 300);
}

#[test]
fn both_ends_survive_any_control_messages() {
    survives("control", 400);
}

#[test]
fn any_map_is_refused_or_played() {
    survives("maps", 1_500);
}

#[test]
fn any_replay_is_refused_or_played() {
    survives("replays", 800);
}

#[test]
fn a_directory_its_host_and_its_client_survive_any_datagrams_queries_and_links() {
    survives("directory", 2_000);
}
