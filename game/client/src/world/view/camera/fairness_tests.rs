//! Checks the camera against the real rules: players see whoever can hit them, and are sent all that they can see.

use super::*;
use cinderkeep_engine::{Button, Game, PlayerId, Random, Server, ServerConfig, Stage, Watch};
use cinderkeep_sim::tuning::body::MUZZLE_HEIGHT_TILES;
use cinderkeep_sim::tuning::view::MARGIN_TILES;
use cinderkeep_sim::tuning::weapons::firebomb::{GRAVITY_TILES_PER_S2, SPEED_TILES_PER_S};
use cinderkeep_sim::{Cinderkeep, Firebomb, Hit, Input, Map, Shot, Weapon, WeaponKind};
use std::sync::mpsc::{Sender, channel};

const SHOOTER: PlayerId = PlayerId(1);
const VICTIM: PlayerId = PlayerId(2);
/// From portrait to 32:9, with a viewport of the sandbox and windows that need resampling.
const WINDOWS: [(f32, f32); 9] = [
    (1080.0, 1920.0),
    (800.0, 600.0),
    (423.0, 331.0),
    (1920.0, 1200.0),
    (1280.0, 720.0),
    (1600.0, 900.0),
    (1367.0, 701.0),
    (2560.0, 1080.0),
    (5120.0, 1440.0),
];
/// Width, height, and whether the edges are open.
const MAPS: [(usize, usize, bool); 4] = [(90, 50, false), (90, 50, true), (41, 23, false), (24, 8, true)];

/// Two players who are held wherever a test puts them, on an empty map.
struct Duel {
    server: Server<Cinderkeep>,
    inputs: Sender<Input>,
    watch: Watch<(Option<Shot>, bool)>,
    size: Vec2,
    is_open: bool,
}

