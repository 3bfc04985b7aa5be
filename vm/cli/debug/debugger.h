/* What the parts of the debugger share. */
#ifndef VM_CLI_DEBUG_DEBUGGER_H
#define VM_CLI_DEBUG_DEBUGGER_H

#include "vm/cli/checkpoint.h"
#include "vm/cli/debug/stops.h"
#include "vm/cli/debug/timeline.h"

struct debugger {
    struct invocation *invocation; /* whose VM is replaced as the debugger sees fit */
    const struct gpssvm_host *host;
    struct checkpoint *checkpoint;
    struct timeline timeline;
    double unsaved_seconds; /* of running, since the timeline's last moment */
    double saving_seconds;  /* that it took to save */
    struct stops stops;
    struct gpssvm_news shown;
    bool has_error_stop;
    bool is_given_up; /* that error stop was an interruption of a procedure */
    bool has_mistake; /* some command has failed */
    bool is_leaving;
};

static inline struct gpssvm *debugger_vm(const struct debugger *debugger)
{
    return debugger->invocation->vm;
}

/* Reports a failed command, and returns false. */
bool debugger_complain(struct debugger *debugger, const char *format, ...) PRINTF_LIKE(2, 3);
/* False, with a complaint, after an error stop. */
bool debugger_require_life(struct debugger *debugger);

/* True, after saying so, if the model has run to its end. */
bool debugger_has_ended(const struct debugger *debugger);
/* Records whether gpssvm_run has ended in an error stop. */
void debugger_note_status(struct debugger *debugger, enum gpssvm_status status);

/* Prints the journal lines and the reports that have not been shown. */
void debugger_show_news(struct debugger *debugger);

/* Destroys the present VM, and goes on with this one. What its results hold counts as shown. */
void debugger_adopt(struct debugger *debugger, struct gpssvm *vm);
/* The same for a snapshot, which `name` stands for in a complaint. */
bool debugger_restore(struct debugger *debugger, const char *name, const void *snapshot,
                      size_t size);

/* The user has changed the run, when it had made so many block entries. */
void debugger_branch(struct debugger *debugger, uint64_t entries_before);
/* The model has run for some time; now and then that adds a moment to the timeline. */
void debugger_pass_time(struct debugger *debugger, double seconds);

#endif
