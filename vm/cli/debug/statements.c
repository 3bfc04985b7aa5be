#include "vm/cli/debug/statements.h"

#include <math.h>
#include <string.h>

#include "common/cli/signals.h"
#include "vm/cli/debug/forward.h"

#define ORIGIN "prompt"

static struct gpssvm *make_copy(struct debugger *debugger)
{
    struct gpssvm *copy = gpssvm_copy(debugger_vm(debugger));

    if (!copy)
        debugger_complain(debugger, debugger->has_error_stop
                                        ? "nothing can be evaluated in this state; go 'back' first"
                                        : "out of memory");
    return copy;
}

/* The VM's messages start with a place. That of a line just typed says nothing. */
static bool discard_failed(struct debugger *debugger, struct gpssvm *copy)
{
    static const char here[] = ORIGIN ":1:", error[] = " error: ";
    const char *message = gpssvm_message(copy);
    const char *place_end = message + strcspn(message, " ");
    bool is_labelled = strncmp(place_end, error, strlen(error)) == 0;

    if (strncmp(message, here, strlen(here)) == 0) {
        debugger_complain(debugger, "%s", place_end + (is_labelled ? strlen(error) : 1));
    } else if (is_labelled) {
        invocation_say(debugger->invocation, "%s", message);
        debugger->has_mistake = true;
    } else {
        debugger_complain(debugger, "%s", message);
    }
    gpssvm_destroy(copy);
    return false;
}

static bool keep(struct debugger *debugger, struct gpssvm *copy)
{
    uint64_t entries = gpssvm_block_entries(debugger_vm(debugger));
    struct gpssvm_news shown = debugger->shown;

    if (!debugger_require_life(debugger)) {
        gpssvm_destroy(copy);
        return false;
    }
    debugger_adopt(debugger, copy);
    debugger->shown = shown;
    debugger_show_news(debugger);
    debugger_branch(debugger, entries);
    return true;
}

static bool grant(struct debugger *debugger, struct gpssvm_effect effect)
{
    struct stop stop = { effect.transaction, effect.block };
    struct goal goal = { .entries =
                             effect.wish == GPSSVM_WISH_STEP ? effect.block_entries : UINT64_MAX,
                         .time = INFINITY,
                         .ends_with_run = effect.wish == GPSSVM_WISH_FINISH_RUN };

    switch (effect.wish) {
    case GPSSVM_WISH_NONE:
        return true;
    case GPSSVM_WISH_STOP_ON:
        return stops_add(&debugger->stops, stop) || debugger_complain(debugger, "out of memory");
    case GPSSVM_WISH_STOP_OFF:
        stops_remove(&debugger->stops, stop);
        return true;
    default:
        return debugger_require_life(debugger) && forward_run(debugger, goal);
    }
}

/* Takes over the copy. */
static bool obey(struct debugger *debugger, struct gpssvm *copy, uint32_t command)
{
    struct gpssvm_effect effect;

    if (gpssvm_obey(copy, command, &effect) != GPSSVM_OK) {
        signals_take_interrupt();
        return discard_failed(debugger, copy);
    }
    if (effect.wish == GPSSVM_WISH_STEP && debugger_has_ended(debugger)) {
        gpssvm_destroy(copy);
        return false;
    }
    if (effect.changes_run)
        return keep(debugger, copy) && grant(debugger, effect);
    if (effect.wish == GPSSVM_WISH_NONE)
        gpssvm_write_news(copy, debugger->shown, stdout);
    gpssvm_destroy(copy);
    return grant(debugger, effect);
}

void statements_obey(struct debugger *debugger, const char *text)
{
    struct gpssvm *copy = make_copy(debugger);
    struct gpssvm_commands commands;

    if (!copy)
        return;
    debugger->invocation->includer = INCLUDED_BY_USER;

    enum gpssvm_status status = gpssvm_translate(copy, ORIGIN, text, &commands);
    debugger->invocation->includer = INCLUDED_BY_RUN;
    if (status != GPSSVM_OK) {
        discard_failed(debugger, copy);
    } else if (commands.end == commands.first + 1) {
        obey(debugger, copy, commands.first);
    } else if (keep(debugger, copy)) {
        for (uint32_t command = commands.first; command < commands.end; command++) {
            copy = make_copy(debugger);
            if (!copy || !obey(debugger, copy, command))
                break;
        }
    }
}
