// The baseline for rebuilding: boardgame.io replays moves that are already in memory, and prints its best time.
// Each move is one small attack. As in our fights, it ends a turn and can be undone.
const { CreateGameReducer, InitializeGame, ProcessGameConfig } = require("boardgame.io/internal");

const count = Number(process.argv[2]);
const game = ProcessGameConfig({
  turn: { maxMoves: 1 },
  setup: () => ({ units: Array.from({ length: 8 }, () => ({ hp: 1e9, armor: 2, acted: false })) }),
  moves: {
    attack: ({ G }, attacker, target, damage) => {
      G.units[attacker].acted = true;
      G.units[target].hp -= damage - G.units[target].armor;
    },
  },
});
const moves = Array.from({ length: count }, (_, n) => ({
  type: "MAKE_MOVE",
  payload: { type: "attack", args: [n % 8, (n + 3) % 8, 5 + (n % 7)], playerID: String(n % 2) },
}));
const reducer = CreateGameReducer({ game });

const times = Array.from({ length: 5 }, () => {
  const started = performance.now();
  const state = moves.reduce((before, move) => reducer(before, move), InitializeGame({ game, numPlayers: 2 }));
  if (state._stateID !== count) throw new Error("a move was not taken");
  return (performance.now() - started) / 1000;
});
console.log(Math.min(...times));
