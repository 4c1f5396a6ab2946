//! What holds for any text at all.

mod invariants;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PIECES: &[&str] = &[
    "<",
    ">",
    "</",
    "/>",
    "/",
    "=",
    "\"",
    "'",
    " ",
    "\n",
    "\r\n",
    "{{",
    "}}",
    "[",
    "]",
    "(",
    ")",
    ",",
    ".",
    ";",
    "|",
    "&",
    "&amp;",
    "&#x",
    "<!--",
    "-->",
    "<![CDATA[",
    "]]>",
    "<!",
    "<?",
    "a",
    "é",
    "中",
    "😀",
    "\u{feff}",
    "\0",
    "<p",
    "<p>",
    "</p>",
    "<Foo",
    "</Foo>",
    "<template",
    "<template>",
    "</template>",
    "<slot",
    "<svg>",
    "<pre>",
    "<textarea>",
    "</textarea>",
    "<script>",
    "</script>",
    "<Transition>",
    " v-if=\"a\"",
    " v-else",
    " v-for=\"",
    " in ",
    " v-for=\"a in b\"",
    " v-pre",
    " v-once",
    " v-memo=\"[]\"",
    " v-model=\"a\"",
    " :",
    " @",
    " #",
    " v-",
    " :key",
    " style=\"",
    "/*",
    "*/",
    "=>",
    "`${",
];

fn markup() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PIECES), 0..40).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_markup_compiles_with_spans_inside_it(text in markup(), switches: u8) {
        invariants::check_template(&text, switches);
    }

    #[test]
    fn any_text_compiles_with_spans_inside_it(text: String, switches: u8) {
        invariants::check_template(&text, switches);
    }

    #[test]
    fn any_markup_reads_as_a_file(text in markup()) {
        invariants::check_file(&text);
    }
}

#[test]
fn code_that_is_rewritten_to_its_own_length_is_not_taken_for_the_template() {
    const COMPAT: u8 = 1 << 2;
    for padding in 0..16 {
        let filtered = format!("{{{{ é |{}ü }}}}", " ".repeat(padding));
        invariants::check_template(&filtered, COMPAT);
        invariants::check_template(
            &format!("{{{{ '{}' + é + '&lt;é' }}}}", "&nGt;".repeat(padding)),
            0,
        );
    }
}

#[test]
fn a_character_that_starts_like_a_delimiter_is_not_cut() {
    const OTHER_DELIMITERS: u8 = 1 << 7;
    invariants::check_template("<style/</p>Ü x", OTHER_DELIMITERS);
}
