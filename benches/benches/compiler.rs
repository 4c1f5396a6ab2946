//! Each stage of the compiler on the corpus, and the whole of it on templates that grow.

use std::hint::black_box;
use std::time::{Duration, Instant};

use blocktree_benches::{corpus_folder, templates};
use blocktree_compiler::{Arena, Options, SourceFile, compile, generate, parse, sfc, transform};
use criterion::measurement::WallTime;
use criterion::{
    BenchmarkGroup, BenchmarkId, Criterion, Throughput, criterion_group, criterion_main,
};

/// Runs `stage` on every input, and counts the time that it returns.
fn measure(
    group: &mut BenchmarkGroup<'_, WallTime>,
    name: &str,
    inputs: &[String],
    stage: impl Fn(&Arena, &str) -> Duration,
) {
    let mut arena = Arena::new();
    group.throughput(Throughput::BytesDecimal(inputs.iter().map(|input| input.len() as u64).sum()));
    group.bench_function(name, |bencher| {
        bencher.iter_custom(|passes| {
            let run = |input: &String| {
                arena.reset();
                stage(&arena, input)
            };
            (0..passes).flat_map(|_| inputs).map(run).sum()
        });
    });
}

fn timed<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

fn stages(criterion: &mut Criterion) {
    let read = |path| std::fs::read_to_string(path).expect("the file was readable a moment ago");
    let (files, templates): (Vec<_>, Vec<_>) =
        templates(&corpus_folder()).into_iter().map(|it| (read(it.path), it.text)).unzip();
    let options = Options::default();
    let group = &mut criterion.benchmark_group("corpus");
    group.sample_size(30);
    measure(group, "read .vue", &files, |arena, file| timed(|| sfc::read(arena, file)));
    measure(group, "parse", &templates, |arena, text| timed(|| parse(arena, text, &options)));
    measure(group, "transform", &templates, |arena, text| {
        let root = parse(arena, text, &options);
        timed(|| transform(arena, root, &options))
    });
    measure(group, "generate", &templates, |arena, text| {
        let program = transform(arena, parse(arena, text, &options), &options);
        timed(|| generate(&program, &options))
    });
    measure(group, "compile", &templates, |arena, text| timed(|| compile(arena, text, &options)));
    let server = Options { ssr: true, ..Options::default() };
    measure(group, "compile for a server", &templates, |arena, text| {
        timed(|| compile(arena, text, &server))
    });
    let mapping = Options { source_map: true, ..Options::default() };
    measure(group, "compile with a source map", &templates, |arena, text| {
        let file = SourceFile { name: "template.html", text, template_offset: 0 };
        timed(|| compile(arena, text, &mapping).source_map(file))
    });
}

/// What repeats, then the text before, of and after the repeated part, in which `%` is its number.
const SHAPES: [(&str, &str, &str, &str); 9] = [
    ("siblings", "<div>", r#"<p :title="t%">{{ a + % }}</p>"#, "</div>"),
    ("static siblings", "<div>{{ a }}", r#"<p class="c%">text</p>"#, "</div>"),
    ("attributes", "<p", r#" :a%="b" @e%="f(%)""#, "/>"),
    ("branches", r#"<p v-if="a"/>"#, r#"<p v-else-if="a === %" :key="%"/>"#, ""),
    ("chains", "<div>", r#"<p v-if="a%"/><i v-else/>"#, "</div>"),
    ("slots", "<List>", r#"<template #s%="{ x }">{{ x }}</template>"#, "</List>"),
    ("components", "<div>", "<Item% v-d%/>", "</div>"),
    ("loops", "<div>", r#"<Row v-for="x% in xs">{{ x% }}</Row>"#, "</div>"),
    ("text pieces", "<p>", "a{{ b% }}<!---->", "</p>"),
];

fn growth(criterion: &mut Criterion) {
    let (mut arena, options) = (Arena::new(), Options::default());
    let mut group = criterion.benchmark_group("growth");
    group
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    for (name, before, part, after) in SHAPES {
        for count in [3_000, 30_000] {
            let parts: String =
                (0..count).map(|index| part.replace('%', &index.to_string())).collect();
            let template = [before, &parts, after].concat();
            group.bench_function(BenchmarkId::new(name, count), |bencher| {
                bencher.iter(|| {
                    arena.reset();
                    compile(&arena, &template, &options)
                });
            });
        }
    }
}

criterion_group!(benches, stages, growth);
criterion_main!(benches);
