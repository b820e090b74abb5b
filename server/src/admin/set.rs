//! The keys and values of the command `set`.

use crate::spelling::suggestion;
use cinderkeep_sim::control::Setting;

const KEYS: [&str; 10] = [
    "map",
    "mode",
    "sides",
    "people_against_bots",
    "instagib",
    "score_limit",
    "time_limit",
    "warm_up",
    "bots",
    "skill",
];

/// `key` is as in the config, or as its flag has it. The room checks the ranges.
pub fn parse(key: &str, value: &str) -> Result<Setting, String> {
    let key = key.to_lowercase().replace('-', "_");
    let number = || value.parse().map_err(|_| "write a whole number, 0 or more".to_owned());
    let switch = || value.parse().map_err(|_| "write true or false".to_owned());
    let setting = match &*key {
        "map" => Ok(Setting::Map(value.into())),
        "mode" => value.parse().map(Setting::Mode),
        "skill" => value.parse().map(Setting::Skill),
        "sides" if value.eq_ignore_ascii_case("auto") => Ok(Setting::Sides(None)),
        "sides" => number().map(|it: u32| Setting::Sides(Some(it.try_into().unwrap_or(u8::MAX)))),
        "people_against_bots" => switch().map(Setting::PeopleAgainstBots),
        "instagib" => switch().map(Setting::Instagib),
        "score_limit" => number().map(Setting::ScoreLimit),
        "time_limit" => number().map(Setting::TimeLimit),
        "warm_up" => number().map(Setting::WarmUp),
        "bots" => number().map(Setting::Bots),
        _ => {
            let (keys, hint) = (KEYS.join(", "), suggestion(&key, KEYS));
            return Err(format!(
                "`set` changes {keys}; for any other key, edit the config and `reload`{hint}"
            ));
        }
    };
    setting.map_err(|cause| format!("{key} = {value:?}: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_read_as_the_config_or_a_flag_spells_it_and_a_wrong_one_says_what_to_write() {
        assert_eq!(parse("Score-Limit", "5"), Ok(Setting::ScoreLimit(5)));
        for (key, value, hint) in [
            ("mode", "team", "deathmatch, teams"),
            ("bots", "-1", "a whole number"),
            ("bot", "1", "\"bots\""),
            ("password", "secret", "`reload`"),
        ] {
            let error = parse(key, value).unwrap_err();
            assert!(error.contains(hint) && !error.contains("secret"), "{error}");
        }
    }
}
