// One element for all the goals: NiceGUI goes over every element of a page at each update.
export default {
  props: { rows: Array },
  emits: ["picked"],
  template: `
    <div class="goal-list">
      <button v-for="row in rows" :key="row.name" class="goal" :class="{ working: row.waiting }"
          :data-state="row.state" :title="row.title" @click="$emit('picked', row.name)">
        <span v-for="part in ['sign', 'name', 'value', 'was', 'wanted']" :class="part">{{ row[part] }}</span>
      </button>
    </div>`,
};
