//! `--sandbox`: a server and two of its clients in one window, with links that can be changed live.

mod client_panel;
mod layout;
mod link_sliders;
mod selection;

use super::match_view::MatchView;
use crate::app::frame_context::FrameContext;
use crate::app::screen::Screen;
use crate::platform::random_seed;
use crate::session::ExitReason;
use crate::ui::hud::{self, ACCENT, DIM, HudPainter, Span, TEXT};
use crate::ui::net_debug::shot_trace;
use crate::world::render::{Canvas, Colour, colour};
use cinderkeep_engine::{Client, JoinRequest, LinkProfile, Sandbox, Server, Vec2};
use cinderkeep_sim::{Cinderkeep, Map};
use client_panel::ClientPanel;
use egui::{Align2, Stroke, StrokeKind, vec2};
use layout::ColumnLayout;
use selection::ClientSelection;

const BACKGROUND: Colour = colour::rgb(0x11101b);
const HELP: [(&str, &str); 6] = [
    ("F1, F2", "choose a client, or click its view"),
    ("F3", "net graphs"),
    ("F4", "the chosen client's last shot"),
    ("Tab", "scores"),
    ("Enter", "chat"),
    ("Esc", "menu, which pauses"),
];

pub struct SandboxView {
    sandbox: Sandbox<Cinderkeep>,
    /// A copy of the server's map, because `Server::scene` borrows the server mutably.
    map: Map,
    server_screen: Screen,
    panels: [ClientPanel; 2],
    selection: ClientSelection,
}

impl SandboxView {
    pub fn new(server: Server<Cinderkeep>, [first, second]: [JoinRequest; 2], link: LinkProfile) -> Self {
        let mut sandbox = Sandbox::new(server, random_seed());
        let panels = [(first, false), (second, true)]
            .map(|(request, bot)| ClientPanel::join(&mut sandbox, request, link, bot));
        let map = sandbox.server().game().map().clone();
        Self { sandbox, map, server_screen: Screen::new(), panels, selection: ClientSelection::default() }
    }

    fn clients_shown(&self) -> bool {
        self.panels.iter().all(|panel| panel.screen.projection().is_some())
    }

    fn show_server(&mut self, context: &egui::Context, frame: &FrameContext) {
        let column = ColumnLayout::of_server(frame.window);
        draw_title(
            context,
            &column,
            "Server",
            &format!("following client {}", self.selection.client + 1),
            false,
        );
        let Some(projection) = self.server_screen.projection() else { return };
        let view = HudPainter::new(context, column.view);
        hud::draw_nameplates(&view, self.sandbox.server_mut().scene(), projection, None);
        if frame.shot_trace {
            let client = self.sandbox.client(self.panels[self.selection.client].client);
            let below = HudPainter::new(context, column.overlay);
            shot_trace::draw(&view, projection, client);
            shot_trace::draw_legend(&below, below.screen().left_top() + vec2(8.0, 0.0), client);
        }
        let painter = HudPainter::new(context, column.controls);
        for (row, (key, effect)) in HELP.into_iter().enumerate() {
            let at = painter.screen().left_top() + vec2(18.0, 23.0 + 28.0 * row as f32);
            painter.text(at, Align2::LEFT_CENTER, key, TEXT);
            painter.text(at + vec2(90.0, 0.0), Align2::LEFT_CENTER, effect, DIM);
        }
    }
}

impl MatchView for SandboxView {
    fn update(
        &mut self,
        frame: &FrameContext,
        _: Option<&mut Box<dyn super::ReplaySink>>,
    ) -> Option<ExitReason> {
        let views = [0, 1].map(|place| ColumnLayout::of_client(place, frame.window).view);
        self.panels.iter_mut().zip(views).for_each(|(panel, view)| panel.screen.viewport = view);
        self.server_screen.viewport = ColumnLayout::of_server(frame.window).view;
        if frame.menu_open {
            return None;
        }
        let (intent, were_shown) = (self.selection.filter(frame.intent, views), self.clients_shown());
        self.sandbox.advance(frame.step());
        let map = self.sandbox.server().game().map();
        if *map != self.map {
            self.map = map.clone();
        }
        for (place, panel) in self.panels.iter_mut().enumerate() {
            panel.update(&mut self.sandbox, (place == self.selection.client).then_some(intent), frame);
        }
        if self.clients_shown() && !were_shown {
            tracing::info!("playing on {:?} with two clients", self.map.name());
        }
        // Copy the selected client's cursor, so that both cameras lead alike and the pictures can be compared.
        let chosen = &self.panels[self.selection.client];
        self.server_screen.cursor = chosen.screen.cursor;
        let target = client_panel::camera_target(self.sandbox.client(chosen.client));
        self.server_screen.present(self.sandbox.server_mut().scene(), &self.map, target, frame);
        None
    }

    /// Always true, because a link may be too bad to join over until its sliders are moved.
    fn has_begun(&self) -> bool {
        true
    }

    fn draw_world(&mut self, canvas: &mut Canvas) {
        canvas.clear(BACKGROUND);
        self.server_screen.draw_world(canvas, self.sandbox.server_mut().scene(), &self.map);
        for panel in &self.panels {
            let client = self.sandbox.client(panel.client);
            if let Some((scene, game)) = client.scene().zip(client.game()) {
                panel.screen.draw_world(canvas, scene, game.map());
            }
        }
    }

    fn draw_interface(&mut self, context: &egui::Context, frame: &FrameContext) {
        self.show_server(context, frame);
        for (place, panel) in self.panels.iter_mut().enumerate() {
            panel.show(context, &mut self.sandbox, place, frame);
        }
    }

    fn active_client(&mut self) -> (&mut Client<Cinderkeep>, &mut Screen) {
        let panel = &mut self.panels[self.selection.client];
        (self.sandbox.client_mut(panel.client), &mut panel.screen)
    }

    fn can_pause(&self) -> bool {
        true
    }

    fn min_ui_size(&self) -> Vec2 {
        layout::MIN_UI_SIZE
    }
}

/// Labels a column, and frames its view.
fn draw_title(context: &egui::Context, column: &ColumnLayout, name: &str, state: &str, is_chosen: bool) {
    let (title, view) = (HudPainter::new(context, column.title), HudPainter::new(context, column.view));
    let line =
        [Span::new(name, if is_chosen { ACCENT } else { TEXT }), Span::new(&format!(" · {state}"), DIM)];
    title.spans(title.screen().center(), Align2::CENTER_CENTER, &line);
    let border = if is_chosen { Stroke::new(3.0, ACCENT) } else { Stroke::new(1.0, DIM.gamma_multiply(0.5)) };
    view.inner.rect_stroke(view.screen(), 0, border, StrokeKind::Inside);
}
