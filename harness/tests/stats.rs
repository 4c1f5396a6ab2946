//! `stats`: counts that were worked out on paper, and advice whose rewrite removes the waste.

mod common;

use blocktree::stats::{Advice, Counters, Meter, NodeStatus, Stats, WasteKind};
use blocktree::{Checker, Lane, Scenario};
use common::{Folder, blocktree, scenario};
use serde_json::{Value as Json, json};

fn measure(scenario: &Scenario) -> Stats {
    Meter::default().measure(scenario).unwrap()
}

fn counts([visited, created, props_compared, dom_ops, renders]: [u64; 5]) -> Counters {
    Counters { visited, created, props_compared, dom_ops, renders }
}

#[test]
fn one_dynamic_paragraph_among_three() {
    let stats = measure(&scenario(
        json!({ "template": "<div><p>{{ a }}</p><p>x</p><p>y</p></div>", "states": [{ "a": 1 }, { "a": 2 }] }),
    ));
    // The block lane makes and visits the div and the first p, and sets one text.
    assert_eq!(stats.block.counters, counts([2, 2, 0, 1, 1]));
    assert_eq!(stats.full.counters, counts([4, 4, 0, 1, 1]));
    assert_eq!(stats.skipped(), 0.5);
    // Without static caching, the two static paragraphs are made again but still not visited.
    assert_eq!(stats.without[2], counts([2, 4, 0, 1, 1]));
    assert_eq!(
        stats.updates[0].statuses,
        [NodeStatus::Visited, NodeStatus::Changed, NodeStatus::Skipped, NodeStatus::Skipped]
    );
    assert!(stats.advice.is_empty());
}

#[test]
fn flags_spare_the_static_props() {
    let template = "<a href='/' target='_top' :title='title' :class='kind'>home</a>";
    let stats = measure(&scenario(
        json!({ "template": template, "states": [{ "title": "a", "kind": "k" }, { "title": "b" }] }),
    ));
    assert_eq!(stats.block.counters, counts([1, 1, 2, 1, 1]));
    assert_eq!(stats.full.counters, counts([1, 1, 4, 1, 1]));
    assert_eq!(stats.without[1].props_compared, 4);
}

#[test]
fn what_a_teleport_sends_to_a_computed_target_is_measured() {
    let template = "<Teleport :to='`#pane-${id}`'><p>{{ text }}</p></Teleport>";
    let stats = Meter::default().measure_template(template, false).unwrap();
    let update = stats.updates.iter().find(|update| update.paths == ["text"]).unwrap();
    assert_eq!(update.statuses, [NodeStatus::Visited, NodeStatus::Changed]);
}

#[test]
fn a_rotation_moves_one_keyed_row() {
    let template = "<ul><li v-for='r in rows' :key='r'>{{ r }}</li></ul>";
    let stats = measure(&scenario(
        json!({ "template": template, "states": [{ "rows": [1, 2, 3] }, { "rows": [3, 1, 2] }] }),
    ));
    // The ul, the fragment and three rows.
    assert_eq!(stats.block.counters, counts([5, 5, 0, 1, 1]));
}

#[test]
fn stable_slots_and_cached_handlers_spare_a_render() {
    let stats = measure(&scenario(json!({
        "template": "<p>{{ n }}<Card>text</Card><Card @close='n = 0'/></p>",
        "components": { "Card": { "template": "<i><slot/></i>" } },
        "states": [{ "n": 1 }, { "n": 2 }],
    })));
    let renders = [stats.block.counters, stats.without[3], stats.without[4], stats.full.counters]
        .map(|it| it.renders);
    assert_eq!(renders, [1, 2, 2, 3]);
}

fn rows(order: impl Iterator<Item = u32>) -> Json {
    order.map(|id| json!({ "id": id, "name": format!("row {id}") })).collect()
}

