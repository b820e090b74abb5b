//! The Play and Host pages, which choose a match.

use super::form::{Form, FormFocus, MenuContext, ROW};
use super::{PageOutcome, StartRequest, host_addresses::HostAddresses, map_and_mode, map_card::MapCard};
use crate::common::text::capitalised;
use crate::session::{LaunchMode, Listen, MapList};
use crate::settings::Settings;
use crate::ui::font::{BODY, DOT};
use cinderkeep_engine::{LAG_COMPENSATION, Netcode};
use cinderkeep_sim::{MatchRules, Skill};
use egui::vec2;
use std::net::Ipv6Addr;

const WIDTH: f32 = 900.0;
const ROWS_WIDTH: f32 = 440.0;
const TICK_BOX_WIDTH: f32 = 130.0;
const MATCH_ROWS: usize = 6;
const MAX_BOTS_OFFERED: u32 = 15;
const SCORE_LIMITS: [u32; 8] = [5, 10, 15, 20, 30, 50, 100, 0];
const TIME_LIMITS_MINUTES: [u32; 8] = [2, 3, 5, 8, 10, 15, 20, 0];
const SEATS: [u32; 9] = [2, 3, 4, 6, 8, 12, 16, 24, 32];

pub struct SetupPage {
    focus: FormFocus,
    card: MapCard,
    hosting: Option<HostFields>,
}

/// The fields that the Host page has and the Play page lacks.
struct HostFields {
    port: String,
    password: String,
    addresses: HostAddresses,
}

impl SetupPage {
    /// Both open with the focus on the button that starts the match.
    pub fn solo() -> Self {
        Self { focus: FormFocus::on(MATCH_ROWS), card: MapCard::default(), hosting: None }
    }

    pub fn hosting(settings: &Settings, password: &str) -> Self {
        let addresses = HostAddresses::new(Ipv6Addr::UNSPECIFIED.into());
        let hosting = HostFields { port: settings.port.to_string(), password: password.into(), addresses };
        Self {
            focus: FormFocus::on(MATCH_ROWS + HostFields::TAB_STOPS),
            card: MapCard::default(),
            hosting: Some(hosting),
        }
    }

    pub fn show(
        &mut self,
        gui: &mut MenuContext,
        settings: &mut Settings,
        map_list: &mut MapList,
    ) -> Option<PageOutcome> {
        self.card.refresh_maps(map_list);
        let (heading, action, rows) = match self.hosting {
            Some(_) => ("Host a match", "Host", MATCH_ROWS + HostFields::ROWS),
            None => ("Play against bots", "Start", MATCH_ROWS),
        };
        let height = ROW * rows.max(MATCH_ROWS + 2) as f32;
        let mut form = Form::panel(gui, heading, &mut self.focus, vec2(WIDTH, height));
        let (left, right) = form.room.split_left_right_at_x(form.room.left() + ROWS_WIDTH);
        let mut right = right.with_min_x(right.left() + 16.0).shrink2(vec2(0.0, 2.0 * DOT));
        form.room = left.with_min_y(left.top() + (height - ROW * rows as f32) / 2.0);
        map_and_mode::choose(&mut form, settings, map_list);
        choose_match(&mut form, settings, self.hosting.is_some());
        let mut starts = false;
        if let Some(hosting) = &mut self.hosting {
            starts = hosting.choose(&mut form, settings);
            let below;
            (right, below) = right.split_top_bottom_at_y(right.bottom() - 4.0 * BODY - 8.0);
            hosting.addresses.show(
                &mut form,
                below.with_min_y(below.top() + 8.0),
                settings.port,
                LAG_COMPENSATION && settings.netcode() == Netcode::Snapshots,
            );
        }
        let is_playable = self.card.show(&form, right, map_list, settings);
        let button = form.footer(&[(action, true), ("Back", false)]);
        if form.back_pressed() || button == Some(false) {
            return Some(PageOutcome::Back);
        }
        if !is_playable && form.is_on_row_before_last() {
            form.status_error("Choose another map, or mend this one");
        }
        let start = match &self.hosting {
            Some(hosting) if hosting.port().is_none() => {
                form.status_error("The port must be a number from 1 to 65535");
                return None;
            }
            Some(hosting) => StartRequest {
                password: hosting.password.clone(),
                ..StartRequest::new(LaunchMode::Host(Listen::Everywhere(settings.port)))
            },
            None => StartRequest::new(LaunchMode::Solo),
        };
        (starts || button == Some(true)).then_some(PageOutcome::Start(start))
    }
}

