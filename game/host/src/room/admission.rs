//! Who gets into a room, and in which role.

use super::{Member, RoomHost};
use crate::{Identifiers, MatchSettings, PlayerKey, Services};
use cinderkeep_engine::host::Login;
use cinderkeep_sim::control::Role;
use std::time::Duration;

impl<S: Services> RoomHost<S> {
    pub(super) fn answer_login(&mut self, login: Login<Member>) {
        // A sleeping room has not taken up a reload yet.
        let (prepared, now) = (self.shared.get(), self.now());
        let key = login.proof().and_then(|proof| prepared.services.verify(proof));
        if login.proof().is_some() && key.is_none() {
            return login.refuse("the server could not check your player key");
        }
        if let Some(notice) = key.zip(prepared.services.records()).and_then(|(key, it)| it.ban_notice(key)) {
            return login.refuse(&notice);
        }
        let identifiers = Identifiers { name: login.name().into(), key, address: login.address() };
        let is_owner = prepared.settings.owner_token.is_some_and(|token| token == login.credentials());
        let role = if is_owner { Role::Owner } else { role_of(key, &prepared.settings) };
        // These may share an address with someone who was removed or muted.
        let is_exempt = role != Role::Player;
        self.barred.retain(|(_, until)| now < *until);
        let bars = self.barred.iter().filter(|(barred, _)| !is_exempt && barred.may_be(&identifiers));
        if let Some(until) = bars.map(|(_, until)| *until).max() {
            let minutes = (until - now).as_secs().div_ceil(60);
            return login
                .refuse(&format!("you were removed from this match, and can come back in {minutes} min"));
        }
        let is_listed = is_exempt || key.is_some_and(|it| prepared.settings.reserved.contains(&it));
        let address = identifiers.address.filter(|_| !is_exempt);
        let mute = prepared.moderation.mute_of(&Identifiers { address, ..identifiers.clone() }, now);
        let is_known = is_listed || prepared.settings.server.password.is_some();
        let member = Member { identifiers, role, is_known, mute, ..Member::default() };
        if is_listed { login.accept_with_reserved_seat(member) } else { login.accept(member) }
    }

    pub(super) fn bar(&mut self, identifiers: Identifiers, duration: Duration) {
        self.barred.push((identifiers, self.now() + duration));
    }

    /// After the list of moderators has changed.
    pub(super) fn update_roles(&mut self) {
        for member in self.members.all.values_mut().filter(|it| it.role != Role::Owner) {
            member.role = role_of(member.identifiers.key, &self.prepared.settings);
        }
        self.members.has_changed = true;
    }
}

fn role_of(key: Option<PlayerKey>, settings: &MatchSettings) -> Role {
    if key.is_some_and(|it| settings.moderators.contains(&it)) { Role::Moderator } else { Role::Player }
}