fn list(template: &str, row: Json, count: u32, update: Json) -> Scenario {
    let first = json!({ "rows": rows(0..count), "n": 1, "extra": { "title": "t", "lang": "en" }, "pick": { "$function": "pick" } });
    scenario(
        json!({ "template": format!("<ul>{{{{ n }}}}{template}</ul>"), "components": { "Row": row }, "states": [first, update] }),
    )
}

/// Checks that `before` gets one piece of advice, and that `after` shows the same with less work and gets none.
fn advice_for(kind: WasteKind, before: &Scenario, after: &Scenario) -> Advice {
    let (mut wasteful, rewritten) = (measure(before), measure(after));
    assert_eq!(Vec::from_iter(wasteful.advice.iter().map(|advice| advice.kind)), [kind]);
    assert!(rewritten.advice.is_empty(), "{:?}", rewritten.advice);
    let html = |scenario| Checker::default().run(scenario, Lane::Block).0;
    assert_eq!(html(before), html(after));
    assert_eq!(html(before).len(), 2);
    let work = |it: Counters| it.created + it.props_compared + it.dom_ops + it.renders;
    assert!(work(rewritten.block.counters) < work(wasteful.block.counters));
    wasteful.advice.remove(0)
}

fn other_change() -> Json {
    json!({ "n": 2 })
}

#[test]
fn a_prop_that_is_a_new_object() {
    let row =
        json!({ "template": "<li>{{ user ? user.name : name }}</li>", "props": ["user", "name"] });
    let with = |template, count| list(template, row.clone(), count, other_change());
    let before = "<Row v-for='r in rows' :key='r.id' :user='{ name: r.name }'/>";
    let advice = advice_for(
        WasteKind::UnstableProp,
        &with(before, 3),
        &with("<Row v-for='r in rows' :key='r.id' :name='r.name'/>", 3),
    );
    assert_eq!(advice.change, "`n` changes from 1 to 2");
    assert_eq!(advice.location.start as usize, with(before, 3).template.find(":user").unwrap());
    // The scaled cost is what a real list of 100 rows wastes.
    assert_eq!(advice.per_100_rows.renders, 100);
    assert_eq!(advice.per_100_rows, measure(&with(before, 100)).advice[0].waste);
}

#[test]
fn a_prop_that_is_a_new_function() {
    let row = json!({ "template": "<li>{{ format(name) }}</li>", "props": ["format", "name"] });
    let with = |format| {
        list(
            &format!("<Row v-for='r in rows' :key='r.id' :name='r.name' :format='{format}'/>"),
            row.clone(),
            3,
            other_change(),
        )
    };
    advice_for(WasteKind::UnstableProp, &with("text => pick(text)"), &with("pick"));
}

#[test]
fn a_component_handler_that_cannot_be_cached() {
    let with = |emits| {
        list(
            "<Row v-for='r in rows' :key='r.id' @pick='pick(r)'/>",
            json!({ "template": "<li/>", "emits": emits }),
            3,
            other_change(),
        )
    };
    let advice = advice_for(WasteKind::UncachedHandler, &with(json!([])), &with(json!(["pick"])));
    assert_eq!(advice.caveat, None);
    // The root and three rows, and then the root alone.
    assert_eq!((advice.before.renders, advice.after.renders), (4, 1));
}

#[test]
fn an_element_handler_that_cannot_be_cached() {
    let with = |template| list(template, json!({ "template": "" }), 3, other_change());
    let after = "<ol @click='pick($event.target)'><li v-for='r in rows' :key='r.id'/></ol>";
    advice_for(
        WasteKind::UncachedHandler,
        &with("<ol><li v-for='r in rows' :key='r.id' @click='pick(r)'/></ol>"),
        &with(after),
    );
}

#[test]
fn dynamic_slots() {
    let row = json!({ "template": "<li><slot>{{ name }}</slot></li>", "props": ["name"] });
    let with = |template| list(template, row.clone(), 3, other_change());
    let after = "<Row v-for='r in rows' :key='r.id' :name='r.name'/>";
    advice_for(
        WasteKind::DynamicSlots,
        &with("<Row v-for='r in rows' :key='r.id'>{{ r.name }}</Row>"),
        &with(after),
    );
}

