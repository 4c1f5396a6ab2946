//! Turns the pattern that oxc has parsed into instructions. A count is a counter, so they are as many as its terms.

use std::ops::Range;

use oxc_regular_expression::ast::{
    self, BoundaryAssertionKind, CharacterClassContents as Member, CharacterClassContentsKind,
    CharacterClassEscapeKind as Escape, LookAroundAssertionKind as Look, Modifier, Term,
};
use oxc_regular_expression::visit::{Visit, walk};
use oxc_regular_expression::{LiteralParser, Options};
use oxc_span::Span;
use regex_syntax::hir::{Class, HirKind};

use super::characters::{Case, Set};
use crate::{Eval, Failure};

/// A compiled pattern. Its registers are the two ends of each group, and then two for each loop.
#[derive(Default)]
pub(crate) struct Pattern {
    pub(super) instructions: Vec<Instruction>,
    /// The name of each capturing group. The first is the whole match.
    pub(super) groups: Vec<Option<String>>,
    pub(super) registers: usize,
    pub(super) is_unicode: bool,
}

pub(super) enum Instruction {
    /// Takes one character. In a lookbehind, matching goes backwards.
    Take {
        set: Set,
        is_negated: bool,
        case: Case,
        is_backwards: bool,
    },
    /// Takes the text of a group.
    Repeat {
        group: usize,
        case: Case,
        is_backwards: bool,
    },
    Assert {
        kind: BoundaryAssertionKind,
        is_multiline: bool,
        case: Case,
    },
    /// The body follows, up to `end`.
    Look {
        is_negated: bool,
        end: usize,
    },
    /// Goes on, and if that fails, to this instruction.
    Fork(usize),
    Jump(usize),
    /// Puts the position in a register.
    Save(usize),
    Clear(Range<usize>),
    /// Goes into the body that follows, or to `end`. The register counts the rounds.
    Loop {
        register: usize,
        min: u64,
        max: u64,
        is_greedy: bool,
        end: usize,
    },
    /// Ends a round, which started at the position in the register after the counter.
    Again {
        register: usize,
        min: u64,
        start: usize,
    },
    Accept,
}

pub(super) fn compile(source: &str, flags: &str) -> Eval<Pattern> {
    let allocator = oxc_allocator::Allocator::default();
    let parsed = LiteralParser::new(&allocator, source, Some(flags), Options::default()).parse();
    let parsed = parsed.map_err(|error| Failure::throw("SyntaxError", &error.message))?;
    let pattern = Pattern {
        groups: vec![None],
        is_unicode: flags.contains(['u', 'v']),
        ..Pattern::default()
    };
    let mut compiler = Compiler { pattern, starts: vec![0], has_sets: flags.contains('v') };
    compiler.visit_pattern(&parsed);
    compiler.pattern.registers = 2 * compiler.starts.len();
    let given = [('i', Modifier::I), ('m', Modifier::M), ('s', Modifier::S)];
    let modifiers = given.into_iter().filter(|it| flags.contains(it.0)).map(|it| it.1).collect();
    compiler.group(0, &parsed.body, Mode { modifiers, is_backwards: false })?;
    compiler.emit(Instruction::Accept);
    Ok(compiler.pattern)
}

struct Compiler {
    pattern: Pattern,
    /// Where each group starts in the source.
    starts: Vec<u32>,
    /// The flag `v`.
    has_sets: bool,
}

#[derive(Clone, Copy)]
struct Mode {
    modifiers: Modifier,
    is_backwards: bool,
}

impl<'p> Visit<'p> for Compiler {
    fn visit_capturing_group(&mut self, group: &ast::CapturingGroup<'p>) {
        self.pattern.groups.push(group.name.map(|name| name.to_string()));
        self.starts.push(group.span.start + 1);
        walk::walk_capturing_group(self, group);
    }
}

impl Compiler {
    /// Returns the instruction's index.
    fn emit(&mut self, instruction: Instruction) -> usize {
        self.pattern.instructions.push(instruction);
        self.pattern.instructions.len() - 1
    }

    /// Points an earlier instruction at the next one.
    fn land(&mut self, from: usize) {
        let next = self.pattern.instructions.len();
        if let Instruction::Fork(end)
        | Instruction::Jump(end)
        | Instruction::Look { end, .. }
        | Instruction::Loop { end, .. } = &mut self.pattern.instructions[from]
        {
            *end = next;
        }
    }

    fn groups_in(&self, span: Span) -> Range<usize> {
        let after = |offset| self.starts.partition_point(|&start| start <= offset);
        after(span.start)..after(span.end)
    }

    fn group(&mut self, number: usize, body: &ast::Disjunction<'_>, mode: Mode) -> Eval<()> {
        self.emit(Instruction::Save(2 * number + usize::from(mode.is_backwards)));
        self.disjunction(body, mode)?;
        self.emit(Instruction::Save(2 * number + usize::from(!mode.is_backwards)));
        Ok(())
    }

    fn disjunction(&mut self, choices: &ast::Disjunction<'_>, mode: Mode) -> Eval<()> {
        let mut jumps = Vec::new();
        for (index, choice) in choices.body.iter().enumerate() {
            let fork = (index + 1 < choices.body.len()).then(|| self.emit(Instruction::Fork(0)));
            match mode.is_backwards {
                true => choice.body.iter().rev().try_for_each(|term| self.term(term, mode))?,
                false => choice.body.iter().try_for_each(|term| self.term(term, mode))?,
            }
            if let Some(fork) = fork {
                jumps.push(self.emit(Instruction::Jump(0)));
                self.land(fork);
            }
        }
        jumps.into_iter().for_each(|jump| self.land(jump));
        Ok(())
    }

