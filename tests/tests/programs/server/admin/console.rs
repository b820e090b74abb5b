//! Standard input, in every state that a server finds it in.

use cinderkeep_tests::{Player, ServerProcess, program};
use std::io::{self, Write};

#[test]
fn typed_commands_are_executed_and_bad_lines_are_refused() {
    let (reader, mut keyboard) = io::pipe().unwrap();
    let mut command = program("cinderkeep-server");
    command.stdin(reader);
    let mut server = ServerProcess::start_as(command, &[]);
    let mut ada = Player::join(server.address(), "Ada L");
    let long = format!("stop {}\n", "x".repeat(5_000));
    let lines = [&b"\n# a note\nstop \xff\n"[..], long.as_bytes(), b"kik\r\nkick \"ada l\" bye\r\n"];
    keyboard.write_all(&lines.concat()).unwrap();
    assert_eq!(ada.closed_for(), "you were kicked from this server: bye");
    for line in ["must be UTF-8", "at most 1000 bytes", "did you mean `kick`?"] {
        server.wait_for_log(line);
    }
    assert!(server.wait_for_log("admin: kicked").contains("console"));

    let mut bob = Player::join(server.address(), "Bob");
    keyboard.write_all(b"stop back at six").unwrap();
    drop(keyboard);
    assert_eq!(bob.closed_for(), "the server was shut down: back at six");
    assert!(server.wait().success());
}

#[cfg(unix)]
#[test]
fn a_closed_unreadable_or_endless_input_leaves_the_server_running() {
    for (redirection, warning) in
        [("<&-", None), ("</", Some("directory")), ("</dev/zero", Some("does not end"))]
    {
        let mut shell = std::process::Command::new("sh");
        shell.arg("-c").arg(format!("exec \"$0\" \"$@\" {redirection}"));
        shell.arg(program("cinderkeep-server").get_program());
        let server = ServerProcess::start_as(shell, &[]);
        warning.map(|warning| server.wait_for_log(warning));
        Player::join(server.address(), "Ada");
    }
}

#[cfg(unix)]
#[test]
fn the_signal_for_reading_a_terminal_from_the_background_does_not_stop_the_server() {
    use std::os::unix::process::CommandExt;
    let mut command = program("cinderkeep-server");
    // As a shell's job is. The signal does nothing to an orphaned group, which the tests' own may be.
    command.process_group(0);
    let server = ServerProcess::start_as(command, &[]);
    Player::join(server.address(), "Ada");
    server.signal("TTIN");
    Player::join(server.address(), "Bob");
}
