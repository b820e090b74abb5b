//! One of the sandbox's clients, with its viewport, link sliders and net graph.

use super::{draw_title, layout::ColumnLayout, link_sliders::LinkSliders};
use crate::app::frame_context::FrameContext;
use crate::app::play::game_input::build_input;
use crate::app::screen::{SceneSource, Screen};
use crate::app::spectator_camera::CameraTarget;
use crate::input::Intent;
use crate::platform::random_seed;
use crate::ui::hud::{DANGER, HudPainter};
use crate::ui::net_debug::{NetGraph, shot_trace};
use cinderkeep_engine::{Client, ClientStatus, JoinRequest, LinkProfile, Sandbox, Vec2};
use cinderkeep_sim::{Bot, Cinderkeep, Input, Skill};
use egui::{RichText, Ui, vec2};

pub struct ClientPanel {
    pub client: usize,
    pub screen: Screen,
    request: JoinRequest,
    sliders: LinkSliders,
    graph: NetGraph,
    bot: Bot,
    /// Whether a bot plays this client while the player controls the other.
    uses_bot: bool,
    /// An idle client keeps aiming here.
    last_aim: Vec2,
}

impl ClientPanel {
    pub fn join(
        sandbox: &mut Sandbox<Cinderkeep>,
        request: JoinRequest,
        link: LinkProfile,
        uses_bot: bool,
    ) -> Self {
        Self {
            client: sandbox.join(request.clone(), link),
            screen: Screen::new(),
            request,
            sliders: LinkSliders::new(link),
            graph: NetGraph::default(),
            bot: Bot::new(random_seed(), Skill::default()),
            uses_bot,
            last_aim: Vec2::ZERO,
        }
    }

    /// Plays one frame. `intent` is `Some` if the player controls this client.
    pub fn update(
        &mut self,
        sandbox: &mut Sandbox<Cinderkeep>,
        intent: Option<Intent>,
        frame: &FrameContext,
    ) {
        let client = sandbox.client_mut(self.client);
        client.trace_shots(frame.shot_trace);
        self.screen.cursor = None;
        let input = match intent {
            Some(intent) => build_input(client, &mut self.screen, intent),
            None => self.bot_input(client, frame).unwrap_or(Input { aim: self.last_aim, ..Input::default() }),
        };
        self.last_aim = input.aim;
        let is_playing = sandbox.frame(self.client, &input).is_some();
        let client = sandbox.client(self.client);
        if let Some((scene, game)) = client.scene().zip(client.game()).filter(|_| is_playing) {
            self.screen.present(scene, game.map(), camera_target(client), frame);
            self.graph.record(client.stats(), frame.elapsed);
        }
    }

    /// `place` is 0 for the left client and 1 for the right.
    pub fn show(
        &mut self,
        context: &egui::Context,
        sandbox: &mut Sandbox<Cinderkeep>,
        place: usize,
        frame: &FrameContext,
    ) {
        let (column, client) = (ColumnLayout::of_client(place, frame.window), sandbox.client(self.client));
        let is_chosen = self.screen.cursor.is_some();
        let state = match client.status() {
            ClientStatus::Closed(_) => "disconnected",
            ClientStatus::Playing if is_chosen => "you play here",
            ClientStatus::Playing if self.uses_bot => "a bot plays",
            ClientStatus::Playing => "idle",
            _ => "connecting",
        };
        draw_title(context, &column, &format!("Client {}", place + 1), state, is_chosen);
        let source = SceneSource::of(client);
        source.inspect(|source| self.screen.draw_nameplates(context, source.scene));
        if let Some(projection) = self.screen.projection().filter(|_| frame.shot_trace && is_chosen) {
            shot_trace::draw(&HudPainter::new(context, column.view), projection, client);
        }
        source.inspect(|source| self.screen.draw_hud(context, *source, frame));
        if frame.net_graph {
            let painter = HudPainter::new(context, column.overlay);
            self.graph.draw(&painter, painter.screen(), None);
        }
        let inside = HudPainter::new(context, column.controls).screen().shrink2(vec2(10.0, 12.0));
        let area = egui::Area::new(egui::Id::new(("client panel", place))).order(egui::Order::Background);
        area.fixed_pos(inside.min).constrain(false).fade_in(false).show(context, |ui| {
            ui.set_width(inside.width());
            ui.spacing_mut().interact_size.y = 22.0;
            ui.spacing_mut().item_spacing.y = 6.0;
            self.show_controls(ui, sandbox);
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, sandbox: &mut Sandbox<Cinderkeep>) {
        if self.sliders.show(ui) {
            sandbox.set_link(self.client, self.sliders.link());
        }
        let ClientStatus::Closed(reason) = sandbox.client(self.client).status().clone() else {
            ui.checkbox(&mut self.uses_bot, "A bot plays while you are away");
            return;
        };
        ui.horizontal(|ui| {
            if ui.button("Join again").clicked() {
                *self = Self::join(sandbox, self.request.clone(), self.sliders.link(), self.uses_bot);
            }
            ui.add(egui::Label::new(RichText::new(reason).color(DANGER)).truncate());
        });
    }

    fn bot_input(&mut self, client: &Client<Cinderkeep>, frame: &FrameContext) -> Option<Input> {
        let (game, world, me) = (client.game()?, client.scene()?.world(), client.player()?);
        self.uses_bot.then(|| self.bot.think(game, world, me, frame.step().as_secs_f32()))
    }
}

pub fn camera_target(client: &Client<Cinderkeep>) -> CameraTarget {
    client.player().map_or(CameraTarget::Free(Vec2::ZERO), CameraTarget::Player)
}
