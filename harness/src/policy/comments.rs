//! `blocktree-ignore` comments.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use blocktree_compiler::ast::Node;
use blocktree_compiler::limits::{MAX_BRACKET_DEPTH, guard_javascript};
use blocktree_compiler::{Arena, Options, sfc};
use oxc_span::SourceType;

use super::{Rule, absolute};
use crate::message::{Message, Severity};
use crate::project::Cache;
use crate::results::{Command, Diagnostic};
use crate::subject::{Content, Subject};

const MARK: &str = "blocktree-ignore";

/// The comments of each file that a run has looked at. A finding in one file may point into another.
#[derive(Default)]
pub(super) struct Comments(Cache<PathBuf, Arc<[Comment]>>);

struct Comment {
    span: Range<usize>,
    /// `Err` says what is wrong with its cause.
    rule: Result<Rule, String>,
    /// Where what it accepts has to start.
    covers: Vec<Range<usize>>,
    is_used: AtomicBool,
}

impl Comments {
    /// Whether a comment at one of the diagnostic's labels names `rule`.
    pub fn accept(&self, rule: Rule, diagnostic: &Diagnostic, subject: &Subject) -> bool {
        let mut is_accepted = false;
        for label in &diagnostic.original.labels {
            let comments = match &label.file {
                Some(file) => self.of(&file.path, &file.text, None),
                None => self.of_subject(subject),
            };
            for comment in comments.iter().filter(|it| it.rule == Ok(rule)) {
                if comment.covers.iter().any(|it| it.contains(&label.range.start)) {
                    comment.is_used.store(true, Ordering::Relaxed);
                    is_accepted = true;
                }
            }
        }
        is_accepted
    }

    /// The comments that name no cause, and those for `command` that have accepted nothing so far.
    pub fn idle(&self, subject: &Subject, command: Option<Command>) -> Vec<(Rule, Message)> {
        let comments = self.of_subject(subject);
        let idle = comments.iter().filter_map(|comment| {
            let (rule, note) = match &comment.rule {
                Err(reason) => (Rule::InvalidIgnore, reason.clone()),
                Ok(rule)
                    if command.is_some_and(|it| rule.belongs_to(it))
                        && !comment.is_used.load(Ordering::Relaxed) =>
                {
                    (Rule::UnusedIgnore, format!("what follows it has no `{}`", rule.name()))
                }
                Ok(_) => return None,
            };
            let message = Message {
                severity: Severity::Warning,
                code: Some(rule.name().into()),
                notes: vec![note],
                help: Some(rule.help().into()),
                ..Message::error(rule.title()).label(comment.span.clone(), "")
            };
            Some((rule, message))
        });
        idle.collect()
    }

    fn of_subject(&self, subject: &Subject) -> Arc<[Comment]> {
        match subject.content {
            // A saved finding still holds the comments of its file, and has to replay.
            Ok(Content::Scenario(_)) => Arc::default(),
            _ => self.of(&subject.path, &subject.text, Some(subject)),
        }
    }

    fn of(&self, path: &str, text: &str, subject: Option<&Subject>) -> Arc<[Comment]> {
        if !text.contains(MARK) {
            return Arc::default();
        }
        let real_path = dunce::canonicalize(path).unwrap_or_else(|_| absolute(path));
        self.0.get(real_path, || read(path.as_ref(), text, subject).into())
    }
}

fn read(path: &Path, text: &str, subject: Option<&Subject>) -> Vec<Comment> {
    let options = Options {
        comments: Some(true),
        ..subject.and_then(|it| it.options.clone()).unwrap_or_default().over(Options::default())
    };
    let is_bare = matches!(subject.map(|it| &it.content), Some(Ok(Content::Template { range, .. })) if range.len() == text.len());
    if is_bare {
        return in_template(text, 0, &options);
    }
    if subject.is_none()
        && let Ok(language) = SourceType::from_path(path)
    {
        return in_script(text, 0, language);
    }
    let arena = Arena::new();
    let file = sfc::read(&arena, text);
    let template =
        file.template.iter().flat_map(|it| in_template(it.content, it.offset as usize, &options));
    let scripts = file.scripts.iter().flat_map(|script| {
        let language = SourceType::from_extension(script.lang.unwrap_or("js")).unwrap_or_default();
        in_script(script.content, script.offset as usize, language.with_module(true))
    });
    let mut all = Vec::from_iter(template.chain(scripts));
    all.sort_by_key(|comment| comment.span.start);
    all
}

