//! Invented states: they reach each binding, and they raise no false alarm.

use blocktree::{Checker, Verdict};
use blocktree_compiler::ir::{Expr, PatchFlag, PatchFlags, Tag, VNodeCall};

/// Takes the flag off each `<u>`, so that the check passes unless that element's text changes while it is shown.
fn reaches_the_binding(template: &str) -> bool {
    let mut checker = Checker::default().with_tamper(Box::new(|program| {
        program.walk_mut(&mut |expr| {
            if let Expr::VNode(call) = expr
                && matches!(call.tag, Tag::Element("u"))
            {
                call.patch_flag = PatchFlag::NONE;
            }
        });
    }));
    checker.check_template(&format!("<div>{template}</div>"), false).verdict() == Verdict::Mismatch
}

/// Whether `check` notices when `damage` is done to each vnode that has a `title`.
fn notices(template: &str, damage: fn(&mut VNodeCall<'_>)) -> bool {
    assert_eq!(verdict(template), Verdict::Ok, "{template}");
    let text = template.to_owned();
    let mut checker = Checker::default().with_tamper(Box::new(move |program| {
        let source = program.source;
        program.walk_mut(&mut |expr| {
            if let Expr::VNode(call) = expr
                && source == text
                && source[call.span.range()]
                    .split('>')
                    .next()
                    .is_some_and(|tag| tag.contains(" title"))
            {
                damage(call);
            }
        });
    }));
    checker.check_template(template, true).verdict() == Verdict::Mismatch
}

fn drop_flags(call: &mut VNodeCall<'_>, dropped: PatchFlags) {
    call.patch_flag = PatchFlag::Bits(call.patch_flag.bits() - dropped);
}

fn verdict(template: &str) -> Verdict {
    Checker::default().check_template(template, true).verdict()
}

#[test]
fn each_kind_of_condition_is_met() {
    let conditions = [
        "!a && b && !c",
        "size === 'small' && kind !== 'plain'",
        "user && user.role === 'admin' && !user.banned",
        "count > 10 && count <= 20",
        "items.length === 0",
        "items.length > 5",
        "!items?.length && ready",
        "tags.includes('new')",
        "['a', 'b'].includes(mode)",
        "name.startsWith('lucide-')",
        "typeof icon === 'string' && !isHidden(icon)",
        "Array.isArray(value) && value.indexOf(2) >= 0",
        "total === null",
        "missing === undefined",
        "left === right",
        "prop(item, 'icon') && !prop(item, 'hidden')",
        "$slots.header && !$slots.footer",
        "rows.some(row => row.state === 'failed')",
        "editing === `${row.kind}-${row.id}`",
    ];
    for condition in conditions {
        assert!(
            reaches_the_binding(&format!("<p v-if=\"{condition}\"><u>{{{{ text }}}}</u></p>")),
            "{condition}"
        );
    }
}

#[test]
fn a_branch_is_reached_past_the_earlier_ones() {
    let chain = "<p v-if='a && kind === 1'/><p v-else-if='a && kind === 2'/><p v-else-if='a'><u>{{ text }}</u></p>";
    assert!(reaches_the_binding(chain));
}

#[test]
fn each_kind_of_binding_changes() {
    let templates = [
        "<p v-for='row in rows' :key='row.id'><u>{{ row.label }}</u></p>",
        "<p v-for='row in rows' :key='row.id'><u>{{ format(row) }}</u></p>",
        "<p v-for='row in rows' :key='row.id'><b v-if='row.id === selected'><u>{{ row.label }}</u></b></p>",
        "<p v-for='(value, name, index) in record' :key='name'><u>{{ value.label }}</u></p>",
        "<p v-for='group in groups' :key='group.id'><b v-for='{ id, label } in group.items' :key='id'><u>{{ label }}</u></b></p>",
        "<u>{{ labels[kind].text }}</u>",
        "<u>{{ price.toFixed(2) }}</u>",
        "<u>{{ name.charAt(0) }}</u>",
        "<u>{{ $t('title') }}</u>",
        "<u>{{ $attrs.title }}</u>",
        "<u>{{ $props.title }}</u>",
        "<u>{{ new Date(when).toLocaleDateString() }}</u>",
        "<u>{{ require(`./${name}.png`).default }}</u>",
        "<u>{{ rows.filter(row => row.done).map(row => row.label).join() }}</u>",
        "<Card><template #body='{ item }'><u>{{ item.label }}</u></template></Card>",
        "<component :is='wrapper'><u>{{ text }}</u></component>",
        "<slot><p v-if='a'><u>{{ text }}</u></p></slot>",
        "<slot v-if='$slots.default'><p v-if='a'><u>{{ text }}</u></p></slot>",
        "<p v-for='n in total - 2' :key='n'><u>{{ total }}</u></p>",
        "<p v-for='row in rows' :key='keyOf(row)'><u>{{ row.label }}</u></p>",
        "<Teleport to='#dialogs'><u>{{ text }}</u></Teleport>",
    ];
    for template in templates {
        assert!(reaches_the_binding(template), "{template}");
        assert_eq!(verdict(template), Verdict::Ok, "{template}");
    }
}

#[test]
fn each_kind_of_prop_changes() {
    let templates = [
        "<p><img title :width='width'></p>",
        "<p><label title :disabled='isOff'/></p>",
        "<p><input title :disabled='state'>{{ state }}</p>",
        "<p><Card title v-bind='$props'/></p>",
        "<p><input title type='date' v-model='day'></p>",
        "<p><input title type='range' v-model='size'></p>",
        "<p><Slider title :values='values'/>{{ values[0] }}</p>",
        "<p><component title :is='column.footer' :column='column'/></p>",
        "<p><i v-if='typeof icon === \"string\"'/><component v-else title :is='icon' :size='size'/></p>",
        // Fallback content is diffed in full, unless the tag is an element.
        "<slot><component title :is='tag' :size='size'/></slot>",
    ];
    for template in templates {
        assert!(notices(template, |call| call.patch_flag = PatchFlag::NONE), "{template}");
    }
}

#[test]
fn a_slot_changes_while_its_component_has_no_other_reason_to_update() {
    let templates = [
        "<p v-for='row in rows' :key='row.id'><Card title @pick='pick(row)'>{{ row.label }}</Card></p>",
        "<p v-for='row in rows' :key='keyOf(row)'><Card title>{{ row.label }}</Card></p>",
    ];
    for template in templates {
        assert!(
            notices(template, |call| drop_flags(call, PatchFlags::DYNAMIC_SLOTS)),
            "{template}"
        );
    }
}

fn causes(template: &str, seed: u64) -> Vec<&'static str> {
    let report = Checker::default().with_seed(seed).check_template(template, false);
    report.findings.iter().map(|finding| finding.cause.name()).collect()
}

