// What must outlive a reload. It is read afresh each time, because other tabs share it.

export class Memory {
  constructor(name) {
    this.key = `scorekeeper ${name}`;
  }

  read() {
    return JSON.parse(localStorage.getItem(this.key)) ?? {};
  }

  /** One write, so that a phone that dies keeps all of the changes or none. */
  update(changes) {
    localStorage.setItem(this.key, JSON.stringify({ ...this.read(), ...changes }));
  }

  onChangeElsewhere(react) {
    addEventListener("storage", (event) => event.key === this.key && react());
  }
}
