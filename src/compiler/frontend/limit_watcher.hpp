/* Sees every token, and ends the source at the first one past a limit. The parser recurses on nested source, and
 * later stages on long chains of operators, which the parser reads in a loop. */
#pragma once
#include "compiler/frontend/clang.h"

#include <clang/Basic/OperatorPrecedence.h>
#include <clang/Lex/Preprocessor.h>

namespace clang
{

class LimitWatcher
{
    Preprocessor &preprocessor;
    const char *stack_base = static_cast<const char *>(__builtin_frame_address(0));
    unsigned tokens = 0, macro_tokens = 0, parsed_tokens = 0, operators = 0, tests = 0, initializer_depth = 0;
    unsigned types = 0, dimensions = 0;
    tok::TokenKind previous = tok::unknown;
    bool after_tag = false, ended = false;

    void count_operators(const Token &token)
    {
        if (token.is(tok::l_brace) && (previous == tok::equal || initializer_depth))
            initializer_depth++;
        else if (token.is(tok::r_brace) && initializer_depth)
            initializer_depth--;
        else if (token.isOneOf(tok::semi, tok::r_brace) || (token.is(tok::comma) && initializer_depth))
            operators = tests = 0;
        else if (tok::getPunctuatorSpelling(token.getKind()) && !token.isOneOf(tok::r_paren, tok::r_square))
            operators++;
        prec::Level level = getBinOpPrecedence(token.getKind(), true, false);
        tests += (level >= prec::Assignment && level <= prec::LogicalAnd) || level == prec::Equality ||
                 level == prec::Relational;
    }

    /* Types nest through their names, with no bracket to show it. */
    void count_types(const Token &token)
    {
        types += token.is(tok::kw_typedef) || (token.is(tok::l_brace) && after_tag && previous != tok::r_paren);
        after_tag = token.isOneOf(tok::kw_struct, tok::kw_union, tok::kw_class) ||
                    (after_tag && !token.isOneOf(tok::semi, tok::l_brace, tok::equal));
        if (token.is(tok::l_square))
            dimensions = previous == tok::r_square ? dimensions + 1 : 1;
    }

    const char *broken_limit() const
    {
        if (tokens > MAX_TOKENS)
            return "the source expands to more than the limit of 16,777,216 tokens";
        if (macro_tokens > MAX_MACRO_TOKENS)
            return "one use of a macro takes more than the limit of 2,097,152 tokens";
        if (tests > MAX_STATEMENT_TESTS)
            return "this statement has more than the limit of 5,000 comparisons, logical operators and assignments";
        if (operators > MAX_STATEMENT_OPERATORS)
            return "this statement has more than the limit of 50,000 operators";
        if (types > MAX_TYPES)
            return "the source has more than the limit of 8,192 typedefs, structs and unions";
        if (dimensions > MAX_DIMENSIONS ||
            stack_base - static_cast<const char *>(__builtin_frame_address(0)) > MAX_PARSER_STACK)
            return "the source is nested too deeply";
        return nullptr;
    }

  public:
    explicit LimitWatcher(Preprocessor &watched) : preprocessor(watched)
    {
    }

    void operator()(const Token &token)
    {
        bool for_parser = preprocessor.getTokenCount() != parsed_tokens;
        parsed_tokens = preprocessor.getTokenCount();
        unsigned weight = token.isAnnotation() ? 1 : 1 + token.getLength() / 32; /* ## and # make long ones */
        tokens += weight;
        macro_tokens = for_parser ? 0 : macro_tokens + weight;
        if (for_parser) {
            count_operators(token);
            count_types(token);
            previous = token.getKind();
        }
        DiagnosticsEngine &engine = preprocessor.getDiagnostics();
        if (engine.getNumWarnings() >= MAX_WARNINGS)
            engine.setIgnoreAllWarnings(true);
        if (const char *limit = ended ? nullptr : broken_limit()) {
            if (!for_parser) /* the preprocessor cannot be stopped in the middle of a macro */
                llvm::report_fatal_error(limit);
            engine.Report(token.getLocation(), engine.getCustomDiagID(DiagnosticsEngine::Fatal, "%0")) << limit;
            preprocessor.SetMacroExpansionOnlyInDirectives();
            ended = true;
        }
        if (ended && for_parser)
            const_cast<Token &>(token).setKind(tok::eof);
    }
};

} // namespace clang
