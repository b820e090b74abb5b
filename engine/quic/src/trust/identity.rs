//! A server's self-signed certificate and its key.

use crate::Fingerprint;
use crate::wire::{Purpose, settings::SERVER_NAME};
use cinderkeep_files::{self as files, FileError, Writer};
use quinn::crypto::rustls::QuicServerConfig;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::server::ResolvesServerCert;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use serde::{Deserialize, Serialize};
use std::{error::Error, fmt, io, path::Path, sync::Arc};

const FILE_NAME: &str = "identity.toml";
const VERSION: u32 = 1;
const COMMENT: &str =
    "A server's identity. Keep it secret, and keep it: players refuse a server that changes it.";

/// What a server proves itself with. Clients know it by its [`Fingerprint`].
#[derive(Clone)]
pub struct Identity {
    fingerprint: Fingerprint,
    pub(crate) key: Arc<CertifiedKey>,
    pub(crate) tls: Arc<QuicServerConfig>,
    /// A hash of the private key, from which the keys for directories are derived.
    pub(crate) secret: [u8; 32],
}

impl Identity {
    /// Reads `identity.toml` in `dir`, or makes it if there is none. On Unix only its owner may read it.
    ///
    /// # Errors
    /// If the file cannot be read or made. One that is damaged or too new is never replaced.
    pub fn load_or_create(dir: &Path) -> io::Result<Self> {
        let path = dir.join(FILE_NAME);
        // Reading comes first and takes no lock, so that a read-only folder will do.
        let stored = match files::read(&path, VERSION)? {
            Some(stored) => stored,
            None => IdentityFile::create(&path)?,
        };
        let identity = stored.decode().map_err(|problem| FileError::damaged(&path, problem))?;
        files::keep_private(&path)?;
        Ok(identity)
    }

    /// A new identity that is kept nowhere.
    ///
    /// # Errors
    /// If the system gives no random numbers.
    pub fn ephemeral() -> io::Result<Self> {
        IdentityFile::generate()?.decode().map_err(cannot_make)
    }

    /// What clients remember.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Identity({})", self.fingerprint)
    }
}

#[derive(Serialize, Deserialize)]
struct IdentityFile {
    version: u32,
    /// For the operator to read, and to notice a certificate that was altered but still parses.
    fingerprint: Fingerprint,
    certificate: String,
    private_key: String,
}

impl IdentityFile {
    fn generate() -> io::Result<Self> {
        // Handshakes are signed between ticks, and rcgen's default, P-384, is much slower in ring.
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).map_err(cannot_make)?;
        let parameters = rcgen::CertificateParams::new([SERVER_NAME.to_owned()]).map_err(cannot_make)?;
        let certificate = parameters.self_signed(&key).map_err(cannot_make)?;
        Ok(Self {
            version: VERSION,
            fingerprint: Fingerprint::of(certificate.der()),
            certificate: certificate.pem(),
            private_key: key.serialize_pem(),
        })
    }

    fn create(path: &Path) -> io::Result<Self> {
        let writer = Writer::lock(path)?;
        if let Some(made_meanwhile) = files::read(path, VERSION)? {
            return Ok(made_meanwhile);
        }
        let stored = Self::generate()?;
        writer.write(COMMENT, &stored)?;
        Ok(stored)
    }

    fn decode(&self) -> Result<Identity, Box<dyn Error>> {
        let certificate = CertificateDer::from_pem_slice(self.certificate.as_bytes())
            .map_err(|_| "the certificate is not PEM")?;
        let key = PrivateKeyDer::from_pem_slice(self.private_key.as_bytes())
            .map_err(|_| "the private key is not PEM")?;
        if Fingerprint::of(&certificate) != self.fingerprint {
            return Err("the certificate does not match the fingerprint".into());
        }
        let secret = Fingerprint::of(key.secret_der()).0;
        let key = CertifiedKey::from_der(vec![certificate], key, &super::provider());
        let key = Arc::new(key.map_err(|_| "the private key does not match the certificate")?);
        let tls = quic_tls(Arc::new(SingleCertAndKey::from(key.clone())), &Purpose::NATIVE);
        Ok(Identity { fingerprint: self.fingerprint, key, tls, secret })
    }
}

pub(crate) fn server_tls(certificates: Arc<dyn ResolvesServerCert>) -> rustls::ServerConfig {
    let mut tls = rustls::ServerConfig::builder_with_provider(super::provider())
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .with_no_client_auth()
        .with_cert_resolver(certificates);
    // Clients check the certificate on every connection, so none resumes a session.
    tls.send_tls13_tickets = 0;
    tls
}

pub(crate) fn quic_tls(
    certificates: Arc<dyn ResolvesServerCert>,
    purposes: &[Purpose],
) -> Arc<QuicServerConfig> {
    let mut tls = server_tls(certificates);
    tls.alpn_protocols = purposes.iter().map(|it| it.alpn().into()).collect();
    Arc::new(tls.try_into().expect("ring has QUIC's initial cipher suite"))
}

fn cannot_make(cause: impl fmt::Display) -> io::Error {
    io::Error::other(format!("cannot make a certificate: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn servers_that_start_together_in_a_new_folder_share_one_identity() {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path().join("not/yet/there");
        let load = || Identity::load_or_create(&dir).unwrap().fingerprint();
        let seen =
            std::thread::scope(|scope| [(); 8].map(|()| scope.spawn(load)).map(|it| it.join().unwrap()));
        assert_eq!(seen, [load(); 8]);
        assert_ne!(load(), Identity::ephemeral().unwrap().fingerprint());
    }

    #[cfg(unix)]
    #[test]
    fn only_the_owner_can_read_the_key_even_after_a_careless_copy() {
        use std::os::unix::fs::PermissionsExt;
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join(FILE_NAME);
        let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
        let made = Identity::load_or_create(dir.path()).unwrap().fingerprint();
        assert_eq!(mode(), 0o600);
        for (copied_as, kept_as) in [(0o644, 0o600), (0o660, 0o600), (0o444, 0o400)] {
            fs::set_permissions(&path, fs::Permissions::from_mode(copied_as)).unwrap();
            assert_eq!(Identity::load_or_create(dir.path()).unwrap().fingerprint(), made);
            assert_eq!(mode(), kept_as);
        }
    }

    #[test]
    fn an_unusable_file_is_named_in_one_line_without_its_key_and_is_kept() {
        let fresh = || IdentityFile::generate().unwrap();
        let text = |stored: IdentityFile| toml::to_string(&stored).unwrap();
        let whole = text(fresh());
        for (contents, problem) in [
            (String::new(), "missing field `version`"),
            (whole[..whole.len() - 60].into(), "damaged"),
            (text(IdentityFile { version: 2, ..fresh() }), "format version 2"),
            (text(IdentityFile { private_key: fresh().private_key, ..fresh() }), "key does not match"),
            (text(IdentityFile { fingerprint: fresh().fingerprint, ..fresh() }), "match the fingerprint"),
        ] {
            let dir = tempfile::tempdir().unwrap();
            let path = dir.path().join(FILE_NAME);
            fs::write(&path, &contents).unwrap();
            let error = Identity::load_or_create(dir.path()).unwrap_err();
            assert_eq!(error.kind(), io::ErrorKind::InvalidData);
            let error = error.to_string();
            assert!(error.contains(problem) && error.contains(path.to_str().unwrap()), "{error}");
            assert!(!error.contains('\n') && !error.contains("PRIVATE"), "{error}");
            assert_eq!(fs::read_to_string(&path).unwrap(), contents);
        }
    }
}
