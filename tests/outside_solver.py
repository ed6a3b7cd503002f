"""Run an SMT-LIB script through cvc5, a solver that shares no code with ours."""

import cvc5


def cvc5_answer(script, milliseconds=5000):
    """ "sat", "unsat" or "unknown"."""
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("tlimit-per", str(milliseconds))
    solver.setOption("strict-parsing", "true")
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "script")
    printed = []
    while not (command := parser.nextCommand()).isNull():
        printed += command.invoke(solver, symbols).split()[:1]
    (answer,) = printed
    return answer
