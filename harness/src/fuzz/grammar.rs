//! Reads `grammar.txt`.
//!
//! `[name]` starts a symbol, and each line under it is a rule: a weight, what it needs, and its text. A rule needs
//! features, which are switched on at random for each case, and [`Condition`]s, written with a `?`. `-` is neither.
//! A symbol whose name starts with `$` gives the values of that key of the state. In a rule's text:
//!
//! | Notation | Gives |
//! |---|---|
//! | `~symbol` | one of that symbol's rules |
//! | `~symbol:other` | the same, in which `~directives` stands for `~other` |
//! | `~*symbol` | the symbol for each of some distinct numbers, with commas between; `~id` is the number |
//! | `~tag`, `~callee`, `~end` | an element's name, a component's name, and the end tag of the last of these |
//! | `~component_name` | a component's name, with no end tag to come |
//! | `~+item`, `~^item`, `~item` | a new variable, the newest one, and any one in scope; likewise for other [`Kind`]s |
//! | `~keyless` | nothing, but the nodes that follow may have no key |
//! | `\` at the start | nothing, but the space after it counts |

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A set of features, each by its position in [`Grammar::features`].
pub type Features = u128;

/// The one grammar.
pub static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::read(include_str!("grammar.txt")));

#[derive(Default)]
pub struct Grammar {
    pub features: Vec<&'static str>,
    /// The rules of each symbol.
    pub symbols: Vec<Vec<Rule>>,
    names: FxHashMap<&'static str, Symbol>,
    state_keys: FxHashMap<&'static str, Symbol>,
}

/// A position in [`Grammar::symbols`].
pub type Symbol = usize;

pub struct Rule {
    pub weight: u32,
    pub features: Features,
    pub conditions: Vec<Condition>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
pub enum Condition {
    /// The case may still grow.
    Room,
    /// The case has few loops. Each more can make its page four times as large.
    FewLoops,
    /// The template is a component's.
    Component,
    Root,
    /// There is a component that this template may use.
    Callee,
    /// A key is allowed here.
    Keyable,
    /// This is not the first child of a `<template>`. Vue's compiler throws if an only child has `v-once`.
    Later,
    InScope(Kind),
}

/// What a variable holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A primitive from a list.
    Item,
    Index,
    /// One of `rows`.
    Row,
    /// A slot's props.
    Scope,
}

impl Kind {
    /// The name of the outermost such variable. The others have a number after it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Item => "x",
            Self::Index => "index",
            Self::Row => "row",
            Self::Scope => "scope",
        }
    }
}

#[derive(Clone, Copy)]
pub enum Piece {
    Text(&'static str),
    Symbol(Symbol),
    Host { symbol: Symbol, directives: Symbol },
    Directives,
    List(Symbol),
    Id,
    Tag,
    Callee,
    ComponentName,
    End,
    Keyless,
    Declare(Kind),
    Newest(Kind),
    Variable(Kind),
}

impl Grammar {
    /// # Panics
    ///
    /// If the grammar has no such symbol.
    pub fn symbol(&self, name: &str) -> Symbol {
        *self.names.get(name).unwrap_or_else(|| panic!("the grammar has no symbol `{name}`"))
    }

    /// The symbol for the values of a key of the state, if `name` is one.
    pub fn state_key(&self, name: &str) -> Option<(&'static str, Symbol)> {
        self.state_keys.get_key_value(name).map(|(&key, &symbol)| (key, symbol))
    }

    fn read(text: &'static str) -> Self {
        let mut grammar = Self::default();
        let mut sections: Vec<Vec<&str>> = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with("//")) {
            let Some(names) = line.strip_prefix('[') else {
                sections.last_mut().expect("the grammar starts with a symbol").push(line);
                continue;
            };
            for name in names.trim_end_matches(']').split(' ') {
                match name.strip_prefix('$') {
                    Some(key) => grammar.state_keys.insert(key, sections.len()),
                    None => grammar.names.insert(name, sections.len()),
                };
            }
            sections.push(Vec::new());
        }
        for lines in sections {
            let rules = lines.into_iter().map(|line| grammar.read_rule(line)).collect();
            grammar.symbols.push(rules);
        }
        grammar
    }

    fn read_rule(&mut self, line: &'static str) -> Rule {
        let (weight, rest) = line.split_once(' ').expect("a rule has a weight");
        let (needs, text) = rest.split_once(' ').unwrap_or((rest, ""));
        let mut rule = Rule {
            weight: weight.parse().expect("a weight is a number"),
            features: 0,
            conditions: Vec::new(),
            pieces: self.read_pieces(text.trim_start().trim_start_matches('\\')),
        };
        for need in needs.split(',').filter(|&need| need != "-") {
            match need.strip_prefix('?') {
                Some(condition) => rule.conditions.push(read_condition(condition)),
                None => rule.features |= self.feature(need),
            }
        }
        rule
    }

    fn feature(&mut self, name: &'static str) -> Features {
        let position = self.features.iter().position(|&known| known == name).unwrap_or_else(|| {
            self.features.push(name);
            self.features.len() - 1
        });
        Features::checked_shl(1, position as u32).expect("each feature has a bit")
    }

    fn read_pieces(&self, text: &'static str) -> Vec<Piece> {
        let word = |text: &'static str| {
            text.split_at(
                text.find(|c: char| !c.is_ascii_lowercase() && c != '_').unwrap_or(text.len()),
            )
        };
        let mut parts = text.split('~');
        let mut pieces = Vec::from_iter(parts.next().map(Piece::Text));
        for part in parts {
            let (prefix, part) = part.split_at(usize::from(part.starts_with(['+', '^', '*'])));
            let (name, mut rest) = word(part);
            pieces.push(match (prefix, name) {
                ("+", _) => Piece::Declare(read_kind(name)),
                ("^", _) => Piece::Newest(read_kind(name)),
                ("*", _) => Piece::List(self.symbol(name)),
                (_, "item" | "index" | "row" | "scope") => Piece::Variable(read_kind(name)),
                (_, "directives") => Piece::Directives,
                (_, "id") => Piece::Id,
                (_, "tag") => Piece::Tag,
                (_, "callee") => Piece::Callee,
                (_, "component_name") => Piece::ComponentName,
                (_, "end") => Piece::End,
                (_, "keyless") => Piece::Keyless,
                _ => match rest.strip_prefix(':').map(word) {
                    Some((directives, after)) => {
                        rest = after;
                        Piece::Host {
                            symbol: self.symbol(name),
                            directives: self.symbol(directives),
                        }
                    }
                    None => Piece::Symbol(self.symbol(name)),
                },
            });
            pieces.push(Piece::Text(rest));
        }
        pieces.retain(|piece| !matches!(piece, Piece::Text("")));
        pieces
    }
}

fn read_condition(name: &str) -> Condition {
    match name {
        "few-loops" => Condition::FewLoops,
        "room" => Condition::Room,
        "component" => Condition::Component,
        "root" => Condition::Root,
        "callee" => Condition::Callee,
        "later" => Condition::Later,
        "keyable" => Condition::Keyable,
        _ => Condition::InScope(read_kind(name)),
    }
}

fn read_kind(name: &str) -> Kind {
    match name {
        "item" => Kind::Item,
        "index" => Kind::Index,
        "row" => Kind::Row,
        "scope" => Kind::Scope,
        _ => panic!("the grammar has no condition or variable `{name}`"),
    }
}
