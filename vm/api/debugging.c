/* The public calls that serve traces and debuggers. */
#include "common/base/text.h"
#include "vm/api/handle.h"
#include "vm/control/commands.h"
#include "vm/model/watch.h"
#include "vm/report/inspect.h"
#include "vm/report/listing.h"
#include "vm/report/write.h"
#include "vm/snapshot/snapshot.h"
#include "vm/state/events.h"

/* The arguments and the result of any call. */
struct call {
    const char *origin, *text;
    uint32_t number;
    struct gpssvm_subject subject;
    FILE *out;
    void *result;
};

void gpssvm_watch(struct gpssvm *handle, const struct gpssvm_watch *watch)
{
    handle->vm.watch = *watch;
}

struct copying {
    struct gpssvm *original, *copy;
    struct writer snapshot;
};

static void keep_bytes(void *snapshot, const uint8_t *bytes, size_t size)
{
    write_bytes(snapshot, bytes, size);
}

static void take_snapshot(void *context)
{
    struct copying *copying = context;

    snapshot_write(&copying->original->vm, copying->snapshot.memory,
                   (struct outlet){ keep_bytes, &copying->snapshot, SIZE_MAX });
}

struct gpssvm *gpssvm_copy(struct gpssvm *handle)
{
    struct memory scratch = { 0 };
    struct copying copying = { handle, gpssvm_create(&handle->vm.host), { .memory = &scratch } };
    bool is_done =
        handle->is_loaded && copying.copy &&
        memory_guard(&scratch, take_snapshot, &copying) == GUARD_DONE &&
        gpssvm_restore(copying.copy, copying.snapshot.bytes, copying.snapshot.size) == GPSSVM_OK;

    memory_release(&scratch);
    if (is_done)
        return copying.copy;
    gpssvm_destroy(copying.copy);
    return NULL;
}

static void translate(struct vm *vm, void *context)
{
    struct call *call = context;
    struct span span = interactive_translate(vm, call->origin, call->text);

    *(struct gpssvm_commands *)call->result = (struct gpssvm_commands){ span.next, span.end };
}

enum gpssvm_status gpssvm_translate(struct gpssvm *handle, const char *origin, const char *text,
                                    struct gpssvm_commands *commands)
{
    return handle_request(handle, translate,
                          &(struct call){ .origin = origin, .text = text, .result = commands });
}

static void obey(struct vm *vm, void *context)
{
    struct call *call = context;

    *(struct gpssvm_effect *)call->result = interactive_command(vm, call->number);
}

enum gpssvm_status gpssvm_obey(struct gpssvm *handle, uint32_t command,
                               struct gpssvm_effect *effect)
{
    struct vm *vm = &handle->vm;
    uint32_t frames = vm->frames.count;
    enum gpssvm_status status =
        handle_request(handle, obey, &(struct call){ .number = command, .result = effect });

    /* The experiment that is under way has no part in this mistake. */
    if (status != GPSSVM_OK && frames && vm->frames.count == frames)
        vm->message[strcspn(vm->message, "\n")] = '\0';
    if (vm->run.is_exiting)
        fault_refusal(vm, GPSSVM_FAILURE_REQUEST, "Exit cannot end the run from here; HALT does");
    return status;
}

static void describe_block(struct vm *vm, void *context)
{
    struct call *call = context;

    *(struct gpssvm_block *)call->result = watch_block(vm, call->number);
}

struct gpssvm_block gpssvm_block(struct gpssvm *handle, uint32_t number)
{
    struct gpssvm_block block = { 0 };

    handle_request(handle, describe_block, &(struct call){ .number = number, .result = &block });
    return block;
}

static void find_place(struct vm *vm, void *context)
{
    struct gpssvm_place *place = context;
    const struct xact *next = events_next_to_move(vm);

    *place = (struct gpssvm_place){ .time = vm->clock,
                                    .is_active = vm->active != NULL,
                                    .is_in_experiment = vm->run.experiment.is_running };
    if (!next) {
        struct xact_list first = inspect_future_chain(vm, 1);

        next = first.count ? first.xacts[0] : NULL;
        place->time = next ? next->due : vm->clock;
        memory_free(&vm->memory, first.xacts);
    }
    place->transaction = next ? next->number : 0;
    place->block = next ? next->next_block : 0;
}

struct gpssvm_place gpssvm_place(struct gpssvm *handle)
{
    struct gpssvm_place place = { 0 };

    handle_request(handle, find_place, &place);
    return place;
}

bool gpssvm_is_running(const struct gpssvm *handle)
{
    return handle->vm.run.state != RUN_NONE;
}

struct gpssvm_news gpssvm_news(const struct gpssvm *handle)
{
    return (struct gpssvm_news){ handle->vm.results.journal.count,
                                 handle->vm.results.reports.count };
}

void gpssvm_write_news(struct gpssvm *handle, struct gpssvm_news since, FILE *out)
{
    void *locale = plain_locale_enter();

    if (handle->is_loaded)
        results_write_news(&handle->vm, since, out);
    plain_locale_leave(locale);
}

static void list(struct vm *vm, void *context)
{
    struct call *call = context;

    listing_write(vm, call->subject, call->out);
}

enum gpssvm_status gpssvm_list(struct gpssvm *handle, struct gpssvm_subject subject, FILE *out)
{
    return handle_request(handle, list, &(struct call){ .subject = subject, .out = out });
}
