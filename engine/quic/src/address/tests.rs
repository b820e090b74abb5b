use super::AddressError::{self, *};
use super::{ServerAddress, is_same_server};
use crate::parse_listen_address;
use cinderkeep_engine::Random;

fn server(text: &str) -> Result<String, AddressError> {
    text.parse::<ServerAddress>().map(|it| it.to_string())
}

const IP_SPELLINGS: &[(&str, &[&str])] = &[
    (
        "192.168.1.5:7777",
        &[
            "192.168.1.5",
            " \t192.168.1.5\r\n",
            "\"192.168.1.5\"",
            "“192.168.1.5:7777”.",
            "`192.168.1.5`,",
            "(192.168.1.5)",
            "<udp://192.168.1.5:7777/>",
            "\u{feff}\u{202a}192.168.\u{200b}1.5\u{202c}\u{a0}",
            "192.168.1.5.",
            "192.168.1.5/24",
            "192.168.1.5/32",
            "    inet 192.168.1.5/24 brd 192.168.1.255 scope global dynamic eth0",
            "inet 192.168.1.5  netmask 255.255.255.0  broadcast 192.168.1.255",
            "192.168.1.5(Preferred) ",
            "   IPv4 Address. . . . . . . . . . . : 192.168.1.5(Preferred)",
            "   IPv4-Adresse  . . . . . . . . . . : 192.168.1.5 (Bevorzugt)",
            "::ffff:192.168.1.5",
            "192.168.1.5%eth0:7777",
        ],
    ),
    (
        "192.168.1.5:9000",
        &[
            "192.168.1.5 9000",
            "192.168.1.5 : 9000",
            "192.168.1.5: 9000",
            "192.168.1.5, port 9000",
            "192.168.1.5/24:9000",
            "１９２．１６８。１．５：９０００",
            "listening on 192.168.1.5:9000\n",
            "2026-01-02T03:04:05Z  INFO listening on 192.168.1.5:9000",
        ],
    ),
    ("[2001:db8::a]:7777", &["2001:DB8:0::A", "[2001:db8::a]", "inet6 2001:db8::a/64 scope global"]),
    ("[2001:db8::a]:50000", &["2001:db8::a 50000", "2001:db8::a:50000", "QUIC://[2001:db8::a]:50000/"]),
    ("[2001:db8::a:7777]:7777", &["2001:db8::a:7777"]),
    (
        "[fe80::1%3]:7777",
        &[
            "FE80::1%3",
            "fe80::1%3:7777",
            "[fe80::1]%3:7777",
            "udp://[fe80::1%253]",
            "Link-local IPv6 Address . . . . . : fe80::1%3(Preferred)",
        ],
    ),
    ("[::]:9000", &["listening on [::]:9000", "*:9000", ":::9000", ":: 9000"]),
];

#[test]
fn every_spelling_of_an_ip_address_is_one_address_to_join_and_to_listen_on() {
    for &(plain, spellings) in IP_SPELLINGS {
        for spelling in spellings.iter().chain([&plain]) {
            assert_eq!(server(spelling).as_deref(), Ok(plain), "{spelling:?}");
            assert_eq!(parse_listen_address(spelling).unwrap().to_string(), plain, "{spelling:?}");
        }
    }
}

#[test]
fn every_spelling_of_a_name_is_one_server() {
    for spelling in
        [" Keep.Example ", "keep.example.", "keep.example.:7777", "https://KEEP.example/", "ｋｅｅｐ.example"]
    {
        assert_eq!(server(spelling).as_deref(), Ok("keep.example:7777"), "{spelling:?}");
        assert!(is_same_server(spelling, "keep.example 7777") && !is_same_server(spelling, "keep.example:9"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_zone_is_the_same_by_name_and_by_index() {
    let index = std::fs::read_to_string("/sys/class/net/lo/ifindex").unwrap();
    assert_eq!(server("fe80::1%lo"), Ok(format!("[fe80::1%{}]:7777", index.trim())));
}

#[test]
fn a_wrong_or_ambiguous_address_is_refused_with_its_cause() {
    let (long_name, long_text) = ("a".repeat(254), " ".repeat(1_001));
    let cases: [(AddressError, &[&str]); 13] = [
        (NoHost, &["", "\"\"", ":7777", "udp://"]),
        (Port, &["keep:", "keep:0", "keep:65536", "127.0.0.1:x", "[::1]:-1", "keep 70000"]),
        (TwoPorts, &["keep:1 2", "10.0.0.1:1/8:2"]),
        (SeveralWords, &["a b", "10.0.0.1\n10.0.0.2", "inet 10.0.0.1/8\ninet 10.0.0.2/8", "keep (9000)"]),
        (Character('é'), &["ké"]),
        (Character('@'), &["ada@keep"]),
        (Name, &["a..b", &long_name]),
        (Ipv4, &["192.168.1", "192.168.1.256", "192.168.1.5.7777", "7777"]),
        (LeadingZero, &["192.168.001.010"]),
        (Ipv6, &["[::1", "[keep]", "a:b:7", "[::1]7777"]),
        (Path, &["keep/24", "10.0.0.1/7777", "10.0.0.1/33", "udp://10.0.0.1/8", "http://keep/join"]),
        (Range, &["192.168.1.0/24", "2001:db8::/48"]),
        (TooLong, &[&long_text]),
    ];
    for (cause, texts) in cases {
        texts.iter().for_each(|text| assert_eq!(server(text), Err(cause.clone()), "{text:?}"));
    }
    assert_eq!(server("fe80::1%absent9"), Err(Zone("absent9".into())));
}

#[test]
fn a_listener_takes_port_0_and_localhost_but_no_other_name() {
    assert_eq!(parse_listen_address("LocalHost:0").unwrap().to_string(), "127.0.0.1:0");
    assert!(parse_listen_address("keep.example").unwrap_err().to_string().contains("it is a name"));
}

#[test]
fn any_text_is_refused_or_gives_an_address_that_reads_back_as_itself() {
    let pieces = ["10.0.0.1", "fe80::1", "a", "7", "inet ", "join at ", "://", "İ", "：", "\u{200b}", "::"];
    let pieces: Vec<_> = pieces.into_iter().chain(" .:/%[]()\"*".split_inclusive(|_| true)).collect();
    let (mut random, mut accepted) = (Random::new(1), 0);
    for _ in 0..20_000 {
        let length = random.bits() % 7;
        let text: String = (0..length).map(|_| pieces[random.bits() as usize % pieces.len()]).collect();
        if let Ok(plain) = server(&text) {
            assert_eq!(server(&plain).as_ref(), Ok(&plain), "{text:?}");
            accepted += 1;
        }
    }
    assert!(accepted > 500, "{accepted}");
}
