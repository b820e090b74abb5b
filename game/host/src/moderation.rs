//! What all of a server's rooms know of people: who is muted, and who has just left.

use crate::PlayerKey;
use cinderkeep_session::address_group;
use core::net::IpAddr;
use parking_lot::Mutex;
use std::collections::{BTreeMap, VecDeque};
use std::{sync::Arc, time::Duration};

/// Beyond these the oldest is forgotten.
const MAX_MUTES: usize = 1_000;
const MAX_LEAVERS: usize = 200;
/// How long someone who has left can still be named.
const LEAVER_MEMORY: Duration = Duration::from_mins(15);

/// All by which a person can be known again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identifiers {
    pub name: String,
    pub key: Option<PlayerKey>,
    pub address: Option<IpAddr>,
}

impl Identifiers {
    /// Whether the two share a key or an address, since either alone is easy to change. Loopback says nothing of a person.
    pub(crate) fn may_be(&self, other: &Self) -> bool {
        let group = |it: &Self| it.address.filter(|it| !it.is_loopback()).map(address_group);
        (self.key.is_some() && self.key == other.key)
            || (group(self).is_some() && group(self) == group(other))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MuteId(u64);

#[derive(Debug)]
pub(crate) struct Mute {
    pub of: Identifiers,
    pub until: Duration,
    /// Then only the operator can lift or replace it.
    pub is_by_operator: bool,
}

/// Clones share their state. Times are those of [`Services::now`](crate::Services::now).
#[derive(Clone, Debug, Default)]
pub struct Moderation(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    mutes: BTreeMap<MuteId, Mute>,
    last_mute: MuteId,
    /// The newest last, each with when they left.
    leavers: VecDeque<(Identifiers, Duration)>,
}

impl Moderation {
    pub(crate) fn mute(&self, mute: Mute, now: Duration) -> MuteId {
        let State { mutes, last_mute, .. } = &mut *self.0.lock();
        mutes.retain(|_, it| now < it.until);
        if mutes.len() == MAX_MUTES {
            mutes.pop_first();
        }
        last_mute.0 += 1;
        mutes.insert(*last_mute, mute);
        *last_mute
    }

    /// A mute that covers `identifiers` only by address stays, since it is someone else's.
    pub(crate) fn unmute(&self, mute: MuteId, identifiers: &Identifiers) {
        self.0.lock().mutes.retain(|id, it| *id != mute || it.of.key != identifiers.key);
    }

    /// Lifts the mutes that were given under `name`, for someone who is not here. Returns whether there were any.
    pub fn unmute_named(&self, name: &str, now: Duration) -> bool {
        let (mutes, name) = (&mut self.0.lock().mutes, name.to_lowercase());
        mutes.extract_if(.., |_, it| now < it.until && it.of.name.to_lowercase() == name).count() > 0
    }

    pub(crate) fn is_in_force(&self, mute: MuteId, now: Duration) -> bool {
        self.0.lock().mutes.get(&mute).is_some_and(|it| now < it.until)
    }

    pub(crate) fn is_by_operator(&self, mute: MuteId) -> bool {
        self.0.lock().mutes.get(&mute).is_some_and(|it| it.is_by_operator)
    }

    /// The longest mute that covers a newcomer.
    pub(crate) fn mute_of(&self, identifiers: &Identifiers, now: Duration) -> Option<MuteId> {
        let state = self.0.lock();
        let covering = state.mutes.iter().filter(|(_, it)| now < it.until && it.of.may_be(identifiers));
        covering.max_by_key(|(_, it)| it.until).map(|(id, _)| *id)
    }

    pub(crate) fn note_leaver(&self, identifiers: Identifiers, now: Duration) {
        let leavers = &mut self.0.lock().leavers;
        leavers.retain(|(known, _)| *known != identifiers);
        if leavers.len() == MAX_LEAVERS {
            leavers.pop_front();
        }
        leavers.push_back((identifiers, now));
    }

    /// Those who have left under `name`, in any letter case, in the last 15 minutes.
    pub fn leavers_named(&self, name: &str, now: Duration) -> Vec<Identifiers> {
        let (state, name) = (self.0.lock(), name.to_lowercase());
        let recent = state.leavers.iter().filter(|(_, at)| now < *at + LEAVER_MEMORY);
        recent.map(|(it, _)| it).filter(|it| it.name.to_lowercase() == name).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutes_that_have_ended_push_out_none_that_is_in_force() {
        let (moderation, seconds) = (Moderation::default(), Duration::from_secs);
        let until = |until| Mute { of: Identifiers::default(), until, is_by_operator: true };
        let lasting = moderation.mute(until(Duration::MAX), Duration::ZERO);
        (0..2 * MAX_MUTES as u64).for_each(|now| _ = moderation.mute(until(seconds(now + 1)), seconds(now)));
        assert!(moderation.is_in_force(lasting, seconds(5_000)));
    }
}
