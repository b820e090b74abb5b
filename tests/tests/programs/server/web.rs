//! Which bundle the server serves, if any. `tests/browser` plays on it.

use cinderkeep_tests::{Player, ServerProcess, program, run_to_end};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::{ffi::OsStr, fs, path::Path, process::Command};
use tempfile::TempDir;

/// A folder with the program, and a bundle beside it.
fn installed() -> TempDir {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    fs::hard_link(program("cinderkeep-server").get_program(), folder.path().join("server.exe")).unwrap();
    fs::create_dir(folder.path().join("web")).unwrap();
    fs::write(folder.path().join("web/index.html"), "the page").unwrap();
    folder
}

fn start_in(folder: &Path, flags: &[&str]) -> ServerProcess {
    ServerProcess::start_as(
        Command::new(folder.join("server.exe")),
        &Vec::from_iter(flags.iter().map(OsStr::new)),
    )
}

/// `None` if nothing serves it the page.
fn page_of(server: &ServerProcess) -> Option<String> {
    let (mut stream, mut response) = (TcpStream::connect(server.address()).ok()?, String::new());
    stream.write_all(b"GET / HTTP/1.0\r\n\r\n").and_then(|()| stream.read_to_string(&mut response)).ok()?;
    response.ends_with("the page").then_some(response)
}

#[test]
fn the_bundle_beside_the_program_is_served_unless_it_is_turned_off_and_desktops_still_join() {
    let folder = installed();
    let server = start_in(folder.path(), &[]);
    assert_eq!(server.web_url(), format!("http://{}/", server.address()));
    assert!(page_of(&server).is_some());
    let _player = Player::join(server.address(), "Ada");
    assert!(
        String::from_utf8_lossy(&run_to_end(&mut server.admin(&["status", "--json"])).stdout)
            .contains(r#""transport":"quic""#)
    );

    let config = folder.path().join("server.toml");
    fs::write(&config, "web = 'off'").unwrap();
    assert_eq!(page_of(&start_in(folder.path(), &["--config", config.to_str().unwrap()])), None);
    fs::write(&config, "web = 'web'\nweb_proxy = ['127.0.0.1', '::1']").unwrap();
    assert!(page_of(&ServerProcess::start(&["--config", config.to_str().unwrap()])).is_some());
}

#[test]
fn a_bundle_that_nobody_asked_for_leaves_the_port_to_the_metrics() {
    let free = || {
        TcpListener::bind("127.0.0.1:0").and_then(|it| UdpSocket::bind(it.local_addr()?)?.local_addr()).ok()
    };
    let (folder, address) = (installed(), std::iter::repeat_with(free).flatten().next().unwrap().to_string());
    let server = start_in(folder.path(), &["--bind", &address, "--metrics", &address]);
    assert_eq!(server.metrics_address(), server.address());
    server.wait_for_log("cannot serve browsers: TCP port");
}

#[test]
fn a_bundle_or_a_certificate_that_was_asked_for_and_cannot_be_used_stops_the_start() {
    let folder = installed();
    for (flags, status, cause) in [
        ("--web nowhere", 1, "nowhere is no bundle"),
        ("--web web --web-cert cert.pem", 2, "give both or neither"),
        ("--web web --web-cert web/index.html --web-key key.pem", 1, "holds no certificate"),
        ("--web-cert cert.pem --web-key key.pem", 1, "name it with --web"),
    ] {
        let mut command = program("cinderkeep-server");
        command
            .current_dir(folder.path())
            .args("--bind 127.0.0.1:0 --data-dir data".split(' '))
            .args(flags.split(' '));
        let output = run_to_end(&mut command);
        let error = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(status) && error.contains(cause), "{flags}: {error}");
    }
}
