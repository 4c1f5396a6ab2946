//! Works through many files in parallel, and prints their results in order.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use blocktree::message::{Message, printable_json, render_all};
use blocktree::results::Diagnostic;
use blocktree::subject::Subject;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::Status;
use super::input::Input;

/// The arguments of every command that reads files.
#[derive(clap::Args)]
pub struct BatchArgs {
    /// A .vue file, an .html template, a .json scenario, a folder, or - for standard input
    #[arg(value_name = "PATH", required = true)]
    pub paths: Vec<PathBuf>,
    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,
    /// How many files to work on at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

/// What one file gave.
#[derive(Default)]
pub struct Output {
    pub status: Status,
    /// Goes to standard output as it is.
    pub data: String,
    /// Goes to standard output, and loses its colours unless that is a terminal.
    pub report: String,
    /// Goes to standard error, likewise.
    pub messages: String,
}

impl Output {
    /// One line of JSON.
    pub fn json(status: Status, value: &impl serde::Serialize) -> Self {
        let data = serde_json::to_string(value).expect("results are plain data") + "\n";
        Self { status, data: printable_json(data), ..Self::default() }
    }
}

/// The diagnostics of one file, for a terminal.
pub fn render<'d>(subject: &Subject, all: impl IntoIterator<Item = &'d Diagnostic>) -> String {
    render_all(all.into_iter().map(|it| &it.original), &subject.path, &subject.text)
}

/// Calls `work` on each input. Each job has a `State` of its own, such as an arena to reuse.
pub fn run<State: Default>(
    args: &BatchArgs,
    inputs: impl IntoIterator<Item: Borrow<Input> + Send>,
    work: impl Fn(&mut State, &Input) -> Output + Sync,
) -> Status {
    run_and_finish(
        args,
        inputs,
        |state, input| Ok(work(state, input.borrow())),
        |never: Infallible| match never {},
    )
}

/// Like [`run`], but `work` may leave an input for `finish`, which is called once all have had their turn.
///
/// This thread finds the inputs while the other jobs start on the first ones, and then joins in.
pub fn run_and_finish<State: Default, Item: Send, Left: Send>(
    args: &BatchArgs,
    inputs: impl IntoIterator<Item = Item>,
    work: impl Fn(&mut State, Item) -> Result<Output, Left> + Sync,
    finish: impl Fn(Left) -> Output,
) -> Status {
    let left = Mutex::new(Vec::new());
    let progress = progress_bar();
    let printer = Mutex::new(Printer::new(progress.clone()));
    let (queue, waiting) = mpsc::channel();
    let waiting = Mutex::new(waiting);
    let job = || {
        let mut state = State::default();
        for (index, input) in std::iter::from_fn(|| lock(&waiting).recv().ok()) {
            match work(&mut state, input) {
                Ok(output) => lock(&printer).accept(index, output),
                Err(rest) => lock(&left).push((index, rest)),
            }
        }
    };
    let jobs = job_count(args.jobs);
    thread::scope(|scope| {
        for (index, input) in inputs.into_iter().enumerate() {
            progress.inc_length(1);
            queue.send((index, input)).expect("the queue outlives the jobs");
            if (1..jobs).contains(&index) {
                // If the system refuses a thread, the other jobs do its share.
                drop(thread::Builder::new().spawn_scoped(scope, job));
            }
        }
        drop(queue);
        if progress.length() > Some(1) {
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        job();
    });
    lock(&left).drain(..).for_each(|(index, rest)| lock(&printer).accept(index, finish(rest)));
    printer.into_inner().unwrap_or_else(PoisonError::into_inner).finish()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A bar that is not drawn yet, since the files have not been counted.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {pos}/{len} files");
    ProgressBar::with_draw_target(Some(0), ProgressDrawTarget::hidden())
        .with_style(style.expect("the template is valid"))
}

/// Prints something that belongs to no one file.
pub fn print(output: Output) -> Status {
    let mut printer = Printer::new(ProgressBar::hidden());
    printer.accept(0, output);
    printer.finish()
}

/// Prints a line to standard error.
pub fn say(status: Status, line: &str) -> Status {
    print(Output { status, messages: format!("{line}\n"), ..Output::default() })
}

/// Prints why a command cannot do its work.
pub fn fail(reason: &str) -> Status {
    say(Status::Failed, &format!("error: {reason}"))
}

/// Like [`fail`], for a message that names its own files.
pub fn refuse(message: &Message) -> Status {
    match &message.help {
        _ if !message.labels.is_empty() => say(Status::Failed, message.render("", "").trim_end()),
        Some(help) => fail(&format!("{}; {help}", message.title)),
        None => fail(&message.title),
    }
}

/// The number of jobs that was asked for, or else one for each core.
pub fn job_count(asked: Option<NonZeroUsize>) -> usize {
    asked.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// Holds back each result until those before it have been printed.
///
/// A reader may leave early, as `head` does. The work goes on, so that the status and the files are whole.
struct Printer {
    waiting: BTreeMap<usize, Output>,
    printed: usize,
    status: Status,
    stdout: BufWriter<io::Stdout>,
    error: Option<io::Error>,
    progress: ProgressBar,
}

impl Printer {
    fn new(progress: ProgressBar) -> Self {
        Self {
            waiting: BTreeMap::new(),
            printed: 0,
            status: Status::Clean,
            stdout: BufWriter::with_capacity(64 << 10, io::stdout()),
            error: None,
            progress,
        }
    }

    fn accept(&mut self, index: usize, output: Output) {
        self.progress.inc(1);
        self.waiting.insert(index, output);
        while let Some(output) = self.waiting.remove(&self.printed) {
            self.printed += 1;
            self.status = self.status.max(output.status);
            self.print(&output).into_iter().for_each(|result| self.note(result));
        }
    }

    /// How it went on standard output and on standard error.
    fn print(&mut self, output: &Output) -> [io::Result<()>; 2] {
        let only_data = output.report.is_empty() && output.messages.is_empty();
        if only_data && (output.data.is_empty() || self.progress.is_hidden()) {
            return [self.stdout.write_all(output.data.as_bytes()), Ok(())];
        }
        let mut print = || {
            self.stdout.write_all(output.data.as_bytes())?;
            self.stdout.flush()?;
            anstream::stdout().write_all(output.report.as_bytes())
        };
        self.progress
            .suspend(|| [print(), anstream::stderr().write_all(output.messages.as_bytes())])
    }

    fn note(&mut self, result: io::Result<()>) {
        let error = result.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
        self.error = self.error.take().or(error);
    }

    fn finish(mut self) -> Status {
        self.progress.finish_and_clear();
        let flushed = self.stdout.flush();
        self.note(flushed);
        let Some(error) = self.error else { return self.status };
        // It may be standard error that is full.
        writeln!(io::stderr(), "error: cannot write the output: {error}").ok();
        self.status.max(Status::Failed)
    }
}
