//! Invented states: they reach each binding, and they raise no false alarm.

use blocktree::{Checker, Verdict};
use blocktree_compiler::ir::{Expr, PatchFlag, Tag};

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
        "<u>{{ rows.filter(row => row.done).map(row => row.label).join() }}</u>",
        "<Card><template #body='{ item }'><u>{{ item.label }}</u></template></Card>",
        "<component :is='wrapper'><u>{{ text }}</u></component>",
        "<slot><p v-if='a'><u>{{ text }}</u></p></slot>",
        "<Teleport to='#dialogs'><u>{{ text }}</u></Teleport>",
    ];
    for template in templates {
        assert!(reaches_the_binding(template), "{template}");
        assert_eq!(verdict(template), Verdict::Ok, "{template}");
    }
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
fn what_cannot_be_simulated_is_never_ok() {
    let templates = [
        "<p>{{ Math.random() }}</p>",
        "<p v-for='row in rows.reverse()'>{{ row }}</p>",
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
