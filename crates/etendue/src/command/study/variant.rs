//! One way to render the scene, as the user spells it.

use std::str::FromStr;

use crate::scene::Method;

use crate::command::settings::{self, INTEGRATOR, Override};

/// Words such as `path integrator.max_bounces=2 label="Two bounces"`.
#[derive(Clone, Debug)]
pub struct Variant {
    pub label: String,
    /// The words without the label.
    pub settings: String,
    pub overrides: Vec<Override>,
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut label, mut words, mut overrides) = (None, Vec::new(), Vec::new());
        for word in split(text)?.into_iter().filter(|word| word != "--set") {
            let (key, value) = if word.contains('=') {
                settings::key_and_value(&word)?
            } else {
                let hint = |error| format!("expected an integrator or KEY=VALUE: {error}");
                (INTEGRATOR.to_owned(), settings::name_of::<Method>(&word).map_err(hint)?)
            };
            match key.as_str() {
                "label" => label = Some(unquote(&value).to_owned()),
                "sampler.spp" => return Err("all variants get the same --spp or --time".into()),
                _ => {
                    overrides.push((key, value));
                    words.push(word);
                }
            }
        }
        let settings = if words.is_empty() { "the scene's settings".to_owned() } else { words.join(" ") };
        Ok(Self { label: label.unwrap_or_else(|| settings.clone()), settings, overrides })
    }
}

/// Splits at white space outside quotes and brackets, so that values are written just as for `--set`.
fn split(text: &str) -> Result<Vec<String>, &'static str> {
    let (mut quote, mut depth) = (None, 0);
    let words = text.split(|letter: char| {
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            _ => {}
        }
        letter.is_whitespace() && quote.is_none() && depth == 0
    });
    let words = words.filter(|word| !word.is_empty()).map(str::to_owned).collect();
    if quote.is_none() && depth == 0 { Ok(words) } else { Err("a quote or a bracket has no partner") }
}

fn unquote(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_keep_their_spaces_quotes_and_backslashes() {
        let variant: Variant = r#" path --set camera.up=[0, 1, 0] a='x\y z'  label="Ann's [1" "#.parse().unwrap();
        let expected = [(INTEGRATOR, "path"), ("camera.up", "[0, 1, 0]"), ("a", r"'x\y z'")];
        assert_eq!(variant.overrides, expected.map(|(key, value)| (key.to_owned(), value.to_owned())));
        assert_eq!(variant.label, "Ann's [1");
    }
}
