//! Dates and times of day, with or without quotes.

use std::fmt;
use std::str::FromStr;

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use toml::Value;
use toml::value::Datetime;

use super::read;
use crate::Date;

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

impl FromStr for Date {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(Datetime { date: Some(date), time: None, .. }) => {
                Ok(Self { year: date.year, month: date.month, day: date.day })
            }
            _ => Err("a day of the calendar, such as 2024-06-21"),
        }
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of(Value::deserialize(deserializer)?);
        text.parse().map_err(|expected| Error::invalid_value(Unexpected::Str(&text), &expected))
    }
}

/// A time of day, or a number of hours.
pub fn hours<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        number @ (Value::Integer(_) | Value::Float(_)) => return read(number).map(Some),
        other => text_of(other),
    };
    // TOML wants two digits for the hour.
    let padding = if text.find(':') == Some(1) { "0" } else { "" };
    let Ok(Datetime { date: None, time: Some(time), .. }) = format!("{padding}{text}").parse() else {
        return Err(Error::invalid_value(Unexpected::Str(&text), &"a time on a 24-hour clock, such as 14:30"));
    };
    Ok(Some(f64::from(time.hour) + f64::from(time.minute) / 60.0 + f64::from(time.second.unwrap_or(0)) / 3600.0))
}

fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Datetime(moment) => moment.to_string(),
        other => other.to_string(),
    }
}
