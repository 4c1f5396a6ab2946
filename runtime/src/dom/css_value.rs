//! The CSS values that a browser refuses, among those that JavaScript makes by accident.
//!
//! Any other value is taken as valid. `css_properties.txt` is what Chromium says of each property.

const PROPERTIES: &str = include_str!("css_properties.txt");
const ACCIDENTS: [&str; 7] = ["undefined", "null", "NaN", "Infinity", "false", "true", "[object"];

/// Whether a property takes any `name`, or any `number` without a unit.
fn takes(property: &str, kind: &str) -> bool {
    let line = PROPERTIES.lines().find_map(|line| line.strip_prefix(kind));
    line.is_some_and(|line| line.split(' ').any(|name| name == property))
}

/// Whether a browser ignores this declaration.
pub(super) fn is_refused(property: &str, value: &str) -> bool {
    if property.starts_with("--") {
        return false;
    }
    if value.ends_with(|c: char| c.is_ascii_digit())
        && let Ok(number) = value.parse::<f64>()
    {
        return number != 0.0 && !takes(property, "number:");
    }
    // A value with a variable is not parsed until it is used, and a string or a URL may hold anything.
    if !ACCIDENTS.iter().any(|accident| value.contains(accident))
        || ["var(", "env(", "url(", "'", "\""].iter().any(|part| value.contains(part))
    {
        return false;
    }
    let is_math = ["calc(", "min(", "max(", "clamp("].iter().any(|part| value.contains(part));
    let words = value.split([' ', '\n', '\t', ',', '/', '(', ')', '*']);
    words.map(|word| word.trim_start_matches('-')).any(|word| {
        let is_name =
            word.starts_with(char::is_alphabetic) && word.chars().all(char::is_alphanumeric);
        let is_meant = word.contains('-') || (is_math && matches!(word, "NaN" | "Infinity"));
        ACCIDENTS.iter().any(|accident| word.contains(accident))
            && !(is_meant || (is_name && takes(property, "name:")))
    })
}
