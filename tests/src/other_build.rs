//! A client that a Cinderkeep server must refuse.

use cinderkeep_engine::{Game, Schedule, Schema};
use cinderkeep_sim::{Cinderkeep, Input};

/// A game with no networked types, under the server's name or another.
pub struct OtherBuild<const SAME_NAME: bool>;

impl<const SAME_NAME: bool> Game for OtherBuild<SAME_NAME> {
    const NAME: &'static str = if SAME_NAME { Cinderkeep::NAME } else { "cinderkeep of old" };
    type Input = Input;
    type Setup = ();

    fn schema(_: &mut Schema) {}

    fn schedule() -> Schedule<Self> {
        Schedule::new()
    }

    fn setup(&self) {}

    fn from_setup((): ()) -> Result<Self, String> {
        Ok(Self)
    }
}
