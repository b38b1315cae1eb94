// cu-record has every Node process and worker load this file first, through NODE_OPTIONS.
// docs/recording.md says what is recorded, and ../README.md describes the lines that go to the spool.
"use strict";

if (process.env.CU_RECORD_DIR) {
    const { guarded } = require("./spool.cjs");
    guarded(require("./runners.cjs").watchRunners);
    guarded(require("./seed.cjs").seedKeys);
    guarded(require("./chance.cjs").seedChance);
    guarded(require("./traces.cjs").turnTracingOn);
    guarded(require("./addons.cjs").watchAddons);
    guarded(require("./rpc.cjs").watchNodes);
    guarded(require("./turbo.cjs").passThroughTurbo);
}
