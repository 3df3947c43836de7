#pragma once

#include <variant>
#include <vector>

#include "core/vec.h"
#include "read/text.h"

namespace lambent {

struct JsonValue {
  struct Member;
  using Array = std::vector<JsonValue>;
  using Members = std::vector<Member>;

  std::variant<std::monostate, bool, double, std::string, Array, Members> content;
  const char* place = nullptr;
};

struct JsonValue::Member {
  std::string key;
  JsonValue value;
};

class Node;

/// Parsed JSON, with comments allowed, that remembers where each value stands. The text must outlive it.
class Document {
 public:
  explicit Document(Text text);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  Node root() const;
  const std::filesystem::path& file() const { return text_.file(); }
  [[noreturn]] void fail(const JsonValue& value, std::string_view message) const;

 private:
  Text text_;
  JsonValue root_;
};

using Names = std::vector<std::string_view>;

template <class Map>
Names keys_of(const Map& map) {
  Names names;
  for (const auto& entry : map) names.push_back(entry.first);
  return names;
}

/// A value of a document, or the absence of a key. Asking it for what it is not throws an `Error` that says where.
class Node {
 public:
  Node(const Document& document, const JsonValue& value, std::string_view missing_key = {})
      : document_(&document), value_(&value), missing_key_(missing_key) {}

  explicit operator bool() const { return missing_key_.empty(); }
  bool is_number() const { return holds<double>(); }
  bool is_list() const { return holds<JsonValue::Array>(); }
  bool is_text() const { return holds<std::string>(); }
  const std::filesystem::path& file() const { return document_->file(); }
  [[noreturn]] void fail(std::string_view message) const;

  /// An absent node has no keys and no items.
  Node operator[](const char* key) const;
  std::vector<std::pair<std::string_view, Node>> members() const;
  void allow_keys(const Names& keys) const;

  std::size_t size() const;
  Node item(std::size_t index) const;
  std::vector<Node> items() const;
  /// Insists on a list of this many items.
  const Node& sized(std::size_t least, std::size_t most = no_index) const;
  /// The item of this list that a number elsewhere names.
  Node item_named_by(const Node& index) const;

  bool boolean() const;
  const std::string& text() const;
  std::size_t choice(const Names& choices, std::string_view what) const;
  double number(double low = -largest_number, double high = largest_number) const;
  double positive(double high = largest_number) const;
  std::size_t integer(std::size_t low, std::size_t high) const;
  Vec3d vector(double low = -largest_number, double high = largest_number) const;
  /// Three numbers, or one that stands for all three.
  Vec3d triple(double low = -largest_number, double high = largest_number) const;
  /// A vector that is not zero, scaled to unit length.
  Vec3d direction() const;

  bool boolean_or(bool absent) const { return *this ? boolean() : absent; }
  std::string text_or(const std::string& absent) const { return *this ? text() : absent; }
  double number_or(double absent, double low = -largest_number, double high = largest_number) const {
    return *this ? number(low, high) : absent;
  }
  std::size_t integer_or(std::size_t absent, std::size_t low, std::size_t high) const {
    return *this ? integer(low, high) : absent;
  }
  Vec3d vector_or(Vec3d absent) const { return *this ? vector() : absent; }

 private:
  static constexpr double largest_number = 1e30;  // Fits a float.

  template <class Content>
  bool holds() const {
    return *this && std::holds_alternative<Content>(value_->content);
  }
  template <class Content>
  const Content& as(std::string_view expected) const;

  const Document* document_;
  const JsonValue* value_;  // The nearest value that is there.
  std::string_view missing_key_;
};

}  // namespace lambent