fn fields(count: usize) -> String {
    let field =
        |n| format!("<input v-model='form.f{n}'><b v-if='errors.f{n}'>{{{{ errors.f{n} }}}}</b>");
    (0..count).map(field).collect()
}

#[test]
fn each_pair_of_branches_is_switched_between_on_any_seed() {
    let chain = "<p v-if='n === 1' :key='3'>a</p><p v-else-if='n === 2'>b</p><p v-else-if='n === 3'>c</p>\
        <p v-else-if='n === 4'>d</p><p v-else>e</p>";
    for seed in 0..10 {
        assert_eq!(causes(chain, seed), ["key-equals-branch-key"], "seed {seed}");
    }
}

#[test]
fn a_fault_is_found_in_a_long_form() {
    let fault = "<div v-if='count > 3'><p v-bind='{ key: k }'><b>{{ s }}</b></p></div>";
    for seed in 0..3 {
        let found = causes(&format!("<form>{}{fault}</form>", fields(300)), seed);
        assert_eq!(found, ["key-in-spread"], "seed {seed}");
    }
}

#[test]
fn independent_fields_share_their_steps() {
    let [short, long] =
        [10, 300].map(|count| Checker::default().check_template(&fields(count), false));
    assert_eq!((long.verdict(), long.steps, long.unchecked), (Verdict::Ok, short.steps, vec![]));
}

#[test]
fn what_was_never_on_screen_is_named() {
    let template = "<div><p v-if='a'>{{ a }}<b v-if='!a'><i>{{ text }}</i></b></p></div>";
    let unchecked = Checker::default().check_template(template, false).unchecked;
    let found =
        Vec::from_iter(unchecked.iter().map(|it| (it.location.unwrap().start as usize, it.reason)));
    assert_eq!(found, [(template.find("<b").unwrap(), "it was never on screen")]);
}

