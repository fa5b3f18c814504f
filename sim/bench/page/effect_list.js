// One element for all the effects, which may be hundreds. It finds among them by itself.
export default {
  props: { rows: Array, picked: String },
  emits: ["picked"],
  data: () => ({ sought: "" }),
  computed: {
    found() {
      const words = this.sought.toLowerCase().split(" ");
      const has = (row) => words.every((x) => `${row.name} ${row.does} ${row.where}`.toLowerCase().includes(x));
      return this.rows.filter(has);
    },
  },
  updated() {
    if (this.inView !== this.picked) this.$el.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    this.inView = this.picked;
  },
  template: `
    <div class="effects">
      <q-input v-model="sought" dense outlined aria-label="Find" placeholder='Find a text, a location, 2DI, or "not defined"' />
      <div class="effect-list">
        <button v-for="row in found" :key="row.name" class="effect" :data-state="row.state" :title="row.where"
            :aria-current="row.name === picked" @click="$emit('picked', row.name)">
          <bdi v-for="part in ['name', 'share', 'does', 'where']" :class="part">{{ row[part] }}</bdi>
        </button>
      </div>
    </div>`,
};
