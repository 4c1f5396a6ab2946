//! What `stats` prints on a terminal.

use std::cmp::Reverse;
use std::fmt::Write;
use std::path::PathBuf;

use anstyle::Style;
use blocktree::message::printable_path;
use blocktree::policy::absolute;
use blocktree::results::{AdviceResult, StatsResult};
use blocktree::stats::{Counters, OPTIMIZATIONS, Stats, Work, share_skipped};

use super::subject::Subject;

/// The most pieces of advice and the most files that are printed without `--all`.
const MAX_SHOWN: usize = 10;
/// The most paths that name one state change.
const MAX_PATHS: usize = 3;
const COUNTS: [&str; 5] = ["visited", "created", "props", "DOM ops", "renders"];

/// What is kept of one file until all are done.
pub struct Summary {
    path: String,
    block: Work,
    full: Work,
    without: [Counters; OPTIMIZATIONS.len()],
    /// The work of the block and the full lane for each kind of state change.
    changes: Vec<(String, Counters, Counters)>,
    minor_advice: usize,
    advice: Vec<Piece>,
}

/// A piece of advice, rendered.
struct Piece {
    is_minor: bool,
    saving: u64,
    /// The file, the line and the column to change.
    place: Option<(PathBuf, usize, usize)>,
    text: String,
}

impl Summary {
    pub fn new(subject: &Subject, result: &StatsResult, is_alone: bool) -> Self {
        let stats = &result.original;
        let piece = |it: &AdviceResult| Piece {
            is_minor: it.minor,
            saving: it.saving,
            place: it.diagnostic.labels.first().map(|it| (absolute(&it.path), it.line, it.column)),
            text: super::batch::render(subject, [&it.diagnostic]),
        };
        Self {
            path: printable_path(&subject.path),
            block: stats.block,
            full: stats.full,
            without: stats.without,
            changes: if is_alone { by_change(stats) } else { Vec::new() },
            minor_advice: result.minor_advice,
            advice: result.advice.iter().map(piece).collect(),
        }
    }

    fn waste(&self) -> u64 {
        self.advice.iter().map(|it| it.saving).sum()
    }
}

/// Updates that change the same paths share a row.
fn by_change(stats: &Stats) -> Vec<(String, Counters, Counters)> {
    let mut rows: Vec<(String, Counters, Counters)> = Vec::new();
    let mut positions = rustc_hash::FxHashMap::default();
    for update in &stats.updates {
        let more = if update.paths.len() > MAX_PATHS { ", …" } else { "" };
        let label = if update.paths.is_empty() {
            "nothing".into()
        } else {
            update.paths[..update.paths.len().min(MAX_PATHS)].join(", ") + more
        };
        let position = *positions.entry(label).or_insert_with_key(|label| {
            rows.push((printable_path(label), Counters::default(), Counters::default()));
            rows.len() - 1
        });
        rows[position].1 += update.block;
        rows[position].2 += update.full;
    }
    rows.sort_by_key(|(_, block, _)| Reverse(block.visited));
    rows
}