#[test]
fn a_listener_that_assigns_to_a_stale_row_is_noticed_however_large_the_row() {
    let members: String = (0..40).map(|n| format!("{{{{ row.member{n} }}}}")).collect();
    let template = format!(
        "<p v-for='row in rows' :key='row.id'>{members}<b title @click='row.member0 = 1'/></p>"
    );
    assert!(notices(&template, |call| call.patch_flag = PatchFlag::NONE));
}

#[test]
fn a_range_follows_its_bounds_as_in_chromium() {
    assert_eq!(verdict("<input type='range' min='0' :max='duration' :value='time'>"), Verdict::Ok);
}

#[test]
fn too_many_tags_are_refused() {
    let report = Checker::default().check_template(&"<hr>".repeat(100_001), false);
    assert_eq!(report.problems[0].message, "over the limit of 100000 tags in a template");
}

#[test]
fn rows_move_while_they_show_a_branch() {
    let template = "<template title v-for='row in rows' :key='keyOf(row, 1)'><p v-if='!isHidden(row)'/></template>";
    assert!(notices(template, |call| if call.disable_tracking {
        (call.patch_flag, call.disable_tracking) = (PatchFlags::STABLE_FRAGMENT.into(), false);
    }));
}

#[test]
fn the_content_of_a_slot_has_something_to_unmount() {
    let template = "<ul><li title v-for='row in rows' :key='row'><slot/></li></ul>";
    assert!(notices(template, |call| drop_flags(call, PatchFlags::KEYED_FRAGMENT)));
}

#[test]
fn what_the_author_asked_for_is_no_finding() {
    let templates = [
        "<p v-once>{{ text }}</p>",
        "<div><p v-if='a' v-once>{{ text }}</p><p v-else>{{ text }}</p></div>",
        "<div v-if='a'><Card><b v-once>{{ text }}</b></Card></div>",
        "<p v-memo='[a]'>{{ a }} {{ text }}</p>",
        "<p v-for='row in rows' :key='row.id' v-memo='[row.id === selected]'>{{ row.label }}</p>",
        "<KeepAlive><component :is='view' :title='title'/></KeepAlive>",
        "<label v-for='it in items' :key='it.id'><input type='radio' :name='name' :checked='it.on'></label>",
        "<select><option v-for='it in items' :key='it.id' :selected='it.on'>{{ it.id }}</option></select>",
        "<Teleport v-if='a' to='body'><p>one</p></Teleport><Teleport v-if='b' to='body'><p>two</p></Teleport>",
    ];
    templates
        .into_iter()
        .for_each(|template| assert_eq!(verdict(template), Verdict::Ok, "{template}"));
}

#[test]
fn what_no_user_can_see_is_no_finding() {
    let templates = [
        "<button v-if='onClose' @click='onClose'/><button @click.stop='onClose' @keyup.enter='onClose'/>",
        "<input @keydown.esc='open = false' @keydown='onKey'>",
        "<a @click='labels[0].handler' @focus='find(id).focus'/>",
        "<a @click='(event: MouseEvent) => { event.preventDefault(); $refs.menu.focus() }'/>",
        "<select><option v-for='it in options' :key='it' :value='it'>{{ it }}</option></select>",
        "<Suspense v-if='a'><Card :title='title'/></Suspense>",
        "<p v-for='row in rows' :key='row.kind' :class='row.kind === \"x\"'/>",
    ];
    templates
        .into_iter()
        .for_each(|template| assert_eq!(verdict(template), Verdict::Ok, "{template}"));
}

#[test]
fn options_computed_targets_and_keys_of_text_are_supplied() {
    for template in [
        "<u>{{ $options.labels.close }}</u>",
        "<Teleport v-for='tab in tabs' :key='tab.id' :to='`#pane-${tab.id}`'><Card/><u>{{ a }}</u></Teleport>",
        "<Teleport to='#outer'><Teleport :to='`#inner-${id}`'><u>{{ a }}</u></Teleport></Teleport>",
        "<u v-for='(view, name) in views'>{{ name.toLowerCase() }} {{ view }}</u>",
    ] {
        assert_eq!(verdict(template), Verdict::Ok, "{template}");
        assert!(reaches_the_binding(template), "{template}");
    }
}

