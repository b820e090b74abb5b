//! Shows a host the addresses that friends can join at, and copies them.

use crate::common::text::capitalised;
use crate::ui::font::BODY;
use crate::ui::hud::{ACCENT, DIM, HEALTHY, TEXT};
use crate::ui::menu::form::{Form, shapes};
use cinderkeep_native::upnp::Reachability;
use cinderkeep_quic::DEFAULT_PORT;
use egui::{Align2, Rect, Sense};
use std::net::{IpAddr, SocketAddr};

const MAX_ADDRESSES: usize = 3;
const NARROWEST_PANEL: f32 = 740.0;

pub struct HostAddresses {
    /// The machine's addresses, or why they are unknown.
    addresses: Result<Vec<IpAddr>, String>,
    copied: Option<IpAddr>,
    /// Whether UPnP has given a public address. If so, Ctrl+C copies that one.
    is_public: bool,
    /// Whether Ctrl+C is for a link instead.
    pub has_link: bool,
}

impl HostAddresses {
    /// For a server that listens on `bound`.
    pub fn new(bound: IpAddr) -> Self {
        let addresses = match if_addrs::get_if_addrs() {
            _ if !bound.is_unspecified() => Ok(vec![bound]),
            Ok(all) => {
                let usable = all
                    .iter()
                    .filter(|it| !it.is_link_local() && it.oper_status != if_addrs::IfOperStatus::Down);
                Ok(addresses_to_show(bound, usable.map(if_addrs::Interface::ip).collect()))
            }
            Err(error) => Err(format!("This machine's addresses are unknown: {error}")),
        };
        Self { addresses, copied: None, is_public: false, has_link: false }
    }

    /// Fills `area` from the top. The last line says whether lag compensation is on.
    pub fn show(&mut self, form: &mut Form, area: Rect, port: u16, lag_compensation: bool) {
        let painter = form.painter().clone();
        let (mut space, last_line) = area.split_top_bottom_at_y(area.bottom() - BODY);
        let (state, colour) = if lag_compensation { ("on", HEALTHY) } else { ("off", DIM) };
        shapes::line(&painter, last_line, Align2::LEFT_TOP, &format!("Lag compensation is {state}"), colour);
        let mut write = |text: &str, colour| {
            let fits = space.height() >= shapes::height_of(painter.ctx(), text, space.width());
            let taken = fits.then(|| shapes::paragraph(&painter, space, Align2::LEFT_TOP, text, colour))?;
            space.min.y = taken.bottom();
            Some(taken)
        };
        let addresses = match &self.addresses {
            Ok(addresses) => addresses,
            Err(problem) => {
                write(problem, DIM);
                return;
            }
        };
        let is_alone = addresses.iter().all(IpAddr::is_loopback);
        write(
            if is_alone { "Only this machine can join, at" } else { "Friends on your network join at" },
            DIM,
        );
        if let Some(&first) =
            addresses.first().filter(|_| !self.is_public && !self.has_link && form.is_copy_asked())
        {
            copy(form, (first, port).into(), &mut self.copied);
        }
        for &address in addresses {
            let text = as_typed(address, port);
            let Some(taken) = write(&text, if self.copied == Some(address) { TEXT } else { ACCENT }) else {
                break;
            };
            offer_copy(form, taken, (address, port).into(), &mut self.copied);
        }
    }

    /// The height that [`show_reach`](Self::show_reach) needs, in any window.
    pub fn height_of(context: &egui::Context, reach: &Reachability) -> f32 {
        shapes::height_of(context, &reach.to_string(), NARROWEST_PANEL) + BODY / 2.0
    }

    /// Shows the status of the UPnP port mapping.
    pub fn show_reach(&mut self, form: &mut Form, area: Rect, reach: &Reachability) {
        let colour = match reach {
            Reachability::Asking => DIM,
            Reachability::Open(_) => HEALTHY,
            _ => ACCENT,
        };
        let text = capitalised(&reach.to_string());
        let taken = shapes::paragraph(form.painter(), area, Align2::CENTER_TOP, &text, colour);
        self.is_public = matches!(reach, Reachability::Open(_));
        if let Reachability::Open(address) = reach {
            if !self.has_link && form.is_copy_asked() {
                copy(form, *address, &mut self.copied);
            }
            offer_copy(form, taken, *address, &mut self.copied);
        }
    }
}

fn copy(form: &Form, address: SocketAddr, copied: &mut Option<IpAddr>) {
    form.painter().ctx().copy_text(as_typed(address.ip(), address.port()));
    *copied = Some(address.ip());
}

fn offer_copy(form: &mut Form, area: Rect, address: SocketAddr, copied: &mut Option<IpAddr>) {
    let response = form.clickable(area, Sense::CLICK);
    if form.click_if(response.clicked()) {
        copy(form, address, copied);
    }
    if response.hovered() {
        form.status(if *copied == Some(address.ip()) {
            "Copied"
        } else {
            "Click to copy. Ctrl+C copies the first"
        });
    }
}

/// IPv4 first, which is shorter to read out, and loopback only if there is nothing else.
fn addresses_to_show(bound: IpAddr, mut addresses: Vec<IpAddr>) -> Vec<IpAddr> {
    addresses.retain(|address| !address.is_loopback() && (address.is_ipv4() || bound.is_ipv6()));
    addresses.sort_by_key(IpAddr::is_ipv6);
    addresses.truncate(MAX_ADDRESSES);
    if addresses.is_empty() { vec![std::net::Ipv4Addr::LOCALHOST.into()] } else { addresses }
}

fn as_typed(address: IpAddr, port: u16) -> String {
    if port == DEFAULT_PORT { address.to_string() } else { SocketAddr::new(address, port).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn given(bound: &str, machine: &[&str], port: u16) -> Vec<String> {
        let machine = machine.iter().map(|address| address.parse().unwrap()).collect();
        addresses_to_show(bound.parse().unwrap(), machine).into_iter().map(|it| as_typed(it, port)).collect()
    }

    #[test]
    fn a_friend_is_given_the_addresses_that_the_server_answers_on() {
        let machine = ["127.0.0.1", "2001:db8::7", "::1", "192.0.2.7"];
        assert_eq!(given("::", &machine, 7777), ["192.0.2.7", "2001:db8::7"]);
        assert_eq!(given("::", &machine, 9), ["192.0.2.7:9", "[2001:db8::7]:9"]);
        assert_eq!(given("0.0.0.0", &machine, 7777), ["192.0.2.7"]);
        assert_eq!(given("::", &["::1"], 7777), ["127.0.0.1"]);
    }
}
