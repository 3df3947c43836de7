#include "read/json.h"

#include <fmt/format.h>

#include "read/wording.h"

namespace lambent {
namespace {

/// Finds the way from `here` to `target`, such as `objects[3] ("table").min`.
bool find_way(const JsonValue& here, const JsonValue& target, std::string& way) {
  std::string name;
  if (const auto* members = std::get_if<JsonValue::Members>(&here.content)) {
    for (const auto& [key, value] : *members)
      if (const auto* text = std::get_if<std::string>(&value.content); text != nullptr && key == "name")
        name = fmt::format(" ({})", in_quotes(*text));
    for (const auto& [key, value] : *members) {
      if (!find_way(value, target, way)) continue;
      way = fmt::format("{}.{}{}", name, printable(key), way);
      return true;
    }
  } else if (const auto* array = std::get_if<JsonValue::Array>(&here.content)) {
    for (std::size_t k = 0; k < array->size(); ++k) {
      if (!find_way((*array)[k], target, way)) continue;
      way = fmt::format("[{}]{}", k, way);
      return true;
    }
  }
  if (&here == &target) way = name;
  return &here == &target;
}

}  // namespace

Node Document::root() const { return {*this, root_}; }

void Document::fail(const JsonValue& value, std::string_view message) const {
  std::string way;
  find_way(root_, value, way);
  text_.fail(value.place, way.empty() ? std::string(message)
                                      : fmt::format("{}: {}", way.substr(way.starts_with('.') ? 1 : 0), message));
}

void Node::fail(std::string_view message) const { document_->fail(*value_, message); }

template <class Content>
const Content& Node::as(std::string_view expected) const {
  if (!*this) fail(fmt::format("the key \"{}\" is missing. Add it, as {}.", missing_key_, expected));
  constexpr std::array found{"null", "true or false", "a number", "text", "a list", "keys in braces"};
  if (!holds<Content>()) fail(fmt::format("expected {}, not {}.", expected, found[value_->content.index()]));
  return std::get<Content>(value_->content);
}

Node Node::operator[](const char* key) const {
  if (!*this) return *this;
  for (const auto& member : as<JsonValue::Members>("keys in braces"))
    if (member.key == key) return {*document_, member.value};
  return {*document_, *value_, key};
}

std::vector<std::pair<std::string_view, Node>> Node::members() const {
  std::vector<std::pair<std::string_view, Node>> result;
  if (*this)
    for (const auto& [key, value] : as<JsonValue::Members>("keys in braces"))
      result.emplace_back(key, Node(*document_, value));
  return result;
}

void Node::allow_keys(const Names& keys) const {
  for (const auto& [key, value] : members())
    if (std::ranges::find(keys, key) == keys.end())
      value.fail(fmt::format("unknown key {}. {}", in_quotes(key), suggestion(key, keys, "keys here")));
}

std::size_t Node::size() const { return *this ? as<JsonValue::Array>("a list").size() : 0; }

Node Node::item(std::size_t index) const {
  const auto& array = as<JsonValue::Array>("a list");
  if (index >= array.size())
    fail(fmt::format("expected at least {}, not {}.", counted(index + 1, "item"), array.size()));
  return {*document_, array[index]};
}

std::vector<Node> Node::items() const {
  std::vector<Node> result;
  result.reserve(size());
  for (std::size_t k = 0; k < size(); ++k) result.push_back(item(k));
  return result;
}

const Node& Node::sized(std::size_t least, std::size_t most) const {
  const std::size_t count = as<JsonValue::Array>("a list").size();
  if (count < least || count > most)
    fail(fmt::format("expected {}{}, not {}.", least == most ? "" : (count < least ? "at least " : "at most "),
                     counted(count < least ? least : most, "item"), count));
  return *this;
}

Node Node::item_named_by(const Node& index) const {
  if (size() == 0) index.fail("this refers to a list that is empty or absent. Export the file again.");
  return item(index.integer(0, size() - 1));
}

bool Node::boolean() const { return as<bool>("true or false"); }

const std::string& Node::text() const { return as<std::string>("text in quotation marks"); }

std::size_t Node::choice(const Names& choices, std::string_view what) const {
  if (!*this) fail(fmt::format("the key \"{}\" is missing. {}", missing_key_, suggestion("", choices, what)));
  const auto found = std::ranges::find(choices, text());
  if (found == choices.end())
    fail(fmt::format("{} is unknown. {}", in_quotes(text()), suggestion(text(), choices, what)));
  return found - choices.begin();
}

double Node::number(double low, double high) const {
  const double value = as<double>("a number");
  if (value < low || value > high)
    fail(fmt::format("{} is out of range. Give a number from {:g} to {:g}.", value, low, high));
  return value;
}

double Node::positive(double high) const {
  if (as<double>("a number") < 1 / largest_number)
    fail(fmt::format("{} is out of range. Give a number above 0.", number()));
  return number(0, high);
}

std::size_t Node::integer(std::size_t low, std::size_t high) const {
  const double value = as<double>("a whole number");
  if (value < double(low) || value > double(high) || value != std::floor(value))
    fail(fmt::format("{} is out of range. Give a whole number from {} to {}.", value, low, high));
  return std::size_t(value);
}

Vec3d Node::vector(double low, double high) const {
  as<JsonValue::Array>("a list of three numbers");
  sized(3, 3);
  return {item(0).number(low, high), item(1).number(low, high), item(2).number(low, high)};
}

Vec3d Node::triple(double low, double high) const { return is_number() ? Vec3d(number(low, high)) : vector(low, high); }

Vec3d Node::direction() const {
  const Vec3d value = vector();
  if (length(value) < 1 / largest_number) fail("a direction cannot be zero. Give one such as [0, 1, 0].");
  return normalize(value);
}

}  // namespace lambent
