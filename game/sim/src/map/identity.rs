//! Telling maps apart.

use super::Map;
use cinderkeep_engine::Vec2;
use cinderkeep_engine::internal::AttachmentId;
use std::{hash::Hasher, sync::Arc};

impl Map {
    /// A hash of all that affects play, and not of how the file was written.
    pub fn content_hash(&self) -> u64 {
        self.content_hash
    }

    /// The name of its [package](Self::package), which takes a while to work out, once for all clones.
    /// Ask for it before a match is to load the map, so that no tick waits for that.
    pub fn package_id(&self) -> AttachmentId {
        *self.package_id.get_or_init(|| AttachmentId::of(&self.package))
    }

    pub(super) fn hash_contents(&self) -> u64 {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&self.width.to_le_bytes());
        hasher.write(&self.height.to_le_bytes());
        for tile in self.tiles.iter() {
            hasher.write_u8(*tile as u8);
        }
        if self.is_open() {
            hasher.write(b"open");
        }
        for pickup in &self.contents.pickups {
            hasher.write(pickup.kind.name().as_bytes());
        }
        let places =
            self.contents.spawns.iter().chain(self.contents.pickups.iter().map(|pickup| &pickup.position));
        self.contents.props.iter().for_each(|prop| hasher.write_u8(prop.kind as u8));
        self.contents.goals.iter().for_each(|goal| hasher.write_u8(goal.team as u8));
        let corners = self.contents.goals.iter().flat_map(|goal| [&goal.min, &goal.max]);
        for coordinate in places
            .chain(self.contents.props.iter().map(|prop| &prop.home))
            .chain(corners)
            .flat_map(Vec2::to_array)
        {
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
