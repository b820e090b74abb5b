//! Which page serves which states, and the pages that peers begin with.

use super::guess::Ages;
use super::page::Page;
use crate::Schema;
use crate::state::layout::Layout;
use crate::state::schema::Kind;
use std::sync::{Arc, OnceLock};

/// The greatest age of a newest baseline in each class but the last. Class 0 is for whole states.
const CLASS_LIMITS: [u16; 7] = [0, 1, 2, 3, 5, 8, 14];
const CLASSES: usize = CLASS_LIMITS.len() + 1;

/// What a page is about: a type of event, or a type of object at some distance from its baselines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Topic(u32);

impl Topic {
    pub fn of_object(kind: Kind, ages: &Ages) -> Self {
        let age = ages.first().copied().unwrap_or(0);
        Self((usize::from(kind) * CLASSES + CLASS_LIMITS.partition_point(|limit| *limit < age)) as u32)
    }

    pub fn of_event(kind: Kind, schema: &Schema) -> Self {
        Self((schema.objects.len() * CLASSES) as u32 + u32::from(kind))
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
        (0..Topic::of_event(0, &self.schema).0 + self.schema.events.len() as u32).map(Topic)
    }

    fn event_kind(&self, topic: Topic) -> Option<usize> {
        topic.index().checked_sub(self.schema.objects.len() * CLASSES)
    }

    pub fn is_whole(&self, topic: Topic) -> bool {
        self.event_kind(topic).is_some() || topic.index().is_multiple_of(CLASSES)
    }

    pub fn layout(&self, topic: Topic) -> &Layout {
        match self.event_kind(topic) {
            Some(kind) => &self.schema.events[kind].layout,
            None => &self.schema.objects[topic.index() / CLASSES].layout,
        }
    }

    pub fn prior(&self, topic: Topic) -> &Page {
        let index = match self.event_kind(topic) {
            Some(kind) => 2 * self.schema.objects.len() + kind,
            None => 2 * (topic.index() / CLASSES) + usize::from(self.is_whole(topic)),
        };
        self.priors[index].get_or_init(|| Page::prior(self.layout(topic), self.is_whole(topic)))
    }
}
