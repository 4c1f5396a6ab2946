//! Lowers the compiler's IR, or compiled JavaScript, to a [`Program`], resolving each name once.

mod compiled;
mod ir;
mod patterns;
mod script;
mod setup;
mod statements;

use blocktree_compiler::ir::CACHE;
use blocktree_compiler::shared::is_globally_allowed;
use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

pub use self::compiled::lower_compiled;
pub use self::setup::{PROPS_PREFIX, lower_setup};
use crate::js::{Key, Map, Name, SCAN_LIMIT};
use crate::program::{
    CacheEntry, Expr, ExprKind, FunctionCode, Helper, Local, Location, Pattern, Program, Record,
    Site, Statement,
};

/// The program that does what the JavaScript of `ir` does. Its locations carry the number `template`.
pub fn lower<'a>(
    arena: &'a Bump,
    ir: &blocktree_compiler::ir::Program<'_>,
    template: u32,
) -> Program<'a> {
    let mut lowerer = Lowerer::new(arena, template);
    let module = lowerer.ir_module(ir);
    lowerer.finish(module)
}

struct Lowerer<'a> {
    arena: &'a Bump,
    /// The place of what is being lowered, for the parts that have none of their own.
    location: Location,
    names: ArenaVec<'a, &'a str>,
    name_indices: Map<'a, u32>,
    /// For each enclosing function, how many slots it has so far.
    frames: SmallVec<[u32; 8]>,
    /// The variables in scope, the innermost last.
    variables: ArenaVec<'a, Variable<'a>>,
    /// The index of the innermost variable of each name.
    visible: Map<'a, usize>,
    /// The index of the first variable of the innermost scope.
    scope_start: usize,
    /// A name that one scope declares twice, which the parser lets pass.
    redeclared: Option<(&'a str, Location)>,
    /// The meaning of the name that was lowered last, with its place.
    last_meaning: Option<(Location, Meaning<'a>)>,
    /// Whether the code lies in `with (_ctx)`.
    is_in_with: bool,
    /// Whether the code lies in a `function`, where `this` is not the component.
    has_own_this: bool,
    /// Whether the code lies in a loop of its own function.
    is_in_loop: bool,
}

/// For how many names there is room at first.
const FEW: usize = 7;

struct Variable<'a> {
    name: &'a str,
    frame: usize,
    slot: u32,
    /// Whether JavaScript makes a new one for each round of a loop, where it has one slot here.
    is_per_round: bool,
    is_const: bool,
    /// Whether it is a `let` or a `const` whose declaration is still to come.
    is_pending: bool,
    meaning: Meaning<'a>,
    /// The index of the variable that it hides.
    hides: Option<usize>,
}

/// What a variable of compiled code is known to hold.
#[derive(Clone, Copy)]
enum Meaning<'a> {
    Value,
    /// The render function's `_ctx`.
    Context,
    /// The module `vue`.
    Vue,
    Export(&'a str),
    /// A constant array of strings, such as a vnode's dynamic props.
    Names(&'a [&'a str]),
}

impl<'a> Lowerer<'a> {
    fn new(arena: &'a Bump, template: u32) -> Self {
        Self {
            arena,
            location: Location { template, start: 0, end: 0 },
            names: ArenaVec::with_capacity_in(FEW, arena),
            name_indices: Map::with_capacity_and_hasher_in(FEW, FxBuildHasher, arena),
            frames: SmallVec::new(),
            variables: ArenaVec::new_in(arena),
            visible: Map::with_hasher_in(FxBuildHasher, arena),
            scope_start: 0,
            redeclared: None,
            last_meaning: None,
            is_in_with: false,
            has_own_this: false,
            is_in_loop: false,
        }
    }

