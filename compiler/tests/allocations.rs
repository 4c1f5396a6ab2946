//! How often a compile goes to the heap: a check on speed that a busy machine cannot disturb.

use blocktree_compiler::{Arena, Options, compile};

const ROW: &str = r#"
  <li v-for="(item, index) in items" :key="item.id" class="row" :class="{ active: index === at }">
    <Check v-model="item.done" @update:model-value="save(item, $event)" v-slot="{ label }">
      {{ label }}: {{ item.tags.map(tag => tag.name).join(', ') }}
    </Check>
    <b v-if="item.late">Late</b><slot v-else name="on-time" :due-date="item.due"/>
  </li>"#;

fn allocations(template: &str) -> u64 {
    let (mut arena, options) = (Arena::new(), Options::default());
    // An arena keeps only its largest chunk, so it takes a few rounds to be big enough.
    for _ in 0..3 {
        assert_eq!(compile(&arena, template, &options).diagnostics, []);
        arena.reset();
    }
    allocation_counter::measure(|| drop(compile(&arena, template, &options))).count_total
}

#[test]
fn with_a_warm_arena_only_the_code_is_on_the_heap() {
    assert_eq!(allocations(ROW), 1);
}

#[test]
fn the_count_does_not_follow_the_number_of_nodes() {
    // Beside the code, the parser's list of siblings has doubled three times, and the transforms have one.
    assert_eq!(allocations(&ROW.repeat(1000)), 5);
}
