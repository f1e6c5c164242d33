/** GpioChips with one chip. `history` has each request and release, and each change of an output's level. */
export function fakeChips() {
  const lines = new Map();
  const chips = {
    history: [],
    isPlugged: true,
    open: async () => whilePlugged(chip),
    isHigh: (line) => stateOf(line).isHigh,
    drive(line, ...levels) {
      stateOf(line).edges.push(...levels);
      stateOf(line).isHigh = levels.at(-1);
    },
  };
  const name = (isHigh) => (isHigh ? 'high' : 'low');
  const stateOf = (line) => lines.get(line) ?? lines.set(line, { isHigh: false, edges: [] }).get(line);

  function whilePlugged(result) {
    if (!chips.isPlugged) throw new Error('the chip has gone');
    return result;
  }

  function request(line, how) {
    const state = stateOf(line);
    if (state.isTaken) throw new Error(`line ${line} is in use`);
    Object.assign(state, { isTaken: true, edges: [] });
    chips.history.push(`request ${line} ${how}`);
    return () => {
      state.isTaken = false;
      chips.history.push(`release ${line}`);
    };
  }

  const chip = {
    close() {},
    requestOutput(line, first) {
      const release = request(line, name(first));
      stateOf(line).isHigh = first;
      function set(isHigh) {
        if (whilePlugged(stateOf(line).isHigh) !== isHigh) chips.history.push(name(isHigh));
        stateOf(line).isHigh = isHigh;
      }
      return { set, release };
    },
    requestInput: (line, { bias, debounceMs }) => ({
      release: request(line, `${bias} ${debounceMs}ms`),
      isHigh: () => stateOf(line).isHigh,
      takeEdges: () => whilePlugged(stateOf(line).edges.splice(0)),
    }),
  };
  return chips;
}
