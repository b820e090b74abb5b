//! How bots play.

#[expect(dead_code, reason = "the tests of the rules use the rest")]
#[path = "../rules/arena.rs"]
mod arena;
mod bout;
mod collecting;
mod dodging;
mod expanses;
mod goals;
mod matches;
mod online;
mod shooting;
mod stillness;
mod terrain;
mod travel;
