//! Sets up and edits matches for tests.

use cinderkeep_engine::{JoinRequest, LinkProfile, Networked, PlayerId, Sandbox, Vec2};
use cinderkeep_host::MatchSettings;
use cinderkeep_sim::{Cinderkeep, MatchRules, Mode, PlayerCharacter, PlayerSession, Prop, PropKind, Team};

/// On the court's floor, with room to either side and above.
pub const FLOOR: Vec2 = Vec2::new(10.0, 27.0);

/// A match that the player `name` is joining, and their client.
pub fn joining(settings: MatchSettings, name: &str) -> (Sandbox<Cinderkeep>, usize) {
    let mut sandbox = Sandbox::new(settings.start().unwrap(), 1);
    let client = sandbox.join(JoinRequest::new(name), LinkProfile::default());
    (sandbox, client)
}

/// Changes every `T` on the server.
pub fn edit_all<T: Networked>(sandbox: &mut Sandbox<Cinderkeep>, mut change: impl FnMut(&mut T)) {
    sandbox.server_mut().edit(|context| context.for_each_mut(|_, object| change(object)));
}

/// Changes the character of `player` on the server.
pub fn edit_character(
    sandbox: &mut Sandbox<Cinderkeep>,
    player: PlayerId,
    change: impl FnOnce(&mut PlayerCharacter),
) {
    sandbox.server_mut().edit(|context| {
        let (id, _) = context.world().owned_by::<PlayerCharacter>(player).unwrap();
        change(context.get_mut(id).unwrap());
    });
}

pub fn goals_match() -> MatchSettings {
    let rules = MatchRules { mode: Mode::Goals, ..MatchRules::default() };
    MatchSettings { map: rules.mode.default_map().into(), rules, ..MatchSettings::default() }
}

/// Replaces the props with one at each of `places`.
pub fn set_props(sandbox: &mut Sandbox<Cinderkeep>, kind: PropKind, places: &[Vec2]) {
    sandbox.server_mut().edit(|context| {
        let old: Vec<_> = context.world().iter::<Prop>().map(|(id, _)| id).collect();
        old.into_iter().for_each(|id| context.despawn(id));
        for &place in places {
            context.spawn(Prop::new(kind, place));
        }
    });
}

/// Puts the first prop into the goal of `against`, as thrown by a player of `side`.
pub fn score(sandbox: &mut Sandbox<Cinderkeep>, side: Team, against: Team) {
    let goal = *sandbox.server().game().map().goals().iter().find(|goal| goal.team == against).unwrap();
    sandbox.server_mut().edit(|context| {
        let (world, now) = (context.world(), context.tick());
        let scorer = world.iter::<PlayerSession>().find(|(_, it)| it.team == side).unwrap().1.player;
        let (id, _) = world.iter::<Prop>().next().unwrap();
        let prop = context.get_mut(id).unwrap();
        prop.motion.position = goal.min.midpoint(goal.max);
        prop.custody.touch(scorer, now);
    });
}
