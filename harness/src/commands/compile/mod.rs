//! `blocktree compile`.

mod args;
mod json;
mod out_dir;
mod outline;

use std::io::IsTerminal;
use std::ops::Range;
use std::path::Path;

pub use args::Args;
use base64::prelude::{BASE64_STANDARD, Engine};
use blocktree::message::{Message, Severity, printable, printable_path, render_all};
use blocktree::project::Resolver;
use blocktree::{Location, Scenario};
use blocktree_compiler::{Arena, Diagnostic, Mode, Options, SourceFile, Span, sfc};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use self::args::Emit;
use self::out_dir::Targets;
use self::outline::Outline;
use super::batch::{self, Output};
use super::{Status, write};
use blocktree::input::{self, Input, Kind, Source};

pub fn run(args: &Args) -> Status {
    let mut inputs = input::discover(&args.batch.paths);
    // Where a result is saved depends on all inputs. Otherwise compiling need not wait for them.
    let planned =
        Vec::from_iter(inputs.by_ref().take(if args.out_dir.is_some() { usize::MAX } else { 2 }));
    let extension = match args.emit {
        Emit::Js | Emit::Ssr => "js",
        Emit::Ir => "ir.txt",
        Emit::Ast => "ast.txt",
        Emit::Tokens => "tokens.txt",
        Emit::Bindings => "bindings.txt",
    };
    let options = args.template.options().unwrap_or_default().over(args.options());
    let command = Command {
        args,
        resolver: Resolver::new(),
        options,
        targets: args.out_dir.as_ref().map(|out_dir| Targets::plan(&planned, out_dir, extension)),
        names_files: planned.len() > 1,
    };
    batch::run(&args.batch, planned.into_iter().chain(inputs), |arena: &mut Arena, input| {
        let compiled = command.compile_input(input, arena);
        // After a huge template, give the memory back before the code is copied for printing.
        if compiled.text.len() > 1 << 20 {
            *arena = Arena::new()
        } else {
            arena.reset()
        }
        command.report(input, compiled)
    })
}

struct Command<'c> {
    args: &'c Args,
    options: Options,
    resolver: Resolver,
    targets: Option<Targets>,
    /// There are several inputs, so each result needs a heading.
    names_files: bool,
}

/// What one input gave.
#[derive(Default)]
struct Compiled {
    /// The text that the messages point into.
    text: String,
    /// There is none for an input without a template.
    code: Option<String>,
    preamble: String,
    map: Option<String>,
    messages: Vec<Message>,
}

impl Compiled {
    fn refusal(message: Message) -> Self {
        Self { messages: vec![message], ..Self::default() }
    }
    fn has_errors(&self) -> bool {
        self.messages.iter().any(|message| message.severity == Severity::Error)
    }
}