#[test]
fn a_directive_on_a_component() {
    let before = list(
        "<Row v-for='r in rows' :key='r.id' v-tooltip/>",
        json!({ "template": "<li/>" }),
        3,
        other_change(),
    );
    let after = list(
        "<Row v-for='r in rows' :key='r.id'/>",
        json!({ "template": "<li v-tooltip/>" }),
        3,
        other_change(),
    );
    advice_for(WasteKind::ComponentDirective, &before, &after);
}

#[test]
fn full_props() {
    let with = |props| {
        list(
            &format!("<li v-for='r in rows' :key='r.id' role='row' {props}/>"),
            json!({ "template": "" }),
            3,
            other_change(),
        )
    };
    let named = with(":title='extra.title' :lang='extra.lang'");
    advice_for(WasteKind::FullProps, &with("v-bind='extra'"), &named);
    advice_for(
        WasteKind::FullProps,
        &with(":[Object.keys(extra).at(0)]='extra.title' :lang='extra.lang'"),
        &named,
    );
}

#[test]
fn a_list_with_no_key_or_its_index_as_key() {
    let rotation = json!({ "rows": rows([4, 0, 1, 2, 3].into_iter()) });
    let with = |key, update| {
        list(
            &format!("<li v-for='(r, i) in rows' {key}>{{{{ r.name }}}}</li>"),
            json!({ "template": "" }),
            5,
            update,
        )
    };
    let keyed = with(":key='r.id'", rotation.clone());
    advice_for(WasteKind::MissingKey, &with("", rotation.clone()), &keyed);
    advice_for(WasteKind::IndexKey, &with(":key='i'", rotation.clone()), &keyed);
    advice_for(WasteKind::IndexKey, &with(":key='`row-${i}`'", rotation), &keyed);
    // Appending moves nothing, so nothing is wasted.
    assert!(measure(&with("", json!({ "rows": rows(0..6) }))).advice.is_empty());
}

fn vue(script: &str, template: &str) -> String {
    format!(
        "<script setup>\nimport {{ computed, ref }} from 'vue'\nimport Row from './Row.vue'\n{script}\n</script>\n<template>{template}</template>"
    )
}

/// The advice that `stats` gives on `List.vue`.
fn advice_on(name: &str, list: &str, row: &str, flags: &[&str]) -> Vec<Json> {
    let folder = Folder::new(&format!("stats-{name}"));
    folder.write("List.vue", list);
    folder.write("Row.vue", row);
    let ran = folder.run(&[&["stats", "--json", "List.vue"], flags].concat());
    ran.json()[0]["advice"].as_array().expect(&ran.stderr).clone()
}

const ROW: &str = "<script setup>defineProps(['name', 'on', 'user'])</script><template><li :class='{ on }'>{{ name }}<slot/></li></template>";
const PEOPLE: &str = "const people = Array.from({ length: 20 }, (_, id) => ({ id, name: `Person ${id}` }))\nconst picked = ref(1)";

#[test]
fn an_event_that_falls_through_is_declared_and_emitted() {
    let list = |more| {
        vue(
            PEOPLE,
            &format!(
                "<Row v-for='p in people' :key='p.id' {more} :on='p.id === picked' @click='picked = p.id'/>"
            ),
        )
    };
    let [advice] = &advice_on("click", &list(""), ROW, &[])[..] else { panic!() };
    assert_eq!(advice["before"]["renders"], 21);
    assert!(advice["after"]["renders"].as_u64() <= Some(3));
    assert!(advice["message"].as_str().unwrap().contains("with 20 rows"));
    assert!(
        advice["help"]
            .as_str()
            .unwrap()
            .contains("put `@click=\"$emit('click', $event)\"` on its root")
    );
    assert!(advice_on("click", &list("v-memo='[p.id === picked]'"), ROW, &["--all"]).is_empty());
}

