//! What `script::analyze` gives beyond Vue's binding metadata, which the fixtures hold it to.

use std::path::Path;
use std::sync::Arc;

use blocktree_compiler::script::{
    self, Field, Literal, Loader, Module, PropDefault, Script, ValueType,
};
use blocktree_compiler::{Arena, BindingType, Code, sfc};
use oxc_span::GetSpan;

/// TypeScript files by specifier.
struct Files(Vec<(String, Arc<Module>)>);

impl Files {
    fn new(files: &[(&str, &str)]) -> Self {
        let module = |name, text| Module::parse(format!("{name}.ts").as_ref(), text).into();
        Self(files.iter().map(|&(name, text)| (name.into(), module(name, text))).collect())
    }
}

impl Loader for Files {
    fn load(&self, _: &Path, specifier: &str) -> Option<Arc<Module>> {
        self.0.iter().find(|file| file.0 == specifier).map(|file| file.1.clone())
    }
}

fn with_file<T>(text: &str, files: &Files, look: impl FnOnce(&Script<'_>) -> T) -> T {
    let arena = Arena::new();
    look(&script::analyze(&arena, &sfc::read(&arena, text), "a.vue".as_ref(), files))
}

fn with_setup<T>(code: &str, files: &Files, look: impl FnOnce(&Script<'_>) -> T) -> T {
    with_file(&format!("<script setup lang=ts>{code}</script>"), files, look)
}

fn names(script: &Script<'_>) -> Vec<String> {
    script.props.iter().map(|prop| prop.name.clone()).collect()
}

#[test]
fn spans_count_from_the_start_of_the_file() {
    let text = "<template>é</template><script setup>
        const { size: width = 4 } = defineProps({ size: Number })
    </script><script>import Row from './Row.vue'</script>";
    with_file(text, &Files::new(&[]), |script| {
        let prop = &script.props[0];
        assert_eq!((&text[prop.span.range()], prop.local), ("size", Some("width")));
        let PropDefault::Value(default) = prop.default else { panic!("{prop:?}") };
        assert_eq!(default.span().source_text(text), "4");
        assert_eq!(&text[script.imports[0].span.range()], "Row");
    });
}

#[test]
fn options_are_read_through_constants_and_define_component() {
    let text = "<script lang=ts>
        const shared = { rows: { type: Array as PropType<string[]>, default: () => [] } }
        export default defineComponent({
            name: 'List', inheritAttrs: false, emits: ['pick'],
            props: { ...shared, format: { type: Function, default: () => '', required: true } },
        })
    </script>";
    let files = Files::new(&[]);
    with_file(text, &files, |script| {
        assert_eq!((script.name, script.inherit_attrs), (Some("List"), false));
        assert!(script.options.is_some() && script.has_all_props && script.emits == ["pick"]);
        let [rows, format] = &*script.props else { panic!("{:?}", script.props) };
        assert_eq!(rows.value_type(&files), ValueType::Array(ValueType::String.into()));
        assert!(matches!(rows.default, PropDefault::Factory(_)) && !rows.is_required);
        assert!(matches!(format.default, PropDefault::Value(_)) && format.is_required);
    });
    let mixed = "<script>export default { mixins: [a], props: ['b'] }</script>";
    with_file(mixed, &files, |script| assert!(!script.has_all_props && names(script) == ["b"]));
}

#[test]
fn a_type_is_described_across_files() {
    let files = Files::new(&[
        ("./index", "export * from './index'; export * from './row'"),
        ("./row", "export interface Row<T = 1> { id: T; size?: Size }; enum Size { Small = 's' }"),
    ]);
    let code = "import type { Row } from './index'; defineProps<{ rows: Row<number>[] | null }>()";
    let field = |name: &str, is_optional, value| Field { name: name.into(), is_optional, value };
    let row = ValueType::Object(vec![
        field("id", false, ValueType::Number),
        field("size", true, ValueType::Literal(Literal::String("s".into()))),
    ]);
    assert_eq!(
        with_setup(code, &files, |script| script.props[0].value_type(&files)),
        ValueType::Union(vec![ValueType::Array(row.into()), ValueType::Null])
    );
}

#[test]
fn a_missing_type_leaves_the_rest_and_a_warning() {
    let code = "import type { Base } from 'kit'
        interface Props extends Base { open: boolean }
        defineProps<Props>()";
    with_setup(code, &Files::new(&[]), |script| {
        assert!(names(script) == ["open"] && !script.has_all_props && !script.has_errors());
        assert_eq!(script.binding("open"), Some(&BindingType::Props));
        assert!(script.diagnostics[0].message.ends_with("`Base` of `kit` cannot be resolved"));
    });
}

#[test]
fn a_broken_script_is_an_error_at_its_place() {
    for (code, place) in [
        ("const a = 1 const b", ""),
        ("defineProps(['a']); defineProps(['b'])", "defineProps(['b'])"),
        ("export const a = 1", "export const a = 1"),
    ] {
        let text = format!("<template/><script setup>{code}</script>");
        with_file(&text, &Files::new(&[]), |script| {
            let error = &script.diagnostics[0];
            assert_eq!((error.code, &text[error.span.range()]), (Code::InvalidScript, place));
            assert!(error.span.start >= 25);
        });
    }
}

#[test]
fn endless_and_explosive_types_end() {
    let numbered = |count, line: fn(usize) -> String| String::from_iter((0..count).map(line));
    let files =
        Files::new(&[("./a", "export { T } from './b'"), ("./b", "export { T } from './a'")]);
    for types in [
        "import type { T } from './a'".into(),
        "type T = U; type U = T".into(),
        "interface T extends T, T { a: T['a'] }".into(),
        "type T = G<1>; type G<A> = G<[A, A]> & G<A | A>".into(),
        "type D = '0'|'1'|'2'|'3'; type E = `${D}${D}${D}${D}`; type T = { [K in `${E}${E}${E}${E}`]: 1 }".into(),
        numbered(100, |n| format!("type T{n} = T{0} | T{0};", n + 1)) + "type T = { a: T0 }",
        numbered(50_000, |n| format!("type T{n} = T{}\n", n + 1)) + "type T = T0",
        format!("type T = {}{{}}", "{ a: 1 } | ".repeat(2000)),
        format!("type T = {{ a: string{} }}", "[]".repeat(4000)),
        format!("namespace {}a {{}} type T = {0}a", "a.".repeat(2000)),
    ] {
        with_setup(&format!("{types}\ndefineProps<T>(); defineEmits<T>()"), &files, |script| {
            assert!(!script.has_errors(), "{:?}", script.diagnostics);
            script.props.iter().for_each(|prop| drop(prop.value_type(&files)));
        });
    }
}

#[test]
fn a_long_script_is_read_and_a_deep_one_is_refused() {
    let files = Files::new(&[]);
    let long = String::from_iter((0..30_000).map(|n| format!("const a{n} = b < {n}\n")));
    let count =
        with_setup(&long, &files, |script| script.bindings.as_ref().unwrap().bindings.len());
    assert_eq!(count, 30_000);
    for deep in ["[", "a = ", "if (a)\n", "if (a)\nb: ", "typeof\n", "new\n", "() =>\n"] {
        with_setup(&deep.repeat(200_000), &files, |script| {
            assert!(script.diagnostics[0].message.contains("past the limit"), "{deep}");
        });
    }
}
