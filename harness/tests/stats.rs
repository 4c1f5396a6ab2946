//! `stats`: counts that were worked out on paper, and advice whose rewrite removes the waste.

mod common;

use blocktree::stats::{Advice, Counters, Meter, NodeStatus, Stats, WasteKind, declared_emits};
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
    let stats = Meter::default().measure_template(template, false, &Default::default()).unwrap();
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

#[test]
fn a_handler_costs_nothing_if_the_imported_child_declares_its_event() {
    let folder = Folder::new("stats-emits");
    let parent = "<script setup>import Row from './Row.vue'</script><template>{{ n }}<Row v-for='r in rows' :key='r.id' @pick='go(r)'/></template>";
    let parent = folder.write("List.vue", parent);
    let messages = || {
        Vec::from_iter(
            blocktree(&["stats", "--json", &parent]).json()[0]["advice"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| it["message"].to_string()),
        )
    };
    assert!(messages()[0].contains("this depends on `Row`"));
    folder.write("Row.vue", "<script setup>defineEmits(['other'])</script>");
    assert!(!messages()[0].contains("depends"));
    folder.write("Row.vue", "<script setup>defineEmits(['pick'])</script>");
    assert!(messages().is_empty());
}

#[test]
fn events_are_read_where_they_are_written_out() {
    let events = |script: &str| {
        declared_emits(&format!("<script lang='ts'>{script}</script>"))
            .map(|events| events.join(" "))
    };
    let written_out = [
        "const emit = defineEmits(['a', 'b'])",
        "defineEmits({ a: null, 'b': () => true })",
        "defineEmits<{ a: [id: number], b: [] }>()",
        "defineEmits<{ (event: 'a' | 'b'): void }>()",
        "export interface Events { (e: 'a'): void, (e: 'b'): void }\ndefineEmits<Events>()",
        "export default { name: 'X', emits: ['a', 'b'] }",
        "export default defineComponent({ emits: { a: null, b: null } })",
    ];
    written_out
        .into_iter()
        .for_each(|script| assert_eq!(events(script).as_deref(), Some("a b"), "{script}"));
    assert_eq!(events("defineModel('open')").as_deref(), Some("update:open"));
    for script in [
        "defineEmits(names)",
        "defineEmits<Imported>()",
        "export default { extends: Base }",
        "defineEmits([...more])",
        "let = = 1",
    ] {
        assert_eq!(events(script), None, "{script}");
    }
}

#[test]
fn the_table_puts_the_worst_file_first() {
    let ran = blocktree(&["stats", "examples/rows.json", "examples/stale-invoice.vue"]);
    let order = ["stale-invoice.vue", "rows.json", "total", "without stable slots"]
        .map(|text| ran.stdout.find(text).unwrap());
    assert!(order.is_sorted(), "{}", ran.stdout);
    assert!(blocktree(&["stats", "examples/rows.json"]).stdout.contains("By state change"));
}
