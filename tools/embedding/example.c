/* Assembles a bank, runs it with two to four tellers, and prints the mean wait of each.
 *
 *     cc example.c $(pkg-config --cflags --libs gpssasm gpssvm) -o example
 */
#include <gpssasm.h>
#include <gpssvm.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Somebody comes each minute and takes 4. With n tellers each round of n customers waits 4 - n
 * minutes longer than the last, so the first 12 wait 5, 1.5 and 0 minutes on average. */
static const char bank[] = "Tellers STORAGE   1\n"
                           "        GENERATE  1,,,12\n"
                           "        QUEUE     Line\n"
                           "        ENTER     Tellers\n"
                           "        DEPART    Line\n"
                           "        ADVANCE   4\n"
                           "        LEAVE     Tellers\n"
                           "        TERMINATE 1\n"
                           "        START     12\n";

static void print_message(void *context, const struct gpssasm_message *message)
{
    (void)context;
    fprintf(stderr, "%s:%u: %s\n", message->file, message->line, message->text);
}

static void print_note(void *context, const char *text)
{
    (void)context;
    fprintf(stderr, "%s\n", text);
}

static const char *refuse_include(void *context, const char *path, uint8_t **bytes, size_t *size)
{
    (void)context, (void)path;
    *bytes = NULL;
    *size = 0;
    return "this program reads no files";
}

/* The VM has no assembler of its own for the text that gpssvm_set, gpssvm_do and DoCommand get. */
static bool translate(void *context, const char *dialect, const char *origin, const char *text,
                      uint8_t **image, size_t *image_size, char *why, size_t why_size)
{
    struct gpssasm_translator translator = { .context = context,
                                             .warn = print_note,
                                             .include = refuse_include };

    return gpssasm_translate(&translator, dialect, origin, text, image, image_size, why, why_size);
}

static void take_wait(void *wait, const struct gpssvm_statistic *statistic)
{
    if (strcmp(statistic->section, "queues") == 0 && strcmp(statistic->key, "average_time") == 0)
        *(double *)wait = statistic->value;
}

static bool simulate(const uint8_t *image, size_t size, const char *tellers)
{
    struct gpssvm_host host = { .translate = translate, .note = print_note };
    struct gpssvm *vm = gpssvm_create(&host);
    double wait = 0;

    bool done = vm && gpssvm_load(vm, image, size, NULL) == GPSSVM_OK &&
                gpssvm_set(vm, "Tellers", tellers) == GPSSVM_OK &&
                gpssvm_run(vm, UINT64_MAX, INFINITY) == GPSSVM_OK &&
                gpssvm_visit_statistics(vm, take_wait, &wait) == GPSSVM_OK;
    if (done)
        printf("%s tellers: %.1f minutes\n", tellers, wait);
    else
        fprintf(stderr, "%s\n", vm ? gpssvm_message(vm) : "out of memory");
    gpssvm_destroy(vm);
    return done;
}

int main(void)
{
    struct gpssasm_options options = { .path = "bank.gps", .message = print_message };
    uint8_t *image;
    size_t size;

    if (gpssasm_assemble((const uint8_t *)bank, strlen(bank), &options, &image, &size) !=
        GPSSASM_OK)
        return EXIT_FAILURE;

    bool done =
        simulate(image, size, "2") && simulate(image, size, "3") && simulate(image, size, "4");
    free(image);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