    fn finish(self, module: &'a FunctionCode<'a>) -> Program<'a> {
        Program { module, names: self.names.into_bump_slice(), setup: None }
    }

    /// Lowers something that stands at `span`.
    fn at<T>(&mut self, span: blocktree_compiler::Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.location;
        self.location = Location { start: span.start, end: span.end, ..outer };
        let lowered = crate::limits::with_stack(|| lower(self));
        self.location = outer;
        lowered
    }

    fn expr(&self, kind: ExprKind<'a>) -> Expr<'a> {
        Expr { kind, location: self.location }
    }

    fn boxed<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    fn string(&self, text: &str) -> Expr<'a> {
        self.expr(ExprKind::String(self.text(text)))
    }

    fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    fn each<I, T>(&mut self, items: &[I], mut lower: impl FnMut(&mut Self, &I) -> T) -> &'a [T] {
        self.arena.alloc_slice_fill_iter(items.iter().map(|item| lower(self, item)))
    }

    fn helper(&self, helper: Helper, arguments: &[Expr<'a>]) -> Expr<'a> {
        self.expr(match (helper, self.slice(arguments)) {
            (Helper::ToDisplayString, [value]) => ExprKind::Display(value),
            (Helper::NormalizeClass, [value]) => ExprKind::Class(value),
            (_, arguments) => {
                ExprKind::Helper { helper, arguments, site: self.boxed(Site::at(self.location)) }
            }
        })
    }

    /// `object.name`.
    fn member_named(&self, object: &'a Expr<'a>, name: &'a str, optional: bool) -> ExprKind<'a> {
        let slot = match object.kind {
            ExprKind::Global("globalThis") if is_globally_allowed(name) => {
                return ExprKind::Global(name);
            }
            ExprKind::Local(Local { depth: 0, slot }) => slot,
            _ => u32::MAX,
        };
        ExprKind::Member { optional, slot, object, name: Name::new(name) }
    }

    /// An object literal whose keys are distinct and not integers.
    fn record(&self, fields: impl ExactSizeIterator<Item = (&'a str, Expr<'a>)>) -> ExprKind<'a> {
        let fields = fields.map(|(name, value)| (Key::new(name), value));
        let fields = &*self.arena.alloc_slice_fill_iter(fields);
        ExprKind::Record(Record {
            fields,
            roles: fields.iter().map(|(key, _)| key.roles).collect(),
        })
    }

    /// An object literal, in the quick form where its keys allow that.
    fn object(&self, entries: &[(Option<Expr<'a>>, Expr<'a>)]) -> Expr<'a> {
        let name = |(key, _): &(Option<Expr<'a>>, Expr<'a>)| match key.as_ref()?.kind {
            ExprKind::String(name) if !matches!(name.as_bytes(), [b'0'..=b'9', ..]) => Some(name),
            _ => None,
        };
        let names: SmallVec<[&str; 8]> = entries.iter().map_while(name).collect();
        self.expr(if entries.iter().any(|entry| name(entry) == Some("__proto__")) {
            ExprKind::Unsupported("`__proto__` in an object literal")
        } else if names.len() == entries.len() && are_distinct(&names) {
            self.record(names.iter().zip(entries).map(|(&name, &(_, value))| (name, value)))
        } else {
            ExprKind::Object(self.slice(entries))
        })
    }

    /// The site of a vnode that has `props`, and whose `PROPS` flag covers `dynamic_props`.
    fn site(&self, props: Option<&Expr<'a>>, dynamic_props: &[&str]) -> Site<'a> {
        let fields = match props.map(|props| props.kind) {
            Some(ExprKind::Record(record)) => &record.fields[..record.fields.len().min(SCAN_LIMIT)],
            _ => &[],
        };
        let position = |name: &Name<'_>| fields.iter().position(|(key, _)| key.name.is(name));
        let dynamic_props = dynamic_props.iter().map(|name| match position(&Name::new(name)) {
            Some(position) => (fields[position].0, position as u32),
            None => (Key::new(self.text(name)), 0),
        });
        Site {
            dynamic_props: self.arena.alloc_slice_fill_iter(dynamic_props),
            class_position: position(&Key::CLASS.name).unwrap_or_default() as u32,
            style_position: position(&Key::STYLE.name).unwrap_or_default() as u32,
            ..Site::at(self.location)
        }
    }

    /// `_ctx.name`.
    fn context(&mut self, name: &str) -> Expr<'a> {
        let index = self.name_indices.get(name).copied().unwrap_or_else(|| {
            let (name, index) = (self.text(name), self.names.len() as u32);
            self.names.push(name);
            self.name_indices.insert(name, index);
            index
        });
        self.expr(ExprKind::Context(index))
    }

    /// A name that is not read from `_ctx`.
    fn variable(&self, name: &str) -> Expr<'a> {
        self.expr(match self.find(name) {
            Some(variable) if variable.is_per_round && variable.frame + 1 < self.frames.len() => {
                ExprKind::Unsupported("a function that uses a variable of a loop statement")
            }
            Some(variable) if variable.is_pending && variable.frame + 1 == self.frames.len() => {
                ExprKind::Unsupported("a variable that is used before its declaration")
            }
            Some(variable) => ExprKind::Local(self.local(variable.frame, variable.slot)),
            None if name == "undefined" => ExprKind::Undefined,
            None if name == "arguments" => ExprKind::Unsupported("`arguments`"),
            None => ExprKind::Global(self.text(name)),
        })
    }

    fn local(&self, frame: usize, slot: u32) -> Local {
        Local { depth: (self.frames.len() - 1 - frame) as u32, slot }
    }

    /// The variable `_cache`, if one is declared.
    fn local_cache(&self) -> Option<Local> {
        self.find(CACHE).map(|cache| self.local(cache.frame, cache.slot))
    }

    fn cache_entry(&self, index: u32) -> CacheEntry {
        CacheEntry { cache: self.local_cache(), index }
    }

    /// A new slot in the current function.
    fn new_slot(&mut self) -> u32 {
        let slots = self.frames.last_mut().expect("all code lies in the module's function");
        std::mem::replace(slots, *slots + 1)
    }

    fn find(&self, name: &str) -> Option<&Variable<'a>> {
        self.visible.get(name).map(|&index| &self.variables[index])
    }

    fn declare(&mut self, name: &str) -> u32 {
        self.declare_as(name, Meaning::Value)
    }

    fn declare_as(&mut self, name: &str, meaning: Meaning<'a>) -> u32 {
        let (name, slot) = (self.text(name), self.new_slot());
        let hides = self.visible.insert(name, self.variables.len());
        if hides.is_some_and(|hidden| hidden >= self.scope_start) {
            self.redeclared.get_or_insert((name, self.location));
        }
        self.variables.push(Variable {
            name,
            frame: self.frames.len() - 1,
            slot,
            meaning,
            hides,
            is_per_round: self.is_in_loop,
            is_const: false,
            is_pending: false,
        });
        slot
    }

    fn find_mut(&mut self, name: &str) -> Option<&mut Variable<'a>> {
        self.visible.get(name).map(|&index| &mut self.variables[index])
    }

    fn set_meaning(&mut self, name: &str, meaning: Meaning<'a>) {
        self.find_mut(name).into_iter().for_each(|variable| variable.meaning = meaning);
    }

    /// Lowers code whose declarations end with it.
    fn scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope_start, self.variables.len());
        let lowered = lower(self);
        for variable in self.variables.drain(self.scope_start..).rev() {
            match variable.hides {
                Some(hidden) => self.visible.insert(variable.name, hidden),
                None => self.visible.remove(variable.name),
            };
        }
        self.scope_start = outer;
        lowered
    }

    /// A function, whose parameters and body `lower` gives.
    fn function_code(
        &mut self,
        lower: impl FnOnce(&mut Self) -> (&'a [Pattern<'a>], &'a [Statement<'a>]),
    ) -> &'a FunctionCode<'a> {
        self.frames.push(0);
        let was_in_loop = std::mem::take(&mut self.is_in_loop);
        let (parameters, body) = self.scope(lower);
        self.is_in_loop = was_in_loop;
        let slots = self.frames.pop().unwrap_or_default();
        let is_plain =
            |(pattern, position)| matches!(pattern, &Pattern::Slot(slot) if slot == position);
        let has_plain_parameters = parameters.iter().zip(0..).all(is_plain);
        self.boxed(FunctionCode { slots, parameters, has_plain_parameters, body })
    }

    /// `(parameters) => result`.
    fn arrow(
        &mut self,
        lower: impl FnOnce(&mut Self) -> (&'a [Pattern<'a>], Expr<'a>),
    ) -> Expr<'a> {
        let code = self.function_code(|this| {
            let (parameters, result) = lower(this);
            (parameters, this.slice(&[Statement::Return(result)]))
        });
        self.expr(ExprKind::Function(code))
    }

    fn assignment(&self, target: Pattern<'a>, value: Expr<'a>) -> Expr<'a> {
        self.expr(ExprKind::Assign { target: self.boxed(target), value: self.boxed(value) })
    }
}

fn are_distinct(names: &[&str]) -> bool {
    if names.len() > SCAN_LIMIT {
        return FxHashSet::from_iter(names).len() == names.len();
    }
    names.iter().enumerate().all(|(index, name)| !names[..index].contains(name))
}
