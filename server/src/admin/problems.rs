//! What is wrong with a running server, for `status`.

use super::{dispatcher::Dispatcher, occupants::Occupants, reports::Problem};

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