    fn term(&mut self, term: &Term<'_>, mode: Mode) -> Eval<()> {
        let Mode { modifiers, is_backwards } = mode;
        let case = match (modifiers.contains(Modifier::I), self.pattern.is_unicode) {
            (false, _) => Case::Exact,
            (true, false) => Case::Upper,
            (true, true) => Case::Folded,
        };
        let take = |set, is_negated| Instruction::Take { set, is_negated, case, is_backwards };
        let repeat = |group| Instruction::Repeat { group, case, is_backwards };
        let instruction = match term {
            Term::Character(it) => take(Set::Range(it.value, it.value), false),
            Term::Dot(_) if modifiers.contains(Modifier::S) => take(Set::Any(Vec::new()), true),
            Term::Dot(_) => take(Set::LineEnd, true),
            Term::CharacterClassEscape(it) => take(escape(it.kind, case), false),
            Term::UnicodePropertyEscape(it) => take(self.property(it, case)?, false),
            Term::CharacterClass(it) => take(self.class(it, case)?, it.negative),
            Term::BoundaryAssertion(it) => Instruction::Assert {
                kind: it.kind,
                is_multiline: modifiers.contains(Modifier::M),
                case,
            },
            Term::IndexedReference(it) => repeat(it.index as usize),
            // Of several groups with one name, at most one has matched.
            Term::NamedReference(it) => {
                let names = self.pattern.groups.iter().enumerate();
                let named = names.filter(|(_, name)| name.as_deref() == Some(&it.name));
                self.pattern.instructions.extend(named.map(|(group, _)| repeat(group)));
                return Ok(());
            }
            Term::CapturingGroup(it) => {
                return self.group(self.groups_in(it.span).start, &it.body, mode);
            }
            Term::IgnoreGroup(it) => {
                let changed =
                    it.modifiers.as_ref().map(|it| (modifiers | it.enabling) - it.disabling);
                let modifiers = changed.unwrap_or(modifiers);
                return self.disjunction(&it.body, Mode { modifiers, ..mode });
            }
            Term::LookAroundAssertion(it) => {
                let is_negated =
                    matches!(it.kind, Look::NegativeLookahead | Look::NegativeLookbehind);
                let is_backwards = matches!(it.kind, Look::Lookbehind | Look::NegativeLookbehind);
                let look = self.emit(Instruction::Look { is_negated, end: 0 });
                self.disjunction(&it.body, Mode { is_backwards, ..mode })?;
                self.emit(Instruction::Accept);
                self.land(look);
                return Ok(());
            }
            Term::Quantifier(it) => {
                let (register, groups) = (self.pattern.registers, self.groups_in(it.span));
                let (min, max, is_greedy) = (it.min, it.max.unwrap_or(u64::MAX), it.greedy);
                self.pattern.registers += 2;
                self.emit(Instruction::Clear(register..register + 1));
                let start = self.emit(Instruction::Loop { register, min, max, is_greedy, end: 0 });
                self.emit(Instruction::Save(register + 1));
                if !groups.is_empty() {
                    self.emit(Instruction::Clear(2 * groups.start..2 * groups.end));
                }
                self.term(&it.body, mode)?;
                self.emit(Instruction::Again { register, min, start });
                self.land(start);
                return Ok(());
            }
        };
        self.emit(instruction);
        Ok(())
    }

    /// The members of a class, whether or not it is negated.
    fn class(&self, class: &ast::CharacterClass<'_>, case: Case) -> Eval<Set> {
        let member = |member: &Member<'_>| match member {
            Member::Character(it) => Ok(Set::Range(it.value, it.value)),
            Member::CharacterClassRange(it) => Ok(Set::Range(it.min.value, it.max.value)),
            Member::CharacterClassEscape(it) => Ok(escape(it.kind, case)),
            Member::UnicodePropertyEscape(it) => self.property(it, case),
            Member::NestedCharacterClass(it) if case == Case::Exact => {
                Ok(self.class(it, case)?.negated_if(it.negative))
            }
            _ => Err(unsupported_class()),
        };
        let members = class.body.iter().map(member).collect::<Eval<Vec<_>>>()?;
        // A set operation is what is left when each operand has ruled some characters out.
        let ruled_out = |(index, set): (usize, Set)| {
            set.negated_if(index == 0 || class.kind == CharacterClassContentsKind::Intersection)
        };
        match class.kind {
            CharacterClassContentsKind::Union => Ok(Set::Any(members)),
            _ if case != Case::Exact => Err(unsupported_class()),
            _ => {
                Ok(Set::Any(members.into_iter().enumerate().map(ruled_out).collect())
                    .negated_if(true))
            }
        }
    }

    fn property(&self, escape: &ast::UnicodePropertyEscape<'_>, case: Case) -> Eval<Set> {
        let name =
            escape.value.map_or(escape.name.to_string(), |it| format!("{}={it}", escape.name));
        match regex_syntax::parse(&format!("\\p{{{name}}}")).map(|it| it.into_kind()) {
            _ if self.has_sets && escape.negative && case != Case::Exact => {
                Err(unsupported_class())
            }
            Ok(HirKind::Class(Class::Unicode(table))) => {
                Ok(Set::Table(table).negated_if(escape.negative))
            }
            _ => Err(unsupported_class()),
        }
    }
}

fn escape(kind: Escape, case: Case) -> Set {
    let set = match kind {
        Escape::D | Escape::NegativeD => Set::Range('0'.into(), '9'.into()),
        Escape::S | Escape::NegativeS => Set::Space,
        Escape::W | Escape::NegativeW => Set::Word(case),
    };
    set.negated_if(matches!(kind, Escape::NegativeD | Escape::NegativeS | Escape::NegativeW))
}

fn unsupported_class() -> Box<Failure> {
    Failure::unsupported("this character class of a regular expression")
}
