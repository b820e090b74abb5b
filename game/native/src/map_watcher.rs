//! Reloads the map of a solo match when its files are saved.

use crate::{NativeServices, map_library};
use cinderkeep_engine::Server;
use cinderkeep_host::{HostError, RoomHost};
use cinderkeep_sim::{Cinderkeep, MapError, MapReport, MapSource};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

/// How often the files are looked at. A change is read once they have stayed the same for as long.
const POLL: Duration = Duration::from_millis(100);

/// Follows whichever map the match plays.
#[derive(Default)]
pub struct MapWatcher(Option<Watch>);

struct Watch {
    path: PathBuf,
    versions: Receiver<Result<Cinderkeep, MapError>>,
    /// Dropping it ends the thread.
    _stop: Sender<()>,
}

impl MapWatcher {
    /// Loads the newest version into `server`, if one was saved since the last call. It never waits: files are read
    /// on another thread.
    ///
    /// # Errors
    /// If that version cannot be played. The match goes on with the last that could.
    pub fn poll(&mut self, server: &mut Server<Cinderkeep>) -> Option<Result<(), HostError>> {
        let source = server.game().map().source();
        if self.0.as_ref().map(|it| &*it.path) != source.path() {
            self.0 = source.path().map(|path| Watch::start(path, source.clone()));
        }
        match self.0.as_ref()?.versions.try_iter().last()? {
            Ok(newer) if newer.map() == server.game().map() => Some(Ok(())),
            Ok(newer) => Some(RoomHost::<NativeServices>::reload_map(server, &newer)),
            Err(error) => Some(Err(error.into())),
        }
    }
}

impl Watch {
    fn start(path: &Path, mut source: MapSource) -> Self {
        let ((_stop, stopped), (sender, versions)) = (mpsc::channel(), mpsc::channel());
        let file = path.to_owned();
        std::thread::spawn(move || {
            let mut was_changing = false;
            while stopped.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                let is_changing = source.take_change();
                if std::mem::replace(&mut was_changing, is_changing) && !is_changing {
                    let report = MapReport::of(&file).inspect(|it| source = it.source.clone());
                    let map = report
                        .and_then(|it| it.into_map(&file.to_string_lossy()))
                        .inspect(|it| map_library::prepare(it, &file));
                    let _ = sender.send(map.map(Cinderkeep::on).inspect(Cinderkeep::prepare_for_bots));
                }
            }
        });
        Self { path: path.to_owned(), versions, _stop }
    }
}
