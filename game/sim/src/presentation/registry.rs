//! Who is in the match, for the parts of a program that show it.

use crate::{Nickname, PlayerCharacter, PlayerSession};
use cinderkeep_engine::{PlayerId, Ref, Seen, Watch};
use std::collections::{BTreeMap, VecDeque};

/// A registry that nobody listens to keeps only this many announcements, the newest.
const MAX_ANNOUNCEMENTS: usize = 4096;

/// A player's objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// There from join to leave.
    pub session: Ref<PlayerSession>,
    /// There while the player is alive and in view. The session tells which of the two is not so.
    pub character: Option<Ref<PlayerCharacter>>,
}

/// A change in a [`Registry`]. A session arrives before its characters and is removed after them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Announcement {
    /// A player joined, or was there when this peer did.
    SessionArrived { player: PlayerId, nickname: Nickname },
    /// A player left.
    SessionRemoved { player: PlayerId, nickname: Nickname },
    /// A player spawned or came into view.
    CharacterArrived { player: PlayerId, character: Ref<PlayerCharacter> },
    /// A player died, went out of view or is leaving.
    CharacterRemoved { player: PlayerId, character: Ref<PlayerCharacter> },
}

/// A set of players, which announces arrivals and removals.
#[derive(Debug, Default)]
pub struct Registry {
    entries: BTreeMap<PlayerId, Entry>,
    announcements: VecDeque<Announcement>,
}

impl Registry {
    /// The players, in the order they joined.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (PlayerId, &Entry)> {
        self.entries.iter().map(|(player, entry)| (*player, entry))
    }

    /// One player's objects.
    pub fn get(&self, player: PlayerId) -> Option<&Entry> {
        self.entries.get(&player)
    }

    /// Takes what has happened since the last call, oldest first.
    pub fn announcements(&mut self) -> impl Iterator<Item = Announcement> {
        self.announcements.drain(..)
    }

    fn add_session(&mut self, seen: &Seen<'_, PlayerSession>) {
        let PlayerSession { player, nickname, .. } = *seen.object;
        self.entries.insert(player, Entry { session: seen.id, character: None });
        self.announce(Announcement::SessionArrived { player, nickname });
    }

    fn remove_session(&mut self, seen: &Seen<'_, PlayerSession>) {
        let PlayerSession { player, nickname, .. } = *seen.object;
        self.set_character(player, None);
        if self.entries.remove(&player).is_some() {
            self.announce(Announcement::SessionRemoved { player, nickname });
        }
    }

    fn add_character(&mut self, seen: &Seen<'_, PlayerCharacter>) {
        self.set_character(seen.object.owner, Some(seen.id));
    }

    /// Under loss, news of a death can come after the respawn, and must not remove the new character.
    fn remove_character(&mut self, seen: &Seen<'_, PlayerCharacter>) {
        let player = seen.object.owner;
        if self.get(player).is_some_and(|entry| entry.character == Some(seen.id)) {
            self.set_character(player, None);
        }
    }

    fn set_character(&mut self, player: PlayerId, new: Option<Ref<PlayerCharacter>>) {
        let Some(entry) = self.entries.get_mut(&player) else { return };
        if let Some(character) = std::mem::replace(&mut entry.character, new) {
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

/// The two registries that a view keeps.
#[derive(Debug, Default)]
pub struct Registries {
    /// Every player.
    pub all: Registry,
    /// The player at this client. Empty on a server.
    pub local: Registry,
}

impl Registries {
    /// Has `watch` keep the registries that `get` finds in its view up to date.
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
