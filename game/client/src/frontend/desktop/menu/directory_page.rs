//! Sets the directory, from the Host page or the Join page.

use crate::common::text::capitalised;
use crate::frontend::desktop::directory;
use crate::settings::Settings;
use crate::ui::font::BODY;
use crate::ui::hud::DIM;
use crate::ui::menu::form::{Form, FormFocus, MenuContext, ROW, shapes};
use cinderkeep_quic::address::MAX_ADDRESS_BYTES;
use egui::{Align2, vec2};

const WIDTH: f32 = 740.0;
const ABOUT: &str = "A directory gives your match a link that works behind any router, and lists other people's \
    servers. Anyone with a public address can run one, so ask your friends or your community for its URL. \
    It sees your address, and never a password.";
const ABOUT_HEIGHT: f32 = 5.0 * BODY;

pub struct DirectoryPage {
    focus: FormFocus,
    url: String,
    is_listed: bool,
    is_offer: bool,
    problem: Option<String>,
}

impl DirectoryPage {
    pub fn new(settings: &Settings) -> Self {
        let is_offer = settings.directory.is_empty() && !settings.offered_directory.is_empty();
        let url = if is_offer { &settings.offered_directory } else { &settings.directory }.clone();
        Self { focus: FormFocus::default(), url, is_listed: settings.listed, is_offer, problem: None }
    }

    /// Returns whether the player has left it.
    pub fn show(&mut self, gui: &mut MenuContext, settings: &mut Settings) -> bool {
        let mut form = Form::panel(gui, "Directory", &mut self.focus, vec2(WIDTH, ABOUT_HEIGHT + 2.0 * ROW));
        let area = form.space(ABOUT_HEIGHT);
        shapes::paragraph(form.painter(), area.shrink2(vec2(24.0, 0.0)), Align2::LEFT_TOP, ABOUT, DIM);
        let before = self.url.clone();
        let is_entered = form.text("URL", &mut self.url, "none", MAX_ADDRESS_BYTES + 1);
        if self.url != before {
            (self.is_offer, self.problem) = (false, None);
        }
        form.hint(match self.is_offer {
            true => "A link that you joined came from this one. Save to use it",
            false => "Such as https://keep.example:7778/. Any of its links will do too",
        });
        form.toggle("List my match", &mut self.is_listed);
        form.hint("On, anyone can find a match that you host. Off, only its link leads there");
        let button = form.footer(&[("Save", true), ("Back", false)]);
        if is_entered || button == Some(true) {
            match directory::parse(&self.url) {
                Ok(url) => {
                    settings.directory = url.map(|it| it.to_string()).unwrap_or_default();
                    (settings.listed, settings.offered_directory) = (self.is_listed, String::new());
                    return true;
                }
                Err(problem) => self.problem = Some(capitalised(&problem.to_string())),
            }
        }
        self.problem.iter().for_each(|problem| form.status_error(problem));
        form.back_pressed() || button == Some(false)
    }
}
