"""Run an SMT-LIB script through cvc5, a solver that shares no code with ours."""

import signal
import subprocess
import sys

EXPECTED = {"proved": "unsat", "refuted": "sat"}


def cvc5_answer(script, seconds):
    """sat, unsat or unknown. cvc5 can overrun its own time limit, so it gets a process."""
    command = [sys.executable, __file__, str(seconds)]
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8")
    assert not done.stderr, done.stderr
    return (done.stdout.split() or ["unknown"])[0]


if __name__ == "__main__":
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("strict-parsing", "true")
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_PROF, float(sys.argv[1]))  # ends it, by processor time
    else:
        solver.setOption("tlimit-per", str(int(1000 * float(sys.argv[1]))))
    parser = cvc5.InputParser(solver, symbols)
    text = sys.stdin.buffer.read().decode()
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "script")
    while not (command := parser.nextCommand()).isNull():
        print(command.invoke(solver, symbols), end="")
