//! The value of an `<input>`, which its type restricts.

use std::borrow::Cow;

use super::Dom;
use crate::{Eval, Failure, NodeId};

/// Where an input keeps its value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Live,
    /// In its attribute. The text is the value when there is none.
    Attribute(&'static str),
    File,
}

const TYPES: [&str; 22] = [
    "text",
    "checkbox",
    "radio",
    "number",
    "range",
    "hidden",
    "submit",
    "image",
    "reset",
    "button",
    "file",
    "search",
    "tel",
    "url",
    "email",
    "password",
    "color",
    "date",
    "month",
    "week",
    "time",
    "datetime-local",
];

fn known_type(attribute: Option<&str>) -> &'static str {
    attribute
        .and_then(|name| TYPES.into_iter().find(|known| known.eq_ignore_ascii_case(name)))
        .unwrap_or("text")
}

fn mode(input_type: &str) -> Mode {
    match input_type {
        "hidden" | "submit" | "image" | "reset" | "button" => Mode::Attribute(""),
        "checkbox" | "radio" => Mode::Attribute("on"),
        "file" => Mode::File,
        _ => Mode::Live,
    }
}

impl<'a> Dom<'a> {
    /// Reads `type`.
    pub(super) fn input_type(&self, input: NodeId) -> &'static str {
        known_type(self.attribute(input, "type"))
    }

    /// Whether the value may be something other than what the attributes say.
    pub(super) fn has_live_value(&self, input: NodeId) -> bool {
        mode(self.input_type(input)) == Mode::Live
    }

    pub(super) fn input_value(&self, input: NodeId) -> &'a str {
        match mode(self.input_type(input)) {
            Mode::Live => self.existing_control(input).map_or("", |state| state.value.get()),
            Mode::Attribute(default) => self.attribute(input, "value").unwrap_or(default),
            Mode::File => "",
        }
    }

    pub(super) fn set_input_value(&mut self, input: NodeId, value: &'a str) -> Eval<()> {
        match mode(self.input_type(input)) {
            Mode::Live => {
                self.store_sanitized(input, value);
                self.control(input).value_is_dirty.set(true);
            }
            Mode::Attribute(_) => self.set_attribute(input, "value", value),
            Mode::File if value.is_empty() => {}
            Mode::File => {
                return Err(Failure::throw(
                    "InvalidStateError",
                    "a file input's value can only be cleared",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn follow_value_attribute(&mut self, input: NodeId) {
        if !self.control(input).value_is_dirty.get() {
            self.store_sanitized(input, self.attribute(input, "value").unwrap_or_default());
        }
    }

    /// Chromium cuts a range's value to its new bounds at once, and does not bring it back when they widen.
    pub(super) fn follow_bounds(&mut self, input: NodeId) {
        if self.input_type(input) == "range" {
            self.store_sanitized(input, self.input_value(input));
        }
    }

    pub(super) fn change_input_type(&mut self, input: NodeId, old_attribute: Option<&str>) {
        let (old, new) = (known_type(old_attribute), self.input_type(input));
        if old == new {
            return;
        }
        let state = self.control(input);
        match (mode(old), mode(new)) {
            (Mode::Live, Mode::Attribute(_)) if !state.value.get().is_empty() => {
                self.set_attribute(input, "value", state.value.get());
            }
            (Mode::Attribute(_) | Mode::File, Mode::Live) => {
                state.value.set(self.attribute(input, "value").unwrap_or_default());
                state.value_is_dirty.set(false);
            }
            (_, Mode::File) => state.value.set(""),
            _ => {}
        }
        self.store_sanitized(input, state.value.get());
    }

    fn store_sanitized(&mut self, input: NodeId, value: &'a str) {
        let value = match self.sanitize(input, value) {
            Cow::Borrowed(value) => value,
            Cow::Owned(value) => self.arena.alloc_str(&value),
        };
        self.control(input).value.set(value);
    }

    fn sanitize(&self, input: NodeId, value: &'a str) -> Cow<'a, str> {
        let one_line = |text: &'a str| match text.contains(['\n', '\r']) {
            true => Cow::Owned(text.replace(['\n', '\r'], "")),
            false => Cow::Borrowed(text),
        };
        let keep_if = |is_valid: bool| Cow::Borrowed(if is_valid { value } else { "" });
        match self.input_type(input) {
            "text" | "search" | "tel" | "password" => one_line(value),
            "email" if self.has_attribute(input, "multiple") => {
                Vec::from_iter(value.split(',').map(str::trim_ascii)).join(",").into()
            }
            "email" | "url" => one_line(value.trim_ascii()),
            "color" => match value.as_bytes() {
                [b'#', digits @ ..]
                    if digits.len() == 6 && digits.iter().all(u8::is_ascii_hexdigit) =>
                {
                    value.to_ascii_lowercase().into()
                }
                _ => "#000000".into(),
            },
            "number" => keep_if(float(value).is_some()),
            "range" => self.clamp_to_range(input, value),
            "month" => keep_if(month(value).is_some()),
            "date" => keep_if(is_date(value)),
            "week" => keep_if(week(value).is_some()),
            "time" => keep_if(shortest_time(value).is_some()),
            "datetime-local" => {
                let (date, time) = value
                    .split_once(['T', ' '])
                    .filter(|(date, _)| is_date(date))
                    .unwrap_or_default();
                shortest_time(time).map_or("".into(), |time| format!("{date}T{time}").into())
            }
            _ => value.into(),
        }
    }

    fn clamp_to_range(&self, input: NodeId, value: &'a str) -> Cow<'a, str> {
        let bound = |name, default| self.attribute(input, name).and_then(float).unwrap_or(default);
        let (min, max) = (bound("min", 0.0), bound("max", 100.0));
        let number = match float(value) {
            None => min.max((min + max) / 2.0),
            Some(number) if number < min => min,
            Some(number) if number > max => max,
            Some(_) => return value.into(),
        };
        ryu_js::Buffer::new().format(number).to_owned().into()
    }
}

/// HTML's numbers are stricter than Rust's: no plus sign, no word, and a digit after each point.
fn float(text: &str) -> Option<f64> {
    let ends_in_point = text.split(['e', 'E']).next()?.ends_with('.');
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && !text.starts_with('+') && !ends_in_point)
}

fn digits(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn two_digits(text: &str, range: std::ops::RangeInclusive<u64>) -> Option<u64> {
    digits(text).filter(|number| text.len() == 2 && range.contains(number))
}

/// The year's place in the calendar's cycle of 400 years, from 400.
fn year(text: &str) -> Option<u64> {
    digits(text).filter(|&year| text.len() >= 4 && year > 0).map(|year| year % 400 + 400)
}

fn is_leap(year: u64) -> bool {
    year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400))
}

/// The number of days in a valid `YYYY-MM`.
fn month(text: &str) -> Option<u64> {
    let (year_text, month) = text.split_once('-')?;
    Some(match (year(year_text)?, two_digits(month, 1..=12)?) {
        (year, 2) => 28 + u64::from(is_leap(year)),
        (_, 4 | 6 | 9 | 11) => 30,
        _ => 31,
    })
}

fn is_date(text: &str) -> bool {
    text.rsplit_once('-').and_then(|(start, day)| two_digits(day, 1..=month(start)?)).is_some()
}

/// The number of a valid `YYYY-Www`.
fn week(text: &str) -> Option<u64> {
    let (year_text, week) = text.split_once("-W")?;
    let year = year(year_text)?;
    let last_weekday = |year: u64| (year + year / 4 - year / 100 + year / 400) % 7;
    let has_extra_week = last_weekday(year) == 4 || last_weekday(year - 1) == 3;
    two_digits(week, 1..=52 + u64::from(has_extra_week))
}

/// A valid time, without the zeros that it need not end in.
fn shortest_time(text: &str) -> Option<&str> {
    let (whole, fraction) =
        text.split_once('.').map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    let mut parts = whole.splitn(3, ':');
    two_digits(parts.next()?, 0..=23)?;
    two_digits(parts.next()?, 0..=59)?;
    let seconds = match parts.next() {
        Some(seconds) => two_digits(seconds, 0..=59)?,
        None => return fraction.is_none().then_some(text),
    };
    Some(match fraction {
        Some(fraction) if digits(fraction).filter(|_| fraction.len() <= 3)? > 0 => {
            text.trim_end_matches('0')
        }
        _ if seconds > 0 => whole,
        _ => &whole[.."00:00".len()],
    })
}