impl Command<'_> {
    fn compile_input(&self, input: &Input, arena: &Arena) -> Compiled {
        let Source { kind, text } = match input.read() {
            Ok(source) => source,
            Err(message) => return Compiled::refusal(*message),
        };
        let named = |options: Options| {
            let is_named = self.args.code.self_reference
                || (kind == Kind::Vue && options.mode == Mode::Module);
            Options {
                filename: options.filename.or_else(|| is_named.then(|| input.name())),
                ..options
            }
        };
        let compiled = match kind {
            Kind::Template => {
                let options = named(self.options.clone());
                let (compiled, diagnostics) =
                    self.compile(input, &text, 0..text.len(), &options, arena);
                Compiled { messages: diagnostics.iter().map(Message::from).collect(), ..compiled }
            }
            Kind::Vue => self.compile_component(input, &text, named(self.options.clone()), arena),
            Kind::Scenario => match Scenario::parse(&text) {
                Ok(scenario) => {
                    let base =
                        Options { is_ts: scenario.ts || self.options.is_ts, ..self.args.options() };
                    let own = scenario.options.clone().or(self.args.template.options());
                    let options = named(own.unwrap_or_default().over(base));
                    self.compile_scenario(input, &text, &scenario, &options, arena)
                }
                Err(message) => Compiled::refusal(*message),
            },
        };
        Compiled { text, ..compiled }
    }

    /// Compiles the template of a `.vue` file as a build does. Flags win over what the file says.
    fn compile_component(
        &self,
        input: &Input,
        text: &str,
        mut options: Options,
        arena: &Arena,
    ) -> Compiled {
        let mut file = sfc::read(arena, text);
        let mut found = std::mem::take(&mut file.diagnostics);
        found.retain(Diagnostic::is_error);
        let template = file.template.filter(|_| found.is_empty());
        if options.mode == Mode::Module && template.is_some() {
            let needs_script = !matches!(self.args.emit, Emit::Ast | Emit::Tokens);
            if options.binding_metadata.is_none() && needs_script && !file.scripts.is_empty() {
                let script = self.resolver.analyze(arena, &file, &input.path);
                (options.binding_metadata, found) = (script.bindings, script.diagnostics);
            }
            let hashed = (!options.development).then_some(text);
            options =
                file.build_options(options, || self.resolver.component_id(&input.path, hashed));
            options.asset_urls.take_if(|_| self.args.code.no_asset_urls);
        } else {
            options.is_ts |= file.is_typescript();
            options.v_pre = template.is_some_and(|it| it.is_v_pre);
        }
        let mut compiled = Compiled::default();
        if let Some(sfc::Block { content, offset, .. }) = template {
            let range = offset as usize..offset as usize + content.len();
            let (own, diagnostics) = self.compile(input, text, range, &options, arena);
            compiled = own;
            found.extend(diagnostics.into_iter().map(|mut it| {
                it.span = it.span.shifted(offset);
                it
            }));
        }
        Compiled { messages: found.iter().map(Message::from).collect(), ..compiled }
    }

    fn compile_scenario(
        &self,
        input: &Input,
        text: &str,
        scenario: &Scenario,
        options: &Options,
        arena: &Arena,
    ) -> Compiled {
        let template = &scenario.template;
        let (compiled, diagnostics) =
            self.compile(input, template, 0..template.len(), options, arena);
        let message = |diagnostic: &Diagnostic| {
            let Span { start, end } = diagnostic.span;
            let place = scenario.locate(text, Location { template: 0, start, end });
            Message { labels: Vec::from_iter(place.map(Into::into)), ..diagnostic.into() }
        };
        Compiled { messages: diagnostics.iter().map(message).collect(), ..compiled }
    }

    /// Compiles the template that is the part `range` of `file`.
    fn compile(
        &self,
        input: &Input,
        file: &str,
        range: Range<usize>,
        options: &Options,
        arena: &Arena,
    ) -> (Compiled, Vec<Diagnostic>) {
        let (offset, template) = (range.start as u32, &file[range]);

        let mut compiled = Compiled::default();
        let outline = || Outline::new(file, offset);
        let (code, diagnostics) = match self.args.emit {
            Emit::Tokens => {
                let (tokens, diagnostics) = blocktree_compiler::tokenize(arena, template, options);
                (outline().tokens(&tokens, template), diagnostics)
            }
            Emit::Bindings => (json::bindings(options.binding_metadata.as_ref()), Vec::new()),
            Emit::Ast => {
                let root = blocktree_compiler::parse(arena, template, options);
                (outline().ast(&root.children), root.diagnostics)
            }
            Emit::Ir => {
                let root = blocktree_compiler::parse(arena, template, options);
                let mut program = blocktree_compiler::transform(arena, root, options);
                (outline().ir(&mut program), program.diagnostics)
            }
            Emit::Js | Emit::Ssr => {
                let mut output = blocktree_compiler::compile(arena, template, options);
                if !self.args.batch.json || self.targets.is_some() {
                    output.join_preamble();
                }
                if self.args.source_map {
                    let name = &self.source_url(input);
                    compiled.map = Some(output.source_map(SourceFile {
                        name,
                        text: file,
                        template_offset: offset,
                    }));
                }
                compiled.preamble = output.preamble;
                (output.code, output.diagnostics)
            }
        };
        (Compiled { code: Some(code), ..compiled }, diagnostics)
    }

    /// How the source map names the input.
    fn source_url(&self, input: &Input) -> String {
        let folder = self.targets.as_ref().and_then(|targets| targets.of(input).ok()?.parent());
        folder.map_or_else(|| input.name(), |folder| out_dir::relative_url(folder, &input.path))
    }

    fn report(&self, input: &Input, mut compiled: Compiled) -> Output {
        if let Some(targets) = &self.targets
            && let Some(code) = compiled.code.as_deref().filter(|_| !compiled.has_errors())
            && let Err(problem) =
                targets.of(input).and_then(|target| save(target, code, compiled.map.as_deref()))
        {
            compiled.messages.push(Message {
                code: Some("UNWRITABLE_OUTPUT".into()),
                ..Message::error(problem)
            });
        }
        let status = if compiled.has_errors() { Status::Failed } else { Status::Clean };
        if self.args.batch.json {
            return Output { status, data: json::line(input, &compiled), ..Output::default() };
        }
        let mut messages = render_all(&compiled.messages, &input.name(), &compiled.text);
        let data = match compiled.code {
            Some(code) if status == Status::Clean && self.targets.is_none() => {
                self.listing(input, code, compiled.map)
            }
            None if status == Status::Clean && input.found_in.is_none() => {
                messages =
                    format!("{} has no template, so it is skipped\n", printable_path(&input.path));
                String::new()
            }
            _ => String::new(),
        };
        Output { status, data, messages, ..Output::default() }
    }

    fn listing(&self, input: &Input, mut code: String, map: Option<String>) -> String {
        if let Some(map) = map {
            code += "\n//# sourceMappingURL=data:application/json;charset=utf-8;base64,";
            BASE64_STANDARD.encode_string(map, &mut code);
        }
        code.push('\n');
        if self.names_files {
            code = format!("// {}\n{code}\n", printable_path(&input.path));
        }
        if std::io::stdout().is_terminal() { printable(&code).into_owned() } else { code }
    }
}

fn save(target: &Path, code: &str, map: Option<&str>) -> Result<(), String> {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');
    let mut end = "\n".to_owned();
    write::may_replace(target)?;
    if let Some(map) = map {
        let map_file = target.with_added_extension("map");
        let fields = map.strip_suffix('}').expect("a source map is an object");
        write::write(&map_file, &write::stamped(&format!("{fields},\"x_note\":\""), "\"}"))?;
        let name = map_file.file_name().unwrap_or_default().to_string_lossy();
        end = format!("\n//# sourceMappingURL={}\n", utf8_percent_encode(&name, RESERVED));
    }
    write::replace(target, &write::stamped(&format!("{code}\n// "), &end))
}
