use super::abuse::{new_directory, register};
use super::world::SECOND;
use crate::{Directory, HostDescription, ListPage, ListQuery, Listing};
use cinderkeep_session::{RoomStatus, ServerStatus};

fn with_servers(servers: &[(&str, &str, &str, u32, bool)]) -> Directory {
    let mut directory = new_directory(|_| ());
    for (number, &(name, map, mode, players, is_listed)) in (1..).zip(servers) {
        let listing = Listing {
            name: name.into(),
            map: map.into(),
            modes: vec![mode.into()],
            players,
            seats: 8,
            ..Default::default()
        };
        register(
            &mut directory,
            "127.0.0.1:1",
            number,
            HostDescription { is_listed, listing, ..Default::default() },
        )
        .unwrap();
    }
    directory
}

fn page(directory: &mut Directory, query: &str) -> ListPage {
    let query = ListQuery::parse(query).unwrap();
    assert_eq!(ListQuery::parse(&query.encode()).as_ref(), Ok(&query));
    query.run(&directory.list([127, 0, 0, 1].into(), 60 * SECOND).unwrap(), "https://keep.example/")
}

#[test]
fn only_listed_servers_are_searched_filtered_sorted_and_paged() {
    let mut directory = with_servers(&[
        ("Zoë's", "keep", "teams", 8, true),
        ("ash", "spire", "goals", 0, true),
        ("Keepers", "court", "teams", 3, true),
        ("Secret keep", "keep", "teams", 5, false),
    ]);
    for (query, expected, total) in [
        ("", "Zoë's Keepers ash", 3),
        ("sort=name", "ash Keepers Zoë's", 3),
        ("sort=map&limit=2", "Keepers Zoë's", 3),
        ("sort=mode&offset=1&limit=1", "Keepers", 3),
        ("offset=18446744073709551615", "", 3),
        ("search=+KEEP", "Zoë's Keepers", 2),
        ("search=ZO%C3%8B", "Zoë's", 1),
        ("mode=teams&full=false", "Keepers", 1),
        ("empty=false&later=1", "Zoë's Keepers", 2),
        ("build=other", "", 0),
    ] {
        let page = page(&mut directory, query);
        let names = Vec::from_iter(page.servers.iter().map(|it| &*it.listing.name));
        assert_eq!((&*names.join(" "), page.total), (expected, total), "{query}");
    }
}

#[test]
fn a_bad_query_is_refused_with_its_cause() {
    let problems =
        ["sort=ping", "full=no", "limit=-1", &"a".repeat(1025)].map(|it| ListQuery::parse(it).unwrap_err());
    assert_eq!(
        problems,
        [
            "sort is players, name, map or mode",
            "full is true or false",
            "limit is a whole number",
            "the query is longer than 1024 bytes"
        ]
    );
}

#[test]
fn a_hosts_words_stay_short_text_and_its_players_fit_its_seats() {
    let name = format!("<b>\"\n\u{1b}[2J\u{202e}{}", "é".repeat(200));
    let sent = page(&mut with_servers(&[(&name, "keep", "teams", 999, true)]), "");
    let entry = &ListPage::from_json(sent.to_json().as_bytes()).unwrap().servers[0];
    assert_eq!((&entry.listing, entry.listing.players), (&sent.servers[0].listing, 8));
    assert!(entry.listing.name.starts_with("<b>\"  [2J é") && entry.listing.name.len() <= 160);
    assert_eq!(sent.servers[0].invite, format!("https://keep.example/{}#{}", entry.code, "07".repeat(32)));
}

#[test]
fn a_listing_shows_the_busiest_room_and_names_the_busiest_that_a_stranger_can_join() {
    let room = |name: &str, players, needs_password| {
        let mut room = RoomStatus::default();
        (room.name, room.players, room.seats, room.needs_password) =
            (name.into(), players, 4, needs_password);
        room.labels = [("map".into(), name.into()), ("mode".into(), format!("mode {}", players % 2))].into();
        room
    };
    let rooms = vec![
        room("empty", 0, false),
        room("open", 1, false),
        room("locked", 3, true),
        room("full", 4, false),
    ];
    let mut status = ServerStatus::default();
    status.rooms = rooms;
    let listing = Listing::of(&status);
    assert_eq!((&*listing.map, &*listing.room, listing.players, listing.seats), ("full", "open", 8, 16));
    assert_eq!(listing.modes, ["mode 0", "mode 1"]);
}

#[test]
fn a_strangers_status_with_the_largest_numbers_gives_the_largest_sums() {
    let (mut status, mut room) = (ServerStatus::default(), RoomStatus::default());
    (room.players, room.seats) = (u32::MAX, u32::MAX);
    status.rooms = vec![room; 2];
    let listing = Listing::of(&status);
    assert_eq!([listing.players, listing.seats], [u32::MAX; 2]);
}
