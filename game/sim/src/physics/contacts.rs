//! What each awake solid may meet in a step, and on what terms.

use super::collider::{Collider, Manifold};
use super::pairs::Pair;
use super::{CONTACTS_PER_SOLID, Solid, Toucher, renew, terrain};
use crate::Map;
use crate::tuning::physics::contact::MAX_SINK_TILES;
use crate::tuning::physics::sleep::{SUPPORT_SLOPE, WAKE_TILES_PER_S};
use crate::tuning::physics::{BOUNCE_TILES_PER_S, FRICTION, PUSH_CRATE_TILES_PER_S2};

pub(super) struct Contact {
    /// `None` for the map.
    pub by: Option<Toucher>,
    /// The collider of `by`. The map is the one after the last.
    pub other: usize,
    pub solid: usize,
    /// Its normal points toward `solid`.
    pub manifold: Manifold,
    pub friction: f32,
    pub bounce: f32,
    pub rolling_drag_tiles: f32,
    /// The most that it pushes with.
    pub max_force: f32,
    /// Set by the solver if an impulse passed.
    pub pushed: bool,
}

impl Contact {
    fn new(by: Option<Toucher>, other: usize, solid: usize, solids: &[Solid], manifold: Manifold) -> Self {
        let ours = solids[solid].kind.material();
        let theirs = solids.get(other).map_or(ours, |other| other.kind.material());
        Self {
            by,
            other,
            solid,
            manifold,
            friction: FRICTION,
            bounce: ours.bounce.max(theirs.bounce),
            rolling_drag_tiles: ours.rolling_drag_tiles.max(theirs.rolling_drag_tiles),
            max_force: f32::INFINITY,
            pushed: false,
        }
    }

    /// A pusher is as firm as a wall to what flies at it, and otherwise only so strong. One who
    /// stands inside a prop leaves it in peace.
    fn weakened(mut self, pusher: &Collider, solid: &Collider) -> Option<Self> {
        (self.friction, self.rolling_drag_tiles) = (0.0, 0.0);
        let (normal, is_inside) = (self.manifold.normal, self.manifold.gap() < -MAX_SINK_TILES);
        if is_inside || -solid.velocity.dot(normal) <= BOUNCE_TILES_PER_S {
            (self.max_force, self.bounce) = (PUSH_CRATE_TILES_PER_S2, 0.0);
        }
        let is_idle = pusher.velocity.dot(normal) <= WAKE_TILES_PER_S && -normal.y < SUPPORT_SLOPE;
        if is_idle {
            self.manifold.points.iter_mut().flatten().for_each(|point| point.gap = point.gap.max(0.0));
        }
        (!(is_idle && is_inside)).then_some(self)
    }
}

#[derive(Default)]
pub(super) struct Contacts {
    found: Vec<Contact>,
    reaches: Vec<f32>,
}

impl Contacts {
    /// The map's contacts come last, so that they have the last word in each sweep.
    pub fn gather(
        &mut self,
        map: &Map,
        solids: &[Solid],
        colliders: &[Collider],
        pairs: &[Pair],
    ) -> &mut Vec<Contact> {
        let is_awake = |collider: usize| solids.get(collider).is_some_and(|solid| !solid.motion.asleep);
        let contacts = renew(&mut self.found, solids.len() * CONTACTS_PER_SOLID);
        // What is struck may leave as fast as what struck it.
        let reaches = renew(&mut self.reaches, colliders.len());
        reaches.extend(colliders.iter().map(|collider| collider.reach));
        for pair in pairs.iter().filter(|pair| is_awake(pair.solid) || is_awake(pair.other)) {
            let Some(manifold) = pair.manifold(colliders) else { continue };
            let contact = Contact::new(Some(pair.by), pair.other, pair.solid, solids, *manifold);
            contacts.extend(match pair.by {
                Toucher::Solid(_) => Some(contact),
                Toucher::Pusher(_) => contact.weakened(&colliders[pair.other], &colliders[pair.solid]),
            });
            reaches[pair.solid] = reaches[pair.solid].max(colliders[pair.other].reach);
            reaches[pair.other] = reaches[pair.other].max(colliders[pair.solid].reach);
        }
        for solid in (0..solids.len()).filter(|solid| is_awake(*solid)) {
            let mut collider = colliders[solid];
            collider.reach = reaches[solid];
            terrain::meet(map, &solids[solid], &collider, |manifold| {
                contacts.push(Contact::new(None, colliders.len(), solid, solids, manifold));
            });
        }
        contacts
    }
}
