//! Gathers the contacts of awake props, with their friction and restitution.

use super::broad_phase::Pair;
use super::collider::{Collider, Manifold};
use super::{BodyIndex, CONTACTS_PER_PROP, PropBody, reset, terrain};
use crate::Map;
use crate::tuning::physics::contact::MAX_SINK_TILES;
use crate::tuning::physics::sleep::{SUPPORT_SLOPE, WAKE_TILES_PER_S};
use crate::tuning::physics::{BOUNCE_TILES_PER_S, FRICTION, PUSH_CRATE_TILES_PER_S2};

pub(super) struct Contact {
    /// `None` for the map.
    pub by: Option<BodyIndex>,
    /// The collider index of `by`. The map's is one past the last.
    pub other: usize,
    pub prop: usize,
    /// Its normal points toward `prop`.
    pub manifold: Manifold,
    pub friction: f32,
    pub bounce: f32,
    pub rolling_drag_tiles: f32,
    pub max_force: f32,
    /// Set by the solver if an impulse passed.
    pub pushed: bool,
}

impl Contact {
    fn new(by: Option<BodyIndex>, other: usize, prop: usize, props: &[PropBody], manifold: Manifold) -> Self {
        let ours = props[prop].kind.material();
        let theirs = props.get(other).map_or(ours, |other| other.kind.material());
        Self {
            by,
            other,
            prop,
            manifold,
            friction: FRICTION,
            bounce: ours.bounce.max(theirs.bounce),
            rolling_drag_tiles: ours.rolling_drag_tiles.max(theirs.rolling_drag_tiles),
            max_force: f32::INFINITY,
            pushed: false,
        }
    }

    /// A pusher is rigid against a prop that flies at it, and otherwise has a limited force. One that stands
    /// still inside a prop does not push it.
    fn limited_for_pusher(mut self, pusher: &Collider, prop: &Collider) -> Option<Self> {
        (self.friction, self.rolling_drag_tiles) = (0.0, 0.0);
        let (normal, is_inside) = (self.manifold.normal, self.manifold.gap() < -MAX_SINK_TILES);
        if is_inside || -prop.velocity.dot(normal) <= BOUNCE_TILES_PER_S {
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
    /// The map's contacts come last, so that each solver iteration ends with them satisfied.
    pub fn gather(
        &mut self,
        map: &Map,
        props: &[PropBody],
        colliders: &[Collider],
        pairs: &[Pair],
    ) -> &mut Vec<Contact> {
        let is_awake = |collider: usize| props.get(collider).is_some_and(|prop| !prop.motion.asleep);
        let contacts = reset(&mut self.found, props.len() * CONTACTS_PER_PROP);
        // A prop may leave as fast as the body that hits it, so it needs that body's reach.
        let reaches = reset(&mut self.reaches, colliders.len());
        reaches.extend(colliders.iter().map(|collider| collider.reach));
        for pair in pairs.iter().filter(|pair| is_awake(pair.prop) || is_awake(pair.other)) {
            let Some(manifold) = pair.manifold(colliders) else { continue };
            let contact = Contact::new(Some(pair.by), pair.other, pair.prop, props, *manifold);
            contacts.extend(match pair.by {
                BodyIndex::Prop(_) => Some(contact),
                BodyIndex::Pusher(_) => {
                    contact.limited_for_pusher(&colliders[pair.other], &colliders[pair.prop])
                }
            });
            reaches[pair.prop] = reaches[pair.prop].max(colliders[pair.other].reach);
            reaches[pair.other] = reaches[pair.other].max(colliders[pair.prop].reach);
        }
        for prop in (0..props.len()).filter(|prop| is_awake(*prop)) {
            let mut collider = colliders[prop];
            collider.reach = reaches[prop];
            terrain::collide(map, &props[prop], &collider, |manifold| {
                contacts.push(Contact::new(None, colliders.len(), prop, props, manifold));
            });
        }
        contacts
    }
}
