//! Measures what `check` misses: damages the IR of real templates in one place, and sees whether it notices.

mod code;
mod content;
mod harmless;
mod mutation;
mod surroundings;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use blocktree::{Checker, Verdict};
use blocktree_benches::{Template, corpus_folder, templates};
use blocktree_compiler::{Arena, Options};
use clap::Parser;
use rayon::prelude::*;

use self::mutation::{Change, Mutant, apply, mutants_of};

#[derive(Parser)]
struct Args {
    /// A folder of .vue files [default: the corpus]
    folder: Option<PathBuf>,
    /// Try only this many mutants, picked at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// Which sample to take
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Do not run the mutants that are left out of the count
    #[arg(long)]
    skip_harmless: bool,
    /// Try only the mutants that are left out for a reason that holds this text
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// List each mutant that is missed, and each that is left out but caught
    #[arg(long)]
    list: bool,
    /// Try only the mutants that this output of `--list` names
    #[arg(long, value_name = "FILE")]
    again: Option<PathBuf>,
}

#[derive(Default)]
struct Score {
    caught: usize,
    missed: usize,
}

fn main() -> std::io::Result<()> {
    let args = Args::parse();
    let templates = templates(&args.folder.unwrap_or_else(corpus_folder));
    let mut all: Vec<_> = templates
        .iter()
        .flat_map(|template| list(template).into_iter().map(move |mutant| (template, mutant)))
        .collect();
    println!("{} mutants of {} templates", all.len(), templates.len());
    if let Some(path) = args.again {
        let listed = std::fs::read_to_string(path)?;
        let names: HashSet<_> = listed.lines().filter_map(|line| line.split('\t').nth(1)).collect();
        all.retain(|(template, mutant)| names.contains(&*name(template, mutant)));
    }
    if let Some(text) = args.reason {
        all.retain(|(_, mutant)| mutant.harmless.is_some_and(|reason| reason.contains(&text)));
    }
    fastrand::Rng::with_seed(args.seed).shuffle(&mut all);
    all.truncate(args.sample.unwrap_or(usize::MAX));
    all.retain(|(_, mutant)| !args.skip_harmless || mutant.harmless.is_none());
    all.sort_by_key(|(template, _)| &template.path);

    // A template that has a finding already would seem to catch every mutant.
    let (sound, unsound): (Vec<_>, Vec<_>) =
        all.par_chunk_by(|a, b| a.0.path == b.0.path).partition(|mutants| is_sound(mutants[0].0));
    println!("{} are dropped, as their template is not `ok` to begin with", unsound.concat().len());
    let all = sound.concat();

    let results: Vec<_> =
        all.par_iter().map(|(template, mutant)| is_caught(template, *mutant)).collect();
    let mut scores = BTreeMap::<&str, Score>::new();
    let mut left_out = BTreeMap::<(&str, &str), Score>::new();
    for ((template, mutant), is_caught) in all.iter().zip(results) {
        let score = match mutant.harmless {
            Some(reason) => left_out.entry((mutant.change.kind(), reason)).or_default(),
            None => scores.entry(mutant.change.kind()).or_default(),
        };
        *(if is_caught { &mut score.caught } else { &mut score.missed }) += 1;
        if args.list && is_caught == mutant.harmless.is_some() {
            print_surprise(template, mutant);
        }
    }
    print_scores(&scores, &left_out);
    Ok(())
}

/// What `--again` knows a mutant by.
fn name(template: &Template, mutant: &Mutant) -> String {
    format!("{} {} {:?}", template.path.display(), mutant.ordinal, mutant.change)
}

fn print_surprise(template: &Template, mutant: &Mutant) {
    let surprise = match mutant.harmless {
        Some(reason) => &format!("caught, although {reason}"),
        None if is_caught(template, Mutant { change: Change::Blank, ..*mutant }) => "missed",
        None => "never on screen",
    };
    let words = Vec::from_iter(template.text[mutant.span.range()].split_whitespace().take(24));
    println!("{surprise}\t{}\t{}", name(template, mutant), words.join(" "));
}

fn is_sound(template: &Template) -> bool {
    Checker::default().check_template(&template.text, template.is_ts).verdict() == Verdict::Ok
}

fn list(template: &Template) -> Vec<Mutant> {
    let (arena, options) =
        (Arena::new(), Options { is_ts: template.is_ts, exact: true, ..Options::default() });
    let root = blocktree_compiler::parse(&arena, &template.text, &options);
    mutants_of(&mut blocktree_compiler::transform(&arena, root, &options))
}

fn is_caught(template: &Template, mutant: Mutant) -> bool {
    let text = template.text.clone();
    let mut checker =
        Checker::default().stopping_at_first().with_tamper(Box::new(move |program| {
            // The stand-ins and the parent stay whole.
            if program.source == text {
                apply(program, mutant);
            }
        }));
    checker.check_template(&template.text, template.is_ts).verdict() == Verdict::Mismatch
}

fn print_scores(scores: &BTreeMap<&str, Score>, left_out: &BTreeMap<(&str, &str), Score>) {
    let total = Score {
        caught: scores.values().map(|it| it.caught).sum(),
        missed: scores.values().map(|it| it.missed).sum(),
    };
    println!("\n| Mutation | Caught | Missed | Share |\n|---|--:|--:|--:|");
    for (kind, Score { caught, missed }) in scores.iter().chain([(&"all", &total)]) {
        println!(
            "| {kind} | {caught} | {missed} | {:.1}% |",
            100.0 * *caught as f64 / (caught + missed) as f64
        );
    }
    // These are run too: one that is caught disproves the reason.
    println!("\n| Left out | Why no state shows it | Mutants | Caught anyway |\n|---|---|--:|--:|");
    for ((kind, reason), Score { caught, missed }) in left_out {
        println!("| {kind} | {reason} | {} | {caught} |", caught + missed);
    }
}
