//! How states become few bits: each word is guessed, and how the guess fared is range coded with odds
//! that a server learns from its own game. It knows nothing of clients or datagrams.

pub mod book;
mod commonest;
mod fit_cues;
mod fit_guesses;
mod fit_odds;
mod fit_rates;
pub mod guess;
pub mod learner;
mod odds;
pub mod page;
mod page_text;
pub mod range;
pub mod record;
mod samples;
mod survey;
mod symbol;
#[cfg(test)]
mod tests;
