//! Finding a project's components, in folders that are laid out as real ones are.

use std::fs;
use std::path::PathBuf;

use blocktree::project::Resolver;
use blocktree_compiler::{Arena, sfc};
use tempfile::TempDir;

struct Folder {
    root: PathBuf,
    resolver: Resolver,
    _guard: TempDir,
}

impl Folder {
    /// Each file is its name, a space and its text.
    fn new(files: &[&str]) -> Self {
        let guard = tempfile::tempdir().unwrap();
        let root = guard.path().canonicalize().unwrap();
        for file in files {
            let (name, text) = file.split_once(' ').unwrap_or((file, "<template/>"));
            fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
            fs::write(root.join(name), text).unwrap();
        }
        Self { root, resolver: Resolver::new(), _guard: guard }
    }

    /// Checks the file that each tag in `file` stands for. An empty name means none.
    #[track_caller]
    fn expect(&self, file: &str, tags: &[(&str, &str)]) {
        let (arena, path) = (Arena::new(), self.root.join(file));
        let text = fs::read_to_string(&path).unwrap();
        let script = self.resolver.analyze(&arena, &sfc::read(&arena, &text), &path);
        for &(tag, name) in tags {
            let expected = (!name.is_empty()).then(|| self.root.join(name));
            assert_eq!(self.resolver.component(&script, tag), expected, "<{tag}>");
        }
    }
}

#[test]
fn imports_lead_through_aliases_and_barrels() {
    let folder = Folder::new(&[
        "package.json {}",
        r#"tsconfig.json { "extends": "missing", /**/ "compilerOptions": { "paths": { "@kit/*": ["./kit/*"] } }, }"#,
        "vite.config.ts export default { resolve: { alias: { '#ui': fileURLToPath(new URL('./kit', import.meta.url)) } } }",
        "kit/index.ts export * from './index'; export * from './more'; export * as Menu from './more'",
        "kit/more.ts import Item from './Item.vue'; export { Item }; export const Lazy = defineAsyncComponent({ loader: () => import('./Item.vue') })",
        "kit/Item.vue",
        "src/Row.vue",
        "node_modules/lib/Button.vue",
        "src/App.vue <script setup>
            import A from '@/Row.vue'; import B from '~/Row'; import MyItem from '@kit/Item.vue'
            import { Item, Lazy, Menu, Absent } from '#ui'
            import Button from 'lib/Button.vue'; import Raw from './Row.vue?raw'
            const Late = defineAsyncComponent(() => import('../kit').then(m => m.Item))
            const Loop = Pool, Pool = Loop.a, Either = a ? A : Item
        </script>",
    ]);
    let (row, item) = ("src/Row.vue", "kit/Item.vue");
    folder.expect("src/App.vue", &[("A", row), ("B", row), ("my-item", item), ("Item", item)]);
    folder.expect("src/App.vue", &[("Lazy", item), ("Menu.Item", item), ("Late", item)]);
    folder.expect(
        "src/App.vue",
        &["Absent", "Button", "Raw", "Loop", "Either", "Row"].map(|it| (it, "")),
    );
    folder.expect("src/App.vue", &[("App", "src/App.vue")]);
}

#[test]
fn registrations_count_and_a_broken_tsconfig_costs_nothing_else() {
    let folder = Folder::new(&[
        "package.json {}",
        "tsconfig.json {{{",
        "src/A.vue",
        "src/B.vue",
        "src/main.js import A from './A.vue'; import B from './B.vue'
            app.component('one-a', A).component('Both', A).component('Both', B).component('Own', A)
            const all = { Looped: B }
            for (const name in all) app.component(name, all[name])
            Object.entries({ Listed: A }).forEach(([name, it]) => app.component(name, it))",
        "src/a.spec.js import B from './B.vue'; app.component('OneA', B)",
        ".gitignore components.d.ts",
        "components.d.ts declare module 'vue' { interface GlobalComponents { Typed: typeof import('./src/B.vue')['default'] } }",
        "src/Page.vue <script>import B from '@/B.vue'
            export default { name: 'Tree', components: { Own: B, Listed: {} } }</script>",
    ]);
    let (a, b) = ("src/A.vue", "src/B.vue");
    folder.expect(
        "src/Page.vue",
        &[("OneA", a), ("Both", ""), ("own", b), ("looped", b), ("Typed", b)],
    );
    folder.expect("src/Page.vue", &[("B", ""), ("Listed", ""), ("tree", "src/Page.vue")]);
    folder.expect("src/B.vue", &[("Listed", a)]);
    assert!(!folder.resolver.project(&folder.root.join(a)).auto_imports_vue());
}

