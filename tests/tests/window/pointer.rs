//! The pointer and the focus, on a screen that has another program's window beside the game's.

use crate::desktop::{ChildProcess, Desktop, DesktopConfig, WINDOW};
use crate::joined_client::JoinedClient;
use cinderkeep_engine::Vec2;

const SCREEN: Vec2 = Vec2::new(1600.0, 900.0);
const IN_THE_OTHER_WINDOW: Vec2 = Vec2::new(1450.0, 300.0);

/// To the menu, to the chat and to the other window, each with the way back.
const WAYS_OUT: [[fn(&Desktop); 2]; 3] = [
    [|it| it.xdotool("key Escape"), |it| it.xdotool("key Escape")],
    [|it| it.xdotool("key Return"), |it| it.xdotool("key Escape")],
    [|it| focus(it, "Other"), |it| focus(it, "Cinderkeep")],
];

/// The other program is xev, which writes down every click that it gets.
fn beside_another_window() -> (JoinedClient, ChildProcess) {
    let settings = Some("version = 2\n[keys]\nfire = [\"Left click\", \"F\"]\n");
    let client = JoinedClient::on(&DesktopConfig { screen: SCREEN, settings, ..DesktopConfig::default() });
    let other =
        client.desktop.spawn(&["xev", "-name", "Other", "-geometry", "300x600+1290+0", "-event", "button"]);
    client.desktop.xdotool("search --sync --onlyvisible --name ^Other$");
    focus(&client.desktop, "Cinderkeep");
    (client, other)
}

fn focus(desktop: &Desktop, title: &str) {
    desktop.xdotool(&format!("search --name ^{title}$ windowfocus --sync"));
}

fn can_leave(desktop: &Desktop) -> bool {
    desktop.point_at(IN_THE_OTHER_WINDOW);
    let place = desktop.run(&["xdotool", "getmouselocation"]);
    let x: f32 = place.strip_prefix("x:").and_then(|it| it.split(' ').next()?.parse().ok()).unwrap();
    x >= WINDOW.x
}

#[test]
#[ignore = "needs Xvfb, xdotool and xev"]
fn a_click_aimed_past_the_edge_is_a_shot_and_the_pointer_is_free_in_the_menu_in_chat_and_without_the_focus() {
    let (mut client, _other) = beside_another_window();
    client.until("the pointer to be kept", |desktop, _| !can_leave(desktop));
    client.desktop.xdotool("mousedown 1");
    client.starts_firing();
    client.desktop.xdotool("mouseup 1");
    assert!(!client.desktop.output_of("xev").contains("ButtonPress"));

    for (clicks, [leave, come_back]) in (1..).zip(WAYS_OUT) {
        leave(&client.desktop);
        client.until("the pointer to be free", |desktop, _| can_leave(desktop));
        client.desktop.xdotool("click 1");
        client.until("the other program's click", |desktop, _| {
            desktop.output_of("xev").matches("ButtonPress").count() == clicks
        });
        come_back(&client.desktop);
        client.until("the pointer to be kept again", |desktop, _| !can_leave(desktop));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xev"]
fn a_button_or_a_key_let_go_over_another_window_is_let_go() {
    let (mut client, _other) = beside_another_window();
    for (press, release) in [("mousedown 1", "mouseup 1"), ("keydown f", "keyup f")] {
        for [leave, come_back] in WAYS_OUT {
            client.until("the pointer to be kept", |desktop, _| !can_leave(desktop));
            client.desktop.xdotool(press);
            client.starts_firing();
            leave(&client.desktop);
            client.until("the pointer to be free", |desktop, _| can_leave(desktop));
            client.desktop.xdotool(release);
            come_back(&client.desktop);
            client.until("the pointer to be kept again", |desktop, _| !can_leave(desktop));
            client.stops_firing();
        }
    }
}
