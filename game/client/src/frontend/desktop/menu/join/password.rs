//! The Join page's password field, which never offers one server's password to another.

pub struct Password {
    pub text: String,
    /// The address that it was last sent to.
    sent_to: Option<String>,
}

impl Password {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), sent_to: None }
    }

    pub fn send_to(&mut self, address: &str) -> String {
        self.sent_to = Some(address.into());
        self.text.clone()
    }

    /// Clears the field if it was last sent to another server, so that Enter does not send it to this one.
    pub fn ask_for(&mut self, address: &str) {
        if self.sent_to.take_if(|other| other != address).is_some() {
            self.text.clear();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_that_one_server_was_sent_is_not_offered_to_the_next() {
        let mut password = Password::new("sesame");
        for _ in 0..2 {
            password.ask_for("home");
            assert_eq!(password.send_to("home"), "sesame");
        }
        password.ask_for("stranger");
        assert_eq!(password.send_to("stranger"), "");
    }
}
