#include "wgsl/statement_parser.hpp"

namespace tenon::wgsl {
namespace {

using Origin = ExpressionParser::Origin;

class StatementParser {
 public:
  explicit StatementParser(ExpressionParser& parser) : in_(parser) {}

  void block() {
    const ExpressionParser::Nesting nesting{in_};
    in_.attributes();
    in_.expect(Tok::left_brace, "'{'");
    const std::size_t scope = in_.open_scope();
    while (!in_.accept(Tok::right_brace)) statement();
    in_.close_scope(scope);
  }

 private:
  void statement() {
    in_.attributes();
    switch (in_.peek()) {
      case Tok::left_brace: block(); return;
      case Tok::if_: conditional(); return;
      case Tok::switch_: switch_statement(); return;
      case Tok::for_: for_loop(); return;
      case Tok::while_:
        in_.advance();
        in_.expression();
        block();
        return;
      case Tok::loop:
      case Tok::continuing:
        in_.advance();
        block();
        return;
      case Tok::return_:
        in_.advance();
        if (in_.peek() != Tok::semicolon) in_.expression();
        break;
      case Tok::break_:
        in_.advance();
        if (in_.accept(Tok::if_)) in_.expression();
        break;
      case Tok::const_assert:
        in_.advance();
        in_.expression();
        break;
      case Tok::continue_:
      case Tok::discard: in_.advance(); break;
      case Tok::semicolon: break;
      case Tok::end: in_.unexpected("'}'");
      default: simple_statement();
    }
    in_.expect(Tok::semicolon, "';'");
  }

  void simple_statement() {
    const Tok first = in_.peek();
    if (first == Tok::var || first == Tok::let || first == Tok::const_) {
      local();
      return;
    }
    if (in_.accept(Tok::underscore)) {
      in_.expect(Tok::assign, "'='");
      in_.expression();
      return;
    }
    if (first != Tok::name && first != Tok::star && first != Tok::ampersand && first != Tok::left_paren)
      in_.unexpected("a statement");
    in_.unary();
    const bool is_call = first == Tok::name && in_.tokens()[in_.here() - 1].kind == Tok::right_paren;
    if (is_call || in_.accept(Tok::increment)) return;
    if (!in_.accept(Tok::compound_assign)) in_.expect(Tok::assign, "an assignment or a call");
    in_.expression();
  }

  /// The name comes into scope only after its initialiser.
  void local() {
    const Tok keyword = in_.tokens()[in_.advance()].kind;
    if (keyword == Tok::var && in_.peek() == Tok::template_start) in_.template_list();
    const TokenIndex name = in_.new_name();
    const bool typed = in_.accept(Tok::colon);
    if (typed) in_.type();
    Origin origin{Origin::Kind::value};
    if (keyword != Tok::var || !typed || in_.peek() == Tok::assign) {
      in_.expect(Tok::assign, "'='");
      if (in_.peek() == Tok::name && (in_.peek(1) == Tok::semicolon || in_.peek(1) == Tok::left_bracket))
        origin = in_.origin_of(in_.here());
      in_.expression();
    }
    in_.declare_local(name, origin);
  }

  void conditional() {
    while (in_.accept(Tok::if_)) {
      in_.expression();
      block();
      if (!in_.accept(Tok::else_)) return;
    }
    block();
  }

  void for_loop() {
    in_.advance();
    const std::size_t scope = in_.open_scope();
    in_.expect(Tok::left_paren, "'('");
    if (in_.peek() != Tok::semicolon) simple_statement();
    in_.expect(Tok::semicolon, "';'");
    if (in_.peek() != Tok::semicolon) in_.expression();
    in_.expect(Tok::semicolon, "';'");
    if (in_.peek() != Tok::right_paren) simple_statement();
    in_.expect(Tok::right_paren, "')'");
    block();
    in_.close_scope(scope);
  }

  void switch_statement() {
    in_.advance();
    in_.expression();
    in_.attributes();
    in_.expect(Tok::left_brace, "'{'");
    while (!in_.accept(Tok::right_brace)) {
      if (!in_.accept(Tok::default_)) {
        in_.expect(Tok::case_, "'case' or 'default'");
        selector();
        while (in_.accept(Tok::comma) && in_.peek() != Tok::colon && in_.peek() != Tok::left_brace &&
               in_.peek() != Tok::at)
          selector();
      }
      in_.accept(Tok::colon);
      block();
    }
  }

  void selector() {
    if (!in_.accept(Tok::default_)) in_.expression();
  }

  ExpressionParser& in_;
};

}  // namespace

void parse_body(ExpressionParser& parser) { StatementParser{parser}.block(); }

}  // namespace tenon::wgsl
