//! Commands from standard input.

use super::parser::MAX_LINE_BYTES;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::{thread, time::Duration};

/// Input with a line this long, such as `/dev/zero`, is not commands.
const MAX_SKIPPED_BYTES: u64 = 16 << 20;
/// Keeps endless input from using a whole core.
const PAUSE_AFTER_LINE: Duration = Duration::from_millis(5);
const PAUSE_IN_BACKGROUND: Duration = Duration::from_millis(500);

/// Gives each line to `execute` on a thread of its own, until the input ends. The server runs on after that.
pub fn start(execute: impl Fn(&str) -> Result<String, String> + Send + 'static) -> io::Result<()> {
    let listen = move || {
        loop {
            match next_line(&mut io::stdin().lock()) {
                Ok(None) => return,
                Ok(Some(Ok(line))) if line.is_empty() || line.starts_with('#') => {}
                Ok(Some(line)) => drop(match line.and_then(|line| execute(&line)) {
                    Ok(reply) => writeln!(io::stdout(), "{reply}"),
                    Err(cause) => io::stderr().write_all(format!("error: {cause}\n").as_bytes()),
                }),
                // The server is a background job, which `fg` may bring back.
                Err(_) if io::stdin().is_terminal() => thread::sleep(PAUSE_IN_BACKGROUND),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => thread::sleep(PAUSE_IN_BACKGROUND),
                Err(error) => {
                    return tracing::warn!("commands are no longer read from standard input: {error}");
                }
            }
            thread::sleep(PAUSE_AFTER_LINE);
        }
    };
    thread::Builder::new().name("console".into()).spawn(listen).map(drop)
}

/// `None` at the end of the input. The inner error refuses one line, none of which is executed.
fn next_line(input: &mut impl BufRead) -> io::Result<Option<Result<String, String>>> {
    let (mut bytes, limit) = (Vec::new(), MAX_LINE_BYTES + "\r\n".len());
    let length = input.take(limit as u64).read_until(b'\n', &mut bytes)?;
    if length == limit && !bytes.ends_with(b"\n") {
        if input.take(MAX_SKIPPED_BYTES).skip_until(b'\n')? as u64 == MAX_SKIPPED_BYTES {
            return Err(io::Error::other("a line does not end"));
        }
        return Ok(Some(Err(format!("a command is at most {MAX_LINE_BYTES} bytes"))));
    }
    let line = str::from_utf8(&bytes).map_err(|_| "a command must be UTF-8".to_owned());
    Ok((length > 0).then(|| line.map(|line| line.trim_start_matches('\u{feff}').trim().to_owned())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_is_refused_whole_and_the_next_is_read() {
        let long = format!("say {} stop\n", " ".repeat(5_000));
        let bytes = ["\u{feff}status\r\n".as_bytes(), b"say \xff\n", long.as_bytes(), b"bans"].concat();
        let mut input = bytes.as_slice();
        let lines: Vec<_> = std::iter::from_fn(|| next_line(&mut input).unwrap()).collect();
        let expected = [
            Ok("status"),
            Err("a command must be UTF-8"),
            Err("a command is at most 1000 bytes"),
            Ok("bans"),
        ];
        assert_eq!(lines, expected.map(|line| line.map(String::from).map_err(String::from)));
    }

    #[test]
    fn an_endless_line_ends_the_reading() {
        assert!(next_line(&mut io::BufReader::new(io::repeat(0))).is_err());
    }
}
