//! Pulling an enemy in with the hook, and slashing.

use super::BotContext;
use crate::tuning::bot::combat::{HOOK_TILES, HOOK_WAIT_S, SLASH_TILES};
use crate::{Hook, Input, PlayerCharacter};
use cinderkeep_engine::{Button, Random};

#[derive(Clone, Debug, Default)]
pub(super) struct Melee {
    /// How long it has held the hook's button.
    hooking_s: Option<f32>,
}

impl Melee {
    /// Adds the sword and the hook to `input`. `target` is the enemy that the aim is on, if any.
    pub fn update(
        &mut self,
        context: &BotContext<'_>,
        target: Option<&PlayerCharacter>,
        mut input: Input,
        random: &mut Random,
    ) -> Input {
        let (me, skill) = (context.me, context.skill);
        let distance = target.map_or(f32::INFINITY, |it| it.nearest_point(me.muzzle()).distance(me.muzzle()));
        input.sword.pressed = distance < SLASH_TILES && random.chance(skill.slashes_per_s * context.dt);

        // A hook that has missed and caught stone would pull the bot off its path.
        let may_hold = |seconds: &f32| match me.hook {
            Hook::Stowed => *seconds < HOOK_WAIT_S,
            hook => matches!(hook, Hook::Flying { .. } | Hook::OnCharacter { .. }),
        };
        self.hooking_s = self.hooking_s.filter(may_hold).map(|seconds| seconds + context.dt);
        if input.hook.held {
            self.hooking_s = None;
        } else if self.hooking_s.is_some() {
            input.hook.held = true;
        } else if HOOK_TILES.contains(&distance)
            && me.weapon.kind.tuning().rays.is_some()
            && random.chance(skill.hooks_per_s * context.dt)
        {
            (self.hooking_s, input.hook) = (Some(0.0), Button { held: true, pressed: true });
        }
        input
    }
}
