//! WebTransport's short-lived certificates.
//!
//! A browser accepts a self-signed certificate by its hash only if it is ECDSA and lasts at most 14 days. So the
//! server's identity cannot serve, and these rotate. The next one's hash is published before it is used, so that a
//! page that asks just before a rotation still connects.

use crate::Fingerprint;
use crate::wire::{Purpose, settings::SERVER_NAME};
use parking_lot::Mutex;
use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use std::time::{Duration, SystemTime};
use std::{error::Error, sync::Arc};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const MAX_PERIOD: Duration = DAY.saturating_mul(5);
/// A certificate is valid for this long before and after its period, for players whose clocks are wrong.
const CLOCK_MARGIN: Duration = DAY.saturating_mul(4);

#[derive(Debug)]
pub(super) struct RotatingCertificates {
    period: Duration,
    /// The one in use, and the next.
    pair: Mutex<[Certificate; 2]>,
}

#[derive(Clone, Debug)]
struct Certificate {
    key: Arc<CertifiedKey>,
    used_from: SystemTime,
}

impl RotatingCertificates {
    pub fn new(period: Duration, now: SystemTime) -> Result<Self, String> {
        let period = period.min(MAX_PERIOD);
        let make = |from| {
            Certificate::generate(from, period).map_err(|it| format!("cannot make a certificate: {it}"))
        };
        Ok(Self { period, pair: Mutex::new([make(now)?, make(now + period)?]) })
    }

    pub fn hashes(&self, now: SystemTime) -> [Fingerprint; 2] {
        self.at(now).map(|it| Fingerprint::of(&it.key.cert[0]))
    }

    fn at(&self, now: SystemTime) -> [Certificate; 2] {
        let mut pair = self.pair.lock();
        let is_due = |it: &Certificate| now.duration_since(it.used_from).is_ok_and(|age| age < self.period);
        if !is_due(&pair[0]) {
            // Neither is due after a long time without a browser, or if the clock has been set.
            let current =
                if is_due(&pair[1]) { Ok(pair[1].clone()) } else { Certificate::generate(now, self.period) };
            match current
                .and_then(|it| Ok([Certificate::generate(it.used_from + self.period, self.period)?, it]))
            {
                Ok([next, current]) => *pair = [current, next],
                Err(error) => tracing::warn!(%error, "cannot renew WebTransport's certificate"),
            }
        }
        pair.clone()
    }
}

impl Certificate {
    fn generate(used_from: SystemTime, period: Duration) -> Result<Self, Box<dyn Error>> {
        let secret = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
        let mut parameters = rcgen::CertificateParams::new([SERVER_NAME.to_owned()])?;
        parameters.not_before = (used_from - CLOCK_MARGIN).into();
        parameters.not_after = (used_from + period + CLOCK_MARGIN).into();
        let chain = vec![parameters.self_signed(&secret)?.into()];
        let secret = PrivatePkcs8KeyDer::from(secret.serialize_der()).into();
        Ok(Self {
            key: Arc::new(CertifiedKey::from_der(chain, secret, &crate::trust::provider())?),
            used_from,
        })
    }
}

/// Shows browsers the rotating certificate, and everyone else the server's identity.
#[derive(Debug)]
pub(super) struct ByProtocol {
    pub native: Arc<CertifiedKey>,
    pub webtransport: Arc<RotatingCertificates>,
}

impl ResolvesServerCert for ByProtocol {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let is_browser = hello.alpn()?.any(|it| it == Purpose::WebTransport.alpn());
        Some(if is_browser {
            self.webtransport.at(SystemTime::now())[0].key.clone()
        } else {
            self.native.clone()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_certificate_is_published_a_period_before_it_is_used() {
        let start = SystemTime::UNIX_EPOCH + 20_000 * DAY;
        let certificates = RotatingCertificates::new(Duration::MAX, start).unwrap();
        let [first, same, second, third] = [0, 4, 5, 14].map(|days| certificates.hashes(start + days * DAY));
        assert_eq!((first, first[1], second[1]), (same, second[0], third[0]));
        assert_ne!(first[0], first[1]);
    }

    #[test]
    fn after_a_jump_of_the_clock_either_way_the_certificate_in_use_is_valid_from_then() {
        let start = SystemTime::UNIX_EPOCH + 20_000 * DAY;
        let certificates = RotatingCertificates::new(Duration::MAX, start).unwrap();
        for now in [start + 100 * DAY, start - 100 * DAY] {
            assert_eq!(certificates.at(now)[0].used_from, now);
        }
    }
}
