//! Joining, leaving, and choosing a name and a colour.

use super::{Context, despawn_owned_by, nicknames};
use crate::state::ResumePoint;
use crate::{
    BecameSpectator, ChooseColour, Cinderkeep, Nickname, PlayerCharacter, PlayerSession, Rename, Team,
};
use cinderkeep_engine::{Behaviour, PlayerId, World};

pub(super) struct Sessions;

impl Behaviour<Cinderkeep> for Sessions {
    type Object = PlayerSession;

    /// Forgets positions from the previous map.
    fn world_loaded(&self, context: &mut Context<'_>) {
        let now = context.tick();
        context.for_each_mut(|_, it: &mut PlayerSession| {
            (it.respawn_at, it.death_place, it.spawn_place) = (it.respawn_at.and(Some(now)), None, None);
            it.watching = None;
        });
    }

    fn player_joined(&self, context: &mut Context<'_>, player: PlayerId, name: &str) {
        open_session(context, player, name, false);
    }

    fn bot_joined(&self, context: &mut Context<'_>, player: PlayerId, name: &str) {
        open_session(context, player, name, true);
    }

    fn player_away(&self, context: &mut Context<'_>, player: PlayerId) {
        if let Some(session) = session_of(context, player) {
            (session.is_away, session.respawn_at, session.spawn_place) = (true, None, None);
        }
        despawn_owned_by::<PlayerCharacter>(context, player);
    }

    fn player_back(&self, context: &mut Context<'_>, player: PlayerId) {
        let now = context.tick();
        if let Some(session) = session_of(context, player) {
            (session.is_away, session.respawn_at) = (false, Some(now));
        }
    }

    fn player_became_spectator(&self, context: &mut Context<'_>, player: PlayerId) {
        if let Some((_, &PlayerSession { nickname, .. })) = context.world().owned_by(player) {
            context.emit(BecameSpectator { player, nickname });
        }
        self.player_left(context, player);
    }

    /// The character requires the session, and so is despawned with it.
    fn player_left(&self, context: &mut Context<'_>, player: PlayerId) {
        despawn_owned_by::<ResumePoint>(context, player);
        despawn_owned_by::<PlayerSession>(context, player);
    }
}

fn open_session(context: &mut Context<'_>, player: PlayerId, name: &str, is_bot: bool) {
    let wearers =
        |colour: &u8| context.world().iter::<PlayerSession>().filter(|(_, it)| it.colour == *colour).count();
    let colour = (0..PlayerSession::COLOURS).min_by_key(wearers).unwrap_or_default();
    context.spawn(PlayerSession {
        player,
        nickname: nickname_for(context.world(), player, name),
        is_bot,
        is_away: false,
        colour,
        score: 0,
        kills: 0,
        deaths: 0,
        team: Team::None,
        chosen_team: Team::None,
        respawn_at: Some(context.tick()),
        watching: None,
        death_place: None,
        spawn_place: None,
    });
}

/// A bot that has the colour takes the player's old one, so that people stand out as they chose.
pub(super) fn choose_colour(
    context: &mut Context<'_>,
    player: PlayerId,
    ChooseColour { colour }: ChooseColour,
) {
    if let Some(session) = session_of(context, player).filter(|_| colour < PlayerSession::COLOURS) {
        let old = std::mem::replace(&mut session.colour, colour);
        context.for_each_mut(|_, it: &mut PlayerSession| {
            if it.is_bot && it.colour == colour {
                it.colour = old;
            }
        });
    }
}

pub(super) fn rename(context: &mut Context<'_>, player: PlayerId, wanted: Rename) {
    let nickname = nickname_for(context.world(), player, &wanted.name);
    if let Some(session) = session_of(context, player) {
        session.nickname = nickname;
    }
}

/// `wanted`, made safe to show and distinct from the names of the other players.
pub fn nickname_for(world: &World, player: PlayerId, wanted: &str) -> Nickname {
    let others = world.iter::<PlayerSession>().filter(|(_, session)| session.player != player);
    nicknames::choose(wanted, others.map(|(_, session)| &*session.nickname))
}

/// The players who are not bots, whether or not they are away.
pub(crate) fn people(world: &World) -> impl Iterator<Item = &PlayerSession> {
    world.iter::<PlayerSession>().map(|(_, it)| it).filter(|it| !it.is_bot)
}

pub(crate) fn session_of<'a>(
    context: &'a mut Context<'_>,
    player: PlayerId,
) -> Option<&'a mut PlayerSession> {
    let (session, _) = context.world().owned_by::<PlayerSession>(player)?;
    context.get_mut(session)
}
