/* Prints a syntax file for GPSS, from the tables of the language:
 *
 *     syntax vim > gpss.vim
 *     syntax vscode > gpss.tmLanguage.json
 */
#include <ctype.h>
#include <jansson.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/cli/tool.h"
#include "common/program/language.h"

/* The word of some kind that has this code, or null. */
typedef const char *vocabulary(unsigned code);

static const char *block(unsigned code)
{
    return verb_is_block(code) ? verb_table[code].name : NULL;
}

/* Here and among the procedures, one is left out that only the assembler writes. */
static const char *command(unsigned code)
{
    return verb_is_block(code) || code == COMMAND_DECLARE ? NULL : verb_table[code].name;
}

/* The words of PLUS and of GPSS/H that are translated away, and so have no row in a table. */
static const char *control_word(unsigned code)
{
    static const char *const words[CODE_COUNT] = {
        "BEGIN",     "DO",         "ELSE",      "ELSEIF",    "END",        "ENDDO",      "ENDIF",
        "ENDMACRO",  "EXPERIMENT", "GOTO",      "HERE",      "IF",         "INCLUDE",    "INTEGER",
        "LET",       "MACRO",      "PROCEDURE", "PUTSTRING", "REAL",       "STARTMACRO", "SYN",
        "TEMPORARY", "THEN",       "WHILE",     "BLET",      "BPUTSTRING",
    };

    return words[code];
}

static const char *keyword(unsigned code)
{
    const char *spelling = code < KEYWORD_COUNT ? keyword_spellings[code] : NULL;

    return spelling && isalpha((unsigned char)*spelling) ? spelling : NULL;
}

static const char *procedure(unsigned code)
{
    return code == LIBRARY_DIVIDE ? NULL : library_table[code].name;
}

static const char *whole_sna(unsigned code)
{
    return sna_table[code].subject == ROLE_NONE ? sna_table[code].name : NULL;
}

static const char *sna_class(unsigned code)
{
    return sna_table[code].subject == ROLE_NONE ? NULL : sna_table[code].name;
}

/* Each pattern is given for both editors. A ~ in it stands for any word of the vocabulary. */
struct rule {
    const char *name;
    vocabulary *words;
    struct {
        const char *style, *pattern;
    } vim, textmate;
    const char *textmate_end; /* of what may span lines */
};

/* Of two rules that match at one place, the earlier wins. In PLUS a semicolon ends a statement, so
 * it starts no comment before the end of the line or a remark. */
static const struct rule rules[] = {
    { "Remark", .vim = { "Comment", "/\\*\\_.{-}\\*/" }, .textmate = { "comment.block", "/\\*" },
      .textmate_end = "\\*/" },
    { "Comment", .vim = { "Comment", "^\\s*\\*.*|;(\\s*($|/\\*))@!.*" },
      .textmate = { "comment.line", "^\\s*\\*.*|;(?!\\s*($|/\\*)).*" } },
    { "String", .vim = { "String", "\"[^\"]*\"" },
      .textmate = { "string.quoted.double", "\"[^\"]*\"" } },
    { "Procedure", procedure, .vim = { "Function", "<(~|RV\\k+)\\(@=" },
      .textmate = { "support.function", "\\b(~|RV\\w+)(?=\\()" } },
    { "Sna", sna_class, .vim = { "Identifier", "<(~)(\\d+>|\\*\\$?\\k+|\\$\\k+|\\(@=)" },
      .textmate = { "variable.language", "\\b(~)(\\d+\\b|\\*\\$?\\w+|\\$\\w+|(?=\\())" } },
    { "WholeSna", whole_sna, .vim = { "Identifier", "<(~)>" },
      .textmate = { "variable.language", "\\b(~)\\b" } },
    { "Block", block, .vim = { "Statement", "<(~)>" },
      .textmate = { "keyword.control", "\\b(~)\\b" } },
    { "Command", command, .vim = { "Type", "<(~)>" }, .textmate = { "storage.type", "\\b(~)\\b" } },
    { "Control", control_word, .vim = { "PreProc", "<(~)>" },
      .textmate = { "keyword.other", "\\b(~)\\b" } },
    { "Keyword", keyword, .vim = { "Special", "<(~)>" },
      .textmate = { "constant.language", "\\b(~)\\b" } },
    { "Number", .vim = { "Number", "(<\\d+\\.?\\d*|\\.\\d+)(E[-+]?\\d+)?" },
      .textmate = { "constant.numeric", "(\\b\\d+\\.?\\d*|\\.\\d+)(E[-+]?\\d+)?" } },
};

static char *expand(struct memory *memory, const char *pattern, vocabulary *words)
{
    const char *mark = strchr(pattern, '~');
    const char *choice = "";

    if (!mark)
        return memory_format(memory, "%s", pattern);
    for (unsigned code = 0; code < CODE_COUNT; code++) {
        if (words(code))
            choice = memory_format(memory, "%s%s%s", choice, *choice ? "|" : "", words(code));
    }
    return memory_format(memory, "%.*s%s%s", (int)(mark - pattern), pattern, choice, mark + 1);
}

static void write_vim(struct memory *memory)
{
    puts("\" GPSS. Printed by tools/editors.\n"
         "if exists('b:current_syntax')\n"
         "  finish\n"
         "endif\n"
         "let b:current_syntax = 'gpss'\n"
         "syntax case ignore\n"
         "syntax sync minlines=100");
    /* In Vim the later rule wins. */
    for (size_t i = COUNT_OF(rules); i-- > 0;) {
        const struct rule *rule = &rules[i];

        printf("syntax match gpss%s '\\v%s'\n", rule->name,
               expand(memory, rule->vim.pattern, rule->words));
        printf("highlight default link gpss%s %s\n", rule->name, rule->vim.style);
    }
}

static void write_textmate(struct memory *memory)
{
    json_t *patterns = json_array();
    json_t *grammar =
        json_pack("{ss ss so}", "name", "GPSS", "scopeName", "source.gpss", "patterns", patterns);

    for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        json_array_append_new(patterns,
                              json_pack("{ss+ ss+ ss*}", "name", rule->textmate.style, ".gpss",
                                        rule->textmate_end ? "begin" : "match", "(?i)",
                                        expand(memory, rule->textmate.pattern, rule->words), "end",
                                        rule->textmate_end));
    }
    json_dumpf(grammar, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(grammar);
}

int main(int argc, char **argv)
{
    struct memory memory = { 0 };

    if (argc == 2 && strcmp(argv[1], "vim") == 0)
        write_vim(&memory);
    else if (argc == 2 && strcmp(argv[1], "vscode") == 0)
        write_textmate(&memory);
    else
        return (int)tool_refuse("name an editor: vim or vscode");
    memory_release(&memory);
    return (int)tool_print("");
}
