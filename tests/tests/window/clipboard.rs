//! Text fields and another program's clipboard.

use crate::desktop::{ChildProcess, Desktop, DesktopConfig};
use crate::joined_client::JoinedClient;
use crate::menus::wait_for_the_title;
use crate::until;
use cinderkeep_tests::{ServerProcess, in_own_network};

/// The text is on the clipboard until the result is dropped.
fn copy_elsewhere(desktop: &Desktop, text: &str) -> ChildProcess {
    let file = desktop.folder.path().join("copied");
    std::fs::write(&file, text).unwrap();
    let owner = desktop.spawn(&["xclip", "-quiet", "-selection", "clipboard", file.to_str().unwrap()]);
    until("xclip to own the clipboard", || desktop.output_of("xclip").contains("Waiting"));
    owner
}

#[test]
#[ignore = "needs Xvfb, xdotool, xclip, unshare and ip"]
fn an_address_pasted_with_either_shortcut_replaces_the_last_and_joins_its_server() {
    in_own_network(|| {
        let server = ServerProcess::start(&[]);
        let came_back = "version = 2\nrecent_servers = [\"127.0.0.1:9\"]\n";
        for (shortcut, settings) in [("shift+Insert", None), ("ctrl+v", Some(came_back))] {
            let config = DesktopConfig { settings, ..DesktopConfig::default() };
            let desktop = wait_for_the_title(Desktop::start_on(&config, &["--name", "Ada"]));
            let _owner = copy_elsewhere(&desktop, &format!("{}\n", server.address()));
            desktop.xdotool(&format!("key Down Down Down Return sleep 0.5 key {shortcut} Return"));
            until("the match", || desktop.log().contains("playing on"));
        }
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn select_all_copy_and_cut_type_no_letter_and_lose_none() {
    let mut client = JoinedClient::on(&DesktopConfig::default());
    assert_eq!(client.says("key o l d ctrl+a ctrl+c sleep 1 type 192.168"), "192.168");
    let copied = |desktop: &Desktop| desktop.run(&["xclip", "-out", "-selection", "clipboard"]);
    assert_eq!(copied(&client.desktop), "old");

    assert_eq!(client.says("key a b c shift+Left shift+Left ctrl+x"), "a");
    assert_eq!(copied(&client.desktop), "bc");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_clipboard_whose_owner_hangs_or_has_gone_stops_nothing() {
    let mut client = JoinedClient::on(&DesktopConfig::default());
    let owner = copy_elsewhere(&client.desktop, "太郎");
    assert_eq!(client.says("key a ctrl+v b"), "a太郎b");
    assert!(owner.signal("STOP"));
    assert_eq!(client.says("key c ctrl+v d"), "cd");
    drop(owner);
    assert_eq!(client.says("key e ctrl+v f"), "ef");
}
