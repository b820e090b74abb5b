//! Past states, object by object. One structure serves delta baselines, rollback and interpolation.

use super::schema::{Kind, TypeInfo};
use super::table::FIRST_ROOM;
pub(crate) use super::track::{Sample, Track};
use crate::{NetId, Schema, Tick};

/// Tracks of one kind that wait for objects, so that coming and going allocates nothing.
#[derive(Clone, Debug, Default)]
struct Spares {
    #[expect(clippy::vec_box, reason = "the boxes are what is reused")]
    tracks: Vec<Box<Track>>,
    /// The most samples that a track of this kind has needed, which all spares have room for.
    samples: usize,
    made: usize,
}

impl Spares {
    /// Past this many, tracks start small and are not kept: most of so many objects are at rest.
    const MOST: usize = 512;

    fn make(kind: Kind, stride: usize, samples: usize) -> Box<Track> {
        let mut track = Box::<Track>::default();
        track.become_kind(kind, stride);
        track.reset(samples);
        track
    }

    /// Doubling leaves a margin over the largest crowd so far.
    fn restock(&mut self, kind: Kind, stride: usize) {
        let count = self.made.max(FIRST_ROOM);
        self.made += count;
        self.tracks.reserve_exact(self.made);
        self.tracks.extend((0..count).map(|_| Self::make(kind, stride, self.samples)));
    }

    fn take(&mut self, kind: Kind, stride: usize) -> Box<Track> {
        if self.tracks.is_empty() && self.made < Self::MOST {
            self.restock(kind, stride);
        }
        self.tracks.pop().unwrap_or_else(|| Self::make(kind, stride, 0))
    }

    fn put_back(&mut self, mut track: Box<Track>) {
        if track.room() > self.samples {
            self.samples = track.room();
            self.tracks.iter_mut().for_each(|spare| spare.reset(self.samples));
        }
        if self.tracks.len() < self.made {
            track.reset(self.samples);
            self.tracks.push(track);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    /// In id order.
    tracks: Vec<(NetId, Box<Track>)>,
    /// By kind.
    spares: Vec<Spares>,
}

impl History {
    /// For a server. A type's first objects, and a flurry in one that seldom changes, may come at any time.
    pub fn roomy(schema: &Schema) -> Self {
        let stocked = |(kind, info): (Kind, &TypeInfo)| {
            let mut spares = Spares { samples: 32, ..Spares::default() };
            spares.restock(kind, info.stride());
            spares
        };
        Self { tracks: Vec::new(), spares: (0..).zip(&schema.objects).map(stocked).collect() }
    }

    fn find(&self, id: NetId) -> Result<usize, usize> {
        self.tracks.binary_search_by_key(&id, |(id, _)| *id)
    }

    pub fn get(&self, id: NetId) -> Option<&Track> {
        Some(self.nth(self.find(id).ok()?))
    }

    /// The track at `index` of [`iter`](Self::iter).
    pub fn nth(&self, index: usize) -> &Track {
        &self.tracks[index].1
    }

    pub fn get_mut(&mut self, id: NetId) -> Option<&mut Track> {
        let index = self.find(id).ok()?;
        Some(&mut self.tracks[index].1)
    }

    pub fn words_at(&self, id: NetId, tick: Tick) -> Option<&[i32]> {
        self.get(id)?.words_at(tick)
    }

    fn get_or_add(&mut self, id: NetId, kind: Kind, stride: usize) -> &mut Track {
        let index = self.find(id).unwrap_or_else(|index| {
            self.spares.resize_with(self.spares.len().max(usize::from(kind) + 1), Spares::default);
            self.tracks.insert(index, (id, self.spares[usize::from(kind)].take(kind, stride)));
            index
        });
        &mut self.tracks[index].1
    }

    /// The track of `id`, without any states that it had as another kind.
    pub fn track(&mut self, id: NetId, kind: Kind, stride: usize) -> &mut Track {
        let track = self.get_or_add(id, kind, stride);
        track.become_kind(kind, stride);
        track
    }

    /// Notes that `id` was gone from `since` through `until`, whether or not it is known yet.
    pub fn bury(&mut self, id: NetId, since: Tick, until: Tick, left_view: bool) {
        let track = self.get_or_add(id, 0, 0);
        track.insert(since, None);
        track.hold_until(until);
        track.set_by_interest(since, left_view);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (NetId, &Track)> {
        self.tracks.iter().map(|(id, track)| (*id, &**track))
    }

    /// The objects that exist at `tick`, in id order.
    pub fn states_at(&self, tick: Tick) -> impl Iterator<Item = (NetId, Kind, &[i32])> {
        self.iter().filter_map(move |(id, track)| Some((id, track.kind, track.words_at(tick)?)))
    }

    /// Ends the recording of `tick`: what was not recorded at it has been despawned.
    pub fn close_tick(&mut self, tick: Tick) {
        self.tracks.iter_mut().for_each(|(_, track)| track.close_tick(tick));
    }

    pub fn forget_before(&mut self, tick: Tick) {
        self.retire(|track| !track.forget_before(tick));
    }

    pub fn clear(&mut self) {
        self.retire(|_| true);
    }

    fn retire(&mut self, mut is_done: impl FnMut(&mut Track) -> bool) {
        for (_, track) in self.tracks.extract_if(.., |(_, track)| is_done(track)) {
            if let Some(spares) = self.spares.get_mut(usize::from(track.kind)) {
                spares.put_back(track);
            }
        }
    }
}
