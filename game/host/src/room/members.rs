//! The people in a room.

use super::vote::Voter;
use crate::moderation::MuteId;
use crate::{Identifiers, Moderation};
use cinderkeep_engine::{ConnectionId, PlayerId, Stage, World};
use cinderkeep_session::{address_group, is_private};
use cinderkeep_sim::control::{PeopleInfo, Role};
use cinderkeep_sim::{Cinderkeep, Nickname, PlayerSession, Team, nickname_for};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

/// A player or a spectator.
#[derive(Clone, Debug, Default)]
pub struct Member {
    /// Its name is the one that they asked for, which the rules may have changed.
    pub(super) identifiers: Identifiers,
    pub(super) role: Role,
    /// Whether they gave a password or have a listed key.
    pub(super) is_known: bool,
    pub(super) mute: Option<MuteId>,
    pub(super) is_spectator: bool,
    /// `None` until the first tick, and while their place is held.
    pub(super) connection: Option<ConnectionId>,
    pub(super) is_greeted: bool,
    /// When the [limit on chat](super::chat_limit) last let them speak.
    pub(super) spoke_at: Option<Duration>,
}

impl Member {
    /// Strangers from one address count as one person. Those on the local network are no strangers.
    pub(super) fn voter(&self, player: PlayerId) -> Voter {
        match (self.identifiers.address.filter(|it| !self.is_known && !is_private(*it)), self.identifiers.key)
        {
            (Some(address), _) => Voter::Address(address_group(address)),
            (None, Some(key)) => Voter::Key(key),
            (None, None) => Voter::Player(player),
        }
    }
}

#[derive(Default)]
pub(super) struct Members {
    pub all: BTreeMap<PlayerId, Member>,
    /// Set when the [`PeopleInfo`] may differ from what was last sent.
    pub has_changed: bool,
}

impl Members {
    /// Follows the engine's list. Gives those who are on a new connection, and so know nothing yet.
    pub fn update(&mut self, stage: &Stage<'_, Cinderkeep>) -> Vec<PlayerId> {
        let mut arrivals = Vec::new();
        for person in stage.people() {
            let Some(member) = self.all.get_mut(&person.player) else { continue };
            if std::mem::replace(&mut member.connection, person.connection) != person.connection {
                arrivals.extend(person.connection.and(Some(person.player)));
            }
            if person.is_spectator != member.is_spectator
                || (person.is_spectator && person.name != member.identifiers.name)
            {
                (member.is_spectator, member.identifiers.name) = (person.is_spectator, person.name.into());
                self.has_changed = true;
            }
        }
        self.has_changed |= !arrivals.is_empty();
        arrivals
    }

    /// Removes and gives those who have left.
    pub fn take_leavers(&mut self, stage: &Stage<'_, Cinderkeep>) -> Vec<(PlayerId, Identifiers)> {
        if self.all.len() == stage.people().count() {
            return Vec::new();
        }
        let present = BTreeSet::from_iter(stage.people().map(|it| it.player));
        let gone = Vec::from_iter(self.all.keys().copied().filter(|it| !present.contains(it)));
        self.has_changed = true;
        let leaver = |player| Some((player, self.identifiers(stage.world(), player)?));
        let leavers = gone.into_iter().filter_map(leaver).collect();
        self.all.retain(|player, _| present.contains(player));
        leavers
    }

    pub fn end_expired_mutes(&mut self, moderation: &Moderation, now: Duration) {
        for member in self.all.values_mut() {
            self.has_changed |= member.mute.take_if(|mute| !moderation.is_in_force(*mute, now)).is_some();
        }
    }

    /// The name that the others see.
    pub fn nickname(&self, world: &World, player: PlayerId) -> Nickname {
        let asked = self.all.get(&player).map_or("", |it| &it.identifiers.name);
        let session = world.owned_by::<PlayerSession>(player);
        session.map_or_else(|| nickname_for(world, player, asked), |(_, it)| it.nickname)
    }

    /// With the name that the others see.
    pub fn identifiers(&self, world: &World, player: PlayerId) -> Option<Identifiers> {
        Some(Identifiers {
            name: self.nickname(world, player).to_string(),
            ..self.all.get(&player)?.identifiers.clone()
        })
    }

    /// Whom a mute or a kick by vote keeps covering. An address that its people don't vote as one is left out, since
    /// a proxy or a household may share it.
    pub fn identifiers_as_voter(&self, world: &World, player: PlayerId) -> Option<Identifiers> {
        let is_by_address = matches!(self.all.get(&player)?.voter(player), Voter::Address(_));
        let identifiers = self.identifiers(world, player)?;
        let address = identifiers.address.filter(|_| is_by_address || identifiers.key.is_none());
        Some(Identifiers { address, ..identifiers })
    }

    /// Keeps their present name, which their session takes with it.
    pub fn kick(&mut self, stage: &mut Stage<'_, Cinderkeep>, player: PlayerId, reason: &str) {
        let name = self.nickname(stage.world(), player).to_string();
        self.all.entry(player).and_modify(|it| it.identifiers.name = name);
        stage.kick(player, reason);
    }

    pub fn ids(&self) -> impl Iterator<Item = PlayerId> {
        self.all.keys().copied()
    }

    /// The owner, even as a spectator, and all who are connected and have a seat.
    pub fn electorate(&self) -> impl Iterator<Item = (PlayerId, Voter)> {
        let has_say = |it: &Member| it.connection.is_some() && (!it.is_spectator || it.role == Role::Owner);
        self.all.iter().filter(move |(_, it)| has_say(it)).map(|(player, it)| (*player, it.voter(*player)))
    }

    pub fn owner(&self) -> Option<PlayerId> {
        self.all.iter().find(|(_, it)| it.role == Role::Owner).map(|(player, _)| *player)
    }

    pub fn info(&self, world: &World) -> PeopleInfo {
        let those = |test: fn(&Member) -> bool| self.all.iter().filter(move |(_, it)| test(it));
        PeopleInfo {
            spectators: those(|it| it.is_spectator).map(|(id, _)| (*id, self.nickname(world, *id))).collect(),
            muted: those(|it| it.mute.is_some()).map(|(id, _)| *id).collect(),
            roles: those(|it| it.role != Role::Player).map(|(id, it)| (*id, it.role)).collect(),
        }
    }
}

pub(super) fn people_on(world: &World, team: Team) -> Vec<PlayerId> {
    let side = world.iter::<PlayerSession>().filter(|(_, it)| it.team == team && !it.is_bot);
    side.map(|(_, it)| it.player).collect()
}
