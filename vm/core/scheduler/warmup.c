#include "vm/core/scheduler/warmup.h"

#include "vm/core/fault.h"
#include "vm/entities/period.h"

void warmup_end(struct vm *vm)
{
    vm->clock = fmax(vm->clock, warmup_due(vm));
    vm->run.is_cold = false;
    period_begin(vm, COUNTS_RUN_ON);
}

void warmup_require_end(struct vm *vm)
{
    if (vm->run.is_cold)
        fault(vm,
              "the run ended before the clock passed the warm-up time of %.15g, so it has no "
              "statistics; make the run longer, or --warmup shorter",
              vm->options.warmup);
}
