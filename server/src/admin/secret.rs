//! `admin-secret.toml`: the secret, and the certificate of the server that it is for.

use anyhow::{Context, anyhow};
use cinderkeep_files::{self as files, FileError, Writer};
use cinderkeep_quic::Fingerprint;
use cinderkeep_quic::admin::AdminSecret;
use ring::rand::{SystemRandom, generate};
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::path::Path;

pub const FILE_NAME: &str = "admin-secret.toml";
const VERSION: u32 = 1;
const COMMENT: &str =
    "Whoever has this file can run the server's commands. To change the secret, delete it and restart.";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SecretFile {
    version: u32,
    secret: String,
    /// With it, a copy of the file needs no trust on first use.
    fingerprint: Option<Fingerprint>,
}

/// For the server. It creates the file if there is none, and keeps its fingerprint up to date.
pub fn load_or_create(data_dir: &Path, fingerprint: Fingerprint) -> anyhow::Result<AdminSecret> {
    let path = data_dir.join(FILE_NAME);
    let is_current = |stored: &SecretFile| stored.fingerprint.is_none_or(|it| it == fingerprint);
    // Reading comes first and takes no lock, so that a read-only folder will do.
    if let Some(stored) = files::read(&path, VERSION)?.filter(is_current) {
        files::keep_private(&path)?;
        return Ok(decode(&path, &stored.secret)?);
    }
    let writer = Writer::lock(&path)?;
    let text =
        files::read::<SecretFile>(&path, VERSION)?.map_or_else(random_text, |stored| Ok(stored.secret))?;
    let secret = decode(&path, &text)?;
    writer.write(COMMENT, &SecretFile { version: VERSION, secret: text, fingerprint: Some(fingerprint) })?;
    Ok(secret)
}

/// For the operator: the server's file or a copy, or a file that holds nothing but the secret.
pub fn load(path: &Path) -> anyhow::Result<(AdminSecret, Option<Fingerprint>)> {
    let loaded = read(path)?;
    // Restrict it only once it has parsed, so that a file named by mistake keeps its permissions.
    if let Some(warning) = files::restrict(path)? {
        let _ = writeln!(io::stderr(), "warning: {path:?}: {warning}");
    }
    Ok(loaded)
}

fn read(path: &Path) -> anyhow::Result<(AdminSecret, Option<Fingerprint>)> {
    let text = files::read_text(path)?.with_context(|| format!("there is no file {}", path.display()))?;
    if !text.trim().contains('\n') {
        return Ok((decode(path, &text)?, None));
    }
    let stored: SecretFile = files::parse(path, &text, VERSION)?;
    Ok((decode(path, &stored.secret)?, stored.fingerprint))
}

fn decode(path: &Path, text: &str) -> Result<AdminSecret, FileError> {
    text.parse().map_err(|problem| FileError::damaged(path, problem))
}

fn random_text() -> anyhow::Result<String> {
    let random = generate::<[u8; 32]>(&SystemRandom::new());
    Ok(hex::encode(random.map_err(|_| anyhow!("the system gives no random numbers"))?.expose()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// Never change it: every release must read it.
    const VERSION_1: &str = include_str!("../../tests/fixtures/admin-secret-1.toml");

    fn fingerprint(digit: &str) -> Fingerprint {
        digit.repeat(64).parse().unwrap()
    }

    fn stored(dir: &Path) -> SecretFile {
        files::read(&dir.join(FILE_NAME), VERSION).unwrap().unwrap()
    }

    #[test]
    fn each_folder_gets_its_own_secret_for_the_owner_alone() {
        let dirs = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [one, other] = dirs.each_ref().map(|dir| {
            load_or_create(dir.path(), fingerprint("a")).unwrap();
            stored(dir.path()).secret
        });
        assert!(one != other && one.len() == 64);
        #[cfg(unix)]
        {
            use std::os::unix::fs::MetadataExt;
            assert_eq!(dirs[0].path().join(FILE_NAME).metadata().unwrap().mode() & 0o077, 0);
        }
    }

    #[test]
    fn version_1_keeps_its_secret_when_the_certificate_changes() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        fs::write(&path, VERSION_1).unwrap();
        assert_eq!(load(&path).unwrap().1, "00112233445566778899aabbccddeeff".repeat(2).parse().ok());
        load_or_create(dir.path(), fingerprint("b")).unwrap();
        assert_eq!(stored(dir.path()).secret, "an example, and no server's secret");
        assert_eq!(load(&path).unwrap().1, Some(fingerprint("b")));
    }

    #[test]
    fn comments_outlast_a_new_certificate() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        let text = |digit| {
            format!(
                "# Bo has a copy.\n{}\"{}\" # checked\n",
                VERSION_1.split_once("\"0011").unwrap().0,
                fingerprint(digit)
            )
        };
        fs::write(&path, text("a")).unwrap();
        load_or_create(dir.path(), fingerprint("b")).unwrap();
        assert_eq!(fs::read_to_string(path).unwrap(), text("b"));
    }

    #[test]
    fn a_secret_in_another_encoding_is_refused_and_not_misread() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        fs::write(&path, b"a long secret from the caf\xe9").unwrap();
        for error in [load(&path).unwrap_err(), load_or_create(dir.path(), fingerprint("b")).unwrap_err()] {
            assert!(error.to_string().ends_with("line 1: this is not UTF-8 text: save the file as UTF-8"));
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_file_that_is_no_secret_keeps_its_permissions() {
        use std::os::unix::fs::PermissionsExt;
        let dir = tempfile::tempdir().unwrap();
        let modes = [VERSION_1, "name = 'A config'\nbots = 3\n"].map(|contents| {
            let path = dir.path().join("file");
            fs::write(&path, contents).unwrap();
            fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
            (load(&path).is_ok(), path.metadata().unwrap().permissions().mode() & 0o777)
        });
        assert_eq!(modes, [(true, 0o600), (false, 0o644)]);
    }

    #[test]
    fn a_damaged_file_is_kept_and_its_secret_is_not_quoted() {
        for (from, to) in
            [("version = 1", "version = 2"), ("example, and no server's secret", "x"), ("\"an", "an")]
        {
            let dir = tempfile::tempdir().unwrap();
            let (path, contents) = (dir.path().join(FILE_NAME), VERSION_1.replace(from, to));
            fs::write(&path, &contents).unwrap();
            let error = load_or_create(dir.path(), fingerprint("b")).unwrap_err().to_string();
            assert!(error.contains(FILE_NAME) && !error.contains("example"), "{error}");
            assert_eq!(fs::read_to_string(path).unwrap(), contents);
        }
    }
}
