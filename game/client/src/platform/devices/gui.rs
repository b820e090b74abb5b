//! Runs egui. The usual binding blocks the frame on the clipboard and relies on miniquad's key codes, so is not used.

use super::{InputEvent, typing::Typing};
use crate::platform::{Instant, graphics::with_context, system::Clipboard};
use cinderkeep_engine::Vec2;
use egui::OutputCommand;
use egui_miniquad::EguiMq;

pub struct Gui {
    binding: EguiMq,
    typing: Typing,
    clipboard: Clipboard,
    pointer: Vec2,
}

impl Gui {
    pub fn new() -> Self {
        let binding = with_context(|graphics| EguiMq::new(graphics.quad_context));
        Self { binding, typing: Typing::default(), clipboard: Clipboard::default(), pointer: Vec2::ZERO }
    }

    pub fn context(&self) -> &egui::Context {
        self.binding.egui_ctx()
    }

    pub fn handle(&mut self, event: &InputEvent) {
        let Vec2 { x, y } = self.pointer;
        match *event {
            InputEvent::PointerMoved(to) => {
                self.pointer = to;
                self.binding.mouse_motion_event(to.x, to.y);
            }
            InputEvent::ButtonDown(button) => self.binding.mouse_button_down_event(button, x, y),
            InputEvent::ButtonUp(button) => self.binding.mouse_button_up_event(button, x, y),
            InputEvent::Wheel { is_up } => {
                self.binding.mouse_wheel_event(0.0, if is_up { 1.0 } else { -1.0 })
            }
            _ => self.typing.push(event),
        }
    }

    /// Lays out the interface and draws it over all else. Call it once a frame, on every screen.
    pub fn show(&mut self, mut interface: impl FnMut(&egui::Context)) {
        let mut typed = self.typing.take(Instant::now(), Clipboard::read);
        let run = |_: &mut dyn macroquad::miniquad::RenderingBackend, context: &egui::Context| {
            // Add the keys after egui's pass has begun, so that egui does not move its focus on Tab, the arrows or Esc.
            context.input_mut(|input| input.events.append(&mut typed));
            interface(context);
            for command in context.output_mut(|output| std::mem::take(&mut output.commands)) {
                if let OutputCommand::CopyText(text) = command {
                    self.clipboard.copy(text);
                }
            }
        };
        with_context(|mut graphics| {
            self.binding.run(graphics.quad_context, run);
            graphics.flush();
            self.binding.draw(graphics.quad_context);
        });
    }
}
