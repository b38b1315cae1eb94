"""A log of one call, for tests of what stands around the gate."""
VAULT = "5Z6Ay5NEcbg3xhopc522sBCRXQujkTiuDRnHGfQdcnSf"
ORACLE = "7v54NWdBtkjuAFJrLGsS2SXnuk8nKam81mZJeeYxVFi9"


def swap(quote, name="Swap", outcome="success"):
    """20,000 CU of its own, and a CPI of `quote`."""
    return "".join(f"Program {line}\n" for line in [
        f"{VAULT} invoke [1]", f"log: Instruction: {name}", f"{ORACLE} invoke [2]", "log: Instruction: Quote",
        f"{ORACLE} consumed {quote} of 190000 compute units", f"{ORACLE} success",
        f"{VAULT} consumed {20_000 + quote} of 200000 compute units", f"{VAULT} {outcome}"])
