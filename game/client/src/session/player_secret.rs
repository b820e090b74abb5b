//! `player-key.toml`, which holds the secret behind the player's key on every server.

use crate::platform::random_secret;
use crate::platform::storage::{Writer, data_dir, keep_private, read_text};
use cinderkeep_files::FileError;
use cinderkeep_host::PlayerSecret;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "player-key.toml";
const COMMENT: &str =
    "Servers know you by this. Keep it to yourself, and copy it to play from another machine.";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SecretFile {
    version: u32,
    secret: PlayerSecret,
}

/// The stored secret, which is made if there is none. Failing that, one for this match and a message for the player.
/// `flag` is `--data-dir`.
pub fn load(flag: Option<PathBuf>) -> (PlayerSecret, Option<String>) {
    let folder = data_dir(flag).map_err(|error| error.to_string());
    match folder.and_then(|it| load_or_create(&it.join(FILE_NAME)).map_err(|error| error.to_string())) {
        Ok(secret) => (secret, None),
        Err(cause) => {
            (PlayerSecret(random_secret()), Some(format!("Servers will not know you again: {cause}.")))
        }
    }
}

fn load_or_create(path: &Path) -> Result<PlayerSecret, FileError> {
    let read = || {
        read_text(path)?.map(|text| cinderkeep_files::parse::<SecretFile>(path, &text, VERSION)).transpose()
    };
    if let Some(file) = read()? {
        return keep_private(path).map(|()| file.secret);
    }
    let writer = Writer::lock(path)?;
    // Another window may have made it meanwhile.
    if let Some(file) = read()? {
        return Ok(file.secret);
    }
    let file = SecretFile { version: VERSION, secret: PlayerSecret(random_secret()) };
    writer.write(COMMENT, &file).map(|()| file.secret)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_secret_is_made_once_and_a_damaged_file_is_left_for_its_owner_to_mend() {
        let folder = tempfile::tempdir().unwrap();
        let (path, load) = (folder.path().join(FILE_NAME), || load(Some(folder.path().into())));
        let (first, problem) = load();
        assert_eq!((load().0.0, problem), (first.0, None));

        let damaged = std::fs::read_to_string(&path).unwrap().replace("secret = \"", "secret = \"x");
        std::fs::write(&path, &damaged).unwrap();
        assert!(load().1.unwrap().contains("player-key.toml is damaged"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), damaged);
    }

    #[cfg(unix)]
    #[test]
    fn a_copy_that_others_can_read_is_made_private() {
        use std::{fs, os::unix::fs::PermissionsExt};
        let folder = tempfile::tempdir().unwrap();
        let (path, load) = (folder.path().join(FILE_NAME), || load(Some(folder.path().into())).0.0);
        let secret = load();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
        assert_eq!((load(), path.metadata().unwrap().permissions().mode() & 0o777), (secret, 0o600));
    }
}