impl HostFields {
    const ROWS: usize = 4;
    /// The port's row has two: the field and the UPnP box.
    const TAB_STOPS: usize = Self::ROWS + 1;

    /// Returns whether Enter was pressed in a field.
    fn choose(&mut self, form: &mut Form, settings: &mut Settings) -> bool {
        form.choice("Seats", &mut settings.max_players, &SEATS, u32::to_string);
        form.hint("Yours is one of them. Bots give theirs up to people");
        let names: Vec<_> = Netcode::ALL.iter().map(Netcode::to_string).collect();
        form.choice("Netcode", &mut settings.netcode, &names, |name| capitalised(name));
        form.hint(match settings.netcode() {
            Netcode::Lockstep { .. } => "One fixed delay for all. A bad link pauses everyone",
            Netcode::Adaptive => "Each player's delay follows their own link",
            Netcode::Paced => "Your moves show after a round trip. Nobody waits",
            Netcode::Rollback { .. } => "Your moves show at once, and others' are guessed",
            _ => "Your moves show at once. The best on most links",
        });
        let room = form.room;
        let (field, beside) = room.split_left_right_at_x(room.right() - TICK_BOX_WIDTH);
        form.room = field;
        let entered = form.text("Port", &mut self.port, "", 5);
        form.hint("For friends beyond your network, forward this UDP port in your router");
        form.tick_box(beside.with_max_y(beside.top() + ROW), "UPnP", &mut settings.upnp);
        form.hint("Asks your router to open the port to the internet while you host");
        form.room = form.room.with_max_x(room.right());
        settings.port = self.port().unwrap_or(settings.port);
        let entered = entered | form.password(&mut self.password);
        form.hint("What friends must type to join. It is never saved");
        entered
    }

    fn port(&self) -> Option<u16> {
        self.port.trim().parse().ok().filter(|&port| port != 0)
    }
}

fn choose_match(form: &mut Form, settings: &mut Settings, is_hosting: bool) {
    let (bots, fewest) =
        if is_hosting { (&mut settings.bots_when_hosting, 0) } else { (&mut settings.bots, 1) };
    let counts: Vec<u32> = (fewest..=MAX_BOTS_OFFERED).collect();
    form.choice("Bots", bots, &counts, |&bots| if bots == 0 { "None".into() } else { bots.to_string() });
    form.hint(if is_hosting {
        "They play in the seats that people leave free"
    } else {
        "The larger the map, the more it takes"
    });
    form.choice("Skill", &mut settings.skill, &Skill::ALL, |skill| capitalised(&skill.to_string()));
    form.hint(match settings.skill {
        Skill::Easy => "Slow to react, and they often miss",
        Skill::Normal => "A fair fight",
        Skill::Hard => "Like practised players",
    });
    let usual = MatchRules::standard(settings.mode);
    choose_limit(form, "Score limit", &mut settings.score_limit, usual.score_limit, SCORE_LIMITS, |score| {
        score.to_string()
    });
    form.hint("The first to reach it wins");
    let seconds = TIME_LIMITS_MINUTES.map(|minutes| 60 * minutes);
    choose_limit(form, "Time limit", &mut settings.time_limit, usual.time_limit_s, seconds, |seconds| {
        crate::common::text::clock_time(seconds.into())
    });
    form.hint("When it runs out, the leader wins");
}

/// The mode's standard limit is stored as `None`, so that it changes when the mode does.
fn choose_limit(
    form: &mut Form,
    label: &str,
    limit: &mut Option<u32>,
    usual: Option<u32>,
    options: [u32; 8],
    name: fn(u32) -> String,
) {
    let before = limit.or(usual).unwrap_or(0);
    let mut shown = before;
    form.choice(label, &mut shown, &options, |&value| if value == 0 { "None".into() } else { name(value) });
    if shown != before {
        *limit = Some(shown).filter(|_| Some(shown) != usual);
    }
}

pub fn summary(settings: &Settings) -> String {
    let Settings { mode, skill, .. } = settings;
    let bots = match settings.bots {
        0 => "no bots".into(),
        1 => format!("1 {skill} bot"),
        bots => format!("{bots} {skill} bots"),
    };
    capitalised(&format!("{mode} on {} with {bots}", settings.map_title()))
}
