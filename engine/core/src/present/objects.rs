//! A scene's objects, contiguous in memory, since every frame iterates over them in order.

use super::object::SceneObject;
use crate::NetId;
use crate::state::schema::TypeIndex;

/// It includes the type, since a mispredicted spawn's id can go to an object of another type.
pub(super) type ObjectKey = (NetId, TypeIndex);

#[derive(Default)]
pub(super) struct SceneObjects {
    /// Sorted.
    keys: Vec<ObjectKey>,
    objects: Vec<SceneObject>,
    /// The index of the last object that was changed.
    cursor: usize,
}

impl SceneObjects {
    fn search(&self, key: ObjectKey) -> Result<usize, usize> {
        let mut likely = [self.cursor + 1, self.cursor].into_iter();
        likely.find(|at| self.keys.get(*at) == Some(&key)).map_or_else(|| self.keys.binary_search(&key), Ok)
    }

    pub fn get(&self, key: ObjectKey) -> Option<&SceneObject> {
        Some(&self.objects[self.search(key).ok()?])
    }

    pub fn get_mut(&mut self, key: ObjectKey) -> Option<&mut SceneObject> {
        self.cursor = self.search(key).ok()?;
        Some(&mut self.objects[self.cursor])
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn at(&self, index: usize) -> (ObjectKey, &SceneObject) {
        (self.keys[index], &self.objects[index])
    }

    pub fn at_mut(&mut self, index: usize) -> &mut SceneObject {
        &mut self.objects[index]
    }

    pub fn get_or_add(&mut self, key: ObjectKey) -> &mut SceneObject {
        self.cursor = self.search(key).unwrap_or_else(|at| {
            self.keys.insert(at, key);
            self.objects.insert(at, SceneObject::default());
            at
        });
        &mut self.objects[self.cursor]
    }

    /// The objects of any type with this id.
    pub fn with_id(&self, id: NetId) -> impl Iterator<Item = (ObjectKey, &SceneObject)> {
        let first = self.keys.partition_point(|key| key.0 < id);
        self.keys[first..].iter().copied().zip(&self.objects[first..]).take_while(move |(key, _)| key.0 == id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectKey, &SceneObject)> {
        self.keys.iter().copied().zip(&self.objects)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ObjectKey, &mut SceneObject)> {
        self.keys.iter().copied().zip(&mut self.objects)
    }

    pub fn drop_unplaced(&mut self) {
        let mut placed = self.objects.iter().map(|object| object.placed);
        self.keys.retain(|_| placed.next() == Some(true));
        self.objects.retain(|object| object.placed);
    }
}
