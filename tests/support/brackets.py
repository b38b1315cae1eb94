"""Logs of lab and parity runs, whose figures are known by construction."""
import json

from addresses import base58
from harness import write

PROGRAM = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
OTHER = "7v54NWdBtkjuAFJrLGsS2SXnuk8nKam81mZJeeYxVFi9"
PAYER = "Vau1t11111111111111111111111111111111111111"


def call(cost, logs=(), name=None, error=None, program=PROGRAM, depth=1, left=200_000):
    return [f"Program {program} invoke [{depth}]", *([f"Program log: Instruction: {name}"] if name else []),
            *logs, f"Program {program} consumed {cost} of {left} compute units",
            f"Program {program} " + (f"failed: {error}" if error else "success")]


def bracket(name, units, inside=(), left=199_800):
    return [f"Program log: CU_PROFILER_BEGIN name={name}", f"Program consumption: {left} units remaining",
            *inside, f"Program consumption: {left - units} units remaining",
            f"Program log: CU_PROFILER_END name={name}"]


def save(path, *calls):
    write(path, "".join(f"{line}\n" for lines in calls for line in lines))


def envelope(logs, data, inner=(), err=None, program=PROGRAM):
    """One line of getTransaction's result. `inner` is the data of each call that it makes to itself."""
    def instruction(payload):
        return {"programIdIndex": 1, "accounts": [], "data": base58(payload)}

    calls = [{"index": 0, "instructions": [{**instruction(each), "stackHeight": 2} for each in inner]}]
    message = {"accountKeys": [PAYER, program], "instructions": [instruction(data)]}
    return [json.dumps({"meta": {"err": err, "logMessages": logs, "innerInstructions": calls
                                 if inner else []},
                        "transaction": {"message": message}})]