#[test]
fn what_cannot_be_simulated_is_never_ok() {
    let templates = [
        "<p>{{ Symbol() }}</p>",
        "<p :title='$refs.other.title'/>",
        "<p v-if='a'>{{ class {} }}</p>",
        "<p>{{ null.length }}</p>",
    ];
    templates
        .into_iter()
        .for_each(|template| assert_eq!(verdict(template), Verdict::Unsupported, "{template}"));
}

#[test]
fn a_finding_is_short_and_stands_alone() {
    let template = "<h1>{{ title }}</h1><Card :a='a'><ol><li v-for='town in towns' :key='town.id'><b v-once>{{ town.name }}</b></li></ol><slot/></Card>";
    let finding = Checker::default().check_template(template, false).findings.remove(0);
    assert_eq!(finding.step(), 0);
    assert_eq!(finding.location().unwrap().start as usize, template.find("<b v-once").unwrap());
    let saved = blocktree::Scenario::parse(&finding.scenario.to_json()).unwrap();
    assert_eq!(Checker::default().check(&saved).findings[0].cause, finding.cause);
}

#[test]
fn everyday_expressions_are_judged() {
    let expressions = [
        "name.trim().toLocaleLowerCase()",
        "(price * 2).toLocaleString('en', { style: 'currency' }) + when.toLocaleString()",
        "[...rows].sort((a, b) => a.name.trim().localeCompare(b.name))",
        "items[Math.floor(Math.random() * items.length)] + Math.random().toString(36)",
        "new Date(when).toLocaleDateString() + Date.now()",
        "failure instanceof Error ? failure.message : failure",
        "list.find(it => it.id === chosen)!.caption",
        "list.find(it => it.kind === 'main' && it.on)!.caption.trim()",
        "list.filter(it => it.id === chosen)[0].caption",
        "[{ id: 1, caption: 'a' }, { id: 2, caption: 'b' }].find(it => it.id === chosen)!.caption",
        "Object.fromEntries(params.entries())",
        "t('key', {}, raw = true)",
        "new Map(pairs).size",
        "Object.groupBy(rows, row => row.kind)",
        r"/^(\d{1,3}\.){3}\d{1,3}$/.test(address)",
    ];
    for expression in expressions {
        let template = format!("<u>{{{{ {expression} }}}}</u>");
        let report = Checker::default().check_template(&template, true);
        assert_eq!(report.verdict(), Verdict::Ok, "{expression}: {:?}", report.problems);
    }
    assert!(reaches_the_binding("<u>{{ (price * 2).toLocaleString() }}</u>"));
    assert!(reaches_the_binding("<u>{{ list.find(it => it.id === chosen).caption }}</u>"));
    assert!(reaches_the_binding("<p v-if='set.size'><u v-for='it in set'>{{ it.a.b }}</u></p>"));
    assert_eq!(verdict("<a @click='async () => { await save(); done = true }'/>"), Verdict::Ok);
}

#[test]
fn an_object_with_a_render_function_is_a_component() {
    assert_eq!(verdict("<component :is='{ render: draw }' :title='title'/>"), Verdict::Ok);
}

#[test]
fn a_refused_css_value_is_a_finding_only_where_the_template_makes_it() {
    let outcome = |style| {
        let report = Checker::default().check_template(&format!("<p :style=\"{style}\"/>"), false);
        (report.findings.len(), report.warnings.len())
    };
    assert_eq!(outcome("{ color: bad && 'red' }"), (1, 0));
    assert_eq!(outcome("{ width: `${box?.width}px` }"), (0, 1));
    assert_eq!(outcome("{ color: nullColor, width: isTrue + 'px', '--on': on && 1 }"), (0, 0));
}

#[test]
fn two_given_slots_that_are_patched_as_one_are_a_finding() {
    let template = r#"<slot name="z"/><slot v-if="z"/><slot v-else :name="$slots.one ? 'one' : 'two'">x</slot>"#;
    let report = Checker::default().check_template(template, false);
    assert!(report.findings.iter().any(|it| it.cause.name() == "outlet-key-hides-slot"));
}
