//! Which page serves which states, and the pages that peers begin with.

use super::guess::Ages;
use super::page::Page;
use crate::Schema;
use crate::state::layout::Layout;
use crate::state::schema::{Kind, TypeInfo};
use std::sync::{Arc, OnceLock};

/// The greatest age of a newest baseline in each class but the last. Class 0 is for whole states.
const CLASS_LIMITS: [u16; 7] = [0, 1, 2, 3, 5, 8, 14];
const CLASSES: usize = CLASS_LIMITS.len() + 1;

/// What a page is about: a type of object at some distance from its baselines, or a type of event with
/// or without its emitter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topic(u32);

impl Topic {
    pub fn of_object(kind: Kind, ages: &Ages) -> Self {
        let age = ages.first().copied().unwrap_or(0);
        Self((usize::from(kind) * CLASSES + CLASS_LIMITS.partition_point(|limit| *limit < age)) as u32)
    }

    pub fn of_event(kind: Kind, has_emitter: bool, schema: &Schema) -> Self {
        Self((schema.objects.len() * CLASSES) as u32 + 2 * u32::from(kind) + u32::from(has_emitter))
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Each topic's layout and prior.
pub(crate) struct Book {
    schema: Arc<Schema>,
    /// For each type of object, whole and with baselines, then for each type of event.
    priors: Vec<OnceLock<Page>>,
}

impl Book {
    pub fn new(schema: Arc<Schema>) -> Self {
        Self { priors: vec![OnceLock::new(); 2 * schema.objects.len() + schema.events.len()], schema }
    }

    pub fn topics(&self) -> impl ExactSizeIterator<Item = Topic> + use<> {
        (0..Topic::of_event(self.schema.events.len() as Kind, false, &self.schema).0).map(Topic)
    }

    fn event_kind(&self, topic: Topic) -> Option<usize> {
        Some(topic.index().checked_sub(self.schema.objects.len() * CLASSES)? / 2)
    }

    pub fn has_emitter(&self, topic: Topic) -> bool {
        self.event_kind(topic).is_some() && topic.index() % 2 == 1
    }

    pub fn is_whole(&self, topic: Topic) -> bool {
        self.event_kind(topic).is_some() || topic.index().is_multiple_of(CLASSES)
    }

    fn info(&self, topic: Topic) -> &TypeInfo {
        match self.event_kind(topic) {
            Some(kind) => &self.schema.events[kind],
            None => &self.schema.objects[topic.index() / CLASSES],
        }
    }

    pub fn is_sent(&self, topic: Topic) -> bool {
        !self.info(topic).audience.is_nobody
    }

    /// Whether its continuous words would say where something is that not every client sees. A page
    /// then keeps no values of them.
    pub fn hides_places(&self, topic: Topic) -> bool {
        self.is_whole(topic) && self.info(topic).audience.area.is_some()
    }

    pub fn layout(&self, topic: Topic) -> &Layout {
        &self.info(topic).layout
    }

    pub fn prior(&self, topic: Topic) -> &Page {
        let index = match self.event_kind(topic) {
            Some(kind) => 2 * self.schema.objects.len() + kind,
            None => 2 * (topic.index() / CLASSES) + usize::from(self.is_whole(topic)),
        };
        self.priors[index].get_or_init(|| Page::prior(self.layout(topic), self.is_whole(topic)))
    }
}