#[test]
fn the_advice_on_a_handler_follows_the_child() {
    let list = vue(
        "defineProps(['rows'])\nconst n = ref(0)",
        "<b @click='n++'>{{ n }}</b><Row v-for='r in rows' :key='r.id' @pick='n = r.id'/>",
    );
    let with = |row: &str| advice_on("emits", &list, row, &["--all"]);
    let emitting = |script| {
        format!(
            "<script setup>{script}</script><template><li @click=\"$emit('pick')\"/></template>"
        )
    };
    assert_eq!(
        with(&emitting("defineEmits(['other'])"))[0]["help"],
        "declare `pick` in the `emits` of `Row`"
    );
    assert!(with(&emitting("defineEmits(['pick'])")).is_empty());
    let unknown = with(&emitting("import { names } from 'library'; defineEmits(names)"));
    assert!(
        unknown[0]["message"].as_str().unwrap().contains("this depends on `Row`")
            && unknown[0]["minor"] == true
    );
    // Declaring it would take the listener off the button.
    let forwarding = with(
        "<script setup>defineOptions({ inheritAttrs: false })</script><template><li><button v-bind='$attrs'/></li></template>",
    );
    assert!(forwarding[0]["help"].as_str().unwrap().starts_with("move the row"));
}

#[test]
fn a_memo_does_not_spare_the_rows_that_move() {
    let script = "const rows = ref(load())\nfunction drop(id) { rows.value = rows.value.filter(it => it.id !== id) }";
    let list = vue(
        script,
        "<Row v-for='r in rows' :key='r.id' v-memo='[r.name]' :name='r.name' @click='drop(r.id)'/>",
    );
    let [advice] = &advice_on("memo", &list, ROW, &[])[..] else { panic!() };
    assert_eq!(
        (&advice["cause"], &advice["after"]["renders"]),
        (&json!("uncached-handler"), &json!(1))
    );
}

#[test]
fn a_saving_grows_with_the_real_child_and_with_the_loops_across_components() {
    let list = vue(
        "defineProps(['rows'])\nconst n = ref(0)",
        "<b @click='n++'>{{ n }}</b><Row v-for='r in rows' :key='r.id' :user='{ on: r.on }'/>",
    );
    let saving = |row: &str| advice_on("cost", &list, row, &[])[0]["saving"].as_u64().unwrap();
    assert!(saving(&ROW.replace("<slot/>", &"<i>{{ user.on }}</i>".repeat(30))) > 3 * saving(ROW));

    let list = vue(
        "defineProps(['rows'])\nconst n = ref(0)",
        "<b @click='n++'/><Row v-for='r in rows' :key='r.id' :cells='r.cells' :n='n'/>",
    );
    let row = "<script setup>defineProps(['cells', 'n'])</script><template><p>{{ n }}<Cell v-for='c in cells' :key='c.id' :size='[c.size]'/></p></template>";
    let [advice] = &advice_on("nested", &list, row, &[])[..] else { panic!() };
    let paths = Vec::from_iter(
        advice["labels"].as_array().unwrap().iter().map(|it| it["path"].as_str().unwrap()),
    );
    assert_eq!(paths, ["Row.vue", "List.vue", "Row.vue"]);
    assert!(advice["message"].as_str().unwrap().contains("with 9 rows"));
}

#[test]
fn the_reasons_of_one_row_make_one_piece() {
    let list = vue(
        "defineProps(['rows', 'n'])",
        "{{ n }}<Row v-for='r in rows' :key='r.id' v-focus :user='{ r }'>{{ r.name }}</Row>",
    );
    let [advice] = &advice_on("merged", &list, ROW, &["--all"])[..] else { panic!() };
    assert_eq!(advice["labels"].as_array().unwrap().len(), 4);
}

