//! The Join page's server browser. While it is empty, it offers to host or to play against bots.

use super::rows::{RowState, ServerRow, rows};
use super::table::{self, EYE, STAR};
use crate::frontend::desktop::directory;
use crate::frontend::desktop::menu::TitleButton;
use crate::frontend::desktop::server_list::{MAX_POLLED_FROM_DIRECTORY, ServerList};
use crate::settings::{MAX_FAVOURITE_SERVERS, Settings};
use crate::ui::font::BODY;
use crate::ui::hud::{DIM, TEXT};
use crate::ui::menu::form::{Form, ScrollList, shapes};
use cinderkeep_directory::ListQuery;
use cinderkeep_engine::transport::build_name;
use cinderkeep_sim::Cinderkeep;
use egui::{Align2, Rect, vec2};
use std::time::Duration;

pub const HEADING: f32 = BODY + 12.0;
/// LAN servers answer within this time, if there are any.
const LAN_SEARCH_TIME: Duration = Duration::from_secs(2);

const MAX_LISTED: usize = 200;

pub enum BrowserChoice {
    Enter { row: Box<ServerRow>, spectate: bool },
    Open(TitleButton),
}

pub struct ServerBrowser {
    pub server_list: ServerList,
    /// It applies only while a directory is set.
    pub query: ListQuery,
    /// The query that `rows` obey.
    filter: ListQuery,
    rows: Vec<ServerRow>,
    list: ScrollList,
    /// Which of the two offers has the focus while the list is empty.
    offer: usize,
}

impl ServerBrowser {
    pub fn open() -> Self {
        let query = ListQuery { limit: MAX_LISTED, ..ListQuery::default() };
        Self {
            server_list: ServerList::open(),
            filter: query.clone(),
            query,
            rows: Vec::new(),
            list: ScrollList::default(),
            offer: 0,
        }
    }

    /// Refreshes the rows. The selection stays on its row, or else on its server, while others come and go.
    pub fn update(&mut self, settings: &Settings, is_for_quick_match: bool) {
        let directory = directory::of(settings).ok().flatten();
        let filter = if directory.is_some() { self.query.clone() } else { ListQuery::default() };
        let query = if is_for_quick_match { quick_match_query() } else { self.query.clone() };
        if !self.server_list.update(settings, directory.map(|it| (it, query))) && filter == self.filter {
            return;
        }
        self.filter = filter;
        let shown = self.server_list.servers.iter().filter(|it| it.matches(&self.filter));
        let before = std::mem::replace(&mut self.rows, rows(shown));
        let Some(old) = before.get(self.list.selected) else { return };
        let servers = || self.server_list.servers.iter();
        let same = servers().find(|it| it.address() == old.address);
        let Some(server) = same.or_else(|| servers().find(|it| it.is_at(&old.address))) else { return };
        let own = || self.rows.iter().enumerate().filter(|(_, row)| row.address == server.address());
        if let Some((index, _)) = own().find(|(_, row)| row.destination == old.destination).or(own().next()) {
            self.list.selected = index;
        }
    }

    /// Takes one tab stop, whether or not the list is empty.
    pub fn show(&mut self, form: &mut Form, area: Rect, settings: &mut Settings) -> Option<BrowserChoice> {
        if self.rows.is_empty() {
            return self.show_offers(form, area.with_min_y(area.top() + 8.0)).map(BrowserChoice::Open);
        }
        let (head, body) = area.split_top_bottom_at_y(area.top() + HEADING);
        table::draw_heading(form.painter(), ScrollList::text_area(head));
        let (rows, button) = (&self.rows, self.list.button);
        let buttons = |index: usize| rows[index].buttons();
        let draw = |form: &Form, index: usize, area, colour| {
            table::draw_row(form.painter(), area, &rows[index], colour, button);
        };
        let pressed = self.list.show(form, body, rows.len(), Some(&buttons), draw);
        let (row, button) = (&rows[self.list.selected], self.list.button);
        let has_room = settings.favourite_servers.len() < MAX_FAVOURITE_SERVERS;
        form.hint(match (button, row.state) {
            (Some(STAR), _) if row.is_favourite => "Removes it from your favourites",
            (Some(STAR), _) if has_room => "Adds it to your favourites",
            (Some(STAR), _) => "There is no room for more favourites. Remove one first",
            (Some(EYE), RowState::Open | RowState::Full) => {
                "Watch without a seat. You can take a free one later"
            }
            (None, RowState::Full) => "Every seat is taken, but the eye lets you watch",
            _ => &row.about,
        });
        pressed?;
        match (button, row.state) {
            (Some(STAR), _) if row.is_favourite => {
                let server = self.server_list.servers.iter().find(|it| it.address() == row.address)?;
                settings.favourite_servers.retain(|address| !server.is_at(address));
            }
            (Some(STAR), _) => settings.favourite_servers.extend(has_room.then(|| row.address.clone())),
            _ => {
                return Some(BrowserChoice::Enter {
                    row: Box::new(row.clone()),
                    spectate: button == Some(EYE),
                });
            }
        }
        None
    }

    fn show_offers(&mut self, form: &mut Form, area: Rect) -> Option<TitleButton> {
        let is_early = self.server_list.lan_problem.is_none() && self.server_list.age() < LAN_SEARCH_TIME;
        let heading = match () {
            () if is_early || self.server_list.directory.is_pending => "Looking for servers…",
            () if self.filter
                != (ListQuery {
                    limit: self.filter.limit,
                    sort: self.filter.sort,
                    ..ListQuery::default()
                }) =>
            {
                "No server matches"
            }
            () => "No server is known",
        };
        let text = match &self.server_list.lan_problem {
            Some(problem) => format!("Your network cannot be searched: {problem}."),
            None => "Those on your network appear here by themselves, and so do those that you have joined."
                .into(),
        };
        shapes::sunken(form.painter(), area, false);
        let inside = Rect::from_center_size(area.center(), vec2(640.0, 6.0 * BODY + 44.0));
        let (above, buttons) = inside.split_top_bottom_at_y(inside.bottom() - 44.0);
        let (title, below) = above.split_top_bottom_at_y(above.top() + 1.5 * BODY);
        shapes::paragraph(form.painter(), title, Align2::LEFT_TOP, heading, TEXT);
        let text = format!("{text} Paste a friend's link or address above, or start a match of your own.");
        shapes::paragraph(form.painter(), below, Align2::LEFT_TOP, &text, DIM);
        let pressed = form.pair(
            buttons.expand2(vec2(6.0, 0.0)),
            ["Host a match", "Play against bots"],
            &mut self.offer,
        );
        pressed.then_some([TitleButton::Host, TitleButton::Play][self.offer])
    }
}

/// The busiest servers that a stranger can join.
fn quick_match_query() -> ListQuery {
    let (build, limit) = (build_name::<Cinderkeep>(), MAX_POLLED_FROM_DIRECTORY);
    ListQuery { build, full: false, password: false, limit, ..ListQuery::default() }
}
