//! Interest management: the area of the map that each player is sent.

use crate::tuning::{movement::RUN_TILES_PER_S, view::*};
use crate::{Kill, Map, PlayerCharacter, PlayerSession};
use cinderkeep_engine::{Area, PlayerId, Vec2, World};

/// The area around the player's character or its place of death, and around an imminent respawn. A dead player who
/// watches another is sent that one's area.
pub(crate) fn view(map: &Map, world: &World, player: PlayerId) -> Area {
    let session_of = |player| world.owned_by::<PlayerSession>(player).map(|(_, it)| it);
    let own = session_of(player);
    let session = own.and_then(|it| session_of(it.watching?)).or(own);
    let character =
        world.owned_by::<PlayerCharacter>(session.map_or(player, |it| it.player)).map(|(_, it)| it);
    let alive = character.map(|it| it.position);
    let size = Vec2::new(map.width() as f32, map.height() as f32);
    // Before the first spawn the camera shows the middle of the map.
    let first = alive.or(session.and_then(|it| it.death_place)).unwrap_or(size / 2.0);
    let second = own.and_then(|it| it.spawn_place).unwrap_or(first);
    let (min, max) = camera_bounds(size, first.min(second), first.max(second));
    let (min, max) = if map.is_open() { with_sky(size, min, max, [first, second]) } else { (min, max) };
    // On a slow link the engine gives priority to objects near the area's centre. So the area is centred on
    // the character even where the map's edge has stopped the camera. The extra area lies outside the map.
    let middle = first.midpoint(second);
    let margin = MARGIN_TILES + character.map_or(Vec2::ZERO, lead).abs();
    Area::around(middle, (middle - min).max(max - middle) + margin)
}

/// Everyone is told of a kill, but in a crowd only those who see some of the way from the victim to the killer.
pub(crate) fn kill_area(kill: &Kill) -> Area {
    kill.killer_place
        .map_or(Area::around(Vec2::ZERO, Vec2::MAX), |place| Area::spanning(kill.position, place))
}

/// How much further than a runner `character` gets in the time that the margin covers, as after a swing.
pub(crate) fn lead(character: &PlayerCharacter) -> Vec2 {
    let speed = character.velocity.x;
    Vec2::X * (speed - speed.clamp(-RUN_TILES_PER_S, RUN_TILES_PER_S)) * WARNING_S
}

/// The corners of everything that the camera can show while the character is between `min` and `max`. The
/// camera stops at the map's edge, and so shows more on the other side.
fn camera_bounds(map_size: Vec2, min: Vec2, max: Vec2) -> (Vec2, Vec2) {
    let middle = map_size / 2.0;
    let travel = (middle - WINDOW_HALF_TILES).max(Vec2::ZERO);
    let centre = |focus: Vec2| focus.clamp(middle - travel, middle + travel);
    (centre(min - CAMERA_PLAY_TILES) - WINDOW_HALF_TILES, centre(max + CAMERA_PLAY_TILES) + WINDOW_HALF_TILES)
}

/// On an open map the camera also follows a character out, and shows the sky over a low map.
fn with_sky(map_size: Vec2, min: Vec2, max: Vec2, [first, second]: [Vec2; 2]) -> (Vec2, Vec2) {
    let min = min.with_y(min.y.min(map_size.y - 2.0 * WINDOW_HALF_TILES.y));
    (min.min(first.min(second) - SCREEN_HALF_TILES), max.max(first.max(second) + SCREEN_HALF_TILES))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDE: Vec2 = Vec2::new(400.0, 200.0);

    #[test]
    fn in_the_open_the_screen_is_centred_on_the_character() {
        let place = Vec2::new(150.0, 90.0);
        assert_eq!(camera_bounds(WIDE, place, place), (place - SCREEN_HALF_TILES, place + SCREEN_HALF_TILES));
    }

    #[test]
    fn an_open_map_adds_the_sky_over_a_low_one_and_the_screen_round_whoever_leaves_it() {
        let seen = |size: Vec2, place: Vec2| {
            let (min, max) = camera_bounds(size, place, place);
            with_sky(size, min, max, [place; 2])
        };
        assert_eq!(seen(Vec2::new(400.0, 4.0), Vec2::new(150.0, 3.0)).0.y, 4.0 - 2.0 * WINDOW_HALF_TILES.y);
        let (above, beside) = (Vec2::new(-20.0, -9.0), Vec2::new(420.0, 90.0));
        assert_eq!(seen(WIDE, above).0, above - SCREEN_HALF_TILES);
        assert_eq!(seen(WIDE, beside).1, beside + SCREEN_HALF_TILES);
    }

    #[test]
    fn in_a_corner_a_whole_window_of_the_map_is_shown() {
        assert_eq!(camera_bounds(WIDE, Vec2::ONE, Vec2::ONE), (Vec2::ZERO, WINDOW_HALF_TILES * 2.0));
        assert_eq!(camera_bounds(WIDE, WIDE - 1.0, WIDE - 1.0), (WIDE - WINDOW_HALF_TILES * 2.0, WIDE));
    }
}
