/* The calls of gpssvm_debug.h that look at any VM. The debugger itself is in vm/debug. */
#include "common/base/text.h"
#include "vm/api/handle.h"
#include "vm/model/watch.h"
#include "vm/report/build.h"
#include "vm/report/write.h"
#include "vm/state/events.h"

/* The arguments and the result of any call. */
struct call {
    uint32_t number;
    void *result;
};

void gpssvm_watch(struct gpssvm *handle, const struct gpssvm_watch *watch)
{
    handle->vm.watch = *watch;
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
        struct xact_list first = inspect_future_chain(vm, &vm->memory, 1);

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
