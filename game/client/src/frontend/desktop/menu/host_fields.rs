//! The Host page's own rows.

use super::{StartRequest, host_addresses::HostAddresses};
use crate::common::text::capitalised;
use crate::frontend::desktop::directory;
use crate::frontend::desktop::launch::{LaunchMode, Listen};
use crate::settings::Settings;
use crate::ui::font::BODY;
use crate::ui::menu::HostRows;
use crate::ui::menu::form::Form;
use cinderkeep_engine::{LAG_COMPENSATION, Netcode};
use egui::Rect;
use std::net::Ipv6Addr;

const TICK_BOX_WIDTH: f32 = 130.0;
const SEATS: [u32; 9] = [2, 3, 4, 6, 8, 12, 16, 24, 32];

pub struct HostFields {
    port: String,
    password: String,
    addresses: HostAddresses,
}

impl HostRows for HostFields {
    /// The port's row has two tab stops: the field and the UPnP box.
    fn count(&self) -> (usize, usize) {
        (4, 5)
    }

    fn show(&mut self, form: &mut Form, settings: &mut Settings, beside: &mut Rect) -> bool {
        let (is_entered, below) =
            (self.choose(form, settings), beside.with_min_y(beside.bottom() - 4.0 * BODY));
        beside.max.y = below.top() - 8.0;
        self.addresses.show(
            form,
            below,
            settings.port,
            LAG_COMPENSATION && settings.netcode() == Netcode::Snapshots,
        );
        is_entered
    }

    fn problem(&self) -> Option<&str> {
        self.port().is_none().then_some("The port must be a number from 1 to 65535")
    }

    fn directory_line(&self, settings: &Settings) -> String {
        match directory::of(settings) {
            Ok(Some(url)) if settings.listed => {
                format!("{} gives you a link, and lists your match for anyone", url.server())
            }
            Ok(Some(url)) => format!("{} gives you a link that works behind any router", url.server()),
            Ok(None) => directory::offer_line("lets friends in behind any router", settings),
            Err(problem) => capitalised(&problem),
        }
    }
}

impl HostFields {
    pub fn new(settings: &Settings, password: &str) -> Self {
        let addresses = HostAddresses::new(Ipv6Addr::UNSPECIFIED.into());
        Self { port: settings.port.to_string(), password: password.into(), addresses }
    }

    pub fn start_request(&self, settings: &Settings) -> StartRequest {
        let launch_mode = LaunchMode::Host(Listen::Everywhere(settings.port));
        StartRequest { password: self.password.clone(), ..StartRequest::new(launch_mode) }
    }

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
        let whole = form.area;
        let (field, beside) = whole.split_left_right_at_x(whole.right() - TICK_BOX_WIDTH);
        form.area = field;
        let entered = form.text("Port", &mut self.port, "", 5);
        form.hint("For friends beyond your network, forward this UDP port in your router");
        form.tick_box(beside.with_max_y(beside.top() + form.row_height), "UPnP", &mut settings.upnp);
        form.hint("Asks your router to open the port to the internet while you host");
        form.area = form.area.with_max_x(whole.right());
        settings.port = self.port().unwrap_or(settings.port);
        let entered = entered | form.password(&mut self.password);
        form.hint("What friends must type to join. It is never saved");
        entered
    }

    fn port(&self) -> Option<u16> {
        self.port.trim().parse().ok().filter(|&port| port != 0)
    }
}
