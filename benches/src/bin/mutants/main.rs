//! Measures what `check` misses: damages the IR of real templates in one place, and sees whether it notices.

mod harmless;
mod mutation;
mod surroundings;

use std::collections::BTreeMap;
use std::path::PathBuf;

use blocktree::{Checker, Verdict};
use blocktree_benches::{Template, corpus_folder, templates};
use blocktree_compiler::{Arena, Options};
use clap::Parser;
use rayon::prelude::*;

use self::mutation::{Mutant, apply, mutants_of};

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
    /// List each mutant that is missed
    #[arg(long)]
    list: bool,
}

#[derive(Default)]
struct Score {
    caught: usize,
    missed: usize,
}

fn main() {
    let args = Args::parse();
    let mut templates = templates(&args.folder.unwrap_or_else(corpus_folder));
    // A template that has a finding already would seem to catch every mutant.
    templates = templates
        .into_par_iter()
        .filter(|it| Checker::default().check_template(&it.text, it.is_ts).verdict() == Verdict::Ok)
        .collect();
    let mut all: Vec<_> = templates
        .iter()
        .flat_map(|template| list(template).into_iter().map(move |mutant| (template, mutant)))
        .collect();
    println!("{} mutants of {} templates", all.len(), templates.len());
    fastrand::Rng::with_seed(args.seed).shuffle(&mut all);
    all.truncate(args.sample.unwrap_or(usize::MAX));
    all.retain(|(_, mutant)| !args.skip_harmless || mutant.harmless.is_none());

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
            let source = template.text[mutant.span.range()]
                .split_whitespace()
                .take(24)
                .collect::<Vec<_>>()
                .join(" ");
            println!(
                "{} {:?} {} {source}",
                if is_caught { "not harmless:" } else { "missed:" },
                mutant.change,
                template.path.display()
            );
        }
    }
    print_scores(&scores, &left_out);
}

fn list(template: &Template) -> Vec<Mutant> {
    let (arena, options) = (Arena::new(), Options { is_ts: template.is_ts, ..Options::default() });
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
