//! What the manual and `blocktree explain` say of a cause.

use blocktree_compiler::ir::Repair;
use serde_json::Value as Json;

use super::Cause;

/// A fault's entry in the manual.
#[derive(Clone, Copy, Debug)]
pub struct Manual {
    /// The section that it stands in.
    pub topic: Topic,
    /// Why it happens, in Markdown.
    pub explanation: &'static str,
    /// The JSON of a scenario that shows it.
    pub wrong: &'static str,
    /// The same scenario after the rewrite.
    pub safe: &'static str,
}

/// The sections of the manual, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "see their titles")]
pub enum Topic {
    Scripts,
    Keys,
    Static,
    Caches,
    Components,
    BuiltIns,
    Dom,
}

impl Topic {
    /// Its heading.
    pub fn title(self) -> &'static str {
        match self {
            Self::Scripts => "Scripts",
            Self::Keys => "Keys and blocks",
            Self::Static => "Constant loops and static content",
            Self::Caches => "`v-once` and `v-memo`",
            Self::Components => "Components and slots",
            Self::BuiltIns => "Built-in components",
            Self::Dom => "The DOM",
        }
    }
}

impl Cause {
    /// What the sound compiler does about it.
    pub fn repair(self) -> Option<Repair> {
        Repair::ALL.iter().copied().find(|repair| repair.name() == self.name())
    }
    /// Its name, its explanation, its rewrite and an example of both, in Markdown.
    pub fn explain(self) -> String {
        let manual = self.manual();
        let mut text = format!("`{}`\n\n", self.name());
        text += &manual
            .map_or_else(|| format!("What happens: {}.", self.title()), |it| it.explanation.into());
        text += &format!("\n\nRewrite: {}.\n", self.help());
        text += &match self.repair() {
            Some(repair) => match repair.limit() {
                None => {
                    format!("The sound compiler removes it: its code {}.\n", repair.description())
                }
                Some(limit) => format!(
                    "The sound compiler removes it in part: its code {}. {limit}\n",
                    repair.description()
                ),
            },
            None if self.is_known() => "The sound compiler does not remove it.\n".into(),
            None => String::new(),
        };
        text.extend(self.upstream().map(|number| {
            format!("Reported in <https://github.com/vuejs/core/issues/{number}>.\n")
        }));
        text.extend(manual.map(|manual| format!("\n```html\n{}\n```\n", manual.example())));
        text
    }
}

impl Manual {
    /// The scenario that goes wrong, and then what the rewrite changes in it.
    fn example(self) -> String {
        let [wrong, mut safe] = [self.wrong, self.safe].map(|json| {
            let scenario: Json = serde_json::from_str(json).expect("the tests read it too");
            let mut all = lines("", &scenario);
            for (name, component) in scenario["components"].as_object().into_iter().flatten() {
                all.extend(lines(name, component));
            }
            let states = scenario["states"].as_array().into_iter().flatten().map(Json::to_string);
            all.push(format!("<!-- states: {} -->", Vec::from_iter(states).join(" then ")));
            all
        });
        safe.retain(|line| !wrong.contains(line));
        format!("{}\n\n<!-- safe: -->\n{}", wrong.join("\n"), safe.join("\n"))
    }
}

/// A component's template, and its other fields as comments. The root has no name.
fn lines(name: &str, component: &Json) -> Vec<String> {
    let fields = component.as_object().into_iter().flatten();
    let lines = fields.filter_map(|(key, value)| match (&**key, value.as_str()) {
        ("version" | "note" | "components" | "states", _) => None,
        ("template", Some(template)) if name.is_empty() => Some(template.into()),
        ("template", Some(template)) => Some(format!("<!-- {name} --> {template}")),
        _ => Some(format!("<!-- {} {value} -->", format!("{name} {key}:").trim_start())),
    });
    lines.collect()
}
