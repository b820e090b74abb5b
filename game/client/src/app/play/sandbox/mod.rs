//! `--sandbox`: a server and two of its clients in one window, with links that can be changed live.

mod choice;
mod desk;
mod dials;
mod layout;

use super::venue::Venue;
use crate::ending::Ending;
use crate::frame::Frame;
use crate::hud::{self, DIM, EMBER, Pen, Span, TEXT};
use crate::launch::Launch;
use crate::netview::shot_trace;
use crate::paint::{Canvas, Colour, colour};
use crate::screen::Screen;
use choice::Choice;
use cinderkeep_engine::{Client, Sandbox, Vec2};
use cinderkeep_host::fresh_seed;
use cinderkeep_sim::{Cinderkeep, Map};
use desk::Desk;
use egui::{Align2, Stroke, StrokeKind, vec2};
use layout::Column;

/// Around the panes.
const BACKGROUND: Colour = colour::rgb(0x11101b);
const HELP: [(&str, &str); 6] = [
    ("F1, F2", "choose a client, or click its view"),
    ("F3", "net graphs"),
    ("F4", "the chosen client's last shot"),
    ("Tab", "scores"),
    ("Enter", "chat"),
    ("Esc", "menu, which pauses"),
];

pub struct Workbench {
    sandbox: Sandbox<Cinderkeep>,
    /// A copy of the current one, since the server lends its scene only with nothing else borrowed.
    map: Map,
    server_screen: Screen,
    desks: [Desk; 2],
    choice: Choice,
}

impl Workbench {
    pub fn new(launch: &Launch) -> anyhow::Result<Self> {
        let mut sandbox = Sandbox::new(launch.own_match.start()?, fresh_seed());
        let link = launch.link.unwrap_or_default();
        let desks = [(1, false), (2, true)].map(|(number, bot)| {
            let request = launch.request_as(&format!("{} {number}", launch.name));
            Desk::join(&mut sandbox, request, link, bot)
        });
        let map = sandbox.server().game().map().clone();
        Ok(Self { sandbox, map, server_screen: Screen::new(), desks, choice: Choice::default() })
    }

    fn clients_shown(&self) -> bool {
        self.desks.iter().all(|desk| desk.screen.projection().is_some())
    }

    fn show_server(&mut self, context: &egui::Context, frame: &Frame) {
        let column = Column::of_server(frame.window);
        draw_title(
            context,
            &column,
            "Server",
            &format!("following client {}", self.choice.client + 1),
            false,
        );
        let Some(projection) = self.server_screen.projection() else { return };
        let view = Pen::new(context, column.view);
        hud::draw_nameplates(&view, self.sandbox.server_mut().scene(), projection, None);
        if frame.shot_trace {
            let client = self.sandbox.client(self.desks[self.choice.client].client);
            let below = Pen::new(context, column.overlay);
            shot_trace::draw(&view, projection, client);
            shot_trace::draw_legend(&below, below.screen().left_top() + vec2(8.0, 0.0), client);
        }
        let pen = Pen::new(context, column.controls);
        for (row, (key, effect)) in HELP.into_iter().enumerate() {
            let at = pen.screen().left_top() + vec2(18.0, 23.0 + 28.0 * row as f32);
            pen.text(at, Align2::LEFT_CENTER, key, TEXT);
            pen.text(at + vec2(90.0, 0.0), Align2::LEFT_CENTER, effect, DIM);
        }
    }
}

impl Venue for Workbench {
    fn update(&mut self, frame: &Frame) -> Option<Ending> {
        let views = [0, 1].map(|place| Column::of_client(place, frame.window).view);
        self.desks.iter_mut().zip(views).for_each(|(desk, view)| desk.screen.pane = view);
        self.server_screen.pane = Column::of_server(frame.window).view;
        if frame.menu_open {
            return None;
        }
        let (intent, were_shown) = (self.choice.filter(frame.intent, views), self.clients_shown());
        self.sandbox.advance(frame.step());
        let map = self.sandbox.server().game().map();
        if *map != self.map {
            self.map = map.clone();
        }
        for (place, desk) in self.desks.iter_mut().enumerate() {
            desk.update(&mut self.sandbox, (place == self.choice.client).then_some(intent), frame);
        }
        if self.clients_shown() && !were_shown {
            tracing::info!("playing on {:?} with two clients", self.map.name());
        }
        // With the chosen client's lead too, so that the two pictures can be compared.
        let chosen = &self.desks[self.choice.client];
        self.server_screen.cursor = chosen.screen.cursor;
        let framing = desk::framing(self.sandbox.client(chosen.client));
        self.server_screen.present(self.sandbox.server_mut().scene(), &self.map, framing, frame);
        None
    }

    /// At once, since a link may be too bad to join over until its dials are moved.
    fn has_begun(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas) {
        canvas.clear(BACKGROUND);
        self.server_screen.draw_world(canvas, self.sandbox.server_mut().scene(), &self.map);
        for desk in &self.desks {
            let client = self.sandbox.client(desk.client);
            if let Some((scene, game)) = client.scene().zip(client.game()) {
                desk.screen.draw_world(canvas, scene, game.map());
            }
        }
    }

    fn draw_interface(&mut self, context: &egui::Context, frame: &Frame) {
        self.show_server(context, frame);
        for (place, desk) in self.desks.iter_mut().enumerate() {
            desk.show(context, &mut self.sandbox, place, frame);
        }
    }

    fn seat(&mut self) -> (&mut Client<Cinderkeep>, &mut Screen) {
        let desk = &mut self.desks[self.choice.client];
        (self.sandbox.client_mut(desk.client), &mut desk.screen)
    }

    fn can_pause(&self) -> bool {
        true
    }

    fn room_needed(&self) -> Vec2 {
        layout::ROOM
    }
}

/// Labels a column, and frames its view.
fn draw_title(context: &egui::Context, column: &Column, name: &str, state: &str, is_chosen: bool) {
    let (title, view) = (Pen::new(context, column.title), Pen::new(context, column.view));
    let line =
        [Span::new(name, if is_chosen { EMBER } else { TEXT }), Span::new(&format!(" · {state}"), DIM)];
    title.spans(title.screen().center(), Align2::CENTER_CENTER, &line);
    let border = if is_chosen { Stroke::new(3.0, EMBER) } else { Stroke::new(1.0, DIM.gamma_multiply(0.5)) };
    view.painter.rect_stroke(view.screen(), 0, border, StrokeKind::Inside);
}
