//! Small apps, each with a bug or only looking like one. A comment marks the line of each bug, and
//! `tools/conformance/runtime/apps.js` plays each app's `steps.json` in real Vue to confirm that.

use std::collections::BTreeSet;
use std::path::Path;

use blocktree::input::discover;
use blocktree::subject::{ReadOptions, Subject};
use blocktree::{Checker, Scenario};

fn subjects() -> impl Iterator<Item = Subject> {
    let folder = [Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/apps")];
    let inputs = Vec::from_iter(discover(&folder));
    inputs.into_iter().map(|input| Subject::read(&input, &ReadOptions::default()))
}

#[test]
fn each_bug_is_found_at_its_line_and_nothing_else_is() {
    let (mut checker, mut marked, mut found) =
        (Checker::default(), BTreeSet::new(), BTreeSet::new());
    for subject in subjects() {
        let path = subject.path.rsplit("apps/").next().unwrap();
        for (line, text) in (1..).zip(subject.text.lines()) {
            let mut words =
                text.split(' ').skip_while(|word| !matches!(*word, "bug:" | "warning:"));
            marked.extend(
                words
                    .next()
                    .zip(words.next())
                    .map(|(kind, cause)| format!("{path}:{line} {kind} {cause}")),
            );
        }
        let result = checker.check_file(&subject);
        assert!(result.problems.is_empty() && result.unchecked.is_empty(), "{result:?}");
        for (kind, all) in [("bug:", &result.findings), ("warning:", &result.warnings)] {
            found.extend(
                all.iter().map(|it| {
                    format!("{path}:{} {kind} {}", it.diagnostic.line.unwrap(), it.cause)
                }),
            );
        }
    }
    assert!(marked.len() >= 24);
    let [missed, false_alarms] = [&marked - &found, &found - &marked];
    assert_eq!((missed, false_alarms), Default::default());
}

#[test]
fn a_saved_finding_needs_no_project() {
    let mut checker = Checker::default();
    for result in Vec::from_iter(subjects().map(|subject| checker.check_file(&subject))) {
        for finding in result.findings {
            let saved = Scenario::parse(&finding.original.scenario.to_json()).unwrap();
            let again = Checker::default().check(&saved).findings;
            assert_eq!(
                again.first().map(|it| (it.cause.name(), it.step())),
                Some((finding.cause, finding.step))
            );
        }
    }
}

#[test]
fn a_finding_gives_each_link_in_the_words_of_the_app() {
    let subject =
        subjects().find(|it| it.path.ends_with("copy-two-callers-up/Initial.vue")).unwrap();
    let finding = Checker::default().check_file(&subject).findings.remove(0);
    let start =
        r#"when "Sign in" (App.vue, line 11) is clicked, `user.value = await Promise.resolve("#;
    assert!(finding.trigger.starts_with(start), "{}", finding.trigger);
    let place = |it: &blocktree::results::LabelResult| {
        format!("{}:{}", it.path.rsplit('/').next().unwrap(), it.line)
    };
    let places = Vec::from_iter(finding.diagnostic.labels.iter().map(place));
    assert_eq!(
        places,
        ["Initial.vue:3", "Initial.vue:7", "Header.vue:7", "App.vue:12", "App.vue:6"]
    );
}
