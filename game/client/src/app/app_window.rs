//! One frame: from the input devices, through the match or the menu, to the screen.

use super::{App, Frontend, LiveMatch, frame_context::FrameContext, frame_rate::FrameRate};
use crate::audio::AudioPlayer;
use crate::input::{Controls, InputDevice, Intent, TouchControls};
use crate::platform::devices::{Gui, InputDevices};
use crate::platform::window::{self, FramePacer, FullScreen, InputMethod};
use crate::session::ExitReason;
use crate::ui::menu::{self, KeyQueue, MenuContext, PadNavigation};
use crate::ui::{font, hud::Hints, touch_overlay};
use crate::world::{menu_background::MenuBackground, render::Canvas};
use cinderkeep_engine::Vec2;
use std::time::Duration;

/// All that exists only while the window is open.
pub struct AppWindow {
    devices: InputDevices,
    touch: TouchControls,
    controls: Controls,
    pad: PadNavigation,
    keys: KeyQueue,
    input_method: InputMethod,
    gui: Gui,
    canvas: Canvas,
    menu_background: MenuBackground,
    audio: AudioPlayer,
    pacer: FramePacer,
    frame_rate: FrameRate,
    full_screen: FullScreen,
}

impl AppWindow {
    pub fn open(is_full_screen: bool) -> anyhow::Result<Self> {
        let (devices, gui) = (InputDevices::new(), Gui::new());
        menu::apply_theme(gui.context());
        Ok(Self {
            devices,
            touch: TouchControls::default(),
            controls: Controls::new(window::size() / 2.0),
            pad: PadNavigation::default(),
            keys: KeyQueue::default(),
            input_method: InputMethod::as_opened(),
            gui,
            canvas: Canvas::new()?,
            menu_background: MenuBackground::default(),
            pacer: FramePacer::new(),
            audio: AudioPlayer::open(),
            frame_rate: FrameRate::default(),
            full_screen: FullScreen::new(is_full_screen),
        })
    }

    pub fn frame(&mut self, app: &mut App, frontend: &mut impl Frontend) -> Option<ExitReason> {
        let settings = &mut app.autosave.settings;
        self.audio.set_volumes(settings.volumes);
        self.full_screen.follow(&mut settings.full_screen);
        let (elapsed, window) = (self.pacer.wait(settings.frame_cap), window::size());
        self.frame_rate.log(elapsed);
        let intent = self.read_input(app, window, elapsed);
        let exit = app.activity.as_mut().and_then(|activity| {
            let (settings, labels) = (&mut app.autosave.settings, self.controls.labels());
            let hints = Hints {
                uses_pad: labels.device == InputDevice::Pad,
                uses_touch: labels.is_touch,
                ..Hints::default()
            };
            let (screen_shake, kill_cam) = (settings.screen_shake, settings.kill_cam);
            let base =
                FrameContext { intent, window, elapsed, screen_shake, kill_cam, hints, ..Default::default() };
            let exit = activity.update(base, labels, settings);
            activity.play_sounds(&self.audio);
            exit
        });
        self.input_method.allow(app.is_typing() && self.gui.context().wants_keyboard_input());
        if app.is_typing() {
            self.controls.forget_presses();
        }
        if !window::is_visible() {
            return exit;
        }
        if !app.activity.as_mut().is_some_and(|activity| activity.draw_world(&mut self.canvas)) {
            self.menu_background.draw(&mut self.canvas, window, app.background_map());
        }
        font::fit(self.gui.context(), window, app.live_match().map_or(Vec2::ZERO, |it| it.min_ui_size()));
        self.devices.confine_pointer(app.live_match().is_some_and(LiveMatch::is_aiming));
        self.show_interface(app, frontend, &intent, exit)
    }

    fn read_input(&mut self, app: &mut App, window: Vec2, elapsed: Duration) -> Intent {
        (self.touch.layout.window, self.touch.mode) = (window, app.touch_mode());
        let mut pressed = Vec::new();
        for event in self.devices.poll().into_iter().flat_map(|it| self.touch.handle(it)) {
            pressed.extend(self.controls.handle(&event));
            self.gui.handle(&event);
        }
        self.controls.set_touch(self.touch.is_in_use);
        // Before the update, so that the button that opens a menu is not pressed in it too.
        self.pad.update(if app.is_typing() { &pressed } else { &[] }, &self.controls, elapsed);
        let mut intent = self.controls.sample(&app.autosave.settings.keys, &app.autosave.settings.pad);
        self.touch.add_to(&mut intent);
        intent
    }

    fn show_interface(
        &mut self,
        app: &mut App,
        frontend: &mut impl Frontend,
        intent: &Intent,
        mut exit: Option<ExitReason>,
    ) -> Option<ExitReason> {
        let (labels, is_typing) = (self.controls.labels(), app.is_typing());
        self.gui.show(|context| {
            self.pad.type_into(context, labels);
            let mut gui = MenuContext {
                context,
                keys: &mut self.keys,
                audio: &self.audio,
                labels,
                pressed: intent.pressed,
            };
            exit = exit.take().or_else(|| match &mut app.activity {
                Some(activity) => activity.show_interface(&mut gui, &mut app.autosave.settings),
                None => frontend.show_menu(app, &mut gui),
            });
            app.banners.show(context);
            if is_typing {
                self.pad.draw(context, labels);
            }
            if labels.is_touch {
                touch_overlay::draw(context, &self.touch);
            } else if labels.device == InputDevice::Pad {
                context.set_cursor_icon(egui::CursorIcon::None);
            }
        });
        exit
    }
}
