//! The pages that a client has been taught.
//!
//! A server sends the next piece only when the last is acknowledged, and uses a page only when its
//! last piece is. So a datagram is coded either with or without the newest lesson, and one bit says which.

use crate::coding::book::{Book, Topic};
use crate::coding::page::Page;
use crate::wire::bits::BitReader;
use crate::wire::item::{LESSON_PAUSE_SECONDS, MAX_LESSON_BYTES, PieceHead};
use crate::{Schema, Tick, TickRate};
use std::sync::Arc;

pub(super) struct Lessons {
    book: Book,
    /// By topic.
    pages: Vec<Option<Page>>,
    learned: u32,
    /// What the newest lesson replaced.
    replaced: Option<(Topic, Option<Page>)>,
    /// A datagram from before this tick may be coded without the last two lessons, which its bit cannot say.
    readable_from: Tick,
    /// The next lesson so far, and the tick of its first piece.
    text: Vec<u8>,
    begun: Tick,
}

/// The pages that one datagram was coded with.
#[derive(Clone, Copy)]
pub(super) struct Pages<'a> {
    lessons: &'a Lessons,
    has_newest: bool,
}

impl<'a> Pages<'a> {
    pub fn get(self, topic: Topic) -> &'a Page {
        let page = match &self.lessons.replaced {
            Some((replaced, page)) if *replaced == topic && !self.has_newest => page,
            _ => &self.lessons.pages[topic.index()],
        };
        page.as_ref().unwrap_or_else(|| self.lessons.book.prior(topic))
    }
}

impl Lessons {
    pub fn new(schema: Arc<Schema>) -> Self {
        let book = Book::new(schema);
        let pages = vec![None; book.topics().len()];
        Self {
            book,
            pages,
            learned: 0,
            replaced: None,
            readable_from: Tick(0),
            text: Vec::new(),
            begun: Tick(0),
        }
    }

    /// `is_odd` is whether the datagram of `tick` was coded after an odd number of lessons.
    pub fn pages(&self, tick: Tick, is_odd: bool) -> Option<Pages<'_>> {
        let has_newest = (self.learned % 2 == 1) == is_odd;
        (tick >= self.readable_from).then_some(Pages { lessons: self, has_newest })
    }

    /// `None`, with nothing changed, if the piece is malformed or out of turn. A repeat is fine.
    pub fn take(&mut self, head: PieceHead, bytes: &[u8], tick: Tick, rate: TickRate) -> Option<()> {
        let (offset, next) = (head.offset as usize, self.learned.checked_add(1)?);
        if (head.lesson, offset) < (next, self.text.len()) {
            return Some(());
        }
        if (head.lesson, offset) != (next, self.text.len()) || offset + bytes.len() > MAX_LESSON_BYTES {
            return None;
        }
        let topic = self.book.topics().nth(head.topic as usize)?;
        self.text.extend(bytes);
        self.begun = if offset == 0 { tick } else { self.begun };
        if head.is_last {
            let Some(page) = Page::read(self.book.prior(topic), &mut BitReader::new(&self.text)) else {
                self.text.truncate(offset);
                return None;
            };
            self.replaced = Some((topic, self.pages[topic.index()].replace(page)));
            (self.learned, self.readable_from) = (next, self.begun - rate.ticks(LESSON_PAUSE_SECONDS));
            self.text.clear();
        }
        Some(())
    }
}
