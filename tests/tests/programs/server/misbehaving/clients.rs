//! Ways to misbehave. Each ends when the server closes the connection.

use crate::raw_client::{Fallible, RawClient, framed, hello, noise};
use cinderkeep_engine::{JoinRequest, Packet, Random};
use cinderkeep_sim::Say;
use quinn::TransportConfig;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;
use tokio::time::sleep;

/// Between bursts, which leaves a small machine time for the server.
const PAUSE: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug)]
pub enum Misbehaviour {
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
    pub const ALL: [(Self, &str); 8] = [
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
    pub async fn until_closed(self, server: SocketAddr, random: &mut Random) -> String {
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
