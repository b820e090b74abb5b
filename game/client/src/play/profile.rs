//! Keeps the server up to date with the player's name and colour.

use crate::settings::Settings;
use cinderkeep_engine::Client;
use cinderkeep_sim::{ChooseColour, Cinderkeep, Rename};

/// What the server has been told.
pub struct Profile {
    joined_as: String,
    name: String,
    colour: Option<u8>,
    reconnects: u64,
}

impl Profile {
    /// The name goes with the request to join.
    pub fn joining_as(name: &str) -> Self {
        Self { joined_as: name.into(), name: name.into(), colour: None, reconnects: 0 }
    }

    /// Sends what has changed. A call that is over its rate limit is made again in a later frame.
    pub fn send(&mut self, client: &mut Client<Cinderkeep>, settings: &Settings) {
        // Taking a seat is a fresh join to the rules.
        if client.is_spectating() {
            return *self = Self::joining_as(&self.joined_as);
        }
        // What was last said may have been lost with the connection, and so may the session.
        if std::mem::replace(&mut self.reconnects, client.stats().reconnects) != self.reconnects {
            (self.name, self.colour) = (String::new(), None);
        }
        if self.name != settings.name && client.call(&Rename { name: settings.name.clone() }).is_ok() {
            self.name.clone_from(&settings.name);
        }
        if self.colour != settings.colour
            && settings.colour.is_none_or(|colour| client.call(&ChooseColour { colour }).is_ok())
        {
            self.colour = settings.colour;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::roster::own_session;
    use cinderkeep_engine::{JoinRequest, LinkProfile, Sandbox};
    use cinderkeep_sim::Input;
    use std::time::Duration;

    #[test]
    fn the_last_name_and_colour_arrive_however_fast_they_change() {
        let mut sandbox = Sandbox::new(cinderkeep_host::MatchSettings::default().start().unwrap(), 1);
        let seat = sandbox.join(JoinRequest::new("Ada"), LinkProfile::default());
        let (mut profile, mut settings) = (Profile::joining_as("Ada"), Settings::default());
        for frame in 0..600_u16 {
            if frame <= 60 {
                (settings.name, settings.colour) = (format!("Ada {frame}"), Some((frame % 7) as u8));
            }
            sandbox.advance(Duration::from_millis(16));
            sandbox.frame(seat, &Input::default());
            profile.send(sandbox.client_mut(seat), &settings);
        }
        let session = own_session(sandbox.client(seat).scene().unwrap()).unwrap();
        assert_eq!((&*session.nickname, session.colour), ("Ada 60", 4));
    }
}
