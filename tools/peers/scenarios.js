// Lists of any length, to time.

const CELLS = '<td class="id">{{ row.id }}</td><td><a @click="picked = row.id">{{ row.label }}</a></td><td><a class="remove">×</a></td>'

export const TABLE = { template: `<table><tr v-for="row in rows" :key="row.id" :class="{ on: row.id === picked }">${CELLS}</tr></table>` }

export const TABLE_OF_COMPONENTS = {
  template: '<table><Row v-for="row in rows" :key="row.id" :row="row" :on="row.id === picked" /></table>',
  components: { Row: { template: `<tr :class="{ on }">${CELLS}</tr>`, props: ['row', 'on'] } },
}

/** Much that the table lacks: a list of classes, a style, a template literal, a method, branches and a slot. */
export const CARDS = {
  template: `<section><article v-for="(row, i) in rows" :key="row.id" :class="['card', i % 2 ? 'odd' : 'even', { on: picked === row.id }]" :style="{ order: i }">
    <h2 :title="\`#\${row.id}\`">No. {{ i + 1 }}: {{ row.label }}</h2>
    <p v-if="row.label.length > 6">long <b>{{ row.label.toUpperCase() }}</b></p><p v-else>short</p>
    <Tag :n="row.id">{{ row.label }}</Tag>
  </article></section>`,
  components: { Tag: { template: '<span :data-n="n"><slot/></span>', props: ['n'] } },
}

/**
 * The first state of a list of `count` rows, and three updates to it.
 * @param {number} count
 */
export function listStates(count) {
  const rows = Array.from({ length: count }, (_, id) => ({ id, label: `row ${id}` }))
  return {
    first: { rows, picked: 0 },
    select: { picked: 5 },
    edit: { rows: rows.map(row => (row.id % 10 === 0 ? { ...row, label: `${row.label}!` } : row)) },
    reorder: { rows: rows.map((_, index) => rows[(index * 7919) % count]) },
  }
}

/**
 * A list of cards that goes through all three updates.
 * @param {number} count
 */
export const cards = count => ({ ...CARDS, states: Object.values(listStates(count)) })

/** @type {(count: number, piece: (index: number) => string) => string} */
export const repeat = (count, piece) => Array.from({ length: count }, (_, index) => piece(index)).join('')
