use crate::audio::cue::Cue;
use cinderkeep_assets::sound::Sound;

/// The least time between two plays of one sound, multiplied by the speed.
const GAP_S: f32 = 0.04;
/// Above this speed, footsteps and other minor sounds are dropped.
const MOST_SPEED_WITH_DETAIL: f32 = 2.0;

#[derive(Default)]
pub struct FastForwardFilter {
    /// The seconds until each sound may play again.
    cooldowns: Vec<(Sound, f32)>,
}

impl FastForwardFilter {
    /// Filters the cues of a frame that took `dt` seconds, played at `speed`.
    pub fn thin(&mut self, cues: &mut Vec<Cue>, speed: f32, dt: f32) {
        use Sound::*;
        self.cooldowns.retain_mut(|(_, left)| {
            *left -= dt;
            *left > 0.0
        });
        if speed <= 1.0 {
            return;
        }
        cues.sort_by(|one, other| one.offset.length().total_cmp(&other.offset.length()));
        cues.retain_mut(|cue| {
            let is_detail = matches!(
                cue.sound,
                LeftStep | RightStep | Land | Jump | DoubleJump | Ricochet | Switch | Cooled | PickupReturn
            );
            let is_cooling_down = self.cooldowns.iter().any(|(sound, _)| *sound == cue.sound);
            if is_cooling_down || is_detail && speed > MOST_SPEED_WITH_DETAIL {
                return false;
            }
            self.cooldowns.push((cue.sound, GAP_S * speed));
            cue.volume /= speed.cbrt();
            true
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use cinderkeep_engine::Vec2;

    #[test]
    fn at_eight_times_the_speed_a_fight_is_a_few_soft_near_shots_a_second_and_no_steps() {
        let far = Cue { offset: Vec2::X * 20.0, ..Cue::centred(Sound::Rifle) };
        let heard = |speed| {
            let mut fast_forward = FastForwardFilter::default();
            Vec::from_iter((0..60).flat_map(|_| {
                let mut cues = vec![far, Cue::centred(Sound::LeftStep), Cue::centred(Sound::Rifle)];
                fast_forward.thin(&mut cues, speed, 1.0 / 60.0);
                cues
            }))
        };
        assert_eq!(heard(1.0).len(), 180);
        assert_eq!(heard(8.0), [Cue { volume: 0.5, ..Cue::centred(Sound::Rifle) }; 3]);
    }
}
