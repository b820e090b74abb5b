//! Every change and event that the HUD tells of.

use super::Hud;
use cinderkeep_engine::Watch;
use cinderkeep_sim::{ChatLine, Hit, Kill, PlayerSession, Registries};

pub fn watch() -> Watch<Hud> {
    let mut watch = Watch::<Hud>::new();
    Registries::attach(&mut watch, |hud| &mut hud.registries);
    watch.on_rpc::<ChatLine>(|hud, line, _| hud.note_chat(&line));
    watch.on_change(PlayerSession::NICKNAME, |hud, change| {
        hud.note_rename(change.object.player, &change.previous, &change.new);
    });
    watch.on_event::<Hit>(|hud, hit, scene| {
        if hit.attacker == scene.local_player() && hit.attacker.is_some_and(|it| it != hit.victim) {
            hud.note_hit();
        }
    });
    watch.on_event::<Kill>(|hud, kill, scene| hud.note_kill(kill, scene));
    watch
}
