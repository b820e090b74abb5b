//! Tracks the players in a match from its scenes.

use crate::{Nickname, PlayerCharacter, PlayerSession};
use cinderkeep_engine::{PlayerId, Ref, Seen, Watch};
use std::collections::{BTreeMap, VecDeque};

/// A registry that nobody listens to keeps only this many announcements, the newest.
const MAX_ANNOUNCEMENTS: usize = 4096;

/// A change in a [`Registry`]. A session arrives before its characters and is removed after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announcement {
    /// A player joined, or was there when this peer did.
    SessionArrived {
        player: PlayerId,
        nickname: Nickname,
    },
    SessionRemoved {
        player: PlayerId,
        nickname: Nickname,
    },
    /// A player spawned or came into view.
    CharacterArrived {
        player: PlayerId,
        character: Ref<PlayerCharacter>,
    },
    /// A player died, went out of view or is leaving.
    CharacterRemoved {
        player: PlayerId,
        character: Ref<PlayerCharacter>,
    },
}

/// A set of players, which announces arrivals and removals.
#[derive(Debug, Default)]
pub struct Registry {
    players: BTreeMap<PlayerId, Option<Ref<PlayerCharacter>>>,
    announcements: VecDeque<Announcement>,
}

impl Registry {
    /// The players, in the order they joined.
    pub fn players(&self) -> impl ExactSizeIterator<Item = PlayerId> {
        self.players.keys().copied()
    }

    /// `None` if the player is dead or out of view. Their session tells which.
    pub fn character(&self, player: PlayerId) -> Option<Ref<PlayerCharacter>> {
        *self.players.get(&player)?
    }

    /// Takes what has happened since the last call, oldest first.
    pub fn announcements(&mut self) -> impl Iterator<Item = Announcement> {
        self.announcements.drain(..)
    }

    fn add_session(&mut self, seen: &Seen<'_, PlayerSession>) {
        let PlayerSession { player, nickname, .. } = *seen.object;
        self.players.insert(player, None);
        self.announce(Announcement::SessionArrived { player, nickname });
    }

    fn remove_session(&mut self, seen: &Seen<'_, PlayerSession>) {
        let PlayerSession { player, nickname, .. } = *seen.object;
        self.set_character(player, None);
        if self.players.remove(&player).is_some() {
            self.announce(Announcement::SessionRemoved { player, nickname });
        }
    }

    fn add_character(&mut self, seen: &Seen<'_, PlayerCharacter>) {
        self.set_character(seen.object.owner, Some(seen.id));
    }

    /// Under packet loss a death can arrive after the respawn, and must not remove the new character.
    fn remove_character(&mut self, seen: &Seen<'_, PlayerCharacter>) {
        let player = seen.object.owner;
        if self.character(player) == Some(seen.id) {
            self.set_character(player, None);
        }
    }

    fn set_character(&mut self, player: PlayerId, new: Option<Ref<PlayerCharacter>>) {
        let Some(current) = self.players.get_mut(&player) else { return };
        if let Some(character) = std::mem::replace(current, new) {
            self.announce(Announcement::CharacterRemoved { player, character });
        }
        if let Some(character) = new {
            self.announce(Announcement::CharacterArrived { player, character });
        }
    }

    fn announce(&mut self, announcement: Announcement) {
        if self.announcements.len() == MAX_ANNOUNCEMENTS {
            self.announcements.pop_front();
        }
        self.announcements.push_back(announcement);
    }
}

#[derive(Debug, Default)]
pub struct Registries {
    pub all: Registry,
    /// The player at this client. Empty on a server.
    pub local: Registry,
}

impl Registries {
    /// Registers the callbacks that keep the registries up to date. `get` finds them in the view.
    pub fn attach<V: 'static>(watch: &mut Watch<V>, get: fn(&mut V) -> &mut Registries) {
        watch
            .on_world_loaded(move |view, _| *get(view) = Self::default())
            .on_start::<PlayerSession>(move |view, seen| {
                get(view).all.add_session(&seen);
                if seen.scene.local_player() == Some(seen.object.player) {
                    get(view).local.add_session(&seen);
                }
            })
            .on_destroy::<PlayerSession>(move |view, seen| get(view).each(|it| it.remove_session(&seen)))
            .on_start::<PlayerCharacter>(move |view, seen| get(view).each(|it| it.add_character(&seen)))
            .on_destroy::<PlayerCharacter>(move |view, seen| get(view).each(|it| it.remove_character(&seen)));
    }

    /// A registry ignores players whose sessions it does not hold.
    fn each(&mut self, change: impl Fn(&mut Registry)) {
        change(&mut self.all);
        change(&mut self.local);
    }
}
