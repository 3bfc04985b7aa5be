/* Operands that do not go together, and experiments and one-shot blocks that cannot be. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/simulation.h"
#include "vm/state/vm.h"

struct misuse {
    const char *text, *cause;
};

static void expect_error_stop(struct simulation *simulation, struct misuse misuse)
{
    cr_expect_eq(simulation->status, GPSSVM_ERROR_STOP, "%s", misuse.text);
    cr_expect_not_null(strstr(simulation->message, misuse.cause), "%s: %s", misuse.text,
                       simulation->message);
    simulation_free(simulation);
}

Test(misuse, operand_mixes)
{
    static const struct misuse blocks[] = {
        { "PREEMPT 1,PR,,,RE", "needs a destination block in operand C" },
        { "FUNAVAIL 1,RE", "needs a destination block in operand C" },
        { "FUNAVAIL 1,,,,,,RE", "needs a destination block in operand H" },
        { "FUNAVAIL 1,,,,,,CO,Out", "needs RE in operand G" },
        { "UNLINK G 1,Out,1,BACK", "needs a parameter in operand D" },
        { "UNLINK G 1,Out,1,2", "needs a value to compare with" },
        { "REMOVE 1,2,3", "leave out the operator and operands B, D and E" },
        { "REMOVE 1,ALL,,4", "needs MIN, MAX or a value in operand E" },
        { "REMOVE 1,ALL,,,4", "operand D must name the attribute" },
        { "ALTER 1,ALL,1,1,2", "needs MIN, MAX or a value in operand F" },
        { "SCAN 1,,5,1,1", "operand B must name the attribute" },
    };

    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        expect_error_stop(
            simulation_run(" GENERATE 1\n %s\nOut TERMINATE 1\n START 1\n", blocks[i].text),
            blocks[i]);
}

Test(misuse, experiments)
{
    static const struct misuse commands[] = {
        { "SHOW Asks(\"RESET\")", "only in an experiment" },
        { "SHOW Does(\"RESET\")", "only CONDUCT can start" },
        { "CONDUCT Asks(\"RESET\")", "CONDUCT needs an EXPERIMENT" },
        { "CONDUCT", "takes 1 arguments, not 0" },
        { "CONDUCT Does(\"CONDUCT Does(1)\")", "cannot conduct another" },
        { "CONDUCT Does(\"NO SUCH VERB\")", "cannot translate" },
        { "CONDUCT Does(\"START 1\")", "only in an experiment" },
        { "CONDUCT Does(\"SEIZE 1\")", "needs an active transaction" },
        { "CONDUCT Does(\"SAVEVALUE 1,P1\")", "needs an active transaction" },
        { "CONDUCT Does(\"GATHER 2\")", "cannot be given as a command" },
        { "STEP 1\n CONDUCT Does(\"GATE LS 1\")", "refuses entry" },
        { "CONDUCT Does(\"SHOW 1/0\")", "model.gps:5: note: in experiment DOES" },
    };

    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect_error_stop(simulation_run(" GENERATE 1\n"
                                         " PLUS (Asks(\"RESET\"))\n"
                                         " TERMINATE 1\n"
                                         "PROCEDURE Asks(Text) DoCommand(Text);\n"
                                         "EXPERIMENT Does(Text) DoCommand(Text);\n"
                                         " %s\n",
                                         commands[i].text),
                          commands[i]);
}

Test(misuse, commands_of_an_experiment_do_not_pile_up)
{
    struct simulation *simulation =
        simulation_run(" GENERATE 1\n TERMINATE 1\n"
                       "EXPERIMENT Many() BEGIN\n"
                       "  Round = 0;\n"
                       "  WHILE (Round < 2000) DO DoCommand(\"Round EQU Round+1\");\n"
                       "  DoCommand(\"START Round\");\n"
                       "END;\n"
                       " CONDUCT\n");
    const struct vm *vm = (const struct vm *)simulation->vm;

    cr_expect_eq(simulation_number(simulation, "clock/end"), 2000);
    cr_expect_eq(vm->program.commands.count, 1);
    cr_expect_lt(vm->program.code.count, 100);
    simulation_free(simulation);
}
