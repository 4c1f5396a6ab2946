//! Another compiler, as a process that answers JSON lines.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Deserialize;

/// How long one answer may take, starting the process included.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The longest answer, in bytes.
const MAX_ANSWER: u64 = 256 << 20;
/// How much of the end of its standard error a message quotes, in bytes.
const MAX_LAST_WORDS: usize = 600;
/// How many answers are kept. Shrinking asks for the same few templates again and again.
const MAX_KEPT: usize = 64;
/// A compiler that fails on this too is broken, and not just wrong about one template.
const SIMPLEST_TEMPLATE: &str = "<p></p>";

/// A compiler command. It is started when it is first needed, and again after it has failed.
pub struct ExternalCompiler {
    command: String,
    process: Option<Process>,
    /// Whether it has ever answered, once that is known.
    works: Option<bool>,
    kept: FxHashMap<(String, bool), String>,
}

/// Why there is no code.
#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// It answered with this error.
    Error(String),
    /// It crashed, hung or answered nonsense on this template, as this clause says.
    Failure(String),
    /// It does that on any template.
    Broken(String),
}

#[derive(Deserialize)]
struct Answer {
    code: Option<String>,
    error: Option<String>,
}

impl ExternalCompiler {
    /// The compiler that the shell starts for `command`.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), process: None, works: None, kept: FxHashMap::default() }
    }

    pub(crate) fn compile(&mut self, template: &str, is_ts: bool) -> Result<String, Refusal> {
        if self.works == Some(false) {
            return Err(Refusal::Broken("has failed on every template so far".into()));
        }
        let request = (template.to_owned(), is_ts);
        if let Some(code) = self.kept.get(&request) {
            return Ok(code.clone());
        }
        let answer = self.ask(template, is_ts);
        let works =
            self.works.is_some() || answer.is_ok() || self.ask(SIMPLEST_TEMPLATE, false).is_ok();
        self.works = Some(works);
        let code = answer
            .map_err(if works { Refusal::Failure } else { Refusal::Broken })?
            .map_err(Refusal::Error)?;
        if self.kept.len() == MAX_KEPT {
            self.kept.clear();
        }
        self.kept.insert(request, code.clone());
        Ok(code)
    }

    /// The code or the error that the compiler answers, or else what it did instead.
    fn ask(&mut self, template: &str, is_ts: bool) -> Result<Result<String, String>, String> {
        let process = match self.process.take() {
            Some(process) => process,
            None => Process::start(&self.command)
                .map_err(|error| format!("cannot be started: {error}"))?,
        };
        // If the process is gone, waiting for its answer finds that out.
        process
            .requests
            .send(format!("{}\n", serde_json::json!({ "template": template, "ts": is_ts })))
            .ok();
        let line = match process.answers.recv_timeout(TIMEOUT) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => {
                return Err(format!("gives no answer within {} seconds", TIMEOUT.as_secs()));
            }
            Err(RecvTimeoutError::Disconnected) => return Err(process.obituary()),
        };
        let answer = match serde_json::from_slice(&line) {
            Ok(Answer { error: Some(error), .. }) => Err(error),
            Ok(Answer { code: Some(code), .. }) => Ok(code),
            _ => {
                let start = String::from_utf8_lossy(&line[..line.len().min(MAX_LAST_WORDS)]);
                return Err(format!(
                    "answers with neither `code` nor `error`: {}",
                    start.trim_end()
                ));
            }
        };
        self.process = Some(process);
        Ok(answer)
    }
}

/// A running compiler. Threads serve its pipes, so that none can block us.
struct Process {
    child: Child,
    requests: Sender<String>,
    answers: Receiver<Vec<u8>>,
    last_words: Option<JoinHandle<Vec<u8>>>,
}

impl Process {
    fn start(command: &str) -> io::Result<Self> {
        let mut child = shell(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let (requests, pending) = mpsc::channel::<String>();
        thread::spawn(move || {
            pending.iter().try_for_each(|request| stdin.write_all(request.as_bytes()))
        });
        let (answered, answers) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let mut stdout = BufReader::new(stdout);
            let read_line = || {
                let mut line = Vec::new();
                (&mut stdout)
                    .take(MAX_ANSWER)
                    .read_until(b'\n', &mut line)
                    .ok()
                    .filter(|&length| length > 0)
                    .map(|_| line)
            };
            std::iter::from_fn(read_line).try_for_each(|line| answered.send(line))
        });
        let last_words = thread::spawn(move || {
            let mut end = VecDeque::new();
            for byte in BufReader::new(stderr).bytes().map_while(Result::ok) {
                end.drain(..usize::from(end.len() == MAX_LAST_WORDS));
                end.push_back(byte);
            }
            end.into()
        });
        Ok(Self { child, requests, answers, last_words: Some(last_words) })
    }

    /// How a process ended that has closed its output.
    fn obituary(mut self) -> String {
        let last_words = self.last_words.take();
        let deadline = Instant::now() + Duration::from_secs(1);
        let mut status = None;
        while Instant::now() < deadline
            && (status.is_none() || !last_words.as_ref().is_some_and(JoinHandle::is_finished))
        {
            thread::sleep(Duration::from_millis(2));
            status = self.child.try_wait().ok().flatten();
        }
        let ended =
            status.map_or("closes its output".into(), |status| format!("ends with {status}"));
        let said = last_words
            .filter(JoinHandle::is_finished)
            .and_then(|thread| thread.join().ok())
            .unwrap_or_default();
        match String::from_utf8_lossy(&said).trim() {
            "" => ended,
            said => format!("{ended}, saying: {said}"),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The shell may have started more than one process.
        #[cfg(unix)]
        rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        )
        .ok();
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

fn shell(command: &str) -> Command {
    let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut shell = Command::new(program);
    shell.args([flag, command]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell
}
