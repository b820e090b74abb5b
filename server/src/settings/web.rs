//! The settings for players in browsers.

use anyhow::bail;
use cinderkeep_native::web_bundle::WebBundle;
use cinderkeep_quic::TlsFiles;
use serde::Deserialize;
use std::{net::IpAddr, path::PathBuf};

#[derive(clap::Args, Default, Deserialize)]
#[cfg_attr(test, derive(Debug))]
#[serde(default)]
pub struct WebSettings {
    /// The browser client's folder, to serve on the TCP port of the same number, or off [default: the folder web
    /// beside the program, if there is one]
    #[arg(long, value_name = "DIR")]
    pub web: Option<PathBuf>,

    /// A PEM certificate for HTTPS, which is read again when it changes [default: a self-signed one]
    #[arg(long, value_name = "FILE")]
    pub web_cert: Option<PathBuf>,

    /// The PEM private key of that certificate
    #[arg(long, value_name = "FILE")]
    pub web_key: Option<PathBuf>,

    /// The addresses of reverse proxies whose X-Forwarded-For is believed
    #[arg(long, value_name = "IP,...", value_delimiter = ',')]
    pub web_proxy: Vec<IpAddr>,
}

impl WebSettings {
    /// The paths, which in a config file start at its folder.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let bundle = self.web.iter_mut().filter(|it| !WebBundle::is_off(it));
        bundle.chain(&mut self.web_cert).chain(&mut self.web_key)
    }

    pub fn tls(&self) -> anyhow::Result<Option<TlsFiles>> {
        match (self.web_cert.clone(), self.web_key.clone()) {
            (Some(certificate), Some(key)) => Ok(Some(TlsFiles { certificate, key })),
            (None, None) => Ok(None),
            _ => bail!("--web-cert and --web-key go together: give both or neither"),
        }
    }

    /// The bundle to serve, with the certificate and the proxies.
    pub fn bundle(&self) -> anyhow::Result<Option<WebBundle>> {
        let tls = self.tls()?;
        let Some(mut bundle) = WebBundle::find(self.web.as_deref()) else {
            if self.web.is_none() && tls.is_some() {
                bail!(
                    "there is a certificate for browsers, but no folder web beside the program: name it with --web"
                );
            }
            return Ok(None);
        };
        bundle.is_required |= tls.is_some();
        (bundle.options.tls, bundle.options.proxies) = (tls, self.web_proxy.clone());
        Ok(Some(bundle))
    }
}
