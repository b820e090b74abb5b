//! What is wrong with a running server, for `status`.

use super::{dispatcher::Dispatcher, occupants::Occupants};

pub struct Problem {
    /// `None` if it is the whole server's.
    pub room: Option<String>,
    /// It names the room too.
    pub text: String,
}

impl Problem {
    fn in_room(room: &str, predicate: &str) -> Self {
        Self { room: Some(room.into()), text: format!("the room {room} {predicate}") }
    }
}

impl Dispatcher {
    pub fn problems(&self, occupants: &Occupants) -> Vec<Problem> {
        let unresponsive =
            occupants.unresponsive_rooms.iter().map(|room| Problem::in_room(room, "does not answer"));
        let overloaded = self.control().counters().rooms.into_iter().filter(|room| room.is_overloaded);
        let overloaded = overloaded.map(|room| Problem::in_room(&room.name, "is overloaded"));
        let stopped = self.host.recordings().stopped().into_iter();
        let stopped =
            stopped.map(|(room, cause)| Problem::in_room(&room, &format!("is not recorded: {cause}")));
        let bans = self.bans.problem().map(|text| Problem { room: None, text });
        unresponsive.chain(overloaded).chain(stopped).chain(bans).collect()
    }
}
