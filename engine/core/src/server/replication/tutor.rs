//! Teaches one client the pages that would save it most, a piece at a time. `client::lessons` takes them.

use crate::coding::book::{Book, Topic};
use crate::coding::learner::{Edition, Learner};
use crate::coding::page::Page;
use crate::wire::bits::BitWriter;
use crate::wire::item::{LESSON_PAUSE_SECONDS, MAX_LESSON_BYTES, PieceHead};
use crate::{Tick, TickRate};
use std::ops::Range;
use std::sync::Arc;

/// So that a lesson never makes a snapshot much later than its neighbours on a narrow link.
const PIECE_BYTES: usize = 96;

/// A page is taught once it would have saved this share of its own size, so never to a client with no use for it.
const MIN_WORTH: f32 = 0.2;

struct Lesson {
    topic: Topic,
    edition: Arc<Edition>,
    /// The bytes that the client has acknowledged, and when the piece after them last went.
    offset: usize,
    last_sent: Option<Tick>,
}

#[derive(Clone, Default)]
struct Course {
    /// What the client has, if more than the prior.
    edition: Option<Arc<Edition>>,
    /// The states that it has been sent since.
    uses: u32,
}

#[derive(Default)]
pub(super) struct Tutor {
    /// By topic.
    courses: Vec<Course>,
    pub learned: u32,
    lesson: Option<Lesson>,
    resting_until: Tick,
}

impl Tutor {
    /// The page that the client has, and the number of its edition: 0 for the prior.
    pub fn page<'a>(&'a self, topic: Topic, book: &'a Book) -> (u32, &'a Page) {
        self.courses[topic.index()]
            .edition
            .as_ref()
            .map_or_else(|| (0, book.prior(topic)), |it| (it.number, &it.page))
    }

    pub fn note_uses(&mut self, topic: Topic, count: u32) {
        let uses = &mut self.courses[topic.index()].uses;
        *uses = uses.saturating_add(count);
    }

    /// Begins a lesson, if there is none and the client would have been the better for one.
    pub fn prepare(&mut self, learner: &Learner, tick: Tick, rate: TickRate) {
        self.courses.resize(learner.book.topics().len(), Course::default());
        if self.lesson.is_some() || tick <= self.resting_until {
            return;
        }
        let offers = learner.book.topics().zip(&self.courses).filter_map(|(topic, course)| {
            let newest = learner.newest(topic).filter(|it| it.text.as_bytes().len() <= MAX_LESSON_BYTES)?;
            let is_new = course.edition.as_ref().is_none_or(|known| known.number != newest.number);
            let worth = newest.gain * course.uses as f32 / newest.text.len() as f32;
            (is_new && worth > MIN_WORTH).then_some((worth, topic, newest))
        });
        let best = offers.max_by(|first, second| first.0.total_cmp(&second.0));
        self.lesson =
            best.map(|(_, topic, it)| Lesson { topic, edition: it.clone(), offset: 0, last_sent: None });
        self.resting_until = tick + rate.ticks(LESSON_PAUSE_SECONDS);
    }

    /// The piece to send, unless it has gone since `lost_before`.
    pub fn due(&self, lost_before: Tick) -> Option<(PieceHead, &BitWriter, Range<usize>)> {
        let lesson = self.lesson.as_ref().filter(|it| it.last_sent.is_none_or(|sent| sent < lost_before))?;
        let rest = &lesson.edition.text.as_bytes()[lesson.offset..];
        let (topic, offset, length) =
            (lesson.topic.index() as u32, lesson.offset as u32, rest.len().min(PIECE_BYTES));
        let head = PieceHead {
            lesson: self.learned + 1,
            topic,
            offset,
            length: length as u32,
            is_last: length == rest.len(),
        };
        Some((head, &lesson.edition.text, 8 * lesson.offset..8 * (lesson.offset + length)))
    }

    pub fn note_sent(&mut self, tick: Tick) {
        self.lesson.iter_mut().for_each(|lesson| lesson.last_sent = Some(tick));
    }

    /// `now` is the newest tick, so the next snapshot is the first that can use a finished lesson.
    pub fn acknowledge(&mut self, number: u32, offset: u32, now: Tick, rate: TickRate) {
        let is_awaited = |it: &&mut Lesson| (number, offset as usize) == (self.learned + 1, it.offset);
        let Some(lesson) = self.lesson.as_mut().filter(is_awaited) else { return };
        (lesson.offset, lesson.last_sent) = (lesson.offset + PIECE_BYTES, None);
        if let Some(lesson) = self.lesson.take_if(|it| it.offset >= it.edition.text.as_bytes().len()) {
            self.courses[lesson.topic.index()] = Course { edition: Some(lesson.edition), uses: 0 };
            (self.learned, self.resting_until) = (number, now + rate.ticks(LESSON_PAUSE_SECONDS));
        }
    }
}
