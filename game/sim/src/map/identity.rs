//! Hashing and comparing maps.

use super::Map;
use crate::Team;
use cinderkeep_engine::transport::AttachmentId;
use std::{hash::Hasher, sync::Arc};

impl Map {
    /// A hash of all that affects play, and not of how the file was written.
    pub fn content_hash(&self) -> u64 {
        self.content_hash
    }

    /// The hash of its [package](Self::package). It is slow to compute, and is cached for all clones. Call
    /// this before a match loads the map, so that no tick waits for it.
    pub fn package_id(&self) -> AttachmentId {
        *self.package_id.get_or_init(|| AttachmentId::of(&self.package))
    }

    pub(super) fn hash_contents(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.width.to_le_bytes());
        hasher.write(&self.height.to_le_bytes());
        hasher.write(&self.codes);
        if self.is_open() {
            hasher.write(b"open");
        }
        self.pickups().iter().for_each(|pickup| hasher.write(pickup.kind.name().as_bytes()));
        self.props().iter().for_each(|prop| hasher.write_u8(prop.kind as u8));
        self.goals().iter().for_each(|goal| hasher.write_u8(goal.team as u8));
        for (at, team) in (0u32..).zip(self.spawn_teams()).filter(|(_, it)| **it != Team::None) {
            hasher.write(&at.to_le_bytes());
            hasher.write_u8(*team as u8);
        }
        self.flag_stands().iter().for_each(|stand| hasher.write_u8(stand.team as u8));
        self.jump_pads().iter().for_each(|pad| hasher.write(&pad.height_tiles.to_le_bytes()));
        let corners = self.goals().iter().flat_map(|goal| [goal.min, goal.max]);
        for coordinate in self.object_positions().chain(corners).flat_map(|it| it.to_array()) {
            hasher.write(&coordinate.to_le_bytes());
        }
        hasher.finish()
    }
}

/// Maps are the same if their packages are, which is quick to see for clones.
impl PartialEq for Map {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
            && (Arc::ptr_eq(&self.package, &other.package) || self.package == other.package)
    }
}
