//! Finds the browser client that the server and a host from the menu serve.

use cinderkeep_quic::{ListenError, Listener, WebOptions};
use std::path::Path;

pub struct WebBundle {
    pub options: WebOptions,
    /// Whether a failure to serve it is an error. Otherwise it costs only a warning.
    pub is_required: bool,
}

impl WebBundle {
    /// The folder that `--web` names, or without that flag the folder `web` beside the program, if there is one.
    pub fn find(flag: Option<&Path>) -> Option<Self> {
        let folder = match flag {
            Some(flag) if Self::is_off(flag) => return None,
            Some(folder) => folder.into(),
            None => Some(std::env::current_exe().ok()?.with_file_name("web")).filter(|it| it.is_dir())?,
        };
        Some(Self { options: WebOptions::new(folder), is_required: flag.is_some() })
    }

    pub fn is_off(flag: &Path) -> bool {
        flag.as_os_str().eq_ignore_ascii_case("off")
    }

    pub fn serve_on(self, listener: &mut Listener) -> Result<(), ListenError> {
        raise_open_file_limit();
        match listener.enable_web(self.options) {
            Err(error) if !self.is_required => {
                tracing::warn!("{error}");
                Ok(())
            }
            result => result,
        }
    }
}

/// Each WebSocket takes a file descriptor, and the usual 1,024 would leave none for saving bans or replays.
pub fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
        const WANTED: nix::libc::rlim_t = 8_192;
        let _ = getrlimit(RLIMIT_NOFILE)
            .and_then(|(soft, hard)| setrlimit(RLIMIT_NOFILE, soft.max(WANTED.min(hard)), hard));
    }
}
