//! Runs a pattern by backtracking, as the specification does, and pays for each step.
//!
//! The libraries that follow JavaScript's rules cannot be stopped in the middle of a match.

use std::ops::Range;

use oxc_regular_expression::ast::BoundaryAssertionKind;

use super::characters::Set;
use super::compile::{Instruction, Pattern};
use crate::Eval;
use crate::js::Vm;

/// A position is a byte offset. Between the halves of a surrogate pair, it is the middle of the four bytes.
pub(super) struct Matcher<'m, 'a> {
    vm: &'m Vm<'a>,
    pattern: &'m Pattern,
    text: &'m str,
    registers: Vec<Option<u32>>,
    trail: Vec<Undo>,
}

enum Undo {
    Resume { instruction: u32, position: u32 },
    Restore { register: u32, value: Option<u32> },
}

impl<'m, 'a> Matcher<'m, 'a> {
    pub fn new(vm: &'m Vm<'a>, pattern: &'m Pattern, text: &'m str) -> Self {
        Self { vm, pattern, text, registers: vec![None; pattern.registers], trail: Vec::new() }
    }

    /// The first match from `start` on.
    pub fn find(&mut self, start: usize) -> Eval<Option<Range<usize>>> {
        self.vm.spend(self.registers.len() / 16)?;
        self.registers.fill(None);
        self.trail.clear();
        let mut next = Some(start);
        while let Some(position) = next {
            if self.run(0, position)? {
                return Ok(self.group(0));
            }
            next = self.after(position);
        }
        Ok(None)
    }

    /// What a group has matched.
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        Some(self.registers[2 * number]? as usize..self.registers[2 * number + 1]? as usize)
    }

    /// The position one character further on.
    pub fn after(&self, position: usize) -> Option<usize> {
        self.character(position, false).map(|(_, after)| after)
    }

    /// The character beside `position`, and the position on its other side.
    fn character(&self, position: usize, is_backwards: bool) -> Option<(u32, usize)> {
        let byte = position.checked_sub(is_backwards.into())?;
        let start = self.text.floor_char_boundary(byte);
        let c = self.text[start..].chars().next()?;
        let (code, start, length) = if c.len_utf16() == 1 || self.pattern.is_unicode {
            (c.into(), start, c.len_utf8())
        } else {
            let half = (byte - start) / 2;
            (c.encode_utf16(&mut [0; 2])[half].into(), start + 2 * half, 2)
        };
        Some((code, if is_backwards { start } else { start + length }))
    }

    fn set(&mut self, register: usize, value: Option<u32>) {
        let old = std::mem::replace(&mut self.registers[register], value);
        if old != value {
            self.trail.push(Undo::Restore { register: register as u32, value: old });
        }
    }

    /// Whether the instructions from `next` on reach an `Accept`. If not, the registers are as they were.
    fn run(&mut self, mut next: usize, mut position: usize) -> Eval<bool> {
        let base = self.trail.len();
        while !matches!(self.pattern.instructions[next], Instruction::Accept) {
            self.vm.spend(1)?;
            (next, position) = match self.step(next, position)? {
                Some(step) => step,
                None if let Some(choice) = self.backtrack(base) => choice,
                None => return Ok(false),
            };
        }
        // A lookaround that has matched is not tried in another way.
        let done = self.trail.split_off(base);
        self.trail.extend(done.into_iter().filter(|undo| matches!(undo, Undo::Restore { .. })));
        Ok(true)
    }

    fn backtrack(&mut self, base: usize) -> Option<(usize, usize)> {
        while self.trail.len() > base {
            match self.trail.pop()? {
                Undo::Resume { instruction, position } => {
                    return Some((instruction as usize, position as usize));
                }
                Undo::Restore { register, value } => self.registers[register as usize] = value,
            }
        }
        None
    }

    /// The next instruction and position, unless this one fails.
    fn step(&mut self, index: usize, position: usize) -> Eval<Option<(usize, usize)>> {
        let resume = |at: usize| Undo::Resume { instruction: at as u32, position: position as u32 };
        let mut next = index + 1;
        match self.pattern.instructions[index] {
            Instruction::Take { ref set, is_negated, case, is_backwards } => {
                let is_taken =
                    |code| case.equals(code).iter().any(|&it| set.contains(it)) != is_negated;
                let taken = self.character(position, is_backwards).filter(|it| is_taken(it.0));
                return Ok(taken.map(|(_, position)| (next, position)));
            }
            Instruction::Repeat { group, case, is_backwards } => {
                let Range { start, end } = self.group(group).unwrap_or_default();
                let (mut from, to) = if is_backwards { (end, start) } else { (start, end) };
                let mut position = position;
                self.vm.spend(end - start)?;
                while from != to {
                    match [from, position].map(|at| self.character(at, is_backwards)) {
                        [Some(old), Some(new)] if case.equals(old.0).contains(&new.0) => {
                            (from, position) = (old.1, new.1);
                        }
                        _ => return Ok(None),
                    }
                }
                return Ok(Some((next, position)));
            }
            Instruction::Assert { ref kind, is_multiline, case } => {
                let [before, after] =
                    [true, false].map(|side| Some(self.character(position, side)?.0));
                let is_edge = |side: Option<u32>| {
                    side.is_none_or(|it| is_multiline && Set::LineEnd.contains(it))
                };
                let is_word =
                    |side: Option<u32>| side.is_some_and(|it| Set::Word(case).contains(it));
                let holds = match kind {
                    BoundaryAssertionKind::Start => is_edge(before),
                    BoundaryAssertionKind::End => is_edge(after),
                    BoundaryAssertionKind::Boundary => is_word(before) != is_word(after),
                    BoundaryAssertionKind::NegativeBoundary => is_word(before) == is_word(after),
                };
                return Ok(holds.then_some((next, position)));
            }
            Instruction::Look { is_negated, end } => {
                return Ok((self.run(next, position)? != is_negated).then_some((end, position)));
            }
            Instruction::Fork(other) => self.trail.push(resume(other)),
            Instruction::Jump(target) => next = target,
            Instruction::Save(register) => self.set(register, Some(position as u32)),
            Instruction::Clear(ref registers) => {
                self.vm.spend(registers.len())?;
                registers.clone().for_each(|register| self.set(register, None));
            }
            Instruction::Loop { register, min, max, is_greedy, end } => {
                match u64::from(self.registers[register].unwrap_or(0)) {
                    rounds if rounds < min => {}
                    rounds if rounds >= max => next = end,
                    _ if is_greedy => self.trail.push(resume(end)),
                    _ => self.trail.push(resume(std::mem::replace(&mut next, end))),
                }
            }
            Instruction::Again { register, min, start } => {
                let rounds = self.registers[register].unwrap_or(0);
                // A round that is not needed has to take something.
                if u64::from(rounds) >= min && self.registers[register + 1] == Some(position as u32)
                {
                    return Ok(None);
                }
                self.set(register, Some(rounds + 1));
                next = start;
            }
            Instruction::Accept => unreachable!("`run` stops there"),
        }
        Ok(Some((next, position)))
    }
}
