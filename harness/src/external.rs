//! Another compiler, as a process that answers JSON lines.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::json;

use crate::lanes::Unit;

/// How long one answer may take, starting the process included.
const TIMEOUT: Duration = Duration::from_secs(10);
/// The longest answer, in bytes.
const MAX_ANSWER: u64 = 256 << 20;
/// How much of the end of its standard error a message quotes, in bytes.
const MAX_LAST_WORDS: usize = 600;
/// How many answers are kept. Shrinking asks for the same few templates again and again.
const MAX_KEPT: usize = 64;
/// A compiler that fails on this too is broken, and not just wrong about one template.
const SIMPLEST_REQUEST: &str = r#"{"template":"<p></p>","ts":false}"#;

/// The ids of the compilers that are running. Each leads a process group, which Ctrl-C does not reach.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A compiler command. It is started when it is first needed, and again after it has failed.
pub struct ExternalCompiler {
    command: String,
    process: Option<Process>,
    /// Whether it has ever answered, once that is known.
    works: Option<bool>,
    /// The code for each request, and whether it is known to answer that request.
    kept: FxHashMap<String, (String, bool)>,
}

/// Why there is no code.
#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// It answered with this error.
    Error(String),
    /// It says that it cannot compile this yet, and why.
    Unsupported(String),
    /// It crashed, hung or answered nonsense on this template, as this clause says.
    Failure(String),
    /// It does that on any template, or breaks the protocol.
    Broken(String),
}

#[derive(Deserialize)]
struct Answer {
    code: Option<String>,
    error: Option<String>,
    unsupported: Option<String>,
}

fn protocol_error(what: &str) -> Refusal {
    Refusal::Broken(format!("makes a protocol error: {what}"))
}

fn request(unit: Unit<'_>) -> String {
    let mut request = json!({ "template": unit.template, "ts": unit.is_ts });
    unit.options.inspect(|options| request["options"] = json!(options));
    request.to_string()
}

fn quote(line: &[u8]) -> String {
    String::from_utf8_lossy(&line[..line.len().min(MAX_LAST_WORDS)]).trim_end().into()
}

impl ExternalCompiler {
    /// The compiler that the shell starts for `command`.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), process: None, works: None, kept: FxHashMap::default() }
    }

    /// Ends every compiler that is running, and then this process.
    pub fn stop_all_and_exit(status: i32) -> ! {
        // While the list is held, no compiler is started in place of one that has ended.
        let running = running();
        running.iter().copied().for_each(kill_group);
        std::process::exit(status)
    }

    pub(crate) fn compile(&mut self, unit: Unit<'_>) -> Result<String, Refusal> {
        if self.works == Some(false) {
            return Err(Refusal::Broken("has failed on every template so far".into()));
        }
        let request = request(unit);
        if let Some((code, _)) = self.kept.get(&request) {
            return Ok(code.clone());
        }
        let is_first = self.process.is_none();
        let answer = self.ask(&request);
        match &answer {
            Err(Refusal::Failure(what)) if self.works.is_none() => {
                self.works = Some(!matches!(self.ask(SIMPLEST_REQUEST), Err(Refusal::Failure(_))));
                if self.works == Some(false) {
                    return Err(Refusal::Broken(what.clone()));
                }
            }
            Err(Refusal::Broken(_)) => {}
            Err(Refusal::Error(_) | Refusal::Failure(_)) if !is_first => {
                self.ask_again(&request, answer.as_deref())?
            }
            _ => self.works = Some(true),
        }
        let code = answer?;
        if self.kept.len() == MAX_KEPT {
            self.kept.clear();
        }
        self.kept.insert(request, (code.clone(), is_first));
        Ok(code)
    }

    /// Makes sure that the unit's code was the answer to its own request, before the compiler is blamed for it.
    pub(crate) fn confirm(&mut self, unit: Unit<'_>) -> Result<(), Refusal> {
        let request = request(unit);
        match (self.kept.get_mut(&request), unit.render) {
            (Some((code, is_confirmed @ false)), Some(render)) if code == render => {
                *is_confirmed = true;
                self.ask_again(&request, Ok(render))
            }
            _ => Ok(()),
        }
    }

    /// Answers do not name their requests, and a stray line may come late. But if they have shifted, then after
    /// another request the same one gets another answer.
    fn ask_again(&mut self, request: &str, before: Result<&str, &Refusal>) -> Result<(), Refusal> {
        let between = self.process.is_some().then(|| self.ask(SIMPLEST_REQUEST));
        let refusal = match (between, self.ask(request), before) {
            (Some(Err(Refusal::Broken(what))), ..) | (_, Err(Refusal::Broken(what)), _) => {
                Refusal::Broken(what)
            }
            (_, Ok(code), Ok(same)) if code == same => return Ok(()),
            (_, Err(_), Err(_)) => return Ok(()),
            _ => protocol_error(
                "the same request gets two different answers, as it does after a line too many",
            ),
        };
        self.process = None;
        self.kept.clear();
        Err(refusal)
    }

    /// Only a process that gives an answer is kept.
    fn ask(&mut self, request: &str) -> Result<String, Refusal> {
        let process = match self.process.take() {
            Some(process) => process.with_nothing_to_say()?,
            None => Process::start(&self.command)
                .map_err(|error| Refusal::Failure(format!("cannot be started: {error}")))?,
        };
        // If the process is gone, waiting for its answer finds that out.
        process.requests.send(format!("{request}\n")).ok();
        let line = match process.answers.recv_timeout(TIMEOUT) {
            Ok(line) if line.trim_ascii().is_empty() => {
                return Err(protocol_error("it writes a blank line"));
            }
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => {
                let seconds = TIMEOUT.as_secs();
                return Err(Refusal::Failure(format!("gives no answer within {seconds} seconds")));
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Refusal::Failure(process.obituary()));
            }
        };
        let answer = match serde_json::from_slice(&line) {
            Ok(Answer { unsupported: Some(why), code, .. })
                if !why.is_empty() || code.is_none() =>
            {
                Err(Refusal::Unsupported(why))
            }
            Ok(Answer { code: Some(code), error, .. })
                if error.as_ref().is_none_or(String::is_empty) =>
            {
                Ok(code)
            }
            Ok(Answer { error: Some(error), .. }) => Err(Refusal::Error(error)),
            _ => {
                let what = format!("answers with neither `code` nor `error`: {}", quote(&line));
                return Err(Refusal::Failure(what));
            }
        };
        self.process = Some(process.with_nothing_to_say()?);
        answer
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
        let mut running = running();
        let mut child = shell(command)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()?;
        running.push(child.id());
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

    /// Fails if it has written a line that no request asked for.
    fn with_nothing_to_say(self) -> Result<Self, Refusal> {
        match self.answers.try_recv().map(|line| quote(&line)).as_deref() {
            Ok("") => Err(protocol_error("it writes a blank line")),
            Ok(line) => {
                Err(protocol_error(&format!("it writes a second line for one request: {line}")))
            }
            Err(_) => Ok(self),
        }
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
        running().retain(|&id| id != self.child.id());
        kill_group(self.child.id());
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// The shell may have started more than one process.
#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    Pid::from_raw(leader as i32).map(|leader| kill_process_group(leader, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_group(_: u32) {}

fn shell(command: &str) -> Command {
    let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut shell = Command::new(program);
    shell.args([flag, command]);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut shell, 0);
    shell
}
