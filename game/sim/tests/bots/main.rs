//! How bots play.

#[expect(dead_code, reason = "the tests of the rules use the rest")]
#[path = "../rules/arena.rs"]
mod arena;
mod bot_match;
mod collecting;
mod ctf;
mod dodging;
mod goals;
mod large_maps;
mod matches;
mod online;
mod shooting;
mod stuck;
mod survival;
mod terrain;
#[path = "../../src/test_maps.rs"]
mod test_maps;
mod travel;
