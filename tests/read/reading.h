#pragma once

#include "core/error.h"
#include "read/read.h"
#include "scene/measures.h"
#include "support/scratch.h"

namespace lambent {

inline std::filesystem::path data_file(const std::string& name) {
  return LAMBENT_SOURCE_DIR "/tests/read/data/" + name;
}

/// `objects` is the inside of the list, and `more` is further keys.
inline Scene scene_with(const std::string& objects, const std::string& more = "") {
  return parse_scene("{\"objects\": [" + objects + "]" + (more.empty() ? "" : ", " + more) + "}",
                     data_file("scene.json"));
}

inline Scene scene_lit_by(const std::string& lights) { return scene_with("", "\"lights\": [" + lights + "]"); }

inline std::string refusal(const std::function<void()>& read) {
  try {
    read();
  } catch (const Error& error) {
    return error.what();
  }
  return "it was accepted";
}

inline std::string model_refusal(const std::string& bytes, const std::string& name) {
  return refusal([&] { parse_model(bytes, data_file(name)); });
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
  return text;
}

/// The same text as editors on various systems save it.
inline std::vector<std::string> as_people_save(const std::string& text) {
  return {text,
          replaced(text, "\n", "\r\n"),
          replaced(text, "\n", "\r"),
          "\xEF\xBB\xBF" + text,
          replaced(text, "\n", " \t\n"),
          text.substr(0, text.size() - 1),
          text + "\n\n"};
}

using testing::HasSubstr;

}  // namespace lambent
