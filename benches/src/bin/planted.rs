//! Measures whether `ok` means the same at any size: plants each known fault under random conditions in a form of
//! correct lines, and sees whether `check` names it.

use std::path::Path;
use std::time::Instant;

use blocktree::{Cause, Checker};
use clap::Parser;
use fastrand::Rng;
use rayon::prelude::*;

#[derive(Parser)]
struct Args {
    /// The numbers of lines, separated by commas
    #[arg(long, value_delimiter = ',', default_value = "20,200,1000,5000")]
    lines: Vec<usize>,
    /// How often each fault is planted at each size
    #[arg(long, default_value_t = 10)]
    times: u64,
    /// Which forms and conditions to take
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Save each template whose fault is missed in this folder
    #[arg(long, value_name = "FOLDER")]
    out: Option<std::path::PathBuf>,
}

/// `#` is a number of the line's own, and `~` one of the few that all lines share.
const LINES: [&str; 8] = [
    r#"<label :class="{ bad: errors.f# }">{{ labels.f# }}</label>"#,
    r#"<input v-model="form.f#" :disabled="flag~">"#,
    r#"<small v-if="errors.f#">{{ errors.f# }}</small>"#,
    r#"<Field v-model="form.f#" :hint="hint#" @blur="touch('f#')" />"#,
    r#"<ul><li v-for="item in list#" :key="item.id">{{ item.name }}</li></ul>"#,
    r#"<p v-if="mode~ === 'edit'">{{ draft# }}</p><p v-else>{{ saved# }}</p>"#,
    r#"<Panel :title="title#"><b v-show="flag~">{{ count~ }}</b></Panel>"#,
    "<p>Some help for field #.</p>",
];

/// `§` is the content. `#` is the depth, so that the conditions cannot rule each other out.
const CONDITIONS: [&str; 7] = [
    r#"<div v-if="flag#">§</div>"#,
    r#"<div v-if="!flag# && user#.isAdmin">§</div>"#,
    r#"<div v-if="mode# === 'new'"/><div v-else-if="mode# === 'edit'"/><div v-else>§</div>"#,
    r#"<div v-if="count# > 3">§</div>"#,
    r#"<div v-if="loading#"/><div v-else-if="results#.length">§</div>"#,
    r#"<div v-if="['a', 'b'].includes(tab#)">§</div>"#,
    r#"<Panel :title="heading#"><div>§</div></Panel>"#,
];
const MAX_DEPTH: usize = 3;

fn main() -> std::io::Result<()> {
    let args = Args::parse();
    let faults = faults()?;
    println!("{} faults show in a template alone\n", faults.len());
    println!("| Lines | Planted | Found | Share | Mean time |\n|--:|--:|--:|--:|--:|");
    for &lines in &args.lines {
        let mut random = Rng::with_seed(args.seed ^ (lines as u64) << 32);
        let each = faults.iter().flat_map(|fault| (0..args.times).map(move |time| (fault, time)));
        let planted = Vec::from_iter(
            each.map(|(fault, time)| (fault, time, plant(&fault.1, lines, &mut random))),
        );
        let check = |((cause, _), time, template): &(&(Cause, String), u64, String)| {
            let start = Instant::now();
            let is_found = causes(template).contains(cause);
            if let Some(folder) = args.out.as_ref().filter(|_| !is_found) {
                std::fs::write(
                    folder.join(format!("{}-{lines}-{time}.html", cause.name())),
                    template,
                )?;
            }
            Ok((is_found, start.elapsed().as_secs_f64()))
        };
        let results: Vec<_> = planted.par_iter().map(check).collect::<std::io::Result<_>>()?;
        let (count, found) = (results.len(), results.iter().filter(|it| it.0).count());
        let share = 100.0 * found as f64 / count as f64;
        let mean = 1000.0 * results.iter().map(|it| it.1).sum::<f64>() / count as f64;
        println!("| {lines} | {count} | {found} | {share:.1}% | {mean:.0} ms |");
    }
    Ok(())
}

/// The templates of the tests' scenarios that show their fault beside another element, with no states, script or
/// components of their own.
fn faults() -> std::io::Result<Vec<(Cause, String)>> {
    let mut faults = Vec::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("../harness/tests/faults").read_dir()? {
        let path = file?.path();
        let scenario: serde_json::Value = serde_json::from_slice(&std::fs::read(&path)?)?;
        let template = scenario["template"].as_str().unwrap_or_default();
        let is_named = |cause: &Cause| path.file_stem().is_some_and(|it| it == cause.name());
        let found = causes(&format!("<div><hr><div>{template}</div></div>"));
        faults.extend(found.into_iter().find(is_named).map(|cause| (cause, template.into())));
    }
    faults.sort_by_key(|(cause, _): &(Cause, String)| cause.name());
    Ok(faults)
}

fn causes(template: &str) -> Vec<Cause> {
    let report = Checker::default().check_template(template, false);
    report.findings.iter().chain(&report.warnings).map(|finding| finding.cause).collect()
}

fn plant(fault: &str, lines: usize, random: &mut Rng) -> String {
    let mut form = Vec::from_iter((1..lines).map(|line| {
        let shared = random.usize(..MAX_DEPTH).to_string();
        LINES[random.usize(..LINES.len())].replace('#', &line.to_string()).replace('~', &shared)
    }));
    let planted = (0..random.usize(1..=MAX_DEPTH)).fold(fault.to_owned(), |content, depth| {
        CONDITIONS[random.usize(..CONDITIONS.len())]
            .replace('#', &depth.to_string())
            .replace('§', &content)
    });
    form.insert(random.usize(..lines), planted);
    format!("<div>{}</div>", form.join("\n"))
}