/// A comment covers the next element with its own text, and not the elements in it.
fn in_template(template: &str, offset: usize, options: &Options) -> Vec<Comment> {
    let arena = Arena::new();
    let root = blocktree_compiler::parse(&arena, template, options);
    let (mut all, mut lists) = (Vec::new(), vec![&root.children[..]]);
    while let Some(siblings) = lists.pop() {
        let mut next: Option<&Node<'_>> = None;
        for node in siblings.iter().rev() {
            match node {
                Node::Comment(comment) => {
                    let covers = || next.map(own_parts).unwrap_or_default();
                    all.extend(Comment::new(
                        &template[comment.span.range()],
                        comment.span.range(),
                        covers,
                        offset,
                    ));
                }
                _ if node.is_whitespace() => {}
                _ => next = Some(node),
            }
            lists.extend(node.as_element().map(|it| &it.children[..]));
        }
    }
    all.sort_by_key(|comment| comment.span.start);
    all
}

fn own_parts(node: &Node<'_>) -> Vec<Range<usize>> {
    let children = node.as_element().into_iter().flat_map(|it| it.children.iter());
    let inner = children.filter_map(Node::as_element).flat_map(|it| [it.span.start, it.span.end]);
    let edges =
        Vec::from_iter([node.span().start].into_iter().chain(inner).chain([node.span().end]));
    edges.chunks(2).map(|part| part[0] as usize..part[1] as usize).collect()
}

/// A comment covers the next line of code, or its own if it follows some.
fn in_script(script: &str, offset: usize, language: SourceType) -> Vec<Comment> {
    const LINE_ENDS: [char; 2] = ['\n', '\r'];
    let allocator = oxc_allocator::Allocator::default();
    let spans = guard_javascript(script, MAX_BRACKET_DEPTH, || {
        let parsed = oxc_parser::Parser::new(&allocator, script, language).parse();
        Vec::from_iter(
            parsed.program.comments.iter().map(|it| it.span.start as usize..it.span.end as usize),
        )
    });
    let (mut all, mut following, mut code) = (Vec::new(), usize::MAX, 0);
    for span in spans.unwrap_or_default().into_iter().rev() {
        let next = script.len() - script[span.end..].trim_start().len();
        if next != std::mem::replace(&mut following, span.start) {
            code = next;
        }
        let covers = || {
            let line_start = script[..span.start].rfind(LINE_ENDS).map_or(0, |it| it + 1);
            let covered = match script[line_start..span.start].trim() {
                "" => code..script[code..].find(LINE_ENDS).map_or(script.len(), |it| code + it),
                _ => line_start..span.start,
            };
            vec![covered]
        };
        all.extend(Comment::new(&script[span.clone()], span.clone(), covers, offset));
    }
    all
}

impl Comment {
    /// Reads `text`, with its delimiters, if it is an ignore comment. The ranges count from `offset`.
    fn new(
        text: &str,
        span: Range<usize>,
        covers: impl FnOnce() -> Vec<Range<usize>>,
        offset: usize,
    ) -> Option<Self> {
        let text = text.trim_start_matches(|c: char| "<!-/*".contains(c) || c.is_whitespace());
        let rest = text.strip_prefix(MARK)?.trim_end_matches("-->").trim_end_matches("*/");
        let rule = match rest.split(':').next().and_then(|it| it.split_whitespace().next()) {
            Some(name) if rest.starts_with(char::is_whitespace) => name.parse(),
            _ => Err(format!("a cause has to follow `{MARK}`")),
        };
        let shift = |range: Range<usize>| range.start + offset..range.end + offset;
        let covers = covers().into_iter().map(shift).collect();
        Some(Self { span: shift(span), rule, covers, is_used: AtomicBool::new(false) })
    }
}