impl Duel {
    fn on((width, height, is_open): (usize, usize, bool)) -> Self {
        let cells = format!("{}1", "0,".repeat(width * height - 1));
        let extent = format!(r#"width="{width}" height="{height}""#);
        let edges = if is_open { "" } else { r#"<property name="edges" value="solid"/>"# };
        let (x, y) = (width * 16 - 8, height * 16 - 16);
        let tmx = format!(
            r#"<map version="1.10" orientation="orthogonal" {extent} tilewidth="16" tileheight="16">
            <properties>{edges}</properties>
            <tileset firstgid="1" name="blocks" tilewidth="16" tileheight="16" tilecount="1" columns="1"/>
            <layer name="solid" {extent}><data encoding="csv">{cells}</data></layer>
            <objectgroup><object id="1" type="spawn" x="{x}" y="{y}"><point/></object></objectgroup></map>"#
        );
        let map = Map::from_tmx("empty", &tmx).unwrap();
        assert_eq!(map.is_open(), is_open);
        let mut server = Server::new(Cinderkeep::on(map).harmless(), ServerConfig::default()).unwrap();
        let (inputs, received) = channel();
        server.set_director(move |stage: &mut Stage<'_, Cinderkeep>| {
            if stage.tick().0 == 0 {
                ["Ada", "Bob"].into_iter().for_each(|name| _ = stage.add_bot(name));
            }
            stage.set_input(SHOOTER, received.try_recv().unwrap_or_default());
        });
        (0..30).for_each(|_| server.advance(server.deadline()));
        let mut watch = Watch::<(Option<Shot>, bool)>::new();
        watch.on_event::<Shot>(|seen, shot, _| seen.0 = Some(*shot));
        watch.on_event::<Hit>(|seen, hit, _| seen.1 |= hit.victim == VICTIM);
        Self { server, inputs, watch, size: Vec2::new(width as f32, height as f32), is_open }
    }

    /// The nearest place that a character can be in. On an open map it may be falling out.
    fn possible(&self, place: Vec2) -> Vec2 {
        match self.is_open {
            true => place.with_y(place.y.min(self.size.y + 0.5)),
            false => place.clamp(PlayerCharacter::HALF_SIZE, self.size - PlayerCharacter::HALF_SIZE),
        }
    }

    /// Often at an edge or beyond it.
    fn any_place(&self, random: &mut Random) -> Vec2 {
        self.possible(self.size / 2.0 + spread(random) * (self.size / 2.0 + 8.0))
    }

    fn change(&mut self, player: PlayerId, change: impl FnOnce(&mut PlayerCharacter)) {
        let (id, _) = self.server.world().owned_by::<PlayerCharacter>(player).unwrap();
        self.server.edit(|context| change(context.get_mut(id).unwrap()));
    }

    /// If the shot hurts, where the shooter fired it from and where the victim then is.
    fn shoot(&mut self, weapon: WeaponKind, places: [Vec2; 2], aim: Vec2) -> Option<[Vec2; 2]> {
        self.change(SHOOTER, |it| {
            it.weapon = Weapon::default();
            it.weapon.give(weapon);
        });
        self.inputs
            .send(Input { fire: Button { held: true, pressed: true }, aim, ..Input::default() })
            .unwrap();
        let mut seen = (None, false);
        loop {
            for (player, place) in [SHOOTER, VICTIM].into_iter().zip(places) {
                self.change(player, |it| (it.position, it.velocity) = (place, Vec2::ZERO));
            }
            self.server.advance(self.server.deadline());
            self.watch.dispatch(self.server.scene(), &mut seen);
            if self.server.world().iter::<Firebomb>().next().is_none() {
                let victim = self.server.world().owned_by::<PlayerCharacter>(VICTIM)?.1.position;
                return seen
                    .0
                    .filter(|_| seen.1)
                    .map(|it| [it.origin + Vec2::Y * MUZZLE_HEIGHT_TILES, victim]);
            }
        }
    }

    /// In every window, with the camera leading, trailing and thrown as far as it goes in each direction.
    fn views_of(&self, place: Vec2) -> impl Iterator<Item = Projection> {
        let ways = [-1.0, 0.0, 1.0].into_iter().flat_map(|x| [-1.0, 0.0, 1.0].map(|y| Vec2::new(x, y)));
        ways.flat_map(move |way| {
            let mut camera = Camera::new(self.size).with_open_edges(self.is_open);
            camera.follow(Some(place + way * 30.0), 0.5 + way, 0.0);
            camera.follow(Some(place), 0.5 + way, 0.001);
            camera.kick(way * 9.0);
            WINDOWS.map(|window| camera.projection(window.into()))
        })
    }
}

/// From -1 to 1 each way.
fn spread(random: &mut Random) -> Vec2 {
    Vec2::new(random.range(-1.0..1.0), random.range(-1.0..1.0))
}

/// The direction of the low or the high arc that passes `offset` from the muzzle.
fn lob(offset: Vec2, is_high: bool) -> Vec2 {
    let level_range = SPEED_TILES_PER_S.powi(2) / GRAVITY_TILES_PER_S2;
    let root = (level_range.powi(2) - offset.x.powi(2) + 2.0 * offset.y * level_range).max(0.0).sqrt();
    Vec2::new(offset.x, if is_high { -root } else { root } - level_range)
}

#[test]
fn whoever_is_hurt_by_any_weapon_sees_where_it_was_fired_from_in_every_window() {
    let mut random = Random::new(1);
    for weapon in WeaponKind::ALL {
        let mut furthest = Vec2::ZERO;
        for map in MAPS {
            let mut duel = Duel::on(map);
            for _ in 0..600 {
                let victim = duel.any_place(&mut random);
                let shooter = duel.possible(victim + spread(&mut random) * Vec2::new(24.0, 14.0));
                let aim = match weapon.tuning().rays {
                    Some(_) => victim + spread(&mut random) * PlayerCharacter::HALF_SIZE,
                    None => shooter + lob(victim - shooter, random.chance(0.5)),
                };
                let Some([shooter, victim]) = duel.shoot(weapon, [shooter, victim], aim) else { continue };
                furthest = furthest.max((shooter - victim).abs());
                for view in duel.views_of(victim) {
                    assert!(
                        view.shows(shooter, 0.0),
                        "{weapon:?} from {shooter} to {victim} on {map:?}: {view:?}"
                    );
                }
            }
        }
        let range =
            weapon.tuning().rays.map_or(ATTACKER_TILES, |it| ATTACKER_TILES.min(Vec2::splat(it.range_tiles)));
        assert!(furthest.cmpgt(range - 0.5).all(), "{weapon:?} was only tried as far as {furthest}");
    }
}

#[test]
fn what_the_server_sends_covers_every_window_with_its_margin_to_spare() {
    #[derive(serde::Deserialize)]
    struct Corners {
        min: Vec2,
        max: Vec2,
    }
    let mut random = Random::new(1);
    for map in MAPS {
        let mut duel = Duel::on(map);
        for _ in 0..300 {
            let place = duel.any_place(&mut random);
            duel.change(VICTIM, |it| it.position = place);
            let area = duel.server.game().view(duel.server.world(), VICTIM).unwrap();
            let sent: Corners = toml::Value::try_from(area).unwrap().try_into().unwrap();
            let spare = MARGIN_TILES - MAX_SHAKE_TILES - ROUNDING_TILES;
            for (min, max) in duel.views_of(place).map(Projection::bounds) {
                let is_covered = sent.min.cmple(min - spare).all() && sent.max.cmpge(max + spare).all();
                assert!(is_covered, "{min} to {max} at {place} on {map:?}, but {area:?} is sent");
            }
        }
    }
}