#[test]
fn a_constant_object_is_not_blamed() {
    let list = vue(
        PEOPLE,
        "{{ picked }}<Row v-for='p in people' :key='p.id' :user='{ on: true }' @click='picked = p.id'/>",
    );
    let [advice] = &advice_on("constant", &list, ROW, &[])[..] else { panic!() };
    assert_eq!(advice["cause"], "uncached-handler");
    assert!(!advice["help"].as_str().unwrap().contains("user"));
}

#[test]
fn two_listeners_make_a_new_array() {
    let list = "<template><div>{{ n }}<Kid v-for='r in rows' :key='r' @keydown='stable' @keydown.esc='close()'/></div></template>";
    assert_eq!(advice_on("listeners", list, ROW, &[])[0]["cause"], "merged-listeners");
}

#[test]
fn what_saves_little_is_shown_on_request_and_claims_no_list() {
    let list = "<template><div>{{ n }}<Field v-focus/></div></template>";
    assert!(advice_on("minor", list, ROW, &[]).is_empty());
    let [advice] = &advice_on("minor", list, ROW, &["--all"])[..] else { panic!() };
    assert!(!advice["message"].as_str().unwrap().contains("rows"));
    assert!(advice["help"].as_str().unwrap().starts_with("move this `Field` into a component"));

    let menu = "const n = ref(0)\nconst rows = computed(() => [{ id: t('a') }, { id: t('b') }])";
    let list =
        vue(menu, "<b @click='n++'>{{ n }}</b><Row v-for='r in rows' :key='r.id' :user='{ r }'/>");
    assert_eq!(advice_on("minor", &list, ROW, &["--all"])[0]["minor"], true);
}

#[test]
fn no_advice_rests_on_what_an_app_does_not_do() {
    let cases = [
        ("", "<div>{{ n }}<KeepAlive><Row/></KeepAlive></div>"),
        // Only a new `format` would render this again.
        ("defineProps(['format'])", "{{ format(1) }}<Row v-for='r in 9' :key='r' :user='{ r }'/>"),
        // The rows do change with `unit`, though `label` cannot be evaluated.
        (
            "import { convert } from 'units'\nconst unit = ref('m')\nconst label = r => convert(r, unit.value)",
            "<input v-model='unit'><Row v-for='r in 9' :key='r' :name='label(r)' :user='{ r }'/>",
        ),
    ];
    let independent = vue(&cases[2].0.replace(", unit.value", ""), cases[2].1);
    assert_eq!(advice_on("none", &independent, ROW, &["--all"]).len(), 1);
    for (script, template) in cases {
        assert_eq!(
            advice_on("none", &vue(script, template), ROW, &["--all"]),
            Vec::<Json>::new(),
            "{template}"
        );
    }
}

#[test]
fn the_terminal_opens_with_ten_pieces_and_orders_files_by_waste() {
    let folder = Folder::new("stats-terminal");
    folder.write("Row.vue", ROW);
    for count in 1..=12 {
        let script = PEOPLE.replace("20", &(20 * count).to_string());
        let template = "<b @click='picked++'>{{ picked }}</b><Row v-for='r in people' :key='r.id' :user='{ r }'/>";
        folder.write(&format!("List{count:02}.vue"), vue(&script, template));
    }
    let (usual, all) = (folder.run(&["stats"]).stdout, folder.run(&["stats", "--all"]).stdout);
    assert_eq!([&usual, &all].map(|it| it.matches("warning[").count()), [10, 12]);
    assert!(usual.starts_with("warning[") && usual.contains("2 more worth a look"));
    let table = &usual[usual.find("The work of all updates").unwrap()..];
    assert!(
        ["List12", "List11", "List03", "total", "without stable slots"]
            .map(|it| table.find(it).unwrap())
            .is_sorted()
    );
    assert!(blocktree(&["stats", "examples/rows.json"]).stdout.contains("By state change"));
}
