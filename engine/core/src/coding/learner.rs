//! A server's pages: fitted now and then to what it has been sending, and published when they pay.

use super::book::{Book, Topic};
use super::fit_cues::{fit_cues, fit_restless};
use super::fit_guesses::fit_guesses;
use super::fit_odds::{fit_favourites, fit_odds, is_worthwhile, measure};
use super::fit_rates::fit_rates;
use super::odds::Counts;
use super::page::Page;
use super::record::Setting;
use super::samples::Samples;
use crate::Schema;
use crate::wire::bits::BitWriter;
use std::sync::Arc;

/// A page must pay for its teaching within this long.
const PAYBACK_SECONDS: f64 = 20.0;
/// Pages are fitted after this long, then each time that it has doubled. Past the last, sampling starts over.
const FIRST_FIT_SECONDS: f64 = 1.0;
const LAST_FIT_SECONDS: f64 = 32.0;
const MIN_SAMPLES: u32 = 12;
/// Editions that are made ahead, so that publishing one allocates nothing.
const SPARE_EDITIONS: usize = 32;

/// A published page. It never changes while a client is using it.
#[derive(Default)]
pub(crate) struct Edition {
    /// Unique in its server, and never 0.
    pub number: u32,
    pub page: Page,
    pub text: BitWriter,
    /// The bits that it saves a state.
    pub gain: f32,
}

pub(crate) struct Learner {
    pub book: Book,
    /// By topic.
    newest: Vec<Option<Arc<Edition>>>,
    editions: Vec<Arc<Edition>>,
    published: u32,
    samples: Samples,
    /// How long a stream to one client the samples stand for, and at what length they are next fitted.
    sampled_seconds: f64,
    fit_at: f64,
    /// How far the fitting has got through the topics.
    next_topic: usize,
    counts: Vec<Counts>,
}

impl Learner {
    pub fn new(schema: Arc<Schema>) -> Self {
        let book = Book::new(schema);
        let sent = book.topics().filter(|topic| book.is_sent(*topic));
        let words = sent.map(|topic| book.prior(topic).words.len()).max().unwrap_or(0);
        let spare = || {
            let (page, text) = (Page::with_room(words), BitWriter::with_room(4_096));
            Arc::new(Edition { page, text, ..Edition::default() })
        };
        Self {
            newest: vec![None; book.topics().len()],
            editions: (0..SPARE_EDITIONS).map(|_| spare()).collect(),
            published: 0,
            samples: Samples::new(book.topics().len()),
            sampled_seconds: 0.0,
            fit_at: FIRST_FIT_SECONDS,
            next_topic: 0,
            counts: Vec::with_capacity(Page::contexts_of(words)),
            book,
        }
    }

    pub fn newest(&self, topic: Topic) -> Option<&Arc<Edition>> {
        self.newest[topic.index()].as_ref()
    }

    pub fn sample(&mut self, topic: Topic, setting: &Setting<'_>, state: &[i32]) {
        self.samples.offer(topic, self.book.layout(topic), setting, state);
    }

    /// Follows a snapshot that was sampled, `seconds` after the one before. It fits at most one page,
    /// so that no tick is long.
    pub fn study(&mut self, seconds: f64) {
        self.sampled_seconds += seconds;
        if self.sampled_seconds < self.fit_at {
            return;
        }
        let mut rest = self.book.topics().skip(self.next_topic);
        match rest.find(|topic| self.samples.counts(*topic).1 >= MIN_SAMPLES) {
            Some(topic) => {
                self.next_topic = topic.index() + 1;
                self.fit(topic);
            }
            None if self.fit_at < LAST_FIT_SECONDS => (self.next_topic, self.fit_at) = (0, 2.0 * self.fit_at),
            None => {
                self.samples.clear();
                (self.next_topic, self.sampled_seconds) = (0, 0.0);
            }
        }
    }

    fn fit(&mut self, topic: Topic) {
        let unused = self.editions.iter().position(|edition| Arc::strong_count(edition) == 1);
        let index = unused.unwrap_or_else(|| {
            self.editions.push(Arc::default());
            self.editions.len() - 1
        });
        let Some(draft) = Arc::get_mut(&mut self.editions[index]) else { return };
        let (samples, prior, page) = (&self.samples, self.book.prior(topic), &mut draft.page);
        let (offered, kept) = samples.counts(topic);
        // A young page is soon bettered, so it has less time to pay.
        let payback = PAYBACK_SECONDS.min(4.0 * self.sampled_seconds);
        let weight = (payback / self.sampled_seconds) as f32 * offered as f32 / kept as f32;
        let current = self.newest[topic.index()].as_ref().map_or(prior, |edition| &edition.page);
        let before = measure(current, samples, topic, &mut self.counts);

        page.copy(prior);
        fit_rates(page, samples, topic);
        if !self.book.is_whole(topic) {
            fit_restless(page, samples, topic);
        }
        fit_guesses(page, samples, topic, &self.book);
        fit_cues(page, samples, topic);
        fit_favourites(page, samples, topic, self.book.hides_places(topic));
        let unfitted = measure(page, samples, topic, &mut self.counts);
        let gain = before - unfitted + fit_odds(page, &self.counts, weight, &mut draft.text);
        draft.text.truncate(0);
        page.write(prior, &mut draft.text);
        if is_worthwhile(gain, draft.text.len(), weight) {
            self.published += 1;
            (draft.number, draft.gain) = (self.published, gain / kept as f32);
            self.newest[topic.index()] = Some(self.editions[index].clone());
        }
    }
}