/// The advice, and then the tables.
pub fn tables(mut files: Vec<Summary>, shows_all: bool) -> String {
    let most = if shows_all { usize::MAX } else { MAX_SHOWN };
    if files.is_empty() {
        return String::new();
    }
    files.sort_by_cached_key(|it| {
        (Reverse((it.waste(), it.block.counters.visited)), it.path.clone())
    });
    let (mut block, mut full, mut without) =
        (Work::default(), Work::default(), [Counters::default(); OPTIMIZATIONS.len()]);
    for file in &files {
        block += file.block;
        full += file.full;
        without.iter_mut().zip(file.without).for_each(|(total, more)| *total += more);
    }
    let timed = |block: Work, full: Work, label: &str| {
        let time = format!(
            "{:.2} / {:.2}",
            block.update.as_secs_f64() * 1e3,
            full.update.as_secs_f64() * 1e3
        );
        [side_by_side(block.counters, full.counters), vec![time, label.into()]].concat()
    };
    let mut rows: Vec<_> =
        files.iter().take(most).map(|file| timed(file.block, file.full, &file.path)).collect();
    let total = format!(
        "total of {} files{}",
        files.len(),
        if files.len() > most { ", which --all lists" } else { "" }
    );
    rows.extend((files.len() > 1).then(|| timed(block, full, &total)));
    let mut text = advice(&files, most);
    text += &table(
        "The work of all updates, with Vue's hints / without them",
        &[&["skipped"], &COUNTS[..], &["ms", "file"]].concat(),
        &rows,
    );

    let rows: Vec<_> = files[0]
        .changes
        .iter()
        .take(most)
        .map(|(label, block, full)| [side_by_side(*block, *full), vec![label.clone()]].concat())
        .collect();
    text +=
        &table("By state change", &[&["skipped"], &COUNTS[..], &["what changes"]].concat(), &rows);

    let switched_off = OPTIMIZATIONS
        .iter()
        .zip(without)
        .map(|((_, name), counters)| (counters, format!("without {name}")));
    let rows = [(block.counters, "with all".into())]
        .into_iter()
        .chain(switched_off)
        .chain([(full.counters, "with none".into())]);
    let rows: Vec<_> = rows
        .map(|(counters, label)| {
            each(counters).map(|count| count.to_string()).into_iter().chain([label]).collect()
        })
        .collect();
    text + &table("What each optimisation is worth", &[&COUNTS[..], &[""]].concat(), &rows)
}

fn advice(files: &[Summary], most: usize) -> String {
    let mut all: Vec<_> = files.iter().flat_map(|file| &file.advice).collect();
    all.sort_by_key(|it| (it.is_minor, Reverse(it.saving)));
    // A line that several lists repeat is shown once, with the list in which it costs the most.
    let mut places = rustc_hash::FxHashSet::default();
    all.retain(|it| places.insert(&it.place));
    let shown: String = all.iter().take(most).map(|it| it.text.as_str()).collect();
    let minor: usize = files.iter().map(|file| file.minor_advice).sum();
    let left_out = [(all.len().saturating_sub(most), "more worth a look"), (minor, "minor")];
    let left_out = Vec::from_iter(
        left_out.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")),
    );
    match left_out.join(" and ") {
        rest if rest.is_empty() => shown,
        rest => format!("{shown}Advice that is not shown: {rest}. --all shows it.\n\n"),
    }
}

fn each(counters: Counters) -> [u64; COUNTS.len()] {
    [
        counters.visited,
        counters.created,
        counters.props_compared,
        counters.dom_ops,
        counters.renders,
    ]
}

fn side_by_side(block: Counters, full: Counters) -> Vec<String> {
    let skipped = if full.visited == 0 {
        "-".into()
    } else {
        format!("{:.0}%", 100.0 * share_skipped(block, full))
    };
    [skipped]
        .into_iter()
        .chain(
            each(block)
                .into_iter()
                .zip(each(full))
                .map(|(block, full)| format!("{block} / {full}")),
        )
        .collect()
}

/// Columns of numbers, and a last one of text. Without rows, there is no table.
fn table(title: &str, header: &[&str], rows: &[Vec<String>]) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let header = Vec::from_iter(header.iter().map(ToString::to_string));
    let widths = Vec::from_iter((0..header.len() - 1).map(|column| {
        rows.iter().chain([&header]).map(|row| row[column].len()).max().unwrap_or(0)
    }));
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let mut text = format!("{bold}{title}{bold:#}\n");
    for (row, style) in
        [(&header, dim)].into_iter().chain(rows.iter().map(|row| (row, Style::new())))
    {
        let numbers = String::from_iter(
            row.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}  ")),
        );
        writeln!(text, "{style}{}{style:#}", (numbers + &row[widths.len()]).trim_end())
            .expect("a String takes any text");
    }
    text + "\n"
}
