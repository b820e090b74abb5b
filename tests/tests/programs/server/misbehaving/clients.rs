//! Ways to misbehave. Each ends when the server closes the connection.

use super::TestServer;
use crate::raw_client::{Fallible, RawClient, framed, hello, noise};
use cinderkeep_engine::{JoinRequest, Packet, Random};
use cinderkeep_sim::{Input, Say};
use cinderkeep_tests::Player;
use quinn::TransportConfig;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;
use tokio::time::sleep;

/// Between bursts, which leaves a small machine time for the server.
const PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
enum Misbehaviour {
    FloodsDatagrams,
    FloodsChat,
    SendsGarbageMessages,
    SendsGarbagePackets,
    ClaimsAHugeMessage,
    NeverFinishesItsHello,
    NeverReads,
    OnlyKeepsAlive,
}

impl Misbehaviour {
    /// Each, and what it is to be told.
    const ALL: [(Self, &str); 8] = [
        (Self::FloodsDatagrams, "too many packets"),
        (Self::FloodsChat, "too many packets"),
        (Self::SendsGarbageMessages, "could not understand"),
        (Self::SendsGarbagePackets, "too many packets"),
        (Self::ClaimsAHugeMessage, "over the limit"),
        (Self::NeverFinishesItsHello, "in time"),
        (Self::NeverReads, "not being read"),
        (Self::OnlyKeepsAlive, "the game sent nothing"),
    ];

    /// Connects, misbehaves, and gives the server's reason for closing.
    async fn until_closed(self, server: SocketAddr, random: &mut Random) -> String {
        let mut transport = TransportConfig::default();
        transport.keep_alive_interval(Some(Duration::from_millis(500)));
        if let Self::NeverReads = self {
            transport.stream_receive_window(8u32.into());
        }
        let mut client = RawClient::open(server, 1, transport).await.unwrap();
        let _ = self.act(&mut client, random).await;
        client.closed_for().await
    }

    async fn act(self, client: &mut RawClient, random: &mut Random) -> Fallible<()> {
        let hello = hello(JoinRequest::new("Mallory"));
        match self {
            Self::NeverFinishesItsHello => {
                return Ok(client.send.write_all(&hello[..hello.len() - 1]).await?);
            }
            Self::FloodsChat => return flood_chat(client).await,
            _ => client.send.write_all(&hello).await?,
        }
        let not_quic = UdpSocket::bind("127.0.0.1:0")?;
        while client.connection.close_reason().is_none() {
            match self {
                Self::FloodsDatagrams => {
                    (0..200).try_for_each(|_| client.connection.send_datagram(noise(random, 40).into()))?;
                }
                Self::SendsGarbagePackets => {
                    for _ in 0..50 {
                        client.connection.send_datagram(noise(random, 1100).into())?;
                        not_quic.send_to(&noise(random, 1400), client.connection.remote_address())?;
                    }
                }
                Self::SendsGarbageMessages => client.send.write_all(&framed(&noise(random, 16_000))).await?,
                Self::ClaimsAHugeMessage => client.send.write_all(&[0xff; 1000]).await?,
                Self::NeverReads => client.connection.send_datagram(Vec::new().into())?,
                _ => {}
            }
            sleep(PAUSE).await;
        }
        Ok(())
    }
}

async fn flood_chat(client: &mut RawClient) -> Fallible<()> {
    let mut game = client.play_until(|it| it.scene().is_some()).await?;
    game.call(&Say { text: "spam".into(), team_only: false }).unwrap();
    let Some(Packet::Message(line)) = game.poll_transmit() else { panic!("chat is a message") };
    loop {
        client.send.write_all(&framed(&line).repeat(200)).await?;
        sleep(PAUSE).await;
    }
}

#[test]
fn a_player_plays_on_while_clients_that_flood_stall_and_send_garbage_are_each_told_why_they_are_closed() {
    // A slow machine can exceed this rate too.
    let server = TestServer::start(|limits, _| (limits.packets_per_second, limits.idle_seconds) = (250, 8));
    let (address, mut ada) = (server.address, Player::join(server.address, "Ada"));
    let threads = Misbehaviour::ALL.map(|(misbehaviour, expected)| {
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            let reason = runtime.block_on(misbehaviour.until_closed(address, &mut Random::new(1)));
            assert!(reason.contains(expected), "{misbehaviour:?}: {reason}");
        })
    });
    ada.play_until("all to be closed", &Input::default(), |_| {
        threads.iter().all(|it| it.is_finished()).then_some(())
    });
    threads.into_iter().for_each(|thread| thread.join().unwrap());
    ada.see_players(&["Ada"]);
}

#[tokio::test]
async fn a_flood_of_quics_own_frames_is_closed_though_the_game_sees_none_of_it() {
    let server = TestServer::start(|limits, _| limits.packets_per_second = 5);
    let mut transport = TransportConfig::default();
    transport.keep_alive_interval(Some(Duration::from_millis(1)));
    let client = RawClient::open(server.address, 1, transport).await.unwrap();
    let client = client.ask_to_join(JoinRequest::new("Ping")).await.unwrap();
    assert_eq!(client.closed_for().await, "too many packets were sent");
}