#[test]
fn nuxt_names_components_after_their_folders() {
    let folder = Folder::new(&[
        "package.json {}",
        "nuxt.config.ts export default defineNuxtConfig({})",
        "app/components/nav/button/Explore.vue",
        "app/components/account/AccountCard.client.vue",
        "app/components/user-list/index.vue",
        "layers/base/nuxt.config.ts export default defineNuxtConfig({ components: [{ path: '~/ui', prefix: 'U', pathPrefix: false }] })",
        "layers/base/ui/deep/Tag.vue",
        "app/app.vue <script setup>import { UserList as List } from '#components'</script>",
    ]);
    folder.expect(
        "app/app.vue",
        &[
            ("NavButtonExplore", "app/components/nav/button/Explore.vue"),
            ("Explore", ""),
            ("lazy-account-card", "app/components/account/AccountCard.client.vue"),
            ("List", "app/components/user-list/index.vue"),
            ("UTag", "layers/base/ui/deep/Tag.vue"),
        ],
    );
    assert!(folder.resolver.project(&folder.root.join("app/app.vue")).auto_imports_vue());
}

#[test]
fn unplugin_names_components_after_their_files() {
    let folder = Folder::new(&[
        "package.json {}",
        "vite.config.js import Components from 'unplugin-vue-components/vite'
            import Auto from 'unplugin-auto-import/vite'
            export default { plugins: [Components({ dirs: ['ui'] }), Auto({ imports: ['vue'] })] }",
        "ui/form/c-input.vue",
        "ui/card/index.vue",
        "ui/a/Twice.vue",
        "ui/b/Twice.vue",
        "App.vue",
    ]);
    let tags = [("CInput", "ui/form/c-input.vue"), ("card", "ui/card/index.vue"), ("Twice", "")];
    folder.expect("App.vue", &tags);
    assert!(folder.resolver.project(&folder.root.join("App.vue")).auto_imports_vue());
}

#[test]
fn a_package_of_a_monorepo_is_read_from_its_sources() {
    let folder = Folder::new(&[
        "pnpm-workspace.yaml packages:",
        "pnpm-lock.yaml importers:\n\n  app:\n    dependencies:\n      vue:\n        specifier: ^3.5.0\n        version: 3.5.30(typescript@5.9.3)\n",
        r#"kit/package.json { "name": "@my/kit", "main": "dist/index.js", "dependencies": { "vue": "^2.7.0" } }"#,
        "kit/src/index.ts export { default as Tag } from './Tag.vue'; export interface Props { size: 1 }",
        "kit/src/Tag.vue",
        "app/package.json {}",
        "app/App.vue <script setup lang=ts>import { Tag, type Props } from '@my/kit'; defineProps<Props>()</script>",
    ]);
    folder.expect("app/App.vue", &[("Tag", "kit/src/Tag.vue")]);
    let (arena, path) = (Arena::new(), folder.root.join("app/App.vue"));
    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(
        folder.resolver.analyze(&arena, &sfc::read(&arena, &text), &path).props[0].name,
        "size"
    );

    let [app, kit] =
        [path, folder.root.join("kit/src/Tag.vue")].map(|it| folder.resolver.project(&it));
    let [locked, allowed] = [&app, &kit].map(|project| project.vue_version().unwrap());
    assert!(locked.text == "3.5.30" && locked.is_exact && !locked.is_vue_2());
    assert!(!allowed.is_exact && allowed.is_vue_2());
    assert_eq!(Vec::from_iter(kit.vue_files()), [folder.root.join("kit/src/Tag.vue")]);
}

#[test]
fn the_config_names_what_cannot_be_guessed() {
    let folder = Folder::new(&[
        "package.json {}",
        r#"blocktree.json { "aliases": { "kit": "lib/kit" }, "componentFolders": ["widgets"] }"#,
        "lib/kit/Item.vue",
        "widgets/forms/date-picker.vue",
        "src/App.vue <script setup>import Item from 'kit/Item.vue'</script>",
    ]);
    let tags = [
        ("Item", "lib/kit/Item.vue"),
        ("DatePicker", "widgets/forms/date-picker.vue"),
        ("Forms", ""),
    ];
    folder.expect("src/App.vue", &tags);
}
