//! What a match is played on, and under which settings.

use crate::parts::{Part, PartKind};
use cinderkeep_engine::{Netcode, ServerConfig, TickRate};
use cinderkeep_sim::{Cinderkeep, Map, MatchRules, Mode};
use std::sync::LazyLock;

pub(super) const PASSWORD: &str = "ember";
const WIDTH: usize = 16;
const HEIGHT: usize = 8;

/// A small map with one of everything, and a gap in its wall if it `is_open`.
pub(crate) fn small_map(is_open: bool) -> String {
    let layer = |name: &str, is_painted: &dyn Fn(usize, usize) -> bool| {
        let cells = (0..WIDTH * HEIGHT).map(|at| if is_painted(at % WIDTH, at / WIDTH) { "1" } else { "0" });
        let cells = cells.collect::<Vec<_>>().join(",");
        format!(
            r#"<layer name="{name}" width="{WIDTH}" height="{HEIGHT}"><data encoding="csv">{cells}</data></layer>"#
        )
    };
    let layers = [
        layer("solid", &|x, y| x == 0 || y == HEIGHT - 1 || !is_open && (x == WIDTH - 1 || y == 0)),
        layer("platforms", &|x, y| y == 4 && (6..10).contains(&x)),
        layer("lava", &|x, y| (x, y) == (12, 6)),
    ];
    let marks = [
        ("spawn", "", 72),
        ("spawn", "", 168),
        ("pickup", "firebomb", 72),
        ("pickup", "scattergun", 168),
        ("pickup", "health", 120),
        ("prop", "crate", 92),
        ("prop", "orb", 148),
    ];
    let marks =
        marks.map(|(class, name, x)| format!(r#"<object type="{class}" name="{name}" x="{x}" y="112"/>"#));
    format!(
        r#"<map orientation="orthogonal" width="{WIDTH}" height="{HEIGHT}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
        {}<objectgroup>{}
        <object type="goal" name="red" x="16" y="80" width="32" height="32"/>
        <object type="goal" name="blue" x="208" y="80" width="32" height="32"/></objectgroup></map>"#,
        layers.concat(),
        marks.concat()
    )
}

/// The last is built in, and so is not sent.
static MAPS: LazyLock<[Map; 3]> = LazyLock::new(|| {
    let small_map = |is_open| Map::from_tmx("pit", &small_map(is_open)).expect("it is playable");
    [small_map(false), small_map(true), Map::built_in(Mode::Goals.default_map()).expect("it is built in")]
});

/// Each number is an index that wraps around its choices.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scenario {
    pub netcode: u8,
    pub map: u8,
    pub mode: u8,
    pub has_reported_hits: bool,
}

impl Scenario {
    pub fn read(bytes: &[u8]) -> Self {
        let [netcode, map, mode, reported] = std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        Self { netcode, map, mode, has_reported_hits: reported & 1 == 1 }
    }

    pub fn part(self) -> Part {
        PartKind::Scenario.with([self.netcode, self.map, self.mode, self.has_reported_hits.into()])
    }

    pub fn on_next_map(self) -> Self {
        Self { map: u8::from(self.map == 0), ..self }
    }

    pub fn game(self) -> Cinderkeep {
        let rules =
            MatchRules { warm_up_s: None, ..MatchRules::standard(wrapping_pick(&Mode::ALL, self.mode)) };
        let game = Cinderkeep::on(wrapping_pick(&*MAPS, self.map)).with_rules(rules).with_next_map("pit");
        let reports = self.has_reported_hits && self.config().netcode() == Netcode::Snapshots;
        if reports { game.with_reported_hits() } else { game }
    }

    pub fn config(self) -> ServerConfig {
        let mut config = ServerConfig::new(wrapping_pick(Netcode::ALL, self.netcode));
        config.tick_rate = TickRate::new(20).expect("it is the lowest");
        // A client stops at the first hash after a mutation, so it gets a while to play on.
        config.hash_interval = std::time::Duration::from_secs(1);
        config.password = Some(PASSWORD.into());
        config
    }
}

fn wrapping_pick<T: Clone>(choices: &[T], number: u8) -> T {
    choices[usize::from(number) % choices.len()].clone()
}
