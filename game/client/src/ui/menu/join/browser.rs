//! The middle of the Join page: the list of servers, or what to do without one.

use super::lines::{Line, State, lines};
use super::table::{self, EYE, STAR};
use crate::hud::{DIM, TEXT};
use crate::menu::form::{Form, List, plates};
use crate::menu::title::Way;
use crate::servers::Directory;
use crate::settings::{MAX_FAVOURITE_SERVERS, Settings};
use crate::typeface::BODY;
use egui::{Align2, Rect, vec2};
use std::time::Duration;

pub const HEADING: f32 = BODY + 12.0;
/// The local network answers sooner than this, if at all.
const FIRST_LOOK: Duration = Duration::from_secs(2);

pub enum Pick {
    Enter { line: Box<Line>, spectate: bool },
    Open(Way),
}

pub struct Listing {
    pub directory: Directory,
    lines: Vec<Line>,
    list: List,
    /// Which of the two offers has the focus while the list is empty.
    offer: usize,
}

impl Listing {
    pub fn open() -> Self {
        Self { directory: Directory::open(), lines: Vec::new(), list: List::default(), offer: 0 }
    }

    /// The selection stays on its line, or else on its server, while others come and go.
    pub fn tend(&mut self, settings: &Settings) {
        if !self.directory.tend(settings) {
            return;
        }
        let before = std::mem::replace(&mut self.lines, lines(&self.directory.servers));
        let Some(old) = before.get(self.list.selected()) else { return };
        let Some(server) = self.directory.servers.iter().find(|it| it.is_at(&old.address)) else { return };
        let own = || self.lines.iter().enumerate().filter(|(_, line)| line.address == server.address());
        if let Some((index, _)) = own().find(|(_, line)| line.destination == old.destination).or(own().next())
        {
            self.list.select(index);
        }
    }

    /// It is one stop of the focus either way.
    pub fn show(&mut self, form: &mut Form, area: Rect, settings: &mut Settings) -> Option<Pick> {
        if self.lines.is_empty() {
            return self.show_offers(form, area.with_min_y(area.top() + 8.0)).map(Pick::Open);
        }
        let (head, body) = area.split_top_bottom_at_y(area.top() + HEADING);
        table::draw_heading(form.painter(), List::text_area(head));
        let (lines, knob) = (&self.lines, self.list.knob());
        let knobs = |index: usize| lines[index].knobs();
        let pressed =
            self.list.show_with_knobs(form, body, lines.len(), Some(&knobs), |form, index, area, colour| {
                table::draw_line(form.painter(), area, &lines[index], colour, knob);
            });
        let (line, knob) = (&lines[self.list.selected()], self.list.knob());
        let has_room = settings.favourite_servers.len() < MAX_FAVOURITE_SERVERS;
        form.hint(match (knob, line.state) {
            (Some(STAR), _) if line.is_favourite => "Removes it from your favourites",
            (Some(STAR), _) if has_room => "Adds it to your favourites",
            (Some(STAR), _) => "There is no room for more favourites. Remove one first",
            (Some(EYE), State::Open | State::Full) => "Watch without a seat. You can take a free one later",
            (None, State::Full) => "Every seat is taken, but the eye lets you watch",
            _ => &line.about,
        });
        pressed?;
        match (knob, line.state) {
            (Some(STAR), _) if line.is_favourite => {
                let server = self.directory.servers.iter().find(|it| it.address() == line.address)?;
                settings.favourite_servers.retain(|address| !server.is_at(address));
            }
            (Some(STAR), _) => settings.favourite_servers.extend(has_room.then(|| line.address.clone())),
            _ => return Some(Pick::Enter { line: Box::new(line.clone()), spectate: knob == Some(EYE) }),
        }
        None
    }

    fn show_offers(&mut self, form: &mut Form, area: Rect) -> Option<Way> {
        let is_early = self.directory.lan_problem.is_none() && self.directory.age() < FIRST_LOOK;
        let heading = if is_early { "Looking for servers…" } else { "No server is known" };
        let text = match &self.directory.lan_problem {
            Some(problem) => format!("Your network cannot be searched: {problem}."),
            None => "Those on your network appear here by themselves, and so do those that you have joined."
                .into(),
        };
        plates::sunken(form.painter(), area, false);
        let inside = Rect::from_center_size(area.center(), vec2(640.0, 6.0 * BODY + 44.0));
        let (above, buttons) = inside.split_top_bottom_at_y(inside.bottom() - 44.0);
        let (title, below) = above.split_top_bottom_at_y(above.top() + 1.5 * BODY);
        plates::paragraph(form.painter(), title, Align2::LEFT_TOP, heading, TEXT);
        let text = format!("{text} Type a friend's address above, or start a match of your own.");
        plates::paragraph(form.painter(), below, Align2::LEFT_TOP, &text, DIM);
        let pressed = form.pair(
            buttons.expand2(vec2(6.0, 0.0)),
            ["Host a match", "Play against bots"],
            &mut self.offer,
        );
        pressed.then_some([Way::Host, Way::Play][self.offer])
    }
}
