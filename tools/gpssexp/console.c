#include "tools/gpssexp/console.h"

#include <string.h>
#include <xxhash.h>

#include "common/cli/tool.h"

static PRINTF_LIKE(3, 0) void say(struct console *console, const char *prefix, const char *format,
                                  va_list arguments)
{
    lock_take(&console->lock);
    meter_clear(&console->meter);
    tool_vsay(prefix, format, arguments);
    lock_release(&console->lock);
}

void console_say(struct console *console, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say(console, "", format, arguments);
    va_end(arguments);
}

void console_remark(struct console *console, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (!console->quiet)
        say(console, "gpssexp: ", format, arguments);
    va_end(arguments);
}

void console_note_once(struct console *console, const char *text)
{
    uint64_t hash = XXH3_64bits(text, strlen(text));
    unsigned seen = 0;

    lock_take(&console->lock);
    while (seen < console->note_count && console->notes[seen] != hash)
        seen++;
    if (!console->quiet && seen == console->note_count && seen <= MOST_NOTES) {
        console->notes[console->note_count++] = hash;
        meter_clear(&console->meter);
        tool_say(seen < MOST_NOTES ? text : "gpssexp: note: further notes are not shown");
    }
    lock_release(&console->lock);
}

void console_start_meter(struct console *console, struct meter_reading reading, double now)
{
    lock_take(&console->lock);
    if (!console->quiet)
        meter_start(&console->meter, reading, now);
    lock_release(&console->lock);
}

void console_update_meter(struct console *console, struct meter_reading reading, double now)
{
    lock_take(&console->lock);
    if (meter_is_due(&console->meter, now))
        meter_draw(&console->meter, reading, now);
    lock_release(&console->lock);
}

void console_clear_meter(struct console *console)
{
    lock_take(&console->lock);
    meter_clear(&console->meter);
    lock_release(&console->lock);
}
