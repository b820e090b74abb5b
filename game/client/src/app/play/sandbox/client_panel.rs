//! One of the sandbox's clients, with its picture and its controls.

use super::{dials::Dials, draw_title, layout::Column};
use crate::frame::Frame;
use crate::hud::{DANGER, Pen};
use crate::input::Intent;
use crate::netview::{NetGraph, shot_trace};
use crate::play::steering::steer;
use crate::screen::{Screen, Source};
use crate::watcher::Framing;
use cinderkeep_engine::{Client, ClientStatus, JoinRequest, LinkProfile, Sandbox, Vec2};
use cinderkeep_host::fresh_seed;
use cinderkeep_sim::{Bot, Cinderkeep, Input, Skill};
use egui::{RichText, Ui, vec2};

pub struct Desk {
    /// The client's index in the sandbox.
    pub client: usize,
    pub screen: Screen,
    request: JoinRequest,
    dials: Dials,
    graph: NetGraph,
    bot: Bot,
    /// Whether the bot plays while the player is at the other desk.
    bot_stands_in: bool,
    /// Where it goes on aiming when idle.
    last_aim: Vec2,
}

impl Desk {
    pub fn join(
        sandbox: &mut Sandbox<Cinderkeep>,
        request: JoinRequest,
        link: LinkProfile,
        bot_stands_in: bool,
    ) -> Self {
        Self {
            client: sandbox.join(request.clone(), link),
            screen: Screen::new(),
            request,
            dials: Dials::new(link),
            graph: NetGraph::default(),
            bot: Bot::new(fresh_seed(), Skill::default()),
            bot_stands_in,
            last_aim: Vec2::ZERO,
        }
    }

    /// Plays one frame, with the player's `intent` if the player is here.
    pub fn update(&mut self, sandbox: &mut Sandbox<Cinderkeep>, intent: Option<Intent>, frame: &Frame) {
        let client = sandbox.client_mut(self.client);
        client.trace_shots(frame.shot_trace);
        self.screen.cursor = None;
        let input = match intent {
            Some(intent) => steer(client, &mut self.screen, intent),
            None => {
                self.bots_input(client, frame).unwrap_or(Input { aim: self.last_aim, ..Input::default() })
            }
        };
        self.last_aim = input.aim;
        let is_playing = sandbox.frame(self.client, &input).is_some();
        let client = sandbox.client(self.client);
        if let Some((scene, game)) = client.scene().zip(client.game()).filter(|_| is_playing) {
            self.screen.present(scene, game.map(), framing(client), frame);
            self.graph.record(client.stats(), frame.elapsed);
        }
    }

    /// `place` is 0 for the left desk and 1 for the right.
    pub fn show(
        &mut self,
        context: &egui::Context,
        sandbox: &mut Sandbox<Cinderkeep>,
        place: usize,
        frame: &Frame,
    ) {
        let (column, client) = (Column::of_client(place, frame.window), sandbox.client(self.client));
        let is_chosen = self.screen.cursor.is_some();
        let state = match client.status() {
            ClientStatus::Closed(_) => "disconnected",
            ClientStatus::Playing if is_chosen => "you play here",
            ClientStatus::Playing if self.bot_stands_in => "a bot plays",
            ClientStatus::Playing => "idle",
            _ => "connecting",
        };
        draw_title(context, &column, &format!("Client {}", place + 1), state, is_chosen);
        let source = Source::of(client);
        source.inspect(|source| self.screen.draw_nameplates(context, source.scene));
        if let Some(projection) = self.screen.projection().filter(|_| frame.shot_trace && is_chosen) {
            shot_trace::draw(&Pen::new(context, column.view), projection, client);
        }
        source.inspect(|source| self.screen.draw_hud(context, *source, frame));
        if frame.net_graph {
            let pen = Pen::new(context, column.overlay);
            self.graph.draw(&pen, pen.screen());
        }
        let room = Pen::new(context, column.controls).screen().shrink2(vec2(10.0, 12.0));
        let area = egui::Area::new(egui::Id::new(("desk", place))).order(egui::Order::Background);
        area.fixed_pos(room.min).constrain(false).fade_in(false).show(context, |ui| {
            ui.set_width(room.width());
            ui.spacing_mut().interact_size.y = 22.0;
            ui.spacing_mut().item_spacing.y = 6.0;
            self.show_controls(ui, sandbox);
        });
    }

    fn show_controls(&mut self, ui: &mut Ui, sandbox: &mut Sandbox<Cinderkeep>) {
        if self.dials.show(ui) {
            sandbox.set_link(self.client, self.dials.link());
        }
        let ClientStatus::Closed(reason) = sandbox.client(self.client).status().clone() else {
            ui.checkbox(&mut self.bot_stands_in, "A bot plays while you are away");
            return;
        };
        ui.horizontal(|ui| {
            if ui.button("Join again").clicked() {
                *self = Self::join(sandbox, self.request.clone(), self.dials.link(), self.bot_stands_in);
            }
            ui.add(egui::Label::new(RichText::new(reason).color(DANGER)).truncate());
        });
    }

    fn bots_input(&mut self, client: &Client<Cinderkeep>, frame: &Frame) -> Option<Input> {
        let (game, world, me) = (client.game()?, client.scene()?.world(), client.player()?);
        self.bot_stands_in.then(|| self.bot.think(game, world, me, frame.step().as_secs_f32()))
    }
}

pub fn framing(client: &Client<Cinderkeep>) -> Framing {
    client.player().map_or(Framing::Free(Vec2::ZERO), Framing::Player)
}
