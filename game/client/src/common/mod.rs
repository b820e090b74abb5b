pub mod map_features;
pub mod players;
#[cfg(test)]
pub mod test_matches;
pub mod text;
