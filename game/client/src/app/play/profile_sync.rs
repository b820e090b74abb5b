//! Keeps the server up to date with the player's name and colour.

use crate::settings::Settings;
use cinderkeep_engine::Client;
use cinderkeep_sim::{ChooseColour, Cinderkeep, Rename};

/// The values last sent to the server.
pub struct ProfileSync {
    /// The name that the engine knows. A spectator chats and takes a seat under it.
    client_name: Option<String>,
    /// The name in the `PlayerSession`, which exists only while the player has a seat.
    nickname: Option<String>,
    colour: Option<u8>,
    reconnects: u64,
}

impl ProfileSync {
    /// The join request already carries the name.
    pub fn joining_as(name: &str) -> Self {
        Self { client_name: Some(name.into()), nickname: Some(name.into()), colour: None, reconnects: 0 }
    }

    /// Sends what has changed. A call that is over its rate limit is made again in a later frame.
    pub fn send(&mut self, client: &mut Client<Cinderkeep>, settings: &Settings) {
        // Resend everything after a reconnection: the last calls, or the whole session, may have been lost.
        if std::mem::replace(&mut self.reconnects, client.stats().reconnects) != self.reconnects {
            (self.client_name, self.nickname, self.colour) = (None, None, None);
        }
        let name = &settings.name;
        if self.client_name.as_ref() != Some(name) && client.set_name(name).is_ok() {
            self.client_name = Some(name.clone());
        }
        // Taking a seat makes a new `PlayerSession`, which may miss a name sent just before. So send both again then.
        if client.is_spectating() {
            return (self.nickname, self.colour) = (None, None);
        }
        if self.nickname.as_ref() != Some(name) && client.call(&Rename { name: name.clone() }).is_ok() {
            self.nickname = Some(name.clone());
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
    use crate::common::players::own_session;
    use crate::common::test_matches::joining;
    use cinderkeep_engine::{JoinRequest, Netcode, Sandbox, ServerConfig, Watch};
    use cinderkeep_sim::{ChatLine, Input, PlayerSession, Say};
    use std::time::Duration;

    #[test]
    fn the_last_name_and_colour_arrive_however_fast_they_change() {
        let (mut sandbox, seat) = joining(Default::default(), "Ada");
        let (mut profile, mut settings) = (ProfileSync::joining_as("Ada"), Settings::default());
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

    #[test]
    fn a_new_name_lasts_into_spectating_can_change_there_and_is_the_one_that_joins_again() {
        for &netcode in Netcode::ALL {
            let server = ServerConfig::new(netcode);
            let settings = cinderkeep_host::MatchSettings { server, ..Default::default() };
            let mut sandbox = Sandbox::new(settings.start().unwrap(), 1);
            let seat = sandbox.join(JoinRequest::new("Old"), "rtt=80".parse().unwrap());
            let (mut profile, mut watch, mut heard) =
                (ProfileSync::joining_as("Old"), Watch::<Vec<String>>::new(), vec![]);
            watch.on_rpc::<ChatLine>(|heard, line, _| heard.push(format!("{} speaks", line.nickname)));
            watch.on_start::<PlayerSession>(|heard, seen| {
                heard.push(format!("{} plays", seen.object.nickname))
            });
            let mut then = |name: &str, act: fn(&mut Client<Cinderkeep>)| {
                let settings = Settings { name: name.into(), ..Settings::default() };
                profile.send(sandbox.client_mut(seat), &settings);
                act(sandbox.client_mut(seat));
                heard.clear();
                for _ in 0..120 {
                    sandbox.advance(Duration::from_millis(16));
                    sandbox
                        .frame(seat, &Input::default())
                        .into_iter()
                        .for_each(|it| watch.dispatch(it, &mut heard));
                    profile.send(sandbox.client_mut(seat), &settings);
                }
                heard.clone()
            };
            let say =
                |client: &mut Client<_>| client.call(&Say { text: "hi".into(), team_only: false }).unwrap();
            assert_eq!(then("Old", |_| ()), ["Old plays"]);
            then("New", Client::give_up_seat);
            assert_eq!(then("New", say), ["New speaks"], "{netcode}");
            assert_eq!(then("Newer", say), ["Newer speaks"], "{netcode}");
            assert_eq!(then("Newer", Client::take_seat), ["Newer plays"], "{netcode}");
        }
    }
}
