//! A stand-in for Agones' SDK server, after its published REST reference and `sdk.swagger.json`.

use cinderkeep_tests::wait_for;
use serde_json::{Value, json};
use std::sync::{Arc, Mutex};
use tiny_http::{Method, Request, Response, Server};

pub struct Sidecar {
    http: Arc<Server>,
    mock: Arc<Mutex<MockState>>,
}

struct MockState {
    state: &'static str,
    is_available: bool,
    /// The paths of the well-formed posts.
    posts: Vec<String>,
}

impl Sidecar {
    pub fn in_state(state: &'static str) -> Self {
        let http = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let mock = Arc::new(Mutex::new(MockState { state, is_available: true, posts: Vec::new() }));
        let sidecar = Self { http: http.clone(), mock: mock.clone() };
        std::thread::spawn(move || {
            for mut request in http.incoming_requests() {
                let (status, body) = mock.lock().unwrap().answer(&mut request);
                let _ = request.respond(Response::from_string(body.to_string()).with_status_code(status));
            }
        });
        sidecar
    }

    pub fn port(&self) -> u16 {
        self.http.server_addr().to_ip().unwrap().port()
    }

    pub fn state(&self) -> &'static str {
        self.mock.lock().unwrap().state
    }

    pub fn set_state(&self, state: &'static str) {
        self.mock.lock().unwrap().state = state;
    }

    pub fn set_available(&self, is_available: bool) {
        self.mock.lock().unwrap().is_available = is_available;
    }

    #[track_caller]
    pub fn wait_for_state(&self, state: &str) {
        wait_for(state, || (self.state() == state).then_some(()));
    }

    pub fn count(&self, call: &str) -> usize {
        self.mock.lock().unwrap().posts.iter().filter(|path| path[1..] == *call).count()
    }
}

impl Drop for Sidecar {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

impl MockState {
    fn answer(&mut self, request: &mut Request) -> (u16, Value) {
        let is_json = request
            .headers()
            .iter()
            .any(|it| it.field.equiv("Content-Type") && it.value == "application/json");
        let body = serde_json::from_reader::<_, Value>(request.as_reader()).ok();
        match (request.method(), request.url()) {
            _ if !self.is_available => return (503, json!({ "code": 14, "message": "starting" })),
            (Method::Get, "/gameserver") => return (200, self.game_server()),
            _ if !is_json || body != Some(json!({})) => return (400, json!({ "code": 3 })),
            (Method::Post, "/health") => {}
            (Method::Post, "/ready") => self.state = "RequestReady",
            (Method::Post, "/allocate") => self.state = "Allocated",
            (Method::Post, "/shutdown") => self.state = "Shutdown",
            _ => return (404, json!({ "code": 5 })),
        }
        self.posts.push(request.url().into());
        (200, json!({}))
    }

    fn game_server(&mut self) -> Value {
        let status = json!({ "state": self.state, "address": "127.0.0.1", "ports": [{ "name": "game", "port": 7777 }] });
        // In a cluster the controller takes this step, a little later.
        if self.state == "RequestReady" {
            self.state = "Ready";
        }
        json!({ "object_meta": { "name": "cinderkeep-1", "generation": "1" }, "spec": {}, "status": status })
    }
}
