//! The operator's certificate for HTTPS, which a tool such as certbot replaces while the server runs.

use super::TlsFiles;
use parking_lot::Mutex;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use std::{fs, path::Path, sync::Arc, time::SystemTime};

/// The time and size of each file.
type FileStamps = [Option<(SystemTime, u64)>; 2];

#[derive(Debug)]
pub(super) struct ReloadingCertificate {
    files: TlsFiles,
    loaded: Mutex<Loaded>,
}

#[derive(Debug)]
struct Loaded {
    stamps: FileStamps,
    key: Arc<CertifiedKey>,
    is_failing: bool,
}

impl ReloadingCertificate {
    pub fn open(files: TlsFiles) -> Result<Self, String> {
        Ok(Self {
            loaded: Mutex::new(Loaded { stamps: stamps(&files), key: read(&files)?, is_failing: false }),
            files,
        })
    }
}

impl ResolvesServerCert for ReloadingCertificate {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let (now, mut loaded) = (stamps(&self.files), self.loaded.lock());
        if loaded.stamps != now {
            // The two files are not replaced in one step, and may get their permissions later, so a failure is retried.
            match read(&self.files) {
                Ok(key) => {
                    tracing::info!("read the new certificate for HTTPS");
                    *loaded = Loaded { stamps: now, key, is_failing: false };
                }
                Err(_) if std::mem::replace(&mut loaded.is_failing, true) => {}
                Err(cause) => tracing::warn!(cause, "keeping the last certificate for HTTPS"),
            }
        }
        Some(loaded.key.clone())
    }
}

fn stamps(files: &TlsFiles) -> FileStamps {
    [&files.certificate, &files.key]
        .map(|path| fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok())
}

fn read(TlsFiles { certificate, key }: &TlsFiles) -> Result<Arc<CertifiedKey>, String> {
    let text_of = |path: &Path| {
        let text = cinderkeep_files::read_text(path).map_err(|error| error.to_string())?;
        text.ok_or_else(|| format!("there is no file {}", path.display()))
    };
    // The parser's errors quote the file, which may hold the key.
    let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(text_of(certificate)?.as_bytes()).collect();
    let chain = chain.ok().filter(|it| !it.is_empty());
    let chain = chain.ok_or_else(|| format!("{} holds no certificate in PEM", certificate.display()))?;
    let secret = PrivateKeyDer::from_pem_slice(text_of(key)?.as_bytes())
        .map_err(|_| format!("{} holds no private key in PEM, without a passphrase", key.display()))?;
    CertifiedKey::from_der(chain, secret, &crate::trust::provider())
        .map(Arc::new)
        .map_err(|cause| format!("{} is not the key of {}: {cause}", key.display(), certificate.display()))
}
